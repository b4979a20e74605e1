"""All that a session knows of the world around it: its front end, and what autosaves it."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..games.board import Line

WrappedText = Callable[[int], list[Line]]  # returns a text's lines, wrapped to this many columns


class FrontEnd(NamedTuple):
    """A screen, a prompt or a pipe."""

    write: Callable[[Line], None]
    write_error: Callable[[Line], None]
    is_interactive: bool = False  # someone is at a terminal
    is_full_screen: bool = False  # it draws the calculator and a side pane itself
    is_board_in_view: Callable[[], bool] = lambda: False  # in that pane, just now
    key_time: float = 0.0  # seconds to wait after each key that a game presses
    width: Callable[[], int] = lambda: 60  # in columns, for wrapping text
    # Gets a text that has just been written, and may open it as a page to scroll.
    open_page: Callable[[WrappedText], None] = lambda text: None
    open_start_page: Callable[[], None] | None = None  # None if it has no such page


class Keeper:
    """The hooks through which autosave.py keeps a session's work. This base class keeps nothing."""

    @property
    def open_paths(self) -> list[Path]:
        """The files that the session's own game and calculator are being saved to."""
        return []

    def autosave(self) -> None:
        """Hook: called after each line or key."""

    def put_aside(self, quietly: bool = False) -> None:
        """Hook: called before the game or the calculator is replaced, so that it can be kept."""

    def resume(self, path: Path) -> str | None:
        """Go on with the autosave at this path, and return its language. Subclasses define it."""
        raise NotImplementedError
