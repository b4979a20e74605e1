"""The host, which runs a session's games: a single round, or a match of several with its score."""

import os
import random
import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from ..asm.directives import BREAKER
from ..asm.program import Program
from ..asm.spelling import KEY_NAMES
from ..calculator import Calculator
from ..formats.bundled import read_bundled_program
from ..language import tr
from ..logika.rules import parse_answer
from ..machine.keyboard import KEY_RS
from ..machine.state import State
from . import coach
from .codebreaker import CodebreakerDriver
from .codemaker import CodemakerDriver, RelayDriver
from .driver import Driver, Event, MoveError, ProgramError
from .narrator import Narrator
from .paper import MessageDriver, SolverDriver
from .protocol import how_to_verify
from .record import OPPONENT, Match, Mode, Round, is_friends_match
from .secrecy import Secrecy
from .start import DEFAULT_GAME, SECRET_TO_BE_TYPED, Start
from .words import find_unknown_colour, is_clearly_a_code, parse_code_digits

MOVE_PUNCTUATION = " \t.,-"  # what may stand between the digits of a guess or an answer
GAME_ID_LENGTH = 12  # hexadecimal digits
NO_GAME_ID = "0" * GAME_ID_LENGTH  # before the first game
MAX_OPERAND_LENGTH = 2  # the digits of an address
_TWO_COUNTS = re.compile("([0-9]) ENTER ([0-9])")  # the keys of blacks and whites


class Host:
    """Starts rounds, passes moves to the round's driver, and has the narrator tell the results."""

    def __init__(self, calc: Calculator, narrator: Narrator) -> None:
        self.calc = calc
        self.narrator = narrator
        self.say = narrator.say
        self.on_finish: Callable[[Round], None] = lambda round: None  # called as each round ends
        self.driver: Driver | None = None  # of the current round; None if no game is on
        self.match: Match | None = None
        self.programs: dict[str, Program] = {}  # by role: "codemaker", "breaker" or both
        self.finished_round: Round | None = None  # the last round that ended, for `review`
        self.coaching = False  # warn of a guess that cannot win
        self.secrecy = Secrecy(calc, lambda: self.driver, self.count_help)
        calc.observers.append(self.secrecy)
        self.game_id = NO_GAME_ID  # the same in every saved copy of one game or match

    # The state of play.

    @property
    def round(self) -> Round | None:
        """The current round, which may be over, or None if no game is on."""
        return self.driver.round if self.driver else None

    @property
    def round_id(self) -> str:
        """The game's id with the number of the round in play, which is 1 outside a match."""
        number = self.match.round_number if self.match else 1
        return f"{self.game_id}-{number}"

    @property
    def program(self) -> Program:
        """The program that the game or match was started with; without a game, the default one."""
        program = self.programs.get("codemaker") or self.programs.get("breaker")
        return program or read_bundled_program(DEFAULT_GAME)

    @property
    def is_unfinished(self) -> bool:
        """Whether there is a current round that is not over."""
        return self.round is not None and not self.round.is_over

    @property
    def wants_secret(self) -> bool:
        """Whether the next line is a secret code, which the front end must mask and not keep."""
        return self.round is not None and self.round.phase == "hiding"

    def is_secret_next(self, guess: str) -> bool:
        """Return whether the line after `guess` will be a secret code, in a match with a friend.

        That is so if the guess wins or uses up the last row, and the match has another round.
        """
        match = self.match
        round = self.round
        if match is None or match.opponent != "friend":
            return False
        if round is None or not guess:
            return False
        ends_round = guess == round.secret or round.is_at_limit(len(round.rows) + 1)
        return ends_round and match.round_number < match.rounds

    # Starting and leaving games.

    def play(self, start: Start) -> None:
        """Start a new game or match in place of any other. Raise CalcError for bad options."""
        start.check()
        self.game_id = os.urandom(GAME_ID_LENGTH // 2).hex()
        self.match = start.match
        self.finished_round = None
        role = "breaker" if start.is_breaker else "codemaker"
        self.programs = {role: start.program}
        if start.rival:
            self.programs["breaker"] = start.rival
        self.start_round(start)

    def options_for_replay(self, seed: str | None) -> Start:
        """Return the options for playing the current game or match afresh, with this seed.

        The program, the limit of rows, the players' roles and a match's opponent carry over. The
        secret does not: a player who gave it is asked for another, unless there is a seed.
        """
        is_relayed = isinstance(self.driver, RelayDriver)
        start = Start(
            self.program,
            secret=SECRET_TO_BE_TYPED if is_relayed and seed is None else None,
            seed=seed,
            relayed=is_relayed,
            limit=self.round.limit if self.round else 0,
            by_message=isinstance(self.driver, MessageDriver),
        )
        if match := self.match:
            start.match = Match(match.game, match.opponent, match.rounds)
            start.rival = self.programs.get("breaker")
        return start

    def leave(self) -> None:
        """Forget the current round, match and programs, without a message."""
        self.set_round(None)
        self.match = None
        self.programs = {}

    def start_round(self, start: Start) -> None:
        """Make a new round the current one, turn peeking off, and begin the round.

        It is announced if it is part of a match, and introduced if its mode of play is new.
        """
        round = self.create_round(start)
        if self.match:
            self.narrator.announce_round(self.match, round)
        self.secrecy.set_peeking(False)
        self.set_round(round)
        assert self.driver
        if self.needs_introduction():
            self.narrator.introduce(self.driver)
        self.begin_round()

    def needs_introduction(self) -> bool:
        """Return whether this round is a single game, or a match's first in its mode of play."""
        if self.match is None:
            return True
        # Friends both play against the codemaker. Against anyone else, two modes alternate.
        mode_count = 1 if is_friends_match(self.match) else 2
        return self.match.round_number <= mode_count

    def create_round(self, start: Start) -> Round:
        """Return a new round in the right mode; for a codemaker, with its secret arranged."""
        mode = self.choose_mode(start)
        name = BREAKER if mode == "breaker" else start.program.game
        round = Round(name, mode, limit=start.limit, relayed=start.relayed)
        if mode == "codemaker":
            self.arrange_secret(round, start)
        return round

    def choose_mode(self, start: Start) -> Mode:
        """Return the next round's mode of play, from the options and, in a match, the turn."""
        match = self.match
        guessing_opponent = None
        if match and match.guesser == OPPONENT:
            guessing_opponent = match.opponent
        if start.is_breaker or guessing_opponent == "calculator":
            return "breaker"
        if start.by_message:
            return "message"
        if guessing_opponent == "solver":
            return "solver"
        return "codemaker"

    def arrange_secret(self, round: Round, start: Start) -> None:
        """Settle where the round's secret comes from, by setting its phase, seed or secret.

        In order of preference: a player will type it; the program will draw it from the seed, if
        it can; it is given in `start`; or it is drawn here, from the seed if there is one.
        """
        if start.asks_for_secret or is_friends_match(self.match):
            round.phase = "hiding"
        elif start.seed is not None and start.program.seed_label:
            round.seed = start.seed
        elif given_secret := parse_code_digits(start.secret or ""):
            round.secret = given_secret
        else:
            round.secret = round.game.draw(random.Random(start.seed))

    def set_round(self, round: Round | None) -> None:
        """Replace the driver with a new one for `round`, or with none if `round` is None.

        The new driver takes the old one's place among the calculator's observers.
        """
        if self.driver:
            self.calc.observers.remove(self.driver)
        self.driver = self.create_driver(round) if round else None
        if self.driver:
            self.calc.observers.append(self.driver)

    def create_driver(self, round: Round) -> Driver:
        """Return a new driver for the round's mode of play."""
        if round.mode == "codemaker":
            driver_class = RelayDriver if round.relayed else CodemakerDriver
            return driver_class(round, self.calc, self.programs["codemaker"])
        if round.mode == "breaker":
            return CodebreakerDriver(round, self.calc, self.programs["breaker"])
        if round.mode == "solver":
            return SolverDriver(round)
        return MessageDriver(round)

    def begin_round(self) -> None:
        """Have the driver begin, show its opening keys, and ask for the secret if one is needed.

        If the program fails at its opening, leave the game and re-raise the ProgramError.
        """
        assert self.driver
        try:
            keys = self.driver.begin()
        except ProgramError:
            self.leave()
            raise
        if keys:
            self.narrator.show_keys(keys, self.calc.display)
        self.ask_for_secret_if_needed()

    def ask_for_secret_if_needed(self) -> None:
        """Print the request for a secret code if the round waits for one; to a friend, by name."""
        if not self.wants_secret:
            return
        if self.match and is_friends_match(self.match):
            name = self.narrator.opening_name(self.match, self.match.hider)
            self.say(tr("{name}, type your secret code. It will not be shown.", name=name))
        else:
            self.say(tr("Type your secret code. It will not be shown."))

    # What a player does in a round.

    def is_move(self, line: str) -> bool:
        """Return whether a typed line is meant as a move, valid or not, rather than as keys.

        An answer is a move when one is wanted, and so are digits or colours alone. While the
        calculator is in mid-entry, one or two digits that are no answer are keys instead, such as a
        register or an address. In mid-entry after the game has ended, every line is keys, so that
        a program can be keyed in.
        """
        driver = self.driver
        if driver is None:
            return False
        is_mid_entry = is_in_mid_entry(self.calc.state)
        if is_mid_entry and driver.round.is_over:
            return False
        if driver.wants_answer and parse_answer(line) is not None:
            return True
        if line in (".", ",", "-"):  # alone, each of these is a key
            return False
        if is_mid_entry and len(line) <= MAX_OPERAND_LENGTH:
            return False
        return looks_like_code(driver.guess_part(line))

    def move_spelled_by(self, keys: list[int]) -> str:
        """Return the valid move that these keys spell, as `11223 RS` and `2 ENTER 1 RS` do, or "".

        Such a line is a move in any state of the calculator, though program mode, say, would
        take its keys for something else.
        """
        driver = self.driver
        if driver is None or driver.round.phase != "playing" or keys[-1:] != [KEY_RS]:
            return ""
        game = driver.round.game
        names = [KEY_NAMES[key] for key in keys[:-1]]
        if driver.wants_answer:
            counts = _TWO_COUNTS.fullmatch(" ".join(names))
            answer = game.answer(" ".join(counts.groups())) if counts else None
            return "" if answer is None else str(answer)
        code = "".join(names)
        return "" if game.fault(code) else code

    def submit_move(self, line: str) -> str:
        """Take a typed move, and return the keys that the caller must press for it, or "".

        The line is the secret if the round waits for one. If the answers so far contradict each
        other and the line is a code, print which of them are wrong for that code. Raise MoveError
        if the game is over or the move is invalid.
        """
        assert self.driver
        driver = self.driver
        round = driver.round
        if round.is_over:
            raise MoveError(tr("This game is over. Type new for another, or review to look back."))
        if round.phase == "hiding":
            self.accept_secret(round, driver.read_code(line))
            return ""
        if driver.conflicting_rows() and is_clearly_a_code(round.game, line):
            self.check_answers(line)
            return ""
        return driver.submit_move(line)

    def check_answers(self, text: str) -> None:
        """Print which answers are wrong for a typed code. Raise MoveError if the code is invalid.

        If it is the player's own code, it stays on the board, and later answers are checked too.
        The guesser never gets it.
        """
        assert self.driver
        round = self.driver.round
        code = self.driver.read_code(text)
        if round.player_answers and not round.is_over:
            round.secret = code
        if round.rows or not round.player_answers:
            self.show_wrong_answers(round, code)
        else:
            self.say(tr("Your answers will be checked against that code."))

    def show_wrong_answers(self, round: Round, code: str) -> None:
        """Print each answer that is wrong for this code and how to correct it, or that none is."""
        for message in coach.describe_wrong_answers(round, code):
            self.say(message)
        is_own_code = code == round.secret and not round.is_over
        may_click = is_own_code and self.narrator.is_board_on_screen()
        if may_click and coach.rows_contradicting(code, round.rows):
            self.say(tr("Or click the row, which corrects it."))

    def accept_secret(self, round: Round, secret: str) -> None:
        """Store the secret that a player typed and begin the round; in a match, say who guesses."""
        round.secret = secret
        round.phase = "playing"
        self.secrecy.set_peeking(False)  # a peek before there was a secret has not been counted
        self.begin_round()
        if self.match:
            self.narrator.announce_turn(self.match, round)

    def give_up(self) -> None:
        """End the current round as lost by giving up, and go on as after any finished round."""
        assert self.driver
        self.driver.round.phase = "lost"
        self.driver.round.gave_up = True
        self.finish_round(self.driver)

    def toggle_crossed(self, digit: str) -> None:
        """Cross this colour out in the current round, or bring it back if it is crossed out."""
        assert self.driver
        round = self.driver.round
        crossed = set(round.crossed)
        if digit in crossed:
            crossed.remove(digit)
        else:
            crossed.add(digit)
        round.crossed = "".join(sorted(crossed))

    def count_help(self) -> None:
        """Count a hint, undo or glimpse in the score, if a person is guessing in a match."""
        round = self.round
        if self.match is None or round is None:
            return
        if round.phase == "playing" and not round.player_answers:
            self.match.helps[self.match.guesser] += 1

    # Telling what has happened.

    def advance_and_report(self) -> None:
        """Take the driver's events and tell them to the player, in a fixed order.

        If a row has ended the round, also finish it, which in a match starts the next round.
        """
        driver = self.driver
        if driver is None:
            return
        events = driver.take_events()
        board_changed = Event.BOARD_CHANGED in events
        if Event.RESTORED in events:
            self.say(tr("The calculator is put back: the game so far was keyed in again."))
        if Event.LONE_ZERO in events:
            self.say(tr("0 is read as one white pin. No pins at all is 0.0."))
        if board_changed:
            self.report_board(driver.round)
        if Event.WRONG_ANSWER in events:
            self.say(f"{tr('By the rules, that answer is wrong.')} {how_to_verify(self.program)}")
        if board_changed and driver.round.is_over:
            self.finish_round(driver)
        elif board_changed or Event.QUESTION in events:
            self.narrator.ask_for_answer(driver)
        if Event.DISTURBED in events:
            self.say(tr("Those keys have disturbed the game. Your next move will put it back."))

    def report_board(self, round: Round) -> None:
        """Print the board, then any answer to send to a friend, and any warning about the move."""
        self.narrator.show_board(round)
        if not round.rows:
            return
        if round.relayed:
            self.say(tr("Send back: {row}", row=round.rows[-1].answer.message))
        has_own_code = round.player_answers and round.secret
        if has_own_code and coach.rows_contradicting(round.secret, round.rows):
            self.show_wrong_answers(round, round.secret)
        is_player_guessing = not round.player_answers and not round.is_over
        if self.coaching and is_player_guessing:
            warning = coach.warning_for_last_guess(round)
            if warning:
                self.say(warning)

    def show_recap(self) -> None:
        """Print where things stand: any match's score, the task, all rows, and what is awaited."""
        assert self.driver
        round = self.driver.round
        if self.match:
            self.narrator.show_score(self.match)
            if not round.is_over:
                self.narrator.announce_turn(self.match, round)
        if round.phase == "playing":
            self.narrator.introduce(self.driver)
        self.narrator.show_board(round, rows=len(round.rows))
        self.narrator.ask_for_answer(self.driver)
        self.ask_for_secret_if_needed()

    def finish_round(self, driver: Driver) -> None:
        """Announce the end of the round, keep it for review, and call `on_finish`.

        In a match, add the round to the score, and start the next round or announce the winner.
        """
        round = driver.round
        match = self.match
        self.finished_round = round
        self.narrator.announce_end_of_round(driver, match)
        self.on_finish(round)
        if match is None or match.is_over:
            self.say(tr("Type new for another game, or review to look back."))
            return
        match.costs.append(round.cost)
        self.narrator.show_score(match)
        if match.is_over:
            self.narrator.announce_winner(match)
        else:
            self.start_round(Start(self.program, limit=round.limit))

    # Saving.

    def saved(self) -> dict[str, Any]:
        """Return the rounds, the match, the programs and the players' settings as data for JSON."""
        return {
            "id": self.game_id,
            "round": self.round.saved() if self.round else None,
            "finished": self.finished_round.saved() if self.finished_round else None,
            "match": asdict(self.match) if self.match else None,
            "programs": {role: program.saved() for role, program in self.programs.items()},
            "names": self.narrator.names,
            "coaching": self.coaching,
            "peeking": self.secrecy.is_peeking,
        }

    def restore(self, data: dict[str, Any]) -> None:
        """Replace the host's state with data from `saved`, and give the round a new driver."""
        self.game_id = bytes.fromhex(data["id"]).hex()  # it names files, so it must be no path
        self.finished_round = Round.restored(data["finished"])
        self.match = Match(**data["match"]) if data["match"] else None
        self.programs = {
            role: Program.restored(program) for role, program in data["programs"].items()
        }
        self.narrator.names = list(data["names"])
        self.coaching = data["coaching"]
        self.secrecy.is_peeking = data["peeking"]
        self.set_round(Round.restored(data["round"]))


def is_in_mid_entry(m: State) -> bool:
    """Return whether a digit would now follow F or K, be an operand, or go into the program."""
    return bool(m.prefix or m.pending or m.programming)


def looks_like_code(text: str) -> bool:
    """Return whether the text is only digits and punctuation (or is empty), or names a colour.

    Text that names a colour counts even if it has other words, which may be misspelt colours.
    """
    if all(char.isnumeric() or char in MOVE_PUNCTUATION for char in text):
        return True
    return bool(parse_code_digits(text) or find_unknown_colour(text))
