"""The commonest bugs of a first game get a warning, and the debugger shows where pointers go."""

import pytest
from helpers import Repl

from calcvm import assemble


def nested(depth):
    inner = "".join(f"s{level}: GSB s{level + 1} RTN\n" for level in range(1, depth))
    return f"GSB s1 STOP\n{inner}s{depth}: PI RTN"


@pytest.mark.parametrize(
    ("source", "warning"),
    [
        ("9 STO 0 KRCL 0 STOP", "R0 counts down first"),
        ("RCL 1 8 + STO 5 CX KSTO 5 STOP", "R5 counts up first"),
        ("9 STO 7 KRCL 7 STOP", ""),
        ("RCL 2 1 + STO 0 KRCL 0 STOP", ""),
        ("9 STO 4\nagain: KSTO 4 L0 again STOP", ""),
        ("9 STO 0 KRCL 0 STOP ; allow pointer", ""),
        (".reg a1 = 1\n.reg b1 = 1\nSTOP", "a1 and b1 are both R1"),
        (".reg a1 = 1\n.reg b1 = 1 ; allow shared\nSTOP", ""),
        (nested(6), "more than five deep"),
        (nested(5), ""),
        ("top: STOP GSB top STOP", ""),
    ],
)
def test_warnings(source, warning):
    messages = [each.message for each in assemble(source).warnings]
    assert [warning in message for message in messages] == [True] * bool(warning)


def test_the_debugger_shows_what_a_pointer_reaches():
    repl = Repl()
    repl.load(assemble(".reg slot = 0\n.reg last = 8\nNOP KRCL slot KSTO 7 STOP"))
    repl("9 STO 0  3 STO 7")
    assert "KRCL slot (reaches last (R8); slot (R0): 9 → 8)" in repl("step")
    repl("trace on")
    first, second = repl("continue").splitlines()[:2]
    assert first.endswith("reaches last (R8); slot (R0): 9 → 8")
    assert second.endswith("reaches R3")
