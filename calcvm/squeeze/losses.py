"""What one squeezed program has given up or assumes, in words, and how a user can keep each thing.

lockstep.py finds which registers may differ. An allowance or an assumption is named only if the
two programs cannot be shown to agree without it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from ..asm.program import Program
from ..asm.registers import CANONICAL_REGISTERS, STACK_REGISTERS
from ..asm.tree import Item, LabelAsNumber
from ..calculator import Calculator
from ..errors import Place
from ..formats.writers import uses_trigonometry
from ..language import tr
from ..machine import opcodes as op
from ..machine.models import MK61
from ..machine.opcodes import Operand
from . import bounds
from .check import Checker
from .contract import ALLOWANCES, Contract
from .counters import swap_registers
from .indirect import find_preset_labels
from .intermediate import (
    CountingRecall,
    Flash,
    IntermediateForm,
    UnconfinedAccess,
    touched_places,
)
from .lockstep import VISIBLE_SLOTS, find_differences
from .pictures import flashed_addresses, mark_flashes
from .slots import REGISTER_SLOTS, STACK_SLOTS, SlotMask, X, has_slot, mask_of, slots_named

ALL_REGISTERS = frozenset(range(MK61.registers))
TYPED_WITH_ANY_DIGITS = bounds.TYPED._replace(is_decimal=False)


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
        # The original with its counters where the result has them, so that the two can be compared.
        self.renumbered, self.moved_registers = renumber(old.form, new.form.register_names)
        self.differences = find_differences(self.renumbered, new.form, self.contract)

    def find(self) -> Losses:
        """Return what is given up and assumed. This updates `contract` and `differences`."""
        allowances = list(self.allowances_used())
        assumed = list(self.assumptions_used())
        given_up = [
            *allowances,
            *self.lost_registers(),
            *self.lost_continuations(),
            self.lost_frames(),
        ]
        return Losses(given_up, assumed, self.describe_kept())

    def allowances_used(self) -> Iterator[Loss]:
        """Yield a loss for each name in --allow that the result needs; drop the others.

        The registers that `--allow registers` gives up are listed with the others.
        """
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
                yield Loss(name, text, tr("leave out --allow {name}", name=name))

    def is_allowance_relevant(self, name: str) -> bool:
        """Return whether --allow has this name, and the program has what it gives up."""
        if name == "registers" or name not in self.contract.allowed:
            return False
        if name == "pictures":
            return bool(flashes_in(mark_flashes(self.old.form)))
        if name == "random":
            return any(node.op == op.RANDOM for node in self.old.form.nodes)
        return True

    def assumptions_used(self) -> Iterator[Loss]:
        """Yield each assumption about the user's numbers that the result needs; drop the others."""
        given = self.contract
        if not self.drop_assumption(replace(given, typed_bounds=bounds.TYPED)):
            what = tr(
                "each number typed, or on the stack at С/П, is 0 or from {low} to {high} in size",
                low=format_magnitude(given.typed_bounds.low),
                high=format_magnitude(given.typed_bounds.high),
            )
            yield Loss("sizes", what, "" if self.checker.game else tr("squeeze without --keys"))
        elif not self.drop_assumption(replace(self.contract, typed_bounds=TYPED_WITH_ANY_DIGITS)):
            what = tr("the numbers that you give it have no digits A-F")
            yield Loss("digits", what, tr("put such a number in a .set line"))
        if not self.drop_assumption(replace(self.contract, stored_by_user=ALL_REGISTERS)):
            what = tr("your keys store in no other register than in --keys and the tests")
            yield Loss("stores", what, tr("put that STO in --keys"))

    def drop_assumption(self, wider: Contract) -> bool:
        """Adopt a contract that assumes less if no more differs under it; return whether so."""
        if wider == self.contract:
            return True
        differences = find_differences(self.renumbered, self.new.form, wider)
        if not differences.is_proved or differences != self.differences:
            return False
        self.contract = wider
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
        at_stops = (self.differences.at_stops | self.slots_with_moved_addresses()) & ~not_listed
        after_failure = self.differences.after_failure & ~not_listed & ~at_stops

        if at_stops:
            what = tr("{names} at a stop", names=self.describe_slots(at_stops))
            yield self.loss_of_slots("registers", what, at_stops)
        if after_failure:
            what = tr("{names} at ЕГГОГ and after it", names=self.describe_slots(after_failure))
            yield self.loss_of_slots("registers_after_error", what, after_failure)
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

    def slots_with_moved_addresses(self) -> SlotMask:
        """Return the slots in which the author's code puts the address of a label that has moved.

        An address that is typed passes through the stack.
        """
        old_steps, new_steps = self.old.program.labels, self.new.program.labels
        moved = {label for label, step in old_steps.items() if new_steps.get(label) != step}
        preset_labels = find_preset_labels(self.old.program).items()
        slots = register_mask(register for register, label in preset_labels if label in moved)
        for address, store in pairwise(self.old.form.nodes):
            if isinstance(address, LabelAsNumber) and address.label in moved:
                slots |= register_mask([store.register]) | mask_of(STACK_SLOTS)
        return slots

    def loss_of_slots(self, kind: str, what: str, slots: SlotMask) -> Loss:
        """Return a loss of these slots, with the whole --read option that keeps them."""
        names = names_of(slots)
        remedy = "--read " + ",".join([*self.checker.answer_registers, *names])
        return Loss(kind, what, remedy, names)

    def lost_continuations(self) -> Iterator[Loss]:
        """Yield each way to go on with С/П that may do something else than in the original."""
        is_listing = self.old.program is not self.as_written  # it has no labels to start at
        if is_listing:
            what = tr("starting at any step but 00")
            yield Loss("addresses", what, tr("put that GTO in --keys"))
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
        if self.differences.can_fail:
            what = tr("what С/П does next, if a calculation shows ЕГГОГ")
            remedy = tr("test the number first, and stop with ERROR NOP")
            yield Loss("resume_after_failure", what, remedy)

    def lost_frames(self) -> Loss:
        """Return the loss of the frames of the code that has changed."""
        places = self.describe_places(touched_places(self.old.form, self.new.form))
        what = tr("working numbers on the indicator in a run ({places})", places=places)
        return Loss("indicator", what, tr("put a NOP after the number"))

    def describe_kept(self) -> str:
        """Return the text on what is the same as in the original."""
        text = tr("all else at a stop")
        if flashes := flashes_in(self.old.form):
            places = self.describe_nodes(flashes)
            text += "; " + tr("what it flashes ({places}), by analysis alone", places=places)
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
        written = self.as_written.places
        is_in_one_file = len({place.file for place in written}) == 1
        if not is_in_one_file or not all(place.line for place in written):
            return tr("steps {numbers}", numbers=format_ranges(steps, width=2))
        lines = {written[step].line for step in steps}
        if len(lines) == 1:
            return tr("line {line}", line=min(lines))
        return tr("lines {numbers}", numbers=format_ranges(lines, width=1))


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


def is_confined_access(node: Item) -> bool:
    """Return whether the node is a KSTO or KRCL that is trusted to stay within the arrays."""
    is_access = node.always_falls_through and node.instruction.operand is Operand.POINTER
    return is_access and not isinstance(node, UnconfinedAccess)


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
