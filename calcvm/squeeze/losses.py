"""What one squeezed program has given up or assumes, in words, and how a user can keep each thing.

lockstep.py finds which registers may differ. An allowance or an assumption is named only if the
two programs cannot be shown to agree without it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

from ..asm.program import Program
from ..asm.registers import CANONICAL_REGISTERS, STACK_REGISTERS
from ..asm.tree import Item, LabelAsNumber, Number
from ..calculator import Calculator
from ..errors import Place
from ..formats.writers import uses_trigonometry
from ..language import phrase, tr
from ..machine import opcodes as op
from ..machine.models import MK61
from ..machine.opcodes import Stack
from . import bounds
from .analysis import Analysis
from .check import Checker
from .contract import ALLOWANCES
from .counters import swap_registers
from .flashes import flashed_addresses, mark_flashes
from .intermediate import (
    CountingRecall,
    Flash,
    IntermediateForm,
    KeptRoutine,
    UnconfinedAccess,
    is_indirect_access,
    touched_places,
)
from .lockstep import find_differences
from .moved import StoredAddresses
from .slots import (
    REGISTER_SLOTS,
    VISIBLE_SLOTS,
    SlotMask,
    X,
    has_slot,
    mask_of,
    slots_named,
)

ALL_REGISTERS = frozenset(range(MK61.registers))
CALCULATING = (Stack.UNARY, Stack.BINARY, Stack.BINARY_KEEPING_Y)


class Loss(NamedTuple):
    """One thing that the result has given up, or assumes."""

    kind: str  # a fixed word, for scripts
    what: str
    remedy: str = ""  # how to keep it
    registers: tuple[str, ...] = ()  # the standard names of those that it is about


@dataclass
class Losses:
    """All that the report says of how a result differs from its original."""

    given_up: list[Loss] = field(default_factory=list)
    assumed: list[Loss] = field(default_factory=list)
    kept: str = ""
    keeps_flashes: bool = False  # the original has some, and --allow has not given them up


class Version(NamedTuple):
    """A program before or after squeezing, and its intermediate form."""

    program: Program
    form: IntermediateForm


class LossFinder:
    """Compares a result with its original. Call `find` once."""

    def __init__(self, old: Version, new: Version, as_written: Program, checker: Checker) -> None:
        """Keep both versions. `as_written` is the user's file, if `old` is its disassembly."""
        self.old = old
        self.new = new
        self.as_written = as_written
        self.checker = checker
        self.contract = old.form.contract
        self.addresses = StoredAddresses(old.program, old.form, new.program)
        self.is_listing = old.program is not as_written
        self.reachable_places = {node.place for _, node in Analysis(old.form).reachable_nodes()}
        # The original with its counters where the result has them, so that the two can be compared.
        self.renumbered, self.moved_registers = renumber(old.form, new.form.register_names)
        self.differences = find_differences(self.renumbered, new.form, self.contract)

    def find(self) -> Losses:
        """Return what is given up and assumed. This updates `contract` and `differences`."""
        allowances = self.withdraw_needless_allowances()
        assumed = self.withdraw_needless_assumptions()
        given_up = [
            *allowances,
            *self.lost_registers(),
            *self.lost_entries(),
            *self.lost_continuations(),
            *self.lost_frames(),
        ]
        has_flashes = bool(flashes_in(self.old.form))
        return Losses(given_up, assumed, self.describe_kept(), has_flashes)

    def withdraw_needless_allowances(self) -> list[Loss]:
        """Take out of `contract` each --allow that the result can do without; return the others.

        The registers that `--allow registers` gives up are left to `lost_registers`.
        """
        needed = []
        for name, what in ALLOWANCES.items():
            if not self.is_allowance_relevant(name):
                continue
            stricter = replace(self.contract, allowed=self.contract.allowed - {name})
            old, new = self.renumbered, self.new.form
            text = tr(what)
            if name == "pictures":
                old, new = mark_flashes(old), mark_flashes(new)
                text += f" ({self.describe_nodes(flashes_in(old))})"
            differences = find_differences(old, new, stricter)
            shows_address = name == "pictures" and flashed_addresses(old)  # which may have moved
            if differences.is_proved and not shows_address:
                self.contract, self.differences = stricter, differences
            else:
                needed.append(Loss(name, text, tr("leave out --allow {name}", name=name)))
        return needed

    def is_allowance_relevant(self, name: str) -> bool:
        """Return whether --allow has this name, and the program has what it gives up."""
        if name == "registers" or name not in self.contract.allowed:
            return False
        if name == "pictures":
            return bool(flashes_in(mark_flashes(self.old.form)))
        if name == "random":
            return any(node.op == op.RANDOM for node in self.old.form.nodes)
        return True

    def withdraw_needless_assumptions(self) -> list[Loss]:
        """Take out of `contract` each assumption that is not needed; return the others."""
        needed = []
        sizes = self.contract.typed_bounds
        if not self.try_to_widen_contract(typed_bounds=bounds.TYPED):
            what = tr(
                "each number typed, or on the stack at С/П, is 0 or from {low} to {high} in size",
                low=format_magnitude(sizes.low),
                high=format_magnitude(sizes.high),
            )
            remedy = "" if self.checker.game else tr("squeeze without --keys")
            needed.append(Loss("sizes", what, remedy))
        with_any_digits = self.contract.typed_bounds._replace(is_decimal=False)
        if not self.try_to_widen_contract(typed_bounds=with_any_digits):
            needed.append(Loss("digits", tr("the numbers that you give it have no digits A-F")))
        if not self.try_to_widen_contract(stored_by_user=ALL_REGISTERS):
            what = tr("your keys store in no other register than in --keys and the tests")
            needed.append(Loss("stores", what, tr("put that STO in --keys")))
        return needed

    def try_to_widen_contract(self, **fields: Any) -> bool:
        """Change these fields of `contract` if no more differs with them; return whether so."""
        wider = replace(self.contract, **fields)
        if wider == self.contract:
            return True
        differences = find_differences(self.renumbered, self.new.form, wider)
        if not differences.is_within(self.differences):
            return False
        self.contract, self.differences = wider, differences
        return True

    def lost_registers(self) -> Iterator[Loss]:
        """Yield the registers that may differ, grouped by the reason; each is named once."""
        nodes = self.new.form.nodes
        presets = register_mask(preset.register for preset in self.new.form.presets)
        counters = register_mask(
            node.register for node in nodes if isinstance(node, CountingRecall)
        )
        counters = (counters | register_mask(self.moved_registers)) & ~presets
        not_listed = presets | counters | mask_of([X, *slots_named(self.contract.observed)])
        at_stops = (self.differences.at_stops | self.addresses.changed_slots()) & ~not_listed
        after_failure = self.differences.after_failure & ~not_listed & ~at_stops
        addresses = self.addresses.slots_that_pin_code(at_stops | after_failure)
        at_stops &= ~addresses
        after_failure &= ~addresses

        if at_stops:
            what = tr("{names} at a stop", names=self.describe_slots(at_stops))
            yield self.loss_of_slots("registers", what, at_stops)
        if addresses:
            what = tr("the address of a step, in {names}", names=self.describe_slots(addresses))
            loss = self.loss_of_slots("address_registers", what, addresses)
            remedy = tr("{option}, but then nothing is squeezed", option=loss.remedy)
            yield loss._replace(remedy=remedy)
        if after_failure:
            what = tr(
                "{names}, but only once a run has failed with ЕГГОГ",
                names=self.describe_slots(after_failure),
            )
            yield self.loss_of_slots("registers_after_error", what, after_failure)
        if not self.differences.is_proved:
            what = tr("perhaps any other register or level of the stack: the proof did not succeed")
            yield Loss("unproved", what, tr("name it in --read"))
        if presets:
            what = tr("{names}, taken for presets", names=", ".join(names_of(presets)))
            loss = self.loss_of_slots("presets", what, presets)
            yield loss._replace(remedy=f"--no-presets {loss.remedy}")
        if counters:
            what = tr(
                "{names}: counters, moved or with leading zeros; no key may change them",
                names=", ".join(names_of(counters)),
            )
            yield self.loss_of_slots("counters", what, counters)

    def loss_of_slots(self, kind: str, what: str, slots: SlotMask) -> Loss:
        """Return a loss of these slots, with the whole --read option that keeps them."""
        names = names_of(slots)
        remedy = "--read " + ",".join([*self.checker.answer_registers, *names])
        return Loss(kind, what, remedy, names)

    def lost_entries(self) -> Iterator[Loss]:
        """Yield the code that was deleted because no run reaches it, and a listing's addresses."""
        remedy = tr("start it with a label that no jump names")
        if self.is_listing:  # it has no labels to start at
            remedy = tr("put a new label there, in the output of calcvm asm --to source")
            yield Loss("addresses", tr("starting at any step but 00"), remedy)
        if deleted := touched_places(self.old.form, self.new.form) - self.reachable_places:
            what = tr(
                "the code that nothing leads to ({places}), which is deleted",
                places=self.describe_places(deleted),
            )
            yield Loss("unreachable", what, remedy)

    def lost_continuations(self) -> Iterator[Loss]:
        """Yield each way to go on with С/П that may do something else than in the original."""
        stops = {node for node in self.differences.final_stops if node.op == op.STOP}
        errors = self.differences.final_stops - stops
        if stops:
            places = self.describe_nodes(stops)
            what = tr("what С/П does after the last STOP ({places})", places=places)
            yield Loss("resume_after_stop", what, tr("put a GTO after it"))
        if errors:
            places = self.describe_nodes(errors)
            what = tr("what С/П does after the ЕГГОГ of ERROR ({places})", places=places)
            yield Loss("resume_after_error", what, tr("put NOP and a GTO after it"))
        if self.differences.failing_nodes:
            yield Loss("resume_after_failure", self.describe_failures())

    def describe_failures(self) -> str:
        """Return the text on С/П after a failure, with the places of the steps that cause one.

        An overflow shows only at a later refresh, so the calculation is named and not that step.
        """
        failing = self.differences.failing_nodes
        calculations = set(filter(is_calculation, failing | self.differences.overflowing_nodes))
        numbers = {node for node in failing if isinstance(node, Number | LabelAsNumber)}
        what = phrase("what С/П does after ЕГГОГ, if a calculation fails ({places})")
        if numbers and not calculations:
            what = phrase(
                "what С/П does after ЕГГОГ, if digits ({places}) join your number and overflow"
            )
        return tr(what, places=self.describe_nodes(calculations | numbers or failing))

    def lost_frames(self) -> Iterator[Loss]:
        """Yield the loss of the frames of the code that has changed, if a run can reach any."""
        changed = touched_places(self.old.form, self.new.form)
        changed |= {node.place for node in self.addresses.typed_and_moved()}
        if changed := changed & self.reachable_places:
            places = self.describe_places(changed)
            what = tr("working numbers on the indicator in a run ({places})", places=places)
            yield Loss("indicator", what, tr("put a NOP after the number"))

    def describe_kept(self) -> str:
        """Return the text on what is the same as in the original."""
        text = tr("all else at a stop")
        if not self.differences.is_proved:
            text = tr("the display and what --read names, at a stop")
        if flashes := flashes_in(self.old.form):
            places = self.describe_nodes(flashes)
            text += "; " + tr("the numbers that it flashes ({places})", places=places)
        return text

    def describe_slots(self, slots: SlotMask) -> str:
        """Return the slots' names with the author's own, as in "Y, R1 (total), R2"."""
        own_names = {f"R{number:X}": name for name, number in self.old.program.registers.items()}
        return ", ".join(
            f"{name} ({own_names[name]})" if name in own_names else name for name in names_of(slots)
        )

    def describe_nodes(self, nodes: Iterable[Item]) -> str:
        """Return where these nodes of the original are."""
        return self.describe_places(node.place for node in nodes)

    def describe_places(self, places: Iterable[Place]) -> str:
        """Return where these places of the original are: by lines, or else by steps."""
        wanted = set(places)
        steps = [step for step, place in enumerate(self.old.program.places) if place in wanted]
        if not self.lines_tell_places_apart():
            if len(steps) == 1:
                return tr("step {number:02}", number=steps[0])
            return tr("steps {numbers}", numbers=format_ranges(steps, width=2))
        lines = {self.as_written.places[step].line for step in steps}
        if len(lines) == 1:
            return tr("line {line}", line=min(lines))
        return tr("lines {numbers}", numbers=format_ranges(lines, width=1))

    def lines_tell_places_apart(self) -> bool:
        """Return whether line numbers are enough to say where a step of the user's file is.

        They are not for a program in several files or in none, nor for a listing that has several
        instructions on a line.
        """
        written = self.as_written.places
        is_in_one_file = len({place.file for place in written}) == 1
        has_lines = is_in_one_file and all(place.line for place in written)
        lines_used = {place.line for place in written}
        has_steps_side_by_side = self.is_listing and len(lines_used) < len(self.old.form.nodes)
        return has_lines and not has_steps_side_by_side


def find_losses(old: Version, new: Version, as_written: Program, checker: Checker) -> Losses:
    """Return what `new` has given up of `old`, and what it assumes. `old` may be a disassembly."""
    if not new.form.changes:
        return Losses()
    losses = LossFinder(old, new, as_written, checker).find()
    lost_names = {name for loss in losses.given_up for name in loss.registers}
    has_lost_register = not lost_names.issubset(STACK_REGISTERS)
    if has_lost_register and any(map(is_confined_access, old.form.nodes)):
        what = tr("KSTO and KRCL stay within the .array lines")
        losses.assumed.append(Loss("arrays", what, tr("leave those lines out")))
    return losses


def lost_setup(loaded: Calculator) -> Iterator[Loss]:
    """Yield what a listing's set-up has done to this calculator, and source cannot hold."""
    if loaded.angle != Calculator().angle and uses_trigonometry(loaded.program):
        what = tr("the set-up's angle switch")
        yield Loss("angle", what, tr("run it with --angle {unit}", unit=loaded.angle))
    filled = tuple(name for name in STACK_REGISTERS if loaded[name] != 0)
    if filled:
        what = tr("what the set-up leaves in {names}", names=", ".join(filled))
        yield Loss("setup_stack", what, tr("type it before the first run"), filled)


def is_calculation(node: Item) -> bool:
    """Return whether the node calculates, or is a `.keep` subroutine, which may do anything."""
    return node.instruction.stack in CALCULATING or isinstance(node, KeptRoutine)


def is_confined_access(node: Item) -> bool:
    """Return whether the node is a KSTO or KRCL that is trusted to stay within the arrays."""
    return is_indirect_access(node) and not isinstance(node, UnconfinedAccess)


def renumber(
    form: IntermediateForm, new_names: dict[str, int]
) -> tuple[IntermediateForm, set[int]]:
    """Return the form with each named register where `new_names` has it, and those that moved."""
    moved = set()
    for name in form.register_names:
        old_number, new_number = form.register_names[name], new_names[name]
        if old_number != new_number:
            form = swap_registers(form, old_number, new_number)
            moved |= {old_number, new_number}
    return form, moved


def format_magnitude(magnitude: float) -> str:
    """Return a magnitude as source writes it, such as "1e-9" or "2.5e12"."""
    mantissa, exponent = f"{magnitude:.7e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"


def format_ranges(numbers: Iterable[int], width: int) -> str:
    """Return the numbers in order, padded to `width`, with each run as a range: "2, 5-7"."""
    ranges = []
    for _, pairs in groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0]):
        first, *rest = [f"{number:0{width}}" for _, number in pairs]
        ranges.append(f"{first}-{rest[-1]}" if rest else first)
    return ", ".join(ranges)


def flashes_in(form: IntermediateForm) -> list[Item]:
    """Return the form's nodes that are marked as flashes."""
    return [node for node in form.nodes if isinstance(node, Flash)]


def register_mask(registers: Iterable[int | None]) -> SlotMask:
    """Return the mask of the slots of these registers. None stands for no register."""
    return mask_of(REGISTER_SLOTS[register] for register in registers if register is not None)


def names_of(slots: SlotMask) -> tuple[str, ...]:
    """Return the standard names of the stack levels and the registers in a mask."""
    return tuple(CANONICAL_REGISTERS[slot] for slot in VISIBLE_SLOTS if has_slot(slots, slot))
