"""The line being edited, which in a game is the move.

The prompt, the keypad and the palette all edit the same text. A move is either a code, such as
"11223", or the answer to the calculator's guess, such as "2.1" for two blacks and one white.

A digit after a stray F, K or x→П goes to the calculator, though the player may have meant it to
start a move. The draft therefore remembers it as a *spent digit*. If more digits follow on the
keypad, it is put in front of them, and is taken away again if the move proves whole without it.
"""

import re
from collections.abc import Callable

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document

from ...asm.keys import parse_keys
from ...games.words import parse_code_digits
from ...logika.rules import Answer, Game, parse_answer
from ...machine.keyboard import DIGIT_KEYS, KEY_CHS, KEY_CX, KEY_EE, KEY_ENTER, KEY_POINT
from ..editing import PromptHistory, SessionCompleter
from ..session import Session

HOLE = "_"  # stands for an empty hole that has a peg somewhere after it
DIGITS_AND_HOLES = re.compile(f"[0-9{HOLE}]*")  # such as 12_4


class Draft:
    """The text at the prompt. A secret goes into a buffer of its own, which has no history."""

    def __init__(
        self, session: Session, history: PromptHistory, is_masked: Callable[[], bool]
    ) -> None:
        """Start with two empty buffers. The secret one is used while `is_masked` returns True."""
        self.session = session
        self.is_masked = is_masked
        self.ordinary_buffer = Buffer(
            SessionCompleter(session), history=history, complete_while_typing=False, multiline=False
        )
        self.secret_buffer = Buffer(multiline=False)
        self.selected_hole: int | None = None  # the index for the next peg; None if unselected
        self.was_clicked = False  # the text was built with the palette or the keypad
        self.has_picked_colour = False  # from the palette, so the text is surely a move
        self.spent_digits = ""  # the calculator has just taken these, after a prefix

    @property
    def buffer(self) -> Buffer:
        """The buffer in use. Reading this also wipes the secret one when it is not in use."""
        if self.is_masked():
            return self.secret_buffer
        if self.secret_buffer.text:
            self.secret_buffer.reset()
        return self.ordinary_buffer

    @property
    def text(self) -> str:
        """The text of the buffer in use."""
        return self.buffer.text

    @property
    def game(self) -> Game | None:
        """The rules of the game in which a code or an answer is awaited, or None if none is."""
        question = self.session.question
        if question:
            return question.game
        round = self.session.host.round
        return round.game if round and not round.is_over else None

    @property
    def wants_answer(self) -> bool:
        """Whether the move awaited is an answer in pins, and not a guess or a secret."""
        question = self.session.question
        if question and question.take_move:
            return question.row_number != 0
        driver = self.session.host.driver
        return bool(driver and driver.wants_answer and not self.is_masked())

    @property
    def is_guess(self) -> bool:
        """Whether the move awaited is a guess, and not an answer or the player's own code."""
        question = self.session.question
        is_asked_for = question is not None and question.take_move is not None
        return not (self.wants_answer or self.is_masked() or is_asked_for)

    @property
    def pegs(self) -> str:
        """The text as digits and holes, such as "12_4", or "" if it is not a code.

        The names of colours become their digits, and spaces are dropped. Only the first line
        of a paste counts, since a later one may be a secret.
        """
        first_line, _, _ = self.text.partition("\n")
        digit_groups = []
        for text_between_holes in first_line.split(HOLE):
            digits = parse_code_digits(text_between_holes)
            is_unreadable = not digits and text_between_holes.strip()
            if is_unreadable:
                return ""
            digit_groups.append(digits)
        pegs = HOLE.join(digit_groups)
        return pegs if DIGITS_AND_HOLES.fullmatch(pegs) else ""

    @property
    def has_hole_to_fill(self) -> bool:
        """Whether a move is awaited, and a place in its code is selected or is a gap ("_")."""
        if not self.game:
            return False
        return self.selected_hole is not None or HOLE in self.pegs

    @property
    def is_complete_move(self) -> bool:
        """Whether the text is all of the awaited move: an answer with its point, or a full code."""
        game = self.game
        if not game:
            return False
        if self.wants_answer:
            return "." in self.text
        return len(self.pegs) == game.pegs

    @property
    def is_invalid_clicked_code(self) -> bool:
        """Whether the text is a code that was built peg by peg and that the game would refuse."""
        game = self.game
        if not game or self.wants_answer:
            return False
        return self.was_clicked and bool(game.fault(self.pegs))

    def set_clicked_text(self, text: str) -> None:
        """Replace the text, mark it as built by clicks, and select no hole."""
        self.buffer.document = Document(text)
        self.selected_hole = None
        self.was_clicked = True
        self.spent_digits = ""

    def clear(self) -> None:
        """Empty the text, and forget the selected hole and that anything was clicked."""
        self.buffer.reset()
        self.selected_hole = None
        self.was_clicked = False
        self.has_picked_colour = False
        self.spent_digits = ""

    def reuse_guess(self, guess: str) -> None:
        """Replace the text with an earlier guess, if a guess is awaited."""
        if self.game and self.is_guess:
            self.set_clicked_text(guess)

    def toggle_hole(self, hole: int) -> None:
        """Select the hole for the next peg, or unselect it if it is already selected."""
        self.selected_hole = None if hole == self.selected_hole else hole

    def put_peg(self, digit: str) -> None:
        """Put a peg into the selected hole, or else into the first empty one, if there is one."""
        assert self.game
        pegs = self.pegs.ljust(self.game.pegs, HOLE)
        if self.selected_hole is not None:
            hole = self.selected_hole
        elif HOLE in pegs:
            hole = pegs.index(HOLE)
        else:
            return
        new_pegs = pegs[:hole] + digit + pegs[hole + 1 :]
        self.set_clicked_text(new_pegs.rstrip(HOLE))

    def erase(self) -> None:
        """Remove the selected peg, or else the last one. An answer in pins is removed whole."""
        if self.selected_hole is not None:
            self.put_peg(HOLE)
        elif self.wants_answer:
            self.set_clicked_text("")
        else:
            self.set_clicked_text(self.pegs[:-1].rstrip(HOLE))

    def add_pins(self, blacks: int, whites: int) -> None:
        """Add pins to the answer, unless they would outnumber the holes.

        Adding none of either kind sets the answer to "no pins".
        """
        if not self.game:  # a question that takes yes or no is open
            return
        answer_so_far = parse_answer(self.text)
        means_no_pins = blacks == 0 and whites == 0
        if answer_so_far and not means_no_pins:
            blacks += answer_so_far.blacks
            whites += answer_so_far.whites
        if blacks + whites <= self.game.pegs:
            self.set_clicked_text(str(Answer(blacks, whites)))

    def apply_key(self, key: int) -> bool:
        """Edit the move with a key of the calculator, and return whether the key was used.

        A digit is added, the point or В↑ separates blacks from whites, and Сx clears the move.
        """
        may_take_separator = self.wants_answer and self.text_with_spent_digits.isdigit()
        if key in DIGIT_KEYS:
            self.add_digit(str(key))
        elif key in (KEY_POINT, KEY_ENTER) and may_take_separator:
            blacks = self.unspent_text or self.spent_digits
            self.set_clicked_text(blacks + ".")
        elif key == KEY_CX and self.text:
            self.clear()
        else:
            return False
        return True

    @property
    def text_with_spent_digits(self) -> str:
        """The text, which starts with any spent digits; or, while it is empty, those digits."""
        return self.text or self.spent_digits

    @property
    def unspent_text(self) -> str:
        """The text without the spent digits at its front."""
        return self.text.removeprefix(self.spent_digits)

    def add_digit(self, digit: str) -> None:
        """Add a digit of the keypad to the move, after any spent digits if there is room."""
        assert self.game
        spent_digits = self.spent_digits
        text = self.text_with_spent_digits
        is_code_full = not self.wants_answer and len(text) >= self.game.pegs
        if spent_digits and is_code_full:
            self.set_clicked_text(self.unspent_text + digit)
        elif spent_digits or self.wants_answer:
            self.set_clicked_text(text + digit)
            self.spent_digits = spent_digits
        else:
            self.put_peg(digit)

    def take_digits(self, next_key: int) -> list[int]:
        """Return the keys of the digits to press before `next_key`, which goes to the calculator.

        In a game, digits gather at the prompt as a move. If a key such as + comes next, they were
        meant for the calculator after all, and the draft is cleared, unless it has picked colours.
        If a digit comes next, it follows a prefix, and is remembered as spent.
        """
        if not self.game:
            return []
        if next_key in DIGIT_KEYS:
            self.spent_digits += "" if self.text else str(next_key)
            return []
        digits = self.unspent_text
        self.spent_digits = ""
        if self.has_picked_colour or not (digits.isascii() and digits.isdigit()):
            return []
        self.clear()
        return parse_keys(digits)

    def apply_key_to_number(self, key: int) -> None:
        """Edit a number with a digit, the point, ВП, /−/ or Сx. Other keys do nothing."""
        mantissa, exponent_mark, exponent = self.text.partition("e")
        if key in DIGIT_KEYS:
            self.set_clicked_text(self.text + str(key))
        elif key == KEY_POINT:
            self.set_clicked_text(self.text + ".")
        elif key == KEY_EE:
            self.set_clicked_text(f"{mantissa or 1}e")
        elif key == KEY_CHS and exponent_mark:
            self.set_clicked_text(f"{mantissa}e{negate_text(exponent)}")
        elif key == KEY_CHS:
            self.set_clicked_text(negate_text(mantissa))
        elif key == KEY_CX:
            self.clear()


def negate_text(number: str) -> str:
    """Return a number's text with a minus sign added or removed."""
    return number[1:] if number.startswith("-") else f"-{number}"
