"""Games in which a player gives the answers and no calculator takes part."""

from ..language import phrase
from ..logika.rules import Answer
from .driver import HOW_TO_ANSWER, THINK_OF_A_CODE, Driver, Event
from .record import Row
from .words import code_in


class PaperDriver(Driver):
    def answer(self, text: str) -> None:
        """While the answers contradict each other, a new one replaces the last."""
        answer = self.read_answer(text)
        if self.conflict():
            self.fix(len(self.round.rows), answer)
        else:
            guess, self.round.guess = self.round.guess, ""
            self.add_row(guess, answer)

    def fix(self, number: int, answer: Answer) -> None:
        round = self.round
        round.rows[number - 1] = Row(round.rows[number - 1].guess, *answer)
        if answer == round.game.win:
            del round.rows[number:]
        round.guess = ""
        self.judge()


class SolverDriver(PaperDriver):
    """The reference solver breaks the player's code."""

    task, how = THINK_OF_A_CODE, HOW_TO_ANSWER
    opponent = phrase("The solver guesses. It is the reference engine, not the calculator.")
    question = phrase("Blacks and whites?")
    victory = phrase("The solver broke your code. Guesses: {count:|}.")
    thinks_slowly = True

    def begin(self) -> str:
        self.events.append(Event.QUESTION)
        return ""

    def think(self) -> None:
        from ..logika.solver import solve

        round = self.round
        if round.phase == "playing" and not round.guess and not self.conflict():
            round.guess = solve(round.game, round.history).guess

    def move(self, text: str) -> str:
        self.think()
        self.answer(text)
        return ""

    def undo(self) -> None:
        self.round.guess = self.round.rows[-1].guess
        super().undo()


class MessageDriver(PaperDriver):
    """The player guesses, and types the answers that a friend sends back."""

    task = phrase("Break your friend's code: {pegs} digits, {first}-{last}, {repeats}.")
    how = phrase("Type a guess, like {example}, and send it. Then type the answer that comes back.")
    question = phrase("Send it. What is the answer?")

    @property
    def has_moves(self) -> bool:
        return bool(self.round.rows or self.round.guess)

    def guess_in(self, line: str) -> str:
        return line.partition("=")[0]

    @property
    def wants_answer(self) -> bool:
        return bool(self.round.guess or self.conflict())

    def move(self, text: str) -> str:
        round, (guess, equals, pins) = self.round, text.partition("=")
        another_guess = not round.game.fault(code_in(text)) and round.game.answer(text) is None
        if self.conflict() or (round.guess and not equals and not another_guess):
            self.answer(pins or text)
            return ""
        round.guess = self.read_code(guess.strip())
        if equals:
            self.answer(pins)
        else:
            self.events.append(Event.QUESTION)
        return ""

    def undo(self) -> None:
        if not self.round.guess:
            super().undo()
        self.round.guess = ""
