"""Nothing that was keyed in is lost: it is kept on disk, and calcvm asks before it goes."""

import json
import os
import signal
import time
from pathlib import Path

import pytest
from helpers import run_process
from terminal import CTRL_D, GAME

from calcvm.formats.saved import SESSION_VERSION
from calcvm.repl.autosave import Autosaver


def key_a_program_in(terminal):
    terminal.press("4 x→П 1 F ВП F × П→x 1 + С/П F /−/ В/О")
    terminal.wait_for("R1 4").wait_for("03 50").wait_for("▸00")


@pytest.mark.slow
def test_a_keyed_program_survives_a_kill_and_runs_from_its_export(open_terminal, cli):
    terminal = open_terminal().wait_for("F1")
    key_a_program_in(terminal)
    terminal.child.kill(signal.SIGKILL)
    terminal = open_terminal("--resume").wait_for("F1").wait_for("as you left it")
    terminal.type("export mine.calc", then="4 steps")
    assert terminal.leave() == 0
    assert cli("run", "mine.calc", "--keys", "7 RS").out.strip() == "53."


@pytest.mark.slow
def test_it_asks_before_a_keyed_program_goes(open_terminal):
    terminal = open_terminal().wait_for("F1")
    key_a_program_in(terminal)
    terminal.choose("programs")
    terminal.wait_for("Esc close").click("logika")
    terminal.wait_for("is in no file").choose("no")
    terminal.wait_for("Nothing is changed").wait_for("03 50")
    terminal.wait_until(lambda: "yes" not in terminal.rows[-1]).send(CTRL_D)
    terminal.choose("yes")
    assert terminal.wait_for_exit() == 0
    assert b"--resume" in terminal.raw


@pytest.mark.slow
def test_a_second_ctrl_d_leaves_the_plain_prompt(open_terminal):
    terminal = open_terminal("--plain").wait_for_prompt()
    terminal.type("F EE PI RS F CHS", then="[ 0. ").wait_for_prompt()
    terminal.send(CTRL_D)
    terminal.wait_for("is in no file").wait_for_prompt()
    assert terminal.leave() == 0


@pytest.mark.slow
def test_a_game_does_not_hide_the_kept_calculator():
    run_process(text="F EE PI RS F CHS")
    run_process(*GAME, text="11223\n66762")
    assert "3.1415926" in run_process("--resume", text="RTN RS").stdout


def test_stale_temporary_files_are_deleted(repl):
    temporary = Path("state/calcvm/games/.calcvm-0123")
    temporary.parent.mkdir(parents=True)
    temporary.touch()
    a_minute_ago = time.time() - 60
    os.utime(temporary, (a_minute_ago, a_minute_ago))
    Autosaver(repl)
    repl("play", "11111")
    (saved_game,) = temporary.parent.iterdir()
    assert json.loads(saved_game.read_text("utf-8"))["version"] == SESSION_VERSION


def test_a_history_that_cannot_be_written_is_said_once(open_terminal):
    Path("state/calcvm/history").mkdir(parents=True)
    terminal = open_terminal("--plain").wait_for_prompt()
    terminal.type("1", then="[ 1. ")
    terminal.type("2", then="[ 12. ")
    assert terminal.text.count("warning") == 1


def test_an_exported_program_is_left_without_a_question_after_resuming(open_screen):
    run_process(text="F EE PI RS F CHS\nexport pi.calc")
    screen = open_screen("--resume")
    screen.send(CTRL_D)
    screen.wait_until(lambda: screen.session.is_over)
