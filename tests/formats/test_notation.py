"""One notation for source, listings and lines of keys; and no damage goes unseen."""

import csv
import json
import random
import re
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import DATA
from test_reader import VARIANTS

from calcvm import CalcError, Calculator, SourceError, assemble, read_program
from calcvm.asm.keys import parse_keys
from calcvm.asm.parser import lines_of
from calcvm.asm.spelling import KEY_LEGENDS, KEY_NAMES, keys_of, name_of
from calcvm.files import read_file
from calcvm.formats.evidence import Evidence
from calcvm.formats.numbering import NUMBERING_RULES, match_numbering_rule
from calcvm.formats.reader import read_text
from calcvm.formats.rules import RULES, match_layout_rule
from calcvm.machine.models import ADDRESS
from calcvm.machine.opcodes import TAKES_ADDRESS, TAKES_REGISTER

SENTENCES = DATA / "listings/sentences"
ROWS = list(csv.DictReader(read_file(SENTENCES / "expected.tsv").splitlines(), delimiter="\t"))
NAMED = [code for code in range(256) if name_of(code)]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_listings_and_keys_as_they_stand_in_prose(row, repl):
    name, outcome = row["file"], row["outcome"]
    text = read_file(SENTENCES / name)
    for kind, saved in VARIANTS.items():
        if kind.startswith(("title", "no-break")):
            continue
        Path(name).write_bytes(saved(text))
        if outcome == "keys":
            calc = Calculator()
            calc.press(read_file(name))
            repl("reset", *read_file(name).splitlines())
            for register, value in re.findall(r"(\w+)=(\S+)", row["registers"]):
                assert calc[register] == repl.calc[register] == Decimal(value), kind
            continue
        try:
            code = read_program(name).code
        except SourceError as error:
            assert "refuse" in outcome, f"{kind}: {error}"
        else:
            assert (code.hex(" ").upper(), "read" in outcome) == (row["bytes"], True), kind


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_layout_rule_takes_its_sample(rule):
    name = "sample" + rule.sample_suffix
    evidence = Evidence(lines_of(rule.sample, name), name, None)
    assert match_layout_rule(evidence) is rule


@pytest.mark.parametrize("rule", NUMBERING_RULES, ids=lambda rule: rule.name)
def test_each_numbering_rule_takes_its_sample(rule):
    evidence = Evidence(lines_of(rule.sample, "sample.txt"), "sample.txt", None)
    assert match_numbering_rule(evidence.table) is rule
    assert evidence.numbering is rule.numbering


def random_code(chance, length):
    code = []
    while len(code) < length:
        code.append(chance.choice([chance.choice(NAMED), chance.randrange(0x15), 0x51]))
        code += [ADDRESS[chance.randrange(105)]] if TAKES_ADDRESS[code[-1]] else []
    return bytes([0x41, *code, 0x50])


def by_its_keys(code, names):
    *keys, last = keys_of(code)
    return [*(names[key] for key in keys), f"{last:X}" if TAKES_REGISTER[code] else names[last]]


NOTATIONS = {
    "names": name_of,
    "legends": lambda code: name_of(code, legend=True),
    "base keys": lambda code: " ".join(by_its_keys(code, KEY_NAMES)),
    "base legends": lambda code: " ".join(by_its_keys(code, KEY_LEGENDS)),
    "brackets": lambda code: " ".join(f"[{key}]" for key in by_its_keys(code, KEY_LEGENDS)),
    "touching": lambda code: "".join(f"[{key}]" for key in name_of(code, legend=True).split()),
}


def cells_for(code, notation):
    cells, is_address = [], False
    for byte in code:
        cells.append(f"{byte:02X}" if is_address else NOTATIONS[notation](byte))
        is_address = not is_address and TAKES_ADDRESS[byte]
    return cells


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_program_is_the_same_as_source_as_a_listing_and_as_keys(notation):
    chance = random.Random(notation)
    for _ in range(12):
        code = random_code(chance, chance.choice([3, 12, 60]))
        cells, end = cells_for(code, notation), chance.choice(["", ".", "  // the end", ". # done"])
        assert assemble(" ".join(cells) + end).code == code, cells
        numbered = [f"{step:02}.{cell}" for step, cell in enumerate(cells)]
        for listing in ("\n".join(numbered), "; ".join(numbered), "; ".join(cells)):
            assert read_text(listing + end).code == code, listing
        for separator in (" ", "; "):
            keys = parse_keys(separator.join(cells) + end)
            assert keys == parse_keys(" ".join(cells_for(code, "names"))), cells
            calc = Calculator()
            calc.press("F ПРГ " + separator.join(cells) + end)
            assert bytes(calc.state.memory[: len(code)]) == code, cells


def in_rows(cells, separator, width=5):
    """The cells, and between them their separators and line breaks."""
    pieces = []
    for at, cell in enumerate(cells, 1):
        pieces += [cell, separator if at % width else "\n"]
    return pieces[:-1]


def joined_legends(code):
    return [cell.replace(" ", "").replace(",", ".") for cell in cells_for(code, "legends")]


def numbered(code, mark):
    return [f"{step:02}{mark}{cell}" for step, cell in enumerate(joined_legends(code))]


PIECES = {
    **{
        f"cells by {separator!r}": lambda code, by=separator: in_rows(joined_legends(code), by)
        for separator in (" ", "\t", ";", "; ", ",")
    },
    **{
        f"bytes by {separator!r}": lambda code, by=separator: in_rows(code.hex(" ").split(), by)
        for separator in (" ", ";", ",")
    },
    "dotted, by semicolons": lambda code: in_rows(numbered(code, "."), "; "),
    "dotted, by tabs": lambda code: in_rows(numbered(code, "."), "\t"),
    **{
        f"a step to a line, by {mark!r}": lambda code, by=mark: in_rows(numbered(code, by), "", 1)
        for mark in (" ", "\t", ";", " | ")
    },
}


@pytest.mark.parametrize("layout", PIECES)
def test_damage_is_named_or_changes_only_its_own_cell(layout):
    chance = random.Random(layout)
    for _ in range(40):
        code = random_code(chance, chance.choice([9, 22]))
        pieces = PIECES[layout](code)
        assert read_text("".join(pieces)).code == code, "".join(pieces)
        at = chance.randrange(len(pieces))
        misprints = [pieces[at][:-1] + "?", pieces[at] + "?", "???"]
        pieces[at] = chance.choice([" ", ";", "\t", "\n", "?", ","] if at % 2 else misprints)
        text, line = "".join(pieces), "".join(pieces[:at]).count("\n") + 1
        try:
            program = read_text(text)
        except SourceError as error:
            said = error.diagnostics
        else:
            changed = sum(old != new for old, new in zip(code, program.code, strict=False))
            if len(program.code) == len(code) and changed <= 1 - at % 2:
                continue
            said = program.warnings
        assert any(abs(each.line - line) <= 1 for each in said), f"line {line}: {said}\n{text}"


@pytest.mark.parametrize(
    "line", ["1 П1; 2 ПЗ", "1 П1; ПЗ", "В/О; С/Л", "1 П1; sqrtt", "1 П1; 2 П2 then run it"]
)
def test_a_misprint_after_a_separator_is_an_error(line):
    with pytest.raises(CalcError, match="is not a key"):
        parse_keys(line)


def test_in_source_a_semicolon_always_starts_a_remark():
    program = assemble("STO 1; RCL 2; STOP.\nSTOP; all done")
    assert (program.code, len(program.warnings)) == (b"\x41\x50", 1)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("К →°′″  К ←°′″  К →°′  К ←°′", "2a 30 26 33"),
        ("K MS->D  K D->MS", "2a 30"),
        ("00.БП 01.A", "51 0a"),
        ("1, 0, П1, С/П.", "01 00 41 50"),
    ],
)
def test_further_signs(text, code):
    assert read_text(text).code.hex(" ") == code


def test_a_register_named_by_its_key_is_pointed_out():
    program = assemble("STO ENTER STOP")
    assert (program.code, "register RE" in program.warnings[0].message) == (b"\x4e\x50", True)


def table_of_numbers(rows):
    return "".join(f"{n},{n * 37 % 1000}.5,{n * n % 9973}\n" for n in range(rows))


NO_PROGRAMS = {
    "numbers": table_of_numbers(50_000),
    "a few numbers": table_of_numbers(30),
    "pairs": "10 20 30 40\n" * 80_000,
    "json": json.dumps([{"step": n} for n in range(40_000)], indent=1)[:999_000],
    "xml": "<?xml version='1.0'?>\n" + "<row step='1'>12</row>\n" * 40_000,
    "prose": "It was a dark night, and nobody had a calculator to hand.\n" * 15_000,
    "a page of prose": "It was a dark night, and nobody had a calculator to hand.\n" * 30,
    "one line": "word " * 190_000,
}


@pytest.mark.parametrize("suffix", [".txt", ".calc"])
@pytest.mark.parametrize("kind", NO_PROGRAMS)
@pytest.mark.slow
def test_what_is_no_program_is_refused_in_a_screenful(cli, kind, suffix):
    Path("data" + suffix).write_text(NO_PROGRAMS[kind])
    status, out, err = cli("asm", "data" + suffix)
    assert (status, out, len(err.splitlines()) <= 20) == (2, "", True), err
