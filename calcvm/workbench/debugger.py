"""A calculator that can pause, remember and go backwards."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from ..asm.program import Program
from ..asm.registers import STACK, register_numbers, register_title
from ..calculator import Calculator
from ..errors import CalcError
from ..machine.display import short
from ..machine.entry import TOO_LARGE
from ..machine.instructions import GSB, RTN
from ..machine.keyboard import KEY_GSB, NONE
from ..machine.state import CELL, NEXT, OVERFLOW, State
from .breakpoints import Breakpoint
from .explain import error_reason, keyed_opcode, next_instruction, registers_written
from .profiler import Profiler, next_opcode

HISTORY = 20_000  # instructions that can be undone


class Write(NamedTuple):
    step: int | None  # None for the keyboard
    instruction: str
    time: int  # instructions run by then


class Moment(NamedTuple):
    state: State
    writes: dict[str, Write]  # shared between moments, so never changed in place


class PausedError(Exception):
    """The program stopped early, between two instructions. `resume` goes on."""


class Debugger(Profiler):
    def __init__(self, angle: str = "rad", seed: int | None = None) -> None:
        super().__init__(angle, seed)
        self.breakpoints: list[Breakpoint] = []
        self.watches: list[str] = []
        self.trace: Callable[[str], None] | None = None
        self.observer: Callable[[State], None] | None = None  # gets the state before each step
        self.interrupted = False  # set it from a signal handler
        self.paused_at = -1  # a value of `steps`: the breakpoint there has been seen
        self.why_error = ""
        self.history: deque[Moment] = deque(maxlen=HISTORY)
        self.writes: dict[str, Write] = {}

    def load(self, program: Program | bytes) -> None:
        old = self.program
        super().load(program)
        self.breakpoints = [point.moved(old, self.program) for point in self.breakpoints]
        self.forget()

    def forget(self) -> None:
        self.history.clear()
        self.clear_profile()
        self.writes, self.paused_at = {}, -1

    def press_unwatched(self, keys: str) -> None:
        """At full speed, with no pause and nothing to step back into."""
        plain = Calculator()
        plain.state, plain.program = self.state, self.program
        plain.press(keys)
        self.forget()

    def key(self, key: int) -> None:
        m, before = self.state, self.state.copy()
        super().key(key)
        if key == KEY_GSB and m.steps > before.steps:
            self.record(before, next_opcode(before), in_program=True)
        else:
            self.record(before, keyed_opcode(before, key), in_program=False)
            if m.pc != before.pc:
                self.paused_at = -1

    def run(self, last_step: int) -> None:
        m = self.state
        while m.running and m.steps < last_step:
            self.check_breakpoints()
            self.advance()

    def check_breakpoints(self) -> None:
        if self.interrupted:
            self.pause("Interrupted. Go on with continue or step")
        if self.state.steps != self.paused_at:
            for number, point in enumerate(self.breakpoints, 1):
                if point.is_hit(self):
                    self.pause(f"Breakpoint {number} ({point})")

    def pause(self, reason: str) -> None:
        self.state.running, self.paused_at, self.interrupted = 0, self.state.steps, False
        raise PausedError(reason)

    def advance(self) -> None:
        before = self.state.copy()
        before.running = 0
        super().advance()
        self.record(before, next_opcode(before), in_program=True)
        if self.trace:
            text = next_instruction(before, self.program)
            self.trace(f"{before.pc:02X}  {text:20} X = {short(self.state.x)}")
        if self.watches:
            old, new = register_numbers(before), register_numbers(self.state)
            for name in self.watches:
                if short(old[name]) != short(new[name]):
                    title = register_title(name, self.program)
                    change = f"Watch {title}: {short(old[name])} → {short(new[name])}"
                    self.pause(f"{change}, by {self.program.where(CELL[before.pc])}")

    def record(self, before: State, op: int, in_program: bool) -> None:
        m = self.state
        if in_program:
            self.history.append(Moment(before, self.writes))
        names = [f"R{index:X}" for index in registers_written(op, before)]
        stacks = ((s.x, s.y, s.z, s.t, s.x1) for s in (before, m))
        names += [name for name, old, new in zip(STACK, *stacks, strict=True) if old != new]
        if names:
            step = CELL[before.pc] if in_program else None
            text = next_instruction(before, self.program) if in_program else ""
            self.writes = self.writes | dict.fromkeys(names, Write(step, text, m.steps))
        if m.error and op != NONE:
            self.why_error = error_reason(op, before, m) + (
                self.culprit(before) if in_program else ""
            )
        if in_program and self.observer:
            self.observer(before)

    def culprit(self, before: State) -> str:
        """An overflow shows only at the next refresh, which may be many steps on."""
        if self.state.error == OVERFLOW and before.x >= TOO_LARGE:
            states = (moment.state for moment in reversed(self.history))
            before = next((state for state in states if state.x < TOO_LARGE), before)
        return (
            f", at {self.program.where(CELL[before.pc])}: {next_instruction(before, self.program)}"
        )

    def step(self, count: int = 1, over: bool = False) -> bool:
        """As in a running program, unlike the ПП key. Returns whether the program goes on."""
        m = self.state
        self.check_mode()
        depth, last_step = 0, m.steps + self.max_steps
        while count and m.steps < last_step:
            op = next_opcode(m)
            self.advance()
            if not m.running:
                return False
            depth = max(depth + (op == GSB or op >> 4 == 0xA) - (op == RTN), 0) if over else 0
            count -= depth == 0
            if count:
                self.check_breakpoints()
        m.running, self.paused_at = 0, m.steps
        return True

    def back(self, count: int = 1) -> int:
        """Returns how many instructions were undone. Keys pressed since go with them."""
        count = min(count, len(self.history))
        for _ in range(count):
            self.state, self.writes = self.history.pop()
            self.paused_at, self.why_error = self.state.steps, ""
        return count

    def proceed(self) -> None:
        self.check_mode()
        self.state.running = 1
        self.resume()

    def check_mode(self) -> None:
        if self.state.programming:
            raise CalcError("the calculator is in program mode; F CHS leaves it")

    def return_stack(self) -> list[int]:
        """The five addresses that RTN would go to, the next first."""
        return [NEXT[self.state.returns >> shift & 0xFF] for shift in range(0, 40, 8)]
