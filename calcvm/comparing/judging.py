"""Whether a stop shows what it must."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from ..asm.spelling import decimal_in
from ..batch.rows import ENDLESS, ERROR, OUTCOME, SKIPPED, VALUES
from ..calculator import NO_STOP
from ..digits import short, value
from ..errors import CalcError, quoted, write_it_like
from ..language import tr
from ..machine.number import normalised
from .inputs import Figure
from .references import FAILS, Answers, packed


class Deviation(NamedTuple):
    share: Decimal  # of the tolerance; above 1 it is too much
    amount: Decimal
    is_relative: bool


class Tolerance(NamedTuple):
    """An answer that is inside either passes."""

    absolute: Decimal | None
    relative: Decimal | None  # a percentage of the expected value

    @classmethod
    def parse(cls, texts: Iterable[object]) -> "Tolerance | None":
        amounts: dict[bool, Decimal] = {}
        for text in map(str, texts):
            amount = decimal_in(text.removesuffix("%").strip())
            if amount is None or amount < 0:
                message = tr("{word} is not a tolerance", word=quoted(text))
                raise CalcError(message, write_it_like("1e-6, 0.01%"))
            if amounts.setdefault(text.endswith("%"), amount) != amount:
                raise CalcError(tr("give one number and one percentage as tolerances, at most"))
        return cls(amounts.get(False), amounts.get(True)) if amounts else None

    def deviation(self, expected: Decimal, got: Decimal) -> Deviation:
        """By the tolerance that suits it better. No percentage of zero is more than zero."""
        error, found = abs(got - expected), []
        if self.absolute is not None:
            found.append(Deviation(ratio(error, self.absolute), error, False))
        if self.relative is not None:
            percent = ratio(100 * error, abs(expected))
            found.append(Deviation(ratio(percent, self.relative), percent, True))
        return min(found)


def ratio(part: Decimal, whole: Decimal) -> Decimal:
    return part / whole if whole else Decimal("Infinity" if part else 0)


def answers_in(row: list[int], only_display: bool = False) -> Answers:
    if row[OUTCOME] in (ERROR, ENDLESS, SKIPPED):
        return FAILS if row[OUTCOME] == ERROR else (NO_STOP,)
    numbers = map(normalised, row[VALUES : VALUES + 1] if only_display else row[VALUES + 1 :])
    return tuple(
        short(n) if (decimal := value(n)) is None or abs(decimal.adjusted()) > 99 else decimal
        for n in numbers
    )


def held_as(answers: Answers) -> list[int | None]:
    return [None if isinstance(each, str) else packed(each) for each in answers]


def judged_stop(
    expected: Answers | None, got: Answers, within: Tolerance | None
) -> tuple[bool, Deviation | None]:
    """Whether they agree, and by how much they differ, if there is a tolerance to measure by."""
    if got == (NO_STOP,) or expected is None:
        return got != (NO_STOP,), None
    if len(expected) != len(got):
        return False, None
    agrees, deviations = True, []
    for wanted, actual in zip(expected, got, strict=True):
        if isinstance(wanted, str) or isinstance(actual, str):
            agrees = agrees and wanted == actual
        elif within:
            deviations.append(within.deviation(in_range(wanted), Decimal(actual)))
        else:
            agrees = agrees and packed(wanted) == packed(actual)
    largest = max(deviations, default=None)
    return agrees and (largest is None or largest.share <= 1), largest


def in_range(number: Figure) -> Decimal:
    return Decimal(number if packed(number) else 0)
