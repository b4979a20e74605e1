"""The side panes, the pager and the transcript."""

import re
from pathlib import Path

import pytest
from terminal import CTRL_O, ESCAPE, F1, F4, GAME, PAGE_DOWN, PAGE_UP, SWITCH_ROWS

from calcvm.repl.screen.transcript import wrap_line

ADVENTURE = (
    "Find the gold in the cave.\n\nR5= 7317\n00. ИП5\n01. -\n02. С/П\n\nType a room, and С/П."
)


def test_a_published_game_opens_with_its_instructions_and_not_its_registers(open_screen):
    Path("cave.txt").write_text(ADVENTURE, "utf-8")
    screen = open_screen("cave.txt").wait_for("Find the gold").wait_for("Type a room")
    assert "7317" not in screen.text
    assert "speed full" in screen.text
    assert "type speed real" in screen.text
    screen.click("speed full", SWITCH_ROWS)
    screen.wait_until(lambda: "speed real" in "".join(screen.rows[SWITCH_ROWS]))
    screen.send(F4)
    screen.wait_for("R5 7317").send(CTRL_O)
    screen.wait_until(lambda: not screen.pane_text.strip())


def test_the_stack_stays_still(open_screen):
    screen = open_screen()
    screen.type("1 STO 1 STO 2 STO 3 -2.2222222e-22 ENTER 3 ENTER 4", then="[ 4. ").settle()
    stack = [row.split() for row in screen.pane_rows[12:16]]
    assert stack == [["T", "1"], ["Z", "-2.2222222e-22"], ["Y", "3"], ["X", "4"]]


@pytest.mark.slow
def test_users_text_stays_text_in_every_pane(open_screen):
    Path("odd.calc").write_text("STOP ; \x1b]0;title \x1b[41m <b>bold</b>")
    screen = open_screen("odd.calc", size=(45, 140))
    screen.wait_for(r"\x1b[41m <b>bold</b>")
    screen.paste("names \x1b[42mA B")
    screen.type("\rmatch friend", then=r"\x1b[42mA: 0 guesses")
    assert not re.search(rb"\x1b(\]0;title|\[4[12]m)", screen.raw)


@pytest.mark.parametrize("columns", [80, 200])
@pytest.mark.slow
def test_long_text_opens_at_its_top_in_the_windows_width(open_screen, columns):
    screen = open_screen(*GAME, size=(22, columns))
    screen.choose("rules")
    screen.wait_for("Esc close")
    assert screen.rows[0].startswith("The code is 5 pegs")
    assert len(screen.rows[0].rstrip()) > columns - 15
    for text in ("1. -01", "-4.", "Click colours"):
        assert text in " ".join(screen.text.split())
    screen.send(F1)
    screen.wait_for("PgDn more").send(PAGE_DOWN)
    screen.wait_for("More: help keys").send(ESCAPE)
    screen.wait_for("ЭЛЕКТРОНИКА")
    screen.type("11111\r22222\r33333\r44444\r66762\rreview", then="Esc close")
    screen.wait_until(lambda: "codes" in screen.rows[0])


def test_the_transcript_scrolls(open_screen):
    screen = open_screen()
    screen.type("1\r2\r3\r4", then="[ 1234. ")
    assert "Elektronika" not in screen.text
    screen.send(PAGE_UP * 30)
    screen.wait_for("Elektronika MK-61. Click")


def test_the_caption_at_a_pause_says_what_the_indicator_shows(open_screen):
    Path("square.calc").write_text("RCL 1 x^2 NOP STOP")
    screen = open_screen("square.calc")
    screen.type("3 STO 1\rbreak 02\rRS", then="paused: this is X2; X = 9")
    screen.wait_for_display(" 3.")


def test_a_piece_that_ends_at_the_edge_ends_its_row():
    rows = wrap_line([("", "abcde"), ("bold", "fg")], width=5)
    assert ["".join(text for _, text in row) for row in rows] == ["abcde", "fg"]
