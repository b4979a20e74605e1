"""Whether the stops of one turn show what the reference says they must."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from ..asm.numbers import EIGHT_DIGITS, MAX_EXPONENT, from_decimal
from ..asm.spelling import parse_decimal
from ..batch.rows import ENDLESS, ERROR, FIRST_VALUE, OUTCOME, SKIPPED, STOPPED
from ..calculator import NO_STOP
from ..digits import format_short, to_decimal
from ..errors import CalcError, quoted, write_it_like
from ..language import tr
from ..machine.number import from_signed, normalised
from .dialogues import Dialogue, Turn
from .inputs import Case
from .pressing import Stop, TurnStops
from .references import ERROR_ANSWERS, Answers
from .values import ExactNumber

# A stop's columns of values hold X, for the display, and then the registers of the answer.
DISPLAY_COLUMNS = slice(FIRST_VALUE, FIRST_VALUE + 1)
ANSWER_COLUMNS = slice(FIRST_VALUE + 1, None)

HANG_ANSWERS: Answers = (NO_STOP,)
LAST_STOP = 0  # in place of a stop's number, for the last stop of a turn
WHOLE_NUMBER_EXPONENT = 7  # with this exponent, a mantissa's eight digits are a whole number


class Difference(NamedTuple):
    """A wrong stop: the inputs that lead to it, what it must show, and what it shows."""

    case: Case  # the opening's inputs
    expected: Answers
    got: Answers
    moves: tuple[Case, ...] = ()  # up to the wrong stop
    stop: int = LAST_STOP  # or the number, from 1, of the earlier stop of its turn that is wrong
    seed: int | None = None  # of the random key, as in a Dialogue
    earlier_games: tuple[Dialogue, ...] = ()

    @classmethod
    def at_end_of(
        cls, dialogue: Dialogue, expected: Answers, got: Answers, stop: int = LAST_STOP
    ) -> "Difference":
        """Return the Difference for a wrong stop in the dialogue's last turn."""
        opening, moves, seed, earlier_games = dialogue
        return cls(opening, expected, got, moves, stop, seed, earlier_games)

    @property
    def dialogue(self) -> Dialogue:
        """The games, the opening and the moves that lead to the wrong stop."""
        return Dialogue(self.case, self.moves, self.seed, self.earlier_games)


class Deviation(NamedTuple):
    """How far a number is from the expected one. Deviations are ordered by their `share`."""

    share: Decimal  # of the tolerance; above 1 it is too much
    amount: Decimal  # the difference, or its percentage of the expected number if `is_relative`
    is_relative: bool


class Tolerance(NamedTuple):
    """The error that an answer may have. An answer that is inside either limit passes."""

    absolute: Decimal | None
    relative: Decimal | None  # a percentage of the expected value

    @classmethod
    def parse(cls, texts: Iterable[object]) -> "Tolerance | None":
        """Return the Tolerance for items such as "1e-6" and "0.01%", or None if there are none.

        Raise CalcError for a bad or negative amount, or for two different amounts of one kind.
        """
        amounts: dict[str, Decimal] = {}
        for text in map(str, texts):
            amount = parse_decimal(text.removesuffix("%").strip())
            if amount is None or amount < 0:
                message = tr("{word} is not a tolerance", word=quoted(text))
                raise CalcError(message, write_it_like("1e-6, 0.01%"))
            kind = "relative" if text.endswith("%") else "absolute"
            first_amount = amounts.setdefault(kind, amount)
            if amount != first_amount:
                raise CalcError(tr("give one number and one percentage as tolerances, at most"))
        return cls(amounts.get("absolute"), amounts.get("relative")) if amounts else None

    def deviation(self, expected: Decimal, got: Decimal) -> Deviation:
        """Return how far `got` is from `expected`, by whichever limit is the more lenient to it.

        As a percentage, any error from an expected zero is infinite.
        """
        error = abs(got - expected)
        deviations = []
        if self.absolute is not None:
            share = ratio(error, self.absolute)
            deviations.append(Deviation(share, error, is_relative=False))
        if self.relative is not None:
            percent = ratio(100 * error, abs(expected))
            share = ratio(percent, self.relative)
            deviations.append(Deviation(share, percent, is_relative=True))
        return min(deviations)


def ratio(part: Decimal, whole: Decimal) -> Decimal:
    """Return part / whole, where 0 / 0 is 0 and anything else over 0 is infinity."""
    if whole:
        return part / whole
    return Decimal("Infinity") if part else Decimal(0)


def is_exact_match(turn: Turn, stops: TurnStops, reference_stops: TurnStops) -> bool:
    """Return whether the turn has one normal stop, whose answer is the reference's bit for bit.

    This quick test settles most turns without decimal arithmetic. False does not mean a mismatch.
    `reference_stops` is empty if the reference is in Python.
    """
    has_one_normal_stop = len(stops) == 1 and stops[0][OUTCOME] == STOPPED
    if not has_one_normal_stop:
        return False
    numbers = stops[0][ANSWER_COLUMNS]
    if reference_stops:
        reference_stop = reference_stops[0]
        return reference_stop[OUTCOME] == STOPPED and numbers == reference_stop[ANSWER_COLUMNS]
    if turn.expected is None:
        return False
    # A text, such as ЕГГОГ, becomes None, which equals no number.
    expected_numbers = [
        None if isinstance(answer, str) else pack_number(answer) for answer in turn.expected
    ]
    return numbers == expected_numbers


def judge_turn(
    turn: Turn, stops: TurnStops, reference_stops: TurnStops, tolerance: Tolerance | None
) -> tuple[Difference | None, list[Deviation]]:
    """Return the turn's first wrong stop or None, and the deviations of the stops up to there.

    The last stop is judged by the registers of the answer. An earlier stop must match a reference
    program's display. With a reference in Python (`reference_stops` is empty), an earlier stop may
    show anything, but must not be a hang. There are deviations only if there is a tolerance.
    """
    deviations = []
    for number, stop in enumerate(stops, 1):
        is_last = number == len(stops)
        got = read_stop(stop, display_only=not is_last)
        if reference_stops:
            # The reference has fewer stops if a hang ended its batch early.
            reference_stop = reference_stops[min(number, len(reference_stops)) - 1]
            expected: Answers | None = read_stop(reference_stop, display_only=not is_last)
        else:
            expected = turn.expected if is_last else None
        agrees, deviation = compare_answers(expected, got, tolerance)
        if deviation:
            deviations.append(deviation)
        if not agrees:
            # A hang is wrong even where nothing was expected, and the report needs something.
            expected_in_report = expected or turn.expected or (tr("a stop"),)
            stop_number = LAST_STOP if is_last else number
            difference = Difference.at_end_of(turn.dialogue, expected_in_report, got, stop_number)
            return difference, deviations
    return None, deviations


def read_stop(stop: Stop, display_only: bool) -> Answers:
    """Return what a stop shows: ЕГГОГ, NO_STOP, or the answer's registers (or only the display)."""
    if stop[OUTCOME] == ERROR:
        return ERROR_ANSWERS
    if stop[OUTCOME] in (ENDLESS, SKIPPED):
        return HANG_ANSWERS
    columns = DISPLAY_COLUMNS if display_only else ANSWER_COLUMNS
    return tuple(map(unpack_number, stop[columns]))


def unpack_number(packed: int) -> Decimal | str:
    """Return a machine number as a Decimal; as text if it has digits A-F or is out of range."""
    packed = normalised(packed)
    number = to_decimal(packed)
    if number is None or abs(number.adjusted()) > MAX_EXPONENT:
        return format_short(packed)
    return number


def pack_number(number: ExactNumber) -> int:
    """Return the number as the machine holds it: rounded to eight digits, and 0 if too small."""
    if isinstance(number, int):
        return from_signed(number, WHOLE_NUMBER_EXPONENT)
    if EIGHT_DIGITS.plus(number).adjusted() < -MAX_EXPONENT:
        return 0
    return from_decimal(number)


def compare_answers(
    expected: Answers | None, got: Answers, tolerance: Tolerance | None
) -> tuple[bool, Deviation | None]:
    """Return whether the answers agree, and their largest deviation if a tolerance measures one.

    If `got` is a hang, they never agree. Otherwise an `expected` of None allows anything. Texts
    must be equal. So must numbers, when rounded to eight digits, unless there is a tolerance.
    """
    if got == HANG_ANSWERS:
        return False, None
    if expected is None:
        return True, None
    if len(expected) != len(got):
        return False, None
    agreements = []
    deviations = []
    for wanted, actual in zip(expected, got, strict=True):
        if isinstance(wanted, str) or isinstance(actual, str):
            agreements.append(wanted == actual)
        elif tolerance:
            deviation = tolerance.deviation(zero_if_too_small(wanted), Decimal(actual))
            deviations.append(deviation)
            agreements.append(deviation.share <= 1)
        else:
            agreements.append(pack_number(wanted) == pack_number(actual))
    return all(agreements), max(deviations, default=None)


def zero_if_too_small(number: ExactNumber) -> Decimal:
    """Return the number as a Decimal, unrounded, or 0 if the calculator would hold it as 0."""
    return Decimal(number if pack_number(number) else 0)
