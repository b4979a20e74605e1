"""A code that a player hides stays off the terminal, and out of the history and the kill ring."""

import re
import sys

import pytest
from terminal import CUT_LINE, F1, F2, GAME, UNDO, YANK

MATCH = ("play", "--match", "friend")


def hide_87654_by_every_means(screen):
    screen.press("8 ↔")
    screen.pick("7")
    screen.send(f"6{F2}54")
    screen.wait_for("•  •  •  •  •")
    assert not "".join(screen.indicator).strip()
    screen.send(f" {F2}")  # Space is С/П
    screen.wait_for("0: the code is hidden")


def test_a_matchs_secret_goes_in_unseen_by_any_means(open_screen, read_history):
    screen = open_screen(*MATCH)
    hide_87654_by_every_means(screen)
    screen.type("87654", then="Guesses: 1.")
    assert read_history().count("87654") == 1


@pytest.mark.slow
def test_a_secret_for_a_friend_goes_in_unseen_by_any_means(open_screen, read_history):
    screen = open_screen("play", "--secret")
    hide_87654_by_every_means(screen)
    screen.type("87654", then="Guesses: 1.")
    assert read_history().count("87654") == 1
    assert "Your friend broke the code" in screen.text
    assert b"Break the hidden" not in screen.raw


def test_help_does_not_unmask_a_challenge(open_screen, read_history):
    screen = open_screen()
    screen.type("challenge", then="will not be shown")
    screen.type("8765", then="A code has 5 digits")
    screen.send(f"87654{F1}")
    screen.wait_for("Esc close").type("", then="--challenge")
    assert b"8765" not in screen.raw
    assert "8765" not in read_history()


@pytest.mark.slow
def test_a_secret_is_not_in_the_kill_ring(open_either, read_history):
    user = open_either(*MATCH)
    user.send(f"87654{CUT_LINE}")
    user.type("87654", then="Player 1 guesses").wait_for_prompt()
    user.type(f"{YANK}{UNDO}11111", then=" · · · · ·")
    assert b"8765" not in user.raw
    assert "8765" not in read_history()


@pytest.mark.slow
def test_a_secret_that_is_pasted_with_the_winning_guess_is_not_kept(open_either, read_history):
    user = open_either(*MATCH)
    user.type("11111", then="Player 1 guesses").wait_for_prompt()
    user.type("22222", then=" · · · · ·").wait_for_prompt()
    user.paste("11111\n87654")
    user.type("", then="Player 2 guesses")
    assert "8765" not in read_history()


@pytest.mark.slow
def test_a_secret_that_is_typed_ahead_is_not_shown(open_screen, read_history):
    screen = open_screen()
    screen.type("match friend\r11111\r11111\r87654", then="Player 2 guesses")
    assert b"8765" not in screen.raw
    assert "8765" not in read_history()


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_these_tests_would_see_a_secret_on_a_standard_stream(open_screen, stream):
    screen = open_screen()
    screen.loop.call_soon(lambda: print("87654", file=getattr(sys, stream)))
    screen.settle()
    assert b"87654" in screen.raw


@pytest.mark.slow
def test_a_secret_stays_off_the_screen_and_out_of_the_history(open_terminal, read_history):
    terminal = open_terminal("play", "--match", "friend").wait_for("F1")
    terminal.send("8765")
    terminal.wait_for("> ••••")
    terminal.type("4", then="> •••••")
    terminal.type("11223", then="no black, no white")
    assert "8765" not in terminal.text.replace(" ", "")
    terminal.type("challenge 12121", then="--challenge")
    assert terminal.leave() == 0
    assert re.findall(r"^\+(.*)", read_history(), re.M) == ["11223"]


@pytest.mark.parametrize(
    "lines", ["match friend\n87654", "11111\n8 7 6 5 4", "help\nchallenge 87654"]
)
def test_a_code_on_a_later_line_of_a_paste_is_masked(open_either, lines):
    user = open_either(*GAME)
    user.paste(lines)
    user.wait_until(lambda: "•••••" in user.text or "*****" in user.text)
    assert not re.search(rb"8 ?7 ?6", user.raw)


@pytest.mark.parametrize("lines", ["give up", "new\ryes", "match friend"])
def test_a_secret_that_is_typed_behind_a_waiting_command_is_masked(open_screen, lines):
    screen = open_screen("play", "--match", "friend")
    screen.type("66762", then="Player 1 guesses")
    screen.type("speed 50\r11223", then="running")
    screen.send(f"33445\r{lines}\r87654")
    screen.wait_for("> •••••")
    assert screen.full_screen.controls.is_move_running
    screen.send("\r")
    screen.settle()
    assert screen.session.host.round.secret == "87654"
    assert b"876" not in screen.raw
