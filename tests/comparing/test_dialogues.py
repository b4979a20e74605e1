"""Comparing whole games, stop by stop, with no false pass and no false count."""

import itertools
import json
import math
import random
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import DATA, arguments_of

import calcvm
from calcvm import CalcError, Calculator, MismatchError, StepLimitError, assemble
from calcvm.comparing.comparison import Comparison
from calcvm.comparing.inputs import Inputs
from calcvm.comparing.references import load_function

FOLDER = DATA / "dialogues"
NIM = (FOLDER / "nim.calc").read_text()
nim = load_function(f"{FOLDER}/references.py:nim")
GAME = ["--keys", "{n} RTN RS", "--for", "n=1..20", "--then", "{take} RS", "--for", "take=0..4"]
DIVIDER = assemble("PI\nask: STOP / GTO ask")
ODD_NUMBERS = range(1001, 10**7, 2)


@pytest.fixture
def compare_nim(cli):
    """A function that compares a program's source with the reference generator of nim."""

    def run(source, *more):
        Path("nim.calc").write_text(source)
        return cli("compare", "nim.calc", "--with", f"{FOLDER}/references.py:nim", *GAME, *more)

    return run


def games_of_nim(heaps, turns):
    """Return a dict from each game's (heap, moves) to the numbers that its stops must show."""
    games = {}
    for n, moves in itertools.product(heaps, itertools.product(range(5), repeat=turns)):
        game = nim(n)
        shown = [next(game)]
        try:
            for move in moves:
                shown.append(game.send(move))
        except StopIteration as end:
            shown.append(end.value)
        games[n, moves[: len(shown) - 1]] = shown
    return games


@pytest.mark.parametrize("turns", [3, pytest.param(6, marks=pytest.mark.proof)])
def test_nim_matches_on_every_dialogue(compare_nim, turns):
    status, out, _ = compare_nim(NIM, "--turns", turns, "--json")
    result = json.loads(out)
    assert status == 0
    assert result["mismatches"] == 0
    assert result["exhaustive"] is True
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
@pytest.mark.slow
def test_a_fault_gives_a_shortest_game(cli, compare_nim, options, old, new, heap, moves):
    source = NIM.replace(old, new)
    mismatch = json.loads(compare_nim(source, *options, "--json").out)["mismatch"]
    assert mismatch["inputs"] == {"n": heap}
    assert mismatch["moves"] == [{"take": n} for n in moves]
    assert float(cli(*arguments_of(mismatch["reproduce"])).out) == mismatch["got"]
    assert f"{moves[0]} RS                   [" in compare_nim(source, *options).out


def plain_loop_finds_a_fault(program, games):
    """Play each game key by key, and return whether any stop is wrong or never comes."""
    for (n, moves), shown in games.items():
        calc = Calculator(seed=0, max_steps=500)
        calc.load(program)
        lines = [f"{n} RTN RS", *(f"{move} RS" for move in moves)]
        for keys, number in zip(lines, shown, strict=True):
            try:
                calc.press(keys)
            except StepLimitError:
                return True
            if calc.error or calc["X"] != number:
                return True
    return False


@pytest.mark.slow
def test_changed_bytes_are_caught_exactly_as_by_a_plain_loop():
    rng = random.Random(1)
    program = assemble(NIM)
    games = games_of_nim(range(1, 8), turns=3)
    opening = Inputs("{n} RTN RS", {"n": range(1, 8)})
    move = Inputs("{t} RS", {"t": range(5)})
    verdicts = []
    for _ in range(60):
        code = bytearray(program.code)
        code[rng.randrange(len(code))] = rng.choice([rng.randrange(256), 0x54, 0x0E])
        changed = replace(program, code=bytes(code))
        comparison = Comparison(changed, nim, opening, max_steps=500, move_inputs=move, max_moves=3)
        verdicts.append(comparison.run(comparison.plan(None)).mismatch is not None)
        assert verdicts[-1] == plain_loop_finds_a_fault(changed, games), code.hex(" ")
    assert set(verdicts) == {True, False}


def guess_the_number(secret):
    """Show 1 for a guess that is too low, -1 for one too high, and at last the guesses made."""
    turn, shown = 0, 0
    while (guess := (yield shown)) != secret:
        turn, shown = turn + 1, math.copysign(1, secret - guess)
    return turn + 1


def test_a_sample_reaches_long_games_and_their_endings():
    source = "STO 1 CX STO 4\nask: STOP KRCL 4 SWAP RCL 1 SWAP - JZ won SIGN GTO ask\nwon: {} STOP"
    keys = {"keys": "{secret} RTN RS", "then": "{guess} RS", "cases": 300}
    values = {"secret": range(1, 10**6), "guess": range(1, 10**6)}
    correct = assemble(source.format("RCL 4"))
    assert calcvm.compare(correct, guess_the_number, **keys, **values).cases == 300
    wrong_in_long_games = assemble(source.format("RCL 4 7 - JNEG right CX STOP\nright: RCL 4"))
    with pytest.raises(MismatchError, match="reference     7\ncalculator    0"):
        calcvm.compare(wrong_in_long_games, guess_the_number, **keys, **values)


def test_a_generator_takes_moves_of_two_inputs_and_yields_none_or_an_error():
    def dividing():
        a, b = yield None
        while True:
            a, b = yield a / b if b else ValueError

    keys = {"keys": "RTN RS", "then": "{a} ENTER {b} GTO 02 RS", "turns": 2}
    assert calcvm.compare(DIVIDER, dividing, **keys, b=[0, 2], a=[1, 3]).cases == 16


def test_a_generator_that_allows_anything_is_refused():
    def silent():
        while True:
            yield None

    with pytest.raises(CalcError, match="nothing is compared"):
        calcvm.compare(DIVIDER, silent, "RTN RS", then="1 RS")


def test_a_plain_function_is_refused_when_there_are_moves():
    with pytest.raises(CalcError, match="must be a generator"):
        calcvm.compare(DIVIDER, lambda: 1, "RTN RS", then="1 RS")


def test_two_programs_are_compared_at_every_stop():
    first, second = assemble("ENTER STOP 5 STOP"), assemble("CHS STOP 5 STOP")
    with pytest.raises(MismatchError, match="n = 1, at stop 1"):
        calcvm.compare(first, second, "{n} RTN RS RS", n=range(5))


def test_two_programs_are_compared_after_every_move():
    wrong = assemble(NIM.replace("777\n", "7\n"))
    with pytest.raises(MismatchError, match="reference     777"):
        calcvm.compare(wrong, assemble(NIM), "{n} RTN RS", then="{t} RS", turns=2, n=[5], t=[1, 3])


@pytest.mark.slow
def test_memory_does_not_grow_with_the_number_of_dialogues():
    def peak_bytes(turns):
        opening = Inputs("{n} RTN RS", {"n": [20]})
        move = Inputs("{t} RS", {"t": range(5)})
        comparison = Comparison(assemble(NIM), nim, opening, move_inputs=move, max_moves=turns)
        tracemalloc.start()
        comparison.play_turns(comparison.dialogues.all_turns(turns), batch_size=300)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    assert peak_bytes(5) < 1.5 * peak_bytes(4)


@pytest.mark.slow
@pytest.mark.parametrize("choices", [1, 2, 5], ids="{} choices".format)
def test_the_work_on_long_dialogues_is_in_step_with_their_moves(choices):
    def moves_sent(turns):
        sent = []

        def unchanging():
            while True:
                sent.append((yield 0))

        move = Inputs("{m} RS", {"m": range(choices)})
        comparison = Comparison(
            assemble("ask: CX STOP GTO ask"),
            unchanging,
            Inputs("RTN RS", {}),
            move_inputs=move,
            max_moves=turns,
        )
        comparison.run(comparison.plan(6))
        comparison.seconds_on_device()
        return len(sent)

    assert moves_sent(turns=480) < 6 * moves_sent(turns=120)  # a square would be 16


def test_a_sample_repeats_earlier_moves():
    def echoing():
        shown = 0
        while True:
            shown = yield shown

    wrong_on_a_repeat = assemble("CX\nask: STOP STO 2 RCL 1 - JZ ask RCL 2 STO 1 GTO ask")
    with pytest.raises(MismatchError):
        calcvm.compare(
            wrong_on_a_repeat, echoing, "RTN RS", then="{m} RS", turns=2, cases=100, m=ODD_NUMBERS
        )
