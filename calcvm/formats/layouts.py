"""Reads one section of a text in the layout that was asked for, or that rules.py chooses."""

from ..asm.assembler import build_program
from ..asm.fit import check_instructions
from ..asm.parser import parse_source
from ..asm.program import Program
from ..asm.tree import Item, lay_out
from ..errors import CalcError, Problems
from ..language import phrase, tr
from ..machine.models import MK61
from .evidence import Evidence
from .hexdump import read_hex_dump
from .listing import read_listing
from .mkl import parse_mkl
from .page import skip_title, warn_of_code_in_remarks
from .presets import warn_of_further_presets
from .rules import NO_PROGRAM, match_layout_rule
from .script import is_script_command, read_script
from .unnumbered import strip_comma_after_digit, warn_of_empty_cells

# The warning for a guess, by the layout that was taken and the layout that is possible too.
AMBIGUITY_WARNINGS = {
    ("source", "hex"): phrase("this is read as numbers to type, not as bytes"),
    ("hex", "source"): phrase("this is read as bytes, not as numbers to type"),
    ("source", "listing"): phrase("the first numbers are read as numbers to type, not as steps"),
    ("listing", "source"): phrase("the first numbers are read as steps, not as numbers to type"),
}


def read_in_layout(evidence: Evidence, requested_layout: str | None, problems: Problems) -> Program:
    """Return the program in the text of `evidence`.

    The layout is detected if `requested_layout` is None. Even if one is requested, a far too long
    text raises CalcError, and a text with .mkl directives is read as .mkl source. Presets like
    `R3= 7` beside the code are added to the program's set-up.
    """
    if requested_layout is None or evidence.is_far_too_long:
        layout = detect_layout(evidence, problems)
    else:
        layout = requested_layout
    if evidence.has_mkl_directives:
        return build_program(
            parse_mkl(evidence.lines, problems), evidence.name, evidence.model, problems
        )
    if requested_layout == "source":  # as it stands, with no search for a title, markup or presets
        statements = parse_source(evidence.lines, problems)
        return build_program(statements, evidence.name, evidence.model, problems)
    if layout == "m61":
        return read_as_script(evidence, problems)
    program = READERS_BY_LAYOUT[layout](evidence, problems)
    program.setup += evidence.presets
    problems.extend(evidence.preset_problems)
    return program


def detect_layout(evidence: Evidence, problems: Problems) -> str:
    """Return the layout that the rules choose, and warn if another layout is possible too.

    Raise CalcError if the text is data and no program.
    """
    rule = match_layout_rule(evidence)
    if rule.layout == NO_PROGRAM:
        message = tr("{name} is no calculator program", name=evidence.name)
        raise CalcError(message, tr("it looks like data: JSON, XML, or a table of numbers"))
    if rule.alternative:
        message = tr(AMBIGUITY_WARNINGS[rule.layout, rule.alternative])
        hint = tr("use --from {layout} for that", layout=rule.alternative)
        problems.warn(evidence.first_code_line.place, message, hint)
    return rule.layout


def read_as_script(evidence: Evidence, problems: Problems) -> Program:
    """Return the text's program, read as a script for the MK61s replica after any title."""
    script = skip_title(evidence.full_page, is_script_command, problems)
    program = read_script(script.lines, problems)
    warn_of_further_presets(script.lines_with_remarks, problems)
    set_model_and_check(program, evidence, problems)
    return program


def read_as_listing(evidence: Evidence, problems: Problems) -> Program:
    """Return the text's program, read as a listing or table; warn of remarks that may be code."""
    table = evidence.unusual_table or evidence.table
    program = program_from_items(read_listing(table, evidence.model or MK61, problems))
    warn_of_code_in_remarks(evidence.page, problems)
    set_model_and_check(program, evidence, problems)
    return program


def read_as_source(evidence: Evidence, problems: Problems) -> Program:
    """Return the text assembled as source, and report its problems and any title that was skipped.

    Remarks that may be code get a warning too, unless a .calc name or a label shows that the
    text really is source, where `;` always starts a remark.
    """
    program, source_problems = evidence.as_source
    problems.extend(source_problems)
    problems.extend(evidence.title_problems)
    if not evidence.is_calc_file and not program.labels:
        warn_of_code_in_remarks(evidence.page, problems)
    return program


def read_as_hex_dump(evidence: Evidence, problems: Problems) -> Program:
    """Return the text read as bytes; warn of a skipped title, and of remarks that may be code."""
    program = program_from_items(read_hex_dump(evidence.body.lines, problems))
    set_model_and_check(program, evidence, problems)
    problems.extend(evidence.title_problems)
    warn_of_code_in_remarks(evidence.page, problems)
    return program


def read_as_cells(evidence: Evidence, problems: Problems) -> Program:
    """Return the program in a text like `П1; Fx²; С/П`, by assembling each cell as a line.

    Empty cells, a title and remarks that may be code get warnings. The program keeps no source.
    """
    warn_of_empty_cells(evidence.separated_cells, problems)
    cells = [strip_comma_after_digit(cell) for cell in evidence.separated_cells]
    program = build_program(parse_source(cells, problems), evidence.name, evidence.model, problems)
    # The cells are not lines of a source file that a tool could edit.
    program.statements = []
    program.lines = []
    program.items = []
    problems.extend(evidence.title_problems)
    warn_of_code_in_remarks(evidence.page, problems)
    return program


# Only the layouts beside which presets like `R3= 7` may stand.
READERS_BY_LAYOUT = {
    "listing": read_as_listing,
    "source": read_as_source,
    "hex": read_as_hex_dump,
    "cells": read_as_cells,
}


def program_from_items(items: list[Item]) -> Program:
    """Return a program that has only the items' bytes and each byte's place in the text."""
    image = lay_out(items)
    return Program(image.code, places=image.places)


def set_model_and_check(program: Program, evidence: Evidence, problems: Problems) -> None:
    """Set the program's name and model (MK-61 by default); report instructions the model lacks."""
    program.name = evidence.name
    program.model = evidence.model or MK61
    check_instructions(program, problems)
