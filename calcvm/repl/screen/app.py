"""The calculator, a side pane, and under them the REPL's transcript and prompt."""

import asyncio
import os
import shutil
import signal
from collections.abc import Callable
from functools import partial

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.data_structures import Size
from prompt_toolkit.filters import Condition, is_searching
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import (
    AnyContainer,
    BufferControl,
    CompletionsMenu,
    Dimension,
    Float,
    FloatContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput, ConditionalProcessor, PasswordProcessor
from prompt_toolkit.widgets import SearchToolbar

from ...calculator import Observer
from ...language import tr
from ..colours import STYLE
from ..editing import KeptHistory, Suggestions
from ..session import FrontEnd, Session
from ..vocabulary import Work, find_command
from .boardpane import BoardPane
from .debugpane import debug_rows
from .drawing import Strip, button, fitted, stacked
from .face import LARGE, SMALL, SWITCH, Shape, face_rows
from .keypad import STROKES, Keypad, key_for
from .transcript import Transcript
from .worker import Worker

LEAST, ROOMY = Size(rows=22, columns=80), Size(rows=38, columns=110)
KEY_TIME = 0.07  # seconds for each key that a game presses
GLOW = 0.2  # seconds that a key stays lit


def is_at_least(size: Size, least: Size) -> bool:
    return size.rows >= least.rows and size.columns >= least.columns


def fits() -> bool:
    try:
        columns, rows = os.get_terminal_size()
    except OSError:
        columns, rows = shutil.get_terminal_size()
    return is_at_least(Size(rows, columns), LEAST)


class Screen(Observer):
    def __init__(self, session: Session, transcript: Transcript, history: KeptHistory) -> None:
        self.session, self.transcript = session, transcript
        self.worker = Worker(session, self.redraw)
        # A line that is typed ahead in a match may turn out to be a secret.
        history.skip_while(lambda: bool(len(self.worker.queue) > 1 and session.host.match))
        self.strokes_are_keys = False
        self.wants_debugger = False  # in a game
        self.lit: int | None = None
        self.glow: asyncio.TimerHandle | None = None
        self.buffer = Buffer(
            Suggestions(session),
            history=history,
            complete_while_typing=False,
            multiline=False,
            accept_handler=self.accept,
        )
        self.app: Application[None] = Application(
            self.layout(),
            STYLE,
            key_bindings=self.bindings(),
            full_screen=True,
            mouse_support=True,
            before_render=lambda app: self.leave_if_too_small(),
            terminal_size_polling_interval=0.5 if os.name == "nt" else None,  # others get a signal
        )

    def show(self, work: Work | None) -> Work | None:
        """Until the session ends or the terminal shrinks. Returns the work that is left."""
        session = self.session
        session.attach(FrontEnd(self.transcript.add, self.transcript.add, True, True, KEY_TIME))
        session.calc.observers.append(self)
        if work:
            self.worker.add(work)
        try:
            asyncio.run(self.run())
        finally:
            session.calc.observers.remove(self)
        return self.worker.rest()

    async def run(self) -> None:
        if os.name != "nt":
            for ending in (signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(ending, self.quit)
        serving = asyncio.ensure_future(self.worker.serve())
        serving.add_done_callback(lambda _: self.close())
        try:
            await self.app.run_async(set_exception_handler=False)
        except EOFError:
            self.session.end()
        if serving.done():
            serving.result()  # a fault of ours, now that the terminal is restored
        serving.cancel()

    def close(self) -> None:
        if self.app.is_running and not self.app.is_done:
            self.app.exit()

    def quit(self) -> None:
        self.session.end()
        self.close()

    def leave_if_too_small(self) -> None:
        if not is_at_least(self.app.output.get_size(), LEAST):
            self.close()

    # Drawing.

    def layout(self) -> Layout:
        unseen, search = Condition(lambda: self.session.wants_unseen), SearchToolbar()
        processors = [
            ConditionalProcessor(PasswordProcessor("•"), unseen),
            BeforeInput(self.prompt, "class:prompt"),
        ]
        typing = BufferControl(self.buffer, processors, search_buffer_control=search.control)
        rows: list[AnyContainer] = [
            Window(FormattedTextControl(self.top), height=lambda: self.shape.height),
            Window(self.transcript),
            Window(typing, height=Dimension(1, 3), dont_extend_height=True),
            search,
            Window(FormattedTextControl(self.status), height=1, style="class:status"),
        ]
        menu = Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)
        return Layout(FloatContainer(HSplit(rows), [menu]), typing)

    @property
    def shape(self) -> Shape:
        return LARGE if is_at_least(self.app.output.get_size(), ROOMY) else SMALL

    def top(self) -> Strip:
        session, shape = self.session, self.shape
        keypad = Keypad(
            session.calc.state, shape.key_width, self.lit, self.strokes_are_keys, self.press
        )
        face = face_rows(session, shape, keypad, self.worker.flash, self.set_angle)
        width = self.app.output.get_size().columns - shape.width
        pane = self.pane(width, shape.height)
        return stacked(
            [
                [*left, *fitted(right, width, "class:pane")]
                for left, right in zip(face, pane, strict=False)
            ]
        )

    def pane(self, width: int, height: int) -> list[Strip]:
        session, host = self.session, self.session.host
        is_paused = (
            session.debugger.breakpoints and session.debugger.paused_at == session.calc.state.steps
        )
        if not host.driver or self.wants_debugger or is_paused:
            return debug_rows(session, width, height)
        typed = "" if session.wants_unseen else self.buffer.text
        erase, submit = partial(self.edit, None), self.buffer.validate_and_handle
        return BoardPane(host, host.driver, typed, self.edit, erase, submit).rows(width, height)

    def prompt(self) -> str:
        if self.strokes_are_keys:
            return tr("Each keystroke is a key: see the letters beside them.") + " "
        return ". " if self.session.paste else "> "

    def status(self) -> Strip:
        choices: list[tuple[str, str, Callable[[], None]]] = [
            ("F1", tr("help"), partial(self.enter, tr("help"))),
            ("F2", tr("prompt") if self.strokes_are_keys else tr("keys"), self.toggle_strokes),
            ("F3", tr("angle"), self.next_angle),
        ]
        if self.session.host.driver:
            choices.append(
                ("F4", tr("board") if self.wants_debugger else tr("debugger"), self.toggle_pane)
            )
        if self.session.calc.state.running:
            choices.append(("^C", tr("stop"), self.worker.interrupt))
        else:
            word = tr("hint") if self.session.host.is_unfinished else tr("play")
            choices.append(("", word, partial(self.enter, word)))
        choices += [("▲", tr("scroll"), partial(self.page, 1)), ("^D", tr("quit"), self.quit)]
        row: Strip = []
        for key, name, action in choices:
            row += [
                button("class:status.key", f" {key} " if key else " ", action),
                button("", f"{name} ", action),
            ]
        return row

    def after_key(self, key: int) -> None:
        self.light(key)

    def redraw(self) -> None:
        self.app.invalidate()

    def light(self, key: int | None) -> None:
        if self.glow:
            self.glow.cancel()
        self.lit = key
        self.glow = (
            None if key is None else asyncio.get_running_loop().call_later(GLOW, self.light, None)
        )
        self.app.invalidate()

    # What the user does.

    def accept(self, buffer: Buffer) -> bool:
        self.enter(buffer.text)
        return False

    def enter(self, text: str) -> None:
        """In mid-run, a live command is obeyed and a move waits. All else stops the program."""
        session = self.session
        found = find_command(text, session.commands)
        if self.worker.queue and found and found[0].is_live and "\n" not in text:
            self.echo(text)
            session.obey_now(*found)
            self.worker.wake()
            return
        if session.calc.state.running and not session.host.is_move(text):
            self.worker.interrupt()
        self.worker.add(self.line(text))

    def line(self, text: str) -> Work:
        self.echo(text)
        yield from self.session.attempt(self.session.interpret(text))

    def echo(self, text: str) -> None:
        shown = "•" * 5 if self.session.wants_unseen else text[:200].partition("\n")[0]
        self.session.say([("class:prompt", "> "), ("", shown)])

    def press(self, key: int) -> None:
        """As on the device, any key stops a running program."""
        self.light(key)
        if self.session.calc.state.running:
            self.worker.interrupt()
        else:
            self.worker.add(self.session.attempt(self.session.press_one(key)))

    def edit(self, text: str | None) -> None:
        if text is None:
            self.buffer.delete_before_cursor()
        else:
            self.buffer.insert_text(text)

    def set_angle(self, unit: str) -> None:
        self.session.calc.angle = unit

    def next_angle(self) -> None:
        units = list(SWITCH)
        self.set_angle(units[(units.index(self.session.calc.angle) + 1) % len(units)])

    def toggle_strokes(self) -> None:
        self.strokes_are_keys = not self.strokes_are_keys

    def toggle_pane(self) -> None:
        self.wants_debugger = not self.wants_debugger

    def page(self, direction: int) -> None:
        self.transcript.scroll(direction * max(self.transcript.height - 1, 1))

    def cancel(self) -> None:
        if self.worker.queue:
            self.worker.interrupt()
        else:
            self.buffer.reset()
            self.session.cancel()

    def bindings(self) -> KeyBindings:
        keys = KeyBindings()
        actions = {
            "f1": lambda: self.enter(tr("help")),
            "f2": self.toggle_strokes,
            "f3": self.next_angle,
            "f4": self.toggle_pane,
            "pageup": partial(self.page, 1),
            "pagedown": partial(self.page, -1),
            "c-c": self.cancel,
            "<sigint>": self.cancel,
        }
        for name, action in actions.items():
            keys.add(name, filter=~is_searching)(partial(lambda action, event: action(), action))
        keys.add("c-d", filter=Condition(lambda: not self.buffer.text))(lambda event: self.quit())
        strokes_are_keys = Condition(lambda: self.strokes_are_keys)
        keys.add("<any>", filter=strokes_are_keys)(partial(self.stroke, ""))
        for name in STROKES:
            if len(name) > 1:
                keys.add(name, filter=strokes_are_keys)(partial(self.stroke, name))
        return keys

    def stroke(self, name: str, event: KeyPressEvent) -> None:
        if self.session.calc.state.running:
            self.worker.interrupt()
        else:
            self.worker.add(self.session.attempt(self.struck(name or event.data)))

    def struck(self, stroke: str) -> Work:
        """What a letter means depends on the keys before it, so it is read in its turn."""
        if (key := key_for(stroke, self.session.calc.state)) is not None:
            self.light(key)
            yield from self.session.press_one(key)
