"""From a mismatch in a random dialogue to the simplest one that can be found."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from .dialogues import Dialogue, Turn
from .findings import Findings
from .judging import Difference
from .shrinking import shrink
from .space import DialogueSpace

SHRINKING_INSTRUCTIONS = 3_000_000  # the most that is spent on shrinking a mismatch
SHRINKING_ATTEMPT_COST = 200  # what each attempt is charged, on top of its instructions
SHRINKING_SEEDS = 1_000  # the most on which each shorter game of chance is tried


@dataclass
class MismatchShrinker:
    """Looks for a simpler mismatch than a given one. Each one serves a single mismatch."""

    space: DialogueSpace
    play_turns: Callable[[Iterable[Turn]], Findings]
    instructions_per_turn: float
    program_count: int  # 2 if the reference is a program too
    instructions_left: int = SHRINKING_INSTRUCTIONS

    def simplest(self, mismatch: Difference) -> Difference:
        """Return the simplest mismatch that can be found, by shrinking and by trying short games.

        A shorter game may begin quite differently from the shrunk one, or need other draws.
        """
        mismatch = self.shrunk(mismatch)
        if not self.space.max_moves:
            return mismatch
        if self.space.has_many_seeds:
            return self.shorter_on_other_seeds(len(mismatch.moves)) or mismatch
        return self.shortest_of_all(len(mismatch.moves)) or mismatch

    def shrunk(self, mismatch: Difference) -> Difference:
        """Return the mismatch with its dialogue simplified, while `instructions_left` last."""
        return shrink(mismatch.dialogue, mismatch, self.simpler_dialogues, self.find_mismatch)

    def find_mismatch(self, dialogue: Dialogue) -> Difference | None:
        """Play the dialogue and charge its instructions; return its mismatch, if it has one.

        Once the instructions are spent, return None without playing.
        """
        if self.instructions_left <= 0:
            return None
        findings = self.play_turns(self.space.turns_of(dialogue))
        instructions = findings.paths.total() * self.program_count
        self.instructions_left -= instructions + SHRINKING_ATTEMPT_COST
        return findings.mismatch

    def shortest_of_all(self, max_length: int) -> Difference | None:
        """Play all dialogues of 0, 1, ... `max_length` moves, and return the first mismatch.

        Return None if there is none, or once the dialogues of some length are too many.
        """
        for length in range(max_length + 1):
            instructions = self.space.upper_bound(length) * self.instructions_per_turn
            if instructions > SHRINKING_INSTRUCTIONS:
                break
            if mismatch := self.play_turns(self.space.all_turns(length)).mismatch:
                return mismatch
        return None

    def shorter_on_other_seeds(self, known_length: int) -> Difference | None:
        """Play all games of fewer moves on many seeds, and return the shortest mismatch, if any.

        Each length gets an equal share of SHRINKING_INSTRUCTIONS.
        """
        for length in range(known_length):
            affordable_turns = SHRINKING_INSTRUCTIONS / known_length / self.instructions_per_turn
            turns_per_seed = self.space.upper_bound(length) + length
            seed_count = min(int(affordable_turns) // turns_per_seed, SHRINKING_SEEDS)
            streams = (self.space.all_turns(length, seed) for seed in range(seed_count))
            if mismatch := self.play_turns(chain.from_iterable(streams)).mismatch:
                return mismatch
        return None

    def simpler_dialogues(self, dialogue: Dialogue) -> Iterator[Dialogue]:
        """Yield simpler variants of a dialogue: without an earlier game, or with a simpler game."""
        earlier = dialogue.earlier_games
        for index in range(len(earlier)):
            yield dialogue._replace(earlier_games=earlier[:index] + earlier[index + 1 :])
        yield from self.simpler_games(dialogue)
        for index, game in enumerate(earlier):
            for simpler in self.simpler_games(game):
                games = (*earlier[:index], simpler, *earlier[index + 1 :])
                yield dialogue._replace(earlier_games=games)

    def simpler_games(self, game: Dialogue) -> Iterator[Dialogue]:
        """Yield simpler variants of one game's opening and moves.

        In order: cut short, with one move dropped, with a simpler opening, with one simpler move.
        The opening may be a secret, so the moves that repeat it are also simplified along with it.
        """
        moves = game.moves
        for length in range(len(moves)):
            yield game._replace(moves=moves[:length])
        for index in range(len(moves)):
            yield game._replace(moves=moves[:index] + moves[index + 1 :])
        for opening in self.space.opening_inputs.simpler_cases(game.opening):
            yield game._replace(opening=opening)
            move_inputs = self.space.move_inputs
            if game.opening in moves and move_inputs and move_inputs.has_case(opening):
                new_moves = tuple(opening if move == game.opening else move for move in moves)
                yield game._replace(opening=opening, moves=new_moves)
        for index, move in enumerate(moves):
            assert self.space.move_inputs
            for simpler_move in self.space.move_inputs.simpler_cases(move):
                yield game._replace(moves=(*moves[:index], simpler_move, *moves[index + 1 :]))
