"""Series of whole games on a codemaker. A series is several games in a row on one calculator.

Unlike pairs in bulk, these test what one guess or one game leaves behind for the next.
"""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..games.protocol import GameProtocol
from .guesses import PATTERNS, GuessMaker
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

# How many games each series has. One is long, for what builds up from game to game.
SERIES_LENGTHS = (3, 3, 3, 3, 3, 3, 3, 3, 12)
SEEDED_SERIES_LENGTHS = (3, 3, 6)
WIN_SHARE = 2 / 3  # of the short games; the others are given up
# This share of a series' later games open as the game two or three before did. The game just
# before is left to second_games.py.
REUSE_SHARE = 1 / 2
# The numbers of the two games that are not short. Both are won, since only a win shows the turns.
LONG_GAME = 2
INVALID_GUESSES_GAME = 5


@dataclass
class Series:
    """A calculator, and what the games so far may have left in it."""

    play: RecordedPlay
    openings: list[Opening] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)  # each one's secret, first and last wrong guess


@dataclass
class WholeGames:
    """Plays a codemaker's series of games, and holds the results."""

    protocol: GameProtocol
    rng: random.Random
    trace: Trace
    count: int = 0
    mismatches: list[Mismatch] = field(default_factory=list)  # one for each game that failed
    patterns: Iterator[str] = field(default_factory=lambda: itertools.cycle(PATTERNS))

    def play_all(self) -> None:
        """Play the series, and more from seeds if the program has a label at which it takes one."""
        self.play_series(SERIES_LENGTHS, at_seed_label=False)
        if self.protocol.seed_label:
            self.play_series(SEEDED_SERIES_LENGTHS, at_seed_label=True)

    def play_series(self, lengths: tuple[int, ...], at_seed_label: bool) -> None:
        """Play a series of each length. After a mismatch, it goes on with a fresh calculator.

        Each fresh calculator has its own sequence of the random key.
        """
        game_numbers = itertools.count()
        for length in lengths:
            series = None
            for game_number in itertools.islice(game_numbers, length):
                opening = random_opening(self.protocol, self.rng, at_seed_label)
                if series is None:
                    series = Series(RecordedPlay(self.protocol, int(opening.number), self.trace))
                else:
                    opening = self.reuse_or_keep(opening, series)
                self.count += 1
                try:
                    self.play_game(series, opening, game_number)
                except WrongDisplayError as error:
                    self.mismatches.append(error.mismatch)
                    series = None

    def reuse_or_keep(self, opening: Opening, series: Series) -> Opening:
        """Return at random this new opening, or that of the game two or three before."""
        older_openings = series.openings[-3:-1]
        if older_openings and self.rng.random() < REUSE_SHARE:
            return self.rng.choice(older_openings)
        return opening

    def play_game(self, series: Series, opening: Opening, game_number: int) -> None:
        """Play the next game of a series, and add it to the series; or raise WrongDisplayError."""
        secret = open_game(series.play, opening)
        maker = GuessMaker(self.protocol, secret, self.rng)
        if game_number == LONG_GAME:
            guesses = [*maker.long_game(), secret]
        elif game_number == INVALID_GUESSES_GAME and self.protocol.refuses_invalid_guesses:
            guesses = [*maker.game_of_invalid_guesses(), secret]
        else:
            guesses = maker.short_game(next(self.patterns), series.codes)
            if self.rng.random() < WIN_SHARE:
                guesses.append(secret)
        play_guesses(series.play, secret, guesses)
        series.openings.append(opening)
        wrong_guesses = maker.without_secret(guesses)
        series.codes += [secret, *wrong_guesses[:1], *wrong_guesses[-1:]]
