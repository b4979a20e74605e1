"""A Program as text. Every format but `keys` reads back to the same bytes."""

from collections.abc import Callable

from ..asm.disassembler import disassemble
from ..asm.keys import parse_keys
from ..asm.program import ANGLES, Program, SetupAction, instructions
from ..asm.registers import STACK
from ..asm.spelling import address_of, name_of, opcode_named
from ..asm.tree import Item, placed
from ..digits import exact, short, value
from ..machine.keyboard import KEY_K, opcode_for
from ..machine.models import ADDRESS, MK61
from ..machine.number import HEX, normalised
from ..machine.opcodes import DIGIT_CODES, STO
from .keying import CLEAR_STACK, keys_for_number, to_keys
from .script import ANGLE_KEYS


def to_hex(program: Program) -> str:
    code = program.code
    return "\n".join(code[at : at + 10].hex(" ").upper() for at in range(0, len(code), 10))


def number_text(number: int) -> str:
    """Short if that says all of it, and otherwise every digit."""
    is_ordinary = not number & HEX and normalised(number) == number
    return short(number) if is_ordinary else f'"{exact(number)}"'


def directives(program: Program) -> list[str]:
    lines = [f".model {program.model.name}"] if program.model != MK61 else []
    if program.game:
        lines.append(f".game {program.game} {program.seed_label}".rstrip())
    if program.speed:
        lines.append(f".speed {program.speed:g}")
    lines += [f".reg {name} = {index:X}" for name, index in program.registers.items()]
    presets = program.presets.items()
    return lines + [f".set R{index:X} = {number_text(number)}" for index, number in presets]


def label_names(program: Program) -> dict[int, str]:
    """For each step that needs one: its own, or one made from its address."""
    listed = list(instructions(program.code))
    targets = {address for _, _, address in listed}
    # A label that reads as an address or an instruction could capture one.
    own = {
        step: name
        for name, step in program.labels.items()
        if address_of(name) is None and opcode_named(name) is None
    }
    if program.seed_label:
        own[program.labels[program.seed_label]] = program.seed_label
    if "random" in program.labels:  # `verify` looks for it by this name
        own[program.labels["random"]] = "random"
    names = {}
    for step, _, _ in listed:
        if step in own or step == 0 or ADDRESS[step] in targets:
            made = f"at{step:02}" if step else "start"
            names[step] = own.get(step, f"{made}_" if made in program.labels else made)
    return names


def source_line(item: Item, text: str, remark: str) -> str:
    label = "".join(f"{label}:" for label in item.labels)
    return f"{label:9} {text:20} ; {remark}"


def to_source(program: Program) -> str:
    labels = {name: step for step, name in label_names(program).items()}
    rows: list[tuple[Item, str, str]] = []
    for step, item in placed(disassemble(program.code, labels, program.registers)):
        if rows and item.op in DIGIT_CODES and rows[-1][1].isdigit() and not item.labels:
            first, digits, address = rows.pop()
            rows.append((first, digits + item.text, address))
        else:
            rows.append((item, str(item), f"{ADDRESS[step]:02X}"))
    return "\n".join(directives(program) + [source_line(*row) for row in rows])


def to_table(program: Program) -> str:
    lines = [f"R{index:X}= {number_text(number)}" for index, number in program.presets.items()]
    lines += [" Шаг | Код | Команда", "-----+-----+---------"]
    for step, item in placed(disassemble(program.code, {}, {}, legend=True)):
        name = name_of(item.code[0], legend=True) or f"{item.code[0]:02X}"
        lines.append(f"  {ADDRESS[step]:02X} |  {item.code[0]:02X} | {name}")
        if item.target is not None:
            lines.append(f"  {ADDRESS[step + 1]:02X} |  {item.target:02X} | {item.target:02X}")
    return "\n".join(lines)


def to_m61(program: Program) -> str:
    """The replica starts in degrees, and a `hin` leaves the rest of its memory as it was."""
    lines = [line for action in program.setup for line in script_lines(action, program)]
    if not any(action.kind == "angle" for action in program.setup):
        lines.insert(0, f"kbd {ANGLE_KEYS[ANGLES.index('rad')]}")
    length = len(program.code)
    lines += hin_lines(length, bytes(program.model.steps - length))
    return "\n".join([*lines, *hin_lines(0, program.code), "run"])


def hin_lines(step: int, data: bytes) -> list[str]:
    rows = range(0, len(data), 24)
    return [f"hin {step + at:04} {data[at : at + 24].hex().upper()}" for at in rows]


def script_lines(action: SetupAction, program: Program) -> list[str]:
    if action.kind == "write":
        return hin_lines(action.target, action.data)
    if action.kind == "poke":
        return [f"poke {STACK[action.target]} {short(action.number)}"]
    if action.kind == "set" and value(action.number) is not None:
        return [f"R{action.target:X}= {short(action.number)}"]
    if action.kind == "set":  # the replica reads only decimal numbers, so key it
        keys = keys_for_number(action.number, program, action.target)
        codes = [*keyed_opcodes(keys), STO + action.target, *keyed_opcodes(CLEAR_STACK)]
        return [f"cmd {code:02X}" for code in codes]
    if action.kind == "angle":
        return [f"kbd {ANGLE_KEYS[action.target]}"]
    return [f"cmd {action.target:02X}" if action.kind == "key" else "run"]


def keyed_opcodes(line: str) -> list[int]:
    """For keys that take no register and no address."""
    keys = parse_keys(line)
    return [
        opcode_for(before if before >= KEY_K else 0, key)
        for before, key in zip([0, *keys], keys, strict=False)
        if key < KEY_K
    ]


WRITERS: dict[str, Callable[[Program], str]] = {
    "hex": to_hex,
    "source": to_source,
    "table": to_table,
    "keys": to_keys,
    "m61": to_m61,
}
