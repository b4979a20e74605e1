"""Holding a program to its `.array` lines."""

from ..asm.program import Program
from ..calculator import Calculator, Observer
from ..errors import CalcError
from ..language import tr
from ..machine.indirect import modified, register_digit_in
from ..machine.opcodes import TABLE, Flow, Operand, register_digit
from ..machine.processor import next_opcode


class StrayPointerError(CalcError):
    """KSTO or KRCL is about to reach a register outside every array."""


class ArrayGuard(Observer):
    def __init__(self, calc: Calculator, program: Program) -> None:
        self.calc, self.program = calc, program

    def before_slice(self) -> int:
        calc, program = self.calc, self.program
        code, model = next_opcode(calc.state), calc.model
        row, digit = TABLE[code], register_digit(code)
        if row.operand is Operand.POINTER and row.flow is Flow.NEXT:
            pointer = modified(calc.state.registers[digit % model.registers], model.count(digit))
            register = register_digit_in(pointer) % model.registers
            if register not in program.array_registers and calc.next_step not in program.free_steps:
                values = {"where": program.where(calc.next_step), "register": register}
                message = tr("{where} reaches R{register:X}, which is in no array", **values)
                raise StrayPointerError(message, tr("if it only counts, add ; allow array"))
        return 1


def guard_arrays(calc: Calculator, program: Program) -> None:
    if program.arrays:
        calc.observers.append(ArrayGuard(calc, program))
