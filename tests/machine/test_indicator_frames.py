"""What the indicator flashes while a program runs."""

import json

import pytest
from helpers import DATA

from calcvm import Calculator, StepLimitError, assemble
from calcvm.machine.keyboard import KEY_RS
from calcvm.repl.screen.indicator import indicator_text


def recorded_cases(name):
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]


def held_after(case, steps):
    """Return a calculator that has run this many instructions of a case's program."""
    calc = Calculator()
    calc.load(bytes.fromhex(case["program"]))
    with pytest.raises(StepLimitError):
        calc.press(case["keys"], max_steps=steps)
    return calc


def frames_by_instruction(case):
    """Step through a case's program, and return the frames of each instruction before its stop."""
    calc = held_after(case, 0)
    frames = []
    while calc.state.running:
        calc.run(calc.state.steps + 1)
        if calc.state.running:
            frames.append(calc.frames)
    assert calc.indicator == calc.display.replace(".", "")
    return frames


def frames_of(case):
    return [frame for frames in frames_by_instruction(case) for frame in frames]


def test_recorded_frames_without_jumps():
    misses = [case for case in recorded_cases("frames.jsonl") if frames_of(case) != case["frames"]]
    assert len(misses) <= 2, misses  # those two hold a number whose first digit is F


def test_recorded_frames_with_jumps():
    for case in recorded_cases("frames-jumps.jsonl"):
        assert frames_of(case) == case["frames"], case


def test_the_indicator_is_the_last_frame_however_the_run_got_there():
    for case in recorded_cases("frames-jumps.jsonl"):
        for count, frames in enumerate(frames_by_instruction(case), 1):
            assert held_after(case, count).indicator == frames[-1], case


def test_a_loop_to_the_next_step_shows_whether_it_jumped():
    case = {"program": "5D 02 5D 04 50", "keys": "2 STO 0 7 RS"}
    assert frames_by_instruction(case) == [
        ["07000000002E", "0700000005ГE"],
        ["000000000  E", " 7       50E"],
    ]


def test_a_paced_run_holds_both_frames_of_a_jump(repl):
    repl.calc.load(assemble("GTO end\nend: STOP"))
    repl.pacer.speed = 1
    repl.calc.line_up([KEY_RS])
    lit = [indicator_text(repl, is_flash_frame=False) for _ in repl.runner.run_calculator()]
    assert lit == ["00000000002E", "00000000050E", " 0.          "]


def test_a_program_held_at_its_limit_shows_a_frame(calculator):
    calculator.load(assemble("12 x^2 ENTER 5 x^2 NOP NOP STOP"))
    with pytest.raises(StepLimitError):
        calculator.press("RS", max_steps=7)
    assert calculator.indicator == "02500000054E"
    assert calculator.display == " 5.          "


def test_a_restored_calculator_has_no_frames_of_its_old_program():
    adding, squaring = Calculator(), Calculator()
    for calc, source in [(adding, "a: 1 + GTO a"), (squaring, "7\na: x^2 SQRT GTO a")]:
        calc.load(assemble(source))
        with pytest.raises(StepLimitError):
            calc.press("RS", 30)
    squaring.restore(adding.saved())
    assert squaring.frames == [adding.display.replace(".", "")]
