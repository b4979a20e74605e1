"""Follow a number that the user types, to learn what the program does with it.

This is a taint analysis. It walks every path from a step, and notes which levels of the stack and
which registers hold the number, or anything that was calculated from it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...machine import opcodes as op
from ...machine.opcodes import TABLE, Flow, Operand, Stack, register_digit
from ...machine.state import RETURN_STACK_DEPTH
from .routes import RouteGraph

# The walk gives up after this many points, to keep loading quick. A real program has a few hundred.
MAX_POINTS = 5_000
READS_X_AND_Y = (Stack.BINARY, Stack.BINARY_KEEPING_Y)
KEEPS_LIFT = (op.POINT, op.CHS, op.CX)
TURNS_LIFT_OFF = (*op.DIGIT_CODES, op.EE, op.ENTER)


class Taint(NamedTuple):
    """Which places hold the typed number, or a result of it."""

    x: bool = False
    y: bool = False
    z: bool = False
    t: bool = False
    x1: bool = False
    registers: frozenset[int] = frozenset()

    def pushed(self, x: bool) -> "Taint":
        """Return the taint after a value, tainted or not, is pushed onto the stack."""
        return self._replace(x=x, y=self.x, z=self.y, t=self.z)


class PathPoint(NamedTuple):
    """A point on a path through the program, just before an instruction runs."""

    step: int
    taint: Taint
    lifts: bool = True  # whether a digit would push the stack
    return_steps: tuple[int, ...] = ()  # of the calls in progress, the newest last


def uses_typed_number(graph: RouteGraph, start: int, *, random_pushes: bool = False) -> bool:
    """Return whether the program, run from `start`, may use a number that was typed into X.

    RANDOM does not count as a use, because it reads X and Y whether or not the author wants it to.
    If `random_pushes` is set, RANDOM is taken to push its result, although it really overwrites X.
    """
    readers = opcodes_that_read_input(graph, start, random_pushes)
    return any(opcode != op.RANDOM for opcode in readers)


def is_input_a_seed(graph: RouteGraph, start: int) -> bool:
    """Return whether a number that is typed before `start` seems meant as a seed for RANDOM.

    It must reach a RANDOM. It may be stored and calculated with, but it must never be tested,
    shown, or used as a pointer or a loop's counter.
    """
    readers = set(opcodes_that_read_input(graph, start))
    if op.RANDOM not in readers:
        return False
    # Any RANDOM reads what was left on the stack. A program that expects a seed does more with
    # it: it begins by copying it into Y, or it stores it or calculates with it.
    is_expected = graph.code[start] == op.ENTER or readers != {op.RANDOM}
    affects_play = any(
        TABLE[opcode].flow is not Flow.NEXT or TABLE[opcode].operand is Operand.POINTER
        for opcode in readers
    )
    return is_expected and not affects_play


def opcodes_that_read_input(
    graph: RouteGraph, start: int, random_pushes: bool = False
) -> Iterator[int]:
    """Yield the opcode of each instruction that may read the user's number, or a result of it.

    The number is in X at `start`, and is followed through the stack and the registers. It is taken
    to be complete, so that a digit at `start` would begin a new one. An opcode may be yielded more
    than once. If `random_pushes` is set, RANDOM is treated like PI.
    """
    to_visit = [PathPoint(start, Taint(x=True))]
    visited: set[PathPoint] = set()
    while to_visit and len(visited) < MAX_POINTS:
        point = to_visit.pop()
        is_number_lost = point.taint == Taint()
        if point in visited or is_number_lost or point.step >= len(graph.code):
            continue
        visited.add(point)
        opcode = graph.code[point.step]
        if random_pushes and opcode == op.RANDOM:
            opcode = op.PI
        if reads_taint(opcode, point.taint):
            yield opcode
        to_visit += next_points(graph, point, opcode)


def reads_taint(opcode: int, taint: Taint) -> bool:
    """Return whether an instruction calculates with, stores, tests or shows a tainted value.

    Using it as a pointer or a loop's counter counts too. Moving it about the stack does not.
    """
    instruction = TABLE[opcode]
    if instruction.operand is Operand.POINTER and register_digit(opcode) in taint.registers:
        return True
    if instruction.flow is Flow.LOOP:
        return instruction.argument in taint.registers
    if instruction.flow is Flow.FAIL:
        return False
    if instruction.stack in READS_X_AND_Y or opcode == op.RANDOM:
        return taint.x or taint.y
    if instruction.stack in (Stack.UNARY, Stack.STORE):
        return taint.x
    return taint.x and instruction.flow in (Flow.TEST, Flow.STOP)


def next_points(graph: RouteGraph, point: PathPoint, opcode: int) -> list[PathPoint]:
    """Return the points that may follow this one, at which `opcode` runs.

    A return goes back to its own call, or to every caller if the walk began in the subroutine.
    """
    flow = TABLE[opcode].flow
    taint = taint_after(opcode, point.taint, point.lifts)
    lifts = point.lifts if opcode in KEEPS_LIFT else opcode not in TURNS_LIFT_OFF
    steps = graph.successors(point.step)
    return_steps = point.return_steps
    if flow is Flow.CALL:
        *steps, return_step = steps
        return_steps = (*return_steps, return_step)[-RETURN_STACK_DEPTH:]
    elif flow is Flow.RETURN:
        steps = list(return_steps[-1:]) or graph.return_targets.get(point.step, [])
        return_steps = return_steps[:-1]
    return [PathPoint(step, taint, lifts, return_steps) for step in steps]


def taint_after(opcode: int, taint: Taint, lifts: bool) -> Taint:
    """Return the taint after an instruction. A stop clears the stack's, as the user may type."""
    instruction = TABLE[opcode]
    register = register_digit(opcode)
    if instruction.flow in (Flow.STOP, Flow.FAIL):
        return Taint(registers=taint.registers)
    if opcode in op.DIGIT_CODES:
        return taint.pushed(False) if lifts else taint._replace(x=False)
    if instruction.stack is Stack.PUSH:
        return taint.pushed(pushes_taint(opcode, taint))
    if instruction.code == op.STO:
        others = taint.registers - {register}
        return taint._replace(registers=others | {register} if taint.x else others)
    if opcode == op.CX:
        return taint._replace(x=False)
    if opcode == op.RANDOM:
        return taint._replace(x=False, x1=taint.x)
    return taint_after_calculation(instruction.stack, taint)


def pushes_taint(opcode: int, taint: Taint) -> bool:
    """Return whether ENTER, LASTX or a recall pushes a tainted value. KRCL is taken not to."""
    if opcode == op.ENTER:
        return taint.x
    if opcode == op.LASTX:
        return taint.x1
    return TABLE[opcode].code == op.RCL and register_digit(opcode) in taint.registers


def taint_after_calculation(effect: Stack, taint: Taint) -> Taint:
    """Return the taint after a calculation with this effect, or unchanged if it is none."""
    saved = taint._replace(x1=taint.x)
    match effect:
        case Stack.BINARY:
            return saved._replace(x=taint.x or taint.y, y=taint.z, z=taint.t)
        case Stack.BINARY_KEEPING_Y:
            return saved._replace(x=taint.x or taint.y)
        case Stack.UNARY:
            return saved
        case Stack.SWAP:
            return saved._replace(x=taint.y, y=taint.x)
        case Stack.ROLL:
            return saved._replace(x=taint.y, y=taint.z, z=taint.t, t=taint.x)
        case Stack.CONSTANT:
            return saved.pushed(False)
    return taint
