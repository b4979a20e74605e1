"""Two ways for a test to sit at calcvm's terminal. In both, pyte emulates what it shows.

`InProcessScreen` runs the real full screen in this process, on a simulated clock. It is quick, and
does the same on a busy machine as on an idle one. Use it for the rules of the screen.

`Terminal` runs calcvm as a process in a pseudo-terminal. Use it for whole journeys, the plain
prompt, signals, resizing and exit statuses.
"""

import asyncio
import io
import os
import sys
import time
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest import mock

import pexpect
import pyte
from helpers import CALCVM
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from calcvm.cli import main
from calcvm.language import current_language, using_language
from calcvm.repl.screen import app, worker
from calcvm.repl.screen.indicator import seven_segments

F1, F2, F3, F4 = "\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS"
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
PAGE_UP, PAGE_DOWN, ESCAPE = "\x1b[5~", "\x1b[6~", "\x1b"
CTRL_C, CTRL_D, CTRL_O, CTRL_T, CTRL_Z = "\x03", "\x04", "\x0f", "\x14", "\x1a"
CUT_LINE, YANK, UNDO = "\x15", "\x19", "\x1f"  # Ctrl-U, Ctrl-Y and Ctrl-_
WHEEL_UP, WHEEL_DOWN = 64, 65  # as mouse buttons

# Where things are at 80x24.
EVERYWHERE = slice(None)
FACE_COLUMNS, PANE_COLUMNS = slice(0, 50), slice(50, None)
INDICATOR_ROWS, INDICATOR_COLUMNS = slice(0, 3), slice(1, 49)
SWITCH_ROWS = slice(4, 5)
KEY_ROWS = slice(6, 17, 2)
PANE_ROWS = slice(0, 17)
PALETTE_ROWS = slice(15, 17)  # the colours and the buttons under the board
BOTTOM_ROWS = slice(-1, None)

GAME = ("play", "--seed", "1984")  # its secret is 66762
COUNTER = "CX STO 1 STO 2\ntop: RCL 1 1 + STO 1 STO 2 GTO top"
# It counts until the angle switch is at ГРД, where the cosine of 100 is 0.
STEERED = """\
.speed real
top: RCL 1 1 + STO 1 RCL 2 COS JZ done GTO top
done: 77 STOP
.set R2 = 100"""
READS_FOR_A_FRAME = 10  # a running program never stops drawing
HANG_SECONDS = 200  # under pytest's own timeout, so that a hang is reported with the screen


def environment_with(variables):
    """Return the environment of a user with a colour terminal, changed by `variables`."""
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    return inherited | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **variables}


def after_stty(settings):
    """Return a command that changes the terminal's settings and then starts calcvm."""
    return ["sh", "-c", f'stty {settings}; exec "$@"', "sh", *CALCVM]


class User:
    """What a user sees and does. A subclass provides `send` and `wait_until`."""

    def __init__(self, size):
        rows, columns = size
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""  # all that calcvm has written

    def receive(self, data):
        self.raw += data
        self.stream.feed(data)

    # Looking.

    @property
    def rows(self):
        """The text of each row. pyte is slow to make it, so it is kept until it changes."""
        if self.screen.dirty:
            self.screen.dirty.clear()
            self.cached_rows = self.screen.display
        return self.cached_rows

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def indicator(self):
        return [row[INDICATOR_COLUMNS] for row in self.rows[INDICATOR_ROWS]]

    @property
    def pane_rows(self):
        return [row[PANE_COLUMNS] for row in self.rows[PANE_ROWS]]

    @property
    def pane_text(self):
        return "\n".join(self.pane_rows)

    def cells(self):
        """Return the rows of pyte's cells, each with its character and its colours."""
        return [
            [self.screen.buffer[y][x] for x in range(self.screen.columns)]
            for y in range(self.screen.lines)
        ]

    def find(self, text, rows=EVERYWHERE, columns=EVERYWHERE):
        """Return the (x, y) where `text` first stands as a whole word, or fail the test."""
        for y in range(self.screen.lines)[rows]:
            x = f" {self.rows[y][columns]} ".find(f" {text} ")
            if x >= 0:
                return x + (columns.start or 0), y
        raise AssertionError(f"no {text} in\n{self.text}")

    def is_reversed(self, x, y):
        """Return whether a cell is in reverse video, as a lit key is."""
        return self.screen.buffer[y][x].reverse

    # Waiting. Each of these fails the test if what it waits for never comes.

    def wait_for(self, text):
        return self.wait_until(lambda: text in self.text)

    def wait_for_pane(self, text):
        return self.wait_until(lambda: text in self.pane_text)

    def wait_for_display(self, text):
        """Wait until the seven-segment indicator shows `text`, which must include its point."""
        return self.wait_until(lambda: self.indicator == seven_segments(text.ljust(13)))

    def wait_for_flicker(self):
        """Wait until the indicator has shown several frames, as it does while a program runs."""
        frames = set()

        def has_flickered():
            frames.add(tuple(self.indicator))
            return len(frames) > 3

        return self.wait_until(has_flickered)

    # Acting.

    def type(self, line, then):
        """Type a line and Enter, and wait for the text `then`."""
        self.send(line + "\r")
        return self.wait_for(then)

    def paste(self, text):
        self.send(f"\x1b[200~{text}\x1b[201~")

    def click(self, text, rows=EVERYWHERE, columns=EVERYWHERE):
        self.finish_frame()
        self.click_at(*self.find(text, rows, columns))

    def click_at(self, x, y, button=0):
        """Press and release a mouse button, by default the left, on the cell (x, y), from 0."""
        report = f"\x1b[<{button};{x + 1};{y + 1}"
        self.send(f"{report}M{report}m")

    def press(self, legends):
        """Click the calculator's keys, at 80x24."""
        for legend in legends.split():
            self.click(legend, KEY_ROWS, FACE_COLUMNS)

    def pick(self, words):
        """Click colours and buttons under the board, at 80x24."""
        for word in words.split():
            self.wait_until(lambda word=word: word in "".join(self.pane_rows[PALETTE_ROWS]))
            self.click(word, PALETTE_ROWS, PANE_COLUMNS)

    def open(self, label):
        """Click an entry of the start page, when that is the side pane at 80x24."""
        self.wait_for("Games, easiest first").click(label, columns=PANE_COLUMNS)

    def wheel(self, x, y, notches):
        """Turn the wheel down over the cell (x, y), or up if `notches` is negative."""
        button = WHEEL_DOWN if notches > 0 else WHEEL_UP
        self.send(f"\x1b[<{button};{x + 1};{y + 1}M" * abs(notches))

    def choose(self, word):
        """Click a word in the bottom line."""
        self.wait_until(lambda: word in self.rows[-1])
        self.click(word, BOTTOM_ROWS)

    def finish_frame(self):
        """Take in the rest of a frame that has arrived only in part. In process, none does."""


class Terminal(User):
    """calcvm as a process in a pseudo-terminal."""

    def __init__(self, *words, size=(24, 80), command=CALCVM, **variables):
        """Start `command` with the arguments `words`, and `variables` added to its environment."""
        super().__init__(size)
        program, *arguments = [*command, *words]
        environment = environment_with(variables)
        self.child = pexpect.spawn(program, arguments, env=environment, dimensions=size)
        self.child.delaybeforesend = None
        self.screen.write_process_input = self.child.send  # answers "where is the cursor?"

    def send(self, text):
        self.child.send(text)

    def read(self, seconds=0.02):
        """Take in the output that comes within `seconds`, and return whether there was any."""
        try:
            self.receive(self.child.read_nonblocking(65536, seconds))
        except pexpect.TIMEOUT:
            return False
        return True

    def wait_until(self, condition):
        deadline = time.monotonic() + HANG_SECONDS
        while not condition():
            assert time.monotonic() < deadline, self.text
            self.read(0.2)
        return self

    @property
    def cursor_row(self):
        return self.rows[self.screen.cursor.y].rstrip()

    @property
    def is_at_prompt(self):
        """Whether the cursor stands after an empty prompt."""
        return self.cursor_row == ">"

    def wait_for_prompt(self):
        """Wait for an empty prompt. Between two plain prompts the terminal edits keys itself."""
        return self.wait_until(lambda: self.is_at_prompt)

    def finish_frame(self):
        for _ in range(READS_FOR_A_FRAME):
            if not self.read():
                break

    def settle(self):
        """Read until the output pauses. A busy machine pauses too, so this proves nothing."""
        while self.read(0.5):
            pass

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def wait_for_exit(self):
        """Read all output until the process ends, and return its exit status."""
        try:
            while True:
                assert self.read(HANG_SECONDS), self.text
        except pexpect.EOF:
            self.child.close()
        return self.child.exitstatus

    def leave(self):
        """Press Ctrl-D, and return the exit status."""
        self.send(CTRL_D)
        return self.wait_for_exit()

    def close(self):
        self.child.close(force=True)


class SimulatedTimeLoop(asyncio.SelectorEventLoop):
    """An event loop that is turned by hand, and whose clock moves only when it is told to."""

    TICK = 0.005  # seconds

    now = 0.0

    def time(self):
        return self.now

    def tick(self):
        """Move the clock on, and return the new time."""
        self.now += self.TICK
        return self.now

    def turn(self):
        """Move the clock on, and run the callbacks that are then due."""
        self.tick()
        self.stop()
        self.run_forever()


class ScreenReached(Exception):
    """Carries the screen, its first work and the language out of `main`."""


class TerminalStream(io.TextIOWrapper):
    """A standard stream that claims to be a terminal."""

    def __init__(self):
        super().__init__(io.BytesIO(), encoding="utf-8")

    def isatty(self):
        return True

    def text(self):
        """Return all that has been written, with the line ends that a terminal would get."""
        self.flush()
        return self.buffer.getvalue().decode().replace("\n", "\r\n")


def start_up_to_screen(words, size, stream):
    """Run the command line until it would show the screen; return (screen, work, language).

    `stream` takes the standard output and the standard error.
    """

    def stop_here(screen, work):
        raise ScreenReached(screen, work, current_language())

    with (
        mock.patch.multiple(sys, stdin=TerminalStream(), stdout=stream, stderr=stream),
        mock.patch.object(os, "get_terminal_size", lambda *_: os.terminal_size(size[::-1])),
        mock.patch.object(app.Screen, "show", stop_here),
    ):
        try:
            status = main(list(words))
        except ScreenReached as reached:
            return reached.args
    raise AssertionError(f"calcvm ended with status {status} and showed no screen")


class InProcessScreen(User):
    """The full screen in this process. It runs only while the test waits, and must be closed."""

    QUIET_SECONDS = 1.5  # simulated; longer than any timer of the screen or of prompt_toolkit

    def __init__(self, *words, size=(24, 80), **variables):
        """Start calcvm with these arguments and environment variables, and wait for its screen."""
        super().__init__(size)
        self.active_at = 0.0  # the simulated time of the last key, work or drawing
        with ExitStack() as stack:
            enter = stack.enter_context
            enter(mock.patch.dict(os.environ, environment_with(variables), clear=True))
            self.input = enter(create_pipe_input())
            self.output = io.StringIO()
            self.size = Size(*size)
            enter(create_app_session(self.input, self.vt100_output()))
            self.loop = SimulatedTimeLoop()
            stack.callback(self.loop.close)
            # Each look at the clock moves it, or the worker would never break off an endless run.
            enter(mock.patch.object(worker, "time", SimpleNamespace(monotonic=self.loop.tick)))

            early_output = TerminalStream()
            self.full_screen, work, language = start_up_to_screen(words, size, early_output)
            self.receive(early_output.text().encode())
            self.full_screen.app.max_render_postpone_time = None  # it is measured on the real clock
            enter(using_language(language))
            enter(self.full_screen.attached(work))
            self.task = self.loop.create_task(self.full_screen.run())
            stack.callback(self.stop)
            self.wait_for("F1")
            self.cleanup = stack.pop_all()

    @property
    def session(self):
        return self.full_screen.session

    def vt100_output(self):
        colour_depth = ColorDepth.from_env()
        return Vt100_Output(
            self.output, lambda: self.size, os.environ["TERM"], colour_depth, enable_cpr=False
        )

    def send(self, text):
        self.input.send_text(text)
        self.active_at = self.loop.now

    def turn(self):
        """Turn the event loop once, and take in what was written. Raise what the screen raised."""
        # On a real terminal, a stray print lands among what the screen draws.
        with redirect_stdout(self.output), redirect_stderr(self.output):
            self.loop.turn()
        if self.task.done():
            self.task.result()
        drawn = self.output.getvalue()
        if drawn or self.full_screen.worker.queue:
            self.active_at = self.loop.now
        if drawn:
            self.output.seek(0)
            self.output.truncate()
            self.receive(drawn.encode())

    @property
    def is_idle(self):
        """Whether nothing more will happen until the next key."""
        return self.loop.now - self.active_at > self.QUIET_SECONDS

    def wait_until(self, condition):
        while not condition():
            assert not self.is_idle, self.text
            self.turn()
        return self

    def settle(self):
        """Run until all the work is done and drawn, and no key is lit."""
        while not self.is_idle:
            self.turn()
        return self

    def wait_for_prompt(self):
        """Wait until the last line has been dealt with, as `Terminal.wait_for_prompt` does."""
        return self.settle()

    def shrink(self):
        """Make the terminal too small, and return the work that the screen leaves as it closes."""
        self.size = Size(rows=20, columns=70)
        self.full_screen.redraw()
        while asyncio.all_tasks(self.loop):
            self.turn()
        return self.full_screen.worker.remaining_work()

    def stop(self):
        """End the application and its tasks."""
        self.full_screen.quit()
        while asyncio.all_tasks(self.loop):
            self.turn()
        self.task.result()

    def close(self):
        self.cleanup.close()
