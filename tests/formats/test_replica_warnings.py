"""Warnings about scripts for the MK61s replica."""

from pathlib import Path

import pytest

from calcvm import read_program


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
        "set$00 01",
        "reg",
    ],
)
def test_the_replicas_other_commands_get_a_warning(line):
    Path("a.m61").write_text(f"{line}\nhin 0000 2050\nrun")
    program = read_program("a.m61")
    assert program.code == b"\x20\x50"
    assert [warning.line for warning in program.warnings] == [1]
