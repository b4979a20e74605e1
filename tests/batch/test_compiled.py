"""The compiled machine wraps at 64 bits and checks no bounds, so it is held to the plain one."""

import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA, ROOT, calculator_for, cases

from calcvm import Calculator, assemble, read_program
from calcvm.asm.keys import parse_keys
from calcvm.batch import cache
from calcvm.batch.engines import numba_fault
from calcvm.batch.rows import press_rows
from calcvm.machine.functions import PI
from calcvm.machine.keyboard import KEY_RS
from calcvm.machine.models import MODELS
from calcvm.machine.processor import run
from calcvm.machine.state import FIELDS, State

pytestmark = [pytest.mark.compiled, pytest.mark.xdist_group("one compile")]
fast = None if numba_fault() else import_module("calcvm.batch.compiled")


def from_record(record):
    m = State(*(record[name].tolist() for name in FIELDS))
    del m.memory[MODELS[m.model].steps :]
    return m


def compiled(kernel, m, keys, budget):
    records, paths = fast.to_records(m, 2), np.zeros(256 * 256, np.int64)
    nothing, results = np.zeros(0, np.int64), np.zeros((1, 3), np.int64)
    kernel(
        records,
        np.array([keys], np.uint8),
        np.zeros(1, np.int64),
        budget,
        1,
        nothing,
        results,
        paths,
    )
    return from_record(records[1]), {path: paths[path] for path in np.flatnonzero(paths)}


def assert_same(m, keys, budget):
    actual, machines, paths = compiled(fast.kernel(b"", 0), m, keys, budget), [m, m], Counter()
    press_rows(machines, [keys], [0], budget, 1, [], np.zeros((1, 3), np.int64), paths)
    assert actual == (machines[1], paths), keys


def test_every_recorded_case_ends_in_the_same_state():
    for case in cases():
        calc = calculator_for(case)
        assert_same(calc.state, parse_keys(case["keys"], calc.program), 100_000)


@pytest.mark.parametrize("model", ["mk61", "b3-34", "draft"])
def test_random_programs_end_in_the_same_state(model):
    chance = random.Random(6)
    for _ in range(700):
        calc = Calculator(chance.choice(["rad", "deg", "grad"]), seed=1, model=model)
        calc.load(
            bytes(chance.randrange(chance.choice([0x10, 0x40, 256])) for _ in calc.state.memory)
        )
        assert_same(calc.state, chance.choices([*range(30), 20, 20, 20], k=50), 2000)


def test_all_of_mastermind(cli):
    status, out, _ = cli("verify", "--game", "mastermind", "--exhaustive", "--json")
    result = json.loads(out)
    assert (status, result["pairs"], result["mismatches"]) == (0, 1296**2, 0)
    assert (result["exhaustive"], result["engine"]) == (True, "numba")


def test_both_engines_compare_alike(cli):
    words = ["compare", DATA / "squeeze/collatz.calc", "--with", "digit-sum", "--json"]
    words += ["--keys", "{n} RTN RS", "--for", "n=1..300", "--engine"]
    plain, numba = (json.loads(cli(*words, engine).out) for engine in ("plain", "numba"))
    assert plain | {"seconds": 0, "engine": ""} == numba | {"seconds": 0, "engine": ""}


@pytest.mark.slow
@pytest.mark.parametrize("model", ["mk61", "b3-34"])
def test_a_program_in_a_straight_line_ends_in_the_same_state_from_any_address(model):
    chance, calc = random.Random(8), Calculator(seed=1, model=model)
    code = read_program("digit-sum").code
    calc.load(code if model == "mk61" else bytes.fromhex("DE BE 4E 6F 10 34 5D 00 EE 53 A0 50"))
    straight, m = fast.kernel(bytes(calc.state.memory), calc.state.model), calc.state
    for address in [*range(256)] * 4:
        calc.press(
            f"{chance.uniform(-9, 9999):.{chance.randrange(3)}f} STO {chance.randrange(15):X}"
        )
        m.pc, m.steps = address, 0
        actual, _ = compiled(straight, m, [KEY_RS], 300)
        m.running, m.error = 1, 0
        run(m, actual.steps, None)
        assert actual == m
        m.running = 0


def is_held(folder):
    """By the calcvm in this folder."""
    script = "from calcvm.batch import cache; print(cache.holds(b'', 0))"
    return subprocess.check_output([sys.executable, "-c", script], cwd=folder) == b"True\n"


def test_stale_or_damaged_code_is_never_offered(monkeypatch, tmp_path):
    fast.kernel(b"", 0)
    shutil.copytree(os.environ["XDG_CACHE_HOME"], "cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    shutil.copytree(ROOT / "calcvm", "copy/calcvm")
    assert [is_held("copy"), cache.holds(b"", 0)] == [True, True]
    source = Path("copy/calcvm/machine/functions.py")
    source.write_text(source.read_text("utf-8").replace("PI = 31415926", "PI = 30000000 "), "utf-8")
    assert not is_held("copy")
    for file in Path("cache").rglob("*.nbc"):
        data = file.read_bytes()
        file.write_bytes(data[:5000] + bytes(5000) + data[10_000:])
    assert not cache.holds(b"", 0)
    assert not list(cache.open_entry(b"", 0).rglob("*.nbc"))


def test_a_cache_that_cannot_be_written_costs_only_time(monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("file").resolve()))
    calc = Calculator()
    calc.load(assemble("PI STOP"))
    m, _ = compiled(fast.kernel(bytes(calc.state.memory), 0), calc.state, [KEY_RS], 10)
    assert m.x == PI


def test_the_cache_does_not_grow_without_limit(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    for number in range(30):
        cache.seal(cache.open_entry(bytes([number]), 0))
    assert len(list(tmp_path.glob("calcvm/compiled/*"))) == cache.MOST_ENTRIES
