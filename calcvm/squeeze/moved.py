"""Which of the addresses that a program keeps as numbers have moved, and where it keeps them."""

from dataclasses import dataclass, replace
from itertools import pairwise

from ..asm.program import Program
from ..asm.registers import CANONICAL_REGISTERS
from ..asm.tree import Item, LabelAsNumber
from .contract import LeftAloneError
from .indirect import find_preset_labels
from .intermediate import IntermediateForm
from .lowering import build_form
from .slots import NO_SLOTS, REGISTER_SLOTS, STACK_SLOTS, VISIBLE_SLOTS, SlotMask, has_slot, mask_of


@dataclass
class StoredAddresses:
    """The addresses that the original types or presets, for its indirect jumps."""

    original: Program
    form: IntermediateForm  # of the original
    result: Program

    def has_moved(self, label: str) -> bool:
        """Return whether a label of the original is at another step in the result, or is gone."""
        return self.result.labels.get(label) != self.original.labels[label]

    def typed(self) -> list[Item]:
        """Return the nodes of the original that type the address of a label."""
        return [node for node in self.form.nodes if isinstance(node, LabelAsNumber)]

    def typed_and_moved(self) -> list[Item]:
        """Return the nodes of the original that type an address which has changed."""
        return [node for node in self.typed() if self.has_moved(node.label)]

    def changed_slots(self) -> SlotMask:
        """Return the slots in which the author's code puts the address of a label that has moved.

        An address that is typed passes through the stack.
        """
        presets = find_preset_labels(self.original).items()
        slots = [REGISTER_SLOTS[register] for register, label in presets if self.has_moved(label)]
        for address, store in pairwise(self.form.nodes):
            if isinstance(address, LabelAsNumber) and self.has_moved(address.label):
                assert store.register is not None  # lowering has checked that a STO follows
                slots += [REGISTER_SLOTS[store.register], *STACK_SLOTS]
        return mask_of(slots)

    def slots_that_pin_code(self, slots: SlotMask) -> SlotMask:
        """Return those of the slots that may hold an address, and stop all squeezing if read."""
        if not find_preset_labels(self.original) and not self.typed():
            return NO_SLOTS
        return mask_of(
            slot
            for slot in VISIBLE_SLOTS
            if has_slot(slots, slot) and self.is_left_alone_if_read(CANONICAL_REGISTERS[slot])
        )

    def is_left_alone_if_read(self, name: str) -> bool:
        """Return whether the original could not be squeezed if --read had this name too."""
        contract = self.form.contract
        try:
            build_form(self.original, replace(contract, observed=contract.observed | {name}))
        except LeftAloneError:
            return True
        return False
