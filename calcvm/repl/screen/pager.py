"""A scrolling page that covers the calculator: a long text, or the list of games."""

from collections.abc import Callable

from prompt_toolkit.application import get_app
from prompt_toolkit.data_structures import Point
from prompt_toolkit.layout import FormattedTextControl, Window

from .drawing import Fragments, join_rows

ROWS_UNDER_PAGER = 2  # the prompt and the bottom line


class Pager(Window):
    """A window that scrolls over rows of text. It is open while it has a source of rows."""

    def __init__(self) -> None:
        """Start closed, as a window that draws whatever rows `open` later supplies."""
        self.get_rows: Callable[[], list[Fragments]] | None = None  # None while closed
        control = FormattedTextControl(
            lambda: join_rows(self.rows),
            # A window scrolls to keep its cursor in view, so the cursor follows the top row.
            get_cursor_position=lambda: Point(0, self.vertical_scroll),
        )
        super().__init__(control)

    @property
    def is_open(self) -> bool:
        return self.get_rows is not None

    @property
    def rows(self) -> list[Fragments]:
        """All the rows of the page, made afresh. There are none while the pager is closed."""
        return self.get_rows() if self.get_rows else []

    @property
    def page_height(self) -> int:
        """How many rows are in view at once."""
        return get_app().output.get_size().rows - ROWS_UNDER_PAGER

    @property
    def hidden_rows_above(self) -> int:
        """How many rows have scrolled off the top."""
        return self.vertical_scroll

    @property
    def hidden_rows_below(self) -> int:
        """How many rows are still out of view at the bottom."""
        return max(len(self.rows) - self.page_height - self.vertical_scroll, 0)

    def open(self, get_rows: Callable[[], list[Fragments]]) -> None:
        """Show a page from its top. `get_rows` is called for each frame, so a page can change."""
        self.get_rows = get_rows
        self.vertical_scroll = 0

    def close(self) -> None:
        """Drop the page and its scroll position."""
        self.get_rows = None
        self.vertical_scroll = 0

    def scroll_down(self, rows: int) -> None:
        """Scroll down, or up if `rows` is negative, but not past either end of the page."""
        rows = min(rows, self.hidden_rows_below)
        self.vertical_scroll = max(self.vertical_scroll + rows, 0)
