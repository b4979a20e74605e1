"""A line of keys with {fields}, for a test's `.for`, a comparison's inputs and a game's moves."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal

from .keys import parse_keys
from .numbers import typed_text
from .program import Program
from .spelling import is_keyword

FIELD = re.compile(r"\{(?P<name>[^{}\s]+)\}")  # {n}


@dataclass(frozen=True)
class Template:
    """A line of keys with fields to fill in, such as `{n} RTN RS`."""

    text: str

    def fields(self, known: Collection[str] = ()) -> list[str]:
        """Return the names of the fields, in order and with repeats.

        `{x}` is also the legend of the FRAC key, so it counts as a field only if x is among the
        `known` names.
        """
        return [
            field["name"]
            for field in FIELD.finditer(self.text)
            if field["name"] in known or not is_keyword(field.group())
        ]

    def fill(self, values: Mapping[str, int | Decimal | str]) -> str:
        """Return the line with each field replaced by its value. A field with no value stays.

        A number is written as it is typed into the calculator, and a string as it is.
        """

        def replacement_text(field: re.Match[str]) -> str:
            """Return the field's value as text, or the field itself if it has no value."""
            value = values.get(field["name"], field.group())
            return value if isinstance(value, str) else typed_text(value)

        return FIELD.sub(replacement_text, self.text)

    def fields_are_whole_words(self, names: Collection[str]) -> bool:
        """Return whether the named fields appear only as whole words, unlike in -{n} or 1e{n}."""
        fields = {"{" + name + "}" for name in names}
        for word in self.text.split():
            contains_field = any(field in word for field in fields)
            if contains_field and word not in fields:
                return False
        return True

    def split_at_fields(self, names: Collection[str], program: Program) -> list[bytes | str]:
        """Split the line at the named fields, and parse the text between them into key numbers.

        The result alternates keys (bytes, perhaps empty) and field names, with keys at both ends.
        """
        parts: list[bytes | str] = []
        start = 0
        for field in FIELD.finditer(self.text):
            if field["name"] in names:
                parts.append(self.keys_between(start, field.start(), program))
                parts.append(field["name"])
                start = field.end()
        parts.append(self.keys_between(start, len(self.text), program))
        return parts

    def keys_between(self, start: int, end: int, program: Program) -> bytes:
        """Return the keys of a piece of the line that begins at its start or after a field."""
        piece = self.text[start:end]
        if start == 0:
            return bytes(parse_keys(piece, program))
        # An aside or an arrow is read by what stands before it, so a digit stands in for the field.
        _, *keys = parse_keys("0 " + piece, program)
        return bytes(keys)
