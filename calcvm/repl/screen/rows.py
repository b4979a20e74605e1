"""A control that draws rows of fragments, passes clicks on to them, and scrolls with the wheel."""

from collections.abc import Callable

from prompt_toolkit.layout import UIContent, UIControl
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType

from .drawing import SPACE, Fragments, pad_to_height

ROWS_DOWN_BY_WHEEL = {MouseEventType.SCROLL_UP: -2, MouseEventType.SCROLL_DOWN: 2}


class RowsControl(UIControl):
    """Shows the rows that fit its window. Its owner does any scrolling, and gives only those."""

    def __init__(
        self, get_rows: Callable[[int, int], list[Fragments]], scroll_down: Callable[[int], None]
    ) -> None:
        """`get_rows` is given the width and the height, and `scroll_down` a count of rows."""
        self.get_rows = get_rows
        self.scroll_down = scroll_down
        self.rows: list[Fragments] = []  # as last drawn

    def create_content(self, width: int, height: int) -> UIContent:
        """Return the rows in view, padded at the right and below.

        prompt_toolkit would send a click on empty space to the nearest button.
        """
        rows = pad_to_height(self.get_rows(width, height), height)
        self.rows = [[*row, SPACE] for row in rows[:height]]
        return UIContent(self.rows.__getitem__, len(self.rows), show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> object:
        """Scroll with the wheel, and give any other event to the button under the mouse, if any."""
        if mouse_event.event_type in ROWS_DOWN_BY_WHEEL:
            self.scroll_down(ROWS_DOWN_BY_WHEEL[mouse_event.event_type])
            return None
        characters_before = mouse_event.position.x
        for _, text, *handlers in self.rows[mouse_event.position.y]:
            if characters_before < len(text):
                return handlers[0](mouse_event) if handlers else NotImplemented
            characters_before -= len(text)
        return NotImplemented


def clamp_top_row(top_row: int, row_count: int, height: int) -> int:
    """Return the nearest index for the first row in view that does not scroll past either end."""
    return max(min(top_row, row_count - height), 0)
