"""The drivers of rounds in which a player types the answers and no calculator takes part."""

from ..language import phrase
from ..logika.rules import Answer
from .driver import HOW_TO_ANSWER, THINK_OF_A_CODE, Driver, Event
from .record import Row
from .words import is_clearly_a_code


class PaperDriver(Driver):
    """A round without the calculator. The guess that waits for its answer is in `round.guess`."""

    def record_answer(self, text: str) -> None:
        """Add a row with the waiting guess and this typed answer, and clear that guess.

        While the rows contradict each other, replace the last row's answer instead.
        """
        answer = self.read_answer(text)
        if self.conflicting_rows():
            self.correct_answer(len(self.round.rows), answer)
            return
        guess = self.round.guess
        self.round.guess = ""
        self.add_row(guess, answer)

    def correct_answer(self, number: int, answer: Answer) -> None:
        """Correct the answer in row `number` (from 1), and drop the guess that was waiting.

        A winning answer removes the later rows. The correction may end the round.
        """
        round = self.round
        guess = round.rows[number - 1].guess
        round.rows[number - 1] = Row(guess, answer.blacks, answer.whites)
        if answer == round.game.win:
            del round.rows[number:]
        round.guess = ""
        self.events.append(Event.BOARD_CHANGED)
        self.end_round_if_decided()


class SolverDriver(PaperDriver):
    """The reference solver breaks the player's code."""

    task_phrase = THINK_OF_A_CODE
    opponent_phrase = phrase("The solver guesses. It is the reference engine, not the calculator.")
    how_to_play_phrase = HOW_TO_ANSWER
    question_phrase = phrase("Blacks and whites?")
    victory_phrase = phrase("The solver broke your code. Guesses: {count:|}.")
    prepares_guess_slowly = True

    def begin(self) -> str:
        """Queue the question about the solver's first guess, and return "" for no keys."""
        self.events.append(Event.QUESTION)
        return ""

    def prepare_guess(self) -> None:
        """Put the solver's next guess in `round.guess`, if the round is in play and needs one."""
        from ..logika.solver import solve  # numpy takes a moment to load

        round = self.round
        if round.phase == "playing" and not round.guess and not self.conflicting_rows():
            history = round.history
            guess = solve(round.game, history).guess
            if round.history == history:  # after an interrupt, the rows may have changed meanwhile
                round.guess = guess

    def submit_move(self, text: str) -> str:
        """Record a typed answer to the solver's guess, and return "" for no keys."""
        self.prepare_guess()
        self.record_answer(text)
        return ""

    def undo(self) -> None:
        """Take back the last row, so that its guess waits for an answer again."""
        self.round.guess = self.round.rows[-1].guess
        super().undo()


class MessageDriver(PaperDriver):
    """The player guesses, and types the answers that a friend sends back."""

    task_phrase = phrase("Break your friend's code: {pegs} digits, {first}-{last}, {repeats}.")
    how_to_play_phrase = phrase(
        "Type a guess, like {example}, and send it. Then type the answer that comes back."
    )
    question_phrase = phrase("Send it. What is the answer?")

    @property
    def has_moves(self) -> bool:
        """Whether there is a row, or a guess that waits for its answer, to take back."""
        return bool(self.round.rows or self.round.guess)

    @property
    def wants_answer(self) -> bool:
        """Whether an answer comes next: a guess waits for one, or the rows conflict."""
        return bool(self.round.guess or self.conflicting_rows())

    def guess_part(self, line: str) -> str:
        """Return the line up to any "=", since a move may be written GUESS=ANSWER."""
        guess, _, _ = line.partition("=")
        return guess

    def submit_move(self, text: str) -> str:
        """Record a typed guess, answer or GUESS=ANSWER, and return "" for no keys.

        A guess alone queues the question about its answer, and replaces any guess that was waiting.
        While the rows contradict each other, only the answer is used, to correct the last row.
        """
        guess, equals_sign, answer_text = text.partition("=")
        has_guess = bool(equals_sign) or is_clearly_a_code(self.round.game, text)
        answers_waiting_guess = bool(self.round.guess) and not has_guess
        if self.conflicting_rows() or answers_waiting_guess:
            self.record_answer(answer_text or text)
            return ""
        self.round.guess = self.read_code(guess.strip())
        if equals_sign:
            self.record_answer(answer_text)
        else:
            self.events.append(Event.QUESTION)
        return ""

    def undo(self) -> None:
        """Take back the guess that waits for its answer or, if there is none, the last row."""
        if self.round.guess:
            self.round.guess = ""
        else:
            super().undo()
