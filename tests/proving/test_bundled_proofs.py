"""What the manual claims for the bundled games: hashes, speed, varied secrets and wins."""

import itertools
import json
import math
import random
import re

import pytest
from helpers import ROOT

from calcvm import read_program
from calcvm.games.protocol import answer_keys
from calcvm.games.start import bundled_games
from calcvm.logika.rules import GAMES, score
from calcvm.proving.progress import fingerprint


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_each_game_matches_on_a_sample(cli, game):
    status, out, _ = cli("verify", "--game", game, "--pairs", 500, "--json")
    result = json.loads(out)
    assert status == 0
    assert result["pairs"] == 500
    assert result["mismatches"] == 0
    assert result["exhaustive"] is False
    assert result["engine"] == "plain"
    if game == "logika":
        assert result["most_instructions"] <= 180


@pytest.mark.parametrize("name", bundled_games())
def test_the_bytes_are_those_that_were_proved(name):
    manual = (ROOT / "docs/proof.md").read_text("utf-8")
    row = re.search(rf"^\| {name} \| `(\w+)` \|$", manual, re.M)
    assert row[1] == fingerprint(read_program(name).code)


def test_no_guess_takes_more_than_180_instructions(calculator):
    """The path depends only on which pegs are valid, black and hits, so try the longest."""
    calculator.load(read_program("logika"))
    calculator.press("12345 RTN RS")
    for guess in ("12354", "12345.5", "12348", "12349", "12345"):
        before = calculator.state.steps
        calculator.press(f"{guess} RS")
        assert calculator.state.steps - before <= 180


def secret_from(calc, seed):
    """Start Logika from the seed, and return the secret that it holds in its pegs' exponents."""
    calc.press(f"{seed} GTO random RS")
    assert calc["X"] == 0
    return "".join(str(9 + calc[f"peg{place}"].adjusted()) for place in range(1, 6))


def test_seeds_that_people_type_give_varied_secrets(calculator):
    calculator.load(read_program("logika"))
    secrets = [secret_from(calculator, seed) for seed in range(2, 1002)]
    assert len(set(secrets)) > 950
    for place in zip(*secrets, strict=True):
        assert all(95 < place.count(colour) < 155 for colour in "12345678")
    assert sum(a[0] == b[0] for a, b in itertools.pairwise(secrets)) < 150
    assert len({secret_from(calculator, seed) for seed in (2, 3, 100, 1984, 37.45, 25122026)}) == 6


@pytest.mark.proof
def test_every_code_has_a_seed(calculator):
    calculator.load(read_program("logika"))
    seeds = (f"{math.exp((1 + (n + 0.5) / 8**5) ** 0.25):.7f}" for n in range(8**5))
    assert [secret_from(calculator, seed) for seed in seeds] == list(GAMES["logika"].codes())


@pytest.mark.proof
def test_the_breaker_wins_every_game(cli):
    result = json.loads(cli("verify", "breaker", "--json").out)
    assert sum(result["by_length"]) == 32768
    assert result["mismatches"] == 0
    assert result["mean"] <= 8.7
    assert result["worst"] <= 14
    assert result["most_instructions"] <= 100


@pytest.mark.slow
@pytest.mark.parametrize(("name", "mean"), [("breaker", 9.2), ("breaker-strong", 8.2)])
def test_a_breaker_wins_a_sample_of_games(calculator, name, mean):
    """All the games take minutes: docs/proof.md has that run."""
    rng = random.Random(3)
    lengths = []
    calculator.load(read_program(name))
    for secret in (GAMES["logika"].draw(rng) for _ in range(60)):
        calculator.press("RTN RS")
        while calculator["X"] > 0:
            calculator.press(answer_keys(score(secret, str(int(calculator["X"])))))
        lengths.append(-calculator["X"])
    assert max(lengths) <= 14
    assert sum(lengths) < mean * 60
