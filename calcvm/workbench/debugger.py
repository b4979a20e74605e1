"""Pausing a program: breakpoints, watches, steps and the trace."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from ..asm.program import Program
from ..asm.registers import register_numbers, register_title
from ..calculator import SLICE, Calculator, Observer
from ..digits import short
from ..errors import CalcError
from ..language import tr
from ..machine.entry import TOO_LARGE
from ..machine.keyboard import NONE
from ..machine.models import NEXT
from ..machine.opcodes import TABLE, Flow
from ..machine.processor import next_opcode
from ..machine.state import REFUSED_ARGUMENT
from .breakpoints import Breakpoint
from .explain import error_reason, keyed_opcode, next_instruction, pointer_note
from .history import Past


class PausedError(Exception):
    """The program stopped early, between two instructions."""


class InterruptError(PausedError):
    """The user stopped it."""


@dataclass
class Stepping:
    left: int
    over_calls: bool = False
    depth: int = 0  # of the calls that must return first


class Debugger(Observer):
    """It pauses only before a slice, when every observer has heard of the last."""

    def __init__(self, calc: Calculator, history: Past, say: Callable[[str], None]) -> None:
        self.calc, self.history, self.say = calc, history, say
        self.breakpoints: list[Breakpoint] = []
        self.watches: list[str] = []
        self.tracing = False
        self.stepping: Stepping | None = None
        self.has_stepped = False  # in this program
        self.interrupted = False
        self.due: str | None = None  # the reason to pause before the next instruction
        self.paused_at = -1  # a value of `steps`: the breakpoint there has been seen
        self.why_error = ""
        self.last_address, self.last_opcode = 0, 0
        self.last_text = self.last_note = ""
        self.watched: dict[str, str] = {}  # values before the last instruction

    def loaded(self, old: Program) -> None:
        self.breakpoints = [point.moved(old, self.calc.program) for point in self.breakpoints]
        self.paused_at, self.has_stepped = -1, False

    @property
    def is_in_use(self) -> bool:
        """Otherwise the user only runs the program, and may not want to see inside it."""
        return bool(self.breakpoints or self.watches or self.tracing or self.has_stepped)

    def after_key(self, key: int) -> None:
        m, before = self.calc.state, self.history.before
        if m.steps > before.steps:
            self.explain_error()
            return
        if m.pc != before.pc:
            self.paused_at = -1
        if m.error and (code := keyed_opcode(before, key)) != NONE:
            self.why_error = error_reason(code, before, m)

    def before_slice(self) -> int:
        m = self.calc.state
        if self.due is not None:
            self.pause(self.due)
        if self.interrupted:
            self.pause(tr("Interrupted. Go on with continue or step."), InterruptError)
        if not (self.breakpoints or self.watches or self.tracing or self.stepping):
            self.last_text, self.watched = "", {}
            return SLICE
        for number, point in enumerate(self.breakpoints, 1):
            if m.steps != self.paused_at and point.is_hit(self.calc):
                self.pause(tr("Breakpoint {number} ({point}).", number=number, point=point))
        self.last_address, self.last_opcode = m.pc, next_opcode(m)
        self.last_text = next_instruction(m, self.calc.program) if self.tracing else ""
        self.last_note = pointer_note(m, self.calc.program) if self.tracing else ""
        self.watched = self.watched_values()
        return 1

    def after_slice(self, paths: dict[int, int]) -> None:
        m = self.calc.state
        if m.error and not m.running:
            self.explain_error()
        if self.last_text:
            line = f"{self.last_address:02X}  {self.last_text:20} X = {short(m.x)}"
            self.say(f"{line}  {self.last_note}".rstrip())
        if self.watched:
            self.check_watches()
        if self.stepping and m.running:
            self.count_step(self.stepping)
        if self.due and not m.running:
            self.say(self.due)
            self.due = None

    def interrupt(self) -> None:
        """This only raises a flag, so a signal handler may call it."""
        self.interrupted = True

    def settle(self) -> None:
        """Between two pieces of work."""
        self.interrupted, self.stepping, self.due = False, None, None

    def forget_points(self) -> None:
        self.breakpoints.clear()
        self.watches.clear()

    def watched_values(self) -> dict[str, str]:
        numbers = register_numbers(self.calc.state) if self.watches else {}
        return {name: short(numbers.get(name, 0)) for name in self.watches}

    def check_watches(self) -> None:
        program = self.calc.program
        for name, new in self.watched_values().items():
            if (old := self.watched[name]) != new:
                where = program.where(self.calc.model.cell(self.last_address))
                change = f"{register_title(name, program)}: {old} → {new}"
                self.due = self.due or tr("Watch {change}, by {where}.", change=change, where=where)

    def count_step(self, stepping: Stepping) -> None:
        flow = TABLE[self.last_opcode].flow
        if stepping.over_calls and flow is Flow.CALL:
            stepping.depth += 1
        elif flow is Flow.RETURN and stepping.depth:
            stepping.depth -= 1
        if stepping.depth == 0:
            stepping.left -= 1
        if stepping.left == 0:
            self.due = self.due or ""

    def pause(self, reason: str, kind: type[PausedError] = PausedError) -> None:
        self.calc.halt()
        self.paused_at = self.calc.state.steps
        self.has_stepped |= kind is PausedError
        self.settle()
        raise kind(reason)

    def go_on(self, stepping: Stepping | None = None) -> None:
        """Set the program running from where it is. A step is as in a run, unlike the ПП key."""
        m = self.calc.state
        if m.programming:
            raise CalcError(tr("the calculator is in program mode"), tr("F CHS leaves it"))
        if stepping:
            self.paused_at = m.steps
        self.stepping = stepping
        self.calc.go_on()

    def back(self, count: int) -> int:
        if undone := self.history.back(count):
            self.paused_at, self.why_error = self.calc.state.steps, ""
            self.has_stepped = True
        return undone

    def explain_error(self) -> None:
        """An overflow shows only at the next refresh, which may be many steps on."""
        m, program = self.calc.state, self.calc.program
        if not m.error:
            return
        states = (before for before, _ in self.history.recent())
        culprit = next(states)
        reason = error_reason(next_opcode(culprit), culprit, m)
        if m.error != REFUSED_ARGUMENT and culprit.x >= TOO_LARGE:
            culprit = next((state for state in states if state.x < TOO_LARGE), culprit)
        where = program.where(self.calc.model.cell(culprit.pc))
        text = next_instruction(culprit, program)
        self.why_error = tr("{reason}, at {where}: {text}", reason=reason, where=where, text=text)

    def return_stack(self) -> list[int]:
        """The five addresses that RTN would go to, the next first."""
        return [NEXT[(self.calc.state.returns >> shift) & 0xFF] for shift in range(0, 40, 8)]

    def saved(self, with_writes: bool = True) -> dict[str, Any]:
        """Finding who wrote each register takes a replay of the history."""
        return {
            "breakpoints": list(map(asdict, self.breakpoints)),
            "watches": self.watches,
            "writes": self.history.writes() if with_writes else None,
            "paused_at": self.paused_at,
            "why_error": self.why_error,
            "trace": self.tracing,
        }

    def restore(self, data: dict[str, Any]) -> None:
        self.breakpoints = [Breakpoint(**point) for point in data["breakpoints"]]
        self.watches, self.tracing = list(data["watches"]), data["trace"]
        self.paused_at, self.why_error = data["paused_at"], data["why_error"]
        self.history.restore(data["writes"])
