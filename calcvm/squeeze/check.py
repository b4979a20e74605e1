"""The final check, on the real machine: the file's tests, a game's rules, and the original.

The same check is run on the original first, so a failure afterwards is squeeze's own.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..asm.keys import parse_keys
from ..asm.program import DEVICE_SEED_NAME, Program
from ..batch.engines import Engine
from ..batch.rows import ERROR, OUTCOME, STEPS, STOPPED
from ..comparing.chance import DEFAULT_DRAW_SEED, uses_random_key
from ..comparing.comparison import Comparison, to_turn_inputs
from ..comparing.findings import Findings
from ..comparing.inputs import Inputs
from ..comparing.pressing import DialogueCutoffs, TurnInputs, TurnPresser, TurnStops
from ..games.protocol import GameProtocol
from ..language import tr
from ..machine.keyboard import KEY_GTO, KEY_RS, KEY_RTN
from ..proving.codebreaker import verify_breaker
from ..proving.codemaker import verify_codemaker
from ..proving.pairs import PairsJob
from ..workbench.profiler import Profiler, device_seconds
from ..workbench.testing import run_test

# Without inputs from the user we guess some: small numbers on the stack, and one at each stop.
SMALL_NUMBERS = range(-20, 100)
GUESSED_OPENING = Inputs(
    "{t} ENTER {z} ENTER {y} ENTER {x} RTN RS", dict.fromkeys("tzyx", SMALL_NUMBERS)
)
GUESSED_MOVE = Inputs("{x} RS", {"x": SMALL_NUMBERS})
GUESSED_TURNS = 3
MAX_GUESSED_CASES = 500
MAX_GUESSED_STEPS = 20_000

DEFAULT_PAIRS = 2_000  # of secret and guess, for a codemaker
DEFAULT_DIALOGUES = 2_000  # for a program that has moves
TIMING_PAIRS = 100  # on which a codemaker is timed

# A series is several runs in a row on one calculator, which tests what each leaves for the next.
SERIES_COUNT = 100
RUNS_IN_SERIES = 3
# It types nothing, and so starts from the last run's stack.
RESTART_WITHOUT_INPUT = Inputs("RTN RS", {})

# The limit on a run's instructions is a multiple of the longest of a few trial runs.
PROBE_COUNT = 24
LIMIT_MARGIN = 20
GUESSED_LIMIT_MARGIN = 5  # smaller, since guessed numbers often make a loop endless
MIN_INSTRUCTION_LIMIT = 4_000


@dataclass
class Verdict:
    """The result of checking one program."""

    fault: str = ""  # how it failed, or "" if it passed
    cases: int = 0
    checked: list[str] = field(default_factory=list)  # a line of the report for each check made
    notes: list[str] = field(default_factory=list)
    paths: Counter[int] = field(default_factory=Counter)  # the profile of all the check's runs


@dataclass
class Checker:
    """Checks a program by its tests, by a game's rules, and against the original program."""

    original: Program | None  # None if it is too long to run, or is not to be compared with
    inputs: Inputs | None  # the keys that open a run, if the user gave them
    move: Inputs | None  # the keys of each later move, from --then
    turns: int  # the most moves in one dialogue
    answer_registers: list[str]  # the names of those that are compared at each stop
    max_cases: int | None  # from --cases, if it was given
    max_steps: int  # instructions up to one stop
    angle: str | None
    game: GameProtocol | None = None
    is_breaker: bool = False
    pairs: int = DEFAULT_PAIRS
    allowed: frozenset[str] = frozenset()  # what need not be preserved: see contract.ALLOWANCES
    final_addresses: frozenset[int] = frozenset()  # where the original rests after a final stop
    # The original's stops in single runs, so that each later check need not play them again.
    original_stops: dict[TurnInputs, TurnStops] = field(default_factory=dict, init=False)

    def without_comparison(self) -> "Checker":
        """Return a copy that runs the tests and verifies a game, but compares with no original."""
        return replace(self, original=None)

    def check(self, program: Program) -> Verdict:
        """Run the program's tests, verify it if it is a game, and compare it with the original.

        The checks end at the first one that fails.
        """
        verdict = Verdict()
        profiler = Profiler()
        for test in program.tests:
            if failure := run_test(program, test, [profiler]):
                return Verdict(fault=f'"{test.name}": {failure.message}')
        if program.tests:
            verdict.checked.append(tr("passes its {count:test|tests}", count=len(program.tests)))

        if self.game:
            self.check_game(replace(self.game, program=program, observers=(profiler,)), verdict)
        if not verdict.fault and self.can_compare(program):
            self.check_against_original(program, verdict)
        verdict.paths += profiler.paths
        return verdict

    def can_compare(self, program: Program) -> bool:
        """Return whether there is an original to compare with, and inputs, given or guessable.

        Inputs are not guessed for a game, nor for a program with arrays, whose pointers they might
        send astray.
        """
        if self.original is None:
            return False
        can_guess_inputs = not self.game and not program.arrays
        return self.inputs is not None or can_guess_inputs

    def list_unchecked(self, program: Program) -> list[str]:
        """Return a line for each thing that `check` leaves unchecked in this program."""
        if self.original is None:
            return [tr("against the original, which is too long to run")]
        if not self.can_compare(program):
            return [tr("against the original: give --keys and --for")]
        lines = []
        if not self.inputs:
            line = tr(
                "your own inputs: whole numbers from {low} to {high} were guessed; give --keys",
                low=SMALL_NUMBERS[0],
                high=SMALL_NUMBERS[-1],
            )
            lines.append(line)
        elif self.move:
            lines.append(tr("play beyond move {number} (see --turns)", number=self.turns))
        if "errors" in self.allowed:
            lines.append(tr("several runs in a row, because of --allow errors"))
        if uses_random_key(program, key_lines=[]) and "random" not in self.allowed:
            lines.append(tr("any draws but those of the device just switched on"))
        return lines

    def check_game(self, protocol: GameProtocol, verdict: Verdict) -> None:
        """Verify a codebreaker or a codemaker by the game's rules, and record that in `verdict`."""
        if self.is_breaker:
            mismatch = verify_breaker(protocol).mismatch
            cases = protocol.game.size
        else:
            proof = verify_codemaker(PairsJob(protocol, self.pairs, seed=0, engine=Engine()))
            mismatch = proof.mismatch
            cases = proof.tally.pairs
        verdict.cases += cases
        if mismatch:
            verdict.fault = tr(
                "secret {secret}, guess {guess}", secret=mismatch.secret, guess=mismatch.guess
            )
        verdict.checked.append(tr("passes verify on {count:case|cases}", count=cases))

    def check_against_original(self, program: Program, verdict: Verdict) -> None:
        """Compare the program with the original, on single runs and then on series of runs.

        The results go into `verdict`. If the original never stops, only a note is added. The series
        are left out under `--allow errors`, and if no single run could be compared.
        """
        if self.original_never_stops:
            verdict.notes.append(tr("The original did not stop, so the two were not compared."))
            return
        move = self.move if self.inputs else GUESSED_MOVE
        turns = self.turns if self.inputs else GUESSED_TURNS
        findings = self.run_comparison(program, verdict, move, turns, self.case_limit(program))
        verdict.cases += findings.cases
        if findings.excused:
            note = tr(
                "Set aside: {count:case|cases} in which the original did not stop within "
                "{steps:,} instructions.",
                count=findings.excused,
                steps=self.instruction_limit // 2,  # a comparison gives the original half the limit
            )
            verdict.notes.append(note)
        if findings.cases:
            verdict.checked.append(self.describe_match(findings))
            if findings.sequences > 1:
                line = tr("with {count:sequence|sequences} of draws", count=findings.sequences)
                verdict.checked.append(line)
            if "errors" not in self.allowed:
                self.check_series_of_runs(program, verdict)

    def case_limit(self, program: Program) -> int | None:
        """Return the most cases to compare the program on; None leaves that to the comparison.

        With the user's inputs it is --cases or a default. Guessed inputs get fewer cases, and half
        of those if the program has tests.
        """
        if self.inputs:
            default = DEFAULT_DIALOGUES if self.move else None
            return self.max_cases or default
        limit = min(self.max_cases or MAX_GUESSED_CASES, MAX_GUESSED_CASES)
        if program.tests:
            limit //= 2
        return limit or 1  # halving a limit of 1 must still leave a case

    def check_series_of_runs(self, program: Program, verdict: Verdict) -> None:
        """Compare the program with the original over several runs in a row on one calculator.

        Each later run types new inputs. If the stack that a run leaves must be preserved, and there
        are no arrays, this is repeated with later runs that type nothing. The results go into
        `verdict`.
        """
        restarts = [self.inputs or GUESSED_OPENING]
        if "stack" not in self.allowed and not program.arrays:
            restarts.append(RESTART_WITHOUT_INPUT)
        series = 0
        for restart in restarts:
            findings = self.run_comparison(
                program, verdict, move=restart, turns=RUNS_IN_SERIES - 1, max_cases=SERIES_COUNT
            )
            series += findings.cases
        verdict.checked.append(
            tr("and on {count:series|series} of runs on one calculator", count=series)
        )

    def run_comparison(
        self,
        program: Program,
        verdict: Verdict,
        move: Inputs | None,
        turns: int,
        max_cases: int | None,
    ) -> Findings:
        """Compare the program with the original, and return the findings.

        The paths that were run are added to `verdict`, and so is a mismatch if it is the first.
        """
        comparison = self.build_comparison(program, move, turns, self.instruction_limit)
        if move is None:
            comparison.known_stops = self.original_stops
        findings = comparison.run(comparison.plan(max_cases), engine=Engine())
        verdict.paths += findings.paths
        if findings.mismatch and not verdict.fault:
            keys = "  ".join(comparison.key_lines(findings.mismatch.dialogue))
            verdict.fault = findings.stray or tr(
                "it differs from the original at {case}", case=keys
            )
        return findings

    def build_comparison(
        self, program: Program, move: Inputs | None, turns: int, max_steps: int
    ) -> Comparison:
        """Return a Comparison, not yet run, of the program with the original.

        Each dialogue is the opening keys, given or guessed, and then `move` up to `turns` times.
        It ends at a final stop of the original, unless the move starts a new run. With guessed
        moves it also ends at an error.
        """
        assert self.original
        is_restarted = move is not None and starts_new_run(move, program)
        final_addresses = frozenset() if is_restarted else self.final_addresses
        return Comparison(
            program,
            self.original,
            self.inputs or GUESSED_OPENING,
            self.answer_registers,
            max_steps=max_steps,
            angle=self.angle,
            move_inputs=move,
            max_moves=turns,
            cutoffs=DialogueCutoffs(final_addresses, ends_at_error=move is GUESSED_MOVE),
            random_key_seed=DEFAULT_DRAW_SEED if "random" in self.allowed else DEVICE_SEED_NAME,
            guards_arrays=move is self.move,  # only the user's own moves must respect the arrays
        )

    @property
    def original_never_stops(self) -> bool:
        """Whether the original hung in all the trial runs that `instruction_limit` makes."""
        return self.instruction_limit == 0

    @cached_property
    def instruction_limit(self) -> int:
        """The limit on the instructions of one run, found by a few trial runs of the original.

        It is well above the longest of those that stopped, yet low enough to make endless runs
        cheap. It is 0 if none of them stopped.
        """
        assert self.original
        if self.inputs:
            probe_limit, margin = self.max_steps, LIMIT_MARGIN
        else:
            probe_limit, margin = min(self.max_steps, MAX_GUESSED_STEPS), GUESSED_LIMIT_MARGIN
        probe = self.build_comparison(self.original, self.move, self.turns, probe_limit)
        run_lengths = sample_run_lengths(probe)
        if not run_lengths:
            return 0
        limit = max(margin * max(run_lengths), MIN_INSTRUCTION_LIMIT)
        return min(limit, 2 * probe_limit)  # a comparison gives the original half the limit

    def describe_match(self, findings: Findings) -> str:
        """Return the report's line that says on how many cases the program matched the original."""
        count = findings.cases
        if not self.inputs:
            return tr("matches the original on {count:stack|stacks} of small numbers", count=count)
        if self.move:
            return tr("matches the original on {count:dialogue|dialogues}", count=count)
        if findings.exhaustive:
            return tr("matches the original on all {count:case|cases}", count=count)
        return tr("matches the original on a sample of {count:case|cases}", count=count)

    def estimate_seconds(self, program: Program) -> float:
        """Run the program, and return an estimate of its time on the real device.

        If the user gave no inputs, that is a codemaker's mean time for a guess, or else the total
        time of the program's tests. In all other cases it is the mean time of a move, or of a case
        if there are no moves, on the given or guessed inputs.
        """
        if not self.inputs and self.game and not self.is_breaker:  # a codemaker
            protocol = replace(self.game, program=program)
            return PairsJob(protocol, TIMING_PAIRS, seed=0, engine=Engine()).seconds_on_device()
        if not self.inputs and program.tests:
            profiler = Profiler()
            for test in program.tests:
                run_test(program, test, [profiler])
            return device_seconds(profiler.paths, program.code, program.model)
        # Runs that hang are not timed, so if they all will, give up on each at once.
        max_steps = 1 if self.original_never_stops else self.instruction_limit
        comparison = self.build_comparison(program, self.move, self.turns, max_steps)
        return comparison.seconds_on_device()


def starts_new_run(move: Inputs, program: Program) -> bool:
    """Return whether the move's keys go to an address, by RTN or GTO, before their first С/П."""
    keys = parse_keys(move.key_line(move.case_at(0)), program)
    before_start = keys[: keys.index(KEY_RS)] if KEY_RS in keys else keys
    return KEY_RTN in before_start or KEY_GTO in before_start


def sample_run_lengths(comparison: Comparison) -> list[int]:
    """Run the comparison's program on a few cases; return the instructions taken to each stop.

    Runs that do not stop are left out.
    """
    turns = to_turn_inputs(comparison.dialogues.sample_turns(PROBE_COUNT, seed=0))
    program = comparison.loaded_programs[0]  # its reference is not run
    press_turns = TurnPresser([program], Engine())
    (stops_by_turn,), _ = press_turns(turns)
    stops = [stop for turn_stops in stops_by_turn for stop in turn_stops]
    return [stop[STEPS] for stop in stops if stop[OUTCOME] in (STOPPED, ERROR)]
