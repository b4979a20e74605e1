import json
import shutil
from pathlib import Path

import pytest
from helpers import DATA

from calcvm import SourceError, assemble

MARKS = DATA / "dialogues/marks.calc"


def test_every_file_is_marked_or_named(cli):
    shutil.copytree(DATA / "dialogues/homework", "homework")
    Path("homework/notes.txt").write_text("Hand it in by Friday.")
    Path("homework/photo.png").write_bytes(bytes(range(256)))
    status, out, _ = cli("test", "homework", "--tests", MARKS)
    table = [line.split() for line in out.split("\n\n")[-1].splitlines()]
    assert (status, len(table)) == (2, 1 + 8 + 1)
    assert ["homework/listing.txt", "5", "0"] in table
    assert ["homework/notes.txt", "skipped:", "no", "program"] in table
    result = json.loads(cli("test", "homework", "--tests", MARKS, "--json").out)
    programs = {Path(each.pop("path")).name: each for each in result["programs"]}
    assert programs["formula.calc"] == {"passed": 5, "failed": 0}
    assert "PLUSS" in programs["misspelt.calc"]["error"]
    assert result["passed"] == sum(each["passed"] for each in programs.values())
    assert len(result["skipped"]) == 2


def test_arithmetic_in_constants_presets_and_expectations(cli):
    Path("sum.calc").write_text(
        ".const last = pegs - 1\n.const pegs = 5\n.reg half = 1\n.set half = -pegs / 2 ; exact\n"
        "STO 0 last ENTER 3 - RCL 0 + RCL 0 * 2 / STOP\n"
        '.test "sum"\n.for n = 1..9\n.press {n} RTN RS\n.expect X = n * (n + 1) / 2\n'
        ".expect half = 1 - 3,5 +- 0.1\n.expect X >= -(n)"
    )
    assert cli("test", "sum.calc").out.endswith("1 passed, 0 failed\n")
    assert assemble(".const a = -007\n.const b = 1 / 3\na b").code.hex()[:14] == "0000070b030a03"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (".const a = b + 1\n.const b = a", "made from itself"),
        (".const a = 1 / (2 - 2)", "divides by zero"),
        (".set R1 = 1e99 * 10", "does not fit"),
        ('.test "t"\n.expect X = m + 1', "'m' is not a number"),
        (".const a = (1", "cannot read this .const"),
        (".const a = " + "-(" * 5000 + "1" + ")" * 5000, "cannot read this .const"),
    ],
    ids=range(6),
)
def test_bad_arithmetic_is_named(source, message):
    with pytest.raises(SourceError, match=message):
        assemble(source + "\nSTOP")
