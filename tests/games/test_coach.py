"""The coach's rules, facts and corrections."""

import random
import re

import pytest
from game_helpers import autosaving_repl

from calcvm.logika.rules import GAMES, score

# Each kind of nudge: its pattern, and a check that takes the secret and the pattern's groups.
NUDGE_CHECKS = {
    r"has (\d) more than once": lambda code, digit: code.count(digit) > 1,
    r"has a (\d)": lambda code, digit: digit in code,
    r"has no (\d)": lambda code, digit: digit not in code,
    r"has (\d) once at most": lambda code, digit: code.count(digit) < 2,
    r"Peg (\d) is not a (\d)": lambda code, place, digit: code[int(place) - 1] != digit,
    r"Some colour": lambda code: len(set(code)) < len(code),
    r"Nothing simple": lambda code: True,
}


def test_every_nudge_is_true(repl):
    rng = random.Random(5)
    patterns_seen = set()
    for _ in range(12):
        secret = GAMES["logika"].draw(rng)
        repl.play(secret=secret)
        for _ in range(4):
            out = repl(GAMES["logika"].draw(rng), *["nudge"] * 4)
            for nudge in out.split("\n")[-4:]:
                (pattern,) = (pattern for pattern in NUDGE_CHECKS if re.search(pattern, nudge))
                is_true = NUDGE_CHECKS[pattern]
                assert is_true(secret, *re.search(pattern, nudge).groups()), nudge
                patterns_seen.add(pattern)
    assert len(patterns_seen) >= 6


def test_the_player_is_shown_which_answer_was_wrong(repl):
    repl("play breaker")
    round = repl.host.round
    while not repl.host.driver.conflicting_rows():
        is_fifth_row = len(round.rows) == 4
        repl("1.0" if is_fifth_row else str(score("83514", round.guess)))
    right = score("83514", round.rows[4].guess)
    assert re.fullmatch(rf"Row 5: \d+ earns {right}, not 1.0. Type fix 5 {right}", repl("83514"))


def test_the_rules_explain_the_empty_hole(repl):
    assert "9 is an empty hole" in repl("play logika-blank", "rules").replace("\n", " ")


def test_a_few_possible_codes_are_listed(repl):
    repl.play(seed="1984")
    assert "66276 66762 67626 76626" in repl("12566", "66726", "left")


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("name", ["logika6", "bulls-cows", "logika-blank"])
@pytest.mark.slow
def test_every_table_fits_60_columns(language, name):
    repl = autosaving_repl(language)
    repl.play(name, seed="7")
    secret = repl.host.round.secret
    backwards = secret[::-1]
    rotated = secret[1:] + secret[0]
    last_two_swapped = secret[:-2] + secret[-1] + secret[-2]
    repl(backwards, rotated)
    lines = repl("rules", "help", "left", last_two_swapped).split("\n")
    repl(secret)
    lines += repl("review", "stats").split("\n")
    assert max(map(len, lines)) <= 60


def test_no_fix_is_advised_once_the_game_is_over(repl):
    repl("play breaker", "0.0", "give up")
    assert repl("code 12345") == "Row 1: 11111 earns 1.0, not 0.0."
