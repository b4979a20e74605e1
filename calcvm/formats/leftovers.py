"""Follows a number that is left on the stack, to find whether anything reads it.

A typed address stays in X after its STO. A label can replace its digits only if no run uses it as
a number, since the label's value changes when the code moves.

The search follows each copy of the number until it is overwritten. A stop reads X, which it shows.
Then the user may type more numbers, and go on with С/П or start a new run. A run is not followed
past a jump to an unknown address or past the program's end, since every step is then pinned.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ..machine import opcodes as op
from ..machine.models import NEXT_ADDRESS
from ..machine.opcodes import Flow, Instruction, Stack
from ..machine.state import STEP_AFTER_EMPTY_RETURN
from .runs import Runs

X, Y, Z, T, X1, X2 = range(6)  # the slots that a copy may be in; X2 is the number on display
STOPPING_FLOWS = (Flow.STOP, Flow.FAIL)
SLOTS_READ_BY_EFFECT = {
    Stack.STORE: (X,),
    Stack.UNARY: (X,),
    Stack.BINARY: (X, Y),
    Stack.BINARY_KEEPING_Y: (X, Y),
}
# The instructions that read more than their effect on the stack says. EE takes a digit from what
# the instruction before it had in X, which a calculation has moved to X1.
SLOTS_READ_BY_OPCODE = {op.CHS: (X,), op.POINT: (X2,), op.EE: (X, X1, X2), op.RANDOM: (X, Y)}

# For each slot, the slots that hold its number afterwards. A slot that is not listed keeps it.
Moves = dict[int, tuple[int, ...]]
PUSH: Moves = {X: (Y,), Y: (Z,), Z: (T,), T: ()}
REPLACE_X: Moves = {X: ()}
MOVES_BY_EFFECT: dict[Stack, Moves] = {
    Stack.PUSH: PUSH,
    Stack.UNARY: {X1: ()},
    Stack.BINARY: {Z: (Y,), T: (Z, T), X1: ()},
    Stack.BINARY_KEEPING_Y: {X1: ()},
    Stack.SWAP: {X: (Y, X1), Y: (X,), X1: ()},
    Stack.ROLL: {X: (T, X1), Y: (X,), Z: (Y,), T: (Z,), X1: ()},
    Stack.CONSTANT: PUSH | {X: (Y, X1), X1: ()},
}
MOVES_BY_OPCODE: dict[int, Moves] = {
    op.CX: REPLACE_X,
    op.ENTER: PUSH | {X: (X, Y)},
    op.LASTX: PUSH | {X1: (X, X1)},
}


class Copy(NamedTuple):
    """One copy of the number, just before an instruction runs."""

    address: int  # of the instruction
    slot: int
    lift: bool  # whether a digit would push the stack


class LeftoverTracker:
    """Follows numbers on the stack through one program's runs."""

    def __init__(self, runs: Runs) -> None:
        """Find where a new run can start, and where each RTN can go."""
        self.runs = runs
        self.entries = [0, *runs.hand_starts()]
        self.return_addresses: dict[int, list[int]] = defaultdict(list)  # by the RTN's address
        for call in runs.with_flow(Flow.CALL, runs.starts):
            for address in runs.returns_from(runs.targets(call)):
                self.return_addresses[address].append(runs.addresses_passed(call)[-1])
        below_final_stops = [NEXT_ADDRESS[stop] for stop in runs.final_stops]
        for address in runs.returns_from([*self.entries, *runs.main, *below_final_stops]):
            self.return_addresses[address].append(STEP_AFTER_EMPTY_RETURN)

    def first_reader(self, address: int) -> int | None:
        """Return the nearest step that may read a number typed before the address, or None.

        The number is in X and on display when the instruction at that address is about to run.
        """
        queue = deque(Copy(address, slot, lift=True) for slot in (X, X2))
        seen = set()
        while queue:
            copy = queue.popleft()
            if copy in seen or not self.runs.is_in_program(copy.address):
                continue
            seen.add(copy)
            if copy.slot in slots_read(self.runs.instruction_at(copy.address)):
                return self.runs.model.cell(copy.address)
            queue.extend(self.copies_after(copy))
        return None

    def copies_after(self, copy: Copy) -> Iterator[Copy]:
        """Yield the copies that this one may become, when its instruction does not read it."""
        instruction = self.runs.instruction_at(copy.address)
        slots = slots_after(instruction, copy)
        lift = lift_after(instruction, copy.lift)
        for address, slot in product(self.next_addresses(copy.address), slots):
            yield Copy(address, slot, lift)
            if instruction.flow in STOPPING_FLOWS:
                # What the user types pushes the copy deeper, and may leave the lift on or off.
                for deeper_slot in range(slot + 1, T + 1):
                    yield Copy(address, deeper_slot, lift=True)
                    yield Copy(address, deeper_slot, lift=False)

    def next_addresses(self, address: int) -> list[int]:
        """Return the addresses of the instructions that can run right after this one."""
        runs = self.runs
        flow = runs.instruction_at(address).flow
        if flow is Flow.RETURN:
            return self.return_addresses[address]
        if flow is Flow.CALL:
            return runs.targets(address)
        following = runs.targets(address)
        if runs.goes_on_down(address):
            following.append(runs.addresses_passed(address)[-1])
        elif address in runs.final_stops:
            following.append(NEXT_ADDRESS[address])
        if flow in STOPPING_FLOWS:
            following += self.entries
        return following


def slots_read(instruction: Instruction) -> tuple[int, ...]:
    """Return the slots whose numbers the instruction computes with, stores, tests or stops on."""
    if instruction.flow in (Flow.TEST, Flow.STOP):
        return (X,)
    by_effect = SLOTS_READ_BY_EFFECT.get(instruction.stack, ())
    return SLOTS_READ_BY_OPCODE.get(instruction.code, by_effect)


def slots_after(instruction: Instruction, copy: Copy) -> list[int]:
    """Return the slots that hold a copy's number after an instruction that does not read it."""
    if copy.slot == X2:
        is_conditional = instruction.flow in (Flow.TEST, Flow.LOOP)  # no refresh if it jumps
        return [] if instruction.refreshes and not is_conditional else [X2]
    if instruction.code in op.DIGIT_CODES:
        moves = PUSH if copy.lift else REPLACE_X
    else:
        moves = MOVES_BY_OPCODE.get(instruction.code, MOVES_BY_EFFECT.get(instruction.stack, {}))
    slots = list(moves.get(copy.slot, [copy.slot]))
    if X in slots and instruction.refreshes:
        slots.append(X2)
    return slots


def lift_after(instruction: Instruction, lift: bool) -> bool:
    """Return whether a digit would push the stack after the instruction, given that before it."""
    if instruction.code in (op.CX, op.CHS, op.POINT):
        return lift
    return instruction.code not in (*op.DIGIT_CODES, op.EE, op.ENTER)
