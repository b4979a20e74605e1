"""Stepping back, and finding who wrote a register."""

from helpers import Repl, key_lines, memories
from hypothesis import given
from hypothesis import strategies as st

from calcvm.workbench.history import UNDO_DEPTH


@given(memories, key_lines, st.integers(1, 60))
def test_forward_and_back_restores_the_whole_state(code, keys, count):
    repl = Repl()
    repl.calc.max_steps = 100
    repl.calc.load(code)
    may_enter_program_mode = "EE" in keys
    repl(f"{keys} F CHS" if may_enter_program_mode else keys)
    state_before = repl.calc.state.copy()
    writes_before = repl.undo_history.last_writes()
    repl(*["step"] * count)
    assert repl.debugger.step_back(count) == count
    assert repl.calc.state == state_before
    assert repl.undo_history.last_writes() == writes_before


def test_history_is_long_and_bounded(repl):
    repl.calc.max_steps = 10 * UNDO_DEPTH
    repl("7 STO 2\ntop: 1 +\nGTO top", "RS")
    assert len(repl.undo_history.checkpoints) < 15
    assert "not written in the last 22,000" in repl("who 2")
    repl(f"back {UNDO_DEPTH}")
    assert repl.calc.state.steps == 9 * UNDO_DEPTH
    assert repl.calc["Y"] == 7 + (9 * UNDO_DEPTH - 2) // 3
    assert "The history ends here" in repl("back 99999")


def test_who_finds_a_write_20000_instructions_back(repl):
    repl("7 STO 2 9990 STO 0\ntop: NOP L0 top\nSTOP", "RS")
    assert "written by step 01 (<paste>:1): STO 2\nback 19987 goes" in repl("who 2")
    assert "Next, step 01" in repl("back 19987")


def test_going_back_replays_the_switch_as_it_stood(repl):
    repl("90 SIN STO 1 STOP\n90 SIN STO 2 STOP", "angle deg", "RS", "angle rad", "RS", "back 6")
    assert repl.calc["R1"] == 1
    assert repl.calc.angle == "deg"


def test_who_sees_indirect_writes_and_writes_of_the_same_value(repl):
    repl("9 STO 7\n5 STO 9\nKSTO 7 STOP", "RS")
    assert "written by step 04 (<paste>:3): KSTO 7\nback 2 goes" in repl("who 9")
