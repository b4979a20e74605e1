"""How evenly a program draws its own secrets."""

from collections import Counter
from typing import NamedTuple

from ..logika.rules import Game


class Variety(NamedTuple):
    seeds: int
    different: int
    by_chance: float  # how many would differ if the draw were even
    rarest: int  # times that a colour stood in a place
    commonest: int
    hardly_varies: bool


def variety_of(secrets: list[str], game: Game) -> Variety:
    """It hardly varies with under half the codes of an even draw, or with a peg nearly fixed."""
    by_chance = game.size * (1 - (1 - 1 / game.size) ** len(secrets))
    places = [Counter(secret[place] for secret in secrets) for place in range(game.pegs)]
    counts = [place[digit] for place in places for digit in game.digits]
    is_poor = len(set(secrets)) < by_chance / 2 or max(counts) > 0.85 * len(secrets)
    return Variety(len(secrets), len(set(secrets)), by_chance, min(counts), max(counts), is_poor)
