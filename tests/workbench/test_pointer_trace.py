"""The debugger shows, by the source's register names, where a counting pointer goes."""

from helpers import Repl

from calcvm import assemble


def test_the_debugger_shows_what_a_pointer_reaches():
    repl = Repl()
    repl.load(assemble(".reg slot = 0\n.reg last = 8\nNOP KRCL slot KSTO 7 STOP"))
    repl("9 STO 0  3 STO 7")
    assert "KRCL slot (reaches last (R8); slot (R0): 9 → 8)" in repl("step")
    repl("trace on")
    first, second = repl("continue").splitlines()[:2]
    assert first.endswith("reaches last (R8); slot (R0): 9 → 8")
    assert second.endswith("reaches R3")
