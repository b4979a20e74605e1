"""Matches. test_playing.py also plays whole ones, in both languages."""

import random

import pytest

from calcvm.logika.rules import GAMES, score
from calcvm.logika.solver import solve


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


def test_the_last_round_stays_its_guessers_when_it_is_stepped_back(repl):
    repl("match friend", "11111", "11111", "22222", "11111", "22222")
    assert "Player 2 broke the code!" in repl("back 3", "continue")
    assert repl.host.match.helps[0] == 0


def test_the_solver_is_not_asked_to_type_a_secret(repl):
    assert "Type your secret code." in repl.play(opponent="solver", secret="")


def test_names_alone_only_says_who_plays(repl):
    repl("match friend", "names Ann Bob")
    assert repl("names") == "The players are Ann and Bob."


def test_a_guess_that_the_solver_finds_after_an_undo_is_dropped(repl, monkeypatch):
    repl("match solver mastermind", "give up", "1.0")
    driver = repl.host.driver
    first_guess = driver.round.rows[0].guess

    def undo_while_solving(game, history):
        driver.undo()
        return solve(game, history)

    driver.round.guess = ""
    monkeypatch.setattr("calcvm.logika.solver.solve", undo_while_solving)
    driver.prepare_guess()
    assert driver.round.guess == first_guess
