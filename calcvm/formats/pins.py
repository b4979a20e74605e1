"""Pins: the steps of a program that must not move, each with the instruction that is the cause."""

from collections.abc import Callable
from typing import NamedTuple

from ..asm.disassembler import disassemble_first
from ..asm.program import Program
from ..asm.tree import address_at, with_steps
from ..language import in_russian, tr


class Cause(NamedTuple):
    """An instruction that relies on an address, and how it does."""

    step: int
    reason: str
    related_step: int | None = None  # of another instruction that has a part in it, such as a store

    def explain(self, describe: Callable[[int], str]) -> str:
        """Return the cause as a message, in which `describe` names each of the steps."""
        text = f"{describe(self.step)}: {self.reason}"
        if self.related_step is None:
            return text
        see_also = tr("see {place}", place=describe(self.related_step))
        return f"{text}; {see_also}"


class Pin(NamedTuple):
    """A step that must keep its address. If it is the one after the last, no step may move."""

    step: int
    cause: Cause


def describe_step(program: Program, step: int) -> str:
    """Return a step's address and instruction, like "step 07 (KGTO 7)".

    The instruction is quoted from the source if there is one, and otherwise disassembled.
    """
    written = {start: item for start, item in with_steps(program.items) if item.size}
    instruction = written.get(step) or disassemble_first(
        program.code[step:], program.labels, program.registers, legend=in_russian()
    )
    address = tr("step {address:02X}", address=address_at(step))
    return f"{address} ({instruction})"
