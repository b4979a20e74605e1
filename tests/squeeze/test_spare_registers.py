"""Each spare register goes to the use that saves most, wherever in the program that use stands."""

import json
import random

import pytest
from helpers import DATA

from calcvm import Calculator, assemble
from calcvm.comparing.inputs import Inputs
from calcvm.squeeze.contract import build_contract
from calcvm.squeeze.job import assemble_form
from calcvm.squeeze.lowering import lower_program
from calcvm.squeeze.passes import run_best_pipeline

INPUTS = Inputs("{n} RTN RS", {"n": range(1, 10)})
ANSWERS = ["X", *(f"R{register}" for register in range(1, 10))]
FUNCTIONS = ["SIN", "COS", "ATAN", "FRAC", "TAN", "e^x", "10^x", "ABS", "SQRT", "LG", "ASIN"]
ONLY_RE_IS_SPARE = ".array taken = 0..D\n"
RE_AND_R0_ARE_SPARE = ".array taken = 1..D\n"


def distinct_steps(count):
    """Return single steps of which no two are alike, and which squeeze cannot drop."""
    return [f"STO {register:X}" for register in range(1, count + 1)]


def filler(steps, seed):
    """Return straight code of this length with too few repeats for a subroutine."""
    return " ".join(random.Random(seed).choices(FUNCTIONS, k=steps))


def interleaved(code, count):
    """Return `count` copies of the code, each followed by another step."""
    return " ".join(f"{code} {step}" for step in distinct_steps(count))


def squeezed(source):
    """Return the program and the last form that the rewrites make of it."""
    program = assemble(source, model="draft")
    contract = build_contract(program, [INPUTS], ANSWERS, frozenset({"stack", "errors"}))
    return program, run_best_pipeline(lower_program(program, contract), use_presets=True)[-1]


def preset_values(source):
    return [preset.value for preset in squeezed(source)[1].presets]


def state_after_run(program):
    calc = Calculator(model="draft")
    calc.load(program)
    calc.press("3 RTN RS")
    return calc.display, calc.state.registers[1:14]


@pytest.mark.parametrize(("calls", "winner"), [(2, "1234"), (5, "fn")])
def test_a_number_and_a_subroutine_compete(calls, winner):
    source = f"SIN 1234 * {interleaved('GSB fn', calls)} STOP\nfn: SIN COS TAN RTN"
    assert preset_values(ONLY_RE_IS_SPARE + source) == [winner]


def test_a_subroutine_that_is_still_to_be_made_competes():
    source = f"SIN 123 * {interleaved('SIN COS', 8)} STOP"
    assert preset_values(ONLY_RE_IS_SPARE + source) == ["part1"]


def test_a_number_leaves_the_register_that_an_address_needs():
    source = f"SIN 123456 * {interleaved('GSB fn', 3)} STOP\nfn: SIN COS TAN RTN"
    assert preset_values(RE_AND_R0_ARE_SPARE + source) == ["123456", "fn"]


@pytest.mark.slow
def test_a_parameter_does_not_take_a_register_that_saves_more_otherwise():
    remainders = " ".join(f"ENTER ENTER {n} / INT {n} * -" for n in (19, 12, 7))
    source = f"SIN {remainders} {interleaved('GSB fn', 9)} STOP\nfn: SIN COS TAN RTN"
    assert preset_values(ONLY_RE_IS_SPARE + source) == ["fn"]


LONG_BRANCHES = (
    f"JZ other {filler(45, seed=1)} STOP GTO top\nother: {filler(45, seed=2)} STOP GTO top"
)
FAR_TARGETS = {
    "fn": f"top: SIN {interleaved('GSB fn', 8)} {LONG_BRANCHES}\nfn: SIN COS TAN RTN",
    "part1": f"top: SIN {interleaved('x^2 1/x LN', 8)} {LONG_BRANCHES}",
}


@pytest.mark.slow
@pytest.mark.parametrize("label", FAR_TARGETS)
def test_a_subroutine_past_step_99_moves_up_and_gets_the_register(label):
    original, form = squeezed(ONLY_RE_IS_SPARE + FAR_TARGETS[label])
    assert [preset.value for preset in form.presets] == [label]
    assert any("moves up" in change.description for change in form.changes)
    _, result = assemble_form(form, original)
    assert state_after_run(result) == state_after_run(original)


@pytest.mark.slow
def test_the_line_check_of_noughts_gets_a_register(cli):
    dialogue = ["--keys", "RTN RS", "--then", "{c} RS", "--for", "c=1..9", "--turns", 7]
    options = ["--model", "draft", *dialogue, "--cases", 20, "--json"]
    report = json.loads(cli("squeeze", DATA / "checks/noughts.calc", *options).out)
    assert report["after"] <= 117
    assert "KGSB to_line\n" in report["source"]


@pytest.mark.parametrize(
    "text", ["0e5", "0.12345678", "123456789", "0.000012345", "1234.5", "rate"]
)
def test_a_preset_holds_what_the_keys_typed(text):
    source = f".const rate = 0.87654321\nSIN {text} * STO 1 COS {text} * STOP"
    program, form = squeezed(ONLY_RE_IS_SPARE + source)
    assert len(form.presets) == 1
    _, result = assemble_form(form, program)
    assert state_after_run(result) == state_after_run(program)


def test_a_preset_keeps_the_name_of_its_constant():
    source = ".const Rate = 1234.5\nSIN Rate * STOP"
    assert preset_values(ONLY_RE_IS_SPARE + source) == ["Rate"]
