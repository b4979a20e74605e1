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
from helpers import CALCULATIONS, DATA, ROOT, calculator_for, cases, odd_number

from calcvm import Calculator, assemble, read_program
from calcvm.asm.keys import parse_keys
from calcvm.batch import cache
from calcvm.batch.engines import PATH_COUNT, CopyingStateList, why_numba_is_unusable
from calcvm.batch.rows import FIRST_VALUE, press_rows
from calcvm.machine.functions import PI
from calcvm.machine.keyboard import KEY_RS
from calcvm.machine.models import MODELS
from calcvm.machine.opcodes import STOP
from calcvm.machine.processor import run
from calcvm.machine.state import FIELDS, State

pytestmark = [pytest.mark.compiled, pytest.mark.xdist_group("one compile")]
compiled = None if why_numba_is_unusable() else import_module("calcvm.batch.compiled")


def state_from_record(record):
    m = State(*(record[name].tolist() for name in FIELDS))
    del m.memory[MODELS[m.model].steps :]
    return m


def interpreter():
    return compiled.get_kernel(b"", 0)


def press_compiled(kernel, start, keys, max_steps):
    """Press one row of keys with a kernel, and return the final state and the paths taken."""
    records = compiled.to_records(start, 2)
    paths = np.zeros(PATH_COUNT, np.int64)
    kernel(
        machines=records,
        keys=np.array([keys], np.uint8),
        depths=np.zeros(1, np.int64),
        seeds=np.zeros(1, np.int64),
        max_steps=max_steps,
        max_hangs=1,
        registers=np.zeros(0, np.int64),
        results=np.zeros((1, FIRST_VALUE), np.int64),
        paths=paths,
    )
    return state_from_record(records[1]), {path: paths[path] for path in np.flatnonzero(paths)}


def press_plain(start, keys, max_steps):
    """Press one row of keys in plain Python, and return the final state and the paths taken."""
    machines = CopyingStateList([start, start])
    paths = Counter()
    press_rows(
        machines=machines,
        keys=[keys],
        depths=[0],
        seeds=[0],
        max_steps=max_steps,
        max_hangs=1,
        registers=[],
        results=np.zeros((1, FIRST_VALUE), np.int64),
        paths=paths,
    )
    return machines[1], paths


def assert_engines_agree(start, keys, max_steps):
    compiled_state, compiled_paths = press_compiled(interpreter(), start, keys, max_steps)
    plain_state, plain_paths = press_plain(start, keys, max_steps)
    assert compiled_state == plain_state, keys
    assert compiled_paths == plain_paths, keys


def test_every_recorded_case_ends_in_the_same_state():
    for case in cases():
        calc = calculator_for(case)
        assert_engines_agree(calc.state, parse_keys(case["keys"], calc.program), 100_000)


@pytest.mark.parametrize("model", ["mk61", "b3-34", "draft"])
def test_random_programs_end_in_the_same_state(model):
    rng = random.Random(6)
    for _ in range(700):
        calc = Calculator(rng.choice(["rad", "deg", "grad"]), seed=1, model=model)
        calc.load(bytes(rng.randrange(rng.choice([0x10, 0x40, 256])) for _ in calc.state.memory))
        keys = rng.choices([*range(30), KEY_RS, KEY_RS, KEY_RS], k=50)
        assert_engines_agree(calc.state, keys, 2000)


def test_odd_operands_end_in_the_same_state():
    rng = random.Random(7)
    for opcode in CALCULATIONS * 200:
        m = State(x=odd_number(rng), y=odd_number(rng), hidden=odd_number(rng))
        m.memory[:3] = [opcode, STOP, STOP]
        assert_engines_agree(m, [KEY_RS], 10)


def test_all_of_mastermind(cli):
    status, out, _ = cli("verify", "--game", "mastermind", "--exhaustive", "--json")
    result = json.loads(out)
    assert status == 0
    assert result["pairs"] == 1296**2
    assert result["mismatches"] == 0
    assert result["exhaustive"] is True
    assert result["engine"] == "numba"


def test_both_engines_compare_alike(cli):
    words = ["compare", DATA / "squeeze/collatz.calc", "--with", "digit-sum", "--json"]
    words += ["--keys", "{n} RTN RS", "--for", "n=1..300", "--engine"]
    plain_report = json.loads(cli(*words, "plain").out)
    numba_report = json.loads(cli(*words, "numba").out)
    may_differ = {"seconds": 0, "engine": ""}
    assert plain_report | may_differ == numba_report | may_differ


@pytest.mark.slow
@pytest.mark.parametrize("model", ["mk61", "b3-34"])
def test_a_program_in_a_straight_line_ends_in_the_same_state_from_any_address(model):
    rng = random.Random(8)
    calc = Calculator(seed=1, model=model)
    code = read_program("digit-sum").code
    calc.load(code if model == "mk61" else bytes.fromhex("DE BE 4E 6F 10 34 5D 00 EE 53 A0 50"))
    m = calc.state
    straight_line = compiled.get_kernel(bytes(m.memory), m.model)
    for address in [*range(256)] * 4:
        calc.press(f"{rng.uniform(-9, 9999):.{rng.randrange(3)}f} STO {rng.randrange(15):X}")
        m.pc = address
        m.steps = 0
        actual, _ = press_compiled(straight_line, m, [KEY_RS], 300)
        # A straight line may overrun its limit, so the plain machine runs just as far.
        m.running = 1
        m.error = 0
        run(m, actual.steps, None)
        assert actual == m
        m.running = 0


def finds_cached_interpreter(folder):
    """Return whether the calcvm in this folder finds its interpreter in the cache."""
    script = "from calcvm.batch import cache; print(cache.has_entry(b'', 0))"
    return subprocess.check_output([sys.executable, "-c", script], cwd=folder) == b"True\n"


def test_stale_or_damaged_code_is_never_offered(monkeypatch, tmp_path):
    interpreter()
    shutil.copytree(os.environ["XDG_CACHE_HOME"], "cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    shutil.copytree(ROOT / "calcvm", "copy/calcvm")
    assert finds_cached_interpreter("copy")
    assert cache.has_entry(b"", 0)

    source = Path("copy/calcvm/machine/functions.py")
    source.write_text(source.read_text("utf-8").replace("PI = 31415926", "PI = 30000000 "), "utf-8")
    assert not finds_cached_interpreter("copy")

    for file in Path("cache").rglob("*.nbc"):
        data = file.read_bytes()
        file.write_bytes(data[:5000] + bytes(5000) + data[10_000:])
    assert not cache.has_entry(b"", 0)
    assert not list(cache.open_entry(b"", 0).rglob("*.nbc"))


def test_a_cache_that_cannot_be_written_costs_only_time(monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("file").resolve()))
    calc = Calculator()
    calc.load(assemble("PI STOP"))
    kernel = compiled.get_kernel(bytes(calc.state.memory), 0)
    m, _ = press_compiled(kernel, calc.state, [KEY_RS], 10)
    assert m.x == PI


def test_the_cache_does_not_grow_without_limit(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    for number in range(30):
        cache.seal_and_prune(cache.open_entry(bytes([number]), 0))
    assert len(list(tmp_path.glob("calcvm/compiled/*"))) == cache.MAX_ENTRIES
