"""A game in progress, as plain data. The names of the fields are a saved format."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..logika.rules import Answer, Game, History
from .protocol import game_of

MIN_COST_OF_LOSS = 15  # guesses in a match: more than the calculator ever needs
OPPONENT = 1  # the number of the second player in a match

# Who plays against the person at the keyboard.
Mode = Literal[
    "codemaker",  # the calculator, which has the secret
    "breaker",  # the calculator, which guesses
    "solver",  # the reference solver, which guesses
    "message",  # a distant friend, who has the secret
]
Phase = Literal["hiding", "playing", "won", "lost"]  # "hiding": a player has yet to type the secret


class Row(NamedTuple):
    """One guess on the board, with its answer."""

    guess: str
    blacks: int
    whites: int
    time: int = 0  # instructions run by then, so that stepping back can take the row away

    @property
    def answer(self) -> Answer:
        return Answer(self.blacks, self.whites)


@dataclass
class Round:
    """The breaking of one code: a single game, or one round of a match."""

    name: str  # as on the program's .game line
    mode: Mode = "codemaker"
    phase: Phase = "playing"
    secret: str = ""  # to key in, and to show at the end; "" if only a person knows it
    seed: str = ""  # if the calculator drew the secret itself
    rows: list[Row] = field(default_factory=list)
    guess: str = ""  # the one that waits for its answer
    pins: list[int] = field(default_factory=list)  # [blacks, whites] while the calculator runs
    limit: int = 0  # of rows; 0 for none
    relayed: bool = False  # the guesses come from a friend, who needs the answers sent back
    gave_up: bool = False
    counted: bool = False  # it has been added to the statistics
    nudges: int = 0  # given so far
    crossed: str = ""  # the digits of the colours that the player has crossed out

    @property
    def player_answers(self) -> bool:
        """Whether the calculator or the solver guesses, and the player gives the answers."""
        return self.mode in ("breaker", "solver")

    @property
    def game(self) -> Game:
        """The variant that is played, looked up by the round's name."""
        return game_of(self.name)

    @property
    def history(self) -> History:
        """The rows as (guess, answer) pairs, as the solver takes them."""
        return [(row.guess, row.answer) for row in self.rows]

    @property
    def is_over(self) -> bool:
        """Whether the round has been won or lost."""
        return self.phase in ("won", "lost")

    def is_at_limit(self, row_count: int) -> bool:
        """Return whether the round has a limit of rows, and `row_count` is exactly that limit."""
        has_limit = self.limit != 0
        return has_limit and row_count == self.limit

    @property
    def cost(self) -> int:
        """The guesses that the round adds to the guesser's total in a match.

        That is its number of rows. A lost round costs one more, and at least MIN_COST_OF_LOSS,
        unless it was the answering player who gave up.
        """
        answerer_gave_up = self.gave_up and self.player_answers
        if self.phase == "lost" and not answerer_gave_up:
            return max(len(self.rows) + 1, MIN_COST_OF_LOSS)
        return len(self.rows)

    def saved(self) -> dict[str, Any]:
        """Return the round's fields as a dict for JSON."""
        # `asdict` would copy each row deeply, which slows a long game.
        return vars(self) | {"rows": list(self.rows)}

    @classmethod
    def restored(cls, data: dict[str, Any] | None) -> "Round | None":
        """Rebuild a round from the data of `saved`, or return None if there is no data."""
        if not data:
            return None
        round = cls(**data)
        round.rows = [Row(*row) for row in data["rows"]]
        return round


@dataclass
class Match:
    """A series of rounds in which two players take turns to guess. Fewer guesses in all win.

    Player 0 is the person at the keyboard, who guesses first. Player 1 is the opponent.
    """

    game: str
    opponent: str  # "friend", "calculator" or "solver"
    rounds: int = 2
    costs: list[int] = field(default_factory=list)  # in guesses, of each finished round
    helps: list[int] = field(default_factory=lambda: [0, 0])  # hints and peeks, by player

    @property
    def round_number(self) -> int:
        """The number of the round in play, counted from 1."""
        return len(self.costs) + 1

    @property
    def guesser(self) -> int:
        """The player whose turn it is to guess, 0 or 1; after the match, the last one who did."""
        return (min(self.round_number, self.rounds) - 1) % 2

    @property
    def hider(self) -> int:
        """The player whose turn it is to hide the code: 0 or 1."""
        return 1 - self.guesser

    @property
    def totals(self) -> tuple[int, int]:
        """The two players' totals of guesses, over the alternate rounds in which each guessed."""
        first_player_costs = self.costs[0::2]
        second_player_costs = self.costs[1::2]
        return sum(first_player_costs), sum(second_player_costs)

    @property
    def is_over(self) -> bool:
        """Whether all the rounds have been played."""
        return len(self.costs) >= self.rounds


def is_friends_match(match: Match | None) -> bool:
    """Return whether this is a match, and one between two people at one keyboard."""
    return match is not None and match.opponent == "friend"
