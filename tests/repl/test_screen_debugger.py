"""The debugger, driven by mouse."""

from pathlib import Path

import pytest
from terminal import GAME

LONG_PROGRAM = "".join(f"RCL {number % 10}  ; line {number}\n" for number in range(1, 61)) + "STOP"
LARGE = (45, 140)


@pytest.fixture
def long_program():
    Path("long.calc").write_text(LONG_PROGRAM)
    return "long.calc"


def test_a_click_on_an_instruction_sets_a_breakpoint_and_another_removes_it(
    open_screen, long_program
):
    screen = open_screen(long_program)
    screen.click("03 64")
    screen.wait_for_pane("* 03 64").click("03 64")
    screen.wait_for("There are no breakpoints")


@pytest.mark.slow
def test_the_wheel_scrolls_to_a_line_and_a_pause_brings_the_next_step_back(
    open_screen, long_program
):
    screen = open_screen(long_program, size=LARGE)
    screen.wheel(100, 5, notches=20)
    screen.wait_for("; line 50").settle().click("; line 50")
    screen.wait_for("Breakpoint 1: line 50").wheel(100, 5, notches=-40)
    screen.wait_for("; line 1 ").type("RS", then="*▸ 50 RCL 0")


def test_a_line_of_an_included_file_gets_its_own_breakpoint(open_screen):
    Path("part.inc").write_text("\nSIN\nCOS\nSTOP")
    Path("main.calc").write_text('NOP\nNOP\nNOP\n.include "part.inc"')
    screen = open_screen("main.calc", size=LARGE)
    screen.type("step 3", then="2 SIN").settle().click("COS")
    screen.wait_for("Breakpoint 1: 04")


def test_the_bottom_line_steps_and_enter_repeats(open_screen, long_program):
    screen = open_screen(long_program)
    screen.type("break 05\rRS", then="▸05")
    for word, step in [("step", "06"), ("next", "07"), ("back", "06")]:
        screen.choose(word)
        screen.wait_for_pane(f"▸{step}")
    screen.type("\r", then="▸04").choose("continue")
    screen.wait_for_pane("*▸05")


def test_enter_repeats_nothing_after_keys_or_in_a_script(open_screen, long_program, repl):
    screen = open_screen(long_program)
    screen.type("step\r7\r", then="[ 7.").settle()
    assert screen.session.calc.next_step == 1
    repl(f"load {long_program}", "step", "")
    assert repl.calc.next_step == 1


def test_a_pause_in_a_game_offers_the_steps_too(open_screen):
    screen = open_screen(*GAME)
    screen.type("break colour\r12566", then="Breakpoint 1 (colour)").choose("step")
    screen.type("delete", then="no breakpoints").choose("continue")
    screen.wait_for("1.2: one black, two white")
