"""Text to lines, and lines to statements, by grammar.lark."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lark import Lark, Token, UnexpectedInput

from ..errors import Place, Problems, did_you_mean, quoted
from .spelling import unescape

USAGE = {
    ".reg": ".reg total = 7",
    ".const": ".const pegs = 5",
    ".byte": ".byte 4F 1F",
    ".at": ".at 10",
    ".include": '.include "shared.inc"',
    ".test": '.test "what it shows"',
    ".press": ".press 12 RTN RS",
    ".expect": ".expect X = 1.41 within 0.01",
    ".angle": ".angle deg",
    ".seed": ".seed 1984",
    ".limit": ".limit 500000",
}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad"))


class Word(NamedTuple):
    text: str
    line: Place
    column: int
    kind: str = "WORD"

    @property
    def place(self) -> Place:
        return Place(self.line.file, self.line.line, self.column, self.line.source)


class Statement(NamedTuple):
    kind: str  # as named in the grammar
    words: list[Word]
    place: Place


def lines_of(text: str, name: str) -> list[Place]:
    rows = re.split(r"\r\n?|\n", text.translate(_INVISIBLE))
    return [Place(name, number, 1, unescape(row)) for number, row in enumerate(rows, 1)]


def uncommented(line: Place) -> str:
    return re.split(r";|(?<!\S)#", line.source, maxsplit=1)[0].rstrip()


def words_of(line: Place, start: int = 0, end: int | None = None) -> list[Word]:
    text = line.source[start:end] if end else uncommented(line)[start:]
    return [Word(word[0], line, start + word.start() + 1) for word in re.finditer(r"\S+", text)]


def directive_of(line: Place) -> str:
    found = re.match(r"\s*(?:\w+:\s*)?(\.[a-z]{2,})", line.source, re.IGNORECASE)
    return found[1].lower() if found else ""


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, start="line", parser="lalr")


def statements(lines: list[Place], problems: Problems) -> Iterator[Statement]:
    for line in lines:
        if not uncommented(line):
            continue
        directive = directive_of(line)
        place = replace(line, column=len(line.source) - len(line.source.lstrip()) + 1)
        if directive and directive not in USAGE:
            hint = did_you_mean(directive, USAGE, "the directives are " + " ".join(USAGE))
            problems.error(place, f"unknown directive {quoted(directive)}", hint)
            continue
        try:
            tree = _parser().parse(line.source)
        except UnexpectedInput as error:
            hint = f"write it like {USAGE[directive]}" if directive else "a label starts its line"
            message = f"cannot read this {directive or 'line'}"
            problems.error(replace(line, column=max(error.column, 1)), message, hint)
            continue
        tokens = [token for token in tree.children if isinstance(token, Token)]
        words = [Word(str(token), line, token.column or 1, token.type) for token in tokens]
        yield Statement(str(tree.data), words, place)
