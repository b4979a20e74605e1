"""Pressing the keys of a comparison's turns on the machine, a batch at a time.

A turn's keys are split into legs, one for each stop, and each leg is one row of keys for the batch
engine. A batch may run in another process, so it carries only depths, inputs and seeds.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..batch.engines import Engine
from ..batch.rows import (
    END_OF_ROW,
    ENDLESS,
    ERROR,
    HAS_DRAWN,
    KEEP_SEED,
    OUTCOME,
    SKIPPED,
    STOP_ADDRESS,
)
from ..calculator import uniform_generator_state
from ..machine.keyboard import KEY_F, KEY_K, KEY_RS
from ..machine.state import State
from .dialogues import Turn
from .inputs import Case, CaseKeyEncoder

# A turn's depth, whether it is a move, its own line's inputs, and the seed of the random key.
TurnInputs = tuple[int, bool, Case, int | None]
Stop = list[int]  # the machine's results at one stop, in the columns that batch.rows names
TurnStops = list[Stop]  # the stops of one turn

NO_HANG_LIMIT = -1
MAX_KNOWN_TURNS = 50_000  # whose stops are kept for a later comparison: about 20 MB

# The keys up to and including a С/П, or else all that are left: `5 RS 7 RS 1` has three legs.
# After F or К, the С/П key means something else.
_LEG = re.compile(b".*?(?<![%c%c])%c|.+" % (KEY_F, KEY_K, KEY_RS), re.DOTALL)


def split_into_legs(keys: bytes) -> list[bytes]:
    """Split key numbers after each С/П, into *legs*: the keys that lead to one stop each.

    Any keys after the last С/П are a leg too. If there are no keys, return one empty leg.
    """
    return _LEG.findall(keys) or [b""]


class TurnBatch(NamedTuple):
    """A stretch of the stream of turns that can be played by itself."""

    turns: list[Turn]
    repeated_count: int  # the turns at its start that an earlier batch had; they lead to the rest


def split_into_batches(turns: Iterable[Turn], size: int) -> Iterator[TurnBatch]:
    """Yield batches of about `size` new turns, cut only where a dialogue ends.

    Dialogues that begin alike share their first turns, which the stream has only once. A batch
    that continues such turns of an earlier batch begins by repeating them.
    """
    current_dialogue: list[Turn] = []  # the latest turn, and those that lead to it
    batch: list[Turn] = []
    repeated_count = 0
    for turn in turns:
        depth = turn.depth
        is_full = len(batch) - repeated_count >= size
        if is_full and batch[-1].is_last:
            yield TurnBatch(batch, repeated_count)
            batch = current_dialogue[:depth]
            repeated_count = depth
        current_dialogue[depth:] = [turn]  # it replaces the turns of its depth and deeper
        batch.append(turn)
    if batch:
        yield TurnBatch(batch, repeated_count)


class LoadedProgram(NamedTuple):
    """A program as loaded into the machine, with all that is needed to press turns on it."""

    state: State
    opening_encoder: CaseKeyEncoder
    move_encoder: CaseKeyEncoder | None
    register_indexes: list[int]  # X for the display, and then the registers that hold the answer
    max_steps: int  # instructions up to one stop
    max_hangs: int  # so many runs that do not stop end a batch early; or NO_HANG_LIMIT


class DialogueCutoffs(NamedTuple):
    """The rules by which a reference program ends a dialogue early, as `squeeze` needs.

    A dialogue is complete once the reference rests at a final address, or shows ЕГГОГ if
    `ends_at_error`. A dialogue in which the reference does not stop is excused: it is not judged.
    """

    final_addresses: frozenset[int]  # from which the reference is not meant to go on
    ends_at_error: bool

    def ends_dialogue(self, reference_stops: TurnStops) -> bool:
        """Return whether the last stop is at a final address, or is ЕГГОГ with `ends_at_error`."""
        last_stop = reference_stops[-1]
        if last_stop[STOP_ADDRESS] in self.final_addresses:
            return True
        return self.ends_at_error and last_stop[OUTCOME] == ERROR

    def turns_to_skip(self, turns: list[TurnInputs], reference_stops: list[TurnStops]) -> set[int]:
        """Return the indexes of the turns that the program need not play.

        They are those in which the reference hangs, and those after it has ended their dialogue.
        The turns come depth first, so those that continue a turn follow it and are deeper.
        """
        skipped = set()
        end_depth = None  # of the turn that ended the current dialogue, if one did
        for index, (depth, *_) in enumerate(turns):
            if end_depth is not None and depth > end_depth:
                skipped.add(index)
                continue
            stops = reference_stops[index]
            end_depth = depth if self.ends_dialogue(stops) else None
            if has_hang(stops):
                skipped.add(index)
        return skipped


def has_hang(stops: TurnStops) -> bool:
    """Return whether a run of this turn did not stop, or was skipped as an earlier one did not."""
    return any(stop[OUTCOME] in (ENDLESS, SKIPPED) for stop in stops)


class PressedTurns(NamedTuple):
    """What came of pressing a batch of turns."""

    # The program's stops for each turn, and then the reference's if that is a program. A list is
    # shorter than the batch if too many runs did not stop.
    stops_by_program: list[list[TurnStops]]
    paths: Counter[int]  # the profile of the program's runs, without the reference's

    @property
    def has_draws(self) -> bool:
        """Whether either program reached the random key."""
        all_stops = chain.from_iterable(chain(*self.stops_by_program))
        return any(map(itemgetter(HAS_DRAWN), all_stops))


@dataclass(frozen=True)
class TurnPresser:
    """A picklable function that presses a batch of turns on a program and on its reference."""

    programs: list[LoadedProgram]  # the program, and then the reference if that is a program
    engine: Engine
    cutoffs: DialogueCutoffs | None = None
    is_own_reference: bool = False  # as when squeeze checks the original
    # The reference's stops, shared by comparisons that have the same inputs and no moves.
    known_stops: dict[TurnInputs, TurnStops] | None = None

    def __call__(self, turns: list[TurnInputs]) -> PressedTurns:
        """Press the turns on each program; return each one's stops, and the first one's profile.

        The reference goes first, since the cutoffs may spare the program some of the turns.
        """
        program, *references = self.programs
        if self.is_own_reference and (pressed := self.press_once_for_both(turns)):
            return pressed
        reference_stops = [self.press_reference(turns)] if references else []
        skipped = self.cutoffs.turns_to_skip(turns, reference_stops[0]) if self.cutoffs else set()
        paths: Counter[int] = Counter()
        program_stops = self.press_turns(program, turns, skipped, paths)
        return PressedTurns([program_stops, *reference_stops], paths)

    def press_reference(
        self, turns: list[TurnInputs], paths: Counter[int] | None = None
    ) -> list[TurnStops]:
        """Return the reference program's stops: from `known_stops`, unless a profile is wanted."""
        known = self.known_stops
        if known and paths is None and all(turn in known for turn in turns):
            return [known[turn] for turn in turns]
        stops = self.press_turns(self.programs[-1], turns, paths=paths)
        if known is not None and len(known) < MAX_KNOWN_TURNS:
            known.update(zip(turns, stops, strict=False))
        return stops

    def press_once_for_both(self, turns: list[TurnInputs]) -> PressedTurns | None:
        """Press the turns on the reference, and take its stops for the program's too.

        Return None if a run hung or a turn would be skipped, since the program must then be run
        separately.
        """
        paths: Counter[int] = Counter()
        stops = self.press_reference(turns, paths)
        if any(map(has_hang, stops)) or (self.cutoffs and self.cutoffs.turns_to_skip(turns, stops)):
            return None
        return PressedTurns([stops, stops], paths)

    def press_turns(
        self,
        program: LoadedProgram,
        turns: list[TurnInputs],
        skipped: Container[int] = (),
        paths: Counter[int] | None = None,
    ) -> list[TurnStops]:
        """Press the turns on one program, and return the stops of each turn that was reached.

        No keys are pressed for the turns whose indexes are `skipped`. The profile of the runs is
        added to `paths`, if that is given.
        """
        layout = lay_out_legs(program, turns, skipped)
        stops = self.engine.press(
            program.state,
            pad_into_array(layout.legs),
            program.max_steps,
            program.register_indexes,
            paths,
            layout.leg_depths,
            program.max_hangs,
            seeds_of_legs(turns, layout),
        ).tolist()
        # There is a stop for each leg, unless too many hangs made the engine give up.
        return [stops[start:end] for start, end in pairwise(layout.bounds) if start < len(stops)]


class LegLayout(NamedTuple):
    """The legs of a batch of turns, as rows for the batch engine."""

    legs: list[bytes]
    leg_depths: list[int]  # for each leg, how many legs of its dialogue come before it
    bounds: list[int]  # the legs of turn n are legs[bounds[n] : bounds[n + 1]]


def lay_out_legs(
    program: LoadedProgram, turns: list[TurnInputs], skipped: Container[int]
) -> LegLayout:
    """Return the key numbers of all the turns, split into legs: the keys up to one stop each.

    The layout also says how many legs of its dialogue precede each leg, and which legs each turn
    has. A turn whose index is in `skipped` gets one empty leg.
    """
    all_legs: list[bytes] = []
    leg_depths: list[int] = []
    bounds = [0]
    legs_before = [0]  # for each depth of turn, how many legs of the current dialogue precede it
    legs_of_move: dict[Case, list[bytes]] = {}  # a cache, since the same moves keep coming
    for index, (depth, is_move, case, _) in enumerate(turns):
        if index in skipped:
            legs = [b""]
        elif is_move and program.move_encoder:
            if case not in legs_of_move:
                legs_of_move[case] = split_into_legs(program.move_encoder.encode(case))
            legs = legs_of_move[case]
        else:
            legs = split_into_legs(program.opening_encoder.encode(case))
        first_leg_depth = legs_before[depth]
        next_leg_depth = first_leg_depth + len(legs)
        legs_before[depth + 1 :] = [next_leg_depth]  # for the turns that continue this one
        leg_depths += range(first_leg_depth, next_leg_depth)
        all_legs += legs
        bounds.append(len(all_legs))
    return LegLayout(all_legs, leg_depths, bounds)


def seeds_of_legs(turns: list[TurnInputs], layout: LegLayout) -> list[int] | None:
    """Return for each leg the uniform generator's state, or None if the dialogues have no seeds.

    The first leg of a dialogue gets the state for its seed, and all others get KEEP_SEED.
    """
    *_, first_seed = turns[0]
    if first_seed is None:
        return None
    states = [KEEP_SEED] * len(layout.legs)
    for (depth, *_, seed), first_leg in zip(turns, layout.bounds, strict=False):
        if depth == 0:
            states[first_leg] = uniform_generator_state(seed)
    return states


def pad_into_array(rows: list[bytes]) -> NDArray[np.uint8]:
    """Return the rows of keys as a 2-D array, each padded with at least one end-of-row mark."""
    width = max(map(len, rows)) + 1
    padding = bytes([END_OF_ROW])
    padded = b"".join([row.ljust(width, padding) for row in rows])
    return np.frombuffer(padded, np.uint8).reshape(len(rows), width)
