"""The `.test` blocks of a source file: expectations, arithmetic and coverage."""

from pathlib import Path

import pytest
from helpers import SAMPLES

from calcvm import SourceError, assemble, read_program
from calcvm.files import bundled_programs
from calcvm.workbench.testing import run_test

DIGIT_SUM = bundled_programs()["digit-sum"].read_text("utf-8")


def test_the_digit_sum_example_has_the_bytes_of_the_listings():
    assert assemble(DIGIT_SUM).code == read_program(SAMPLES / "digit-sum.grid.txt").code


@pytest.mark.parametrize(
    ("lines", "failure"),
    [
        (".expect X = 0.5 within 0.0000001", None),
        (".expect X = 0.5", "expected X = 0.5, got 0.50000002"),
        (".expect X = 0.6 +- 0.01", "expected X = 0.6 within 0.01, got 0.50000002"),
        (".expect angle = 30\n.expect R1 >= 30\n.expect x1 != 0", None),
        (".expect angle < 30", "expected angle (R1) < 30, got 30"),
        ('.expect display = "5.0000002-01"\n.expect Y = "0.0000000e+00"', None),
        ('.expect display = "5."', 'expected display = "5.", got "5.0000002-01"'),
        (".expect steps <= 3", None),
        (".expect steps < 3", "expected steps < 3, got 3"),
        (".expect ЕГГОГ", "expected ЕГГОГ, got 5.0000002-01"),
        (".press 0 1/x", "the test ends in ЕГГОГ"),
        (".for n = 1..9\n.press {n} ENTER\n.expect Y = n", None),
        (".for n = 1..9\n.press {n} ENTER\n.expect Y < 7", "expected Y < 7, got 7"),
        (".press spin\n.expect X = 3", None),
        (".press 0 1/x\n.expect X = 0", "expected X = 0, got ЕГГОГ"),
        (".press 0 1/x\n.expect error\n.expect X = 0", None),
        (".limit 50\n.press RS", "the program did not stop within 50 instructions"),
        (".press RS", "the program did not stop within 100,000 instructions"),
        (".seed 4\n.press RANDOM\n.seed 4\n.press ENTER RANDOM -\n.expect X = 0", None),
    ],
)
def test_each_kind_of_expectation_passes_or_says_what_it_got(lines, failure):
    source = (
        '.reg angle = 1\nSTO angle SIN STOP\nspin: GTO spin\n.test "t"\n.angle deg\n.press 30 RS\n'
    )
    program = assemble(source + lines)
    diagnostic = run_test(program, program.tests[0], observers=[])
    message = diagnostic.message.split(";")[0] if diagnostic else None
    assert message == failure


def test_coverage_names_steps_and_branches(cli):
    Path("zero.calc").write_text(DIGIT_SUM.split(".test")[0] + '.test "0"\n.press 0 RS', "utf-8")
    out = cli("test", "zero.calc").out
    assert "branch always jumps: step 04 (next+1, zero.calc:7)" in out
    assert "not reached: step 06 (next+3, zero.calc:8) to step 20" in out
    assert "every step and branch was reached" in cli("test", "digit-sum").out


def test_arithmetic_in_constants_presets_and_expectations(cli):
    Path("sum.calc").write_text(
        ".const last = pegs - 1\n.const pegs = 5\n.reg half = 1\n.set half = -pegs / 2 ; exact\n"
        "STO 0 last ENTER 3 - RCL 0 + RCL 0 * 2 / STOP\n"
        '.test "sum"\n.for n = 1..9\n.press {n} RTN RS\n.expect X = n * (n + 1) / 2\n'
        ".expect half = 1 - 3,5 +- 0.1\n.expect X >= -(n)"
    )
    assert cli("test", "sum.calc").out.endswith("1 passed, 0 failed\n")
    assert assemble(".const a = -007\n.const b = 1 / 3\na b").code.hex()[:14] == "0000070b030a03"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (".const a = b + 1\n.const b = a", "made from itself"),
        (".const a = 1 / (2 - 2)", "divides by zero"),
        (".set R1 = 1e99 * 10", "does not fit"),
        ('.test "t"\n.expect X = m + 1', "'m' is not a number"),
        (".const a = (1", "cannot read this .const"),
        (".const a = " + "-(" * 5000 + "1" + ")" * 5000, "cannot read this .const"),
    ],
    ids=range(6),
)
def test_bad_arithmetic_is_named(source, message):
    with pytest.raises(SourceError, match=message):
        assemble(source + "\nSTOP")
