"""An opcode column that is written with the indicator's signs is read, and checks the keys."""

import pytest

from calcvm import SourceError
from calcvm.formats.reader import read_text

STEPS = [
    ("ПД", "4Г"),
    ("ИПА", "6-"),
    ("/-/", "0L"),
    ("ВП", "0С"),
    ("КП0", "L0"),
    ("КПП4", "-4"),
    ("КППА", "--"),
    ("КИПД", "ГГ"),
    ("L0", "5Г"),
    ("A4", "−4"),
    ("Сx", "0Г"),
]
CODE = bytes.fromhex("4D 6A 0B 0C B0 A4 AA DD 5D A4 0D")
ROW_FORMATS = [
    separator.join(fields)
    for separator in ("\t", " ", " | ", ";", ",")
    for fields in (
        ("{step:02}", "{key}", "{opcode}"),
        ("{step:02}", "{opcode}", "{key}"),
        ("{key}", "{opcode}"),
        ("{opcode}", "{key}"),
    )
] + ["{step:02} | {opcode} | {key} | a remark", "{key},{opcode},{step:02}"]


def make_table(row_format, steps):
    rows = enumerate(steps)
    return "\n".join(row_format.format(step=n, key=key, opcode=code) for n, (key, code) in rows)


@pytest.mark.parametrize("row_format", ROW_FORMATS)
def test_the_column_is_read(row_format):
    program = read_text(make_table(row_format, STEPS))
    assert program.code == CODE
    assert program.warnings == []


@pytest.mark.parametrize("row_format", ROW_FORMATS)
@pytest.mark.parametrize(("wrong", "byte"), [("6L", "6B"), ("L1", "B1"), ("--", "AA")])
@pytest.mark.slow
def test_a_disagreement_is_reported(row_format, wrong, byte):
    steps = [STEPS[0], ("ИПА", wrong), *STEPS[2:]]
    with pytest.raises(SourceError, match=f":2:.* is 6A, but the opcode column says {byte}"):
        read_text(make_table(row_format, steps))


@pytest.mark.parametrize("wrong", ["4Г", "L1", "-4"])
def test_a_disagreement_in_a_tiny_table_is_reported(wrong):
    with pytest.raises(SourceError, match="the opcode column says"):
        read_text(f"00\tПА\t{wrong}\n01\tС/П\t50")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("00 4Г\n01 6-\n02 50", "4D 6A 50"),
        ("00 | 01 0- 05 | 1.5\n03 | 50 | С/П", "01 0A 05 50"),
        ("00 | БП | 51\n01 | 0Г | 0Г", "51 0D"),
        ("00 L0\n01 00", "5D 00"),
        ("00 | П1 | --\n01 | С/П | --", "41 50"),
    ],
)
def test_signs_in_other_places(text, code):
    assert read_text(text).code == bytes.fromhex(code)


@pytest.mark.parametrize("word", ["L0", "4l", "1-"])
def test_a_doubtful_opcode_with_no_key_gets_a_warning(word):
    program = read_text(f"00 4Г\n01 6Г\n02 {word}\n03 0Г\n04 ГГ\n05 50")
    assert f"'{word}' is read as the byte" in program.warnings[0].message
