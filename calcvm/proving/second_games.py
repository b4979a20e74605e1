"""Second games on a codemaker: each way in which a game can meet the codes of the game before.

Every combination of these is played, with the calculator rewound in between:

    the first game   is won, given up, or given up at an invalid guess; at once or after guesses
    the next secret  is new, the same again, or the first game's first or last guess
    the next guess   is new, a win, or the first game's secret, first guess or last guess
    each opening     is keyed, or goes to the seed label if the program has one

A program may draw its secret itself. So the next secret is learnt beforehand, and the first game
guesses it; that is how the next secret comes to equal a guess of the first game.
"""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

from ..games.protocol import GameProtocol
from .guesses import MAX_DRAWS, GuessMaker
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


@dataclass
class SecondGames:
    """Plays a codemaker's second games, and holds the results."""

    protocol: GameProtocol
    rng: random.Random
    trace: Trace
    count: int = 0
    has_repeated_secret: bool = False  # some second game had the secret of the game before
    mismatch: Mismatch | None = None

    def play_all(self) -> None:
        """Play every combination, up to the first mismatch."""
        try:
            self.play_combinations()
        except WrongDisplayError as error:
            self.mismatch = error.mismatch

    def play_combinations(self) -> None:
        """Play each first game, and the second games after it; or raise WrongDisplayError."""
        (first_opening, first_secret), (next_opening, next_secret) = self.choose_two_games()
        first_openings = ways_to_open(first_opening, first_secret)
        next_openings = ways_to_open(next_opening, next_secret)
        play = RecordedPlay(self.protocol, int(first_opening.number), self.trace)
        for opening in first_openings:
            with play.then_rewind():
                secret = open_game(play, opening)
                for guesses in self.first_games(secret, next_secret):
                    openings = next_openings
                    if next_secret not in guesses:
                        openings = next_openings + first_openings
                    with play.then_rewind():
                        play_guesses(play, secret, guesses)
                        self.play_after(play, openings, secret, guesses)

    def choose_two_games(self) -> list[tuple[Opening, str]]:
        """Return the opening and the secret of two games in a row, played to learn the secrets.

        The first game will guess the second secret, and that guess must neither win nor show 0.
        They are drawn again until that is so, up to MAX_DRAWS times.
        """
        for _ in range(MAX_DRAWS):
            at_seed_label = bool(self.protocol.seed_label)
            openings = [random_opening(self.protocol, self.rng, at_seed_label) for _ in range(2)]
            play = RecordedPlay(self.protocol, int(openings[0].number), self.trace)
            secrets = [open_game(play, opening) for opening in openings]
            if GuessMaker(self.protocol, secrets[0], self.rng).is_telling(secrets[1], []):
                break
        return list(zip(openings, secrets, strict=True))

    def first_games(self, secret: str, next_secret: str) -> Iterator[list[str]]:
        """Yield the guesses of each first game, the shortest first."""
        maker = GuessMaker(self.protocol, secret, self.rng)
        first = maker.guess_that_tells_apart(next_secret, [])
        last = maker.guess_that_tells_apart(next_secret, [first])
        yield []
        yield [secret]
        endings = [[], [secret]]
        if self.protocol.refuses_invalid_guesses:
            endings.append([maker.invalid_guess()])
        beginnings = [[first, last], [next_secret, last], [first, next_secret]]
        for beginning, ending in itertools.product(beginnings, endings):
            yield beginning + ending

    def play_after(
        self, play: RecordedPlay, openings: list[Opening], old_secret: str, old_guesses: list[str]
    ) -> None:
        """Play second games with each opening, from where a first game has left the calculator."""
        old_codes = list(dict.fromkeys([old_secret, *old_guesses]))  # each once, and in order
        for opening in openings:
            with play.then_rewind():
                secret = open_game(play, opening)
                if secret == old_secret:
                    self.has_repeated_secret = True
                for guesses in self.next_games(secret, old_codes):
                    self.count += 1
                    with play.then_rewind():
                        play_guesses(play, secret, guesses)

    def next_games(self, secret: str, old_codes: list[str]) -> Iterator[list[str]]:
        """Yield the guesses of each second game. All end in a win, which shows the count of turns.

        One wins at once, one starts with each old code, and one comes to them after a new code.
        """
        maker = GuessMaker(self.protocol, secret, self.rng)
        old_codes = maker.without_secret(old_codes)
        yield [secret]
        for code in old_codes:
            yield [code, secret]
        yield [maker.telling_guess([]), *old_codes, secret]


def ways_to_open(opening: Opening, secret: str) -> list[Opening]:
    """Return the opening, and before it the keying of its secret if it goes to the seed label."""
    return [Opening(secret), opening] if opening.at_seed_label else [opening]
