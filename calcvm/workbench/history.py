"""Going back. The machine is deterministic, so the past is a checkpoint and a replay."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..asm.program import Program
from ..calculator import SLICE, Calculator, Observer, replayed
from ..machine.keyboard import KEY_GSB
from ..machine.processor import next_opcode
from ..machine.state import State
from .explain import keyed_opcode, names_written, next_instruction

HISTORY = 20_000  # instructions that can be undone


class Write(NamedTuple):
    step: int | None  # None for the keyboard
    instruction: str
    time: int  # instructions run by then


class Checkpoint(NamedTuple):
    state: State
    noted: dict[str, Write]


class Past(Observer):
    def __init__(self, calc: Calculator) -> None:
        self.calc = calc
        self.checkpoints: deque[Checkpoint] = deque()
        # The writes that no replay can find. Checkpoints share it, so it is never changed in place.
        self.noted: dict[str, Write] = {}
        self.complete_from = 0  # a value of `steps`: writes before it may have been forgotten
        self.before = calc.state  # the last key

    def forget(self) -> None:
        self.checkpoints.clear()
        self.noted, self.complete_from = {}, 0

    def restore(self, writes: dict[str, list[Any]] | None) -> None:
        """None if they were not saved."""
        self.forget()
        self.noted = {name: Write(*write) for name, write in (writes or {}).items()}
        self.complete_from = self.calc.state.steps if writes is None else 0

    def loaded(self, old: Program) -> None:
        self.forget()

    def before_key(self, key: int) -> None:
        self.before = m = self.calc.snapshot()
        if key == KEY_GSB and not (m.prefix or m.programming):  # it will run one step
            self.keep(m)

    def after_key(self, key: int) -> None:
        if self.calc.state.steps == self.before.steps:
            self.note(names_written(keyed_opcode(self.before, key), self.before, self.calc.state))

    def note(self, names: list[str]) -> None:
        self.noted = self.noted | dict.fromkeys(names, Write(None, "", self.calc.state.steps))

    def before_run(self) -> None:
        self.keep(self.calc.snapshot())

    def before_slice(self) -> int:
        if self.calc.state.steps - self.checkpoints[-1].state.steps >= SLICE:
            self.keep(self.calc.snapshot())
        return SLICE

    def keep(self, m: State) -> None:
        self.drop_from(m.steps)
        self.checkpoints.append(Checkpoint(m, self.noted))
        while len(self.checkpoints) > 1 and self.checkpoints[1].state.steps <= m.steps - HISTORY:
            self.checkpoints.popleft()
            self.complete_from = self.checkpoints[0].state.steps

    def drop_from(self, time: int) -> None:
        while self.checkpoints and self.checkpoints[-1].state.steps >= time:
            self.checkpoints.pop()

    def back(self, count: int) -> int:
        """Returns how many instructions were undone. Keys pressed since go with them."""
        now = self.calc.state.steps
        time = max(now - count, self.checkpoints[0].state.steps) if self.checkpoints else now
        if time < now:
            self.drop_from(time + 1)
            start, self.noted = self.checkpoints[-1]
            self.calc.return_to(replayed(start, time))
        return now - time

    def recent(self) -> Iterator[tuple[State, State]]:
        """The state before and after each instruction, the latest first."""
        end = self.calc.state.steps
        for checkpoint in reversed(self.checkpoints):
            states = [checkpoint.state]
            for time in range(checkpoint.state.steps, end):
                states.append(replayed(states[-1], time + 1))
            yield from zip(states[-2::-1], states[::-1], strict=False)
            end = checkpoint.state.steps

    def writes(self) -> dict[str, Write]:
        """The last write to each register, where it is known."""
        found: dict[str, Write] = {}
        for before, after in self.recent():
            for name in names_written(next_opcode(before), before, after):
                if name not in found:
                    text = next_instruction(before, self.calc.program)
                    found[name] = Write(self.calc.model.cell(before.pc), text, after.steps)
        for name, write in self.noted.items():
            if write.time >= (found[name].time if name in found else self.complete_from):
                found[name] = write
        return found
