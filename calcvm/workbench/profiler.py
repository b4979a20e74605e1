"""Profiles, coverage and times on the device, from the paths that the machine counts.

A path is one transfer of control, from an instruction's address to the address that ran next,
packed as 256 × the first + the second. `paths` maps each path to how often it was taken.
A 10^x of a whole number, which is quick, has a path to its own address.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..asm.program import Program, decode_instructions
from ..calculator import Calculator, Observer
from ..language import format_count, format_tenths, tr
from ..machine.models import ADDRESS_AT, NEXT_ADDRESS, POSITION_OF, Model
from ..machine.opcodes import (
    FALL_THROUGH_MS,
    TABLE,
    TAKES_ADDRESS,
    TEN_TO,
    WHOLE_POWER_MS,
    Flow,
    Instruction,
    instruction,
)

ADDRESS_COUNT = 256  # the base in which a path packs its two addresses
FIRST_MIDDLE_POSITION = 20
FIRST_LATE_POSITION = 54


class Passage(NamedTuple):
    """A decoded path: one instruction, run some number of times with the same outcome."""

    step: int
    jumped: bool
    times: int
    milliseconds: int  # on the device, for all of those times


def device_milliseconds(executed: Instruction, jumped: bool) -> int:
    """Return how long the device takes to run an instruction once, on average over its addresses.

    A test or a loop has a different time when it falls through.
    """
    if executed.flow in (Flow.TEST, Flow.LOOP) and not jumped:
        return FALL_THROUGH_MS[executed.flow, executed.operand]
    return executed.milliseconds


def fetch_milliseconds(address: int) -> int:
    """Return what to add to an instruction's mean time, since a later step is slower to fetch."""
    position = POSITION_OF[address]
    if position < FIRST_MIDDLE_POSITION:
        return -40
    if position < FIRST_LATE_POSITION:
        return -10
    return 20


def decode_paths(paths: dict[int, int], memory: Sequence[int], model: Model) -> Iterator[Passage]:
    """Yield a Passage for each counted path: its step, whether it jumped, its count and time.

    A key of `paths` packs an instruction's address with the address that ran next. Its value is
    how often that happened.
    """
    for path, times in paths.items():
        address, destination = divmod(path, ADDRESS_COUNT)
        step = model.cell(address)
        opcode = memory[step] if step < len(memory) else 0  # memory past the code is empty
        fall_through_address = NEXT_ADDRESS[address]
        if TAKES_ADDRESS[opcode]:  # its address takes a second step
            fall_through_address = NEXT_ADDRESS[fall_through_address]
        is_whole_power = opcode == TEN_TO and destination == address
        if is_whole_power:
            jumped = False
            milliseconds = WHOLE_POWER_MS
        else:
            jumped = destination != fall_through_address
            milliseconds = device_milliseconds(instruction(opcode, model), jumped)
        milliseconds += fetch_milliseconds(address)
        yield Passage(step, jumped, times, times * milliseconds)


def device_seconds(paths: dict[int, int], memory: Sequence[int], model: Model) -> float:
    """Return how long the real device would take for a run of the code in `memory`.

    `paths` counts how often control went from each instruction to each other in that run.
    """
    return sum(passage.milliseconds for passage in decode_paths(paths, memory, model)) / 1000


class Profiler(Observer):
    """Adds up how often each path is taken, over every run that it observes."""

    def __init__(self) -> None:
        self.paths: Counter[int] = Counter()

    def after_slice(self, paths: dict[int, int]) -> None:
        """Add the slice's path counts to the totals."""
        self.paths.update(paths)

    def report(self, calc: Calculator) -> list[str]:
        """Return a table of the instructions run and the device's seconds, by label and in all."""
        counts: Counter[str] = Counter()
        milliseconds: Counter[str] = Counter()
        for passage in sorted(decode_paths(self.paths, calc.state.memory, calc.model)):
            label = calc.program.label_before(passage.step) or tr("(start)")
            counts[label] += passage.times
            milliseconds[label] += passage.milliseconds
        heading = f"{tr('label'):14}{tr('instructions'):>13}{tr('seconds on the device'):>23}"
        rows = [format_profile_row(label, counts[label], milliseconds[label]) for label in counts]
        total = format_profile_row(tr("(total)"), counts.total(), milliseconds.total())
        return [heading, *rows, total]


def format_profile_row(label: str, count: int, milliseconds: int) -> str:
    """Return one aligned line of a profile: the label, its instructions and its seconds."""
    return f"{label:14}{format_count(count):>13}{format_tenths(milliseconds / 1000):>23}"


def coverage_report(program: Program, paths: dict[int, int]) -> list[str]:
    """Return a line for each gap in the coverage, or else one line to say that there is none.

    `paths` counts how often control went from each instruction to each other.
    """
    return coverage_gaps(program, paths) or [tr("every step and branch was reached")]


def coverage_gaps(program: Program, paths: dict[int, int]) -> list[str]:
    """Return a line for each stretch of unreached steps, and each branch that went one way only.

    `paths` counts how often control went from each instruction to each other. The lines are in the
    order of the program.
    """
    outcomes: dict[int, set[bool]] = {}  # for each step that was reached, whether it jumped
    for passage in decode_paths(paths, program.code, program.model):
        outcomes.setdefault(passage.step, set()).add(passage.jumped)
    lines: list[str] = []
    unreached: list[int] = []  # the steps since the last one that was reached
    for step, opcode, address in decode_instructions(program.code):
        if step not in outcomes:
            unreached.append(step)
            if address is not None:  # a jump's address takes the next step
                unreached.append(step + 1)
            continue
        lines += describe_unreached(program, unreached)
        unreached = []
        if TABLE[opcode].flow in (Flow.TEST, Flow.LOOP):
            lines += describe_one_way_branch(program, step, outcomes[step])
    return lines + describe_unreached(program, unreached)


def describe_one_way_branch(program: Program, step: int, outcomes: set[bool]) -> list[str]:
    """Return a line that says that the branch never or always jumps, or [] if it did both.

    `outcomes` holds True if it has jumped, and False if it has fallen through.
    """
    if outcomes == {False}:
        return [tr("branch never jumps: {where}", where=program.where(step))]
    if outcomes == {True}:
        return [tr("branch always jumps: {where}", where=program.where(step))]
    return []


def describe_unreached(program: Program, steps: list[int]) -> list[str]:
    """Return one "not reached" line for a stretch of consecutive steps, or [] if it is empty."""
    if not steps:
        return []
    where = program.where(steps[0])
    if len(steps) == 1:
        return [tr("not reached: {where}", where=where)]
    return [tr("not reached: {where} to step {last:02X}", where=where, last=ADDRESS_AT[steps[-1]])]
