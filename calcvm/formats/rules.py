"""Chooses the layout of a text: source, a numbered listing, bytes, a script, or no program.

How it works. Many texts can be read in two ways: `10 20` is two bytes or two numbers to type, and
`0 STO 1` is step 0 or the digit 0. `Evidence` computes facts about the text on demand, and the
first of `RULES` that holds decides. The rules run from the certain to the doubtful:

1. Markup and far too long texts are refused before any costly fact is computed.
2. Directives, a script's commands and unusual tables settle the layout by themselves.
3. Pairs of digits with no step numbers are bytes, or numbers to type.
4. Other text with no step numbers is bare cells, or source.
5. Numbers at the start of the lines are steps, or numbers to type. numbering.py rates them.

In 3 and 5, a text that does not assemble cannot be source. If it does assemble, the way in which
its numbers are written decides, together with whether the file's name ends in `.calc`.

What always holds:

- Every text gets a layout, since the last rule has no condition.
- A rule is asked only if all the rules above it have failed, so their order is part of each rule.
- The choice is made once. If the chosen reader finds errors, they are reported, and no other
  layout is tried.
- A rule that has to guess names the `alternative`, and the user is warned and told of `--from`.
- Each rule has a sample, and a test checks that the sample reaches that rule.
"""

from collections.abc import Callable
from typing import NamedTuple

from .evidence import Evidence
from .records import Numbering

NO_PROGRAM = "no program"


class LayoutRule(NamedTuple):
    """If `holds` is true of a text, and no earlier rule holds, the text has this layout."""

    name: str
    holds: Callable[[Evidence], bool]
    layout: str  # "source", "listing", "hex", "cells", "mkl", "m61" or NO_PROGRAM
    sample: str  # a text that reaches this rule
    alternative: str = ""  # another layout that the text may have, which a warning then names
    sample_suffix: str = ".txt"  # of the sample's file name


# fmt: off
RULES = [
    LayoutRule("JSON or XML",
               lambda text: text.is_markup,
               NO_PROGRAM, '{"steps": [1, 2]}'),
    LayoutRule("far too long",
               lambda text: text.is_far_too_long,
               NO_PROGRAM, "1 2 3 4 5\n" * 3_000),

    LayoutRule("another assembler's directives",
               lambda text: text.has_mkl_directives,
               "mkl", ".ORG 0\nM 10\n.END"),
    # reader.py applies this rule in advance, as `Surface.is_declared_source`. Change both together.
    LayoutRule("our directives",
               lambda text: text.has_calc_directives,
               "source", ".reg n = 1\nSTO n"),
    LayoutRule("a script",
               lambda text: text.is_script,
               "m61", "hin 0000 4150"),
    LayoutRule("a table of numbers",
               lambda text: text.is_table_of_numbers,
               NO_PROGRAM, "0 12.5 300\n1 13.1 420\n2 11.8 510"),
    LayoutRule("steps in a later column, or keys beside their opcodes",
               lambda text: text.unusual_table is not None,
               "listing", "41 П1\n50 С/П"),

    # Pairs of digits may be bytes, or numbers to type.
    LayoutRule("bytes that do not assemble as numbers",
               lambda text: text.is_hex_dump and not text.assembles,
               "hex", "47 0D 4A"),
    LayoutRule("pairs in a .calc file",
               lambda text: text.is_hex_dump and text.is_calc_file
               and not text.is_written_like_bytes,
               "source", "10 20", alternative="hex", sample_suffix=".calc"),
    LayoutRule("padded pairs",
               lambda text: text.is_hex_dump and text.is_written_like_bytes
               and not text.is_calc_file,
               "hex", "01 10 50"),
    LayoutRule("other pairs",
               lambda text: text.is_hex_dump,
               "hex", "10 20", alternative="source"),

    LayoutRule("cells between separators",
               lambda text: not text.is_numbered and bool(text.separated_cells),
               "cells", "П1; Fx²; С/П."),
    LayoutRule("no step numbers",
               lambda text: text.numbering is Numbering.NONE,
               "source", "П1 Fx² С/П"),

    # Numbers at the start of lines may be steps, or numbers to type.
    LayoutRule("steps that cannot be read as source",
               lambda text: not text.assembles or text.page.semicolon_separates,
               "listing", "00.П1 01.С/П"),
    LayoutRule("lone digits in a .calc file",
               lambda text: text.is_calc_file and text.numbering < Numbering.CERTAIN
               and not text.code_starts_with("[0-9]{2}"),
               "source", "0 STO 1\n1 STO 2", sample_suffix=".calc"),
    LayoutRule("a few numbers that count up, or unpadded ones in a .calc file",
               lambda text: not text.is_numbered
               or (text.is_calc_file and text.numbering < Numbering.CERTAIN),
               "source", "5 +\n6 *", alternative="listing"),
    LayoutRule("padded steps, or steps with a colon",
               lambda text: not text.is_calc_file
               and (text.numbering is Numbering.CERTAIN or text.code_starts_with(r"\w+:")),
               "listing", "00 П1\n01 С/П"),
    LayoutRule("other numbers that count up",
               lambda text: True,
               "listing", "0 STO 1\n1 STO 2", alternative="source"),
]
# fmt: on


def match_layout_rule(evidence: Evidence) -> LayoutRule:
    """Return the first of RULES that holds for the text. The last one always does."""
    return next(rule for rule in RULES if rule.holds(evidence))
