"""The side pane in a game: the board, the move as it is made, and a palette to click."""

from functools import partial
from typing import NamedTuple

from ...errors import printable
from ...formats.shelf import title_of
from ...games.board import BLACK, NO_PIN, USUAL_ROWS, WHITE, pegs, pins
from ...games.record import Round
from ...language import in_russian, tr
from ..colours import told_apart
from .controls import Controls
from .draft import HOLE
from .drawing import FAINT, Piece, Strip, button, labelled_button

NEXT = "class:pane.next"


class BoardPane(NamedTuple):
    controls: Controls
    round: Round

    def rows(self, width: int, height: int) -> list[Strip]:
        round = self.round
        gap = " " if width >= 5 * round.game.pegs + 8 else ""
        top = self.heading(width)
        bottom = self.ending() if round.is_over else [self.palette(width), self.buttons()]
        room = height - len(top) - len(bottom)
        shown = min(round.limit or max(USUAL_ROWS, len(round.rows) + 1), room)
        last = len(round.rows) + (0 if round.is_over else 1)
        numbers = range(max(last - shown, 0) + 1, max(last, shown) + 1)
        lines = [self.line(number, gap) for number in numbers]
        return [*top, *lines, *[[]] * (room - len(lines)), *bottom]

    def heading(self, width: int) -> list[Strip]:
        host, game = self.controls.session.host, self.round.game
        name = printable(title_of(host.program))
        title = f" {name[0].upper()}{name[1:]}".replace("-", " " if in_russian() else "-")
        facts = "  " + tr("{pegs:|} of {first}-{last}", **game.facts)
        first: Strip = [("class:pane.title", title), (FAINT, facts * (len(title + facts) <= width))]
        if not host.match:
            return [first, [(FAINT, f"    {tr('guess'):{3 * game.pegs}} {tr('pins')}")]]
        assert host.round
        if host.match.over:
            turn = tr("The match is over")
        elif self.round.is_over:
            turn = tr("Next: {turn}", turn=host.tell.turn(host.match, host.round))
        else:
            turn = host.tell.turn(host.match, host.round)
        scores = host.tell.score_lines(host.match)
        rows: list[Strip] = [[("", f" {printable(line)}")] for line in scores]
        return [first, *rows, [(NEXT, f" {printable(turn)}")]]

    def line(self, number: int, gap: str) -> Strip:
        round, draft = self.round, self.controls.draft
        holes, style = round.game.pegs, FAINT
        row: Strip = [(FAINT, " · " * holes)]
        answer, is_too_long = None, False
        if number <= len(round.rows):
            guess, answer = round.rows[number - 1].guess, round.rows[number - 1].answer
            row = [button(*peg, partial(self.reuse, guess)) for peg in pegs(guess)]
        elif number == len(round.rows) + 1 and not round.is_over:
            row, style = self.row_in_hand(), NEXT
            answer = round.game.answer(draft.text) if draft.wants_answer else None
            is_too_long = not draft.wants_answer and len(draft.pegs) > holes
        marks = pins(answer, holes) if answer else [NO_PIN] * holes
        spaced = [piece for mark in marks for piece in (mark, ("class:pin", gap))]
        after = ("class:error", "…") if is_too_long else ("", " ")
        return [(style, f"{number:3} "), *row, after, ("class:pin", gap), *told_apart(spaced)]

    def row_in_hand(self) -> Strip:
        round, draft = self.round, self.controls.draft
        driver, holes = self.controls.session.host.driver, round.game.pegs
        if driver and driver.conflict():
            return [(NEXT, " _ " * holes)]
        is_waiting = round.guess and (draft.wants_answer or not draft.pegs)
        if is_waiting and round.phase == "playing":
            return [*pegs(round.guess)]
        digits = ("" if draft.wants_answer else draft.pegs).ljust(holes, HOLE)[:holes]
        return [self.hole(at, digit) for at, digit in enumerate(digits)]

    def hole(self, at: int, digit: str) -> Piece:
        draft = self.controls.draft
        sign = "•" if self.controls.is_unseen and digit != HOLE else digit
        style = f"class:peg.{sign}" if sign.isdigit() else NEXT
        text = f"[{sign}]" if at == draft.chosen else f" {sign} "
        return button(style, text, partial(draft.choose, at))

    def reuse(self, guess: str) -> None:
        draft = self.controls.draft
        if draft.game and not draft.wants_answer and not self.round.is_over:
            draft.write(guess)

    def palette(self, width: int) -> Strip:
        controls, digits = self.controls, self.round.game.digits
        if controls.draft.wants_answer:
            return self.pin_palette()
        is_roomy = 3 * len(digits) + 4 <= width
        gap = " " if 4 * len(digits) + 4 <= width else ""
        row: Strip = [("", " ")]
        for digit in digits:
            is_crossed = digit in self.round.crossed and not controls.is_unseen
            style, mark = (FAINT, "×") if is_crossed else (f"class:peg.{digit}", " ")
            text = f"{mark if is_roomy else ''}{digit}{mark}"
            pick, cross_out = partial(controls.pick, digit), partial(controls.cross_out, digit)
            row += [button(style, text, pick, cross_out), ("", gap)]
        if not controls.is_unseen:
            style = "class:key.lit" if controls.is_crossing else "class:key"
            row.append(labelled_button("×", controls.toggle_crossing, style))
        return row

    def pin_palette(self) -> Strip:
        row: Strip = [("", " ")]
        for pin, added in ((BLACK, (1, 0)), (WHITE, (0, 1)), ((BLACK[0], tr("no pins")), (0, 0))):
            ((style, text),) = told_apart([pin])
            action = partial(self.controls.draft.add_pins, *added)
            row += [button(style, f"  {text}  ", action), ("", " ")]
        return row

    def buttons(self) -> Strip:
        controls, round = self.controls, self.round
        row: Strip = [("", " "), labelled_button(tr("erase"), controls.draft.erase), ("", " ")]
        if round.rows and not controls.draft.wants_answer:
            again = partial(self.reuse, round.rows[-1].guess)
            row += [labelled_button(tr("repeat"), again), ("", " ")]
        return [*row, labelled_button(tr("done"), controls.submit, "class:key.light")]

    def ending(self) -> list[Strip]:
        controls, round = self.controls, self.round
        onward = labelled_button(tr("new"), partial(controls.enter, tr("new")), "class:key.light")
        if controls.finished_board:
            onward = labelled_button(tr("go on"), controls.go_on, "class:key.light")
        review = labelled_button(tr("review"), partial(controls.enter, tr("review")))
        code: Strip = [(FAINT, "  = "), *pegs(round.secret)] if round.secret else []
        return [code, [("", " "), onward, ("", " "), review]]
