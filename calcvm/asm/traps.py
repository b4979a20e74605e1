"""Warnings about what is legal on the device and usually a mistake."""

import re
from typing import NamedTuple

from ..errors import Problems
from ..machine.instructions import GTO, HANG, RTN, STOP, takes_address
from ..machine.state import CELL, STEPS
from .program import Program, instructions
from .syntax import Word

POINT, EE = 0x0A, 0x0C
ERRORS = (0x27, 0x28, 0x29, 0x2B, 0x2C, 0x2D, 0x2E, 0x3C)  # С/П goes on after the next step
INDIRECT_JUMPS = (0x7, 0x8, 0x9, 0xA, 0xC, 0xE)


class Trap(NamedTuple):
    name: str
    step: int
    message: str
    hint: str


def report(traps: list[Trap], program: Program, problems: Problems) -> None:
    """A comment on the line, `; allow x2`, says that the trap is meant."""
    for name, step, message, hint in sorted(traps, key=lambda trap: trap.step):
        place = program.places[step]
        if not re.search(rf"\ballow\b.{{0,80}}\b{name}\b", place.source.partition(";")[2]):
            problems.warn(place, message, f"{hint}, or add ; allow {name}")


def find_traps(program: Program, pointers: dict[int, Word]) -> list[Trap]:
    """`pointers` are the steps where a label's address is typed as a number."""
    code = program.code
    ops = {step: op for step, op, _ in instructions(code)}
    jumps = {step: CELL[to] for step, _, to in instructions(code) if to is not None}
    traps = []
    for step, target in jumps.items():
        if target < len(code) and target not in ops:
            message = f"this jumps into the address byte at step {target:02}"
            traps.append(Trap("address", step, message, "jump to a label"))
        elif target and ops.get(target, 0xFF) <= POINT and ops.get(target - 1, 0xFF) <= POINT:
            message = f"this jumps into the middle of a number, at step {target:02}"
            traps.append(Trap("number", step, message, "jump to its first digit"))
    for step, op in ops.items():
        stale = step in jumps.values() or (step - 1 in ops and not refreshes(ops[step - 1]))
        if op in (POINT, EE) and stale:
            message = "this brings back X2, the number last displayed, in place of X"
            traps.append(Trap("x2", step, message, "type a digit or put ENTER before it"))
    return traps + flow_traps(program, ops, jumps) + pointer_traps(program, ops, pointers)


def refreshes(op: int) -> bool:
    """X2 agrees with X after this instruction."""
    return op <= 0x0F or op >> 4 in (0x6, 0xD, 0xF) or op in (STOP, RTN)


def flow_traps(program: Program, ops: dict[int, int], jumps: dict[int, int]) -> list[Trap]:
    code, traps = program.code, []
    # A label that no jump names is an entry point, for GTO from the keyboard.
    waiting = [0, *set(program.labels.values()) - set(jumps.values())]
    if any(op >> 4 in INDIRECT_JUMPS for op in ops.values()):
        waiting += ops  # it may land anywhere
    reached = set()
    while waiting:
        step = waiting.pop()
        if step in reached or step >= len(code):
            continue
        reached.add(step)
        onward = successors(code, step)
        waiting += onward
        if code[step] != STOP and max(onward, default=0) >= len(code):
            beyond = "step 00" if len(code) == STEPS else "empty memory"
            message = f"the program runs off its end here, into {beyond}"
            traps.append(Trap("end", step, message, "end it with STOP"))
    skipped = {step + 1 for step in reached if code[step] in ERRORS}
    lost = [step not in reached | skipped for step in ops]
    for step, is_lost, after_lost in zip(ops, lost, [False, *lost], strict=False):
        if is_lost and not after_lost:
            message = "nothing leads to this code"
            traps.append(Trap("unreachable", step, message, "remove it or give it a label"))
    return traps


def successors(code: bytes, step: int) -> list[int]:
    op = code[step]
    if takes_address(op):
        target = [CELL[address] for address in code[step + 1 : step + 2]]
        return target if op == GTO and target else [*target, step + 2]
    if op in (RTN, HANG) or op >> 4 == 0x8 or (op in ERRORS and step + 2 >= len(code)):
        return []
    return [step + 2 if op in ERRORS else step + 1]


def pointer_traps(program: Program, ops: dict[int, int], pointers: dict[int, Word]) -> list[Trap]:
    traps = []
    through = {op & 15 for op in ops.values() if op >> 4 in INDIRECT_JUMPS}
    for step, word in pointers.items():
        register = ops.get(step + 2, 0) - 0x40
        message = f"an indirect jump cannot reach {word.text}"
        if program.labels[word.text.casefold()] >= 100:
            message += ": it reads two digits, and the label is past step 99"
            traps.append(Trap("indirect", step, message, "move the label up"))
        elif register in through and register < 7:
            message += f": R{register} counts {'down' if register < 4 else 'up'} before it jumps"
            traps.append(Trap("indirect", step, message, "use one of R7-RE"))
    return traps
