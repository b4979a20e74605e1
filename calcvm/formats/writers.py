"""Writes a Program as text. Every format but `keys` reads back to the same bytes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from ..asm.disassembler import disassemble
from ..asm.fit import lacks_instruction
from ..asm.keys import parse_keys
from ..asm.program import ANGLES, Program, SetupAction, decode_instructions
from ..asm.registers import STACK_REGISTERS
from ..asm.spelling import is_keyword, name_of_opcode, parse_address_byte
from ..asm.tree import Byte, Item, Operation, with_steps
from ..digits import format_exact, format_short, to_decimal
from ..files import check_size, encode_text
from ..language import phrase, tr
from ..machine.keyboard import KEY_F, KEY_K, opcode_for
from ..machine.models import ADDRESS_AT, MK61, Model
from ..machine.number import HEX_FLAG, normalised
from ..machine.opcodes import ACOS, ASIN, ATAN, COS, DIGIT_CODES, SIN, STO, TAN
from .addresses import AddressUses, find_address_uses, pin_typed
from .comments import opening_comment
from .keying import CLEAR_STACK, keys_for_number, to_keys
from .pins import Pin, describe_step
from .script import ANGLE_KEYS

BYTES_PER_HEX_LINE = 10
BYTES_PER_HIN_LINE = 24
MAX_SCRIPT_BYTES = 1536  # the replica takes no longer file
NO_PREFIX = 0  # in place of KEY_F or KEY_K
TRIGONOMETRIC_OPCODES = {SIN, COS, TAN, ASIN, ACOS, ATAN}


# Bytes, and a magazine's table.


def to_hex(program: Program) -> str:
    """Return the program's bytes as upper-case hexadecimal pairs, ten to a line."""
    starts = range(0, len(program.code), BYTES_PER_HEX_LINE)
    rows = [program.code[start : start + BYTES_PER_HEX_LINE] for start in starts]
    return "\n".join(row.hex(" ").upper() for row in rows)


def to_table(program: Program) -> str:
    """Return the presets, and then a table with each step's address, opcode and Russian legend."""
    lines = [f"R{index:X}= {format_preset(number)}" for index, number in program.presets.items()]
    lines += [" Шаг | Код | Команда", "-----+-----+---------"]
    for step, item in with_steps(disassemble(program.code, {}, {}, legend=True)):
        opcode = item.code[0]
        legend = name_of_opcode(opcode, legend=True) or f"{opcode:02X}"
        lines.append(f"  {ADDRESS_AT[step]:02X} |  {opcode:02X} | {legend}")
        if item.target is not None:  # a jump's address has a row of its own
            lines.append(f"  {ADDRESS_AT[step + 1]:02X} |  {item.target:02X} | {item.target:02X}")
    return "\n".join(lines)


def format_preset(number: int) -> str:
    """Return a machine number in its short form, like `2.5`, if that loses nothing.

    A number that has the digits A-F or is not normalised is written in full, in double quotes.
    """
    has_hex_digits = bool(number & HEX_FLAG)
    is_normalised = normalised(number) == number
    if has_hex_digits or not is_normalised:
        return f'"{format_exact(number)}"'
    return format_short(number)


# Source.

STOP_ABOVE_SUBROUTINE = phrase(
    "Going on from this stop returns to step 01. If that is meant, hold the step with .at 01."
)


@dataclass
class CodeLine:
    """What one line of source holds: an instruction, or several digits joined into a number."""

    step: int
    labels: tuple[str, ...]
    text: str
    is_digits: bool = False  # digit keys, and not a jump's address that stands alone


def to_source(program: Program, mark_final_stops: bool = False) -> str:
    """Return the program as .calc source with labels, each line remarked with its address.

    Every jump address becomes a label. Where none can stand for it, an `.at` line pins the target
    to its step, so that no edit can break a jump unnoticed. Its remark names the cause.

    With `mark_final_stops`, a stop just above a subroutine gets a remark on what С/П would do
    there. It gets no pin, since most programs with subroutines end so, and are never continued.
    """
    addresses = find_address_uses(program)
    labels_by_step = choose_labels(program, addresses)
    typed_labels, pins = label_typed_addresses(addresses, labels_by_step)
    pinned_steps = {pin.step for pin in pins} | program.pinned_steps
    preset_labels = {register: labels_by_step[step] for register, step in addresses.presets.items()}
    steps_by_label = {label: step for step, label in labels_by_step.items()}
    items = disassemble(program.code, steps_by_label, program.registers)
    items = [as_byte_if_missing(item, program.model) for item in items]

    lines = directive_lines(program, preset_labels)
    labelled_steps = {program.labels[name] for name in labels_to_keep(program)}
    for line in lay_out_lines(items, {*pinned_steps, *typed_labels}, labelled_steps):
        text = typed_labels.get(line.step, line.text)
        remark = f"{ADDRESS_AT[line.step]:02X}"
        if line.step in program.allow_remarks:
            remark += f" ; {program.allow_remarks[line.step]}"
        lines += at_directive_if_pinned(line.step, pins, program)
        lines += further_label_lines(line.step, line.labels, program)
        lines.append(format_source_line(line.labels, text, remark))
        if mark_final_stops and line.step in addresses.stops_above_subroutines:
            lines.append(f"; {tr(STOP_ABOVE_SUBROUTINE)}")
    lines += at_directive_if_pinned(len(program.code), pins, program)
    lines += further_label_lines(len(program.code), (), program)
    return "\n".join(lines)


def as_byte_if_missing(item: Item, model: Model) -> Item:
    """Return the item, or a `.byte` in its place if it is an instruction that the model lacks."""
    if isinstance(item, Operation) and lacks_instruction(model, item.code[0]):
        return Byte(item.code, f".byte {item.code[0]:02X}", labels=item.labels)
    return item


def to_editable_source(program: Program) -> str:
    """Return the program as source for a person to edit: its description, its code, its tests.

    The final stops in the code are marked. Raise CalcError if it would be too large to read again,
    as it may be with the tests of included files.
    """
    parts = [
        opening_comment(program.about),
        [to_source(program, mark_final_stops=True)],
        program.test_lines,
    ]
    source = "\n\n".join("\n".join(lines) for lines in parts if lines)
    check_size(encode_text(source + "\n"), tr("the source"))
    return source


def find_pins(program: Program) -> list[Pin]:
    """Return the pins that the program's addresses need."""
    addresses = find_address_uses(program)
    _, pins = label_typed_addresses(addresses, choose_labels(program, addresses))
    return pins


def directive_lines(program: Program, preset_labels: dict[int, str] | None = None) -> list[str]:
    """Return the directives that go above the program's code, from `.model` to `.set`.

    `preset_labels` maps a register to a label, which its `.set` then has in place of the number.
    """
    lines = []
    if program.model != MK61:
        lines.append(f".model {program.model.name}")
    if program.game:
        remark = "" if program.checks_guesses else " ; allow invalid"
        lines.append(f".game {program.game} {program.seed_label}".rstrip() + remark)
    if program.speed:
        lines.append(f".speed {program.speed:.15g}")
    for name, value in program.constants.items():
        if name not in program.arrays:  # an array's name is a constant already
            lines.append(f".const {name} = {value}")
    lines += register_name_lines(program)
    lines += [f".keep {label}" for label in program.kept_labels]
    return lines + preset_lines(program, preset_labels or {})


def register_name_lines(program: Program) -> list[str]:
    """Return the `.reg` and `.array` lines. A register's second name is marked as meant."""
    lines = []
    named_registers = set()
    for name, register in program.registers.items():
        remark = " ; allow shared" if register in named_registers else ""
        lines.append(f".reg {name} = {register:X}{remark}")
        named_registers.add(register)
    for name, registers in program.arrays.items():
        lines.append(f".array {name} = {registers[0]:X}..{registers[-1]:X}")
    return lines


def preset_lines(program: Program, preset_labels: dict[int, str]) -> list[str]:
    """Return a `.set` line for each preset, with its register's label if it has one."""
    lines = []
    for register, number in program.presets.items():
        text = preset_labels.get(register, format_preset(number))
        lines.append(f".set R{register:X} = {text}")
    return lines


def choose_labels(program: Program, addresses: AddressUses) -> dict[int, str]:
    """Return the labels to write in the program's source, by step.

    The program's own labels stay, except those that read as an address or a key. Step 00 and any
    jump target that has no label then get one like `start` or `at07`.
    """
    decoded = list(decode_instructions(program.code))
    direct_addresses = {address for _, _, address in decoded}
    typed_targets = {address.target for address in addresses.typed.values()}
    indirect_targets = {*addresses.presets.values(), *typed_targets}
    original_labels = reusable_labels(program)
    labels = {}
    for step, _, _ in decoded:
        if step in original_labels:
            labels[step] = original_labels[step]
        elif step == 0 or step in indirect_targets or ADDRESS_AT[step] in direct_addresses:
            labels[step] = invent_label(step, program)
    return labels


def reusable_labels(program: Program) -> dict[int, str]:
    """Return the program's own labels by step, except those that read as an address or a key.

    Such a label could capture an address or an instruction. A label that a directive or a tool
    refers to is always kept, and wins over any other label of its step.
    """
    labels = {step: name for name, step in program.labels.items() if is_safe_label(name)}
    # `verify` looks for `random` by that name.
    required_names = {program.seed_label, "random", *program.kept_labels}
    for name in required_names & program.labels.keys():
        labels[program.labels[name]] = name
    return labels


def further_label_lines(step: int, written: tuple[str, ...], program: Program) -> list[str]:
    """Return a line for each of the program's labels at this step, besides those `written`."""
    names = [name for name, at in program.labels.items() if at == step and name not in written]
    return [f"{name}:" for name in names if name in labels_to_keep(program)]


def labels_to_keep(program: Program) -> set[str]:
    """Return the program's labels, except any unsafe one that no directive or test needs."""
    words_of_tests = re.findall(r"\w+", " ".join(program.test_lines).casefold())
    needed = {program.seed_label, *program.kept_labels}
    needed.update(word for word in words_of_tests if not word.isdigit())
    return {name for name in program.labels if is_safe_label(name) or name in needed}


def is_safe_label(name: str) -> bool:
    """Return whether a label reads as neither an address nor a key, which it could capture."""
    return parse_address_byte(name) is None and not is_keyword(name)


def invent_label(step: int, program: Program) -> str:
    """Return `start` for step 00, or a label like `at07`; with `_` added if the name is taken."""
    label = "start" if step == 0 else f"at{step:02}"
    while label in program.labels or label in program.constants:
        label += "_"
    return label


def label_typed_addresses(
    addresses: AddressUses, labels_by_step: dict[int, str]
) -> tuple[dict[int, str], list[Pin]]:
    """Choose labels to replace typed addresses, like the 12 in `12 STO 7 ... KGTO 7`.

    Return (the label by the step of the first digit, all the program's pins). The digits stay, and
    their target is pinned, if the second digit has a label or a pin of its own, or if the target's
    label would read as a key.
    """
    typed_labels = {}
    pins = list(addresses.pins)
    line_starts = {*labels_by_step, *(pin.step for pin in pins)}
    for step, address in addresses.typed.items():
        label = labels_by_step[address.target]
        second_digit_starts_line = (step + 1) in line_starts
        if second_digit_starts_line or is_keyword(label):
            pins.append(pin_typed(address))
        else:
            typed_labels[step] = label
    return typed_labels, pins


def lay_out_lines(
    items: list[Item], line_starts: set[int], labelled_steps: set[int]
) -> list[CodeLine]:
    """Return a line for each item, except that consecutive digits share one, as a number.

    A digit that has a label, or whose step is in `line_starts`, starts a new line. So does a jump's
    address if it is one of the `labelled_steps`.
    """
    lines: list[CodeLine] = []
    for step, item in with_steps(items):
        follows_digits = bool(lines) and lines[-1].is_digits
        needs_own_line = bool(item.labels) or step in line_starts or step in labelled_steps
        if item.target is not None and step + 1 in labelled_steps:
            address = str(item).removeprefix(item.text).strip()
            lines += [CodeLine(step, item.labels, item.text), CodeLine(step + 1, (), address)]
        elif item.op in DIGIT_CODES and follows_digits and not needs_own_line:
            lines[-1].text += item.text
        else:
            lines.append(CodeLine(step, item.labels, str(item), item.op in DIGIT_CODES))
    return lines


def at_directive_if_pinned(step: int, pins: list[Pin], program: Program) -> list[str]:
    """Return an `.at` line if the step must not move, with a line of remark for each cause.

    Return an empty list for any other step, and for one so high that no address names it.
    """
    causes = dict.fromkeys(pin.cause for pin in pins if pin.step == step)  # without repeats
    has_address = step < len(ADDRESS_AT)
    if not has_address:
        return []
    if not causes:
        return [f".at {ADDRESS_AT[step]:02X}"] if step in program.pinned_steps else []
    describe = partial(describe_step, replace(program, items=[], labels={}))  # by addresses alone
    first, *others = (cause.explain(describe) for cause in causes)
    directive = f".at {ADDRESS_AT[step]:02X}"
    return [f"{directive:30} ; {first}", *(f"{'':30} ; {remark}" for remark in others)]


def format_source_line(labels: tuple[str, ...], text: str, remark: str) -> str:
    """Return a line of source in aligned columns, like `start:    ENTER                ; 00`."""
    label_column = "".join(f"{label}:" for label in labels)
    return f"{label_column:9} {text:20} ; {remark}"


# A script for the MK61s replica.


def to_m61(program: Program) -> str:
    """Return a script for the MK61s replica that does the set-up, writes the program and runs it.

    The rest of memory is zeroed, since `hin` leaves it as it was. The angle switch has other keys
    on other boards, so it is moved only for a program with trigonometry. Such a program gets
    radians unless it sets a unit, since the replica starts in degrees.
    """
    lines = []
    setup = program.setup
    if not uses_trigonometry(program):
        setup = [action for action in setup if action.kind != "angle"]
    elif not any(action.kind == "angle" for action in setup):
        lines.append(f"kbd {ANGLE_KEYS[ANGLES.index('rad')]}")
    for action in setup:
        lines += script_commands(action, program)
    length = len(program.code)
    replica_steps = max(program.model.steps, MK61.steps)  # it is an MK-61 for a B3-34's program too
    zeros_after_code = bytes(replica_steps - length)
    lines += hin_commands(first_step=length, data=zeros_after_code)
    lines += hin_commands(first_step=0, data=program.code)
    lines.append("run")
    return "\n".join(lines)


def uses_trigonometry(program: Program) -> bool:
    """Return whether any byte of the program or of its set-up is a trigonometric opcode."""
    opcodes = set(program.code)
    for action in program.setup:
        opcodes.update(action.data)
        if action.kind == "key":
            opcodes.add(action.target)
    return bool(opcodes & TRIGONOMETRIC_OPCODES)


def script_warnings(program: Program, script: str) -> list[str]:
    """Return what may keep the program's script from working on the replica.

    Its boards have different keys for the angle unit, and the script may be too long.
    """
    warnings = []
    if uses_trigonometry(program):
        warnings.append(
            tr("kbd E, 4 and 9 set the angle on MINI boards; on a CLASSIC, write 20, 1E and 1F")
        )
    size = len(encode_text(script + "\n"))
    if size > MAX_SCRIPT_BYTES:
        message = phrase(
            "the script has {size:,} bytes, and the replica takes {most:,}; "
            "move the first lines of its set-up to a script of their own, and run that first"
        )
        warnings.append(tr(message, size=size, most=MAX_SCRIPT_BYTES))
    return warnings


def has_declarations(program: Program) -> bool:
    """Return whether the program declares anything that only source can hold."""
    return bool(directive_lines(replace(program, setup=[])) or program.test_lines)


def hin_commands(first_step: int, data: bytes) -> list[str]:
    """Return the lines, like `hin 0000 470D4A`, that write `data` to memory from `first_step`."""
    commands = []
    for offset in range(0, len(data), BYTES_PER_HIN_LINE):
        chunk = data[offset : offset + BYTES_PER_HIN_LINE]
        commands.append(f"hin {first_step + offset:04} {chunk.hex().upper()}")
    return commands


def script_commands(action: SetupAction, program: Program) -> list[str]:
    """Return the lines of a replica's script that perform one set-up action."""
    match action.kind:
        case "write":
            return hin_commands(action.target, action.data)
        case "poke":
            return [f"poke {STACK_REGISTERS[action.target]} {format_short(action.number)}"]
        case "set":
            return preset_commands(action.target, action.number, program)
        case "angle":
            return [f"kbd {ANGLE_KEYS[action.target]}"]
        case "key":
            return [f"cmd {action.target:02X}"]
        case _:
            return ["run"]


def preset_commands(register: int, number: int, program: Program) -> list[str]:
    """Return the script's lines that put a machine number into a register, like `R8= 2.5`.

    The replica reads only decimal numbers. Any other is keyed in and stored by `cmd` lines, which
    then clear the stack.
    """
    if to_decimal(number) is not None:
        return [f"R{register:X}= {format_short(number)}"]
    keys = keys_for_number(number, program, register)
    opcodes = [*opcodes_for_keys(keys), STO + register, *opcodes_for_keys(CLEAR_STACK)]
    return [f"cmd {opcode:02X}" for opcode in opcodes]


def opcodes_for_keys(line: str) -> list[int]:
    """Return the opcodes for a line of keys, none of which may take a register or an address."""
    opcodes = []
    prefix = NO_PREFIX
    for key in parse_keys(line):
        if key in (KEY_K, KEY_F):
            prefix = key
        else:
            opcodes.append(opcode_for(prefix, key))
            prefix = NO_PREFIX
    return opcodes


# By the names that `calcvm asm --to` takes.
WRITERS: dict[str, Callable[[Program], str]] = {
    "hex": to_hex,
    "source": to_editable_source,
    "table": to_table,
    "keys": to_keys,
    "m61": to_m61,
}
