"""A line of keys with {fields}, for a test's `.for`, a comparison's inputs and a game's moves."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal

from .keys import parse_keys
from .numbers import typed_text
from .program import Program
from .spelling import is_keyword

FIELD = re.compile(r"\{([^{}\s]+)\}")


@dataclass(frozen=True)
class Template:
    text: str

    def fields(self, known: Collection[str] = ()) -> list[str]:
        """{x} is a key's legend, unless x is `known`."""
        found = FIELD.finditer(self.text)
        return [field[1] for field in found if field[1] in known or not is_keyword(field[0])]

    def filled(self, values: Mapping[str, int | Decimal | str]) -> str:
        """A number is written as it is typed, and a text as it is."""

        def text_for(field: re.Match[str]) -> str:
            value = values.get(field[1], field[0])
            return value if isinstance(value, str) else typed_text(value)

        return FIELD.sub(text_for, self.text)

    def is_simple(self, names: Collection[str]) -> bool:
        """Each field is a word of its own, and not a part of one, as in -{n} or 1e{n}."""
        fields = {f"{{{name}}}" for name in names}
        return all(word in fields or not any(map(word.count, fields)) for word in self.text.split())

    def plan(self, names: Collection[str], program: Program) -> list[bytes | str]:
        """Keys, and between them the name of each field whose keys go there."""
        plan: list[bytes | str] = []
        start = 0
        for field in FIELD.finditer(self.text):
            if field[1] in names:
                plan += [bytes(parse_keys(self.text[start : field.start()], program)), field[1]]
                start = field.end()
        return [*plan, bytes(parse_keys(self.text[start:], program))]
