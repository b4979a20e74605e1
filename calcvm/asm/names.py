"""Report words that are unknown, and words that can be read in two ways."""

from itertools import zip_longest

from ..errors import Place, Problems, did_you_mean, quoted
from ..language import tr
from ..machine.opcodes import STO, TABLE, Flow, Operand, register_digit
from .program import Program, decode_instructions
from .spelling import (
    KNOWN_NAMES,
    base_opcode_named,
    is_prefix,
    needs_register,
    spelling_warning,
    split_off_last_word,
)
from .tree import Assignment, ConstantLine, KeepLine, Operation, Span, Statement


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

    The labels `f` and `k` clash with no instruction that has that prefix, like `F x^2`. Only one
    that seems to store the label for an indirect jump, like `f STO 7`, gets a warning.
    """
    defined_spellings = spellings_of_definitions(program.statements)
    jump_targets = {item.target for item in program.items}
    jump_registers = indirect_jump_registers(program)
    jump_register_stores = {(STO + register,) for register in jump_registers}
    for item, next_item in zip_longest(program.items, program.items[1:]):
        if not isinstance(item, Operation):
            continue
        word = item.text.split()[0]
        name = word.casefold()
        is_spelled_as_defined = word in defined_spellings
        if name in program.constants:
            report_name_clash(word, item.place, problems, is_error=is_spelled_as_defined)
        elif name in program.labels and is_prefix(word):
            if is_spelled_as_defined and register_stored_after_prefix(item) in jump_registers:
                report_name_clash(word, item.place, problems, is_error=False)
        elif name in program.labels:
            is_stored_for_jump = next_item is not None and next_item.code in jump_register_stores
            has_other_use = name in jump_targets or name in item.labels
            if is_stored_for_jump:
                report_name_clash(word, item.place, problems, is_error=True)
            elif is_spelled_as_defined and not has_other_use:
                report_name_clash(word, item.place, problems, is_error=False)


def register_stored_after_prefix(item: Operation) -> int | None:
    """Return 7 for an instruction written as `k STO 7` or `f STO 7`, and None if it has no STO."""
    _prefix, key, *_ = item.text.split()
    if base_opcode_named(key) != STO:
        return None
    # F STO is the loop L1, which has taken the register's digit for its address.
    return item.target if isinstance(item.target, int) else item.register


def warn_of_key_like_labels(program: Program, problems: Problems) -> None:
    """Warn of a label `K:` or `F:` that nothing uses, since it may mean the keys К ÷ or F ÷.

    Only a capital letter counts, as on the keys.
    """
    used_names = {item.label for item in program.items} | {program.seed_label}
    for statement in program.statements:
        match statement.directive:
            case Assignment(value=Span() as word) | KeepLine(label=word):
                used_names.add(word.name)
    for statement in program.statements:
        for label in statement.labels:
            if is_prefix(label.text) and label.text.isupper() and label.name not in used_names:
                message = tr("{word} is read as a label", word=quoted(f"{label.text}:"))
                hint = tr("for the keys, write {keys}", keys=f"{label.text} ÷")
                problems.warn(label.place, message, hint)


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
