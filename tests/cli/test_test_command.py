"""`calcvm test` and the pytest plugin find every test, and report no false pass."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import CALCVM, needs_unix

FAILING = 'STOP\n.test "t"\n.press RS\n.expect X = 1\n'


@needs_unix
def test_a_failing_test_is_found_wherever_it_is(cli, monkeypatch):
    for folder in ("work/good", "elsewhere", "work/closed"):
        Path(folder).mkdir(parents=True)
    Path("work/good/ok.calc").write_text(FAILING.replace("= 1", "= 0"))
    os.symlink("..", "work/good/loop")
    assert cli("test", "work").status == 0
    Path("elsewhere/bad.calc").write_text(FAILING)
    os.symlink("../elsewhere", "work/link")
    assert cli("test", "work").status == 1
    os.remove("work/link")
    scandir = os.scandir

    def refusing(path):  # the superuser can read any folder
        if str(path).endswith("closed"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr("os.scandir", refusing)
    assert cli("test", "work").status == 2


@pytest.mark.parametrize(
    "text",
    [FAILING + "# Main Listing\nSTOP", 'CX 1/x STOP\n.test "t"\n.press RS', 'STOP\n.test "t"'],
)
def test_no_false_pass(cli, text):
    Path("a.calc").write_text(text)
    assert cli("test", "a.calc").status == 1


@pytest.mark.slow
def test_the_plugin_leaves_a_strangers_file_alone_and_can_be_turned_off():
    Path("budget.calc").write_text("total = sheet.test(3)\n.test 4")
    Path("ours.calc").write_text(FAILING)
    Path("test_it.py").write_text("def test_it(): pass")
    for words, summary in (([], "1 failed, 1 passed in"), (["-p", "no:calcvm"], "\n1 passed in")):
        command = [sys.executable, "-m", "pytest", "-q", *words]
        assert summary in subprocess.run(command, capture_output=True, text=True).stdout


@needs_unix
def test_watch_runs_the_tests_again():
    Path("a.calc").write_text(FAILING)
    process = subprocess.Popen(
        [*CALCVM, "test", "a.calc", "--watch"], stdout=subprocess.PIPE, text=True
    )
    assert "0 passed, 1 failed\n" in process.stdout
    Path("a.calc").write_text("1 " + FAILING)
    assert "1 passed, 0 failed\n" in process.stdout
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
