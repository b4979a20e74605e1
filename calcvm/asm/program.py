"""A program: its bytes, and what its text said about them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..digits import exact, from_exact
from ..errors import CalcError, Diagnostic, Place, did_you_mean, quoted
from ..language import in_russian, tr
from ..machine.models import MK61, MODELS, Model
from ..machine.opcodes import TAKES_ADDRESS
from .tree import NOWHERE, Expression, Item, Statement, address_at

ANGLES = ("rad", "deg", "grad")
DEVICE = "device"  # as a seed: the device's own random key
MODEL_NAMES = {name: model for model in MODELS for name in (model.name, *model.aliases)}


def angle_index(unit: str) -> int:
    if unit not in ANGLES:
        message = tr("{word} is not an angle unit", word=quoted(str(unit)))
        raise CalcError(message, tr("write rad, deg or grad"))
    return ANGLES.index(unit)


def model_named(name: str) -> Model:
    """Also as people write it: MK-61, Б3-34."""
    plain = str(name).casefold().translate(str.maketrans("мкбз", "mkb3", "- "))
    for known, model in MODEL_NAMES.items():
        if known.replace("-", "") == plain:
            return model
    known = tr("the models are {names}", names=", ".join(MODEL_NAMES))
    message = tr("{word} is not a model", word=quoted(str(name)))
    raise CalcError(message, did_you_mean(str(name), MODEL_NAMES, known))


def model_title(model: Model) -> str:
    """For a message."""
    return model.title.replace(" ", "-") if in_russian() else model.name


class SetupAction(NamedTuple):
    """One thing that is done as the program is loaded. A preset is a "set"."""

    kind: Literal["write", "run", "set", "poke", "key", "angle"]
    place: Place
    target: int = 0  # the step, register, level of the stack, opcode or angle unit
    data: bytes = b""  # the bytes to write
    number: int = 0  # for the register or the stack


class Press(NamedTuple):
    place: Place
    keys: str


class Setting(NamedTuple):
    place: Place
    name: str  # angle, seed or limit
    value: int  # for a seed, -1 is the device's own random key


class Variable(NamedTuple):
    name: str


class Formula(NamedTuple):
    """Arithmetic that waits for a test's `.for` values."""

    expression: Expression
    constants: dict[str, str]


class Expect(NamedTuple):
    place: Place
    subject: str  # a register, "display", "error" or "steps"
    relation: str = "="
    value: Decimal | str | Variable | Formula = ""
    tolerance: Decimal = Decimal(0)


class Test(NamedTuple):
    place: Place
    name: str
    lines: list[Press | Setting | Expect]
    ranges: dict[str, Sequence[int | Decimal]]  # it runs for each combination of these


@dataclass
class Program:
    code: bytes = b""
    name: str = "<program>"
    places: list[Place] = field(default_factory=list)  # one for each byte, if it had a text
    labels: dict[str, int] = field(default_factory=dict)  # name to step
    registers: dict[str, int] = field(default_factory=dict)
    setup: list[SetupAction] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    model: Model = MK61
    constants: dict[str, str] = field(default_factory=dict)  # name to the number as written
    game: str = ""  # whose rules and protocol it follows
    seed_label: str = ""  # where that game draws its own secret
    checks_guesses: bool = True  # a game, unless its line says `; allow invalid`
    about: str = ""  # its instructions, a paragraph to a line
    speed: float | None = None  # the pace that it asks for, as a multiple of the device's
    items: list[Item] = field(default_factory=list)  # its symbolic form, if it was source
    lines: list[Place] = field(default_factory=list)  # that source, with what it includes
    statements: list[Statement] = field(default_factory=list)  # its tree, a line to each
    arrays: dict[str, range] = field(default_factory=dict)  # of registers
    kept_labels: list[str] = field(default_factory=list)  # subroutines that a user may replace
    free_steps: set[int] = field(default_factory=set)  # whose KRCL may leave the arrays

    @property
    def presets(self) -> dict[int, int]:
        return {action.target: action.number for action in self.setup if action.kind == "set"}

    @property
    def array_registers(self) -> set[int]:
        return {register for array in self.arrays.values() for register in array}

    def bare(self) -> "Program":
        """Without its source and its tests, so that it is light to send to another process."""
        return replace(self, places=[], tests=[], items=[], lines=[], statements=[])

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
        text = tr("step {address:02X}", address=address_at(step))
        return f"{text} ({', '.join(notes)})" if notes else text

    def saved(self) -> dict[str, Any]:
        """What a session needs of it. The rest comes back with `reload`."""
        return {
            "name": Path(self.name).name,
            "code": self.code.hex(" "),
            "model": self.model.name,
            "labels": self.labels,
            "registers": self.registers,
            "constants": self.constants,
            "game": self.game,
            "seed_label": self.seed_label,
            "about": self.about,
            "setup": [
                (kind, target, data.hex(), exact(number))
                for kind, _, target, data, number in self.setup
            ],
            "places": [
                (os.path.basename(place.file), place.line, place.column, place.source[:200])
                for place in self.places
            ],
        }

    @classmethod
    def restored(cls, data: dict[str, Any]) -> "Program":
        """Sessions of versions 1 and 2 lack the later fields."""
        return cls(
            code=bytes.fromhex(data["code"]),
            name=data["name"],
            places=[Place(*place) for place in data["places"]],
            labels=data["labels"],
            registers=data["registers"],
            model=model_named(data.get("model", MK61.name)),
            constants=data.get("constants", {}),
            game=data.get("game", ""),
            seed_label=data.get("seed_label", ""),
            about=data.get("about", ""),
            setup=[
                SetupAction(kind, NOWHERE, target, bytes.fromhex(written), from_exact(number))
                for kind, target, written, number in data.get("setup", [])
            ],
        )


def instructions(code: bytes) -> Iterator[tuple[int, int, int | None]]:
    """Each instruction's step, opcode and address byte, reading from step 00."""
    step = 0
    while step < len(code):
        long = TAKES_ADDRESS[code[step]] and step + 1 < len(code)
        yield step, code[step], code[step + 1] if long else None
        step += 2 if long else 1
