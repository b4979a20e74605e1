"""Rows of styled text, some of which can be clicked."""

from collections.abc import Callable, Sequence

from prompt_toolkit.formatted_text.base import OneStyleAndTextTuple
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.utils import get_cwidth

from ..colours import has_colour

Fragment = OneStyleAndTextTuple  # (style, text), or (style, text, mouse handler)
Fragments = list[Fragment]  # usually one row of the screen
Action = Callable[[], object]  # what a click or a key does; its result is ignored

FAINT = "class:pane.faint"
TITLE = "class:pane.title"
NEXT = "class:pane.next"  # marks the next move on the board, and the next step in the debugger
DARK_KEY = "class:key"
LIGHT_KEY = "class:key.light"
LIT_KEY = "class:key.lit"
SPACE: Fragment = ("", " ")


def button(
    style: str, text: str, on_click: Action, on_right_click: Action = lambda: None
) -> Fragment:
    """Return a fragment of text that calls an action when it is clicked."""

    def handle_mouse(event: MouseEvent) -> object:
        """Call the action for the mouse button that was released, and ignore other events."""
        if event.event_type != MouseEventType.MOUSE_UP:
            return NotImplemented  # tells prompt_toolkit not to draw again
        if event.button == MouseButton.RIGHT:
            on_right_click()
        else:
            on_click()
        return None

    return (style, text, handle_mouse)


def labelled_button(label: str, on_click: Action, style: str = DARK_KEY) -> Fragment:
    """Return a button that looks like a key: its label padded, or in brackets without colour."""
    text = f" {label} " if has_colour() else f"[{label}]"
    return button(style, text, on_click)


def spaces(count: int) -> Fragment:
    """Return a fragment of `count` unstyled spaces."""
    return ("", " " * count)


def width_of(row: Sequence[Fragment]) -> int:
    """Return how many columns of the terminal a row takes."""
    return sum(get_cwidth(text) for _, text, *_ in row)


def cut_to_width(text: str, width: int) -> str:
    """Return the text, cut short with "…" if it has more than `width` characters."""
    return text if len(text) <= width else text[: width - 1] + "…"


def pad_to_height(rows: list[Fragments], height: int) -> list[Fragments]:
    """Return the rows, followed by as many empty ones as are needed to make `height`."""
    return rows + [[] for _ in range(height - len(rows))]


def join_rows(rows: Sequence[Fragments]) -> Fragments:
    """Return the rows as one list of fragments, with a newline between each two."""
    joined: Fragments = []
    for index, row in enumerate(rows):
        if index > 0:
            joined.append(("", "\n"))
        joined += row
    return joined
