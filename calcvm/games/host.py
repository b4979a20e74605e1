"""Rounds in a row: a single game, or a match with its score."""

import random
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from ..calculator import Calculator
from ..errors import CalcError, quoted
from ..language import tr
from . import coach
from .board import Line
from .codebreaker import CodebreakerDriver
from .codemaker import CodemakerDriver
from .driver import Driver, Event, MoveError
from .keyed import KeyedDriver, program_for
from .narrator import Narrator
from .paper import MessageDriver, SolverDriver
from .protocol import game_of
from .record import Match, Round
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


class Host:
    def __init__(self, calc: Calculator, say: Callable[[Line | str], None]) -> None:
        self.calc, self.say, self.tell = calc, say, Narrator(say)
        self.driver: Driver | None = None
        self.match: Match | None = None
        self.finished: Round | None = None  # the last one, to review
        self.coaching = False
        self.peeking = False
        self.was_dropped = False  # the last game was given up for a new one, not put aside
        self.on_finish: Callable[[Round], None] = lambda round: None

    @property
    def round(self) -> Round | None:
        return self.driver.round if self.driver else None

    @property
    def is_unfinished(self) -> bool:
        return self.round is not None and not self.round.is_over

    @property
    def wants_secret(self) -> bool:
        """The next line must be typed unseen, and kept nowhere."""
        return self.round is not None and self.round.phase == "hiding"

    @property
    def hides_registers(self) -> bool:
        round = self.round
        return bool(round and round.secret and round.phase == "playing" and not self.peeking)

    def seat(self, round: Round | None) -> Driver | None:
        if self.driver:
            self.calc.observers.remove(self.driver)
        self.driver = driver_for(round, self.calc) if round else None
        if self.driver:
            self.calc.observers.insert(0, self.driver)
        return self.driver

    def leave(self) -> None:
        self.seat(None)
        self.match = None

    def play(self, start: Start) -> None:
        start.check()
        self.match, self.finished = start.match, None
        self.next_round(start)

    def again(self, seed: str | None) -> Start:
        """The same game or match."""
        round, match = self.round or Round("logika"), self.match
        start = Start(round.name, seed=seed, limit=round.limit, by_message=round.mode == "message")
        if match:
            start.name, start.match = match.game, Match(match.game, match.opponent, match.rounds)
        return start

    def next_round(self, start: Start) -> None:
        match, round = self.match, self.new_round(start)
        if match:
            values = {"number": len(match.costs) + 1, "rounds": match.rounds}
            name = self.tell.players(match)[match.breaker]
            self.tell.announce(
                tr("Round {number} of {rounds}. Codebreaker: {name}.", name=name, **values)
            )
        if not match or len(match.costs) < (1 if match.opponent == "friend" else 2):
            self.tell.opening(round)
        self.peeking = False
        self.seat(round)
        self.begin()

    def new_round(self, start: Start) -> Round:
        match, round = self.match, Round(start.name, limit=start.limit, relayed=start.relayed)
        rival = match.opponent if match and match.breaker else ""
        if start.name == "breaker" or rival == "calculator":
            round.name, round.mode = "breaker", "breaker"
        elif rival == "solver" or start.by_message:
            round.mode = "message" if start.by_message else "solver"
        elif start.secret == "" or (match and match.opponent == "friend"):
            round.phase = "hiding"
        elif start.seed is not None and program_for(start.name).seed_label:
            round.seed = start.seed
        else:
            round.secret = code_in(start.secret or "") or round.game.draw(random.Random(start.seed))
        return round

    def begin(self) -> None:
        assert self.driver
        if keys := self.driver.begin():
            self.tell.keys(keys, self.calc.display)
        self.ask_for_secret()

    def ask_for_secret(self) -> None:
        if self.match and self.wants_secret:
            maker = self.tell.players(self.match)[1 - self.match.breaker]
            self.say(tr("{name}, type your secret code. It will not be shown.", name=maker))
        elif self.wants_secret:
            self.say(tr("Type your secret code. It will not be shown."))

    def is_move(self, line: str) -> bool:
        """Digits or colours alone are a move, unless the calculator is waiting for one of them."""
        m = self.calc.state
        if not self.driver or line in (".", ",") or (line == "-" and not self.driver.wants_answer):
            return False
        guess = line.partition("=")[0] if self.driver.round.mode == "message" else line
        numeric = all(char.isnumeric() or char in " \t.,-" for char in guess)
        return (numeric or bool(code_in(guess))) and not (m.prefix or m.pending or m.programming)

    def move(self, line: str) -> str:
        """Returns the keys to press, if any."""
        assert self.driver
        driver, round, code = self.driver, self.driver.round, code_in(line)
        if round.is_over:
            raise MoveError(tr("This game is over. Type new for another, or review to look back."))
        if round.phase == "hiding":
            round.secret, round.phase = driver.read_code(code or line), "playing"
            self.begin()
        elif driver.conflict() and not round.game.fault(code) and not round.game.answer(line):
            for slip in coach.slips(round, code):
                self.say(slip)
        else:
            return driver.move(line)
        return ""

    def note_help(self) -> None:
        """A hint or a peek in a match goes into the score."""
        round = self.round
        if self.match and round and round.phase == "playing" and not round.player_answers:
            self.match.helps[self.match.breaker] += 1

    def report(self) -> None:
        """Tell what has happened since the last time."""
        if not self.driver:
            return
        driver, round, events = self.driver, self.driver.round, self.driver.take_events()
        if Event.PUT_BACK in events:
            self.say(tr("The calculator is put back: the game so far was keyed in again."))
        if Event.LONE_ZERO in events:
            self.say(tr("0 is read as one white pin. No pins at all is 0.0."))
        if Event.ROW in events:
            self.report_row(round)
        if Event.ROW in events and round.is_over:
            self.conclude(round)
        elif Event.ROW in events or Event.QUESTION in events:
            self.tell.question(driver)
        if Event.DISTURBED in events:
            self.say(tr("Those keys have disturbed the game. Your next move will put it back."))

    def report_row(self, round: Round) -> None:
        self.tell.board(round)
        if round.relayed and round.rows:
            self.say(tr("Send back: {row}", row=round.rows[-1].answer.message))
        if self.coaching and round.rows and not round.player_answers and not round.is_over:
            for line in coach.warning(round):
                self.say(line)

    def recap(self) -> None:
        """Where things stand, for a player who comes back."""
        assert self.driver
        if self.match:
            self.tell.score(self.match)
        if self.driver.round.phase == "playing":
            self.tell.opening(self.driver.round)
        self.tell.board(self.driver.round)
        self.tell.question(self.driver)
        self.ask_for_secret()

    def conclude(self, round: Round) -> None:
        self.finished, match = round, self.match
        self.tell.ending(round)
        self.on_finish(round)
        if not match or match.over:
            self.say(tr("Type new for another game, or review to look back."))
            return
        match.costs.append(round.cost)
        self.tell.score(match)
        if match.over:
            self.tell.result(match)
        else:
            self.next_round(Start(match.game, limit=round.limit))

    def saved(self) -> dict[str, Any]:
        return {
            "round": self.round and asdict(self.round),
            "finished": self.finished and asdict(self.finished),
            "match": self.match and asdict(self.match),
            "names": self.tell.names,
            "coaching": self.coaching,
            "peeking": self.peeking,
        }

    def restore(self, data: dict[str, Any]) -> None:
        self.finished = Round.restored(data["finished"])
        self.match = Match(**data["match"]) if data["match"] else None
        self.tell.names = list(data["names"])
        self.coaching, self.peeking = data["coaching"], data["peeking"]
        if isinstance(driver := self.seat(Round.restored(data["round"])), KeyedDriver):
            driver.told = True  # if it was disturbed, the next move says so


def driver_for(round: Round, calc: Calculator) -> Driver:
    if round.mode == "codemaker":
        return CodemakerDriver(round, calc)
    if round.mode == "breaker":
        return CodebreakerDriver(round, calc)
    return SolverDriver(round) if round.mode == "solver" else MessageDriver(round)
