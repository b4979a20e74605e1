"""The move that is being made. The prompt, the keypad and the palette all edit its one line."""

import re
from collections.abc import Callable

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document

from ...games.words import code_in
from ...logika.rules import Answer, Game, answer_in
from ...machine.keyboard import KEY_CX, KEY_ENTER, KEY_POINT
from ..editing import KeptHistory, Suggestions
from ..session import Session

HOLE = "_"  # where no peg stands yet, before a later one


class Draft:
    """A secret has a buffer of its own, with no history, which is emptied once it is not wanted."""

    def __init__(
        self, session: Session, history: KeptHistory, is_unseen: Callable[[], bool]
    ) -> None:
        self.session, self.is_unseen = session, is_unseen
        self.open = Buffer(
            Suggestions(session), history=history, complete_while_typing=False, multiline=False
        )
        self.unseen = Buffer(multiline=False)
        self.chosen: int | None = None  # the hole that the next peg goes into
        self.was_clicked = False

    @property
    def buffer(self) -> Buffer:
        if self.is_unseen():
            return self.unseen
        if self.unseen.text:
            self.unseen.reset()
        return self.open

    @property
    def text(self) -> str:
        return self.buffer.text

    @property
    def game(self) -> Game | None:
        """None unless a code or an answer is awaited."""
        question, round = self.session.question, self.session.host.round
        if question:
            return question.game
        return round.game if round and not round.is_over else None

    @property
    def wants_answer(self) -> bool:
        driver = self.session.host.driver
        return bool(driver and driver.wants_answer and not self.is_unseen())

    @property
    def pegs(self) -> str:
        """Digits and holes. Empty if the text is something else."""
        parts = [code_in(part) if part.strip() else " " for part in self.text.split(HOLE)]
        pegs = HOLE.join(parts).replace(" ", "") if all(parts) else ""
        return pegs if re.fullmatch(f"[0-9{HOLE}]*", pegs) else ""

    @property
    def is_unfinished(self) -> bool:
        """A row that was put together peg by peg is not wiped when it is refused."""
        game = self.game
        return bool(game and self.was_clicked and not self.wants_answer and game.fault(self.pegs))

    def write(self, text: str) -> None:
        self.buffer.document = Document(text)
        self.chosen, self.was_clicked = None, True

    def clear(self) -> None:
        self.buffer.reset()
        self.chosen, self.was_clicked = None, False

    def choose(self, hole: int) -> None:
        self.chosen = None if hole == self.chosen else hole

    def put(self, digit: str) -> None:
        """Into the chosen hole, or else the first empty one."""
        assert self.game
        pegs = self.pegs.ljust(self.game.pegs, HOLE)
        at = pegs.find(HOLE) if self.chosen is None else self.chosen
        if at >= 0:
            self.write((pegs[:at] + digit + pegs[at + 1 :]).rstrip(HOLE))

    def erase(self) -> None:
        """The chosen peg or the last one; an answer goes whole."""
        if self.chosen is not None:
            self.put(HOLE)
        else:
            self.write("" if self.wants_answer else self.pegs[:-1].rstrip(HOLE))

    def add_pins(self, blacks: int, whites: int) -> None:
        """With neither, the answer is that there are no pins."""
        assert self.game
        old = (blacks or whites) and answer_in(self.text)
        new = Answer(blacks + old.blacks, whites + old.whites) if old else Answer(blacks, whites)
        if sum(new) <= self.game.pegs:
            self.write(str(new))

    def take_key(self, key: int) -> bool:
        """Whether this key of the calculator is part of the move."""
        if key < KEY_POINT and self.wants_answer:
            self.write(self.text + str(key))
        elif key < KEY_POINT:
            self.put(str(key))
        elif key in (KEY_POINT, KEY_ENTER) and self.wants_answer and self.text.isdigit():
            self.write(self.text + ".")
        elif key == KEY_CX and self.text:
            self.clear()
        else:
            return False
        return True
