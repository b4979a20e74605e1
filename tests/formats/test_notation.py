"""Source, listings and lines of keys share one notation, and damage to a cell is reported."""

import random

import pytest

from calcvm import CalcError, Calculator, SourceError, assemble
from calcvm.asm.keys import parse_keys
from calcvm.asm.spelling import KEY_LEGENDS, KEY_NAMES, keys_for_opcode, name_of_opcode
from calcvm.formats.reader import read_text
from calcvm.machine.models import ADDRESS_AT
from calcvm.machine.opcodes import TAKES_ADDRESS, TAKES_REGISTER

NAMED_OPCODES = [code for code in range(256) if name_of_opcode(code)]


def random_code(rng, length):
    code = []
    while len(code) < length:
        code.append(rng.choice([rng.choice(NAMED_OPCODES), rng.randrange(0x15), 0x51]))
        if TAKES_ADDRESS[code[-1]]:
            code.append(ADDRESS_AT[rng.randrange(105)])
    return bytes([0x41, *code, 0x50])


def base_key_names(code, names):
    *keys, last = keys_for_opcode(code)
    return [*(names[key] for key in keys), f"{last:X}" if TAKES_REGISTER[code] else names[last]]


NOTATIONS = {
    "names": name_of_opcode,
    "legends": lambda code: name_of_opcode(code, legend=True),
    "base keys": lambda code: " ".join(base_key_names(code, KEY_NAMES)),
    "base legends": lambda code: " ".join(base_key_names(code, KEY_LEGENDS)),
    "brackets": lambda code: " ".join(f"[{key}]" for key in base_key_names(code, KEY_LEGENDS)),
    "touching": lambda code: "".join(
        f"[{key}]" for key in name_of_opcode(code, legend=True).split()
    ),
}


def cells_for(code, notation):
    cells, is_address = [], False
    for byte in code:
        cells.append(f"{byte:02X}" if is_address else NOTATIONS[notation](byte))
        is_address = not is_address and TAKES_ADDRESS[byte]
    return cells


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.slow
def test_a_program_is_the_same_as_source_as_a_listing_and_as_keys(notation):
    rng = random.Random(notation)
    for _ in range(12):
        code = random_code(rng, rng.choice([3, 12, 60]))
        cells, end = cells_for(code, notation), rng.choice(["", ".", "  // the end", ". # done"])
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
    """Return the cells, alternating with the separators or line breaks between them."""
    pieces = []
    for index, cell in enumerate(cells, 1):
        pieces += [cell, separator if index % width else "\n"]
    return pieces[:-1]


def joined_legends(code):
    return [cell.replace(" ", "").replace(",", ".") for cell in cells_for(code, "legends")]


def numbered_cells(code, mark):
    return [f"{step:02}{mark}{cell}" for step, cell in enumerate(joined_legends(code))]


CELL_LAYOUTS = {
    **{
        f"cells by {separator!r}": lambda code, by=separator: in_rows(joined_legends(code), by)
        for separator in (" ", "\t", ";", "; ", ",")
    },
    **{
        f"bytes by {separator!r}": lambda code, by=separator: in_rows(code.hex(" ").split(), by)
        for separator in (" ", ";", ",")
    },
    "dotted, by semicolons": lambda code: in_rows(numbered_cells(code, "."), "; "),
    "dotted, by tabs": lambda code: in_rows(numbered_cells(code, "."), "\t"),
    **{
        f"a step to a line, by {mark!r}": lambda code, by=mark: in_rows(
            numbered_cells(code, by), "", 1
        )
        for mark in (" ", "\t", ";", " | ")
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("layout", CELL_LAYOUTS)
def test_damage_is_named_or_changes_only_its_own_cell(layout):
    rng = random.Random(layout)
    for _ in range(40):
        code = random_code(rng, rng.choice([9, 22]))
        pieces = CELL_LAYOUTS[layout](code)
        assert read_text("".join(pieces)).code == code, "".join(pieces)
        index = rng.randrange(len(pieces))
        is_separator = index % 2 == 1
        misprints = [pieces[index][:-1] + "?", pieces[index] + "?", "???"]
        pieces[index] = rng.choice([" ", ";", "\t", "\n", "?", ","] if is_separator else misprints)
        text, line = "".join(pieces), "".join(pieces[:index]).count("\n") + 1
        try:
            program = read_text(text)
        except SourceError as error:
            diagnostics = error.diagnostics
        else:
            changed = sum(old != new for old, new in zip(code, program.code, strict=False))
            allowed_changes = 0 if is_separator else 1
            if len(program.code) == len(code) and changed <= allowed_changes:
                continue
            diagnostics = program.warnings
        assert any(abs(diagnostic.line - line) <= 1 for diagnostic in diagnostics), (
            f"line {line}: {diagnostics}\n{text}"
        )


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        ("1 П1; 2 П2", "1 П1 2 П2"),
        ("В/О, С/П", "В/О С/П"),
        ("7 STO 1, 2,5 STO 2", "7 STO 1 2.5 STO 2"),
        ("1 П1; and that is all", "1 П1"),
        ("1 П1 ; then 2", "1 П1"),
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
    "line", ["1 П1; 2 ПЗ", "1 П1; ПЗ", "В/О; С/Л", "1 П1; sqrtt", "1 П1; 2 П2 then run it"]
)
def test_a_misprint_after_a_separator_is_an_error(line):
    with pytest.raises(CalcError, match="is not a key"):
        parse_keys(line)


def test_in_source_a_semicolon_always_starts_a_remark():
    program = assemble("STO 1; RCL 2; STOP.\nSTOP; all done")
    assert program.code == b"\x41\x50"
    assert len(program.warnings) == 1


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
    assert program.code == b"\x4e\x50"
    assert "register RE" in program.warnings[0].message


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
    ("prefix", "sign", "opcode"),
    [
        *(("K", sign, 0x39) for sign in "⊕⨁⊻"),
        *(("F", sign, 0x25) for sign in "↻↺⟳⟲⥁⭮🗘🔃🔄"),
        ("F", "🔄\ufe0f", 0x25),
        ("", "↔\ufe0f", 0x14),
    ],
)
def test_the_relatives_of_a_sign_are_that_sign(prefix, sign, opcode):
    for text in (sign, prefix + sign, f"00\t{prefix} {sign}"):
        assert read_text(text).code == bytes([opcode]), text
