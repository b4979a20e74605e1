"""Rewrites that turn a repeated straight sequence of nodes into a subroutine.

The copies may differ in one number, the parameter, if each copy is preceded by its number and types
it again inside. The subroutine then stores that number in a spare register, and recalls it:

    19 / INT 19 *  ...  7 / INT 7 *     becomes     19 GSB part1  ...  7 GSB part1
                                                    part1: STO 0 / INT RCL 0 * RTN
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..asm.tree import Item
from ..language import tr
from ..machine import opcodes as op
from ..machine.state import RETURN_STACK_DEPTH
from .analysis import Analysis
from .intermediate import (
    IntermediateForm,
    KeptRoutine,
    abbreviated_text_of,
    behaviour_signature,
    ends_flow,
    labels_in,
    number_keys,
    size_of,
    splice,
    with_labels,
)
from .presets import min_preset_saving, preset_addresses, spare_address_registers, spare_registers

MAX_BODY_NODES = 30
DIRECT_CALL_SIZE = 2  # steps of GSB and its address
INDIRECT_CALL_SIZE = 1  # of KGSB
RETURN_SIZE = 1
PARAMETER = "parameter"  # in a sequence's shape, a node that types the parameter


class RepeatedSequence(NamedTuple):
    """A straight sequence of nodes that could become a subroutine."""

    length: int  # in nodes
    starts: list[int]  # the index of each copy
    # The copies may differ in one number, the parameter, which is typed just before each copy and
    # again inside it. This register will hold it; None if the copies are exactly equal.
    parameter_register: int | None


def make_subroutine(
    analysis: Analysis, call_size: int = DIRECT_CALL_SIZE, allow_parameter: bool = True
) -> Iterator[IntermediateForm]:
    """Yield at most one rewrite: it makes the repeated sequence that saves most a subroutine.

    The saving is reckoned with calls of `call_size` steps. The calls that are written are always
    direct GSBs, which the caller may then make indirect. Without `allow_parameter` the copies must
    be exactly equal, so that no spare register is taken.
    """
    form = analysis.form
    if not ends_flow(form.nodes[-1]):  # the last node would fall into the new subroutine
        return
    candidates = find_repeats(analysis, parameter_register=None)
    spare = spare_registers(form)
    if spare and allow_parameter:
        candidates += find_repeats(analysis, parameter_register=spare[0])
    candidates.sort(key=lambda candidate: steps_saved(form, candidate, call_size), reverse=True)

    best = None
    best_saving = 0
    for candidate in candidates:
        if steps_saved(form, candidate, call_size) <= best_saving:
            break  # proving can only remove copies, so no later candidate can be better
        proved = candidate._replace(starts=replaceable_copies(analysis, candidate))
        saving = steps_saved(form, proved, call_size)
        if saving > best_saving:
            best, best_saving = proved, saving
    if best is not None:
        yield extract_subroutine(form, best)


def make_indirect_subroutine(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite that makes a subroutine and presets its address, as one change.

    This finds a subroutine that saves steps only if each call is a one-step KGSB.
    """
    form = analysis.form
    address_registers = spare_address_registers(form)
    if not address_registers:
        return
    has_register_for_parameter = len(spare_registers(form)) > 1
    for with_subroutine in make_subroutine(
        analysis, INDIRECT_CALL_SIZE, allow_parameter=has_register_for_parameter
    ):
        (new_label,) = labels_in(with_subroutine.nodes) - labels_in(form.nodes)
        for result in preset_addresses(Analysis(with_subroutine), address_registers[-1]):
            presets_new_label = result.presets[-1].value == new_label
            preset_pays = with_subroutine.size - result.size >= min_preset_saving(with_subroutine)
            whole_change_pays = form.size - result.size >= min_preset_saving(form)
            if presets_new_label and preset_pays and whole_change_pays:
                yield merge_last_two_changes(result)


def merge_last_two_changes(form: IntermediateForm) -> IntermediateForm:
    """Return the form with its last two changes logged as one, at the place of the first."""
    *earlier, first, second = form.changes
    merged = first._replace(
        steps_saved=first.steps_saved + second.steps_saved,
        description=f"{first.description}; {second.description}",
    )
    return replace(form, changes=(*earlier, merged))


def find_repeats(analysis: Analysis, parameter_register: int | None) -> list[RepeatedSequence]:
    """Return each straight sequence that occurs more than once. Its copies may overlap.

    With None, look for exact copies. With a register, look only for copies that differ in a
    parameter: a number that is typed just before each copy, and again inside it.
    """
    shapes_from = exact_shapes if parameter_register is None else parameterised_shapes
    starts_by_shape = defaultdict(list)
    for start, _ in analysis.reachable_nodes():
        for shape in shapes_from(analysis, start):
            starts_by_shape[shape].append(start)
    return [
        RepeatedSequence(len(shape), starts, parameter_register)
        for shape, starts in starts_by_shape.items()
        if len(starts) > 1
    ]


def exact_shapes(analysis: Analysis, start: int) -> Iterator[tuple[object, ...]]:
    """Yield the shape of each straight sequence from `start`, shortest first.

    A shape is a tuple of the nodes' behaviour signatures, so copies have equal shapes.
    """
    shape: tuple[object, ...] = ()
    for node in straight_nodes(analysis, start):
        shape += (behaviour_signature(node),)
        yield shape


def parameterised_shapes(analysis: Analysis, start: int) -> Iterator[tuple[object, ...]]:
    """Yield the shape of each straight sequence from `start` that retypes the number before it.

    A shape is a tuple of behaviour signatures, with PARAMETER in place of that number.
    """
    previous = analysis.nodes[start - 1]
    always_follows_number = not analysis.is_jump_target(start) and bool(number_keys(previous))
    if not always_follows_number:
        return
    parameter_signature = behaviour_signature(previous)
    shape: tuple[object, ...] = ()
    for node in straight_nodes(analysis, start):
        signature = behaviour_signature(node)
        shape += (PARAMETER if signature == parameter_signature else signature,)
        if PARAMETER in shape:
            yield shape


def straight_nodes(analysis: Analysis, start: int) -> Iterator[Item]:
    """Yield the nodes from `start` up to the next jump, stop or jump target, to a fixed limit."""
    for index, node in enumerate(analysis.nodes[start : start + MAX_BODY_NODES], start):
        is_entered_midway = index > start and analysis.is_jump_target(index)
        if is_entered_midway or not node.always_falls_through:
            return
        yield node


def steps_saved(form: IntermediateForm, sequence: RepeatedSequence, call_size: int) -> int:
    """Return how many steps are saved by making the sequence a subroutine; it may be negative."""
    if not sequence.starts:
        return 0
    old_size = sum(
        size_of(form.nodes[start : start + sequence.length]) for start in sequence.starts
    )
    calls_size = call_size * len(sequence.starts)
    return old_size - calls_size - size_of(subroutine_body(form, sequence)) - RETURN_SIZE


def subroutine_body(form: IntermediateForm, sequence: RepeatedSequence) -> list[Item]:
    """Return the nodes of the sequence's subroutine, without the RTN, made from its first copy.

    If the copies have a parameter, which is the number typed just before each, the body starts by
    storing it, and recalls it where the copy typed it again.
    """
    start = sequence.starts[0]
    first_copy = list(form.nodes[start : start + sequence.length])
    register = sequence.parameter_register
    if register is None:
        return first_copy
    parameter = form.nodes[start - 1]
    parameter_signature = behaviour_signature(parameter)
    body = [form.new_node(op.STO + register, first_copy[0])]
    for node in first_copy:
        is_parameter = behaviour_signature(node) == parameter_signature
        body.append(form.new_node(op.RCL + register, node) if is_parameter else node)
    return body


def replaceable_copies(analysis: Analysis, sequence: RepeatedSequence) -> list[int]:
    """Return the starts of the copies that provably can become calls, and do not overlap.

    A call may differ from a copy: it ends number entry, its RTN refreshes X2, and it needs room on
    the return stack.
    """
    form = analysis.form
    whole_call = [form.new_node(op.GSB), *subroutine_body(form, sequence), form.new_node(op.RTN)]
    starts = []
    previous_end = 0
    for start in sequence.starts:
        end = start + sequence.length
        if sequence.parameter_register is None:
            proof_start = start
            replacement = whole_call
        else:
            # The copies differ in the number just before each, which the subroutine takes from X.
            # That node stays in front of the call, and the proof must see it to know its value.
            proof_start = start - 1
            replacement = [form.nodes[proof_start], *whole_call]
        overlaps_previous = proof_start < previous_end
        if overlaps_previous or analysis.call_depth[start] == RETURN_STACK_DEPTH:
            continue
        if analysis.can_replace(proof_start, end, replacement):
            starts.append(start)
            previous_end = end
    return starts


def extract_subroutine(form: IntermediateForm, sequence: RepeatedSequence) -> IntermediateForm:
    """Return the form with each copy of the sequence replaced by a call to a new subroutine.

    The subroutine goes at the end of the program, but before any `.keep` subroutines.
    """
    label = form.unused_label("part")
    nodes = list(form.nodes)
    for start in reversed(sequence.starts):  # so that indexes stay valid
        call = form.new_node(op.GSB, nodes[start], target=label)
        nodes = splice(nodes, start, start + sequence.length, [call])

    body = [replace(node, labels=(), is_moved=True) for node in subroutine_body(form, sequence)]
    routine = [with_labels(body[0], label), *body[1:], form.new_node(op.RTN, body[-1])]
    kept_routines = [node for node in nodes if isinstance(node, KeptRoutine)]
    position = len(nodes) - len(kept_routines)
    nodes[position:position] = routine
    return form.with_change(nodes, body[0], describe_subroutine(form, sequence, label))


def describe_subroutine(form: IntermediateForm, sequence: RepeatedSequence, label: str) -> str:
    """Return the report's text for making the sequence a subroutine with this label."""
    start = sequence.starts[0]
    description: str = tr(
        "{old} is there {count:time|times}, so it becomes the subroutine {label}",
        old=abbreviated_text_of(form.nodes[start : start + sequence.length]),
        count=len(sequence.starts),
        label=label,
    )
    register = sequence.parameter_register
    if register is not None:
        description += ", "
        description += tr("which keeps the number before it in R{register:X}", register=register)
    return description
