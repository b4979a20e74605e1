"""A page that covers the calculator: a long text, or the list of games."""

from collections.abc import Callable

from .drawing import Strip


class Reader:
    def __init__(self) -> None:
        self.content: Callable[[], list[Strip]] | None = None
        self.top = 0
        self.height = 1
        self.has_more = False  # below what is shown

    @property
    def is_open(self) -> bool:
        return self.content is not None

    def open(self, content: Callable[[], list[Strip]]) -> None:
        self.content, self.top = content, 0

    def close(self) -> None:
        self.content = None

    def scroll(self, rows: int) -> None:
        self.top = max(self.top + rows, 0)

    def rows(self, height: int) -> list[Strip]:
        rows = self.content() if self.content else []
        self.height, self.top = height, min(self.top, max(len(rows) - height, 0))
        self.has_more = self.top + height < len(rows)
        return rows[self.top : self.top + height]
