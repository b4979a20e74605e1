"""Pausing a program: breakpoints, watches, steps and the trace.

While any of these is active, the debugger asks for slices of one instruction. It pauses by
raising PausedError, and only before a slice, when every observer has heard of the previous one.
A reason to pause that turns up after a slice therefore waits in `pending_pause`.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from ..asm.program import Program
from ..asm.registers import register_contents, register_title
from ..calculator import SLICE_STEPS, Calculator, Observer
from ..digits import format_short
from ..errors import CalcError
from ..language import tr
from ..machine.entry import SECOND_OVERFLOW_START, TOO_LARGE
from ..machine.keyboard import NO_OPCODE
from ..machine.models import NEXT_ADDRESS
from ..machine.opcodes import TABLE, TAKES_ADDRESS, Flow
from ..machine.processor import next_opcode
from ..machine.state import REFUSED_ARGUMENT, RETURN_STACK_DEPTH, SECOND_OVERFLOW
from .breakpoints import Breakpoint
from .explain import error_reason, indirect_access_note, next_instruction_text, opcode_run_by_key
from .history import UndoHistory

NOT_PAUSED = -1  # for `paused_at`
SILENT_PAUSE = ""  # for `pending_pause`: a pause with no message


class PausedError(Exception):
    """The program was paused between two instructions. The message is the reason, or empty."""


class InterruptError(PausedError):
    """The user paused the program, with Ctrl-C or a key."""


@dataclass
class Stepping:
    """The progress of a `step`, `next` or `finish` command."""

    steps_left: int
    over_calls: bool = False  # a whole subroutine call counts as one step
    open_calls: int = 0  # calls that must return before a step is counted


class Debugger(Observer):
    """Pauses a running program, prints its trace, and records why it showed ЕГГОГ."""

    def __init__(
        self,
        calc: Calculator,
        undo_history: UndoHistory,
        say: Callable[[str], None],
        are_values_hidden: Callable[[], bool],
    ) -> None:
        """Start with no breakpoints, watches or trace. `say` prints one line to the user.

        While `are_values_hidden` returns True, as in a game, all that tells of values is
        suspended: the trace, the watches, and the breakpoints that have a condition.
        """
        self.are_values_hidden = are_values_hidden
        self.calc = calc
        self.undo_history = undo_history
        self.say = say

        self.breakpoints: list[Breakpoint] = []
        self.watches: list[str] = []  # names of registers, like "X" or "R7"
        self.tracing = False
        self.stepping: Stepping | None = None

        self.has_paused_or_rewound = False  # since the program was loaded; interrupts do not count
        self.interrupted = False  # the user has asked for a pause, which is not yet made
        # The message of a pause that is due before the next instruction; None if none is due.
        self.pending_pause: str | None = None
        # The instruction count at the last pause. Breakpoints do not fire again at that count.
        self.paused_at = NOT_PAUSED
        self.error_explanation = ""  # of the latest ЕГГОГ
        self.is_error_from_program = False  # and not from a key

        # Noted before each single instruction, for use after it.
        self.last_address = 0
        self.last_opcode = 0
        self.trace_text = ""  # empty unless tracing
        self.trace_note = ""
        self.watched_before: dict[str, str] = {}

    @property
    def is_in_use(self) -> bool:
        """Whether a breakpoint, a watch or the trace is set, or the user has paused or rewound.

        An interrupt does not count. A user who only runs the program may not want to see inside it.
        """
        return bool(self.breakpoints or self.watches or self.tracing or self.has_paused_or_rewound)

    @property
    def is_partly_suspended(self) -> bool:
        """Whether a trace, a watch or a breakpoint's condition is set, but values are hidden."""
        has_condition = any(point.condition for point in self.breakpoints)
        tells_values = self.tracing or bool(self.watches) or has_condition
        return tells_values and self.are_values_hidden()

    @property
    def is_paused(self) -> bool:
        """Whether the program stands where it was paused. Keys may have been pressed since."""
        m = self.calc.state
        return self.paused_at == m.steps and not m.running

    @property
    def is_paused_inside_number(self) -> bool:
        """Whether the program was paused among a number's digits, with no key pressed since."""
        m = self.calc.state
        has_run_since_last_key = m.steps != self.undo_history.state_before_key.steps
        is_number_open = m.typed and not m.lift
        return self.is_paused and has_run_since_last_key and bool(is_number_open)

    # What the calculator calls.

    def loaded(self, old: Program) -> None:
        """Move the breakpoints to their places in the new program, and forget all past pauses."""
        self.breakpoints = [point.relocated(old, self.calc.program) for point in self.breakpoints]
        self.paused_at = NOT_PAUSED
        self.has_paused_or_rewound = False

    def after_key(self, key: int) -> None:
        """If the key caused ЕГГОГ, store the reason in `error_explanation`.

        If the key changed the address without running a step, let breakpoints fire again.
        """
        m = self.calc.state
        before = self.undo_history.state_before_key
        key_ran_a_step = m.steps > before.steps
        if key_ran_a_step:
            self.record_program_error()
            return
        if m.pc != before.pc:
            self.paused_at = NOT_PAUSED
        if not m.error:
            return
        opcode = opcode_run_by_key(before, key)
        if opcode != NO_OPCODE:
            self.error_explanation = error_reason(opcode, before, m)
            self.is_error_from_program = False

    def before_slice(self) -> int:
        """Raise PausedError for a pending pause, an interrupt or a breakpoint.

        Otherwise return how many instructions may run. That is a whole slice, unless breakpoints,
        watches, the trace or stepping are active. Then it is 1, and that instruction is noted for
        `after_slice`.
        """
        if self.pending_pause is not None:
            self.pause(self.pending_pause)
        if self.interrupted:
            self.pause(tr("Interrupted. Go on with continue or step."), InterruptError)
        checks_each_instruction = self.breakpoints or self.watches or self.tracing or self.stepping
        if not checks_each_instruction:
            self.trace_text = ""
            self.watched_before = {}
            return SLICE_STEPS
        has_run_since_pause = self.calc.state.steps != self.paused_at
        if has_run_since_pause:
            self.pause_if_at_breakpoint()
        self.note_next_instruction()
        return 1

    def after_slice(self, paths: dict[int, int]) -> None:
        """Record any ЕГГОГ, print the trace line, and schedule a pause for a watch or a last step.

        If the program has stopped by itself, a watch's message is printed at once instead.
        """
        m = self.calc.state
        if m.error and not m.running:
            self.record_program_error()
        if self.trace_text:
            line = f"{self.last_address:02X}  {self.trace_text:20} X = {format_short(m.x)}"
            self.say(f"{line}  {self.trace_note}".rstrip())
        if self.watched_before:
            self.schedule_pause_if_watch_changed()
        if m.running:
            if self.stepping:
                self.count_step(self.stepping)
        elif self.pending_pause:  # the program has stopped, so no pause will print the message
            self.say(self.pending_pause)
            self.pending_pause = None

    # Around each single instruction.

    def pause_if_at_breakpoint(self) -> None:
        """Raise PausedError if the next instruction has a breakpoint that fires now."""
        for number, point in enumerate(self.breakpoints, 1):
            is_suspended = point.condition and self.are_values_hidden()
            if not is_suspended and point.is_hit(self.calc):
                self.pause(tr("Breakpoint {number} ({point}).", number=number, point=point))

    def note_next_instruction(self) -> None:
        """Remember the next instruction and the watched values, for `after_slice` to use."""
        m = self.calc.state
        self.last_address = m.pc
        self.last_opcode = next_opcode(m)
        may_tell_values = not self.are_values_hidden()
        if self.tracing and may_tell_values:
            self.trace_text = next_instruction_text(m, self.calc.program)
            self.trace_note = indirect_access_note(m, self.calc.program)
        else:
            self.trace_text = self.trace_note = ""
        self.watched_before = self.watched_values() if self.watches and may_tell_values else {}

    def watched_values(self) -> dict[str, str]:
        """Return the current value of each watched register, as text, by its name."""
        numbers = register_contents(self.calc.state)
        return {name: format_short(numbers.get(name, 0)) for name in self.watches}

    def schedule_pause_if_watch_changed(self) -> None:
        """Schedule a pause if the last instruction changed a watched register.

        Only the first such register is reported, in `pending_pause`.
        """
        program = self.calc.program
        for name, new in self.watched_values().items():
            old = self.watched_before[name]
            if old != new and not self.pending_pause:
                where = program.where(self.calc.model.cell(self.last_address))
                change = f"{register_title(name, program)}: {old} → {new}"
                self.pending_pause = tr("Watch {change}, by {where}.", change=change, where=where)

    def count_step(self, stepping: Stepping) -> None:
        """Take the instruction just run off `stepping.steps_left`, and schedule a pause at zero.

        Instructions inside a call that is being stepped over are not counted. The pause has no
        message, and does not replace one that is already due.
        """
        flow = TABLE[self.last_opcode].flow
        if flow is Flow.CALL and stepping.over_calls:
            stepping.open_calls += 1
        elif flow is Flow.RETURN and stepping.open_calls > 0:
            stepping.open_calls -= 1
        if stepping.open_calls == 0:
            stepping.steps_left -= 1
        if stepping.steps_left == 0 and self.pending_pause is None:
            self.pending_pause = SILENT_PAUSE

    def record_program_error(self) -> None:
        """If the program shows ЕГГОГ, store why and where in `error_explanation`.

        An overflow shows only at the next refresh, which may be many steps on. The blame then
        goes to the instruction that made X too large.
        """
        m, program = self.calc.state, self.calc.program
        if not m.error:
            return
        states_newest_first = (before for before, _ in self.undo_history.replay_newest_first())
        culprit = next(states_newest_first)  # the state just before the instruction to blame
        reason = error_reason(next_opcode(culprit), culprit, m)
        limit = SECOND_OVERFLOW_START if m.error == SECOND_OVERFLOW else TOO_LARGE
        had_already_overflowed = m.error != REFUSED_ARGUMENT and culprit.x >= limit
        if had_already_overflowed:
            for earlier in states_newest_first:
                if earlier.x < limit:
                    culprit = earlier
                    break
        self.is_error_from_program = True
        self.error_explanation = tr(
            "{reason}, at {where}: {text}",
            reason=reason,
            where=program.where(self.calc.model.cell(culprit.pc)),
            text=next_instruction_text(culprit, program),
        )

    # What the session and its commands call.

    def interrupt(self) -> None:
        """Ask for a pause before the next slice. It only sets a flag, so it is signal-safe."""
        self.interrupted = True

    def cancel_pause_requests(self) -> None:
        """Drop any interrupt, stepping and pending pause, so that none affects the next run."""
        self.interrupted = False
        self.stepping = None
        self.pending_pause = None

    def clear_breakpoints_and_watches(self) -> None:
        self.breakpoints.clear()
        self.watches.clear()

    def halt(self) -> None:
        """Stop the program between two instructions, and remember this as the place of a pause."""
        self.calc.halt()
        self.paused_at = self.calc.state.steps

    def pause(self, reason: str, error_type: type[PausedError] = PausedError) -> None:
        """Halt the program, drop all other requests to pause, and raise `error_type(reason)`.

        This sets `paused_at`, so that a breakpoint here does not fire on resuming. Unless it is an
        interrupt, it also marks the debugger as in use.
        """
        self.halt()
        if error_type is PausedError:  # an interrupt does not mean that the user is debugging
            self.has_paused_or_rewound = True
        self.cancel_pause_requests()
        raise error_type(reason)

    def resume(self, stepping: Stepping | None = None) -> None:
        """Mark the program as running from where it is, freely or for the steps of `stepping`.

        The caller then runs the calculator. A step behaves as in a run, unlike the ПП key, and
        ignores a breakpoint where it starts. Raise CalcError in program mode.
        """
        m = self.calc.state
        if m.programming:
            raise CalcError(tr("the calculator is in program mode"), tr("F CHS leaves it"))
        if stepping:
            self.paused_at = m.steps
        self.stepping = stepping
        self.calc.go_on()

    def step_back(self, count: int) -> int:
        """Undo up to `count` instructions and stay paused there. Return how many were undone.

        If any were, the explanation of the latest ЕГГОГ is cleared.
        """
        undone = self.undo_history.undo(count)
        if undone:
            self.paused_at = self.calc.state.steps
            self.error_explanation = ""
            self.has_paused_or_rewound = True
        return undone

    def return_stack(self) -> list[int]:
        """Return the addresses that RTN would go to, the next one first.

        The empty places at the stack's bottom are left out. If step 00 is a one-byte call, one of
        them is always listed, since that call cannot be told from an empty place.
        """
        m = self.calc.state
        stored = list(m.returns.to_bytes(RETURN_STACK_DEPTH, "little"))  # the newest comes first
        depth = len(bytes(stored).rstrip(b"\0"))
        first_opcode = m.memory[0]
        if TABLE[first_opcode].flow is Flow.CALL and not TAKES_ADDRESS[first_opcode]:
            depth += 1
        # RTN goes to the step after the one that is stored.
        return [NEXT_ADDRESS[address] for address in stored[:depth]]

    def saved(self, with_writes: bool = True) -> dict[str, Any]:
        """Return the debugger's part of a saved session, as JSON data.

        With `with_writes`, it says which instruction or key last wrote each register. Finding that
        out takes a replay of the history.
        """
        return {
            "breakpoints": list(map(asdict, self.breakpoints)),
            "watches": self.watches,
            "writes": self.undo_history.last_writes() if with_writes else None,
            "paused_at": self.paused_at,
            "why_error": self.error_explanation,
            "trace": self.tracing,
        }

    def restore(self, data: dict[str, Any]) -> None:
        """Take the debugger's settings and last pause from a saved session's data.

        The undo history is cleared, and then given the saved last write to each register.
        """
        self.breakpoints = [Breakpoint(**point) for point in data["breakpoints"]]
        self.watches = list(data["watches"])
        self.tracing = data["trace"]
        self.paused_at = data["paused_at"]
        self.error_explanation = data["why_error"]
        self.undo_history.restore(data["writes"])
