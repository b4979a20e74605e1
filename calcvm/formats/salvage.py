"""Source for a damaged listing, with every address intact and each hole marked."""

from ..asm.program import Program
from ..asm.traps import HOLE
from ..errors import Diagnostic, Problems, SourceError
from ..language import tr
from ..machine.models import ADDRESS, DRAFT, Model
from ..machine.opcodes import NOP, TAKES_ADDRESS
from .reader import Reader, read_text
from .writers import directives, instruction_text, to_source


def salvage(
    text: str, name: str, model: Model | None, layout: str | None
) -> tuple[str, list[Diagnostic]]:
    """The source, and what is wrong."""
    problems = Problems()
    program = Reader(name, model, layout).read(text, problems)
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
    code, rows, step = program.code, {}, 0
    while step < len(code):
        is_jump = TAKES_ADDRESS[code[step]] and step + 1 < len(code)
        whole = is_jump and not {step, step + 1} & holes.keys()
        rows[step] = code[step + 1] if whole else None
        step += 2 if whole else 1
    labels = {f"at{step:02}": step for step in rows if ADDRESS[step] in rows.values()}
    named = Program(labels=labels, registers=program.registers)
    lines = []
    for step, address in rows.items():
        label = f"at{step:02}:" if step in labels.values() else ""
        text, remark = instruction_text(named, code[step], address), f"{ADDRESS[step]:02X}"
        if step in holes:
            text, remark = f".byte {code[step] or NOP:02X}", f"{remark} ; {note(holes[step])}"
        elif step - 1 in holes and address is None:  # it may be the address of a lost jump
            text, remark = f".byte {code[step]:02X}", f"{remark} {text}"
        lines.append(f"{label:9} {text:20} ; {remark}")
    return lines
