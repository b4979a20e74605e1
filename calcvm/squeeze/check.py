"""Squeezing checks itself: by the file's tests, and against the original or the game's rules."""

from dataclasses import dataclass, field

from ..asm.program import Program
from ..batch.engines import Engine
from ..comparing.comparison import Comparison
from ..comparing.inputs import Inputs
from ..comparing.references import case_text
from ..games.protocol import GameProtocol, game_of
from ..language import tr
from ..proving.guessing import verify_breaker
from ..proving.pairs import Job
from ..proving.scoring import verify_codemaker
from ..workbench.profiler import Profiler, device_seconds
from ..workbench.testing import run_test

# With no inputs, tests or game to go by: small numbers on the stack.
GUESSED = Inputs("{t} ENTER {z} ENTER {y} ENTER {x} RTN RS", dict.fromkeys("tzyx", range(-20, 100)))
GAME_PAIRS = 2_000
TIMED_CASES = 100


@dataclass
class Verdict:
    fault: str = ""
    cases: int = 0
    checked: list[str] = field(default_factory=list)


@dataclass
class Checker:
    original: Program | None  # None if it is too long even for the draft model
    inputs: Inputs | None
    read: list[str]
    most_cases: int
    budget: int
    angle: str | None

    def check(self, program: Program) -> Verdict:
        verdict = Verdict()
        for test in program.tests:
            if failure := run_test(program, test, []):
                return Verdict(f'"{test.name}": {failure.message}')
        if program.tests:
            verdict.checked.append(tr("passes its {count:test|tests}", count=len(program.tests)))
        if program.game:
            self.check_game(program, verdict)
        if self.original and (self.inputs or not verdict.checked):
            self.compare(program, self.original, verdict)
        return verdict

    def comparison(self, program: Program, reference: Program) -> Comparison:
        budget = self.budget if self.inputs else min(self.budget, 20_000)
        inputs = self.inputs or GUESSED
        return Comparison(
            program, reference, inputs, self.read, None, budget, self.angle, excuses_reference=True
        )

    def compare(self, program: Program, original: Program, verdict: Verdict) -> None:
        comparison = self.comparison(program, original)
        found = comparison.run(
            comparison.plan(self.most_cases if self.inputs else min(self.most_cases, 500))
        )
        verdict.cases += found.cases
        if found.mismatch:
            case = case_text(comparison.inputs.named(found.mismatch.case))
            verdict.fault = tr("it differs from the original at {case}", case=case)
        elif not self.inputs:
            verdict.checked.append(
                tr(
                    "matches the original on {count:stack|stacks} of small numbers",
                    count=found.cases,
                )
            )
        elif found.exhaustive:
            verdict.checked.append(
                tr("matches the original on all {count:case|cases}", count=found.cases)
            )
        else:
            verdict.checked.append(
                tr("matches the original on a sample of {count:case|cases}", count=found.cases)
            )

    def check_game(self, program: Program, verdict: Verdict) -> None:
        protocol = GameProtocol(program, game_of(program.game), refuses=True)
        if program.game == "breaker":
            mismatch, cases = verify_breaker(protocol).mismatch, protocol.game.size
        else:
            result = verify_codemaker(Job(protocol, GAME_PAIRS, 0, Engine()))
            mismatch, cases = result.mismatch, result.tally.pairs
        verdict.cases += cases
        if mismatch:
            verdict.fault = tr(
                "secret {secret}, guess {guess}", secret=mismatch.secret, guess=mismatch.guess
            )
        verdict.checked.append(tr("passes verify on {count:case|cases}", count=cases))

    def seconds(self, program: Program) -> float:
        """On the device, for one case or for all of the tests."""
        if program.tests and not self.inputs:
            profiler = Profiler()
            for test in program.tests:
                run_test(program, test, [profiler])
            return device_seconds(profiler.paths, program.code, program.model)
        return self.comparison(program, program).seconds_on_device()
