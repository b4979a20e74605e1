"""Finds the registers that a program may read before it has written them.

This works on the bytes, so it serves a listing as well as a source. An indirect jump or store, but
not a KRCL, is followed through the numbers that its pointer is known to get: the one that it holds
now, and those that the program types straight before a store. Nothing else is known of registers.
"""

from collections import defaultdict

from ..asm.names import is_indirect_jump
from ..asm.program import Program
from ..asm.traps.step_graph import StepGraph
from ..asm.tree import POINTER_STEPS
from ..digits import to_decimal
from ..machine import opcodes as op
from ..machine.opcodes import TABLE, Flow, Operand, register_digit
from ..machine.state import State


def empty_registers_read_first(program: Program, m: State) -> list[int]:
    """Return the indexes of the registers that hold zero, and may be read before they are written.

    A register that the program presets is left out, even if it is preset to zero.
    """
    graph = RegisterGraph(program, m)
    empty = [index for index in range(graph.model.registers) if m.registers[index] == 0]
    return [index for index in empty if index not in program.presets and graph.is_read_first(index)]


class RegisterGraph(StepGraph):
    """A control-flow graph that also knows which registers each step reads and writes."""

    def __init__(self, program: Program, m: State) -> None:
        """Decode the program, and collect the numbers that each register is known to get."""
        super().__init__(program)
        # A published game goes on after ЕГГОГ. In a source, ERROR usually refuses an input.
        self.errors_are_signals = program.is_listing
        self.known_numbers: dict[int, set[int]] = defaultdict(set)  # by register
        for register, number in enumerate(m.registers):
            value = to_decimal(number)
            if value is not None and 1 <= value < POINTER_STEPS:
                self.known_numbers[register].add(int(value))
        self.collect_typed_numbers()

    def collect_typed_numbers(self) -> None:
        """Add to `known_numbers` each whole number that is typed, or cleared, and then stored."""
        typed = ""
        is_typing = False
        for opcode in self.opcodes.values():
            if opcode in op.DIGIT_CODES:
                typed = (typed if is_typing else "") + str(opcode)
            elif opcode == op.CX:
                typed = "0"
            elif TABLE[opcode].code != op.STO:
                typed = ""
            elif typed:
                self.known_numbers[self.register_of(opcode)].add(int(typed) % POINTER_STEPS)
            is_typing = opcode in op.DIGIT_CODES

    def register_of(self, opcode: int) -> int:
        """Return the index of the register that an opcode's last digit names on this model."""
        return register_digit(opcode) % self.model.registers

    def pointer_values(self, opcode: int) -> set[int]:
        """Return what an indirect instruction's pointer may hold once it has counted."""
        change = self.model.count(register_digit(opcode))
        numbers = self.known_numbers[self.register_of(opcode)]
        return {(number + change) % POINTER_STEPS for number in numbers}

    def reads(self, step: int) -> set[int]:
        """Return the registers that a step reads: by a recall, as a counter, or as a pointer."""
        opcode = self.code[step]
        instruction = TABLE[opcode]
        if instruction.flow is Flow.LOOP:
            return {instruction.argument}
        if instruction.code == op.RCL or instruction.operand is Operand.POINTER:
            return {self.register_of(opcode)}
        return set()

    def writes(self, step: int) -> set[int]:
        """Return the registers that a step may store in.

        A KSTO whose pointer counts is taken to sweep all the registers in that direction.
        """
        opcode = self.code[step]
        if TABLE[opcode].code == op.STO:
            return {self.register_of(opcode)}
        if TABLE[opcode].code != op.KSTO:
            return set()
        targets = self.pointer_values(opcode)
        change = self.model.count(register_digit(opcode))
        if targets and change < 0:
            return set(range(max(targets) + 1))
        if targets and change > 0:
            return set(range(min(targets), self.model.registers))
        return targets

    def successors(self, step: int) -> list[int]:
        """Return the steps that may run next, with the known targets of an indirect jump first."""
        opcode = self.code[step]
        instruction = TABLE[opcode]
        if instruction.flow is Flow.FAIL and not self.errors_are_signals:
            return []
        targets = sorted(self.pointer_values(opcode)) if is_indirect_jump(opcode) else []
        return targets + super().successors(step)

    def is_read_first(self, register: int) -> bool:
        """Return whether some path from step 00 reads the register before any step writes it.

        If no step writes it, any read counts, even one that no known path reaches.
        """
        steps = range(len(self.code))
        writers = {step for step in steps if register in self.writes(step)}
        if not writers & self.opcodes.keys():
            return any(register in self.reads(step) for step in self.opcodes)

        # A path that would write it ends there, and so does one into a call that always writes it.
        returning_calls = self.calls_that_may_return(avoiding=writers)
        reached = self.reachable_from([0], avoiding=writers, returning_calls=returning_calls)
        return any(register in self.reads(step) for step in reached)

    def calls_that_may_return(self, avoiding: set[int]) -> set[int]:
        """Return the step of each call whose routine can reach an RTN by none of `avoiding`."""
        calls = {step for step in self.opcodes if self.flow_at(step) is Flow.CALL}
        returning_calls: set[int] = set()
        while True:
            found = set()
            for call in calls - returning_calls:
                *routines, _ = self.successors(call)
                body = self.reachable_from(
                    routines, enter_calls=False, avoiding=avoiding, returning_calls=returning_calls
                )
                if any(self.flow_at(step) is Flow.RETURN for step in body):
                    found.add(call)
            if not found:
                return returning_calls
            returning_calls |= found
