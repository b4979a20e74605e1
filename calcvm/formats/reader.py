"""The one way in: a file or a text in any layout.

Every word is code, a check on code, or a remark. What is skipped and could be code gets a warning,
and so does a text that can be read in two ways.
"""

import os
import re
from dataclasses import replace

from ..asm.assembler import assemble_lines
from ..asm.fit import check_fit
from ..asm.program import Action, Program, model_named
from ..asm.syntax import USAGE, directive_of, lines_of, uncommented
from ..errors import CalcError, Place, Problems, SourceError, did_you_mean
from ..files import bundled, check_size, read_file
from ..language import tr
from ..machine.models import MK61, Model
from .hexdump import is_hex, read_hex
from .listing import read_listing
from .mkl import as_source, is_mkl
from .prose import is_code, take_presets, without_markup, without_title
from .records import Numbering, numbering_of
from .script import is_command, is_script, read_script
from .unnumbered import with_step_numbers, with_steps_first, without_separators

LAYOUTS = ("source", "listing", "hex", "m61")


def read_program(
    source: str | os.PathLike[str], model: str | None = None, layout: str | None = None
) -> Program:
    """Read a path, the name of a bundled program, or "-" for standard input."""
    return read_text(*text_of(source), None if model is None else model_named(model), layout)


def text_of(source: str | os.PathLike[str]) -> tuple[str, str]:
    """A program's text and its name."""
    path = os.fspath(source)
    if not os.path.isfile(path) and path in bundled():
        path = str(bundled()[path])
    elif path != "-" and not os.path.lexists(path):
        known = tr("the bundled programs are {names}", names=", ".join(bundled()))
        message = tr("{path}: no such file or bundled program", path=path or "''")
        raise CalcError(message, did_you_mean(path, bundled(), known))
    return read_file(path), "<stdin>" if path == "-" else path


def read_text(
    text: str, name: str = "<text>", model: Model | None = None, layout: str | None = None
) -> Program:
    problems = Problems()
    program = Reader(name, model, layout).read(text, problems)
    problems.check()
    if not program.code and not program.tests:
        raise CalcError(tr("{name} is empty: it holds no program", name=name))
    return program


class Reader:
    def __init__(self, name: str, model: Model | None, layout: str | None) -> None:
        if layout not in (None, *LAYOUTS):
            raise CalcError(tr("the layouts are {names}", names=", ".join(LAYOUTS)))
        self.name, self.model, self.layout = name, model, layout
        self.prefers_source = name.lower().endswith(".calc")

    def read(self, text: str, problems: Problems) -> Program:
        """The program has a byte for each cell even where `problems` has an error for it."""
        check_size(text, self.name)
        lines = lines_of(text, self.name)
        if len(lines) > 10_000:  # blank lines matter only to squeeze, for the look of its output
            lines = [line for line in lines if line.source.strip()]
        main = next((at for at, line in enumerate(lines) if is_main_heading(line)), 0)
        program = self.read_part(lines[main:], problems)
        if main:
            above = self.read_part(lines[:main], problems)
            program.tests[:0] = above.tests
            if above.code:
                place = above.places[0]
                program.setup[:0] = [Action("write", place, 0, above.code), Action("run", place)]
            program.setup[:0] = above.setup
        program.warnings = problems.warnings
        return program

    def read_part(self, lines: list[Place], problems: Problems) -> Program:
        if is_mkl(lines):
            return self.read_as("source", as_source(lines, problems), problems)
        has_directives = any(directive_of(line) in USAGE for line in lines)
        if self.layout == "source" or (has_directives and not self.layout):
            return self.read_as("source", lines, problems)
        lines = without_markup(lines)
        if self.layout == "m61" or (is_script(lines) and not self.layout):
            return self.read_as("m61", without_title(lines, is_command, problems), problems)
        lines, presets = take_presets(lines, problems)
        if not self.prefers_source and numbering_of(lines)[0] < Numbering.LIKELY:
            lines = with_steps_first(lines)
        layout = self.layout or self.choose(lines, problems)
        if layout != "listing":
            lines = without_title(lines, is_code, problems)
        if layout == "source" and not self.prefers_source:
            if numbered := with_step_numbers(lines):
                layout, lines = "listing", numbered
            else:
                lines = list(map(without_separators, lines))
        return self.read_as(layout, lines, problems, presets)

    def read_as(
        self,
        layout: str,
        lines: list[Place],
        problems: Problems,
        presets: list[Action] | None = None,
    ) -> Program:
        model = self.model or MK61
        if layout == "source":
            program = assemble_lines(lines, self.name, self.model, problems)
            program.setup += presets or []
            return program
        if layout == "m61":
            program = read_script(lines, problems)
        elif layout == "hex":
            program = read_hex(lines, problems)
        else:
            program = read_listing(lines, model, problems)
        program = replace(program, name=self.name, model=model)
        program.setup += presets or []
        check_fit(program, problems)
        return program

    def choose(self, lines: list[Place], problems: Problems) -> str:
        """Numbers at the start of lines may be steps, bytes, or numbers to type."""
        numbering, first = numbering_of(lines)
        body = without_title(lines, is_code, Problems())
        as_bytes = is_hex(body)
        if numbering is Numbering.NONE and not as_bytes:
            return "source"
        layout = "hex" if as_bytes and numbering < Numbering.LIKELY else "listing"
        if not self.is_source(body):
            return layout
        place = first or next(line for line in body if uncommented(line))
        if layout == "hex":
            # Nobody writes a number to type as 07, or as 47;50.
            plainly = any(re.match(r"[^;#]*(\b0\w|\w;\w\w\b)", line.source) for line in body)
            if self.prefers_source and not plainly:
                message = tr("this is read as numbers to type, not as bytes")
                problems.warn(place, message, tr("use --from {layout} for that", layout="hex"))
                return "source"
            if self.prefers_source or not plainly:
                message = tr("this is read as bytes, not as numbers to type")
                problems.warn(place, message, tr("use --from {layout} for that", layout="source"))
            return layout
        if numbering is Numbering.POSSIBLE or (self.prefers_source and numbering < Numbering.PLAIN):
            if not self.prefers_source or re.match(r"\s*[0-9]{2}", place.source):
                message = tr("the first numbers are read as numbers to type, not as steps")
                problems.warn(place, message, tr("use --from {layout} for that", layout="listing"))
            return "source"
        is_plain = numbering is Numbering.PLAIN or re.match(r"\s*\w+:", place.source)
        if self.prefers_source or not is_plain:
            message = tr("the first numbers are read as steps, not as numbers to type")
            problems.warn(place, message, tr("use --from {layout} for that", layout="source"))
        return layout

    def is_source(self, lines: list[Place]) -> bool:
        """Whether it would assemble, if its length were no matter."""
        trial = Problems(most=1)
        try:
            assemble_lines(lines, self.name, MK61._replace(steps=10**6), trial)
        except SourceError:
            return False
        return True


def is_main_heading(line: Place) -> bool:
    return bool(re.match(r"\s*#+\s*main\s+listing", line.source, re.IGNORECASE))
