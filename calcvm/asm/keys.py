"""Lines of keys: the syntax of the REPL, `--keys` and `.press`."""

from functools import lru_cache

from ..errors import CalcError, did_you_mean, quoted
from ..language import in_russian, tr
from ..machine.keyboard import AFTER_F, AFTER_K, KEY_F, KEY_K, PLAIN
from ..machine.models import MK61
from ..machine.opcodes import TABLE, TAKES_ADDRESS, TAKES_REGISTER, register_digit
from .program import Program
from .spelling import (
    KNOWN_NAMES,
    OPCODES,
    address_of,
    fold,
    match,
    needs_register,
    number_opcodes,
    unescape,
)
from .symbolic import address_at
from .syntax import parse_typed

KEY_NAMES = [*"0123456789.", "CHS", "EE", "CX", "ENTER", *"+-*/", "SWAP"]
KEY_NAMES += ["RS", "GTO", "RTN", "GSB", "STO", "SST", "RCL", "BST", "K", "F"]
KEY_LEGENDS = [*"0123456789.", "/−/", "ВП", "Сx", "В↑", *"+−×÷↔"]
KEY_LEGENDS += ["С/П", "БП", "В/О", "ПП", "x→П", "ШГ→", "П→x", "←ШГ", "К", "F"]
_LEGEND_OF = dict(zip(KEY_NAMES, KEY_LEGENDS, strict=True))


def keys_of(code: int) -> list[int] | None:
    """None for an opcode that no key gives."""
    stem = TABLE[code].code
    register = [register_digit(code)] if TAKES_REGISTER[code] else []
    for prefix, table in (([], PLAIN), ([KEY_F], AFTER_F), ([KEY_K], AFTER_K)):
        if stem in table and register_digit(code) < MK61.registers:
            return [*prefix, table.index(stem), *register]
    return None


_OTHER_NAMES = {"ШГ→": "SST", "→ШГ": "SST", "ШГ←": "BST", "←ШГ": "BST", "CF": "F CX"}
_OTHER_NAMES |= {"ПРГ": "F EE", "PRG": "F EE", "АВТ": "F CHS", "AUTO": "F CHS"}
_OTHER_NAMES |= {"F" + name: keys for name, keys in _OTHER_NAMES.items() if keys.startswith("F")}
# STO alone waits for its register.
_WORDS = {
    name: (keys_of(code) or [])[:-1] for name, code in OPCODES.items() if TAKES_REGISTER[code]
}
_WORDS |= {fold(name): [key] for key, name in enumerate(KEY_NAMES)}
_WORDS |= {fold(name): [*map(KEY_NAMES.index, keys.split())] for name, keys in _OTHER_NAMES.items()}


class UnknownWordError(CalcError):
    def __init__(self, word: str) -> None:
        message = tr("{word} is not a key, a number or an instruction", word=quoted(word))
        super().__init__(message, did_you_mean(word, KEY_NAMES + KNOWN_NAMES))
        self.word = word


def parse_keys(line: str, program: Program) -> list[int]:
    """The program gives meaning to its labels, constants and register names."""
    words = []
    for row in unescape(line).splitlines():
        first, *rest = clauses_of(row)
        following = [word for clause in rest for word in without_commas(clause, program)]
        known = [word for word in following if is_known(word, program)]
        # After `1 П1;` come more keys or a remark. A slip among keys must not make them a remark.
        words += without_commas(first, program)
        words += following if len(known) * 2 > len(following) else []
    return keys_of_words(words, program)


@lru_cache(maxsize=1024)
def clauses_of(row: str) -> list[list[str]]:
    clauses: list[list[str]] = [[]]
    for word in parse_typed(row, "keys", "2 ENTER 3 +"):
        if word.kind == "SEPARATOR":
            clauses.append([])
        else:
            clauses[-1].append(word.text)
    return clauses


def is_known(word: str, program: Program) -> bool:
    name = word.casefold()
    own = name in program.labels or name in program.constants or name in program.registers
    builtin = fold(word) in _WORDS or match([word], 0, {}) or number_opcodes(word)
    return bool(own or builtin or match(["STO", word], 0, {}) or address_of(word) is not None)


def without_commas(words: list[str], program: Program) -> list[str]:
    """A comma is the point where it can be, as in 2,5. Elsewhere it only separates: В/О, С/П."""
    result: list[str] = []
    for word in words:
        if "," in word[1:] and (wants_operand(result) or not is_known(word, program)):
            parts = [part for part in word.split(",") if part]
            if all(is_known(part, program) for part in parts):
                result += parts
                continue
        result.append(word)
    return result


def wants_operand(words: list[str]) -> bool:
    last = match(words, len(words) - 1, {}) if words else None
    return TAKES_ADDRESS[last[0]] if last else bool(words) and needs_register(words[-1])


def keys_of_words(words: list[str], program: Program) -> list[int]:
    keys: list[int] = []
    at, after_jump = 0, False
    while at < len(words):
        word, found = words[at], match(words, at, program.registers)
        label = program.labels.get(word.casefold())
        address = address_at(label) if label is not None else None if found else address_of(word)
        if after_jump and address is not None and "F" not in f"{address:02X}":
            keys += divmod(address, 16)
            found = None
        elif pressed := keys_of(found[0]) if found else keys_of_word(word, program):
            keys += pressed
        else:
            raise UnknownWordError(word)
        at, after_jump = (at + found[1], TAKES_ADDRESS[found[0]]) if found else (at + 1, False)
    return keys


def keys_of_word(word: str, program: Program) -> list[int] | None:
    """A key's name; or a number, which may be a constant or a label's address."""
    name = word.casefold()
    is_label = name in program.labels and not name.isdigit()
    number = str(program.labels[name]) if is_label else program.constants.get(name, word)
    return _WORDS.get(fold(word)) or number_opcodes(number)


def spell(keys: list[int]) -> str:
    return " ".join(KEY_NAMES[key] for key in keys)


def as_shown(keys: str) -> str:
    """In Russian, keys go by their legends: the device has no key marked RTN."""
    if not in_russian():
        return keys
    keys = keys.replace("F EE", "F ПРГ").replace("F CHS", "F АВТ")
    return " ".join(_LEGEND_OF.get(word, word) for word in keys.split(" "))
