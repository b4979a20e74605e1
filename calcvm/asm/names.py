"""Words that cannot be read, and words that can be read in two ways."""

from ..errors import Place, Problems, did_you_mean, quoted
from ..language import tr
from ..machine.opcodes import STO, TABLE, Flow, Operand, register_digit
from .program import Program, instructions
from .semicolons import could_be_cells
from .spelling import KNOWN_NAMES, doubt, needs_register
from .tree import ConstantLine, Operation


def report_unknown(text: str, place: Place, names: list[str], problems: Problems) -> None:
    """`names` are the program's own, to suggest."""
    stem, _, last = text.rpartition(" ")
    registers = tr("registers are 0-9 and A-E, or names given with .reg")
    if needs_register(text):
        problems.error(place, tr("{word} needs a register", word=quoted(text)), registers)
    elif needs_register(stem):
        message = tr("{word} is not a register", word=quoted(last))
        problems.error(place, message, did_you_mean(last, names, registers))
    else:
        hint = did_you_mean(last, KNOWN_NAMES + names, tr("if it is a remark, put ; before it"))
        problems.error(place, tr("unknown instruction {word}", word=quoted(text)), hint)


def check_spelling(text: str, place: Place, program: Program, problems: Problems) -> None:
    is_own_register = text.rpartition(" ")[2].casefold() in program.registers
    if not is_own_register and (message := doubt(text, program.model)):
        problems.warn(place, message)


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
    items, statements = program.items, program.statements
    as_defined = {label.text for statement in statements for label in statement.labels}
    directives = (statement.directive for statement in statements)
    as_defined |= {each.name.text for each in directives if isinstance(each, ConstantLine)}
    jumped_to = {item.target for item in items}
    pointer_stores = {(STO + register,) for register in jump_registers(program)}
    for item, following in zip(items, [*items[1:], None], strict=False):
        if not isinstance(item, Operation):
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


def check_remarks(program: Program, problems: Problems) -> None:
    """In source a `;` always starts a remark, but straight after a word it may not be meant to."""
    for statement in program.statements:
        remark = statement.remark
        if not remark or not statement.items or not remark.text.startswith(";"):
            continue
        touches = not remark.line.source[remark.column - 2].isspace()
        text = remark.text[1:].strip()
        if touches and not text.isdigit() and could_be_cells(text):
            message = tr("; starts a comment, so {text} is skipped", text=quoted(text))
            problems.warn(remark.place, message, tr("if it is code, remove the ;"))
