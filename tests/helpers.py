"""Paths, strategies and stand-ins that the tests share."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import strategies as st

from calcvm import Calculator
from calcvm.asm.spelling import KEY_NAMES
from calcvm.games.start import Start, find_game_program, start_for_match
from calcvm.language import using_language
from calcvm.machine.number import SIGN_BIT, from_nibbles
from calcvm.machine.opcodes import TABLE, Flow, Stack
from calcvm.repl.commands import COMMANDS
from calcvm.repl.lines import handle_input
from calcvm.repl.session import Session
from calcvm.repl.surroundings import FrontEnd

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests/data"
SAMPLES = DATA / "listings/samples"
CALCVM = [sys.executable, "-m", "calcvm"]
needs_unix = pytest.mark.skipif(os.name == "nt", reason="needs Unix's links, signals or file names")

memories = st.randoms(use_true_random=True).map(lambda rng: rng.randbytes(105))
key_lines = st.lists(st.sampled_from(KEY_NAMES), max_size=25).map(" ".join)

CALCULATING = (Stack.BINARY, Stack.UNARY, Stack.BINARY_KEEPING_Y, Stack.CONSTANT)
CALCULATIONS = [
    code for code, row in enumerate(TABLE) if row.stack in CALCULATING and row.flow is Flow.NEXT
]


def odd_number(rng):
    """Return a packed number that may have digits A-F, leading zeros or an exponent past ±99."""
    base = rng.choice([10, 16])
    nibbles = int("".join(f"{rng.choice([0, rng.randrange(base)]):X}" for _ in range(8)), 16)
    exponent = rng.choice([0, rng.randint(-2, 8), rng.randint(-299, 299)])
    return from_nibbles(rng.choice([0, 0, SIGN_BIT]), nibbles, exponent)


def cases(family="*"):
    """Yield the recorded cases of the files that match `family`."""
    for path in sorted(DATA.glob(f"cases/{family}.jsonl")):
        yield from map(json.loads, path.read_text("utf-8").splitlines())


def calculator_for(case):
    """Return a calculator that is set up as a recorded case starts."""
    calc = Calculator(case.get("angle", "rad"), model=case.get("model"))
    calc.load(bytes.fromhex(case.get("program", "")))
    return calc


def run_process(*words, text="", **options):
    """Run calcvm as a process, with `text` on its standard input."""
    words = [*CALCVM, *map(str, words)]
    return subprocess.run(words, input=text, capture_output=True, encoding="utf-8", **options)


def arguments_of(command):
    """Return the words after `calcvm` in a command that calcvm has printed for this system."""
    if os.name == "nt":
        command = command.replace("\\", "/")
    return shlex.split(command)[1:]


class Repl(Session):
    """A session with no terminal. Call it with lines, and it returns what they printed."""

    def __init__(self, language="en"):
        self.lines, self.language = [], language
        super().__init__(COMMANDS, FrontEnd(self.keep, self.keep))

    def enter(self, text):
        with using_language(self.language):
            self.run_to_end(handle_input(self, text))

    def keep(self, line):
        self.lines.append("".join(text for _, text in line).rstrip())

    def play(self, name="logika", opponent=None, **start):
        """Start a game, or a match against `opponent`, and return what that printed."""
        self.lines = []
        program = find_game_program(name)
        first = start_for_match(program, opponent) if opponent else Start(program)
        with using_language(self.language):
            self.start_game(replace(first, **start))
        self.enter(";")
        return "\n".join(self.lines)

    def __call__(self, *lines):
        self.lines = []
        for line in lines:
            self.enter(line)
        return "\n".join(self.lines)


FOLDER = DATA / "squeeze"
INPUTS = json.loads((FOLDER / "inputs.json").read_text())


def inputs_for(name):
    """Return the --keys and --for arguments of a sample program in FOLDER."""
    return [
        "--keys",
        INPUTS[name]["keys"],
        *(word for each in INPUTS[name]["for"] for word in ("--for", each)),
    ]


def reference_for(name):
    """Return the --with argument of a sample program in FOLDER."""
    return ["--with", f"{FOLDER}/references.py:{name}"]
