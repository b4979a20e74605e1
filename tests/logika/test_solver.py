"""The rules, the arrays of codes, the solver and `calcvm solve`."""

import json
import random
import subprocess
import sys
from collections import Counter

import pytest

from calcvm import CalcError
from calcvm.logika.codes import codes_of
from calcvm.logika.rules import GAMES, Answer, score
from calcvm.logika.solver import STRATEGIES, cheapest_guess, find_conflicting_rows, solve


def test_each_game_has_its_number_of_codes():
    sizes = [32768, 59049, 4096, 262144, 1296, 5040]
    assert [game.size for game in GAMES.values()] == sizes
    assert [len(set(game.codes())) for game in GAMES.values()] == sizes


def test_repeats_are_counted_once():
    assert score("56055", "56065") == (4, 0)
    assert score("56055", "66666") == (1, 0)


def test_knuths_opening_splits_the_codes_as_published():
    parts = Counter(str(score(code, "1122")) for code in GAMES["mastermind"].codes())
    sizes = [parts[answer] for answer in sorted(parts)]
    assert sizes == [256, 256, 96, 16, 1, 256, 208, 36, 114, 32, 4, 20, 1]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_array_reference_agrees_with_the_plain_one(game):
    codes = codes_of(game)
    texts = list(game.codes())
    rng = random.Random(5)
    for secret in rng.sample(range(game.size), 30):
        scores = codes.scores(secret)
        assert codes.index(texts[secret]) == secret
        for guess in rng.sample(range(game.size), 300):
            assert codes.decode_answer(scores[guess]) == score(texts[secret], texts[guess])


@pytest.mark.parametrize(
    ("strategy", "opening", "total", "worst"),
    [
        ("knuth", "1122", 5801, 5),
        ("most-parts", "1123", 5668, 6),
        ("expected-size", "1123", 5696, 6),
        ("entropy", "1234", 5722, 6),
    ],
)
def test_published_mastermind_figures(cli, strategy, opening, total, worst):
    result = json.loads(cli("solve", "mastermind", "--all", "--strategy", strategy, "--json").out)
    assert result["opening"] == opening
    assert result["total"] == total
    assert result["worst"] == worst
    if strategy == "knuth":
        assert result["by_length"] == [1, 6, 62, 533, 694]


@pytest.mark.proof
def test_published_logika_figures(cli):
    result = json.loads(cli("solve", "logika", "--all", "--opening", "11223", "--json").out)
    assert result["total"] == 183_775
    assert result["worst"] == 7
    assert result["by_length"] == [1, 9, 98, 1258, 11373, 18638, 1391]


@pytest.mark.parametrize("name", ["logika4", "bulls-cows"])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_leaving_out_mirrored_guesses_changes_no_advice(name, strategy):
    game = GAMES[name]
    rng = random.Random(7)
    codes = codes_of(game)
    for length in (1, 1, 2, 2, 3):
        secret = game.draw(rng)
        guesses = [game.draw(rng) for _ in range(length)]
        history = [(guess, score(secret, guess)) for guess in guesses]
        best_of_all = cheapest_guess(codes, codes.all, codes.possible_secrets(history), strategy)
        assert solve(game, history, strategy).guess == codes.text(best_of_all)


def test_advice_for_a_real_board(cli):
    advice = json.loads(cli("solve", "11234=0.2", "--json").out)
    assert advice["remaining"] == 7051
    assert advice["full_search"] is True
    assert cli("solve", "logika", "11234=00").out.startswith(advice["guess"])


def test_a_guess_may_be_written_with_commas_and_colours(cli):
    assert cli("solve", "red,red,2,2,yellow=1.1", "1,4,5,5,6=0.2").out.startswith("47225")


def test_a_partial_search_says_so(cli, monkeypatch):
    monkeypatch.setattr("calcvm.logika.solver.MAX_SEARCH_PAIRS", 1000)
    assert "not the full search" in cli("solve", "11234=0.2").out


def test_only_the_rows_in_conflict_are_named():
    history = [("11111", Answer(3, 0)), ("88888", Answer(0, 0)), ("22222", Answer(3, 0))]
    assert find_conflicting_rows(GAMES["logika"], history) == [1, 3]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["11111=3.0", "22222=3.0"], "row 1 (11111=3.0) and row 2"),
        (["11119=1.0"], "digits 1-8"),
        (["11111=4.1"], "no possible answer"),
        (["mastermid"], "did you mean mastermind?"),
        (["--all", "--opening", "123"], "5 digits"),
    ],
)
def test_bad_arguments_are_refused(cli, words, message):
    status, _, err = cli("solve", *words)
    assert status == 2
    assert message in err


def test_the_reference_knows_nothing_of_the_machine():
    script = "import sys, calcvm.logika.solver; print([m for m in sys.modules if 'calcvm.' in m])"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "logika.rules" in loaded
    assert "machine" not in loaded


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
