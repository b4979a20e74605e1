"""Source to bytes, and the errors on the way."""

from pathlib import Path

import pytest

from calcvm import Calculator, SourceError, assemble, read_program
from calcvm.asm.parser import DIRECTIVE_EXAMPLES
from calcvm.files import bundled_programs


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("П5 5", "45 05"),
        ("FL0 04", "5D 04"),
        ("1 / x", "01 13 12"),
        ("-2.5e-3", "02 0A 05 0B 0C 03 0B"),
        ("a: JZ a JNZ a JNEG a JNONNEG a", "57 00 5E 00 59 00 5C 00"),
        ("x≠0 7 x=0 A4 x≥0 -4 x<0 104", "57 07 5E A4 59 A4 5C A4"),
        ("RCL n  n\n.reg n = B\n.const n = 12", "6B 01 02"),
        ("KSTO 3 K RCL E KJZ 7 К БП д", "B3 DE 77 8D"),
        ("here: .byte 4F 1f ; raw\nGTO\n  here # back", "4F 1F 51 00"),
        ("NOP\n7: NOP БП 7", "54 54 51 01"),
        ("end STO 7 KGTO 7\nEnd: STOP", "00 04 47 87 50"),
    ],
)
def test_source_assembles_to_its_bytes(source, code):
    assert assemble(source).code == bytes.fromhex(code)


def test_every_error_is_reported_in_one_run():
    source = "loop: SINN\n  STO totl\n.reg total = 7\n GTO lopp\nloop: .byte 4G\n.cnst a = 1\nJZ"
    with pytest.raises(SourceError) as caught:
        assemble(source, "bad.calc")
    hints = [(error.line, error.column, error.hint) for error in caught.value.diagnostics]
    assert hints == [
        (1, 7, "did you mean sin?"),
        (2, 3, "did you mean total?"),
        (4, 6, "did you mean loop?"),
        (5, 1, "choose another name"),
        (5, 13, "write two hexadecimal digits, like 4F"),
        (6, 1, "did you mean .const?"),
        (7, 1, "add a label or a step, like 07"),
    ]
    assert str(caught.value).startswith(
        "bad.calc:1:7: error: unknown instruction 'SINN'\n    loop: SINN\n          ^ did you mean"
    )
    assert "already defined on line 1" in str(caught.value)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("NOP\n" * 108, "108 steps, 3 too many"),
        ("STO", "needs a register"),
        (".reg a = 7", "already means something"),
        (".const sin = 7", "already means something"),
        (".reg sum = 15", "is not a register"),
        (".reg sum 7", "write it like .reg total = 7"),
        ("NOP\n.at 10", "which is 01"),
        ('.include "../x"', "cannot include"),
        ('.include "lost.inc"', "cannot read lost.inc"),
        (".press 1", "outside a test"),
        ('.test "t"\n.press 1 RSS', "2:10: error: 'RSS' is not a key"),
        ('.test "t"\n.expect Q = 1', "'Q' is not a register"),
        ('.test "t"\n.expect X', "needs a value"),
        ('.test "t"\n.angle turns', "not an angle unit"),
        ("\x1b[31mred", "'\\x1b[31mred'"),
    ],
)
def test_bad_source_is_refused_with_a_printable_message(source, message):
    with pytest.raises(SourceError) as caught:
        assemble(source)
    assert message in str(caught.value)
    assert "\x1b" not in str(caught.value)


@pytest.mark.parametrize("directive", DIRECTIVE_EXAMPLES)
def test_a_directive_is_known_in_any_letter_case(directive):
    with pytest.raises(SourceError) as caught:
        assemble(directive.upper())
    assert caught.value.diagnostics[0].message == f"cannot read this {directive}"


@pytest.mark.parametrize("directive", DIRECTIVE_EXAMPLES)
def test_a_directive_matches_only_as_a_whole_word(directive):
    with pytest.raises(SourceError) as caught:
        assemble(f"{directive}s 1")
    assert caught.value.diagnostics[0].message == f"unknown directive '{directive}s'"


def test_an_included_file_cannot_include():
    Path("self.calc").write_text('.include "self.calc"')
    with pytest.raises(SourceError, match="cannot be included from here"):
        read_program("self.calc")


@pytest.mark.parametrize("name", bundled_programs())
def test_bundled_programs_are_clean_and_tested(name):
    program = read_program(name)
    assert program.warnings == []
    assert len(program.setup) == len(program.presets)
    assert len(program.code) <= 105
    assert program.tests


@pytest.mark.parametrize("name", ["х", "у", "т"])
def test_a_registers_cyrillic_name_is_not_taken_for_the_stack(name):
    calc = Calculator()
    calc.load(assemble(f".reg {name} = 5\n7 STO {name} 3 ENTER ENTER ENTER STOP"))
    calc.press("RTN RS")
    assert calc[name] == 7


def test_the_name_of_a_source_may_be_a_path():
    with pytest.raises(SourceError, match=r"a\.calc:1:1: error"):
        assemble("nonsense", Path("a.calc"))


def test_an_impossible_name_to_include_is_an_error():
    with pytest.raises(SourceError, match="cannot read"):
        assemble(f'.include "{"a" * 300}"', "a.calc")
