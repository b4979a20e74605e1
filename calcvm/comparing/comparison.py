"""Any program against a Python function, a generator or another program."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ..asm.program import Program
from ..asm.registers import NAMES, register_named
from ..batch.engines import Engine, choose_engine
from ..batch.rows import ENDLESS, ERROR, OUTCOME, STEPS, STOPPED, VALUES
from ..batch.runner import MOST_HANGS, cores_for, in_order
from ..calculator import NO_STOP, Calculator
from ..errors import CalcError, StepLimitError
from ..language import tr
from ..workbench.arrays import StrayPointerError, guard_arrays
from ..workbench.profiler import device_seconds
from .dialogues import DEFAULT_TURNS, MOST_TURNS, Dialogue, Dialogues, Turn
from .inputs import Case, Inputs
from .judging import Deviation, Tolerance, answers_in, held_as, judged_stop
from .pressing import Excuses, Presser, Results, Subject
from .references import Answers, Function, Referee
from .shrinking import shrunk

DEFAULT_CASES = 10_000
FEW_DIALOGUES = 500_000  # so many are all played, unless a count is given: they share their work
DEFAULT_BUDGET = 100_000  # instructions up to one stop: nine hours on the device
SHRINKING_EFFORT = 3_000_000  # instructions
MOST_GUARDED = 1_000  # dialogues
BATCH_INSTRUCTIONS = {"plain": 100_000, "numba": 1_000_000}


class Difference(NamedTuple):
    case: Case  # the opening's inputs
    expected: Answers
    got: Answers
    moves: tuple[Case, ...] = ()  # up to the wrong stop
    stop: int = 0  # which of the last turn's stops that is, if it is not the last, from 1

    @property
    def dialogue(self) -> Dialogue:
        return Dialogue(self.case, self.moves)


@dataclass
class Findings:
    cases: int = 0  # dialogues
    mismatches: int = 0
    exhaustive: bool = False
    hangs: int = 0
    excused: int = 0  # dialogues set aside, since the reference did not stop
    mismatch: Difference | None = None
    largest_error: tuple[Decimal, Case] | None = None
    paths: Counter[int] = field(default_factory=Counter)
    seconds: float = 0.0
    moves: int = 0  # a move that dialogues share counts once
    checked: int = 0  # turns for which the reference said what must show
    largest: Deviation | None = None
    has_unseen_stops: bool = False  # a function answers only for the last stop of a line
    guarded: int = 0  # dialogues in which pointers were held to their arrays
    stray: str = ""  # how one left them
    earlier_error: Dialogue | None = None  # in which ЕГГОГ showed at such a stop


class Plan(NamedTuple):
    cases: int
    is_exhaustive: bool
    instructions: float  # for the whole job, roughly
    effort: float  # the same for one turn


@dataclass
class Comparison:
    program: Program
    reference: Program | Function
    inputs: Inputs
    read: Iterable[str] = ("X",)
    within: Tolerance | None = None
    budget: int = DEFAULT_BUDGET
    angle: str | None = None
    then: Inputs | None = None
    turns: int = DEFAULT_TURNS
    excuses: Excuses | None = None  # a dialogue in which the reference does not stop is set aside
    guards_arrays: bool = True
    seed: int | str = 0  # of the random key

    def __post_init__(self) -> None:
        self.read, reference = list(self.read), self.reference
        if self.turns > MOST_TURNS:
            raise CalcError(tr("a dialogue has at most {count:move|moves}", count=MOST_TURNS))
        start = None if isinstance(reference, Program) else self.referee
        self.dialogues = Dialogues(self.inputs, self.then, self.turns if self.then else 0, start)
        self.subjects = [self.subject(self.program)]
        if isinstance(reference, Program):
            self.subjects.append(self.subject(reference, is_reference=True))

    def referee(self, case: Case) -> Referee:
        assert not isinstance(self.reference, Program)
        referee = Referee(self.reference, self.inputs.named(case), len(self.subjects[0].read) - 1)
        if self.then and referee.game is None and referee.expected != ("ЕГГОГ",):
            raise CalcError(tr("with moves, the reference must be a generator or a program"))
        return referee

    def subject(self, program: Program, is_reference: bool = False) -> Subject:
        calc = Calculator(seed=self.seed)
        calc.load(program)
        calc.angle = self.angle or calc.angle
        # A reference from a listing has no names, so it is read by the program's.
        names = self.program.registers | program.registers
        read = [NAMES.index(register_named(each, names, program.model)) for each in self.read]
        opening = self.inputs.typist(program)
        move = self.then.typist(program) if self.then else None
        # An excused reference gets less time than the program, which may take a longer way.
        is_excused = self.excuses and is_reference
        budget = self.budget // 2 + 1 if is_excused else self.budget
        patience = -1 if self.excuses else MOST_HANGS
        return Subject(calc.state, opening, move, [0, *read], budget, patience)

    def plan(self, most: int | None, seed: int = 0) -> Plan:
        """With no count given, dialogues are all played if they are few enough."""
        dialogues, turns = self.dialogues, self.dialogues.turns
        is_few = turns and not most and dialogues.most(turns) <= FEW_DIALOGUES
        count = dialogues.count(FEW_DIALOGUES if is_few else most or DEFAULT_CASES)
        quick = [each._replace(budget=min(each.budget, 20_000)) for each in self.subjects]
        results, _ = Presser(quick, Engine())(keyed(dialogues.sample(4 if turns else 8, seed)))
        steps = [sum(row[STEPS] for row in rows) for subject in results for rows in subject]
        effort = len(self.subjects) * (sum(steps) / len(steps) + 20)  # a key counts as one
        cases = most or DEFAULT_CASES if count is None else count
        return Plan(cases, count is not None, effort * cases * (1 if count else turns + 1), effort)

    def run(
        self,
        plan: Plan,
        seed: int = 0,
        engine: Engine | None = None,
        jobs: int | None = 1,
        on_progress: Callable[[int], object] = lambda cases: None,
    ) -> Findings:
        started, dialogues = time.monotonic(), self.dialogues
        engine = engine or choose_engine(plan.instructions, None)
        turns = (
            dialogues.every(dialogues.turns)
            if plan.is_exhaustive
            else dialogues.sample(plan.cases, seed)
        )
        size = int(BATCH_INSTRUCTIONS[engine.name] / plan.effort) + 1
        cores = cores_for(jobs, engine, plan.instructions)
        found = self.play(turns, size, engine, cores, on_progress)
        found.exhaustive = plan.is_exhaustive and found.hangs < MOST_HANGS
        if found.cases and not found.checked and not found.mismatch:
            raise CalcError(
                tr("the reference lets every stop show anything, so nothing is compared")
            )
        if found.mismatch and not found.exhaustive:
            found.mismatch = self.simplest(found.mismatch, plan)
        if self.program.arrays and self.guards_arrays and not found.mismatch:
            self.guard(found, plan, seed)
        found.seconds = time.monotonic() - started
        return found

    def play(
        self,
        turns: Iterable[Turn],
        size: int = 1_000,
        engine: Engine | None = None,
        cores: int = 1,
        on_progress: Callable[[int], object] = lambda cases: None,
    ) -> Findings:
        found, engine = Findings(), engine or Engine()
        sent: deque[tuple[int, list[Turn]]] = deque()

        def batches() -> Iterator[list[tuple[int, Case]]]:
            for batch in in_batches(turns, size):
                sent.append(batch)
                yield keyed(batch[1])

        with closing(
            in_order(Presser(self.subjects, engine, self.excuses), batches(), engine, cores)
        ) as parts:
            for results, paths in parts:
                found.paths.update(paths)
                self.tally(found, *sent.popleft(), results)
                on_progress(found.cases + found.excused)
                if found.hangs >= MOST_HANGS:
                    break
        return found

    def tally(
        self, found: Findings, repeated: int, turns: list[Turn], results: list[list[Results]]
    ) -> None:
        """A dialogue is judged up to its first wrong stop. The first turns are repeats."""
        wrong_at = over_at = MOST_TURNS + 1  # counts of moves, in the dialogue at hand
        for at, (turn, *rows) in enumerate(zip(turns, *results, strict=False)):
            count, is_new = len(turn.dialogue.moves), at >= repeated
            if count > over_at:
                continue
            over_at = MOST_TURNS + 1
            if count <= wrong_at:
                wrong_at = MOST_TURNS + 1
                if self.excuses and self.excuses.hangs(rows[-1]):
                    over_at, found.excused = count, found.excused + is_new
                    continue
                found.moves += count > 0 and is_new
                if difference := self.difference(found, turn, rows):
                    wrong_at = count
                    found.hangs += is_new and (NO_STOP,) in (difference.got, difference.expected)
                    if not found.mismatch or turn.dialogue.order < found.mismatch.dialogue.order:
                        found.mismatch = difference
            if self.excuses and self.excuses.is_over(rows[-1]):
                over_at = count
            is_cut_short = at + 1 == min(map(len, results)) < len(turns)
            if is_new and (turn.is_last or over_at == count or is_cut_short):
                found.cases += 1
                found.mismatches += wrong_at <= count

    def difference(self, found: Findings, turn: Turn, rows: list[Results]) -> Difference | None:
        own, other = rows[0], rows[-1]
        is_program = len(rows) > 1
        found.checked += is_program or turn.expected is not None
        if len(own) == 1 and own[0][OUTCOME] == STOPPED and not self.within:
            numbers = own[0][VALUES + 1 :]  # most turns end here, before any decimal arithmetic
            if is_program and (STOPPED, numbers) == (other[0][OUTCOME], other[0][VALUES + 1 :]):
                return None
            if turn.expected is not None and numbers == held_as(turn.expected):
                return None
        for stop, row in enumerate(own, 1):
            is_last = stop == len(own)
            got, expected = answers_in(row, not is_last), turn.expected if is_last else None
            if is_program:
                expected = answers_in(other[min(stop, len(other)) - 1], not is_last)
            elif not is_last:
                found.has_unseen_stops = True
                if row[OUTCOME] == ERROR and not found.earlier_error:
                    found.earlier_error = turn.dialogue
            agrees, deviation = judged_stop(expected, got, self.within)
            if deviation and deviation.amount.is_finite() and deviation > (found.largest or ()):
                found.largest = deviation
                found.largest_error = deviation.amount, turn.dialogue.opening
            if not agrees:
                shown = expected or turn.expected or (tr("a stop"),)
                return Difference(
                    turn.dialogue.opening, shown, got, turn.dialogue.moves, stop * (not is_last)
                )
        return None

    def simplest(self, difference: Difference, plan: Plan) -> Difference:
        effort = SHRINKING_EFFORT

        def fails(dialogue: Dialogue) -> Difference | None:
            nonlocal effort
            if effort <= 0:
                return None
            found = self.play(self.dialogues.along(dialogue))
            effort -= found.paths.total() * len(self.subjects) + 200
            return found.mismatch

        difference = shrunk(difference.dialogue, difference, self.dialogues.simpler, fails)
        # A shorter game may begin quite otherwise, so all short ones are played if they are few.
        for turns in range(len(difference.moves) + 1 if self.then else 0):
            if self.dialogues.most(turns) * plan.effort > SHRINKING_EFFORT:
                break
            if shorter := self.play(self.dialogues.every(turns)).mismatch:
                return shorter
        return difference

    def guard(self, found: Findings, plan: Plan, seed: int) -> None:
        """Holding pointers to their arrays is slow, so a long comparison does it on a sample."""
        dialogues, calc = self.dialogues, Calculator(max_steps=self.budget)
        is_few = plan.is_exhaustive and plan.cases <= MOST_GUARDED
        calc.load(self.program)
        guard_arrays(calc, self.program)
        for turn in (
            dialogues.every(dialogues.turns) if is_few else dialogues.sample(MOST_GUARDED, seed)
        ):
            calc.return_to(self.subjects[0].state)
            try:
                for line in self.lines_for(turn.dialogue) if turn.is_last else ():
                    calc.press(line)
            except StepLimitError:
                continue
            except StrayPointerError as error:
                wanted, found.stray = (tr("a register of an array"),), str(error)
                found.mismatch = Difference(
                    turn.dialogue.opening, wanted, (found.stray,), turn.dialogue.moves
                )
                found.mismatches += 1
                return
            found.guarded += turn.is_last

    def lines_for(self, dialogue: Dialogue) -> list[str]:
        moves = map(self.then.keys, dialogue.moves) if self.then else ()
        return [self.inputs.keys(dialogue.opening), *moves]

    def seconds_on_device(self) -> float:
        """Of a move if there are moves, and otherwise of a case: the mean of a small sample."""
        subject = self.subjects[0]._replace(patience=-1, budget=min(self.budget, 20_000))
        turns, seconds, count = keyed(self.dialogues.sample(40, 0)), 0.0, 0
        starts = [at for at, (moves, _) in enumerate(turns) if moves == 0]
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            (results,), paths = Presser([subject], Engine())(turns[start:end])
            if any(row[OUTCOME] == ENDLESS for rows in results for row in rows):
                continue
            if self.then:
                paths -= Presser([subject], Engine())(turns[start : start + 1])[1]
            seconds += device_seconds(paths, self.program.code, self.program.model)
            count += len(results) - bool(self.then)
        return seconds / max(count, 1)


def keyed(turns: Iterable[Turn]) -> list[tuple[int, Case]]:
    """As a Presser takes them."""
    dialogues = (turn.dialogue for turn in turns)
    return [(len(moves), moves[-1] if moves else opening) for opening, moves in dialogues]


def in_batches(turns: Iterable[Turn], size: int) -> Iterator[tuple[int, list[Turn]]]:
    """One that starts in mid-dialogue repeats that dialogue's earlier turns, and says how many."""
    path: list[Turn] = []
    batch: list[Turn] = []
    repeated = 0
    for turn in turns:
        count = len(turn.dialogue.moves)
        if len(batch) >= size + repeated and batch[-1].is_last:
            yield repeated, batch
            batch, repeated = path[:count], count
        path[count:] = [turn]
        batch.append(turn)
    if batch:
        yield repeated, batch
