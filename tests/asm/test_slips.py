"""Warnings about text that assembles, but not into what its author meant."""

import pytest

from calcvm import assemble
from calcvm.formats.reader import read_text


def warnings_of(source):
    return [(warning.line, warning.message) for warning in assemble(source).warnings]


# A jump to an instruction's name.


@pytest.mark.parametrize("jump", ["JZ", "JNEG", "GSB", "L0", "x=0"])
@pytest.mark.parametrize(
    ("name", "address"),
    [("stop", 0x50), ("error", 0x27), ("add", 0x10), ("sub", 0x11), ("MAX", 0x36), ("С/П", 0x50)],
)
def test_a_jump_to_an_instructions_name_is_warned_and_keeps_its_bytes(jump, name, address):
    program = assemble(f"{jump} {name} STOP")
    (warning,) = program.warnings
    assert warning.message == f"'{name}' is no label, so it is read as the address {address:02X}"
    assert program.code[1] == address


@pytest.mark.parametrize(("source", "address"), [("JZ e STOP", 0x0E), ("GTO b", 0x0B)])
def test_a_jump_to_a_lone_letter_is_warned_once_and_keeps_its_bytes(source, address):
    program = assemble(source)
    (warning,) = program.warnings
    assert warning.hint == "define the label, or add ; allow target"
    assert program.code[1] == address


@pytest.mark.parametrize("source", ["GTO stop", "JZ RCL 1 STOP", "JZ\nSIN STOP", "JZ + STOP"])
def test_a_jump_whose_address_was_forgotten_is_warned(source):
    (warning,) = assemble(source).warnings
    assert warning.hint.endswith("; allow target")


@pytest.mark.parametrize(
    "source",
    [
        "JZ stop SIN\nstop: STOP",
        "JZ Stop SIN\nSTOP: STOP",
        "JZ 03 SIN STOP",
        "JZ e SIN\nE: STOP",
        "JZ e STOP ; allow target",
        "JZ stop STOP ; allow target",
        f"JZ shared JNEG ; allow address\nshared: + {'NOP ' * 6} STOP",
    ],
)
def test_a_label_an_address_or_a_shared_step_is_not_warned(source):
    assert warnings_of(source) == []


@pytest.mark.parametrize(
    "listing",
    ["00. x=0\n01. +\n02. С/П", "Fx≠0\n+\nКНОП\nС/П", "Fx≠0; +; КНОП; С/П"],
)
def test_a_listing_may_print_an_address_as_an_instruction(listing):
    messages = [warning.message for warning in read_text(listing).warnings]
    assert [message for message in messages if "no label" in message] == []


# Code that a comment's sign cuts off.

NAMES = ".reg half = 2\n.const pegs = 5\ntop: STOP\n"


@pytest.mark.parametrize(
    ("line", "sign", "skipped"),
    [
        ("RCL 1 2 // STO 2", "//", "STO 2"),
        ("RCL 1 2 //STO half", "//", "STO half"),
        ("RCL 1 pegs // JZ top", "//", "JZ top"),
        ("RCL 1 RCL half // INT", "//", "INT"),
        ("RCL 1 2 // 1 + ; the middle", "//", "1 + ; the middle"),
        ("RCL 1 2 // 1 + INT", "//", "1 + INT"),
        ("RCL 1 // 2 STO 3", "//", "2 STO 3"),
        ("RCL 1 RCL 2 1 + // 1 +", "//", "1 +"),
        ("RCL 1 RCL 2 SQRT // 3 x STO 4", "//", "3 x STO 4"),
        ("ИП1 2 // П2", "//", "П2"),
        (".const few = pegs // 2", "//", "2"),
        (".set R1 = 100 // (pegs - 1)", "//", "(pegs - 1)"),
        ('.test "t"\n.for n = 1..3\n.expect X = 9 // n', "//", "n"),
        ("RCL 1; STO 2", ";", "STO 2"),
        ("RCL 1; STO half", ";", "STO half"),
        ("RCL 1 #2 +", "#", "2 +"),
    ],
)
def test_code_after_the_sign_of_a_comment_is_warned(line, sign, skipped):
    (warning,) = assemble(f"{NAMES}{line}\nlast: STOP").warnings
    assert warning.message == f"{sign} starts a comment, so '{skipped}' is skipped"


def test_a_bare_double_slash_after_a_divisor_is_warned():
    assert warnings_of("RCL 1 2 //\nSTOP") == [(1, "// starts a comment, and does not divide")]


@pytest.mark.parametrize(
    "line",
    [
        "RCL 1 2 / // half of it",
        "RCL 1 // the total",
        "RCL 1 // x",
        "RCL 1 // pegs",
        "RCL 1 // 07",
        "STO 1 // max",
        "STOP // stop",
        "RCL 1 + // x + y",
        "RCL 1 2 * // 2 * x",
        "RCL 1 RCL 2 + // x + 1",
        "RCL 1 1/x // 1 / x",
        "RCL 1 // 1 / x",
        "RCL 1 // x^2",
        "RCL 1 // 1 + x^2",
        "RCL 1 // sin x",
        "RCL 1 // 2 * pi",
        "RCL 1 // pi / 2",
        "RCL 1 // pegs - 1",
        "RCL 1 // sqrt 2",
        "RCL 1 SIN // 1 - cos",
        "RCL 1 2 * // RCL 1 * 2",
        "ИП1 2 × // 2 × х",
        "SIN //",
        "// RCL 1 STO 2",
        "RCL 1 ; STO 2",
        "RCL 1 # STO 2",
        "RCL 1 #2 of three",
        ".const few = 2 // 2 pegs",
        ".const few = 2 // at most",
    ],
)
def test_an_ordinary_comment_is_not_warned(line):
    assert warnings_of(f"{NAMES}{line}\nSTOP") == []


# Keys in a test, with no .press.

STRAY = "this line is inside a test, but is added to the program"


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ('x^2 STOP\n.test "t"\n5 RS\n.expect X = 25', [3]),
        ('x^2 STOP\n.test "t"\n\n5 RS\n\n.expect X = 25', [4]),
        ('x^2 STOP\n.test "t"\n.press 2 RS\n; again\n5 RS', [5]),
        ('x^2 STOP\n.test "t"\n5 STO 1\nRTN RS\n.test "u"\n.press RS', [3, 4]),
        ('.test "t"\n5 RS\n.expect X = 25', [2]),
        ('STOP\n.test "t"\n.set R1 = 3\n5 RS\n.expect X = 5', [4]),
        ('STOP\n.test "t"\n5 RS\n.const a = 5\n.expect X = a', [3]),
        ('STOP\n.test "t"\n\n5 RS', [4]),
        ('STOP\n.test "t"\n.angle deg\n\n5 RS', [5]),
        ('.test "t"\n5 RTN RS\n\nx^2 STOP', [2]),
    ],
)
def test_keys_in_a_test_without_press_are_warned(source, lines):
    assert [line for line, message in warnings_of(source) if message == STRAY] == lines


@pytest.mark.parametrize(
    "source",
    [
        '.test "t"\n.press 5 RS\n.expect X = 25\n\nx^2 STOP',
        '.test "t"\n.press 5 RS\n.expect X = 25\nx^2 STOP\n.test "u"\n.press RS',
        'GSB sq STOP\n.test "t"\n.press 5 RS\nsq: x^2\nRTN\n.test "u"\n.press RS',
        'x^2 STOP\n.test "t"\n.press 5 RS\n\nSIN STOP\n.test "u"\n.press RS',
        '.set R1 = 3\n.test "t"\n.expect R1 = 3\n\nx^2 STOP',
        'x^2 STOP\n.test "t"\n.press 5 RS\n.reg a1 = 1\nSTO a1 STOP',
        '.test "to do"\n\nsq: x^2 STOP',
        'x^2 STOP\n.test "t"\nSIN STOP ; allow test\n.expect X = 0',
    ],
)
def test_code_that_follows_a_test_is_not_warned(source):
    assert warnings_of(source) == []
