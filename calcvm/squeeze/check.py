"""Squeezing checks itself: by the file's tests, by the game's rules, and against the original."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..asm.keys import parse_keys
from ..asm.program import DEVICE, Program
from ..batch.engines import Engine
from ..batch.rows import ENDLESS, OUTCOME, STEPS
from ..comparing.comparison import Comparison, Findings, keyed
from ..comparing.inputs import Inputs
from ..comparing.pressing import Excuses, Presser
from ..games.protocol import GameProtocol
from ..language import tr
from ..machine.keyboard import KEY_GTO, KEY_RS, KEY_RTN
from ..proving.guessing import verify_breaker
from ..proving.pairs import Job
from ..proving.scoring import verify_codemaker
from ..workbench.profiler import Profiler, device_seconds
from ..workbench.testing import run_test

# With no inputs to go by: small numbers on the stack, and a small number at each stop.
SMALL = range(-20, 100)
GUESSED = Inputs("{t} ENTER {z} ENTER {y} ENTER {x} RTN RS", dict.fromkeys("tzyx", SMALL))
GUESSED_MOVE, BARE_RUN = Inputs("{x} RS", {"x": SMALL}), Inputs("RTN RS", {})
GUESSED_CASES, SERIES, RUNS = 500, 100, 3
PROBES, LEAST_BUDGET = 24, 4_000


@dataclass
class Verdict:
    fault: str = ""
    cases: int = 0
    checked: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    paths: Counter[int] = field(default_factory=Counter)  # that the check took


@dataclass
class Checker:
    original: Program | None  # None if it is too long even for the draft model
    inputs: Inputs | None
    then: Inputs | None
    turns: int
    read: list[str]
    most_cases: int | None
    max_steps: int
    angle: str | None
    game: GameProtocol | None = None
    is_breaker: bool = False
    pairs: int = 2_000
    allowed: frozenset[str] = frozenset()
    ends: frozenset[int] = frozenset()  # addresses at which the original has ended for good

    def check(self, program: Program) -> Verdict:
        verdict, profiler = Verdict(), Profiler()
        for test in program.tests:
            if failure := run_test(program, test, [profiler]):
                return Verdict(f'"{test.name}": {failure.message}')
        if program.tests:
            verdict.checked.append(tr("passes its {count:test|tests}", count=len(program.tests)))
        if self.game:
            self.check_game(replace(self.game, program=program, observers=(profiler,)), verdict)
        # Guessed numbers would send pointers out of their arrays.
        may_guess = not self.game and not program.arrays
        if self.original and not verdict.fault and (self.inputs or may_guess):
            self.check_against_original(program, verdict)
        verdict.paths += profiler.paths
        return verdict

    def check_game(self, protocol: GameProtocol, verdict: Verdict) -> None:
        if self.is_breaker:
            mismatch, cases = verify_breaker(protocol).mismatch, protocol.game.size
        else:
            proof = verify_codemaker(Job(protocol, self.pairs, 0, Engine()))
            mismatch, cases = proof.mismatch, proof.tally.pairs
        verdict.cases += cases
        if mismatch:
            values = {"secret": mismatch.secret, "guess": mismatch.guess}
            verdict.fault = tr("secret {secret}, guess {guess}", **values)
        verdict.checked.append(tr("passes verify on {count:case|cases}", count=cases))

    def comparison(
        self, program: Program, then: Inputs | None, turns: int, budget: int
    ) -> Comparison:
        assert self.original
        keys = parse_keys(then.keys(then.case_at(0)), program) if then else []
        start = keys[: keys.index(KEY_RS)] if KEY_RS in keys else keys
        ends = frozenset() if {KEY_RTN, KEY_GTO} & set(start) else self.ends
        return Comparison(
            program,
            self.original,
            self.inputs or GUESSED,
            self.read,
            budget=budget,
            angle=self.angle,
            then=then,
            turns=turns,
            excuses=Excuses(ends, ends_at_error=then is GUESSED_MOVE),
            seed=0 if "random" in self.allowed else DEVICE,
            guards_arrays=then is self.then,
        )

    @cached_property
    def budget(self) -> int:
        """Well above the longest of a few runs, so that endless ones cost little; 0 if all are."""
        assert self.original
        most = self.max_steps if self.inputs else min(self.max_steps, 20_000)
        probe = self.comparison(self.original, self.then, self.turns, most)
        turns = keyed(probe.dialogues.sample(PROBES, 0))
        (results,), _ = Presser(probe.subjects[:1], Engine())(turns)
        steps = [row[STEPS] for rows in results for row in rows if row[OUTCOME] < ENDLESS]
        margin = 20 if self.inputs else 5  # guessed numbers often make a loop endless
        return min(max(margin * max(steps), LEAST_BUDGET), 2 * most) if steps else 0

    def compared(
        self, program: Program, verdict: Verdict, then: Inputs | None, turns: int, most: int | None
    ) -> Findings:
        comparison = self.comparison(program, then, turns, self.budget)
        found = comparison.run(comparison.plan(most), engine=Engine())
        verdict.paths += found.paths
        if found.mismatch and not verdict.fault:
            keys = "  ".join(comparison.lines_for(found.mismatch.dialogue))
            verdict.fault = found.stray or tr("it differs from the original at {case}", case=keys)
        return found

    def check_against_original(self, program: Program, verdict: Verdict) -> None:
        if not self.budget:
            verdict.notes.append(tr("The original did not stop, so the two were not compared."))
            return
        if self.inputs:
            most = self.most_cases or (2_000 if self.then else None)
            found = self.compared(program, verdict, self.then, self.turns, most)
        else:
            most = min(self.most_cases or GUESSED_CASES, GUESSED_CASES) // (1 + bool(program.tests))
            found = self.compared(program, verdict, GUESSED_MOVE, RUNS, most or 1)
        verdict.cases += found.cases
        if found.excused:
            values = {"count": found.excused, "steps": self.budget // 2}
            verdict.notes.append(
                tr(
                    "Set aside: {count:case|cases} in which the original did not stop within "
                    "{steps:,} instructions.",
                    **values,
                )
            )
        if not found.cases:
            return
        verdict.checked.append(self.matches(found))
        again = [
            self.inputs or GUESSED,
            *([] if "stack" in self.allowed or program.arrays else [BARE_RUN]),
        ]
        if "errors" not in self.allowed:
            series = sum(
                self.compared(program, verdict, each, RUNS - 1, SERIES).cases for each in again
            )
            verdict.checked.append(
                tr("and on {count:series|series} of runs on one calculator", count=series)
            )

    def matches(self, found: Findings) -> str:
        if not self.inputs:
            return tr(
                "matches the original on {count:stack|stacks} of small numbers", count=found.cases
            )
        if self.then:
            return tr("matches the original on {count:dialogue|dialogues}", count=found.cases)
        if found.exhaustive:
            return tr("matches the original on all {count:case|cases}", count=found.cases)
        return tr("matches the original on a sample of {count:case|cases}", count=found.cases)

    def seconds(self, program: Program) -> float:
        """On the device: for a move, a case, or else all of the tests."""
        if self.game and not self.is_breaker and not self.inputs:
            return Job(replace(self.game, program=program), 100, 0, Engine()).seconds_on_device()
        if program.tests and not self.inputs:
            profiler = Profiler()
            for test in program.tests:
                run_test(program, test, [profiler])
            return device_seconds(profiler.paths, program.code, program.model)
        return self.comparison(program, self.then, self.turns, self.budget or 1).seconds_on_device()
