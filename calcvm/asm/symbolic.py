"""A program before it has addresses: instructions and numbers, with labels and places."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..errors import Place
from ..machine.models import ADDRESS


@dataclass(frozen=True)
class Item:
    # A pointer is a label typed as a number. An empty "bytes" holds the labels after the last step.
    kind: Literal["instruction", "number", "pointer", "bytes"]
    code: tuple[int, ...]  # the opcode, the number's keystrokes, or the bytes
    text: str  # as it was written, without the target
    place: Place
    target: str | int | None = None  # a label or an address
    target_place: Place | None = None
    labels: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        if self.kind == "pointer":
            return 2
        return len(self.code) + (0 if self.target is None else 1)


class Layout(NamedTuple):
    code: bytes
    places: list[Place]  # one for each byte
    labels: dict[str, int]


def label_steps(items: list[Item]) -> dict[str, int]:
    labels: dict[str, int] = {}
    step = 0
    for item in items:
        for label in item.labels:
            labels.setdefault(label, step)
        step += item.size
    return labels


def address_at(step: int) -> int:
    return ADDRESS[min(step, len(ADDRESS) - 1)]


def lay_out(items: list[Item]) -> Layout:
    labels = label_steps(items)
    code, places = bytearray(), []
    for item in items:
        own = divmod(labels[str(item.target)] % 100, 10) if item.kind == "pointer" else item.code
        code += bytes(own)
        places += [item.place] * len(own)
        if item.kind == "instruction" and item.target is not None:
            target = item.target
            code.append(address_at(labels[target]) if isinstance(target, str) else target)
            places.append(item.target_place or item.place)
    return Layout(bytes(code), places, labels)
