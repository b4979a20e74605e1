"""Lowering: from a Program to the intermediate form, or to the reason why its code cannot move."""

import re
from dataclasses import replace

from ..asm.program import Program, model_title
from ..asm.tree import Address, Byte, Item, Jump, Number, with_steps
from ..language import tr
from ..machine import opcodes as op
from ..machine.models import MK61, POSITION_OF
from ..machine.opcodes import Flow, instruction
from .analysis import Analysis
from .causes import (
    ImmovableError,
    causes_of_pins,
    check_flow_can_be_followed,
    describe_line,
    error_for_causes,
    find_at_lines,
)
from .contract import Contract, LeftAloneError
from .flashes import protect_flashes
from .indirect import check_addresses_stay_private, find_preset_labels, resolve_indirect_jumps
from .intermediate import (
    SKIPPABLE_AFTER_ERROR,
    FinalStop,
    IntermediateForm,
    KeptRoutine,
    UnconfinedAccess,
    convert_node,
    ends_flow,
    has_unconfined_access,
    index_labels,
    is_indirect_access,
    labels_in,
    labels_used_by,
    with_labels,
)

MAX_NUMBER_NODES = 15  # no more nodes than this are joined into one number
KEY_CHARACTERS = "0123456789.-e"  # by opcode: the digits, the point, CHS and EE
# A complete number in the order of its keys, where a sign follows its digits: "1.5-e7-" is -1.5e-7.
NUMBER_KEYS = re.compile(
    r"(?P<digits>[0-9]+(?:\.[0-9]*)?)(?P<sign>-?)(?:e(?P<exponent>[0-9]{1,2})(?P<exponent_sign>-?))?"
)


def lower_program(
    program: Program, contract: Contract, as_written: Program | None = None
) -> IntermediateForm:
    """Return the program's intermediate form, or raise LeftAloneError if its code must not move.

    The error names the instruction that is the cause. An `.at` line is blamed only if no
    instruction needs it. If `program` is the disassembly of a listing, `as_written` is that
    listing, and the error names its lines.
    """
    as_written = as_written or program
    at_lines = find_at_lines(program)
    if at_lines and (causes := causes_of_pins(program, set(at_lines))):
        raise error_for_causes(causes, as_written)
    try:
        form = build_form(program, contract)
    except ImmovableError as error:
        raise error_for_causes([error.as_cause(program)], as_written) from None
    if at_lines:
        line = describe_line(at_lines[min(at_lines)], program)
        reason = tr(".at fixes an address, though no instruction was found to need it")
        raise LeftAloneError(f"{line}: {reason}")
    return form


def build_form(program: Program, contract: Contract) -> IntermediateForm:
    """Convert a program to the intermediate form, in which any node may move to another address.

    Every jump gets a label as its target, and every number becomes one node. So does each `.keep`
    subroutine, which moves to the end. A label that nothing refers to is added to the contract as
    an entry for the user. The flashes (see flashes.py) are marked so that their frames stay,
    unless `--allow pictures` was given.

    Raise ImmovableError if an instruction relies on an address that must not change.
    """
    nodes = label_numeric_targets(movable_nodes(program), program)
    nodes = join_numbers(nodes)
    preset_labels = find_preset_labels(program)
    nodes = resolve_indirect_jumps(nodes, program, contract, preset_labels)
    directive_labels = frozenset({*preset_labels.values(), *program.kept_labels})
    unreferenced_labels = set(program.labels) - labels_used_by(nodes) - directive_labels
    entry_labels = contract.entry_labels | unreferenced_labels
    check_entries_have_code(entry_labels.union(program.kept_labels) - labels_in(nodes), program)

    for label in program.kept_labels:
        nodes = collapse_kept_routine(nodes, label, program)
    if hidden_entries := entry_labels - labels_in(nodes):
        entry = next(item for item in program.items if hidden_entries.intersection(item.labels))
        raise ImmovableError(entry, tr("a run may start here, inside a .keep subroutine"))
    nodes = move_kept_routines_last(mark_final_stops(nodes))

    form = IntermediateForm(
        nodes=tuple(nodes),
        contract=replace(contract, entry_labels=entry_labels),
        register_names=dict(program.registers),
        source_names=frozenset({*program.labels, *program.constants}),
        constants=dict(program.constants),
        directive_labels=directive_labels,
    )
    check_flow_can_be_followed(form)
    check_addresses_stay_private(Analysis(form), program, preset_labels)
    must_keep_flashes = "pictures" not in contract.allowed
    return protect_flashes(form) if must_keep_flashes else form


def check_entries_have_code(entries_past_end: frozenset[str], program: Program) -> None:
    """Raise LeftAloneError, with its line, if an entry or `.keep` label follows the last step."""
    if entries_past_end:
        line = describe_line(program.items[-1].place, program)  # that item holds such labels
        reason = tr(
            "{label} is after the last step, so a run from there runs off the program's end",
            label=min(entries_past_end),
        )
        raise LeftAloneError(f"{line}: {reason}")


def movable_nodes(program: Program) -> list[Item]:
    """Return the program's non-empty items as nodes. Raise ImmovableError if one cannot move.

    A KSTO or KRCL that no .array line confines becomes an UnconfinedAccess.
    """
    nodes = []
    for step, item in with_steps(program.items):
        if item.size == 0:  # it only holds the labels after the last step
            continue
        check_movable(item, program)
        is_confined = program.arrays and step not in program.free_steps
        if is_indirect_access(item) and not is_confined:
            item = convert_node(item, UnconfinedAccess, item.op)
        nodes.append(item)
    return nodes


def check_movable(item: Item, program: Program) -> None:
    """Raise ImmovableError if the item is raw bytes, or means something else on this model.

    That is an instruction or a register that the MK-61 has and the program's model lacks. A jump
    without its address counts as raw bytes.
    """
    is_half_a_jump = isinstance(item, Jump) and item.target is None
    if isinstance(item, Byte | Address) or is_half_a_jump:
        raise ImmovableError(item, tr("raw bytes may be addresses, or be read as them"))

    model = program.model
    fails_on_every_model = item.instruction.flow is Flow.FAIL
    lacks_instruction = (
        instruction(item.instruction.code, model) != item.instruction and not fails_on_every_model
    )
    lacks_register = item.register is not None and item.register >= model.registers
    if lacks_instruction or lacks_register:
        reason = tr("this instruction does something else on the {model}", model=model_title(model))
        raise ImmovableError(item, reason)


def label_numeric_targets(nodes: list[Item], program: Program) -> list[Item]:
    """Return the nodes with each jump to a numeric address turned into a jump to a label.

    A target gets a new label, such as "at07", if it has none or only the user's entry labels, which
    must stay unnamed. Raise ImmovableError if any jump goes to a step at which no node starts, or
    by an address that wraps round memory, since a run from such an address wraps round again after
    step 06 or 47.
    """
    entry_labels = program.labels.keys() - labels_used_by(nodes)
    index_at_step = {step: index for index, (step, _) in enumerate(with_steps(nodes))}
    result = list(nodes)
    for index, node in enumerate(nodes):
        target = node.target
        if target is None:
            continue
        # The target is a label or an address byte. Find the step of memory that it names.
        step = program.labels[target] if isinstance(target, str) else program.model.cell(target)
        if step not in index_at_step:
            reason = tr("this jumps to a step where no instruction starts")
            raise ImmovableError(node, reason)
        if isinstance(target, int):
            if POSITION_OF[target] != step:
                reason = tr("no label can stand for this address of step {step:02}", step=step)
                raise ImmovableError(node, reason)
            destination = index_at_step[step]
            # Step 00 is an entry whatever its labels are, so any of them will do.
            usable_labels = [
                label
                for label in result[destination].labels
                if step == 0 or label not in entry_labels
            ]
            if not usable_labels:
                usable_labels = [label_for(step, program)]
                result[destination] = with_labels(result[destination], *usable_labels)
            result[index] = replace(result[index], target=usable_labels[0])
    return result


def label_for(step: int, program: Program) -> str:
    """Invent a label for a step: "at07", or "at07_" if the program already has that one."""
    label = f"at{step:02}"
    return f"{label}_" if label in program.labels else label


def join_numbers(nodes: list[Item]) -> list[Item]:
    """Return the nodes with the separate keystrokes of each number joined into one Number node.

    They are separate in a program that was read from a listing, which has one to each step.
    """
    result = []
    index = 0
    while index < len(nodes):
        node, length = nodes[index], 1
        if isinstance(node, Number):
            node, length = join_longest_number(nodes[index : index + MAX_NUMBER_NODES])
        result.append(node)
        index += length
    return result


def join_longest_number(nodes: list[Item]) -> tuple[Item, int]:
    """Join as many of the leading nodes as form one well-formed number; return it and their count.

    The first node must be a Number. A node with a label ends the number.
    """
    number, length = nodes[0], 1
    keys = number.code
    for count, node in enumerate(nodes[1:], start=2):
        is_number_key = isinstance(node, Number) or node.op in (op.POINT, op.CHS, op.EE)
        if node.labels or not is_number_key:
            break
        keys += node.code
        text = number_text(keys)
        if text is not None:
            number, length = replace(number, code=keys, text=text), count
    return number, length


def number_text(keys: tuple[int, ...]) -> str | None:
    """Return the number that the keys type, as source such as "-1.5e-7"; None if ill-formed."""
    match = NUMBER_KEYS.fullmatch("".join(KEY_CHARACTERS[key] for key in keys))
    if not match:
        return None
    text = match["sign"] + match["digits"]
    if match["exponent"]:
        text += f"e{match['exponent_sign']}{match['exponent']}"
    return text


def reachable_within_routine(nodes: list[Item], starts: set[int]) -> set[int]:
    """Return the indexes that control can reach from `starts` without passing a RTN.

    A call is not entered, and is assumed to return.
    """
    label_index = index_labels(nodes)
    reached = set()
    worklist = list(starts)
    while worklist:
        index = worklist.pop()
        if index in reached or index >= len(nodes):
            continue
        reached.add(index)
        flow = nodes[index].instruction.flow
        if flow not in (Flow.JUMP, Flow.RETURN):
            worklist.append(index + 1)
        if flow in (Flow.JUMP, Flow.TEST, Flow.LOOP):
            worklist.append(label_index[nodes[index].label])
    return reached


def mark_final_stops(nodes: list[Item]) -> list[Item]:
    """Return the nodes with each STOP or ERROR that nobody continues from made a FinalStop."""
    return [
        convert_node(node, FinalStop, node.op) if is_final_stop(nodes, index) else node
        for index, node in enumerate(nodes)
    ]


def is_final_stop(nodes: list[Item], index: int) -> bool:
    """Return whether the node is a STOP or an ERROR from which С/П cannot sensibly continue.

    That is so if it would lead nowhere (see `is_dead_end`). After ЕГГОГ, С/П skips a step, so an
    ERROR is also final unless that step is a STOP or a NOP.
    """
    flow = nodes[index].instruction.flow
    if flow is Flow.STOP:
        return is_dead_end(nodes, stop=index, resume=index + 1)
    if flow is Flow.FAIL:
        if is_dead_end(nodes, stop=index, resume=index + 2):
            return True
        return nodes[index + 1].op not in SKIPPABLE_AFTER_ERROR
    return False


def is_dead_end(nodes: list[Item], stop: int, resume: int) -> bool:
    """Return whether resuming at index `resume` after a stop would lead nowhere.

    That is so past the program's end, at a `.keep` subroutine, and at the start of any subroutine
    whose RTN would have no call to return to. `stop` is the index of the node that stopped.
    """
    if resume >= len(nodes) or isinstance(nodes[resume], KeptRoutine):
        return True
    called_labels = {node.label for node in nodes if node.instruction.flow is Flow.CALL}
    routine_starts = {
        index for index, node in enumerate(nodes) if not called_labels.isdisjoint(node.labels)
    }
    if resume not in routine_starts:
        return False
    meets_return = any(
        nodes[index].op == op.RTN for index in reachable_within_routine(nodes, {resume})
    )
    stops_inside_call = stop in reachable_within_routine(nodes, routine_starts)
    return meets_return and not stops_inside_call


def collapse_kept_routine(nodes: list[Item], label: str, program: Program) -> list[Item]:
    """Return the nodes with the `.keep` subroutine at `label` replaced by one KeptRoutine node.

    Raise ImmovableError unless it is a self-contained subroutine that ends with RTN.
    """
    start = index_labels(nodes)[label]
    end = max(reachable_within_routine(nodes, {start})) + 1
    body = nodes[start:end]
    if not is_self_contained(body, other_nodes=nodes[:start] + nodes[end:]):
        reason = tr("{label} is no subroutine that stands alone and ends with RTN", label=label)
        raise ImmovableError(nodes[start], reason)

    # The user may put in another body, which may use any register that the program uses.
    used_registers = {node.register for node in nodes if node.register is not None}
    if has_unconfined_access(body):
        used_registers |= set(range(MK61.registers))
    else:
        used_registers |= program.array_registers
    routine = KeptRoutine(
        code=(op.RTN,),
        text=label,
        place=body[0].place,
        labels=body[0].labels,
        body=tuple(body),
        used_registers=tuple(used_registers),
    )
    return [*nodes[:start], routine, *nodes[end:]]


def is_self_contained(body: list[Item], other_nodes: list[Item]) -> bool:
    """Return whether the body ends with RTN, jumps nowhere else, and is entered only at its top."""
    if body[-1].op != op.RTN:
        return False
    own_labels = labels_in(body)
    inner_labels = own_labels - set(body[0].labels)
    jumps_only_inside = labels_used_by(body).issubset(own_labels)
    return jumps_only_inside and inner_labels.isdisjoint(labels_used_by(other_nodes))


def move_kept_routines_last(nodes: list[Item]) -> list[Item]:
    """Return the nodes with the `.keep` subroutines moved to the end, in their old order.

    One that was not already among the last nodes is marked as moved from its source line. Raise
    ImmovableError if control can fall into one from the code above it, or if one comes first.
    """
    others = [node for node in nodes if not isinstance(node, KeptRoutine)]
    routines = []
    for index, node in enumerate(nodes):
        if not isinstance(node, KeptRoutine):
            continue
        if index == 0 or not ends_flow(nodes[index - 1]):
            reason = tr("the code above runs into {label}", label=node.text)
            raise ImmovableError(node, reason)
        was_among_last = index >= len(others)
        routines.append(replace(node, is_moved=not was_among_last))
    return [*others, *routines]
