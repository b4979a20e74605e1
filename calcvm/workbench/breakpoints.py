"""Breakpoints: where and when to pause. They are kept as typed, so that they survive a reload."""

from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cached_property

from ..asm.parser import parse_argument
from ..asm.program import Program
from ..asm.registers import RELATIONS, canonical_register_name, register_contents
from ..asm.spelling import parse_address_byte, parse_decimal
from ..asm.tree import BreakLine, Spot
from ..calculator import Calculator
from ..digits import to_decimal
from ..errors import CalcError, did_you_mean, quoted
from ..language import tr


def parse_break_line(text: str) -> BreakLine:
    """Parse the argument of `break` into its place and its condition; either may be None."""
    line: BreakLine = parse_argument(text, "breakpoint", "done+2 if X < 0")
    return line


def means_source_line(spot: Spot | None, program: Program) -> bool:
    """Return whether the place is a line number like `line 12`, and no label has the same name."""
    if spot is None or spot.line is None:
        return False
    return spot.name.name not in program.labels


def resolve_step(spot: Spot, program: Program) -> int:
    """Return the step that a place names: a label, label+2, line 12, or an address.

    An offset past the end of memory gives the last step. Raise CalcError for an unknown place.
    """
    if spot.line is not None and means_source_line(spot, program):
        return first_step_from_line(spot.line, program)
    name = spot.name.text
    offset = int(spot.offset.text) if spot.offset else 0
    if spot.name.name in program.labels:
        step = program.labels[spot.name.name]
    elif (address := parse_address_byte(name)) is not None:
        step = program.model.cell(address)
    else:
        hint = did_you_mean(name, program.labels, tr("write a label, line 12, or a step like 07"))
        raise CalcError(tr("{word} is not a place in the program", word=quoted(name)), hint)
    return min(step + offset, program.model.steps - 1)


def first_step_from_line(line: int, program: Program) -> int:
    """Return the first step on or after this source line. Raise CalcError if there is none."""
    for step, place in enumerate(program.places):
        if place.line >= line:
            return step
    raise CalcError(tr("there is no instruction on or after line {line}", line=line))


def line_after_edit(line: int, old: Program, new: Program) -> int | None:
    """Return the number that a source line of `old` has in `new`, by a diff of their code lines.

    `line` must hold code in `old`. A line that was changed or deleted maps to the nearest one in
    its place. Return None if `new` has no source lines.
    """
    old_lines = {place.line: place.source for place in old.places}  # the text by line number
    new_lines = {place.line: place.source for place in new.places}
    if not new_lines:
        return None
    old_index = list(old_lines).index(line)
    diff = SequenceMatcher(a=list(old_lines.values()), b=list(new_lines.values()), autojunk=False)
    for _, old_start, old_end, new_start, new_end in diff.get_opcodes():
        if old_start <= old_index < old_end:
            same_offset = new_start + (old_index - old_start)
            last_of_block = max(new_end - 1, new_start)  # a deleted block is empty in `new`
            new_index = min(same_offset, last_of_block, len(new_lines) - 1)
            return list(new_lines)[new_index]
    return None


@dataclass(frozen=True)
class Breakpoint:
    """A place to pause at, a condition to pause on, or both. Its fields are saved in sessions."""

    where: str  # the place as typed, like "done+2"; empty for every step
    condition: str  # as typed, like "sum > 10"; empty for none
    step: int | None  # None if `where` is empty, or is gone from the program
    register: str = ""  # the one that the condition tests, like "RA"

    @classmethod
    def parse(cls, text: str, program: Program) -> "Breakpoint":
        """Return the breakpoint for text like `done+2 if X < 0`, or raise CalcError."""
        spot, condition = parse_break_line(text)
        if not spot and not condition:
            raise CalcError(tr("write a label, line 12, or a step like 07"))
        where = ""
        step = None
        if spot:
            where = f"{spot.name.text}+{spot.offset.text}" if spot.offset else spot.name.text
            step = resolve_step(spot, program)
        if not condition:
            return cls(where, condition="", step=step)
        condition_text = " ".join(word.text for word in condition)
        register = canonical_register_name(
            condition.register.text, program.registers, program.model
        )
        return cls(where, condition_text, step, register)

    def __str__(self) -> str:
        """Return the breakpoint as a user would type it, like `done+2 if X < 0`."""
        if not self.condition:
            return self.where
        return f"{self.where} {tr('if')} {self.condition}".strip()

    @cached_property
    def relation_and_limit(self) -> tuple[str, Decimal]:
        """The condition's operator and number: (">", 10) for `sum > 10`.

        The breakpoint must have a condition. A number that cannot be read counts as 0.
        """
        condition = parse_break_line(f"if {self.condition}").condition
        assert condition
        limit = parse_decimal(condition.limit.text)
        return condition.relation.text, Decimal(0) if limit is None else limit

    def is_hit(self, calc: Calculator) -> bool:
        """Return whether the next step is this breakpoint's place, and its condition holds.

        A breakpoint that was set without a place matches at every step. A condition never holds
        for a register that has a digit A-F, or that this model lacks.
        """
        if self.where and self.step != calc.next_step:
            return False
        if not self.condition:
            return True
        relation, limit = self.relation_and_limit
        number = register_contents(calc.state).get(self.register)
        if number is None:
            return False
        actual = to_decimal(number)
        return actual is not None and RELATIONS[relation](actual, limit)

    def relocated(self, old: Program, new: Program) -> "Breakpoint":
        """Return this breakpoint resolved again in `new`, the program that replaces `old`.

        A breakpoint that was set by line number follows its line up or down the edited file. If its
        place or register is gone from `new`, it keeps its text, but its step is None.
        """
        where = self.where
        if self.step is not None and means_source_line(parse_break_line(where).spot, old):
            new_line = line_after_edit(old.places[self.step].line, old, new)
            if new_line is not None:
                where = tr("line {line}", line=new_line)
        try:
            return Breakpoint.parse(str(replace(self, where=where)), new)
        except CalcError:
            return replace(self, step=None) if self.where else self
