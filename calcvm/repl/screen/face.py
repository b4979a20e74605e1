"""The calculator's face: the indicator, the angle switch and the keypad, in two sizes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...language import tr
from ..session import Session
from .drawing import Strip, button, fitted, width_of
from .indicator import seven_segments, text_on_display
from .keypad import Keypad

SWITCH = {"rad": "Р", "grad": "ГРД", "deg": "Г"}  # from left to right


class Shape(NamedTuple):
    key_width: int
    margin: int
    is_spaced: bool

    @property
    def width(self) -> int:
        return 5 * self.key_width - 2 + 2 * self.margin

    @property
    def height(self) -> int:
        return 26 if self.is_spaced else 16


SMALL, LARGE = Shape(10, 1, False), Shape(13, 3, True)


def face_rows(
    session: Session, shape: Shape, keypad: Keypad, flash: bool, set_angle: Callable[[str], None]
) -> list[Strip]:
    inner = shape.width - 2 * shape.margin
    style = "class:display.dim" if session.calc.state.running and not flash else "class:display"
    glyphs = seven_segments(text_on_display(session, flash), " " if shape.is_spaced else "")
    glass: list[Strip] = [[(style, row.center(inner))] for row in glyphs]
    rows = [*glass, switch_row(session, inner, set_angle)]
    if shape.is_spaced:
        edge: Strip = [("class:display", " " * inner)]
        rows = [[], edge, *glass, edge, rows[-1], []]
    margin = ("", " " * shape.margin)
    rows += keypad.rows(shape.is_spaced)
    return [fitted([margin, *row], shape.width, "class:case") for row in rows]


def switch_row(session: Session, width: int, set_angle: Callable[[str], None]) -> Strip:
    row: Strip = []
    for unit, legend in SWITCH.items():
        is_set = unit == session.calc.angle
        text = f"▸{legend}◂" if is_set else f" {legend} "
        row.append(button("class:case.on" if is_set else "", text, partial(set_angle, unit)))
    m = session.calc.state
    mode = "ПРГ" if m.programming else tr("running") if m.running else ""
    row.append(("class:case.f", f"  {mode}"))
    title = f"ЭЛЕКТРОНИКА {session.calc.model.title}"
    return [*row, ("bold", title.rjust(width - width_of(row)))]
