"""Find the traps in the way that a program types its numbers."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ...language import tr
from ...machine import opcodes as op
from ...machine.opcodes import TABLE, Flow
from ..key_numbers import describe_long_number, describe_merge, is_too_long, will_merge
from ..program import Program
from ..tree import Item, with_steps
from .routes import RouteGraph
from .step_graph import StepGraph
from .trap import Trap
from .typed_number import uses_typed_number


def find_long_numbers(program: Program) -> Iterator[Trap]:
    """Yield a trap for each number that has more than eight digits before its exponent."""
    for step, item in with_steps(program.items):
        if is_too_long(item):
            yield Trap("digits", step, *describe_long_number())


def find_merged_numbers(program: Program) -> Iterator[Trap]:
    """Yield a trap for each number that follows another, since the device takes them for one."""
    for step, first, second in merged_pairs(program):
        yield Trap("merge", step + first.size, *describe_merge(first, second))


def merged_pairs(program: Program) -> Iterator[tuple[int, Item, Item]]:
    """Yield each two numbers in a row that will merge, after the step of the first.

    In a program that is written with the device's legends, single digits in separate cells are left
    out, because they are meant to merge.
    """
    uses_legends = not all(item.text.isascii() for item in program.items)
    for (step, first), (_, second) in pairwise(with_steps(program.items)):
        if not will_merge(first, second):
            continue
        if uses_legends and are_digits_in_separate_cells(first, second):
            continue  # in a Russian listing, 1 and then 0 is how ten is written
        yield step, first, second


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
    """
    # In `2 3 +`, the sum reaches the user's number only because 2 and 3 merge, which is warned of.
    already_merging = {step for step, _, _ in merged_pairs(program)}
    for step in steps_after_input(program, routes):
        first_digit = step + 1 if routes.opcodes.get(step) == op.POINT else step
        starts_number = routes.opcodes.get(first_digit) in op.DIGIT_CODES
        if not starts_number or step in already_merging:
            continue
        # Likewise, `6 RANDOM *` reaches it only because RANDOM overwrites the 6.
        if uses_typed_number(routes, step) and uses_typed_number(routes, step, random_pushes=True):
            message = tr("the calculator will merge this with a number typed just before RS")
            yield Trap("merge", step, message, tr("put ENTER before it"))


def steps_after_input(program: Program, routes: RouteGraph) -> list[int]:
    """Return the steps that may be the first to run after the user types.

    They are the entry points, and the steps at which the program is meant to go on after a STOP or
    an ERROR. The start of a subroutine that nothing calls yet is left out.
    """
    resumed_steps = [
        step
        for step, stops in stops_by_resumed_step(routes).items()
        if is_pause(routes, stops, step)
    ]
    steps = dict.fromkeys(routes.entry_points + resumed_steps)  # without repeats
    return [step for step in steps if not starts_unused_subroutine(program, routes, step)]


def stops_by_resumed_step(routes: RouteGraph) -> dict[int, list[int]]:
    """Return the reachable STOPs and ERRORs, by the step at which С/П goes on from them.

    С/П skips a step after ЕГГОГ, so both halves of `ERROR STOP` lead to the same step.
    """
    reachable = routes.reachable_from(routes.entry_points)
    stops = defaultdict(list)
    for stop in routes.opcodes:
        if stop in reachable and routes.flow_at(stop) in (Flow.STOP, Flow.FAIL):
            for step in routes.successors(stop):
                stops[step].append(stop)
    return stops


def starts_unused_subroutine(program: Program, routes: RouteGraph, step: int) -> bool:
    """Return whether a labelled step after 00 leads, with no STOP, to an RTN with no caller."""
    if step == 0 or step not in program.labels.values():
        return False
    stops = routes.steps_with_flow(Flow.STOP)
    routine = routes.reachable_from([step], enter_calls=False, avoiding=stops)
    return any(rtn in routine and not targets for rtn, targets in routes.return_targets.items())


def is_pause(routes: RouteGraph, stops: list[int], after: int) -> bool:
    """Return whether the program seems meant to go on at step `after` from these STOPs or ERRORs.

    It does if only they lead to that step, or if one heads a loop that is entered at that step.
    Any other may be an ending that happens to stand above a branch or a subroutine. So may an ERROR
    that is not followed by a NOP or a STOP for С/П to skip.
    """
    if after not in routes.reachable_from(routes.entry_points, avoiding=stops):
        return True
    is_made_to_resume = routes.opcodes.get(after - 1) in (op.STOP, op.NOP)
    before_loop = routes.reachable_from(routes.entry_points, avoiding=[after])
    heads_loop = not before_loop.issuperset(stops)
    return is_made_to_resume and heads_loop and after not in routes.subroutines()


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
