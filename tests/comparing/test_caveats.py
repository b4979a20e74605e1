"""What a comparison says that it did not check, and its warnings."""

import json
from pathlib import Path

import pytest
from helpers import DATA

import calcvm
from calcvm import MismatchError, assemble
from calcvm.comparing.comparison import Comparison
from calcvm.comparing.inputs import Inputs
from calcvm.comparing.references import load_function

CHECKS = DATA / "checks"
GUESSING = ["--keys", "{secret} RTN RS", "--for", "secret=1..3", "--then", "{g} RS"]
GUESSING += ["--for", "g=1..3", "--turns", 3]
ERROR_ON_WIN = [CHECKS / "error-on-win.calc", "--with", f"{CHECKS}/rules.py:no_ending", *GUESSING]
ECHO = "ask: STOP GTO ask"
MOVES = ["--keys", "0 RTN RS", "--then", "{m} RS", "--for", "m=1..3", "--turns", 2]


@pytest.fixture
def compare(cli):
    """A function that compares a source with the Python function `f`, and returns the JSON."""

    def run(source, python, *options):
        Path("p.calc").write_text(source)
        Path("r.py").write_text(python)
        return json.loads(cli("compare", "p.calc", "--with", "r.py:f", *options, "--json").out)

    return run


def test_the_report_says_that_no_ending_was_compared(cli):
    status, out, _ = cli("compare", *ERROR_ON_WIN)
    assert status == 0
    assert "no ending was compared: the reference returned None in 21 games" in out
    assert "the rest of 24 games, cut off after move 3" in out


def test_an_error_at_an_ending_that_is_not_compared_is_a_warning(cli):
    out = cli("compare", *ERROR_ON_WIN).out
    assert "warning       ЕГГОГ shows where the reference gave None, after 1 RTN RS  1 RS\n" in out


def test_the_function_issues_the_warnings_of_the_report():
    with pytest.warns(UserWarning, match="ЕГГОГ shows where the reference gave None"):
        findings = calcvm.compare(
            CHECKS / "error-on-win.calc",
            load_function(f"{CHECKS}/rules.py:no_ending"),
            "{secret} RTN RS",
            then="{g} RS",
            turns=3,
            secret=range(1, 4),
            g=range(1, 4),
        )
    assert findings.unchecked_stops == 21


def test_unchecked_endings_and_unchecked_stops_in_play_are_told_apart(compare):
    python = """
def f():
    m = yield None
    if m == 1:
        return None
    return (yield m)
"""
    result = compare(ECHO, python, *MOVES)
    assert result["unchecked_stops"] == 2
    assert result["notes"] == [
        "not checked: 1 of 7 endings, where the reference returned None",
        "not checked: 1 stop where the reference yielded None",
    ]


def test_the_report_says_when_no_game_came_to_its_end(compare):
    result = compare(ECHO, "def f():\n m = 0\n while True: m = yield m", *MOVES)
    assert result["notes"] == [
        "not checked: no ending was compared: no game was over by move 2 (see --turns)"
    ]


def test_an_illegal_move_that_raises_is_not_taken_for_the_games_ending(compare):
    python = "def f():\n m = 0\n while True: m = yield 6 / (3 - m)"
    result = compare("ask: CHS 3 + 6 SWAP / STOP GTO ask", python, *MOVES)
    assert result["mismatches"] == 0
    assert result["notes"][0].startswith("not checked: no ending was compared but ЕГГОГ")


def test_a_mismatch_quotes_what_the_reference_raised():
    with pytest.raises(MismatchError, match=r"\(n = 1\) raised ValueError: invalid literal"):
        calcvm.compare(assemble("STOP"), lambda n: int("n"), "{n} RS", n=[1])


def test_a_reference_programs_earlier_stops_are_counted_apart(cli):
    Path("p.calc").write_text("STOP STOP")
    keys = ["--keys", "{n} RTN RS RS", "--for", "n=1..4", "--read", "Y"]
    out = cli("compare", "p.calc", "--with", "p.calc", *keys).out
    assert "Y at 4 stops, and no other register; only the display at 4 earlier stops" in out


def test_a_comparison_that_checked_every_stop_has_no_notes(compare):
    result = compare(ECHO, "def f():\n return (yield 0)", *MOVES)
    assert result["unchecked_stops"] == 0
    assert result["expected_errors"] == 0
    assert "notes" not in result


def test_a_reference_that_always_raises_is_warned_of_with_its_exception(compare):
    keys = ["--keys", "{n} RTN RS", "--for", "n=1..9"]
    result = compare("ERROR STOP", "def f(n): return int('n')", *keys)
    assert result["expected_errors"] == 9
    (note,) = result["notes"]
    assert note.startswith("warning: ЕГГОГ was expected at every stop")
    assert "f(n = 1) raised ValueError: invalid literal" in note


def test_a_generator_that_raises_at_every_move_is_warned_of(compare):
    result = compare("STOP ERROR STOP", "def f():\n m = yield 0\n yield m / 0", *MOVES)
    assert result["expected_errors"] == 3
    assert result["notes"][-1].startswith("warning: ЕГГОГ was expected after every move")


def test_a_reference_program_that_always_fails_is_warned_of():
    failing = assemble("CX 1/x STOP")
    with pytest.warns(UserWarning, match="expected at every stop"):
        findings = calcvm.compare(failing, failing, "{n} RTN RS", n=range(4))
    assert findings.expected_errors == 4


def test_some_expected_errors_are_counted_and_not_warned_of(cli, compare):
    keys = ["--keys", "{n} RTN RS", "--for", "n=0,1,2,4"]
    assert "notes" not in compare("1/x STOP", "def f(n): return 1 / n", *keys)
    out = cli("compare", "p.calc", "--with", "r.py:f", *keys).out
    assert "X at 4 stops, and no other register; ЕГГОГ was expected at 1\n" in out


@pytest.mark.parametrize("count", ["checked", "unchecked_stops", "endings", "expected_errors"])
def test_a_count_does_not_depend_on_the_size_of_the_batches(count):
    def mixed():
        shown = ValueError
        while (move := (yield shown)) != 3:
            shown = ValueError if move == 1 else None

    program = assemble("ask: ERROR NOP GTO ask")
    move = Inputs("{m} RS", {"m": range(1, 4)})
    comparison = Comparison(program, mixed, Inputs("RTN RS", {}), move_inputs=move, max_moves=4)
    whole, in_pieces = (
        comparison.play_turns(comparison.dialogues.all_turns(4), size) for size in (1_000, 2)
    )
    assert getattr(whole, count) > 0
    assert getattr(in_pieces, count) == getattr(whole, count)
