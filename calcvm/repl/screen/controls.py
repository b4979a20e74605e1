"""What a user can do on the screen, by key or by mouse, and the state that this leaves."""

from collections.abc import Callable

from ...asm.keys import parse_keys
from ...games.board import Line
from ...games.record import Round
from ...games.words import code_in
from ...language import tr
from ...machine.keyboard import KEY_RS
from ..editing import KeptHistory
from ..session import Session
from ..vocabulary import Work, find_command
from .draft import HOLE, Draft
from .keypad import key_for
from .panes import PaneChoice
from .reader import Reader
from .transcript import Transcript
from .worker import Worker

SWITCH = {"rad": "Р", "grad": "ГРД", "deg": "Г"}  # from left to right
SPEEDS = (None, 1.0, 10.0)  # that a click goes round


class Controls:
    def __init__(
        self,
        session: Session,
        transcript: Transcript,
        history: KeptHistory,
        worker: Worker,
        light: Callable[[int], None],
    ) -> None:
        self.session, self.transcript, self.history = session, transcript, history
        self.worker, self.light = worker, light
        self.draft = Draft(session, history, lambda: self.is_unseen)
        self.reader, self.panes = Reader(), PaneChoice(session)
        self.strokes_are_keys = False
        self.is_crossing = False  # the next colour that is clicked is crossed out
        self.secret_comes_next = False  # after the move that is being keyed
        self.left_behind = session.host.finished  # the last board that the players went on from
        self.swing = 1  # the way that the switch last moved
        self.draft.open.on_text_changed += self.bring_board_up
        self.draft.unseen.on_text_changed += self.bring_board_up

    @property
    def is_unseen(self) -> bool:
        return self.session.wants_unseen or (self.secret_comes_next and bool(self.worker.queue))

    @property
    def finished_board(self) -> Round | None:
        """In a match it stays in view, though the next round has begun, until the players go on."""
        host = self.session.host
        is_past = host.finished is host.round or host.finished is self.left_behind
        return host.finished if host.match and not is_past else None

    def go_on(self) -> None:
        self.left_behind = self.session.host.finished

    def bring_board_up(self, buffer: object) -> None:
        """A move is made with its board in view."""
        if self.draft.game and self.draft.pegs:
            self.reader.close()
            self.go_on()

    # Lines.

    def submit(self) -> None:
        """Enter, `done` and С/П."""
        draft, text, is_open = self.draft, self.draft.text, not self.is_unseen
        if not text and self.reader.is_open:
            self.reader.close()
        elif not text and self.finished_board:
            self.go_on()
        elif draft.is_unfinished and draft.pegs:
            self.enter(draft.pegs.replace(HOLE, ""))
        else:
            draft.clear()
            self.enter(text, is_kept=is_open)

    def enter(self, text: str, is_kept: bool = False) -> None:
        """In mid-run, a live command is obeyed and a move waits. All else stops the program."""
        session, found = self.session, find_command(text, self.session.commands)
        self.reader.close()
        if self.worker.queue and found and found[0].is_live and "\n" not in text:
            session.echo(text)
            session.obey_now(*found)
            self.worker.wake()
            return
        if session.calc.state.running and not session.host.is_move(text):
            self.worker.interrupt()
        if not found:
            self.go_on()
        elif found[0].is_final:
            self.draft.clear()
        is_waiting = self.secret_comes_next and bool(self.worker.queue)
        self.secret_comes_next = is_waiting or session.host.is_secret_next(code_in(text))
        self.worker.add(self.line(text, is_kept))

    def line(self, text: str, is_kept: bool) -> Work:
        """Only in its turn is it known whether a line that was typed ahead is a secret."""
        if is_kept and text:
            self.history.append_string(text)
        self.session.echo(text)
        yield from self.session.attempt(self.session.interpret(text))

    def cancel(self) -> None:
        if self.worker.queue:
            self.worker.interrupt()
        else:
            self.reader.close()
            self.draft.clear()
            self.session.cancel()

    def open_page(self, lines: list[Line]) -> None:
        if len(lines) > self.transcript.height:
            self.reader.open(lambda: [[*line] for line in lines])

    def page(self, direction: int) -> None:
        """1 is down."""
        if self.reader.is_open:
            self.reader.scroll(direction * (self.reader.page_height - 1))
        else:
            self.transcript.scroll(-direction * max(self.transcript.height - 1, 1))

    # The calculator's keys.

    def press(self, key: int) -> None:
        """As on the device, any key stops a running program, unless it is part of a move."""
        if self.is_unseen:  # no key may light up, or reach the calculator
            if key == KEY_RS:
                self.submit()
            elif self.draft.game:
                self.draft.take_key(key)
            return
        self.light(key)
        if self.is_making_a_move and self.draft.take_key(key):
            return
        if self.is_making_a_move and key == KEY_RS and not self.is_paused:
            self.submit()
        elif self.session.calc.state.running:
            self.worker.interrupt()
        else:
            self.worker.add(self.session.attempt(self.keyed(self.taken_digits(), key)))

    @property
    def is_making_a_move(self) -> bool:
        m = self.session.calc.state
        return bool(self.draft.game) and not (m.prefix or m.pending or m.programming)

    @property
    def is_paused(self) -> bool:
        session = self.session
        return not self.draft.text and session.debugger.paused_at == session.calc.state.steps

    def taken_digits(self) -> list[int]:
        """Digits that another key follows were meant for the calculator after all."""
        text = self.draft.text
        if not (self.is_making_a_move and text.isascii() and text.isdigit()):
            return []
        self.draft.clear()
        return parse_keys(text)

    def keyed(self, digits: list[int], key: int) -> Work:
        yield from self.session.press_keys(digits)
        yield from self.session.press_one(key)

    def strike(self, stroke: str) -> None:
        if stroke == "enter" and self.is_whole:
            self.submit()
        elif (key := key_for(stroke, self.session.calc.state)) is not None:
            self.press(key)

    @property
    def is_whole(self) -> bool:
        """The move lacks nothing, so Enter cannot be meant as В↑."""
        draft = self.draft
        if not draft.game:
            return False
        return "." in draft.text if draft.wants_answer else len(draft.pegs) == draft.game.pegs

    # The board.

    def pick(self, digit: str) -> None:
        if self.is_crossing:
            self.cross_out(digit)
        elif self.draft.game:
            self.draft.put(digit)

    def cross_out(self, digit: str) -> None:
        self.is_crossing = False
        self.session.host.cross_out(digit)

    def toggle_crossing(self) -> None:
        self.is_crossing = not self.is_crossing
        if self.is_crossing:
            self.session.say(tr("Click a colour to cross it out, or to bring it back."))

    # Switches.

    def set_angle(self, unit: str) -> None:
        self.session.calc.angle = unit

    def move_switch(self, direction: int) -> None:
        units = list(SWITCH)
        at = units.index(self.session.calc.angle) + direction
        self.set_angle(units[min(max(at, 0), len(units) - 1)])
        self.swing = direction

    def swing_switch(self) -> None:
        """To and fro, as it cannot jump from one end to the other."""
        ends = {"rad": 1, "deg": -1}
        self.move_switch(ends.get(self.session.calc.angle, self.swing))

    def set_speed(self, speed: float | None) -> None:
        self.session.choose_speed(speed)
        self.worker.wake()

    def next_speed(self) -> None:
        speed = self.session.pacer.speed
        self.set_speed(SPEEDS[(SPEEDS.index(speed) + 1) % len(SPEEDS)] if speed in SPEEDS else None)

    def toggle_strokes(self) -> None:
        self.strokes_are_keys = not self.strokes_are_keys
