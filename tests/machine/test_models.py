"""The B3-34 and the draft model, and how a model is chosen."""

import re
from pathlib import Path

import pytest
from helpers import DATA

from calcvm import Calculator, SourceError, assemble, read_program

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
    assert calc["X"] == 7
    assert calc.state.pc == 0
    assert calc.state.steps == 3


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
    for model, register in ((None, "R0"), ("mk61", "RE")):
        calc = Calculator(model=model)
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
