"""A scrolling page that covers the calculator: a long text, or the start page."""

from collections.abc import Callable

from prompt_toolkit.application import get_app
from prompt_toolkit.layout import Window

from .drawing import Fragments
from .rows import RowsControl, clamp_top_row

ROWS_UNDER_PAGER = 2  # the prompt and the bottom line


class Pager(Window):
    """A window that scrolls over rows of text. It is open while it has a source of rows."""

    def __init__(self) -> None:
        """Start closed, as a window that draws whatever rows `open` later supplies."""
        self.get_rows: Callable[[int], list[Fragments]] | None = None  # None while closed
        self.hidden_rows_above = 0
        super().__init__(RowsControl(self.rows_in_view, self.scroll_down), style="class:pane")

    @property
    def is_open(self) -> bool:
        return self.get_rows is not None

    @property
    def rows(self) -> list[Fragments]:
        """All the rows of the page. There are none while the pager is closed."""
        return self.get_rows(get_app().output.get_size().columns) if self.get_rows else []

    @property
    def page_height(self) -> int:
        """How many rows are in view at once."""
        return get_app().output.get_size().rows - ROWS_UNDER_PAGER

    @property
    def hidden_rows_below(self) -> int:
        """How many rows are still out of view at the bottom."""
        return max(len(self.rows) - self.page_height - self.hidden_rows_above, 0)

    def rows_in_view(self, width: int, height: int) -> list[Fragments]:
        self.scroll_down(0)  # the page may have become shorter
        return self.rows[self.hidden_rows_above :][:height]

    def open(self, get_rows: Callable[[int], list[Fragments]]) -> None:
        """Show a page from its top. `get_rows` is given the width for each frame."""
        self.get_rows = get_rows
        self.hidden_rows_above = 0

    def close(self) -> None:
        self.get_rows = None

    def scroll_down(self, rows: int) -> None:
        """Scroll down, or up if `rows` is negative, but not past either end of the page."""
        top_row = self.hidden_rows_above + rows
        self.hidden_rows_above = clamp_top_row(top_row, len(self.rows), self.page_height)
