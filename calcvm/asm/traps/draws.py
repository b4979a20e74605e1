"""Find the draws of the random key that will repeat on the device, by playing the program.

The device's key works from X, Y and a hidden number that INT and its like overwrite. Whether those
bring enough new digits depends on their values, which the shape of the code does not tell: a score
of two digits changes with every throw, and still gives only about three different draws. So the
program is run, on a scratch machine, by a player who knows nothing of its rules.

The player types a small number wherever the program uses one, presses С/П, and starts again when
the program has ended. Each play is seeded and bounded, so the verdict never varies.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...digits import to_decimal
from ...language import phrase, tr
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
from .typed_number import is_input_a_seed, uses_typed_number

Move = tuple[int, ...]  # the keys of a number that the player types

MAX_STEPS = 15_000  # of one play: a few hundredths of a second, and over an hour on the device
MAX_RUN_STEPS = 3_000  # with no stop and no draw, after which the player starts again
JUDGED_DRAWS = 150  # the last ones, or the later half of fewer: a cycle takes a while to set in
MIN_DRAWS = 60  # with fewer, even a good generator might seem to give few numbers
# Draws are told apart by their first two decimals. A key that is stuck in a cycle seldom gives more
# than 12 such numbers. A good one gives about 26 even in 30 draws, the fewest that are judged.
FEW_NUMBERS = 12
MAX_IDLE_STOPS = 10  # that the player sits through once no draw can come, before starting again
# Likely stakes or numbers of faces. 0 or 1 would cancel out of much of the arithmetic.
STEADY_MOVES = ("6", "10")
SEED_DIGITS = 4  # as in 1984
MAX_MOVE_DIGITS = 3  # a longer number in the code is a picture or a factor, and not a move
# For a register that only the user can have filled. Zero would wipe out what it multiplies.
STAND_IN = to_machine_number(7)
BRANCHES = (Flow.TEST, Flow.LOOP)
STIRRED_DRAW = "RCL count 1 + STO count RCL seed + ENTER RANDOM STO seed"
REPEATS = phrase("on the device this soon draws the same few numbers again and again")
REPEATS_WITH_MOVE = phrase(
    "on the device this soon draws the same few numbers if the user keeps typing the same one"
)


def find_repeating_draws(program: Program, routes: RouteGraph) -> Iterator[Trap]:
    """Yield a trap for each RANDOM that gives the same few numbers in a long play.

    The first play has varied moves. Those may stir the key, so a RANDOM that passes is tried again
    with a steady move. One that the first play seldom reaches is judged in a wandering play,
    where each branch goes either way at random. It gets no trap if it is seldom reached then too.
    """
    reachable = routes.reachable_from(routes.entry_points)
    steps = {step for step in reachable if routes.opcodes.get(step) == op.RANDOM}
    if not steps or not program.model.k_functions:  # without them, RANDOM only shows ЕГГОГ
        return
    first_play = TrialPlay(program, routes, likely_moves(program))
    repeating, passed = first_play.judge_draws(steps)
    yield from traps_at(repeating, REPEATS)
    if passed and first_play.has_typed_move:
        yield from traps_at(repeating_with_steady_move(program, routes, passed), REPEATS_WITH_MOVE)
    if seldom_reached := steps - repeating - passed:
        # This play ignores the checks on a move, so varied moves would stir the key falsely.
        wandering_play = TrialPlay(program, routes, [keys_of("1")], wanders=True)
        repeating, _ = wandering_play.judge_draws(seldom_reached)
        yield from traps_at(repeating, REPEATS)


def repeating_with_steady_move(program: Program, routes: RouteGraph, steps: set[int]) -> set[int]:
    """Return those of the steps whose RANDOM repeats itself if the player always types one number.

    It must repeat with each of STEADY_MOVES. One unlucky number is no reason to warn, since the
    user may never choose it.
    """
    repeating = steps
    for move in STEADY_MOVES:
        if repeating:
            repeating, _ = TrialPlay(program, routes, [keys_of(move)]).judge_draws(repeating)
    return repeating


def keys_of(digits: str) -> Move:
    """Return the keys that type these digits."""
    return tuple(op.DIGIT_CODES[int(digit)] for digit in digits)


def traps_at(steps: set[int], message: str) -> Iterator[Trap]:
    """Yield a `random` trap with this message, translated, for each of the steps."""
    hint = tr(
        "stir the key with two spare registers (this pushes X and Y up to Z and T): {code}",
        code=STIRRED_DRAW,
    )
    for step in steps:
        yield Trap("random", step, tr(message), hint)


def settles_on_few_numbers(draws: list[int]) -> bool:
    """Return whether the later ones of these machine numbers have only a few different ones."""
    later_draws = draws[len(draws) // 2 :][-JUDGED_DRAWS:]
    hundredths = {int(100 * (to_decimal(draw) or 0)) for draw in later_draws}
    return len(hundredths) <= FEW_NUMBERS


class TrialPlay:
    """One play of a program with the device's own random key, from switching on."""

    def __init__(
        self, program: Program, routes: RouteGraph, moves: list[Move], wanders: bool = False
    ) -> None:
        """Load the program, for a player who chooses among `moves` at random.

        If `wanders` is set, direct tests and loops will jump at random.
        """
        self.routes = routes
        self.wanders = wanders
        self.rng = random.Random(0)
        self.machine = State(
            memory=list(program.code.ljust(routes.model.steps, b"\0")),
            registers=initial_registers(program),
            model=routes.model.number,
        )
        self.idle_stops_left = 0
        self.moves = moves
        self.has_typed_move = False
        self.drawing_entries = [step for step in routes.entry_points if reaches_draw(routes, step)]
        self.subroutines = routes.subroutines()
        # What is known of each step from which the player has run the program.
        self.wants_seed: dict[int, bool] = {}
        self.wants_move: dict[int, bool] = {}
        self.game_goes_on: dict[int, bool] = {}

    def judge_draws(self, steps: set[int]) -> tuple[set[int], set[int]]:
        """Play, and return the steps whose RANDOM repeats itself, and those whose RANDOM does not.

        A step that drew too seldom to be judged is in neither set.
        """
        draws = self.collect_draws(steps)
        judged = {step for step in steps if len(draws[step]) >= MIN_DRAWS}
        repeating = {step for step in judged if settles_on_few_numbers(draws[step])}
        return repeating, judged - repeating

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
        self.type_and_run()

    def answer_stop(self) -> None:
        """Go on with the game. Start again instead after ЕГГОГ, or if the game seems to be over."""
        step = self.next_step()
        if step not in self.game_goes_on:
            self.game_goes_on[step] = reaches_draw_or_return(self.routes, step)
        if not self.game_goes_on[step]:
            self.idle_stops_left -= 1
        if self.machine.error or step in self.subroutines or self.idle_stops_left < 0:
            self.start_again()
        else:
            self.type_and_run()

    def type_and_run(self) -> None:
        """Type whatever the program wants here, and press С/П."""
        for key in (*self.choose_digits(), keyboard.KEY_RS):
            keyboard.press(self.machine, key)

    def choose_digits(self) -> Sequence[int]:
        """Return the keys of a new seed or of a move, or none if the program would use neither.

        A move is noted in `has_typed_move`.
        """
        step = self.next_step()
        if step not in self.wants_seed:
            self.wants_seed[step] = is_input_a_seed(self.routes, step)
            self.wants_move[step] = uses_typed_number(self.routes, step)
        if self.wants_seed[step]:
            return self.rng.choices(op.DIGIT_CODES, k=SEED_DIGITS)
        if not self.wants_move[step]:
            return ()
        self.has_typed_move = True
        return self.rng.choice(self.moves)


def likely_moves(program: Program) -> list[Move]:
    """Return the keys of each digit, and of each small whole number that the code may test for."""
    moves: set[Move] = {(digit,) for digit in op.DIGIT_CODES}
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


def reaches_draw_or_return(routes: RouteGraph, start: int) -> bool:
    """Return whether a path leads from `start` to a RANDOM, or back to a caller that may draw."""
    routine = routes.reachable_from([start], enter_calls=False)
    returns = any(TABLE[routes.code[step]].flow is Flow.RETURN for step in routine)
    return returns or reaches_draw(routes, start)


def reaches_draw(routes: RouteGraph, start: int) -> bool:
    """Return whether any path leads from `start` to a RANDOM, short of a return to a caller."""
    return any(routes.code[step] == op.RANDOM for step in routes.reachable_from([start]))
