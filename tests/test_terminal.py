"""The program as a process: through pipes, and in a pseudo-terminal of 80 by 24."""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pexpect
import pyte
import pytest
from calcvm.terminal.commands import COMMANDS
from calcvm.terminal.panel import panel, seven_segments
from helpers import CALCVM, SAMPLES, Repl, run_process


class Terminal:
    def __init__(self, *words, **variables):
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        environment |= {"TERM": "xterm-256color", **variables}
        self.child = pexpect.spawn(
            CALCVM[0], [*CALCVM[1:], *words], env=environment, dimensions=(24, 80)
        )
        self.screen.write_process_input = self.child.send  # answers "where is the cursor?"

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def wait_for(self, text, prompt=True):
        deadline = time.monotonic() + 60
        while text not in self.text or (prompt and not self.is_prompting()):
            assert time.monotonic() < deadline, self.text
            try:
                self.stream.feed(self.child.read_nonblocking(65536, 0.1))
            except pexpect.TIMEOUT:
                continue

    def is_prompting(self):
        return self.screen.display[self.screen.cursor.y].strip() == ">" and "RAD" in self.text

    def type(self, line, then):
        self.child.send(line + "\r")
        self.wait_for(then)

    def colours(self):
        return {char.bg for row in self.screen.buffer.values() for char in row.values()}

    def leave(self):
        self.child.sendeof()
        self.child.expect(pexpect.EOF)
        return self.child.wait()


@pytest.mark.parametrize("variables", [{}, {"NO_COLOR": "1"}])
def test_a_whole_game(variables):
    terminal = Terminal("play", "--secret", "12345", **variables)
    terminal.wait_for("Type a guess")
    terminal.type("1 1 2 2 3", then="● ○ ○ · ·")
    assert all(row.rstrip() in terminal.text for row in seven_segments(" 1.2"))
    assert (terminal.colours() == {"default"}) == bool(variables)
    terminal.type("12349", then="only the digits 1-8")
    terminal.type("12345", then="You broke the code! Guesses: 2.")
    assert terminal.leave() == 0


def test_ctrl_c_pauses_between_two_instructions():
    Path("count.calc").write_text("CX STO 1 STO 2\ntop: RCL 1 1 + STO 1 STO 2 GTO top")
    terminal = Terminal("count.calc")
    terminal.wait_for("Loaded")
    terminal.type("trace on", then="Trace is on")
    terminal.child.send("RS\r")
    terminal.wait_for("GTO top", prompt=False)
    terminal.child.sendintr()
    terminal.wait_for("Interrupted")
    terminal.type("break top", then="Breakpoint 1: top")
    terminal.type("continue", then="Breakpoint 1 (top)")
    terminal.type("RCL 1 RCL 2 - 77 +", then="[ 77. ")
    assert terminal.leave() == 0


def test_a_secret_stays_off_the_screen_and_out_of_the_history():
    terminal = Terminal("play", "--match", "friend")
    terminal.wait_for("type your secret")
    terminal.type("87654", then="••••• RTN RS")
    terminal.type("11223", then="· · · · ·")
    assert "87654" not in terminal.text
    assert terminal.leave() == 0
    history = Path("state/calcvm/history").read_text()
    assert "11223" in history
    assert "87654" not in history


def test_paste_completion_and_history():
    terminal = Terminal()
    terminal.wait_for("MK-61")
    listing = (SAMPLES / "digit-sum.bare-rows.txt").read_text("utf-8")
    terminal.type(f"\x1b[200~{listing}\x1b[201~", then="23 steps")
    terminal.type("1984 RTN RS", then="[ 22. ")
    terminal.type("\x1b[A 100 +", then="[ 122. ")
    terminal.child.send("regis\t")
    terminal.wait_for("> registers", prompt=False)
    terminal.type("", then="RA = 22")
    assert terminal.leave() == 0


def test_a_game_through_a_pipe():
    result = run_process("play", "--secret", "12345", "--lang", "ru", text="11223\r\n12345")
    assert (result.returncode, result.stderr) == (0, "")
    assert "> 12345\nклавиши  12345 RS" in result.stdout
    assert "Ходов: 2" in result.stdout
    assert "\x1b" not in result.stdout


def test_run_reads_standard_input():
    result = run_process("run", "-", "--keys", "30 RS", "--angle", "deg", "--json", text="SIN STOP")
    assert json.loads(result.stdout)["display"] == " 5.0000002-01"


def test_a_run_that_does_not_stop_exits_1(cli):
    Path("spin.calc").write_text("top: GTO top")
    status, _, err = cli("run", "spin.calc", "--max-steps", 10)
    assert status == 1
    assert "did not stop within 10 instructions; it is at step 00 (top, spin.calc:1)" in err


def test_debug_pauses_before_the_last_run():
    out = run_process("logika", "--debug", "12345 RTN RS 12354 RS", text="continue").stdout
    assert "Next, step 12 (guess" in out
    assert out.endswith("[ 3.2         ]\n")


def test_a_table_survives_a_windows_1251_stream(cli):
    words = [*CALCVM, "asm", SAMPLES / "tour.grid.txt", "--to", "table"]
    Path("table").write_bytes(
        subprocess.check_output(words, env=os.environ | {"PYTHONIOENCODING": "cp1251"})
    )
    assert cli("asm", "table").out == cli("asm", SAMPLES / "tour.grid.txt").out


@pytest.mark.parametrize("words", [["run", "circle"], ["--help"]])
def test_small_commands_import_little(words):
    command = [sys.executable, "-X", "importtime", "-m", "calcvm", *words]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "calcvm.machine" in imported
    assert "prompt_toolkit" not in imported
    assert "numpy" not in imported


def test_random_lines_raise_nothing_and_print_no_escapes():
    chance, repl = random.Random(4), Repl()
    repl.calc.max_steps = 300
    names = [name for name, command in COMMANDS.items() if command.name not in ("speed", "paste")]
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
    for _ in range(2500):
        line = chance.choice(
            [f"{chance.choice(names)} {chance.choice(arguments)}", chance.choice(others)]
        )
        assert "\x1b" not in repl(line), line
        assert all(sum(len(text) for _, text in row) <= 80 for row in panel(repl)), line
