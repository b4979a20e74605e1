"""Presets, arrays, and indirect addresses that follow their code when it moves."""

from pathlib import Path

import pytest

from calcvm import Calculator, SourceError, assemble
from calcvm.formats.reader import read_text
from calcvm.formats.writers import WRITERS

PRESETS_SOURCE = """
.const n = -1.5e-7
.set R1 = n
.set R9 = far
.set R2 = "8.CE00000e+00"
.set R3 = "-C.E120000e+05"
NOP
far: STOP
"""
PRESET_VALUES = {
    "R1": "-1.5000000e-07",
    "R9": "1.0000000e+00",
    "R2": "8.CE00000e+00",
    "R3": "-C.E120000e+05",
}


def test_loading_a_program_fills_its_presets():
    calc = Calculator()
    calc.load(assemble(PRESETS_SOURCE))
    assert calc.as_dict()["state"] == PRESET_VALUES


@pytest.mark.parametrize("layout", ["source", "table", "m61", "keys"])
def test_presets_are_written_out_with_the_program(layout):
    text = WRITERS[layout](assemble(PRESETS_SOURCE))
    calc = Calculator()
    if layout == "keys":
        calc.press(text)
    else:
        calc.load(read_text(text))
    assert calc.as_dict()["state"] == PRESET_VALUES


def test_a_preset_that_no_keys_can_make_is_named(cli):
    Path("a.calc").write_text('.set R4 = "1.2345ABCe+00"\nSTOP')
    status, _, err = cli("asm", "a.calc", "--to", "keys")
    assert status == 2
    assert "1.2345ABCe+00, the preset of R4" in err


def test_pointers_are_confined_to_their_arrays(cli):
    test = '.test "t"\n.for n = 0..3\n.press {n} ENTER RTN RS'
    Path("a.calc").write_text(f".array cells = A..C\ncells + STO 7 KRCL 7 STOP\n{test}")
    assert "step 04 (a.calc:2) reaches RD, which is in no array" in cli("test", "a.calc").out
    compare = ["compare", "a.calc", "--with", "a.calc", "--keys", "{n} ENTER RTN RS"]
    assert cli(*compare, "--for", "n=0..2").status == 0
    assert cli(*compare, "--for", "n=0..3").status == 1


def test_an_empty_array_is_refused():
    with pytest.raises(SourceError, match="is empty"):
        assemble(".array cells = C..A")


def run_with_a_step_inserted(cli, source):
    """Disassemble a program, check the round trip, put a NOP at its start, and run the result."""
    Path("a.calc").write_text(source)
    disassembly = cli("asm", "a.calc", "--from", "source", "--to", "source").out
    assert assemble(disassembly).code == assemble(source).code
    Path("b.calc").write_text(disassembly.replace("start:", "start: NOP\n"))
    return cli("run", "b.calc")


@pytest.mark.parametrize(
    "source", [".set R7 = 3\nKGTO 7 CX STOP PI STOP", "06 STO 8 KGTO 8 CX STOP PI STOP"]
)
def test_a_disassembled_indirect_address_follows_its_code(cli, source):
    assert run_with_a_step_inserted(cli, source).out.strip() == "3.1415926"


@pytest.mark.parametrize(
    "source",
    [
        "5 STO 8 KGTO 8 CX STOP PI STOP",
        "07 STO 0 KGTO 0 CX STOP PI STOP",
        "3 ENTER + STO 9 KGTO 9 STOP PI STOP",
    ],
)
def test_moving_code_is_refused_if_a_disassembled_address_cannot_follow(cli, source):
    status, _, err = run_with_a_step_inserted(cli, source)
    assert status == 2
    assert "not this step" in err


@pytest.mark.parametrize(
    ("change", "register"), [("11 +", 0), ("0.1 +", 0), ("1e1 +", 0), ("21 -", 4)]
)
def test_a_number_that_only_ends_in_one_does_not_make_up_for_counting(change, register):
    (warning,) = assemble(f"RCL 1 {change} STO {register} KRCL {register} STOP").warnings
    assert warning.hint.endswith("; allow pointer")
