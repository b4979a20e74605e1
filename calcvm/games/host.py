"""Rounds in a row: a single game, or a match with its score."""

import random
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from ..asm.directives import BREAKER
from ..asm.program import Program
from ..calculator import Calculator
from ..formats.shelf import bundled_program
from ..language import tr
from ..logika.rules import answer_in
from . import coach
from .codebreaker import CodebreakerDriver
from .codemaker import CodemakerDriver, RelayDriver
from .driver import Driver, Event, MoveError, ProgramError
from .narrator import Narrator
from .paper import MessageDriver, SolverDriver
from .protocol import how_to_verify
from .record import Match, Round
from .start import USUAL_GAME, Start
from .words import code_in, stray_colour


class Host:
    def __init__(self, calc: Calculator, tell: Narrator) -> None:
        self.calc, self.tell, self.say = calc, tell, tell.say
        self.on_finish: Callable[[Round], None] = lambda round: None
        self.driver: Driver | None = None
        self.match: Match | None = None
        self.programs: dict[str, Program] = {}  # of this game or match: codemaker, breaker or both
        self.finished: Round | None = None  # the last one, to review
        self.coaching = False
        self.peeking = False
        self.dropped: Round | Match | None = None  # given up for a new one, not put aside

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

    def is_secret_next(self, guess: str) -> bool:
        """Whether this guess ends a round, after which a friend hides a code."""
        match, round = self.match, self.round
        if not (match and round and guess and match.opponent == "friend"):
            return False
        is_last = guess == round.secret or len(round.rows) + 1 == round.limit
        return is_last and len(match.costs) + 1 < match.rounds

    def seat(self, round: Round | None) -> Driver | None:
        if self.driver:
            self.calc.observers.remove(self.driver)
        self.driver = self.driver_for(round) if round else None
        if self.driver:
            self.calc.observers.append(self.driver)
        return self.driver

    def driver_for(self, round: Round) -> Driver:
        if round.mode == "codemaker":
            kind = RelayDriver if round.relayed else CodemakerDriver
            return kind(round, self.calc, self.programs["codemaker"])
        if round.mode == "breaker":
            return CodebreakerDriver(round, self.calc, self.programs["breaker"])
        return SolverDriver(round) if round.mode == "solver" else MessageDriver(round)

    @property
    def program(self) -> Program:
        """The one that the game or the match was started with."""
        own = self.programs.get("codemaker") or self.programs.get("breaker")
        return own or bundled_program(USUAL_GAME)

    def leave(self) -> None:
        self.seat(None)
        self.match, self.programs = None, {}

    def play(self, start: Start) -> None:
        start.check()
        self.match, self.finished = start.match, None
        self.programs = {"breaker" if start.program.game == BREAKER else "codemaker": start.program}
        self.programs |= {"breaker": start.rival} if start.rival else {}
        self.next_round(start)

    def set_peeking(self, is_on: bool) -> None:
        if is_on and self.hides_registers:
            self.note_help()
        self.peeking = is_on

    def cross_out(self, digit: str) -> None:
        """Or bring it back."""
        assert self.driver
        self.driver.round.crossed = "".join(sorted(set(self.driver.round.crossed) ^ {digit}))

    def give_up(self) -> None:
        assert self.driver
        self.driver.round.phase, self.driver.round.gave_up = "lost", True
        self.conclude(self.driver)

    def again(self, seed: str | None) -> Start:
        """The same game or match."""
        match = self.match
        start = Start(
            self.program,
            seed=seed,
            limit=self.round.limit if self.round else 0,
            by_message=isinstance(self.driver, MessageDriver),
        )
        if match:
            start.match = Match(match.game, match.opponent, match.rounds)
            start.rival = self.programs.get("breaker")
        return start

    def next_round(self, start: Start) -> None:
        match, round = self.match, self.new_round(start)
        if match:
            values = {"number": len(match.costs) + 1, "rounds": match.rounds}
            turn = self.tell.turn(match, round)
            self.tell.announce(tr("Round {number} of {rounds}. {turn}.", turn=turn, **values))
        self.peeking, driver = False, self.seat(round)
        if driver and (not match or len(match.costs) < (1 if match.opponent == "friend" else 2)):
            self.tell.opening(driver)
        self.begin()

    def new_round(self, start: Start) -> Round:
        match, name = self.match, start.program.game
        round = Round(name, limit=start.limit, relayed=start.relayed)
        rival = match.opponent if match and match.breaker else ""
        if name == BREAKER or rival == "calculator":
            round.name, round.mode = BREAKER, "breaker"
        elif rival == "solver" or start.by_message:
            round.mode = "message" if start.by_message else "solver"
        elif start.secret == "" or (match and match.opponent == "friend"):
            round.phase = "hiding"
        elif start.seed is not None and start.program.seed_label:
            round.seed = start.seed
        else:
            round.secret = code_in(start.secret or "") or round.game.draw(random.Random(start.seed))
        return round

    def begin(self) -> None:
        assert self.driver
        try:
            keys = self.driver.begin()
        except ProgramError:
            self.leave()
            raise
        if keys:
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
        guess = self.driver.guess_in(line)
        numeric = all(char.isnumeric() or char in " \t.,-" for char in guess)
        is_answer = self.driver.wants_answer and answer_in(line) is not None
        is_one = numeric or is_answer or bool(code_in(guess) or stray_colour(guess))
        return is_one and not (m.prefix or m.pending or m.programming)

    def move(self, line: str) -> str:
        """Returns the keys to press, if any."""
        assert self.driver
        driver, round, code = self.driver, self.driver.round, code_in(line)
        if round.is_over:
            raise MoveError(tr("This game is over. Type new for another, or review to look back."))
        if round.phase == "hiding":
            round.secret, round.phase = driver.read_code(code or line), "playing"
            self.begin()
            if self.match:
                self.tell.announce(f"{self.tell.turn(self.match, round)}.")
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
        if Event.WRONG_ANSWER in events:
            self.say(f"{tr('By the rules, that answer is wrong.')} {how_to_verify(self.program)}")
        if Event.ROW in events and round.is_over:
            self.conclude(driver)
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
        if self.match and self.is_unfinished:
            self.tell.announce(f"{self.tell.turn(self.match, self.driver.round)}.")
        if self.driver.round.phase == "playing":
            self.tell.opening(self.driver)
        self.tell.board(self.driver.round, len(self.driver.round.rows))
        self.tell.question(self.driver)
        self.ask_for_secret()

    def conclude(self, driver: Driver) -> None:
        round, match = driver.round, self.match
        self.finished = round
        self.tell.ending(driver, match)
        self.on_finish(round)
        if not match or match.over:
            self.say(tr("Type new for another game, or review to look back."))
            return
        match.costs.append(round.cost)
        self.tell.score(match)
        if match.over:
            self.tell.result(match)
        else:
            self.next_round(Start(self.program, limit=round.limit))

    def saved(self) -> dict[str, Any]:
        return {
            "round": self.round and self.round.saved(),
            "finished": self.finished and self.finished.saved(),
            "match": self.match and asdict(self.match),
            "programs": {part: program.saved() for part, program in self.programs.items()},
            "names": self.tell.names,
            "coaching": self.coaching,
            "peeking": self.peeking,
        }

    def restore(self, data: dict[str, Any]) -> None:
        self.finished = Round.restored(data["finished"])
        self.match = Match(**data["match"]) if data["match"] else None
        self.programs = {part: Program.restored(each) for part, each in data["programs"].items()}
        self.tell.names = list(data["names"])
        self.coaching, self.peeking = data["coaching"], data["peeking"]
        self.seat(Round.restored(data["round"]))
