"""The calculator guesses, and the player answers. An answer that no code fits is never keyed."""

from decimal import Decimal

from ..calculator import NO_STOP
from ..digits import short
from ..language import phrase, tr
from ..logika.rules import Answer
from .driver import HOW_TO_ANSWER, THINK_OF_A_CODE, Event
from .keyed import KeyedDriver
from .protocol import BREAKER_KEYS, answer_keys, shown_text
from .record import Row


class CodebreakerDriver(KeyedDriver):
    task, how = THINK_OF_A_CODE, HOW_TO_ANSWER
    opponent = phrase("The calculator guesses.")
    question = phrase("Blacks and whites?")
    victory = phrase("The calculator broke your code. Guesses: {count:|}.")

    def begin(self) -> str:
        if self.round.game.fault(shown_text(value := self.untouched().value)):
            raise self.broken(value)
        self.put_back()
        self.think()
        self.events.append(Event.QUESTION)
        return BREAKER_KEYS

    @property
    def moves(self) -> int:
        return len(self.round.rows) - bool(self.conflict())

    def line(self, number: int) -> str:
        return answer_keys(self.round.rows[number - 1].answer) if number else BREAKER_KEYS

    def think(self) -> None:
        self.round.guess = short(self.right.x)

    def move(self, text: str) -> str:
        answer = self.read_answer(text)
        if self.conflict():
            self.fix(len(self.round.rows), answer)
        elif self.fits(answer):
            if not self.can_take(str(answer)):
                raise self.broken(self.tried(answer_keys(answer)))
            return self.keys_for(answer_keys(answer))
        else:
            self.add_row(self.round.guess, answer, self.calc.state.steps)
        return ""

    def move_on_stack(self) -> str:
        m = self.calc.state
        return str(self.round.game.answer(f"{short(m.y)} {short(m.x)}") or "")

    def fits(self, answer: Answer) -> bool:
        self.think()
        return not self.conflict([*self.round.history, (self.round.guess, answer)])

    def can_take(self, move: str) -> bool:
        answer = self.round.game.answer(move)
        if answer is None or not self.fits(answer):
            return False
        value, game = self.tried(answer_keys(answer)), self.round.game
        return value != NO_STOP if answer == game.win else not game.fault(shown_text(value))

    def reading(self) -> str:
        values = {"value": short(self.calc.state.x), "count": len(self.round.rows)}
        if not self.shows_the_game:
            return ""
        if self.round.phase == "won":
            return tr("{value}: won in {count:guess|guesses}", **values)
        return tr("{value}: the calculator's guess", **values)

    def set_pending(self, move: str) -> None:
        self.round.pins = list(self.round.game.answer(move) or [])

    def pending_keys(self) -> str:
        return answer_keys(Answer(*self.round.pins)) if self.round.pins else ""

    def scored(self, value: Decimal | str) -> None:
        self.add_row(self.round.guess, Answer(*self.round.pins), self.calc.state.steps)
        self.think()

    def reopen(self, row: Row) -> None:
        self.think()
        self.set_pending(str(row.answer) if self.can_take(str(row.answer)) else "")

    def fix(self, number: int, answer: Answer) -> None:
        """Start the program again, and repeat the answers for as long as it repeats its guesses."""
        round = self.round
        answers = dict(round.history) | {round.rows[number - 1].guess: answer}
        round.rows = []
        self.think()
        while round.phase == "playing" and round.guess in answers and not self.conflict():
            self.add_row(round.guess, answers.pop(round.guess))
            self.think()
        self.put_back()
