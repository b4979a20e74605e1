"""Commands and keys at random, typed at the prompt."""

import random

import pytest
from helpers import Repl

from calcvm.repl.commands import COMMANDS
from calcvm.repl.screen.codeview import CodeView
from calcvm.repl.screen.debugpane import debugger_pane_rows


@pytest.mark.slow
def test_random_lines_raise_nothing_and_print_no_escapes():
    rng = random.Random(4)
    repl = Repl()
    repl.calc.max_steps = 300
    names = [name for each in COMMANDS for name in each.names if name not in ("speed", "paste")]
    arguments = [
        "",
        "",
        "",
        "",
        "1",
        "2 1.0",
        "line 3",
        "if X > 1",
        "x",
        "dice",
        "breaker",
        "friend",
    ]
    arguments += ["calculator", "mastermind", "\x1b[2J", "²", "\0", "next+2", "s"]
    others = [
        "11223",
        "1234",
        "1.1",
        "0.0",
        "5.0",
        "RS",
        "RTN",
        "F EE",
        "F CHS",
        "STO",
        "3 STO 8",
        "GSB",
    ]
    for _ in range(1200):
        command = f"{rng.choice(names)} {rng.choice(arguments)}"
        line = rng.choice([command, rng.choice(others)])
        assert "\x1b" not in repl(line), line
        assert all(
            piece[1].isprintable()
            for row in debugger_pane_rows(CodeView(repl, repl), 70, 16)
            for piece in row
        ), line
