"""Text to the tree, by grammar.lark. Each line is cut once and parsed once."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args
from lark.parsers.lalr_interactive_parser import InteractiveParser

from ..errors import CalcError, Place, Problems, quoted, write_it_like
from ..files import read_file
from ..language import tr
from . import tree
from .keywords import KeyboardPass, Keyword, KeywordPass, as_one
from .spelling import number_opcodes, unescape
from .tree import Item, Span, Statement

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
    ".array": ".array counts = 9..E",
    ".keep": ".keep fn",
    ".test": '.test "what it shows"',
    ".press": ".press 12 RTN RS",
    ".expect": ".expect X = 1.41 within 0.01",
    ".angle": ".angle deg",
    ".seed": ".seed 1984",
    ".limit": ".limit 500000",
}
MOST_WORDS = 10_000  # of code; past this, counting the steps would only take time
MOST_OPERATORS = 100  # in a line; the tree is walked by recursion
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad"))


def lines_of(text: str, name: str) -> list[Span]:
    rows = re.split(r"\r\n?|\n", unescape(text.translate(_INVISIBLE)))
    numbered: Iterable[tuple[int, str]] = enumerate(rows, 1)
    if len(rows) > MOST_WORDS:  # blank lines and remarks matter only to the look of a rewrite
        numbered = ((number, row) for number, row in numbered if row.lstrip()[:1] not in ";")
    return [Span(row, Place(name, number, 1, row)) for number, row in numbered]


def directive_in(text: str) -> str:
    """For choosing a layout, and for the hint about a line that cannot be parsed."""
    found = re.match(r"\s*(?:\w+:\s*)*(\.[a-z]{2,})", text, re.IGNORECASE)
    return found[1].lower() if found else ""


@v_args(inline=True)
class Build(Transformer[Token, Any]):
    """A method, or a class of the tree, for each alternative of the grammar."""

    def __init__(self, line: Span) -> None:
        super().__init__()
        self.text = line

    def __default_token__(self, token: Token) -> Span | Keyword:
        if isinstance(token.value, Keyword):
            return token.value
        return self.text.part(token.start_pos or 0, token.end_pos)

    def code_line(self, labels: tuple[Span, ...], *rest: Any) -> Statement:
        *groups, remark = rest
        return Statement(self.start(), labels, tuple(chain(*groups)), None, remark)

    def directive_line(self, labels: tuple[Span, ...], directive: Any, remark: Span) -> Statement:
        return Statement(self.start(), labels, (), directive, remark)

    def start(self) -> Place:
        return self.text.part(len(self.text.text) - len(self.text.text.lstrip())).place

    def labels(self, *labels: Span) -> tuple[Span, ...]:
        return tuple(label.part(0, -1) for label in labels)

    def operation(self, key: Keyword, register: Keyword | None = None) -> list[Item]:
        text = as_one(key.span, register.span).text if register else key.span.text
        operand = register.span if register else None
        return [tree.Operation(key.code, text, key.span.place, operand=operand)]

    def jump(self, key: Keyword, address: Keyword | None) -> list[Item]:
        jump = tree.Jump(key.code, key.span.text, key.span.place)
        return [jump, *self.address(address)] if address else [jump]

    def address(self, word: Keyword) -> list[Item]:
        target = word.code[0] if word.code else word.span.name
        return [tree.Address((), word.span.text, word.span.place, target, word.span.place)]

    def number(self, word: Keyword) -> list[Item]:
        return [tree.Number(word.code, word.span.text, word.span.place)]

    def name(self, word: Keyword) -> list[Item]:
        return [tree.Name((), word.span.text, word.span.place)]

    def key(self, word: Keyword) -> list[Item]:
        return [tree.Keys(word.code, word.span.text, word.span.place)]

    def bytes(self, *words: Span) -> list[Item]:
        return [tree.Byte((), word.text, word.place) for word in words]

    def keys(self, *rest: Any) -> list[Item]:
        return list(chain(*rest[:-1]))

    def signed(self, sign: Span, factor: tree.Expression) -> tree.Expression:
        """A negative number stays one word, so that a constant is typed as it was written."""
        if isinstance(factor, Span) and number_opcodes(sign.text + factor.text):
            return sign._replace(text=sign.text + factor.text)
        return tree.Arithmetic(sign._replace(text="0"), sign, factor)

    def list_line(self, name: Span, *numbers: Span) -> tree.ListLine:
        return tree.ListLine(name, numbers)

    def foreign_line(self, directive: Span, *arguments: Span) -> tree.ForeignLine:
        return tree.ForeignLine(directive, arguments)

    def line_spot(self, word: Span) -> tree.Spot:
        return tree.Spot(word, line=int(re.findall("[0-9]+", word.text)[-1]))

    arithmetic, array_line, keep_line = tree.Arithmetic, tree.ArrayLine, tree.KeepLine
    register_line, constant_line = tree.RegisterLine, tree.ConstantLine
    assignment, at_line, include_line = tree.Assignment, tree.AtLine, tree.IncludeLine
    model_line, game_line, speed_line = tree.ModelLine, tree.GameLine, tree.SpeedLine
    test_line, range_line, press_line = tree.TestLine, tree.RangeLine, tree.PressLine
    setting_line, expect_line = tree.SettingLine, tree.ExpectLine
    breakpoint, named_spot, condition = tree.BreakLine, tree.Spot, tree.Condition


@cache
def grammar() -> Lark:
    text = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(text, start=["line", "keys", "assignment", "values", "breakpoint"], parser="lalr")


class OpenLine(NamedTuple):
    """A line that is parsed up to its code, which must wait until all the names are known."""

    text: Span
    parser: InteractiveParser
    labels: list[str]
    words: list[Span]
    closing: list[Token]

    @classmethod
    def of(cls, text: Span, rule: str) -> "OpenLine":
        line = cls(text, grammar().parse_interactive(text.text, rule), [], [], [])
        depth = 0
        for token in line.parser.lexer_thread.lex(line.parser.parser_state):
            depth += token.type in ("PLUS", "MINUS", "TIMES")
            if depth > MOST_OPERATORS:
                raise UnexpectedToken(token, set())
            if token.type == "WORD" and not line.closing:
                line.words.append(text.part(token.start_pos, token.end_pos))
            elif line.words:
                line.closing.append(token)
            else:
                line.parser.feed_token(token)
                line.labels.extend([token[:-1].casefold()] if token.type == "LABEL" else [])
        return line

    def closed(self, keywords: KeywordPass) -> Any:
        for keyword in keywords.typed(self.words):
            token = Token(keyword.type, keyword.span.text)
            token.value = keyword
            self.parser.feed_token(token)
        for token in self.closing:
            self.parser.feed_token(token)
        return Build(self.text).transform(self.parser.feed_eof())


def parse_source(
    lines: list[Span], problems: Problems, registers: Collection[str] = ()
) -> list[Statement]:
    """One statement for each line that can be read, with the included file in its place."""
    opened = list(with_include(open_lines(lines, problems), problems))
    names, register_names = set(), set(registers)
    for line in opened:
        if isinstance(line, OpenLine):
            names.update(line.labels)
            continue
        names.update(label.name for label in line.labels)
        if isinstance(line.directive, tree.ConstantLine | tree.ArrayLine):
            names.add(line.directive.name.name)
        elif isinstance(line.directive, tree.RegisterLine):
            register_names.add(line.directive.name.name)
    keywords, statements = KeywordPass(names, register_names), []
    for line in opened:
        if isinstance(line, Statement):
            statements.append(line)
            keywords.after_jump = keywords.after_jump and not line.items  # .byte is its address
            continue
        try:
            statements.append(line.closed(keywords))
        except UnexpectedInput as error:
            keywords.after_jump = False
            report_unreadable(line.text, error, problems)
    return statements


def open_lines(lines: list[Span], problems: Problems) -> Iterator[OpenLine | Statement]:
    count = 0
    for text in lines:
        try:
            line = OpenLine.of(text, "line")
            count += len(line.words)
            yield line if line.words else line.closed(KeywordPass((), ()))
        except UnexpectedInput as error:
            report_unreadable(text, error, problems)
        if count > MOST_WORDS:
            message = tr("the program has over {count:step|steps}", count=MOST_WORDS)
            problems.error(text.place, message)
            problems.check()


def report_unreadable(text: Span, error: UnexpectedInput, problems: Problems) -> None:
    place = text.part(max(error.column or 1, 1) - 1).place
    if usage := USAGE.get(directive := directive_in(text.text)):
        problems.error(place, tr("cannot read this {name}", name=directive), write_it_like(usage))
    else:
        problems.error(place, tr("cannot read this line"), tr("a label starts its line"))


def with_include(
    lines: Iterable[OpenLine | Statement], problems: Problems
) -> Iterator[OpenLine | Statement]:
    """One file beside the source may be included, so that variants can share their code."""
    is_included = False
    for line in lines:
        if isinstance(line, OpenLine) or not isinstance(line.directive, tree.IncludeLine):
            yield line
            continue
        name = line.directive.file.text.strip('"')
        path = Path(line.place.file).parent / name
        try:
            if is_included or Path(name).name != name or (path.exists() and not path.is_file()):
                raise CalcError(tr("cannot include {name}", name=quoted(name)))
            included, is_included = lines_of(read_file(path), str(path)), True
        except CalcError as error:
            problems.error(line.place, str(error), tr("include one file, from the same folder"))
            problems.check()  # or every name in it would be reported as unknown
        yield from open_lines(included, problems)


def parse_argument(text: str, rule: str, example: str) -> Any:
    """For an option, or a command's argument."""
    try:
        return OpenLine.of(Span(text), rule).closed(KeywordPass((), ()))
    except UnexpectedInput:
        message = tr("cannot read {text}", text=quoted(text))
        raise CalcError(message, write_it_like(example)) from None


def parse_clauses(
    clauses: Iterable[Span], labels: Collection[str], registers: Collection[str]
) -> list[Item]:
    """The parts of a line of keys."""
    keywords = KeyboardPass(labels, registers)
    return [item for text in clauses for item in OpenLine.of(text, "keys").closed(keywords)]
