"""Targeted games reach every answer, every near guess and a repeated secret, on any seed."""

import itertools
import random
from dataclasses import replace
from functools import cache

import pytest

from calcvm import read_program
from calcvm.games.protocol import GameProtocol
from calcvm.logika.rules import GAMES, Answer, score
from calcvm.proving import targeted_games
from calcvm.proving.playing import Trace, play_guesses
from calcvm.proving.targeted_games import TargetedGames, secret_of_each_shape, wrong_answers

# A bundled program, its colours, whether the games start from a seed, and verify's own seed.
RUNS = [
    ("logika", "12345678", False, 0),
    ("logika", "12345678", True, 0),
    ("logika", "12", False, 0),
    ("bulls-cows", "0123456789", False, 0),
    *(
        pytest.param(("logika", "12345678", is_seeded, seed), marks=pytest.mark.slow)
        for seed in range(1, 9)
        for is_seeded in (False, True)
    ),
]


def game_of(run):
    name, digits, *_ = run
    return replace(GAMES[name], digits=digits)


@cache
def record(name, digits, seed):
    """Play the targeted games; return the secret, guesses and earlier lines of keys of each."""
    protocol = GameProtocol(read_program(name), game_of((name, digits)))
    played = []

    def play_and_record(play, secret, guesses):
        played.append((secret, guesses, list(play.lines)))
        play_guesses(play, secret, guesses)

    games = TargetedGames(protocol, random.Random(seed), Trace())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(targeted_games, "play_guesses", play_and_record)
        games.play_all()
    assert games.mismatch is None
    return played


def won_games(run):
    name, digits, is_seeded, seed = run
    return [
        (secret, guesses, lines)
        for secret, guesses, lines in record(name, digits, seed)
        if guesses[-1:] == [secret] and ("GTO" in lines[0]) == is_seeded
    ]


def successive_guesses(run):
    """Yield two guesses in a row of a game that is won, and then their two answers."""
    for secret, guesses, _ in won_games(run):
        for first, second in itertools.pairwise(guesses):
            yield first, second, score(secret, first), score(secret, second)


def all_wrong_answers(game):
    if len(game.digits) == 2:
        pairs = itertools.product(game.codes(), repeat=2)
        return set(itertools.starmap(score, pairs)) - {game.win}
    pin_counts = itertools.product(range(game.pegs + 1), repeat=2)
    return {game.answer(str(Answer(*pins))) for pins in pin_counts} - {None, game.win}


@pytest.mark.parametrize("run", RUNS, ids=str)
class TestEveryRun:
    def test_every_answer_is_followed_by_a_win(self, run):
        game = game_of(run)
        answers = {first for *_, first, second in successive_guesses(run) if second == game.win}
        assert answers == all_wrong_answers(game)

    def test_every_answer_is_followed_by_itself(self, run):
        answers = {first for *_, first, second in successive_guesses(run) if second == first}
        assert answers == all_wrong_answers(game_of(run))

    def test_every_answer_is_followed_by_another(self, run):
        game = game_of(run)
        pairs = [(first, second) for *_, first, second in successive_guesses(run)]
        answers = {first for first, second in pairs if second not in (first, game.win)}
        assert answers == all_wrong_answers(game)

    def test_each_peg_alone_is_changed_and_each_two_are_swapped(self, run):
        places = range(game_of(run).pegs)
        changes = set()
        for first, second, first_answer, second_answer in successive_guesses(run):
            changed = tuple(place for place in places if first[place] != second[place])
            is_near = len(changed) == 1 or sorted(first) == sorted(second)
            if is_near and first_answer != second_answer:
                changes.add(changed)
        assert changes >= {*itertools.combinations(places, 1), *itertools.combinations(places, 2)}

    def test_one_secret_is_won_in_each_of_six_games_in_a_row(self, run):
        repeats = {lines.count(lines[0]) for *_, lines in won_games(run)}
        assert repeats == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize("digits", ["1", "12", "123", "1234"])
def test_a_secret_of_each_shape_allows_every_answer(digits):
    game = replace(GAMES["mastermind"], digits=digits)
    answers = set(itertools.starmap(score, itertools.product(game.codes(), repeat=2)))
    secrets = secret_of_each_shape(game, random.Random(0))
    assert set(wrong_answers(game, secrets)) == answers - {game.win}
