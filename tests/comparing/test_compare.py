"""`calcvm compare` on fixed lines of keys: matches, mismatches, tolerances and bad input."""

import json
from pathlib import Path

import pytest
from helpers import FOLDER, arguments_of, inputs_for, reference_for


@pytest.fixture
def compare(cli):
    """A function that compares a program's source with a reference f(n) that has this body."""

    def run(source, body, values, *more):
        Path("p.calc").write_text(source)
        Path("ref.py").write_text(f"import math\ndef f(n):\n    {body}")
        inputs = ["--keys", "{n} RTN RS", "--for", f"n={values}"]
        return cli("compare", "p.calc", "--with", "ref.py:f", *inputs, *more)

    return run


@pytest.mark.parametrize(
    ("name", "cases"), [("easter", 200), ("weekday", 2000), ("collatz", 200), ("change", 1000)]
)
def test_the_four_programs_match_their_references(cli, name, cases):
    words = [*reference_for(name), *inputs_for(name), "--model", "draft", "--cases", 2000, "--json"]
    status, out, _ = cli("compare", FOLDER / f"{name}.calc", *words)
    result = json.loads(out)
    assert status == 0
    assert result["cases"] == cases
    assert result["mismatches"] == 0
    assert result["exhaustive"] == (name != "weekday")


@pytest.mark.parametrize("reference", [reference_for("easter"), ["--with", FOLDER / "easter.calc"]])
def test_one_wrong_number_is_caught_and_reproduced(cli, reference):
    Path("wrong.calc").write_text((FOLDER / "easter.calc").read_text().replace("28", "29"))
    words = ["compare", "wrong.calc", *reference, *inputs_for("easter"), "--model", "draft"]
    status, out, _ = cli(*words)
    assert status == 1
    assert "year = 1954\nreference     18.04\ncalculator    25.04" in out
    mismatch = json.loads(cli(*words, "--json").out)["mismatch"]
    assert mismatch["inputs"] == {"year": 1954}
    assert mismatch["expected"] == 18.04
    assert mismatch["got"] == 25.04
    assert cli(*arguments_of(mismatch["reproduce"])).out.strip() == "25.04"


@pytest.mark.parametrize(
    ("source", "body", "values"),
    [
        ("1/x STOP", "return 1 / n", "0,2,-4,0.5"),
        ("SQRT x^2 STOP", "return math.sqrt(n) ** 2", "-1,0,4"),
        ("10^x STOP", "return 10 ** n", "97..101"),
    ],
)
def test_an_error_that_the_reference_expects_is_no_mismatch(compare, source, body, values):
    status, out, _ = compare(source, body, values, "--cases", 300, "--json")
    assert "mismatch" not in json.loads(out)
    assert status == 0


@pytest.mark.parametrize(
    ("source", "body", "values", "n", "expected", "got"),
    [
        ("1/x STOP", "return 1 / n if n else 0", "-2..2", 0, 0, "ЕГГОГ"),
        ("STOP", "return n // (n != 0)", "-2..2", 0, "ЕГГОГ", 0),
        ("top: JZ top STOP", "return n", "-2..2", 0, 0, "no stop"),
        ("STOP", "return min(n, 54320)", "0..99999999", 54321, 54320, 54321),
        ("STOP", "return max(n, -0.25)", "-1.0..1.0", -1, -0.25, -1),
    ],
)
def test_the_simplest_mismatch_is_reported(compare, source, body, values, n, expected, got):
    status, out, _ = compare(source, body, values, "--cases", 300, "--json")
    mismatch = json.loads(out)["mismatch"]
    assert mismatch["inputs"] == {"n": n}
    assert mismatch["expected"] == expected
    assert mismatch["got"] == got
    assert status == 1


def test_within_gives_the_largest_error(compare):
    def compare_sine(within):
        body = "return math.sin(math.radians(n))"
        return compare("SIN STOP", body, "0,30,90", "--angle", "deg", "--within", within)

    status, out, _ = compare_sine("1e-7")
    assert status == 0
    assert "largest error 2e-08, at n = 30" in out
    assert compare_sine("1e-8").status == 1
    assert compare_sine("0.0001%").status == 0
    assert compare_sine("much").status == 2


def test_an_answer_inside_either_tolerance_passes(cli):
    Path("four.calc").write_text("ENTER 4 + STOP")
    Path("same.py").write_text("def same(n): return n")
    words = ["compare", "four.calc", "--with", "same.py:same", "--keys", "{n} RTN RS", "--for"]
    assert cli(*words, "n=0,100", "--within", "5%").status == 1
    assert cli(*words, "n=0,100", "--within", "5%", "--within", "4").status == 0
    assert cli(*words, "n=0,100", "--within", "5%", "--within", "3").status == 1
    assert cli(*words, "n=0,100", "--within", "5", "--within", "4").status == 2


def test_a_repeated_read_option_is_warned_of(compare):
    run = compare("STOP", "return n", "1", "--read", "Y", "--read", "X")
    assert "--read is given twice" in run.err


def test_several_registers_and_what_no_case_reached(compare):
    source = "STO 1 JNEG minus x^2 STOP\nminus: CX STOP"
    status, out, _ = compare(source, "print(n); return n * n, n", "0..9", "--read", "X,R1")
    assert status == 0
    assert out.startswith("program")  # what the reference prints is not in it
    assert "branch never jumps: step 01" in out
    assert "not reached: step 05 (minus, p.calc:2) to step 06" in out


def test_a_function_sees_only_the_last_stop_and_the_report_says_so(cli):
    Path("a.calc").write_text("1/x NOP STOP CX 5 STOP")
    Path("five.py").write_text("def five(n): return 5")
    words = ["--with", "five.py:five", "--keys", "{n} RTN RS GTO 03 RS", "--for", "n=0..3"]
    status, out, _ = cli("compare", "a.calc", *words)
    assert status == 0
    assert "only the last stop" in out
    assert "ЕГГОГ shows at an earlier stop of 0 RTN RS" in out


@pytest.mark.parametrize(
    ("body", "values", "message"),
    [
        ("return {}[n]", "1..2", "f(n = 1) raised KeyError"),
        ("raise SystemExit(0)", "1..2", "raised SystemExit"),
        ("return None", "1..2", "f(n = 1) returned 'None', not 1 number"),
        ("return math.nan", "1..2", "returned 'nan'"),
        ("return 1, 2", "1..2", "returned '(1, 2)'"),
        ("return (", "1..2", "ref.py raised SyntaxError"),
        ("pass\ndel f", "1..2", "has no function 'f'"),
        ("return n", "9..1", "is empty"),
        ("return n", "1..", "cannot read"),
        ("return n", "1.23456789", "more than eight digits"),
    ],
)
def test_bad_input_is_named(compare, body, values, message):
    status, out, err = compare("STOP", body, values)
    assert status == 2
    assert out == ""
    assert message in err
