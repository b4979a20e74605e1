"""A control-flow graph that also follows indirect jumps, to where they are likely to go."""

from collections import defaultdict
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from ...digits import to_decimal
from ...machine import opcodes as op
from ...machine.opcodes import Flow, register_digit
from ..names import is_indirect_jump
from ..program import Program
from ..spelling import parse_decimal
from ..tree import POINTER_STEPS, LabelAsNumber, Number
from .step_graph import StepGraph, steps_of_unnamed_labels


class RouteGraph(StepGraph):
    """A StepGraph in which an indirect jump leads to each address that its register is given.

    If the program gives the register none, the jump leads to every label that no jump names.
    """

    def __init__(self, program: Program) -> None:
        """Decode the program, and note the targets of its indirect jumps, and its entry points."""
        super().__init__(program)
        addresses = addresses_in_registers(program)
        unnamed_labels = steps_of_unnamed_labels(program)
        self.indirect_targets: dict[int, list[int]] = {}  # by the step of the jump
        for step, opcode in self.opcodes.items():
            if is_indirect_jump(opcode):
                digit = register_digit(opcode)
                change = self.model.count(digit)
                known = {(address + change) % POINTER_STEPS for address in addresses[digit]}
                self.indirect_targets[step] = sorted(known or unnamed_labels)

        # Step 00, and the labels that only GTO from the keyboard can reach.
        self.entry_points = [0]
        for step in sorted(unnamed_labels & self.opcodes.keys()):
            if step not in self.reachable_from(self.entry_points):
                self.entry_points.append(step)

    def successors(self, step: int) -> list[int]:
        """Return the steps that may run straight after this one, with the targets first."""
        return self.indirect_targets.get(step, []) + super().successors(step)

    def subroutines(self) -> set[int]:
        """Return the first step of each routine that is called, directly or through a register."""
        calls = self.steps_with_flow(Flow.CALL)
        return {target for call in calls for target in self.successors(call)[:-1]}

    @cached_property
    def return_targets(self) -> dict[int, list[int]]:
        """The steps to which each RTN may return, by its step. An uncalled one has none."""
        targets: dict[int, list[int]] = {step: [] for step in self.steps_with_flow(Flow.RETURN)}
        for call in self.steps_with_flow(Flow.CALL):
            *routines, step_after_call = self.successors(call)
            for step in self.reachable_from(routines, enter_calls=False) & targets.keys():
                targets[step].append(step_after_call)
        return targets

    def steps_with_flow(self, flow: Flow) -> list[int]:
        """Return the steps of the instructions that have this effect on the flow of control."""
        return [step for step in self.opcodes if self.flow_at(step) is flow]


def addresses_in_registers(program: Program) -> dict[int, set[int]]:
    """Return, by register, the possible addresses that are preset in it or typed and stored there.

    A register that is given none maps to an empty set.
    """
    values = [(register, to_decimal(number)) for register, number in program.presets.items()]
    for item, store in pairwise(program.items):
        if store.instruction.code != op.STO:
            continue
        if isinstance(item, LabelAsNumber):
            values.append((register_digit(store.op), Decimal(program.labels[item.label])))
        elif isinstance(item, Number):
            text = program.constants.get(item.text.casefold(), item.text)
            values.append((register_digit(store.op), parse_decimal(text)))
    addresses = defaultdict(set)
    for register, value in values:
        if value is not None and 0 <= value < POINTER_STEPS:
            addresses[register].add(int(value))
    return addresses
