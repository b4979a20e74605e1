"""Matches. test_playing.py also plays whole ones, in both languages."""

import random

import pytest

from calcvm.logika.rules import GAMES, score


def test_new_asks_before_it_puts_a_match_aside(repl):
    repl("match calculator", "give up")
    assert "Nothing is changed" in repl("new", "no")
    assert repl.host.match.costs == [15]
    assert "Round 1 of 2" in repl("new", "yes")


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.slow
def test_the_solver_is_an_opponent_in_every_game(repl, name):
    out = repl(f"match solver {name}", "nudge", "peek", "give up")
    assert "reference engine, not the calculator" in out
    secret = GAMES[name].draw(random.Random(1))
    while repl.host.is_unfinished:
        out = repl(str(score(secret, repl.host.round.guess)))
    assert "You: 15 guesses (helped 2 times)" in out
    assert "Winner: Solver" in out
