"""With the final check off, the analysis alone must keep all that a user sees."""

import random

import pytest

from calcvm import Calculator, SourceError, StepLimitError, assemble
from calcvm.comparing.inputs import Inputs
from calcvm.squeeze.intake import sketch_of
from calcvm.squeeze.job import ends_of
from calcvm.squeeze.promise import promise_of
from calcvm.squeeze.search import squeezed
from calcvm.squeeze.sketch import LeftAloneError
from calcvm.squeeze.source import source_of

WORDS = "+ - * / SWAP ENTER ROLL LASTX x^2 INT FRAC CHS CX NOP 1/x"
RARE = ". ,EE,EE 60,NOT,KRCL 4,KSTO 5,RANDOM,RANDOM,PI,MAX,SQRT,STOP,10^x,SIGN,ENTER ENTER,LN"
TYPED = Inputs("{a} ENTER {a} ENTER {a} ENTER {a} RTN RS", {"a": range(99)})


def random_source(chance):
    phrases, rare = [], chance.sample(RARE.split(","), 3)
    has_array = chance.random() < 0.3
    if has_array:
        rare = [word for word in rare if "KRCL" not in word and "KSTO" not in word]
        rare += [f"NOP {n} STO 7 SWAP {word} 7" for n in (10, 11) for word in ("KRCL", "KSTO")]

    def straight():
        if phrases and chance.random() < 0.45:
            return chance.choice(phrases)
        register = chance.choice("123")
        usual = [f"STO {register}", f"RCL {register}", f"STO {register} RCL {register}"]
        numbers = [str(chance.choice([0, 2, 7, 12, 100, -3, 0.5, "1e60", "2e-70"]))]
        pools = [WORDS.split(), usual, numbers, rare]
        chosen = chance.choices(pools, [9, 7, 4, 2], k=chance.randint(1, 6))
        phrases.append(" ".join(map(chance.choice, chosen)))
        return phrases[-1]

    def shape(a, b):
        test, count = chance.choice(["JZ", "JNZ", "JNEG", "JNONNEG"]), "RCL n 1 + STO n"
        return chance.choice(
            [
                straight,
                lambda: " ".join(f"{k} {each} {k} *" for each in [straight()] for k in (12, 7, 31)),
                lambda: f"{test} {a} {straight()} GTO {b}\n{a}: {straight()}\n{b}: {straight()}",
                lambda: f"{test} {a} GTO {b}\n{a}: {straight()}\n{b}: {straight()}",
                lambda: f"NOP 3 STO 0\n{a}: {straight()} L0 {a}",
                lambda: f"NOP 2 STO 0\n{a}: {straight()} STOP {straight()} L0 {a}",
                lambda: f"CX STO n 2 STO 0\n{a}: {count} {straight()} L0 {a} RCL n",
                lambda: f"NOP 2 STO n\n{a}: {straight()} RCL n 1 - STO n JNZ {a}",
                lambda: f"{straight()} {chance.choice(['GSB one', 'GSB two', 'KGSB 9'])}",
            ]
        )()

    lines = [shape(f"a{n}", f"b{n}") for n in range(chance.randint(2, 5))]
    lines += ["STOP", f"one: {straight()} RTN", f"two: {straight()} GSB one RTN"]
    if "GSB two" not in "".join(lines):
        lines.pop()
    if "GSB one" not in "".join(lines) and "KGSB" not in "".join(lines):
        lines.pop()
    heading = [".set R9 = one"] * ("KGSB" in "".join(lines)) + [".array cells = A..B"] * has_array
    return "\n".join([".reg n = 8", *heading, *lines])


def stops(program, starts, read, count_by):
    """What each stop shows, over runs in a row. The original says how many each run has."""
    calc, seen, lengths = Calculator(max_steps=3000), [], []
    calc.load(program)
    for number, start in enumerate(starts):
        lengths.append(0)
        for keys in [f"{start} RTN RS", "RS", "5 RS", "RS", "2 RS"]:
            try:
                calc.press(keys)
            except StepLimitError:  # a pointer has spoilt a counter
                return [*seen, "no stop"], lengths
            lengths[-1] += 1
            seen.append(calc.error or [calc.display, *(calc[name] for name in read[1:])])
            if count_by(calc, number, lengths[-1]):
                break
    return seen, lengths


def compare_runs(program, short, ends, starts, read):
    expected, lengths = stops(
        program, starts, read, lambda calc, *_: calc.error or calc.state.pc in ends
    )
    lengths += [0] * len(starts)
    actual, _ = stops(short, starts, read, lambda _, number, count: count == lengths[number])
    if "no stop" in expected:
        expected, actual = expected[:-1], actual[: len(expected) - 1]
    return expected, actual


def check_random_programs(seed, count):
    chance, saved = random.Random(seed), 0
    for _ in range(count):
        source, read = random_source(chance), chance.choice([["X"], ["X", "R2"], ["X", "Y"]])
        templates = chance.choice([[], [], [TYPED]])
        try:
            program = assemble(source, model="draft")
            sketch = sketch_of(program, promise_of(program, templates, read))
        except (LeftAloneError, SourceError):
            continue
        text = source_of(squeezed(sketch, presets=chance.random() < 0.7)[-1], program, False)
        short, ends = assemble(text, model="draft"), ends_of(sketch, program)
        saved += len(program.code) - len(short.code)
        values = ["0", "1", "-2", "7", "0.5", "-12", "99999999", "3.1415926"]
        values += [] if templates else ["9e99", "1e-99", "-1e60", "2e-50"]
        for _ in range(20):
            # With inputs, only everyday numbers are promised, so each run types its whole stack.
            sizes = [4] * 3 if templates else chance.choices([0, 1, 2, 4], k=3)
            starts = [" ENTER ".join(chance.choices(values, k=size)) for size in sizes]
            expected, actual = compare_runs(program, short, ends, starts, read)
            assert actual == expected, f"{starts} {read} {templates}\n{source}\n\n{text}"
    return saved


@pytest.mark.parametrize(("seed", "count"), [(3, 2), pytest.param(1, 15, marks=pytest.mark.slow)])
def test_random_programs_do_the_same_with_no_final_check(seed, count):
    assert check_random_programs(seed, count) > count
