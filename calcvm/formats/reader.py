"""The one entry point for reading a program, from a file or a text in any layout.

Every word is code, a check on code, or a remark. Whatever is skipped and could be code gets a
warning, and so does a text that can be read in two ways. rules.py explains the choice of layout.
"""

import os
import re
from contextlib import suppress
from dataclasses import replace

from ..asm.assembler import build_program
from ..asm.fit import check_length
from ..asm.parser import parse_source, split_into_lines
from ..asm.program import Program, SetupAction, model_named
from ..asm.tree import Span
from ..errors import CalcError, Diagnostic, Problems, SourceError, check_type, did_you_mean
from ..files import bundled_programs, check_size, read_file
from ..language import phrase, tr
from ..machine.models import Model
from . import LAYOUTS
from .about import extract_about
from .description import add_description
from .saved import looks_like_saved_session, read_saved_program
from .spreadsheet import join_broken_rows
from .surface import Surface

ERRORS_PER_SCREEN = 6
ERRORS_SHOWN_FOR_NO_PROGRAM = 3  # so that the refusal takes only a few lines

_MAIN_HEADING = re.compile(r"\s*#+\s*main\s+listing", re.IGNORECASE)  # `# Main Listing`


def read_program(
    source: str | os.PathLike[str], model: str | None = None, layout: str | None = None
) -> Program:
    """Read a program from a path, the name of a bundled program, or "-" for standard input.

    `model` is a name such as "b3-34". `layout` is one of LAYOUTS, and by default is detected.
    A program with no story of its own takes its `about` from the .md file of the same name. Raise
    CalcError if the file cannot be read or has errors.
    """
    check_type(source, str | os.PathLike, phrase("a path or the name of a program"))
    text, name = read_text_and_name(source)
    chosen_model = None if model is None else model_named(model)
    program = read_text(text, name, chosen_model, layout)
    if os.fspath(source) != "-" and not looks_like_saved_session(text):
        add_description(program)
    return program


def read_text_and_name(source: str | os.PathLike[str]) -> tuple[str, str]:
    """Read a file, a bundled program or standard input ("-"); return its text and its name.

    The name is the path, or "<stdin>". A file wins over a bundled program of the same name. Raise
    CalcError, with a suggestion, if there is neither.
    """
    path = os.fspath(source)
    if path != "-" and not os.path.isfile(path):
        path = bundled_path_or_same(path)
    name = "<stdin>" if path == "-" else path
    return read_file(path), name


def bundled_path_or_same(path: str) -> str:
    """Return the path of the bundled program that `path` names in either language, or else `path`.

    Raise CalcError, with a suggestion, if there is neither such a program nor such a path.
    """
    if path in bundled_programs():
        return str(bundled_programs()[path])
    if os.path.lexists(path):
        return path
    from .bundled_names import find_bundled_name, localized_program_name

    if name := find_bundled_name(path):
        return str(bundled_programs()[name])
    names = list(map(localized_program_name, bundled_programs()))
    list_of_names = tr("the bundled programs are {names}", names=", ".join(names))
    message = tr("{path}: no such file or bundled program", path=path or "''")
    raise CalcError(message, did_you_mean(path, names, list_of_names))


def read_text(
    text: str,
    name: str = "<text>",
    model: Model | None = None,
    layout: str | None = None,
    any_length: bool = False,
) -> Program:
    """Return the program in `text`, whose layout is detected unless `layout` names it.

    Raise SourceError with the errors found, or CalcError if the text holds no program. A program
    that is too long for its model is an error, unless `any_length` is set.
    """
    problems = Problems()
    program = Program()
    with suppress(SourceError):  # too many errors to go on; they are all in `problems`
        program = read_despite_errors(text, name, model, layout, problems)
        if not any_length:
            check_length(program, problems)
    refuse_if_mostly_errors(program, problems.errors)
    problems.raise_if_errors()
    if not program.code and not program.tests:
        raise CalcError(tr("{name} is empty: it holds no program", name=name))
    return program


def refuse_if_mostly_errors(program: Program, errors: list[Diagnostic]) -> None:
    """Raise SourceError if there are so many errors that the text is probably no program at all.

    That takes more than a screenful, and more than half of the count of steps plus source lines.
    The exception lists only the first few errors, and then says that the file is no program.
    """
    size = len(program.code) + len(program.lines)
    if len(errors) > ERRORS_PER_SCREEN and len(errors) > size / 2:
        shown_errors = errors[:ERRORS_SHOWN_FOR_NO_PROGRAM]
        next_error = errors[ERRORS_SHOWN_FOR_NO_PROGRAM]
        message = tr("so little of this file can be read that it is taken for no program")
        raise SourceError([*shown_errors, Diagnostic.at(next_error, message, hint="")])


def read_despite_errors(
    text: str, name: str, model: Model | None, layout: str | None, problems: Problems
) -> Program:
    """Return the program in `text`, collecting its errors in `problems` instead of raising them.

    The program has a byte for each cell, even for one with an error. Whatever stands above a
    `# Main Listing` heading becomes its set-up. A saved session gives the program in its memory.
    The program's `warnings` are filled in, and so is its `about` if there are no errors. CalcError
    is still raised for an unknown `layout`, and for a text that is too large, is no program, or has
    too many errors to go on.
    """
    if layout is not None and layout not in LAYOUTS:
        raise CalcError(tr("the layouts are {names}", names=", ".join(LAYOUTS)))
    if looks_like_saved_session(text):
        program = read_saved_program(text, name)
        return replace(program, model=model or program.model)
    check_size(text, name)
    lines = join_broken_rows(split_into_lines(text, name))
    setup_lines, main_lines = split_at_main_heading(lines)
    program = read_section(main_lines, name, model, layout, problems)
    if setup_lines:
        setup_program = read_section(setup_lines, name, model, layout, problems)
        prepend_setup_program(program, setup_program)
    program.warnings = problems.warnings
    program.about = "" if problems.errors else extract_about(lines, program)
    return program


def split_at_main_heading(lines: list[Span]) -> tuple[list[Span], list[Span]]:
    """Return the lines above a `# Main Listing` heading, and the rest; ([], lines) without one."""
    for index, line in enumerate(lines):
        if "#" in line.text and _MAIN_HEADING.match(line.text):
            return lines[:index], lines[index:]
    return [], lines


def prepend_setup_program(program: Program, setup_program: Program) -> None:
    """Change `program` so that loading it first sets up, writes and runs `setup_program`.

    The tests of `setup_program` are also added to `program`, before those that it has.
    """
    actions = list(setup_program.setup)
    if setup_program.code:
        place = setup_program.places[0]
        actions.append(SetupAction("write", place, target=0, data=setup_program.code))
        actions.append(SetupAction("run", place))
    program.setup = actions + program.setup
    program.tests = setup_program.tests + program.tests
    program.test_lines = setup_program.test_lines + program.test_lines


def read_section(
    lines: list[Span], name: str, model: Model | None, layout: str | None, problems: Problems
) -> Program:
    """Return the program in one section of a text: the set-up listing, or the main one.

    The layout is detected if `layout` is None.
    """
    if layout in (None, "source") and Surface(lines).is_declared_source:
        return build_program(parse_source(lines, problems), name, model, problems)
    from .evidence import Evidence  # the layouts take a tenth of a short run to import
    from .layouts import read_in_layout

    return read_in_layout(Evidence(lines, name, model), layout, problems)
