"""Breakpoints, watches, steps, the trace, and the reasons for ЕГГОГ."""

from pathlib import Path

import pytest

from calcvm.files import bundled_programs

DIGIT_SUM = bundled_programs()["digit-sum"].read_text("utf-8")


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
    out = repl("who R7")
    assert "rest (R7) = 198, written by step 10 (next+7, digit-sum.calc:8): STO rest" in out
    assert "19  GTO next" in repl("unwatch", "trace on", "step")
    assert "from the keyboard" in repl("STO 3", "who 3")
    assert "not written" in repl("who RB")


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


def test_the_second_overflow_is_blamed_on_the_step_that_passed_1e200(repl):
    said = repl("1 EE 55\nx^2 NOP NOP\nx^2\nSTOP", "RS")
    assert "at step 07 (<paste>:3): x^2" in said


def test_a_refused_logarithm_of_a_positive_number_blames_its_digits(repl):
    repl.calc["X"] = "1.00A01A9e+00"
    assert repl("LN").endswith("whose digits A-F it cannot take")


def test_digits_that_go_on_with_a_paused_programs_number_get_a_word(repl):
    repl("CX 123 +\nSTOP", "break 03", "RS")
    out = repl("500 STO D")
    assert "paused inside a number" in out
    assert "press ENTER first" in out


@pytest.mark.parametrize("lines", [["ENTER 500"], ["CX", "5", "5"], ["step 2", "500"]])
def test_a_new_number_at_a_pause_gets_no_word(repl, lines):
    repl("CX 123 +\nNOP STOP", "break 03", "RS")
    assert "inside a number" not in repl(*lines)


@pytest.mark.parametrize(
    ("source", "steps", "expected"),
    [
        ("GSB sub\nSTOP\nsub: RTN", 2, "No call is open. RTN would go to step 01"),
        ("GSB sub\nSTOP\nsub: RTN", 1, "1. RTN goes to step 02"),
        (".set R7 = sub\nKGSB 7\nSTOP\nsub: RTN", 1, "1. RTN goes to step 01"),
    ],
)
def test_returns_lists_only_the_open_calls(repl, source, steps, expected):
    repl(source, f"step {steps}")
    (line,) = repl("returns").splitlines()
    assert line.startswith(expected)
