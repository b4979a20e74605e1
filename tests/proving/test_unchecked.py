"""A report of `calcvm verify` says what was not checked for this program, and nothing else."""

import json
from pathlib import Path

import pytest

ALWAYS = {"later_guesses", "later_games", "longer_games", "outside_protocol"}
SMALL = ["--game", "mastermind", "--digits", "1-2"]  # 16 codes
# A Mastermind that counts only blacks. It takes its secret in R1-R4, and a guess in RA-RD.
BLACKS = """
        {first}
        CX STO 8  RCL 1 RCL A GSB same  RCL 2 RCL B GSB same
        RCL 3 RCL C GSB same  RCL 4 RCL D GSB same  RCL 8 STOP
same:   - JNZ other  RCL 8 1 + STO 8
other:  RTN
"""
BLACKS_OPTIONS = [
    *("--game", "mastermind", "--answer", "{b}"),
    *("--secret-keys", "{1} STO 1 {2} STO 2 {3} STO 3 {4} STO 4"),
    *("--guess-keys", "{1} STO A {2} STO B {3} STO C {4} STO D RTN RS"),
]


def figures(cli, *words):
    return json.loads(cli("verify", *words, "--json").out)


def blacks(first=""):
    """Write that game with more code at its start, and return the words that verify it."""
    Path("blacks.calc").write_text(BLACKS.format(first=first), "utf-8")
    return ["blacks.calc", *BLACKS_OPTIONS, "--pairs", 30]


def test_a_standard_game_has_few_omissions(cli):
    result = figures(cli, "mastermind", "--pairs", 16)
    assert result["unchecked"].keys() == ALWAYS | {"pairs"}
    assert result["unchecked"]["pairs"] == "1,679,600 pairs outside the sample"
    assert result["coverage"] == ["every step and branch was reached"]
    assert result["sequences"] == 0


def test_an_exhaustive_run_leaves_out_no_pair(cli):
    assert "pairs" not in figures(cli, *SMALL, "--exhaustive")["unchecked"]


def test_an_exhaustive_run_says_that_its_pairs_are_not_in_the_coverage(cli):
    assert "coverage" in figures(cli, *SMALL, "--exhaustive")["unchecked"]


def test_the_text_has_every_omission(cli):
    out = cli("verify", *blacks()).out
    assert "\nnot checked   " in out
    assert [text for text in figures(cli, *blacks())["unchecked"].values() if text not in out] == []


def test_invalid_guesses_and_the_steps_that_refuse_them_are_named(cli):
    out = cli("verify", "mastermind", "--no-input-check", "--pairs", 1).out
    assert "coverage      not reached: step 10 (refuse)\n" in out
    assert " invalid guesses\n" in out


def test_another_protocol_leaves_displays_unchecked(cli):
    unchecked = figures(cli, *blacks())["unchecked"]
    displays = {"secret_display", "win_display", "pins"}
    assert unchecked.keys() == ALWAYS | displays | {"pairs", "invalid_guesses"}
    assert unchecked["pins"] == "some pins: {b} shows 14 answers in only 5 ways"


def test_a_win_is_checked_with_its_option(cli):
    assert "win_display" not in figures(cli, *blacks(), "--win", 4)["unchecked"]


def test_seeded_games_that_were_not_played_are_named(cli):
    unchecked = figures(cli, "--digits", "1-2", "--pairs", 1)["unchecked"]
    assert "label random" in unchecked["seeded_games"]
    assert "seeds" not in unchecked


def test_the_sequences_of_the_random_key_are_counted(cli):
    result = figures(cli, *blacks("RANDOM"))
    assert result["sequences"] > 9  # each series has its own
    assert f"{result['sequences']} sequences" in result["unchecked"]["random_key"]


def test_a_fault_on_another_sequence_is_caught_with_its_seed(cli):
    """Each sequence of draws makes the program wrong, or right, from its first guess on."""
    source = "RCL 9 JNZ go  RANDOM 0.5 - STO 9\ngo: RCL 9 JNONNEG fine STOP\nfine:"
    mismatch = figures(cli, *blacks(source))["mismatch"]
    assert f"--seed {mismatch['seed']} " in mismatch["reproduce"]


def test_a_random_key_that_is_never_reached_is_only_a_gap(cli):
    result = figures(cli, *blacks("GTO go RANDOM\ngo:"))
    assert result["sequences"] == 0
    assert result["coverage"] == ["not reached: step 02"]


@pytest.mark.slow
def test_a_step_that_only_a_pair_reaches_is_no_gap(cli):
    """The branch needs five given pegs, which is too rare for whole games."""
    rare = "RCL 1 RCL 2 * RCL 3 * RCL 4 * RCL A * 1 - JNZ go NOP\ngo:"
    assert len(figures(cli, *blacks(rare))["coverage"]) == 2
    assert figures(cli, *blacks(rare), "--pairs", 6000)["coverage"] == [
        "every step and branch was reached"
    ]


def test_a_long_list_of_gaps_is_cut_short(cli):
    branches = "\n".join(f"1 JZ go{number}\ngo{number}:" for number in range(9))
    assert "and 4 more, which --json lists" in cli("verify", *blacks(branches)).out


@pytest.mark.parametrize(
    ("code", "name"), [("1 SIN", "angle"), (".array unread = 5..6\n", "pointers")]
)
@pytest.mark.slow
def test_what_only_some_programs_use_is_named(cli, code, name):
    assert name in figures(cli, *blacks(code))["unchecked"]


def test_second_games_that_were_not_played_are_named(cli):
    result = figures(cli, *blacks("CX STOP"))
    assert result["second_games"] == 0
    assert result["unchecked"]["second_games"] == "second games, since whole games fail"
    assert result["unchecked"]["targeted_games"] == "targeted games, since whole games fail"


def test_the_longest_series_and_the_longest_game_are_named(cli):
    unchecked = figures(cli, *blacks())["unchecked"]
    assert unchecked["later_games"] == "more than 12 games on one calculator"
    assert unchecked["longer_games"] == "more than 121 guesses in one game"


def test_near_guesses_that_cannot_differ_in_their_displays_are_named(cli):
    """Any swap leaves the total of the pins as it is, and four pegs have six swaps."""
    source = "CX STO 8  " + "  ".join(f"RCL {peg} GSB find" for peg in "ABCD") + "  RCL 8 STOP\n"
    source += "find: STO 9  " + "  ".join(f"RCL {peg} GSB same" for peg in "1234") + "  RTN\n"
    source += "same: RCL 9 - JNZ other  RCL 8 1 + STO 8\nother: RTN"
    Path("total.calc").write_text(source, "utf-8")
    options = [*BLACKS_OPTIONS, "--game", "bulls-cows", "--answer", "{b+w}", "--pairs", 1]
    assert figures(cli, "total.calc", *options)["unchecked"]["targeted_games"].endswith(": 6")


def test_a_breaker_has_its_own_omissions(cli):
    unchecked = figures(cli, "breaker", "--digits", "1-2")["unchecked"]
    assert unchecked.keys() == {"wrong_answers", "later_games"}
    assert "200" in unchecked["later_games"]
