"""py65, the plain and compiled machines, the REPL and the screen, side by side in one run.

python tests/benchmark.py [--plain]     (--plain skips the parts that need numba; Linux only)
"""

import contextlib
import os
import re
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from helpers import DATA, FOLDER, Repl, inputs_for, run_process
from py65.devices.mpu6502 import MPU
from terminal import Terminal

from calcvm import CalcError, Calculator, assemble, read_program
from calcvm.batch.engines import Engine
from calcvm.batch.runner import map_in_order
from calcvm.comparing.comparison import Comparison
from calcvm.comparing.inputs import Inputs
from calcvm.comparing.references import load_function
from calcvm.formats.reader import read_text
from calcvm.games.protocol import GameProtocol
from calcvm.logika.codes import codes_of
from calcvm.logika.rules import GAMES
from calcvm.proving.pairs import PairsJob
from calcvm.repl.autosave import Autosaver

LOGIKA = GAMES["logika"]
PROTOCOL = GameProtocol(read_program("logika"), LOGIKA)
LOOP = "loop: RCL 1  1 +  STO 1  L0 loop  STOP"  # five instructions a trip
ROUNDS = 7
COMMAND_ROUNDS = 3


def py65():
    cpu = MPU()
    # loop: LDA $80, ADC #1, STA $80, DEX, BNE loop, JMP loop
    cpu.memory[:12] = bytes.fromhex("A580 6901 8580 CA D0F7 4C0000")
    cpu.pc = 0
    for _ in range(300_000):
        cpu.step()
    return 300_000


def tight_loop(trips=60_000):
    calc = Calculator()
    calc.load(assemble(LOOP))
    calc.press(f"{trips} STO 0 RTN RS", 10**7)
    return calc.state.steps


def in_the_repl():
    repl = Repl()
    repl.calc.load(assemble(LOOP))
    repl("60000 STO 0 RTN RS")
    return repl.calc.state.steps


def logika_by_its_keys():
    calc = Calculator()
    calc.load(PROTOCOL.program)
    calc.press("12345 RTN RS")
    before = calc.state.steps
    for _ in range(2_000):
        calc.press("12453 RS")
    return calc.state.steps - before


def logika_instructions():
    job = PairsJob(PROTOCOL, 4_000_000, 0, Engine())
    return lambda: job.play_secret(0).steps


def logika_pairs(engine, pairs, secrets, cores=1):
    job = PairsJob(PROTOCOL, pairs, 0, engine)
    numbers = range(0, len(job.secrets), len(job.secrets) // secrets)
    job.play_secret(0)
    return lambda: sum(
        tally.pairs for tally in map_in_order(job.play_secret, numbers, engine, cores)
    )


def compared_cases():
    program = read_program(DATA / "squeeze/change.calc", model="draft")
    reference = load_function(f"{DATA}/squeeze/references.py:change")
    comparison = Comparison(program, reference, Inputs("{n} RTN RS", {"n": range(10**7)}))
    return lambda: comparison.run(comparison.plan(100_000), engine=Engine("numba")).cases


def compared_moves():
    """A move that dialogues share counts once."""
    reference = load_function(f"{DATA}/dialogues/references.py:nim")
    opening, move = Inputs("{n} RTN RS", {"n": range(1, 21)}), Inputs("{t} RS", {"t": range(5)})
    program = read_program(DATA / "dialogues/nim.calc")
    comparison = Comparison(program, reference, opening, move_inputs=move, max_moves=5)
    plan = comparison.plan(None)
    return lambda: comparison.run(plan, engine=Engine("numba")).moves


def refusing_a_megabyte():
    """The slowest kinds of file that are no program, against five million instructions of py65."""
    texts = ["12,345.5,678\n" * 76_000, "a b c d e f g h i j\n" * 19_000, "word " * 199_000]
    texts += ["Nobody had a calculator to hand that night, so 2 and 2 made 5.\n" * 15_000]
    slowest = 0
    for text in texts:
        started = time.perf_counter()
        with contextlib.suppress(CalcError):
            read_text(text)
        slowest = max(slowest, time.perf_counter() - started)
    return slowest


def cost_of_a_move():
    """At the first guess and at the hundredth, with the game kept after each."""
    firsts, lasts = [], []
    for _ in range(ROUNDS):
        Autosaver(repl := Repl())
        repl.play(secret="12345")
        times = []
        for _ in range(100):
            started = time.perf_counter()
            repl("11223")
            times.append(time.perf_counter() - started)
        firsts.append(times[0])
        lasts.append(times[-1])
    return statistics.median(firsts), statistics.median(lasts)


def solver_pairs():
    codes = codes_of(LOGIKA)
    return int(codes.part_sizes(codes.all, codes.all[::16]).sum())


def compiled_work():
    interpreter = Engine("numba")
    straight = Engine("numba", bytes(PROTOCOL.new_calculator().state.memory))
    for name, engine in (("the interpreter", interpreter), ("Logika in a straight line", straight)):
        started = time.perf_counter()
        engine.prepare()
        print(f"compiling {name}: {time.perf_counter() - started:.0f} s")
    return {
        "interpreter, sampled pairs": logika_pairs(interpreter, 20_000_000, 50),
        "straight line, sampled pairs": logika_pairs(straight, 20_000_000, 50),
        "interpreter, exhaustive pairs": logika_pairs(interpreter, LOGIKA.size**2, 16),
        "straight line, exhaustive pairs": logika_pairs(straight, LOGIKA.size**2, 16),
        "the same on two cores": logika_pairs(straight, LOGIKA.size**2, 64, cores=2),
        "compare, cases of change.calc": compared_cases(),
        "compare, moves of nim.calc": compared_moves(),
    }


def command_seconds():
    """The processor time of some whole commands, each the best of a few runs."""
    commands = {
        "run circle": (["run", "circle"], ""),
        "play, one guess": (["play", "--seed", "1984"], "11223"),
        "squeeze weekday.calc": (["squeeze", FOLDER / "weekday.calc", *inputs_for("weekday")], ""),
        "verify, plain, one core": (["verify", "--engine", "plain", "--jobs", "1"], ""),
    }
    for name, (words, text) in commands.items():
        times = []
        for _ in range(COMMAND_ROUNDS):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            run_process(*words, text=text, check=True)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
        yield name, min(times)


def cpu_seconds(pid):
    ticks = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def screen(folder, size):
    """Each round times the same loop on the screen and then without it."""
    Path(folder, "loop.calc").write_text(LOOP)
    terminal = Terminal(f"{folder}/loop.calc", size=size).wait_for("F1")
    terminal.settle()
    before = cpu_seconds(terminal.child.pid)
    time.sleep(3)
    idle, shares, delays = cpu_seconds(terminal.child.pid) - before, [], []
    for trips in range(400_001, 400_004):
        started = time.perf_counter()
        terminal.type(f"CX STO 1 {trips} STO 0 RTN RS", then=f"[ {trips}.")
        middle = time.perf_counter()
        alone = tight_loop(trips) / (time.perf_counter() - middle)
        shares.append(5 * trips / (middle - started) / alone)
    terminal.type("99999999 STO 0 RTN RS", then="running")
    for count in range(1, 31):
        started = time.perf_counter()
        terminal.child.send("z")
        terminal.wait_until(lambda: re.search(f"> z{{{count}}}", terminal.screen.display[-2]))  # noqa: B023
        delays.append(time.perf_counter() - started)
        time.sleep(0.03)
    terminal.child.close(force=True)
    print(
        f"screen at {size[1]}x{size[0]}:",
        f"a program keeps {statistics.median(shares):.2f} of its speed;",
        f"a keystroke shows in {statistics.median(delays):.3f} s, at most {max(delays):.3f};",
        f"{idle:.2f} s of CPU in 3 idle seconds",
    )


def start_page(folder):
    """Time its first opening in a run, and a whole start, in a folder of 5,000 programs."""
    Path(folder, "crowded").mkdir()
    for number in range(5_000):
        Path(folder, "crowded", f"game{number}.calc").write_text("STOP")
    Autosaver(repl := Repl())
    repl("play", "11223", "play breaker", "0.0", "load lander", "RS")  # something to continue
    starts, bare_starts, openings = [], [], []
    with contextlib.chdir(Path(folder, "crowded")):
        for _ in range(ROUNDS):
            started = time.perf_counter()
            terminal = Terminal().wait_for("easiest first")
            bare_starts.append(time.perf_counter() - started)
            terminal.close()
            started = time.perf_counter()
            terminal = Terminal("game0.calc").wait_for("F1")
            starts.append(time.perf_counter() - started)
            terminal.settle()
            started = time.perf_counter()
            terminal.type("programs", then="PgDn more")
            openings.append(time.perf_counter() - started)
            terminal.close()
    print(
        f"start page among 5,000 files: opens in {statistics.median(openings):.2f} s;",
        f"calcvm starts with it in {statistics.median(bare_starts):.2f} s,",
        f"and with a program in {statistics.median(starts):.2f} s",
    )


def main(folder):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would compile calcvm
    os.environ["XDG_CACHE_HOME"] = os.environ["XDG_STATE_HOME"] = folder
    work = {
        "py65, instructions": py65,
        "plain, tight loop, instructions": tight_loop,
        "the same in the REPL": in_the_repl,
        "plain, Logika by press, instr.": logika_by_its_keys,
        "plain, Logika, instructions": logika_instructions(),
        "solver, pairs scored": solver_pairs,
    }
    if "--plain" not in sys.argv:
        work |= compiled_work()
    rates = dict.fromkeys(work, 0.0)
    for _ in range(ROUNDS):  # in turn, so that a busy spell slows them all
        for name, task in work.items():
            started = time.perf_counter()
            count = task()
            rates[name] = max(rates[name], count / (time.perf_counter() - started))
    print(f"{'best of ' + str(ROUNDS):34}{'a second':>14}{'÷ py65':>10}")
    for name, rate in rates.items():
        print(f"{name:34}{rate:14,.0f}{rate / rates['py65, instructions']:10.3g}")
    cost = refusing_a_megabyte() * rates["py65, instructions"]
    print(f"refusing a megabyte that is no program: {cost:,.0f} py65 instructions")
    for name, seconds in command_seconds():
        print(f"{name}: {seconds:.2f} s of processor time")
    first, last = cost_of_a_move()
    print(
        f"a move: {1000 * first:.1f} ms at the first guess, {last / first:.2f} of that at the 100th"
    )
    for size in ((24, 80), (45, 140)):
        screen(folder, size)
    start_page(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
