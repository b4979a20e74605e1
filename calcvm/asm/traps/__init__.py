"""Warn of traps: code that is legal on the device but is usually a mistake.

Each `find_...` function yields one kind of trap. Each kind has a name, and a remark such as
`; allow x2` on the line says that the trap is meant. docs/language.md lists them all.

The searches are in slips, numbers, jumps, pointers and draws. They rest on step_graph, on routes,
which adds the indirect jumps to that graph, and on typed_number, which follows the user's input.
"""

from ...errors import Problems
from ...language import tr
from ..program import Program
from ..tree import RegisterLine
from .draws import find_repeating_draws
from .jumps import (
    find_deep_calls,
    find_misaimed_jumps,
    find_runs_off_end,
    find_unreachable_code,
    reachable_steps,
)
from .numbers import (
    find_long_numbers,
    find_merged_numbers,
    find_merges_with_input,
    find_x2_restores,
)
from .pointers import find_far_preset_targets, find_forgotten_counting, find_unusable_pointers
from .routes import RouteGraph
from .slips import find_code_in_tests, find_words_as_targets
from .step_graph import StepGraph
from .trap import Trap

HOLE = "HOLE"  # in a remark, it marks a step that --salvage could not read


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
    routes = RouteGraph(program)
    wrong_targets = list(find_words_as_targets(program))
    # Where such a jump happens to land is not worth a second warning.
    stray_jumps = {trap.step - 1 for trap in wrong_targets}
    bad_landings = [*find_misaimed_jumps(graph), *find_runs_off_end(graph, reachable)]
    traps = [
        *wrong_targets,
        *find_code_in_tests(program),
        *find_long_numbers(program),
        *find_merged_numbers(program),
        *find_merges_with_input(program, routes),
        *(trap for trap in bad_landings if trap.step not in stray_jumps),
        *find_x2_restores(graph),
        *find_unreachable_code(graph, reachable),
        *find_far_preset_targets(program, graph),
        *find_unusable_pointers(program, graph),
        *find_forgotten_counting(program, graph),
        *find_deep_calls(graph),
        *find_repeating_draws(program, routes),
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
