"""Standard input and output: pipes, full or closed streams, and encodings."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from helpers import CALCVM, SAMPLES, run_process


def test_a_game_through_a_pipe():
    result = run_process("play", "--secret", "12345", "--lang", "ru", text="11223\r\n12345")
    assert result.returncode == 0
    assert result.stderr == ""
    assert "> 12345\nклавиши  12345 С/П" in result.stdout
    assert "за 2 хода" in result.stdout
    assert "\x1b" not in result.stdout


def test_run_reads_standard_input():
    result = run_process("run", "-", "--keys", "30 RS", "--angle", "deg", "--json", text="SIN STOP")
    assert json.loads(result.stdout)["display"] == " 5.0000002-01"


@pytest.mark.parametrize("words", ["asm logika", "--help", "play", "solve mastermind --json"])
@pytest.mark.parametrize(
    ("streams", "status"),
    [(">/dev/full", 2), (">&-", 2), ("2>/dev/full", 0), ("2>&-", 0), ("<&-", 0)],
)
@pytest.mark.slow
def test_a_full_or_closed_stream(words, streams, status):
    command = f"{' '.join(CALCVM)} {words} {streams}"
    result = subprocess.run(command, shell=True, capture_output=True, input=b"oops\n")
    assert b"Traceback" not in result.stderr
    assert result.returncode == status


def test_a_table_survives_a_stream_with_no_russian(cli):
    words = [*CALCVM, "asm", "logika", "--to", "table"]
    Path("table").write_bytes(
        subprocess.check_output(words, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    )
    assert cli("asm", "table").out == cli("asm", "logika").out


def test_a_table_survives_a_windows_1251_stream(cli):
    words = [*CALCVM, "asm", SAMPLES / "tour.grid.txt", "--to", "table"]
    Path("table").write_bytes(
        subprocess.check_output(words, env=os.environ | {"PYTHONIOENCODING": "cp1251"})
    )
    assert cli("asm", "table").out == cli("asm", SAMPLES / "tour.grid.txt").out
