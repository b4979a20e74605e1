"""The side pane in a game: the board, the guess as it is typed, and a palette to click."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...digits import short
from ...errors import printable
from ...games.board import BLACK, NO_PIN, WHITE, pegs, pins
from ...games.driver import Driver
from ...games.host import Host
from ...games.words import code_in, name_of_game
from ...language import tr
from ..colours import told_apart
from .drawing import Strip, button

FAINT = "class:pane.faint"
USUAL_ROWS = 12


class BoardPane(NamedTuple):
    host: Host
    driver: Driver
    typed: str  # at the prompt
    type: Callable[[str], None]
    erase: Callable[[], None]
    submit: Callable[[], None]

    def rows(self, width: int, height: int) -> list[Strip]:
        round, game = self.driver.round, self.driver.round.game
        gap = " " if width >= 5 * game.pegs + 8 else ""
        title = f" {name_of_game(game.name).capitalize()}"
        facts = tr("{pegs} of {first}-{last}", **game.facts)
        top: list[Strip] = [[("class:pane.title", title), (FAINT, f"  {facts}")]]
        if self.host.match:
            top += [
                [("", f" {printable(line)}")]
                for line in self.host.tell.score_lines(self.host.match)
            ]
        top.append([(FAINT, f"    {tr('guess'):{3 * game.pegs}} {tr('pins')}")])
        bottom = self.palette(width) if not round.is_over else self.secret()
        room = height - len(top) - len(bottom)
        shown = min(round.limit or max(USUAL_ROWS, len(round.rows) + 1), room)
        last = len(round.rows) + (0 if round.is_over else 1)
        numbers = range(max(last - shown, 0) + 1, max(last, shown) + 1)
        lines = [self.line(number, gap) for number in numbers]
        return [*top, *lines, *[[]] * (room - len(lines)), *bottom]

    def line(self, number: int, gap: str) -> Strip:
        round, holes = self.driver.round, self.driver.round.game.pegs
        guess, marks, style = "", [NO_PIN] * holes, FAINT
        if number <= len(round.rows):
            guess, marks = round.rows[number - 1].guess, pins(round.rows[number - 1].answer, holes)
        elif number == len(round.rows) + 1 and not round.is_over:
            guess, style = self.guess_so_far()[:holes], "class:pane.next"
            answer = round.game.answer(self.typed) if self.driver.wants_answer else None
            marks = pins(answer, holes) if answer else marks
        empty = (style, (" _ " if style != FAINT else " · ") * (holes - len(guess)))
        marks = [piece for mark in marks for piece in (mark, ("class:pin", gap))]
        return [
            (style, f"{number:3} "),
            *pegs(guess),
            empty,
            ("", " "),
            ("class:pin", gap),
            *told_apart(marks),
        ]

    def guess_so_far(self) -> str:
        """From the prompt or from the keypad."""
        round, m = self.driver.round, self.host.calc.state
        if round.phase == "hiding" or self.driver.conflict():
            return ""
        if round.guess or round.player_answers:
            return round.guess
        keyed = short(m.x).zfill(m.typed) if 0 < m.typed <= 8 and self.driver.trusts_answers else ""
        return "".join(digit for digit in code_in(self.typed) or keyed if digit in "0123456789")

    def palette(self, width: int) -> list[Strip]:
        digits = self.driver.round.game.digits
        if self.driver.wants_answer:
            choices = [
                (told_apart([BLACK])[0], "1"),
                (told_apart([WHITE])[0], "0"),
                (("class:pin.black", "-"), "-"),
            ]
            buttons = [(style, f"  {text}  ", typed) for (style, text), typed in choices]
        else:
            roomy = 3 * len(digits) < width
            buttons = [(f"class:peg.{d}", f" {d} " if roomy else f"{d} ", d) for d in digits]
        gap = " " if sum(len(text) + 1 for _, text, _ in buttons) < width else ""
        colours: Strip = [("", " ")]
        for style, text, typed in buttons:
            colours += [button(style, text, partial(self.type, typed)), ("", gap)]
        controls: Strip = [
            ("", " "),
            button("class:key", f"[ {tr('erase')} ]", self.erase),
            ("", "  "),
            button("class:key.light", f"[ {tr('done')} ]", self.submit),
        ]
        return [colours, controls]

    def secret(self) -> list[Strip]:
        round = self.driver.round
        again = button("class:key.light", f"[ {tr('new')} ]", partial(self.say, tr("new")))
        review = button("class:key", f"[ {tr('review')} ]", partial(self.say, tr("review")))
        code: Strip = [(FAINT, "  = "), *pegs(round.secret)] if round.secret else []
        return [code, [("", " "), again, ("", "  "), review]]

    def say(self, line: str) -> None:
        self.type(line)
        self.submit()
