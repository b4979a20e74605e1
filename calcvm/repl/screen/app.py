"""The calculator, a side pane, and under them the REPL's transcript and prompt."""

import asyncio
import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from prompt_toolkit import Application
from prompt_toolkit.data_structures import Size
from prompt_toolkit.filters import Condition
from prompt_toolkit.layout import (
    AnyContainer,
    BufferControl,
    CompletionsMenu,
    Dimension,
    DynamicContainer,
    Float,
    FloatContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    VSplit,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput, ConditionalProcessor, PasswordProcessor
from prompt_toolkit.widgets import SearchToolbar

from ...calculator import Observer
from ...language import tr
from ..colours import style_for_terminal
from ..editing import KeptHistory, KillRing
from ..session import FrontEnd, Session
from ..vocabulary import Work
from .bindings import key_bindings
from .boardpane import BoardPane
from .controls import Controls
from .debugpane import debug_rows
from .drawing import Strip, stacked
from .face import LARGE, SMALL, Shape, face_rows
from .offers import bottom_line
from .panes import BOARD, DEBUGGER, INSTRUCTIONS, instruction_rows
from .transcript import Transcript
from .worker import Worker

LEAST, ROOMY = Size(rows=22, columns=80), Size(rows=38, columns=110)
KEY_TIME = 0.07  # seconds for each key that a game presses
GLOW = 0.2  # seconds that a key stays lit


def is_at_least(size: Size, least: Size) -> bool:
    return size.rows >= least.rows and size.columns >= least.columns


def terminal_size() -> Size:
    try:
        columns, rows = os.get_terminal_size()
    except OSError:
        columns, rows = shutil.get_terminal_size()
    return Size(rows, columns or LEAST.columns)


def fits() -> bool:
    return is_at_least(terminal_size(), LEAST)


class Screen(Observer):
    def __init__(self, session: Session, transcript: Transcript, history: KeptHistory) -> None:
        self.session, self.transcript = session, transcript
        self.worker = Worker(session, self.redraw)
        self.controls = Controls(session, transcript, history, self.worker, self.light)
        self.lit: int | None = None
        self.glow: asyncio.TimerHandle | None = None
        self.app: Application[None] = Application(
            self.layout(),
            style_for_terminal(),
            key_bindings=key_bindings(self.controls, self.leave),
            clipboard=KillRing(lambda: self.controls.is_unseen),
            full_screen=True,
            mouse_support=True,
            before_render=lambda app: self.prepare(),
            terminal_size_polling_interval=0.5 if os.name == "nt" else None,  # others get a signal
        )
        self.app.ttimeoutlen = 0.1  # for Esc
        self.app.key_processor.before_key_press += lambda processor: self.choose_buffer()

    def show(self, work: Work) -> Work:
        """Until the session ends or the terminal shrinks. Returns the work that is left."""
        with self.attached(work):
            asyncio.run(self.run())
        return self.worker.rest()

    @contextmanager
    def attached(self, work: Work) -> Iterator[None]:
        """Become the session's front end, queue `work`, and observe the calculator in the block."""
        session, write = self.session, self.transcript.add
        session.front = FrontEnd(
            write,
            write,
            is_watched=True,
            shows_board=True,
            key_time=KEY_TIME,
            width=lambda: self.size.columns - 1,
            open_page=self.controls.open_page,
        )
        session.calc.observers.append(self)
        self.worker.defer(work)
        try:
            yield
        finally:
            session.calc.observers.remove(self)

    async def run(self) -> None:
        if os.name != "nt":
            for ending in (signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(ending, self.quit)
        serving = asyncio.ensure_future(self.worker.serve())
        serving.add_done_callback(lambda _: self.close())
        try:
            await self.app.run_async(set_exception_handler=False)
        except EOFError:
            self.session.over = True
        if serving.done():
            serving.result()  # a fault of ours, now that the terminal is restored
        serving.cancel()

    def close(self) -> None:
        if self.app.is_running and not self.app.is_done:
            self.app.exit()

    def quit(self) -> None:
        self.session.over = True
        self.close()

    def leave(self) -> None:
        if self.session.has_unfiled_program:
            self.controls.enter(tr("quit"))  # which asks first
        else:
            self.quit()

    # Drawing.

    def layout(self) -> Layout:
        controls, search = self.controls, SearchToolbar()
        processors = [
            ConditionalProcessor(PasswordProcessor("•"), Condition(lambda: controls.is_unseen)),
            BeforeInput(self.prompt, "class:prompt"),
        ]
        self.typing = BufferControl(
            controls.draft.buffer, processors, search_buffer_control=search.control
        )
        face = FormattedTextControl(lambda: stacked(face_rows(controls, self.shape, self.lit)))
        pane = FormattedTextControl(lambda: stacked(self.pane()))
        sides = [
            Window(face, width=lambda: self.shape.width, style="class:case"),
            Window(pane, style="class:pane"),
        ]
        usual = HSplit([VSplit(sides, height=lambda: self.shape.height), Window(self.transcript)])
        status = FormattedTextControl(lambda: bottom_line(controls, self.size.columns, self.leave))
        rows: list[AnyContainer] = [
            DynamicContainer(lambda: controls.reader if controls.reader.is_open else usual),
            Window(self.typing, height=Dimension(1, 3), dont_extend_height=True),
            search,
            Window(status, height=1, style="class:status"),
        ]
        menu = Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)
        return Layout(FloatContainer(HSplit(rows), [menu]), self.typing)

    def choose_buffer(self) -> None:
        self.typing.buffer = self.controls.draft.buffer

    def prepare(self) -> None:
        self.choose_buffer()
        if not is_at_least(self.size, LEAST):
            self.close()

    @property
    def size(self) -> Size:
        return self.app.output.get_size()

    @property
    def shape(self) -> Shape:
        return LARGE if is_at_least(self.size, ROOMY) else SMALL

    def pane(self) -> list[Strip]:
        width, height = self.size.columns - self.shape.width, self.shape.height
        controls, kind = self.controls, self.controls.panes.current
        if kind == BOARD and (round := controls.finished_board or self.session.host.round):
            return BoardPane(controls, round).rows(width, height)
        if kind == INSTRUCTIONS:
            return instruction_rows(
                self.session, width, height, partial(controls.enter, tr("about"))
            )
        return debug_rows(self.session, width, height) if kind == DEBUGGER else []

    def prompt(self) -> str:
        if self.controls.strokes_are_keys and not self.controls.draft.text:
            return tr("Each keystroke is a key: see the letters beside them.") + " "
        return ". " if self.session.paste else "> "

    def after_key(self, key: int) -> None:
        self.light(key)

    def redraw(self) -> None:
        self.app.invalidate()

    def light(self, key: int | None) -> None:
        if self.glow:
            self.glow.cancel()
        self.lit = key
        if key is not None and self.app.loop:
            self.glow = self.app.loop.call_later(GLOW, self.light, None)
        self.app.invalidate()
