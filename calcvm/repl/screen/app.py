"""The full-screen application: its layout, its start and its end."""

import asyncio
import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from prompt_toolkit import Application
from prompt_toolkit.application import get_app_session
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
from ..colours import has_unicode, style_for_terminal
from ..editing import KillRing, LaterCodeMasker, PromptHistory
from ..session import Session
from ..surroundings import FrontEnd
from ..vocabulary import Work
from .bindings import key_bindings
from .boardpane import BoardPane
from .codeview import CodeView
from .controls import Controls
from .debugpane import debugger_pane_rows
from .drawing import Fragments, join_rows
from .face import LARGE_FACE, SMALL_FACE, FaceSize, face_rows
from .offers import bottom_line
from .panes import BOARD, DEBUGGER, INSTRUCTIONS, START, instruction_rows
from .rows import RowsControl
from .startpage import StartPage
from .transcript import Transcript
from .worker import Worker

MIN_SCREEN_SIZE = Size(rows=22, columns=80)  # the smallest terminal that gets the full screen
MIN_SIZE_FOR_LARGE_FACE = Size(rows=38, columns=110)
GAME_KEY_SECONDS = 0.07  # the pause after each key that a game presses
KEY_LIT_SECONDS = 0.2
ESCAPE_SECONDS = 0.1  # Esc counts as a key if no escape sequence follows within this time
SIZE_POLL_SECONDS = 0.5  # for Windows, which has no signal for a resize


def is_at_least(size: Size, minimum: Size) -> bool:
    """Return whether `size` has at least as many rows and as many columns as `minimum`."""
    return size.rows >= minimum.rows and size.columns >= minimum.columns


def terminal_size() -> Size:
    """Return the terminal's size. One that reports no columns is taken to have 80."""
    try:
        columns, rows = os.get_terminal_size()
    except OSError:
        columns, rows = shutil.get_terminal_size()
    return Size(rows, columns or MIN_SCREEN_SIZE.columns)


def full_screen_fits() -> bool:
    """Return whether the terminal is large enough for the full screen, and can draw it."""
    return has_unicode() and is_at_least(terminal_size(), MIN_SCREEN_SIZE)


class Screen(Observer):
    """One showing of the full screen. It observes the calculator in order to light its keys."""

    def __init__(self, session: Session, transcript: Transcript, history: PromptHistory) -> None:
        """Build the worker, the controls and the prompt_toolkit application, but start nothing."""
        self.session = session
        self.transcript = transcript
        self.worker = Worker(session, self.redraw)
        self.controls = Controls(session, transcript, history, self.worker, self.light_key)
        self.start_page = StartPage(self.controls)
        self.code_view = CodeView(session, self.controls.send_line)
        self.lit_key: int | None = None  # the keypad's key that is highlighted, if any
        self.unlight_timer: asyncio.TimerHandle | None = None
        search_bar = SearchToolbar()
        self.prompt_control = self.build_prompt_control(search_bar)
        self.app: Application[None] = Application(
            layout=self.build_layout(search_bar),
            style=style_for_terminal(),
            key_bindings=key_bindings(self.controls, self.request_quit),
            clipboard=KillRing(lambda: self.controls.is_masked),
            full_screen=True,
            mouse_support=True,
            before_render=lambda app: self.before_render(),
            terminal_size_polling_interval=SIZE_POLL_SECONDS if os.name == "nt" else None,
        )
        self.app.ttimeoutlen = ESCAPE_SECONDS
        self.app.key_processor.before_key_press += lambda processor: self.select_buffer()

    # Starting and ending.

    def show(self, work: Work) -> Work:
        """Show the screen, beginning with `work`, until the session ends or the terminal shrinks.

        Return the work that is still queued, for another front end to finish.
        """
        with self.attached(work):
            asyncio.run(self.run())
        return self.worker.remaining_work()

    @contextmanager
    def attached(self, work: Work) -> Iterator[None]:
        """Become the session's front end, queue `work`, and observe the calculator in the block."""
        session = self.session
        session.front = FrontEnd(
            write=self.transcript.add_line,
            write_error=self.transcript.add_line,
            is_interactive=True,
            is_full_screen=True,
            key_time=GAME_KEY_SECONDS,
            is_board_in_view=lambda: self.controls.panes.current == BOARD,
            width=lambda: self.transcript_width - 1,
            open_start_page=self.start_page.open,
            open_page=self.controls.open_pager_if_long,
        )
        observers = [self, self.controls.pictures]
        session.calc.observers.extend(observers)
        self.worker.enqueue(work)
        try:
            yield
        finally:
            for observer in observers:
                session.calc.observers.remove(observer)

    async def run(self) -> None:
        """Run the application and the worker together, until either of them ends.

        SIGTERM, SIGHUP and the end of the input end the session. An exception in the worker is
        raised here, once the terminal has been restored.
        """
        if os.name != "nt":
            for signal_number in (signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(signal_number, self.quit)
        worker_task = asyncio.ensure_future(self.worker.serve())
        worker_task.add_done_callback(lambda _: self.close())
        try:
            await self.app.run_async(set_exception_handler=False)
        except EOFError:
            self.session.is_over = True
        if worker_task.done():
            worker_task.result()
        worker_task.cancel()

    def close(self) -> None:
        """Exit the application if it is still running. This does not end the session."""
        if self.app.is_running and not self.app.is_done:
            self.app.exit()

    def quit(self) -> None:
        """End the session and close the screen, without asking."""
        self.session.is_over = True
        self.close()

    def request_quit(self) -> None:
        """Quit at once, unless a keyed program is in no file: then have `quit` ask the user."""
        if self.session.asks_before_replacing:
            self.controls.send_line(tr("quit"))
        else:
            self.quit()

    # The layout.

    def build_prompt_control(self, search_bar: SearchToolbar) -> BufferControl:
        """Return the control that edits the draft after the prompt, with dots for a secret."""
        is_masked = Condition(lambda: self.controls.is_masked)
        return BufferControl(
            self.controls.draft.buffer,
            input_processors=[
                ConditionalProcessor(PasswordProcessor("•"), is_masked),
                LaterCodeMasker(self.session, "•"),
                BeforeInput(self.prompt_text, "class:prompt"),
            ],
            search_buffer_control=search_bar.control,
        )

    def build_layout(self, search_bar: SearchToolbar) -> Layout:
        """Return the whole layout: main area or pager, prompt, history search and bottom line."""
        pager = self.controls.pager
        main_area = self.build_main_area()
        offers = FormattedTextControl(
            lambda: bottom_line(self.controls, self.size.columns, self.request_quit)
        )
        rows: list[AnyContainer] = [
            DynamicContainer(lambda: pager if pager.is_open else main_area),
            Window(self.prompt_control, height=Dimension(min=1, max=3), dont_extend_height=True),
            search_bar,
            Window(offers, height=1, style="class:status"),
        ]
        completions = Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)
        root = FloatContainer(HSplit(rows), [completions])
        return Layout(root, focused_element=self.prompt_control)

    def build_main_area(self) -> DynamicContainer:
        """Return a container with the face, the side pane and the transcript.

        The transcript is under both, or only under the face if the pane is tall.
        """
        face_control = FormattedTextControl(
            lambda: join_rows(face_rows(self.controls, self.face_size, self.lit_key))
        )
        face = Window(
            face_control,
            width=lambda: self.face_size.width,
            height=lambda: self.face_size.height,
            style="class:case",
        )
        pane = Window(RowsControl(self.pane_rows, self.scroll_pane), style="class:pane")
        transcript = Window(self.transcript)
        with_low_pane = HSplit(
            [VSplit([face, pane], height=lambda: self.face_size.height), transcript]
        )
        with_tall_pane = VSplit(
            [HSplit([face, transcript], width=lambda: self.face_size.width), pane]
        )
        return DynamicContainer(lambda: with_tall_pane if self.is_pane_tall else with_low_pane)

    # Drawing.

    def select_buffer(self) -> None:
        """Make the prompt edit the draft's current buffer: the secret one or the ordinary one."""
        self.prompt_control.buffer = self.controls.draft.buffer

    def before_render(self) -> None:
        """Select the prompt's buffer, and close the screen if the terminal has become too small."""
        self.select_buffer()
        if not is_at_least(self.size, MIN_SCREEN_SIZE):
            self.close()

    @property
    def size(self) -> Size:
        """The terminal's current size."""
        return get_app_session().output.get_size()

    @property
    def face_size(self) -> FaceSize:
        """The large face if the terminal has room for it, and otherwise the small one."""
        return LARGE_FACE if is_at_least(self.size, MIN_SIZE_FOR_LARGE_FACE) else SMALL_FACE

    @property
    def is_pane_tall(self) -> bool:
        """Whether the pane reaches down to the prompt, as the start page and a large board do."""
        pane = self.controls.panes.current
        return pane == START or (pane == BOARD and self.face_size is LARGE_FACE)

    @property
    def transcript_width(self) -> int:
        return self.face_size.width if self.is_pane_tall else self.size.columns

    def pane_rows(self, width: int, height: int) -> list[Fragments]:
        """Return the rows of the current side pane, which may be none."""
        controls = self.controls
        pane = controls.panes.current
        if pane == START:
            return self.start_page.pane_rows(width, height)
        self.start_page.refresh()  # much may change before it is next in view
        round = controls.finished_round or self.session.host.round
        if pane == BOARD and round:
            return BoardPane(controls, round, width, height).lines()
        if pane == INSTRUCTIONS:
            read_all = partial(controls.send_line, tr("about"))
            return instruction_rows(self.session, width, height, read_all)
        if pane == DEBUGGER:
            return debugger_pane_rows(self.code_view, width, height)
        return []

    def scroll_pane(self, rows: int) -> None:
        """Scroll the start page, the program or the board down, or up if `rows` is negative."""
        if self.controls.panes.current == START:
            self.start_page.scroll_pane(rows)
        elif self.controls.panes.current == DEBUGGER:
            self.code_view.scroll_down(rows)
        elif self.controls.panes.current == BOARD:
            self.controls.board_rows_back -= rows

    def prompt_text(self) -> str:
        """Return the session's prompt, or a hint in keystroke mode."""
        if self.controls.is_keystroke_mode and not self.controls.draft.text:
            return tr("Each keystroke is a key: see the letters beside them.") + " "
        return self.session.prompt_text

    def redraw(self) -> None:
        """Ask for the screen to be drawn again soon."""
        self.app.invalidate()

    def after_key(self, key: int) -> None:
        """Light the key that the calculator has just taken."""
        self.light_key(key)

    def light_key(self, key: int | None) -> None:
        """Highlight a key of the keypad for a moment, in place of any other; or none, for None."""
        if self.unlight_timer:
            self.unlight_timer.cancel()
        self.lit_key = key
        if key is not None and self.app.loop:
            self.unlight_timer = self.app.loop.call_later(KEY_LIT_SECONDS, self.light_key, None)
        self.redraw()
