"""A question that the session has asked, and that the next line answers."""

from collections.abc import Callable
from typing import NamedTuple

from ..logika.rules import Game
from .vocabulary import Action, Work


class Question(NamedTuple):
    """What each answer does. A line that nothing here takes means no, and is handled as usual."""

    actions: dict[str, Action]  # by the answer's word
    # Gets a code or an answer in pins, and raises CalcError if it is invalid.
    take_move: Callable[[str], None] | None = None
    game: Game | None = None  # whose code or pins those are
    is_secret: bool = False  # the code is never shown or kept
    row_number: int = 0  # of the row whose pins are asked for; 0 if a code is
    take_number: Callable[[str], Work] | None = None  # gets any other line that is no command
    on_abandon: Action | None = None  # is run if a command comes in place of the answer

    def is_declined_by(self, word: str) -> bool:
        """Return whether this English word means no. An empty line does, except for a secret."""
        return word == "no" or (word == "" and not self.is_secret)
