"""A Program as text. Every format but `keys` reads back to the same bytes."""

from collections.abc import Callable

from ..asm.disassembler import disassemble
from ..asm.keys import parse_keys
from ..asm.program import ANGLES, Program, SetupAction, instructions
from ..asm.registers import STACK
from ..asm.spelling import address_of, is_keyword, name_of
from ..asm.tree import Item, placed
from ..digits import exact, short, value
from ..language import tr
from ..machine.keyboard import KEY_K, opcode_for
from ..machine.models import ADDRESS, MK61
from ..machine.number import HEX, normalised
from ..machine.opcodes import ACOS, ASIN, ATAN, COS, DIGIT_CODES, SIN, STO, TAN
from .addresses import Addresses, addresses_in
from .keying import CLEAR_STACK, keys_for_number, to_keys
from .script import ANGLE_KEYS


def to_hex(program: Program) -> str:
    code = program.code
    return "\n".join(code[at : at + 10].hex(" ").upper() for at in range(0, len(code), 10))


def number_text(number: int) -> str:
    """Short if that says all of it, and otherwise every digit."""
    is_ordinary = not number & HEX and normalised(number) == number
    return short(number) if is_ordinary else f'"{exact(number)}"'


def directives(program: Program, addresses: dict[int, str] | None = None) -> list[str]:
    """`addresses` has the label of each register that is preset with one."""
    lines = [f".model {program.model.name}"] if program.model != MK61 else []
    if program.game:
        remark = "" if program.checks_guesses else " ; allow invalid"
        lines.append(f".game {program.game} {program.seed_label}".rstrip() + remark)
    if program.speed:
        lines.append(f".speed {program.speed:g}")
    lines += [f".reg {name} = {index:X}" for name, index in program.registers.items()]
    lines += [f".array {name} = {each[0]:X}..{each[-1]:X}" for name, each in program.arrays.items()]
    lines += [f".keep {label}" for label in program.kept_labels]
    values = {index: number_text(number) for index, number in program.presets.items()}
    return lines + [
        f".set R{index:X} = {text}" for index, text in (values | (addresses or {})).items()
    ]


def label_names(program: Program, addresses: Addresses) -> dict[int, str]:
    """For each step that needs one: its own, or one made from its address."""
    listed = list(instructions(program.code))
    targets = {address for _, _, address in listed}
    as_numbers = {*addresses.presets.values(), *addresses.typed.values()}
    # A label that reads as an address or an instruction could capture one.
    own = {
        step: name
        for name, step in program.labels.items()
        if address_of(name) is None and not is_keyword(name)
    }
    # `verify` looks for `random` by that name.
    for name in {program.seed_label, "random", *program.kept_labels} & program.labels.keys():
        own[program.labels[name]] = name
    names = {}
    for step, _, _ in listed:
        if step in own or step == 0 or step in as_numbers or ADDRESS[step] in targets:
            made = f"at{step:02}" if step else "start"
            names[step] = own.get(step, f"{made}_" if made in program.labels else made)
    return names


def source_line(item: Item, text: str, remark: str) -> str:
    label = "".join(f"{label}:" for label in item.labels)
    return f"{label:9} {text:20} ; {remark}"


def to_source(program: Program) -> str:
    """Each address is a label or else is fixed by `.at`, so that no edit breaks it in silence."""
    addresses = addresses_in(program)
    names = label_names(program, addresses)
    typed = {
        at: step
        for at, step in addresses.typed.items()
        if at + 1 not in names and not is_keyword(names[step])
    }
    fixed = addresses.fixed | {step for at, step in addresses.typed.items() if at not in typed}
    lines = directives(
        program, {register: names[step] for register, step in addresses.presets.items()}
    )
    items = disassemble(
        program.code, {name: step for step, name in names.items()}, program.registers
    )
    for step, first, text in joined_digits(items, {*fixed, *typed}):
        remark = f"{ADDRESS[step]:02X}" + (" ; allow array" if step in program.free_steps else "")
        lines += fixing(step, fixed)
        lines.append(source_line(first, names[typed[step]] if step in typed else text, remark))
    return "\n".join(lines + fixing(len(program.code), fixed))


def joined_digits(items: list[Item], starts: set[int]) -> list[tuple[int, Item, str]]:
    rows: list[tuple[int, Item, str]] = []
    for step, item in placed(items):
        goes_on = rows and item.op in DIGIT_CODES and rows[-1][2].isdigit()
        if goes_on and not item.labels and step not in starts:
            rows[-1] = (*rows[-1][:2], rows[-1][2] + item.text)
        else:
            rows.append((step, item, str(item)))
    return rows


def fixing(step: int, fixed: set[int]) -> list[str]:
    if step not in fixed or step >= len(ADDRESS):
        return []
    remark = tr("a jump counts on an address that is no label, so the steps above must not move")
    return [f"{f'.at {ADDRESS[step]:02X}':30} ; {remark}"]


def to_table(program: Program) -> str:
    lines = [f"R{index:X}= {number_text(number)}" for index, number in program.presets.items()]
    lines += [" Шаг | Код | Команда", "-----+-----+---------"]
    for step, item in placed(disassemble(program.code, {}, {}, legend=True)):
        name = name_of(item.code[0], legend=True) or f"{item.code[0]:02X}"
        lines.append(f"  {ADDRESS[step]:02X} |  {item.code[0]:02X} | {name}")
        if item.target is not None:
            lines.append(f"  {ADDRESS[step + 1]:02X} |  {item.target:02X} | {item.target:02X}")
    return "\n".join(lines)


def reads_the_switch(program: Program) -> bool:
    codes = {*program.code, *(code for action in program.setup for code in action.data)}
    codes |= {action.target for action in program.setup if action.kind == "key"}
    return bool({SIN, COS, TAN, ASIN, ACOS, ATAN} & codes)


def board_note(program: Program) -> str:
    """For whoever gets a script that moves the switch."""
    if not reads_the_switch(program):
        return ""
    return tr("kbd E, 4 and 9 set the angle on MINI boards; on a CLASSIC, write 20, 1E and 1F")


def to_m61(program: Program) -> str:
    """The replica starts in degrees, and a `hin` leaves the rest of its memory as it was.

    The switch has other keys on other boards, so it is moved only for a program that reads it.
    """
    setup = [each for each in program.setup if each.kind != "angle" or reads_the_switch(program)]
    lines = [line for action in setup for line in script_lines(action, program)]
    if reads_the_switch(program) and not any(action.kind == "angle" for action in setup):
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
