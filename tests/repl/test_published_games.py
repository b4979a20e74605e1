"""What the player of a published game is told and shown: empty registers, signals, pictures."""

from pathlib import Path

import pytest
from helpers import DATA

from calcvm import Calculator, assemble
from calcvm.repl.screen.face import BRIGHT, SMALL_FACE, indicator_rows
from calcvm.repl.screen.pictures import PictureWatcher
from calcvm.workbench.unset import empty_registers_read_first

FERRY = str(DATA / "pages/ferry.txt")


@pytest.mark.parametrize(
    ("source", "registers"),
    [
        ("RCL 1 RCL 2 * STOP", [1, 2]),
        ("STO 1 RCL 1 STOP", []),
        ("RCL 1 + STO 1 STOP", [1]),
        (".set R1 = 0\nRCL 1 STOP", []),
        ("top: L2 top KRCL 7 STOP", [2, 7]),
        ("JZ use  STO 1\nuse: RCL 1 STOP", [1]),
        ("GSB init  RCL 1 STOP\ninit: STO 1 RTN", []),
        ("GSB sub  RCL 1 STO 1 GSB sub STOP\nsub: RTN", [1]),
        ("GSB sub  STO 1 GSB sub RCL 1 STOP\nsub: RTN", []),
        ("5 STO 0 CX\nclear: KSTO 0 L0 clear RCL 2 RCL 6 STOP", [6]),
        (".set R7 = far\nKGTO 7\nSTO 3\nfar: RCL 3 STO 3 STOP", [3]),
        ("STO 7 KGTO 7 RCL 4 STOP", [4]),
    ],
)
def test_the_registers_that_are_read_before_they_are_written(source, registers):
    calc = Calculator()
    calc.load(assemble(source))
    assert empty_registers_read_first(calc.program, calc.state) == registers


def test_loading_names_only_those_that_are_empty(repl):
    assert "written: R1, R2, R3, R4." in repl(f"load {FERRY}")
    assert "written: R1, R4." in repl("1 STO 2 STO 3", "reload")
    assert "written: R3." in repl("reset", f"load {FERRY}", "setup", "no")


@pytest.mark.parametrize("name", ["logika", "logika-fast", "bulls-cows", "breaker", "lander"])
def test_a_game_that_prepares_its_registers_gets_no_such_line(repl, name):
    assert "Empty" not in repl(f"load {name}")


def test_an_error_is_the_games_signal_and_its_cause_is_one_command_away(repl):
    repl(f"load {FERRY}", "setup", "5")
    said = repl("RTN RS")
    assert "ЕГГОГ is a signal of the game" in said
    assert "паром у причала" in said
    assert "opcode 27" not in said
    assert "opcode 27, which always shows an error, at step 18" in repl("registers")


def test_the_second_overflow_may_be_a_signal_too(repl):
    Path("far.txt").write_text("Travel far.\n\n00 Fx2\n01 Fx2\n02 С/П", "utf-8")
    assert "3ГГ0Г may be a signal" in repl("load far.txt", "1e55 RTN RS")


def test_an_error_from_the_keyboard_or_in_the_debugger_is_no_signal(repl):
    repl(f"load {FERRY}", "setup", "5")
    assert "division by 0" in repl("1 ENTER 0 /")
    assert "opcode 27" in repl("break 18", "RTN RS", "continue")


def pictures_held_by(source):
    """Return the pictures that a program holds, in order."""
    calc = Calculator()
    calc.load(assemble(f".set R1 = 1818\n.set R2 = 18\n{source} STOP"))
    watcher = PictureWatcher(calc)
    calc.observers.append(watcher)
    calc.go_on()
    pictures = [watcher.picture for _ in calc.work(stride=lambda: 1)]
    return list(dict.fromkeys(filter(None, pictures)))


@pytest.mark.parametrize(
    ("source", "pictures"),
    [
        ("RCL 1 NOP RCL 2 ENTER ENTER", ["1818", "18"]),
        ("RCL 1 RCL 2 + NOP NOP RCL 2 -", ["1836"]),
        ("RCL 1 SIN", ["1818"]),
        ("RCL 1 RCL 2 SWAP SWAP SWAP SWAP SWAP SWAP SWAP SWAP", ["18", "1818"]),
        ("RCL 1 ENTER * 100 + STO 3 RCL 2 RCL 2 - JZ on\non: 2 10^x", []),
    ],
)
def test_which_pictures_are_held(source, pictures):
    assert pictures_held_by(source) == pictures


def test_only_a_held_picture_is_bright_and_it_stays_in_view(open_screen):
    screen = open_screen(FERRY, "--real-speed")
    screen.type("setup", then="type the number")
    screen.type("2", then="R3 = 2")
    controls = screen.full_screen.controls
    calc = controls.session.calc
    bright_frames = set()

    def note_frame_and_see_if_done():
        top_row = indicator_rows(controls, SMALL_FACE)[0]
        if calc.state.running and any(text for style, text in top_row if style == BRIGHT):
            bright_frames.add(calc.indicator[1:9])
        return "[ 3. " in screen.text

    screen.send("RTN RS\r")
    screen.wait_until(note_frame_and_see_if_done)
    assert bright_frames == {"11111811", "11111181"}
    screen.wait_for("[11111181]")
