"""Source for the MK-152/161 assembler (.mkl), as far as MK-52 ROM programs use it."""

import re

from ..asm.parser import parse_source
from ..asm.tree import AtLine, Byte, ForeignLine, Item, Span, Statement
from ..errors import Problems
from ..language import tr

MKL_DIRECTIVES = {".charset", ".org", ".db", ".end"}
_USUAL_THERE = Span("# allow merge unreachable end")


def read_mkl(lines: list[Span], problems: Problems) -> list[Statement]:
    """What has no equal in our language is left for the assembler to name."""
    result, has_ended = [], False
    for statement in parse_source(lines, problems):
        match statement.directive:
            case _ if has_ended:
                if statement.items or statement.directive:
                    problems.warn(statement.place, tr("this comes after .END and is skipped"))
            case ForeignLine(Span(name=".end" | ".charset" as name)):
                has_ended = name == ".end"
                result.append(statement._replace(directive=None))
            case ForeignLine(Span(name=".org"), (address,)):
                result.append(statement._replace(directive=AtLine(address)))
            case ForeignLine(Span(name=".db"), arguments):
                items = tuple(byte for argument in arguments for byte in bytes_in(argument))
                result.append(statement._replace(items=items, directive=None))
            case _:
                result.append(statement)
    return [statement._replace(remark=_USUAL_THERE) for statement in result]


def bytes_in(argument: Span) -> list[Item]:
    words = (argument.part(*word.span()) for word in re.finditer("[^,]+", argument.text))
    return [Byte(byte_in(word.text), f"({word.text})", word.place) for word in words]


def byte_in(text: str) -> tuple[int, ...]:
    """0FFh, or a decimal number. Nothing if it is no byte."""
    if re.fullmatch("(?i)0?[0-9a-f]{1,2}h", text):
        return (int(text[:-1], 16),)
    return (int(text),) if re.fullmatch("[0-9]{1,3}", text) and int(text) < 256 else ()
