"""Rows of styled text, some of which can be clicked."""

from collections.abc import Callable, Sequence

from prompt_toolkit.formatted_text.base import OneStyleAndTextTuple
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.utils import get_cwidth

from ..colours import has_colour

Piece = OneStyleAndTextTuple
Strip = list[Piece]
Click = Callable[[], object]
FAINT = "class:pane.faint"


def button(style: str, text: str, action: Click, on_right: Click = lambda: None) -> Piece:
    def handle(event: MouseEvent) -> object:
        if event.event_type != MouseEventType.MOUSE_UP:
            return NotImplemented  # so that nothing is drawn again
        (on_right if event.button == MouseButton.RIGHT else action)()
        return None

    return (style, text, handle)


def labelled_button(label: str, action: Click, style: str = "class:key") -> Piece:
    return button(style, f" {label} " if has_colour() else f"[{label}]", action)


def width_of(row: Sequence[Piece]) -> int:
    return sum(get_cwidth(piece[1]) for piece in row)


def stacked(rows: Sequence[Strip]) -> Strip:
    return [piece for row in rows for piece in (("", "\n"), *row)][1:]
