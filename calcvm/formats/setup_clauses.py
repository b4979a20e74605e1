"""Reads one line of a description's set-up into clauses of keys, with blanks for the player.

A clause is usually keys that end in a store: `12 (camels) хП1`. Its keys cut it into *gaps*, which
hold the numbers. A gap with words in it, like `a number from 0 to 1`, is a *blank* to ask about.
"""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from ..asm.clauses import split_at_semicolons
from ..asm.keys import full_opcode, parse_key_items, parse_keys
from ..asm.printed import ARROWS, aside_in_place_of_number, mask_asides, rewrite_notation
from ..asm.program import Program
from ..asm.prose import (
    Kind,
    Part,
    has_certain_key,
    has_store,
    is_all_keys,
    is_damaged_key,
    split_into_parts,
)
from ..asm.tree import Item, Number, Operation
from ..errors import CalcError
from ..machine import opcodes as op
from ..machine.keyboard import KEY_EE, KEY_F, KEY_GSB, KEY_RS
from ..machine.opcodes import TABLE, Stack, register_digit

MAX_CLAUSE_LENGTH = 500  # characters; anything longer is a story
# Words that only lead up to a number, as in `then type 25 STO 3`.
LEAD_IN_WORDS = (
    *("and", "then", "also", "type", "press", "put", "key", "in"),
    *("и", "а", "затем", "потом", "далее", "также", "ввести", "введите", "вводим"),
    *("набрать", "наберите", "набираем", "нажать", "нажмите", "занести", "занесите"),
)
DASHES = ("-", "–", "—", "−")
SIGNS_THAT_ARE_KEYS = "+×÷*↔↑√π"  # unlike - and x, these are not met in sentences
# How many numbers an instruction takes from the stack, where that is not one.
OPERAND_COUNTS = {Stack.NONE: 0, Stack.BINARY: 2, Stack.BINARY_KEEPING_Y: 2, Stack.SWAP: 2}

_SENTENCE_BREAK = re.compile(r"(?<=\S[,.])\s+")
_END_OF_SENTENCE = re.compile(r"[^\W\d]\.\s*$")
_LABEL = re.compile(r".*\S:\s")  # `Fuel: ` in `Fuel: 400 STO D`
# What stands for a number without being a word.
_INEQUALITY = re.compile(r".*[<>≤≥].*")  # 0<x<1
_RANGE = re.compile(r".*(\.\.|…).*|[0-9]+[-–][0-9]+")  # 0..1 or 1-9
_ANY_DIGITS = re.compile(r"[XХN?]+")  # the XXXX of 0,XXXX
# The switch is printed as Р-ГРД-Г, with Russian or Latin letters and any dashes.
SWITCH_NAME = re.compile(
    r"\b[РP]\W{1,3}ГРД\W{1,3}Г\b|\b[РP][-–/]Г\b|переключател\w*|\b(angle )?switch\b", re.IGNORECASE
)

_REGISTER = r"\b(?:[RРP][GГ]?|[хx]?П)(?P<register>[0-9A-EАВСДЕ])\b"  # R5, RG5 or П5
_NUMERIC_WORD = r"[-−]?[0-9][^\s;=]*?"
_VALUE = rf"{_NUMERIC_WORD}(?: +(?:[·*×xх] +)?{_NUMERIC_WORD})*"  # 25, 100 000 or 5 × 10^3
_END_OF_VALUE = r"(?=[,.]?(?:\s|$)|;|,[^0-9])"
_REGISTER_EQUALS = re.compile(  # R5=25
    rf"{_REGISTER}\s*=\s*(?P<number>{_VALUE}){_END_OF_VALUE}", re.IGNORECASE
)
_INTO_REGISTER = re.compile(
    rf"(?P<number>[0-9])\s*{ARROWS}\s*{_REGISTER}", re.IGNORECASE
)  # 25 → R5
_COMMA_WITHOUT_SPACE = re.compile(rf",(?={_REGISTER}\s*=)", re.IGNORECASE)  # R5=25,R6=30


class Blank(NamedTuple):
    """Words that stand for a number of the player's choice."""

    words: str


@dataclass(frozen=True)
class Clause:
    """A piece of a set-up line. One that is not to be pressed has no `pieces`."""

    text: str  # as it is written
    pieces: tuple[str | Blank, ...] = ()  # keys in plain notation, and blanks
    stores: str = ""  # just its stores, as a line of keys; even an unreadable clause may have some
    rest: str = ""  # its end, or all of it, that is left to the player, like `В/О С/П`

    @property
    def has_store(self) -> bool:
        return bool(self.stores)

    @property
    def blanks(self) -> list[Blank]:
        return [piece for piece in self.pieces if isinstance(piece, Blank)]

    def key_line(self, answers: list[str]) -> str:
        """Return the clause as a line of keys, with an answer in place of each blank."""
        remaining = iter(answers)
        texts = [next(remaining) if isinstance(piece, Blank) else piece for piece in self.pieces]
        return " ".join(texts)

    @property
    def sample_line(self) -> str:
        """The clause as a line of keys, with some number in each blank."""
        return self.key_line(["1"] * len(self.blanks))

    @property
    def stored_registers(self) -> list[int]:
        """The indexes of the registers that the clause stores in directly."""
        return registers_used(self.stores, op.STO)

    @property
    def recalled_registers(self) -> list[int]:
        """The indexes of the registers that the clause recalls directly."""
        return registers_used(self.sample_line, op.RCL)


# What a line of keys does.


def parse_items(line: str) -> list[Item]:
    return parse_key_items(line, Program(), warnings=[])


def registers_used(line: str, base_opcode: int) -> list[int]:
    """Return the register of each instruction in a line of keys that has this base opcode."""
    operations = [item for item in parse_items(line) if isinstance(item, Operation)]
    opcodes = [full_opcode(item, Program()) for item in operations]
    return [register_digit(code) for code in opcodes if TABLE[code].code == base_opcode]


def uses_earlier_stack(line: str) -> bool:
    """Return whether a line of keys works on a number that it has not put on the stack itself."""
    depth = 0  # how many numbers on top of the stack are the line's own
    for item in parse_items(line):
        stack = item.instruction.stack
        if isinstance(item, Number) or item.instruction.code in (op.RCL, op.KRCL, op.PI):
            depth += 1
        elif item.op == op.CX:
            depth = max(depth, 1)
        elif depth < OPERAND_COUNTS.get(stack, 1):
            return True
        elif stack is Stack.PUSH:
            depth += 1
        elif stack is Stack.BINARY:
            depth -= 1
    return False


def is_safe_to_press(line: str) -> bool:
    """Return whether a line is all keys, and can neither run nor rewrite the program."""
    try:
        keys = parse_keys(line)
    except CalcError:
        return False
    may_enter_program_mode = bytes([KEY_F, KEY_EE]) in bytes(keys) or keys[-1:] == [KEY_F]
    return not (may_enter_program_mode or KEY_RS in keys or KEY_GSB in keys)


def is_calculation(line: str) -> bool:
    """Return whether a line is only numbers and whole instructions that work on the stack."""
    if not is_safe_to_press(line):
        return False
    return all(
        isinstance(item, Number) or item.instruction.stack not in (Stack.NONE, Stack.STORE)
        for item in parse_items(line)
    )


# A line into clauses.


def split_into_clauses(line: str) -> list[str]:
    """Split a line at semicolons, at the ends of sentences, and at a comma after a store.

    A comma after the name of the switch splits it too.
    """
    clauses = []
    for part in split_at_semicolons(with_stores_for_assignments(line)):
        clause = ""
        for fragment in split_after_punctuation(part):
            clause += fragment
            is_complete = SWITCH_NAME.search(fragment) or _END_OF_SENTENCE.search(fragment)
            if is_complete or has_store(split_into_parts(mask_asides(fragment))):
                clauses.append(clause)
                clause = ""
        clauses.append(clause)
    return [clause.strip() for clause in clauses if any(map(str.isalnum, clause))]


def with_stores_for_assignments(line: str) -> str:
    """Return the line with `R5=25` and `25 → R5` rewritten as `25 хП5`."""
    line = _COMMA_WITHOUT_SPACE.sub(", ", line)
    for pattern in (_REGISTER_EQUALS, _INTO_REGISTER):
        line = pattern.sub(r"\g<number> хП\g<register>", line)
    return line


def split_after_punctuation(text: str) -> list[str]:
    """Split a text after each comma or full stop that ends a word outside an aside."""
    ends = [gap.end() for gap in _SENTENCE_BREAK.finditer(mask_asides(text))]
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]


# A clause into pieces.


def read_clause(text: str) -> Clause:
    """Return a clause with its keys and blanks, or with no pieces if it cannot be read safely."""
    if len(text) > MAX_CLAUSE_LENGTH:
        return Clause(text)
    parts = [promote_sign(part) for part in split_into_parts(plain_text_of(text))]
    stores = join_parts([part for part in parts if part.kind is Kind.STORE])
    if not stores:
        return read_clause_without_store(text, parts)

    end = max(index for index, part in enumerate(parts, 1) if part.kind is Kind.STORE)
    pieces = pieces_of(parts[:end])
    tail = parts[end:]
    clause = Clause(text, pieces, stores)
    if not pieces or any(map(is_damaged_key, tail)) or not is_safe_to_press(clause.sample_line):
        return Clause(text, stores=stores)
    if prepares_next_store(tail):
        return replace(clause, pieces=(*pieces, join_parts(tail)))
    is_tail_remark = not any(part.kind in (Kind.KEY, Kind.NUMBER) for part in tail)
    return clause if is_tail_remark else replace(clause, rest=join_parts(tail))


def read_clause_without_store(text: str, parts: list[Part]) -> Clause:
    """Return a clause that calculates, or one that is left to the player, or an unreadable one."""
    if prepares_next_store(parts):
        return Clause(text, (join_parts(parts),))
    return Clause(text, rest=text if is_all_keys(parts) else "")


def prepares_next_store(parts: list[Part]) -> bool:
    """Return whether parts with no store are a calculation, and more than a number or a dash."""
    has_instruction = any(part.kind is Kind.KEY or part.span.text[1:].isalpha() for part in parts)
    return has_instruction and is_calculation(join_parts(parts))


def plain_text_of(clause: str) -> str:
    """Return a clause without its label and the notation of print.

    A label or an aside that stands in place of the number is kept, as words.
    """
    label = _LABEL.match(mask_asides(clause))
    if label and not has_certain_key(split_into_parts(label[0])):
        after_label = clause[label.end() :]
        starts_with_store = has_store(split_into_parts(after_label)[:1])
        clause = clause if starts_with_store else after_label
    if aside := aside_in_place_of_number(clause):
        words = re.sub("[()]", " ", aside)
        clause = clause.replace(aside, words, 1)
    return rewrite_notation(clause)


def promote_sign(part: Part) -> Part:
    """Return a part unchanged, unless it is a sign like ×, which in a set-up is surely a key."""
    is_sign = part.kind is Kind.KEY_OR_WORD and part.span.text in SIGNS_THAT_ARE_KEYS
    return part._replace(kind=Kind.KEY) if is_sign else part


def pieces_of(parts: list[Part]) -> tuple[str | Blank, ...]:
    """Return the keys and blanks of a clause that ends in a store, or () if it has a misprint."""
    pieces: list[str | Blank] = []
    is_calculating = False  # keys other than a store came last, so a sign may be an operation
    for is_keys, group in groupby(parts, lambda part: has_certain_key([part])):
        run = list(group)
        if is_keys:
            pieces.append(join_parts(run))
            is_calculating = run[-1].kind is not Kind.STORE
        elif is_garbled(run, is_calculating):
            return ()
        else:
            pieces += read_gap(run, is_calculating)
    return tuple(pieces)


def is_garbled(gap: list[Part], is_calculating: bool) -> bool:
    """Return whether a gap has a misprint, or has what is neither keys nor words for a number."""
    if any(map(is_damaged_key, gap)):
        return True
    others = [part for part in gap if not part.can_be_pressed and not is_number_pattern(part)]
    words = [part.span.text for part in others if part.kind is Kind.WORD]
    if not words:
        return bool(others)
    # `Fsim` in `5 Fsim хП1` is spelt like a word, but a word there would have no capital.
    stands_among_keys = is_calculating or gap[0].kind is Kind.NUMBER
    is_like_legend = len(words) == 1 and len(words[0]) > 1 and words[0][0].isupper()
    return stands_among_keys and is_like_legend


def is_number_pattern(part: Part) -> bool:
    """Return whether a part describes a number in signs, as a range does."""
    patterns = (_INEQUALITY, _RANGE, _ANY_DIGITS)
    return any(pattern.fullmatch(part.span.text) for pattern in patterns)


def read_gap(gap: list[Part], is_calculating: bool) -> list[str | Blank]:
    """Return a gap as keys if it has no words but a lead-in, or else as a blank and any keys."""
    is_variable = not is_calculating and len(gap) == 1 and gap[0].span.name in ("x", "х")
    if all(part.can_be_pressed for part in gap) and not is_variable:
        return [join_parts(gap)]
    if is_number_after_lead_in(gap):
        return [gap[-1].span.text]
    words = list(gap)
    keys: list[Part] = []
    while len(words) > 1 and is_key_after_blank(words[-1], is_calculating):
        keys.insert(0, words.pop())
    return [Blank(join_parts(words)), *(part.span.text for part in keys)]


def is_number_after_lead_in(gap: list[Part]) -> bool:
    """Return whether a gap is a number after words that only introduce it: `then 5`, `fuel - 5`."""
    *lead_in, last = gap
    if last.kind is not Kind.NUMBER or any(part.kind is Kind.NUMBER for part in lead_in):
        return False
    ends_in_dash = bool(lead_in) and lead_in[-1].span.text in DASHES
    return ends_in_dash or all(part.span.name in LEAD_IN_WORDS for part in lead_in)


def is_key_after_blank(part: Part, is_calculating: bool) -> bool:
    """Return whether the last part of a gap with words is a key, like `sin` in `your angle sin`."""
    is_lone_sign = len(part.span.text) == 1
    return part.kind is Kind.KEY_OR_WORD and (is_calculating or not is_lone_sign)


def join_parts(parts: list[Part]) -> str:
    return " ".join(part.span.text for part in parts)
