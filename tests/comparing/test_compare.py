import json
import math
import shlex
from pathlib import Path

import pytest
from helpers import FOLDER, inputs_for, reference_for

import calcvm
from calcvm.asm.numbers import values_of
from calcvm.asm.parser import parse_argument
from calcvm.comparing.inputs import Inputs


@pytest.fixture
def compare(cli):
    def run(source, body, values, *more):
        Path("p.calc").write_text(source)
        Path("ref.py").write_text(f"import math\ndef f(n):\n    {body}")
        return cli(
            "compare",
            "p.calc",
            "--with",
            "ref.py:f",
            "--keys",
            "{n} RTN RS",
            "--for",
            f"n={values}",
            *more,
        )

    return run


@pytest.mark.parametrize(
    ("name", "cases"), [("easter", 200), ("weekday", 2000), ("collatz", 200), ("change", 1000)]
)
def test_the_four_programs_match_their_references(cli, name, cases):
    words = [*reference_for(name), *inputs_for(name), "--model", "draft", "--cases", 2000, "--json"]
    status, out, _ = cli("compare", FOLDER / f"{name}.calc", *words)
    result = json.loads(out)
    assert (status, result["cases"], result["mismatches"]) == (0, cases, 0)
    assert result["exhaustive"] == (name != "weekday")


@pytest.mark.parametrize("reference", [reference_for("easter"), ["--with", FOLDER / "easter.calc"]])
def test_one_wrong_number_is_caught_and_reproduced(cli, reference):
    Path("wrong.calc").write_text((FOLDER / "easter.calc").read_text().replace("28", "29"))
    words = ["compare", "wrong.calc", *reference, *inputs_for("easter"), "--model", "draft"]
    status, out, _ = cli(*words)
    assert (status, "year = 1954\nreference     18.04\ncalculator    25.04" in out) == (1, True)
    mismatch = json.loads(cli(*words, "--json").out)["mismatch"]
    assert (mismatch["inputs"], mismatch["expected"], mismatch["got"]) == (
        {"year": 1954},
        18.04,
        25.04,
    )
    assert cli(*shlex.split(mismatch["reproduce"])[1:]).out.strip() == "25.04"


@pytest.mark.parametrize(
    ("source", "body", "values", "mismatch"),
    [
        ("1/x STOP", "return 1 / n", "0,2,-4,0.5", None),
        ("SQRT x^2 STOP", "return math.sqrt(n) ** 2", "-1,0,4", None),
        ("10^x STOP", "return 10 ** n", "97..101", None),
        ("1/x STOP", "return 1 / n if n else 0", "-2..2", (0, 0, "ЕГГОГ")),
        ("STOP", "return n // (n != 0)", "-2..2", (0, "ЕГГОГ", 0)),
        ("top: JZ top STOP", "return n", "-2..2", (0, 0, "no stop")),
        ("STOP", "return min(n, 54320)", "0..99999999", (54321, 54320, 54321)),
        ("STOP", "return max(n, -0.25)", "-1.0..1.0", (-1, -0.25, -1)),
    ],
)
def test_errors_hangs_and_the_simplest_mismatch(compare, source, body, values, mismatch):
    status, out, _ = compare(source, body, values, "--cases", 300, "--json")
    found = json.loads(out).get("mismatch")
    assert (found and (found["inputs"]["n"], found["expected"], found["got"])) == mismatch
    assert status == (1 if mismatch else 0)


def test_within_gives_the_largest_error(compare):
    words = [
        "SIN STOP",
        "return math.sin(math.radians(n))",
        "0,30,90",
        "--angle",
        "deg",
        "--within",
    ]
    status, out, _ = compare(*words, "1e-7")
    assert (status, "largest error 2e-08, at n = 30" in out) == (0, True)
    assert [compare(*words, within).status for within in ("1e-8", "0.0001%", "much")] == [1, 0, 2]


def test_several_registers_and_what_no_case_reached(compare):
    source = "STO 1 JNEG minus x^2 STOP\nminus: CX STOP"
    status, out, _ = compare(source, "print(n); return n * n, n", "0..9", "--read", "X,R1")
    assert (status, out.startswith("program")) == (0, True)
    assert "branch never jumps: step 01" in out
    assert "not reached: step 05 (minus, p.calc:2) to step 06" in out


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
    assert (status, out, message in err) == (2, "", True), err


def test_a_sample_starts_with_the_awkward_values_and_repeats_nothing():
    inputs = Inputs(
        "{a} {b}",
        dict(values_of(parse_argument(text, "values", "")) for text in ("a=-5..300", "b=2,3,5.5")),
    )
    cases = list(inputs.cases(900, seed=1))
    assert len(set(cases)) == 900
    assert {a for a, _ in cases[:45]} >= {-5, 300, 0, 1, -1, 9, 10, 99, 100}
    assert cases == list(inputs.cases(900, seed=1)) != list(inputs.cases(900, seed=2))


def test_from_python():
    square = calcvm.assemble("x^2 + STOP")
    keys = "{a} ENTER {b} RTN RS"
    assert (
        calcvm.compare(
            square, lambda a, b: a + b * b, keys, a=range(9), b=(n / 2 for n in range(5))
        ).cases
        == 45
    )
    with pytest.raises(AssertionError, match="a = 0, b = 3"):
        calcvm.compare(square, lambda a, b: a + 2 * b, keys, a=range(9), b=[2, 3])
    calcvm.compare("circle", lambda r: math.pi * r * r, "{r} RTN RS", within="0.001%", r=[0.1, 7])
