"""All the codes of a game as arrays, to score millions of pairs a second.

Here a code is its index, lowest first, and an answer is blacks × (pegs + 1) + whites.
"""

import itertools
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from .rules import Answer, Game, History

Indices = NDArray[np.intp]
Bytes = NDArray[np.uint8]


class Codes:
    """A score is a sum of table rows: one for each peg's place, and one for each peg's colour.

    The row for (place, colour) is `pegs` where a code has that peg. The row for (n, colour) is 1
    where a code has more than n pegs of that colour. They add up to blacks × pegs + hits.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        pegs, colours = game.pegs, len(game.digits)
        grid = np.indices((colours,) * pegs, np.uint8).reshape(pegs, -1)
        earlier = np.array(
            [(grid[:place] == grid[place]).sum(0, np.uint8) for place in range(pegs)]
        )
        if not game.repeats:
            distinct = ~earlier.any(0)
            grid, earlier = grid[:, distinct], earlier[:, distinct]
        self.colours: Bytes = np.ascontiguousarray(grid)  # place, code
        self.repeated: Bytes = (earlier > 0).sum(0, np.uint8)
        self.all: Indices = np.arange(game.size)
        masks = [self.colours == colour for colour in range(colours)]
        counts = [mask.sum(0, np.uint8) for mask in masks]
        rows = [mask[place] * np.uint8(pegs) for place in range(pegs) for mask in masks]
        rows += [count > n for n in range(pegs) for count in counts]
        self.table: Bytes = np.array(rows, np.uint8)
        places = np.arange(pegs, dtype=np.uint8)[:, None]
        self.rows: Bytes = np.vstack([places * colours + grid, (earlier + pegs) * colours + grid])
        self.answers = [
            self.key(Answer(b, w)) for b in range(pegs + 1) for w in range(pegs + 1 - b)
        ]

    def key(self, answer: Answer) -> int:
        return answer.blacks * (self.game.pegs + 1) + answer.whites

    def answer(self, key: int) -> Answer:
        return Answer(*divmod(int(key), self.game.pegs + 1))

    def text(self, index: int) -> str:
        return "".join(self.game.digits[colour] for colour in self.colours[:, index])

    def index(self, code: str) -> int:
        self.game.check(code)
        colours = np.array([[self.game.digits.index(digit)] for digit in code], np.uint8)
        return int((self.colours == colours).all(0).argmax())

    def scores(self, index: int) -> Bytes:
        """One code against every code."""
        scores: Bytes = self.table[self.rows[:, index]].sum(0, np.uint8)
        return scores

    def possible(self, history: History) -> Indices:
        fits = np.ones(self.game.size, bool)
        for guess, answer in history:
            fits &= self.scores(self.index(guess)) == self.key(answer)
        return self.all[fits]

    def part_sizes(self, guesses: Indices, secrets: Indices) -> NDArray[np.int32]:
        """How many of the secrets give each answer (rows) to each guess (columns)."""
        table = self.table if len(guesses) == self.game.size else self.table.take(guesses, 1)
        sizes = np.zeros((len(self.answers), len(guesses)), np.int32)
        batch = min(max(2**21 // len(guesses), 1), 255)  # counts that fit a byte, in the cache
        for start in range(0, len(secrets), batch):
            first, *others = self.rows[:, secrets[start : start + batch]]
            scores = table[first]
            for rows in others:
                scores += table[rows]
            for sizes_row, answer in zip(sizes, self.answers, strict=True):
                sizes_row += (scores == answer).view(np.uint8).sum(0, np.uint8)
        return sizes

    def distinct_guesses(self, made: list[int]) -> Indices:
        """Leave out each guess that a lower one mirrors, given the guesses made so far."""
        guesses, colours = self.all, self.colours
        weights = len(self.game.digits) ** np.arange(self.game.pegs - 1, -1, -1, dtype=np.int32)
        for places, recolour in self.symmetries(
            [self.colours[:, guess].tolist() for guess in made]
        ):
            image = np.array(recolour, np.uint8).take(colours[places])
            lowest = weights @ image >= weights @ colours
            guesses, colours = guesses[lowest], colours[:, lowest]
        return guesses

    def symmetries(self, made: list[list[int]]) -> Iterator[tuple[list[int], list[int]]]:
        """Changes of places and colours that leave every guess made as it is."""
        same_places, colours = list(range(self.game.pegs)), range(len(self.game.digits))
        unused = [colour for colour in colours if not any(colour in guess for guess in made)]
        for a, b in itertools.pairwise(unused):
            yield same_places, [{a: b, b: a}.get(colour, colour) for colour in colours]
        for places in itertools.islice(itertools.permutations(same_places), 1, None):
            moves = (
                (guess[at], colour)
                for guess in made
                for at, colour in zip(places, guess, strict=True)
            )
            recolour: dict[int, int] = {}
            if all(recolour.setdefault(old, new) == new for old, new in moves):
                yield list(places), [recolour.get(colour, colour) for colour in colours]


@cache
def codes_of(game: Game) -> Codes:
    return Codes(game)
