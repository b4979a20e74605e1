"""A game in progress, as plain data that can be saved."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from ..logika.rules import Answer, Game, History
from .protocol import game_of

GIVING_UP_COSTS = 15  # guesses in a match, at least: more than the calculator ever needs

# Who plays against the person at the keyboard: the calculator, with a secret or with guesses;
# the reference solver; or a distant friend, who has the secret.
Mode = Literal["codemaker", "breaker", "solver", "message"]


class Row(NamedTuple):
    guess: str
    blacks: int
    whites: int
    time: int = 0  # instructions run by then, so that stepping back can take the row away

    @property
    def answer(self) -> Answer:
        return Answer(self.blacks, self.whites)


@dataclass
class Round:
    name: str  # as on the program's .game line
    mode: Mode = "codemaker"
    phase: Literal["hiding", "playing", "won", "lost"] = "playing"
    secret: str = ""  # to key in, and to show at the end
    seed: str = ""  # if the calculator drew the secret itself
    rows: list[Row] = field(default_factory=list)
    guess: str = ""  # the one that waits for its answer
    pins: list[int] = field(default_factory=list)  # the answer that the calculator is working on
    limit: int = 0  # of rows, if there is one
    relayed: bool = False  # the guesses come from a friend, who needs the answers sent back
    gave_up: bool = False
    counted: bool = False  # in the statistics
    nudges: int = 0
    crossed: str = ""  # colours that the player has ruled out

    @property
    def player_answers(self) -> bool:
        return self.mode in ("breaker", "solver")

    @property
    def game(self) -> Game:
        return game_of(self.name)

    @property
    def history(self) -> History:
        return [(row.guess, row.answer) for row in self.rows]

    @property
    def is_over(self) -> bool:
        return self.phase in ("won", "lost")

    @property
    def cost(self) -> int:
        """A player who stops answering does not make the guesser pay for it."""
        if self.phase == "lost" and not (self.gave_up and self.player_answers):
            return max(len(self.rows) + 1, GIVING_UP_COSTS)
        return len(self.rows)

    def saved(self) -> dict[str, Any]:
        """Not asdict, whose deep copy of the rows would slow a long game."""
        return vars(self) | {"rows": list(self.rows)}

    @classmethod
    def restored(cls, data: dict[str, Any] | None) -> "Round | None":
        return replace(cls(**data), rows=[Row(*row) for row in data["rows"]]) if data else None


@dataclass
class Match:
    game: str
    opponent: str  # "friend", "calculator" or "solver"
    rounds: int = 2
    costs: list[int] = field(default_factory=list)  # of each round so far
    helps: list[int] = field(default_factory=lambda: [0, 0])  # hints and peeks, by player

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
