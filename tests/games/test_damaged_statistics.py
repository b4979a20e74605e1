"""A damaged line of the statistics costs only that line."""

import json
from pathlib import Path

import pytest
from helpers import Repl

from calcvm.repl.keeper import Keeper


@pytest.mark.parametrize("damage", [{"guesses": 10**400}, {"secret": list("1122")}, {"won": []}])
def test_damaged_statistics_lose_only_their_own_lines(damage):
    entry = {"version": 1, "game": "mastermind", "secret": "1122", "guesses": 4, "won": True}
    Path("state/calcvm").mkdir(parents=True)
    Path("state/calcvm/stats.jsonl").write_text(json.dumps(entry | damage) + '\n{"version": 1, "ga')
    Keeper(repl := Repl())
    for is_own in (True, False):
        repl.play("mastermind", secret="3632", relayed=is_own)
        repl("3632")
    out = repl("stats")
    assert out.split("\n")[1].split()[:3] == ["mastermind", "1", "1"]
    assert "cannot be read: 2" in out
