"""Does the default `calcvm verify` notice single-byte changes to logika.calc?

python tests/mutations.py     (about ten minutes; needs numba)

Each step is changed in three seeded ways. A change that passes is then played on two million
pairs and 300 seeds, and given invalid guesses after a seed, to see whether any answer is wrong.
"""

import contextlib
import io
import multiprocessing
import random
import tempfile
from pathlib import Path

from calcvm import Calculator, assemble, read_program
from calcvm.batch.engines import Engine
from calcvm.cli import main as calcvm
from calcvm.games.protocol import GameProtocol
from calcvm.logika.rules import GAMES
from calcvm.proving.codemaker import verify_codemaker
from calcvm.proving.pairs import PairsJob
from calcvm.proving.whole_games import play_seeded_game

LOGIKA = read_program("logika")
CODE = LOGIKA.code
MUTANTS_PER_STEP = 3
INVALID_GUESSES = ("-1", "12340", "12349")
THOROUGH_PAIRS = 2_000_000
THOROUGH_SEEDS = range(2, 302)


def generate_mutants():
    """Yield (step, code) for each copy of Logika's bytes in which that one step is changed.

    A step gets one bit flipped, its byte moved up or down by one, and random bytes for the rest.
    """
    rng = random.Random(1989)
    for step, old_byte in enumerate(CODE):
        bit_flipped = old_byte ^ (1 << rng.randrange(8))
        off_by_one = (old_byte + rng.choice([-1, 1])) % 256
        new_bytes = {bit_flipped, off_by_one}
        while len(new_bytes) < MUTANTS_PER_STEP:
            random_byte = rng.randrange(256)
            if random_byte != old_byte:
                new_bytes.add(random_byte)
        for new_byte in sorted(new_bytes):
            yield step, CODE[:step] + bytes([new_byte]) + CODE[step + 1 :]


def source_of(code):
    """Return source that assembles to these bytes, with the label `random` where Logika has it."""
    entry = LOGIKA.labels["random"]
    return f".byte {code[:entry].hex(' ')}\nrandom:\n.byte {code[entry:].hex(' ')}\n"


def passes_default_verify(code):
    """Run `calcvm verify` silently on these bytes, and return whether it finds nothing wrong."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        path = Path(folder, "mutant")
        path.write_text(source_of(code))
        return calcvm(["verify", str(path)]) == 0


def verify_thoroughly(code):
    """Play many pairs and seeded games; return the first mismatch, or None if there is none."""
    protocol = GameProtocol(
        assemble(source_of(code)), GAMES["logika"], refuses_invalid_guesses=True
    )
    job = PairsJob(protocol, THOROUGH_PAIRS, seed=1, engine=Engine("numba"))
    proof = verify_codemaker(job, cores=multiprocessing.cpu_count())
    if proof.mismatch:
        return proof.mismatch
    for seed in THOROUGH_SEEDS:
        if mismatch := play_seeded_game(protocol, seed).mismatch:
            return mismatch
    return None


def find_accepted_invalid_guess(code):
    """Return a message if a game that starts from a seed takes an invalid guess without ЕГГОГ."""
    for guess in INVALID_GUESSES:
        calc = Calculator()
        calc.load(assemble(source_of(code)))
        calc.press(f"1984 GTO random RS  {guess} RS")
        if not calc.error:
            return f"after a seed, the guess {guess} is not refused"
    return None


def main():
    """Verify every mutant, look harder at those that pass, and print how many were missed."""
    mutants = list(generate_mutants())
    with multiprocessing.Pool() as pool:
        verdicts = pool.map(passes_default_verify, [code for _, code in mutants], chunksize=1)
    survivors = [mutant for mutant, passes in zip(mutants, verdicts, strict=True) if passes]
    missed = 0
    for step, code in survivors:
        mismatch = verify_thoroughly(code) or find_accepted_invalid_guess(code)
        if mismatch is not None:
            missed += 1
        change = f"step {step:3}: {CODE[step]:02X} to {code[step]:02X}:"
        print(change, mismatch or "no wrong answer")
    print(f"{len(mutants)} tried, {len(mutants) - len(survivors)} caught, {missed} missed")


if __name__ == "__main__":
    main()
