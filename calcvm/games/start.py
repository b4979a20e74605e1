"""The options of a new game, which of them go together, and finding the game's program."""

import os
import re
from dataclasses import dataclass

from ..asm.directives import BREAKER
from ..asm.program import Program
from ..errors import CalcError, did_you_mean, quoted
from ..files import bundled_programs
from ..formats.bundled import read_bundled_program
from ..formats.bundled_names import find_bundled_name, localized_program_name
from ..formats.reader import read_program
from ..language import tr
from ..logika.rules import GAMES
from .challenge import read_token
from .protocol import game_of
from .record import Match, is_friends_match
from .words import parse_code_digits

DEFAULT_GAME = "logika"
SECRET_TO_BE_TYPED = ""  # as a Start's secret: the player will type the code, masked
OPPONENTS = ("friend", "calculator", "solver")
_SEED = re.compile(r"(?=.*[1-9])[0-9]{1,20}([.,][0-9]{1,7})?")  # 1984 or 37.45, but not zero


@dataclass
class Start:
    """The options with which a game or a match begins."""

    program: Program
    match: Match | None = None
    secret: str | None = None  # a code, SECRET_TO_BE_TYPED, or None to draw one
    seed: str | None = None  # from which to draw the secret
    limit: int = 0  # of rows; 0 for none
    by_message: bool = False  # a distant friend has the secret, and sends the answers
    relayed: bool = False  # a distant friend guesses, and is sent the answers
    rival: Program | None = None  # the breaker program, in a match against the calculator

    @property
    def is_breaker(self) -> bool:
        """Whether the program is a codebreaker, and not a codemaker."""
        return self.program.game == BREAKER

    @property
    def asks_for_secret(self) -> bool:
        """Whether a player is to type the secret when the round begins."""
        return self.secret == SECRET_TO_BE_TYPED

    def check(self) -> None:
        """Raise CalcError if the options do not go together, or the secret or seed is invalid."""
        self.check_source_of_secret()
        if self.by_message and (self.match or self.is_breaker):
            raise CalcError(tr("a game by message is one game, in which you guess"))
        if self.match:
            self.check_match(self.match)
        if self.secret:
            game_of(self.program.game).check(parse_code_digits(self.secret) or self.secret)
        if self.seed is not None and not _SEED.fullmatch(self.seed):
            message = tr("{word} is not a seed", word=quoted(self.seed))
            raise CalcError(message, tr("give a number above 1, like 1984"))

    def check_source_of_secret(self) -> None:
        """Raise CalcError if both a secret and a seed are given, or one that cannot be used.

        Neither can be used where a player picks the code: against a breaker program, by message,
        or in a match with a friend.
        """
        has_secret = self.secret is not None
        has_seed = self.seed is not None
        if has_secret and has_seed:
            raise CalcError(tr("give a secret or a seed, not both"))
        player_picks_code = self.is_breaker or self.by_message or is_friends_match(self.match)
        if player_picks_code and (has_secret or has_seed):
            raise CalcError(tr("in this game a player thinks of the code; give no secret or seed"))

    def check_match(self, match: Match) -> None:
        """Raise CalcError if the program does not suit this match, or if its rounds are odd.

        The program must be a codemaker. If the calculator is the opponent, it must play logika,
        which is the only game that breaker programs play.
        """
        is_against_calculator = self.rival is not None
        is_game_that_breakers_play = game_of(self.program.game) == game_of(BREAKER)
        if self.is_breaker or (is_against_calculator and not is_game_that_breakers_play):
            raise CalcError(
                tr("a match is played at a codemaker's game; against the calculator, at logika")
            )
        if match.rounds % 2 != 0:
            raise CalcError(tr("a fair match has an even number of rounds"))


def games_easiest_first() -> list[str]:
    """Return the games' names by their number of codes, and then the breaker's.

    Each is also the name of a bundled program.
    """
    return [*sorted(GAMES, key=lambda name: GAMES[name].size), BREAKER]


def editions_of(game_name: str) -> list[str]:
    """Return the other bundled programs that play this game, such as logika-fast for logika.

    They are known by their names, since assembling them all would hold up the start page.
    """
    others = [name for name in bundled_programs() if name not in GAMES]
    return [name for name in others if name.startswith(f"{game_name}-")]


def bundled_games() -> list[str]:
    """Return the names of the bundled programs that have a .game line."""
    return [name for game in games_easiest_first() for name in (game, *editions_of(game))]


def find_game_program(word: str, model: str | None = None) -> Program:
    """Return the bundled game program that `word` names, or else read it from that path.

    `model` applies only to a file. Raise CalcError if there is no such program, or if it has no
    .game line.
    """
    if name := find_bundled_name(word):
        program = read_bundled_program(name)
    elif os.path.lexists(word):
        program = read_program(word, model)
    else:
        names = list(map(localized_program_name, bundled_games()))
        all_names = tr("the games are {names}", names=", ".join(names))
        message = tr("{word} is not a game or a file", word=quoted(word))
        raise CalcError(message, did_you_mean(word, names, all_names))
    if not program.game:
        message = tr("{word} has no .game line, so it has no board", word=quoted(word))
        raise CalcError(message, tr("load it on the calculator, or add a line like .game logika"))
    return program


def start_for_match(program: Program, who: str, rounds: int = 2, model: str | None = None) -> Start:
    """Return the options for a match at the game of `program` against `who`.

    `who` is one of OPPONENTS, or the name or path of a breaker program for the calculator to run.
    """
    if who in OPPONENTS:
        opponent = who
        rival = read_bundled_program(BREAKER) if who == "calculator" else None
    else:
        opponent = "calculator"
        rival = read_opponent_program(who, model)
    return Start(program, Match(program.game, opponent, rounds), rival=rival)


def read_opponent_program(word: str, model: str | None) -> Program:
    """Return the breaker program with this bundled name or path. Raise CalcError if it is none."""
    if find_bundled_name(word) or os.path.lexists(word):
        program = find_game_program(word, model)
        if program.game == BREAKER:
            return program
    raise CalcError(tr("the opponent is friend, calculator, solver, or a breaker program"))


def start_for_challenge(token: str) -> Start:
    """Return the options for playing the game and the secret that a challenge token holds."""
    name, secret = read_token(token)
    return Start(read_bundled_program(name), secret=secret)
