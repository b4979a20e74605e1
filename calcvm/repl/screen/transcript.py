"""What the session has said, in a pane that scrolls."""

from collections import deque

from prompt_toolkit.layout import UIContent, UIControl
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType
from prompt_toolkit.utils import get_cwidth

from ...games.board import Line
from ...language import tr
from ..colours import told_apart

WHEEL = {MouseEventType.SCROLL_UP: 2, MouseEventType.SCROLL_DOWN: -2}  # rows up


class Transcript(UIControl):
    def __init__(self) -> None:
        self.lines: deque[Line] = deque(maxlen=5_000)
        self.scrolled = 0  # rows up from the end
        self.height = 1

    def add(self, line: Line) -> None:
        self.lines.append([])
        for style, text in told_apart(line):
            first, *others = text.split("\n")
            self.lines[-1].append((style, first))
            self.lines.extend([(style, other)] for other in others)
        self.scrolled = 0

    def last(self, count: int) -> list[Line]:
        return list(self.lines)[-count:]

    def scroll(self, rows: int) -> None:
        self.scrolled = max(self.scrolled + rows, 0)

    def mouse_handler(self, mouse_event: MouseEvent) -> object:
        if mouse_event.event_type not in WHEEL:
            return NotImplemented
        self.scroll(WHEEL[mouse_event.event_type])
        return None

    def create_content(self, width: int, height: int) -> UIContent:
        rows: list[Line] = []
        for line in reversed(self.lines):
            rows[:0] = broken(line, width)
            if len(rows) >= height + self.scrolled:
                break
        self.height, self.scrolled = height, min(self.scrolled, max(len(rows) - height, 0))
        shown = rows[: len(rows) - self.scrolled][-height:]
        if self.scrolled:
            shown[-1] = [("class:status", f" ↓ {tr('more below')} ")]
        shown[:0] = [[]] * (height - len(shown))
        return UIContent(lambda at: [*shown[at]], len(shown), show_cursor=False)


def broken(line: Line, width: int) -> list[Line]:
    rows: list[Line] = [[]]
    room = width
    for style, text in line:
        while get_cwidth(text) > room:
            cut = room
            while get_cwidth(text[:cut]) > room:
                cut -= 1
            cut = text.rfind(" ", 0, cut) + 1 or max(cut, 1)
            rows[-1].append((style, text[:cut]))
            rows.append([])
            text, room = text[cut:], width
        rows[-1].append((style, text))
        room -= get_cwidth(text)
    return rows
