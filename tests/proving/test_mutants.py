"""A sample of tests/mutations.py: verify catches the changes to Logika that random play shows."""

import random

import mutations
import pytest

from calcvm import assemble
from calcvm.files import bundled_programs

MUTANTS = {mutant.name: mutant for mutant in mutations.all_mutants()}
SAMPLE = random.Random(0).sample(sorted(MUTANTS), 12)
CALCULATORS = 10  # for the plain loop


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLE)
def test_no_mutant_of_a_sample_is_missed(name):
    outcome, fault = mutations.judge(MUTANTS[name], CALCULATORS)
    assert outcome != mutations.MISSED, fault


def test_the_loop_sees_no_difference_in_the_original():
    assert mutations.find_difference(mutations.Mutant("", mutations.CODE), CALCULATORS) == ""


def test_the_loop_sees_an_invalid_guess_accepted_after_a_seed():
    mutant = mutations.with_byte(12, 0xCE)  # KJNEG goes through `base`, and not through `ten`
    assert "GTO random" in mutations.find_difference(mutant, CALCULATORS, with_own_secrets=True)


def test_a_forgotten_instruction_is_as_the_assembler_would_have_it():
    source = bundled_programs()["logika"].read_text("utf-8").replace("RCL counts  STO", "STO", 1)
    assert MUTANTS["step 13: forgotten"].code == assemble(source).code
