"""Does `compare --again` catch every small change to a game that play can show?

python tests/game_mutations.py [GAME ...]     (about half an hour on one core; needs numba)

Each step of each game is deleted in two ways, and 200 seeded bytes are changed. Each such mutant is
compared with the game's generator or, if the game has a known fault, with the game itself. It is
also given long random play by a plain loop, which shares no code with compare, and what it shows is
held against the original.
"""

import random
import sys
from collections import Counter
from functools import cache
from typing import NamedTuple
from unittest import mock

from helpers import DATA

from calcvm import Calculator, Program, StepLimitError, read_program
from calcvm.asm.program import decode_instructions
from calcvm.batch.engines import Engine
from calcvm.comparing.chance import Draws
from calcvm.comparing.comparison import BATCH_INSTRUCTIONS, Comparison
from calcvm.comparing.findings import FindingsRecorder
from calcvm.comparing.inputs import opening_and_move_inputs
from calcvm.comparing.references import load_function
from calcvm.logika.rules import score
from calcvm.machine.models import ADDRESS_AT

BYTE_CHANGES = 200
MAX_STEPS = 20_000

# The plain loop.
LOOP_INSTRUCTIONS = 2_000_000  # that the original runs; it switches on calculators until then
GAMES_IN_A_ROW = 4
MAX_MOVES = 40

# What becomes of a mutant.
CAUGHT = "caught"
CAUGHT_BY_COMPARE_ALONE = "caught, though the loop sees no difference"
SAME = "passed, and the loop sees no difference"
MISSED = "MISSED"


class Game(NamedTuple):
    path: str
    rules: object  # a generator, which tells the loop when a game is over
    secret: dict  # the opening's inputs
    move: dict
    turns: int = 8
    cases: int | None = None
    read: tuple = ("X",)
    is_faulty: bool = False  # it does not follow its rules, so it is its own reference


def codemaker(**secret):
    """The rules of Logika and of Mastermind, for codes that are typed digit by digit."""
    code = "".join(map(str, secret.values()))
    shown, turn = 0, 0
    while True:
        guess = "".join(map(str, (yield shown)))
        turn += 1
        if guess == code:
            return -turn
        blacks, whites = score(code, guess)
        shown = (10 * blacks + whites) / 10


def code_game(path, pegs, colours):
    secret = {f"s{peg}": range(1, colours + 1) for peg in range(pegs)}
    guess = {f"g{peg}": range(1, colours + 1) for peg in range(pegs)}
    return Game(path, codemaker, secret, guess, cases=500)


def rules(name):
    return load_function(f"{DATA}/checks/rules.py:{name}")


def faulty(game, path):
    return game._replace(path=path, is_faulty=True)


PIG = Game("checks/pig", rules("pig"), {}, {"r": range(2)}, turns=10, read=("X", "Y"))
CODES = range(111, 667)
HOT = Game("checks/hot", rules("hot"), {"secret": CODES}, {"guess": CODES}, cases=500)
LOGIKA = code_game("dialogues/logika-plain", pegs=5, colours=8)
NIM_RULES = load_function(f"{DATA}/dialogues/references.py:nim")
GUESSING = Game("", rules("no_ending"), {"secret": range(1, 4)}, {"g": range(1, 4)}, turns=3)
GAMES = {
    game.path.partition("/")[2]: game
    for game in [
        PIG,
        HOT,
        Game("checks/noughts", rules("noughts"), {}, {"c": range(1, 10)}, turns=7, cases=400),
        Game("dialogues/nim", NIM_RULES, {"n": range(1, 21)}, {"take": range(5)}),
        LOGIKA,
        code_game("dialogues/mastermind-array", pegs=4, colours=6),
        faulty(PIG, "checks/pig-seven"),
        faulty(HOT, "checks/hot-no-reset"),
        faulty(LOGIKA, "checks/logika-repeat"),
        faulty(GUESSING, "checks/error-on-win"),
    ]
}


@cache
def original(name):
    return read_program(DATA / f"{GAMES[name].path}.calc", model="draft")


def with_addresses_following(program, deleted_step):
    """Return the code without this step, and with each direct jump aimed where it was before."""
    code = bytearray(program.code)
    for step, _, address in decode_instructions(program.code):
        if address is not None and program.model.cell(address) > deleted_step:
            code[step + 1] = ADDRESS_AT[program.model.cell(address) - 1]
    del code[deleted_step]
    return bytes(code)


def mutants_of(name):
    """Return a dict from the description of each mutant to its program."""
    program = original(name)
    code = program.code
    codes = {}
    for step in range(len(code)):
        codes[f"step {step} cut out"] = code[:step] + code[step + 1 :]
        codes[f"step {step} forgotten"] = with_addresses_following(program, step)
    changes = [(step, byte) for step in range(len(code)) for byte in range(256)]
    changes = [(step, byte) for step, byte in changes if byte != code[step]]
    for step, byte in sorted(random.Random(name).sample(changes, BYTE_CHANGES)):
        codes[f"step {step} changed to {byte:02X}"] = code[:step] + bytes([byte]) + code[step + 1 :]
    return {label: Program(code, model=program.model) for label, code in codes.items()}


class CaughtError(Exception):
    """Ends a comparison at its first difference, since the rest cannot change the verdict."""


def compare_catches(name, mutant, engine):
    game = GAMES[name]
    opening_keys = " ".join([*(f"{{{field}}}" for field in game.secret), "RTN RS"])
    move_keys = " ".join([*(f"{{{field}}}" for field in game.move), "RS"])
    opening, move = opening_and_move_inputs(opening_keys, move_keys, game.secret | game.move)
    comparison = Comparison(
        mutant,
        original(name) if game.is_faulty else game.rules,
        opening,
        game.read,
        max_steps=MAX_STEPS,
        move_inputs=move,
        max_moves=game.turns,
        again=True,
    )
    with (
        mock.patch.object(FindingsRecorder, "record_difference", side_effect=CaughtError),
        mock.patch.dict(BATCH_INSTRUCTIONS, plain=5_000, numba=50_000),
    ):
        try:
            comparison.run(comparison.plan(game.cases), engine=engine)
        except CaughtError:
            return True
    return False


def switch_on(program, seed):
    calc = Calculator(seed=seed, max_steps=MAX_STEPS)
    calc.load(program)
    return calc


def shown_after(calc, keys, registers):
    try:
        calc.press(keys)
    except StepLimitError:
        return "no stop"
    return "ЕГГОГ" if calc.error else [calc[register] for register in registers]


def random_lines(game, seed):
    """Yield the keys of some games in a row. A game that is not over in time is the last."""
    rng = random.Random(seed)
    draws = {"random": Draws(seed)} if game.rules is PIG.rules else {}
    history = []
    for _ in range(GAMES_IN_A_ROW):
        secret = tuple(map(rng.choice, game.secret.values()))
        history.append(secret)
        referee = game.rules(**dict(zip(game.secret, secret, strict=True)), **draws)
        next(referee)
        yield " ".join([*map(str, secret), "RTN RS"])
        for _ in range(MAX_MOVES):
            move = tuple(map(rng.choice, game.move.values()))
            repeat = rng.choice([secret, rng.choice(history)])
            if rng.random() < 0.2 and is_move(game, repeat):
                move = repeat
            history.append(move)
            yield " ".join([*map(str, move), "RS"])
            try:
                referee.send(move if len(move) > 1 else move[0])
            except StopIteration:
                break
        else:
            return


def is_move(game, numbers):
    allowed = game.move.values()
    return len(numbers) == len(allowed) and all(map(range.__contains__, allowed, numbers))


@cache
def play_of_original(name, instructions):
    """Return, for each seed from 0 on, its lines of keys with what the original then shows."""
    game = GAMES[name]
    plays = []
    while instructions > 0:
        seed = len(plays)
        calc = switch_on(original(name), seed)
        lines = random_lines(game, seed)
        plays.append([(keys, shown_after(calc, keys, game.read)) for keys in lines])
        instructions -= calc.state.steps
    return plays


def find_difference(name, mutant, instructions):
    """Return the keys after which the mutant first differs from the original, or ""."""
    for seed, exchanges in enumerate(play_of_original(name, instructions)):
        calc = switch_on(mutant, seed)
        for count, (keys, expected) in enumerate(exchanges, 1):
            if shown_after(calc, keys, GAMES[name].read) != expected:
                return f"seed {seed}: " + "  ".join(keys for keys, _ in exchanges[:count])
    return ""


def judge(name, mutant, engine, instructions=LOOP_INSTRUCTIONS):
    """Return what becomes of a mutant, and for a missed one the keys that show its fault."""
    difference = find_difference(name, mutant, instructions)
    if compare_catches(name, mutant, engine):
        return (CAUGHT if difference else CAUGHT_BY_COMPARE_ALONE), ""
    return (MISSED if difference else SAME), difference


def main(names):
    """Judge every mutant of these games; print each that is missed, and the counts."""
    for name in names:
        outcomes = Counter()
        for label, mutant in mutants_of(name).items():
            outcome, difference = judge(name, mutant, Engine("numba"))
            outcomes[outcome] += 1
            if outcome == MISSED:
                print(f"{name}, {label}: {outcome}, {difference}", flush=True)
        plays = play_of_original(name, LOOP_INSTRUCTIONS)
        lines = sum(map(len, plays))
        print(f"{name}: the loop presses {lines:,} lines on {len(plays):,} seeds")
        print(f"{name}: {outcomes.total()} mutants: {dict(outcomes)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or GAMES)
