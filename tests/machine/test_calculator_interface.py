"""The Python interface: loading, running, registers, and the errors that it raises."""

from decimal import Decimal

import pytest

from calcvm import CalcError, Calculator, StepLimitError, assemble, read_program


def test_a_run_can_be_read_from_the_display_the_registers_and_a_dict():
    calc = Calculator(angle="rad", seed=1)
    calc.load(assemble("STO 0  RCL 0  *  STOP"))
    calc.angle = "deg"
    calc.press("12 RTN RS")
    assert calc.display == " 144.        "
    assert calc["X"] == Decimal(144)
    assert calc.as_dict() == {
        "display": calc.display,
        "pc": "04",
        "state": {"X": "1.4400000e+02", "X1": "1.2000000e+01", "R0": "1.2000000e+01"},
        "memory": "40 60 12 50",
        "steps": 4,
    }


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


def test_registers_are_assigned_from_python(calculator):
    calculator["R1"] = 2 / 3
    calculator["X"] = -5
    calculator["R2"] = "8.CE00000e+00"
    assert calculator["R1"] == Decimal("0.66666667")
    assert calculator.display.strip() == "-5."
    assert calculator.as_dict()["state"]["R2"] == "8.CE00000e+00"


def test_registers_are_assigned_at_the_prompt(repl):
    assert repl("load digit-sum", "set sum = done").endswith("sum (RA) = 21")
    assert "from the keyboard" in repl('set R1 = "8.CE00000e+00"', "who 1")


@pytest.mark.parametrize(
    "call",
    [
        lambda: Calculator(model="hp-35"),
        lambda: Calculator().load("STOP"),
        lambda: Calculator().__setitem__("R1", float("nan")),
        lambda: Calculator().__setitem__("R1", 1e100),
        lambda: Calculator(model="b3-34")["RE"],
        lambda: read_program("a\0b"),
        lambda: read_program("x" * 5000),
    ],
)
def test_the_interface_raises_only_our_error(call):
    with pytest.raises(CalcError):
        call()
