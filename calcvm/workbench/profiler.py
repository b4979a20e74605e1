"""Where a program has been: profiles and coverage, from the paths that the machine counts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..asm.program import Program, instructions
from ..calculator import Calculator, Observer
from ..language import grouped, tenths, tr
from ..machine.models import ADDRESS, NEXT, Model
from ..machine.opcodes import FALLING_THROUGH, TABLE, TAKES_ADDRESS, Flow, Instruction, instruction


class Passage(NamedTuple):
    """An instruction, run some times with the same outcome."""

    step: int
    jumped: bool
    times: int
    milliseconds: int  # on the device, for all of them


def milliseconds(row: Instruction, jumped: bool) -> int:
    return (
        FALLING_THROUGH[row.operand] if row.flow is Flow.TEST and not jumped else row.milliseconds
    )


def passages(paths: dict[int, int], memory: Sequence[int], model: Model) -> Iterator[Passage]:
    for path, times in paths.items():
        address, destination = divmod(path, 256)
        step = model.cell(address)
        code = memory[step] if step < len(memory) else 0
        jumped = destination != (NEXT[NEXT[address]] if TAKES_ADDRESS[code] else NEXT[address])
        yield Passage(step, jumped, times, times * milliseconds(instruction(code, model), jumped))


def device_seconds(paths: dict[int, int], memory: Sequence[int], model: Model) -> float:
    return sum(passage.milliseconds for passage in passages(paths, memory, model)) / 1000


class Profiler(Observer):
    def __init__(self) -> None:
        self.paths: Counter[int] = Counter()

    def after_slice(self, paths: dict[int, int]) -> None:
        self.paths.update(paths)

    def report(self, calc: Calculator) -> list[str]:
        counts: Counter[str] = Counter()
        times: Counter[str] = Counter()
        for passage in sorted(passages(self.paths, calc.state.memory, calc.model)):
            label = calc.program.label_before(passage.step) or tr("(start)")
            counts[label] += passage.times
            times[label] += passage.milliseconds
        rows = [(label, counts[label], times[label]) for label in counts]
        rows.append((tr("(total)"), counts.total(), times.total()))
        heading = f"{tr('label'):14}{tr('instructions'):>13}{tr('seconds on the device'):>23}"
        return [
            heading,
            *(f"{label:14}{grouped(n):>13}{tenths(time / 1000):>23}" for label, n, time in rows),
        ]


def coverage(program: Program, paths: dict[int, int]) -> list[str]:
    return unreached(program, paths) or [tr("every step and branch was reached")]


def unreached(program: Program, paths: dict[int, int]) -> list[str]:
    outcomes = {(each.step, each.jumped) for each in passages(paths, program.code, program.model)}
    reached = {step for step, _ in outcomes}
    lines: list[str] = []
    lost: list[int] = []
    for step, code, address in instructions(program.code):
        if step not in reached:
            lost += [step] if address is None else [step, step + 1]
            continue
        lines += lost_steps(program, lost)
        lost = []
        if TABLE[code].flow in (Flow.TEST, Flow.LOOP):
            if (step, True) not in outcomes:
                lines.append(tr("branch never jumps: {where}", where=program.where(step)))
            if (step, False) not in outcomes:
                lines.append(tr("branch always jumps: {where}", where=program.where(step)))
    return lines + lost_steps(program, lost)


def lost_steps(program: Program, lost: list[int]) -> list[str]:
    if not lost:
        return []
    where = program.where(lost[0])
    if len(lost) == 1:
        return [tr("not reached: {where}", where=where)]
    return [tr("not reached: {where} to step {last:02X}", where=where, last=ADDRESS[lost[-1]])]
