"""How the command line reads its arguments."""

import os
from pathlib import Path

import pytest
from helpers import run_process

from calcvm import __version__, output


@pytest.mark.parametrize(
    "words",
    [
        ["verify", ""],
        ["test", "circle", "--tests", ""],
        ["verify", "--secret-keys", ""],
        ["test", ""],
        ["--restore", ""],
        [""],
    ],
)
def test_an_empty_argument_is_refused(cli, words):
    assert cli(*words).status == 2


def test_version(cli):
    assert cli("--version").out == f"calcvm {__version__}\n"


@pytest.mark.slow
def test_an_ignored_argument_gets_a_warning(cli, repl):
    repl("save s")
    assert "'lander' is ignored with --restore" in run_process("lander", "--restore", "s").stderr
    assert "--rounds is ignored" in run_process("play", "--rounds", "4").stderr
    assert "--restart is ignored" in cli("verify", "--pairs", 1, "--restart").err


def test_a_usage_error_has_no_colour_codes():
    stderr = run_process("run", env=os.environ | {"FORCE_COLOR": "1"}).stderr
    assert stderr.startswith("usage: calcvm run")
    assert "\x1b" not in stderr
    assert "x1b" not in stderr  # as `printable` would spell it


@pytest.mark.parametrize("words", [["--lang", "ru", "solve"], ["--lang=ru", "solve"]])
def test_the_language_may_come_before_the_command(cli, words):
    assert "возможных кодов: 1 296" in cli(*words, "mastermind").out


def test_debug_pauses_before_the_last_run():
    out = run_process("logika", "--debug", "12345 RTN RS 12354 RS", text="continue").stdout
    assert "Next, step 12 (guess" in out
    assert out.endswith("[ 3.2         ]\n")


def test_a_run_that_does_not_stop_exits_1(cli):
    Path("spin.calc").write_text("top: GTO top")
    status, _, err = cli("run", "spin.calc", "--max-steps", 10)
    assert status == 1
    assert "did not stop within 10 instructions; it is at step 00 (top, spin.calc:1)" in err


def test_commands_are_quoted_for_cmd_on_windows(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("os.name", "nt")
        line = output.command_line("run", r"C:\my.calc", "--keys", "2 x^2 RS")
    assert line == r'calcvm run C:\my.calc --keys "2 x^2 RS"'


@pytest.mark.parametrize("option", ["--keys=--", "--model=--", "--max-steps=--"])
def test_two_dashes_as_a_value_are_refused_on_any_python(cli, option):
    assert "cannot be --" in cli("run", "circle", option).err


@pytest.mark.parametrize(
    "words",
    [
        ["run", "lost", "--lang", "en", "--lang", "ru"],
        ["run", "lost", "--lan", "ru"],
        ["--la=ru", "run", "lost"],
        ["--lang", "en", "--lang=ru", "run", "lost"],
    ],
)
def test_the_language_is_read_as_argparse_reads_it(cli, words):
    assert "lost: нет ни такого файла" in cli(*words).err


def test_a_near_miss_of_a_choice_is_refused_in_russian_alone(cli):
    assert "maybe" not in cli("asm", "circle", "--to", "sourc", "--lang", "ru").err


def test_an_unknown_argument_cannot_forge_a_line(cli):
    assert "x\\nFORGED" in cli("run", "circle", "x\nFORGED").err


@pytest.mark.parametrize("output", [[], ["-o", "-"]])
def test_a_table_is_refused_where_its_letters_cannot_be_shown(cli, monkeypatch, output):
    monkeypatch.setattr("calcvm.output.can_encode_russian", lambda stream: False)
    assert "cannot show Russian letters" in cli("asm", "circle", "--to", "table", *output).err
