"""The statistics of finished games."""

import json
import re
from pathlib import Path

import pytest
from game_helpers import autosaving_repl

STATS_FILE = Path("state/calcvm/stats.jsonl")
ENTRY = {"version": 1, "game": "mastermind", "secret": "1122", "guesses": 4, "won": True}


def test_statistics_of_version_1_stand_beside_the_solvers():
    repl = autosaving_repl()
    repl.play("mastermind", secret="3632")
    repl("1111", "3632", "new", "1111", "give up")
    with STATS_FILE.open("a") as file:
        file.write(json.dumps(ENTRY) + "\n[\n")
    out = repl("stats")
    assert re.search(r"mastermind +3 +2 +2 +3.0 +3.0", out)
    assert "cannot be read: 1" in out


@pytest.mark.parametrize("damage", [{"guesses": 10**400}, {"secret": list("1122")}, {"won": []}])
def test_damaged_statistics_lose_only_their_own_lines(damage):
    unfinished_line = '{"version": 1, "ga'
    STATS_FILE.parent.mkdir(parents=True)
    STATS_FILE.write_text(json.dumps(ENTRY | damage) + "\n" + unfinished_line)
    repl = autosaving_repl()
    for relayed in (True, False):  # a relayed game, whose secret the player gave, is not counted
        repl.play("mastermind", secret="3632", relayed=relayed)
        repl("3632")
    out = repl("stats")
    assert out.split("\n")[1].split()[:3] == ["mastermind", "1", "1"]
    assert "cannot be read: 2" in out
