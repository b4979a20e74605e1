"""Series: a finished game is followed by another on the same calculator, with no reset.

A series finds what a program forgets to clear. Its first game is one that the comparison has
already played and passed. It is one deep dialogue in the usual stream of turns, so it is pressed,
judged and shrunk like any other. Without moves, a "game" is just one case.
"""

import random
from collections.abc import Iterable, Iterator

from .dialogues import Dialogue, Turn
from .inputs import Case
from .sampling import remembered_line
from .space import DialogueSpace
from .values import BloomFilter

UNASKED_SERIES = 40  # are played without --again; few enough to cost next to no time
MIN_SERIES = 1_000  # with --again, a few finished games are followed in many ways
MAX_SERIES = 100_000  # with --again, the most finished games that are kept in memory
FURTHER_GAME_SHARE = 0.25  # of finished later games, which are followed in their turn
REPEAT_LINE_SHARE = 0.3  # of later openings, which repeat a line of the game before


class SeriesSampler:
    """Keeps a fair sample of a comparison's finished games, and makes series from them."""

    def __init__(self, space: DialogueSpace, capacity: int, seed: int) -> None:
        """Start with no games. At most `capacity` will be kept."""
        self.space = space
        self.capacity = capacity
        self.rng = random.Random(seed)
        self.picker = space.move_picker(self.rng) if space.max_moves else None
        self.first_games: list[Dialogue] = []

    def collect_from(self, turns: Iterable[Turn]) -> Iterator[Turn]:
        """Yield the turns unchanged, and keep a reservoir sample of the games that they finish."""
        finished_count = 0
        for turn in turns:
            if turn.is_last and self.space.can_be_followed(turn):
                finished_count += 1
                if finished_count <= self.capacity:
                    self.first_games.append(turn.dialogue)
                elif self.rng.random() * finished_count < self.capacity:
                    self.first_games[self.rng.randrange(self.capacity)] = turn.dialogue
            yield turn

    def series(self, wanted: int) -> Iterator[Dialogue]:
        """Yield at least one series for each game kept, and up to `wanted` if that is more.

        No series comes twice, and their seeds never go down.
        """
        if not self.first_games:
            return
        count = max(wanted, len(self.first_games))
        games = sorted(self.first_games, key=lambda game: game.seed or 0)
        seen = BloomFilter()
        for number in range(count):
            game = games[number * len(games) // count]  # each gets an equal share, in order
            series = self.random_series(game)
            if seen.add_if_new(series):
                yield series

    def random_series(self, first_game: Dialogue) -> Dialogue:
        """Return the game followed by a random one, and now and then by more."""
        series = self.with_random_game(first_game)
        while self.rng.random() < FURTHER_GAME_SHARE and self.is_finished(series):
            series = self.with_random_game(series)
        return series

    def is_finished(self, dialogue: Dialogue) -> bool:
        """Return whether the dialogue's last game is over, or the reference cannot tell."""
        referee = self.space.referee_after(dialogue)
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
