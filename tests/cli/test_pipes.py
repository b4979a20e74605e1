"""The program as a process, through pipes."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import CALCVM, SAMPLES, Repl, run_process

from calcvm.repl.commands import COMMANDS
from calcvm.repl.screen.debugpane import debug_rows


def test_a_game_through_a_pipe():
    result = run_process("play", "--secret", "12345", "--lang", "ru", text="11223\r\n12345")
    assert (result.returncode, result.stderr) == (0, "")
    assert "> 12345\nклавиши  12345 С/П" in result.stdout
    assert "за 2 хода" in result.stdout
    assert "\x1b" not in result.stdout


def test_run_reads_standard_input():
    result = run_process("run", "-", "--keys", "30 RS", "--angle", "deg", "--json", text="SIN STOP")
    assert json.loads(result.stdout)["display"] == " 5.0000002-01"


def test_a_run_that_does_not_stop_exits_1(cli):
    Path("spin.calc").write_text("top: GTO top")
    status, _, err = cli("run", "spin.calc", "--max-steps", 10)
    assert status == 1
    assert "did not stop within 10 instructions; it is at step 00 (top, spin.calc:1)" in err


def test_debug_pauses_before_the_last_run():
    out = run_process("logika", "--debug", "12345 RTN RS 12354 RS", text="continue").stdout
    assert "Next, step 12 (guess" in out
    assert out.endswith("[ 3.2         ]\n")


def test_a_table_survives_a_windows_1251_stream(cli):
    words = [*CALCVM, "asm", SAMPLES / "tour.grid.txt", "--to", "table"]
    Path("table").write_bytes(
        subprocess.check_output(words, env=os.environ | {"PYTHONIOENCODING": "cp1251"})
    )
    assert cli("asm", "table").out == cli("asm", SAMPLES / "tour.grid.txt").out


@pytest.mark.parametrize("words", [["run", "circle"], ["--help"]])
def test_small_commands_import_little(words):
    command = [sys.executable, "-X", "importtime", "-m", "calcvm", *words]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "calcvm.machine" in imported
    assert "prompt_toolkit" not in imported
    assert "numpy" not in imported


def test_random_lines_raise_nothing_and_print_no_escapes():
    chance, repl = random.Random(4), Repl()
    repl.calc.max_steps = 300
    names = [name for each in COMMANDS for name in each.names if name not in ("speed", "paste")]
    arguments = [
        "",
        "",
        "",
        "",
        "1",
        "2 1.0",
        "line 3",
        "if X > 1",
        "x",
        "dice",
        "breaker",
        "friend",
    ]
    arguments += ["calculator", "mastermind", "\x1b[2J", "²", "\0", "next+2", "s"]
    others = [
        "11223",
        "1234",
        "1.1",
        "0.0",
        "5.0",
        "RS",
        "RTN",
        "F EE",
        "F CHS",
        "STO",
        "3 STO 8",
        "GSB",
    ]
    for _ in range(1200):
        line = chance.choice(
            [f"{chance.choice(names)} {chance.choice(arguments)}", chance.choice(others)]
        )
        assert "\x1b" not in repl(line), line
        assert all(piece[1].isprintable() for row in debug_rows(repl, 70, 16) for piece in row), (
            line
        )
