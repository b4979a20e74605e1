"""Lines of keys: the syntax of the REPL, `--keys` and `.press`."""

from ..errors import CalcError, did_you_mean, quoted
from ..machine.instructions import takes_address
from ..machine.keyboard import AFTER_F, AFTER_K, KEY_F, KEY_K, PLAIN, takes_register
from ..machine.state import ADDRESS
from .program import Program
from .spelling import KNOWN_NAMES, OPCODES, address_of, fold, match, number_opcodes, unescape

KEY_NAMES = [*"0123456789.", "CHS", "EE", "CX", "ENTER", *"+-*/", "SWAP"]
KEY_NAMES += ["RS", "GTO", "RTN", "GSB", "STO", "SST", "RCL", "BST", "K", "F"]


def keys_of(op: int) -> list[int] | None:
    """None for an opcode that no key gives."""
    stem, register = (op & 0xF0, [op & 15]) if takes_register(op) else (op, [])
    for prefix, table in (([], PLAIN), ([KEY_F], AFTER_F), ([KEY_K], AFTER_K)):
        if stem in table and register != [15]:
            return [*prefix, table.index(stem), *register]
    return None


_LEGENDS = {"ШГ→": "SST", "→ШГ": "SST", "ШГ←": "BST", "←ШГ": "BST", "CF": "F CX"}
_LEGENDS |= {"ПРГ": "F EE", "PRG": "F EE", "АВТ": "F CHS", "AUTO": "F CHS"}
_LEGENDS |= {"F" + legend: keys for legend, keys in _LEGENDS.items() if keys.startswith("F")}
_WORDS = {name: keys_of(op & 0xF0) or [] for name, op in OPCODES.items() if takes_register(op)}
_WORDS = {name: keys[:-1] for name, keys in _WORDS.items()}  # STO alone waits for its register
_WORDS |= {fold(name): [key] for key, name in enumerate(KEY_NAMES)}
_WORDS |= {fold(word): list(map(KEY_NAMES.index, keys.split())) for word, keys in _LEGENDS.items()}


class UnknownWordError(CalcError):
    def __init__(self, word: str) -> None:
        self.word = word
        self.hint = did_you_mean(word, KEY_NAMES + KNOWN_NAMES)
        super().__init__(f"{quoted(word)} is not a key, a number or an instruction")

    def __str__(self) -> str:
        return "; ".join(filter(None, [self.args[0], self.hint]))


def parse_keys(line: str, program: Program) -> list[int]:
    """The program gives meaning to labels and register names."""
    words = [word for row in unescape(line).splitlines() for word in row.split(";")[0].split()]
    keys: list[int] = []
    at, jump = 0, False
    while at < len(words):
        word, found = words[at], match(words, at, program.registers)
        label = program.labels.get(word.casefold())
        address = ADDRESS[label] if label is not None else None if found else address_of(word)
        if jump and address is not None and "F" not in f"{address:02X}":
            keys += divmod(address, 16)
            found = None
        elif found:
            keys += keys_of(found[0]) or []
        elif pressed := _WORDS.get(fold(word)) or number_opcodes(word):
            keys += pressed
        else:
            raise UnknownWordError(word)
        at, jump = (at + found[1], takes_address(found[0])) if found else (at + 1, False)
    return keys


def spell(keys: list[int]) -> str:
    return " ".join(KEY_NAMES[key] for key in keys)
