"""`test --watch` runs again exactly when a file that the tests read has changed."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from helpers import needs_unix

from calcvm.cli import main

PROGRAM = '.include "names.inc"\nRCL n STOP\n.test "t"\n.press RS\n.expect X = 0\n'


@pytest.fixture(autouse=True)
def homework():
    Path("work").mkdir()
    Path("work/a.calc").write_text(PROGRAM)
    Path("work/names.inc").write_text(".reg n = 1")


@pytest.fixture
def count_runs(monkeypatch):
    """A function that watches, makes one change between each two polls, and counts the runs."""

    def watch(words, *changes):
        pending = [lambda: None, *changes, lambda: None]

        def change_instead_of_sleeping(seconds):
            if not pending:
                raise KeyboardInterrupt
            pending.pop(0)()

        monkeypatch.setattr("calcvm.cli.watching.time.sleep", change_instead_of_sleeping)
        with open("log.txt", "w", encoding="utf-8") as log, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", log)
            patch.setattr(sys, "stderr", log)
            assert main(["test", "--watch", *words.split()]) == 130
        return Path("log.txt").read_text("utf-8").count("Watching for changes")

    return watch


def write(path, text):
    return lambda: Path(path).write_text(text, "utf-8")


@pytest.mark.parametrize("words", [".", "work/a.calc", ". --tests circle"])
def test_its_own_log_and_other_files_cause_no_run(count_runs, words):
    notes = [write("work/notes.txt", "Buy milk"), write("work/notes.txt", "Buy milk today")]
    assert count_runs(words, *notes, write("work/.a.calc.swp", "1")) == 1


@pytest.mark.parametrize("words", ["work", "work/a.calc"])
@pytest.mark.parametrize("path", ["work/a.calc", "work/names.inc"])
def test_saving_a_program_or_its_include_causes_one_run(count_runs, words, path):
    assert count_runs(words, write(path, Path(path).read_text() + "\n; saved")) == 2


def test_a_missing_include_is_waited_for(count_runs):
    Path("work/names.inc").unlink()
    assert count_runs("work/a.calc", write("work/names.inc", ".reg n = 1")) == 2


def test_a_new_program_and_a_new_listing_are_noticed(count_runs):
    changes = [write("work/b.calc", PROGRAM), write("work/c.txt", "00 Fx²\n01 С/П")]
    assert count_runs("work --tests circle", *changes) == 3


def test_a_folder_that_is_made_again_is_still_watched(count_runs):
    changes = [lambda: shutil.move("work", "old"), lambda: shutil.copytree("old", "work")]
    assert count_runs("work", *changes, write("work/a.calc", PROGRAM + "\n")) == 4


@needs_unix
def test_the_target_of_a_link_is_watched(count_runs):
    Path("real.calc").write_text("STOP")
    Path("work/link.calc").symlink_to("../real.calc")
    assert count_runs("work/link.calc", write("real.calc", "NOP STOP")) == 2


@needs_unix
def test_odd_neighbours_cause_no_run_and_no_traceback(count_runs, monkeypatch):
    Path("work/loop").symlink_to("loop")
    Path("work/up").symlink_to("..")
    Path("work/locked").mkdir()
    real_scandir = os.scandir

    def scandir(path):  # the superuser could read a folder of any mode
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return real_scandir(path)

    monkeypatch.setattr(os, "scandir", scandir)
    emacs_lock = Path("work/.#a.calc")
    changes = [lambda: emacs_lock.symlink_to("ann@host.1"), write("work/\udce8\udce3.txt", "x")]
    assert count_runs("work", *changes) == 1


@needs_unix
def test_the_current_folder_may_be_removed(cli, monkeypatch, tmp_path):
    monkeypatch.chdir("work")
    shutil.rmtree(tmp_path / "work")
    assert "no tests in ." in cli("test", ".").err


@pytest.mark.parametrize("option", ["", "--json"])
def test_a_copy_of_its_report_causes_no_run(count_runs, option):
    def copy_log_as_tee_does():
        sys.stdout.flush()
        shutil.copy("log.txt", "work/report.txt")

    assert count_runs(f"work --tests circle {option}", *[copy_log_as_tee_does] * 2) == 1
    assert "passed" in Path("work/report.txt").read_text("utf-8")


@needs_unix
def test_an_edit_that_keeps_the_size_and_the_time_is_noticed(count_runs):
    path = Path("work/names.inc")
    before = path.stat()

    def edit():
        while path.stat().st_ctime_ns == before.st_ctime_ns:  # the system's clock is coarse
            path.write_text(".reg n = 2")
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert count_runs("work", edit) == 2
