"""The options of a new game, and which of them go together."""

import os
import re
from dataclasses import dataclass

from ..asm.directives import BREAKER
from ..asm.program import Program
from ..errors import CalcError, did_you_mean, quoted
from ..files import bundled
from ..formats.reader import read_program
from ..formats.shelf import bundled_name, bundled_program, spoken_name
from ..language import tr
from .challenge import read_token
from .protocol import game_of
from .record import Match
from .words import code_in

USUAL_GAME = "logika"
OPPONENTS = ("friend", "calculator", "solver")


@dataclass
class Start:
    """How a game or a match begins."""

    program: Program
    match: Match | None = None
    secret: str | None = None  # empty for one that a player will type unseen
    seed: str | None = None
    limit: int = 0
    by_message: bool = False
    relayed: bool = False
    rival: Program | None = None  # the breaker, in a match against the calculator

    def check(self) -> None:
        match, chosen = self.match, self.secret is not None or self.seed is not None
        game, is_breaker = game_of(self.program.game), self.program.game == BREAKER
        typed = is_breaker or self.by_message or (match and match.opponent == "friend")
        if self.secret is not None and self.seed is not None:
            raise CalcError(tr("give a secret or a seed, not both"))
        if typed and chosen:
            raise CalcError(tr("in this game a player thinks of the code; give no secret or seed"))
        if self.by_message and (match or is_breaker):
            raise CalcError(tr("a game by message is one game, in which you guess"))
        if match and (is_breaker or (self.rival and game != game_of(BREAKER))):
            raise CalcError(
                tr("a match is played at a codemaker's game; against the calculator, at logika")
            )
        if match and match.rounds % 2:
            raise CalcError(tr("a fair match has an even number of rounds"))
        if self.secret:
            game.check(code_in(self.secret) or self.secret)
        if self.seed is not None and not re.fullmatch(
            r"(?=.*[1-9])[0-9]{1,20}([.,][0-9]{1,7})?", self.seed
        ):
            message = tr("{word} is not a seed", word=quoted(self.seed))
            raise CalcError(message, tr("give a number above 1, like 1984"))


def bundled_games() -> list[str]:
    return [name for name in bundled() if bundled_program(name).game]


def game_program(word: str, model: str | None = None) -> Program:
    """A bundled program, or else a file. `model` is for a file."""
    if name := bundled_name(word):
        program = bundled_program(name)
    elif os.path.lexists(word):
        program = read_program(word, model)
    else:
        names = list(map(spoken_name, bundled_games()))
        known = tr("the games are {names}", names=", ".join(names))
        message = tr("{word} is not a game or a file", word=quoted(word))
        raise CalcError(message, did_you_mean(word, names, known))
    if not program.game:
        message = tr("{word} has no .game line, so it has no board", word=quoted(word))
        raise CalcError(message, tr("load it on the calculator, or add a line like .game logika"))
    return program


def match_start(program: Program, who: str, rounds: int = 2, model: str | None = None) -> Start:
    """`who` is one of OPPONENTS, or a breaker program for the calculator to run."""
    if who in OPPONENTS:
        rival = bundled_program(BREAKER) if who == "calculator" else None
        return Start(program, Match(program.game, who, rounds), rival=rival)
    rival = game_program(who, model) if bundled_name(who) or os.path.lexists(who) else None
    if not rival or rival.game != BREAKER:
        raise CalcError(tr("the opponent is friend, calculator, solver, or a breaker program"))
    return Start(program, Match(program.game, "calculator", rounds), rival=rival)


def challenge_start(token: str) -> Start:
    name, secret = read_token(token)
    return Start(bundled_program(name), secret=secret)
