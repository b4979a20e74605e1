"""`calcvm asm --salvage` writes source for a damaged listing."""

from pathlib import Path

import pytest
from helpers import SAMPLES

from calcvm import read_program
from calcvm.files import read_file


@pytest.mark.parametrize(
    ("old", "new", "holes"),
    [
        ("04\tFx≠o", "04\tFx?o", [4]),
        ("05\t21", "05\t2l", [5]),
        ("09\tK[х]\n", "", [9]),
        ("19\tБП\n", "", [19]),
    ],
)
def test_salvage_keeps_every_address_and_marks_each_hole(cli, old, new, holes):
    text = read_file(SAMPLES / "digit-sum.step-per-line.txt")
    code = read_program("digit-sum").code
    assert old in text
    Path("scan.txt").write_text(text.replace(old, new), "utf-8")
    assert cli("asm", "scan.txt", "--salvage", "-o", "mend.calc").status == 1
    program = read_program("mend.calc")
    assert [step for step in range(len(code)) if program.code[step] != code[step]] == holes
    assert [step for step, place in enumerate(program.places) if "HOLE" in place.source] == holes
    assert any("not mended" in warning.message for warning in program.warnings)


def test_salvage_of_an_intact_listing_succeeds(cli):
    assert cli("asm", SAMPLES / "digit-sum.grid.txt", "--salvage").status == 0


def test_salvage_warns_of_a_set_up_that_source_cannot_hold(cli):
    Path("p.m61").write_text("cmd 07\nhin 0000 4150\nrun")
    assert "only --to m61 keeps all the set-up" in cli("asm", "p.m61", "--salvage").err
