"""Finds where a program's indirect jumps go, so that its source can be edited safely.

An indirect jump takes its target from a register, so the address hides in a preset or in a typed
number, as in `12 STO 7 ... KGTO 7`. If that number serves only as an address, a label can replace
it. Otherwise its target is "pinned": the source holds it in place with `.at`. If the target is not
known at all, the end of the program is pinned, and then no step can move.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..asm.disassembler import disassemble
from ..asm.names import indirect_jump_registers
from ..asm.program import Program
from ..asm.tree import Item, Jump, with_steps
from ..digits import to_decimal
from ..machine.models import ADDRESS_AT
from ..machine.opcodes import CHS, DIGIT_CODES, EE, POINT, RCL, STO, Operand, Stack

ADDRESS_DIGITS = 2  # a label that is used as a number is typed as two digits
LOOKAHEAD = 3  # instructions after a store that are searched for another use of its number
# How many levels of the stack an instruction reads, counted from X.
LEVELS_READ = {
    Stack.BINARY: 2,
    Stack.BINARY_KEEPING_Y: 2,
    Stack.SWAP: 2,
    Stack.UNARY: 1,
    Stack.STORE: 1,
}


@dataclass
class AddressUses:
    """The numbers in a program that labels can replace, and the steps that must not move."""

    presets: dict[int, int] = field(default_factory=dict)  # register -> target step
    typed: dict[int, int] = field(default_factory=dict)  # step of the first digit -> target step
    pinned: set[int] = field(default_factory=set)  # targets that no label can stand for


class RegisterValue(NamedTuple):
    """A value that a jump's register may hold, and where it comes from."""

    target: int | None  # the step that it names; None if unknown
    is_preset: bool = False
    typed_at: int | None = None  # the step of its first digit, if a label can replace the digits


UNKNOWN_VALUE = RegisterValue(target=None)


def find_address_uses(program: Program) -> AddressUses:
    """Return which presets and typed numbers are jump addresses, and which steps must not move."""
    finder = AddressFinder(program)
    finder.pin_irregular_targets()
    for register in indirect_jump_registers(program):
        finder.record_targets_of(register)
    return finder.uses


class AddressFinder:
    """Examines one program's jumps, and collects the results in `uses`."""

    def __init__(self, program: Program) -> None:
        """Disassemble the program, note where its direct jumps land, and start with no results."""
        self.program = program
        self.items = disassemble(program.code, {}, {})
        self.steps = [step for step, _ in with_steps(self.items)]  # where each item starts
        self.end = len(program.code)
        self.direct_targets = {
            program.model.cell(item.target) for item in self.items if isinstance(item.target, int)
        }
        self.uses = AddressUses()

    def pin_irregular_targets(self) -> None:
        """Add to `uses.pinned` the target of each direct jump that a label cannot express.

        Such a jump lands on another jump's address byte, or names its step by an unusual address
        that wraps round memory. The first instruction at or after the target is pinned.
        """
        for item in self.items:
            if not isinstance(item, Jump) or not isinstance(item.target, int):
                continue
            target = self.program.model.cell(item.target)
            if target >= self.end:
                continue
            is_regular = target in self.steps and ADDRESS_AT[target] == item.target
            if not is_regular:
                later_steps = [step for step in self.steps if step >= target]
                self.uses.pinned.add(min(later_steps, default=self.end))

    def record_targets_of(self, register: int) -> None:
        """Add each value of a jump's register to `uses`, as a preset, typed or pinned address."""
        changes_on_use = self.program.model.count(register) != 0
        is_also_data = self.is_used_as_data(register)
        for held in self.possible_values(register):
            if changes_on_use or held.target is None or held.target not in self.steps:
                self.uses.pinned.add(self.end)  # the jump may go anywhere, so nothing may move
            elif is_also_data:
                self.uses.pinned.add(held.target)
            elif held.is_preset:
                self.uses.presets[register] = held.target
            elif held.typed_at is not None:
                self.uses.typed[held.typed_at] = held.target
            else:
                self.uses.pinned.add(held.target)

    def is_used_as_data(self, register: int) -> bool:
        """Return whether the program recalls the register, or stores or recalls through it."""
        users = [item for item in self.items if item.register == register]
        return any(item.op == RCL + register or is_indirect_store_or_recall(item) for item in users)

    def possible_values(self, register: int) -> list[RegisterValue]:
        """Return a value for each direct store to the register, and one for its preset.

        If there are none, return one unknown value.
        """
        stores = [index for index, item in enumerate(self.items) if item.op == STO + register]
        values = [self.value_stored_by(index) for index in stores]
        if register in self.program.presets:
            target = step_named_by(self.program.presets[register])
            values.append(RegisterValue(target, is_preset=True))
        return values or [UNKNOWN_VALUE]

    def value_stored_by(self, store_index: int) -> RegisterValue:
        """Return the value that the STO at `items[store_index]` stores.

        It is known only if one or two digits are typed just before, as in `12 STO 7` or
        `5 STO 1 STO 7`. A label can replace them only if there are two and nothing else uses them.
        """
        start, end = self.digits_before(store_index)
        digits = "".join(item.text for item in self.items[start:end])
        if not 1 <= len(digits) <= ADDRESS_DIGITS:
            return UNKNOWN_VALUE
        ends_longer_number = start > 0 and self.items[start - 1].op in (POINT, EE, CHS)
        is_jumped_into = not self.direct_targets.isdisjoint(self.steps[start + 1 : store_index + 1])
        if ends_longer_number or is_jumped_into:
            return UNKNOWN_VALUE
        following = self.items[store_index + 1 : store_index + 1 + LOOKAHEAD]
        has_other_use = end != store_index or reads_initial_x(following)
        if has_other_use or len(digits) != ADDRESS_DIGITS:
            return RegisterValue(int(digits))
        return RegisterValue(int(digits), typed_at=self.steps[start])

    def digits_before(self, store_index: int) -> tuple[int, int]:
        """Return (start, end) such that `items[start:end]` are the digit keys before a store.

        Other stores between the digits and this one are passed over. The range may be empty.
        """
        end = store_index
        while end > 0 and self.items[end - 1].instruction.code == STO:
            end -= 1
        start = end
        while start > 0 and self.items[start - 1].op in DIGIT_CODES:
            start -= 1
        return start, end


def is_indirect_store_or_recall(item: Item) -> bool:
    """Return whether the item is KSTO or KRCL: an indirect instruction that does not jump."""
    return item.always_falls_through and item.instruction.operand is Operand.POINTER


def step_named_by(machine_number: int) -> int | None:
    """Return a register's contents as an int if they are a whole number from 0 to 99, else None."""
    decimal = to_decimal(machine_number)
    if decimal is None or decimal != int(decimal):
        return None
    return int(decimal) if 0 <= decimal < 10**ADDRESS_DIGITS else None


def reads_initial_x(items: list[Item]) -> bool:
    """Return whether these instructions, run in order, read the value that starts in X."""
    depth = 0  # how many values have been pushed on top of it
    previous_was_digit = False
    for item in items:
        effect = item.instruction.stack
        is_digit = item.op in DIGIT_CODES
        starts_number = is_digit and not previous_was_digit
        if starts_number or effect is Stack.PUSH:
            depth += 1
        if LEVELS_READ.get(effect, 0) > depth:
            return True
        if effect is Stack.BINARY:
            depth -= 1
        previous_was_digit = is_digit
    return False
