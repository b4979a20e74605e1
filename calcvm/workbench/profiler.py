"""A calculator that watches each instruction: for profiles, coverage and the device's pace."""

import time
from collections import Counter

from ..asm.program import Program, instructions
from ..calculator import Calculator
from ..machine import timing
from ..machine.instructions import GSB, GTO, run, takes_address
from ..machine.state import ADDRESS, CELL, NEXT, State

INDIRECT_TESTS = (0x7, 0x9, 0xC, 0xE)


def is_branch(op: int) -> bool:
    return op >> 4 in INDIRECT_TESTS or (takes_address(op) and op not in (GTO, GSB))


def next_opcode(m: State) -> int:
    return m.memory[CELL[m.pc]]


class Profiler(Calculator):
    real_speed = False

    def __init__(self, angle: str = "rad", seed: int | None = None) -> None:
        super().__init__(angle, seed)
        self.clear_profile()

    def clear_profile(self) -> None:
        self.counts: Counter[int] = Counter()  # by step
        self.milliseconds: Counter[int] = Counter()
        self.branches: set[tuple[int, bool]] = set()  # a step, and whether it jumped

    def run(self, last_step: int) -> None:
        while self.state.running and self.state.steps < last_step:
            self.advance()

    def advance(self) -> None:
        """One instruction, as a running program does it."""
        m = self.state
        step, op, milliseconds = CELL[m.pc], next_opcode(m), timing.milliseconds(m)
        onward = NEXT[NEXT[m.pc]] if takes_address(op) else NEXT[m.pc]
        if self.real_speed:
            time.sleep(milliseconds / 1000)
        m.running, m.error = 1, 0
        run(m, m.steps + 1)
        self.counts[step] += 1
        self.milliseconds[step] += milliseconds
        if is_branch(op):
            self.branches.add((step, m.pc != onward))

    def profile(self) -> list[str]:
        counts: Counter[str] = Counter()
        milliseconds: Counter[str] = Counter()
        for step in sorted(self.counts):
            label = self.program.label_before(step) or "(start)"
            counts[label] += self.counts[step]
            milliseconds[label] += self.milliseconds[step]
        rows = [(label, counts[label], milliseconds[label]) for label in counts]
        rows.append(("(total)", counts.total(), milliseconds.total()))
        lines = [f"{label:14}{count:13,}{time / 1000:23.1f}" for label, count, time in rows]
        return [f"{'label':14}{'instructions':>13}{'seconds on the device':>23}", *lines]


def unreached(program: Program, runs: list[Profiler]) -> list[str]:
    """The steps and the branches that none of these calculators has run."""
    reached = {step for calc in runs for step in calc.counts}
    branches = {branch for calc in runs for branch in calc.branches}
    lines, lost = [], []
    for step, op, address in [*instructions(program.code), (-1, 0, None)]:
        if step >= 0 and step not in reached:
            lost += [step, step + (address is not None)]
            continue
        if lost:
            through = f" to step {ADDRESS[lost[-1]]:02X}" if lost[-1] > lost[0] else ""
            lines.append(f"not reached: {program.where(lost[0])}{through}")
            lost = []
        for jumped, how in ((True, "never jumps"), (False, "always jumps")):
            if is_branch(op) and (step, jumped) not in branches:
                lines.append(f"branch {how}: {program.where(step)}")
    return lines
