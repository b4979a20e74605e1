"""A page that covers the calculator: a long text, or the list of games."""

from collections.abc import Callable

from prompt_toolkit.application import get_app
from prompt_toolkit.data_structures import Point
from prompt_toolkit.layout import FormattedTextControl, Window

from .drawing import Strip, stacked


class Reader(Window):
    def __init__(self) -> None:
        self.rows: Callable[[], list[Strip]] = list
        text = FormattedTextControl(lambda: stacked(self.rows()))
        text.get_cursor_position = lambda: Point(0, self.vertical_scroll)  # which stays in view
        super().__init__(text)

    @property
    def is_open(self) -> bool:
        return self.rows is not list

    @property
    def page_height(self) -> int:
        return get_app().output.get_size().rows - 2

    @property
    def rows_below(self) -> int:
        return max(len(self.rows()) - self.page_height - self.vertical_scroll, 0)

    def open(self, rows: Callable[[], list[Strip]]) -> None:
        self.rows, self.vertical_scroll = rows, 0

    def close(self) -> None:
        self.open(list)

    def scroll(self, rows: int) -> None:
        self.vertical_scroll = max(self.vertical_scroll + min(rows, self.rows_below), 0)
