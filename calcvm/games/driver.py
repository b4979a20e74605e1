"""The base class of the drivers. A driver turns moves into keys, and results into rows and events.

No driver supplies the pins of a row. They come from a calculator's display, or from a player.
"""

import re
from enum import Enum, auto
from functools import lru_cache

from ..calculator import Observer
from ..errors import CalcError, quoted
from ..language import phrase, tr
from ..logika.rules import Answer, Game, History, parse_answer
from .record import Round, Row
from .words import find_unknown_colour, list_colours, parse_code_digits

THINK_OF_A_CODE = phrase("Think of a code: {pegs} digits, {first}-{last}, {repeats}.")
HOW_TO_ANSWER = phrase("Type how many blacks and whites: 2.1 is two black pins and one white.")

# A count with б and no other count. The letter starts both бык and белый.
_BULLS_OR_WHITES = re.compile(r"[^0-9]*[1-9]\s*[бБ]\b[^0-9]*")


class MoveError(CalcError):
    """A mistake in play. It is shown as a plain sentence, and not as an error."""


class ProgramError(MoveError):
    """The game program does not follow the protocol."""


class Event(Enum):
    """Something that has happened in a round, which the host has yet to tell the player."""

    BOARD_CHANGED = auto()  # a row was added or corrected
    QUESTION = auto()  # a guess waits for its answer
    DISTURBED = auto()  # the player's keys have spoilt the calculator's state
    RESTORED = auto()  # that state has been repaired
    LONE_ZERO = auto()  # the answer "0" was read as one white pin
    WRONG_ANSWER = auto()  # the program's pins break the rules


class Driver(Observer):
    """Plays one round. Each mode of play is a subclass, with that mode's phrases and rules."""

    # The narrator's phrases for this mode. An empty one is not said.
    task_phrase = phrase("Break the hidden code: {pegs} digits, {first}-{last}, {repeats}.")
    opponent_phrase = ""
    how_to_play_phrase = phrase(
        "Type a guess, like {example}. Or: rules, hint, give up, new, help, quit."
    )
    question_phrase = ""  # follows a guess that waits for its answer
    victory_phrase = phrase("You broke the code! Guesses: {count:|}.")

    trusts_answers = False  # True if they come from a calculator, so that none needs correcting
    prepares_guess_slowly = False  # True if preparing a guess should be done in the background

    def __init__(self, round: Round) -> None:
        self.round = round
        self.events: list[Event] = []  # queued until the host takes them
        self.submitted_move = ""  # for the board to draw, from before its keys until its end

    @property
    def wants_answer(self) -> bool:
        """Whether the player's next move is an answer, and not a guess."""
        return self.round.player_answers

    @property
    def has_moves(self) -> bool:
        """Whether the round has a move that could be taken back."""
        return bool(self.round.rows)

    @property
    def is_working_on_move(self) -> bool:
        """Whether the calculator has been given a move, and has not finished it: by default, no."""
        return False

    @property
    def is_disturbed(self) -> bool:
        """Whether keys have changed what the game's program would do next: by default, no."""
        return False

    # What the modes do differently.

    def begin(self) -> str:
        """Start the round, and return the opening keys to show the player.

        By default there is nothing to do, and no keys.
        """
        return ""

    def submit_move(self, text: str) -> str:
        """Take a typed move, and return the keys that the caller must press for it, or "".

        Each subclass implements this, and raises MoveError if the text is not a valid move.
        """
        raise NotImplementedError

    def guess_part(self, line: str) -> str:
        """Return the part of a typed line that would hold a guess: by default, all of it."""
        return line

    def move_in_place_of(self, key: int) -> str:
        """Return a move to submit instead of pressing `key`, or by default "" to press the key."""
        return ""

    def explain_display(self) -> str:
        """Return a caption that says what the display means in the game: by default, ""."""
        return ""

    def why_refused(self) -> str:
        """Return why the program has answered a move with ЕГГОГ: by default "", for no reason."""
        return ""

    def prepare_guess(self) -> None:
        """Work out the next guess for the player to answer. By default, do nothing."""

    def undo(self) -> None:
        """Take back the last row, and put the round in play again."""
        self.round.rows.pop()
        self.round.phase = "playing"

    def rewind(self) -> None:
        """Take back the moves that the debugger has stepped back over. By default, do nothing."""

    def correct_answer(self, number: int, answer: Answer) -> None:
        """Correct the answer in row `number`. Modes with typed answers implement this."""
        raise NotImplementedError

    # What the modes share.

    def take_events(self) -> list[Event]:
        """Return the queued events, and empty the queue."""
        events = self.events
        self.events = []
        return events

    def conflicting_rows(self, history: History | None = None) -> list[int]:
        """Return the numbers (from 1) of rows whose answers no code fits together, or [].

        `history` is the round's own by default. Answers from a calculator are not checked.
        """
        if self.trusts_answers:
            return []
        if history is None:
            history = self.round.history
        if not history:
            return []
        return conflicting_rows_in(self.round.game, tuple(history))

    def add_row(self, guess: str, answer: Answer, time: int = 0) -> None:
        """Add a row to the board, queue the event for it, and end the round if the row does so.

        `time` is the calculator's count of instructions at that moment. It is left at 0 for a row
        that stepping back in the debugger cannot remove.
        """
        self.round.rows.append(Row(guess, answer.blacks, answer.whites, time))
        self.events.append(Event.BOARD_CHANGED)
        self.end_round_if_decided()

    def end_round_if_decided(self) -> None:
        """Mark the round as won if its last row wins, or as lost if it has run out of rows.

        A round whose answers contradict each other stays in play, so that they can be corrected.
        """
        round = self.round
        if not round.rows or self.conflicting_rows():
            return
        if round.rows[-1].answer == round.game.win:
            round.phase = "won"
        elif round.is_at_limit(len(round.rows)):
            round.phase = "lost"

    def read_code(self, code: str) -> str:
        """Return the digits of a typed code. Raise MoveError if it is invalid in this game."""
        return parse_valid_code(self.round.game, code)

    def read_answer(self, text: str) -> Answer:
        """Parse a typed answer. Raise MoveError if it is none, is ambiguous or cannot be earned.

        A lone 0 means one white pin, and queues an event so that the player is told this.
        """
        if parse_answer(text) is None:
            raise MoveError(tr("That is not an answer. Two black pins and one white are 2.1."))
        if self.round.name == "bulls-cows" and _BULLS_OR_WHITES.fullmatch(text):
            raise MoveError(tr("That may mean bulls or whites. Two bulls are 2.0, two cows 0.2."))
        answer = self.round.game.answer(text)
        if answer is None:
            raise MoveError(tr("No guess earns that. Count the pins again."))
        if text.strip() == "0":
            self.events.append(Event.LONE_ZERO)
        return answer


def parse_valid_code(game: Game, text: str) -> str:
    """Return the digits of a code typed as digits or colours' names. Raise MoveError if invalid."""
    if word := find_unknown_colour(text):
        colours = list_colours(game)
        raise MoveError(
            tr("{word} is not a colour here: {colours}.", word=quoted(word), colours=colours)
        )
    code = parse_code_digits(text) or text
    if fault := game.fault(code):
        raise MoveError(tr(fault, **game.facts))
    return code


def describe_conflict(row_numbers: list[int]) -> str:
    """Return the sentence which says that no code fits the answers in these rows."""
    if len(row_numbers) == 1:
        return tr("No code gives that answer in row {row}.", row=row_numbers[0])
    return tr("No code fits these rows together: {rows}.", rows=", ".join(map(str, row_numbers)))


@lru_cache(maxsize=64)
def conflicting_rows_in(game: Game, history: tuple[tuple[str, Answer], ...]) -> list[int]:
    """Return the numbers (from 1) of rows that no code fits together, or []. Results are cached."""
    from ..logika.solver import find_conflicting_rows  # numpy takes a moment to load

    return find_conflicting_rows(game, list(history))
