"""Which dialogues to play. Each is an opening and its moves; a fixed line of keys has no moves."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from .inputs import Case, Figure, Inputs, Sieve, awkward, complexity, is_among
from .references import Answers, Referee

DEFAULT_TURNS = 8
MOST_TURNS = 500
CHOICES = 8  # moves that a sample weighs at each turn


class Dialogue(NamedTuple):
    opening: Case
    moves: tuple[Case, ...] = ()

    @property
    def order(self) -> tuple[int, list[object]]:
        """The shortest first, and then the one with the simplest numbers."""
        return len(self.moves), [
            complexity(n) for case in (self.opening, *self.moves) for n in case
        ]


class Turn(NamedTuple):
    """The latest move of a dialogue, or its opening."""

    dialogue: Dialogue  # up to here
    expected: Answers | None  # if a function says what it must show
    is_last: bool


@dataclass(frozen=True)
class Dialogues:
    """They come as turns. Each goes on from the last turn that had one move fewer."""

    opening: Inputs
    move: Inputs | None = None
    turns: int = 0
    start: Callable[[Case], Referee] | None = None  # None if the reference is a program

    def most(self, turns: int) -> int:
        """How many there are, if no game ends early."""
        return int(self.opening.size * (self.move.size if self.move else 1) ** turns)

    def count(self, limit: int) -> int | None:
        """How many there are; None if that is over the limit."""
        if self.start is None or not self.turns:
            return self.most(self.turns) if self.most(self.turns) <= limit else None
        if self.most(1) > limit:
            return None
        ends = (turn for turn in self.every(self.turns) if turn.is_last)
        count = sum(1 for _ in islice(ends, limit + 1))
        return count if count <= limit else None

    def referee_after(self, dialogue: Dialogue) -> Referee | None:
        """A generator cannot be copied, so each branch of a game is played from its start."""
        if self.start is None:
            return None
        referee = self.start(dialogue.opening)
        referee.send(*dialogue.moves)
        return referee

    def turn_of(self, dialogue: Dialogue, referee: Referee | None, turns: int) -> Turn:
        is_last = len(dialogue.moves) >= turns or (referee is not None and referee.is_over)
        return Turn(dialogue, referee.expected if referee else None, is_last)

    def every(self, turns: int) -> Iterator[Turn]:
        moves = list(self.move.every_case())[::-1] if self.move and turns else []
        for opening in self.opening.every_case():
            waiting = [Dialogue(opening)]
            while waiting:
                dialogue = waiting.pop()
                yield (turn := self.turn_of(dialogue, self.referee_after(dialogue), turns))
                if not turn.is_last:
                    waiting += [Dialogue(opening, (*dialogue.moves, move)) for move in moves]

    def along(self, dialogue: Dialogue) -> Iterator[Turn]:
        """One dialogue, which ends early if its game does."""
        referee = self.referee_after(Dialogue(dialogue.opening))
        for count in range(len(dialogue.moves) + 1):
            if referee and count:
                referee.send(dialogue.moves[count - 1])
            so_far = Dialogue(dialogue.opening, dialogue.moves[:count])
            yield (turn := self.turn_of(so_far, referee, len(dialogue.moves)))
            if turn.is_last:
                return

    def sample(self, most: int, seed: int) -> Iterator[Turn]:
        """No dialogue comes twice."""
        if not self.turns:
            for opening in self.opening.cases(most, seed):
                expected = self.start(opening).expected if self.start else None
                yield Turn(Dialogue(opening), expected, is_last=True)
            return
        chance, sieve = random.Random(seed), Sieve()
        openings = list(self.opening.cases(min(most, 2_000), seed))
        drawn = (self.drawn(openings[at % len(openings)], chance) for at in range(4 * most))
        for dialogue in islice(filter(sieve.is_new, drawn), most):
            yield from self.along(dialogue)

    def drawn(self, opening: Case, chance: random.Random) -> Dialogue:
        """A third play blindly. The others make headway, and try to end at a turn of their own."""
        is_blind, end = chance.random() < 1 / 3, chance.randint(1, 2 * self.turns)
        dialogue = Dialogue(opening)
        referee = self.referee_after(dialogue)
        while len(dialogue.moves) < self.turns and not (referee and referee.is_over):
            shown = referee.expected if referee else None
            best = None
            for _ in range(1 if is_blind or not referee else CHOICES):
                longer = Dialogue(opening, (*dialogue.moves, self.candidate(dialogue, chance)))
                after = self.referee_after(longer)
                wants_end = len(longer.moves) >= min(end, self.turns)
                merit = (after.is_over == wants_end, after.expected != shown) if after else ()
                if best is None or merit > best[0]:
                    best = merit, longer, after
                if all(merit):
                    break
            assert best
            _, dialogue, referee = best
        return dialogue

    def candidate(self, dialogue: Dialogue, chance: random.Random) -> Case:
        """Often with a number of the opening, which may be the secret, or with an awkward one."""
        assert self.move
        move = list(self.move.drawn(chance))
        for at, values in enumerate(self.move.values.values()):
            echoes = [number for number in dialogue.opening if is_among(number, values)]
            pool = chance.choice([[], [], self.awkward_moves[at], echoes])
            move[at] = chance.choice(pool) if pool else move[at]
        if len(move) == len(dialogue.opening) and chance.random() < 0.15:
            fits = map(is_among, dialogue.opening, self.move.values.values())
            return dialogue.opening if all(fits) else tuple(move)
        return tuple(move)

    @cached_property
    def awkward_moves(self) -> list[list[Figure]]:
        return [awkward(values) for values in self.move.values.values()] if self.move else []

    def simpler(self, dialogue: Dialogue) -> Iterator[Dialogue]:
        opening, moves = dialogue
        for count in range(len(moves)):
            yield Dialogue(opening, moves[:count])
        for at in range(len(moves)):
            yield Dialogue(opening, moves[:at] + moves[at + 1 :])
        for case in self.opening.simpler(opening):
            yield Dialogue(case, moves)
        for at, move in enumerate(moves):
            for case in self.move.simpler(move) if self.move else ():
                yield Dialogue(opening, (*moves[:at], case, *moves[at + 1 :]))
