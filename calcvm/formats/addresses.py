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
    """A value that the pointer of an indirect jump may hold, and where it comes from."""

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
        self.item_steps = [step for step, _ in with_steps(self.items)]  # where each item starts
        self.end_step = len(program.code)  # the step after the last
        self.direct_targets = {
            program.model.cell(item.target) for item in self.items if isinstance(item.target, int)
        }
        self.uses = AddressUses()

    def pin_irregular_targets(self) -> None:
        """Add to `uses.pinned`, the steps that must not move, each target that no label can name.

        Such a direct jump lands on another jump's address byte, or has an unusual address that
        wraps round memory. The step added is that of the first instruction at or after the target.
        A jump past the end of the program is ignored.
        """
        for item in self.items:
            if not isinstance(item, Jump) or not isinstance(item.target, int):
                continue
            target = self.program.model.cell(item.target)
            if target >= self.end_step:
                continue
            is_regular = target in self.item_steps and ADDRESS_AT[target] == item.target
            if not is_regular:
                later_steps = [step for step in self.item_steps if step >= target]
                self.uses.pinned.add(min(later_steps, default=self.end_step))

    def record_targets_of(self, register: int) -> None:
        """Record in `uses` each step that an indirect jump through this register may go to.

        If a label can replace the number, the step goes into `presets` or `typed`. Otherwise it
        goes into `pinned`, the steps that must not move. An unpredictable target pins the end.
        """
        changes_on_use = self.program.model.count(register) != 0
        is_also_data = self.is_used_as_data(register)
        for held in self.possible_values(register):
            if changes_on_use or held.target is None or held.target not in self.item_steps:
                self.uses.pinned.add(self.end_step)  # the jump may go anywhere, so nothing may move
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
        """Return the number that the STO at `items[store_index]` stores, or else UNKNOWN_VALUE.

        It is known only if it is one or two digits typed just before, as in `12 STO 7` or
        `5 STO 1 STO 7`, and no jump bypasses them. The result has `typed_at` only if a label can
        replace the digits: there are two, and no other instruction uses the number.
        """
        digit_indexes = self.indexes_of_digits_before(store_index)
        if not 1 <= len(digit_indexes) <= ADDRESS_DIGITS:
            return UNKNOWN_VALUE
        first_digit_index = digit_indexes[0]
        if self.continues_number(first_digit_index):
            return UNKNOWN_VALUE
        if self.is_entered_midway(first_digit_index, store_index):
            return UNKNOWN_VALUE

        target = int("".join(self.items[index].text for index in digit_indexes))
        is_stored_earlier_too = self.items[store_index - 1].instruction.code == STO
        items_after_store = self.items[store_index + 1 :]
        is_read_afterwards = reads_initial_x(items_after_store[:LOOKAHEAD])
        has_room_for_label = len(digit_indexes) == ADDRESS_DIGITS
        if has_room_for_label and not is_stored_earlier_too and not is_read_afterwards:
            return RegisterValue(target, typed_at=self.item_steps[first_digit_index])
        return RegisterValue(target)

    def indexes_of_digits_before(self, store_index: int) -> range:
        """Return the indexes in `items` of the digit keys that come just before this STO.

        Other stores between the digits and this one are passed over. The range may be empty.
        """
        end = store_index
        while end > 0 and self.items[end - 1].instruction.code == STO:
            end -= 1
        start = end
        while start > 0 and self.items[start - 1].op in DIGIT_CODES:
            start -= 1
        return range(start, end)

    def continues_number(self, digit_index: int) -> bool:
        """Return whether the digit at `items[digit_index]` follows a point, EE or a sign change."""
        return digit_index > 0 and self.items[digit_index - 1].op in (POINT, EE, CHS)

    def is_entered_midway(self, first_index: int, last_index: int) -> bool:
        """Return whether a direct jump lands on an item after the first, up to the last."""
        steps_after_first = self.item_steps[first_index + 1 : last_index + 1]
        return any(step in self.direct_targets for step in steps_after_first)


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
    depth = 0  # how many values lie on top of the initial X
    previous_was_digit = False
    for item in items:
        effect = item.instruction.stack
        is_digit = item.op in DIGIT_CODES
        starts_number = is_digit and not previous_was_digit
        if starts_number or effect is Stack.PUSH:
            depth += 1
        reaches_initial_x = LEVELS_READ.get(effect, 0) > depth
        if reaches_initial_x:
            return True
        if effect is Stack.BINARY:
            depth -= 1
        previous_was_digit = is_digit
    return False
