"""No lost file, no false pass, no traceback."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import CALCVM, run_process

from calcvm import __version__, output

FAILING = 'STOP\n.test "t"\n.press RS\n.expect X = 1\n'
SMALL = ["verify", "--game", "mastermind", "--digits", "1-2", "--exhaustive"]


@pytest.mark.parametrize("more", [[], ["--restart"]])
def test_progress_never_touches_another_file(cli, more):
    Path("mine.calc").write_text("STOP")
    assert cli(*SMALL, "--progress", "mine.calc", *more).status == 2
    assert Path("mine.calc").read_text() == "STOP"


@pytest.mark.parametrize(
    "name",
    ["fifo", "locked", "loop", "x" * 256, "lost/file", ".", "a\0b"],
    ids=lambda name: name[:9].replace("\0", ""),
)
def test_what_cannot_be_written_is_named_and_left(cli, repl, name):
    os.mkfifo("fifo")
    os.symlink("loop", "loop")
    repl("save locked")
    os.chmod("locked", 0o444)
    before = {path: path.lstat()[:7] for path in Path().iterdir()}
    assert "error: cannot write" in repl("5 STO 1", f"save {name}")
    for words in (
        ["asm", "circle", "-o", name],
        [*SMALL, "--progress", name.replace("lost", "fifo")],
    ):
        status, _, err = cli(*words)
        assert (status, "cannot write" in err) == (2, True)
    assert {path: path.lstat()[:7] for path in Path().iterdir()} == before


def test_save_replaces_only_a_session_and_keeps_its_link_and_mode(repl):
    Path("notes").write_text('the format is "calcvm session"')
    assert "holds something else" in repl("save notes")
    repl("save real")
    os.chmod("real", 0o600)
    os.symlink("real", "link")
    repl("7 STO 1", "save link")
    assert (Path("link").is_symlink(), Path("real").stat().st_mode & 0o777) == (True, 0o600)
    assert "7.0000000e+00" in Path("real").read_text("utf-8")


def test_output_goes_to_a_file_but_not_over_the_input(cli):
    assert cli("asm", "circle", "--to", "table", "-o", "circle.txt") == (0, "", "")
    assert cli("asm", "circle.txt", "-o", "./circle.txt").status == 2
    assert cli("asm", "circle.txt").out == cli("asm", "circle").out
    assert cli("--version").out == f"calcvm {__version__}\n"


@pytest.mark.parametrize(
    "words",
    [
        ["verify", ""],
        ["test", "circle", "--tests", ""],
        ["verify", "--secret-keys", ""],
        ["test", ""],
        ["--restore", ""],
        [""],
    ],
)
def test_an_empty_argument_is_refused(cli, words):
    assert cli(*words).status == 2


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


def test_an_ignored_argument_gets_a_warning(cli, repl):
    repl("save s")
    assert "'lander' is ignored with --restore" in run_process("lander", "--restore", "s").stderr
    assert "--rounds is ignored" in run_process("play", "--rounds", "4").stderr
    assert "--restart is ignored" in cli("verify", "--pairs", 1, "--restart").err


@pytest.mark.parametrize("words", ["asm logika", "--help", "play", "solve mastermind --json"])
@pytest.mark.parametrize(
    ("streams", "status"),
    [(">/dev/full", 2), (">&-", 2), ("2>/dev/full", 0), ("2>&-", 0), ("<&-", 0)],
)
@pytest.mark.slow
def test_a_full_or_closed_stream(words, streams, status):
    command = f"{' '.join(CALCVM)} {words} {streams}"
    result = subprocess.run(command, shell=True, capture_output=True, input=b"oops\n")
    assert (result.returncode, b"Traceback" in result.stderr) == (status, False)


def test_ctrl_c_during_start_up():
    script = (
        "import os, signal, sys\n"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'lark'"
        " and os.kill(os.getpid(), signal.SIGINT))\n"
        "from calcvm.cli import main\n"
        "sys.exit(main(['run', 'circle']))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (result.returncode, result.stderr) == (130, b"")


def workers_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [
        int(pid) for pid in children if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]


@pytest.mark.parametrize(("victim", "status"), [("worker", 2), ("all", 130)])
def test_a_worker_that_is_killed_and_ctrl_c(victim, status):
    words = [*CALCVM, "verify", "--pairs", "1000000", "--engine", "plain", "--jobs", "2"]
    process = subprocess.Popen(words, stderr=subprocess.PIPE, start_new_session=True)
    while len(workers_of(process)) < 2:
        time.sleep(0.05)
    time.sleep(0.3)
    if victim == "worker":
        os.kill(workers_of(process)[0], signal.SIGKILL)
    else:
        os.killpg(process.pid, signal.SIGINT)
    err = process.communicate(timeout=60)[1]
    assert (process.returncode, b"Traceback" in err) == (status, False), err


def test_the_plugin_leaves_a_strangers_file_alone_and_can_be_turned_off():
    Path("budget.calc").write_text("total = sheet.test(3)\n.test 4")
    Path("ours.calc").write_text(FAILING)
    Path("test_it.py").write_text("def test_it(): pass")
    for words, summary in (([], "1 failed, 1 passed in"), (["-p", "no:calcvm"], "\n1 passed in")):
        assert (
            summary
            in subprocess.run(
                [sys.executable, "-m", "pytest", "-q", *words], capture_output=True, text=True
            ).stdout
        )


def test_a_table_survives_a_stream_with_no_russian(cli):
    words = [*CALCVM, "asm", "logika", "--to", "table"]
    Path("table").write_bytes(
        subprocess.check_output(words, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    )
    assert cli("asm", "table").out == cli("asm", "logika").out


def test_commands_are_quoted_for_cmd_on_windows(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("os.name", "nt")
        line = output.command_line("run", r"C:\my.calc", "--keys", "2 x^2 RS")
    assert line == r'calcvm run C:\my.calc --keys "2 x^2 RS"'


def test_watch_runs_the_tests_again():
    Path("a.calc").write_text(FAILING)
    process = subprocess.Popen(
        [*CALCVM, "test", "a.calc", "--watch"], stdout=subprocess.PIPE, text=True
    )
    assert "0 passed, 1 failed\n" in process.stdout
    Path("a.calc").write_text("1 " + FAILING)
    assert "1 passed, 0 failed\n" in process.stdout
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=30) == 130
