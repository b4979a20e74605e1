"""Labels that are named like a shift key, and labels on an `.include` line."""

from pathlib import Path

import pytest

from calcvm import assemble, read_program


@pytest.mark.parametrize("name", ["f", "F", "k", "K", "к"])
@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("GSB {0}\nSTOP\n{0}: x^2\nRTN", "53 03 50 22 52"),
        ("GSB {0} STOP\n{0}:\nx^2 RTN", "53 03 50 22 52"),
        ("GSB\n{0}\nSTOP\n{0}:x^2 RTN", "53 03 50 22 52"),
        ("GSB {0}\nSTOP\none: {0}: two: x^2 RTN ; square", "53 03 50 22 52"),
        ("GSB {0}\nSTOP\n{0}: .byte 22 52", "53 03 50 22 52"),
        (".set R7 = {0}\nKGSB 7\nSTOP\n{0}: x^2 RTN", "A7 50 22 52"),
        ("{0}\nSTO 7 KGSB 7 STOP\n{0}: x^2 RTN", "00 05 47 A7 50 22 52"),
        ("GSB {0}\nKGTO 7\n{0}: F x^2 STO 7 K INT STO 7 RTN", "53 03 87 22 47 34 47 52"),
    ],
)
def test_a_label_may_be_named_like_a_shift_key(name, source, code):
    program = assemble(source.format(name))
    assert program.code == bytes.fromhex(code)
    assert program.warnings == []


@pytest.mark.parametrize(("name", "code"), [("f", "5B 07"), ("k", "B7")])
def test_a_shift_key_before_a_store_stays_an_instruction_with_a_warning(name, code):
    program = assemble(f"{name} STO 7\nGSB {name}\nKGTO 7\n{name}: RTN")
    assert program.code.startswith(bytes.fromhex(code))
    assert "both your name and part of an instruction" in program.warnings[0].message


def test_a_shift_key_and_the_divide_key_stay_an_instruction():
    assert assemble("GTO f\nf: F : GTO k\nk: K :").code == bytes.fromhex("51 02 23 51 05 29")


@pytest.mark.parametrize("label", ["K:", "К:", "F:"])
def test_an_unused_label_that_may_be_two_keys_gets_a_warning(label):
    assert "is read as a label" in assemble(f"1\n{label}\nSTOP").warnings[0].message


def write_program_with_include(label="root"):
    Path("root.inc").write_text("; the root\n.reg kept = 1\nSQRT\nRTN\n")
    Path("a.calc").write_text(f'GSB {label}\nSTOP\nfirst: {label}: .include "root.inc" ; shared\n')


@pytest.mark.parametrize("label", ["root", "f", "k"])
def test_labels_on_an_include_line_point_at_the_included_code(label):
    write_program_with_include(label)
    program = read_program("a.calc")
    assert program.code == bytes.fromhex("53 03 50 21 52")
    assert program.labels == {"first": 3, label: 3}


@pytest.mark.parametrize("label", ["root", "f", "k"])
def test_a_labelled_include_converts_to_source(cli, label):
    write_program_with_include(label)
    source = cli("asm", "a.calc", "--to", "source").out
    assert assemble(source).code == bytes.fromhex("53 03 50 21 52")


@pytest.mark.parametrize("pin", ["", ".at 01\n"], ids=["squeezed", "left alone"])
def test_squeeze_writes_the_included_code_once_below_its_label(cli, pin):
    Path("root.inc").write_text("SQRT\nRTN\n")
    test = '.test "root"\n.press 4 RTN RS\n.expect X = 2\n'
    Path("a.calc").write_text(f'NOP\n{pin}GSB k\nSTOP\nk: .include "root.inc"\n{test}')
    assert cli("squeeze", "a.calc", "-o", "b.calc").status == 0
    assert ".include" not in Path("b.calc").read_text()
    assert cli("test", "b.calc").status == 0
