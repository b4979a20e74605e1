"""Warnings about what is legal on the device and usually a mistake."""

from collections.abc import Iterator
from typing import NamedTuple

from ..digits import value
from ..errors import Problems, quoted
from ..language import phrase, tr
from ..machine.opcodes import (
    ADD,
    CHS,
    EE,
    FRAC,
    INT,
    POINT,
    RANDOM,
    STO,
    SUBTRACT,
    TABLE,
    Flow,
    Operand,
    Stack,
    register_digit,
)
from .names import jump_registers
from .program import Program, instructions
from .tree import Item, Number, Pointer, RegisterLine, placed

NEAR = 7  # instructions: how far from the random key its stirring or its cut may be
DEEPEST = 5  # returns that the device remembers
COUNTS_DOWN = phrase("R{register:X} counts down first, so this reaches the register before")
COUNTS_UP = phrase("R{register:X} counts up first, so this reaches the register after")
HOLE = "HOLE"  # in a comment, it marks a step that --salvage could not read


class Trap(NamedTuple):
    name: str
    step: int
    message: str
    hint: str


def warn_of_traps(program: Program, problems: Problems) -> None:
    """A comment on the line, `; allow x2`, says that the trap is meant."""
    codes = {step: code for step, code, _ in instructions(program.code)}
    jumps = {
        step: program.model.cell(address)
        for step, _, address in instructions(program.code)
        if address is not None
    }
    traps = [
        *number_traps(program),
        *jump_traps(program, codes, jumps),
        *flow_traps(program, codes, jumps),
        *pointer_traps(program, codes),
        *counting_traps(program, codes, jumps),
        *depth_traps(program, codes, jumps),
        *random_traps(program, codes, jumps),
    ]
    lines = {str(each.place): each for each in program.statements}
    for name, step, message, hint in sorted(traps, key=lambda trap: trap.step):
        place = program.places[step]
        if not (str(place) in lines and lines[str(place)].allows(name)):
            problems.warn(place, message, tr("{hint}, or add ; allow {name}", hint=hint, name=name))
    warn_of_shared_registers(program, problems)
    for line in program.statements:
        if line.remark and f"; {HOLE}" in line.remark.text:
            hint = tr("then remove its comment")
            problems.warn(line.place, tr("this hole is not mended yet"), hint)


def warn_of_shared_registers(program: Program, problems: Problems) -> None:
    first_names: dict[int, str] = {}
    for line in program.statements:
        if not isinstance(line.directive, RegisterLine):
            continue
        name = line.directive.name
        register = program.registers[name.name]
        first = first_names.setdefault(register, name.text)
        if first != name.text and not line.allows("shared"):
            values = {"first": first, "second": name.text, "register": register}
            message = tr("{first} and {second} are both R{register:X}", **values)
            hint = tr("{hint}, or add ; allow {name}", hint=tr("take a free one"), name="shared")
            problems.warn(name.place, message, hint)


def number_traps(program: Program) -> Iterator[Trap]:
    in_legends = not all(item.text.isascii() for item in program.items)
    before: Item | None = None
    for step, item in placed(program.items):
        if not isinstance(item, Number | Pointer):
            before = None
            continue
        mantissa = item.code[: item.code.index(EE)] if EE in item.code else item.code
        if sum(key < POINT for key in mantissa) > 8:
            message = tr("the calculator ignores every digit after the eighth")
            yield Trap("digits", step, message, tr("use an exponent: 1.5e-9"))
        # CHS ends a number, unless it is the exponent's.
        if before and (before.code[-1:] != (CHS,) or EE in before.code):
            # Where Russian legends stand a key to a cell, 1 and then 0 is how ten is written.
            line = item.place
            spaced = (
                before.place.line == line.line and line.source[before.place.column :][:1] == " "
            )
            if spaced or not in_legends or len(before.text + item.text) > 2:
                values = {"first": quoted(before.text), "second": quoted(item.text)}
                message = tr("the calculator will merge {first} and {second}", **values)
                yield Trap("merge", step, message, tr("put ENTER between them"))
        before = item


def jump_traps(program: Program, codes: dict[int, int], jumps: dict[int, int]) -> Iterator[Trap]:
    typing = {step for step, code in codes.items() if code <= POINT}
    for step, target in jumps.items():
        if target < len(program.code) and target not in codes:
            message = tr("this jumps into the address byte at step {step:02}", step=target)
            yield Trap("address", step, message, tr("jump to a label"))
        elif {target, target - 1} <= typing:
            message = tr("this jumps into the middle of a number, at step {step:02}", step=target)
            yield Trap("number", step, message, tr("jump to its first digit"))
    for step, code in codes.items():
        stale = step - 1 in codes and not TABLE[codes[step - 1]].refreshes
        if code in (POINT, EE) and (stale or step in jumps.values()):
            message = tr("this brings back X2, the number last displayed, in place of X")
            yield Trap("x2", step, message, tr("type a digit or put ENTER before it"))


def flow_traps(program: Program, codes: dict[int, int], jumps: dict[int, int]) -> Iterator[Trap]:
    code = program.code
    # A label that no jump names is an entry point, for GTO from the keyboard.
    waiting = [0, *set(program.labels.values()) - set(jumps.values())]
    if jump_registers(program):
        waiting += codes  # it may land anywhere
    reached = reach(program, waiting)
    for step in reached:
        onward = successors(program, step)
        if TABLE[code[step]].flow is not Flow.STOP and max(onward, default=0) >= len(code):
            if len(code) == program.model.steps:
                message = tr("the program runs off its end here, into step 00")
            else:
                message = tr("the program runs off its end here, into empty memory")
            yield Trap("end", step, message, tr("end it with STOP"))
    reached |= {step + 1 for step in reached if TABLE[code[step]].flow is Flow.FAIL}
    after_lost = False
    for step in codes:
        if step not in reached and not after_lost:
            hint = tr("remove it or give it a label")
            yield Trap("unreachable", step, tr("nothing leads to this code"), hint)
        after_lost = step not in reached


def successors(program: Program, step: int) -> list[int]:
    code = program.code
    row = TABLE[code[step]]
    if row.operand is Operand.ADDRESS:
        target = [program.model.cell(address) for address in code[step + 1 : step + 2]]
        return target if row.flow is Flow.JUMP and target else [*target, step + 2]
    if row.flow is Flow.FAIL:  # С/П goes on after the next step
        return [step + 2] if step + 2 < len(code) else []
    return [] if row.flow in (Flow.RETURN, Flow.HANG, Flow.JUMP) else [step + 1]


def pointer_traps(program: Program, codes: dict[int, int]) -> Iterator[Trap]:
    for step, code in codes.items():
        is_jump = TABLE[code].operand is Operand.POINTER and TABLE[code].flow is not Flow.NEXT
        preset = value(program.presets.get(register_digit(code), 0)) if is_jump else None
        for label, at in program.labels.items():
            if at == preset and at >= 100:
                message = tr("an indirect jump cannot reach {label}, past step 99", label=label)
                yield Trap("indirect", step, message, tr("move the label up"))
    for step, item in placed(program.items):
        if not isinstance(item, Pointer):
            continue
        following = codes.get(step + 2, 0)
        register = register_digit(following) if TABLE[following].code == STO else None
        if program.labels[str(item.target)] >= 100:
            message = tr("an indirect jump cannot reach {label}, past step 99", label=item.text)
            yield Trap("indirect", step, message, tr("move the label up"))
        elif register in jump_registers(program) and program.model.count(register):
            values = {"label": item.text, "register": register}
            message = tr(
                "an indirect jump cannot reach {label}: R{register} counts first", **values
            )
            yield Trap("indirect", step, message, tr("use one of R7-RE"))


def counting_traps(
    program: Program, codes: dict[int, int], jumps: dict[int, int]
) -> Iterator[Trap]:
    """A pointer that is set afresh for each use gains nothing by counting, so that surprises."""
    just_set: set[int] = set()
    recent: list[int] = []
    for step, code in codes.items():
        row, register = TABLE[code], register_digit(code)
        count = program.model.count(register)
        if step in jumps.values() or row.flow in (Flow.JUMP, Flow.RETURN):
            just_set.clear()
        if row.code == STO:
            is_allowed_for = recent[-2:] == [1, ADD if count < 0 else SUBTRACT]
            just_set = just_set - {register} if is_allowed_for else just_set | {register}
        elif row.operand is Operand.POINTER and row.flow is Flow.NEXT and register in just_set:
            just_set.remove(register)
            if count and step not in program.free_steps:
                message = tr(COUNTS_DOWN if count < 0 else COUNTS_UP, register=register)
                yield Trap("pointer", step, message, tr("use one of R7-RE"))
        recent.append(code)


def depth_traps(program: Program, codes: dict[int, int], jumps: dict[int, int]) -> Iterator[Trap]:
    """Calls that go round in a circle are left out: their depth is not in the text."""
    calls = {step: to for step, to in jumps.items() if TABLE[codes[step]].flow is Flow.CALL}
    inner = {to: calls.keys() & reach(program, [to], into_calls=False) for to in calls.values()}
    level = calls.keys() & reach(program, [0], into_calls=False)
    circling = {step for step, to in calls.items() if step in reach(program, [to])}
    for _ in range(DEEPEST):
        level = {step for outer in level - circling for step in inner[calls[outer]]}
    for step in level - circling:
        message = tr("calls nest more than five deep, so a return goes astray")
        yield Trap("depth", step, message, tr("write one subroutine out in its place"))


def random_traps(program: Program, codes: dict[int, int], jumps: dict[int, int]) -> Iterator[Trap]:
    """INT and FRAC overwrite the hidden number, so each draw needs something new on the stack."""
    steps = list(codes)
    called = [target for step, target in jumps.items() if TABLE[codes[step]].flow is Flow.CALL]
    changing = {item.register for item in program.items if item.row.stack is not Stack.PUSH}
    changing |= {item.register for item in program.items if item.row.operand is Operand.POINTER}
    for at, step in enumerate(steps):
        if codes[step] != RANDOM:
            continue
        before = [codes[each] for each in steps[max(at - NEAR, 0) : at]]
        after = [codes[each] for each in steps[at + 1 : at + 1 + NEAR]]
        recalled = {register_digit(code) for code in before if is_recall(code)}
        repeats = step in reach(program, [*successors(program, step), *called])
        if repeats and {INT, FRAC} & set(after) and not recalled & changing:
            message = tr("on the device this soon draws the same few numbers again and again")
            yield Trap("random", step, message, tr("stir the key, as the bundled dice does"))


def is_recall(code: int) -> bool:
    return TABLE[code].stack is Stack.PUSH and TABLE[code].operand is not Operand.NONE


def reach(program: Program, starts: list[int], into_calls: bool = True) -> set[int]:
    reached, waiting = set(), list(starts)
    while waiting:
        step = waiting.pop()
        if step not in reached and step < len(program.code):
            reached.add(step)
            is_passed = not into_calls and TABLE[program.code[step]].flow is Flow.CALL
            waiting += successors(program, step)[-1 if is_passed else 0 :]
    return reached
