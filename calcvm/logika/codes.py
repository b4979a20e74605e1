"""All the codes of a game as numpy arrays, to score millions of pairs a second.

Everything here is a small integer:

- a code is its *index* among all the game's codes, lowest first;
- a colour is its position in `Game.digits`;
- an answer is *encoded* as blacks × (pegs + 1) + whites.

Scoring is a sum of rows of one table, which has a column for each code and two kinds of row:

- the row for (place, colour) holds `pegs` where a code has that colour in that place;
- the row for (n, colour) holds 1 where a code has more than n pegs of that colour.

Each peg of a guess selects one row of each kind, n being the number of earlier pegs of its colour.
The first kind add up to blacks × pegs and the second to blacks + whites, so the sum is the
encoded answer.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .rules import Answer, Game, History

Indices = NDArray[np.intp]  # some codes, each as its index
Bytes = NDArray[np.uint8]

MAX_BATCH_SECRETS = 255  # so that a count within one batch fits a byte
MAX_BATCH_PAIRS = 2**21  # so that the scores of one batch stay in the processor's cache


class CodeSymmetry(NamedTuple):
    """A way to map each code to another, by reordering its pegs and then replacing colours."""

    places: list[int]  # for each new place, the old place that its peg comes from
    colours: list[int]  # for each old colour, the new one


class Codes:
    """All the codes of one game, with the table that scores them."""

    def __init__(self, game: Game) -> None:
        """Build the arrays that list, describe and score all the codes of `game`.

        A code is known by its index, lowest code first, and each 2-D array has a column for each.
        """
        self.game = game
        self.all: Indices = np.arange(game.size)  # the index of every code
        # Indexed [place, code]: the colour of each peg, as a position in `game.digits`.
        self.colours: Bytes = _list_colours(game)
        earlier_same_colour = _count_earlier_pegs_of_same_colour(self.colours)
        # For each code, how many of its pegs repeat an earlier colour.
        self.repeat_counts: Bytes = (earlier_same_colour > 0).sum(0, np.uint8)
        # To score a guess against every code, add up some rows of `score_table`. The guess's column
        # in `selected_rows` says which ones. Each sum is an answer, as `encode_answer` gives it.
        self.score_table: Bytes = _build_score_table(game, self.colours)
        self.selected_rows: Bytes = _select_table_rows(game, self.colours, earlier_same_colour)
        # Every answer that has no more pins than a code has pegs, each encoded as one integer.
        self.encoded_answers = [
            self.encode_answer(Answer(blacks, whites))
            for blacks in range(game.pegs + 1)
            for whites in range(game.pegs + 1 - blacks)
        ]

    def encode_answer(self, answer: Answer) -> int:
        """Return the answer as one small integer, which is how arrays hold it."""
        return answer.blacks * (self.game.pegs + 1) + answer.whites

    def decode_answer(self, encoded_answer: int) -> Answer:
        """Return the Answer that `encode_answer` turned into this integer."""
        blacks, whites = divmod(int(encoded_answer), self.game.pegs + 1)
        return Answer(blacks, whites)

    def text(self, index: int) -> str:
        """Return the code with this index as a string of digits."""
        return "".join(self.game.digits[colour] for colour in self.colours[:, index])

    def index(self, code: str) -> int:
        """Return the index of a code among all the codes. Raise BadValueError if it is invalid."""
        self.game.check(code)
        column = np.array([[self.game.digits.index(digit)] for digit in code], np.uint8)
        is_this_code = (self.colours == column).all(axis=0)
        return int(is_this_code.argmax())

    def scores(self, index: int) -> Bytes:
        """Score the code with this index against every code, and return the encoded answers."""
        scores: Bytes = self.score_table[self.selected_rows[:, index]].sum(0, np.uint8)
        return scores

    def scores_against(self, guess: int, secrets: Indices) -> NDArray[np.uint64]:
        """Score one guess against these secrets (all as indices); return the encoded answers."""
        rows = self.selected_rows[:, guess, np.newaxis]
        scores: NDArray[np.uint64] = self.score_table[rows, secrets].sum(0)
        return scores

    def possible_secrets(self, history: History) -> Indices:
        """Return the indices of the codes that would have given every answer in `history`."""
        fits = np.ones(self.game.size, bool)
        for guess, answer in history:
            fits &= self.scores(self.index(guess)) == self.encode_answer(answer)
        return self.all[fits]

    def part_sizes(self, guesses: Indices, secrets: Indices) -> NDArray[np.int32]:
        """Count how many of the secrets give each answer to each guess.

        The result is indexed [answer, guess], with the answers in the order of `encoded_answers`.
        """
        # Scoring is symmetric, so the secrets select the rows and the guesses are the columns.
        table = self.score_table
        guesses_every_code = len(guesses) == self.game.size
        if not guesses_every_code:
            table = table.take(guesses, axis=1)
        sizes = np.zeros((len(self.encoded_answers), len(guesses)), np.int32)
        batch_size = min(max(MAX_BATCH_PAIRS // len(guesses), 1), MAX_BATCH_SECRETS)
        for start in range(0, len(secrets), batch_size):
            batch = secrets[start : start + batch_size]
            # Each item has one row number of the table for each secret of the batch.
            first_rows, *other_rows = self.selected_rows[:, batch]
            scores = table[first_rows]  # [secret, guess]
            for rows in other_rows:
                scores += table[rows]
            for sizes_for_answer, encoded_answer in zip(sizes, self.encoded_answers, strict=True):
                sizes_for_answer += (scores == encoded_answer).view(np.uint8).sum(0, np.uint8)
        return sizes

    def distinct_guesses(self, past_guesses: list[int]) -> Indices:
        """Return the guesses worth searching: all codes but those equivalent to a lower one.

        Two guesses are equivalent if one becomes the other by a reordering of places and colours
        that leaves every past guess as it is. All codes are given as indices.
        """
        guesses = self.all
        colours = self.colours
        # These weights read a code's colours as one number, by which codes can be compared.
        exponents = np.arange(self.game.pegs - 1, -1, -1, dtype=np.int32)
        weights = len(self.game.digits) ** exponents
        past_colours = [self.colours[:, guess].tolist() for guess in past_guesses]
        for symmetry in _find_symmetries(self.game, past_colours):
            images = np.array(symmetry.colours, np.uint8).take(colours[symmetry.places])
            has_no_lower_image = weights @ images >= weights @ colours
            guesses = guesses[has_no_lower_image]
            colours = colours[:, has_no_lower_image]
        return guesses


@cache
def codes_of(game: Game) -> Codes:
    """Return the game's `Codes`, which are built once and cached."""
    return Codes(game)


def _list_colours(game: Game) -> Bytes:
    """Return the colour of every peg of every valid code, as an array indexed [place, code]."""
    shape = (len(game.digits),) * game.pegs
    colours = np.indices(shape, np.uint8).reshape(game.pegs, -1)
    if not game.repeats:
        has_repeat = _count_earlier_pegs_of_same_colour(colours).any(axis=0)
        colours = colours[:, ~has_repeat]
    return np.ascontiguousarray(colours)


def _count_earlier_pegs_of_same_colour(colours: Bytes) -> Bytes:
    """Return, for each [place, code], how many pegs to the left of that peg have its colour."""
    places = range(len(colours))
    return np.array([(colours[:place] == colours[place]).sum(0, np.uint8) for place in places])


def _build_score_table(game: Game, colours: Bytes) -> Bytes:
    """Return the scoring table: a row for each (place, colour), then one for each (n, colour).

    Each code has a column. A (place, colour) row holds `pegs` where the code has that peg, and an
    (n, colour) row holds 1 where the code has more than n pegs of that colour. So the rows for a
    guess's pegs add up to blacks × pegs + (blacks + whites), which is the encoded answer.
    """
    colour_masks = [colours == colour for colour in range(len(game.digits))]
    colour_counts = [mask.sum(0, np.uint8) for mask in colour_masks]
    black_weight = np.uint8(game.pegs)
    place_rows = [mask[place] * black_weight for place in range(game.pegs) for mask in colour_masks]
    count_rows = [count > n for n in range(game.pegs) for count in colour_counts]
    return np.array(place_rows + count_rows, np.uint8)


def _select_table_rows(game: Game, colours: Bytes, earlier_same_colour: Bytes) -> Bytes:
    """Return a column for each code, with the numbers of the scoring table's rows that it sums.

    Each peg selects the row for its (place, colour), and the row for its (n, colour), where n is
    its entry in `earlier_same_colour`: the number of earlier pegs of that colour.
    """
    colour_count = len(game.digits)
    places = np.arange(game.pegs, dtype=np.uint8)[:, np.newaxis]
    place_rows = places * colour_count + colours
    first_count_row = game.pegs * colour_count  # the count rows follow all the place rows
    count_rows = first_count_row + earlier_same_colour * colour_count + colours
    return np.vstack([place_rows, count_rows])


def _find_symmetries(game: Game, guesses: list[list[int]]) -> Iterator[CodeSymmetry]:
    """Yield changes of places and colours that leave each of `guesses` (lists of colours) as is.

    First come swaps of two colours that no guess uses, and then reorderings of the places.
    """
    places = list(range(game.pegs))
    colours = range(len(game.digits))
    used_colours = set(itertools.chain.from_iterable(guesses))
    unused_colours = [colour for colour in colours if colour not in used_colours]
    for first, second in itertools.pairwise(unused_colours):
        swap = {first: second, second: first}
        yield CodeSymmetry(places, [swap.get(colour, colour) for colour in colours])

    reorderings = itertools.islice(itertools.permutations(places), 1, None)  # all but the identity
    for order in reorderings:
        mapping = _find_restoring_colours(guesses, order)
        if mapping is not None:
            yield CodeSymmetry(list(order), [mapping.get(colour, colour) for colour in colours])


def _find_restoring_colours(
    guesses: list[list[int]], order: Sequence[int]
) -> dict[int, int] | None:
    """Return the map of colours that restores every guess after its pegs are put in this order.

    Return None if there is no such map.
    """
    mapping: dict[int, int] = {}
    for guess in guesses:
        for old_place, wanted_colour in zip(order, guess, strict=True):
            moved_colour = guess[old_place]
            if mapping.setdefault(moved_colour, wanted_colour) != wanted_colour:
                return None
    return mapping
