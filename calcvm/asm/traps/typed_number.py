"""Follow a number that the user types, to learn what the program does with it.

This is a taint analysis. It walks every path from a step, and notes which levels of the stack and
which registers hold the number, or anything that was calculated from it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...machine import opcodes as op
from ...machine.opcodes import TABLE, Flow, Operand, Stack, register_digit
from .jumps import RETURN_STACK_DEPTH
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


def uses_typed_number(graph: RouteGraph, start: int) -> bool:
    """Return whether the program, run from `start`, may use a number that was typed into X.

    Feeding it to the random key is no use, since that key takes whatever lies on the stack.
    """
    return any(graph.code[step] != op.RANDOM for step in steps_that_read_x(graph, start))


def takes_seed(graph: RouteGraph) -> bool:
    """Return whether a number typed before the start is meant for the random key, and for no more.

    The program must do something with the number, but never test it, count with it or show it.
    """
    readers = [graph.code[step] for step in steps_that_read_x(graph, start=0)]
    is_handled = graph.code[0] == op.ENTER or any(opcode != op.RANDOM for opcode in readers)
    affects_play = any(
        TABLE[opcode].flow is not Flow.NEXT or TABLE[opcode].operand is Operand.POINTER
        for opcode in readers
    )
    return op.RANDOM in readers and is_handled and not affects_play


def steps_that_read_x(graph: RouteGraph, start: int) -> Iterator[int]:
    """Yield each step that may read the number that is in X at `start`, or a result of it.

    The number is taken to be complete, so that a digit at `start` would begin a new one. A step may
    be yielded more than once.
    """
    to_visit = [PathPoint(start, Taint(x=True))]
    visited: set[PathPoint] = set()
    while to_visit and len(visited) < MAX_POINTS:
        point = to_visit.pop()
        is_number_lost = point.taint == Taint()
        if point in visited or is_number_lost or point.step >= len(graph.code):
            continue
        visited.add(point)
        if reads_taint(graph.code[point.step], point.taint):
            yield point.step
        to_visit += next_points(graph, point)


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


def next_points(graph: RouteGraph, point: PathPoint) -> list[PathPoint]:
    """Return the points that may follow this one. A return goes back to its own call."""
    opcode = graph.code[point.step]
    flow = TABLE[opcode].flow
    taint = taint_after(opcode, point.taint, point.lifts)
    lifts = point.lifts if opcode in KEEPS_LIFT else opcode not in TURNS_LIFT_OFF
    steps = graph.successors(point.step)
    return_steps = point.return_steps
    if flow is Flow.CALL:
        *steps, return_step = steps
        return_steps = (*return_steps, return_step)[-RETURN_STACK_DEPTH:]
    elif flow is Flow.RETURN:
        steps = list(return_steps[-1:])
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
