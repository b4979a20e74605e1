"""`calcvm.compare`, and what the answers of a reference in Python mean."""

import math

import pytest

import calcvm
from calcvm import CalcError, assemble

ADD_SQUARE = assemble("x^2 + STOP")
TWO_INPUTS = "{a} ENTER {b} RTN RS"


def test_values_may_be_any_iterable():
    halves = (n / 2 for n in range(5))
    findings = calcvm.compare(ADD_SQUARE, lambda a, b: a + b * b, TWO_INPUTS, a=range(9), b=halves)
    assert findings.cases == 45


def test_a_mismatch_fails_the_test_and_names_its_inputs():
    with pytest.raises(AssertionError, match="a = 0, b = 3"):
        calcvm.compare(ADD_SQUARE, lambda a, b: a + 2 * b, TWO_INPUTS, a=range(9), b=[2, 3])


def test_a_bundled_program_passes_within_a_tolerance():
    calcvm.compare("circle", lambda r: math.pi * r * r, "{r} RTN RS", within="0.001%", r=[0.1, 7])


@pytest.mark.parametrize("answer", [math.inf, -math.inf, 10**5000, (1, 10**5000)], ids=range(4))
def test_what_is_too_large_means_an_error(answer):
    with pytest.warns(UserWarning, match="expected at every stop"):
        assert calcvm.compare(assemble("CX 1/x STOP"), lambda: answer, "RS").cases == 1


@pytest.mark.parametrize("error", [GeneratorExit(), KeyError(10**5000)], ids=range(2))
def test_whatever_a_reference_raises_is_named(error):
    def raising():
        raise error

    with pytest.raises(CalcError, match=f"raised {type(error).__name__}"):
        calcvm.compare("circle", raising, "RS")


def test_the_angle_switch_is_an_option():
    sine = assemble("SIN STOP")
    calcvm.compare(sine, lambda: 1, "90 RTN RS", angle="deg")
    with pytest.raises(AssertionError, match="--angle grad --keys"):
        calcvm.compare(sine, lambda: 1, "90 RTN RS", angle="grad")


def test_an_unknown_angle_is_refused():
    with pytest.raises(CalcError, match="degs"):
        calcvm.compare("circle", lambda: 1, "RS", angle="degs")


@pytest.mark.parametrize("name", ["again", "angle", "seed"])
def test_an_option_that_the_keys_name_is_an_input(name):
    findings = calcvm.compare(
        assemble("STOP"), lambda **inputs: inputs[name], f"{{{name}}} RS", **{name: range(3)}
    )
    assert findings.cases == 3


@pytest.mark.parametrize("read", ["", []])
def test_a_comparison_of_no_register_is_refused(read):
    with pytest.raises(CalcError, match="no register is named"):
        calcvm.compare(ADD_SQUARE, assemble("STOP"), "{n} RTN RS", n=range(2, 9), read=read)


def test_tolerances_may_be_any_iterable():
    within = {1e-6, "0.001%"}
    findings = calcvm.compare(
        "circle", lambda r: math.pi * r * r, "{r} RTN RS", within=within, r=[7]
    )
    assert findings.cases == 1


def test_a_range_too_long_to_count_is_refused():
    with pytest.raises(CalcError, match="range of n is too long"):
        calcvm.compare(ADD_SQUARE, lambda n: n * n, "{n} RTN RS", n=range(10**20))


def test_a_reference_with_an_impossible_name_is_refused(cli):
    run = cli("compare", "circle", "--with", "a" * 300 + ".py:f", "--keys", "1 RTN RS")
    assert run.status == 2
    assert "cannot read" in run.err


@pytest.mark.parametrize(("program", "keys"), [("circle", 5), ("circle", b"RS"), (None, "{n} RS")])
def test_keys_or_a_program_of_the_wrong_type_raise_both_kinds_of_error(program, keys):
    with pytest.raises(CalcError) as caught:
        calcvm.compare(program, abs, keys, n=[1])
    assert isinstance(caught.value, TypeError)
