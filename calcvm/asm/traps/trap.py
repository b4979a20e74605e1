"""What every search for a trap yields."""

from typing import NamedTuple


class Trap(NamedTuple):
    """One likely mistake, at one step of a program."""

    name: str  # as in `; allow NAME`
    step: int
    message: str
    hint: str
