"""Source for a damaged listing, with every address intact and each hole marked."""

from ..asm.disassembler import disassemble
from ..asm.fit import check_length
from ..asm.program import Program
from ..asm.traps import HOLE
from ..asm.tree import placed
from ..errors import Diagnostic, Problems, SourceError
from ..language import tr
from ..machine.models import ADDRESS, DRAFT, Model
from ..machine.opcodes import NOP
from .reader import read_parts, read_text
from .writers import directives, source_line, to_source


def salvage(
    text: str, name: str, model: Model | None, layout: str | None
) -> tuple[str, list[Diagnostic]]:
    """The source, and what is wrong."""
    problems = Problems()
    program = read_parts(text, name, model, layout, problems)
    check_length(program, problems)
    if not problems.errors:
        return to_source(read_text(text, name, model, layout)), problems.warnings
    if not 0 < len(program.code) <= DRAFT.steps:
        raise SourceError(problems.errors)
    faults = {(error.line, error.column): error for error in reversed(problems.errors)}
    holes = {
        step: faults[place.line, place.column]
        for step, place in enumerate(program.places)
        if (place.line, place.column) in faults
    }
    lines = [f"; {note(error)}" for error in problems.errors if error not in holes.values()]
    lines += directives(program) + source_lines(program, holes)
    return "\n".join(lines), problems.errors + problems.warnings


def note(error: Diagnostic) -> str:
    place = tr("line {line}", line=error.line)
    return f"{HOLE}: {error.message} ({place}: {' '.join(error.source.split())[:60]})"


def source_lines(program: Program, holes: dict[int, Diagnostic]) -> list[str]:
    """A line for each instruction, so that mending one moves no other."""
    unlabelled = list(placed(disassemble(program.code, {}, {}, apart=holes)))
    targets = {item.target for _, item in unlabelled}
    labels = {f"at{step:02}": step for step, _ in unlabelled if ADDRESS[step] in targets}
    lines = []
    for step, item in placed(disassemble(program.code, labels, program.registers, apart=holes)):
        byte, text, remark = program.code[step], str(item), f"{ADDRESS[step]:02X}"
        if step in holes:
            text, remark = f".byte {byte or NOP:02X}", f"{remark} ; {note(holes[step])}"
        elif step - 1 in holes and item.size == 1:  # it may be the address of a lost jump
            text, remark = f".byte {byte:02X}", f"{remark} {text}"
        lines.append(source_line(item, text, remark))
    return lines
