"""The samples in tests/data/listings/setup give their outcomes, however they are saved."""

import re
import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import DATA
from test_sample_listings import LAYOUT_KEEPING_VARIANTS, read_expectations

from calcvm import CalcError, Calculator, read_program
from calcvm.files import read_file

SETUP = DATA / "listings/setup"
ROWS = read_expectations(SETUP)
PROGRAM_ROWS = [row for row in ROWS if not row["file"].endswith(".keys")]
KEY_ROWS = [row for row in ROWS if row["file"].endswith(".keys")]
each_variant = pytest.mark.parametrize("variant", ["as it is", *LAYOUT_KEEPING_VARIANTS])


def save_variant(name, variant):
    """Copy a sample into the current folder, as that variant would save it."""
    encode = LAYOUT_KEEPING_VARIANTS.get(variant, str.encode)
    Path(name).write_bytes(encode(read_file(SETUP / name)))


@each_variant
@pytest.mark.parametrize("row", KEY_ROWS, ids=lambda row: row["file"])
def test_a_line_of_keys_however_it_is_saved(row, variant, repl):
    save_variant(row["file"], variant)
    text = read_file(row["file"])
    calc = Calculator()
    said = repl(*text.splitlines())
    if row["outcome"] == "refuse":
        with pytest.raises(CalcError):
            calc.press(text)
        assert "error" in said
        assert calc.state == Calculator().state
    else:
        calc.press(text)
    assert repl.calc.state == calc.state
    for register, value in re.findall(r"(\w+)=(\S+)", row["registers"]):
        assert calc[register] == Decimal(value)


@each_variant
def test_the_page_however_it_is_saved(variant, repl):
    save_variant("page.txt", variant)
    save_variant("page.md", variant)
    said = repl("load page.txt", "setup", "0.5")
    assert "Set: R1 = 12, R2 = 40, R6 = 0.5, RA = C.AAA8CC0e+06." in said
    assert repl.calc.angle == "deg"


@each_variant
@pytest.mark.parametrize("row", PROGRAM_ROWS, ids=lambda row: row["file"])
def test_a_sample_however_it_is_saved(row, variant):
    name = row["file"]
    save_variant(name, variant)
    shutil.copy(SETUP / "root.inc", "ROOT.INC" if variant == "upper" else "root.inc")

    program = read_program(name)
    assert program.code == bytes.fromhex(row["bytes"])
    assert bool(program.warnings) == (row["outcome"] == "warn")
    calc = Calculator()
    calc.load(program)
    for register, value in re.findall(r"(\w+)=(\S+)", row["registers"]):
        assert calc[register] == Decimal(value)
