"""The random key, the indicator in a run, and the second error."""

import json
from collections import Counter
from pathlib import Path

import pytest
from helpers import DATA

from calcvm import Calculator, StepLimitError, assemble, read_program


def frames_of(case):
    calc, frames = Calculator(), []
    calc.load(bytes.fromhex(case["program"]))
    with pytest.raises(StepLimitError):
        calc.press(case["keys"], max_steps=0)
    while calc.state.running:
        calc.run(calc.state.steps + 1)
        frames += [calc.indicator] if calc.state.running else []
    assert calc.indicator == calc.display.replace(".", "")
    return frames


def test_recorded_frames():
    cases = list(map(json.loads, (DATA / "frames.jsonl").read_text("utf-8").splitlines()))
    misses = [case for case in cases if frames_of(case) != case["frames"]]
    assert len(misses) <= len(cases) // 100, misses


def test_a_program_held_at_its_limit_shows_a_frame(calculator):
    calculator.load(assemble("12 x^2 ENTER 5 x^2 NOP NOP STOP"))
    with pytest.raises(StepLimitError):
        calculator.press("RS", max_steps=7)
    assert (calculator.indicator, calculator.display) == ("02500000054E", " 5.          ")


@pytest.mark.parametrize("start", [1, 2, 7, 13, 100, 1984, 12345, 0.5, 3.1415926, 87654321])
def test_the_dice_are_fair_on_the_devices_generator(start):
    calc, faces = Calculator(), Counter()
    calc.load(read_program("dice"))
    calc.press(f"{start} STO seed")
    for _ in range(600):
        calc.press("1 RTN RS")
        faces[calc["X"]] += 1
    assert sorted(faces) == [1, 2, 3, 4, 5, 6]
    assert 60 <= min(faces.values()) <= max(faces.values()) <= 140


@pytest.mark.parametrize(
    ("seed", "first"), [([], "4.04067  -01"), (["device"], "4.04067  -01"), (["7"], "5.62016  -02")]
)
def test_a_numeric_seed_keeps_its_released_sequence(cli, seed, first):
    words = [word for each in seed for word in ("--seed", each)]
    assert cli("run", "circle", "--keys", "RANDOM", *words).out.strip() == first


@pytest.mark.parametrize(
    ("name", "number"), [("session-v1", "0.21408610"), ("session-v2", "0.62926270")]
)
def test_an_old_session_goes_on_with_its_sequence(repl, name, number):
    repl(f"restore {DATA / name}.json", "RANDOM")
    assert str(repl.calc["X"]) == number


def test_a_test_that_fails_on_the_devices_generator_gets_a_warning(cli):
    Path("a.calc").write_text(
        "STO 0 CX\nagain: ENTER CX RANDOM 6 * 1 + INT RCL 1 + STO 1 CX L0 again RCL 1 STOP\n"
        '.test "mean"\n.press 600 RTN RS\n.expect X = 2100 within 150'
    )
    status, out, _ = cli("test", "a.calc")
    assert (status, "a.calc:5:1: warning: with the device's own random key" in out) == (0, True)
    assert "warning" not in cli("test", "cat", "dice").out


def test_the_second_error_is_explained(repl):
    repl.calc.load(assemble("x^2 x^2 NOP STOP"))
    out = repl("2e62 RS")
    assert "[ 3.ГГ0Г      ]\n3ГГ0Г: a number reached 1e200" in out
    assert (repl.calc.error, repl.calc.next_step) == (True, 24)


def test_an_indirect_test_that_does_not_jump_is_quick(repl):
    repl.calc.load(assemble("KJNEG 7 STOP"))
    assert repl("RS", "profile").endswith("0.5")
