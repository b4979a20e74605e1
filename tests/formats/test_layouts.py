"""Never a wrong program in silence."""

import csv
import io
import random
import re
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import DATA, SAMPLES
from test_reader import VARIANTS

from calcvm import CalcError, Calculator, SourceError, assemble, read_program
from calcvm.asm.program import instructions
from calcvm.asm.spelling import name_of
from calcvm.files import read_file
from calcvm.formats.reader import read_text
from calcvm.formats.writers import WRITERS
from calcvm.machine.models import ADDRESS
from calcvm.machine.opcodes import TAKES_ADDRESS
from calcvm.output import PLAINER

MORE = DATA / "listings/more"
ROWS = list(csv.DictReader((MORE / "expected.tsv").read_text("utf-8").splitlines(), delimiter="\t"))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_further_forms_however_they_are_saved(row):
    name, text = row["file"], read_file(MORE / row["file"]).replace("\r\n", "\n")
    forms = {"as it is": (MORE / name).read_bytes()}
    forms |= {
        kind: saved(text)
        for kind, saved in VARIANTS.items()
        if not kind.startswith(("title", "no-break"))
    }
    for kind, content in forms.items():
        Path(name).write_bytes(content)
        try:
            program = read_program(name)
        except SourceError as error:
            assert "refuse" in row["outcome"], f"{kind}: {error}"
            continue
        assert row["outcome"] != "refuse", kind
        assert program.code.rstrip(b"\0") == bytes.fromhex(row["bytes"]).rstrip(b"\0"), kind
        assert program.warnings or row["outcome"] != "warn"
        calc = Calculator()
        calc.load(program)
        for register, value in re.findall(r"(\w+)=(\S+)", row["registers"]):
            assert calc[register] == Decimal(value), kind


def random_cells(chance):
    """Step, code and key for each byte of a program."""
    named = [code for code in range(256) if name_of(code)]
    code, legend, length = [], chance.random() < 0.7, chance.choice([4, 12, 35, 103])
    while len(code) < length:
        code.append(
            chance.choice(
                [chance.choice(named), chance.randrange(0x15), chance.randrange(0x50, 0x5F)]
            )
        )
        code += [ADDRESS[chance.randrange(105)]] if TAKES_ADDRESS[code[-1]] else []
    code, cells = bytes([*code, 0x50])[:105], []
    for step, op, address in instructions(code):
        cells.append((f"{ADDRESS[step]:02X}", f"{op:02X}", name_of(op, legend)))
        cells += (
            []
            if address is None
            else [(f"{ADDRESS[step + 1]:02X}", f"{address:02X}", f"{address:02X}")]
        )
    return code, cells


def as_table(rows, separator):
    if separator == "|":
        return "".join(f"| {' | '.join(row)} |\n" for row in rows)
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def in_tens(cells):
    return [cells[at : at + 10] for at in range(0, len(cells), 10)]


def beside(rows):
    half = (len(rows) + 1) // 2
    return [[*rows[at], *(rows[at + half] if at + half < len(rows) else [])] for at in range(half)]


TABLES = {
    "step key": lambda cells: [(step, key) for step, _, key in cells],
    "step code key": lambda cells: cells,
    "step key code": lambda cells: [(step, key, code) for step, code, key in cells],
    "with remarks": lambda cells: [
        (*cell, "the next digit" if at % 3 else "") for at, cell in enumerate(cells)
    ],
    "key and remark": lambda cells: [(step, key, "why not") for step, _, key in cells],
    "side by side": lambda cells: beside([(step, key) for step, _, key in cells]),
    "side by side with codes": lambda cells: beside(
        [(step, key, code) for step, code, key in cells]
    ),
    "grid": lambda cells: [(row[0][0], *(key for _, _, key in row)) for row in in_tens(cells)],
}
NUMBERED = {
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
LAYOUTS = NUMBERED | {
    f"bytes by {separator!r}": lambda cells, separator=separator: separator.join(
        code for _, code, _ in cells
    )
    for separator in (" ", ",", ";", "\t", "\n", ", ")
}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r", "cp866"]


def encoded(text, encoding):
    return "".join(
        char if char.encode(encoding, "ignore") else PLAINER[char] for char in text
    ).encode(encoding)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.slow
def test_random_programs_come_back_in_every_layout_and_encoding(layout):
    chance = random.Random(layout)
    for encoding in ENCODINGS:
        code, cells = random_cells(chance)
        text = LAYOUTS[layout](cells)
        Path("listing").write_bytes(encoded(text, encoding))
        assert read_program("listing").code == code, f"{encoding}\n{text}"


def damaged(lines, chance):
    """With one step number, separator or line spoilt. A lost last line leaves no trace."""
    at = chance.randrange(len(lines))
    line, kind = lines[at], chance.choice(["number", "separator", "line"])
    if kind == "line":
        changes = [[line, line], [line + " " + "".join(lines[at + 1 : at + 2])], [line, "???"]]
        new = chance.choice([*changes, []] if at + 1 < len(lines) else changes)
        return at, [*lines[:at], *new, *lines[at + (2 if new == changes[1] else 1) :]]
    number = re.search(r"\w\w", line)
    place = chance.choice([0, 1]) + number.start() if kind == "number" else number.end()
    place += kind == "separator" and line[place : place + 2] == " |"
    others = ["", *"0123456789ОlЗ"] if kind == "number" else ["", *" .,;:|\t"]
    return at, [
        *lines[:at],
        line[:place] + chance.choice(others) + line[place + 1 :],
        *lines[at + 1 :],
    ]


@pytest.mark.parametrize("layout", NUMBERED)
@pytest.mark.slow
def test_damage_never_changes_a_program_in_silence(layout):
    chance = random.Random(layout)
    for _ in range(8):
        code, cells = random_cells(chance)
        if len(lines := NUMBERED[layout](cells).splitlines()) < 3:
            continue
        at, lines = damaged(lines, chance)
        try:
            program = read_text("\n".join(lines))
            said = program.warnings if program.code != code else None
        except SourceError as error:
            said = error.diagnostics
        assert said is None or any(
            abs(each.line - at - 1) <= 1 or re.search("repeated|missing", each.message)
            for each in said
        ), "\n".join([f"line {at + 1}: {said}", *lines])


@pytest.mark.parametrize(
    ("name", "text", "code", "advice"),
    [
        ("a.calc", "0 STO 1\n1 STO 2", "00 41 01 42", None),
        ("a.txt", "0 STO 1\n1 STO 2", "41 42", "--from source"),
        ("a.txt", "5 +\n6 *", "05 10 06 12", "--from listing"),
        ("a.calc", "00 STO 1\n01 STO 2", "41 42", "--from source"),
        ("a.calc", "10 20", "01 00 02 00", "--from hex"),
        ("a.txt", "10 20", "10 20", "--from source"),
        ("a.calc", "47 0D 50", "47 0D 50", None),
    ],
)
def test_of_two_readings_it_says_which_it_took(cli, name, text, code, advice):
    Path(name).write_text(text)
    status, out, err = cli("asm", name)
    assert (status, out.strip()) == (0, code)
    assert advice in err if advice else "--from" not in err
    if advice:
        assert cli("asm", name, *advice.split()).out.strip() != code


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("GTO m 5 +\nm: STOP", "51 04 05 10 50"),
        ("GTO stop\nstop: STOP", "51 02 50"),
        (".const k = 3\nk SIN K STO 2", "03 1C B2"),
    ],
)
def test_an_authors_name_wins_where_it_is_plain(source, code):
    assert assemble(source).code == bytes.fromhex(code)


@pytest.mark.parametrize(
    "text", ["П1; П2 С/П", "00 П1; П2\n01 С/П", "00 | П1 | П2\n01 | + |\n02 | С/П |"]
)
def test_skipped_code_is_named(text):
    assert "'П2" in read_text(text).warnings[0].message


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        ("1 П1; 2 П2", "1 П1 2 П2"),
        ("В/О, С/П", "В/О С/П"),
        ("7 STO 1, 2,5 STO 2", "7 STO 1 2.5 STO 2"),
        ("1 П1; and that is all", "1 П1"),
        ("1 П1 ; 2 П2", "1 П1"),
    ],
)
def test_separators_in_a_line_of_keys(line, plain):
    first, second = Calculator(seed=0), Calculator(seed=0)
    for calc, keys in ((first, line), (second, plain)):
        calc.load(b"\x07\x50")
        calc.press(keys)
    assert first.state == second.state


def test_a_slip_after_a_separator_is_no_remark(calculator):
    with pytest.raises(CalcError, match="'ПЗ'"):
        calculator.press("1 П1; 2 П2; 3 ПЗ")


@pytest.mark.parametrize(
    ("answer", "steps", "first"), [("keys", 23, 5), ("load", 4, 0), ("no", 23, 0)]
)
def test_pasted_keys_do_not_replace_the_program_unasked(repl, answer, steps, first):
    assert "in place of the program?" in repl("load digit-sum", "5 П1\n7 П2")
    repl(answer)
    assert (len(repl.calc.program.code), repl.calc["R1"]) == (steps, first)


def test_a_script_starts_in_degrees_and_ours_overwrite_what_was_there():
    calc = Calculator()
    calc.load(read_text("hin 0 1C50\npoke X 9e1\nrun"))
    calc.press("RS")
    assert calc["X"] == 1
    calc.load(read_text("hin 0 " + "54" * 105 + "\n" + WRITERS["m61"](assemble("SIN STOP"))))
    assert (calc.angle, calc.as_dict()["memory"]) == ("rad", "1C 50")


@pytest.mark.parametrize(
    ("old", "new", "holes"),
    [
        ("04\tFx≠o", "04\tFx?o", [4]),
        ("05\t21", "05\t2l", [5]),
        ("09\tK[х]\n", "", [9]),
        ("19\tБП\n", "", [19]),
    ],
)
def test_salvage_keeps_every_address_and_marks_each_hole(cli, old, new, holes):
    text, code = read_file(SAMPLES / "digit-sum.step-per-line.txt"), read_program("digit-sum").code
    assert old in text
    Path("scan.txt").write_text(text.replace(old, new), "utf-8")
    assert cli("asm", "scan.txt", "--salvage", "-o", "mend.calc").status == 1
    program = read_program("mend.calc")
    assert [step for step in range(len(code)) if program.code[step] != code[step]] == holes
    assert [step for step, place in enumerate(program.places) if "HOLE" in place.source] == holes
    assert any("not mended" in warning.message for warning in program.warnings)
    assert cli("asm", SAMPLES / "digit-sum.grid.txt", "--salvage").status == 0


@pytest.mark.parametrize(
    "text",
    [
        "П1;КИП5;С/П",
        "П1,КИП5,С/П",
        "Key,Step\nП1,00\nКИП5,01\nС/П,02",
        "| Key | Code | Step |\n|-|-|-|\n| П1 | 41 | 0 |\n| КИП5 | D5 | 1 |\n| С/П | 50 | 2 |",
        '"00"\t"П1"\n"01"\t"КИП5"\n"02"\t"С/П"',
        '"41";"D5";"50"',
        "| П1 | КИП5 | С/П |",
        "41\tП1\nD5\tКИП5\n50\tС/П",
        "00;П1;01;КИП5;02;С/П",
        "00│**П1**\n01│**КИП5**\n02│**С/П**",
        "00. П1 - запомнить\n01. КИП5 — вызвать число\n02. С/П - стоп",
        "00 | | П1 | keep it\n01 | К | ИП5 | fetch it\n02 | | С/П | the end",
    ],
)
def test_other_tables(text):
    program = read_text(text)
    assert (program.code.hex(" "), program.warnings) == ("41 d5 50", [])
