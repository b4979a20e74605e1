"""Matches, challenges and one's own games, played to the end with calcvm as a process."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import DATA
from terminal import PANE_COLUMNS


@pytest.mark.slow
def test_a_whole_match_by_mouse_alone(open_terminal):
    terminal = open_terminal().wait_for("F1")
    terminal.open("friend")
    terminal.wait_for_pane("Player 2 hides a code").pick("8 7 6 5 4 done")
    terminal.wait_for_pane("Player 1 guesses").pick("1 1 1 1 1 done")
    terminal.wait_for("no black, no white").choose("nudge")
    terminal.wait_for("The code has no 1.").choose("undo")
    terminal.wait_for("taken back").pick("8 7 6 5 4 done")
    terminal.wait_for("Next: Player 1 hides a code").wait_for_pane("8  7  6  5  4   ● ● ● ● ●")
    terminal.pick("go")
    terminal.wait_for("a secret is not shown").press("1 2 1 2 1 С/П")
    terminal.wait_for_pane("Player 2 guesses").choose("give up")
    terminal.wait_for("Winner: Player 1").pick("new")
    terminal.wait_for("Round 1 of 2").wait_until(lambda: "stats" not in terminal.rows[-1])
    terminal.choose("quit")
    assert terminal.wait_for_exit() == 0


@pytest.mark.slow
def test_a_token_works_at_the_prompt_and_its_command_runs(open_screen):
    script = Path(sys.executable).with_name("calcvm")
    environment = os.environ | {"PATH": "/usr/bin:/bin"}
    options = {"capture_output": True, "text": True, "env": environment}
    message = subprocess.run([script], input="challenge 12345", **options).stdout.splitlines()[-1]
    command, token = message.partition(": ")[2], message.split()[-1]
    played = subprocess.run(command, shell=True, input="12345", **options)
    assert "Guesses: 1" in played.stdout
    screen = open_screen()
    for text in (message, token.upper()):
        screen.paste(text)
        screen.type("", then="0: the code is hidden")
        screen.type("12345", then="-1: won")


@pytest.mark.slow
def test_ones_own_game_is_played_killed_and_resumed_without_its_file(open_terminal, open_screen):
    source = (DATA / "dialogues/logika-plain.calc").read_text()
    Path("mine.calc").write_text(f".game logika\n{source}")
    terminal = open_terminal("play", "mine.calc", "--model", "draft", "--seed", "5").wait_for("F1")
    terminal.type("11223", then="black,")
    terminal.send("; the move is saved before this line is echoed\r")
    terminal.wait_until(lambda: "echoed" in "".join(terminal.rows[:-2]))
    assert list(Path("state/calcvm/games").glob("*.json"))
    first_row = terminal.pane_rows[2]
    terminal.child.kill(signal.SIGKILL)
    Path("mine.calc").unlink()

    screen = open_screen("play", "--resume").wait_for("Mine.calc").wait_for(first_row)
    while "won in" not in screen.text:
        screen.type("hint", then="Try").settle()
        guess = re.findall(r"Try (\d+)", screen.text)[-1]
        screen.type(guess, then="  ".join(guess)).settle()
    assert "You broke the code" in screen.text


def secret_of_the_kept_game():
    (path,) = Path("state/calcvm/games").glob("*.json")
    return json.loads(path.read_text("utf-8"))["game"]["round"]["secret"]


@pytest.mark.slow
def test_the_whole_way_from_a_bare_start_by_mouse_alone(open_terminal):
    terminal = open_terminal().wait_for("F1")
    terminal.open("logika")
    terminal.wait_for("0: the code is hidden").pick("1 2 3 4 5 done")
    terminal.wait_for("undo").wait_for_pane("2  _  _").pick("8 7 6 5 4 done")
    terminal.wait_until(lambda: "black," in terminal.text and "3  _  _" in terminal.pane_text)
    terminal.choose("quit")
    assert terminal.wait_for_exit() == 0

    secret = secret_of_the_kept_game()
    terminal = open_terminal().wait_for("2 guesses")
    terminal.open("1 logika")
    terminal.wait_for_pane("8  7  6  5  4").pick(" ".join([*secret, "done"]))
    # The bottom line is drawn last, and its words move when the game ends.
    terminal.wait_for("Won in 3").wait_until(lambda: "stats" in terminal.rows[-1])
    terminal.choose("programs")
    terminal.wait_for("Cat and mouse").click("cat")
    terminal.wait_for("Loaded cat").choose("debugger")
    terminal.wait_for_pane("▸00").click("03", columns=PANE_COLUMNS)
    terminal.wait_for("Breakpoint 1: 03").press("7 В/О С/П")
    terminal.wait_for_pane("*▸03").choose("back")
    terminal.wait_for_pane("▸02").choose("quit")
    assert terminal.wait_for_exit() == 0
