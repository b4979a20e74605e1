"""Generate programs that throw dice, and learn by long play whether their draws repeat.

Run this file to count the misses and false alarms of the `random` warning:
`python tests/asm/dice_programs.py 1000`. A second number is the seed of the first program.
"""

import random
import sys
from collections import Counter
from typing import NamedTuple

from calcvm import Calculator, assemble
from calcvm.asm.keys import parse_keys
from calcvm.asm.tree import with_steps
from calcvm.machine.opcodes import RANDOM

DRAWS = 2000  # in a long play, of which the last quarter is judged
MAX_KEY_LINES = 20_000
FEW = 12  # different first two decimals, in those 500 draws
MANY = 25  # between the two, either verdict is fair

HEADER = ".reg count = 4\n.reg seed = 9\n.set R8 = 3.1415926\n"
# What comes before RANDOM. R1 is the last face, R2 a total of the faces, and R5 is never set.
PRELUDES = [
    "",
    "",
    "ENTER",
    "CX",
    "PI ENTER",
    "RCL 8 ENTER",
    "RCL 5 ENTER",
    "RCL 1 ENTER",
    "RCL 1 RCL 8 * ENTER",
    "RCL 2 ENTER",
    "RCL 2 x^2 ENTER",
    "RCL 6 1 SWAP - STO 6 ENTER",
    "RCL 8 STO 6 RCL 6 ENTER",
    "RCL count 1 + STO count",
    "RCL count 1 + STO count ENTER",
    "RCL count 1 + STO count SIN ENTER",
    "RCL count 1 + STO count ROLL CX ENTER",
    "RCL seed",
    "RCL seed ENTER",
    "RCL seed PI + ENTER",
    "RCL count 1 + STO count RCL seed + ENTER",
    "KRCL count RCL count RCL seed + ENTER",
]
# What makes a face of the draw.
ENDINGS = [
    "6 * INT 1 +",
    "6 * 1 + INT",
    "100 * INT",
    "2 * INT",
    "10 * FRAC",
    "0.5 - SIGN",
    "0.5 - ABS",
    "6 *",
    "6 * 1e7 + 1e7 -",
    "6 * NOP NOP NOP NOP NOP NOP NOP NOP INT",
]
SEED_MOVES = [f"{seed} RS" for seed in range(1000, 9999, 37)]
# Each shape of loop, with the keys that start it and those that the player goes on with.
SHAPES = {
    "stop after": ("top: {throw} STOP GTO top", "RTN RS", ["RS"]),
    "stop before": ("top: STOP {throw} GTO top", "RTN RS", ["RS"]),
    "no stop": ("top: {throw} GTO top", "RTN RS", []),
    "restart": ("{throw} STOP", "RTN RS", ["RTN RS"]),
    "restart by a jump": ("{throw} STOP GTO 00", "RTN RS", ["RS"]),
    "subroutine": ("top: GSB die STOP GTO top\ndie: {throw} RTN", "RTN RS", ["RS"]),
    "two calls": ("GSB die STO 3 GSB die RCL 3 + STOP\ndie: {throw} RTN", "RTN RS", ["RTN RS"]),
    "counted": ("STO 0\ntop: {throw} L0 top STOP", "5 RTN RS", ["3 RTN RS", "20 RTN RS"]),
    "indirect jump": (".set R7 = top\nNOP\ntop: {throw} STOP KGTO 7", "RTN RS", ["RS"]),
    "indirect call": ("die STO 7\ntop: KGSB 7 STOP GTO top\ndie: {throw} RTN", "RTN RS", ["RS"]),
    "two draws": ("top: {throw} STO 3 {other} RCL 3 + STOP GTO top", "RTN RS", ["RS"]),
    "roll or hold": (
        "top: RCL 2 RCL 1 STOP JZ hold {throw} GTO top\nhold: 0 STO 2 GTO top",
        "RTN RS",
        ["1 RS", "1 RS", "1 RS", "0 RS"],
    ),
    "password": ("top: STOP ENTER 42 - JNZ top {throw} GTO top", "RTN RS", ["42 RS"]),
    "bet": ("STO 3 {throw} RCL 3 * STOP", "5 RTN RS", ["5 RTN RS", "10 RTN RS", "2 RTN RS"]),
    "seed at the start": ("STO seed\ntop: {throw} STOP GTO top", "1984 RTN RS", ["RS"]),
    "seed by hand": ("top: {throw} STOP GTO top", "2718 STO seed RTN RS", ["RS"]),
    "delay": ("top: 9 STO 0\nwait: L0 wait {throw} STOP GTO top", "RTN RS", ["RS"]),
    "keyboard entry": ("CX STO 2 RTN\nroll: {throw} STOP", "GTO roll RS", ["GTO roll RS"]),
    "fixed stake": ("top: RCL 3 STOP STO 7 {throw} RCL 7 * STO 3 GTO top", "RTN RS", ["10 RS"]),
    "fixed factor": ("STO 3 {throw} RCL 3 * STOP", "100 RTN RS", ["100 RTN RS"]),
    "seed at a prompt": ("top: CX STOP STO seed {throw} GTO top", "RTN RS", SEED_MOVES),
}


class DiceProgram(NamedTuple):
    shape: str
    source: str
    opening: str
    moves: list[str]


def generate_throw(rng):
    keep = rng.choice(["", "STO seed", "STO seed"])
    return f"{rng.choice(PRELUDES)} RANDOM {keep} {rng.choice(ENDINGS)} STO 1 RCL 2 + STO 2 RCL 1"


def dice_program(shape, throw, other):
    template, opening, moves = SHAPES[shape]
    return DiceProgram(shape, HEADER + template.format(throw=throw, other=other), opening, moves)


def generate(seed):
    rng = random.Random(seed)
    return dice_program(rng.choice(list(SHAPES)), generate_throw(rng), generate_throw(rng))


def long_play(game, draws=DRAWS):
    """Play on a calculator with the device's key, and return the draws of each RANDOM."""
    rng = random.Random(1)
    program = assemble(game.source)
    calc = Calculator()
    calc.load(program)
    drawn = {step: [] for step, item in with_steps(program.items) if item.op == RANDOM}
    keys = game.opening
    for _ in range(MAX_KEY_LINES):
        calc.line_up(parse_keys(keys, program))
        while calc.waiting:
            calc.key(calc.waiting.popleft())
        while calc.state.running:
            step = calc.next_step
            calc.run(calc.state.steps + 1)
            if step in drawn:
                drawn[step].append(calc["X"])
                if min(map(len, drawn.values())) >= draws:
                    return list(drawn.values())
        keys = rng.choice(game.moves)
    raise AssertionError(f"too few draws:\n{game.source}")


def variety(draws):
    """Return how many different first two decimals the last quarter of the draws has."""
    return len({int(100 * draw) for draw in draws[-len(draws) // 4 :]})


def is_warned(source):
    return any(warning.hint.endswith("allow random") for warning in assemble(source).warnings)


def outcome(game):
    """Return how the warning agrees with a long play of the game."""
    least = min(map(variety, long_play(game)))
    warned = is_warned(game.source)
    if least <= FEW:
        return "caught" if warned else "missed"
    if least >= MANY:
        return "false alarm" if warned else "rightly quiet"
    return "borderline, warned" if warned else "borderline, quiet"


if __name__ == "__main__":
    count = int(sys.argv[1])
    first_seed = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    print(Counter(outcome(generate(first_seed + index)) for index in range(count)))
