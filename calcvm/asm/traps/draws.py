"""Find the draws of the random key that will repeat on the device, by playing the program.

The device's key works from X, Y and a hidden number that INT and its like overwrite. Whether those
bring enough new digits depends on their values, which the shape of the code does not tell: a score
of two digits changes with every throw, and still gives only about three different draws. So the
program is run, on a scratch machine, by a player who knows nothing of its rules.

The player types a small number wherever the program uses one, presses С/П, and starts again when
the program has ended. The play is seeded and bounded, so its verdict never varies.
"""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...digits import to_decimal
from ...language import tr
from ...machine import keyboard, processor
from ...machine import opcodes as op
from ...machine.models import CELLS
from ...machine.opcodes import TABLE, Flow
from ...machine.state import State
from ..numbers import to_machine_number
from ..program import Program
from ..tree import Number, address_at
from .routes import RouteGraph
from .trap import Trap
from .typed_number import takes_seed, uses_typed_number

MAX_STEPS = 15_000  # of one play: a few hundredths of a second, and over an hour on the device
MAX_RUN_STEPS = 3_000  # with no stop and no draw, after which the player starts again
JUDGED_DRAWS = 150  # the last ones, or the later half of fewer: a cycle takes a while to set in
MIN_DRAWS = 60  # with fewer, even a good generator might seem to give few numbers
# Draws are told apart by their first two decimals. A starved generator seldom gives more than 12
# such numbers, and a good one gives about 26 even in the 30 draws that are the fewest to be judged.
FEW_NUMBERS = 12
MAX_IDLE_STOPS = 10  # that the player sits through once no draw can come, before starting again
SEED_DIGITS = 4  # as in 1984
MAX_MOVE_DIGITS = 3  # a longer number in the code is a picture or a factor, and not a move
# For a register that only the user can have filled. Zero would wipe out what it multiplies.
STAND_IN = to_machine_number(7)
BRANCHES = (Flow.TEST, Flow.LOOP)
STIRRED_DRAW = "RCL count 1 + STO count RCL seed + ENTER RANDOM STO seed"


def find_repeating_draws(program: Program, routes: RouteGraph) -> Iterator[Trap]:
    """Yield a trap for each RANDOM that gives the same few numbers in a long play.

    A RANDOM that the player seldom reaches is judged in a second play, in which each test and loop
    goes either way at random. One that is seldom reached then too gets no trap.
    """
    reachable = routes.reachable_from(routes.entry_points)
    unjudged = {step for step in reachable if routes.opcodes.get(step) == op.RANDOM}
    if not program.model.k_functions:  # RANDOM only shows ЕГГОГ there
        return
    for wanders in (False, True):
        if not unjudged:
            return
        for step, draws in TrialPlay(program, routes, wanders).collect_draws(unjudged).items():
            if len(draws) < MIN_DRAWS:
                continue
            unjudged.remove(step)
            if settles_on_few_numbers(draws):
                message = tr("on the device this soon draws the same few numbers again and again")
                hint = tr("stir the key with two spare registers: {code}", code=STIRRED_DRAW)
                yield Trap("random", step, message, hint)


def settles_on_few_numbers(draws: list[int]) -> bool:
    """Return whether the later ones of these machine numbers have only a few different ones."""
    later_draws = draws[len(draws) // 2 :][-JUDGED_DRAWS:]
    hundredths = {int(100 * (to_decimal(draw) or 0)) for draw in later_draws}
    return len(hundredths) <= FEW_NUMBERS


class TrialPlay:
    """One play of a program with the device's own random key, from switching on."""

    def __init__(self, program: Program, routes: RouteGraph, wanders: bool) -> None:
        """Load the program. If `wanders` is set, direct tests and loops will jump at random."""
        self.routes = routes
        self.wanders = wanders
        self.rng = random.Random(0)
        self.machine = State(
            memory=list(program.code.ljust(routes.model.steps, b"\0")),
            registers=initial_registers(program),
            model=routes.model.number,
        )
        self.idle_stops_left = 0
        # A wandering play ignores the checks on a move, so varied moves would stir the key falsely.
        self.moves = [(op.DIGIT_CODES[1],)] if wanders else likely_moves(program)
        self.takes_seed = takes_seed(routes)
        self.drawing_entries = [step for step in routes.entry_points if reaches_draw(routes, step)]
        self.subroutines = routes.subroutines()
        # What is known of each step at which the program has stopped.
        self.takes_number: dict[int, bool] = {}
        self.leads_to_draw: dict[int, bool] = {}

    def collect_draws(self, steps: set[int]) -> dict[int, list[int]]:
        """Play, and return the numbers that the RANDOM at each of these steps drew, in order."""
        draws: dict[int, list[int]] = {step: [] for step in steps}
        self.start_at(0)
        deadline = MAX_RUN_STEPS
        for count in range(MAX_STEPS):
            step = self.next_step()
            self.run_instruction(step)
            if step in draws:
                draws[step].append(self.machine.x)
            if step in draws or not self.machine.running:
                deadline = count + MAX_RUN_STEPS
            if count == deadline or self.next_step() >= len(self.routes.code):
                deadline = count + MAX_RUN_STEPS
                self.start_again()
            elif not self.machine.running:
                self.answer_stop()
        return draws

    def next_step(self) -> int:
        """Return the step that the machine will run next."""
        return CELLS[self.machine.model][self.machine.pc]

    def run_instruction(self, step: int) -> None:
        """Run the instruction at `step`, which is next. In a wandering play, choose its branch."""
        processor.run(self.machine, self.machine.steps + 1, paths=None)
        is_direct_branch = step in self.routes.jumps and self.routes.flow_at(step) in BRANCHES
        if self.wanders and is_direct_branch:
            self.go_to(self.rng.choice(self.routes.successors(step)))

    def go_to(self, step: int) -> None:
        """Make this step the next to run, and change nothing else."""
        if step != self.next_step():
            self.machine = replace(self.machine, pc=address_at(step))

    def start_again(self) -> None:
        """Start a new game, at one of the entry points that lead to a draw."""
        self.start_at(self.rng.choice(self.drawing_entries))

    def start_at(self, entry: int) -> None:
        """Go to an entry point, type a seed or a move if the program takes one, and press С/П."""
        if entry == 0:
            keyboard.press(self.machine, keyboard.KEY_RTN)
        else:
            self.go_to(entry)
        self.idle_stops_left = self.rng.randint(1, MAX_IDLE_STOPS)
        if self.takes_seed and entry == 0:
            self.type_and_run(self.rng.choices(op.DIGIT_CODES, k=SEED_DIGITS))
        else:
            self.make_move()

    def answer_stop(self) -> None:
        """Make a move. Start again instead after ЕГГОГ, or if the game seems to be over."""
        step = self.next_step()
        if step not in self.leads_to_draw:
            self.leads_to_draw[step] = may_draw_from(self.routes, step)
        if not self.leads_to_draw[step]:
            self.idle_stops_left -= 1
        if self.machine.error or step in self.subroutines or self.idle_stops_left < 0:
            self.start_again()
        else:
            self.make_move()

    def make_move(self) -> None:
        """Type a number if the program would use it, and press С/П."""
        step = self.next_step()
        if step not in self.takes_number:
            self.takes_number[step] = uses_typed_number(self.routes, step)
        self.type_and_run(self.rng.choice(self.moves) if self.takes_number[step] else ())

    def type_and_run(self, digits: Iterable[int]) -> None:
        """Press these digit keys, and then С/П."""
        for key in (*digits, keyboard.KEY_RS):
            keyboard.press(self.machine, key)


def likely_moves(program: Program) -> list[tuple[int, ...]]:
    """Return the keys of each digit, and of each small whole number that the code may test for."""
    moves: set[tuple[int, ...]] = {(digit,) for digit in op.DIGIT_CODES}
    for item in program.items:
        is_whole_number = isinstance(item, Number) and set(item.code) <= set(op.DIGIT_CODES)
        if is_whole_number and item.size <= MAX_MOVE_DIGITS:
            moves.add(item.code)
    return sorted(moves)


def initial_registers(program: Program) -> list[int]:
    """Return the registers for a play: the presets, and a stand-in in any that is only read."""
    recalled = {item.register for item in program.items if item.instruction.code == op.RCL}
    changed = {item.register for item in program.items if item.instruction.code != op.RCL}
    left_to_user = recalled - changed
    return [
        program.presets.get(register, STAND_IN if register in left_to_user else 0)
        for register in range(program.model.registers)
    ]


def may_draw_from(routes: RouteGraph, start: int) -> bool:
    """Return whether a RANDOM may run after `start`, before the program is started again.

    If `start` is in a subroutine, its caller is unknown, so the answer is yes.
    """
    routine = routes.reachable_from([start], enter_calls=False)
    returns = any(TABLE[routes.code[step]].flow is Flow.RETURN for step in routine)
    return returns or reaches_draw(routes, start)


def reaches_draw(routes: RouteGraph, start: int) -> bool:
    """Return whether any path leads from `start` to a RANDOM, short of a return to a caller."""
    return any(routes.code[step] == op.RANDOM for step in routes.reachable_from([start]))
