"""Comparing games of chance: the reference sees the draws, and cases are played on many seeds."""

import itertools
import json
import re
from pathlib import Path

import pytest
from helpers import DATA, arguments_of

import calcvm
from calcvm import CalcError, Calculator, MismatchError, assemble
from calcvm.comparing.chance import Draws

CHECKS = DATA / "checks"
PIG = ["--with", f"{CHECKS}/rules.py:pig", "--keys", "RTN RS", "--then", "{r} RS"]
PIG += ["--for", "r=0,1", "--turns", 10, "--read", "X,Y"]
DIE = assemble("RANDOM 6 * INT 1 + STOP")
RARELY_SEVEN = assemble("RANDOM STO 1 0.99 - JNEG fair 7 STOP\nfair: RCL 1 6 * INT 1 + STOP")


def die(random):
    return int(random() * 6) + 1


@pytest.mark.parametrize("seed", [0, 1, 3_000_017])
def test_a_reference_is_given_the_numbers_that_the_key_gives(seed):
    calc = Calculator(seed=seed)
    draws = Draws(seed)
    for _ in range(50):
        calc.press("RANDOM")
        assert draws() == float(calc["X"])


@pytest.mark.parametrize("cases", [["--cases", 200], pytest.param([], marks=pytest.mark.slow)])
def test_pig_matches_on_many_sequences(cli, cases):
    result = json.loads(cli("compare", CHECKS / "pig.calc", *PIG, *cases, "--json").out)
    assert result["mismatches"] == 0
    assert result["exhaustive"] is False
    assert result["cases"] // 2 < result["sequences"] <= result["cases"]


def test_a_loaded_die_is_shrunk_to_one_throw_and_reproduced_with_its_seed(cli):
    status, out, _ = cli("compare", CHECKS / "pig-seven.calc", *PIG, "--cases", 200, "--json")
    mismatch = json.loads(out)["mismatch"]
    assert status == 1
    assert mismatch["moves"] == [{"r": 1}]
    assert f"--seed {mismatch['seed']} " in mismatch["debug"]
    shown = cli(*arguments_of(mismatch["reproduce"])).out
    assert float(shown) == mismatch["got"][0]


def test_a_function_with_one_case_is_played_on_many_seeds():
    findings = calcvm.compare(DIE, die, "RTN RS", cases=300)
    assert findings.sequences == 300
    with pytest.raises(MismatchError, match="calculator    7"):
        calcvm.compare(RARELY_SEVEN, die, "RTN RS", cases=1_000)


def test_every_input_is_played_if_the_cases_allow():
    seen = set()

    def shifted(n, random):
        seen.add(n)
        return n + die(random)

    program = assemble("ENTER RANDOM 6 * INT 1 + + STOP")
    calcvm.compare(program, shifted, "{n} RTN RS", cases=60, n=range(50))
    assert seen == set(range(50))


def test_two_programs_get_the_same_seeds_and_many_of_them():
    assert calcvm.compare(DIE, DIE, "RTN RS", cases=100).sequences == 100
    with pytest.raises(MismatchError, match="on seed"):
        calcvm.compare(RARELY_SEVEN, DIE, "RTN RS", cases=1_000)


@pytest.mark.slow
def test_few_dialogues_are_all_played_beside_the_sample():
    source = "CX STO 1\nask: STOP RCL 1 10 * + STO 1 {} RANDOM CX GTO ask"
    wrong_after_one_line = assemble(source.format("31231 - JNZ fine 1 STOP\nfine:"))
    keys = {"keys": "RTN RS", "then": "{m} RS", "turns": 5, "m": [1, 2, 3]}
    with pytest.raises(MismatchError):
        calcvm.compare(wrong_after_one_line, assemble(source.format("")), **keys, cases=2 * 3**5)


def test_the_random_key_may_be_pressed_by_the_keys():
    findings = calcvm.compare(assemble("6 * INT 1 + STOP"), die, "RANDOM RTN RS", cases=50)
    assert findings.sequences == 50
    with pytest.raises(MismatchError, match=r"reproduce .* --seed \d+ --keys"):
        calcvm.compare(assemble("7 * INT 1 + STOP"), die, "RANDOM RTN RS", cases=50)


def test_any_other_reference_gets_seed_0_and_the_report_says_so(cli):
    calc = Calculator(seed=0)
    calc.press("RANDOM")
    Path("r.py").write_text(f"def f(n): return {calc['X']}")
    Path("p.calc").write_text("RANDOM STOP")
    words = ["p.calc", "--with", "r.py:f", "--keys", "{n} RTN RS", "--for", "n=1..9", "--seed", 5]
    result = json.loads(cli("compare", *words, "--json").out)
    assert result["mismatches"] == 0
    assert result["sequences"] == 1
    assert "only one sequence of draws was tried" in result["notes"][0]


def test_a_key_that_is_never_reached_gives_no_sequence():
    program = assemble("JZ draw STOP\ndraw: RANDOM STOP")
    findings = calcvm.compare(program, lambda n, random: n, "{n} RTN RS", cases=20, n=[1, 2])
    assert findings.sequences == 0


def test_an_input_named_random_stays_an_input():
    findings = calcvm.compare(assemble("STOP"), lambda random: random, "{random} RS", random=[1, 2])
    assert findings.exhaustive


def test_a_mismatch_says_when_the_two_drew_different_counts():
    with pytest.raises(MismatchError, match="the calculator drew 2 numbers, and the reference 1"):
        calcvm.compare(assemble("RANDOM RANDOM 6 * INT 1 + STOP"), die, "RTN RS", cases=20)


def test_pointers_are_checked_on_each_cases_own_seed():
    program = assemble(".array cells = 1..5\nRANDOM 5.2 * INT 1 + STO 7 KRCL 7 STOP")
    with pytest.raises(MismatchError, match="reaches R6, which is in no array"):
        calcvm.compare(program, lambda random: 0, "RTN RS", cases=200)


def test_the_samples_seed_chooses_other_draws():
    def draws_with(seed):
        draws = set()

        def recording(random):
            draws.add(number := random())
            return number

        calcvm.compare(assemble("RANDOM STOP"), recording, "RTN RS", cases=20, seed=seed)
        return draws

    assert draws_with(seed=5) == draws_with(seed=5)
    assert draws_with(seed=5).isdisjoint(draws_with(seed=6))


@pytest.mark.parametrize(
    "engine", [["--jobs", 2], pytest.param(["--engine", "numba"], marks=pytest.mark.compiled)]
)
@pytest.mark.slow
@pytest.mark.xdist_group("one compile")
def test_each_engine_plays_the_same_seeds(cli, monkeypatch, engine):
    monkeypatch.setattr("calcvm.batch.runner.PROCESSES_FROM", 0)
    words = ["compare", CHECKS / "pig-seven.calc", *PIG, "--cases", 1_000, "--json"]
    expected = json.loads(cli(*words, "--engine", "plain", "--jobs", 1).out)
    result = json.loads(cli(*words, "--engine", "plain", *engine).out)
    for key in ("mismatches", "sequences", "mismatch"):
        assert result[key] == expected[key]


def test_a_product_of_a_draw_has_no_binary_rounding_error():
    seven_digits = assemble("RANDOM 1e7 * INT STOP")
    calcvm.compare(seven_digits, lambda random: int(random() * 10**7), "RTN RS", cases=300)
    calcvm.compare(seven_digits, lambda random: int(1e4 * random() * 1000), "RTN RS", cases=300)


def test_a_parameter_named_random_with_a_value_as_its_default_is_left_alone():
    findings = calcvm.compare(assemble("STOP"), lambda random=False: int(random), "0 RS")
    assert findings.exhaustive


def test_using_the_parameter_as_the_module_is_explained():
    with pytest.raises(CalcError, match=r"call random\(\)"):
        calcvm.compare(DIE, lambda random: random.randint(1, 6), "RTN RS")


def test_a_generator_that_does_not_repeat_itself_is_refused():
    lengths = itertools.cycle([5, 5, 1])

    def fickle():
        for _ in range(next(lengths)):
            yield 0

    with pytest.raises(CalcError, match="does not play the same way twice"):
        calcvm.compare(assemble("ask: CX STOP GTO ask"), fickle, "RS", then="{m} RS", m=[1, 2])


@pytest.mark.slow
def test_a_very_large_seed_of_the_sample_gives_a_command_that_runs(cli):
    words = [CHECKS / "pig-seven.calc", *PIG, "--cases", 100, "--seed", 10**12 + 1_234_567]
    mismatch = json.loads(cli("compare", *words, "--turns", 40, "--json").out)["mismatch"]
    assert cli(*arguments_of(mismatch["reproduce"])).status == 0


def test_a_bad_seed_is_refused():
    with pytest.raises(CalcError, match="-1 is not a whole number"):
        calcvm.compare(DIE, die, "RTN RS", seed=-1)


@pytest.mark.parametrize(
    "keys", [["RTN RS"], ["{n} RTN RS", "--for", "n=1..3"], ["RTN RS", "--with", "hangs.calc"]]
)
def test_a_game_of_chance_that_hangs_gives_its_count_of_cases_without_a_total(cli, keys):
    Path("hangs.calc").write_text("RANDOM 0.9 - JNEG fine\nspin: GTO spin\nfine: CX STOP")
    Path("zero.py").write_text("def zero(random, n=0): return 0 * random()")
    words = ["hangs.calc", "--with", "zero.py:zero", "--max-steps", 100, "--cases", 300]
    out = cli("compare", *words, "--keys", *keys).out
    assert re.search(r"^cases +\d+; stopped short", out, re.MULTILINE)


ONLY_THE_REFERENCE_DRAWS = r"the reference called random\(\), but the program never reached"


@pytest.mark.parametrize("source", ["3 STOP", "3 STOP RANDOM STOP"])
def test_a_mismatch_says_that_only_the_reference_draws(source):
    with pytest.raises(MismatchError, match=ONLY_THE_REFERENCE_DRAWS):
        calcvm.compare(assemble(source), die, "RTN RS", cases=20)


def test_draws_of_the_reference_alone_are_a_warning_even_if_the_answers_agree():
    def draws_at_a_move(random):
        yield 0
        return 0 * random()

    with pytest.warns(UserWarning, match=ONLY_THE_REFERENCE_DRAWS):
        calcvm.compare(assemble("CX STOP CX STOP"), draws_at_a_move, "RTN RS", then="RS", cases=20)


@pytest.mark.filterwarnings("error")
def test_there_is_no_warning_if_neither_side_draws():
    calcvm.compare(assemble("CX STOP"), lambda random: 0, "RTN RS", cases=20)


@pytest.mark.parametrize(
    "call",
    ["random(6)", "random(1, 6)", "random(sides=6)", "random * 6", "int(random)", "random < 1"],
)
def test_a_misuse_of_random_is_told_how_to_call_it(cli, call):
    Path("die.calc").write_text("RANDOM STOP")
    Path("die.py").write_text(f"def die(random): return {call}")
    err = cli("compare", "die.calc", "--with", "die.py:die", "--keys", "RTN RS").err
    assert "call random() for a number between 0 and 1" in err
    assert "__call__" not in err


def test_another_error_of_the_reference_gets_no_hint_on_random():
    with pytest.raises(CalcError) as caught:
        calcvm.compare(DIE, lambda random: len(random()), "RTN RS")
    assert not caught.value.hint


def test_random_as_the_answer_is_called_a_function():
    with pytest.raises(CalcError, match="returned '<function random>'"):
        calcvm.compare(DIE, lambda random: random, "RTN RS")
