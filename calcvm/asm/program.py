"""The Program class: a program's bytes, and what its text said about them, such as its tests."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..digits import format_exact, parse_exact
from ..errors import CalcError, Diagnostic, Place, did_you_mean, quoted
from ..language import in_russian, one_line, tr
from ..machine.models import MK61, MODELS, Model
from ..machine.opcodes import TAKES_ADDRESS
from .tree import NOWHERE, Expression, Item, Statement, address_at

ANGLES = ("rad", "deg", "grad")
DEVICE_SEED_NAME = "device"  # given as a seed, it selects the device's own random key
DEVICE_SEED = -1  # the same, as the value of a test's Setting
MODEL_NAMES = {name: model for model in MODELS for name in (model.name, *model.aliases)}
MAX_SAVED_LINE_LENGTH = 200  # characters of a source line, in a saved session

# For str.translate: "мк-61" becomes "mk61", and "бз 34" becomes "b334".
_LATIN_WITHOUT_SEPARATORS = str.maketrans("мкбз", "mkb3", "- ")


def angle_index(unit: str) -> int:
    """Return 0, 1 or 2 for "rad", "deg" or "grad", and raise CalcError for anything else."""
    if unit not in ANGLES:
        message = tr("{word} is not an angle unit", word=quoted(str(unit)))
        raise CalcError(message, tr("write rad, deg or grad"))
    return ANGLES.index(unit)


def model_named(name: str) -> Model:
    """Return the model with this name or alias, or raise CalcError.

    The name may be written as people write it, such as MK-61 or Б3-34.
    """
    wanted = str(name).casefold().translate(_LATIN_WITHOUT_SEPARATORS)
    for model_name, model in MODEL_NAMES.items():
        if model_name.replace("-", "") == wanted:
            return model
    message = tr("{word} is not a model", word=quoted(str(name)))
    known = tr("the models are {names}", names=", ".join(MODEL_NAMES))
    raise CalcError(message, did_you_mean(str(name), MODEL_NAMES, known))


def model_title(model: Model) -> str:
    """Return a model's name for a message: "mk61" in English, and "МК-61" in Russian."""
    return model.title.replace(" ", "-") if in_russian() else model.name


class SetupAction(NamedTuple):
    """One thing that is done to the calculator as the program is loaded.

    "write" puts `data` into memory from the step `target`, and "run" runs the program. "set" (a
    preset) puts `number` into the register `target`, and "poke" into that level of the stack.
    "key" executes the opcode `target`, and "angle" moves the switch to that unit.
    """

    kind: Literal["write", "run", "set", "poke", "key", "angle"]
    place: Place
    target: int = 0
    data: bytes = b""
    number: int = 0  # a machine number


class Press(NamedTuple):
    """A test's `.press` line. Its keys may have {fields} for the `.for` variables."""

    place: Place
    keys: str


class Setting(NamedTuple):
    """A test's `.angle`, `.seed` or `.limit` line."""

    place: Place
    name: str  # "angle", "seed" or "limit"
    value: int  # an index into ANGLES, a seed or DEVICE_SEED, or a number of instructions


class Variable(NamedTuple):
    """An expected value that is one of the test's `.for` variables."""

    name: str


class Formula(NamedTuple):
    """An expected value that is arithmetic, evaluated for each case of the test's `.for` values."""

    expression: Expression
    constants: dict[str, str]


class Expect(NamedTuple):
    """A test's `.expect` line."""

    place: Place
    subject: str  # a register, "display", "error" or "steps"
    relation: str = "="
    value: Decimal | str | Variable | Formula = ""  # a string is the display, or exact digits
    tolerance: Decimal = Decimal(0)


class Test(NamedTuple):
    """A `.test` in a source, with the lines under it."""

    place: Place
    name: str
    lines: list[Press | Setting | Expect]
    ranges: dict[str, Sequence[int | Decimal]]  # `.for` values; it runs for each combination


@dataclass
class Program:
    """A program's bytes, with whatever its source or listing said about them.

    The names of labels, registers, constants and arrays are case-folded.
    """

    code: bytes = b""
    name: str = "<program>"
    places: list[Place] = field(default_factory=list)  # one for each byte, if it had a text
    labels: dict[str, int] = field(default_factory=dict)  # name to step
    registers: dict[str, int] = field(default_factory=dict)  # name to the register's index
    setup: list[SetupAction] = field(default_factory=list)  # done in order as it is loaded
    tests: list[Test] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    model: Model = MK61
    constants: dict[str, str] = field(default_factory=dict)  # name to the number as written
    game: str = ""  # the game whose rules and protocol it follows
    seed_label: str = ""  # the label at which that game draws its own secret
    checks_guesses: bool = True  # False if its `.game` line says `; allow invalid`
    about: str = ""  # its instructions for the user, a paragraph to a line
    speed: float | None = None  # a multiple of the device's speed; None for full, or none asked
    items: list[Item] = field(default_factory=list)  # its code in symbolic form, if it was source
    lines: list[Place] = field(default_factory=list)  # the lines of the source and its include
    statements: list[Statement] = field(default_factory=list)  # the tree of each of those lines
    arrays: dict[str, range] = field(default_factory=dict)  # name to the indexes of its registers
    kept_labels: list[str] = field(default_factory=list)  # `.keep`: routines to leave replaceable
    free_steps: set[int] = field(default_factory=set)  # the steps marked `; allow array`
    pinned_steps: set[int] = field(default_factory=set)  # those that an `.at` line holds in place
    allow_remarks: dict[int, str] = field(default_factory=dict)  # by step, such as "allow merge"
    test_lines: list[str] = field(default_factory=list)  # the source of `tests`

    @property
    def presets(self) -> dict[int, int]:
        """A map from the index of each register that is set on loading to its machine number."""
        return {action.target: action.number for action in self.setup if action.kind == "set"}

    @property
    def array_registers(self) -> set[int]:
        """The indexes of the registers that belong to any `.array`."""
        return {register for array in self.arrays.values() for register in array}

    @property
    def is_listing(self) -> bool:
        """Whether it seems to come from print, and is no .calc or pasted source."""
        suffix = Path(self.name).suffix.lower()
        is_pasted_source = not suffix and bool(self.items)
        return suffix != ".calc" and not self.labels and not is_pasted_source

    def bare(self) -> "Program":
        """Return a copy without its source and tests, which is light to send to another process."""
        return replace(self, places=[], tests=[], items=[], lines=[], statements=[])

    def label_before(self, step: int) -> str | None:
        """Return the nearest label at or before the step, or None if there is none."""
        earlier = [label for label, label_step in self.labels.items() if label_step <= step]
        return max(earlier, key=self.labels.__getitem__, default=None)

    def where(self, step: int) -> str:
        """Describe a step by its address, label and source line: "step 07 (next+4, sum.calc:9)".

        The label and the line are left out where the program has none.
        """
        notes = []
        label = self.label_before(step)
        if label and step < len(self.code):
            offset = step - self.labels[label]
            notes.append(f"{label}+{offset}" if offset else label)
        if step < len(self.places):
            place = self.places[step]
            notes.append(f"{one_line(Path(place.file).name)}:{place.line}")
        text = tr("step {address:02X}", address=address_at(step))
        return f"{text} ({', '.join(notes)})" if notes else text

    def saved(self) -> dict[str, Any]:
        """Return the SAVED_FIELDS as data for JSON. `restored` reads it."""
        return {name: codec.encode(getattr(self, name)) for name, codec in SAVED_FIELDS.items()}

    @classmethod
    def restored(cls, data: dict[str, Any]) -> "Program":
        """Return the Program for data that `saved` made. Older data lacks some of the fields."""
        codecs = {name: codec for name, codec in SAVED_FIELDS.items() if name in data}
        return cls(**{name: codec.decode(data[name]) for name, codec in codecs.items()})


class FieldCodec(NamedTuple):
    """How one field of a Program becomes JSON data, and comes back. By default it is unchanged."""

    encode: Callable[[Any], Any] = lambda value: value
    decode: Callable[[Any], Any] = lambda data: data


def encode_places(places: list[Place]) -> list[tuple[str, int, int, str]]:
    """Return the places as tuples, without their folders, and with long source lines cut."""
    return [
        (
            os.path.basename(place.file),
            place.line,
            place.column,
            place.source[:MAX_SAVED_LINE_LENGTH],
        )
        for place in places
    ]


def encode_setup(setup: list[SetupAction]) -> list[tuple[str, int, str, str]]:
    return [
        (action.kind, action.target, action.data.hex(), format_exact(action.number))
        for action in setup
    ]


def decode_setup(rows: list[Any]) -> list[SetupAction]:
    return [
        SetupAction(kind, NOWHERE, target, bytes.fromhex(hex_data), parse_exact(digits))
        for kind, target, hex_data, digits in rows
    ]


# All that a program declares. Its other fields are warnings, and the parsed forms of its text.
SAVED_FIELDS = {
    "name": FieldCodec(encode=os.path.basename),
    "code": FieldCodec(lambda code: code.hex(" "), bytes.fromhex),
    "model": FieldCodec(lambda model: model.name, model_named),
    "labels": FieldCodec(),
    "registers": FieldCodec(),
    "constants": FieldCodec(),
    "game": FieldCodec(),
    "seed_label": FieldCodec(),
    "checks_guesses": FieldCodec(),
    "about": FieldCodec(),
    "speed": FieldCodec(),
    "setup": FieldCodec(encode_setup, decode_setup),
    "arrays": FieldCodec(
        lambda arrays: {name: (array.start, array.stop) for name, array in arrays.items()},
        lambda bounds: {name: range(start, stop) for name, (start, stop) in bounds.items()},
    ),
    "kept_labels": FieldCodec(),
    "free_steps": FieldCodec(sorted, set),
    "pinned_steps": FieldCodec(sorted, set),
    "allow_remarks": FieldCodec(lambda remarks: list(remarks.items()), dict),
    "test_lines": FieldCodec(),
    "places": FieldCodec(encode_places, lambda rows: [Place(*row) for row in rows]),
}


class DecodedInstruction(NamedTuple):
    """One instruction in a program's bytes."""

    step: int
    opcode: int
    address: int | None  # the byte after a jump; None for anything else, or a jump at the very end


def decode_instructions(code: bytes) -> Iterator[DecodedInstruction]:
    """Yield each instruction's step, opcode and address byte (or None), reading from step 00."""
    step = 0
    while step < len(code):
        opcode = code[step]
        has_next_byte = step + 1 < len(code)
        if TAKES_ADDRESS[opcode] and has_next_byte:
            yield DecodedInstruction(step, opcode, code[step + 1])
            step += 2
        else:
            yield DecodedInstruction(step, opcode, None)
            step += 1
