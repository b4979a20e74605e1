"""What the indicator flashes while a program runs."""

import json

import pytest
from helpers import DATA

from calcvm import Calculator, StepLimitError, assemble


def frames_of(case):
    """Run a case's program one instruction at a time, and return the frames before its stop."""
    calc = Calculator()
    calc.load(bytes.fromhex(case["program"]))
    with pytest.raises(StepLimitError):
        calc.press(case["keys"], max_steps=0)
    frames = []
    while calc.state.running:
        calc.run(calc.state.steps + 1)
        if calc.state.running:
            frames.append(calc.indicator)
    assert calc.indicator == calc.display.replace(".", "")
    return frames


def test_recorded_frames():
    lines = (DATA / "frames.jsonl").read_text("utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    misses = [case for case in cases if frames_of(case) != case["frames"]]
    assert len(misses) <= len(cases) // 100, misses


def test_a_program_held_at_its_limit_shows_a_frame(calculator):
    calculator.load(assemble("12 x^2 ENTER 5 x^2 NOP NOP STOP"))
    with pytest.raises(StepLimitError):
        calculator.press("RS", max_steps=7)
    assert calculator.indicator == "02500000054E"
    assert calculator.display == " 5.          "
