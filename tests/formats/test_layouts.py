"""Random programs come back from every layout, and damage to a listing is reported."""

import csv
import io
import random
import re
from pathlib import Path

import pytest

from calcvm import SourceError, read_program
from calcvm.asm.program import decode_instructions
from calcvm.asm.spelling import name_of_opcode
from calcvm.formats.reader import read_text
from calcvm.machine.models import ADDRESS_AT
from calcvm.machine.opcodes import TAKES_ADDRESS
from calcvm.output import ASCII_STAND_INS


def random_cells(rng):
    """Return a random program's bytes, and the printed (step, opcode, key) of each byte."""
    named = [code for code in range(256) if name_of_opcode(code)]
    use_legends = rng.random() < 0.7
    length = rng.choice([4, 12, 35, 103])
    code = []
    while len(code) < length:
        opcode = rng.choice([rng.choice(named), rng.randrange(0x15), rng.randrange(0x50, 0x5F)])
        code.append(opcode)
        if TAKES_ADDRESS[opcode]:
            code.append(ADDRESS_AT[rng.randrange(105)])
    code = bytes([*code, 0x50])[:105]
    cells = []
    for step, opcode, address in decode_instructions(code):
        cells.append(
            (f"{ADDRESS_AT[step]:02X}", f"{opcode:02X}", name_of_opcode(opcode, use_legends))
        )
        if address is not None:
            cells.append((f"{ADDRESS_AT[step + 1]:02X}", f"{address:02X}", f"{address:02X}"))
    return code, cells


def as_table(rows, separator):
    if separator == "|":
        return "".join(f"| {' | '.join(row)} |\n" for row in rows)
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def in_tens(cells):
    return [cells[index : index + 10] for index in range(0, len(cells), 10)]


def in_two_groups(rows):
    half = (len(rows) + 1) // 2
    return [
        [*rows[index], *(rows[index + half] if index + half < len(rows) else [])]
        for index in range(half)
    ]


TABLES = {
    "step key": lambda cells: [(step, key) for step, _, key in cells],
    "step code key": lambda cells: cells,
    "step key code": lambda cells: [(step, key, code) for step, code, key in cells],
    "with remarks": lambda cells: [
        (*cell, "the next digit" if index % 3 else "") for index, cell in enumerate(cells)
    ],
    "key and remark": lambda cells: [(step, key, "why not") for step, _, key in cells],
    "side by side": lambda cells: in_two_groups([(step, key) for step, _, key in cells]),
    "side by side with codes": lambda cells: in_two_groups(
        [(step, key, code) for step, code, key in cells]
    ),
    "grid": lambda cells: [(row[0][0], *(key for _, _, key in row)) for row in in_tens(cells)],
}


NUMBERED_LAYOUTS = {
    f"{name}, by {separator!r}": lambda cells, rows=rows, separator=separator: as_table(
        rows(cells), separator
    )
    for name, rows in TABLES.items()
    for separator in "|\t;,"
} | {
    "spaces": lambda cells: "".join(f"{step} {key}\n" for step, _, key in cells),
    "spaces with codes": lambda cells: "".join(
        f"{step}  {key:12} {code}\n" for step, code, key in cells
    ),
    "spaces with remarks": lambda cells: "".join(
        f"{step}  {key:12} see above\n" for step, _, key in cells
    ),
    "dots": lambda cells: "".join(f"{step}. {key}\n" for step, _, key in cells),
    "dotted columns": lambda cells: "\n".join(
        "\t".join(f"{s}.{key}" for s, _, key in row) for row in in_tens(cells)
    ),
    "colon rows": lambda cells: "\n".join(
        f"{row[0][0]}: " + "  ".join(key for _, _, key in row) for row in in_tens(cells)
    ),
    "offsets": lambda cells: "\n".join(
        f"{row[0][0]}: " + " ".join(code for _, code, _ in row) for row in in_tens(cells)
    ),
}


LAYOUTS = NUMBERED_LAYOUTS | {
    f"bytes by {separator!r}": lambda cells, separator=separator: separator.join(
        code for _, code, _ in cells
    )
    for separator in (" ", ",", ";", "\t", "\n", ", ")
}


ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r", "cp866"]


def encode_with_stand_ins(text, encoding):
    return "".join(
        char if char.encode(encoding, "ignore") else ASCII_STAND_INS[char] for char in text
    ).encode(encoding)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.slow
def test_random_programs_come_back_in_every_layout_and_encoding(layout):
    rng = random.Random(layout)
    for encoding in ENCODINGS:
        code, cells = random_cells(rng)
        text = LAYOUTS[layout](cells)
        Path("listing").write_bytes(encode_with_stand_ins(text, encoding))
        assert read_program("listing").code == code, f"{encoding}\n{text}"


def damage_one_line(lines, rng):
    """Spoil one step number, separator or whole line; return that line's index and all lines."""
    index = rng.randrange(len(lines))
    kind = rng.choice(["number", "separator", "line"])
    if kind == "line":
        return index, damage_whole_line(lines, index, rng)
    line = lines[index]
    number = re.search(r"\w\w", line)
    if kind == "number":
        column = number.start() + rng.choice([0, 1])
        replacement = rng.choice(["", *"0123456789ОlЗ"])
    else:
        column = number.end() + 1 if line.startswith(" |", number.end()) else number.end()
        replacement = rng.choice(["", *" .,;:|\t"])
    damaged_line = line[:column] + replacement + line[column + 1 :]
    return index, [*lines[:index], damaged_line, *lines[index + 1 :]]


def damage_whole_line(lines, index, rng):
    """Return the lines with one of them repeated, joined to the next, followed by junk, or lost."""
    above, line, below = lines[:index], lines[index], lines[index + 1 :]
    choices = [
        [line, line, *below],
        [line + " " + "".join(below[:1]), *below[1:]],
        [line, "???", *below],
    ]
    if below:  # a lost last line leaves no trace
        choices.append(below)
    return above + rng.choice(choices)


@pytest.mark.parametrize("layout", NUMBERED_LAYOUTS)
@pytest.mark.slow
def test_damage_to_a_numbered_listing_is_reported_or_harmless(layout):
    rng = random.Random(layout)
    for _ in range(8):
        code, cells = random_cells(rng)
        lines = NUMBERED_LAYOUTS[layout](cells).splitlines()
        if len(lines) < 3:
            continue
        index, lines = damage_one_line(lines, rng)
        try:
            program = read_text("\n".join(lines))
        except SourceError as error:
            diagnostics = error.diagnostics
        else:
            if program.code == code:
                continue
            diagnostics = program.warnings
        assert any(
            abs(diagnostic.line - (index + 1)) <= 1
            or re.search("repeated|missing", diagnostic.message)
            for diagnostic in diagnostics
        ), "\n".join([f"line {index + 1}: {diagnostics}", *lines])


@pytest.mark.parametrize("empty_row", ["|", " | ", "||", "| | |"])
def test_an_empty_row_of_a_table_of_cells_is_skipped(empty_row):
    program = read_text(f"| П1 | + | С/П |\n{empty_row}\n")
    assert program.code == bytes.fromhex("41 10 50")


@pytest.mark.parametrize("hundred", ["A", "-", "−", "."])
def test_steps_past_99_are_read_when_their_column_comes_second(hundred):
    numbers = [f"{step:02}" for step in range(100)] + [f"{hundred}{step}" for step in range(3)]
    text = "\n".join(f"П1|{number}" for number in numbers)
    assert read_text(text, "p.txt").code == bytes([0x41] * 103)
