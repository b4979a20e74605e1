"""Each preset on a line beside a listing is set, or else gets a warning."""

import pytest

from calcvm.asm.numbers import to_machine_number
from calcvm.formats.reader import read_text

LISTING = "00. ИП0\n01. ИП1\n02. ×\n03. С/П"
CODE = bytes.fromhex("60 61 12 50")


def presets_of(program):
    return {action.target: action.number for action in program.setup if action.kind == "set"}


def machine_numbers(values):
    return {register: to_machine_number(value) for register, value in values.items()}


@pytest.mark.parametrize("separator", ["; ", ";", " ; ", ", ", ",", " ", "\t", ". ", " и "])
@pytest.mark.parametrize("ending", ["", ".", ";", ",,", " ; the start", " # start", " (шаг)."])
def test_several_presets_on_a_line(separator, ending):
    line = separator.join(["R0=7", "Р1 = -2,5", "РгД=1e3", "RС= 3"]) + ending
    for text in (f"{line}\n\n{LISTING}", f"{LISTING}\n{line}"):
        program = read_text(text)
        assert program.code == CODE
        assert presets_of(program) == machine_numbers({0: 7, 1: "-2.5", 13: 1000, 12: 3})
        assert program.warnings == []


@pytest.mark.parametrize(
    "code", ["60 61 12 50 0D", "ИП0 ИП1 × С/П", "ИП0; ИП1; ×; С/П", "00 ИП0; fetch\n01 С/П"]
)
def test_presets_do_not_change_how_the_code_is_read(code):
    program = read_text(f"R0=7; R1=3; R2=5\nR3=1; R4=1; R5=1\n{code}")
    assert program.code == read_text(code).code
    assert len(program.setup) == 6


@pytest.mark.parametrize(
    ("line", "values", "warning"),
    [
        ("R0=7, R1=3 - начальные значения", {0: 7, 1: 3}, "taken for a remark"),
        ("R0=7 R1=3 before the start", {0: 7, 1: 3}, "taken for a remark"),
        ("R0=7; the count; R1=3", {0: 7}, "R1=3' is taken for a remark"),
        ("R0=7; П1; С/П", {0: 7}, "'П1; С/П' is taken for a remark"),
        ("R0=7 ; R0=5", {0: 7}, "'R0=5' is taken for a remark"),
        ("R0=7; RF=5; R1=3", {0: 7}, "R1=3' is taken for a remark"),
        ("R0=7; R1=many; R2=3", {0: 7, 2: 3}, "'many' is not a number"),
        ("R0=7, R1=2 * R0", {}, "skipped"),
        ("R0=1 000 000", {}, "skipped"),
        ("R1=5 means that the player has won", {}, "skipped"),
        ("Before the first game you set: R0=7; R1=3", {}, "skipped"),
    ],
)
def test_what_is_not_set_gets_a_warning(line, values, warning):
    program = read_text(f"{line}\n\nHere it is.\n{LISTING}")
    assert program.code == CODE
    assert presets_of(program) == machine_numbers(values)
    assert warning in program.warnings[0].message


def test_a_script_warns_of_a_preset_after_a_semicolon():
    program = read_text("hin 0 50\nR0=7; R1=3")
    assert presets_of(program) == machine_numbers({0: 7})
    assert "'R1=3' is taken for a remark" in program.warnings[0].message
