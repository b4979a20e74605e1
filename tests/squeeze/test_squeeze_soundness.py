"""On random programs and with no final check, the analysis alone must keep all that a user sees."""

import random

import pytest

from calcvm import Calculator, SourceError, StepLimitError, assemble
from calcvm.comparing.inputs import Inputs
from calcvm.squeeze.contract import LeftAloneError, build_contract
from calcvm.squeeze.job import final_stop_addresses
from calcvm.squeeze.lowering import lower_program
from calcvm.squeeze.passes import run_best_pipeline
from calcvm.squeeze.source import write_source

COMMON_WORDS = "+ - * / SWAP ENTER ROLL LASTX x^2 INT FRAC CHS CX NOP 1/x"
RARE_WORDS = ". ,EE,EE 60,NOT,KRCL 4,KSTO 5,RANDOM,RANDOM,PI,MAX,SQRT,STOP,10^x,SIGN,ENTER ENTER,LN"
WHOLE_STACK = Inputs("{a} ENTER {a} ENTER {a} ENTER {a} RTN RS", {"a": range(99)})
EVERYDAY_NUMBERS = ["0", "1", "-2", "7", "0.5", "-12", "99999999", "3.1415926"]
EXTREME_NUMBERS = ["9e99", "1e-99", "-1e60", "2e-50"]
LATER_KEYS = ["RS", "5 RS", "RS", "2 RS"]  # pressed at a run's successive stops
NO_STOP = "no stop"


class RandomSource:
    """Writes one random program, full of the repeats, jumps and counters that rewrites look for."""

    def __init__(self, rng):
        self.rng = rng
        self.earlier_code = []
        self.rare_words = rng.sample(RARE_WORDS.split(","), 3)
        self.has_array = rng.random() < 0.3
        if self.has_array:  # pointers must then stay within RA and RB
            self.rare_words = [
                word for word in self.rare_words if not word.startswith(("KRCL", "KSTO"))
            ]
            self.rare_words += [
                f"NOP {register} STO 7 SWAP {word} 7"
                for register in (10, 11)
                for word in ("KRCL", "KSTO")
            ]

    def straight_code(self):
        """Return a few instructions without a jump: often a repeat of earlier ones."""
        rng = self.rng
        if self.earlier_code and rng.random() < 0.45:
            return rng.choice(self.earlier_code)
        register = rng.choice("123")
        accesses = [f"STO {register}", f"RCL {register}", f"STO {register} RCL {register}"]
        numbers = [str(rng.choice([0, 2, 7, 12, 100, -3, 0.5, "1e60", "2e-70"]))]
        pools = [COMMON_WORDS.split(), accesses, numbers, self.rare_words]
        chosen_pools = rng.choices(pools, weights=[9, 7, 4, 2], k=rng.randint(1, 6))
        self.earlier_code.append(" ".join(map(rng.choice, chosen_pools)))
        return self.earlier_code[-1]

    def parameterised_code(self):
        """Return three copies of some code that differ only in a number."""
        code = self.straight_code()
        return " ".join(f"{number} {code} {number} *" for number in (12, 7, 31))

    def block(self, a, b):
        """Return straight code, a branch, a loop or a call, which may use the labels a and b."""
        code = self.straight_code
        test = self.rng.choice(["JZ", "JNZ", "JNEG", "JNONNEG"])
        makers = [
            code,
            self.parameterised_code,
            lambda: f"{test} {a} {code()} GTO {b}\n{a}: {code()}\n{b}: {code()}",
            lambda: f"{test} {a} GTO {b}\n{a}: {code()}\n{b}: {code()}",
            lambda: f"NOP 3 STO 0\n{a}: {code()} L0 {a}",
            lambda: f"NOP 2 STO 0\n{a}: {code()} STOP {code()} L0 {a}",
            lambda: f"CX STO n 2 STO 0\n{a}: RCL n 1 + STO n {code()} L0 {a} RCL n",
            lambda: f"NOP 2 STO n\n{a}: {code()} RCL n 1 - STO n JNZ {a}",
            lambda: f"{code()} {self.rng.choice(['GSB one', 'GSB two', 'KGSB 9'])}",
        ]
        return self.rng.choice(makers)()

    def program(self):
        """Return the whole source, with only the subroutines and directives that it needs."""
        block_count = self.rng.randint(2, 5)
        main = "\n".join(self.block(f"a{number}", f"b{number}") for number in range(block_count))
        routine_one = f"one: {self.straight_code()} RTN"
        routine_two = f"two: {self.straight_code()} GSB one RTN"

        lines = [".reg n = 8"]
        if "KGSB" in main:
            lines.append(".set R9 = one")
        if self.has_array:
            lines.append(".array cells = A..B")
        lines += [main, "STOP"]
        if "GSB" in main:
            lines.append(routine_one)
        if "GSB two" in main:
            lines.append(routine_two)
        return "\n".join(lines)


def observe_stops(program, openings, read, is_run_over):
    """Play a run for each opening on one calculator; return what the stops show, and their counts.

    `is_run_over(calc, run, stop_count)` says when to go on to the next run.
    """
    calc = Calculator(max_steps=3000)
    calc.load(program)
    observations = []
    stop_counts = [0] * len(openings)
    for run, opening in enumerate(openings):
        for keys in [f"{opening} RTN RS", *LATER_KEYS]:
            try:
                calc.press(keys)
            except StepLimitError:  # a pointer has spoilt a counter
                return [*observations, NO_STOP], stop_counts
            stop_counts[run] += 1
            observations.append(calc.error or [calc.display, *(calc[name] for name in read[1:])])
            if is_run_over(calc, run, stop_counts[run]):
                break
    return observations, stop_counts


def observe_both(original, squeezed, final_addresses, openings, read):
    """Return what each program's stops show, for as long as the original is meant to go on."""

    def has_original_ended(calc, run, stop_count):
        return calc.error or calc.state.pc in final_addresses

    def has_as_many_stops(calc, run, stop_count):
        return stop_count == stop_counts[run]

    expected, stop_counts = observe_stops(original, openings, read, has_original_ended)
    actual, _ = observe_stops(squeezed, openings, read, has_as_many_stops)
    if NO_STOP in expected:
        expected = expected[:-1]
        actual = actual[: len(expected)]
    return expected, actual


def random_openings(rng, are_inputs_known):
    """Return the keys that fill the stack before each of three runs."""
    if are_inputs_known:  # only everyday numbers are promised, so each run types its whole stack
        numbers, depths = EVERYDAY_NUMBERS, [4, 4, 4]
    else:
        numbers, depths = EVERYDAY_NUMBERS + EXTREME_NUMBERS, rng.choices([0, 1, 2, 4], k=3)
    return [" ENTER ".join(rng.choices(numbers, k=depth)) for depth in depths]


def check_random_program(rng):
    """Squeeze one random program, assert that it does the same, and return the steps saved."""
    source = RandomSource(rng).program()
    read = rng.choice([["X"], ["X", "R2"], ["X", "Y"]])
    templates = rng.choice([[], [], [WHOLE_STACK]])
    try:
        original = assemble(source, model="draft")
        form = lower_program(original, build_contract(original, templates, read))
    except (LeftAloneError, SourceError):
        return 0
    stages = run_best_pipeline(form, use_presets=rng.random() < 0.7)
    new_source = write_source(stages[-1], original, drop_model=False)
    squeezed = assemble(new_source, model="draft")

    final_addresses = final_stop_addresses(form, original)
    for _ in range(20):
        openings = random_openings(rng, are_inputs_known=bool(templates))
        expected, actual = observe_both(original, squeezed, final_addresses, openings, read)
        assert actual == expected, f"{openings} {read} {templates}\n{source}\n\n{new_source}"
    return len(original.code) - len(squeezed.code)


@pytest.mark.parametrize(("seed", "count"), [(3, 2), pytest.param(1, 15, marks=pytest.mark.slow)])
def test_random_programs_do_the_same_with_no_final_check(seed, count):
    rng = random.Random(seed)
    steps_saved = sum(check_random_program(rng) for _ in range(count))
    assert steps_saved > count
