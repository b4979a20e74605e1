"""The contract: what squeezing must preserve, and what it may assume about the user.

Most of it is inferred from the keys that are pressed, in the inputs and in the program's tests.
"""

from dataclasses import dataclass, field
from decimal import Decimal

from ..asm.keys import parse_key_items, parse_keys
from ..asm.numbers import Interval, Values
from ..asm.program import Expect, Press, Program
from ..asm.registers import STACK_REGISTERS, canonical_register_name
from ..asm.testlines import keys_for_first_case
from ..comparing.inputs import Inputs
from ..errors import Place
from ..language import phrase, tr
from ..machine.keyboard import (
    KEY_BST,
    KEY_EE,
    KEY_ENTER,
    KEY_GSB,
    KEY_GTO,
    KEY_K,
    KEY_RCL,
    KEY_RS,
    KEY_RTN,
    KEY_SST,
    KEY_STO,
)
from ..machine.models import MK61, Model
from ..machine.opcodes import STO
from . import bounds
from .bounds import Bounds

# Each of these is preserved unless --allow names it.
ALLOWANCES = {
    "stack": phrase("the results of a run that uses what the run before it left on the stack"),
    "errors": phrase("the results of a new run after ЕГГОГ"),
    "registers": phrase("named registers that are stored and never recalled"),
    "pictures": phrase("the numbers and pictures that it flashes"),
    "random": phrase("the sequence of the device's random key"),
}
EVERYDAY_BOUNDS = Bounds(1e-9, 1e9)  # inputs are assumed to be at least as varied as this
NON_REGISTER_SUBJECTS = {"display", "error", "steps"}  # of an .expect line
SINGLE_STEP_KEYS = (KEY_GSB, KEY_SST, KEY_BST)  # from the keyboard, GSB runs one step
FIRST_COMMAND_KEY = KEY_RS  # the keys before it type numbers or calculate
NON_CALCULATING_COMMANDS = (KEY_RS, KEY_RTN, KEY_STO, KEY_RCL, KEY_GTO)


class LeftAloneError(Exception):
    """The program cannot be squeezed, because its code must not move. The message says why."""

    @classmethod
    def at(cls, place: Place, reason: str) -> "LeftAloneError":
        """Return an error whose message is the reason, after the line number of `place`."""
        line = tr("line {line}", line=place.line)
        return cls(f"{line}: {reason}")


@dataclass(frozen=True)
class Contract:
    """What squeezing must preserve, and what is known of the world outside the program."""

    model: Model
    entry_labels: frozenset[str]  # where a user may start a run, besides step 00
    observed: frozenset[str]  # registers that a user looks at after a stop, such as "X" or "R2"
    typed_bounds: Bounds  # of any number that a user types
    stored_by_user: frozenset[int]  # registers that a user may overwrite at a stop
    preset_bounds: dict[int, Bounds]  # of the author's own presets, by register
    reserved_registers: frozenset[int]  # those that squeeze must not take for its own use
    array_registers: frozenset[int] = frozenset()  # those that .array lines confine pointers to
    allowed: frozenset[str] = frozenset()  # what need not be preserved: keys of ALLOWANCES


def build_contract(
    program: Program,
    templates: list[Inputs],
    answer_registers: list[str],
    allowed: frozenset[str] = frozenset(),
) -> Contract:
    """Infer the program's contract from its inputs, its tests and its presets.

    `templates` are the keys of the opening and of a move, as far as they are known; with none, the
    user may type any number and store it in any register. `allowed` holds the names given to
    --allow. Raise LeftAloneError if the keys rely on step numbers.
    """
    usage = find_key_usage(program, templates)
    observed = registers_checked_by_tests(program) | usage.observed
    observed |= {
        canonical_register_name(name, program.registers, program.model) for name in answer_registers
    }
    if "registers" not in allowed:
        observed |= write_only_registers(program)
    observed_numbers = {register_number(name) for name in observed if name not in STACK_REGISTERS}

    entry_labels = set(usage.entry_labels)
    if program.seed_label:
        entry_labels.add(program.seed_label)
    are_typed_numbers_known = bool(templates) and usage.only_types_inputs
    return Contract(
        model=program.model,
        entry_labels=frozenset(entry_labels),
        observed=frozenset(observed),
        typed_bounds=bounds_of_inputs(templates) if are_typed_numbers_known else bounds.TYPED,
        stored_by_user=frozenset(usage.stored if templates else range(MK61.registers)),
        preset_bounds={
            register: bounds.of_number(number) for register, number in program.presets.items()
        },
        reserved_registers=frozenset({*usage.stored, *program.presets, *observed_numbers}),
        array_registers=frozenset(program.array_registers),
        allowed=allowed,
    )


def register_number(name: str) -> int:
    """Return the number of a register from its name: 10 for "RA"."""
    return int(name[1], 16)


def sample_key_lines(program: Program, templates: list[Inputs]) -> list[tuple[str, Place | None]]:
    """Return a line of keys for each input template, and for each .press line with its place.

    A template's variables are filled with 1, and a test's with their first values.
    """
    lines: list[tuple[str, Place | None]] = [
        (inputs.template.fill(dict.fromkeys(inputs.values, 1)), None) for inputs in templates
    ]
    for test in program.tests:
        presses = [line for line in test.lines if isinstance(line, Press)]
        lines += [(keys_for_first_case(press.keys, test), press.place) for press in presses]
    return lines


@dataclass
class KeyUsage:
    """What the user's keys do, besides typing numbers and starting the program."""

    entry_labels: set[str] = field(default_factory=set)  # labels that the keys mention
    observed: set[str] = field(default_factory=set)  # names of the registers that they read
    stored: set[int] = field(default_factory=set)  # registers that they write
    only_types_inputs: bool = True  # no key makes a number of another size than the inputs'

    def record_line(self, line: str, program: Program) -> None:
        """Record the labels and the registers that one line of keys uses.

        Raise LeftAloneError if the line relies on step numbers, which squeezing would change.
        """
        words = {item.text.casefold() for item in parse_key_items(line, program, warnings=[])}
        labels = words & program.labels.keys()
        self.entry_labels |= labels
        labelled_steps = {program.labels[label] for label in labels if not label.isdigit()}

        keys = parse_keys(line, program)
        padded = [*keys, 0, 0]  # so that every key has two after it
        for position, key in enumerate(keys):
            next_key = padded[position + 1]
            if key == KEY_GTO:
                tens, units = next_key, padded[position + 2]  # a digit key's number is its digit
                step = 10 * tens + units
                if step != 0 and step not in labelled_steps:
                    raise LeftAloneError(
                        tr("the keys go to step {step:02} by its number; use a label", step=step)
                    )
            if key in SINGLE_STEP_KEYS:
                raise LeftAloneError(tr("the keys count steps, so no step may move"))
            self.record_key(key, next_key, program.model)

    def record_key(self, key: int, next_key: int, model: Model) -> None:
        """Record which registers one key reads or writes, and whether it makes a new number.

        An indirect key counts as reading every register, and a calculation as reading the stack.
        """
        register = next_key % MK61.registers  # the one that `next_key` names after STO or RCL
        is_indirect = key == KEY_K and next_key >= FIRST_COMMAND_KEY  # such as K RCL
        if key == KEY_STO:
            self.stored.add(register)
        elif key == KEY_RCL:
            self.observed.add(f"R{register:X}")
        elif is_indirect:
            self.observed |= {f"R{number:X}" for number in range(model.registers)}

        only_types_number = key <= KEY_ENTER  # the digits, the point, CHS, EE, CX and ENTER
        calculates = not only_types_number and key not in NON_CALCULATING_COMMANDS
        if calculates:
            self.observed |= set(STACK_REGISTERS)
        if calculates or key in (KEY_EE, KEY_RCL):
            self.only_types_inputs = False


def find_key_usage(program: Program, templates: list[Inputs]) -> KeyUsage:
    """Return what the keys of the inputs and the tests do.

    Raise LeftAloneError, with the line of a test, if they rely on step numbers.
    """
    usage = KeyUsage()
    for line, place in sample_key_lines(program, templates):
        try:
            usage.record_line(line, program)
        except LeftAloneError as error:
            if place is None:
                raise
            raise LeftAloneError.at(place, str(error)) from None
    return usage


def registers_checked_by_tests(program: Program) -> set[str]:
    """Return the names of the registers that the .expect lines of the program's tests look at."""
    subjects = set()
    for test in program.tests:
        subjects |= {line.subject for line in test.lines if isinstance(line, Expect)}
    return subjects - NON_REGISTER_SUBJECTS


def write_only_registers(program: Program) -> set[str]:
    """Return the named registers that the program stores and never reads, in the form "R2".

    They are taken to hold answers for the user to recall by hand. Those in arrays are left out.
    """
    stored = {item.register for item in program.items if item.instruction.code == STO}
    read = {item.register for item in program.items if item.instruction.code != STO}
    write_only = stored - read - program.array_registers
    return {f"R{register:X}" for register in program.registers.values() if register in write_only}


def bounds_of_inputs(templates: list[Inputs]) -> Bounds:
    """Return bounds that cover every value of every input, and everyday numbers too."""
    result = EVERYDAY_BOUNDS
    for inputs in templates:
        for values in inputs.values.values():
            magnitudes = [abs(float(number)) for number in extreme_values(values) if number]
            result = result.join(Bounds(min(magnitudes, default=1), max(magnitudes, default=1)))
    return result


def extreme_values(values: Values) -> list[int | Decimal]:
    """Return the values that decide an input's bounds: the ends of a range, or all of a list.

    An interval that contains zero also gives the smallest magnitude that the device can hold.
    """
    if isinstance(values, range):
        return [values[0], values[-1]]
    if not isinstance(values, Interval):
        return list(values)
    if values.low <= 0 <= values.high:
        return [values.low, values.high, Decimal(bounds.MIN_MAGNITUDE)]
    return [values.low, values.high]
