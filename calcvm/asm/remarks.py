"""Warn of remarks that cut off code, because their sign was meant as something else."""

import re

from ..errors import Problems, quoted
from ..language import tr
from ..machine.opcodes import Stack
from .keywords import ProgramLexer, split_into_words
from .program import Program
from .semicolons import REMARK, SAMPLE_LENGTH, could_be_cells
from .spelling import parse_decimal
from .tree import Assignment, ConstantLine, ExpectLine, Item, Name, Number, Span, Statement

_OPERATORS_AND_BRACKETS = re.compile(r"(?<![0-9][eE])[-+]|[*/×÷()]")  # but not the sign in 1e-3


def warn_of_code_in_remarks(program: Program, problems: Problems) -> None:
    """Warn where a remark seems to be the rest of its line's code or formula.

    A `;` may be meant as a separator, as in `П1; П2`, a `//` as a division, and a `#` as the mark
    of a number, as in `RCL 1 #2 +`.
    """
    for statement in program.statements:
        remark = statement.remark
        if remark is None:
            continue
        sign = "//" if remark.text.startswith("//") else remark.text[0]
        text = remark.text.removeprefix(sign).strip()
        if sign == "//":
            is_cut_off = is_meant_as_division(statement, text, program)
            hint = tr("to divide, write /; for a comment, write ;")
        else:
            is_cut_off = bool(statement.items) and is_stray_sign(remark, text, program)
            hint = tr("if it is code, remove the {sign}", sign=sign)
        if is_cut_off:
            skipped = quoted(text or sign)
            message = tr("{sign} starts a comment, so {text} is skipped", sign=sign, text=skipped)
            problems.warn(remark.place, message, hint)


def is_stray_sign(remark: Span, text: str, program: Program) -> bool:
    """Return whether a `;` touches the code before it, or a `#` the code after it.

    `text` is the remark without its sign. A lone number there is taken for the number of a step.
    """
    if text.isdigit():
        return False
    if remark.text.startswith("#"):
        return remark.text[1:2].isdigit() and is_all_code(text, program)
    sign_index = remark.column - 1  # columns count from 1
    touches_code = not remark.line.source[sign_index - 1].isspace()
    return touches_code and (could_be_cells(text) or is_all_code(text, program))


def is_meant_as_division(statement: Statement, text: str, program: Program) -> bool:
    """Return whether the `text` after a `//` seems to go on with the line's code or formula.

    Many a comment of one word is also an instruction, as in `STO 1 // max`. So one word, or none,
    counts as code only after a number or a recall, which could be a divisor.
    """
    rest = REMARK.split(text, maxsplit=1)[0]
    if isinstance(statement.directive, ConstantLine | Assignment | ExpectLine):
        return is_formula(rest, program)
    if not statement.items:
        return False
    words = rest.split()
    if len(words) > 1:
        return is_all_code(rest, program)
    follows_divisor = pushes_value(statement.items[-1])
    if not words:
        return follows_divisor
    is_variable = len(words[0]) == 1 and words[0].isalpha()  # `x` also spells a multiplication
    return follows_divisor and not is_variable and is_all_code(rest, program)


def pushes_value(item: Item) -> bool:
    """Return whether a parsed item is a number, a constant's name, a recall or the like."""
    return isinstance(item, Number | Name) or item.instruction.stack in (Stack.PUSH, Stack.CONSTANT)


def is_all_code(text: str, program: Program) -> bool:
    """Return whether the text would assemble in this program, and has an instruction in it."""
    names = {*program.labels, *program.constants}
    words = split_into_words(Span(text[:SAMPLE_LENGTH]))
    tokens = list(ProgramLexer(names, program.registers).tokenize(words))
    is_readable = all(
        token.code or token.terminal == "REGISTER" or token.span.name in names for token in tokens
    )
    has_instruction = any(token.terminal in ("PLAIN", "USES_REGISTER", "JUMP") for token in tokens)
    return is_readable and has_instruction


def is_formula(text: str, program: Program) -> bool:
    """Return whether the text has only operators, numbers, constants and `.for` variables."""
    operands = [part.strip() for part in _OPERATORS_AND_BRACKETS.split(text) if part.strip()]
    variables = {name.casefold() for test in program.tests for name in test.ranges}
    names = variables | program.constants.keys()
    return bool(operands) and all(
        operand.casefold() in names or parse_decimal(operand) is not None for operand in operands
    )
