"""Bytes to the tree. Every listing, pane and message that names an instruction gets it here."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ..machine.opcodes import TAKES_ADDRESS
from .spelling import name_of
from .tree import Byte, Item, Jump, Operation, address_at


def disassemble(
    code: bytes,
    labels: Mapping[str, int],
    registers: dict[str, int],
    legend: bool = False,
    apart: Collection[int] = (),
) -> list[Item]:
    """Reading from step 00. A step in `apart` is never joined to a neighbour."""
    items: list[Item] = []
    step = 0
    while step < len(code):
        size = 1 if step in apart or step + 1 in apart else 2
        item = first_item(code[step : step + size], labels, registers, legend)
        items.append(replace(item, labels=tuple(name for name in labels if labels[name] == step)))
        step += item.size
    return items


def first_item(
    code: bytes, labels: Mapping[str, int], registers: dict[str, int], legend: bool = False
) -> Item:
    opcode, *following = code[:2]
    name = name_of(opcode, legend, registers)
    if name is None or (TAKES_ADDRESS[opcode] and not following):
        return Byte((opcode,), f".byte {opcode:02X}")
    if not TAKES_ADDRESS[opcode]:
        return Operation((opcode,), name)
    named = (label for label, step in labels.items() if address_at(step) == following[0])
    return Jump((opcode,), name, target=next(named, following[0]))
