"""`calcvm test` on folders, and with another file's tests."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import DATA

from calcvm.files import PROGRAMS

MARKS = DATA / "dialogues/marks.calc"


@pytest.mark.slow
def test_a_path_with_no_tests_is_no_success(cli):
    Path("empty").mkdir()
    Path("plain.calc").write_text("STOP")
    assert cli("test", PROGRAMS, "empty").status == 1
    assert cli("test", PROGRAMS, "plain.calc").status == 1
    assert cli("test", PROGRAMS, "lost").status == 2


def test_marking_a_folder_with_the_teachers_tests(cli):
    Path("class").mkdir()
    for name, source in {"a": "x^2 STOP", "b": "2 * STOP", "c": "x^2 STPO"}.items():
        Path(f"class/{name}.calc").write_text(source)
    Path("marks.calc").write_text('.test "squares"\n.press 3 ENTER RS\n.expect X = 9')
    status, out, err = cli("test", "class", "--tests", "marks.calc")
    assert status == 2
    assert out.endswith("1 passed, 1 failed, 1 not loaded\n")
    assert "c.calc:1:5" in err


@pytest.mark.slow
def test_every_file_is_marked_or_named(cli):
    shutil.copytree(DATA / "dialogues/homework", "homework")
    Path("homework/notes.txt").write_text("Hand it in by Friday.")
    Path("homework/photo.png").write_bytes(bytes(range(256)))
    status, out, _ = cli("test", "homework", "--tests", MARKS)
    table = [line.split() for line in out.split("\n\n")[-1].splitlines()]
    assert status == 2
    assert len(table) == 1 + 8 + 1  # the heading, the files and the totals
    assert ["homework/listing.txt", "5", "0"] in table
    assert ["homework/notes.txt", "skipped:", "no", "program"] in table
    result = json.loads(cli("test", "homework", "--tests", MARKS, "--json").out)
    programs = {Path(mark.pop("path")).name: mark for mark in result["programs"]}
    assert programs["formula.calc"] == {"passed": 5, "failed": 0}
    assert "PLUSS" in programs["misspelt.calc"]["error"]
    assert result["passed"] == sum(mark["passed"] for mark in programs.values())
    assert len(result["skipped"]) == 2
