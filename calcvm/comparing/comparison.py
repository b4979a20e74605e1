"""A whole comparison of a program with a Python function, a generator or another program.

`Comparison.plan` sizes the job. `Comparison.run` plays it, shrinks a mismatch, checks the
program's pointers, and plays second games. dialogues.py explains the stream of turns on which
all of this works.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from ..asm.program import Program
from ..asm.registers import CANONICAL_REGISTERS, canonical_register_name
from ..batch.engines import Engine, choose_engine
from ..batch.rows import STEPS
from ..batch.runner import MAX_HANGS, choose_core_count, map_in_order
from ..calculator import Calculator, press_quietly
from ..errors import CalcError, StepLimitError
from ..language import tr
from ..workbench.arrays import StrayPointerError, guard_arrays
from ..workbench.profiler import device_seconds
from .chance import (
    DEFAULT_DRAW_SEED,
    RANDOM_PARAMETER,
    Draws,
    has_random_parameter,
    uses_random_key,
)
from .dialogues import DEFAULT_TURNS, MAX_MOVES, Dialogue, Turn
from .findings import Findings, FindingsRecorder
from .inputs import Case, Inputs
from .judging import Difference, Tolerance
from .plan import ComparisonPlan, make_plan, planned_turns
from .pressing import (
    NO_HANG_LIMIT,
    DialogueCutoffs,
    LoadedProgram,
    TurnBatch,
    TurnInputs,
    TurnPresser,
    TurnStops,
    has_hang,
    split_into_batches,
)
from .references import ERROR_ANSWERS, Referee, ReferenceFunction
from .series import MAX_SERIES, UNASKED_SERIES, SeriesSampler
from .simplest import MismatchShrinker
from .space import DialogueSpace

DEFAULT_MAX_STEPS = 100_000  # instructions up to one stop: nine hours on the device
MAX_GUARDED_DIALOGUES = 1_000  # checking pointers against their arrays is slow
BATCH_INSTRUCTIONS = {"plain": 100_000, "numba": 1_000_000}

# The small samples from which a job's size and the time on the device are estimated.
PROBE_CASES = 8
PROBE_DIALOGUES = 4
TIMED_DIALOGUES = 40
PROBE_MAX_STEPS = 20_000
KEYS_PER_TURN = 20  # roughly; a key costs about as much as an instruction


@dataclass
class Comparison:
    """A program, its reference, and the inputs on which the two are compared."""

    program: Program
    reference: Program | ReferenceFunction
    opening_inputs: Inputs
    answer_registers: Iterable[str] = ("X",)
    tolerance: Tolerance | None = None
    max_steps: int = DEFAULT_MAX_STEPS  # instructions up to one stop
    angle: str | None = None  # the angle switch, if it is not the program's own
    move_inputs: Inputs | None = None  # the keys and inputs of a move; None if there are no moves
    max_moves: int = DEFAULT_TURNS  # the most moves in a dialogue
    cutoffs: DialogueCutoffs | None = None  # how a reference program may end dialogues early
    guards_arrays: bool = True  # a pointer that leaves its `.array` is a mismatch
    # With any other, such as "device", every case is played on that one seed.
    random_key_seed: int | str = DEFAULT_DRAW_SEED
    again: bool = False  # each finished game is followed by another, which must match too
    known_stops: dict[TurnInputs, TurnStops] | None = None  # see TurnPresser

    def __post_init__(self) -> None:
        """Check the limit on moves, set up the dialogues, and load each program to be run."""
        self.answer_registers = list(self.answer_registers)
        if not self.answer_registers:
            raise CalcError(tr("no register is named for the answer"))
        self.answer_count = len(self.answer_registers)
        if self.max_moves > MAX_MOVES:
            raise CalcError(tr("a dialogue has at most {count:move|moves}", count=MAX_MOVES))
        self.loaded_programs = [self.load_program(self.program, self.max_steps)]
        if isinstance(self.reference, Program):
            # With cutoffs, a hang of the reference excuses the dialogue. The reference then gets
            # half the steps, so that a program which is only slower is not taken to hang.
            reference_steps = self.max_steps // 2 + 1 if self.cutoffs else self.max_steps
            self.loaded_programs.append(self.load_program(self.reference, reference_steps))
        self.dialogues = DialogueSpace(
            self.opening_inputs,
            self.move_inputs,
            max_moves=self.max_moves if self.move_inputs else 0,
            start_referee=None if self.has_reference_program else self.start_referee,
            reference_sees_draws=self.reference_sees_draws,
            has_many_seeds=self.is_game_of_chance,
        )

    @property
    def has_reference_program(self) -> bool:
        """Whether the reference is another program, and not a Python function or generator."""
        return isinstance(self.reference, Program)

    @property
    def plays_second_games(self) -> bool:
        """Whether second games are played: on request, and a few against any generator."""
        return self.again or bool(self.move_inputs and not self.has_reference_program)

    @property
    def reference_sees_draws(self) -> bool:
        """Whether the reference is in Python, and has a parameter `random` that no input fills."""
        if isinstance(self.reference, Program) or RANDOM_PARAMETER in self.opening_inputs.values:
            return False
        return has_random_parameter(self.reference)

    @cached_property
    def is_game_of_chance(self) -> bool:
        """Whether the cases are played on many seeds, because both sides follow the same draws.

        Either a Python reference sees the draws, or both programs use the random key.
        """
        if self.random_key_seed != DEFAULT_DRAW_SEED:
            return False
        if not isinstance(self.reference, Program):
            return self.reference_sees_draws
        templates = [inputs for inputs in (self.opening_inputs, self.move_inputs) if inputs]
        lines = [inputs.key_line(inputs.case_at(0)) for inputs in templates]
        return uses_random_key(self.program, lines) and uses_random_key(self.reference, lines)

    def start_referee(self, opening: Case, draws: Draws | None) -> Referee:
        """Call the Python reference with an opening's inputs and any draws; return its Referee.

        Raise CalcError if there are moves, but the reference is a plain function. One that raised
        an error meaning ЕГГОГ is let through, since that ends the dialogue.
        """
        assert not isinstance(self.reference, Program)
        referee = Referee(
            self.reference, self.opening_inputs.by_name(opening), self.answer_count, draws
        )
        if self.move_inputs and referee.generator is None and referee.expected != ERROR_ANSWERS:
            raise CalcError(tr("with moves, the reference must be a generator or a program"))
        return referee

    def load_program(self, program: Program, step_limit: int) -> LoadedProgram:
        """Load the program into a fresh calculator, and return it ready to have turns pressed."""
        calc = Calculator(seed=self.random_key_seed)
        calc.load(program)
        calc.angle = self.angle or calc.angle
        # A reference from a listing has no names for its registers, so the program's serve too.
        known_names = self.program.registers | program.registers
        registers = [
            canonical_register_name(name, known_names, program.model)
            for name in self.answer_registers
        ]
        return LoadedProgram(
            calc.state,
            opening_encoder=self.opening_inputs.key_encoder(program),
            move_encoder=self.move_inputs.key_encoder(program) if self.move_inputs else None,
            register_indexes=[
                CANONICAL_REGISTERS.index(register) for register in ("X", *registers)
            ],
            max_steps=step_limit,
            max_hangs=NO_HANG_LIMIT if self.cutoffs else MAX_HANGS,
        )

    def plan(self, max_cases: int | None, seed: int = 0) -> ComparisonPlan:
        """Run a few cases to size the job, and return its plan: see `make_plan`."""
        per_turn = self.estimate_instructions_per_turn(seed)
        return make_plan(self.dialogues, max_cases, seed, per_turn, self.again)

    def estimate_instructions_per_turn(self, seed: int) -> float:
        """Run a few sampled cases, and return the mean instructions and keys of one turn.

        The figure is for the program and any reference program together.
        """
        programs = [with_probe_step_limit(program) for program in self.loaded_programs]
        sample_size = PROBE_DIALOGUES if self.dialogues.max_moves else PROBE_CASES
        turns = to_turn_inputs(self.dialogues.sample_turns(sample_size, seed))
        pressed = TurnPresser(programs, Engine())(turns)
        steps_of_turns = []
        for program_stops in pressed.stops_by_program:
            for stops in program_stops:
                steps_of_turns.append(sum(stop[STEPS] for stop in stops))
        mean_steps = sum(steps_of_turns) / len(steps_of_turns)
        return len(programs) * (mean_steps + KEYS_PER_TURN)

    def run(
        self,
        plan: ComparisonPlan,
        seed: int = 0,
        engine: Engine | None = None,
        jobs: int | None = 1,
        on_progress: Callable[[int], object] = lambda cases: None,
    ) -> Findings:
        """Play the planned cases, and return the findings.

        Unless every case was played, a mismatch is shrunk to a simpler one. If there is none, the
        program's pointers are checked against its arrays, if `guards_arrays`, and then second games
        are played, if `plays_second_games`. Raise CalcError if the reference never said what must
        show. `seed` chooses the sample, and `jobs` is the number of cores, or None for all.
        `on_progress` gets the count of the cases, and then of the series too, played so far.
        """
        start_time = time.monotonic()
        engine = engine or choose_engine(plan.instructions, None)
        batch_size = int(BATCH_INSTRUCTIONS[engine.name] / plan.instructions_per_turn) + 1
        cores = choose_core_count(jobs, engine, plan.instructions)
        sampler = SeriesSampler(self.dialogues, MAX_SERIES if self.again else UNASKED_SERIES, seed)
        turns = planned_turns(self.dialogues, plan, seed)
        if self.plays_second_games:
            turns = sampler.collect_from(turns)
        findings = self.play_turns(turns, batch_size, engine, cores, on_progress)
        findings.exhaustive = plan.is_exhaustive and findings.hangs < MAX_HANGS
        self.conclude_first_games(findings, plan, seed)

        if self.plays_second_games and not findings.mismatch:
            series = sampler.series(plan.least_series)
            series_findings = self.play_turns(
                chain.from_iterable(map(self.dialogues.turns_of, series)),
                batch_size,
                engine,
                cores if self.again else 1,
                on_progress=lambda count: on_progress(plan.cases + count),
            )
            if self.again and not series_findings.mismatch:
                self.check_array_pointers(series_findings, sampler.series(plan.least_series))
            self.record_series(findings, series_findings, plan)
        findings.seconds = time.monotonic() - start_time
        return findings

    def conclude_first_games(self, findings: Findings, plan: ComparisonPlan, seed: int) -> None:
        """Shrink a mismatch that came from a sample, or if there is none, check the pointers.

        Raise CalcError if the reference never said what must show.
        """
        if findings.mismatch:
            if not findings.exhaustive:
                findings.mismatch = self.shrinker(plan).simplest(findings.mismatch)
        elif findings.cases and not findings.checked:
            message = tr("the reference lets every stop show anything, so nothing is compared")
            raise CalcError(message)
        else:
            self.check_array_pointers(findings, self.dialogues_to_guard(plan, seed))

    def record_series(self, findings: Findings, series: Findings, plan: ComparisonPlan) -> None:
        """Add what the series of games found to the findings of the first games.

        A mismatch is shrunk. Without `again` it is only a warning, unless it turns out to need no
        earlier game.
        """
        findings.add_series(series)
        if not series.mismatch:
            return
        mismatch = self.shrinker(plan).shrunk(series.mismatch)
        if self.again or not mismatch.earlier_games:
            findings.mismatch = mismatch
            findings.mismatches += series.mismatches
        else:
            findings.later_mismatch = mismatch

    def play_turns(
        self,
        turns: Iterable[Turn],
        batch_size: int = 1_000,
        engine: Engine | None = None,
        cores: int = 1,
        on_progress: Callable[[int], object] = lambda cases: None,
    ) -> Findings:
        """Press and judge a stream of turns in batches, and return the findings, unshrunk.

        Too many hangs end it early. After each batch, `on_progress` gets the count of cases so far.
        """
        findings = Findings()
        engine = engine or Engine()
        pending_batches: deque[TurnBatch] = deque()

        def submit_batches() -> Iterator[list[TurnInputs]]:
            """Yield each batch's inputs for the machine, and queue the batch to be judged."""
            for batch in split_into_batches(turns, batch_size):
                pending_batches.append(batch)
                yield to_turn_inputs(batch.turns)

        press_batch = TurnPresser(
            self.loaded_programs,
            engine,
            self.cutoffs,
            is_own_reference=self.program is self.reference,
            known_stops=self.known_stops,
        )
        with closing(map_in_order(press_batch, submit_batches(), engine, cores)) as pressed_batches:
            for pressed in pressed_batches:
                findings.paths.update(pressed.paths)
                recorder = FindingsRecorder(findings, self.tolerance, self.cutoffs)
                batch = pending_batches.popleft()
                recorder.record_batch(batch, pressed.stops_by_program)
                if pressed.has_draws:
                    recorder.count_sequences(batch, pressed.stops_by_program)
                on_progress(findings.cases + findings.excused)
                if findings.hangs >= MAX_HANGS:
                    break
        return findings

    def shrinker(self, plan: ComparisonPlan) -> MismatchShrinker:
        """Return a MismatchShrinker that plays this comparison's dialogues."""
        program_count = len(self.loaded_programs)
        return MismatchShrinker(
            self.dialogues, self.play_turns, plan.instructions_per_turn, program_count
        )

    def dialogues_to_guard(self, plan: ComparisonPlan, seed: int) -> Iterator[Dialogue]:
        """Yield the dialogues in which to check pointers: all if they are few, or else a sample."""
        if plan.is_exhaustive and plan.cases <= MAX_GUARDED_DIALOGUES:
            turns = self.dialogues.all_turns(self.dialogues.max_moves)
        else:
            turns = self.dialogues.sample_turns(MAX_GUARDED_DIALOGUES, seed)
        yield from (turn.dialogue for turn in turns if turn.is_last)

    def check_array_pointers(self, findings: Findings, dialogues: Iterable[Dialogue]) -> None:
        """Replay dialogues while checking that pointers stay in their arrays; update `findings`.

        At most MAX_GUARDED_DIALOGUES are played. The first stray pointer is recorded as a mismatch,
        and ends the check. Nothing is done without arrays, or without `guards_arrays`.
        """
        if not self.program.arrays or not self.guards_arrays:
            return
        calc = Calculator(max_steps=self.max_steps)
        calc.load(self.program)
        guard_arrays(calc, self.program)
        for dialogue in islice(dialogues, MAX_GUARDED_DIALOGUES):
            self.restart(calc, dialogue)
            try:
                for line in self.key_lines(dialogue):
                    press_quietly(calc, line)
            except StepLimitError:
                continue
            except StrayPointerError as error:
                findings.stray = str(error)
                expected = (tr("a register of an array"),)
                got = (findings.stray,)
                findings.mismatch = Difference.at_end_of(dialogue, expected, got)
                findings.mismatches += 1
                return
            findings.guarded += 1

    def restart(self, calc: Calculator, dialogue: Dialogue) -> None:
        """Put a calculator that holds the program into the state from which the dialogue starts."""
        calc.return_to(self.loaded_programs[0].state)
        if dialogue.seed is not None:
            calc.seed(dialogue.seed)

    def key_lines(self, dialogue: Dialogue) -> list[str]:
        """Return the dialogue's lines of keys as text: each game's opening, and then its moves."""
        lines = []
        for game in dialogue.games:
            lines.append(self.opening_inputs.key_line(game.opening))
            if self.move_inputs:
                lines += [self.move_inputs.key_line(move) for move in game.moves]
        return lines

    def seconds_on_device(self) -> float:
        """Run a small sample, and return the mean time that a move takes on the real device.

        If there are no moves, it is the time of a case. Dialogues that hang are left out.
        """
        program = with_probe_step_limit(self.loaded_programs[0])._replace(max_hangs=NO_HANG_LIMIT)
        press_turns = TurnPresser([program], Engine())
        seconds = 0.0
        timed_turns = 0
        sample = self.dialogues.sample_turns(TIMED_DIALOGUES, seed=0)
        for one_dialogue in split_into_batches(sample, size=1):
            turns = to_turn_inputs(one_dialogue.turns)
            pressed = press_turns(turns)
            if any(map(has_hang, pressed.stops_by_program[0])):
                continue
            paths = pressed.paths
            timed_turns += len(turns)
            if self.move_inputs:  # the opening is not a move
                paths -= press_turns(turns[:1]).paths
                timed_turns -= 1
            seconds += device_seconds(paths, self.program.code, self.program.model)
        return seconds / max(timed_turns, 1)


def with_probe_step_limit(program: LoadedProgram) -> LoadedProgram:
    """Return a copy whose runs are limited to PROBE_MAX_STEPS, if its own limit is higher."""
    return program._replace(max_steps=min(program.max_steps, PROBE_MAX_STEPS))


def to_turn_inputs(turns: Iterable[Turn]) -> list[TurnInputs]:
    """Return what the machine needs of each turn: see `TurnInputs`."""
    return [
        (depth, bool(moves), moves[-1] if moves else opening, seed)
        for (opening, moves, seed, _), depth, _, _, _, _ in turns
    ]
