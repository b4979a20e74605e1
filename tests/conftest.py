from collections import namedtuple

import pytest
from helpers import Repl
from hypothesis import settings

from calcvm.cli import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

Run = namedtuple("Run", "status out err")


@pytest.fixture(autouse=True)
def own_surroundings(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def repl():
    return Repl()


@pytest.fixture
def cli(capsys):
    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as exit:
            status = exit.code
        return Run(status, *capsys.readouterr())

    return run
