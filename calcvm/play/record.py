"""A game in progress, as plain data that can be saved."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..logika.rules import GAMES, Answer, Game, History

GIVING_UP_COSTS = 15  # guesses in a match, at least: more than the calculator ever needs


class Row(NamedTuple):
    guess: str
    blacks: int
    whites: int
    time: int  # instructions run by then, so that stepping back can take the row away

    @property
    def answer(self) -> Answer:
        return Answer(self.blacks, self.whites)


@dataclass
class Round:
    name: str  # of the program: a game, or "breaker"
    phase: Literal["hiding", "playing", "won", "lost"] = "hiding"
    secret: str = ""  # only to show when the player gives up
    rows: list[Row] = field(default_factory=list)
    ready: int = -1  # the address at which the program waits for a move
    guess: str = ""  # the one being scored, or the one that the calculator has asked
    pins: list[int] = field(default_factory=list)  # the answer that the calculator is working on

    @property
    def calculator_breaks(self) -> bool:
        return self.name == "breaker"

    @property
    def game(self) -> Game:
        return GAMES["logika" if self.calculator_breaks else self.name]

    @property
    def history(self) -> History:
        return [(row.guess, row.answer) for row in self.rows]

    @property
    def cost(self) -> int:
        gave_up = self.phase == "lost" and not self.calculator_breaks
        return max(len(self.rows) + 1, GIVING_UP_COSTS) if gave_up else len(self.rows)


@dataclass
class Match:
    game: str
    opponent: str  # "friend" or "calculator"
    rounds: int
    costs: list[int] = field(default_factory=list)  # of each round so far

    @property
    def breaker(self) -> int:
        """Whose turn it is to guess: 0 or 1."""
        return len(self.costs) % 2

    @property
    def totals(self) -> tuple[int, int]:
        return sum(self.costs[0::2]), sum(self.costs[1::2])

    @property
    def over(self) -> bool:
        return len(self.costs) >= self.rounds
