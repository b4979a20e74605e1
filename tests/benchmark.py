"""py65, the plain machine, the compiled machine and the solver, side by side in one run.

python tests/benchmark.py [--plain]     (--plain skips the parts that need numba)
"""

import sys
import time

from calcvm.verify.protocol import Protocol
from py65.devices.mpu6502 import MPU

from calcvm import Calculator, assemble, read_program
from calcvm.logika.codes import codes_of
from calcvm.logika.rules import GAMES, Answer
from calcvm.logika.solver import solve
from calcvm.verify.pairs import Job
from calcvm.verify.runner import tallies

LOGIKA = GAMES["logika"]
PROTOCOL = Protocol(read_program("logika"), LOGIKA)
ROUNDS = 7


def py65():
    cpu = MPU()
    # loop: LDA $80, ADC #1, STA $80, DEX, BNE loop, JMP loop
    cpu.memory[:12] = bytes.fromhex("A580 6901 8580 CA D0F7 4C0000")
    cpu.pc = 0
    for _ in range(300_000):
        cpu.step()
    return 300_000


def tight_loop():
    calc = Calculator()
    calc.load(assemble("loop: RCL 1  1 +  STO 1  L0 loop  STOP"))
    calc.press("60000 STO 0 RTN RS")
    return calc.state.steps


def logika_instructions():
    job = Job(PROTOCOL, 4_000_000, 0, "plain")
    return lambda: sum(job.check(number).steps for number in range(4))


def logika_pairs(secrets, cores):
    job = Job(PROTOCOL, LOGIKA.size**2, 0, "numba")
    numbers = range(0, LOGIKA.size, LOGIKA.size // secrets)
    started = time.perf_counter()
    job.check(0)
    if cores == 1:
        print(f"compiled in {time.perf_counter() - started:.0f} s")
    return lambda: sum(tally.pairs for tally in tallies(job, numbers, cores))


def solver_pairs():
    codes = codes_of(LOGIKA)
    return int(codes.part_sizes(codes.all, codes.all[::16]).sum())


def hint():
    solve(LOGIKA, [("11234", Answer(0, 2))])
    return 1


def main():
    work = {
        "py65, instructions": py65,
        "plain, tight loop, instructions": tight_loop,
        "plain, Logika, instructions": logika_instructions(),
        "solver, pairs scored": solver_pairs,
        "solver, hints after 11234=0.2": hint,
    }
    if "--plain" not in sys.argv:
        work["compiled, one core, pairs"] = logika_pairs(32, 1)
        work["compiled, two cores, pairs"] = logika_pairs(128, 2)
    rates = dict.fromkeys(work, 0.0)
    for _ in range(ROUNDS):  # in turn, so that a busy spell slows them all
        for name, task in work.items():
            started = time.perf_counter()
            count = task()
            rates[name] = max(rates[name], count / (time.perf_counter() - started))
    print(f"{'best of ' + str(ROUNDS):34}{'a second':>14}{'÷ py65':>10}")
    for name, rate in rates.items():
        print(f"{name:34}{rate:14,.0f}{rate / rates['py65, instructions']:10.3g}")
    if "--plain" not in sys.argv:
        gain = rates["compiled, two cores, pairs"] / rates["compiled, one core, pairs"]
        print(f"two cores give {gain:.2f} times one")


if __name__ == "__main__":
    main()
