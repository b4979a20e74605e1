"""Find the traps in the way that a program types its numbers."""

from collections.abc import Iterator
from itertools import pairwise

from ...errors import quoted
from ...language import tr
from ...machine import opcodes as op
from ...machine.opcodes import TABLE
from ..numbers import MANTISSA_DIGITS
from ..program import Program
from ..tree import Item, LabelAsNumber, Number, with_steps
from .routes import RouteGraph
from .step_graph import StepGraph
from .trap import Trap
from .typed_number import uses_typed_number


def find_long_numbers(program: Program) -> Iterator[Trap]:
    """Yield a trap for each number that has more than eight digits before its exponent."""
    for step, item in with_steps(program.items):
        if not isinstance(item, Number):
            continue
        mantissa_keys = item.code[: item.code.index(op.EE)] if op.EE in item.code else item.code
        digits = [key for key in mantissa_keys if key in op.DIGIT_CODES]
        if len(digits) > MANTISSA_DIGITS:
            message = tr("the calculator ignores every digit after the eighth")
            yield Trap("digits", step, message, tr("use an exponent: 1.5e-9"))


def find_merged_numbers(program: Program) -> Iterator[Trap]:
    """Yield a trap for each number that follows another, since the device takes them for one.

    There is none if the first number ends in its minus sign. Nor is there in a program written
    with the device's legends, for single digits in separate cells, which are meant to merge.
    """
    uses_legends = not all(item.text.isascii() for item in program.items)
    for (_, first), (step, second) in pairwise(with_steps(program.items)):
        if not leaves_number_open(first) or not isinstance(second, Number | LabelAsNumber):
            continue
        if uses_legends and are_digits_in_separate_cells(first, second):
            continue  # in a Russian listing, 1 and then 0 is how ten is written
        message = tr(
            "the calculator will merge {first} and {second}",
            first=quoted(first.text),
            second=quoted(second.text),
        )
        yield Trap("merge", step, message, tr("put ENTER between them"))


def leaves_number_open(item: Item) -> bool:
    """Return whether the item types a number to which a following digit would be added.

    A final CHS closes a number, unless it is the sign of the exponent.
    """
    if not isinstance(item, Number | LabelAsNumber):
        return False
    ends_in_chs = item.code[-1:] == (op.CHS,)
    return not ends_in_chs or op.EE in item.code


def are_digits_in_separate_cells(first: Item, second: Item) -> bool:
    """Return whether two numbers are single characters that are not split by a space on one line.

    That is how a listing with one key to a cell or to a line writes the digits of one number. Two
    on one line with a space between them, as in `2 3 +`, were meant as two numbers.
    """
    are_single_characters = len(first.text + second.text) <= 2
    are_on_one_line = first.place.line == second.place.line
    # Columns count from 1, so the first's column is the index of the character after it.
    text_after_first = second.place.source[first.place.column :]
    are_spaced = are_on_one_line and text_after_first.startswith(" ")
    return are_single_characters and not are_spaced


def find_merges_with_input(program: Program, routes: RouteGraph) -> Iterator[Trap]:
    """Yield a trap for each number that would run on from one that the user has just typed.

    Neither С/П nor В/О ends the typing of a number, so a digit that is the first step to run is
    added to it. There is no trap unless the program goes on to use the user's number.

    Nor is there on a line that merges two numbers of its own: `2 3 +` was not meant to take one.
    """
    merging_lines = {program.places[trap.step].line for trap in find_merged_numbers(program)}
    for step in steps_after_input(routes):
        first_digit = step + 1 if routes.opcodes.get(step) == op.POINT else step
        starts_number = routes.opcodes.get(first_digit) in op.DIGIT_CODES
        if not starts_number or program.places[step].line in merging_lines:
            continue
        if uses_typed_number(routes, step):
            message = tr("the calculator will merge this with a number typed just before RS")
            yield Trap("merge", step, message, tr("put ENTER before it"))


def steps_after_input(routes: RouteGraph) -> Iterator[int]:
    """Yield the steps that may be the first to run after the user types: entries, and after STOP.

    A STOP is left out if the code after it can be reached without it. It is then most likely the
    end of one branch, which happens to stand above another branch or a subroutine.
    """
    yield from routes.entry_points
    reachable = routes.reachable_from(routes.entry_points)
    for step, opcode in routes.opcodes.items():
        if opcode != op.STOP or step not in reachable:
            continue
        if step + 1 not in routes.reachable_from(routes.entry_points, avoiding=step):
            yield step + 1


def find_x2_restores(graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each `.` or EE that may bring back an old X2 in place of X.

    That may happen after an instruction that does not refresh X2, and at the target of a jump.
    """
    for step, opcode in graph.opcodes.items():
        if opcode not in (op.POINT, op.EE):
            continue
        previous = graph.opcodes.get(step - 1)  # None at step 00, and after a jump's address
        is_x2_stale = previous is not None and not TABLE[previous].refreshes
        if is_x2_stale or step in graph.jump_targets:
            message = tr("this brings back X2, the number last displayed, in place of X")
            yield Trap("x2", step, message, tr("type a digit or put ENTER before it"))
