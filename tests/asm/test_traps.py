"""Warnings about code that is legal but usually a mistake."""

import pytest

from calcvm import assemble


def nested_calls(depth):
    """Return a source whose subroutines call each other `depth` levels deep."""
    inner = "".join(f"s{level}: GSB s{level + 1} RTN\n" for level in range(1, depth))
    return f"GSB s1 STOP\n{inner}s{depth}: PI RTN"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("merge", "2 3 + STOP"),
        ("merge", "2 3 + С/П"),
        ("merge", "1e-3 4 STOP"),
        ("digits", "123456789 STOP"),
        ("address", "JZ 01 STOP"),
        ("number", "JZ 03 125 STOP"),
        ("unreachable", "top: GTO top  SIN STOP"),
        ("end", "SIN"),
        ("random", "die: RANDOM 6 * 1 + INT STOP GTO die"),
        ("random", "GSB die STOP\ndie: RANDOM 6 * INT RTN"),
        ("x2", "5 x^2 . STOP"),
        ("x2", "123 STO 0 EE STOP"),
        ("indirect", ".set R7 = to\nKGTO 7\n" + "NOP " * 100 + "\nto: STOP"),
        ("indirect", "to STO 0 KGTO 0\nto: STOP"),
        ("indirect", "to STO 7 KGTO 7\n" + "NOP " * 96 + "\nto: STOP"),
    ],
)
def test_a_trap_is_named_and_can_be_allowed(name, source):
    (warning,) = assemble(source).warnings
    assert warning.hint.endswith(f"; allow {name}")
    lines = source.split("\n")
    lines[warning.line - 1] += f" ; allow {name}: meant"
    assert assemble("\n".join(lines)).warnings == []


@pytest.mark.parametrize("source", ["2 ENTER 3 STOP", "-2 3 STOP", "RCL 1 EE 2 STOP", "1\n0\nС/П"])
def test_sound_numbers_get_no_warning(source):
    assert assemble(source).warnings == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("9 STO 0 KRCL 0 STOP", "R0 counts down first"),
        ("RCL 1 8 + STO 5 CX KSTO 5 STOP", "R5 counts up first"),
        (".reg a1 = 1\n.reg b1 = 1\nSTOP", "a1 and b1 are both R1"),
        (nested_calls(6), "more than five deep"),
    ],
)
def test_a_misused_register_or_a_deep_call_gets_one_warning(source, message):
    (warning,) = assemble(source).warnings
    assert message in warning.message


@pytest.mark.parametrize(
    "source",
    [
        "9 STO 7 KRCL 7 STOP",
        "RCL 2 1 + STO 0 KRCL 0 STOP",
        "9 STO 4\nagain: KSTO 4 L0 again STOP",
        "9 STO 0 KRCL 0 STOP ; allow pointer",
        ".reg a1 = 1\n.reg b1 = 1 ; allow shared\nSTOP",
        nested_calls(5),
        "top: STOP GSB top STOP",
    ],
)
def test_sound_or_allowed_registers_and_calls_get_no_warning(source):
    assert assemble(source).warnings == []


@pytest.mark.parametrize("loop", ["add: SIN STOP GTO add", "SIN STOP GTO 04"])
def test_an_entry_that_loops_to_itself_needs_a_label_that_no_jump_names(loop):
    first_entry = "top: CX STOP GTO top\n"
    (warning,) = assemble(first_entry + loop).warnings
    assert "a label that no jump names" in warning.hint
    assert assemble(f"{first_entry}entry:\n{loop}").warnings == []


@pytest.mark.parametrize(
    ("loop", "message"),
    [
        ("RANDOM 6 * 1 + INT STOP GTO loop", "the same few numbers"),
        ("2 * STOP ENTER GTO loop", "typed just before RS"),
        ("SIN JZ loop", "runs off its end"),
    ],
)
def test_the_code_of_an_entry_with_two_labels_is_checked(loop, message):
    (warning,) = assemble(f"top: CX STOP GTO top\nentry:\nloop: {loop}").warnings
    assert message in warning.message
