"""The machine against the cases that were recorded on a simulation of the device."""

import pytest
from helpers import DATA, calculator_for, cases

from calcvm.calculator import press_quietly

# Both causes come from a number whose first digit is F, which corrupts the device's registers.
LEADING_F_PUSHED_UP_THE_STACK = ["2 . K CX K 8 EE 1 K 7 ENTER 3 CHS /"]
POINTER_WITH_A_LEADING_F = [
    "8 . 0 5 0 7 5 8 4 K CX K 8 STO 4 K RCL 4",
    "2 . 0 8 1 3 1 1 6 K CX K 8 STO CHS K RCL CHS",
    "4 . 0 1 9 2 8 4 2 K CX K 8 EE 7 STO 6 K RCL 6",
    "4 . 9 5 9 ENTER 8 . 7 8 2 0 2 3 K CHS K 8 EE 8 STO CX K RCL CX",
]
# No rule is known for these.
UNEXPLAINED = [
    "K GSB 4",
    "K * EE 7",
    "1 EE 6 0 RS EE",
    "1 . 5 EE 6 0 ENTER RS",  # the tangent and its inverse
]
# 10^x has no known rule if the whole part is A-F, or if the fraction comes out above 1.
TEN_TO_THE_HEX = [
    "1 0 7 6 0 6 2 K CX STO 1 RS",
    "1 1 9 6 6 3 8 5 K CX STO 1 RS",
    "1 5 1 1 9 6 6 7 K CX STO 1 RS",
    "8 8 8 8 8 8 9 ENTER 1 9 4 6 6 2 4 5 K EE STO 1 RS",
    "8 9 8 0 8 0 8 8 ENTER 1 2 6 7 2 0 9 4 K CHS K 8 EE 2 ENTER STO 1 RS",
]
# For each family, the keys of the cases in which calcvm differs from the device.
KNOWN_MISSES = {
    "hex-functions": TEN_TO_THE_HEX,
    "quirk-hex": LEADING_F_PUSHED_UP_THE_STACK + POINTER_WITH_A_LEADING_F,
    "quirk-unexplained": UNEXPLAINED,
}


def differences_from(case):
    """Play a case, and return (actual, recorded) for each recorded field that differs."""
    calc = calculator_for(case)
    press_quietly(calc, case["keys"])
    return {
        field: (actual, case[field])
        for field, actual in calc.as_dict().items()
        if field in case and case[field] != actual
    }


@pytest.mark.parametrize("family", sorted(path.stem for path in DATA.glob("cases/*")))
def test_only_the_known_cases_differ(family):
    misses = {}
    for case in cases(family):
        if differences := differences_from(case):
            misses[case["keys"]] = differences
    assert sorted(misses) == sorted(KNOWN_MISSES.get(family, [])), misses


def test_every_case_is_read():
    assert len(list(cases())) == 8012
