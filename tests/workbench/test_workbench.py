import subprocess
import sys
from pathlib import Path

import pytest
from helpers import SAMPLES, Repl, key_lines, memories
from hypothesis import given
from hypothesis import strategies as st

from calcvm import assemble, read_program
from calcvm.files import PROGRAMS, bundled
from calcvm.workbench.history import UNDO_DEPTH
from calcvm.workbench.testing import run_test

DIGIT_SUM = bundled()["digit-sum"].read_text("utf-8")


def run_pytest(*words):
    words = [sys.executable, "-m", "pytest", *words]
    return subprocess.run(words, capture_output=True, encoding="utf-8")


def test_the_example_has_the_bytes_of_the_listings():
    assert assemble(DIGIT_SUM).code == read_program(SAMPLES / "digit-sum.grid.txt").code


@pytest.mark.parametrize(("value", "status"), [("22", 0), ("23", 1)])
def test_both_runners_agree(cli, value, status):
    Path("sum.calc").write_text(DIGIT_SUM.replace("= 22", f"= {value}"), "utf-8")
    ours, theirs = cli("test", "."), run_pytest()
    assert (ours.status, theirs.returncode) == (status, status)
    for out in (ours.out, theirs.stdout):
        assert ("sum.calc:16:1: failed: expected X = 23, got 22" in out) == bool(status)
        assert f"{2 - status} passed" in out


def test_an_unrelated_project_does_not_import_lark():
    Path("budget.calc").write_text("another tool's file")
    check = "assert 'calcvm' in sys.modules and not {'lark', 'calcvm.machine'} & set(sys.modules)"
    Path("test_other.py").write_text(f"import sys\ndef test_it(): {check}")
    assert "1 passed" in run_pytest().stdout


@pytest.mark.parametrize(
    ("lines", "failure"),
    [
        (".expect X = 0.5 within 0.0000001", None),
        (".expect X = 0.5", "expected X = 0.5, got 0.50000002"),
        (".expect X = 0.6 +- 0.01", "expected X = 0.6 within 0.01, got 0.50000002"),
        (".expect angle = 30\n.expect R1 >= 30\n.expect x1 != 0", None),
        (".expect angle < 30", "expected angle (R1) < 30, got 30"),
        ('.expect display = "5.0000002-01"\n.expect Y = "0.0000000e+00"', None),
        ('.expect display = "5."', 'expected display = "5.", got "5.0000002-01"'),
        (".expect steps <= 3", None),
        (".expect steps < 3", "expected steps < 3, got 3"),
        (".expect ЕГГОГ", "expected ЕГГОГ, got 5.0000002-01"),
        (".press 0 1/x", "the test ends in ЕГГОГ"),
        (".for n = 1..9\n.press {n} ENTER\n.expect Y = n", None),
        (".for n = 1..9\n.press {n} ENTER\n.expect Y < 7", "expected Y < 7, got 7"),
        (".press spin\n.expect X = 3", None),
        (".press 0 1/x\n.expect X = 0", "expected X = 0, got ЕГГОГ"),
        (".press 0 1/x\n.expect error\n.expect X = 0", None),
        (".limit 50\n.press RS", "the program did not stop within 50 instructions"),
        (".press RS", "the program did not stop within 100,000 instructions"),
        (".seed 4\n.press RANDOM\n.seed 4\n.press ENTER RANDOM -\n.expect X = 0", None),
    ],
)
def test_expectations(lines, failure):
    source = (
        '.reg angle = 1\nSTO angle SIN STOP\nspin: GTO spin\n.test "t"\n.angle deg\n.press 30 RS\n'
    )
    program = assemble(source + lines)
    found = run_test(program, program.tests[0], [])
    assert (found and found.message.split(";")[0]) == failure


def test_coverage_names_steps_and_branches(cli):
    Path("zero.calc").write_text(DIGIT_SUM.split(".test")[0] + '.test "0"\n.press 0 RS', "utf-8")
    out = cli("test", "zero.calc").out
    assert "branch always jumps: step 04 (next+1, zero.calc:7)" in out
    assert "not reached: step 06 (next+3, zero.calc:8) to step 20" in out
    assert "every step and branch was reached" in cli("test", "digit-sum").out


def test_a_path_with_no_tests_is_no_success(cli):
    Path("empty").mkdir()
    Path("plain.calc").write_text("STOP")
    assert [cli("test", PROGRAMS, path).status for path in ("empty", "plain.calc", "lost")] == [
        1,
        1,
        2,
    ]


def test_marking_a_folder_with_the_teachers_tests(cli):
    Path("class").mkdir()
    for name, source in {"a": "x^2 STOP", "b": "2 * STOP", "c": "x^2 STPO"}.items():
        Path(f"class/{name}.calc").write_text(source)
    Path("marks.calc").write_text('.test "squares"\n.press 3 ENTER RS\n.expect X = 9')
    status, out, err = cli("test", "class", "--tests", "marks.calc")
    assert status == 2
    assert out.endswith("1 passed, 1 failed, 1 not loaded\n")
    assert "c.calc:1:5" in err


@given(memories, key_lines, st.integers(1, 60))
def test_forward_and_back_restores_the_whole_state(code, keys, count):
    repl = Repl()
    repl.calc.max_steps = 100
    repl.calc.load(code)
    repl(keys + " F CHS" * ("EE" in keys))
    before = repl.calc.state.copy(), repl.undo_history.last_writes()
    repl(*["step"] * count)
    assert repl.debugger.step_back(count) == count
    assert (repl.calc.state, repl.undo_history.last_writes()) == before


def test_history_is_long_and_bounded(repl):
    repl.calc.max_steps = 10 * UNDO_DEPTH
    repl("7 STO 2\ntop: 1 +\nGTO top", "RS")
    assert len(repl.undo_history.checkpoints) < 15
    assert "not written in the last 22,000" in repl("who 2")
    repl(f"back {UNDO_DEPTH}")
    assert (repl.calc.state.steps, repl.calc["Y"]) == (
        9 * UNDO_DEPTH,
        7 + (9 * UNDO_DEPTH - 2) // 3,
    )
    assert "The history ends here" in repl("back 99999")


def test_who_finds_a_write_20000_instructions_back(repl):
    repl("7 STO 2 9990 STO 0\ntop: NOP L0 top\nSTOP", "RS")
    assert "written by step 01 (<paste>:1): STO 2\nback 19987 goes" in repl("who 2")
    assert "Next, step 01" in repl("back 19987")


def test_going_back_replays_the_switch_as_it_stood(repl):
    repl("90 SIN STO 1 STOP\n90 SIN STO 2 STOP", "angle deg", "RS", "angle rad", "RS", "back 6")
    assert (repl.calc["R1"], repl.calc.angle) == (1, "deg")


def test_finish_runs_to_the_return(repl):
    repl("load dice", "3", "step 5")
    assert "Next, step 05" in repl("finish")


def test_breakpoints_with_conditions(repl):
    out = repl("load digit-sum", "break next if sum > 10", "1984 RTN RS 2 *")
    assert "Breakpoint 1 (next if sum > 10)" in out
    assert "Next, step 03 (next, digit-sum.calc:6): RCL rest" in out
    assert repl.calc["sum"] == 12
    assert repl("continue", "delete 1", "continue").endswith("[ 44.         ]")


def test_a_breakpoint_at_the_first_step_pauses_every_run(repl):
    repl("load circle", "break 00")
    for _ in range(2):
        assert "Breakpoint 1" in repl("1 RTN RS")
        assert repl("continue") == "[ 3.1415926   ]"


def test_watch_trace_and_who(repl):
    out = repl("load digit-sum", "watch sum", "1984 RTN RS")
    assert "Watch sum (RA): 0 → 4, by step 18" in out
    assert "rest (R7) = 198, written by step 10 (next+7, digit-sum.calc:8): STO rest" in repl(
        "who R7"
    )
    assert "19  GTO next" in repl("unwatch", "trace on", "step")
    assert "from the keyboard" in repl("STO 3", "who 3")
    assert "not written" in repl("who RB")


def test_who_sees_indirect_writes_and_writes_of_the_same_value(repl):
    repl("9 STO 7\n5 STO 9\nKSTO 7 STOP", "RS")
    assert "written by step 04 (<paste>:3): KSTO 7\nback 2 goes" in repl("who 9")


def test_step_over_and_the_return_stack(repl):
    repl("load dice", "3", "step 3")
    assert "1. RTN goes to step 05 (next+2" in repl("step", "returns")
    assert "Next, step 05" in repl("back", "next")


def test_reload_keeps_breakpoints_on_their_lines(repl):
    Path("sum.calc").write_text(DIGIT_SUM, "utf-8")
    repl("load sum.calc", "break done", "break line 9", "break next")
    edited = DIGIT_SUM.replace("next:", "NOP\nNOP\nagain:").replace("GTO next", "GTO again")
    Path("sum.calc").write_text(edited, "utf-8")
    assert "Breakpoint 3 (next) has no place" in repl("reload")
    assert [(str(point), point.step) for point in repl.debugger.breakpoints[:2]] == [
        ("done", 23),
        ("line 11", 13),
    ]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("5 ENTER\nCX /\nSTOP", "division by 0, at step 03 (<paste>:2): /"),
        ("-4\nSQRT STOP", "the square root of -4, which is negative, at step 02 (<paste>:2)"),
        ("1e60\nx^2\nSTO 1\nSTOP", "overflow: a number reached 1e100, at step 04 (<paste>:2): x^2"),
    ],
)
def test_an_error_comes_with_its_reason_and_line(repl, source, reason):
    assert f"ЕГГОГ: {reason}" in repl(source, "RS")


def test_an_error_from_the_keyboard_has_its_reason(repl):
    assert repl("0 LN").endswith("ЕГГОГ: the logarithm of 0, which is not above 0")


def test_the_profile(cli):
    rows = cli("run", "digit-sum", "--keys", "7 RS", "--profile").out.splitlines()[2:]
    assert [row.split() for row in rows] == [
        ["(start)", "3", "0.8"],
        ["next", "18", "5.7"],
        ["done", "2", "0.6"],
        ["(total)", "23", "7.0"],
    ]


def test_real_speed_waits_as_long_as_the_device(repl, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    repl("load circle", "2 RS", "speed real", "RTN RS")
    assert waits == [0.24] * 4
    repl("1 SIN\nJZ 00 STOP", "load", "RS")
    assert waits[4:] == [0.32, 1.55, 0.4, 0.24]
    repl("speed 4", "RTN RS")
    assert waits[8:] == [0.08, 0.3875, 0.1, 0.06]
