"""Finds the register that a KRCL or a KSTO reaches, and checks it against the `.array` lines."""

from typing import NamedTuple

from ..asm.program import Program
from ..calculator import Calculator, Observer
from ..errors import CalcError
from ..language import tr
from ..machine.indirect import cut_and_count, register_digit_in
from ..machine.models import MODELS
from ..machine.opcodes import TABLE, Flow, Operand, register_digit
from ..machine.processor import next_opcode
from ..machine.state import State

ONE_INSTRUCTION = 1  # the length of a slice for an observer that must see every instruction


class StrayPointerError(CalcError):
    """KSTO or KRCL is about to reach a register outside every array."""


class IndirectAccess(NamedTuple):
    """The registers that one KRCL or KSTO uses."""

    pointer: int  # the index of the register that holds the pointer
    pointer_value: int  # after the instruction has cut it to a whole number and counted it
    target: int  # the index of the register that is recalled or stored


def indirect_access(opcode: int, m: State) -> IndirectAccess | None:
    """Return what a KRCL or KSTO would reach if it ran now, or None for any other opcode."""
    instruction = TABLE[opcode]
    is_indirect_recall_or_store = (
        instruction.operand is Operand.POINTER and instruction.flow is Flow.NEXT
    )
    if not is_indirect_recall_or_store:
        return None
    model = MODELS[m.model]
    digit = register_digit(opcode)
    pointer = digit % model.registers
    increment = model.count(digit)
    pointer_value = cut_and_count(m.registers[pointer], increment)
    target = register_digit_in(pointer_value) % model.registers
    return IndirectAccess(pointer, pointer_value, target)


class ArrayGuard(Observer):
    """Stops a program before a KRCL or KSTO that would leave its declared arrays."""

    def __init__(self, calc: Calculator, program: Program) -> None:
        self.calc = calc
        self.program = program

    def before_slice(self) -> int:
        """Raise StrayPointerError if the next instruction reaches a register in no array.

        A step marked `; allow array` is exempt. Return a slice length of 1, so that every
        instruction is checked.
        """
        calc, program = self.calc, self.program
        access = indirect_access(next_opcode(calc.state), calc.state)
        if access is None or access.target in program.array_registers:
            return ONE_INSTRUCTION
        is_exempt = calc.next_step in program.free_steps
        if is_exempt:
            return ONE_INSTRUCTION
        message = tr(
            "{where} reaches R{register:X}, which is in no array",
            where=program.where(calc.next_step),
            register=access.target,
        )
        raise StrayPointerError(message, tr("if it only counts, add ; allow array"))


def guard_arrays(calc: Calculator, program: Program) -> None:
    """Add an ArrayGuard to the calculator's observers, if the program declares any arrays."""
    if program.arrays:
        calc.observers.append(ArrayGuard(calc, program))
