"""The rewrite that counts in one step: `RCL n 1 + STO n` becomes `KRCL n`.

KRCL counts its register before it recalls: R0-R3 down, and R4-R6 up. That equals adding or
subtracting 1 only for a whole number that does not go below zero. The main analysis does not follow
signs, so this module has a small forward analysis of its own, for one register at a time.
"""

from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from ..asm.spelling import name_of_opcode
from ..asm.tree import Item
from ..digits import to_decimal
from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Flow, Operand, Stack
from .analysis import Analysis
from .bounds import MAX_MAGNITUDE, Bounds
from .control_flow import ProgramPoint
from .intermediate import (
    CountingRecall,
    Flash,
    IntermediateForm,
    abbreviated_text_of,
    number_keys,
    splice,
)
from .slots import REGISTER_SLOTS, X

UPDATE_LENGTH = 4  # nodes of `RCL r 1 + STO r`
DELTA_OF_OPERATOR = {op.ADD: 1, op.SUBTRACT: -1}
START_LIMIT = 10**7  # a counter must start below this, well within the device's eight digits


class CounterUpdate(NamedTuple):
    """What `RCL r 1 + STO r` or `RCL r 1 - STO r` does."""

    register: int
    delta: int  # 1 or -1


class Wholeness(IntEnum):
    """What is known of a number. A greater member says more, so the join of two is the lesser."""

    UNKNOWN = 0
    NATURAL = 1  # a whole number, zero or more
    POSITIVE = 2  # a whole number, one or more


class CounterState(NamedTuple):
    """What is known of the counter's register and of X, at one program point."""

    counter: Wholeness = Wholeness.UNKNOWN
    x: Wholeness = Wholeness.UNKNOWN
    x_equals_counter: bool = False

    def join(self, other: "CounterState") -> "CounterState":
        """Return what is known in both states."""
        return CounterState(
            counter=min(self.counter, other.counter),
            x=min(self.x, other.x),
            x_equals_counter=self.x_equals_counter and other.x_equals_counter,
        )

    @classmethod
    def both(cls, wholeness: Wholeness) -> "CounterState":
        """Return the state in which X and the counter hold the same number, of this wholeness."""
        return cls(counter=wholeness, x=wholeness, x_equals_counter=True)


def count_by_recall(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each counter, which turns all its updates in one direction into KRCL.

    A counter is a register that `RCL r 1 + STO r`, or the same with -, updates. A named one may
    move to another register, which KRCL counts in the right direction. Nothing is yielded if the
    program has a point or an EE outside a number.
    """
    form = analysis.form
    if any(node.op in (op.POINT, op.EE) for node in form.nodes):
        return  # these keys could show the leading zeros that KRCL leaves
    sites_by_update = find_updates(analysis)
    for update, sites in sites_by_update.items():
        register = update.register
        if not is_private(analysis, register) or not stays_countable(analysis, register):
            continue
        counts_the_right_way = form.contract.model.count(register) == update.delta
        if counts_the_right_way:
            yield replace_updates(form, sites, has_moved=False)
            continue
        new_register = find_counting_register(analysis, update, set(sites_by_update))
        if new_register is not None:
            swapped = swap_registers(form, register, new_register)
            yield replace_updates(swapped, sites, has_moved=True)


def find_updates(analysis: Analysis) -> dict[CounterUpdate, list[int]]:
    """Return each counter update in the reachable code, with the indexes at which it starts."""
    sites_by_update: dict[CounterUpdate, list[int]] = {}
    for index, _ in analysis.reachable_nodes():
        update = match_update(analysis, index)
        if update is not None:
            sites_by_update.setdefault(update, []).append(index)
    return sites_by_update


def match_update(analysis: Analysis, index: int) -> CounterUpdate | None:
    """Return the update if `RCL r 1 + STO r`, or the same with -, starts at `index`; else None.

    It does not count if a jump leads into the middle of it.
    """
    nodes = analysis.nodes[index : index + UPDATE_LENGTH]
    if len(nodes) < UPDATE_LENGTH:
        return None
    recall, one, operator, store = nodes
    register = recall.register
    if register is None or recall.instruction.code != op.RCL:
        return None
    recalls_preset = bool(number_keys(recall))
    is_update = (
        not recalls_preset
        and number_keys(one) == (1,)  # the single digit 1
        and operator.op in DELTA_OF_OPERATOR
        and store.op == op.STO + register
    )
    if not is_update:
        return None
    is_entered_midway = any(map(analysis.is_jump_target, range(index + 1, index + UPDATE_LENGTH)))
    return None if is_entered_midway else CounterUpdate(register, DELTA_OF_OPERATOR[operator.op])


def is_private(analysis: Analysis, register: int) -> bool:
    """Return whether only the program's own direct STO and RCL can see the register.

    It must also be no preset, never be flashed, and carry nothing from one run to the next. Its
    value may then move to another register, and may have leading zeros.
    """
    form = analysis.form
    users = [node for node in form.nodes if node.register == register]
    return (
        all(map(is_unseen_direct_access, users))
        and all(preset.register != register for preset in form.presets)
        and register not in form.contract.reserved_registers
        and register not in form.indirect_registers
        and REGISTER_SLOTS[register] not in analysis.inherited_slots
    )


def is_unseen_direct_access(node: Item) -> bool:
    """Return whether the node is a direct STO or RCL, and no flash, which would show zeros."""
    return node.instruction.operand is Operand.REGISTER and not isinstance(node, Flash)


def find_counting_register(
    analysis: Analysis, update: CounterUpdate, all_updates: set[CounterUpdate]
) -> int | None:
    """Return a register that KRCL counts in the update's direction, for the counter to move to.

    The two registers will be swapped, so each must be named or unused: a register that the author
    wrote by number stays where it is. The new one must also be private, and not already count that
    way for a counter of its own. Return None if there is no such register.
    """
    form = analysis.form
    model = form.contract.model
    named = set(form.register_names.values())
    if update.register not in named:
        return None
    used_by_number = {node.register for node in form.nodes} - named
    for register in range(model.registers):
        if model.count(register) != update.delta or register in used_by_number:
            continue
        has_own_counter = CounterUpdate(register, update.delta) in all_updates
        if not has_own_counter and is_private(analysis, register):
            return register
    return None


def swap_registers(form: IntermediateForm, first: int, second: int) -> IntermediateForm:
    """Return the form with two registers exchanged, in every instruction and in their names."""
    partner = {first: second, second: first}
    names = {name: partner.get(number, number) for name, number in form.register_names.items()}
    nodes = []
    for node in form.nodes:
        if node.register in partner:
            opcode = node.instruction.code + partner[node.register]
            is_written_by_name = node.text.split()[-1].casefold() in names
            text = node.text if is_written_by_name else str(name_of_opcode(opcode, registers=names))
            node = replace(node, code=(opcode,), text=text)
        nodes.append(node)
    return replace(form, nodes=tuple(nodes), register_names=names)


def replace_updates(form: IntermediateForm, sites: list[int], has_moved: bool) -> IntermediateForm:
    """Return the form with the counter update at each site replaced by KRCL, where that is safe.

    `has_moved` says that the counter has just changed its register, for the report.
    """
    analysis = Analysis(form)
    first_update = form.nodes[sites[0] : sites[0] + UPDATE_LENGTH]
    register = first_update[0].register
    assert register is not None
    opcode = op.KRCL + register
    text = str(name_of_opcode(opcode, registers=form.register_names))

    nodes = list(form.nodes)
    for site in reversed(sites):  # so that indexes stay valid
        old_recall = form.nodes[site]
        counting = CountingRecall((opcode,), text, old_recall.place, is_moved=old_recall.is_moved)
        new = prove_replacement(analysis, site, counting)
        if new is not None:
            nodes = splice(nodes, site, site + UPDATE_LENGTH, new)

    description = tr("{old} becomes {new}", old=abbreviated_text_of(first_update), new=text)
    if has_moved:
        name = text.split()[-1]
        move = tr("{name} moves to R{register:X}, which counts", name=name, register=register)
        description += f"; {move}"
    return form.with_change(nodes, first_update[0], description)


def prove_replacement(analysis: Analysis, site: int, counting: Item) -> list[Item] | None:
    """Return the nodes that can replace the update at `site`: the KRCL, with a RCL if X is needed.

    `counting` is the KRCL. Return None if neither is safe. KRCL recalls an arbitrary register, so
    that value must go unused, and no register may hold digits A-F or an overflow.
    """
    for slot in REGISTER_SLOTS:
        known = analysis.values[site][slot]
        is_harmless = isinstance(known, Bounds) and known.is_decimal and known.high <= MAX_MAGNITUDE
        if not is_harmless:
            return None
    old_recall = analysis.nodes[site]
    for new in ([counting], [counting, old_recall]):
        if analysis.can_replace(site, site + UPDATE_LENGTH, new):
            return new
    return None


def stays_countable(analysis: Analysis, register: int) -> bool:
    """Return whether the register is whole at each of its updates, and never counted below zero.

    This is a forward worklist analysis that finds a CounterState for each program point. An
    update is `RCL r 1 + STO r`, or the same with -.
    """
    states: dict[ProgramPoint, CounterState] = {}
    worklist = [(ProgramPoint(entry), CounterState()) for entry in analysis.graph.entries]
    while worklist:
        point, state = worklist.pop()
        if point in states:
            state = state.join(states[point])
            if state == states[point]:
                continue
        states[point] = state

        update = match_update(analysis, point.node_index)
        if update is None or update.register != register:
            worklist += successor_states(analysis, point, register, state)
            continue
        wholeness = wholeness_after_update(state.counter, update.delta)
        if wholeness is Wholeness.UNKNOWN:
            return False
        after_update = ProgramPoint(point.node_index + UPDATE_LENGTH, point.call_stack)
        worklist.append((after_update, CounterState.both(wholeness)))
    return True


def wholeness_after_update(before: Wholeness, delta: int) -> Wholeness:
    """Return what is known of a number after 1 or -1 is added; UNKNOWN if it may be negative."""
    if delta > 0 and before >= Wholeness.NATURAL:
        return Wholeness.POSITIVE
    if delta < 0 and before is Wholeness.POSITIVE:
        return Wholeness.NATURAL
    return Wholeness.UNKNOWN


def successor_states(
    analysis: Analysis, point: ProgramPoint, register: int, state: CounterState
) -> Iterator[tuple[ProgramPoint, CounterState]]:
    """Yield each successor of the point, with what is known of the counter and X on arriving."""
    node = analysis.nodes[point.node_index]
    for successor in analysis.graph.successors(point):
        if successor.point is None:
            continue
        if node.instruction.flow is Flow.TEST:
            yield successor.point, state_after_test(node, successor.jumps, state)
        else:
            yield successor.point, state_after_node(analysis, point.node_index, register, state)


def state_after_test(test: Item, jumps: bool, state: CounterState) -> CounterState:
    """Return what is known of the counter and X after a test that jumps, or that does not.

    If this outcome shows that X is not zero, and X is a natural counter, both are positive.
    """
    tests_that_rule_out_zero = (op.JNZ, op.KJNZ) if jumps else (op.JZ, op.KJZ)
    is_x_nonzero = test.instruction.code in tests_that_rule_out_zero
    if is_x_nonzero and state.x_equals_counter and state.counter >= Wholeness.NATURAL:
        return CounterState.both(Wholeness.POSITIVE)
    return state


def state_after_node(
    analysis: Analysis, index: int, register: int, state: CounterState
) -> CounterState:
    """Return what is known of the counter in `register`, and of X, after a node that is no test."""
    node = analysis.nodes[index]
    if node.op == op.STO + register:
        return CounterState.both(state.x)
    if node.op == op.RCL + register:
        return CounterState.both(state.counter)
    if node.register == register:  # it is used as a pointer or by a loop
        return CounterState()  # nothing is known
    is_store = node.instruction.stack is Stack.STORE
    is_jump = node.instruction.flow in (Flow.JUMP, Flow.CALL, Flow.LOOP)
    if is_store or is_jump:  # X stays as it is
        return state
    new_x = analysis.state_before(index).after(node).slots[X]
    return CounterState(state.counter, wholeness_of(new_x.number), x_equals_counter=False)


def wholeness_of(number: int | None) -> Wholeness:
    """Classify a number in the machine's packed form; None stands for an unknown number.

    One that is negative, fractional, hexadecimal or too large to count from is UNKNOWN.
    """
    amount = None if number is None else to_decimal(number)
    if amount is None:
        return Wholeness.UNKNOWN
    is_natural = not amount.is_signed() and amount == int(amount)
    if not is_natural or amount >= START_LIMIT:
        return Wholeness.UNKNOWN
    return Wholeness.NATURAL if amount == 0 else Wholeness.POSITIVE
