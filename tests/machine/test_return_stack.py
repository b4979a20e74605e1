"""The return stack's quirks: 3ГГ0Г fills it, and a call can fail when it is full."""

import pytest

from calcvm import Calculator, assemble

FULL_OF_HIGH_ADDRESSES = 0xF1F1F1F1F1


def test_the_second_error_spells_the_address_and_the_returns(calculator):
    calculator.load(assemble("x^2 x^2 * STOP"))
    calculator.press("1.5241576 EE 34 ENTER 1 EE 50 RS")
    assert calculator.state.pc == 0x23
    assert list(calculator.state.returns.to_bytes(5, "little")) == [0x40, 0x15, 0x24, 0x15, 0x76]


def test_keys_can_load_the_return_stack(calculator):
    calculator.load(assemble("RTN RTN" + " NOP" * 49 + " 7 STOP"))
    calculator.press("1.5 EE 55 x^2 x^2")  # 5.0625e220 gives the returns 00, 50, 62, 50, 00
    calculator.press("CX RTN RS")
    assert calculator["X"] == 7


@pytest.mark.parametrize(
    ("number", "shown"), [("123.4", " 3ГГ.0Г      "), ("-1234567", " 3ГГ0Г  .    ")]
)
def test_the_second_error_keeps_the_point_and_drops_the_sign(calculator, number, shown):
    calculator.load(assemble("SWAP x^2 x^2 * STOP"))
    calculator.press(f"1 EE 55 ENTER {number} RS")
    assert calculator.display == shown


@pytest.mark.parametrize(("model", "shown"), [("mk61", 4), ("draft", 9)])
def test_a_call_that_drops_a_high_address_runs_its_address_byte_except_in_a_draft(model, shown):
    calc = Calculator(model=model)
    calc.load(bytes.fromhex("53 04 50 54 09 50"))  # GSB 04, STOP, NOP, 9, STOP
    calc.state.returns = FULL_OF_HIGH_ADDRESSES
    calc.press("RS")
    assert calc["X"] == shown
