"""Random games are squeezed and replayed, and may differ only in what the report names.

There is no final check to hide a fault of the analysis, and the replay uses only `Calculator` and
the report. `pytest -m proof tests/squeeze/test_squeeze_games.py -s` repeats the long run.
"""

import random
import re
from collections import Counter, namedtuple
from decimal import Decimal
from unittest.mock import patch

import pytest
from random_games import FLASH_REMARK, RandomGame

from calcvm import Calculator, assemble
from calcvm.asm.keys import parse_keys
from calcvm.comparing.inputs import Inputs
from calcvm.formats.reader import read_text
from calcvm.machine.opcodes import ERROR, STOP
from calcvm.machine.state import SECOND_OVERFLOW
from calcvm.squeeze.check import Checker
from calcvm.squeeze.job import squeeze
from calcvm.squeeze.report import build_report

GIVEN_OPENING = Inputs("{a} RTN RS", {"a": range(1, 10)})
GIVEN_MOVE = Inputs("{b} RS", {"b": range(1, 4)})
ALLOWANCES = ["stack", "errors", "registers", "pictures", "random"]
STACK = ["X", "Y", "Z", "T", "X1"]
REGISTERS = [f"R{number:X}" for number in range(15)]
# None of these is among the inputs that squeeze is given.
EVERYDAY_NUMBERS = ["0", "0", "-1", "-7", "10", "25", "100", "0.5", "99999999", "3.1415926"]
EXTREME_NUMBERS = ["9e99", "1e-99", "-1e60", "2e-50", "1e-95"]
NUMBERS_WITH_LETTERS = ["8.CE00000e+00", "1.A000000e+01"]
SESSIONS = 8  # each on calculators that have just been switched on
TURNS = 8
MAX_STEPS = 500
DEVICE_STEPS = 105

Run = namedtuple("Run", "frames last_step")  # a frame is (its instruction's step, nine places)


def run_to_stop(calc, keys):
    """Press keys that end with С/П, and return the run that they start; None if it is endless."""
    for key in parse_keys(keys, calc.program):
        calc.key(key)
    frames = []
    for _ in range(MAX_STEPS):
        step = calc.next_step
        calc.run(calc.state.steps + 1)
        if not calc.state.running:
            return Run(frames, step)
        frames += [(step, frame[:9]) for frame in calc.frames]
    return None


def is_subsequence(wanted, items):
    remaining = iter(items)
    return all(item in remaining for item in wanted)


class Replay:
    """Plays an original and its squeezed form alike, as far as the report promises they agree."""

    def __init__(self, source, report, rng):
        self.programs = [assemble(source), assemble(report["source"])]
        self.rng = rng
        self.named = {loss["kind"]: loss for loss in report["given_up"] + report["assumed"]}
        lines = enumerate(source.splitlines(), 1)
        self.flash_lines = {number for number, line in lines if line.endswith(FLASH_REMARK)}
        if "stack" in self.named:  # a number left in Y for the next run is a working number
            self.flash_lines -= self.lines_named("indicator")
        self.counts = Counter()

    def registers_named(self, *kinds):
        return {name for kind in kinds for name in self.named.get(kind, {}).get("registers", [])}

    def lines_named(self, kind):
        what = self.named.get(kind, {}).get("what", "")
        ranges = re.findall(r"(\d+)(?:-(\d+))?", what)
        return {n for low, high in ranges for n in range(int(low), int(high or low) + 1)}

    def line_of(self, step):
        places = self.programs[0].places
        return places[step].line if step < len(places) else None

    def play_session(self):
        rng = self.rng
        is_uniform = "random" in self.named or rng.random() < 0.5
        seed = rng.randrange(1000) if is_uniform else None
        angle = rng.choice(["rad", "deg", "grad"])
        self.calcs = [Calculator(angle, seed), Calculator(angle, seed)]
        for calc, program in zip(self.calcs, self.programs, strict=True):
            calc.load(program)
        self.has_failed = False
        self.history = [f"seed {seed}, {angle}"]

        start = "RTN RS"
        for _ in range(TURNS):
            self.give_inputs()
            if "sizes" in self.named and not self.is_stack_everyday():
                return
            self.history.append(start)
            old, new = (run_to_stop(calc, start) for calc in self.calcs)
            if old is None:
                return
            self.compare(old, new)
            start = self.next_start(old.last_step)
            if start is None:
                return

    def give_inputs(self):
        """Type the same on both calculators, keeping to what the report assumes."""
        rng = self.rng
        numbers = EVERYDAY_NUMBERS + ([] if "sizes" in self.named else EXTREME_NUMBERS)
        keys = " ENTER ".join(rng.choices(numbers, k=rng.choice([0, 1, 1, 1, 2])))
        register = rng.choice(["R1", "R2", "R3", "RA", "RB"])
        is_taken = register in self.registers_named("presets", "counters")
        if "stores" not in self.named and not is_taken and rng.random() < 0.4:
            keys = f"{rng.choice(numbers)} STO {register[1]} {keys}"
        may_have_letters = "digits" not in self.named and rng.random() < 0.2
        letters = rng.choice(NUMBERS_WITH_LETTERS) if may_have_letters else None
        self.has_letters_in_x = bool(letters)
        self.history += [keys, letters]
        for calc in self.calcs:
            calc.press(keys)
            if letters:
                calc["X"] = letters

    def is_stack_everyday(self):
        numbers = [self.calcs[0][name] for name in STACK]
        if self.has_letters_in_x:  # those numbers have no value, but are of an everyday size
            del numbers[0]
        return all(
            number is not None and (number == 0 or Decimal("1e-9") <= abs(number) <= 10**9)
            for number in numbers
        )

    def compare(self, old, new):
        """Assert that the two runs flashed the same, and stopped alike."""
        old_calc, new_calc = self.calcs
        assert new is not None, self.history
        old_display, new_display = old_calc.display, new_calc.display
        if "indicator" in self.named and old_calc.state.error == SECOND_OVERFLOW:
            # 3ГГ0Г keeps the point of the last working number.
            old_display, new_display = old_display.replace(".", ""), new_display.replace(".", "")
        assert new_display == old_display, self.history
        self.counts["stops"] += 1
        self.counts["errors"] += old_calc.error

        if "pictures" not in self.named:
            flashed = [text for step, text in old.frames if self.line_of(step) in self.flash_lines]
            assert is_subsequence(flashed, [text for _, text in new.frames]), self.history
            self.counts["flashes"] += len(flashed)

        self.has_failed |= self.has_just_failed(old.last_step)
        named = self.registers_named("registers", "address_registers", "presets", "counters")
        if self.has_failed:
            named |= self.registers_named("registers_after_error")
        old_state, new_state = (calc.as_dict()["state"] for calc in self.calcs)
        differing = {
            name for name in STACK + REGISTERS if old_state.get(name) != new_state.get(name)
        }
        assert differing - named == set(), self.history

    def has_just_failed(self, last_step):
        """Return whether the original shows the ЕГГОГ of a calculation, and not that of ERROR."""
        calc = self.calcs[0]
        return calc.error and calc.state.memory[last_step] != ERROR

    def next_start(self, last_step):
        """Return the keys that go on or start a new run; None if the report gives up both."""
        if self.has_failed and "errors" in self.named:
            return None
        if self.has_just_failed(last_step):
            must_restart = "resume_after_failure" in self.named
        else:
            is_stop = self.calcs[0].state.memory[last_step] == STOP
            kind = "resume_after_stop" if is_stop else "resume_after_error"
            must_restart = self.line_of(last_step) in self.lines_named(kind)
        if not must_restart and self.rng.random() < 0.85:
            return "RS"
        return None if "stack" in self.named else "RTN RS"


def report_on(program, rng):
    """Squeeze the program with random options and no final check; return the report as JSON."""
    templates = rng.choice([[], [GIVEN_OPENING, GIVEN_MOVE]])
    checker = Checker(
        original=None,
        inputs=None,
        move=None,
        turns=0,
        answer_registers=rng.choice([["X"], ["X"], ["X", "Y"], ["X", "R3"], ["X", "Z", "X1"]]),
        max_cases=None,
        max_steps=MAX_STEPS,
        angle=None,
        allowed=frozenset(name for name in ALLOWANCES if rng.random() < 0.12),
    )
    # The notes on what an allowance would save take a third of the time, and name no loss.
    with patch("calcvm.squeeze.job.notes_on_further_savings", return_value=[]):
        result = squeeze(program, checker, templates, use_presets=rng.random() < 0.5)
    return build_report(program, result, checker).as_json()


def random_source(rng):
    """Return the source of a random game that fits the calculator."""
    while True:
        source = RandomGame(rng).source()
        if len(read_text(source, "game", None, "source", any_length=True).code) <= DEVICE_STEPS:
            return source


def check_game(seed):
    """Squeeze and replay the game with this seed, and return the counts of what was compared."""
    rng = random.Random(seed)
    source = random_source(rng)
    report = report_on(assemble(source), rng)
    replay = Replay(source, report, rng)
    try:
        for _ in range(SESSIONS):
            replay.play_session()
    except AssertionError as error:
        error.add_note(f"game {seed}:\n{source}\n\n{report['source']}\n\n{replay.named}")
        raise
    return replay.counts + Counter(games=1, shrunk=int(report["after"] < report["before"]))


LONG_RUN = [
    pytest.param(range(start, start + 100), marks=pytest.mark.proof)
    for start in range(0, 2000, 100)
]


@pytest.mark.parametrize(
    "seeds",
    [range(10, 14), pytest.param(range(14, 70), marks=pytest.mark.slow), *LONG_RUN],
    ids=str,
)
def test_a_game_differs_only_in_what_the_report_names(seeds):
    counts = sum(map(check_game, seeds), Counter())
    print(dict(counts))
    assert counts["shrunk"] >= len(seeds) // 2
    assert counts["flashes"] > 0
    assert counts["errors"] > 0


@pytest.mark.parametrize("seed", [549, 1196, 1983])
@pytest.mark.slow
def test_a_flash_that_blinks_by_swaps_stays_whole(seed):
    assert check_game(seed)["flashes"] > 0
