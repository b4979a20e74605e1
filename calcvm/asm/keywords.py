"""The keyword pass: it gives each word of code its type, once, for the grammar and for listings.

It also takes off what print puts round a key: brackets, commas and a closing full stop.
"""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ..machine.opcodes import TAKES_ADDRESS
from .spelling import (
    BARE_KEYS,
    address_of,
    fold,
    is_keyword,
    is_prefix,
    letter_address,
    needs_register,
    number_opcodes,
    opcode_named,
    register_in,
    stem_named,
)
from .tree import Span

_TOUCHING = re.compile(r"[^\]]*\](?=\[)|.+")  # [F][√]


class Keyword(NamedTuple):
    type: str  # a terminal of the grammar
    span: Span
    code: tuple[int, ...] = ()  # the opcode, the address byte, or keys


class Cell(NamedTuple):
    """What a listing prints for one instruction or one address."""

    span: Span
    op: int | None

    @property
    def address(self) -> int | None:
        """After a jump a cell is an address, or an instruction that stands for its opcode."""
        address = address_of(self.span.text)
        return self.op if address is None else address


def words_in(span: Span) -> list[Span]:
    return [span.part(*word.span()) for word in re.finditer(r"\S+", span.text)]


def as_one(*words: Span) -> Span:
    return words[0]._replace(text=" ".join(word.text for word in words))


def unbracketed(word: Span) -> Span:
    """A key drawn as [F], or as [F x²] over two words. [x] is a key's own legend."""
    text = word.text
    if len(text) < 2 or is_keyword(text):
        return word
    start = text[0] == "[" and (text[-1] == "]" or "]" not in text)
    end = text[-1] == "]" and (text[0] == "[" or "[" not in text)
    return word.part(int(start), -1 if end else None)


class Words:
    """The words of one line, taken from the left."""

    def __init__(self, words: Iterable[Span]) -> None:
        self.rest = deque(
            word.part(*key.span()) for word in words for key in _TOUCHING.finditer(word.text)
        )
        # In `1, 0, П1, С/П` no comma is a point.
        self.has_commas = any(
            word.text.endswith(",") and not is_whole(word.text) for word in self.rest
        )

    def peek(self, as_number: bool = False, as_cell: bool = False) -> Span:
        """The next word, bare. Where a number may stand, `5.` and `2,5` are numbers."""
        word = unbracketed(self.rest.popleft())
        is_number = as_number and not (self.has_commas and word.text.endswith(","))
        if len(word.text) > 1 and not is_keyword(word.text):
            closes = word.text.endswith((",", ".") if not self.rest else ",")
            if closes and not (is_number and number_opcodes(word.text)):
                word = unbracketed(word.part(0, -1))
            if not ((as_number or as_cell) and number_opcodes(word.text)):
                word, *others = between_commas(word)
                self.rest.extendleft(reversed(others))
        self.rest.appendleft(unbracketed(word))
        return self.rest[0]

    def take(self) -> Span:
        return self.rest.popleft()

    def take_name(self) -> Span:
        """The word just peeked at, with the next if it is F or K and the two name a key."""
        word = self.take()
        if is_prefix(word.text) and self.rest and is_keyword(f"{word.text} {self.peek().text}"):
            return as_one(word, self.take())
        return word

    def take_cell(self) -> Cell:
        """[F|K] name [register]. Nothing else is joined, or `1 / x` would be one instruction."""
        self.peek(as_cell=True)
        name = self.take_name()
        if is_prefix(name.text) and self.rest:  # keep a broken instruction whole, for one error
            name = as_one(name, self.take())
        stem = stem_named(name.text)
        if stem is None or not self.rest:
            return Cell(name, opcode_named(name.text))
        register = register_in(self.peek().text, name.text)
        return Cell(as_one(name, self.take()), None if register is None else stem + register)


def is_whole(text: str) -> bool:
    return is_keyword(text) or number_opcodes(text) is not None


def between_commas(word: Span) -> list[Span]:
    """В/О,С/П is two keys. With an empty part it is left whole, to be an error."""
    if "," not in word.text or "" in word.text.split(","):
        return [word]
    return [word.part(*part.span()) for part in re.finditer("[^,]+", word.text)]


def cells_of(spans: Iterable[Span]) -> list[Cell]:
    words, cells = Words(spans), []
    while words.rest:
        cells.append(words.take_cell())
    return cells


class KeywordPass:
    """For a program. The author's `names` win over whatever else a word could start."""

    def __init__(self, names: Collection[str], registers: Collection[str]) -> None:
        self.names, self.registers = names, registers
        self.after_jump = False  # its address may be on the next line

    def typed(self, spans: Iterable[Span]) -> Iterator[Keyword]:
        words = Words(spans)
        while words.rest:
            if self.after_jump:
                self.after_jump = False
                yield from self.address(words)
            else:
                yield from self.instruction(words)

    def address(self, words: Words) -> Iterator[Keyword]:
        if words.peek().name in self.names:
            yield Keyword("ADDRESS", words.take())
        else:
            cell = words.take_cell()
            yield Keyword("ADDRESS", cell.span, () if cell.address is None else (cell.address,))

    def instruction(self, words: Words) -> Iterator[Keyword]:
        first = words.peek(as_number=True)
        if keys := number_opcodes(first.text):
            yield Keyword("NUMBER", words.take(), tuple(keys))
            return
        name = words.take_name()
        if (code := opcode_named(name.text)) is not None:
            self.after_jump = TAKES_ADDRESS[code]
            yield Keyword("JUMP" if self.after_jump else "PLAIN", name, (code,))
        elif (stem := stem_named(name.text)) is not None and self.is_register(words, name):
            yield Keyword("USES_REGISTER", name, (stem,))
            yield Keyword("REGISTER", words.take())
        else:
            yield from self.other(words, name)

    def is_register(self, words: Words, after: Span) -> bool:
        if not words.rest:
            return False
        word = words.peek()
        return word.name in self.registers or register_in(word.text, after.text) is not None

    def other(self, words: Words, name: Span) -> Iterator[Keyword]:
        """A broken instruction is kept in one piece, for one error."""
        is_broken = is_prefix(name.text) or needs_register(name.text)
        if is_broken and name.name not in self.names and words.rest:
            name = as_one(name, words.take())
        yield Keyword("WORD", name)


class KeyboardPass(KeywordPass):
    """For a line of keys. What is no whole instruction is pressed key by key, as on the device."""

    def address(self, words: Words) -> Iterator[Keyword]:
        """So `GTO 2 5` goes to step 25."""
        word = words.peek()
        address = None if is_keyword(word.text) else address_of(word.text)
        address = letter_address(word.text) if address is None else address
        if word.name in self.names:
            yield Keyword("ADDRESS", words.take())
        elif address is not None and "F" not in f"{address:02X}":
            yield Keyword("ADDRESS", words.take(), (address,))

    def other(self, words: Words, name: Span) -> Iterator[Keyword]:
        keys = BARE_KEYS.get(fold(name.text.replace(" ", "")))
        yield Keyword("KEY", name, keys) if keys else Keyword("WORD", name)
