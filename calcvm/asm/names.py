"""Words that can be read in two ways: an author's name or an instruction, a comment or code."""

import re

from ..errors import Place, Problems, quoted
from ..language import tr
from ..machine.opcodes import STO, TABLE, Flow, Operand, register_digit
from .keys import is_known
from .program import Program, instructions
from .spelling import match


def jump_registers(program: Program) -> set[int]:
    """Those that an indirect jump or call goes through."""
    codes = [code for _, code, _ in instructions(program.code)]
    return {
        register_digit(code)
        for code in codes
        if TABLE[code].operand is Operand.POINTER and TABLE[code].flow is not Flow.NEXT
    }


def check_names(program: Program, problems: Problems) -> None:
    """A label may share an instruction's name, as in `stop: STOP`, where no one can mistake it."""
    items = program.items
    definition = re.compile(r"(?i)^\s*(?:\.const\s+(\w+)|(\w+):)")
    as_defined = {
        found[1] or found[2] for line in program.lines if (found := definition.match(line.source))
    }
    jumped_to = {item.target for item in items}
    pointer_stores = {(STO + register,) for register in jump_registers(program)}
    for item, following in zip(items, [*items[1:], None], strict=False):
        if item.kind != "instruction":
            continue
        word = item.text.split()[0]
        name = word.casefold()
        if name not in program.labels and name not in program.constants:
            continue
        message = tr("{word} is both your name and part of an instruction", word=quoted(word))
        stored_as_address = following is not None and following.code in pointer_stores
        if name in program.constants:
            if word in as_defined:
                problems.error(item.place, message, tr("choose another name"))
            else:
                problems.warn(item.place, message, tr("it is read as the instruction"))
        elif stored_as_address:
            problems.error(item.place, message, tr("choose another name"))
        elif word in as_defined and name not in jumped_to and name not in item.labels:
            problems.warn(item.place, message, tr("it is read as the instruction"))


def check_comment(line: Place, program: Program, problems: Problems) -> None:
    """A ; straight after a word, with only code behind it, may be meant as a separator."""
    found = re.match(r"[^;#]*[^\s;#];(.*)", line.source)
    words = re.split(r"[\s;]+", found[1].strip()) if found else []
    has_code = any(match(words, at, program.registers) for at in range(len(words)))
    if not found or not (has_code or ";" in found[1]):
        return
    if all(is_known(word, program) for word in words if word):
        place = Place(line.file, line.line, found.start(1), line.source)
        message = tr("; starts a comment, so {text} is skipped", text=quoted(found[1].strip()))
        problems.warn(place, message, tr("if it is code, remove the ;"))
