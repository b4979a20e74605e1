"""Which layout a text has. The first rule that holds decides."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .evidence import Evidence
from .records import Numbering

NO_PROGRAM = "no program"


class Rule(NamedTuple):
    name: str
    holds: Callable[[Evidence], object]
    layout: str
    sample: str
    doubt: str = ""  # another layout that it may have, which a warning then names
    suffix: str = ".txt"  # of the sample


def starts(evidence: Evidence, pattern: str) -> bool:
    return bool(re.match(pattern, evidence.first_line.text.lstrip()))


# fmt: off
RULES = [
    Rule("JSON or XML", lambda e: e.is_markup,
         NO_PROGRAM, '{"steps": [1, 2]}'),
    Rule("far too long", lambda e: e.is_vast,
         NO_PROGRAM, "1 2 3 4 5\n" * 3_000),
    Rule("another assembler's directives", lambda e: e.is_mkl,
         "mkl", ".ORG 0\nM 10\n.END"),
    Rule("our directives", lambda e: e.has_directives,
         "source", ".reg n = 1\nSTO n"),
    Rule("a script", lambda e: e.is_script,
         "m61", "hin 0000 4150"),
    Rule("a table of numbers", lambda e: e.is_table_of_numbers,
         NO_PROGRAM, "0 12.5 300\n1 13.1 420\n2 11.8 510"),
    Rule("steps in a later column, or keys beside their opcodes", lambda e: e.other_table,
         "listing", "41 П1\n50 С/П"),

    # Pairs of digits may be bytes, or numbers to type.
    Rule("bytes that are no numbers", lambda e: e.is_bytes and not e.assembles,
         "hex", "47 0D 4A"),
    Rule("pairs in a .calc file", lambda e: e.is_bytes and e.is_calc and not e.is_padded,
         "source", "10 20", doubt="hex", suffix=".calc"),
    Rule("padded pairs", lambda e: e.is_bytes and e.is_padded and not e.is_calc,
         "hex", "01 10 50"),
    Rule("other pairs", lambda e: e.is_bytes,
         "hex", "10 20", doubt="source"),

    Rule("cells between separators", lambda e: not e.is_numbered and e.cells,
         "cells", "П1; Fx²; С/П."),
    Rule("no step numbers", lambda e: e.numbering is Numbering.NONE,
         "source", "П1 Fx² С/П"),

    # Numbers at the start of lines may be steps, or numbers to type.
    Rule("steps that are no numbers", lambda e: not e.assembles or e.page.separates,
         "listing", "00.П1 01.С/П"),
    Rule("lone digits in a .calc file",
         lambda e: e.is_calc and e.numbering < Numbering.PLAIN and not starts(e, "[0-9]{2}"),
         "source", "0 STO 1\n1 STO 2", suffix=".calc"),
    Rule("a few numbers that count up",
         lambda e: e.numbering < (Numbering.PLAIN if e.is_calc else Numbering.LIKELY),
         "source", "5 +\n6 *", doubt="listing"),
    Rule("padded or marked steps",
         lambda e: not e.is_calc and (e.numbering is Numbering.PLAIN or starts(e, r"\w+:")),
         "listing", "00 П1\n01 С/П"),
    Rule("other numbers that count up", lambda e: True,
         "listing", "0 STO 1\n1 STO 2", doubt="source"),
]
# fmt: on


def rule_for(evidence: Evidence) -> Rule:
    return next(rule for rule in RULES if rule.holds(evidence))
