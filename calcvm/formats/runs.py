"""Follows the runs of a program's bytes, to find which instructions can follow which.

The search follows addresses and not steps, since several addresses name one step and differ in
what comes next. It takes every branch, and assumes that every call returns. It assumes that the
user presses С/П at every STOP, except one that ends the program, or a *final stop*: one that ends
the main program just above a subroutine.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from ..asm.names import is_indirect_jump
from ..asm.program import Program, decode_instructions
from ..asm.tree import address_at
from ..machine.models import DRAFT, NEXT_ADDRESS
from ..machine.opcodes import NOP, STOP, TABLE, Flow, Instruction, Operand, register_digit
from ..machine.state import STEP_AFTER_EMPTY_RETURN

BLOCK_ENDS = (Flow.JUMP, Flow.RETURN, Flow.STOP)  # code for a start by hand follows one of these


class Runs:
    """The ways that a run can take through one program."""

    def __init__(self, program: Program, indirect_targets: Mapping[int, Collection[int]]) -> None:
        """Find the subroutines, the final stops, and the addresses that a run can reach.

        `indirect_targets` has, by register, the steps that a jump through it is known to go to.
        """
        self.code = program.code
        self.end_step = len(program.code)
        self.model = DRAFT if self.end_step > program.model.steps else program.model
        self.indirect_targets = indirect_targets
        self.starts = [address_at(step) for step, _, _ in decode_instructions(program.code)]

        self.routine_starts = {address_at(program.labels[label]) for label in program.kept_labels}
        self.routine_starts |= self.callees(self.starts)

        # `follow` ends a run at the final stops, but it takes `follow` to find them. So the set is
        # built in three stages. It starts empty, so that a subroutine is followed past its prompts.
        self.final_stops: set[int] = set()
        # Then it holds every candidate, so that the main program does not run into a subroutine.
        self.final_stops = self.find_stops_above_routines()
        self.main = self.follow_main_program()
        # A candidate that only a call leads to is a prompt, even if another subroutine follows it.
        self.final_stops &= self.main
        self.reached = self.follow(self.main, enter_calls=True)

    def instruction_at(self, address: int) -> Instruction:
        """Return the instruction at an address within the program."""
        return TABLE[self.code[self.model.cell(address)]]

    def is_in_program(self, address: int) -> bool:
        """Return whether the address names one of the program's steps, and not empty memory."""
        return self.model.cell(address) < self.end_step

    def targets(self, address: int) -> list[int]:
        """Return the addresses that the instruction is known to jump to or to call."""
        instruction = self.instruction_at(address)
        operand_address = NEXT_ADDRESS[address]
        if instruction.operand is Operand.ADDRESS and self.is_in_program(operand_address):
            return [self.code[self.model.cell(operand_address)]]
        if is_indirect_jump(instruction.code):
            register = register_digit(self.code[self.model.cell(address)])
            return [address_at(step) for step in self.indirect_targets.get(register, ())]
        return []

    def addresses_passed(self, address: int) -> list[int]:
        """Return the addresses that a run goes down through from this one, to its next instruction.

        The first is the given address. It is the only one if the run does not go on down.
        """
        if not self.goes_on_down(address):
            return [address]
        instruction = self.instruction_at(address)
        following = NEXT_ADDRESS[address]
        skips_a_step = instruction.operand is Operand.ADDRESS or instruction.flow is Flow.FAIL
        if skips_a_step:
            return [address, following, NEXT_ADDRESS[following]]
        return [address, following]

    def goes_on_down(self, address: int) -> bool:
        """Return whether a run can go on from this instruction to the code below it."""
        instruction = self.instruction_at(address)
        code_below = self.code[self.model.cell(address) + 1 :]
        if instruction.flow is Flow.STOP:
            return address not in self.final_stops and any(code_below)  # zeros are only padding
        if instruction.flow is Flow.FAIL:
            # С/П after ЕГГОГ skips a step, and only a STOP or a NOP there shows that this is meant.
            is_meant = any(code_below[1:]) and code_below[0] in (STOP, NOP)
            return is_meant and NEXT_ADDRESS[address] not in self.final_stops
        lacks_address = instruction.operand is Operand.ADDRESS and not code_below
        return lacks_address or instruction.flow not in (Flow.JUMP, Flow.RETURN, Flow.HANG)

    def follow(self, starts: Iterable[int], enter_calls: bool = False) -> set[int]:
        """Return the addresses of the instructions that can run from `starts`, up to any RTN."""
        reached = set()
        to_visit = list(starts)
        while to_visit:
            address = to_visit.pop()
            if address in reached or not self.is_in_program(address):
                continue
            reached.add(address)
            to_visit.append(self.addresses_passed(address)[-1])
            if enter_calls or self.instruction_at(address).flow is not Flow.CALL:
                to_visit += self.targets(address)
        return reached

    def with_flow(self, flow: Flow, addresses: Iterable[int]) -> list[int]:
        """Return, in order, those of the addresses whose instructions have this flow."""
        return sorted(address for address in addresses if self.instruction_at(address).flow is flow)

    def callees(self, addresses: Iterable[int]) -> set[int]:
        """Return the addresses that the calls among these instructions go to."""
        calls = self.with_flow(Flow.CALL, addresses)
        return {target for call in calls for target in self.targets(call)}

    def find_stops_above_routines(self) -> set[int]:
        """Return the address of each STOP from which С/П would fall into a subroutine's code."""
        routine_code = self.follow(self.routine_starts)
        stops = set()
        for stop in self.with_flow(Flow.STOP, self.starts):
            below = NEXT_ADDRESS[stop]
            if below in self.routine_starts or (below in routine_code and stop not in routine_code):
                stops.add(stop)
        return stops

    def follow_main_program(self) -> set[int]:
        """Return the addresses that can run with no call in progress, from a start at step 00."""
        main = self.follow([0])
        if self.with_flow(Flow.RETURN, main):
            main |= self.follow([STEP_AFTER_EMPTY_RETURN])
        return main

    def hand_starts(self) -> list[int]:
        """Return the address of each block of code that only a start by hand can reach."""
        reached = self.reached | self.follow(self.routine_starts, enter_calls=True)
        reached_steps = {self.model.cell(address) for address in reached}
        return [
            address
            for previous, address in pairwise(self.starts)
            if self.model.cell(address) not in reached_steps
            and self.instruction_at(previous).flow in BLOCK_ENDS
        ]

    def returns_from(self, starts: Iterable[int]) -> list[int]:
        """Return the address of each RTN that can end a run of the code from `starts`."""
        return self.with_flow(Flow.RETURN, self.follow(starts))
