"""Which dialogues a comparison plays, and how they pass through it.

A dialogue is an opening line of keys and then moves, each with its own inputs. A comparison
without moves is the special case in which every dialogue is an opening alone. A turn is one line
of a dialogue, and its depth is the number of moves so far: 0 for the opening.

Generated. A dialogue goes on until it has the most moves allowed, or until a reference generator
ends the game. If there are few dialogues, all are played. Otherwise they are drawn at random, and
the generator steers most of them toward long games and endings.

Ordered. Dialogues form a tree, with an opening at each root and a move on each branch. They travel
as one flat stream of turns, depth first. These always hold:

- A turn of depth 0 starts from a freshly loaded calculator.
- A turn of depth n continues the nearest earlier turn of depth n - 1. So the turns that continue a
  given turn are exactly those that follow it, up to the next one that is no deeper.
- Each dialogue has exactly one turn with `is_last`, and no dialogue comes twice.
- The same seed gives the same stream, and memory does not grow with its length.

Shared. When all dialogues are played, those that begin alike have their common turns in the stream
only once, and the machine keeps a calculator for each depth to go on from. Sampled dialogues share
nothing. A Python generator cannot be copied, so it replays each branch from the opening. The stream
is cut into batches only after a last turn, and a batch that begins in mid-tree first repeats the
turns that lead there. So batches can run in any process (pressing.py).

Judged. Each turn's stops are compared with what the reference expects (judging.py). A dialogue is
judged only up to its first wrong stop, and every dialogue that continues that turn counts as one
mismatch. A turn that a batch repeats is not counted again as a move or a dialogue (comparison.py).
The mismatch to report is the one with the lowest `Dialogue.sort_key`, shrunk if it is from a
sample.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from operator import itemgetter
from typing import NamedTuple

from .inputs import Case, Inputs
from .references import Answers, Referee
from .values import BloomFilter, ExactNumber, complexity, edge_values, is_among

DEFAULT_TURNS = 8  # the default of --turns, which is the most moves in a dialogue
MAX_MOVES = 500  # the highest value that --turns may have

# How a sample is drawn.
MAX_OPENINGS = 2_000  # a larger sample uses these openings again
DRAWS_PER_DIALOGUE = 4  # the most draws for each dialogue wanted, since repeats are dropped
BLIND_SHARE = 1 / 3  # of dialogues, which take the first move drawn at each turn
MOVE_CHOICES = 8  # the other dialogues take the best of this many moves
REPEAT_OPENING_SHARE = 0.15  # of moves, which repeat the whole opening: it may be the secret


class Dialogue(NamedTuple):
    """The inputs of an opening, and those of each move after it."""

    opening: Case
    moves: tuple[Case, ...] = ()

    @property
    def sort_key(self) -> tuple[int, list[object]]:
        """A key that puts the shortest dialogue first, and then the one with simpler numbers."""
        numbers = [number for case in (self.opening, *self.moves) for number in case]
        return len(self.moves), list(map(complexity, numbers))

    def with_move(self, move: Case) -> "Dialogue":
        """Return a copy of the dialogue with `move` added at its end."""
        return Dialogue(self.opening, (*self.moves, move))


class Turn(NamedTuple):
    """One line of keys in a dialogue: its opening or one of its moves."""

    dialogue: Dialogue  # up to and including this turn
    expected: Answers | None  # None if anything may show, or if the reference is a program
    is_last: bool  # the dialogue ends here


def make_turn(dialogue: Dialogue, referee: Referee | None, max_moves: int) -> Turn:
    """Return the Turn at the end of `dialogue`, given a referee that has played up to there.

    The referee is the running Python reference, or None if the reference is a program. The turn is
    a last one if the dialogue has `max_moves` moves, or if the referee says that the game is over.
    """
    is_full = len(dialogue.moves) >= max_moves
    if referee is None:
        return Turn(dialogue, expected=None, is_last=is_full)
    return Turn(dialogue, referee.expected, is_last=is_full or referee.is_over)


@dataclass(frozen=True)
class DialogueSpace:
    """All the dialogues that a comparison could play. It yields them as streams of turns."""

    opening_inputs: Inputs
    move_inputs: Inputs | None = None
    max_moves: int = 0
    start_referee: Callable[[Case], Referee] | None = None  # None if the reference is a program

    def upper_bound(self, max_moves: int) -> int:
        """Return how many dialogues of `max_moves` moves there would be if no game ended early."""
        choices_per_move = self.move_inputs.case_count if self.move_inputs else 1
        return int(self.opening_inputs.case_count * choices_per_move**max_moves)

    def count_up_to(self, limit: int) -> int | None:
        """Return the exact number of dialogues, or None if there are more than `limit`.

        If a reference generator can end games early, they are counted by playing it, unless the
        openings and first moves alone make more than `limit`: that gives None at once.
        """
        can_end_early = self.start_referee is not None and self.max_moves > 0
        if not can_end_early:
            count = self.upper_bound(self.max_moves)
        elif self.upper_bound(max_moves=1) > limit:
            return None
        else:
            last_turns = (turn for turn in self.all_turns(self.max_moves) if turn.is_last)
            count = sum(1 for _ in islice(last_turns, limit + 1))
        return count if count <= limit else None

    def referee_after(self, dialogue: Dialogue) -> Referee | None:
        """Run the Python reference afresh through the dialogue, and return that run's Referee.

        Return None if the reference is a program.
        """
        if self.start_referee is None:
            return None
        referee = self.start_referee(dialogue.opening)
        referee.play(*dialogue.moves)
        return referee

    def all_turns(self, max_moves: int) -> Iterator[Turn]:
        """Yield the turns of every dialogue of up to `max_moves` moves, depth first.

        A turn that several dialogues have in common is yielded once.
        """
        moves = list(self.move_inputs.every_case()) if self.move_inputs and max_moves else []
        moves.reverse()  # so that the stack gives back the first move first
        for opening in self.opening_inputs.every_case():
            stack = [Dialogue(opening)]
            while stack:
                dialogue = stack.pop()
                turn = make_turn(dialogue, self.referee_after(dialogue), max_moves)
                yield turn
                if not turn.is_last:
                    stack += [Dialogue(opening, (*dialogue.moves, move)) for move in moves]

    def turns_of(self, dialogue: Dialogue) -> Iterator[Turn]:
        """Yield the turns of one dialogue from its opening on, stopping early if the game ends."""
        opening, moves = dialogue
        referee = self.referee_after(Dialogue(opening))
        for depth in range(len(moves) + 1):
            if referee and depth > 0:
                referee.play(moves[depth - 1])
            turn = make_turn(Dialogue(opening, moves[:depth]), referee, len(moves))
            yield turn
            if turn.is_last:
                return

    def sample_turns(self, limit: int, seed: int) -> Iterator[Turn]:
        """Yield the turns of up to `limit` distinct dialogues, chosen at random by `seed`.

        If there are no moves, each dialogue is one turn, and the edge cases come first.
        """
        if not self.max_moves:
            for opening in self.opening_inputs.cases(limit, seed):
                expected = self.start_referee(opening).expected if self.start_referee else None
                yield Turn(Dialogue(opening), expected, is_last=True)
            return
        for dialogue in islice(self.distinct_random_dialogues(limit, seed), limit):
            yield from self.turns_of(dialogue)

    def distinct_random_dialogues(self, sample_size: int, seed: int) -> Iterator[Dialogue]:
        """Yield random dialogues without repeats, going round a sample of the openings.

        It draws DRAWS_PER_DIALOGUE times `sample_size`, so the caller must cut the stream.
        """
        rng = random.Random(seed)
        seen = BloomFilter()
        openings = list(self.opening_inputs.cases(min(sample_size, MAX_OPENINGS), seed))
        for opening in islice(cycle(openings), DRAWS_PER_DIALOGUE * sample_size):
            dialogue = self.random_dialogue(opening, rng)
            if seen.add_if_new(dialogue):
                yield dialogue

    def random_dialogue(self, opening: Case, rng: random.Random) -> Dialogue:
        """Return a random dialogue from `opening`, up to the game's end or the limit on moves.

        With a Python reference, most dialogues take the best of several random moves at each turn,
        so that games end at varied turns and the display keeps changing. The others take the first.
        """
        is_blind = rng.random() < BLIND_SHARE
        # About half of the dialogues aim to end at the last move allowed.
        target_length = min(rng.randint(1, 2 * self.max_moves), self.max_moves)
        dialogue = Dialogue(opening)
        referee = self.referee_after(dialogue)
        for _ in range(self.max_moves):
            if referee and referee.is_over:
                break
            if is_blind or referee is None:
                dialogue = dialogue.with_move(self.random_move(opening, rng))
                referee = self.referee_after(dialogue)
            else:
                dialogue, referee = self.extend_by_best_move(dialogue, referee, target_length, rng)
        return dialogue

    def extend_by_best_move(
        self, dialogue: Dialogue, referee: Referee, target_length: int, rng: random.Random
    ) -> tuple[Dialogue, Referee]:
        """Try up to MOVE_CHOICES random moves; return the best longer dialogue and its referee.

        What counts most is that the game ends at `target_length` moves, and no sooner. A change in
        the expected display breaks ties.
        """
        should_end = len(dialogue.moves) + 1 >= target_length
        attempts = []
        for _ in range(MOVE_CHOICES):
            longer = dialogue.with_move(self.random_move(dialogue.opening, rng))
            new_referee = self.referee_after(longer)
            assert new_referee
            is_on_schedule = new_referee.is_over == should_end
            changes_display = new_referee.expected != referee.expected
            if is_on_schedule and changes_display:
                return longer, new_referee
            merit = (is_on_schedule, changes_display)
            attempts.append((merit, longer, new_referee))
        _, longer, new_referee = max(attempts, key=itemgetter(0))  # by merit
        return longer, new_referee

    def random_move(self, opening: Case, rng: random.Random) -> Case:
        """Return a random move that favours edge values and the opening's numbers.

        The opening's numbers may be the game's secret, so some moves repeat the opening whole.
        """
        assert self.move_inputs
        move = list(self.move_inputs.random_case(rng))
        allowed_values = self.move_inputs.values.values()
        for index, values in enumerate(allowed_values):
            from_opening = [number for number in opening if is_among(number, values)]
            # Half of the time the pool is empty, and the value that was drawn above stays.
            pool = rng.choice([[], [], self.move_edge_values[index], from_opening])
            if pool:
                move[index] = rng.choice(pool)
        repeats_opening = len(move) == len(opening) and rng.random() < REPEAT_OPENING_SHARE
        if repeats_opening and all(map(is_among, opening, allowed_values)):
            return opening
        return tuple(move)

    @cached_property
    def move_edge_values(self) -> list[list[ExactNumber]]:
        """A list of edge values for each of a move's inputs."""
        assert self.move_inputs
        return [edge_values(values) for values in self.move_inputs.values.values()]

    def simpler_dialogues(self, dialogue: Dialogue) -> Iterator[Dialogue]:
        """Yield simpler variants of the dialogue, for shrinking.

        In order: cut short, with one move dropped, with a simpler opening, with one simpler move.
        """
        opening, moves = dialogue
        for length in range(len(moves)):
            yield Dialogue(opening, moves[:length])
        for index in range(len(moves)):
            yield Dialogue(opening, moves[:index] + moves[index + 1 :])
        for simpler_opening in self.opening_inputs.simpler_cases(opening):
            yield Dialogue(simpler_opening, moves)
        for index, move in enumerate(moves):
            assert self.move_inputs
            for simpler_move in self.move_inputs.simpler_cases(move):
                yield Dialogue(opening, (*moves[:index], simpler_move, *moves[index + 1 :]))
