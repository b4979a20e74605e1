"""The inputs of a comparison: their keys, which cases to run, and simpler cases to try."""

import itertools
import math
import random
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from ..asm.keys import parse_keys, read_key_line
from ..asm.numbers import Interval, Values, typed_text
from ..asm.program import Program
from ..asm.spelling import number_opcodes
from ..asm.template import Template
from ..errors import CalcError, quoted, write_it_like
from ..language import tr
from .values import (
    BloomFilter,
    ExactNumber,
    count_values,
    edge_values,
    is_among,
    random_value,
    shuffled_indexes,
    simpler_values,
)

Case = tuple[ExactNumber, ...]  # one value for each input, in the order of `Inputs.values`

MAX_CORNERS = 1024  # cases in which every input is at one of its two ends
FEW_EDGE_COMBINATIONS = 64  # up to this many combinations of edge values are always all tried
MAX_EDGE_DRAWS = 10_000
SPARSE_RATIO = 100  # with this many cases for each one wanted, a random draw rarely repeats
DRAWS_PER_CASE = 20

_DIGITS_TO_KEYS = bytes.maketrans(b"0123456789", bytes(range(10)))


class Inputs:
    """A template of keys, such as `{n} RTN RS`, and the values that each {name} in it can take."""

    def __init__(self, template: str, values: dict[str, Values]) -> None:
        """Store both. Raise CalcError if an input is unused or empty, or a field has no values."""
        self.template = Template(template)
        self.values = values
        for name, input_values in values.items():
            if name not in self.template.fields(values):
                raise CalcError(tr("the keys do not use {{{name}}}", name=name))
            if not input_values:
                raise CalcError(tr("the range of {name} is empty", name=name))
        for name in self.template.fields():
            if name not in values:
                hint = write_it_like(f"--for {name}=1..99")
                raise CalcError(tr("{word} has no values", word=quoted(name)), hint)

    @property
    def case_count(self) -> int:
        """How many combinations of the inputs' values there are."""
        return math.prod(map(count_values, self.values.values()))

    @property
    def has_interval(self) -> bool:
        """Whether any input takes its values from an Interval, such as -1.0..1.0."""
        return any(isinstance(values, Interval) for values in self.values.values())

    def by_name(self, case: Case) -> dict[str, ExactNumber]:
        """Return the case as a dict from each input's name to its value."""
        return dict(zip(self.values, case, strict=True))

    def has_case(self, case: Case) -> bool:
        """Return whether these are as many numbers as there are inputs, each among its values."""
        return len(case) == len(self.values) and all(map(is_among, case, self.values.values()))

    def key_line(self, case: Case) -> str:
        """Return the case's line of keys as text: the template with its fields filled in."""
        return self.template.fill(self.by_name(case))

    def key_warnings(self, program: Program) -> tuple[str, ...]:
        """Return the warnings about the line of keys of the last case, which has long numbers."""
        return read_key_line(self.key_line(self.case_at(self.case_count - 1)), program).warnings

    def key_encoder(self, program: Program) -> "CaseKeyEncoder":
        """Return an encoder that turns cases into key numbers, using the program's names.

        Raise CalcError now, before any case is run, if the template has a bad key.
        """
        parse_keys(self.key_line(self.case_at(0)), program)  # only to raise for a bad key
        if not self.template.fields_are_whole_words(self.values):
            return CaseKeyEncoder(self, program.bare(), parts=None)
        names = list(self.values)
        keys_and_names = self.template.split_at_fields(self.values, program)
        parts = [part if isinstance(part, bytes) else names.index(part) for part in keys_and_names]
        return CaseKeyEncoder(self, program.bare(), parts)

    def cases(self, limit: int, seed: int) -> Iterator[Case]:
        """Return an iterator over at most `limit` distinct cases: all of them, if so few exist.

        Otherwise it is a seeded sample, with the edge cases first and then random ones.
        """
        if self.case_count <= limit:
            return self.every_case()
        rng = random.Random(seed)
        edge_cases = self.edge_cases(limit, rng)
        other_cases = self.random_cases(limit, rng, excluded=edge_cases)
        return itertools.islice(itertools.chain(edge_cases, other_cases), limit)

    def every_case(self) -> Iterator[Case]:
        """Return an iterator over all the cases in order, with the last input changing fastest."""
        # Not itertools.product, which would hold all of a long range in memory.
        return map(self.case_at, range(self.case_count))

    def case_at(self, index: int) -> Case:
        """Return the case at `index` among all the cases, where the last input changes fastest."""
        backwards = []
        for values in reversed(self.values.values()):
            index, place = divmod(index, count_values(values))
            backwards.append(
                values.number_at(place) if isinstance(values, Interval) else values[place]
            )
        return tuple(reversed(backwards))

    def edge_cases(self, sample_size: int, rng: random.Random) -> dict[Case, None]:
        """Return the cases that are likeliest to show a fault, in order, as the keys of a dict.

        First come the corners, where every input is at one end of its range. Then come all the
        combinations of the inputs' edge values. If those would fill over half of the sample and
        are not few, random ones fill a quarter of it instead.
        """
        edges = [edge_values(values) for values in self.values.values()]
        range_ends = [numbers[:2] for numbers in edges]  # edge values start with the two ends
        corners = itertools.islice(itertools.product(*range_ends), MAX_CORNERS)
        combinations: Iterable[Case]
        if math.prod(map(len, edges)) <= max(sample_size // 2, FEW_EDGE_COMBINATIONS):
            combinations = itertools.product(*edges)
        else:
            draws = min(sample_size // 4, MAX_EDGE_DRAWS)
            combinations = (tuple(map(rng.choice, edges)) for _ in range(draws))
        return dict.fromkeys(itertools.chain(corners, combinations))

    def random_cases(
        self, sample_size: int, rng: random.Random, excluded: Container[Case]
    ) -> Iterator[Case]:
        """Yield distinct cases in random order, leaving out the `excluded` ones.

        If an input is an Interval and the cases far outnumber `sample_size`, each case is drawn by
        itself. Otherwise all the cases are shuffled. More than `sample_size` may be yielded, so
        the caller must cut the stream.
        """
        if self.has_interval and self.case_count > SPARSE_RATIO * sample_size:
            seen = BloomFilter()
            for _ in range(DRAWS_PER_CASE * sample_size):
                case = self.random_case(rng)
                if case not in excluded and seen.add_if_new(case):
                    yield case
        else:
            for index in shuffled_indexes(self.case_count, rng):
                case = self.case_at(index)
                if case not in excluded:
                    yield case

    def random_case(self, rng: random.Random) -> Case:
        """Return a case with a random value for each input."""
        return tuple(random_value(values, rng) for values in self.values.values())

    def simpler_cases(self, case: Case) -> Iterator[Case]:
        """Yield copies of the case with one value simplified: input by input, simplest first."""
        for index, values in enumerate(self.values.values()):
            for number in simpler_values(case[index], values):
                yield (*case[:index], number, *case[index + 1 :])


def opening_and_move_inputs(
    opening_keys: str, move_keys: str | None, values: dict[str, Values]
) -> tuple[Inputs, Inputs | None]:
    """Return the Inputs of the opening and of a move; the second is None without `move_keys`.

    An input belongs to each template that names it. One that neither names goes to the opening,
    whose Inputs raise CalcError for it.
    """
    if move_keys is None:
        return Inputs(opening_keys, values), None
    opening_names = Template(opening_keys).fields(values)
    move_names = Template(move_keys).fields(values)
    opening_values = {
        name: values[name] for name in values if name in opening_names or name not in move_names
    }
    # In the template's order, since a generator is sent a move's values as a tuple.
    move_values = {name: values[name] for name in move_names if name in values}
    return Inputs(opening_keys, opening_values), Inputs(move_keys, move_values)


class CaseKeyEncoder(NamedTuple):
    """Turns cases into key numbers for one program, without parsing the template each time."""

    inputs: Inputs
    program: Program
    # The template in pieces: fixed keys as bytes, and for each field its index in the case.
    # None if a field is only a part of a word, as in -{n}.5; then each line is parsed whole.
    parts: list[bytes | int] | None

    def encode(self, case: Case) -> bytes:
        """Return the key numbers of the template with the case's values typed into its fields."""
        if self.parts is None:
            return bytes(parse_keys(self.inputs.key_line(case), self.program))
        return b"".join(
            [part if isinstance(part, bytes) else keys_to_type(case[part]) for part in self.parts]
        )


def keys_to_type(number: ExactNumber) -> bytes:
    """Return the key numbers that type `number` into the calculator."""
    text = typed_text(number)
    if text.isdigit():  # the usual case, and this way is many times as quick
        return text.encode().translate(_DIGITS_TO_KEYS)
    return bytes(number_opcodes(text) or [])
