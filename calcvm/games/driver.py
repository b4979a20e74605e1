"""A driver turns moves into keys, and what comes back into rows and events.

No driver scores a guess. Every pin comes from a calculator's display, or from a player.
"""

from enum import Enum, auto
from functools import lru_cache

from ..calculator import Observer
from ..errors import CalcError, quoted
from ..language import phrase, tr
from ..logika.rules import Answer, Game, History, answer_in
from .record import Round, Row
from .words import code_in, colour_list, stray_colour

THINK_OF_A_CODE = phrase("Think of a code: {pegs} digits, {first}-{last}, {repeats}.")
HOW_TO_ANSWER = phrase("Type how many blacks and whites: 2.1 is two black pins and one white.")


class Event(Enum):
    ROW = auto()  # the board has changed
    QUESTION = auto()  # a guess waits for its answer
    DISTURBED = auto()
    PUT_BACK = auto()
    LONE_ZERO = auto()
    WRONG_ANSWER = auto()  # from the program, by the rules


class Driver(Observer):
    """Each mode of play is a kind of driver, which has that mode's words and rules."""

    task = phrase("Break the hidden code: {pegs} digits, {first}-{last}, {repeats}.")
    opponent = ""
    how = phrase("Type a guess, like {example}. Or: rules, hint, give up, new, help, quit.")
    question = ""  # about a guess that waits for its answer
    victory = phrase("You broke the code! Guesses: {count:|}.")
    trusts_answers = False  # they come from a calculator, so none needs correcting
    thinks_slowly = False

    def __init__(self, round: Round) -> None:
        self.round = round
        self.events: list[Event] = []

    @property
    def wants_answer(self) -> bool:
        return self.round.player_answers

    @property
    def has_moves(self) -> bool:
        return bool(self.round.rows)

    def guess_in(self, line: str) -> str:
        """The part of a line that would be a code."""
        return line

    def move_in_place_of(self, key: int) -> str:
        """The move that this key is meant to start, if the calculator cannot take it as it is."""
        return ""

    def begin(self) -> str:
        """Returns the keys that it pressed, as a player may see them."""
        return ""

    def move(self, text: str) -> str:
        """Returns the keys to press, if any. Raises MoveError if the text is no move."""
        raise NotImplementedError

    def reading(self) -> str:
        """What the indicator says, if it shows the game's number."""
        return ""

    def why_refused(self) -> str:
        """For ЕГГОГ, if it is the program's answer to a move."""
        return ""

    def think(self) -> None:
        """Slow work that must come before the next question."""

    def take_events(self) -> list[Event]:
        events, self.events = self.events, []
        return events

    def undo(self) -> None:
        self.round.rows.pop()
        self.round.phase = "playing"

    def rewind(self) -> None:
        """The debugger has stepped back."""

    def fix(self, number: int, answer: Answer) -> None:
        raise CalcError(tr("the calculator gave these answers, so there is nothing to correct"))

    def conflict(self, history: History | None = None) -> list[int]:
        """The rows of a player's answers that no code fits, if there are any."""
        if self.trusts_answers:
            return []
        history = self.round.history if history is None else history
        return conflict_in(self.round.game, tuple(history)) if history else []

    def add_row(self, guess: str, answer: Answer, time: int = 0) -> None:
        self.round.rows.append(Row(guess, *answer, time))
        self.judge()

    def judge(self) -> None:
        round = self.round
        self.events.append(Event.ROW)
        if round.rows and not self.conflict():
            if round.rows[-1].answer == round.game.win:
                round.phase = "won"
            elif len(round.rows) == round.limit:
                round.phase = "lost"

    def read_code(self, code: str) -> str:
        return valid_code(self.round.game, code)

    def read_answer(self, text: str) -> Answer:
        answer = self.round.game.answer(text)
        if answer_in(text) is None:
            raise MoveError(tr("That is not an answer. Two black pins and one white are 2.1."))
        if answer is None:
            raise MoveError(tr("No guess earns that. Count the pins again."))
        if text.strip() == "0":
            self.events.append(Event.LONE_ZERO)
        return answer


def valid_code(game: Game, text: str) -> str:
    code = code_in(text) or text
    if word := stray_colour(text):
        values = {"word": quoted(word), "colours": colour_list(game)}
        raise MoveError(tr("{word} is not a colour here: {colours}.", **values))
    if fault := game.fault(code):
        raise MoveError(tr(fault, **game.facts))
    return code


@lru_cache(maxsize=64)
def conflict_in(game: Game, history: tuple[tuple[str, Answer], ...]) -> list[int]:
    from ..logika.solver import conflict  # numpy takes a moment

    return conflict(game, list(history))


class MoveError(CalcError):
    """A slip in play, which is told as a sentence and not as an error."""


class ProgramError(MoveError):
    """The program does not follow the protocol."""
