"""Games on the full screen, as a child would play them, through a real pseudo-terminal."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import DATA
from terminal import F1, F2, PAGE_DOWN, PANE, Terminal, indicator, started

pytestmark = pytest.mark.slow
GAME = ("play", "--seed", "1984")  # its secret is 66762


def board(terminal):
    return "\n".join(line[PANE] for line in terminal.screen.display[:17])


def wait_for_row(terminal, pegs):
    terminal.wait_until(lambda: "  ".join(pegs) in board(terminal))


def history():
    path = Path("state/calcvm/history")
    return path.read_text() if path.exists() else ""


def test_the_keypad_and_the_palette_edit_one_guess():
    terminal = started(*GAME)
    terminal.press("2 4 4 5 5")
    terminal.pick("erase")
    wait_for_row(terminal, "2445_")
    terminal.press("6")
    terminal.pick("done")
    terminal.wait_for("0.2: no black, two white")
    terminal.pick("1 1 2 2 3")
    terminal.press("С/П")
    terminal.wait_for("0.1: no black, one white")
    terminal.pick("6 6 7 done")
    terminal.wait_for("A code has 5 digits.")
    terminal.pick("6 2 1 1 done")  # the last two find no hole
    terminal.wait_for("-3: won in 3 guesses")
    assert "ЕГГОГ" not in terminal.text


def test_each_peg_by_another_means():
    terminal = started(*GAME)
    terminal.child.send("6")
    terminal.press("6")
    terminal.pick("7")
    terminal.child.send(f"{F2}6{F2}orange")
    wait_for_row(terminal, "66762")
    terminal.child.send("\r")
    terminal.wait_for("Guesses: 1.")


def test_a_hole_is_chosen_a_row_is_reused_and_a_colour_is_crossed_out():
    terminal = started(*GAME)
    terminal.type("66162", then="4 black")
    terminal.pick("× 1 repeat")
    terminal.wait_for("×1×").wait_until(lambda: "> 66162" in terminal.screen.display[-2])
    terminal.click("1", slice(3, 4), slice(55, None))
    terminal.wait_for("[1]").child.send("7")
    terminal.pick("done")
    terminal.wait_for("Guesses: 2.")


def test_a_player_sees_no_opcode():
    terminal = started(*GAME, "--real-speed")
    terminal.child.send("11223\r")
    terminal.wait_for("running").child.send("\x03")
    terminal.wait_for("Make your move again")
    terminal.type("speed full\r11111\r1234 RS", then="ЕГГОГ: A code has 5 digits.")
    assert not re.search(rb"opcode|\.calc|step \d", terminal.raw)


def test_a_whole_match_by_mouse_alone():
    terminal = started()
    terminal.choose("games…")
    terminal.wait_for("Two people").click("friend")
    terminal.wait_until(lambda: "Player 2 hides a code" in board(terminal))
    terminal.pick("8 7 6 5 4 done")
    terminal.wait_until(lambda: "Player 1 guesses" in board(terminal))
    terminal.pick("1 1 1 1 1 done")
    terminal.wait_for("no black, no white").choose("nudge")
    terminal.wait_for("The code has no 1.").choose("undo")
    terminal.wait_for("taken back").pick("8 7 6 5 4 done")
    terminal.wait_for("Next: Player 1 hides a code").settle()
    assert "8  7  6  5  4  ●●●●●" in board(terminal)
    terminal.pick("go")
    terminal.wait_for("a secret is not shown").press("1 2 1 2 1 С/П")
    terminal.wait_until(lambda: "Player 2 guesses" in board(terminal))
    terminal.choose("give up")
    terminal.wait_for("Winner: Player 1").pick("new")
    terminal.wait_for("Round 1 of 2").choose("quit")
    assert terminal.wait_for_exit() == 0


def test_the_strong_breaker_and_the_devices_pace_are_chosen_by_mouse():
    terminal = started()
    terminal.choose("games…")
    terminal.wait_for("Two people").click("vs breaker-strong")
    terminal.wait_for("You guess").choose("give up")
    terminal.pick("go ● done")
    terminal.wait_for("12222: the calculator's guess").pick("● ○ done")
    terminal.wait_for("33312: the calculator's guess").choose("games…")
    terminal.wait_for("Two people").click("real")
    terminal.click("logika-fast")
    terminal.wait_for("Logika-fast").wait_for("speed real")


@pytest.mark.parametrize("words", [["--match", "friend"], ["--secret"]])
def test_a_secret_goes_in_unseen_by_any_means(words):
    terminal = started("play", *words)
    terminal.press("8 ↔")
    terminal.pick("7")
    terminal.child.send(f"6{F2}54")
    terminal.wait_for("•  •  •  •  •")
    assert not "".join(indicator(terminal)).strip()
    terminal.child.send(f" {F2}")
    terminal.wait_for("0: the code is hidden").type("87654", then="Guesses: 1.")
    assert history().count("87654") == 1
    if words == ["--secret"]:
        assert "Your friend broke the code" in terminal.text
        assert b"Break the hidden" not in terminal.raw


def test_help_does_not_unmask_a_challenge():
    terminal = started()
    terminal.type("challenge", then="will not be shown")
    terminal.type("8765", then="A code has 5 digits")
    terminal.child.send(f"87654{F1}")
    terminal.wait_for("Esc close").type("", then="--challenge")
    assert "8765" not in terminal.raw.decode() + history()


@pytest.mark.parametrize("words", [[], ["--plain"]])
def test_a_secret_is_not_in_the_kill_ring(words):
    terminal = Terminal("play", "--match", "friend", *words).wait_for("\n>")
    terminal.child.send("87654\x15")
    terminal.type("87654", then="Player 1 guesses")
    terminal.settle()
    terminal.type("\x19\x1f11111", then=" · · · · ·")
    assert "8765" not in terminal.raw.decode() + history()


@pytest.mark.parametrize("words", [[], ["--plain"]])
def test_a_secret_that_is_pasted_with_the_winning_guess_is_not_kept(words):
    terminal = Terminal("play", "--match", "friend", *words).wait_for("\n>")
    terminal.type("11111", then="Player 1 guesses")
    terminal.settle()
    terminal.type("22222", then=" · · · · ·")
    terminal.settle()
    terminal.paste("11111\n87654")
    terminal.type("", then="Player 2 guesses")
    assert "8765" not in history()


def test_a_secret_that_is_typed_ahead_is_not_shown():
    terminal = started()
    terminal.type("match friend\r11111\r11111\r87654", then="Player 2 guesses")
    assert "8765" not in terminal.raw.decode() + history()


@pytest.mark.parametrize("columns", [80, 200])
def test_long_text_opens_at_its_top_in_the_windows_width(columns):
    terminal = started(*GAME, size=(22, columns))
    terminal.choose("rules")
    terminal.wait_for("Esc close")
    assert terminal.screen.display[0].startswith("The code is 5 pegs")
    assert len(terminal.screen.display[0].rstrip()) > columns - 15
    assert all(
        text in " ".join(terminal.text.split()) for text in ("1. -01", "-4.", "a 1 for each")
    )
    terminal.child.send(F1)
    terminal.wait_for("PgDn more").child.send(PAGE_DOWN)
    terminal.wait_for("More: help keys").child.send("\x1b")
    terminal.wait_for("ЭЛЕКТРОНИКА").type(
        "11111\r22222\r33333\r44444\r66762\rreview", then="Esc close"
    )
    terminal.wait_until(lambda: "codes" in terminal.screen.display[0])


def test_words_for_pins_and_colours():
    terminal = started("play", "--match", "solver")
    terminal.type("red red green purple black", then="'purple' is not a colour here")
    terminal.type("give up", then="Blacks and whites?")
    terminal.type("hint", then="You are not guessing now")
    terminal.type("1 black 2 white", then="1 black, 2 white")


def test_a_token_works_at_the_prompt_and_its_command_runs():
    script = Path(sys.executable).with_name("calcvm")
    environment = os.environ | {"PATH": "/usr/bin:/bin"}
    options = {"capture_output": True, "text": True, "env": environment}
    sent = subprocess.run([script], input="challenge 12345", **options).stdout.splitlines()[-1]
    played = subprocess.run(sent.partition(": ")[2], shell=True, input="12345", **options)
    assert "Guesses: 1" in played.stdout
    terminal = started()
    for text in (sent, sent.split()[-1].upper()):
        terminal.paste(text)
        terminal.type("", then="0: the code is hidden")
        terminal.type("12345", then="-1: won")


def test_pegs_differ_on_sixteen_colours():
    terminal = started("play", "bulls-cows", TERM="linux").wait_for("done")
    looks = {(cell.fg, cell.bg) for cell in terminal.cells()[15][50:] if cell.data.isdigit()}
    assert len({(ink, paper.removeprefix("bright")) for ink, paper in looks}) == 10


def test_keys_that_wait_survive_a_shrinking_terminal():
    terminal = started(*GAME)
    terminal.child.send(f"11223\r{F2}123+")
    terminal.resize(20, 70)
    terminal.wait_for("The full screen is back").wait_for("0.1  0").wait_for("\n>")
    terminal.settle()
    assert terminal.leave() == 0


def test_ones_own_game_is_played_killed_and_resumed_without_its_file():
    source = (DATA / "dialogues/logika-plain.calc").read_text()
    Path("mine.calc").write_text(f".game logika\n{source}")
    terminal = started("play", "mine.calc", "--model", "draft", "--seed", "5")
    terminal.type("11223", then="black,")
    terminal.wait_until(lambda: list(Path("state/calcvm/games").glob("*.json")))
    row = board(terminal).split("\n")[2]
    terminal.child.kill(signal.SIGKILL)
    Path("mine.calc").unlink()
    terminal = started("play", "--resume").wait_for("Mine.calc").wait_for(row)
    while "won in" not in terminal.text:
        terminal.settle()
        terminal.type("hint", then="Try")
        terminal.settle()
        guess = re.findall(r"Try (\d+)", terminal.text)[-1]
        terminal.type(guess, then="  ".join(guess))
        terminal.settle()
    assert "You broke the code" in terminal.text
