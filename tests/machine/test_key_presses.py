"""Lines of keys, and what the display shows after them."""

import random

import pytest

from calcvm import CalcError, Calculator, StepLimitError, assemble
from calcvm.asm.spelling import KEY_NAMES
from calcvm.repl.screen.indicator import seven_segments


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("5 В↑ 7 Cx 3 +", "8."),
        ("2 ENTER 2 x^y", "3.9999996"),
        ("-2,5", "-2.5"),
        ("-1e-3", "-1.       -03"),
        (".5", "0.5"),
        ("7 sto . cx rcl a", "7."),
        ("4 П5 Сx ИП5 F &radic;", "2."),
        ("0 F 7", "0."),
        ("0 1/x", "EГГ0Г"),
        ("F ПРГ БП A4 JZ 104", "-4 57 -4 04"),
    ],
)
def test_the_display_after_a_line_of_keys(calculator, keys, shown):
    calculator.press(keys)
    assert calculator.display.strip() == shown


@pytest.mark.parametrize("line", ["1 2 nonsense", "²", "٣", "STO F1", "5 \x1b[2J"])
def test_an_unknown_word_presses_nothing(calculator, line):
    before = calculator.state.copy()
    with pytest.raises(CalcError, match="is not a key") as error:
        calculator.press(line)
    assert calculator.state == before
    assert "\x1b" not in str(error.value)


def test_single_steps_build_a_number(calculator):
    calculator.load(bytes([1, 2, 3]))
    for shown in ("1.", "12.", "123."):
        calculator.press("GSB")
        assert calculator.display.strip() == shown


def test_the_second_error_is_explained(repl):
    repl.calc.load(assemble("x^2 x^2 NOP STOP"))
    out = repl("2e62 RS")
    assert "[ 3.ГГ0Г      ]\n3ГГ0Г: a number reached 1e200" in out
    assert repl.calc.error is True
    assert repl.calc.next_step == 24


def test_random_keys_and_bytes_raise_only_our_errors():
    rng = random.Random(61)
    for _ in range(400):
        calc = Calculator(rng.choice(["rad", "deg", "grad"]), seed=0, max_steps=200)
        calc.load(bytes(rng.randrange(rng.choice([0x40, 0x70, 256])) for _ in range(105)))
        for key in rng.choices([*KEY_NAMES, "RS", "RS", "NOT", "FRAC", "x^2"], k=60):
            try:
                calc.press(key)
            except StepLimitError:
                assert calc.state.running
            assert len(seven_segments(calc.display)[0]) == 12 * 4
