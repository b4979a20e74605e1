"""Breakpoints: where and when to pause. They are kept as typed, so that they survive a reload."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cached_property

from ..asm.program import Program
from ..asm.registers import RELATIONS, register_named, register_numbers
from ..asm.spelling import address_of
from ..asm.syntax import Word, parse_typed
from ..calculator import Calculator
from ..digits import value
from ..errors import CalcError, did_you_mean, quoted
from ..language import tr


def parts_of(text: str) -> tuple[list[Word], list[Word]]:
    """The words of the place, and of the condition."""
    words = parse_typed(text, "breakpoint", "done+2 if X < 0")
    split = next((at for at, word in enumerate(words) if word.kind == "IF"), len(words))
    return words[:split], words[split + 1 :]


def is_line(place: list[Word], program: Program) -> bool:
    return (
        bool(place) and place[0].kind == "LINE" and place[0].text.casefold() not in program.labels
    )


def step_at(place: list[Word], program: Program) -> int:
    """A label, label+2, line 12, or an address."""
    name, offset = place[0].text, sum(int(word.text) for word in place[1:])
    if is_line(place, program):
        line = int(re.findall("[0-9]+", name)[-1])
        for first, each in enumerate(program.places):
            if each.line >= line:
                return first
        raise CalcError(tr("there is no instruction on or after line {line}", line=line))
    step = program.labels.get(name.casefold())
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
        place, condition = parts_of(text)
        if not place and not condition:
            raise CalcError(tr("write a label, line 12, or a step like 07"))
        return cls(
            "+".join(word.text for word in place),
            " ".join(word.text for word in condition),
            step_at(place, program) if place else None,
            register_named(condition[0].text, program) if condition else "",
        )

    def __str__(self) -> str:
        return f"{self.where} {tr('if')} {self.condition}".strip() if self.condition else self.where

    @cached_property
    def comparison(self) -> tuple[str, Decimal]:
        _, relation, limit = parts_of(f"if {self.condition}")[1]
        return relation.text.replace("==", "="), Decimal(limit.text.replace(",", "."))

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
        if self.step is not None and is_line(parts_of(where)[0], old):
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
