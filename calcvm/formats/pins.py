"""Pins: the steps of a program that must not move, each with the instruction that is the cause."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from ..asm.disassembler import disassemble_first
from ..asm.program import Program, decode_instructions
from ..asm.tree import address_at, with_steps
from ..language import in_russian, tr
from ..machine.opcodes import DIGIT_CODES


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
    instruction = written.get(step) or quote_from_bytes(program, step)
    address = tr("step {address:02X}", address=address_at(step))
    return f"{address} ({instruction})"


def quote_from_bytes(program: Program, step: int) -> str:
    """Return what a listing has at a step: an instruction, a number's digits or a jump's address.

    An address comes with the instruction that it is run as, like "53, run as GSB".
    """
    code = program.code[step:]
    item = disassemble_first(code, program.labels, program.registers, legend=in_russian())
    instruction_starts = {start for start, _, _ in decode_instructions(program.code)}
    if step not in instruction_starts:
        return tr("{address:02X}, run as {name}", address=code[0], name=item.text)
    digits = takewhile(lambda opcode: opcode in DIGIT_CODES, code)
    return "".join(map(str, digits)) or str(item)  # a digit is its own opcode
