"""Finds the addresses that a program relies on, so that its source can be edited safely.

An indirect jump takes its target from a register, so the address hides in a preset or in a typed
number, as in `12 STO 7 ... KGTO 7`. If that number serves only as an address, a label can replace
it. Otherwise its target is "pinned": the source holds it in place with `.at`. If the target is not
known at all, the end of the program is pinned, and then no step can move.

Other pins come from direct jumps that no label can describe, and from hidden_jumps.py.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..asm.disassembler import disassemble
from ..asm.names import is_indirect_jump
from ..asm.program import Program
from ..asm.tree import Item, Jump, address_at, with_steps
from ..digits import to_decimal
from ..language import tr
from ..machine.models import ADDRESS_AT
from ..machine.opcodes import CHS, DIGIT_CODES, EE, POINT, RCL, STO, TABLE, Flow, Operand
from ..machine.state import STEP_AFTER_EMPTY_RETURN
from .hidden_jumps import HiddenJumpFinder
from .leftovers import LeftoverTracker
from .pins import Cause, Pin
from .runs import Runs

ADDRESS_DIGITS = 2  # a label that is used as a number is typed as two digits


class TypedAddress(NamedTuple):
    """Two typed digits that serve only as the address of an indirect jump."""

    target: int  # the step that they name
    jump_step: int
    store_step: int


@dataclass
class AddressUses:
    """The numbers in a program that labels can replace, and the steps that must not move."""

    presets: dict[int, int] = field(default_factory=dict)  # register -> target step
    typed: dict[int, TypedAddress] = field(default_factory=dict)  # by the step of the first digit
    pins: list[Pin] = field(default_factory=list)  # for addresses that no label can stand for
    stops_above_subroutines: set[int] = field(default_factory=set)  # final ones, by step


class RegisterValue(NamedTuple):
    """A value that the pointer of an indirect jump may hold, and where it comes from."""

    target: int | None  # the step that it names; None if unknown
    stored_at: int | None = None  # the step of the store; None for a preset
    typed_at: int | None = None  # the step of its first digit, if a label would fit in their place


def find_address_uses(program: Program) -> AddressUses:
    """Return which presets and typed numbers are jump addresses, and which steps must not move."""
    finder = AddressFinder(program)
    finder.pin_irregular_targets()
    runs = finder.follow_indirect_jumps()
    finder.pin_addresses_read_from_stack(runs)
    finder.pin_hidden_jumps(runs)
    finder.uses.stops_above_subroutines = HiddenJumpFinder(runs).stops_above_subroutines()
    return finder.uses


def find_reader(program: Program, step: int) -> int | None:
    """Return the nearest step that may read a number which is typed just before `step`, or None."""
    runs = AddressFinder(program).follow_indirect_jumps()
    return LeftoverTracker(runs).first_reader(address_at(step))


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
        self.indirect_targets: dict[int, set[int]] = {}  # the known ones, by register
        self.has_unknown_target = False
        self.uses = AddressUses()

    def pin(self, step: int, cause: Cause) -> None:
        """Record that the step must not move, or the next instruction if it is an address byte."""
        later_starts = [start for start in self.item_steps if start >= step]
        self.uses.pins.append(Pin(min(later_starts, default=self.end_step), cause))

    def pin_target(self, target: int, cause: Cause) -> None:
        """Pin a step that control goes to, and more if that step is the address byte of a jump.

        Such a byte is run as an opcode, so it must keep its value, and the step that it names is
        pinned too. If that opcode jumps in its turn, the end of the program is pinned.
        """
        if target in self.item_steps or target >= self.end_step:
            self.pin(target, cause)
            return
        reason = tr(
            "it goes to step {step:02}, where the address of a jump is run as an instruction",
            step=target,
        )
        cause = Cause(cause.step, reason, related_step=target - 1)
        byte = self.program.code[target]
        self.pin(target, cause)
        # Pin the step after the named one, since code put between an .at and a label would move it.
        self.pin(self.program.model.cell(byte) + 1, cause)
        if TABLE[byte].flow not in (Flow.NEXT, Flow.STOP):
            self.pin(self.end_step, cause)

    def pin_irregular_targets(self) -> None:
        """Pin the target of each direct jump that no label can name.

        Such a jump goes past the end of the program, lands on another jump's address byte, or has
        an unusual address, such as one that wraps round memory.
        """
        for step, item in with_steps(self.items):
            if not isinstance(item, Jump) or not isinstance(item.target, int):
                continue
            target = self.program.model.cell(item.target)
            if target >= self.end_step:
                reason = tr("it jumps past the end of the program, so the length matters")
                self.pin(self.end_step, Cause(step, reason))
            elif target not in self.item_steps or ADDRESS_AT[target] != item.target:
                reason = tr("no label can stand for this address of step {step:02}", step=target)
                self.pin_target(target, Cause(step, reason))

    def follow_indirect_jumps(self) -> Runs:
        """Record in `uses` the targets of every indirect jump, and return the program's runs."""
        for register, jump_step in self.first_indirect_jumps().items():
            self.record_targets_of(register, jump_step)
        return Runs(self.program, self.indirect_targets)

    def pin_addresses_read_from_stack(self, runs: Runs) -> None:
        """Replace by a pin each typed address that may be read as a number after its STO."""
        tracker = LeftoverTracker(runs)
        for digit_step, address in list(self.uses.typed.items()):
            reader = tracker.first_reader(address_at(address.store_step + 1))
            if reader is not None:
                del self.uses.typed[digit_step]
                reason = tr("its address stays on the stack, and may be used as a number")
                self.pin(address.target, Cause(address.jump_step, reason, reader))

    def pin_hidden_jumps(self, runs: Runs) -> None:
        """Pin what the program reaches with no jump at all: see hidden_jumps.py."""
        finder = HiddenJumpFinder(runs)
        # Code that seems unreached may be a subroutine, if some indirect call cannot be followed.
        for cause in finder.returns_without_call(include_unreached=not self.has_unknown_target):
            self.pin_target(STEP_AFTER_EMPTY_RETURN, cause)
        for pin in (*finder.return_stack_pins(), *finder.wrapping_pins()):
            self.pin(pin.step, pin.cause)

    def first_indirect_jumps(self) -> dict[int, int]:
        """Return, for each register that the program jumps through, the step of the first jump."""
        steps: dict[int, int] = {}
        for step, item in with_steps(self.items):
            if item.register is not None and is_indirect_jump(item.op):
                steps.setdefault(item.register, step)
        return steps

    def record_targets_of(self, register: int, jump_step: int) -> None:
        """Record in `uses` each step that an indirect jump through this register may go to.

        If a label can replace the number, the step goes into `presets` or `typed`. Otherwise it is
        pinned, and the jump at `jump_step` is blamed. An unpredictable target pins the end.
        """
        values = self.possible_values(register)
        if cause := self.why_unpredictable(register, values, jump_step):
            self.has_unknown_target = True
            self.pin(self.end_step, cause)  # the jump may go anywhere, so nothing may move
        if self.program.model.count(register) != 0:
            return
        for held in values:
            if held.target is not None and held.target in self.item_steps:
                self.record_target(register, held.target, held, jump_step)

    def record_target(
        self, register: int, target: int, held: RegisterValue, jump_step: int
    ) -> None:
        """Record one known target of an indirect jump: as a preset, as typed digits or as a pin."""
        self.indirect_targets.setdefault(register, set()).add(target)
        data_use = self.first_use_as_data(register)
        if data_use is not None:
            reason = tr("its address in R{register:X} is also used as a number", register=register)
            self.pin(target, Cause(jump_step, reason, data_use))
        elif held.stored_at is None:
            self.uses.presets[register] = target
        elif held.typed_at is not None:
            self.uses.typed[held.typed_at] = TypedAddress(target, jump_step, held.stored_at)
        else:
            self.uses.pins.append(pin_typed(TypedAddress(target, jump_step, held.stored_at)))

    def why_unpredictable(
        self, register: int, values: list[RegisterValue], jump_step: int
    ) -> Cause | None:
        """Return why a jump through a register with these values may go anywhere, or None."""
        if self.program.model.count(register) != 0:
            reason = tr("R{register:X} counts, so each jump changes its address", register=register)
            return Cause(jump_step, reason, values[0].stored_at if values else None)
        if not values:
            reason = tr(
                "its address is computed or typed, since no STO or preset fills R{register:X}",
                register=register,
            )
            return Cause(jump_step, reason)
        for held in values:
            if held.target in self.item_steps:
                continue
            if held.stored_at is None:
                reason = tr(
                    "the preset of R{register:X} is not the plain address of an instruction",
                    register=register,
                )
            elif held.target is None:
                reason = tr("its address is computed or typed")
            else:
                reason = tr("this jumps to a step where no instruction starts")
            return Cause(jump_step, reason, held.stored_at)
        return None

    def first_use_as_data(self, register: int) -> int | None:
        """Return the first step that recalls the register, or stores or recalls through it."""
        for step, item in with_steps(self.items):
            is_data_use = item.op == RCL + register or is_indirect_store_or_recall(item)
            if item.register == register and is_data_use:
                return step
        return None

    def possible_values(self, register: int) -> list[RegisterValue]:
        """Return a value for each direct store to the register, and one for its preset."""
        stores = [index for index, item in enumerate(self.items) if item.op == STO + register]
        values = [self.value_stored_by(index) for index in stores]
        if register in self.program.presets:
            values.append(RegisterValue(step_named_by(self.program.presets[register])))
        return values

    def value_stored_by(self, store_index: int) -> RegisterValue:
        """Return the value that the STO at `items[store_index]` stores.

        Its target is known only if one or two digits are typed just before, as in `12 STO 7` or
        `5 STO 1 STO 7`, and no jump bypasses them. The result has `typed_at` only if a label would
        fit: there are two digits, and this STO comes right after them. Whether a later instruction
        reads the number is left to `pin_addresses_read_from_stack`.
        """
        unknown = RegisterValue(target=None, stored_at=self.item_steps[store_index])
        digit_indexes = self.indexes_of_digits_before(store_index)
        if not 1 <= len(digit_indexes) <= ADDRESS_DIGITS:
            return unknown
        first_digit_index = digit_indexes[0]
        if self.continues_number(first_digit_index):
            return unknown
        if self.is_entered_midway(first_digit_index, store_index):
            return unknown

        target = int("".join(self.items[index].text for index in digit_indexes))
        known = unknown._replace(target=target)
        is_stored_earlier_too = self.items[store_index - 1].instruction.code == STO
        has_room_for_label = len(digit_indexes) == ADDRESS_DIGITS
        if has_room_for_label and not is_stored_earlier_too:
            return known._replace(typed_at=self.item_steps[first_digit_index])
        return known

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


def pin_typed(address: TypedAddress) -> Pin:
    """Return the pin for a typed address whose digits must stay as they are."""
    reason = tr("its address is typed as a number that no label can replace")
    return Pin(address.target, Cause(address.jump_step, reason, address.store_step))


def is_indirect_store_or_recall(item: Item) -> bool:
    """Return whether the item is KSTO or KRCL: an indirect instruction that does not jump."""
    return item.always_falls_through and item.instruction.operand is Operand.POINTER


def step_named_by(machine_number: int) -> int | None:
    """Return a register's contents as an int if they are a whole number from 0 to 99, else None."""
    decimal = to_decimal(machine_number)
    if decimal is None or decimal != int(decimal):
        return None
    return int(decimal) if 0 <= decimal < 10**ADDRESS_DIGITS else None
