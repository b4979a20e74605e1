"""The options of a new game, and which of them go together."""

import re
from dataclasses import dataclass

from ..errors import CalcError, quoted
from ..language import tr
from .protocol import game_of
from .record import Match
from .words import code_in


@dataclass
class Start:
    """How a game or a match begins."""

    name: str = "logika"
    match: Match | None = None
    secret: str | None = None  # empty for one that a player will type unseen
    seed: str | None = None
    limit: int = 0
    by_message: bool = False
    relayed: bool = False

    def check(self) -> None:
        match, chosen = self.match, self.secret is not None or self.seed is not None
        typed = self.name == "breaker" or self.by_message or (match and match.opponent == "friend")
        if self.secret is not None and self.seed is not None:
            raise CalcError(tr("give a secret or a seed, not both"))
        if typed and chosen:
            raise CalcError(tr("in this game a player thinks of the code; give no secret or seed"))
        if self.by_message and (match or self.name == "breaker"):
            raise CalcError(tr("a game by message is one game, in which you guess"))
        if match and (
            self.name == "breaker" or (match.opponent == "calculator" and self.name != "logika")
        ):
            raise CalcError(
                tr("a match is played at a codemaker's game; against the calculator, at logika")
            )
        if match and match.rounds % 2:
            raise CalcError(tr("a fair match has an even number of rounds"))
        if self.secret:
            game_of(self.name).check(code_in(self.secret) or self.secret)
        if self.seed is not None and not re.fullmatch(
            r"(?=.*[1-9])[0-9]{1,20}([.,][0-9]{1,7})?", self.seed
        ):
            message = tr("{word} is not a seed", word=quoted(self.seed))
            raise CalcError(message, tr("give a number above 1, like 1984"))
