"""calcvm in a real pseudo-terminal, with pyte for a screen."""

import os
import time

import pexpect
import pyte
from helpers import CALCVM

from calcvm.repl.screen.indicator import seven_segments

F1, F2, F3, F4 = "\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS"
PAGE_UP, PAGE_DOWN, LEFT, RIGHT = "\x1b[5~", "\x1b[6~", "\x1b[D", "\x1b[C"
PANE = slice(50, None)


def started(*words, **options):
    return Terminal(*words, **options).wait_for("F1")


def indicator(terminal):
    return [row[1:49] for row in terminal.screen.display[:3]]


def wait_for_display(terminal, text):
    terminal.wait_until(lambda: indicator(terminal) == seven_segments(text.ljust(13)))


class Terminal:
    def __init__(self, *words, size=(24, 80), command=CALCVM, **variables):
        self.screen = pyte.Screen(size[1], size[0])
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""
        environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        environment |= {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **variables}
        self.child = pexpect.spawn(
            command[0], [*command[1:], *words], env=environment, dimensions=size
        )
        self.child.delaybeforesend = None
        self.screen.write_process_input = self.child.send  # answers "where is the cursor?"

    @property
    def text(self):
        """pyte is slow to make it, so it is made again only after a change."""
        if self.screen.dirty:
            self.screen.dirty.clear()
            self.shown = "\n".join(self.screen.display)
        return self.shown

    def read(self, seconds=0.02):
        try:
            data = self.child.read_nonblocking(65536, seconds)
        except pexpect.TIMEOUT:
            return False
        self.raw += data
        self.stream.feed(data)
        return True

    def wait_until(self, condition):
        deadline = time.monotonic() + 40
        while not condition():
            assert time.monotonic() < deadline, self.text
            self.read(0.2)
        return self

    def wait_for(self, text):
        return self.wait_until(lambda: text in self.text)

    def settle(self):
        """Until nothing moves, a lit key included."""
        while self.read(0.5):
            pass

    def type(self, line, then):
        self.child.send(line + "\r")
        self.wait_for(then)

    def find(self, text, rows, columns):
        for y in range(self.screen.lines)[rows]:
            x = f" {self.screen.display[y][columns]} ".find(f" {text} ")
            if x >= 0:
                return x + (columns.start or 0), y
        raise AssertionError(f"no {text} in\n{self.text}")

    def click(self, text, rows=slice(None), columns=slice(None)):
        x, y = self.find(text, rows, columns)
        self.child.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def press(self, legends):
        """Click keys, at 80x24."""
        for legend in legends.split():
            self.click(legend, slice(6, 17, 2), slice(0, 50))

    def pick(self, words):
        """Click colours and buttons under the board, at 80x24."""
        for word in words.split():
            self.wait_until(lambda word=word: word in "".join(self.screen.display[15:17]))
            self.click(word, slice(15, 17), PANE)

    def choose(self, word):
        """Click in the bottom line."""
        self.wait_until(lambda: word in self.screen.display[-1]).click(word, slice(-1, None))

    def paste(self, text):
        self.child.send(f"\x1b[200~{text}\x1b[201~")

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def cells(self):
        return [
            [self.screen.buffer[y][x] for x in range(self.screen.columns)]
            for y in range(self.screen.lines)
        ]

    def wait_for_exit(self):
        try:
            while True:
                assert self.read(20), self.text
        except pexpect.EOF:
            self.child.close()
        return self.child.exitstatus

    def leave(self):
        self.child.sendeof()
        return self.wait_for_exit()
