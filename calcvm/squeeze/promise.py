"""What must be kept, read from the keys that are pressed: the inputs' and the tests'."""

from decimal import Decimal

from ..asm.keys import parse_keys
from ..asm.numbers import Interval, Values
from ..asm.program import Expect, Press, Program
from ..asm.registers import STACK, register_named
from ..asm.testlines import filled
from ..language import tr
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
from ..verify.inputs import Inputs
from . import bounds
from .bounds import Bounds
from .nodes import LeftAloneError, Promise

EVERYDAY = Bounds(1e-9, 1e9)  # inputs are taken to be at least as varied as this


def key_lines(program: Program, inputs: Inputs | None) -> list[str]:
    lines = [filled(inputs.template, dict.fromkeys(inputs.values, 1))] if inputs else []
    for test in program.tests:
        case = {name: values[0] for name, values in test.ranges.items()}
        lines += [filled(line.keys, case) for line in test.lines if isinstance(line, Press)]
    return lines


def promise_of(program: Program, inputs: Inputs | None, read: list[str]) -> Promise:
    kept = {register_named(name, program) for name in read}
    expected = (line for test in program.tests for line in test.lines if isinstance(line, Expect))
    kept |= {line.subject for line in expected if line.subject not in ("display", "error", "steps")}
    entries, stored, only_types = {program.seed_label} - {""}, set(), True
    for line in key_lines(program, inputs):
        named = {
            word
            for word in line.casefold().replace(",", " ").replace(";", " ").split()
            if word in program.labels
        }
        entries |= named
        keys = parse_keys(line, program)
        for at, key in enumerate(keys):
            operand = keys[at + 1 : at + 3]
            if key == KEY_STO and operand:
                stored.add(operand[0] % 15)
            elif key == KEY_RCL and operand:
                kept.add(f"R{operand[0] % 15:X}")
            elif key == KEY_GTO and len(operand) == 2:
                step = 10 * operand[0] + operand[1]
                if step and step not in (
                    program.labels[name] for name in named if not name.isdigit()
                ):
                    raise LeftAloneError(
                        tr("the keys go to step {step:02} by its number; use a label", step=step)
                    )
            elif key in (KEY_GSB, KEY_SST, KEY_BST):
                raise LeftAloneError(tr("the keys count steps, so no step may move"))
            if key > KEY_ENTER and key not in (KEY_RS, KEY_RTN, KEY_STO, KEY_RCL, KEY_GTO):
                kept |= set(STACK)  # it calculates with what the program has left
            if key == KEY_K and operand and operand[0] >= KEY_RS:
                kept |= {f"R{index:X}" for index in range(program.model.registers)}
            only_types = (
                only_types
                and key != KEY_EE
                and (key <= KEY_ENTER or key in (KEY_RS, KEY_RTN, KEY_STO, KEY_GTO))
            )
    at_load = {register: bounds.of_number(number) for register, number in program.presets.items()}
    reserved = {*stored, *at_load, *(int(name[1], 16) for name in kept if name not in STACK)}
    return Promise(
        program.model,
        frozenset(entries),
        frozenset(kept),
        typed_bounds(inputs) if inputs and only_types else bounds.TYPED,
        frozenset(stored if inputs else range(15)),
        at_load,
        frozenset(reserved),
    )


def typed_bounds(inputs: Inputs) -> Bounds:
    result = EVERYDAY
    for values in inputs.values.values():
        sizes = [abs(float(each)) for each in extremes(values) if each]
        result = result.joined(Bounds(min(sizes, default=1), max(sizes, default=1)))
    return result


def extremes(values: Values) -> list[int | Decimal]:
    if isinstance(values, Interval):
        return [*values, *([Decimal(bounds.LEAST)] if values.low <= 0 <= values.high else [])]
    return [values[0], values[-1]] if isinstance(values, range) else list(values)
