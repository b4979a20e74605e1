"""Read and write lines of keys, as given at the prompt, in `--keys` and in `.press`.

A line is read in four stages: clauses.py splits it and drops its remark, printed.py rewrites the
notation of print, the grammar parses each clause into items, and each item then gives its keys.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ..errors import MAX_QUOTED_LINE, CalcError, did_you_mean, quoted
from ..files import check_size
from ..language import current_language, in_russian, tr
from .clauses import split_key_line
from .key_numbers import number_warnings
from .parser import parse_key_clauses, split_into_lines
from .printed import to_plain_keys
from .program import Program
from .prose import Names
from .spelling import (
    KEY_LEGENDS,
    KEY_NAMES,
    KNOWN_NAMES,
    keys_for_opcode,
    number_opcodes,
    operand_register,
    split_off_last_word,
)
from .tree import Address, Item, Name, Number, Operation, Span, address_at

_LEGEND_BY_NAME = dict(zip(KEY_NAMES, KEY_LEGENDS, strict=True))
_EMPTY_PROGRAM = Program()
DIGIT_WITH_NO_KEY = 0xF
# The usual line of a game or a script, such as `11223 RS`. A digit's key has that digit's number.
_NUMBER_THEN_PLAIN_KEYS = re.compile("(?P<number>[0-9]{1,8}) (?P<keys>(RS|RTN|GTO)( [A-Z0-9]+)*)")


class UnknownWordError(CalcError):
    """A line of keys has a word that stands for no keys. `word` is its text."""

    def __init__(self, item: Item) -> None:
        """Make the message for the item's text, with the closest key name as a hint."""
        message = tr("{word} is not a key, a number or an instruction", word=quoted(item.text))
        super().__init__(message, did_you_mean(item.text, KEY_NAMES + KNOWN_NAMES))
        self.word = item.text


class WordsAmongStoresError(CalcError):
    """After a `;` come words that would be a remark, were it not for a store that follows."""

    def __init__(self, clause: str) -> None:
        message = tr(
            "{clause} has a word that is not a key; a store follows, so it is not a remark",
            clause=quoted(clause, limit=MAX_QUOTED_LINE),
        )
        super().__init__(message, tr("put a number in place of the words, or # before a remark"))


class KeyLine(NamedTuple):
    """What a line of keys presses, and the warnings about whatever may not be as it was meant."""

    keys: tuple[int, ...]
    warnings: tuple[str, ...]


def parse_keys(line: str, program: Program = _EMPTY_PROGRAM) -> list[int]:
    """Return the key numbers that `read_key_line` gives, for a caller that needs no warnings."""
    return list(read_key_line(line, program).keys)


def read_key_line(line: str, program: Program = _EMPTY_PROGRAM) -> KeyLine:
    """Return the numbers of the keys that a line such as `12 STO 5 RS` presses, and its warnings.

    The line may use the program's labels, constants and register names. Raise UnknownWordError
    for a word that stands for no keys, and another CalcError for words in place of a number.
    """
    if plain := _NUMBER_THEN_PLAIN_KEYS.fullmatch(line):
        rest = read_key_line(plain["keys"], program)  # which is cached, whatever the number
        return KeyLine((*map(int, plain["number"]), *rest.keys), rest.warnings)
    labels = tuple(program.labels.items())
    registers = tuple(program.registers.items())
    constants = tuple(program.constants.items())
    return _read_key_line_cached(line, labels, registers, constants, current_language())


@lru_cache(maxsize=1024)  # a game presses the same few lines again and again
def _read_key_line_cached(
    line: str,
    labels: tuple[tuple[str, int], ...],
    registers: tuple[tuple[str, int], ...],
    constants: tuple[tuple[str, str], ...],
    language: str,
) -> KeyLine:
    """Read a line, given a program's names as hashable pairs and the language of the warnings."""
    check_size(line, tr("the line"))
    program = Program(labels=dict(labels), registers=dict(registers), constants=dict(constants))
    warnings: list[str] = []
    items = parse_key_items(line, program, warnings)
    items = [name_as_number(item, program) if isinstance(item, Name) else item for item in items]
    keys = []
    for item in items:
        keys += keys_for_item(item, program)
    return KeyLine(tuple(keys), (*warnings, *number_warnings(items)))


def name_as_number(name: Name, program: Program) -> Number:
    """Return the number that a label or a constant types, or raise UnknownWordError."""
    keys = keys_for_name(name.text.casefold(), program)
    if not keys:
        raise UnknownWordError(name)
    return Number(tuple(keys), name.text, name.place)


def parse_key_items(text: str, program: Program, warnings: list[str]) -> list[Item]:
    """Parse one or more lines of keys into items, leaving the program's names unresolved.

    Warnings about remarks and the notation of print are appended to `warnings`.
    """
    names = names_of(program)
    clauses = []
    for line in split_into_lines(text, ""):
        split_line = split_key_line(line.text, names)
        if split_line.words_before_store:
            raise WordsAmongStoresError(split_line.words_before_store)
        for clause in split_line.clauses:
            plain = to_plain_keys(clause, names)
            clauses.append(Span(plain.text))
            warnings += plain.warnings
        warnings += split_line.warnings
    return parse_key_clauses(clauses, program.labels, program.registers)


def names_of(program: Program) -> Names:
    """Return the names that a line of keys may take from this program."""
    return Names({*program.labels, *program.constants}, program.registers)


def keys_for_item(item: Item, program: Program) -> list[int]:
    """Return the numbers of the keys that press one item, or raise UnknownWordError."""
    keys: list[int] | None
    if isinstance(item, Operation):
        keys = keys_for_opcode(full_opcode(item, program))
    elif isinstance(item, Address) and item.target is not None:
        keys = keys_for_address(item.target, program)
    else:  # a number or bare keys, whose code is already key numbers
        keys = list(item.code)
    if not keys:
        raise UnknownWordError(item)
    return keys


def keys_for_address(target: str | int, program: Program) -> list[int]:
    """Return the two keys that enter a jump's address, given as a label or as the byte itself."""
    address = address_at(program.labels[target]) if isinstance(target, str) else target
    high_digit, low_digit = divmod(address, 16)
    if DIGIT_WITH_NO_KEY in (high_digit, low_digit):
        raise CalcError(tr("no keys give the address {address:02X}", address=address))
    return [high_digit, low_digit]  # a digit's key has that digit as its number


def keys_for_name(name: str, program: Program) -> list[int] | None:
    """Return the keys that type a label's step or a constant's value, or None if it is neither."""
    if name in program.labels:
        return number_opcodes(str(program.labels[name]))
    return keys_for_constant(name, program)


def keys_for_constant(name: str, program: Program) -> list[int] | None:
    """Return the keys that type a constant's value, or None if the program has no such constant."""
    if name not in program.constants:
        return None
    return number_opcodes(program.constants[name])


def full_opcode(item: Operation, program: Program) -> int:
    """Return the operation's opcode, plus the index of its register if that is a separate word.

    The word may be a name from `.reg`, as in `STO total`, or a standard one, as in `STO 5`.
    A word that is neither adds nothing.
    """
    register_word = item.operand
    if register_word is None:
        return item.op
    register_index = program.registers.get(register_word.name)
    if register_index is None:
        instruction_name, _ = split_off_last_word(item.text)  # "K STO" of "K STO 5"
        register_index = operand_register(register_word.text, instruction_name)
    if register_index is None:
        return item.op
    return item.op + register_index


def spell_keys(keys: list[int]) -> str:
    """Return key numbers as a line of our key names, such as "1 2 RS"."""
    return " ".join(KEY_NAMES[key] for key in keys)


def localize_keys(keys: str) -> str:
    """Return a line of key names for a message: unchanged in English, as legends in Russian.

    The device has no key marked RTN, so a Russian reader is shown В/О.
    """
    if not in_russian():
        return keys
    # After F, these two keys have legends of their own.
    keys = keys.replace("F EE", "F ПРГ").replace("F CHS", "F АВТ")
    return " ".join(_LEGEND_BY_NAME.get(word, word) for word in keys.split(" "))
