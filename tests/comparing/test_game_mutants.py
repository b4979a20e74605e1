"""A sample of tests/game_mutations.py: compare catches the changes that random play shows."""

import game_mutations
import pytest
from game_mutations import CAUGHT, MISSED

from calcvm.batch.engines import Engine

LOOP_INSTRUCTIONS = 50_000


@pytest.mark.parametrize(
    ("name", "stride"),
    [
        ("error-on-win", 15),
        pytest.param("hot", 9, marks=pytest.mark.slow),
        pytest.param("hot-no-reset", 19, marks=pytest.mark.slow),
        pytest.param("noughts", 19, marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_no_mutant_is_missed(name, stride):
    mutants = list(game_mutations.mutants_of(name).items())[::stride]
    outcomes = {
        label: game_mutations.judge(name, mutant, Engine(), LOOP_INSTRUCTIONS)[0]
        for label, mutant in mutants
    }
    assert CAUGHT in outcomes.values()
    assert [label for label, outcome in outcomes.items() if outcome == MISSED] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hot", "error-on-win"])
def test_an_unchanged_game_is_not_caught(name):
    original = game_mutations.original(name)
    outcome, _ = game_mutations.judge(name, original, Engine(), LOOP_INSTRUCTIONS)
    assert outcome == game_mutations.SAME
