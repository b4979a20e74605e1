"""Text to lines, and lines to statements, by grammar.lark."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lark import Lark, Token, UnexpectedInput

from ..errors import CalcError, Place, Problems, did_you_mean, quoted
from ..language import tr
from .spelling import unescape

USAGE = {
    ".reg": ".reg total = 7",
    ".const": ".const pegs = 5",
    ".set": ".set R7 = 2.5",
    ".model": ".model b3-34",
    ".game": ".game mastermind",
    ".speed": ".speed real",
    ".for": ".for n = 1..20",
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
    return Lark(
        grammar, start=["line", "keys", "assignment", "values", "breakpoint"], parser="lalr"
    )


def parse(line: Place, rule: str) -> tuple[str, list[Word]]:
    """The name of the alternative that matched, and its tokens in order."""
    tree = _parser().parse(line.source, start=rule)
    tokens = tree.scan_values(lambda value: isinstance(value, Token))
    return str(tree.data), [Word(str(each), line, each.column or 1, each.type) for each in tokens]


def parse_typed(text: str, rule: str, example: str) -> list[Word]:
    """For an option, or a command's argument."""
    try:
        return parse(Place("", 1, 1, text), rule)[1]
    except UnexpectedInput:
        message = tr("cannot read {text}", text=quoted(text))
        raise CalcError(message, write_it_like(example)) from None


def write_it_like(example: str) -> str:
    return tr("write it like {example}", example=example)


def statements(lines: list[Place], problems: Problems) -> Iterator[Statement]:
    for line in lines:
        if not uncommented(line):
            continue
        directive = directive_of(line)
        place = replace(line, column=len(line.source) - len(line.source.lstrip()) + 1)
        if directive and directive not in USAGE:
            known = tr("the directives are {names}", names=" ".join(USAGE))
            message = tr("unknown directive {name}", name=quoted(directive))
            problems.error(place, message, did_you_mean(directive, USAGE, known))
            continue
        try:
            yield Statement(*parse(line, "line"), place)
        except UnexpectedInput as error:
            place = replace(line, column=max(error.column, 1))
            if directive:
                message = tr("cannot read this {name}", name=directive)
                problems.error(place, message, write_it_like(USAGE[directive]))
            else:
                problems.error(place, tr("cannot read this line"), tr("a label starts its line"))
