"""A program: its bytes, and what its text said about them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Literal, NamedTuple

from ..errors import CalcError, Diagnostic, Place, Problems, quoted
from ..machine.instructions import takes_address
from ..machine.state import ADDRESS, STEPS

ANGLES = ("rad", "deg", "grad")


def angle_index(unit: str) -> int:
    if unit not in ANGLES:
        raise CalcError(f"{quoted(str(unit))} is not an angle unit; write rad, deg or grad")
    return ANGLES.index(unit)


class Action(NamedTuple):
    """One thing that a script or a set-up listing does before the program is loaded."""

    kind: Literal["write", "run", "set", "key", "angle"]
    place: Place
    target: int = 0  # the step, register, opcode or angle unit
    data: bytes = b""  # the bytes to write, or the keystrokes of a number


class Press(NamedTuple):
    place: Place
    keys: str


class Setting(NamedTuple):
    place: Place
    name: str  # angle, seed or limit
    value: int


class Expect(NamedTuple):
    place: Place
    subject: str  # a register, "display", "error" or "steps"
    relation: str = "="
    value: Decimal | str = ""
    tolerance: Decimal = Decimal(0)


class Test(NamedTuple):
    place: Place
    name: str
    lines: list[Press | Setting | Expect]


@dataclass
class Program:
    code: bytes = b""
    name: str = "<program>"
    places: list[Place] = field(default_factory=list)  # one for each byte, if it had a text
    labels: dict[str, int] = field(default_factory=dict)  # name to step
    registers: dict[str, int] = field(default_factory=dict)
    setup: list[Action] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    def label_before(self, step: int) -> str | None:
        earlier = [label for label, at in self.labels.items() if at <= step]
        return max(earlier, key=self.labels.__getitem__, default=None)

    def where(self, step: int) -> str:
        """Such as "step 07 (next+4, sum.calc:9)"."""
        notes = []
        if step < len(self.code) and (label := self.label_before(step)):
            offset = step - self.labels[label]
            notes.append(f"{label}+{offset}" if offset else label)
        if step < len(self.places):
            place = self.places[step]
            notes.append(f"{Path(place.file).name}:{place.line}")
        return f"step {ADDRESS[step]:02X}" + (f" ({', '.join(notes)})" if notes else "")


def instructions(code: bytes) -> Iterator[tuple[int, int, int | None]]:
    """Each instruction's step, opcode and address byte, reading from step 00."""
    step = 0
    while step < len(code):
        long = takes_address(code[step]) and step + 1 < len(code)
        yield step, code[step], code[step + 1] if long else None
        step += 1 + long


def check_length(places: list[Place], problems: Problems) -> None:
    if len(places) > STEPS:
        message = f"the program has {len(places)} steps, {len(places) - STEPS} too many"
        problems.error(places[STEPS], message, f"the calculator's {STEPS} steps end before this")
