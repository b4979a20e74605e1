"""Pasting, completion and history at the prompt."""

import pytest
from helpers import SAMPLES
from terminal import CTRL_C, UP

ALTERNATE_SCREEN_ON = b"\x1b[?1049h"


@pytest.mark.parametrize("is_plain", [False, True])
@pytest.mark.slow
def test_paste_completion_and_history(open_terminal, is_plain):
    terminal = open_terminal("--plain") if is_plain else open_terminal()
    terminal.wait_for("MK-61").wait_for_prompt()
    terminal.paste((SAMPLES / "digit-sum.bare-rows.txt").read_text("utf-8"))
    terminal.type("", then="23 steps").wait_for_prompt()
    terminal.type("1984 RTN RS", then="[ 22. ").wait_for_prompt()
    terminal.type(f"{UP} 100 +", then="[ 122. ").wait_for_prompt()
    terminal.send("regis\t")
    terminal.wait_for("> registers")
    terminal.type("", then="RA = 22").wait_for_prompt()
    assert (ALTERNATE_SCREEN_ON in terminal.raw) != is_plain
    assert terminal.leave() == 0


@pytest.mark.parametrize("presses_ctrl_c", [False, True])
@pytest.mark.slow
def test_tab_lists_many_completions_without_a_question(open_terminal, presses_ctrl_c):
    terminal = open_terminal("--plain", size=(15, 60)).wait_for_prompt()
    terminal.send("\t")
    terminal.wait_until(lambda: b"SQRT" in terminal.raw or b"(y/n)" in terminal.raw)
    assert "(y/n)" not in terminal.text
    terminal.wait_for_prompt()
    if presses_ctrl_c:
        terminal.send(CTRL_C)
        terminal.wait_until(lambda: terminal.text.count("\n>") == 2).wait_for_prompt()
    assert terminal.leave() == 0
    assert b"Unhandled exception" not in terminal.raw


@pytest.mark.slow
def test_tab_lists_the_choices_and_keeps_the_line(open_terminal):
    terminal = open_terminal("--plain").wait_for_prompt()
    terminal.send("angle \t")
    terminal.wait_for("grad").wait_for("deg")
    terminal.type("d\t", then="The angle switch is at deg.")


@pytest.mark.slow
def test_a_paste_that_is_too_large_is_refused_before_it_is_drawn(open_terminal):
    terminal = open_terminal().wait_for("F1")
    terminal.paste("1 " * 600_000)
    terminal.wait_for("too large").type("7 x^2", then="[ 49. ")
