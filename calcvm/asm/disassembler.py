"""Turn bytes into items. Every listing, pane and message that names an instruction gets it here."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ..machine.opcodes import TAKES_ADDRESS
from .spelling import name_of_opcode
from .tree import Byte, Item, Jump, Operation, address_at


def disassemble(
    code: bytes,
    labels: Mapping[str, int],
    registers: dict[str, int],
    legend: bool = False,
    apart: Collection[int] = (),
) -> list[Item]:
    """Return the items that the bytes stand for, read from step 00, with their labels attached.

    Targets and registers go by the names in `labels` and `registers`. With `legend`, instructions
    go by the device's legends. If a jump's opcode or its address is at a step in `apart`, the two
    are not joined: the opcode comes back as a raw Byte, and the address is read as an opcode.
    """
    items: list[Item] = []
    step = 0
    while step < len(code):
        may_join_next = step not in apart and step + 1 not in apart
        max_size = 2 if may_join_next else 1  # a jump with its address takes two steps
        item = disassemble_first(code[step : step + max_size], labels, registers, legend)
        labels_here = tuple(name for name in labels if labels[name] == step)
        items.append(replace(item, labels=labels_here))
        step += item.size
    return items


def disassemble_first(
    code: bytes, labels: Mapping[str, int], registers: dict[str, int], legend: bool = False
) -> Item:
    """Disassemble the one instruction at the start of `code`, into an Operation or a Jump.

    An opcode that no keys give, or a jump with no address after it, comes back as a raw Byte.
    Targets and registers go by the names in `labels` and `registers`. With `legend`, the
    instruction goes by the device's legend.
    """
    opcode = code[0]
    name = name_of_opcode(opcode, legend, registers)
    lacks_address = TAKES_ADDRESS[opcode] and len(code) < 2
    if name is None or lacks_address:
        return Byte((opcode,), f".byte {opcode:02X}")
    if TAKES_ADDRESS[opcode]:
        return Jump((opcode,), name, target=label_or_address(code[1], labels))
    return Operation((opcode,), name)


def label_or_address(address: int, labels: Mapping[str, int]) -> str | int:
    """Return the first label that has this address byte, or else the byte itself."""
    for label, step in labels.items():
        if address_at(step) == address:
            return label
    return address
