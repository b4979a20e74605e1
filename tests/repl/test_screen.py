"""The full screen and the plain prompt, through a real pseudo-terminal."""

import re
import signal
import time
from pathlib import Path

import pytest
from helpers import SAMPLES
from picture import PICTURES, game_in_progress
from terminal import F2, F3, F4, PAGE_UP, PANE, Terminal, indicator, started, wait_for_display

from calcvm.repl.screen.indicator import seven_segments

COUNTER = "CX STO 1 STO 2\ntop: RCL 1 1 + STO 1 STO 2 GTO top"


def test_clicks_calculate():
    terminal = started()
    terminal.press("3 2")
    wait_for_display(terminal, " 32.")
    terminal.press("В↑ 6 5 ×")
    wait_for_display(terminal, " 2080.")
    assert terminal.leave() == 0


@pytest.mark.slow
def test_a_program_is_keyed_in_and_run_by_clicks_alone():
    terminal = started()
    terminal.press("F ВП F × 1 + С/П")
    terminal.wait_until(lambda: indicator(terminal) == seven_segments(" 50 10 01 04"))
    terminal.press("F /−/ В/О 7 С/П")
    wait_for_display(terminal, " 50.")


@pytest.mark.slow
def test_a_game_is_won_by_clicks_alone():
    terminal = started("play", "--seed", "1984")
    terminal.press("1 2 5")
    terminal.wait_for("1  1  2  5  _  _")
    terminal.press("6 6 С/П")
    terminal.wait_for("●○○··")
    terminal.pick("6 6 7 1 8 erase erase 6 2 done")
    terminal.wait_for("You broke the code! Guesses: 2.")


@pytest.mark.parametrize("variables", [{}, {"NO_COLOR": "1"}])
@pytest.mark.slow
def test_a_game_of_ten_rows_is_won_by_typing(variables):
    terminal = started("play", "--seed", "1984", **variables)
    terminal.child.send("".join(f"1256{n}\r" for n in "123456781") + "66762\r")
    terminal.wait_for("Guesses: 10").settle()
    rows = [line[PANE] for line in terminal.screen.display]
    assert [int(row.split()[0]) for row in rows[2:12]] == list(range(1, 11))
    assert rows[7].split()[-1] == ("BWW··" if variables else "●○○··")
    assert all(legend in terminal.text for legend in ("ШГ→", "x→П", "Сx", "sin⁻¹", "ИНВ"))
    cells = [cell for row in terminal.cells() for cell in row]
    assert ({cell.bg for cell in cells} == {"default"}) == bool(variables)
    # Whatever the terminal's own colours are, a black pin is black and a white one white.
    pins = {(cell.data, cell.fg, cell.bg) for cell in cells if cell.data in "●○"}
    assert pins == (set() if variables else {("●", "000000", "af875f"), ("○", "ffffff", "af875f")})


@pytest.mark.parametrize("how", ["click", "hotkey", "typed"])
@pytest.mark.slow
def test_an_endless_program_at_real_speed_is_steered_to_its_end(how):
    Path("steer.calc").write_text(
        ".speed real\ntop: RCL 1 1 + STO 1 RCL 2 COS JZ done GTO top\ndone: 77 STOP\n.set R2 = 100"
    )
    terminal, seen = started("steer.calc"), set()
    terminal.type("RS" if how == "click" else "speed 8\rRS", then="running")
    terminal.wait_until(lambda: seen.add(tuple(indicator(terminal))) or len(seen) > 3)
    if how == "click":
        terminal.click("ГРД", slice(4, 5))
    else:
        terminal.child.send(F3 if how == "hotkey" else "angle grad\r")
    terminal.wait_for("[ 77. ")


@pytest.mark.parametrize("how", ["ctrl-c", "click"])
@pytest.mark.slow
def test_a_program_at_full_speed_is_stopped_with_its_state_intact(how):
    Path("count.calc").write_text(COUNTER)
    terminal = started("count.calc")
    terminal.type("RS", then="running")
    terminal.child.send("typing")
    terminal.wait_for("> typing")
    if how == "click":
        terminal.press("7")
    else:
        terminal.child.send("\x03")
    terminal.wait_for("Interrupted")
    terminal.type("\x15break top", then="Breakpoint 1: top")
    terminal.type("continue", then="Breakpoint 1 (top)")
    terminal.type("RCL 1 RCL 2 - RCL 1 SIGN + 76 +", then="[ 77. ")


@pytest.mark.slow
def test_each_keystroke_is_a_key_and_lights_it():
    terminal = started()
    terminal.child.send(F2)
    terminal.wait_for("x→П  s")
    terminal.child.send("9\r4-sarakf")
    x, y = terminal.find("sin", slice(None), slice(0, 50))
    terminal.wait_until(lambda: terminal.screen.buffer[y][x].reverse)
    assert terminal.screen.buffer[6][4].reverse  # F is lit
    terminal.child.send("*")
    wait_for_display(terminal, " 25.")
    assert "RA 5" in terminal.text


@pytest.mark.slow
def test_a_game_lights_the_keys_of_a_guess_and_hides_the_debugger():
    terminal = started("play", "--seed", "1984")
    x, y = terminal.find("8", slice(6, 17, 2), slice(0, 50))
    assert "KJNEG" not in terminal.text
    terminal.child.send("88888\r")
    terminal.wait_until(lambda: terminal.screen.buffer[y][x].reverse)
    terminal.wait_for("no pins").child.send(F4)
    terminal.wait_for("KJNEG ten")


def test_a_secret_stays_off_the_screen_and_out_of_the_history():
    terminal = started("play", "--match", "friend")
    terminal.child.send("8765")
    terminal.wait_for("> ••••")
    terminal.type("4", then="> •••••")
    terminal.type("11223", then="no pins")
    assert "8765" not in terminal.text.replace(" ", "")
    terminal.type("challenge 12121", then="--challenge")
    assert terminal.leave() == 0
    assert re.findall(r"^\+(.*)", Path("state/calcvm/history").read_text(), re.M) == ["11223"]


@pytest.mark.parametrize("words", [[], ["--plain"]])
@pytest.mark.slow
def test_paste_completion_and_history(words):
    terminal = Terminal(*words).wait_for("MK-61").wait_for("\n>")
    listing = (SAMPLES / "digit-sum.bare-rows.txt").read_text("utf-8")
    terminal.type(f"\x1b[200~{listing}\x1b[201~", then="23 steps")
    terminal.type("1984 RTN RS", then="[ 22. ")
    terminal.settle()
    terminal.type("\x1b[A 100 +", then="[ 122. ")
    terminal.child.send("regis\t")
    terminal.wait_for("> registers").type("", then="RA = 22")
    assert (b"\x1b[?1049h" in terminal.raw) == (not words)
    terminal.settle()
    assert terminal.leave() == 0


def test_the_transcript_scrolls():
    terminal = started()
    terminal.type("1\r2\r3\r4", then="[ 1234. ")
    assert "Elektronika" not in terminal.text
    terminal.child.send(PAGE_UP * 30)
    terminal.wait_for("Elektronika MK-61. Click")


@pytest.mark.slow
def test_it_follows_the_size_of_the_terminal():
    terminal = started("play", "--seed", "1984")
    terminal.type("12566", then="2 white")
    terminal.resize(45, 140)
    terminal.wait_until(lambda: "F1" in terminal.screen.display[44])
    terminal.resize(15, 60)
    terminal.wait_for("The full screen is back at").wait_for("\n>")
    terminal.type("66726", then="3.2  11100")
    terminal.resize(24, 80)
    terminal.type("left", then="F1 help")


@pytest.mark.parametrize("ending", ["quit\r", "\x04", signal.SIGTERM, signal.SIGHUP])
@pytest.mark.slow
def test_the_terminal_is_left_as_it_was_found(ending):
    Path("count.calc").write_text(COUNTER)
    terminal = started("count.calc")
    terminal.type("RS", then="running")
    (terminal.child.send if isinstance(ending, str) else terminal.child.kill)(ending)
    terminal.wait_until(lambda: b"\x1b[?1049l" in terminal.raw)
    terminal.wait_until(terminal.child.getecho)
    assert terminal.wait_for_exit() == 0
    modes = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", terminal.raw))
    assert {modes[mode] for mode in (b"1000", b"1003", b"1006", b"1049", b"2004")} == {b"l"}
    assert modes[b"25"] == b"h"


@pytest.mark.slow
def test_users_text_stays_text_in_every_pane():
    Path("odd.calc").write_text("STOP ; \x1b]0;title\x07 \x1b[41m <b>bold</b>".replace("\x07", ""))
    terminal = started("odd.calc", size=(45, 140))
    terminal.wait_for(r"\x1b[41m <b>bold</b>")
    terminal.type("\x1b[200~names \x1b[42mA B\x1b[201~\rmatch friend", then=r"\x1b[42mA: 0 guesses")
    assert not re.search(rb"\x1b(\]0;title|\[4[12]m)", terminal.raw)


def test_a_dumb_terminal_gets_no_escapes_and_keeps_a_secret():
    terminal = Terminal("play", "--match", "friend", TERM="dumb").wait_for("\n>")
    terminal.type("87654", then="••••• RTN RS")
    terminal.type("11223", then="0.0")
    assert b"\x1b" not in terminal.raw
    assert "87654" not in terminal.text


@pytest.mark.parametrize("words", [[], ["--plain"]])
@pytest.mark.slow
def test_ctrl_c_ends_the_repls_test_command(words):
    Path("spin.calc").write_text('top: GTO top\n.test "t"\n.limit 999999999\n.press RS')
    terminal = Terminal("spin.calc", *words).wait_for("Loaded").wait_for("\n>")
    terminal.type("test", then="> test")
    time.sleep(0.5)
    terminal.child.send("\x03")
    terminal.wait_for("Interrupted.").type("2 ENTER 3 +", then="[ 5. ")


def test_a_history_that_cannot_be_written_is_said_once():
    Path("state/calcvm/history").mkdir(parents=True)
    terminal = Terminal("--plain").wait_for("\n>")
    terminal.type("1", then="[ 1. ")
    terminal.type("2", then="[ 12. ")
    assert terminal.text.count("warning") == 1


@pytest.mark.parametrize("language", PICTURES)
@pytest.mark.slow
def test_the_readmes_picture_is_of_todays_screen(language):
    stored = PICTURES[language].read_text("utf-8")
    assert game_in_progress(language) == stored, "run python tests/picture.py"


@pytest.mark.slow
def test_at_the_devices_pace_every_frame_is_seen():
    Path("draw.calc").write_text("12 x^2 ENTER 5 x^2 NOP NOP NOP SWAP NOP NOP NOP STOP")
    terminal, seen = Terminal("draw.calc", "--real-speed").wait_for("F1"), []
    frames = ["02500000054E", "02500000014E", "02500000054E", "01440000054E", "01440000050E"]

    def is_done():
        rows = [row[:50].replace(".", " ").strip() for row in terminal.screen.display[:3]]
        for frame in set(frames) - set(seen[-1:]):
            seen.extend([frame] * (rows == [row.strip() for row in seven_segments(frame)]))
        return "[ 144." in terminal.text

    terminal.child.send("RS\r")
    terminal.wait_until(is_done)
    assert seen == frames
