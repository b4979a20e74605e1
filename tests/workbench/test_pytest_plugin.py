"""The pytest plugin, run in a process of its own."""

import subprocess
import sys
from pathlib import Path

import pytest

from calcvm.files import bundled_programs

DIGIT_SUM = bundled_programs()["digit-sum"].read_text("utf-8")


def run_pytest(*words):
    words = [sys.executable, "-m", "pytest", *words]
    return subprocess.run(words, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(("value", "status"), [("22", 0), ("23", 1)])
@pytest.mark.slow
def test_the_plugin_and_the_test_command_agree(cli, value, status):
    Path("sum.calc").write_text(DIGIT_SUM.replace("= 22", f"= {value}"), "utf-8")
    ours = cli("test", ".")
    theirs = run_pytest()
    assert ours.status == status
    assert theirs.returncode == status
    for out in (ours.out, theirs.stdout):
        assert ("sum.calc:16:1: failed: expected X = 23, got 22" in out) == bool(status)
        assert f"{2 - status} passed" in out


def test_an_unrelated_project_does_not_import_lark():
    Path("budget.calc").write_text("another tool's file")
    check = "assert 'calcvm' in sys.modules and not {'lark', 'calcvm.machine'} & set(sys.modules)"
    Path("test_other.py").write_text(f"import sys\ndef test_it(): {check}")
    assert "1 passed" in run_pytest().stdout
