"""The samples in tests/data/listings/setup give their outcomes, however they are saved."""

import re
import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import DATA
from test_sample_listings import LAYOUT_KEEPING_VARIANTS, read_expectations

from calcvm import Calculator, read_program
from calcvm.files import read_file

SETUP = DATA / "listings/setup"
CHECKED_FILES = [
    "n-ary-signs.txt",
    "optional-open.m61",
    "label-f.calc",
    "label-on-include.calc",
    "indicator-opcodes.txt",
    "remark-with-line-break.csv",
    "presets-on-a-line.txt",
    "story-line-with-zero.txt",
]
ROWS = [row for row in read_expectations(SETUP) if row["file"] in CHECKED_FILES]


@pytest.mark.parametrize("variant", ["as it is", *LAYOUT_KEEPING_VARIANTS])
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_a_sample_however_it_is_saved(row, variant):
    name = row["file"]
    encode = LAYOUT_KEEPING_VARIANTS.get(variant, str.encode)
    Path(name).write_bytes(encode(read_file(SETUP / name)))
    shutil.copy(SETUP / "root.inc", "ROOT.INC" if variant == "upper" else "root.inc")

    program = read_program(name)
    assert program.code == bytes.fromhex(row["bytes"])
    assert bool(program.warnings) == (row["outcome"] == "warn")
    calc = Calculator()
    calc.load(program)
    for register, value in re.findall(r"(\w+)=(\S+)", row["registers"]):
        assert calc[register] == Decimal(value)
