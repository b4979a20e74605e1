"""Warnings about scripts for the MK61s replica."""

from pathlib import Path

import pytest

from calcvm import SourceError, read_program
from calcvm.formats.reader import read_text


def test_a_script_moves_the_switch_only_if_it_must_and_says_for_which_board(cli):
    assert "kbd" not in "".join(cli("asm", "circle", "--to", "m61")[1:])
    _, out, err = cli("asm", "cat", "--to", "m61")
    assert out.startswith("kbd E")
    assert "CLASSIC" in err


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
        "reg",
        "open? help.md",
        "measure",
        "timer start",
        "1302",
        "R0= random",
        "RF= 5",
    ],
)
def test_the_replicas_other_commands_get_a_warning(line):
    Path("a.m61").write_text(f"{line}\nhin 0000 2050\nrun")
    program = read_program("a.m61")
    assert program.code == b"\x20\x50"
    assert [warning.line for warning in program.warnings] == [1]
    assert line.split()[0].lower() in program.warnings[0].message


@pytest.mark.parametrize("command", ["blink", "load?", "font.size", "speed="])
def test_an_unknown_command_is_skipped_with_a_warning(command):
    program = read_text(f"hin 0000 2050\n{command} 3\nrun")
    assert program.code == b"\x20\x50"
    assert f"'{command}' is skipped" in program.warnings[0].message


def test_a_misspelt_command_gets_a_suggestion():
    assert read_text("hin 0 20\nhinn 1 50").warnings[0].hint == "did you mean hin?"


@pytest.mark.parametrize("line", ["4150", "D550", "02 С/П", "R1= abc", "cmd 5G"])
def test_a_line_that_is_no_command_is_an_error(line):
    with pytest.raises(SourceError, match=":2:1: error"):
        read_text(f"hin 0000 2050\n{line}\nrun")


def test_a_title_may_start_with_the_name_of_a_newer_command():
    assert read_text("List of moves\nСписок ходов\nhin 0000 2050").code == b"\x20\x50"
