"""The calculator guesses, and the player answers. An answer that no code fits is never keyed."""

from decimal import Decimal

from ..digits import short
from ..language import phrase
from ..logika.rules import Answer
from .driver import HOW_TO_ANSWER, THINK_OF_A_CODE, Event
from .keyed import KeyedDriver
from .protocol import BREAKER_KEYS, answer_keys
from .record import Row


class CodebreakerDriver(KeyedDriver):
    task, how = THINK_OF_A_CODE, HOW_TO_ANSWER
    opponent = phrase("The calculator guesses.")
    question = phrase("Blacks and whites?")
    victory = phrase("The calculator broke your code. Guesses: {count}.")

    def begin(self) -> str:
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
        elif self.can_take(text):
            return self.keys_for(answer_keys(answer))
        else:
            self.add_row(self.round.guess, answer, self.calc.state.steps)
        return ""

    def move_on_stack(self) -> str:
        m = self.calc.state
        return str(self.round.game.answer(f"{short(m.y)} {short(m.x)}") or "")

    def can_take(self, move: str) -> bool:
        self.think()
        answer = self.round.game.answer(move)
        return answer is not None and not self.conflict(
            [*self.round.history, (self.round.guess, answer)]
        )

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
