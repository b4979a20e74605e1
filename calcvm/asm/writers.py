"""A Program as text. Every format but `keys` reads back to the same bytes."""

from collections.abc import Callable

from ..errors import CalcError
from ..machine.instructions import takes_address
from ..machine.keyboard import KEY_GTO, KEY_SST
from ..machine.state import ADDRESS, STEPS
from .keys import keys_of, spell
from .program import Action, Program, instructions
from .script import ANGLE_KEYS
from .spelling import address_of, name_of


def to_hex(program: Program) -> str:
    code = program.code
    return "\n".join(code[at : at + 10].hex(" ").upper() for at in range(0, len(code), 10))


def instruction_text(program: Program, op: int, address: int | None) -> str:
    name = name_of(op, registers=program.registers)
    if name is None or (takes_address(op) and address is None):
        return f".byte {op:02X}"
    if address is None:
        return name
    labels = (label for label, step in program.labels.items() if ADDRESS[step] == address)
    return f"{name} {next(labels, f'{address:02X}')}"


def to_source(program: Program) -> str:
    listed = list(instructions(program.code))
    targets = {address for _, _, address in listed}
    # A label that reads as an address would capture a jump to that address.
    own = {step: name for name, step in program.labels.items() if address_of(name) is None}
    names = {}
    for step, _, _ in listed:
        if step in own or step == 0 or ADDRESS[step] in targets:
            made = f"at{step:02}" if step else "start"
            names[step] = own.get(step, made + "_" * (made in program.labels))
    named = Program(
        labels={name: step for step, name in names.items()}, registers=program.registers
    )
    rows: list[list[str]] = []
    for step, op, address in listed:
        text = instruction_text(named, op, address)
        if rows and op < 10 and rows[-1][1].isdigit() and step not in names:
            rows[-1][1] += text
        else:
            rows.append([f"{names[step]}:" if step in names else "", text, f"{ADDRESS[step]:02X}"])
    lines = [f".reg {name} = {index:X}" for name, index in program.registers.items()]
    return "\n".join(lines + [f"{label:9} {text:20} ; {step}" for label, text, step in rows])


def to_table(program: Program) -> str:
    lines = [" Шаг | Код | Команда", "-----+-----+---------"]
    for step, op, address in instructions(program.code):
        lines.append(f"  {ADDRESS[step]:02X} |  {op:02X} | {name_of(op, True) or f'{op:02X}'}")
        if address is not None:
            lines.append(f"  {ADDRESS[step + 1]:02X} |  {address:02X} | {address:02X}")
    return "\n".join(lines)


def to_keys(program: Program) -> str:
    """A byte like 2B has no key, but can be left behind as the address of a GTO."""
    code = program.code
    if code and keys_of(code[0]) is None:  # its GTO goes in the last step, to be keyed over
        code = code.ljust(STEPS, b"\0")
    addresses = {step + 1 for step, _, address in instructions(code) if address is not None}
    keys = [
        list(divmod(byte, 16)) if step in addresses and byte != 0x0F else keys_of(byte)
        for step, byte in enumerate(code)
    ]
    odd = [step for step, entry in enumerate(keys) if entry is None]
    impossible = [step for step, byte in enumerate(code) if byte != 0x0F and "F" in f"{byte:02X}"]
    if impossible or len(odd) == STEPS:
        named = ", ".join(
            f"{code[step]:02X} at step {ADDRESS[step]:02X}" for step in impossible or odd
        )
        raise CalcError(f"no keys can enter the byte {named}")
    # Each GTO spoils the step before, so work backwards from a step that has keys.
    anchor = next((step for step, entry in enumerate(keys) if entry), 0)
    lines = []
    for step in sorted(odd, key=lambda step: (anchor - step) % STEPS):
        before, byte = divmod(ADDRESS[(step - 1) % STEPS], 16), divmod(code[step], 16)
        lines.append(f"{spell([KEY_GTO, *before])} F EE {spell([KEY_GTO, *byte])} F CHS")
    cells = [spell(entry or [KEY_SST]) for entry in keys]
    rows = ["   ".join(cells[at : at + 10]) for at in range(0, len(cells), 10)]
    return "\n".join([*lines, "RTN F EE", *rows, "F CHS RTN"])


def to_m61(program: Program) -> str:
    lines = [script_line(action) for action in program.setup]
    return "\n".join([*lines, hin_lines(0, program.code), "run"])


def hin_lines(step: int, data: bytes) -> str:
    rows = range(0, len(data), 24)
    return "\n".join(f"hin {step + at:04} {data[at : at + 24].hex().upper()}" for at in rows)


def script_line(action: Action) -> str:
    if action.kind == "write":
        return hin_lines(action.target, action.data)
    if action.kind == "set":
        parts = "".join("0123456789.-e"[key] for key in action.data).split("e")
        number = "e".join("-" + part[:-1] if part.endswith("-") else part for part in parts)
        return f"R{action.target:X}= {number}"
    if action.kind == "angle":
        return f"kbd {ANGLE_KEYS[action.target]}"
    return f"cmd {action.target:02X}" if action.kind == "key" else "run"


WRITERS: dict[str, Callable[[Program], str]] = {
    "hex": to_hex,
    "source": to_source,
    "table": to_table,
    "keys": to_keys,
    "m61": to_m61,
}
