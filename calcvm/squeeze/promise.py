"""What must be kept, read from the keys that are pressed: the inputs' and the tests'."""

from dataclasses import dataclass, field
from decimal import Decimal

from ..asm.keys import items_in, parse_keys
from ..asm.numbers import Interval, Values
from ..asm.program import Expect, Press, Program
from ..asm.registers import STACK, register_named
from ..asm.testlines import first_keys
from ..comparing.inputs import Inputs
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
from ..machine.opcodes import STO
from . import bounds
from .bounds import Bounds
from .sketch import (
    LeftAloneError,
    Promise,
)

# What is kept unless --allow names it.
ALLOWANCES = {
    "stack": phrase("what a run leaves on the stack for the next"),
    "errors": phrase("what a run that ends in ЕГГОГ leaves for the next"),
    "registers": phrase("named registers that are stored and never recalled"),
    "pictures": phrase("pictures held on the indicator"),
    "random": phrase("the sequence of the device's random key"),
}
EVERYDAY = Bounds(1e-9, 1e9)  # inputs are taken to be at least as varied as this


def key_lines(program: Program, templates: list[Inputs]) -> list[str]:
    lines = [each.template.filled(dict.fromkeys(each.values, 1)) for each in templates]
    for test in program.tests:
        lines += [first_keys(line.keys, test) for line in test.lines if isinstance(line, Press)]
    return lines


@dataclass
class KeysSeen:
    """What the user's keys do, besides typing numbers and starting the program."""

    entries: set[str] = field(default_factory=set)
    looked_at: set[str] = field(default_factory=set)
    stored: set[int] = field(default_factory=set)
    only_type: bool = True  # so the inputs say how large any number is

    def read(self, line: str, program: Program) -> None:
        labels = {item.text.casefold() for item in items_in(line, program)} & program.labels.keys()
        self.entries |= labels
        by_name = {0, *(program.labels[label] for label in labels if not label.isdigit())}
        keys = parse_keys(line, program)
        for at, key in enumerate(keys):
            first, second, *_ = [*keys[at + 1 : at + 3], 0, 0]
            if key == KEY_GTO and (step := 10 * first + second) not in by_name:
                reason = tr("the keys go to step {step:02} by its number; use a label", step=step)
                raise LeftAloneError(reason)
            self.read_key(key, first, program)

    def read_key(self, key: int, following: int, program: Program) -> None:
        if key in (KEY_GSB, KEY_SST, KEY_BST):
            raise LeftAloneError(tr("the keys count steps, so no step may move"))
        if key == KEY_STO:
            self.stored.add(following % 15)
        elif key == KEY_RCL:
            self.looked_at.add(f"R{following % 15:X}")
        elif key == KEY_K and following >= KEY_RS:  # through a pointer
            self.looked_at |= {f"R{index:X}" for index in range(program.model.registers)}
        calculates = key > KEY_ENTER and key not in (KEY_RS, KEY_RTN, KEY_STO, KEY_RCL, KEY_GTO)
        if calculates:
            self.looked_at |= set(STACK)
        if calculates or key in (KEY_EE, KEY_RCL):
            self.only_type = False


def unread_registers(program: Program) -> set[str]:
    """Named ones that are stored and never recalled: answers for the user to recall by hand."""
    stored = {item.register for item in program.items if item.row.code == STO}
    read = {item.register for item in program.items if item.row.code != STO}
    unread = stored - read - program.array_registers
    return {f"R{register:X}" for register in program.registers.values() if register in unread}


def promise_of(
    program: Program,
    templates: list[Inputs],
    read: list[str],
    allowed: frozenset[str] = frozenset(),
) -> Promise:
    """`templates` are the keys of the opening and of a move, as far as they are known."""
    seen = KeysSeen()
    for line in key_lines(program, templates):
        seen.read(line, program)
    expected = (line for test in program.tests for line in test.lines if isinstance(line, Expect))
    kept = {line.subject for line in expected} - {"display", "error", "steps"}
    kept |= seen.looked_at | {
        register_named(name, program.registers, program.model) for name in read
    }
    kept |= set() if "registers" in allowed else unread_registers(program)
    at_load = {register: bounds.of_number(number) for register, number in program.presets.items()}
    reserved = {*seen.stored, *at_load, *(int(name[1], 16) for name in kept if name not in STACK)}
    return Promise(
        program.model,
        frozenset((seen.entries | {program.seed_label}) - {""}),
        frozenset(kept),
        typed_bounds(templates) if templates and seen.only_type else bounds.TYPED,
        frozenset(seen.stored if templates else range(15)),
        at_load,
        frozenset(reserved),
        frozenset(program.array_registers),
        allowed,
    )


def typed_bounds(templates: list[Inputs]) -> Bounds:
    result = EVERYDAY
    for values in (each for inputs in templates for each in inputs.values.values()):
        sizes = [abs(float(each)) for each in extremes(values) if each]
        result = result.joined(Bounds(min(sizes, default=1), max(sizes, default=1)))
    return result


def extremes(values: Values) -> list[int | Decimal]:
    if isinstance(values, Interval):
        return [*values, *([Decimal(bounds.LEAST)] if values.low <= 0 <= values.high else [])]
    return [values[0], values[-1]] if isinstance(values, range) else list(values)
