"""The one way in: a file or a text in any layout.

Every word is code, a check on code, or a remark. What is skipped and could be code gets a warning,
and so does a text that can be read in two ways.
"""

import os
import re
from contextlib import suppress
from dataclasses import replace

from ..asm.assembler import build
from ..asm.fit import check_instructions, check_length
from ..asm.parser import lines_of, parse_source
from ..asm.program import Program, SetupAction, model_named
from ..asm.tree import Item, Span, lay_out
from ..errors import CalcError, Diagnostic, Problems, SourceError, did_you_mean
from ..files import bundled, check_size, read_file
from ..language import phrase, tr
from ..machine.models import MK61, Model
from .about import about_in
from .evidence import Evidence
from .hexdump import read_hex
from .listing import read_listing
from .mkl import read_mkl
from .page import check_skipped, without_title
from .rules import NO_PROGRAM, rule_for
from .saved import looks_saved, read_saved
from .script import is_command, read_script
from .unnumbered import filled_cells

LAYOUTS = ("source", "listing", "hex", "m61")
A_SCREENFUL = 6  # errors
DOUBTS = {
    ("source", "hex"): phrase("this is read as numbers to type, not as bytes"),
    ("hex", "source"): phrase("this is read as bytes, not as numbers to type"),
    ("source", "listing"): phrase("the first numbers are read as numbers to type, not as steps"),
    ("listing", "source"): phrase("the first numbers are read as steps, not as numbers to type"),
}


def read_program(
    source: str | os.PathLike[str], model: str | None = None, layout: str | None = None
) -> Program:
    """Read a path, the name of a bundled program, or "-" for standard input."""
    return read_text(*text_and_name(source), None if model is None else model_named(model), layout)


def text_and_name(source: str | os.PathLike[str]) -> tuple[str, str]:
    path = os.fspath(source)
    if not os.path.isfile(path) and path in bundled():
        path = str(bundled()[path])
    elif path != "-" and not os.path.lexists(path):
        known = tr("the bundled programs are {names}", names=", ".join(bundled()))
        message = tr("{path}: no such file or bundled program", path=path or "''")
        raise CalcError(message, did_you_mean(path, bundled(), known))
    return read_file(path), "<stdin>" if path == "-" else path


def read_text(
    text: str,
    name: str = "<text>",
    model: Model | None = None,
    layout: str | None = None,
    any_length: bool = False,
) -> Program:
    problems, program = Problems(), Program()
    with suppress(SourceError):  # too many errors to go on
        program = read_parts(text, name, model, layout, problems)
        if not any_length:
            check_length(program, problems)
    errors = problems.errors
    if len(errors) > A_SCREENFUL and len(errors) * 2 > len(program.code) + len(program.lines):
        message = tr("so little of this file can be read that it is taken for no program")
        raise SourceError([*errors[:3], Diagnostic.at(errors[3], message, "")])
    problems.check()
    if not program.code and not program.tests:
        raise CalcError(tr("{name} is empty: it holds no program", name=name))
    return program


def read_parts(
    text: str, name: str, model: Model | None, layout: str | None, problems: Problems
) -> Program:
    """The program has a byte for each cell even where `problems` has an error for it."""
    if layout not in (None, *LAYOUTS):
        raise CalcError(tr("the layouts are {names}", names=", ".join(LAYOUTS)))
    check_size(text, name)
    if looks_saved(text):
        program = read_saved(text, name)
        return replace(program, model=model or program.model)
    lines = lines_of(text, name)
    main = next((at for at, line in enumerate(lines) if is_main_heading(line)), 0)
    program = read_part(Evidence(lines[main:], name, model), layout, problems)
    if main:
        above = read_part(Evidence(lines[:main], name, model), layout, problems)
        program.tests[:0] = above.tests
        if above.code:
            place = above.places[0]
            run = SetupAction("write", place, 0, above.code), SetupAction("run", place)
            program.setup[:0] = run
        program.setup[:0] = above.setup
    program.warnings = problems.warnings
    program.about = about_in(lines, program) if not problems.errors else ""
    return program


def is_main_heading(line: Span) -> bool:
    return "#" in line.text and bool(re.match(r"\s*#+\s*main\s+listing", line.text, re.IGNORECASE))


def read_part(evidence: Evidence, layout: str | None, problems: Problems) -> Program:
    name, model = evidence.name, evidence.model
    is_plain_source = layout == "source" or (not layout and evidence.has_directives)
    if layout is None or evidence.is_vast:
        layout = chosen_layout(evidence, problems)
    if evidence.is_mkl:
        return build(read_mkl(evidence.lines, problems), name, model, problems)
    if is_plain_source:
        return build(parse_source(evidence.lines, problems), name, model, problems)
    if layout == "m61":
        script = without_title(evidence.whole_page, is_command, problems)
        return for_model(read_script(script.lines, problems), evidence, problems)
    program = read_body(evidence, layout, problems)
    program.setup += evidence.presets
    problems.adopt(evidence.skipped)
    return program


def chosen_layout(evidence: Evidence, problems: Problems) -> str:
    rule = rule_for(evidence)
    if rule.layout == NO_PROGRAM:
        message = tr("{name} is no calculator program", name=evidence.name)
        raise CalcError(message, tr("it looks like data: JSON, XML, or a table of numbers"))
    if rule.doubt:
        hint = tr("use --from {layout} for that", layout=rule.doubt)
        problems.warn(evidence.first_line.place, tr(DOUBTS[rule.layout, rule.doubt]), hint)
    return rule.layout


def read_body(evidence: Evidence, layout: str, problems: Problems) -> Program:
    if layout == "listing":
        table = evidence.other_table or evidence.table
        program = from_items(read_listing(table, evidence.model or MK61, problems))
        check_skipped(evidence.page, problems)
        return for_model(program, evidence, problems)
    if layout == "source":
        program, found = evidence.source
        problems.adopt(found)
    elif layout == "hex":
        program = for_model(from_items(read_hex(evidence.body.lines, problems)), evidence, problems)
    else:
        statements = parse_source(filled_cells(evidence.cells or [], problems), problems)
        program = build(statements, evidence.name, evidence.model, problems)
        program.statements, program.lines, program.items = [], [], []  # it is no source to edit
    problems.adopt(evidence.titles)
    if layout != "source" or not (evidence.is_calc or program.labels):
        check_skipped(evidence.page, problems)
    return program


def from_items(items: list[Item]) -> Program:
    code, places, _ = lay_out(items)
    return Program(code, places=places)


def for_model(program: Program, evidence: Evidence, problems: Problems) -> Program:
    program.name, program.model = evidence.name, evidence.model or MK61
    check_instructions(program, problems)
    return program
