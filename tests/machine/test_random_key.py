"""The random key: the device's own generator, and the uniform one that a seed selects."""

from collections import Counter
from pathlib import Path

import pytest
from helpers import DATA

from calcvm import Calculator, read_program


def draws_from(seed):
    """Return the first 500 numbers that the random key gives from this seed."""
    calc = Calculator(seed=seed)
    draws = []
    for _ in range(500):
        calc.press("RANDOM")
        draws.append(calc["X"])
    return draws


def test_the_random_key_follows_its_seed():
    draws = draws_from(1)
    assert draws == draws_from(1)
    assert draws != draws_from(2)
    assert len(set(draws)) == 500
    assert all(0 < draw < 1 for draw in draws)


@pytest.mark.parametrize("start", [1, 2, 7, 13, 100, 1984, 12345, 0.5, 3.1415926, 87654321])
@pytest.mark.slow
def test_the_dice_are_fair_on_the_devices_generator(start):
    calc = Calculator()
    calc.load(read_program("dice"))
    calc.press(f"{start} STO seed")
    faces = Counter()
    for _ in range(600):
        calc.press("1 RTN RS")
        faces[calc["X"]] += 1
    assert sorted(faces) == [1, 2, 3, 4, 5, 6]
    assert min(faces.values()) >= 60
    assert max(faces.values()) <= 140


@pytest.mark.parametrize(
    ("options", "first_draw"),
    [
        ([], "4.04067  -01"),
        (["--seed", "device"], "4.04067  -01"),
        (["--seed", "7"], "5.62016  -02"),
    ],
)
def test_each_kind_of_seed_keeps_its_released_sequence(cli, options, first_draw):
    assert cli("run", "circle", "--keys", "RANDOM", *options).out.strip() == first_draw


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
    assert status == 0
    assert "a.calc:5:1: warning: with the device's own random key" in out
    assert "warning" not in cli("test", "cat", "dice").out
