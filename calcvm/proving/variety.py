"""How evenly a program draws its own secrets."""

from collections import Counter
from typing import NamedTuple

from ..logika.rules import Game

# The secrets hardly vary if they miss either of these marks.
MIN_DISTINCT_SHARE = 0.5  # of the different codes that a uniform draw would give
MAX_COLOUR_SHARE = 0.85  # of the secrets, that have the same colour in one place


class Variety(NamedTuple):
    """Figures on the secrets that some seeds give. The fields are keys of the JSON report."""

    seeds: int
    different: int  # how many distinct secrets they gave
    by_chance: float  # how many a uniform draw would give, on average
    rarest: int  # the fewest times that any colour stood in any one place
    commonest: int  # and the most
    hardly_varies: bool


def measure_variety(secrets: list[str], game: Game) -> Variety:
    """Return how many of the secrets differ, and how evenly each place takes each colour.

    They hardly vary if they have under half the codes of a uniform draw, or a peg is nearly fixed.
    """
    distinct = len(set(secrets))
    chance_of_missing_a_code = (1 - 1 / game.size) ** len(secrets)
    expected_distinct = game.size * (1 - chance_of_missing_a_code)
    colour_counts = []
    for place in range(game.pegs):
        count_by_digit = Counter(secret[place] for secret in secrets)
        colour_counts += [count_by_digit[digit] for digit in game.digits]
    has_too_few_codes = distinct < MIN_DISTINCT_SHARE * expected_distinct
    has_fixed_peg = max(colour_counts) > MAX_COLOUR_SHARE * len(secrets)
    return Variety(
        seeds=len(secrets),
        different=distinct,
        by_chance=expected_distinct,
        rarest=min(colour_counts),
        commonest=max(colour_counts),
        hardly_varies=has_too_few_codes or has_fixed_peg,
    )
