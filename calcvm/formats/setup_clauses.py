"""Reads one clause of a description's set-up as keys, with blanks for the player.

A clause is usually keys that end in a store: `12 (camels) хП1`. Its keys cut it into *gaps*, which
hold the numbers. A gap with words in it, like `a number from 0 to 1`, is a *blank* to ask about.
"""

import re
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from ..asm.printed import mask_asides, rewrite_notation
from ..asm.prose import (
    Kind,
    Part,
    has_certain_key,
    has_store,
    is_all_keys,
    is_damaged_key,
    split_into_parts,
)
from ..machine import opcodes as op
from .setup_keys import is_calculation, is_safe_to_press, registers_used, uses_earlier_stack

MAX_CLAUSE_LENGTH = 500  # characters; anything longer is a story
# Words that only lead up to a number, as in `then type 25 STO 3`.
LEAD_IN_WORDS = (
    *("and", "then", "also", "type", "press", "put", "key", "in"),
    *("и", "а", "затем", "потом", "далее", "также", "ввести", "введите", "вводим"),
    *("набрать", "наберите", "набираем", "нажать", "нажмите", "занести", "занесите"),
)
DASHES = ("-", "–", "—", "−")
DIGITS_IN_GROUP = 3  # of 100 000
SIGNS_THAT_ARE_KEYS = "+×÷*↔↑√π"  # unlike - and x, these are not met in sentences

_LABEL = re.compile(r".*\S:\s")  # `Fuel: ` in `Fuel: 400 STO D`
_ITEM_MARK = re.compile(r"^\w\) ")  # `а) ` or `2) `
# An aside at the start of a clause, unless it only says that ЕГГОГ or 3ГГ0Г is on display.
_OPENING_ASIDE = re.compile(r"\((?![EЕ]ГГ|[3З]ГГ)(?P<words>[^()]*)\)(?P<rest>.*)")
_SPACED_RANGE = re.compile(r"^([0-9.,]+) [-–—÷×] ([0-9.,]+)(?= )")  # `10 - 50`, which is no sum
_SPACE_IN_NUMBER = re.compile(r"(?<=[0-9]) (?=[0-9])")  # of `10 000`
_K_AS_VARIABLE = re.compile(r"[KК] [хx]П")  # `K хП2`, which as keys would store indirectly
# What stands for a number without being a word.
_INEQUALITY = re.compile(r".*[<>≤≥].*")  # 0<x<1
_RANGE = re.compile(r".*(\.\.|…).*|[0-9]+[-–][0-9]+")  # 0..1 or 1-9
_ANY_DIGITS = re.compile(r"[XХN?]+")  # the XXXX of 0,XXXX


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


def read_clause(text: str) -> Clause:
    """Return a clause with its keys and blanks, or with no pieces if it cannot be read safely."""
    if len(text) > MAX_CLAUSE_LENGTH:
        return Clause(text)
    parts = [promote_sign(part) for part in split_into_parts(plain_text_of(text))]
    stores = join_parts([part for part in parts if part.kind is Kind.STORE])
    if not stores:
        return read_clause_without_store(text, parts)

    end = max(index for index, part in enumerate(parts, 1) if part.kind is Kind.STORE)
    head, tail = parts[:end], parts[end:]
    clause = Clause(text, pieces_of(head), stores)
    is_readable = bool(clause.pieces) and is_safe_to_press(clause.sample_line)
    if not is_readable or spoils_clause(tail, head) or _K_AS_VARIABLE.match(text):
        return Clause(text, stores=stores)
    return with_tail(clause, tail)


def spoils_clause(tail: list[Part], head: list[Part]) -> bool:
    """Return whether the parts after the last store have a misprint, or the number to be stored."""
    is_bare_store = len(head) == 1
    has_number = any(part.kind is Kind.NUMBER for part in tail)
    return any(map(is_damaged_key, tail)) or (is_bare_store and has_number)


def with_tail(clause: Clause, tail: list[Part]) -> Clause:
    """Return a clause with the parts after its last store: to press, to leave, or as a remark."""
    if prepares_next_store(tail):
        return replace(clause, pieces=(*clause.pieces, join_parts(tail)))
    is_remark = not any(part.kind in (Kind.KEY, Kind.NUMBER) for part in tail)
    return clause if is_remark else replace(clause, rest=join_parts(tail))


def read_clause_without_store(text: str, parts: list[Part]) -> Clause:
    """Return a clause that calculates, or one that is left to the player, or an unreadable one."""
    if prepares_next_store(parts):
        return Clause(text, (join_parts(parts),))
    return Clause(text, rest=text if is_all_keys(parts) else "")


def prepares_next_store(parts: list[Part]) -> bool:
    """Return whether parts with no store are a calculation, and more than a number or a dash."""
    return any(map(may_be_instruction, parts)) and is_calculation(join_parts(parts))


def may_be_instruction(part: Part) -> bool:
    """Return whether a part is surely a key, or is a name of several letters, such as `sin`."""
    return part.kind is Kind.KEY or part.span.text[1:].isalpha()


def plain_text_of(clause: str) -> str:
    """Return a clause without its label and the notation of print.

    A label or an aside that stands in place of the number is kept, as words.
    """
    label = _LABEL.match(mask_asides(clause))
    if label and not has_certain_key(split_into_parts(label[0])):
        after_label = clause[label.end() :]
        starts_with_store = has_store(split_into_parts(after_label)[:1])
        clause = clause if starts_with_store else after_label
    clause = _ITEM_MARK.sub("", clause)
    aside = _OPENING_ASIDE.match(clause)
    if aside and is_safe_to_press(aside["rest"]) and uses_earlier_stack(aside["rest"]):
        clause = f"{aside['words']} {aside['rest']}"
    plain = rewrite_notation(clause)
    return _SPACED_RANGE.sub(r"\1..\2", plain)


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
            continue
        follows_store = bool(pieces) and not is_calculating
        is_range_of_stores = follows_store and join_parts(run) in DASHES  # `3 хП1 - хП3`
        if is_range_of_stores or is_garbled(run, is_calculating):
            return ()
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
    if all(part.can_be_pressed for part in gap) and not is_doubtful(gap, is_calculating):
        return [_SPACE_IN_NUMBER.sub("", join_parts(gap))]
    if is_number_after_lead_in(gap):
        return [gap[-1].span.text]
    words = list(gap)
    keys: list[Part] = []
    while len(words) > 1 and is_key_after_blank(words[-1], is_calculating):
        keys.insert(0, words.pop())
    return [Blank(join_parts(words)), *(part.span.text for part in keys)]


def is_doubtful(gap: list[Part], is_calculating: bool) -> bool:
    """Return whether a gap could be pressed, but more likely means something else.

    A lone `x` may be a variable, the dash of `5 - хП1` may mean "into", and `1, 2, 3` is a choice.
    """
    if not is_calculating and len(gap) == 1 and gap[0].span.name in ("x", "х"):
        return True
    if not is_calculating and gap[-1].span.text in DASHES:
        return True
    return any(are_two_numbers(first, second) for first, second in pairwise(gap))


def are_two_numbers(first: Part, second: Part) -> bool:
    """Return whether two parts are numbers, and not one number in pieces: `1 0` or `100 000`."""
    if first.kind is not Kind.NUMBER or second.kind is not Kind.NUMBER:
        return False
    left, right = first.span.text, second.span.text
    has_one_space_between = second.span.column == first.span.column + len(left) + 1
    is_next_piece = len(right) == DIGITS_IN_GROUP or len(left) == len(right) == 1
    return not (has_one_space_between and left.isdigit() and is_next_piece)


def is_number_after_lead_in(gap: list[Part]) -> bool:
    """Return whether a gap is a number after words that only introduce it: `then 5`, `fuel - 5`."""
    *lead_in, last = gap
    if last.kind is not Kind.NUMBER or any(part.kind is Kind.NUMBER for part in lead_in):
        return False
    return bool(lead_in) and lead_in[-1].span.name in (*LEAD_IN_WORDS, *DASHES, "=")


def is_key_after_blank(part: Part, is_calculating: bool) -> bool:
    """Return whether the last part of a gap with words is a key, like `sin` in `your angle sin`."""
    is_lone_sign = len(part.span.text) == 1
    return part.kind is Kind.KEY_OR_WORD and (is_calculating or not is_lone_sign)


def join_parts(parts: list[Part]) -> str:
    return " ".join(part.span.text for part in parts)
