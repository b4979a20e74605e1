"""Targeted games on a codemaker: short games that are built to reach what chance seldom does.

    every answer   is followed by a win, by another guess, by itself, and by a new game
    a near guess   follows one that differs only in one place, or by a swap of two, for all places
    one secret     is played several times in a row, after games that were won and given up

Not every secret allows every answer or swap, so more are opened until all have been played.
"""

import itertools
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ..games.protocol import GameProtocol
from ..logika.codes import codes_of
from ..logika.rules import Answer, Game
from .guesses import GuessMaker, Places
from .playing import (
    Mismatch,
    Opening,
    RecordedPlay,
    Trace,
    WrongDisplayError,
    open_game,
    play_guesses,
    random_opening,
)

SAME_SECRET_GAMES = 6  # in a row
MAX_RANDOM_OPENINGS = 20  # a program may never draw a secret that allows what is left


@dataclass
class TargetedGames:
    """Plays a codemaker's targeted games, and holds the results."""

    protocol: GameProtocol
    rng: random.Random
    trace: Trace
    count: int = 0
    missed_targets: int = 0  # answers and near guesses that none of the secrets allowed
    mismatch: Mismatch | None = None

    def play_all(self) -> None:
        """Play them all, and again from seeds if there is a label for that; stop at a mismatch."""
        try:
            for at_seed_label in (False, True) if self.protocol.seed_label else (False,):
                self.play_answers_and_near_guesses(at_seed_label)
                self.play_same_secret(at_seed_label)
        except WrongDisplayError as error:
            self.mismatch = error.mismatch

    def play_answers_and_near_guesses(self, at_seed_label: bool) -> None:
        """Play each answer and each near guess at the first secret that allows it.

        Those that no secret allows are counted in `missed_targets`.
        """
        game = self.protocol.game
        secrets = secret_of_each_shape(game, self.rng)
        answers_left = wrong_answers(game, secrets)
        places_left = single_places_and_pairs(game)
        for opening in self.openings(secrets, at_seed_label):
            play = RecordedPlay(self.protocol, int(opening.number), self.trace)
            maker = GuessMaker(self.protocol, open_game(play, opening), self.rng)
            for answer in wrong_answers(game, [maker.secret]):
                if answer in answers_left:
                    self.play_answer(play, maker, answer, at_seed_label)
                    answers_left.remove(answer)
            for places in list(places_left):
                if guesses := maker.game_of_near_guesses(places):
                    self.play_to_win(play, maker.secret, guesses)
                    places_left.remove(places)
            if not answers_left and not places_left:
                return
        self.missed_targets += len(answers_left) + len(places_left)

    def openings(self, secrets: list[str], at_seed_label: bool) -> Iterator[Opening]:
        """Yield the openings with these secrets, if secrets are keyed in, and then random ones."""
        if not at_seed_label and not self.protocol.secret_from:
            yield from map(Opening, secrets)
        for _ in range(MAX_RANDOM_OPENINGS):
            yield random_opening(self.protocol, self.rng, at_seed_label)

    def play_answer(
        self, play: RecordedPlay, maker: GuessMaker, answer: Answer, at_seed_label: bool
    ) -> None:
        """Follow an answer with a win; with other guesses and itself; and with a new game."""
        guess = maker.guess_that_earns(answer)
        self.play_to_win(play, maker.secret, [guess])
        later_guesses = [maker.telling_guess([guess]), maker.guess_that_earns(answer), guess]
        self.play_to_win(play, maker.secret, [guess, *later_guesses])
        with play.then_rewind():
            play_guesses(play, maker.secret, [guess])
            secret = open_game(play, random_opening(self.protocol, self.rng, at_seed_label))
            next_guess = GuessMaker(self.protocol, secret, self.rng).telling_guess([])
            self.play_to_win(play, secret, [next_guess])

    def play_same_secret(self, at_seed_label: bool) -> None:
        """Open games alike in a row, in one series for each way in which a game can end.

        Each game is first played to a win and rewound, since only a win shows the turns.
        """
        opening = random_opening(self.protocol, self.rng, at_seed_label)
        for has_wrong_guess, is_won in itertools.product((False, True), repeat=2):
            play = RecordedPlay(self.protocol, int(opening.number), self.trace)
            for _ in range(SAME_SECRET_GAMES):
                secret = open_game(play, opening)
                guess = GuessMaker(self.protocol, secret, self.rng).telling_guess([])
                self.play_to_win(play, secret, [guess])
                guesses = [guess] if has_wrong_guess else []
                play_guesses(play, secret, [*guesses, secret] if is_won else guesses)

    def play_to_win(self, play: RecordedPlay, secret: str, guesses: list[str]) -> None:
        """Count a game, play its guesses and then the secret, and rewind the calculator."""
        self.count += 1
        with play.then_rewind():
            play_guesses(play, secret, [*guesses, secret])


def secret_of_each_shape(game: Game, rng: random.Random) -> list[str]:
    """Return a random code for each way to share the pegs among colours, the most colours first.

    The answers that a secret allows depend only on that shape, so these allow all that there are.
    """
    colours = rng.sample(game.digits, min(len(game.digits), game.pegs))
    pegs_by_shape = {
        tuple(sorted(Counter(pegs).values())): pegs
        for pegs in itertools.combinations_with_replacement(colours, game.pegs)
    }
    shapes = sorted(pegs_by_shape, key=len, reverse=True)
    codes = ["".join(rng.sample(pegs_by_shape[shape], game.pegs)) for shape in shapes]
    return [code for code in codes if not game.fault(code)]


def wrong_answers(game: Game, secrets: list[str]) -> list[Answer]:
    """Return the answers other than a win that some guess earns against one of the secrets."""
    codes = codes_of(game)
    answers: set[Answer] = set()
    for secret in secrets:
        scores = codes.scores(codes.index(secret))
        earned = [encoded for encoded in codes.encoded_answers if encoded in scores]
        answers.update(map(codes.decode_answer, earned))
    return sorted(answers - {game.win})


def single_places_and_pairs(game: Game) -> list[Places]:
    """Return each place of a code by itself, and then each two places."""
    places = range(game.pegs)
    return [*itertools.combinations(places, 1), *itertools.combinations(places, 2)]
