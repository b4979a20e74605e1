"""`calcvm verify` catches a program that wrongly remembers an earlier guess or game."""

import json
import random
from pathlib import Path

import pytest
from helpers import DATA, arguments_of

from calcvm import read_program
from calcvm.files import bundled_programs
from calcvm.games.protocol import GameProtocol
from calcvm.logika.rules import GAMES
from calcvm.proving.codemaker import VARIETY_SEEDS
from calcvm.proving.guesses import GuessMaker
from calcvm.proving.playing import SEEDS, Opening, RecordedPlay, Trace
from calcvm.proving.whole_games import LONG_GAME, Series, WholeGames

PLAIN = (DATA / "dialogues/logika-plain.calc").read_text("utf-8").split(".test")[0]
PLAIN_OPTIONS = ["--model", "draft", "--no-input-check"]


def plain_with(opening="", guess="", win=""):
    """Return logika-plain.calc with more code at an opening, a guess and a win.

    The opening finds the new secret in RE, and the old one still in `secret`. The code for a guess
    finds it in X and in `guess`, and answers 0 if it leaves by `JZ ask`.
    """
    source = PLAIN.replace("STO secret\n", f"STO E {opening}\n RCL E STO secret\n", 1)
    source = source.replace("STO guess\n", f"STO guess {guess}\n", 1)
    return source.replace("won: ", f"won: {win} ", 1)


def verify(cli, source, *options):
    Path("game.calc").write_text(source, "utf-8")
    return json.loads(cli("verify", "game.calc", "--pairs", 1, "--json", *options).out)


def assert_caught(cli, source, *options):
    """Check that whole games fail, and that the report's keys do give the wrong display."""
    result = verify(cli, source, *options)
    assert result["failed_games"] > 0
    mismatch = result["mismatch"]
    replay = json.loads(cli(*arguments_of(mismatch["reproduce"]), "--json").out)
    assert float(replay["state"].get("X", 0)) == float(mismatch["actual"])
    return mismatch


IS_B = "RCL guess RCL B - JZ ask"
AT_FIRST_GUESS = "RCL turn JNZ go"
KEEP_LAST_GUESS = "RCL guess STO B"  # as an opening
KEEP_FIRST_GUESS = f"{AT_FIRST_GUESS} RCL guess STO C\ngo:"  # in RC, at each guess
SPOIL_IF_B = "RCL E RCL B - JNZ fine 1 STO E\nfine:"  # as an opening: it loses a secret like RB

FAULTS = {
    "a guess like the one before": plain_with("0 STO B", f"{IS_B} RCL guess STO B"),
    "like the one two back": plain_with("0 STO B STO C", f"{IS_B} RCL C STO B RCL guess STO C"),
    "like the one three back": plain_with(
        "0 STO B STO C STO D", f"{IS_B} RCL C STO B RCL D STO C RCL guess STO D"
    ),
    "like the first": plain_with("0 STO C", f"RCL C - JZ ask {KEEP_FIRST_GUESS}"),
    "like the 25th": plain_with("0 STO B", f"{IS_B} RCL turn 24 - JNZ go RCL guess STO B\ngo:"),
    "like the first, after 100 turns": plain_with(
        guess=f"RCL turn 100 - JNEG early RCL guess RCL C - JZ ask\nearly: {KEEP_FIRST_GUESS}"
    ),
    "the third like guess in a row": plain_with(
        "0 STO B", "RCL B - x^2 RCL B RCL C - x^2 + JZ ask RCL B STO C RCL guess STO B"
    ),
    "a repeat costs no turn": plain_with(
        "0 STO B", "RCL B - JNZ new RCL turn 1 - STO turn\nnew: RCL guess STO B"
    ),
    "a guess like the last secret": plain_with("RCL secret STO B", IS_B),
    "a first guess like the last secret": plain_with(
        "RCL secret STO B", f"{AT_FIRST_GUESS} {IS_B}\ngo:"
    ),
    "a first guess like the last secret that was found": plain_with(
        guess=f"{AT_FIRST_GUESS} {IS_B}\ngo:", win="RCL secret STO B"
    ),
    "a first guess like the last guess": plain_with(
        KEEP_LAST_GUESS, f"{AT_FIRST_GUESS} {IS_B}\ngo:"
    ),
    "a first guess like the last guess of a game given up": plain_with(
        KEEP_LAST_GUESS, f"{AT_FIRST_GUESS} {IS_B}\ngo:", win="0 STO guess"
    ),
    "a first guess like the last first guess": plain_with(
        guess=f"{AT_FIRST_GUESS} {IS_B} RCL guess STO B\ngo:"
    ),
    "the same secret twice": plain_with(f"RCL secret STO B {SPOIL_IF_B}"),
    "the same secret keeps its turns": plain_with("RCL secret - JZ ask"),
    "the same secret after a win": plain_with(SPOIL_IF_B, win="RCL secret STO B"),
    "a secret like the last guess of a game given up": plain_with(
        f"{KEEP_LAST_GUESS} {SPOIL_IF_B}", win="0 STO guess"
    ),
    "a secret like the last first guess": plain_with(f"RCL C STO B {SPOIL_IF_B}", KEEP_FIRST_GUESS),
    "a game after one with no guess": plain_with(
        "RCL B JZ fine 1 STO E\nfine: 1 STO B", guess="0 STO B"
    ),
    "a game after one won at once": plain_with(
        "RCL B 1 - JNZ fine 1 STO E\nfine: 0 STO B", win="RCL turn STO B"
    ),
    "a guess like the secret two games back": plain_with("RCL C STO B RCL secret STO C", IS_B),
    "a secret like the one two games back": plain_with(
        f"RCL C STO B RCL secret STO C {SPOIL_IF_B}"
    ),
    "the tenth game": plain_with("RCL B 1 + STO B 10 - JNZ fine 1 STO E\nfine:"),
    "a guess that ends like the one before": plain_with(
        "0 STO C", "1e4 / FRAC RCL B - JNZ go RCL C JNZ ask\ngo: RCL guess STO C 1e4 / FRAC STO B"
    ),
    "a guess after 3.2": plain_with(
        "0 STO blacks", "RCL total 5 - x^2 RCL blacks 3 - x^2 + JZ ask"
    ),
    "the third win at one secret": plain_with(
        "RCL secret - JZ same 0 STO C\nsame: RCL C 1 + STO C", win="RCL C 3 - JZ ask"
    ),
}


def test_a_repeated_guess_is_tried(cli):
    status, out, _ = cli("verify", DATA / "checks/logika-repeat.calc", *PLAIN_OPTIONS, "--pairs", 1)
    assert status == 1
    assert "calculator    0\n" in out


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_what_a_codemaker_wrongly_remembers_is_caught(cli, fault):
    assert_caught(cli, FAULTS[fault], *PLAIN_OPTIONS)


@pytest.mark.slow
def test_a_codemaker_may_remember_harmlessly(cli):
    source = plain_with("RCL secret STO B", KEEP_FIRST_GUESS, win="RCL turn STO D")
    assert verify(cli, source, *PLAIN_OPTIONS)["mismatches"] == 0


def test_the_long_game_repeats_a_guess_at_every_distance_up_to_59():
    protocol = GameProtocol(read_program("logika"), GAMES["logika"])
    guesses = GuessMaker(protocol, "12345", random.Random(0)).long_game()
    distances = {
        later - earlier
        for later in range(len(guesses))
        for earlier in range(later)
        if guesses[earlier] == guesses[later]
    }
    assert distances >= set(range(1, 60))


def test_a_series_keeps_the_last_wrong_guess_of_a_game_that_was_won():
    protocol = GameProtocol(read_program("logika"), GAMES["logika"])
    series = Series(RecordedPlay(protocol, 0, Trace()))
    WholeGames(protocol, random.Random(0), Trace()).play_game(series, Opening("12345"), LONG_GAME)
    secret, first, *_, last, win = (line.split()[0] for line in series.play.lines)
    assert win == secret
    assert series.codes == [secret, first, last]


def test_a_short_game_tries_every_old_code_however_often_others_recur():
    protocol = GameProtocol(read_program("logika"), GAMES["logika"])
    old_codes = ["11111"] * 50 + ["22222", "33333"]
    guesses = GuessMaker(protocol, "12345", random.Random(0)).short_game("", old_codes)
    assert set(guesses) >= set(old_codes)


def test_second_games_that_fail_at_once_are_not_said_to_be_skipped(cli, monkeypatch):
    monkeypatch.setattr(WholeGames, "play_all", lambda games: None)  # they may meet the fault first
    source = plain_with("RCL B JZ fine 7 STOP\nfine: 1 STO B")
    result = verify(cli, source, *PLAIN_OPTIONS)
    assert result["second_games"] == 0
    assert result["unchecked"]["second_games"] == "the rest of the second games, since one fails"


# Games from a seed.


def seeded_with(at_seed, opening, guess):
    """Return logika-plain.calc with a label `random`, from which it skips the `opening` code."""
    draw = f"""
random: LN x^2 x^2 STO rest {at_seed} 5 STO i 0
digit:  10 * RCL rest FRAC 8 * STO rest INT + 1 + L0 digit
        GTO start
"""
    source = PLAIN.replace("STO secret\n", f"{opening}\nstart: STO secret\n", 1)
    return source.replace("STO guess\n", f"STO guess {guess}\n", 1) + draw


CLEAR_B = "STO rest 0 STO B RCL rest"
SEEDED_FAULTS = {
    "a guess like the last secret": seeded_with("RCL secret STO B", CLEAR_B, "RCL B - JZ ask"),
    "a guess like the last guess": seeded_with("RCL guess STO B", CLEAR_B, "RCL B - JZ ask"),
    "a guess like the one before": seeded_with(
        "1 STO B", CLEAR_B, "RCL C - JZ ask RCL guess RCL B * STO C"
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", SEEDED_FAULTS)
def test_what_is_remembered_only_in_a_seeded_game_is_caught(cli, fault):
    assert "GTO" in assert_caught(cli, SEEDED_FAULTS[fault], *PLAIN_OPTIONS)["keys"]


@pytest.mark.slow
def test_the_seeded_game_passes_without_those_faults(cli):
    assert verify(cli, seeded_with("", CLEAR_B, ""), *PLAIN_OPTIONS)["mismatches"] == 0


# Invalid guesses.


def bundled_with(name, old, new):
    source = bundled_programs()[name].read_text("utf-8")
    assert old in source
    return source.replace(old, new, 1)


@pytest.mark.slow
@pytest.mark.parametrize("jump", ["KJNEG", "KJZ", "KJNONNEG", "KJNZ"])
def test_an_invalid_guess_is_tried_in_a_seeded_game(cli, jump):
    """`base` is 10, the address of the refusal, only if the secret was keyed in."""
    mismatch = verify(cli, bundled_with("logika", f"{jump} ten", f"{jump} base"))["mismatch"]
    assert "GTO 75" in mismatch["keys"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "harm",
    [
        "KRCL turns",  # an invalid guess costs a turn
        "RCL unused STO counts",  # it uses up the pegs that it has hit so far
    ],
)
def test_what_an_invalid_guess_leaves_is_caught(cli, harm):
    source = bundled_with("logika", "refuse: ERROR", f"refuse: {harm} ERROR")
    assert_caught(cli, source, "--model", "draft")


# Other protocols: a Mastermind that counts only blacks, with its secret in R1-R4.

DRAW_AT_RANDOM = "  ".join(f"RANDOM 6 * INT 1 + STO {register}" for register in "1234")
DRAW_FROM_SEED = "LN x^2 x^2  " + "  ".join(
    f"FRAC 6 * ENTER INT 1 + STO {register} SWAP" for register in "1234"
)
DRAWN = ["--secret-from", "R1,R2,R3,R4"]
PROTOCOLS = {
    "keyed": ("", ["--secret-keys", "{1} STO 1 {2} STO 2 {3} STO 3 {4} STO 4 RTN RS"]),
    "drawn at random": (DRAW_AT_RANDOM, DRAWN),
    "drawn from a seed": (DRAW_FROM_SEED, DRAWN),
}
BLACKS_OPTIONS = [
    *("--game", "mastermind", "--model", "draft", "--answer", "{b}", "--win", "4"),
    *("--guess-keys", "{1} STO A {2} STO B {3} STO C {4} STO D RS"),
]
SPOIL_IF_9 = "RCL 5 RCL 9 - JNZ fine 1 STO 0\nfine:"
OTHER_FAULTS = {
    "a guess like the one before": ("0 STO 9", "RCL 9 - JZ ask RCL 6 STO 9"),
    "a guess like the last secret": ("RCL 7 STO 9 RCL 5 STO 7", "RCL 9 - JZ ask"),
    "a guess like the last guess": ("RCL 6 STO 9", "RCL 9 - JZ ask"),
    "a secret like the last guess": (f"RCL 6 STO 9 {SPOIL_IF_9}", ""),
}


def verify_blacks(cli, protocol, opening="", guess="", before_draw=""):
    """Verify that game with more code. R5 is its secret, R6 its guess, and R0 is added to pins."""
    draw, options = PROTOCOLS[protocol]
    count = "  ".join(f"RCL {a} RCL {b} GSB same" for a, b in zip("1234", "ABCD", strict=True))
    source = f"""
        {before_draw}  {draw}
        RCL 1 RCL 2 RCL 3 RCL 4 GSB join STO 5  0 STO 0  {opening}
ask:    STOP
        RCL A RCL B RCL C RCL D GSB join STO 6  {guess}
        RCL 0 STO 8  {count}  RCL 8 GTO ask
same:   - JNZ other  RCL 8 1 + STO 8
other:  RTN
join:   STO E ROLL STO 8 ROLL 10 * + 10 * RCL 8 + 10 * RCL E + RTN
"""
    return verify(cli, source, *BLACKS_OPTIONS, *options)


@pytest.mark.slow
@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("fault", OTHER_FAULTS)
def test_what_is_remembered_on_another_protocol_is_caught(cli, protocol, fault):
    assert verify_blacks(cli, protocol, *OTHER_FAULTS[fault])["failed_games"] > 0


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.slow
def test_another_protocol_passes_without_those_faults(cli, protocol):
    assert verify_blacks(cli, protocol)["mismatches"] == 0


@pytest.mark.parametrize("protocol", ["keyed", "drawn from a seed"])
def test_the_same_secret_is_tried_twice_on_another_protocol(cli, protocol):
    assert verify_blacks(cli, protocol, f"{SPOIL_IF_9} RCL 5 STO 9")["failed_games"] > 0


def test_a_secret_that_cannot_be_made_to_repeat_is_named_as_unchecked(cli):
    assert "same_secret" in verify_blacks(cli, "drawn at random")["unchecked"]


def test_an_invalid_secret_that_only_the_check_of_variety_meets_is_a_mismatch(cli):
    seed = random.Random(0).sample(SEEDS, VARIETY_SEEDS)[-1]
    spoil = f"RCL 9 {seed} - JNZ fine 7 STO 1\nfine:"
    result = verify_blacks(cli, "drawn from a seed", spoil, before_draw="STO 9")
    assert not {"second_games", "targeted_games"} & result["unchecked"].keys()  # all games pass
    assert result["mismatches"] == 1
    assert result["mismatch"]["expected"] == "a valid secret"
    assert result["mismatch"]["keys"] == f"{seed} RTN RS"


# Codebreakers.

SMALL_BREAKER = ["--digits", "1-2"]


@pytest.mark.parametrize(
    "resets",
    [
        "STO queue  STO queued",  # it goes on counting the last game's guesses
        "STO queued  STO turns",  # it keeps the queue of the last game
    ],
)
def test_a_breaker_that_keeps_something_of_the_last_game_is_caught(cli, resets):
    source = bundled_with("breaker", "STO queue  STO queued  STO turns", resets)
    result = verify(cli, source, *SMALL_BREAKER)
    assert sum(result["by_length"]) == 32
    assert result["mismatches"] == 1
    assert result["mismatch"]["keys"].count("RTN RS") > 1


def test_a_breaker_that_resets_only_at_a_win_is_caught(cli):
    source = bundled_with("breaker", "STO queued  STO turns", "STO queued")
    source = source.replace("RCL turns CHS", "RCL turns 0 STO turns - CHS")
    result = verify(cli, source, *SMALL_BREAKER, "--model", "draft")
    assert sum(result["by_length"]) == 32
    assert result["mismatches"] == 1


@pytest.mark.parametrize("name", ["breaker", "breaker-strong"])
def test_the_bundled_breakers_win_their_second_games(cli, name):
    result = json.loads(cli("verify", name, *SMALL_BREAKER, "--json").out)
    assert result["second_games"] == 200
    assert result["mismatches"] == 0
