"""The profile, and running at the device's pace."""

import json

import pytest

from calcvm import Calculator, assemble
from calcvm.workbench.profiler import Profiler, coverage_gaps, device_seconds


def profile_of(source, keys):
    """Return a program, and the paths that these keys run in it."""
    calc = Calculator()
    calc.load(assemble(source))
    profiler = Profiler()
    calc.observers.append(profiler)
    calc.press(keys)
    return calc.program, profiler.paths


def milliseconds_of(source, keys="RS"):
    program, paths = profile_of(source, keys)
    return round(1000 * device_seconds(paths, program.code, program.model))


def test_the_profile_counts_instructions_and_seconds_by_label(cli):
    rows = cli("run", "digit-sum", "--keys", "7 RS", "--profile").out.splitlines()[2:]
    assert [row.split() for row in rows] == [
        ["(start)", "3", "0.7"],
        ["next", "18", "5.1"],
        ["done", "2", "0.6"],
        ["(total)", "23", "6.3"],
    ]


def test_real_speed_waits_as_long_as_the_device(repl, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    repl("load circle", "2 RS", "speed real", "RTN RS")
    assert waits == [0.21, 0.21, 0.21, 0.16]
    repl("1 SIN\nJZ 00 STOP", "load", "RS")
    assert waits[4:] == [0.24, 1.41, 0.18, 0.18, 0.16]  # the test flashes two frames
    repl("speed 4", "RTN RS")
    assert waits[9:] == [0.06, 0.3525, 0.045, 0.045, 0.04]


EARLY_STOP = 160  # the milliseconds of a STOP at one of the first 20 steps


@pytest.mark.parametrize(
    ("source", "keys", "milliseconds"),
    [
        ("KJNEG 7 STOP", "RS", 180),
        ("KJZ 7 STOP STOP", "2 STO 7 CX RS", 260),
        ("JNEG end STOP\nend: STOP", "RS", 360),
        ("JZ end STOP\nend: STOP", "RS", 330),
        ("L0 end STOP\nend: STOP", "1 STO 0 RS", 390),
        ("L0 end STOP\nend: STOP", "2 STO 0 RS", 380),
        ("10^x STOP", "3 RS", 210),
        ("10^x STOP", "12 CHS RS", 210),
        ("10^x STOP", "0 RS", 210),
        ("10^x STOP", "3.5 RS", 1270),
        ("10^x STOP", "1 EE 9 CHS RS", 1270),
    ],
)
def test_the_time_of_an_instruction_depends_on_what_it_does(source, keys, milliseconds):
    assert milliseconds_of(source, keys) == milliseconds + EARLY_STOP


@pytest.mark.parametrize(("step", "milliseconds"), [(19, 160), (20, 190), (53, 190), (54, 220)])
def test_a_later_step_takes_longer(step, milliseconds):
    assert milliseconds_of("NOP " * step + "STOP", f"GTO {step} RS") == milliseconds


def test_a_whole_power_of_ten_is_covered_like_any_other_step():
    assert coverage_gaps(*profile_of("10^x STOP", "3 RS")) == []


@pytest.mark.parametrize(
    ("arguments", "simulated_seconds"),
    [
        (["logika", "--pairs", "100"], 51.6),
        (["logika-fast", "--pairs", "100"], 19.5),
        (["breaker"], 16.9),
    ],
)
@pytest.mark.slow
def test_a_move_takes_about_as_long_as_on_the_simulation(cli, arguments, simulated_seconds):
    report = json.loads(cli("verify", *arguments, "--json").out)
    assert report["device_seconds"] == pytest.approx(simulated_seconds, rel=0.04)
