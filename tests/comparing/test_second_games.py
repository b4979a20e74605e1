"""A second game on the same calculator, which finds what a program forgets to reset."""

import json
from pathlib import Path

import pytest
from helpers import DATA, arguments_of

import calcvm
from calcvm import MismatchError, assemble
from calcvm.comparing.references import load_function

CHECKS = DATA / "checks"
HOT = ["--with", f"{CHECKS}/rules.py:hot", "--keys", "{secret} RTN RS", "--for", "secret=111..666"]
HOT += ["--then", "{guess} RS", "--for", "guess=111..666", "--cases", 100]
GUESSING = {"keys": "{secret} RTN RS", "then": "{g} RS", "turns": 3}
GUESSING |= {"secret": range(1, 5), "g": range(1, 5)}


def guessing(secret):
    """Show 0 until the secret is guessed, and then the number of guesses."""
    tries = 1
    while (yield 0) != secret:
        tries += 1
    return tries


def guessing_program(at_start="", at_guess="", at_win=""):
    """Return a right program for `guessing`, with more code put in. R1 to R3 are its own."""
    return assemble(
        f"""
        STO 1 CX STO 2 {at_start}
        ask: CX STOP STO 3 RCL 2 1 + STO 2 {at_guess}
        RCL 3 RCL 1 - JNZ ask {at_win}
        RCL 2 STOP
        wrong: 99 STOP
        """
    )


def test_a_forgotten_reset_is_a_warning_without_the_option(cli):
    status, out, _ = cli("compare", CHECKS / "hot-no-reset.calc", *HOT)
    assert status == 0
    assert "warning       a second game goes wrong" in out
    assert "111 RTN RS  111 RS  111 RTN RS  111 RS gives -2, not -1" in out


def test_a_forgotten_reset_is_a_mismatch_with_the_option(cli):
    status, out, _ = cli("compare", CHECKS / "hot-no-reset.calc", *HOT, "--again", "--json")
    mismatch = json.loads(out)["mismatch"]
    assert status == 1
    assert mismatch["earlier_games"] == [{"inputs": {"secret": 111}, "moves": [{"guess": 111}]}]
    assert mismatch["expected"] == -1
    assert float(cli(*arguments_of(mismatch["reproduce"])).out) == -2


@pytest.mark.parametrize("again", [[], ["--again"]])
def test_a_program_that_resets_passes_without_a_warning(cli, again):
    result = json.loads(cli("compare", CHECKS / "hot.calc", *HOT, *again, "--json").out)
    assert result["mismatches"] == 0
    assert 0 < result["second_games"] <= 100
    assert not any(note.startswith("warning") for note in result.get("notes", []))


@pytest.mark.parametrize(
    "fault",
    [
        {"at_start": "RCL 1 RCL 7 - JZ wrong", "at_win": "RCL 1 STO 7"},
        {"at_guess": "RCL 3 RCL 7 - JZ wrong", "at_win": "RCL 1 STO 7"},
        {"at_start": "RCL 7 1 + STO 7 3 - JZ wrong"},
        {"at_start": "RCL 7 43 - JZ wrong", "at_win": "RCL 1 10 * RCL 2 + STO 7"},
    ],
    ids=[
        "the same secret",
        "a guess of the last secret",
        "the third game",
        "after one kind of win",
    ],
)
@pytest.mark.slow
def test_what_a_program_remembers_from_an_earlier_game_is_found(fault):
    with pytest.raises(MismatchError, match="on the same calculator"):
        calcvm.compare(guessing_program(**fault), guessing, **GUESSING, again=True)


def test_the_function_warns_of_a_second_game():
    program = guessing_program(at_start="RCL 7 JNZ wrong 1 STO 7")
    with pytest.warns(UserWarning, match="a second game goes wrong"):
        assert calcvm.compare(program, guessing, **GUESSING).mismatches == 0


def test_an_error_at_the_unchecked_ending_of_a_second_game_is_a_warning():
    def unchecked_ending(secret):
        yield from guessing(secret)

    program = guessing_program(at_win="RCL 7 1 + STO 7 2 - 1/x")
    with pytest.warns(UserWarning, match="ЕГГОГ shows where the reference gave None"):
        calcvm.compare(program, unchecked_ending, **GUESSING)


def test_games_that_end_at_an_illegal_move_do_not_crowd_out_a_rare_win():
    def strict():
        for _ in range(2):
            if (yield 0) != 1:
                raise ValueError
        return 5

    source = "RCL 7 STOP ENTER 1 - JNZ bad STOP ENTER 1 - JNZ bad 5 STO 7 STOP\nbad: ERROR STOP"
    with pytest.warns(UserWarning, match="a second game goes wrong"):
        calcvm.compare(assemble(source), strict, "RTN RS", then="{m} RS", turns=2, m=range(300))


def test_a_game_that_was_cut_off_is_not_followed():
    resets_at_the_win = guessing_program(at_start="RCL 7 JNZ wrong 1 STO 7", at_win="CX STO 7")
    assert calcvm.compare(resets_at_the_win, guessing, **GUESSING, again=True).second_games > 500


def test_a_second_game_that_hangs_is_a_mismatch():
    program = guessing_program(at_start="\nspin: RCL 7 JZ go GTO spin\ngo: 1 STO 7")
    with pytest.raises(MismatchError, match="calculator    no stop"):
        calcvm.compare(program, guessing, **GUESSING, cases=20, again=True)


def test_the_option_says_when_no_game_ends():
    def endless():
        while True:
            yield 0

    with pytest.warns(UserWarning, match="--again had no effect"):
        calcvm.compare(assemble("ask: CX STOP GTO ask"), endless, "RTN RS", then="RS", again=True)


@pytest.mark.slow
def test_the_draws_go_on_into_the_second_game():
    pig = load_function(f"{CHECKS}/rules.py:pig")
    options = {"then": "{r} RS", "r": [0, 1], "turns": 12, "read": "X,Y", "cases": 100}
    assert calcvm.compare(CHECKS / "pig.calc", pig, "RTN RS", **options, again=True).second_games
    forgetful = assemble((CHECKS / "pig.calc").read_text().replace("STO bank STO pot", "STO bank"))
    with pytest.raises(MismatchError, match=r"in run 2 on the same calculator, on seed \d+"):
        calcvm.compare(forgetful, pig, "RTN RS", **options, again=True)


def test_a_function_is_played_again_only_on_request():
    adds_up = assemble("RCL 1 + STO 1 STOP")
    assert calcvm.compare(adds_up, lambda n: n, "{n} RTN RS", n=range(9)).second_games == 0
    with pytest.raises(MismatchError, match="1 RTN RS  0 RTN RS"):
        calcvm.compare(adds_up, lambda n: n, "{n} RTN RS", n=range(9), again=True)


def test_two_programs_are_played_again():
    forgetful = guessing_program(at_start="RCL 7 JNZ wrong 1 STO 7")
    with pytest.raises(MismatchError, match="in run 2"):
        calcvm.compare(forgetful, guessing_program(), **GUESSING | {"turns": 1}, again=True)


def test_a_pointer_that_strays_only_in_a_second_run_is_found():
    program = assemble(".array cells = 7..7\nRCL 4 JNZ go 6 STO 4\ngo: CX KSTO 4 STOP")
    calcvm.compare(program, lambda: 0, "RTN RS")
    with pytest.raises(MismatchError, match="reaches R8, which is in no array"):
        calcvm.compare(program, lambda: 0, "RTN RS", again=True)


def compare_identity_again(cli, *options):
    """Run `compare --again` on a program and a function that both give back their input."""
    Path("same.py").write_text("def same(n): return n")
    Path("same.calc").write_text("STOP")
    words = ["same.calc", "--with", "same.py:same", "--keys", "{n} RTN RS", "--again"]
    return cli("compare", *words, *options).out


def test_few_pairs_of_cases_are_all_played(cli):
    out = compare_identity_again(cli, "--for", "n=1..20")
    assert "400 series of two runs or more on one calculator: every ordered pair of cases" in out
    assert "not checked" not in out


@pytest.mark.parametrize(("first", "second"), [(2, 19), (7, 13), (13, 7), (18, 5), (11, 12)])
def test_a_fault_in_one_of_few_pairs_is_found(first, second):
    source = f"STO 2 RCL 1 100 * + {first * 100 + second} - JZ bad RCL 2 STO 1 STOP\nbad: STOP"
    with pytest.raises(MismatchError, match=f"{first} RTN RS  {second} RTN RS"):
        calcvm.compare(assemble(source), lambda n: n, "{n} RTN RS", n=range(1, 21), again=True)


@pytest.mark.parametrize(
    ("options", "pairs"), [(["n=1..40"], 1_600), (["n=1..20", "--cases", 100], 400)]
)
def test_the_pairs_that_a_sample_leaves_out_are_counted(cli, options, pairs):
    result = json.loads(compare_identity_again(cli, "--for", *options, "--json"))
    unplayed = pairs - result["second_games"]
    assert result["notes"] == [f"not checked: {unplayed:,} of {pairs:,} ordered pairs of cases"]


@pytest.mark.parametrize("values", ["n=1..40", "n=0.0..1.0"])
def test_a_sample_of_pairs_is_called_a_sample(cli, values):
    out = compare_identity_again(cli, "--for", values, "--cases", 100)
    assert "on one calculator: a sample" in out


def test_series_of_dialogues_are_called_a_sample(cli):
    out = cli("compare", CHECKS / "hot.calc", *HOT, "--again").out
    assert "on one calculator: a sample" in out


def test_the_report_says_that_no_game_was_restarted_in_its_middle(cli):
    out = cli("compare", CHECKS / "hot.calc", *HOT, "--again").out
    assert "not checked   a restart in the middle of a game" in out


def test_a_reference_program_has_no_note_on_restarts_since_its_games_are_abandoned(cli):
    hot = CHECKS / "hot.calc"
    out = cli("compare", hot, "--with", hot, *HOT[2:], "--turns", 2, "--again").out
    assert "series of two runs" in out
    assert "a restart" not in out
