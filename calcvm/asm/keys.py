"""Lines of keys: the prompt, `--keys` and `.press`."""

from functools import lru_cache

from ..errors import CalcError, did_you_mean, quoted
from ..language import in_russian, tr
from .parser import lines_of, parse_clauses
from .program import Program
from .semicolons import clauses_of
from .spelling import KEY_LEGENDS, KEY_NAMES, KNOWN_NAMES, keys_of, number_opcodes, register_in
from .tree import Address, Item, Name, Operation, address_at

_LEGEND_OF = dict(zip(KEY_NAMES, KEY_LEGENDS, strict=True))
_NAMELESS = Program()


class UnknownWordError(CalcError):
    def __init__(self, item: Item) -> None:
        message = tr("{word} is not a key, a number or an instruction", word=quoted(item.text))
        super().__init__(message, did_you_mean(item.text, KEY_NAMES + KNOWN_NAMES))
        self.word = item.text


def parse_keys(line: str, program: Program = _NAMELESS) -> list[int]:
    """The program gives meaning to its labels, constants and register names."""
    labels, registers = tuple(program.labels.items()), tuple(program.registers.items())
    return list(keys_in(line, labels, registers, tuple(program.constants.items())))


@lru_cache(maxsize=1024)  # a game presses the same few lines again and again
def keys_in(
    text: str,
    labels: tuple[tuple[str, int], ...],
    registers: tuple[tuple[str, int], ...],
    constants: tuple[tuple[str, str], ...],
) -> tuple[int, ...]:
    program = Program(labels=dict(labels), registers=dict(registers), constants=dict(constants))
    return tuple(key for item in items_in(text, program) for key in keys_for(item, program))


def items_in(text: str, program: Program) -> list[Item]:
    names = {*program.labels, *program.registers, *program.constants}
    clauses = (clause for line in lines_of(text, "") for clause in clauses_of(line, names))
    return parse_clauses(clauses, program.labels, program.registers)


def keys_for(item: Item, program: Program) -> list[int]:
    keys: list[int] | None = list(item.code)
    if isinstance(item, Operation):
        keys = keys_of(item.op + register_of(item, program))
    elif isinstance(item, Address) and item.target is not None:
        target = item.target
        keys = [
            *divmod(address_at(program.labels[target]) if isinstance(target, str) else target, 16)
        ]
    elif isinstance(item, Name):
        name = item.text.casefold()
        keys = number_opcodes(str(program.labels.get(name, program.constants.get(name, ""))))
    if not keys:
        raise UnknownWordError(item)
    return keys


def register_of(item: Operation, program: Program) -> int:
    """What its operand adds to its opcode."""
    if item.operand is None:
        return 0
    if item.operand.name in program.registers:
        return program.registers[item.operand.name]
    return register_in(item.operand.text, item.text.rpartition(" ")[0]) or 0


def spell(keys: list[int]) -> str:
    return " ".join(KEY_NAMES[key] for key in keys)


def as_shown(keys: str) -> str:
    """In Russian, keys go by their legends: the device has no key marked RTN."""
    if not in_russian():
        return keys
    keys = keys.replace("F EE", "F ПРГ").replace("F CHS", "F АВТ")
    return " ".join(_LEGEND_OF.get(word, word) for word in keys.split(" "))
