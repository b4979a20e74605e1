"""Source for the MK-152/161 assembler (.mkl), as far as MK-52 ROM programs use it."""

import re
from dataclasses import replace

from ..asm.syntax import directive_of, uncommented
from ..errors import Place, Problems
from ..language import tr


def is_mkl(lines: list[Place]) -> bool:
    return any(directive_of(line) in (".charset", ".org", ".db", ".end") for line in lines)


def as_source(lines: list[Place], problems: Problems) -> list[Place]:
    """The same lines in our language. What has no equal there is left for the assembler to name."""
    result, ended = [], False
    for line in lines:
        directive, text = directive_of(line), uncommented(line)
        if ended and text:
            problems.warn(line, tr("this comes after .END and is skipped"))
        ended = ended or directive == ".end"
        if ended or directive == ".charset":
            continue
        if directive == ".org":
            text = re.sub(r"(?i)\.org", ".at", text)
        elif directive == ".db":
            start = text.lower().index(".db")
            values = text[start + 3 :].replace(",", " ").split()
            text = f"{text[:start]}.byte {' '.join(map(byte_text, values))}"
        else:  # registers 10-14 are numbers there
            text = re.sub(r"(?i)\b(R?M\s+)(1[0-4])\b", lambda at: f"{at[1]}{int(at[2]):X}", text)
        result.append(replace(line, source=f"{text} ; allow merge unreachable end" if text else ""))
    return result


def byte_text(value: str) -> str:
    """0FFh, or a decimal number."""
    if re.fullmatch("(?i)[0-9a-f]{1,3}h", value):
        return f"{int(value[:-1], 16):02X}"
    return f"{int(value):02X}" if re.fullmatch("[0-9]{1,3}", value) else f"({value})"
