"""The calculator's face: the indicator, the switches and the keypad, in two sizes."""

from functools import partial
from typing import NamedTuple

from ...games.board import in_full
from ...language import tr
from .controls import SWITCH, Controls
from .draft import HOLE
from .drawing import Strip, button, width_of
from .indicator import caption_of, seven_segments, text_on_display
from .keypad import Keypad


class Shape(NamedTuple):
    key_width: int
    margin: int
    is_spaced: bool

    @property
    def width(self) -> int:
        return 5 * self.key_width - 2 + 2 * self.margin

    @property
    def height(self) -> int:
        return 27 if self.is_spaced else 17


SMALL, LARGE = Shape(10, 1, False), Shape(13, 3, True)


def face_rows(controls: Controls, shape: Shape, lit: int | None) -> list[Strip]:
    m, inner = controls.session.calc.state, shape.width - 2 * shape.margin
    text, caption = on_the_glass(controls)
    style = "class:display.dim" if m.running and not controls.worker.flash else "class:display"
    glyphs = seven_segments(text, " " if shape.is_spaced else "")
    rows: list[Strip] = [[(style, row.center(inner))] for row in glyphs]
    rows.append([("class:display.dim", caption.center(inner)[:inner])])
    switches = switch_row(controls, inner)
    if shape.is_spaced:
        edge: Strip = [("class:display", " " * inner)]
        rows = [[], edge, *rows[:-1], edge, rows[-1], switches, []]
    else:
        rows.append(switches)
    keypad = Keypad(m, shape.key_width, lit, controls.strokes_are_keys, controls.press)
    margin = ("", " " * shape.margin)
    rows += keypad.rows(shape.is_spaced)
    return [[margin, *row] for row in rows]


def on_the_glass(controls: Controls) -> tuple[str, str]:
    """The indicator's text, and what it means. A move shows there while it is made."""
    session, draft, finished = controls.session, controls.draft, controls.finished_board
    if finished and finished.phase == "won":
        values = {"value": -len(finished.rows), "count": len(finished.rows)}
        return f"{-len(finished.rows)}.".ljust(13), tr(
            "{value}: won in {count:guess|guesses}", **values
        )
    if session.wants_unseen:
        return " " * 12, tr("a secret is not shown")
    if controls.is_making_a_move and not controls.is_unseen and not controls.worker.queue:
        assert draft.game
        if draft.wants_answer and (answer := draft.game.answer(draft.text)):
            return f" {answer}".ljust(13), in_full(answer)
        if digits := draft.pegs.replace(HOLE, "-")[:8]:
            return f" {digits}.".ljust(13), tr("your move so far")
    return text_on_display(session, controls.worker.flash), caption_of(session)


def switch_row(controls: Controls, width: int) -> Strip:
    session = controls.session
    row: Strip = []
    for unit, legend in SWITCH.items():
        is_set = unit == session.calc.angle
        text = f"▸{legend}◂" if is_set else f" {legend} "
        row.append(
            button("class:case.on" if is_set else "", text, partial(controls.set_angle, unit))
        )
    speed = session.pacer.speed
    pace = tr("full") if speed is None else tr("real") if speed == 1 else f"×{speed:g}"
    row += [("", " "), button("class:case.f", f" {tr('speed')} {pace} ", controls.next_speed)]
    title, room = session.calc.model.title, width - width_of(row)
    whole = f"ЭЛЕКТРОНИКА {title}"
    return [*row, ("bold", (whole if len(whole) <= room else title).rjust(room))]
