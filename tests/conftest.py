import os
import signal
from collections import namedtuple

import pytest
from helpers import Repl
from hypothesis import settings

from calcvm.batch.engines import how_to_get_numba, why_numba_is_unusable
from calcvm.cli import main, tune_process

# Started in the background, we would ignore Ctrl-C, and so would every process that we test.
signal.signal(signal.SIGINT, signal.default_int_handler)

tune_process()  # as the command line does, and for the same gain

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")

Run = namedtuple("Run", "status out err")


def pytest_runtest_setup(item):
    if item.get_closest_marker("compiled") and (fault := why_numba_is_unusable()):
        pytest.skip(f"{fault}; {how_to_get_numba()}")


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def isolated_environment(tmp_path, monkeypatch, shared_cache):
    """Run each test in English, in an empty folder, away from the user's own files."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    if os.name == "nt":  # there the usual state folder is read too
        monkeypatch.setenv("USERPROFILE", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(shared_cache))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each start compiles calcvm
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def repl():
    return Repl()


@pytest.fixture
def cli(capsys):
    """A function that runs the command line in this process, and returns a Run."""

    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as exit:
            status = exit.code
        return Run(status, *capsys.readouterr())

    return run
