"""The final check, on the real machine: the file's tests, a game's rules, and the original.

The same check is run on the original first, so a failure afterwards is squeeze's own.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..asm.keys import parse_keys
from ..asm.program import DEVICE_SEED_NAME, Program
from ..batch.engines import Engine
from ..batch.rows import ENDLESS, OUTCOME, STEPS
from ..comparing.comparison import Comparison, Findings, to_turn_inputs
from ..comparing.inputs import Inputs
from ..comparing.pressing import DialogueCutoffs, TurnPresser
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
BARE_RUN = Inputs("RTN RS", {})  # it types nothing, and so starts from the last run's stack

# The limit on a run's instructions is a multiple of the longest of a few probing runs.
PROBE_COUNT = 24
BUDGET_MARGIN = 20
GUESSED_BUDGET_MARGIN = 5  # smaller, since guessed numbers often make a loop endless
MIN_BUDGET = 4_000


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

    original: Program | None  # None if it is too long even for the draft model
    inputs: Inputs | None  # the keys that open a run, if the user gave them
    move: Inputs | None  # the keys of each later move, from --then
    turns: int
    read: list[str]  # the registers that hold the answer
    max_cases: int | None
    max_steps: int
    angle: str | None
    game: GameProtocol | None = None
    is_breaker: bool = False
    pairs: int = DEFAULT_PAIRS
    allowed: frozenset[str] = frozenset()  # what need not be preserved: see contract.ALLOWANCES
    final_addresses: frozenset[int] = frozenset()  # where the original rests after a final stop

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

        None are guessed for a game, nor where they would send pointers out of their arrays.
        """
        if self.original is None:
            return False
        can_guess_inputs = not self.game and not program.arrays
        return self.inputs is not None or can_guess_inputs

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

        The results go into `verdict`. If the original never stops, only a note is added.
        """
        if not self.step_budget:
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
                steps=self.step_budget // 2,  # a comparison gives its reference half the budget
            )
            verdict.notes.append(note)
        if findings.cases:
            verdict.checked.append(self.describe_match(findings))
            if "errors" not in self.allowed:
                self.check_series_of_runs(program, verdict)

    def case_limit(self, program: Program) -> int | None:
        """Return the most cases to compare the program on; None leaves that to the comparison."""
        if self.inputs:
            default = DEFAULT_DIALOGUES if self.move else None
            return self.max_cases or default
        limit = min(self.max_cases or MAX_GUESSED_CASES, MAX_GUESSED_CASES)
        if program.tests:
            limit //= 2
        return limit or 1

    def check_series_of_runs(self, program: Program, verdict: Verdict) -> None:
        """Compare the two over several runs in a row on one calculator; record that in `verdict`.

        The later runs type new inputs. In a second set of series they type nothing, if the stack
        that a run leaves must be preserved.
        """
        restarts = [self.inputs or GUESSED_OPENING]
        if "stack" not in self.allowed and not program.arrays:
            restarts.append(BARE_RUN)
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
        comparison = self.build_comparison(program, move, turns, self.step_budget)
        findings = comparison.run(comparison.plan(max_cases), engine=Engine())
        verdict.paths += findings.paths
        if findings.mismatch and not verdict.fault:
            keys = "  ".join(comparison.key_lines(findings.mismatch.dialogue))
            verdict.fault = findings.stray or tr(
                "it differs from the original at {case}", case=keys
            )
        return findings

    def build_comparison(
        self, program: Program, move: Inputs | None, turns: int, budget: int
    ) -> Comparison:
        """Return a Comparison with the original, of the opening and up to `turns` such moves.

        A dialogue ends at a final stop of the original, unless the move starts a new run.
        """
        assert self.original
        is_restarted = move is not None and starts_new_run(move, program)
        final_addresses = frozenset() if is_restarted else self.final_addresses
        return Comparison(
            program,
            self.original,
            self.inputs or GUESSED_OPENING,
            self.read,
            max_steps=budget,
            angle=self.angle,
            move_inputs=move,
            max_moves=turns,
            cutoffs=DialogueCutoffs(final_addresses, ends_at_error=move is GUESSED_MOVE),
            random_key_seed=0 if "random" in self.allowed else DEVICE_SEED_NAME,
            guards_arrays=move is self.move,  # only the user's own moves must respect the arrays
        )

    @cached_property
    def step_budget(self) -> int:
        """The limit on the instructions of one run, found by probing the original; 0 if it hangs.

        It is well above the longest probe that stopped, yet low enough to make endless runs cheap.
        """
        assert self.original
        if self.inputs:
            step_limit, margin = self.max_steps, BUDGET_MARGIN
        else:
            step_limit, margin = min(self.max_steps, MAX_GUESSED_STEPS), GUESSED_BUDGET_MARGIN
        probe = self.build_comparison(self.original, self.move, self.turns, step_limit)
        run_lengths = sample_run_lengths(probe)
        if not run_lengths:
            return 0
        budget = max(margin * max(run_lengths), MIN_BUDGET)
        return min(budget, 2 * step_limit)  # the original gets half of the budget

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
        """Run the program to estimate its time on the device: for a move, a case or all its tests.

        The user's inputs are timed if there are any; else a codemaker's move, the tests or guesses.
        """
        if not self.inputs and self.game and not self.is_breaker:
            protocol = replace(self.game, program=program)
            return PairsJob(protocol, TIMING_PAIRS, seed=0, engine=Engine()).seconds_on_device()
        if not self.inputs and program.tests:
            profiler = Profiler()
            for test in program.tests:
                run_test(program, test, [profiler])
            return device_seconds(profiler.paths, program.code, program.model)
        comparison = self.build_comparison(program, self.move, self.turns, self.step_budget or 1)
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
    press_turns = TurnPresser(
        comparison.loaded_programs[:1], Engine()
    )  # the program, without its reference
    results_by_subject, _ = press_turns(turns)
    stops = [stop for turn_stops in results_by_subject[0] for stop in turn_stops]
    return [stop[STEPS] for stop in stops if stop[OUTCOME] < ENDLESS]
