"""The profile, and running at the device's pace."""

from calcvm import assemble


def test_the_profile_counts_instructions_and_seconds_by_label(cli):
    rows = cli("run", "digit-sum", "--keys", "7 RS", "--profile").out.splitlines()[2:]
    assert [row.split() for row in rows] == [
        ["(start)", "3", "0.8"],
        ["next", "18", "5.7"],
        ["done", "2", "0.6"],
        ["(total)", "23", "7.0"],
    ]


def test_real_speed_waits_as_long_as_the_device(repl, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    repl("load circle", "2 RS", "speed real", "RTN RS")
    assert waits == [0.24] * 4
    repl("1 SIN\nJZ 00 STOP", "load", "RS")
    assert waits[4:] == [0.32, 1.55, 0.2, 0.2, 0.24]  # the test flashes two frames
    repl("speed 4", "RTN RS")
    assert waits[9:] == [0.08, 0.3875, 0.05, 0.05, 0.06]


def test_an_indirect_test_that_does_not_jump_is_quick_on_the_device(repl):
    repl.calc.load(assemble("KJNEG 7 STOP"))
    assert repl("RS", "profile").endswith("0.5")
