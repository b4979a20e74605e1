"""Does the default `calcvm verify` catch every small change to logika.calc that play can show?

python tests/mutations.py [--jobs N]     (about five minutes on one core)

Each step is deleted in three ways, and 200 seeded bytes are changed. Each such mutant is verified.
It is also given long random play by a plain loop, which shares no code with verify, and its
displays are compared with the original's.
"""

import argparse
import contextlib
import io
import json
import multiprocessing
import random
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from calcvm import Calculator, assemble, read_program
from calcvm.asm.program import decode_instructions
from calcvm.cli import main as calcvm
from calcvm.errors import StepLimitError
from calcvm.machine.models import ADDRESS_AT, MK61
from calcvm.machine.opcodes import NOP

LOGIKA = read_program("logika")
CODE = LOGIKA.code
ENTRY = LOGIKA.labels["random"]
PINNED_STEP = LOGIKA.labels["refuse"]  # an `.at` line holds it in place
BYTE_CHANGES = 200

CALCULATORS = 1_000  # that the plain loop switches on, each with its own seed
GAMES_IN_A_ROW = 5
MAX_GUESSES = 16
MAX_STEPS = 20_000
COLOURS = "12345678"

# What becomes of a mutant.
CAUGHT = "caught"
CAUGHT_BY_VERIFY_ALONE = "caught, though the loop sees no difference"
SAME = "passed, and the loop sees no difference"
OTHER_SECRETS = "passed: it plays rightly, but a seed gives another secret"
MISSED = "MISSED"


class Mutant(NamedTuple):
    name: str
    code: bytes
    entry: int = ENTRY  # the step of the label `random`

    @property
    def source(self):
        before, after = self.code[: self.entry], self.code[self.entry :]
        return f".game logika random\n.byte {before.hex(' ')}\nrandom:\n.byte {after.hex(' ')}\n"


def with_byte(step, byte):
    code = CODE[:step] + bytes([byte]) + CODE[step + 1 :]
    return Mutant(f"step {step}: {CODE[step]:02X} changed to {byte:02X}", code)


def with_byte_cut(step):
    """Return Logika with this byte cut out, and the jumps' addresses left as they were."""
    entry = ENTRY - 1 if step < ENTRY else ENTRY
    return Mutant(f"step {step}: cut out", CODE[:step] + CODE[step + 1 :], entry)


def with_instruction_forgotten(step, length):
    """Return Logika as its source would assemble without this instruction: the labels follow."""

    def moved(old_step):
        is_held = step < PINNED_STEP <= old_step
        return old_step if old_step <= step or is_held else old_step - length

    code = bytearray(CODE)
    for jump_step, _, address in decode_instructions(CODE):
        if address is not None:
            code[jump_step + 1] = ADDRESS_AT[moved(MK61.cell(address))]
    if step < PINNED_STEP:
        code[PINNED_STEP:PINNED_STEP] = bytes(length)
    del code[step : step + length]
    return Mutant(f"step {step}: forgotten", bytes(code), moved(ENTRY))


def all_mutants():
    mutants = [
        with_instruction_forgotten(step, length=1 if address is None else 2)
        for step, _, address in decode_instructions(CODE)
    ]
    mutants += [with_byte_cut(step) for step in range(len(CODE))]
    mutants += [with_byte(step, NOP) for step in range(len(CODE))]
    changes = [
        (step, byte)
        for step in range(len(CODE))
        for byte in range(256)
        if byte not in (CODE[step], NOP)
    ]
    chosen = random.Random(1989).sample(changes, BYTE_CHANGES)
    return mutants + [with_byte(step, byte) for step, byte in sorted(chosen)]


def run_verify(mutant, *options):
    """Run `calcvm verify --json` on a mutant, and return its figures."""
    printed = io.StringIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        path = Path(folder, "mutant.calc")
        path.write_text(mutant.source)
        calcvm(["verify", str(path), "--json", "--jobs", "1", *options])
    return json.loads(printed.getvalue())


def is_caught(mutant):
    """Return whether the default verify fails the mutant."""
    # The whole games do not depend on --pairs, so if they fail, the pairs can be spared.
    if run_verify(mutant, "--pairs", "1")["failed_games"]:
        return True
    return "mismatch" in run_verify(mutant)


def switch_on(program, seed):
    calc = Calculator(seed=seed, max_steps=MAX_STEPS)
    calc.load(program)
    return calc


def display_after(calc, keys):
    try:
        calc.press(keys)
    except StepLimitError:
        return "no stop"
    return calc.display


def secret_in(calc):
    """Return the secret in Logika's registers, where a peg of colour d is 10^(d-9)."""
    weights = [calc[f"R{register}"] for register in "97531"]
    return "".join(str(9 + weight.adjusted()) if weight else "?" for weight in weights)


def random_code(rng):
    return "".join(rng.choices(COLOURS[: rng.choice([2, 4, 8, 8, 8])], k=5))


def random_seed(rng):
    """Return a seed of any kind that Logika's instructions allow: they ask only for one above 1."""
    return rng.choice(
        [rng.randint(2, 9_999), rng.randint(2, 99_999_999), round(rng.uniform(1.01, 100), 2)]
    )


def random_guess(rng, secret, earlier_codes):
    """Return a guess that is random, near the secret, made before, or most likely invalid."""
    place = rng.randrange(5)
    code = random_code(rng)
    odd_numbers = [
        f"-{code}",
        f"{code}.{rng.randint(1, 999):03}",
        f"{code[:place]}.{code[place:]}",
        code[:place] + rng.choice("09") + code[place + 1 :],
        str(rng.randrange(10 ** rng.randint(1, 8))),
        f"{rng.randint(1, 9)}e{rng.randint(-99, 99)}",
    ]
    near_secret = secret[:place] + rng.choice(COLOURS) + secret[place + 1 :]
    shuffled_secret = "".join(rng.sample(secret, 5))
    earlier_code = rng.choice(earlier_codes[-rng.choice([1, 3, 100]) :])
    return rng.choice(
        [code, code, near_secret, shuffled_secret, earlier_code, rng.choice(odd_numbers)]
    )


def random_play(seed, drawing_program):
    """Return the lines of keys for some games in a row, each with what the original then shows.

    The original is given, as a keyed secret, whatever `drawing_program` draws from a seed.
    """
    rng = random.Random(seed)
    original = switch_on(LOGIKA, seed)
    codes = [random_code(rng)]
    exchanges = []
    for _ in range(GAMES_IN_A_ROW):
        secret = rng.choice([random_code(rng), random_code(rng), rng.choice(codes)])
        opening = f"{secret} RTN RS"
        if rng.random() < 0.5:
            opening = f"{random_seed(rng)} GTO random RS"
            drawer = switch_on(drawing_program, seed)
            display_after(drawer, opening)
            secret = secret_in(drawer)
        if not set(secret) <= set(COLOURS) or len(secret) != 5:
            return [*exchanges, (opening, "a valid secret")]
        exchanges.append((opening, display_after(original, f"{secret} RTN RS")))
        codes.append(secret)
        guesses = []
        for _ in range(rng.randint(0, MAX_GUESSES)):
            guesses.append(random_guess(rng, secret, codes + guesses))
        for guess in guesses + [secret] * rng.randint(0, 1):
            exchanges.append((f"{guess} RS", display_after(original, f"{guess} RS")))
            if original.error:
                continue
            if original["X"] < 0:
                break
            codes.append(f"{float(guess):.0f}")
    return exchanges


@cache
def play_of_original(seed):
    return random_play(seed, LOGIKA)


def find_difference(mutant, calculators, with_own_secrets=False):
    """Return the keys after which the mutant's display first differs from the original's, or ""."""
    program = assemble(mutant.source)
    for seed in range(calculators):
        exchanges = random_play(seed, program) if with_own_secrets else play_of_original(seed)
        calc = switch_on(program, seed)
        for count, (keys, expected) in enumerate(exchanges, 1):
            if (display := display_after(calc, keys)) != expected:
                all_keys = "  ".join(keys for keys, _ in exchanges[:count])
                return f"{all_keys}: [{display}], not [{expected}]"
    return ""


def judge(mutant, calculators=CALCULATORS):
    """Return what becomes of a mutant, and for a missed one the keys that show its fault."""
    differs = find_difference(mutant, calculators)
    if is_caught(mutant):
        return (CAUGHT if differs else CAUGHT_BY_VERIFY_ALONE), ""
    if not differs:
        return SAME, ""
    fault = find_difference(mutant, calculators, with_own_secrets=True)
    return (MISSED if fault else OTHER_SECRETS), fault


def main():
    """Judge every mutant; print each that is not plainly caught, and then the counts."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--jobs", type=int)
    mutants = all_mutants()
    outcomes = Counter()
    with multiprocessing.Pool(parser.parse_args().jobs) as pool:
        for mutant, (outcome, fault) in zip(mutants, pool.imap(judge, mutants), strict=True):
            outcomes[outcome] += 1
            if outcome != CAUGHT:
                print(f"{mutant.name}: {outcome} {fault}", flush=True)
    lines = sum(len(play_of_original(seed)) for seed in range(CALCULATORS))
    print(f"{len(mutants)} mutants; the loop presses up to {lines:,} lines of keys on each")
    for outcome, count in outcomes.most_common():
        print(f"{count:5} {outcome}")


if __name__ == "__main__":
    main()
