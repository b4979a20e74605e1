"""Signals, resizing, and terminals of other kinds, through a pseudo-terminal."""

import re
import signal
from pathlib import Path

import pytest
from helpers import CALCVM
from terminal import (
    COUNTER,
    CTRL_C,
    CTRL_D,
    CTRL_Z,
    CUT_LINE,
    F3,
    GAME,
    PANE_COLUMNS,
    STEERED,
    after_stty,
)

CTRL_C_TRIES = 3  # one that comes before a command has begun is forgotten
# The terminal's private modes, which "h" turns on and "l" turns off.
MOUSE_MODES = (b"1000", b"1003", b"1006")
ALTERNATE_SCREEN, BRACKETED_PASTE, VISIBLE_CURSOR = b"1049", b"2004", b"25"


@pytest.mark.slow
def test_it_follows_the_size_of_the_terminal(open_terminal):
    terminal = open_terminal(*GAME).wait_for("F1")
    terminal.type("12566", then="two white")
    terminal.resize(45, 140)
    terminal.wait_until(lambda: "F1" in terminal.rows[44])
    terminal.resize(15, 60)
    terminal.wait_for("The full screen needs").wait_for_prompt()
    terminal.type("66726", then="3.2  11100").wait_for_prompt()
    terminal.send("le")
    terminal.wait_for("> le").resize(24, 80)
    terminal.wait_for("F1 help")  # with no key pressed
    terminal.type("ft", then="Codes still possible: 4.")


@pytest.mark.slow
def test_half_a_line_survives_a_shrinking_terminal(open_terminal):
    terminal = open_terminal(*GAME).wait_for("F1")
    terminal.send("125")
    terminal.wait_for("> 125").resize(20, 70)
    terminal.wait_for("The full screen needs")
    terminal.wait_until(lambda: terminal.cursor_row == "> 125")
    terminal.type("66", then="1.2  100").wait_for_prompt()


@pytest.mark.slow
def test_half_a_secret_is_not_shown_when_the_terminal_shrinks(open_terminal):
    terminal = open_terminal("play", "--match", "friend").wait_for("F1")
    terminal.send("876")
    terminal.wait_for("> •••").resize(20, 70)
    terminal.wait_for("The full screen needs").wait_for_prompt()
    terminal.type("87654", then="••••• RTN RS")
    assert b"876" not in terminal.raw


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["latin-1", "koi8-r"])
def test_a_terminal_without_unicode_gets_the_plain_prompt_and_letters(open_terminal, encoding):
    terminal = open_terminal(*GAME, PYTHONIOENCODING=encoding).wait_for_prompt()
    terminal.type("12566", then="B W W").wait_for_prompt()
    terminal.type("1234 RS", then="A code has 5 digits")
    assert "?" not in terminal.text


@pytest.mark.slow
def test_a_move_under_way_survives_a_shrinking_terminal(open_terminal):
    terminal = open_terminal(*GAME).wait_for("F1")
    terminal.send("speed 20\r11223\r")  # the move then takes over two seconds
    terminal.wait_until(lambda: "2  _  _" in terminal.pane_text)
    terminal.resize(20, 70)
    terminal.wait_for("The full screen needs").wait_for_prompt()
    terminal.type("board", then="0.1  0").wait_for_prompt()
    assert terminal.leave() == 0


@pytest.mark.parametrize("ending", ["quit\r", CTRL_D, "SIGTERM", "SIGHUP"])
@pytest.mark.slow
def test_the_terminal_is_left_as_it_was_found(open_terminal, ending):
    Path("count.calc").write_text(COUNTER)
    terminal = open_terminal("count.calc").wait_for("F1")
    terminal.type("RS", then="running")
    if ending.startswith("SIG"):  # by name, since Windows lacks one of them
        terminal.child.kill(signal.Signals[ending])
    else:
        terminal.send(ending)
    terminal.wait_until(lambda: b"\x1b[?1049l" in terminal.raw)
    terminal.wait_until(terminal.child.getecho)
    assert terminal.wait_for_exit() == 0
    last_settings = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", terminal.raw))
    for mode in (*MOUSE_MODES, ALTERNATE_SCREEN, BRACKETED_PASTE):
        assert last_settings[mode] == b"l"
    assert last_settings[VISIBLE_CURSOR] == b"h"


@pytest.mark.parametrize("option", ["", "--plain"])
@pytest.mark.slow
def test_ctrl_z_suspends(open_terminal, option):
    shell = open_terminal(command=["bash", "--norc", "-i"], PS1="$ ", HISTFILE="").wait_for("$ ")
    shell.send(f"{' '.join(CALCVM)} {option}\r")
    shell.wait_for_prompt().send(CTRL_Z)
    shell.wait_for("Stopped").send("fg\r")
    shell.wait_for_prompt()
    shell.type("2 ENTER 3 +", then="[ 5. ")


@pytest.mark.slow
def test_ctrl_c_ends_the_test_command_at_the_plain_prompt(open_terminal):
    Path("spin.calc").write_text('top: GTO top\n.test "t"\n.limit 999999999\n.press RS')
    # Without noflsh, each Ctrl-C would throw away the output that has not been read yet.
    terminal = open_terminal("spin.calc", "--plain", command=after_stty("noflsh"))
    terminal.wait_for("Loaded").wait_for_prompt()
    terminal.type("test", then="> test")
    terminal.wait_until(terminal.child.getecho)  # the prompt has let go of the terminal
    for _ in range(CTRL_C_TRIES):
        terminal.settle()  # nothing shows that the command has begun
        if "Interrupted." in terminal.text:
            break
        terminal.send(CTRL_C)
    terminal.wait_for("Interrupted.").wait_for_prompt()
    terminal.type("2 ENTER 3 +", then="[ 5. ")


@pytest.mark.slow
def test_ctrl_c_stops_a_run_on_the_full_screen(open_terminal):
    Path("count.calc").write_text(COUNTER)
    terminal = open_terminal("count.calc").wait_for("F1")
    terminal.type("RS", then="running")
    terminal.send("typing")
    terminal.wait_for("> typing").send(CTRL_C)
    terminal.wait_for("Interrupted")
    terminal.type(f"{CUT_LINE}break top", then="Breakpoint 1: top")
    terminal.type("continue", then="Breakpoint 1 (top)")
    terminal.type("RCL 1 RCL 2 - RCL 1 SIGN + 76 +", then="[ 77. ")


@pytest.mark.slow
def test_an_endless_program_is_steered_to_its_end_on_the_real_clock(open_terminal):
    Path("steer.calc").write_text(STEERED)
    terminal = open_terminal("steer.calc").wait_for("F1")
    terminal.type("speed 8\rRS", then="running")
    terminal.wait_for_flicker().send(F3)
    terminal.wait_for("[ 77. ")


@pytest.mark.slow
def test_pegs_differ_on_sixteen_colours(open_terminal):
    terminal = open_terminal("play", "bulls-cows", TERM="linux").wait_for("F1").wait_for("done")
    palette = terminal.cells()[15][PANE_COLUMNS]
    looks = {(cell.fg, cell.bg.removeprefix("bright")) for cell in palette if cell.data.isdigit()}
    assert len(looks) == 10


@pytest.mark.slow
def test_no_color_gives_letters_for_pins_and_no_backgrounds(open_terminal):
    terminal = open_terminal(*GAME, NO_COLOR="1").wait_for("F1")
    terminal.type("12566", then="two white").wait_for_pane("B W W · ·")
    backgrounds = {cell.bg for row in terminal.cells() for cell in row}
    assert backgrounds == {"default"}


def test_a_dumb_terminal_gets_no_escapes_and_keeps_a_secret(open_terminal):
    terminal = open_terminal("play", "--match", "friend", TERM="dumb").wait_for_prompt()
    terminal.type("87654", then="••••• RTN RS")
    terminal.type("11223", then="0.0")
    assert b"\x1b" not in terminal.raw
    assert "87654" not in terminal.text
