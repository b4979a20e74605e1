"""Reads source for the MK-152/161 assembler (.mkl), as far as MK-52 ROM programs use it."""

import re

from ..asm.parser import parse_source
from ..asm.tree import AtLine, Byte, ForeignLine, Item, Span, Statement
from ..errors import Problems
from ..language import tr
from .page import find_spans

# This remark turns off the assembler's warnings about things that are usual in such source.
_ALLOW_USUAL_TRAPS = Span("# allow merge unreachable end")

_BETWEEN_COMMAS = re.compile("[^,]+")
_HEX_BYTE = re.compile("0?[0-9a-f]{1,2}h", re.IGNORECASE)  # `4Ah` or `0FFh`
_DECIMAL_BYTE = re.compile("[0-9]{1,3}")


def parse_mkl(lines: list[Span], problems: Problems) -> list[Statement]:
    """Parse .mkl source into statements of our own language, for the assembler.

    Code after `.END` is skipped with a warning. Each statement's remark is replaced by one that
    turns off the warnings which such source usually causes.
    """
    statements = []
    has_ended = False
    for statement in parse_source(lines, problems):
        if not has_ended:
            statements.append(translate_directive(statement)._replace(remark=_ALLOW_USUAL_TRAPS))
            has_ended = is_end_directive(statement)
        elif statement.items or statement.directive:
            problems.warn(statement.place, tr("this comes after .END and is skipped"))
    return statements


def is_end_directive(statement: Statement) -> bool:
    """Return whether the statement is `.END`, in any letter case."""
    line = statement.directive
    return isinstance(line, ForeignLine) and line.directive.name == ".end"


def translate_directive(statement: Statement) -> Statement:
    """Return the statement with `.ORG` turned into `.at`, and `.DB` into bytes.

    `.CHARSET` and `.END` are removed. Anything else is unchanged, so the assembler will report
    a directive that has no equivalent.
    """
    match statement.directive:
        case ForeignLine(directive=Span(name=".end" | ".charset")):
            return statement._replace(directive=None)
        case ForeignLine(directive=Span(name=".org"), arguments=(address,)):
            return statement._replace(directive=AtLine(address))
        case ForeignLine(directive=Span(name=".db"), arguments=arguments):
            items = [item for argument in arguments for item in parse_byte_list(argument)]
            return statement._replace(items=tuple(items), directive=None)
        case _:
            return statement


def parse_byte_list(argument: Span) -> list[Item]:
    """Return a Byte item for each value in an argument of `.DB`, such as `0FFh,12`.

    A value that is no byte gives an item with no code, which the assembler reports.
    """
    items: list[Item] = []
    for word in find_spans(_BETWEEN_COMMAS, argument):
        byte = parse_mkl_byte(word.text)
        code = () if byte is None else (byte,)
        items.append(Byte(code, f"({word.text})", word.place))
    return items


def parse_mkl_byte(text: str) -> int | None:
    """Return the value of a byte that is written like `0FFh` or `255`, or else None."""
    if _HEX_BYTE.fullmatch(text):
        return int(text[:-1], 16)
    if _DECIMAL_BYTE.fullmatch(text) and int(text) <= 0xFF:
        return int(text)
    return None
