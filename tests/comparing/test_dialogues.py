"""Whole games, stop by stop; and no false pass or false count."""

import itertools
import json
import math
import random
import shlex
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import DATA

import calcvm
from calcvm import CalcError, Calculator, MismatchError, StepLimitError, assemble, read_program
from calcvm.comparing.comparison import Comparison
from calcvm.comparing.inputs import Inputs
from calcvm.comparing.references import load_function

FOLDER = DATA / "dialogues"
NIM = (FOLDER / "nim.calc").read_text()
nim = load_function(f"{FOLDER}/references.py:nim")
GAME = ["--keys", "{n} RTN RS", "--for", "n=1..20", "--then", "{take} RS", "--for", "take=0..4"]


@pytest.fixture
def compare_nim(cli):
    def run(source, *more):
        Path("nim.calc").write_text(source)
        return cli("compare", "nim.calc", "--with", f"{FOLDER}/references.py:nim", *GAME, *more)

    return run


def games_of_nim(heaps, turns):
    """Each as its heap, its moves and what each stop must show."""
    found = {}
    for n, moves in itertools.product(heaps, itertools.product(range(5), repeat=turns)):
        game = nim(n)
        shown = [next(game)]
        try:
            for move in moves:
                shown.append(game.send(move))
        except StopIteration as end:
            shown.append(end.value)
        found[n, moves[: len(shown) - 1]] = shown
    return found


@pytest.mark.parametrize("turns", [3, pytest.param(6, marks=pytest.mark.proof)])
def test_nim_matches_on_every_dialogue(compare_nim, turns):
    status, out, _ = compare_nim(NIM, "--turns", turns, "--json")
    result = json.loads(out)
    assert (status, result["mismatches"], result["exhaustive"]) == (0, 0, True)
    assert result["cases"] == len(games_of_nim(range(1, 21), turns))
    assert 2 < result["device_seconds"] < 20


@pytest.mark.parametrize(
    "options",
    [["--turns", 3], pytest.param(["--turns", 30, "--cases", 100], marks=pytest.mark.slow)],
)
@pytest.mark.parametrize(
    ("old", "new", "heap", "moves"),
    [
        ("you:    777", "you:    776", 1, [1]),
        ("3 RCL take - JNEG ask", "", 4, [4]),
        ("RCL heap RCL take - JNEG ask", "", 1, [2]),
        ("1 CHS\n", "2 CHS\n", 2, [1]),
    ],
)
def test_a_fault_gives_a_shortest_game(cli, compare_nim, options, old, new, heap, moves):
    found = json.loads(compare_nim(NIM.replace(old, new), *options, "--json").out)["mismatch"]
    assert (found["inputs"], found["moves"]) == ({"n": heap}, [{"take": n} for n in moves])
    assert float(cli(*shlex.split(found["reproduce"])[1:]).out) == found["got"]
    assert f"{moves[0]} RS                   [" in compare_nim(NIM.replace(old, new), *options).out


def plain_loop_finds_a_fault(program, games):
    for (n, moves), shown in games.items():
        calc = Calculator(seed=0, max_steps=500)
        calc.load(program)
        for keys, number in zip([f"{n} RTN RS", *(f"{m} RS" for m in moves)], shown, strict=True):
            try:
                calc.press(keys)
            except StepLimitError:
                return True
            if calc.error or calc["X"] != number:
                return True
    return False


@pytest.mark.slow
def test_changed_bytes_are_caught_exactly_as_by_a_plain_loop():
    chance, program, games = random.Random(1), assemble(NIM), games_of_nim(range(1, 8), 3)
    opening, move = Inputs("{n} RTN RS", {"n": range(1, 8)}), Inputs("{t} RS", {"t": range(5)})
    verdicts = []
    for _ in range(60):
        code = bytearray(program.code)
        code[chance.randrange(len(code))] = chance.choice([chance.randrange(256), 0x54, 0x0E])
        changed = replace(program, code=bytes(code))
        comparison = Comparison(changed, nim, opening, budget=500, then=move, turns=3)
        verdicts.append(comparison.run(comparison.plan(None)).mismatch is not None)
        assert verdicts[-1] == plain_loop_finds_a_fault(changed, games), code.hex(" ")
    assert set(verdicts) == {True, False}


def guessing(secret):
    turn, shown = 0, 0
    while (guess := (yield shown)) != secret:
        turn, shown = turn + 1, math.copysign(1, secret - guess)
    return turn + 1


def test_a_sample_reaches_long_games_and_their_endings():
    source = "STO 1 CX STO 4\nask: STOP KRCL 4 SWAP RCL 1 SWAP - JZ won SIGN GTO ask\nwon: {} STOP"
    keys = {"keys": "{secret} RTN RS", "then": "{guess} RS", "cases": 300}
    values = {"secret": range(1, 10**6), "guess": range(1, 10**6)}
    assert calcvm.compare(assemble(source.format("RCL 4")), guessing, **keys, **values).cases == 300
    late = "RCL 4 7 - JNEG right CX STOP\nright: RCL 4"
    with pytest.raises(MismatchError, match="reference     7\ncalculator    0"):
        calcvm.compare(assemble(source.format(late)), guessing, **keys, **values)


def test_errors_anything_and_moves_of_two_inputs():
    def dividing():
        a, b = yield None
        while True:
            a, b = yield a / b if b else ValueError

    program = assemble("PI\nask: STOP / GTO ask")
    keys = {"keys": "RTN RS", "then": "{a} ENTER {b} GTO 02 RS", "turns": 2}
    assert calcvm.compare(program, dividing, **keys, b=[0, 2], a=[1, 3]).cases == 16

    def silent():
        while True:
            yield None

    with pytest.raises(CalcError, match="nothing is compared"):
        calcvm.compare(program, silent, "RTN RS", then="1 RS")
    with pytest.raises(CalcError, match="must be a generator"):
        calcvm.compare(program, lambda: 1, "RTN RS", then="1 RS")


def test_two_programs_are_compared_at_every_stop():
    first, second = assemble("ENTER STOP 5 STOP"), assemble("CHS STOP 5 STOP")
    with pytest.raises(MismatchError, match="n = 1, at stop 1"):
        calcvm.compare(first, second, "{n} RTN RS RS", n=range(5))
    with pytest.raises(MismatchError, match="reference     777"):
        wrong = assemble(NIM.replace("777\n", "7\n"))
        calcvm.compare(wrong, assemble(NIM), "{n} RTN RS", then="{t} RS", turns=2, n=[5], t=[1, 3])


def test_a_function_sees_only_the_last_stop_and_the_report_says_so(cli):
    Path("a.calc").write_text("1/x NOP STOP CX 5 STOP")
    Path("five.py").write_text("def five(n): return 5")
    words = ["--with", "five.py:five", "--keys", "{n} RTN RS GTO 03 RS", "--for", "n=0..3"]
    status, out, _ = cli("compare", "a.calc", *words)
    assert (status, "only the last stop" in out) == (0, True)
    assert "ЕГГОГ shows at an earlier stop of 0 RTN RS" in out


def test_tolerances(cli):
    Path("four.calc").write_text("ENTER 4 + STOP")
    Path("same.py").write_text("def same(n): return n")
    words = ["compare", "four.calc", "--with", "same.py:same", "--keys", "{n} RTN RS", "--for"]
    assert cli(*words, "n=0,100", "--within", "5%").status == 1
    assert cli(*words, "n=0,100", "--within", "5%", "--within", "4").status == 0
    assert cli(*words, "n=0,100", "--within", "5%", "--within", "3").status == 1
    assert cli(*words, "n=0,100", "--within", "5", "--within", "4").status == 2
    assert "--read is given twice" in cli(*words, "n=1", "--read", "Y", "--read", "X").err


@pytest.mark.parametrize(
    ("values", "count"), [("1.0..1.0000001", 2), ("9.999999..10.00001", 21), ("-1e-99..1.0e-99", 3)]
)
def test_an_interval_counts_each_number_once(cli, values, count):
    words = ["--with", "circle", "--keys", "{x} RTN RS", "--for", f"x={values}", "--json"]
    result = json.loads(cli("compare", "circle", *words).out)
    assert (result["cases"], result["exhaustive"]) == (count, True)


def test_a_field_inside_a_word_is_typed_as_the_word():
    assert calcvm.compare(assemble("STOP"), lambda n: -n - 0.5, "-{n}.5 RS", n=range(9)).cases == 9


@pytest.mark.parametrize("answer", [math.inf, -math.inf, 10**5000, (1, 10**5000)], ids=range(4))
def test_what_is_too_large_means_an_error(answer):
    assert calcvm.compare(assemble("CX 1/x STOP"), lambda: answer, "RS").cases == 1


@pytest.mark.parametrize("error", [GeneratorExit(), KeyError(10**5000)], ids=range(2))
def test_whatever_a_reference_raises_is_named(error):
    def raising():
        raise error

    with pytest.raises(CalcError, match=f"raised {type(error).__name__}"):
        calcvm.compare("circle", raising, "RS")


@pytest.mark.slow
def test_memory_does_not_grow_with_the_number_of_dialogues():
    def peak(turns):
        opening, move = Inputs("{n} RTN RS", {"n": [20]}), Inputs("{t} RS", {"t": range(5)})
        comparison = Comparison(assemble(NIM), nim, opening, then=move, turns=turns)
        tracemalloc.start()
        comparison.play_turns(comparison.dialogues.all_turns(turns), batch_size=300)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(5) < 1.5 * peak(4)


def test_verify_fails_a_secret_that_hardly_varies(cli):
    source = Path(read_program("logika").name).read_text("utf-8")
    assert "63 different from 64 seeds" in cli("verify", "--pairs", 20).out
    Path("same.calc").write_text(source.replace("LN x^2 x^2", "PI x^2 x^2"), "utf-8")
    status, out, _ = cli("verify", "same.calc", "--pairs", 20)
    assert (status, "1 different from 64 seeds" in out, "--no-input" in out) == (1, True, False)


def test_verify_names_the_option_when_only_invalid_guesses_fail(cli):
    words = ["verify", FOLDER / "logika-plain.calc", "--model", "draft", "--pairs", 20]
    status, out, _ = cli(*words)
    assert (status, "--no-input-check leaves them out" in out) == (1, True)
