"""Choosing among the values of one input: edge values, random values and simpler values.

An input's `Values` are a range of whole numbers, a list of numbers, or an `Interval`, which holds
every number of the calculator between two ends.
"""

import math
import random
import zlib
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import TypeVar

from ..asm.numbers import EIGHT_DIGITS, MAX_EXPONENT, Interval, Values, int_if_whole, typed_text

ExactNumber = int | Decimal  # an input or an answer; never a float
Signed = TypeVar("Signed", int, Decimal)

# An interval's edge values include these sizes and these powers of ten, with both signs.
EDGE_SIZES = ("0", "1", "0.5", "0.99999999", "1.0000001", "1e-99")
EDGE_EXPONENTS = (-50, -8, -7, -4, -1, 1, 2, 7, 8, 50)

LOWEST_SCALED_EXPONENT = -9  # how far a random number is scaled down if its interval holds zero

# How many simpler numbers are proposed in place of a failing one.
HALVINGS = 30
SMALL_NUMBER_REACH = 100  # on each side of the range's number that is nearest to zero
MAX_SIMPLER_LISTED = 200

BLOOM_FILTER_BYTES = 1 << 22


class BloomFilter:
    """Remembers which things were seen, in a fixed amount of memory: one hashed bit for each."""

    def __init__(self) -> None:
        self.bits = bytearray(BLOOM_FILTER_BYTES)

    def add_if_new(self, thing: object) -> bool:
        """Remember `thing` by its repr, and return whether it is seen for the first time.

        A new thing is occasionally taken for an old one, but never the other way round.
        """
        bit_index = zlib.crc32(repr(thing).encode()) % (8 * BLOOM_FILTER_BYTES)
        byte_index, bit = divmod(bit_index, 8)
        mask = 1 << bit
        is_new = not self.bits[byte_index] & mask
        self.bits[byte_index] |= mask
        return is_new


def count_values(values: Values) -> int:
    """Return how many numbers the range, list or interval holds."""
    return values.size if isinstance(values, Interval) else len(values)


def is_among(number: ExactNumber, values: Values) -> bool:
    """Return whether the number is in the range, list or interval. A range holds only ints."""
    if isinstance(values, Interval):
        return values.low <= number <= values.high
    if isinstance(values, range) and not isinstance(number, int):
        return False
    return number in values


def shuffled_indexes(size: int, rng: random.Random) -> Iterator[int]:
    """Return an iterator over each index below `size` once, in a scattered order.

    It needs no memory: it steps round by a fixed stride that is coprime with `size`. A stride near
    the golden ratio's share of `size`, 0.618, spreads the indexes evenly.
    """
    millionths = rng.randrange(600_000, 640_000)
    stride = size * millionths // 1_000_000 + rng.randrange(1000)
    while math.gcd(stride, size) != 1:
        stride += 1
    start = rng.randrange(size)
    return ((start + count * stride) % size for count in range(size))


def edge_values(values: Values) -> list[ExactNumber]:
    """Return the values that are likeliest to show a fault, without repeats, the two ends first.

    The others are the ends' neighbours, zero, and numbers at or next to a power of ten, where the
    count of digits changes. An interval also gets a few fractions, such as 0.5.
    """
    if isinstance(values, Interval):
        return list(dict.fromkeys(interval_edge_values(values)))
    ends = [*values[:1], *values[-1:]]
    next_to_ends = [*values[1:2], *values[-2:-1]]
    near_powers_of_ten = [10**power + offset for power in range(9) for offset in (-1, 0, 1)]
    round_numbers = [number for number in with_both_signs(near_powers_of_ten) if number in values]
    return list(dict.fromkeys([*ends, *next_to_ends, *round_numbers]))


def interval_edge_values(interval: Interval) -> Iterator[ExactNumber]:
    """Yield the interval's ends, their neighbours, and the usual edge values that lie inside it.

    A number may come twice. One that is too small or too large for the calculator is left out.
    """
    low, high = interval
    next_to_ends = [EIGHT_DIGITS.next_plus(low), EIGHT_DIGITS.next_minus(high)]
    sizes = [Decimal(text) for text in EDGE_SIZES]
    sizes += [Decimal(10) ** exponent for exponent in EDGE_EXPONENTS]
    for number in (low, high, *next_to_ends, *with_both_signs(sizes)):
        can_be_typed = not number or abs(number.adjusted()) <= MAX_EXPONENT
        if can_be_typed and low <= number <= high:
            yield int_if_whole(number)


def with_both_signs(numbers: Iterable[Signed]) -> list[Signed]:
    """Return each number followed by its negative."""
    return [sign * number for number in numbers for sign in (1, -1)]


def random_value(values: Values, rng: random.Random) -> ExactNumber:
    """Return one of the values at random.

    A range or a list is drawn from uniformly. Of the draws from an interval, half are uniform and
    half are uniform in their exponent, so that small numbers are tried too.
    """
    if not isinstance(values, Interval):
        return rng.choice(values)
    number = values.low + (values.high - values.low) * Decimal(rng.random())
    if rng.random() < 0.5:
        number = scale_down_at_random(number, values, rng)
    if number.adjusted() < -MAX_EXPONENT:
        return values.low
    return int_if_whole(EIGHT_DIGITS.plus(number).normalize())


def scale_down_at_random(number: Decimal, interval: Interval, rng: random.Random) -> Decimal:
    """Return the number divided by a random power of ten; unchanged if that leaves the interval."""
    low, high = interval
    if low <= 0 <= high:
        lowest_exponent = LOWEST_SCALED_EXPONENT
    else:
        lowest_exponent = min(abs(low), abs(high)).adjusted()
    decades = max(number.adjusted() - lowest_exponent, 0)
    scaled = number.scaleb(-rng.randint(0, decades))
    return scaled if low <= scaled <= high else number


def complexity(number: ExactNumber) -> tuple[int, ExactNumber, bool]:
    """Return a sort key that puts simpler numbers first.

    Whole numbers come first, and then fractions by their typed length. Ties go to the smaller
    magnitude, and then to the positive number.
    """
    fraction_length = 0 if isinstance(number, int) else len(typed_text(number))
    magnitude = max(number, -number)
    is_negative = number < 0
    return fraction_length, magnitude, is_negative


def simpler_values(number: ExactNumber, values: Values) -> list[ExactNumber]:
    """Return a selection of the `values` that are simpler than `number`, the simplest first."""
    candidates: Sequence[ExactNumber]
    if isinstance(values, Interval):
        candidates = shrink_candidates_in_interval(Decimal(number), values)
    elif isinstance(values, range):
        candidates = shrink_candidates_in_range(int(number), values)
    else:
        candidates = sorted(values, key=complexity)[:MAX_SIMPLER_LISTED]
    limit = complexity(number)
    simpler = {candidate for candidate in candidates if complexity(candidate) < limit}
    return sorted(simpler, key=complexity)


def shrink_candidates_in_interval(number: Decimal, interval: Interval) -> list[ExactNumber]:
    """Return numbers of the interval to try in place of `number`, not all of them simpler.

    They are the edge values, `number` rounded to fewer digits, and its whole part halved in turn.
    """
    rounded = [Decimal(f"{number:.{decimals}e}") for decimals in range(7)]
    halved = [Decimal(int(number) // 2**power) for power in range(HALVINGS)]
    inside = [candidate for candidate in rounded + halved if is_among(candidate, interval)]
    return [*edge_values(interval), *map(int_if_whole, inside)]


def shrink_candidates_in_range(number: int, values: range) -> list[int]:
    """Return numbers of the range to try in place of `number`, not all of them simpler.

    They are those nearest to zero, and `number` moved toward them by all, a half, a quarter ... of
    the way.
    """
    low, high = sorted((values[0], values[-1]))
    nearest_to_zero = min(max(0, low), high)
    small = range(nearest_to_zero - SMALL_NUMBER_REACH, nearest_to_zero + SMALL_NUMBER_REACH)
    distance = number - nearest_to_zero
    closer = [number - int(distance / 2**power) for power in range(HALVINGS)]
    return [candidate for candidate in (*small, *closer) if candidate in values]
