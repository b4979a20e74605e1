"""Any program against a Python function or another program, over ranges of inputs."""

import itertools
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..asm.program import Program
from ..asm.registers import NAMES, register_named
from ..asm.spelling import decimal_in
from ..batch.engines import Engine, choose_engine
from ..batch.rows import END, ENDLESS, ERROR, OUTCOME, STEPS, STOPPED, VALUES
from ..batch.runner import MOST_HANGS, cores_for, in_order
from ..calculator import NO_STOP, Calculator
from ..digits import short, value
from ..errors import CalcError, quoted, write_it_like
from ..language import tr
from ..machine.number import normalised
from ..machine.state import State
from . import references
from .inputs import Case, Inputs, complexity, row_of_keys
from .references import Function
from .shrinking import shrunk

DEFAULT_CASES = 10_000
DEFAULT_BUDGET = 100_000  # instructions for one case: nine hours on the device
SHRINKING_EFFORT = 3_000_000  # instructions
BATCH_INSTRUCTIONS = {"plain": 100_000, "numba": 1_000_000}


class Tolerance(NamedTuple):
    amount: Decimal
    is_relative: bool  # a percentage of the expected value

    @classmethod
    def parse(cls, text: object) -> "Tolerance":
        amount = decimal_in(str(text).removesuffix("%").strip())
        if amount is not None and amount >= 0:
            return cls(amount, str(text).endswith("%"))
        message = tr("{word} is not a tolerance", word=quoted(str(text)))
        raise CalcError(message, write_it_like("1e-6, 0.01%"))

    def error(self, expected: Decimal, got: Decimal) -> Decimal:
        if self.is_relative and expected:
            return abs(100 * (got - expected) / expected)
        return abs(got - expected)


class Subject(NamedTuple):
    """A program, loaded and ready for its rows of keys."""

    state: State
    plan: list[bytes | int]
    read: list[int]


@dataclass(frozen=True)
class Presser:
    """The machine's share of the work, which may be done in another process."""

    subjects: list[Subject]
    engine: Engine
    budget: int

    def __call__(self, cases: list[Case]) -> tuple[list[list[list[int]]], Counter[int]]:
        """For each subject its rows of results, and the paths that the first took."""
        paths: Counter[int] = Counter()
        first, *others = self.subjects
        results = [self.press(first, cases, paths)]
        return results + [self.press(other, cases, None) for other in others], paths

    def press(
        self, subject: Subject, cases: list[Case], paths: Counter[int] | None
    ) -> list[list[int]]:
        rows = [row_of_keys(subject.plan, case) for case in cases]
        width = max(map(len, rows)) + 1
        padded = b"".join([row.ljust(width, bytes([END])) for row in rows])
        keys = np.frombuffer(padded, np.uint8).reshape(len(rows), width)
        results: list[list[int]] = []
        for _ in range(MOST_HANGS):
            if len(results) < len(rows):
                rest = keys[len(results) :]
                done = self.engine.press(subject.state, rest, self.budget, subject.read, paths)
                results += done.tolist()
        return results


class Difference(NamedTuple):
    case: Case
    expected: list[int | Decimal | str]  # a text stands for ЕГГОГ, or for digits A-F
    got: list[int | Decimal | str]


@dataclass
class Findings:
    cases: int = 0
    mismatches: int = 0
    exhaustive: bool = False
    hangs: int = 0
    excused: int = 0
    mismatch: Difference | None = None
    largest_error: tuple[Decimal, Case] | None = None
    paths: Counter[int] = field(default_factory=Counter)
    seconds: float = 0.0


class Comparison:
    def __init__(
        self,
        program: Program,
        reference: Program | Function,
        inputs: Inputs,
        read: Iterable[str] = ("X",),
        within: Tolerance | None = None,
        budget: int = DEFAULT_BUDGET,
        angle: str | None = None,
        excuses_reference: bool = False,
    ) -> None:
        self.program, self.reference, self.inputs = program, reference, inputs
        self.read, self.within, self.budget, self.angle = list(read), within, budget, angle
        programs = [program, reference] if isinstance(reference, Program) else [program]
        self.excuses_reference = (
            excuses_reference  # a case in which it does not stop is then left out
        )
        self.subjects = list(map(self.subject, programs))

    def subject(self, program: Program) -> Subject:
        calc = Calculator(seed=0)
        calc.load(program)
        calc.angle = self.angle or calc.angle
        # A reference from a listing has no names, so it is read by the program's.
        names = self.program.registers | program.registers
        read = [NAMES.index(register_named(name, names, program.model)) for name in self.read]
        return Subject(calc.state, self.inputs.plan(program), read)

    def instructions_a_case(self, seed: int = 0) -> float:
        """Roughly, from a few cases. A key counts as one."""
        cases = list(self.inputs.cases(8, seed))
        results, _ = Presser(self.subjects, Engine(), min(self.budget, 20_000))(cases)
        steps = [row[STEPS] for rows in results for row in rows]
        return len(self.subjects) * (sum(steps) / len(steps) + 20)

    def count(self, most: int) -> int:
        return most if self.inputs.size is None else min(most, self.inputs.size)

    def run(
        self,
        most: int = DEFAULT_CASES,
        seed: int = 0,
        engine: Engine | None = None,
        jobs: int | None = 1,
        on_progress: Callable[[int], object] = lambda cases: None,
    ) -> Findings:
        started, found, effort = time.monotonic(), Findings(), self.instructions_a_case(seed)
        engine = engine or choose_engine(effort * self.count(most), None)
        cores = cores_for(jobs, engine, effort * self.count(most))
        size = int(BATCH_INSTRUCTIONS[engine.name] / effort) + 1
        sent: deque[list[Case]] = deque()

        def batches(cases: Iterator[Case]) -> Iterator[list[Case]]:
            while batch := list(itertools.islice(cases, size)):
                sent.append(batch)
                yield batch

        work = Presser(self.subjects, engine, self.budget)
        with closing(
            in_order(work, batches(self.inputs.cases(most, seed)), engine, cores)
        ) as parts:
            for results, paths in parts:
                found.paths.update(paths)
                for case, *rows in zip(sent.popleft(), *results, strict=False):
                    self.tally(found, case, rows)
                on_progress(found.cases)
                if found.hangs >= MOST_HANGS:
                    break
        found.exhaustive = found.cases == self.inputs.size
        if found.mismatch and not found.exhaustive:
            found.mismatch = self.simplest(found.mismatch)
        found.seconds = time.monotonic() - started
        return found

    def tally(self, found: Findings, case: Case, rows: list[list[int]]) -> None:
        if self.excuses_reference and rows[-1][OUTCOME] == ENDLESS:
            found.excused, found.hangs = found.excused + 1, found.hangs + 1
            return
        found.cases += 1
        difference, error = self.judge(case, rows)
        if error is not None and (found.largest_error is None or error > found.largest_error[0]):
            found.largest_error = error, case
        if difference:
            found.mismatches += 1
            found.hangs += any(row[OUTCOME] == ENDLESS for row in rows)
            if not found.mismatch or order_of(case) < order_of(found.mismatch.case):
                found.mismatch = difference

    def judge(self, case: Case, rows: list[list[int]]) -> tuple[Difference | None, Decimal | None]:
        """How the answers differ, if they do, and by how much, if that is asked."""
        row, expected = rows[0], self.expected(case, rows)
        if row[OUTCOME] == STOPPED and not self.within and row[VALUES:] == held_as(expected):
            return None, None  # most cases end here, before any slow decimal arithmetic
        got = answers_in(row)
        if row[OUTCOME] == ENDLESS or len(got) != len(expected):
            return Difference(case, expected, got), None
        errors = list(map(self.error_of, expected, got))
        measured = [error for error in errors if error is not None]
        largest = max(measured, default=None) if self.within and row[OUTCOME] == STOPPED else None
        allowed = self.within.amount if self.within else 0
        if len(measured) < len(errors) or max(measured) > allowed:
            return Difference(case, expected, got), largest
        return None, largest

    def expected(self, case: Case, rows: list[list[int]]) -> list[int | Decimal | str]:
        if isinstance(self.reference, Program):
            return answers_in(rows[1])
        numbers = references.ask(self.reference, self.inputs.named(case), len(self.read))
        return ["ЕГГОГ"] if numbers is None else [*numbers]

    def error_of(self, expected: int | Decimal | str, got: int | Decimal | str) -> Decimal | None:
        """None if they differ and are not both numbers."""
        if isinstance(expected, str) or isinstance(got, str):
            return Decimal(0) if expected == got else None
        if self.within:
            is_too_small = references.packed(expected) == 0
            return self.within.error(Decimal(0 if is_too_small else expected), Decimal(got))
        return Decimal(0) if references.packed(expected) == references.packed(got) else None

    def simplest(self, difference: Difference) -> Difference:
        work, effort = Presser(self.subjects, Engine(), self.budget), SHRINKING_EFFORT

        def fails(case: Case) -> Difference | None:
            nonlocal effort
            if effort <= 0:
                return None
            rows = [each[0] for each in work([case])[0]]
            effort -= sum(row[STEPS] + 100 for row in rows)
            if self.excuses_reference and rows[-1][OUTCOME] == ENDLESS:
                return None
            return self.judge(case, rows)[0]

        return shrunk(difference.case, difference, self.inputs.simpler, fails)


def held_as(answers: list[int | Decimal | str]) -> list[int | None]:
    return [None if isinstance(each, str) else references.packed(each) for each in answers]


def order_of(case: Case) -> list[object]:
    return list(map(complexity, case))


def answers_in(row: list[int]) -> list[int | Decimal | str]:
    if row[OUTCOME] in (ERROR, ENDLESS):
        return ["ЕГГОГ" if row[OUTCOME] == ERROR else NO_STOP]
    numbers = [normalised(number) for number in row[VALUES:]]
    return [
        short(n) if (decimal := value(n)) is None or abs(decimal.adjusted()) > 99 else decimal
        for n in numbers
    ]
