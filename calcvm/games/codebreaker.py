"""The driver of rounds in which the calculator guesses and the player answers.

An answer that no code fits goes on the board, where it can be corrected, but never to the program.
"""

from ..calculator import NO_STOP
from ..digits import format_short
from ..language import phrase, tr
from ..logika.rules import Answer
from .driver import HOW_TO_ANSWER, THINK_OF_A_CODE, Event
from .protocol import BREAKER_KEYS, DisplayValue, answer_keys, format_display_value
from .record import Row
from .twin import CalculatorDriver


class CodebreakerDriver(CalculatorDriver):
    """The calculator guesses. A move is an answer; a pending one is in `round.pins`."""

    task_phrase = THINK_OF_A_CODE
    opponent_phrase = phrase("The calculator guesses.")
    how_to_play_phrase = HOW_TO_ANSWER
    question_phrase = phrase("Blacks and whites?")
    victory_phrase = phrase("The calculator broke your code. Guesses: {count:|}.")

    def begin(self) -> str:
        """Run the program to its first guess, queue the question, and return the opening keys.

        The twin runs it, and the player's calculator gets the twin's program and state. Raise
        ProgramError if the program does not show a valid code.
        """
        value = self.catch_up_twin().value
        if not self.is_valid_guess(value):
            raise self.program_error(value)
        self.restore_from_twin()
        self.prepare_guess()
        self.events.append(Event.QUESTION)
        return BREAKER_KEYS

    def is_valid_guess(self, value: DisplayValue) -> bool:
        """Return whether a value on display is a valid code in this game."""
        return not self.round.game.fault(format_display_value(value))

    @property
    def move_count(self) -> int:
        """The number of answers that the program has been given.

        That is one for each row, except that a last answer which no code fits was never keyed in.
        """
        row_count = len(self.round.rows)
        return row_count - 1 if self.conflicting_rows() else row_count

    def keys_of_move(self, number: int) -> str:
        """Return the keys of the answer in row `number`, or for 0 those that start the program."""
        if number == 0:
            return BREAKER_KEYS
        return answer_keys(self.round.rows[number - 1].answer)

    def prepare_guess(self) -> None:
        """Copy the program's current guess from the twin's X into `round.guess`."""
        self.round.guess = format_short(self.catch_up_twin().calc.state.x)

    def submit_move(self, text: str) -> str:
        """Take a typed answer, prepare the calculator, and return the keys to press for it.

        Two kinds of answer need no keys, and return "". While the rows conflict, an answer replaces
        the last one. An answer that no code fits only goes on the board. Raise MoveError if the
        text is not an answer, or if the program fails on it.
        """
        answer = self.read_answer(text)
        if self.conflicting_rows():
            self.correct_answer(len(self.round.rows), answer)
            return ""
        self.prepare_guess()
        if not self.fits_earlier_rows(answer):
            self.add_row(self.round.guess, answer, time=self.calc.state.steps)
            return ""
        keys = answer_keys(answer)
        if not self.can_play(str(answer)):
            raise self.program_error(self.try_next_move(keys).value)
        self.prepare_for_move(str(answer))
        return keys

    def move_on_stack(self) -> str:
        """Return the answer on the stack (blacks in Y, whites in X) as "2.1", or "" if invalid."""
        m = self.calc.state
        answer = self.round.game.answer(f"{format_short(m.y)} {format_short(m.x)}")
        return "" if answer is None else str(answer)

    def fits_earlier_rows(self, answer: Answer) -> bool:
        """Return whether some code fits all the rows so far, and this answer to `round.guess`."""
        history = [*self.round.history, (self.round.guess, answer)]
        return not self.conflicting_rows(history)

    def can_play(self, move: str) -> bool:
        """Return whether this answer fits the earlier rows, and the twin then shows a valid guess.

        After a winning answer, the twin need only stop. This also brings `round.guess` up to date.
        """
        game = self.round.game
        answer = game.answer(move)
        if answer is None:
            return False
        self.prepare_guess()
        if not self.fits_earlier_rows(answer):
            return False
        value = self.try_next_move(answer_keys(answer)).value
        if answer == game.win:
            return value != NO_STOP
        return self.is_valid_guess(value)

    def explain_display_in_play(self) -> str:
        """Return a caption which says that the number on display is the calculator's guess."""
        return tr("{value}: the calculator's guess", value=format_short(self.calc.state.x))

    def set_pending_move(self, move: str) -> None:
        """Store the answer that the calculator is working on in `round.pins`; "" clears it."""
        answer = self.round.game.answer(move)
        self.round.pins = [] if answer is None else [answer.blacks, answer.whites]

    def pending_keys(self) -> str:
        """Return the keys of the pending answer, or "" if there is none."""
        return answer_keys(Answer(*self.round.pins)) if self.round.pins else ""

    def record_pending_move(self, value: DisplayValue) -> None:
        """Add a row with the current guess and the pending answer, and store the next guess."""
        self.add_row(self.round.guess, Answer(*self.round.pins), time=self.calc.state.steps)
        self.prepare_guess()

    def reopen_row(self, row: Row) -> None:
        """After `row` is removed, restore `round.guess`, and make the row's answer pending again.

        If the program cannot be given that answer, no move is pending.
        """
        self.prepare_guess()
        move = str(row.answer)
        self.set_pending_move(move if self.can_play(move) else "")

    def correct_answer(self, number: int, answer: Answer) -> None:
        """Correct the answer in row `number` (from 1), and replay the round from its start.

        The board is emptied. Then, for as long as the program makes a guess that was answered
        before, it gets that answer as a new row. The replay also ends with the round, or at an
        answer that no code fits. The player's calculator is put in the resulting state.
        """
        round = self.round
        answers_by_guess = dict(round.history)
        answers_by_guess[round.rows[number - 1].guess] = answer
        round.rows = []
        self.prepare_guess()
        while (
            round.phase == "playing"
            and round.guess in answers_by_guess
            and not self.conflicting_rows()
        ):
            self.add_row(round.guess, answers_by_guess.pop(round.guess))
            self.prepare_guess()
        self.restore_from_twin()
