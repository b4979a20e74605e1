"""The compiled machine wraps at 64 bits and checks no bounds, so it is held to the plain one."""

import json
import random

import numpy as np
import pytest
from helpers import calculator_for, cases

from calcvm import Calculator, read_program
from calcvm.asm.keys import parse_keys
from calcvm.machine.instructions import run
from calcvm.machine.keyboard import press

fast = pytest.importorskip("calcvm.fast", exc_type=ImportError)


def press_all(machines, keys, budget):
    m = machines[0]
    for index in range(len(keys)):
        press(m, keys[index])
        run(m, m.steps + budget)
        m.running = 0


compiled_press_all = fast.jit(press_all)


def assert_same(m, keys, budget):
    records = fast.to_records(m)
    compiled_press_all(records, np.array(keys), budget)
    press_all([m], keys, budget)
    assert fast.from_record(records[0]) == m, keys


def test_every_recorded_case_ends_in_the_same_state():
    for case in cases():
        calc = calculator_for(case)
        assert_same(calc.state, parse_keys(case["keys"], calc.program), 100_000)


def test_random_programs_end_in_the_same_state():
    chance = random.Random(6)
    for _ in range(1500):
        calc = Calculator(chance.choice(["rad", "deg", "grad"]), seed=1)
        calc.load(bytes(chance.randrange(chance.choice([0x10, 0x40, 256])) for _ in range(105)))
        assert_same(calc.state, chance.choices([*range(30), 20, 20, 20], k=50), 100)


def test_all_of_mastermind(cli):
    status, out, _ = cli("verify", "--game", "mastermind", "--exhaustive", "--json")
    result = json.loads(out)
    assert (status, result["pairs"], result["mismatches"]) == (0, 1296**2, 0)
    assert (result["exhaustive"], result["engine"]) == (True, "numba")


def test_a_program_in_a_straight_line_ends_in_the_same_state_from_any_address():
    chance, calc = random.Random(8), Calculator(seed=1)
    calc.load(read_program("mastermind"))
    straight = fast.unrolled(calc.program.code.rstrip(b"\0"))
    m = calc.state
    for address in [*range(256)] * 4:
        calc.press(
            f"{chance.uniform(-9, 9999):.{chance.randrange(3)}f} STO {chance.randrange(15):X}"
        )
        m.pc, m.running, m.error = address, 1, 0
        record = fast.to_records(m)[0]
        straight(record, m.steps + 300)
        run(m, int(record["steps"]))
        assert fast.from_record(record) == m
        m.running = 0
