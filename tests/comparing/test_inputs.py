"""The cases that a comparison makes from its inputs, and how they are typed."""

import json
from decimal import Decimal

import pytest

import calcvm
from calcvm import assemble
from calcvm.comparing.inputs import Inputs


def test_a_sample_starts_with_the_edge_values_and_repeats_nothing():
    inputs = Inputs("{a} {b}", {"a": range(-5, 301), "b": [2, 3, Decimal("5.5")]})
    cases = list(inputs.cases(900, seed=1))
    assert len(set(cases)) == 900
    assert {a for a, _ in cases[:45]} >= {-5, 300, 0, 1, -1, 9, 10, 99, 100}
    assert list(inputs.cases(900, seed=1)) == cases
    assert list(inputs.cases(900, seed=2)) != cases


@pytest.mark.parametrize(
    ("values", "count"), [("1.0..1.0000001", 2), ("9.999999..10.00001", 21), ("-1e-99..1.0e-99", 3)]
)
def test_an_interval_counts_each_number_once(cli, values, count):
    words = ["--with", "circle", "--keys", "{x} RTN RS", "--for", f"x={values}", "--json"]
    result = json.loads(cli("compare", "circle", *words).out)
    assert result["cases"] == count
    assert result["exhaustive"] is True


def test_a_field_inside_a_word_is_typed_as_the_word():
    assert calcvm.compare(assemble("STOP"), lambda n: -n - 0.5, "-{n}.5 RS", n=range(9)).cases == 9
