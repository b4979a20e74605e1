"""Report words that are unknown, and words that can be read in two ways."""

from itertools import zip_longest

from ..errors import Place, Problems, did_you_mean, quoted
from ..language import tr
from ..machine.opcodes import STO, TABLE, Flow, Operand, register_digit
from .program import Program, decode_instructions
from .spelling import KNOWN_NAMES, needs_register, spelling_warning, split_off_last_word
from .tree import ConstantLine, Operation, Statement


def report_unknown_code(text: str, place: Place, names: list[str], problems: Problems) -> None:
    """Report code that cannot be read: a missing register, a bad one, or an unknown instruction.

    `names` are the program's own names, which the hint may suggest.
    """
    leading_words, last_word = split_off_last_word(text)
    about_registers = tr("registers are 0-9 and A-E, or names given with .reg")
    if needs_register(text):
        message = tr("{word} needs a register", word=quoted(text))
        hint = about_registers
    elif needs_register(leading_words):
        message = tr("{word} is not a register", word=quoted(last_word))
        hint = did_you_mean(last_word, names, about_registers)
    else:
        message = tr("unknown instruction {word}", word=quoted(text))
        about_remarks = tr("if it is a remark, put ; before it")
        hint = did_you_mean(last_word, KNOWN_NAMES + names, about_remarks)
    problems.error(place, message, hint)


def warn_of_spelling(item: Operation, program: Program, problems: Problems) -> None:
    """Warn if an instruction is spelled in a way that may mislead, such as `INV` or `STO ENTER`.

    There is no warning if its last word is a register name that the program defines.
    """
    _, last_word = split_off_last_word(item.text)
    if last_word.casefold() in program.registers:
        return
    message = spelling_warning(item.text, program.model)
    if message:
        problems.warn(item.place, message)


def is_indirect_jump(opcode: int) -> bool:
    """Return whether the opcode jumps, tests or calls through a register, as KGTO and KGSB do."""
    instruction = TABLE[opcode]
    return instruction.operand is Operand.POINTER and instruction.flow is not Flow.NEXT


def indirect_jump_registers(program: Program) -> set[int]:
    """Return the indexes of the registers that the program's indirect jumps and calls use."""
    opcodes = (opcode for _, opcode, _ in decode_instructions(program.code))
    return {register_digit(opcode) for opcode in opcodes if is_indirect_jump(opcode)}


def check_name_clashes(program: Program, problems: Problems) -> None:
    """Report each word that was read as an instruction but may mean the author's constant or label.

    A clash with a constant is an error if the letter case matches too, and otherwise a warning.

    A label may share an instruction's name, as in `stop: STOP`. That is an error only where the
    word seems to be stored for an indirect jump, as in `sub STO 7`. It is a warning if the letter
    case matches, and the label is neither a jump's target nor on this very instruction.
    """
    defined_spellings = spellings_of_definitions(program.statements)
    jump_targets = {item.target for item in program.items}
    jump_register_stores = {(STO + register,) for register in indirect_jump_registers(program)}
    for item, next_item in zip_longest(program.items, program.items[1:]):
        if not isinstance(item, Operation):
            continue
        word = item.text.split()[0]
        name = word.casefold()
        is_spelled_as_defined = word in defined_spellings
        if name in program.constants:
            report_name_clash(word, item.place, problems, is_error=is_spelled_as_defined)
        elif name in program.labels:
            is_stored_for_jump = next_item is not None and next_item.code in jump_register_stores
            has_other_use = name in jump_targets or name in item.labels
            if is_stored_for_jump:
                report_name_clash(word, item.place, problems, is_error=True)
            elif is_spelled_as_defined and not has_other_use:
                report_name_clash(word, item.place, problems, is_error=False)


def spellings_of_definitions(statements: list[Statement]) -> set[str]:
    """Return the names of the labels and constants, in the letter case of their definitions."""
    spellings: set[str] = set()
    for statement in statements:
        spellings.update(label.text for label in statement.labels)
        if isinstance(statement.directive, ConstantLine):
            spellings.add(statement.directive.name.text)
    return spellings


def report_name_clash(word: str, place: Place, problems: Problems, *, is_error: bool) -> None:
    """Report, as an error or a warning, that a word is the author's name and an instruction's."""
    message = tr("{word} is both your name and part of an instruction", word=quoted(word))
    if is_error:
        problems.error(place, message, tr("choose another name"))
    else:
        problems.warn(place, message, tr("it is read as the instruction"))
