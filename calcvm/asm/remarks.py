"""Warn of remarks that cut off code, because their sign was meant as something else."""

import re

from ..errors import Problems, quoted
from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import TABLE, Flow, Stack
from .keywords import CodeToken, ProgramLexer, split_into_words
from .program import Program
from .semicolons import REMARK, SAMPLE_LENGTH, could_be_cells
from .spelling import parse_decimal
from .tree import Assignment, ConstantLine, ExpectLine, Item, Name, Number, Span, Statement

_OPERATORS_AND_BRACKETS = re.compile(r"(?<![0-9][eE])[-+]|[*/×÷()]")  # but not the sign in 1e-3
_VARIABLE_X = re.compile(r"(?<![^\W\d])[xх](?![^\W\d])", re.IGNORECASE)  # in 2 * x or 1/x, not max
INSTRUCTION_TERMINALS = ("PLAIN", "USES_REGISTER", "JUMP")
OPERATORS = ("+", "-", "−", "*", "×", "/", "÷")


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
            problems.warn(remark.place, describe_cut(sign, text), hint)


def describe_cut(sign: str, text: str) -> str:
    """Return the warning's message for a remark that has this sign and this text after it."""
    if not text:
        return tr("{sign} starts a comment, and does not divide", sign=sign)
    return tr("{sign} starts a comment, so {text} is skipped", sign=sign, text=quoted(text))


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
    """Return whether the `text` after a `//` seems to go on with the line's code or formula."""
    rest = REMARK.split(text, maxsplit=1)[0].strip()
    if isinstance(statement.directive, ConstantLine | Assignment | ExpectLine):
        return is_formula(rest, program)
    if not statement.items:
        return False
    follows_divisor = pushes_value(statement.items[-1])
    if not rest:
        return follows_divisor
    return is_all_code(rest, program) and reads_as_code(rest, program, follows_divisor)


def reads_as_code(text: str, program: Program, follows_divisor: bool) -> bool:
    """Return whether a remark that would assemble is more likely code than a description.

    Many descriptions would assemble, such as `max`, `2 * x` and `pi / 2`. Several words are code if
    they store, jump, stop or end in an operator, which no formula does. Anything else is code only
    after a possible divisor, and only if it does not mention x or end in a value.
    """
    words = text.split()
    tokens = tokenize(text, program)
    if len(words) > 1 and (words[-1] in OPERATORS or any(map(stores_or_branches, tokens))):
        return True
    ends_in_value = tokens[-1].terminal in ("NUMBER", "WORD") or tokens[-1].code == (op.PI,)
    return follows_divisor and not ends_in_value and not _VARIABLE_X.search(text)


def stores_or_branches(token: CodeToken) -> bool:
    """Return whether a token is an instruction that stores, jumps, calls, returns or stops."""
    if token.terminal not in INSTRUCTION_TERMINALS:
        return False
    instruction = TABLE[token.code[0]]
    return instruction.stack is Stack.STORE or instruction.flow is not Flow.NEXT


def pushes_value(item: Item) -> bool:
    """Return whether a parsed item is a number, a constant's name, a recall or the like."""
    return isinstance(item, Number | Name) or item.instruction.stack in (Stack.PUSH, Stack.CONSTANT)


def is_all_code(text: str, program: Program) -> bool:
    """Return whether the text would assemble in this program, and has an instruction in it."""
    names = {*program.labels, *program.constants}
    tokens = tokenize(text, program)
    is_readable = all(
        token.code or token.terminal == "REGISTER" or token.span.name in names for token in tokens
    )
    has_instruction = any(token.terminal in INSTRUCTION_TERMINALS for token in tokens)
    return is_readable and has_instruction


def tokenize(text: str, program: Program) -> list[CodeToken]:
    """Return the tokens of the start of a remark's text, read as code of this program."""
    lexer = ProgramLexer({*program.labels, *program.constants}, program.registers)
    return list(lexer.tokenize(split_into_words(Span(text[:SAMPLE_LENGTH]))))


def is_formula(text: str, program: Program) -> bool:
    """Return whether the text has only operators, numbers, constants and `.for` variables."""
    operands = [part.strip() for part in _OPERATORS_AND_BRACKETS.split(text) if part.strip()]
    variables = {name.casefold() for test in program.tests for name in test.ranges}
    names = variables | program.constants.keys()
    return bool(operands) and all(
        operand.casefold() in names or parse_decimal(operand) is not None for operand in operands
    )
