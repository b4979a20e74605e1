"""Does the default `calcvm verify` notice single-byte changes to logika.calc?

python tests/mutations.py     (about ten minutes; needs numba)

Each step is changed in three seeded ways. A change that passes is then played on two million
pairs and 300 seeds, to see whether it makes any answer wrong at all.
"""

import contextlib
import io
import multiprocessing
import random
import tempfile
from pathlib import Path

from calcvm import assemble, read_program
from calcvm.batch.engines import Engine
from calcvm.cli import main as calcvm
from calcvm.games.protocol import GameProtocol
from calcvm.logika.rules import GAMES
from calcvm.proving.pairs import Job
from calcvm.proving.scoring import verify_codemaker
from calcvm.proving.sittings import check_seeded

LOGIKA = read_program("logika")
CODE = LOGIKA.code


def mutants():
    chance = random.Random(1989)
    for step, old in enumerate(CODE):
        near = {old ^ 1 << chance.randrange(8), old + chance.choice([-1, 1]) & 255}
        while len(near) < 3:
            near |= {chance.randrange(256)} - {old}
        for new in sorted(near):
            yield step, CODE[:step] + bytes([new]) + CODE[step + 1 :]


def source_of(code):
    entry = LOGIKA.labels["random"]
    return f".byte {code[:entry].hex(' ')}\nrandom:\n.byte {code[entry:].hex(' ')}\n"


def passes(mutant):
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        Path(folder, "mutant").write_text(source_of(mutant[1]))
        with contextlib.redirect_stderr(io.StringIO()):
            return calcvm(["verify", f"{folder}/mutant"]) == 0


def main():
    tried = list(mutants())
    with multiprocessing.Pool() as pool:
        passed = [each for each, ok in zip(tried, pool.map(passes, tried, 1), strict=True) if ok]
    missed = 0
    for step, code in passed:
        protocol = GameProtocol(assemble(source_of(code)), GAMES["logika"], refuses=True)
        result = verify_codemaker(
            Job(protocol, 2_000_000, 1, Engine("numba")), multiprocessing.cpu_count()
        )
        seeded = (check_seeded(protocol, seed) for seed in range(2, 302))
        mismatch = result.mismatch or next(filter(None, seeded), None)
        missed += mismatch is not None
        print(
            f"step {step:3}: {CODE[step]:02X} to {code[step]:02X}:", mismatch or "no wrong answer"
        )
    print(f"{len(tried)} tried, {len(tried) - len(passed)} caught, {missed} missed")


if __name__ == "__main__":
    main()
