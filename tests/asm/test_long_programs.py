"""The warnings for a program that is still too long for its model, as squeeze reads it."""

import pytest
from helpers import DATA

from calcvm.formats.reader import read_text


def warnings_of(source):
    program = read_text(source, "long.calc", any_length=True)
    return [warning.message for warning in program.warnings]


def test_noughts_gets_no_warning():
    assert warnings_of((DATA / "checks/noughts.calc").read_text()) == []


@pytest.mark.parametrize("model", ["mk61", "b3-34"])
@pytest.mark.parametrize("padding", [92, 97, 98, 99, 100, 106, 107, 108, 150])
def test_a_label_past_the_end_of_memory_does_not_wrap_round(model, padding):
    source = f".model {model}\nGSB far SIN 123 {'NOP ' * padding} STOP\nfar: COS RTN"
    assert warnings_of(source) == []


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("JZ 123 456 STOP", "the middle of a number, at step 123"),
        ("JZ 121 STOP", "the address byte at step 121"),
        ("GTO 00 SIN STOP", "nothing leads to this code"),
        ("SIN", "runs off its end"),
    ],
)
def test_a_real_trap_past_the_end_of_memory_is_found(ending, message):
    (warning,) = warnings_of("NOP " * 120 + ending)
    assert message in warning


def test_an_address_still_wraps_round_in_a_program_that_fits():
    (warning,) = warnings_of("123 JZ B3 STOP")
    assert "the middle of a number, at step 01" in warning
