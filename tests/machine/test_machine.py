import random
from decimal import Decimal

import pytest
from helpers import DATA, calculator_for, cases

from calcvm import CalcError, Calculator, StepLimitError, assemble
from calcvm.asm.spelling import KEY_NAMES
from calcvm.machine import arithmetic, hexdigits
from calcvm.machine.number import NEGATIVE, pack
from calcvm.repl.screen.indicator import seven_segments

# Both causes come from a number whose first digit is F, which corrupts the device's registers.
KNOWN_MISSES = {
    "a leading F is pushed up the stack": ["2 . K CX K 8 EE 1 K 7 ENTER 3 CHS /"],
    "a pointer has a leading F": [
        "8 . 0 5 0 7 5 8 4 K CX K 8 STO 4 K RCL 4",
        "2 . 0 8 1 3 1 1 6 K CX K 8 STO CHS K RCL CHS",
        "4 . 0 1 9 2 8 4 2 K CX K 8 EE 7 STO 6 K RCL 6",
        "4 . 9 5 9 ENTER 8 . 7 8 2 0 2 3 K CHS K 8 EE 8 STO CX K RCL CX",
    ],
}
# No rule is known for these, or for the ЕГГОГ of the last.
UNEXPLAINED = [
    "K GSB 4",
    "K * EE 7",
    "RS",
    "1 EE 6 0 RS EE",
    "1 . 5 EE 6 0 ENTER RS",  # the tangent and its inverse
    "3 EE 7 5 CHS STO 1 2 EE 8 6 ENTER RS",
]


@pytest.mark.parametrize("family", sorted(path.stem for path in DATA.glob("cases/*")))
def test_recorded_cases(family):
    misses = {}
    for case in cases(family):
        calc = calculator_for(case)
        calc.press(case["keys"])
        found = {
            key: (got, case[key])
            for key, got in calc.as_dict().items()
            if case.get(key, got) != got
        }
        if found:
            misses[case["keys"]] = found
    known = [keys for group in KNOWN_MISSES.values() for keys in group if family == "quirk-hex"]
    known += UNEXPLAINED if family == "quirk-unexplained" else []
    assert sorted(misses) == sorted(known), misses


def test_every_case_is_read():
    assert len(list(cases())) == 7412


@pytest.mark.parametrize(
    ("quick", "by_digits"),
    [
        (arithmetic.add, hexdigits.add_digits),
        (arithmetic.multiply, hexdigits.multiply_digits),
        (arithmetic.divide, hexdigits.divide_digits),
    ],
)
def test_the_digit_adder_agrees_on_decimal_numbers(quick, by_digits):
    chance = random.Random(1)

    def number():
        digits = chance.choice("159") + "".join(chance.choices("004599137", k=7))
        return pack(chance.choice([0, NEGATIVE]), int(digits), chance.randint(-6, 6))

    for y, x in [(number(), number()) for _ in range(2000)]:
        assert quick(y, x) == by_digits(y, x)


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
def test_keys(calculator, keys, shown):
    calculator.press(keys)
    assert calculator.display.strip() == shown


@pytest.mark.parametrize("line", ["1 2 nonsense", "²", "٣", "STO F1", "5 \x1b[2J"])
def test_an_unknown_word_presses_nothing(calculator, line):
    before = calculator.state.copy()
    with pytest.raises(CalcError, match="is not a key") as error:
        calculator.press(line)
    assert calculator.state == before
    assert "\x1b" not in str(error.value)


def test_the_python_interface():
    calc = Calculator(angle="rad", seed=1)
    calc.load(assemble("STO 0  RCL 0  *  STOP"))
    calc.angle = "deg"
    calc.press("12 RTN RS")
    assert calc.display == " 144.        "
    assert calc["X"] == Decimal(144)
    state = {"X": "1.4400000e+02", "X1": "1.2000000e+01", "R0": "1.2000000e+01"}
    rest = {"display": calc.display, "pc": "04", "memory": "40 60 12 50", "steps": 4}
    assert calc.as_dict() == {"state": state, **rest}


def test_single_steps_build_a_number(calculator):
    calculator.load(bytes([1, 2, 3]))
    for shown in ("1.", "12.", "123."):
        calculator.press("GSB")
        assert calculator.display.strip() == shown


def test_loading_in_program_mode_leaves_a_sound_state(calculator):
    calculator.press("7 F EE 1 2 GTO 3")
    calculator.load(assemble("2 * STOP"))
    calculator.press("RS")
    assert calculator.display.strip() == "14."
    assert calculator.as_dict()["memory"] == "02 12 50"


def test_a_run_over_budget_resumes_with_the_keys_left(calculator):
    calculator.load(assemble("loop: 1 + L0 loop STOP"))
    with pytest.raises(StepLimitError):
        calculator.press("100 STO 0 RTN RS 2 *", max_steps=50)
    assert calculator.state.steps == 50
    calculator.resume()
    assert calculator["X"] == 400


def test_the_angle_switch_moves_between_stops(calculator):
    calculator.load(assemble("1 ACOS STOP CX ACOS STOP"))
    calculator.press("RS")
    calculator.angle = "grad"
    calculator.press("RS")
    assert calculator["X"] == 100


def test_the_random_key_follows_its_seed():
    def draws(seed):
        calc = Calculator(seed=seed)
        return [calc.press("RANDOM") or calc["X"] for _ in range(500)]

    assert draws(1) == draws(1) != draws(2)
    assert len(set(draws(1))) == 500
    assert all(0 < value < 1 for value in draws(1))


def test_random_keys_and_bytes_raise_only_our_errors():
    chance = random.Random(61)
    for _ in range(400):
        calc = Calculator(chance.choice(["rad", "deg", "grad"]), seed=0, max_steps=200)
        calc.load(bytes(chance.randrange(chance.choice([0x40, 0x70, 256])) for _ in range(105)))
        for key in chance.choices([*KEY_NAMES, "RS", "RS", "NOT", "FRAC", "x^2"], k=60):
            try:
                calc.press(key)
            except StepLimitError:
                assert calc.state.running
            assert len(seven_segments(calc.display)[0]) == 12 * 4
