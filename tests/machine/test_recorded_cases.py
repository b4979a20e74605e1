"""The machine against the cases that were recorded on a simulation of the device."""

import pytest
from helpers import DATA, calculator_for, cases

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
    "RS",
    "1 EE 6 0 RS EE",
    "1 . 5 EE 6 0 ENTER RS",  # the tangent and its inverse
]
# For each family, the keys of the cases in which calcvm differs from the device.
KNOWN_MISSES = {
    "quirk-hex": LEADING_F_PUSHED_UP_THE_STACK + POINTER_WITH_A_LEADING_F,
    "quirk-unexplained": UNEXPLAINED,
}


def differences_from(case):
    """Play a case, and return (actual, recorded) for each recorded field that differs."""
    calc = calculator_for(case)
    calc.press(case["keys"])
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
    assert len(list(cases())) == 7912
