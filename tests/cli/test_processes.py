"""Start-up, worker processes, signals, and the choice of an engine."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import CALCVM, needs_unix, run_process


@pytest.mark.parametrize("words", [["run", "circle"], ["--help"]])
def test_small_commands_import_little(words):
    command = [sys.executable, "-X", "importtime", "-m", "calcvm", *words]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "calcvm.machine" in imported
    assert "prompt_toolkit" not in imported
    assert "numpy" not in imported


@needs_unix
def test_ctrl_c_during_start_up():
    script = (
        "import os, signal, sys\n"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'lark'"
        " and os.kill(os.getpid(), signal.SIGINT))\n"
        "from calcvm.cli import main\n"
        "sys.exit(main(['run', 'circle']))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert result.stderr == b""
    assert result.returncode == 130


def workers_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [
        int(pid) for pid in children if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]


def ignores_ctrl_c(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    ignored_signals = int(re.search(r"SigIgn:\s+(\w+)", status)[1], 16)
    return bool(ignored_signals & 1 << signal.SIGINT - 1)


@pytest.mark.slow
@pytest.mark.parametrize(("victim", "status"), [("worker", 2), ("all", 130)])
def test_a_worker_that_is_killed_and_ctrl_c(victim, status):
    words = [*CALCVM, "verify", "--pairs", "1000000", "--engine", "plain", "--jobs", "2"]
    process = subprocess.Popen(words, stderr=subprocess.PIPE, start_new_session=True)
    # calcvm ignores Ctrl-C for the instant in which it starts a worker.
    while len(workers_of(process)) < 2 or ignores_ctrl_c(process):
        time.sleep(0.05)
    if victim == "worker":
        os.kill(workers_of(process)[0], signal.SIGKILL)
    else:
        os.killpg(process.pid, signal.SIGINT)
    err = process.communicate()[1]
    assert b"Traceback" not in err
    assert process.returncode == status, err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has taskset")
def test_only_the_allowed_cores_are_used():
    script = "from calcvm.batch.runner import usable_cores; print(usable_cores())"
    one = {min(os.sched_getaffinity(0))}
    options = {"preexec_fn": lambda: os.sched_setaffinity(0, one), "text": True}
    assert subprocess.check_output([sys.executable, "-c", script], **options) == "1\n"


def test_a_numba_that_does_not_load_costs_only_time():
    Path("numba.py").write_text("raise ImportError('needs an older numpy')")
    script = (
        "from calcvm.batch.engines import choose_engine as choose; print(choose(1e9, None).name)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "plain\n"
    assert "needs an older numpy" in result.stderr
    result = run_process("verify", "--engine", "numba")
    assert "Traceback" not in result.stderr
    assert result.returncode == 2


@pytest.mark.compiled
def test_a_shortcut_that_numba_no_longer_allows_is_not_taken(monkeypatch):
    from calcvm.batch import linking

    assert linking.shortcut_works.__wrapped__()
    monkeypatch.setattr(linking.PartLibrary, "_finalize_final_module", lambda self, more: None)
    assert not linking.shortcut_works.__wrapped__()


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.slow
def test_bad_input_in_a_worker_gives_the_message_of_one_core(cli, monkeypatch, language):
    monkeypatch.setattr("calcvm.batch.runner.PROCESSES_FROM", 0)
    # The few cases that size the job, in this process, leave out the bad value in the middle.
    values = ",".join(map(str, [*range(1, 40), 123, *range(40, 80)]))
    words = ["compare", "circle", "--with", "circle", "--keys", "1e{n} RTN RS", "--for"]
    words += [f"n={values}", "--engine", "plain", "--lang", language]
    on_one_core = cli(*words, "--jobs", 1)
    assert on_one_core.status == 2
    assert "1e123" in on_one_core.err
    assert cli(*words, "--jobs", 2) == on_one_core


def modules_loaded_by(*words):
    """Run calcvm in a new process, and return the names of the modules that it imported."""
    command = [sys.executable, "-X", "importtime", "-m", "calcvm", *words]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


@pytest.mark.slow
def test_the_version_needs_no_parser_and_declared_source_needs_no_layout():
    assert "lark" not in modules_loaded_by("--version")
    loaded = modules_loaded_by("run", "circle")
    assert "lark" in loaded
    assert "calcvm.formats.evidence" not in loaded


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"\xff" * 99])
@pytest.mark.slow
def test_a_damaged_cache_of_the_grammar_is_made_anew(monkeypatch, tmp_path, damage):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    run_process("run", "circle")
    (cache,) = tmp_path.glob("calcvm/grammar-*")
    cache.write_bytes(damage(cache.read_bytes()))
    result = run_process("run", "circle", "--keys", "2 RS")
    assert result.stdout.strip() == "12.56637"
    assert result.stderr == ""
