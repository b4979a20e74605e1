"""Commands replace no file by accident, and name each one that they cannot use."""

import os
from pathlib import Path

import pytest
from helpers import needs_unix

SMALL_PROOF = ["verify", "--game", "mastermind", "--digits", "1-2", "--exhaustive"]


@pytest.mark.parametrize("more", [[], ["--restart"]])
def test_progress_never_touches_another_file(cli, more):
    Path("mine.calc").write_text("STOP")
    assert cli(*SMALL_PROOF, "--progress", "mine.calc", *more).status == 2
    assert Path("mine.calc").read_text() == "STOP"


@pytest.mark.parametrize(
    "name",
    ["fifo", "locked", "loop", "x" * 256, "lost/file", ".", "a\0b"],
    ids=lambda name: name[:9].replace("\0", ""),
)
@needs_unix
def test_what_cannot_be_written_is_named_and_left(cli, repl, name):
    os.mkfifo("fifo")
    os.symlink("loop", "loop")
    repl("save locked")
    os.chmod("locked", 0o444)
    before = {path: path.lstat()[:7] for path in Path().iterdir()}
    assert "error: cannot write" in repl("5 STO 1", f"save {name}")
    for words in (
        ["asm", "circle", "-o", name],
        [*SMALL_PROOF, "--progress", name.replace("lost", "fifo")],
    ):
        status, _, err = cli(*words)
        assert status == 2
        assert "cannot write" in err
    assert {path: path.lstat()[:7] for path in Path().iterdir()} == before


@needs_unix
def test_save_replaces_only_a_session_and_keeps_its_link_and_mode(repl):
    Path("notes").write_text('the format is "calcvm session"')
    assert "holds something else" in repl("save notes")
    repl("save real")
    os.chmod("real", 0o600)
    os.symlink("real", "link")
    repl("7 STO 1", "save link")
    assert Path("link").is_symlink()
    assert Path("real").stat().st_mode & 0o777 == 0o600
    assert "7.0000000e+00" in Path("real").read_text("utf-8")


def test_output_goes_to_a_file_but_not_over_the_input(cli):
    status, out, err = cli("asm", "circle", "--to", "table", "-o", "circle.txt")
    assert status == 0
    assert out == ""
    assert err == ""
    assert cli("asm", "circle.txt", "-o", "./circle.txt").status == 2
    assert cli("asm", "circle.txt").out == cli("asm", "circle").out


def test_a_refused_save_of_progress_does_not_end_the_run(cli, monkeypatch):
    def in_use(old, new):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr("os.replace", in_use)
    monkeypatch.setattr("calcvm.proving.codemaker.SAVE_EVERY", 0)
    status, _, err = cli("verify", "mastermind", "--digits", "1-2", "--exhaustive")
    assert status == 0
    assert "progress is not saved this time" in err


@pytest.mark.skipif(os.name == "nt", reason="it has no such files")
def test_a_fifo_is_not_included(cli):
    os.mkfifo("pipe.inc")
    Path("a.calc").write_text('.include "pipe.inc"\nSTOP')
    assert "cannot include" in cli("asm", "a.calc").err
