"""Where calcvm meets other tools, devices and habits."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import Repl, run_process

from calcvm import read_program
from calcvm.logika.rules import answer_in
from calcvm.repl.keeper import Keeper


def test_a_usage_error_has_no_colour_codes():
    told = run_process("run", env=os.environ | {"FORCE_COLOR": "1"}).stderr
    assert told.startswith("usage: calcvm run") and "x1b" not in told


@pytest.mark.parametrize("words", [["--lang", "ru", "solve"], ["--lang=ru", "solve"]])
def test_the_language_may_come_before_the_command(cli, words):
    assert "возможных кодов: 1 296" in cli(*words, "mastermind").out


def test_a_numba_that_does_not_load_costs_only_time():
    Path("numba.py").write_text("raise ImportError('needs an older numpy')")
    script = (
        "from calcvm.batch.engines import choose_engine as choose; print(choose(1e9, None).name)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.stdout, "needs an older numpy" in result.stderr) == ("plain\n", True)
    result = run_process("verify", "--engine", "numba")
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)


@pytest.mark.compiled
def test_a_shortcut_that_numba_no_longer_allows_is_not_taken(monkeypatch):
    from calcvm.batch import linking

    assert linking.shortcut_works.__wrapped__()
    monkeypatch.setattr(linking.PartLibrary, "_finalize_final_module", lambda self, more: None)
    assert not linking.shortcut_works.__wrapped__()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has taskset")
def test_only_the_allowed_cores_are_used():
    script = "from calcvm.batch.runner import usable_cores; print(usable_cores())"
    one = {min(os.sched_getaffinity(0))}
    options = {"preexec_fn": lambda: os.sched_setaffinity(0, one), "text": True}
    assert subprocess.check_output([sys.executable, "-c", script], **options) == "1\n"


def test_a_refused_save_of_progress_does_not_end_the_run(cli, monkeypatch):
    def in_use(old, new):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr("os.replace", in_use)
    monkeypatch.setattr("calcvm.proving.scoring.SAVE_EVERY", 0)
    status, _, err = cli("verify", "mastermind", "--digits", "1-2", "--exhaustive")
    assert (status, "progress is not saved this time" in err) == (0, True)


def test_a_script_moves_the_switch_only_if_it_must_and_says_for_which_board(cli):
    assert "kbd" not in "".join(cli("asm", "circle", "--to", "m61")[1:])
    _, out, err = cli("asm", "cat", "--to", "m61")
    assert (out.startswith("kbd E"), "CLASSIC" in err) == (True, True)


@pytest.mark.parametrize(
    "line",
    [
        "kbd 1E",
        "if x>0 run :a",
        "beep 440",
        "led 1",
        "load 3",
        "asm 1",
        "ins 3 54",
        "set$00 01",
        "reg",
    ],
)
def test_the_replicas_other_commands_get_a_warning(line):
    Path("a.m61").write_text(f"{line}\nhin 0000 2050\nrun")
    program = read_program("a.m61")
    assert (program.code, [each.line for each in program.warnings]) == (b"\x20\x50", [1])


def test_answers_as_other_solvers_write_them(cli):
    forms = [
        "1A2B",
        "1a2b",
        "1-2",
        "1b2w",
        "2 whites, 1 black",
        "1 чёрный и 2 белых",
        "1 бык 2 коровы",
    ]
    assert {answer_in(text) for text in forms} == {(1, 2)}
    assert {answer_in(text) for text in ["1 black 2 black", "1b2", "black", "1a"]} == {None}
    assert cli("solve", "mastermind", "1122=1A0B", "1344=0-1").out.startswith("3526")


@pytest.mark.parametrize("damage", [{"guesses": 10**400}, {"secret": list("1122")}, {"won": []}])
def test_damaged_statistics_lose_only_their_own_lines(damage):
    entry = {"version": 1, "game": "mastermind", "secret": "1122", "guesses": 4, "won": True}
    Path("state/calcvm").mkdir(parents=True)
    Path("state/calcvm/stats.jsonl").write_text(json.dumps(entry | damage) + '\n{"version": 1, "ga')
    Keeper(repl := Repl())
    for is_own in (True, False):
        repl.play("mastermind", secret="3632", relayed=is_own)
        repl("3632")
    out = repl("stats")
    assert (out.split("\n")[1].split()[:3], "cannot be read: 2" in out) == (
        ["mastermind", "1", "1"],
        True,
    )


@pytest.mark.skipif(os.name == "nt", reason="it has no such files")
def test_a_fifo_is_not_included(cli):
    os.mkfifo("pipe.inc")
    Path("a.calc").write_text('.include "pipe.inc"\nSTOP')
    assert "cannot include" in cli("asm", "a.calc").err
