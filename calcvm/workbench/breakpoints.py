"""Breakpoints: where and when to pause. They are kept as typed, so that they survive a reload."""

from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cached_property

from ..asm.parser import parse_argument
from ..asm.program import Program
from ..asm.registers import RELATIONS, register_named, register_numbers
from ..asm.spelling import address_of, decimal_in
from ..asm.tree import BreakLine, Spot
from ..calculator import Calculator
from ..digits import value
from ..errors import CalcError, did_you_mean, quoted
from ..language import tr


def parsed(text: str) -> BreakLine:
    line: BreakLine = parse_argument(text, "breakpoint", "done+2 if X < 0")
    return line


def is_line(spot: Spot | None, program: Program) -> bool:
    return spot is not None and spot.line is not None and spot.name.name not in program.labels


def step_at(spot: Spot, program: Program) -> int:
    """A label, label+2, line 12, or an address."""
    name, offset = spot.name.text, int(spot.offset.text) if spot.offset else 0
    if spot.line is not None and is_line(spot, program):
        for first, each in enumerate(program.places):
            if each.line >= spot.line:
                return first
        raise CalcError(tr("there is no instruction on or after line {line}", line=spot.line))
    step = program.labels.get(spot.name.name)
    if step is None and (address := address_of(name)) is not None:
        step = program.model.cell(address)
    if step is None:
        hint = did_you_mean(name, program.labels, tr("write a label, line 12, or a step like 07"))
        raise CalcError(tr("{word} is not a place in the program", word=quoted(name)), hint)
    return min(step + offset, program.model.steps - 1)


@dataclass(frozen=True)
class Breakpoint:
    where: str  # empty for every step
    condition: str
    step: int | None  # None if `where` is empty, or is gone from the program
    register: str = ""

    @classmethod
    def parse(cls, text: str, program: Program) -> "Breakpoint":
        spot, condition = parsed(text)
        if not spot and not condition:
            raise CalcError(tr("write a label, line 12, or a step like 07"))
        names = program.registers, program.model
        return cls(
            "+".join(word.text for word in (spot.name, spot.offset) if word) if spot else "",
            " ".join(word.text for word in condition or ()),
            step_at(spot, program) if spot else None,
            register_named(condition.register.text, *names) if condition else "",
        )

    def __str__(self) -> str:
        return f"{self.where} {tr('if')} {self.condition}".strip() if self.condition else self.where

    @cached_property
    def comparison(self) -> tuple[str, Decimal]:
        condition = parsed(f"if {self.condition}").condition
        assert condition
        return condition.relation.text, decimal_in(condition.limit.text) or Decimal(0)

    def is_hit(self, calc: Calculator) -> bool:
        if self.where and self.step != calc.next_step:
            return False
        if not self.condition:
            return True
        relation, limit = self.comparison
        number = register_numbers(calc.state).get(self.register)
        actual = None if number is None else value(number)
        return actual is not None and RELATIONS[relation](actual, limit)

    def moved(self, old: Program, new: Program) -> "Breakpoint":
        """One set by line number follows its line up or down the edited file."""
        where = self.where
        if self.step is not None and is_line(parsed(where).spot, old):
            before, after = ({place.line: place.source for place in p.places} for p in (old, new))
            index = list(before).index(old.places[self.step].line)
            matcher = SequenceMatcher(None, list(before.values()), list(after.values()), False)
            for _, start, end, new_start, new_end in matcher.get_opcodes():
                if start <= index < end and after:
                    at = min(new_start + index - start, max(new_end - 1, new_start), len(after) - 1)
                    where = tr("line {line}", line=list(after)[at])
        try:
            return Breakpoint.parse(str(replace(self, where=where)), new)
        except CalcError:
            return replace(self, step=None) if self.where else self
