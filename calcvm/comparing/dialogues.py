"""Which dialogues a comparison plays, and how they pass through it.

A dialogue is an opening line of keys and then moves, each with its own inputs. A comparison
without moves is the special case in which every dialogue is an opening alone. A turn is one line
of a dialogue, and its depth is the number of lines before it: 0 for the opening.

A dialogue may have earlier games, which were played to their end on the same calculator
(series.py). Its opening is then a deeper turn, and continues the last game's last turn.

Generated. A dialogue goes on until it has the most moves allowed, or until a reference generator
ends the game. If there are few dialogues, all are played (space.py). Otherwise they are drawn at
random, and the generator steers most of them toward long games and endings (sampling.py).

Seeded. In a game of chance (chance.py), each sampled dialogue has its own seed for the random key.
If the dialogues are few, all of them are first played on one more seed. Seeds never go down along
the stream.

Ordered. Dialogues form a tree, with an opening at each root and a move on each branch. They travel
as one flat stream of turns, depth first. These always hold:

- A turn of depth 0 starts from a freshly loaded calculator.
- A turn of depth n continues the nearest earlier turn of depth n - 1. So the turns that continue a
  given turn are exactly those that follow it, up to the next one that is no deeper.
- Each dialogue has exactly one turn with `is_last`, and no dialogue comes twice.
- The same seed gives the same stream, and memory does not grow with its length.

Shared. When all dialogues are played, those that begin alike have their common turns in the stream
only once, and the machine keeps a calculator for each depth to go on from. Sampled dialogues share
nothing. A Python generator cannot be copied, so it goes on into one branch, and is replayed from
the opening for each other branch. The stream is cut into batches only after a last turn, and a
batch that begins in mid-tree first repeats the turns that lead there. So batches can run in any
process (pressing.py).

Judged. Each turn's stops are compared with what the reference expects (judging.py). A dialogue is
judged only up to its first wrong stop, and every dialogue that continues that turn counts as one
mismatch. A turn that a batch repeats is not counted again as a move or a dialogue (findings.py).
The mismatch to report is the one with the lowest `Dialogue.sort_key`, shrunk if it is from a
sample.
"""

from typing import NamedTuple

from .inputs import Case
from .references import ERROR_ANSWERS, Answers, Referee
from .values import complexity

DEFAULT_TURNS = 8  # the default of --turns, which is the most moves in a dialogue
MAX_MOVES = 500  # the highest value that --turns may have


class Dialogue(NamedTuple):
    """The inputs of an opening, and those of each move after it."""

    opening: Case
    moves: tuple[Case, ...] = ()
    seed: int | None = None  # of the random key; None if all dialogues have the same one
    earlier_games: tuple["Dialogue", ...] = ()  # that were played on the same calculator

    @property
    def depth(self) -> int:
        """How many lines of keys come before its last one, those of earlier games included."""
        depth = len(self.moves)
        for game in self.earlier_games:
            depth += 1 + len(game.moves)
        return depth

    @property
    def sort_key(self) -> tuple[int, list[object]]:
        """A key that puts the shortest dialogue first, and then the one with simpler numbers."""
        lines = [line for game in self.games for line in (game.opening, *game.moves)]
        return len(lines), [complexity(number) for line in lines for number in line]

    @property
    def games(self) -> tuple["Dialogue", ...]:
        """The earlier games and then this one, each with only its opening and its moves."""
        return (*self.earlier_games, Dialogue(self.opening, self.moves))

    def with_move(self, move: Case) -> "Dialogue":
        """Return a copy of the dialogue with `move` added at its end."""
        return Dialogue(self.opening, (*self.moves, move), self.seed, self.earlier_games)

    def with_next_game(self, opening: Case) -> "Dialogue":
        """Return the start of a new game that follows this one on the same calculator."""
        return Dialogue(opening, (), self.seed, self.games)


class Turn(NamedTuple):
    """One line of keys in a dialogue: its opening or one of its moves."""

    dialogue: Dialogue  # up to and including this turn
    depth: int  # the dialogue's, which is needed too often to compute each time
    expected: Answers | None  # None if anything may show, or if the reference is a program
    is_last: bool  # the dialogue ends here
    is_ending: bool = False  # a reference in Python has returned or raised
    reference_has_drawn: bool = False  # a reference in Python has called `random` by now

    @property
    def is_error_ending(self) -> bool:
        """Whether the game ends here in ЕГГОГ, as it does when the reference raises ValueError."""
        return self.is_ending and self.expected == ERROR_ANSWERS


def make_turn(dialogue: Dialogue, referee: Referee | None, max_moves: int) -> Turn:
    """Return the Turn at the end of `dialogue`, given a referee that has played up to there.

    The referee is the running Python reference, or None if the reference is a program. The turn is
    a last one if the dialogue has `max_moves` moves, or if the referee says that the game is over.
    """
    is_full = len(dialogue.moves) >= max_moves
    if referee is None:
        return Turn(dialogue, dialogue.depth, expected=None, is_last=is_full)
    is_over = referee.is_over
    return Turn(
        dialogue,
        dialogue.depth,
        referee.expected,
        is_last=is_full or is_over,
        is_ending=is_over,
        reference_has_drawn=referee.draws is not None and referee.draws.count > 0,
    )
