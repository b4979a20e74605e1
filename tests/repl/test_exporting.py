"""Turning the calculator's contents into a program: `export`, and a saved session."""

from pathlib import Path

import pytest
from helpers import DATA, Repl, run_process

from calcvm import read_program


@pytest.mark.parametrize("name", ["a.calc", "a.m61", "a.txt"])
def test_export_writes_memory_and_registers(repl, name):
    repl("12.5 STO 3", 'set RE = "8.CE00000e+00"', "F EE RCL 3 GTO 00 F CHS", f"export {name}")
    reloaded = Repl()
    reloaded(f"load {name}")
    assert reloaded.calc.program.code == b"\x63\x51\x00"
    assert reloaded.calc.state.registers == repl.calc.state.registers
    assert "Replace it?" in repl(f"export {name}")
    assert "Written" in repl("yes")


@pytest.mark.slow
def test_a_saved_session_is_a_program(cli):
    run_process("circle", text="5 STO 2\nsave circle.txt")
    assert "[ 12.56637" in run_process("circle.txt", text="2 RTN RS").stdout
    assert ".set R2 = 5" in cli("asm", "circle.txt", "--to", "source").out
    saved = Path("circle.txt")
    saved.write_text(saved.read_text().replace("22 20", "22 21"))
    assert "checksum does not match" in cli("asm", "circle.txt").err


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.slow
def test_a_session_of_any_version_is_a_program(version):
    assert read_program(DATA / f"session-v{version}.json").code == read_program("logika").code
