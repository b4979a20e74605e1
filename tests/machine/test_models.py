import re
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import DATA

from calcvm import CalcError, Calculator, SourceError, assemble, read_program
from calcvm.logika.rules import GAMES, score
from calcvm.logika.solver import solve

EASTER = DATA / "squeeze/easter.calc"


def test_the_draft_runs_a_program_that_is_too_long(cli):
    assert cli("run", EASTER, "--model", "draft", "--keys", "2027 RTN RS").out.strip() == "28.03"
    status, _, err = cli("run", EASTER)
    assert status == 2
    assert "118 steps, 13 too many" in err
    assert "--model draft" in err
    assert re.search(r"\(start\) \d+, date \d+, march 6, done 1", err)


def test_every_position_of_the_draft_has_a_cell_of_its_own():
    calc = Calculator(model="draft")
    calc.load(assemble("GTO last\n" + "NOP " * 156 + "\nlast: 7 STOP", model="draft"))
    calc.press("RS")
    assert (calc["X"], calc.state.pc, calc.state.steps) == (7, 0, 3)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("NOP\n" * 99, ":99:1: error: the program has 99 steps"),
        ("1\nINT STOP", ":2:1: error: the b3-34 has no 'INT'"),
    ],
)
def test_what_a_b3_34_lacks_is_reported_with_its_line(source, message):
    assemble(source)
    with pytest.raises(SourceError, match=message):
        assemble(source, model="mk54")


def test_a_named_model_wins_over_the_programs_own(cli, repl):
    Path("old.calc").write_text(".model b3-34\n7 STO E STOP")
    for named, register in ((None, "R0"), ("mk61", "RE")):
        calc = Calculator(model=named)
        calc.load(read_program("old.calc"))
        calc.press("RS")
        assert calc.as_dict()["state"].keys() == {"X", register}
    assert "RE" in cli("run", "old.calc", "--model", "mk52", "--json").out
    assert "b3-34: 98 steps" in repl("load old.calc", "model")
    assert "RE = 7" in repl("model МК-61", "reload", "RS", "registers")
    assert "holds 98" in repl("load logika", "model b3-34")


def test_a_b3_34s_program_gets_a_hint_on_an_mk_61(cli):
    Path("old.txt").write_text("00 5\n01 П0\n02 DE\n03 С/П", "utf-8")
    assert "try --model b3-34" in cli("run", "old.txt").err
    assert cli("run", "old.txt", "--model", "b3-34").err == ""
    assert assemble("5 STO E KRCL E STOP").warnings == []


def test_registers_are_assigned(calculator, repl):
    calculator["R1"], calculator["X"], calculator["R2"] = 2 / 3, -5, "8.CE00000e+00"
    assert (calculator["R1"], calculator.display.strip()) == (Decimal("0.66666667"), "-5.")
    assert calculator.as_dict()["state"]["R2"] == "8.CE00000e+00"
    assert repl("load digit-sum", "set sum = done").endswith("sum (RA) = 21")
    assert "from the keyboard" in repl('set R1 = "8.CE00000e+00"', "who 1")


@pytest.mark.parametrize(
    "call",
    [
        lambda: solve(GAMES["logika"], [("1", (0, 0))]),
        lambda: solve(GAMES["logika"], [("11111", (0, 9))]),
        lambda: solve(GAMES["logika"], [("11111", (1, 0)), ("11111", (2, 0))]),
        lambda: solve(GAMES["logika"], ["11111"]),
        lambda: solve(GAMES["logika"], [], "luck"),
        lambda: score("1", "12"),
    ],
)
def test_the_reference_engine_raises_our_error_which_is_a_value_error_too(call):
    with pytest.raises(CalcError) as caught:
        call()
    assert isinstance(caught.value, ValueError)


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
