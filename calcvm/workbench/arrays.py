"""Where pointers reach, and holding a program to its `.array` lines."""

from typing import NamedTuple

from ..asm.program import Program
from ..calculator import Calculator, Observer
from ..errors import CalcError
from ..language import tr
from ..machine.indirect import modified, register_digit_in
from ..machine.models import MODELS
from ..machine.opcodes import TABLE, Flow, Operand, register_digit
from ..machine.processor import next_opcode
from ..machine.state import State


class StrayPointerError(CalcError):
    """KSTO or KRCL is about to reach a register outside every array."""


class Reach(NamedTuple):
    pointer: int  # a register
    value: int  # that it has after counting
    register: int  # which that names


def reach_of(code: int, m: State) -> Reach | None:
    """For a KRCL or a KSTO that is about to run."""
    row, digit, model = TABLE[code], register_digit(code), MODELS[m.model]
    if row.operand is not Operand.POINTER or row.flow is not Flow.NEXT:
        return None
    pointer = digit % model.registers
    value = modified(m.registers[pointer], model.count(digit))
    return Reach(pointer, value, register_digit_in(value) % model.registers)


class ArrayGuard(Observer):
    def __init__(self, calc: Calculator, program: Program) -> None:
        self.calc, self.program = calc, program

    def before_slice(self) -> int:
        calc, program = self.calc, self.program
        reach = reach_of(next_opcode(calc.state), calc.state)
        is_free = calc.next_step in program.free_steps
        if reach and reach.register not in program.array_registers and not is_free:
            values = {"where": program.where(calc.next_step), "register": reach.register}
            message = tr("{where} reaches R{register:X}, which is in no array", **values)
            raise StrayPointerError(message, tr("if it only counts, add ; allow array"))
        return 1


def guard_arrays(calc: Calculator, program: Program) -> None:
    if program.arrays:
        calc.observers.append(ArrayGuard(calc, program))
