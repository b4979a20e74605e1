"""Writes source for a damaged listing, with every address intact and each hole marked.

A hole is a step that could not be read, or is missing.
"""

from ..asm.disassembler import disassemble
from ..asm.fit import check_length
from ..asm.program import Program
from ..asm.traps import HOLE
from ..asm.tree import with_steps
from ..errors import Diagnostic, Problems, SourceError
from ..language import tr
from ..machine.models import ADDRESS_AT, DRAFT, Model
from ..machine.opcodes import NOP
from . import UNREADABLE_BYTE
from .reader import read_despite_errors, read_text
from .writers import as_byte_if_missing, directive_lines, format_source_line, to_editable_source

MAX_QUOTED_LENGTH = 60  # characters of the damaged line that a hole's remark repeats


def salvage(
    text: str, name: str, model: Model | None, layout: str | None
) -> tuple[str, list[Diagnostic]]:
    """Return source for a listing that may be damaged, and the listing's errors and warnings.

    Each unreadable step becomes a `.byte` with a HOLE remark, and other errors become remarks at
    the top, in place of its description. A listing with no errors gives ordinary source, though no
    .md file beside it is read. Raise SourceError if a listing with errors gives no bytes at all,
    or more than any model can hold.
    """
    problems = Problems()
    program = read_despite_errors(text, name, model, layout, problems)
    check_length(program, problems)
    if not problems.errors:
        return to_editable_source(read_text(text, name, model, layout)), problems.warnings
    if not 0 < len(program.code) <= DRAFT.steps:
        raise SourceError(problems.errors)
    holes = find_holes(program, problems.errors)
    other_errors = [error for error in problems.errors if error not in holes.values()]
    lines = [f"; {hole_remark(error)}" for error in other_errors]
    lines += directive_lines(program)
    lines += code_lines_with_holes(program, holes)
    return "\n".join(lines), problems.errors + problems.warnings


def find_holes(program: Program, errors: list[Diagnostic]) -> dict[int, Diagnostic]:
    """Return the holes, the steps that could not be read, each with the first error about it.

    An error is about a step if it points at the line and column of that step's text.
    """
    first_error_at: dict[tuple[int, int], Diagnostic] = {}
    for error in errors:
        first_error_at.setdefault((error.line, error.column), error)
    return {
        step: first_error_at[place.line, place.column]
        for step, place in enumerate(program.places)
        if (place.line, place.column) in first_error_at
    }


def hole_remark(error: Diagnostic) -> str:
    """Return an error as a remark's text, like `HOLE: step 02 is missing (line 3: 03 С/П)`."""
    line_name = tr("line {line}", line=error.line)
    quoted_line = " ".join(error.source.split())[:MAX_QUOTED_LENGTH]
    return f"{HOLE}: {error.message} ({line_name}: {quoted_line})"


def code_lines_with_holes(program: Program, holes: dict[int, Diagnostic]) -> list[str]:
    """Return a line of source for each instruction, so that mending one step moves no other.

    `holes` maps each unreadable step to its error. Such a step becomes a `.byte`, which is NOP if
    nothing was read, with the error as a remark. A one-byte instruction after it becomes a `.byte`
    too, since it may be the address of a lost jump.
    """
    labels = labels_for_jump_targets(program.code, holes)
    lines = []
    for step, item in with_steps(disassemble(program.code, labels, program.registers, apart=holes)):
        byte = program.code[step]
        address = f"{ADDRESS_AT[step]:02X}"
        follows_hole = (step - 1) in holes
        if step in holes:
            placeholder = NOP if byte == UNREADABLE_BYTE else byte
            text = f".byte {placeholder:02X}"
            remark = f"{address} ; {hole_remark(holes[step])}"
        elif follows_hole and item.size == 1:
            text = f".byte {byte:02X}"
            remark = f"{address} {item}"
        else:
            text = str(as_byte_if_missing(item, program.model))
            remark = address
        lines.append(format_source_line(item.labels, text, remark))
    return lines


def labels_for_jump_targets(code: bytes, holes: dict[int, Diagnostic]) -> dict[str, int]:
    """Return a label for each instruction that a direct jump goes to, like {"at07": 7}.

    The steps in `holes` were unreadable, so they are taken neither for a jump nor for its address.
    """
    items = disassemble(code, {}, {}, apart=holes)
    targets = {item.target for item in items}
    return {f"at{step:02}": step for step, _ in with_steps(items) if ADDRESS_AT[step] in targets}
