"""What the session has printed, in a pane that scrolls."""

from collections import deque

from prompt_toolkit.layout import UIContent, UIControl
from prompt_toolkit.mouse_events import MouseEvent
from prompt_toolkit.utils import get_cwidth

from ...games.board import Line
from ...language import tr
from ..colours import spell_pins_if_needed
from .rows import ROWS_DOWN_BY_WHEEL

MAX_LINES = 5_000


class Transcript(UIControl):
    """The latest lines of output. Each line is wrapped into rows only when it is drawn."""

    def __init__(self) -> None:
        self.lines: deque[Line] = deque(maxlen=MAX_LINES)
        self.hidden_rows_below = 0  # how far the user has scrolled up
        self.height = 1  # in rows, as last drawn

    def add_line(self, line: Line) -> None:
        """Append a line, split at any newlines in it, and scroll to the end."""
        self.lines.append([])
        for style, text in spell_pins_if_needed(line):
            before_newline, *after_newlines = text.split("\n")
            self.lines[-1].append((style, before_newline))
            for part in after_newlines:
                self.lines.append([(style, part)])
        self.hidden_rows_below = 0

    def last_lines(self, count: int) -> list[Line]:
        """Return the last `count` lines, oldest first."""
        return list(self.lines)[-count:]

    def scroll_down(self, rows: int) -> None:
        """Scroll down, at most to the end, or up if `rows` is negative.

        The top is not checked here, but at the next drawing.
        """
        self.hidden_rows_below = max(self.hidden_rows_below - rows, 0)

    def mouse_handler(self, mouse_event: MouseEvent) -> object:
        """Scroll with the wheel, and return NotImplemented for any other mouse event."""
        if mouse_event.event_type not in ROWS_DOWN_BY_WHEEL:
            return NotImplemented
        self.scroll_down(ROWS_DOWN_BY_WHEEL[mouse_event.event_type])
        return None

    def create_content(self, width: int, height: int) -> UIContent:
        """Return the rows in view, aligned to the bottom; note the height and limit the scrolling.

        While the transcript is scrolled up, the last row says that there is more below.
        """
        self.height = height
        rows = self.wrap_last_lines(width, min_rows=height + self.hidden_rows_below)
        max_hidden_rows = max(len(rows) - height, 0)
        self.hidden_rows_below = min(self.hidden_rows_below, max_hidden_rows)

        end = len(rows) - self.hidden_rows_below
        visible = rows[:end][-height:]
        if self.hidden_rows_below:
            visible[-1] = [("class:status", f" ↓ {tr('more below')} ")]
        padding: list[Line] = [[] for _ in range(height - len(visible))]
        visible = padding + visible
        return UIContent(lambda index: [*visible[index]], len(visible), show_cursor=False)

    def wrap_last_lines(self, width: int, min_rows: int) -> list[Line]:
        """Wrap lines, from the last one back, until they make `min_rows` rows or none is left.

        Return those rows from top to bottom.
        """
        rows: list[Line] = []
        for line in reversed(self.lines):
            rows = wrap_line(line, width) + rows
            if len(rows) >= min_rows:
                break
        return rows


def wrap_line(line: Line, width: int) -> list[Line]:
    """Split a styled line into rows of at most `width` columns, after a space where possible."""
    rows: list[Line] = [[]]
    columns_left = width
    for style, text in line:
        while get_cwidth(text) > columns_left:
            cut = break_position(text, columns_left) if columns_left > 0 else 0
            rows[-1].append((style, text[:cut]))
            rows.append([])
            text = text[cut:]
            columns_left = width
        rows[-1].append((style, text))
        columns_left -= get_cwidth(text)
    return rows


def break_position(text: str, columns: int) -> int:
    """Return the index at which to break text that is wider than `columns`.

    That is after the last space that fits, or else after all the characters that fit, at least one.
    """
    fitting = columns
    while get_cwidth(text[:fitting]) > columns:  # some characters are two columns wide
        fitting -= 1
    last_space = text.rfind(" ", 0, fitting)
    has_space = last_space != -1
    if has_space:
        return last_space + 1
    return max(fitting, 1)
