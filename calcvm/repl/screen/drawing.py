"""Rows of styled text, some of which can be clicked."""

from collections.abc import Callable, Sequence

from prompt_toolkit.formatted_text import StyleAndTextTuples as Strip
from prompt_toolkit.formatted_text.base import OneStyleAndTextTuple as Piece
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.utils import get_cwidth

__all__ = ["Piece", "Strip", "button", "fitted", "stacked", "width_of"]


def button(style: str, text: str, action: Callable[[], object]) -> Piece:
    def handle(event: MouseEvent) -> None:
        if event.event_type == MouseEventType.MOUSE_UP and event.button != MouseButton.RIGHT:
            action()

    return (style, text, handle)


def width_of(row: Sequence[Piece]) -> int:
    return sum(get_cwidth(piece[1]) for piece in row)


def fitted(row: Sequence[Piece], width: int, style: str) -> Strip:
    """Cut or padded to this width, on this background."""
    result: Strip = []
    for own, text, *handler in row:
        while get_cwidth(text) > width:
            text = text[: min(len(text) - 1, width)]
        width -= get_cwidth(text)
        result.append((f"{style} {own}", text, *handler))  # type: ignore[arg-type]
    return [*result, (style, " " * width)]


def stacked(rows: Sequence[Strip]) -> Strip:
    return [piece for row in rows for piece in (("", "\n"), *row)][1:]
