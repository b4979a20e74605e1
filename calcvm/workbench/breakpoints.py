"""Breakpoints: where and when to pause. They are kept as typed, so that they survive a reload."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import SequenceMatcher

from ..asm.program import Program
from ..asm.registers import RELATIONS, register_named
from ..asm.spelling import address_of
from ..calculator import Calculator
from ..errors import CalcError, did_you_mean, quoted
from ..machine.state import CELL, STEPS

_LINE = re.compile(r"(?:line\s*|\S*:)([0-9]{1,7})", re.IGNORECASE)
_CONDITION = re.compile(r"(\w+)\s*([<>!=]=|[<>=])\s*([-+]?[0-9]*[.,]?[0-9]+(?:e[-+]?[0-9]{1,3})?)")


def step_at(where: str, program: Program) -> int:
    """A label, label+2, line 12, or an address."""
    label, _, offset = (part.strip() for part in where.casefold().partition("+"))
    if label in program.labels and re.fullmatch("[0-9]{0,3}", offset):
        return min(program.labels[label] + int(offset or 0), STEPS - 1)
    if line := _LINE.fullmatch(where):
        for step, place in enumerate(program.places):
            if place.line >= int(line[1]):
                return step
        raise CalcError(f"there is no instruction on or after line {line[1]}")
    if (address := address_of(where)) is not None:
        return CELL[address]
    hint = did_you_mean(label, program.labels, "write a label, line 12, or a step like 07")
    raise CalcError(f"{quoted(where)} is not a place in the program; {hint}")


@dataclass(frozen=True)
class Breakpoint:
    where: str  # empty for every step
    condition: str
    step: int | None  # None if `where` is empty, or is gone from the program
    register: str = ""

    @classmethod
    def parse(cls, text: str, program: Program) -> "Breakpoint":
        where, *conditions = (part.strip() for part in re.split(r"(?i)\bif\b", text, maxsplit=1))
        register = ""
        for condition in conditions:
            if not (parts := _CONDITION.fullmatch(condition.lower())):
                raise CalcError(f"{quoted(condition)} is not a condition; write it like X < 0")
            register = register_named(parts[1], program)
        return cls(where, "".join(conditions), step_at(where, program) if where else None, register)

    def __str__(self) -> str:
        return f"{self.where}{' if ' if self.condition else ''}{self.condition}".strip()

    def is_hit(self, calc: Calculator) -> bool:
        if self.where and self.step != CELL[calc.state.pc]:
            return False
        if not (parts := _CONDITION.fullmatch(self.condition.lower())):
            return True
        value, limit = calc[self.register], Decimal(parts[3].replace(",", "."))
        return value is not None and RELATIONS[parts[2].replace("==", "=")](value, limit)

    def moved(self, old: Program, new: Program) -> "Breakpoint":
        """One set by line number follows its line up or down the edited file."""
        where = self.where
        if _LINE.fullmatch(where) and self.step is not None:
            before, after = ({place.line: place.source for place in p.places} for p in (old, new))
            index = list(before).index(old.places[self.step].line)
            matcher = SequenceMatcher(None, list(before.values()), list(after.values()), False)
            for _, start, end, new_start, new_end in matcher.get_opcodes():
                if start <= index < end and after:
                    at = min(new_start + index - start, max(new_end - 1, new_start), len(after) - 1)
                    where = f"line {list(after)[at]}"
        try:
            return Breakpoint.parse(str(replace(self, where=where)), new)
        except CalcError:
            return replace(self, step=None) if self.where else self
