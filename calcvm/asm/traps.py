"""Warn of traps: code that is legal on the device but is usually a mistake.

Each `find_...` function yields one kind of trap. Each kind has a name, and a remark such as
`; allow x2` on the line says that the trap is meant. docs/language.md lists them all.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..digits import to_decimal
from ..errors import Problems, quoted
from ..language import phrase, tr
from ..machine import opcodes as op
from ..machine.opcodes import TABLE, Flow, register_digit
from .names import indirect_jump_registers, is_indirect_jump
from .numbers import MANTISSA_DIGITS
from .program import Program
from .step_graph import StepGraph
from .tree import POINTER_STEPS, Item, LabelAsNumber, Number, RegisterLine, with_steps

# How many instructions are searched before RANDOM for a recall, and after it for INT or FRAC.
RANDOM_WINDOW = 7
RETURN_STACK_DEPTH = 5  # the return addresses that the device remembers
COUNTS_DOWN = phrase("R{register:X} counts down first, so this reaches the register before")
COUNTS_UP = phrase("R{register:X} counts up first, so this reaches the register after")
HOLE = "HOLE"  # in a remark, it marks a step that --salvage could not read


class Trap(NamedTuple):
    """One likely mistake, at one step of a program."""

    name: str  # as in `; allow NAME`
    step: int
    message: str
    hint: str


def warn_of_traps(program: Program, problems: Problems) -> None:
    """Warn of each trap (legal code that is likely a mistake), unless its line has `; allow NAME`.

    Then warn of registers with two names, and of the steps that --salvage marked as unread.
    """
    statement_by_line = {
        (statement.place.file, statement.place.line): statement for statement in program.statements
    }
    for trap in find_all_traps(program):
        place = program.places[trap.step]
        statement = statement_by_line.get((place.file, place.line))
        is_allowed = statement is not None and statement.allows(trap.name)
        if not is_allowed:
            problems.warn(place, trap.message, hint_with_allow(trap.hint, trap.name))
    warn_of_shared_registers(program, problems)
    warn_of_holes(program, problems)


def find_all_traps(program: Program) -> list[Trap]:
    """Return every trap (likely mistake) in step order, even those that `; allow` silences."""
    graph = StepGraph(program)
    reachable = reachable_steps(program, graph)
    traps = [
        *find_long_numbers(program),
        *find_merged_numbers(program),
        *find_misaimed_jumps(graph),
        *find_x2_restores(graph),
        *find_runs_off_end(graph, reachable),
        *find_unreachable_code(graph, reachable),
        *find_far_preset_targets(program, graph),
        *find_unusable_pointers(program, graph),
        *find_forgotten_counting(program, graph),
        *find_deep_calls(graph),
        *find_unstirred_random(program, graph),
    ]
    return sorted(traps, key=lambda trap: trap.step)


def hint_with_allow(hint: str, trap_name: str) -> str:
    """Return the hint, followed by the advice to silence the warning with `; allow NAME`."""
    return tr("{hint}, or add ; allow {name}", hint=hint, name=trap_name)


def warn_of_shared_registers(program: Program, problems: Problems) -> None:
    """Warn at each `.reg` line that gives a register a second name, unless the line allows it."""
    first_name_of: dict[int, str] = {}
    for statement in program.statements:
        if not isinstance(statement.directive, RegisterLine):
            continue
        word = statement.directive.name
        register = program.registers[word.name]
        first_name = first_name_of.setdefault(register, word.text)
        if first_name != word.text and not statement.allows("shared"):
            message = tr(
                "{first} and {second} are both R{register:X}",
                first=first_name,
                second=word.text,
                register=register,
            )
            problems.warn(word.place, message, hint_with_allow(tr("take a free one"), "shared"))


def warn_of_holes(program: Program, problems: Problems) -> None:
    """Warn at each line that still has the remark with which --salvage marks an unread step."""
    for statement in program.statements:
        if statement.remark and f"; {HOLE}" in statement.remark.text:
            hint = tr("then remove its comment")
            problems.warn(statement.place, tr("this hole is not mended yet"), hint)


# Numbers.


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


# The flow of control.


def find_misaimed_jumps(graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each jump into another jump's address byte, or the middle of a number."""
    number_keys = (*op.DIGIT_CODES, op.POINT)
    number_steps = {step for step, opcode in graph.opcodes.items() if opcode in number_keys}
    for step, target in graph.jumps.items():
        is_address_byte = target < len(graph.code) and target not in graph.opcodes
        if is_address_byte:
            message = tr("this jumps into the address byte at step {step:02}", step=target)
            yield Trap("address", step, message, tr("jump to a label"))
        elif target in number_steps and target - 1 in number_steps:
            message = tr("this jumps into the middle of a number, at step {step:02}", step=target)
            yield Trap("number", step, message, tr("jump to its first digit"))


def reachable_steps(program: Program, graph: StepGraph) -> set[int]:
    """Return the steps that may run, starting from step 00 or from any other entry point.

    A label that no jump names is an entry point, for GTO from the keyboard. If the program has an
    indirect jump, which may land anywhere, every instruction is one.
    """
    keyboard_entry_points = set(program.labels.values()) - graph.jump_targets
    entry_points = {0} | keyboard_entry_points
    if indirect_jump_registers(program):
        entry_points.update(graph.opcodes)
    return graph.reachable_from(entry_points)


def find_runs_off_end(graph: StepGraph, reachable: set[int]) -> Iterator[Trap]:
    """Yield a trap for each reachable step, other than a STOP, that may lead past the end."""
    length = len(graph.code)
    for step in reachable:
        leads_past_end = any(successor >= length for successor in graph.successors(step))
        if not leads_past_end or graph.flow_at(step) is Flow.STOP:
            continue
        fills_memory = length == graph.model.steps
        if fills_memory:
            message = tr("the program runs off its end here, into step 00")
        else:
            message = tr("the program runs off its end here, into empty memory")
        yield Trap("end", step, message, tr("end it with STOP"))


def find_unreachable_code(graph: StepGraph, reachable: set[int]) -> Iterator[Trap]:
    """Yield a trap at the first instruction of each stretch of code that nothing leads to.

    The step that the device skips after a deliberate ЕГГОГ does not count as unreachable.
    """
    skipped = {step + 1 for step in reachable if graph.flow_at(step) is Flow.FAIL}
    is_previous_unreachable = False
    for step in graph.opcodes:
        is_unreachable = step not in reachable and step not in skipped
        if is_unreachable and not is_previous_unreachable:
            hint = tr("remove it or give it a label")
            yield Trap("unreachable", step, tr("nothing leads to this code"), hint)
        is_previous_unreachable = is_unreachable


def find_deep_calls(graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each call that is nested one level deeper than the return stack holds.

    Recursive calls are left out, because their depth cannot be told from the text.
    """
    recursive_calls = {
        call for call, target in graph.calls.items() if call in graph.reachable_from([target])
    }
    inner_calls = {call: graph.calls_in_routine(target) for call, target in graph.calls.items()}
    # Start with the main routine's calls. Each pass goes one level deeper.
    calls_at_depth = graph.calls_in_routine(start=0) - recursive_calls
    for _ in range(RETURN_STACK_DEPTH):
        one_deeper = {inner for outer in calls_at_depth for inner in inner_calls[outer]}
        calls_at_depth = one_deeper - recursive_calls
    for step in calls_at_depth:
        message = tr("calls nest more than five deep, so a return goes astray")
        yield Trap("depth", step, message, tr("write one subroutine out in its place"))


# Indirect addressing.


def find_far_preset_targets(program: Program, graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each indirect jump whose register is preset to a label past step 99."""
    for step, opcode in graph.opcodes.items():
        if not is_indirect_jump(opcode):
            continue
        preset = to_decimal(program.presets.get(register_digit(opcode), 0))
        for label, label_step in program.labels.items():
            if label_step == preset and label_step >= POINTER_STEPS:
                yield far_label_trap(step, label)


def find_unusable_pointers(program: Program, graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each label that is typed as a number but that an indirect jump would miss.

    Either the label is past step 99, or it is stored at once in a jump's register that counts up
    or down before the jump.
    """
    counting_jump_registers = {
        register
        for register in indirect_jump_registers(program)
        if program.model.count(register) != 0
    }
    for step, item in with_steps(program.items):
        if not isinstance(item, LabelAsNumber):
            continue
        register = register_stored_at(step + item.size, graph)
        if program.labels[item.label] >= POINTER_STEPS:
            yield far_label_trap(step, item.text)
        elif register in counting_jump_registers:
            message = tr(
                "an indirect jump cannot reach {label}: R{register} counts first",
                label=item.text,
                register=register,
            )
            yield Trap("indirect", step, message, tr("use one of R7-RE"))


def far_label_trap(step: int, label: str) -> Trap:
    """Return the trap that says that an indirect jump cannot reach a label past step 99."""
    message = tr("an indirect jump cannot reach {label}, past step 99", label=label)
    return Trap("indirect", step, message, tr("move the label up"))


def register_stored_at(step: int, graph: StepGraph) -> int | None:
    """Return the register's index if the instruction at this step is a direct STO, or else None."""
    opcode = graph.opcodes.get(step)
    if opcode is None or TABLE[opcode].code != op.STO:
        return None
    return register_digit(opcode)


def find_forgotten_counting(program: Program, graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each KSTO or KRCL through one of R0-R6 that has only just been set.

    Such a register changes by one before it is used as a pointer. If it is set afresh for each
    use, the author has probably forgotten that. There is no trap if `1 +` or `1 -` before the STO
    makes up for the change, or if the line says `; allow array`.
    """
    just_set: set[int] = set()  # registers stored since the last jump target, and not yet used
    earlier_opcodes: list[int] = []
    for step, opcode in graph.opcodes.items():
        instruction = TABLE[opcode]
        register = register_digit(opcode)
        increment = program.model.count(register)
        if step in graph.jump_targets or instruction.flow in (Flow.JUMP, Flow.RETURN):
            just_set.clear()
        if instruction.code == op.STO:
            if ends_in_compensation(earlier_opcodes, increment):
                just_set.discard(register)
            else:
                just_set.add(register)
        elif instruction.code in (op.KSTO, op.KRCL) and register in just_set:
            just_set.remove(register)
            may_leave_arrays = step in program.free_steps
            if increment != 0 and not may_leave_arrays:
                message = tr(COUNTS_DOWN if increment < 0 else COUNTS_UP, register=register)
                yield Trap("pointer", step, message, tr("use one of R7-RE"))
        earlier_opcodes.append(opcode)


def ends_in_compensation(opcodes: list[int], increment: int) -> bool:
    """Return whether the last two opcodes cancel a pointer's automatic `increment`.

    They must be `1 +` if the increment is negative, and `1 -` otherwise.
    """
    opposite = op.ADD if increment < 0 else op.SUBTRACT
    return opcodes[-2:] == [op.DIGIT_CODES[1], opposite]


# The random key.


def find_unstirred_random(program: Program, graph: StepGraph) -> Iterator[Trap]:
    """Yield a trap for each RANDOM that will soon repeat the same few numbers on the device.

    That is one in a loop or a subroutine, with INT or FRAC shortly after it, and with no recall of
    a changing register shortly before it. INT and FRAC overwrite the generator's hidden number, so
    each draw needs something new on the stack. The manual calls that recall "stirring".
    """
    opcodes = list(graph.opcodes.values())
    changing = changing_registers(program)
    for index, (step, opcode) in enumerate(graph.opcodes.items()):
        if opcode != op.RANDOM:
            continue
        before = opcodes[max(index - RANDOM_WINDOW, 0) : index]
        after = opcodes[index + 1 : index + 1 + RANDOM_WINDOW]
        is_stirred = any(register in changing for register in recalled_registers(before))
        overwrites_hidden_number = op.INT in after or op.FRAC in after
        if overwrites_hidden_number and not is_stirred and is_in_loop_or_subroutine(step, graph):
            message = tr("on the device this soon draws the same few numbers again and again")
            yield Trap("random", step, message, tr("stir the key, as the bundled dice does"))


def changing_registers(program: Program) -> set[int]:
    """Return the registers that the code stores in, counts down in a loop, or uses as pointers."""
    registers = set()
    for item in program.items:
        if item.register is not None and item.instruction.code != op.RCL:
            registers.add(item.register)
    return registers


def recalled_registers(opcodes: list[int]) -> set[int]:
    """Return the registers that any RCL or KRCL among the opcodes names."""
    return {register_digit(code) for code in opcodes if TABLE[code].code in (op.RCL, op.KRCL)}


def is_in_loop_or_subroutine(step: int, graph: StepGraph) -> bool:
    """Return whether a step can be reached again from itself, or from the target of a call."""
    return step in graph.reachable_from([*graph.successors(step), *graph.calls.values()])
