"""Series: a finished game is followed by another on the same calculator, with no reset.

A series finds what a program forgets to clear. Its first game is one that the comparison has
already played and passed, or against a reference program the start of one. A series is one deep
dialogue in the usual stream of turns, so it is pressed, judged and shrunk like any other. Without
moves, a "game" is just one case.

Where the space has a `pair_count`, no two series begin with the same pair of cases. The count of
series then tells the report how many of the pairs were played.
"""

import random
from collections.abc import Iterable, Iterator
from itertools import product

from .dialogues import Dialogue, Turn
from .inputs import Case
from .sampling import remembered_line
from .space import DialogueSpace
from .values import BloomFilter

UNASKED_SERIES = 40  # are played without --again; few enough to cost next to no time
ENOUGH_SERIES = 1_000  # with --again, fewer finished games than this are followed in several ways
MAX_SERIES = 100_000  # with --again, the most finished games that are kept in memory
FURTHER_GAME_SHARE = 0.25  # of finished later games, which are followed in their turn
REPEAT_LINE_SHARE = 0.3  # of later openings, which repeat a line of the game before


class Reservoir:
    """A uniform random sample, of limited size, of all the dialogues that it is offered."""

    def __init__(self, capacity: int, rng: random.Random) -> None:
        self.capacity = capacity
        self.rng = rng
        self.kept: list[Dialogue] = []
        self.offered_count = 0

    def offer(self, dialogue: Dialogue) -> None:
        """Keep the dialogue if there is room, and otherwise perhaps in place of a random one."""
        self.offered_count += 1
        if self.offered_count <= self.capacity:
            self.kept.append(dialogue)
        elif self.rng.random() * self.offered_count < self.capacity:
            self.kept[self.rng.randrange(self.capacity)] = dialogue


class SeriesSampler:
    """Keeps a sample of a comparison's finished games, and makes series from them."""

    def __init__(self, space: DialogueSpace, capacity: int, seed: int) -> None:
        """Start with no games. At most `capacity` of each kind will be kept."""
        self.space = space
        self.rng = random.Random(seed)
        self.picker = space.move_picker(self.rng) if space.max_moves else None
        # Apart, since games that end at an illegal move could crowd out the few that are won.
        self.ended_in_error = Reservoir(capacity, self.rng)
        self.ended_otherwise = Reservoir(capacity, self.rng)

    def collect_from(self, turns: Iterable[Turn]) -> Iterator[Turn]:
        """Yield the turns unchanged, and keep a sample of the games that they finish."""
        for turn in turns:
            if turn.is_last and self.space.can_be_followed(turn):
                reservoir = self.ended_in_error if turn.is_error_ending else self.ended_otherwise
                reservoir.offer(turn.dialogue)
            yield turn

    def series(self, least: int) -> Iterator[Dialogue]:
        """Return a series for each pair of cases, if there are at most `least` pairs.

        Otherwise return a sample. The seeds of the series never go down.
        """
        pair_count = self.space.pair_count
        has_few_pairs = pair_count is not None and pair_count <= least
        return self.series_for_every_pair() if has_few_pairs else self.sampled_series(least)

    def series_for_every_pair(self) -> Iterator[Dialogue]:
        """Yield a series that begins with each ordered pair of cases."""
        for first, second in product(self.space.opening_inputs.every_case(), repeat=2):
            yield self.with_further_games(Dialogue(first).with_next_game(second))

    def sampled_series(self, least: int) -> Iterator[Dialogue]:
        """Yield a series for each game kept, or several for each if the games are under `least`.

        A series that has come before is dropped, and so is one whose first pair of cases has.
        """
        games = self.ended_otherwise.kept + self.ended_in_error.kept
        if not games:
            return
        games.sort(key=lambda game: game.seed or 0)
        count = max(least, len(games))
        seen = BloomFilter()
        for number in range(count):
            game = games[number * len(games) // count]  # each gets an equal share, in order
            pair = self.with_random_game(game)
            series = self.with_further_games(pair)
            if seen.add_if_new(pair if self.space.pair_count else series):
                yield series

    def with_further_games(self, series: Dialogue) -> Dialogue:
        """Return the series as it is, or now and then with more random games after it."""
        while self.rng.random() < FURTHER_GAME_SHARE and self.is_finished(series):
            series = self.with_random_game(series)
        return series

    def is_finished(self, dialogue: Dialogue) -> bool:
        """Return whether the dialogue's last game is over, or games have no endings."""
        referee = self.space.referee_after(dialogue) if self.space.has_endings else None
        return referee is None or referee.is_over

    def with_random_game(self, finished: Dialogue) -> Dialogue:
        """Return the dialogue with one more game after it.

        A reference program cannot tell when a game is over, so then the finished game is first cut
        at a random move.
        """
        if self.space.start_referee is None:
            length = self.rng.randint(0, len(finished.moves))
            finished = finished._replace(moves=finished.moves[:length])
        start = finished.with_next_game(self.next_opening(finished))
        return self.picker.play_out(start) if self.picker else start

    def next_opening(self, finished: Dialogue) -> Case:
        """Return a random opening, which now and then repeats a line of the finished game."""
        inputs = self.space.opening_inputs
        if self.rng.random() < REPEAT_LINE_SHARE:
            line = remembered_line(finished, self.rng)
            if inputs.has_case(line):
                return line
        return inputs.random_case(self.rng)
