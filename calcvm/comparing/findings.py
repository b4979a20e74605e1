"""What a comparison found, and the counting of it from the stream of judged turns."""

import sys
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain

from ..batch.rows import ERROR, HAS_DRAWN, OUTCOME
from .dialogues import Dialogue, Turn
from .inputs import Case
from .judging import HANG_ANSWERS, Deviation, Difference, Tolerance, is_exact_match, judge_turn
from .pressing import DialogueCutoffs, TurnBatch, TurnStops, has_hang
from .references import ERROR_ANSWERS

NO_DEPTH = sys.maxsize  # the depth of a turn that does not exist: deeper than any real one


@dataclass
class Findings:
    """What a comparison found. A case is one dialogue, which may be an opening alone."""

    cases: int = 0
    mismatches: int = 0  # cases with a wrong stop; or series, if only later games go wrong
    exhaustive: bool = False  # every case was played
    hangs: int = 0  # wrong turns in which the program or the reference did not stop
    excused: int = 0  # dialogues that were not judged, since the reference did not stop
    mismatch: Difference | None = None  # the simplest one found
    largest_error: tuple[Decimal, Case] | None = None  # `largest.amount`, and its opening's inputs
    paths: Counter[int] = field(default_factory=Counter)  # the profile of the program's runs
    seconds: float = 0.0  # that the comparison took
    moves: int = 0  # a move that dialogues share counts once
    checked: int = 0  # turns for which the reference said what must show
    largest: Deviation | None = None  # the finite deviation that used most of the tolerance
    has_unseen_stops: bool = False  # there are `earlier_stops`, and the reference is in Python
    guarded: int = 0  # dialogues in which pointers were checked against their arrays
    stray: str = ""  # the message about a pointer that left its array
    earlier_error: Dialogue | None = None  # the first one that showed ЕГГОГ at an earlier stop
    earlier_stops: int = 0  # those that come before the last stop of their line of keys
    unchecked_stops: int = 0  # for which a generator gave None, endings among them
    unchecked_error: Dialogue | None = None  # the first one that showed ЕГГОГ at such a stop
    endings: int = 0  # cases in which a Python reference returned or raised
    unchecked_endings: int = 0  # of those, where it returned None
    error_endings: int = 0  # of those, where it asked for ЕГГОГ
    expected_errors: int = 0  # stops at which the reference asked for ЕГГОГ
    moves_expecting_error: int = 0
    first_expected_error: Dialogue | None = None
    sequences: int = 0  # the different seeds on which the random key was reached
    latest_drawn_seed: int | None = None  # the last of those
    reference_has_drawn: bool = False  # a reference in Python called `random` in some case
    second_games: int = 0  # series of two games or more that were played on one calculator
    later_mismatch: Difference | None = None  # in one of those, if that is only a warning

    @property
    def only_reference_has_drawn(self) -> bool:
        """Whether a Python reference took draws, though the random key was never reached."""
        return self.reference_has_drawn and not self.sequences

    def add_series(self, series: "Findings") -> None:
        """Take in the series' count, coverage, draws, stray pointer and sightings of ЕГГОГ.

        Their largest error is taken too if they have no mismatch. Their stops are not counted.
        """
        self.second_games = series.cases
        self.paths += series.paths
        self.stray = series.stray
        self.sequences = max(self.sequences, series.sequences)  # at least; they share their seeds
        self.reference_has_drawn |= series.reference_has_drawn
        self.earlier_error = self.earlier_error or series.earlier_error
        self.unchecked_error = self.unchecked_error or series.unchecked_error
        if series.mismatch or not series.largest:
            return
        if self.largest is None or series.largest > self.largest:
            self.largest = series.largest
            self.largest_error = series.largest_error


@dataclass
class FindingsRecorder:
    """Judges the turns of one batch in order, and counts the results into `findings`.

    The turns come depth first. So a depth is all that must be remembered about a wrong or a final
    turn: the turns after it continue its dialogue for as long as they are deeper.
    """

    findings: Findings
    tolerance: Tolerance | None
    cutoffs: DialogueCutoffs | None
    wrong_depth: int = NO_DEPTH  # of the current dialogue's first wrong turn
    end_depth: int = NO_DEPTH  # of the turn at which the cutoffs ended the current dialogue

    def record_batch(self, batch: TurnBatch, stops_by_program: list[list[TurnStops]]) -> None:
        """Judge and count each turn of the batch that was pressed on every program.

        If hangs cut the batch short, the last turn that was pressed counts as a dialogue's end.
        """
        pressed_count = min(map(len, stops_by_program))
        was_cut_short = pressed_count < len(batch.turns)
        program_stops = stops_by_program[0]
        has_reference_program = len(stops_by_program) > 1
        reference_stops = stops_by_program[1] if has_reference_program else [[]] * pressed_count
        for index, turn in enumerate(batch.turns[:pressed_count]):
            is_new = index >= batch.repeated_count
            is_last = turn.is_last or (was_cut_short and index == pressed_count - 1)
            self.record_turn(turn, program_stops[index], reference_stops[index], is_new, is_last)

    def count_sequences(self, batch: TurnBatch, stops_by_program: list[list[TurnStops]]) -> None:
        """Count the new seeds on which a program reached the random key in this batch.

        Seeds never go down along the stream, so only the latest one has to be remembered.
        """
        findings = self.findings
        for turn, *stops_of_each in zip(batch.turns, *stops_by_program, strict=False):
            seed = turn.dialogue.seed
            is_counted = findings.sequences > 0 and seed == findings.latest_drawn_seed
            if not is_counted and any(stop[HAS_DRAWN] for stop in chain(*stops_of_each)):
                findings.sequences += 1
                findings.latest_drawn_seed = seed

    def record_turn(
        self, turn: Turn, stops: TurnStops, reference_stops: TurnStops, is_new: bool, is_last: bool
    ) -> None:
        """Judge one turn, and count its dialogue as a case (and any mismatch) if it ends here.

        A turn is ignored if the cutoffs have ended its dialogue, and is not judged if an earlier
        turn of the dialogue was wrong. With cutoffs, a hang of the reference excuses the dialogue.
        `reference_stops` is empty if the reference is in Python. `is_new` is false for a turn that
        an earlier batch has counted already.
        """
        # The turns come depth first, so a turn continues a remembered one if it is deeper.
        depth = turn.depth
        continues_ended_dialogue = depth > self.end_depth
        if continues_ended_dialogue:
            return
        self.end_depth = NO_DEPTH

        if turn.reference_has_drawn:
            self.findings.reference_has_drawn = True
        if is_new and not reference_stops:
            self.count_ending_or_unchecked_stop(turn)
        continues_wrong_turn = depth > self.wrong_depth
        if not continues_wrong_turn:
            if self.cutoffs and has_hang(reference_stops):
                self.excuse_dialogue(depth, is_new)
                return
            is_right = self.judge_and_record(turn, stops, reference_stops, is_new)
            self.wrong_depth = NO_DEPTH if is_right else depth

        if self.cutoffs and self.cutoffs.ends_dialogue(reference_stops):
            self.end_depth = depth
            is_last = True
        if is_last and is_new:
            self.count_case()

    def count_case(self) -> None:
        """Count the dialogue that has just ended, and a mismatch if one of its turns was wrong."""
        self.findings.cases += 1
        has_wrong_turn = self.wrong_depth != NO_DEPTH
        if has_wrong_turn:
            self.findings.mismatches += 1

    def count_ending_or_unchecked_stop(self, turn: Turn) -> None:
        """Count the turn if a Python reference ends the game there, or gives None, or both."""
        is_unchecked = turn.expected is None
        if is_unchecked:
            self.findings.unchecked_stops += 1
        if turn.is_ending:
            self.findings.endings += 1
            if is_unchecked:
                self.findings.unchecked_endings += 1
            elif turn.is_error_ending:
                self.findings.error_endings += 1

    def excuse_dialogue(self, depth: int, is_new: bool) -> None:
        """End the current dialogue at the turn of this depth, as neither right nor wrong.

        It is counted in `findings.excused`, unless an earlier batch had the turn (not `is_new`).
        """
        self.end_depth = depth
        self.wrong_depth = NO_DEPTH
        if is_new:
            self.findings.excused += 1

    def judge_and_record(
        self, turn: Turn, stops: TurnStops, reference_stops: TurnStops, is_new: bool
    ) -> bool:
        """Return whether the turn's stops are right, and add what they show to the findings.

        `reference_stops` is empty if the reference is in Python. Nothing is counted unless the turn
        `is_new`.
        """
        if is_new:
            if turn.dialogue.moves:
                self.findings.moves += 1
            if reference_stops or turn.expected is not None:
                self.findings.checked += 1
        if not self.tolerance and is_exact_match(turn, stops, reference_stops):
            return True

        if is_new:
            self.findings.earlier_stops += len(stops) - 1
            self.count_expected_errors(turn, reference_stops)
        if not reference_stops:
            self.record_unjudged_stops(turn, stops)
        difference, deviations = judge_turn(turn, stops, reference_stops, self.tolerance)
        for deviation in deviations:
            self.keep_if_largest(deviation, turn.dialogue.opening)
        if difference:
            self.record_difference(difference, is_new)
        return difference is None

    def count_expected_errors(self, turn: Turn, reference_stops: TurnStops) -> None:
        """Count the turn's stops at which the reference, a program or in Python, asks for ЕГГОГ."""
        if reference_stops:
            count = sum(stop[OUTCOME] == ERROR for stop in reference_stops)
        else:
            count = 1 if turn.expected == ERROR_ANSWERS else 0
        if not count:
            return
        findings = self.findings
        findings.expected_errors += count
        findings.first_expected_error = findings.first_expected_error or turn.dialogue
        if turn.dialogue.moves:
            findings.moves_expecting_error += 1

    def record_unjudged_stops(self, turn: Turn, stops: TurnStops) -> None:
        """Note the stops that a Python reference does not judge, and the first ЕГГОГ of each kind.

        They are the stops before the turn's last one, and the last if the reference gave None.
        """
        findings = self.findings
        *earlier_stops, last_stop = stops
        if earlier_stops:
            findings.has_unseen_stops = True
        if any(stop[OUTCOME] == ERROR for stop in earlier_stops):
            findings.earlier_error = findings.earlier_error or turn.dialogue
        if turn.expected is None and last_stop[OUTCOME] == ERROR:
            findings.unchecked_error = findings.unchecked_error or turn.dialogue

    def keep_if_largest(self, deviation: Deviation, opening: Case) -> None:
        """Store the deviation and its inputs in the findings, if it is finite and the largest yet.

        The largest is the one that uses the greatest share of the tolerance.
        """
        largest = self.findings.largest
        if deviation.amount.is_finite() and (largest is None or deviation > largest):
            self.findings.largest = deviation
            self.findings.largest_error = (deviation.amount, opening)

    def record_difference(self, difference: Difference, is_new: bool) -> None:
        """Keep the difference as the mismatch if it is the simplest yet, and count a new hang."""
        if is_new and HANG_ANSWERS in (difference.got, difference.expected):
            self.findings.hangs += 1
        simplest = self.findings.mismatch
        if simplest is None or difference.dialogue.sort_key < simplest.dialogue.sort_key:
            self.findings.mismatch = difference
