"""Undoing instructions, and finding which one last wrote a register.

The machine is deterministic, so the past is stored as checkpoints, and any state between two of
them is found by replaying from the earlier one. A checkpoint is taken whenever a run starts,
since keys may have changed anything, and after every SLICE_STEPS instructions. Time is counted in
instructions run, as `State.steps` does.
"""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..asm.program import Program
from ..calculator import SLICE_STEPS, Calculator, Observer, replay_until
from ..machine.keyboard import KEY_GSB
from ..machine.processor import next_opcode
from ..machine.state import State
from .explain import next_instruction_text, opcode_run_by_key, register_names_written

UNDO_DEPTH = 20_000  # instructions that can always be undone


class Write(NamedTuple):
    """One write to a register. It is saved in sessions, as a list."""

    step: int | None  # of the instruction; None for the keyboard
    instruction: str  # its text
    time: int  # instructions run by then, this one included


class Checkpoint(NamedTuple):
    """A state to replay from, with the history's `recorded_writes` at that moment."""

    state: State
    recorded_writes: dict[str, Write]


class UndoHistory(Observer):
    """Keeps checkpoints of a calculator, from which its recent instructions can be replayed."""

    def __init__(self, calc: Calculator) -> None:
        """Start an empty history of `calc`. The caller adds it to the calculator's observers."""
        self.calc = calc
        self.checkpoints: deque[Checkpoint] = deque()  # the oldest first
        # The writes that no replay can find, by register: those from the keyboard or from a saved
        # session. Checkpoints share this dict, so it is never changed in place.
        self.recorded_writes: dict[str, Write] = {}
        self.complete_from = 0  # writes before this instruction count may have been forgotten
        self.state_before_key = calc.state  # a snapshot replaces it before each key

    def clear(self) -> None:
        """Forget every checkpoint and every write."""
        self.checkpoints.clear()
        self.recorded_writes = {}
        self.complete_from = 0

    def restore(self, writes: dict[str, list[Any]] | None) -> None:
        """Clear the history, and take each register's last write from a saved session.

        `writes` is None if they were not saved; nothing before the present is then known.
        """
        self.clear()
        if writes is None:
            self.complete_from = self.calc.state.steps
        elif writes:
            self.recorded_writes = {name: Write(*write) for name, write in writes.items()}

    def loaded(self, old: Program) -> None:
        """Clear the history, which belongs to the old program."""
        self.clear()

    def before_key(self, key: int) -> None:
        """Keep a snapshot in `state_before_key`, and also as a checkpoint if the key runs a step.

        Only ПП (GSB) does that, when it has no prefix and is pressed outside program mode.
        """
        m = self.calc.snapshot()
        self.state_before_key = m
        will_run_a_step = key == KEY_GSB and not m.prefix and not m.programming
        if will_run_a_step:
            self.add_checkpoint(m)

    def after_key(self, key: int) -> None:
        """Record the registers that the key wrote, unless it ran a step, which a replay finds."""
        before, after = self.state_before_key, self.calc.state
        key_ran_a_step = after.steps != before.steps
        if not key_ran_a_step:
            opcode = opcode_run_by_key(before, key)
            self.record_keyboard_writes(register_names_written(opcode, before, after))

    def record_keyboard_writes(self, registers: list[str]) -> None:
        """Record that the user has just written these registers by hand."""
        write = Write(step=None, instruction="", time=self.calc.state.steps)
        self.recorded_writes = self.recorded_writes | dict.fromkeys(registers, write)

    def before_run(self) -> None:
        """Take a checkpoint, since anything may have changed after the last run."""
        self.add_checkpoint(self.calc.snapshot())

    def before_slice(self) -> int:
        """Take a checkpoint every SLICE_STEPS instructions. Return that many, a whole slice."""
        steps_since_checkpoint = self.calc.state.steps - self.checkpoints[-1].state.steps
        if steps_since_checkpoint >= SLICE_STEPS:
            self.add_checkpoint(self.calc.snapshot())
        return SLICE_STEPS

    def add_checkpoint(self, snapshot: State) -> None:
        """Append a checkpoint for the snapshot, in place of any at the same or a later instruction.

        Old checkpoints are dropped while the rest still reach UNDO_DEPTH instructions back, and
        `complete_from` then advances to the oldest that is left.
        """
        self.drop_checkpoints_from(snapshot.steps)
        self.checkpoints.append(Checkpoint(snapshot, self.recorded_writes))
        earliest_needed = snapshot.steps - UNDO_DEPTH
        while len(self.checkpoints) > 1 and self.checkpoints[1].state.steps <= earliest_needed:
            self.checkpoints.popleft()
            self.complete_from = self.checkpoints[0].state.steps

    def drop_checkpoints_from(self, time: int) -> None:
        """Remove the checkpoints that were taken at or after this instruction count."""
        while self.checkpoints and self.checkpoints[-1].state.steps >= time:
            self.checkpoints.pop()

    def undo(self, count: int) -> int:
        """Put the calculator back by up to `count` instructions, and return by how many.

        Keys that were pressed since then are undone too, and later checkpoints are dropped.
        """
        if not self.checkpoints:
            return 0
        now = self.calc.state.steps
        earliest = self.checkpoints[0].state.steps
        target_time = max(now - count, earliest)
        if target_time < now:
            self.drop_checkpoints_from(target_time + 1)  # one at the target itself stays
            checkpoint = self.checkpoints[-1]
            self.recorded_writes = checkpoint.recorded_writes
            self.calc.return_to(replay_until(checkpoint.state, target_time))
        return now - target_time

    def replay_newest_first(self) -> Iterator[tuple[State, State]]:
        """Yield the states (before, after) of each remembered instruction, the latest first."""
        end_time = self.calc.state.steps
        for checkpoint in reversed(self.checkpoints):
            transitions = []
            before = checkpoint.state
            for time in range(checkpoint.state.steps, end_time):
                after = replay_until(before, time + 1)
                transitions.append((before, after))
                before = after
            yield from reversed(transitions)
            end_time = checkpoint.state.steps

    def last_writes(self) -> dict[str, Write]:
        """Return the last write to each register, by its name, where that write is known.

        It is the later of an instruction's write, found by replay, and a write that was recorded
        from the keyboard or a saved session.
        """
        writes = self.last_writes_by_program()
        for name, recorded in self.recorded_writes.items():
            # A write older than `complete_from` may have been followed by a forgotten one.
            earliest_valid = writes[name].time if name in writes else self.complete_from
            if recorded.time >= earliest_valid:
                writes[name] = recorded
        return writes

    def last_writes_by_program(self) -> dict[str, Write]:
        """Replay the history, and return each register's last write by an instruction, by name."""
        writes: dict[str, Write] = {}
        for before, after in self.replay_newest_first():
            for name in register_names_written(next_opcode(before), before, after):
                if name not in writes:
                    writes[name] = Write(
                        step=self.calc.model.cell(before.pc),
                        instruction=next_instruction_text(before, self.calc.program),
                        time=after.steps,
                    )
        return writes
