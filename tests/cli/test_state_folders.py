"""The state folder of every release is found, and a user with no home is only warned."""

import os
import shutil
from pathlib import Path

import pytest
from helpers import DATA, Repl, needs_unix

from calcvm.repl.autosave import Autosaver

STATS_LINE = '{"version": 1, "game": "mastermind", "secret": "1122", "guesses": 4, "won": true}\n'


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))


def new_run():
    repl = Repl()
    Autosaver(repl)
    return repl


@pytest.mark.parametrize(
    ("setting", "old_folder"),
    [
        ("state", "state"),
        ("state", "home/.local/state"),
        ("~/x", "~/x"),
        ("~/x", "home/.local/state"),
        ("", "home/.local/state"),
        pytest.param(
            r"C:\s", r"C:\s", marks=pytest.mark.skipif(os.name == "nt", reason="a real drive")
        ),
        pytest.param("~nouser/x", "~nouser/x", marks=needs_unix),
        ("~nouser/x", "home/.local/state"),
    ],
)
def test_what_an_earlier_release_kept_is_found(monkeypatch, setting, old_folder):
    monkeypatch.setenv("XDG_STATE_HOME", setting)
    games = Path(old_folder, "calcvm/games")
    games.mkdir(parents=True)
    shutil.copy(DATA / "session-v2.json", games)
    (games.parent / "stats.jsonl").write_text(STATS_LINE)
    repl = new_run()
    assert repl("programs").count("match, round 2") == 1
    assert repl("stats").splitlines()[1].split()[:2] == ["mastermind", "1"]
    assert "Ann: 15 guesses" in repl("resume")


@pytest.mark.parametrize(("setting", "folder"), [("mine", "mine"), ("~/x", "home/x")])
def test_new_games_go_where_the_variable_says(monkeypatch, setting, folder):
    monkeypatch.setenv("XDG_STATE_HOME", setting)
    new_run()("play", "11223")
    assert len(list(Path(folder).glob("calcvm/games/*.json"))) == 1


def test_a_user_with_no_home_gets_one_warning(monkeypatch, cli):
    for variable in ("XDG_STATE_HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(os.path, "expanduser", lambda path: path)  # as it does for such a user
    out = new_run()("play", "11223", "22334", "programs")
    assert out.count("there is no home folder; set XDG_STATE_HOME") == 1
    assert cli("run", "circle").status == 0
    assert os.listdir() == []
