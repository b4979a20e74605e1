"""The owner's calculator: nothing keyed in is lost, and the screen keeps a game's secrets."""

import json
import os
import signal
import time
from pathlib import Path

import pytest
from helpers import CALCVM, DATA, Repl, run_process
from terminal import F2, F3, F4, LEFT, PANE, RIGHT, Terminal, started, wait_for_display

from calcvm import read_program
from calcvm.files import bundled
from calcvm.repl.keeper import Keeper

pytestmark = pytest.mark.slow
ADVENTURE = (
    "Find the gold in the cave.\n\nR5= 7317\n00. ИП5\n01. -\n02. С/П\n\nType a room, and С/П."
)


def key_a_program_in(terminal):
    terminal.press("4 x→П 1 F ВП F × П→x 1 + С/П F /−/ В/О")
    terminal.wait_for("R1 4").wait_for("03 50").wait_for("▸00")


def test_a_keyed_program_survives_a_kill_and_runs_from_its_export(cli):
    terminal = started()
    key_a_program_in(terminal)
    terminal.child.kill(signal.SIGKILL)
    terminal = started("--resume").wait_for("as you left it")
    terminal.type("export mine.calc", then="4 steps")
    assert terminal.leave() == 0
    assert cli("run", "mine.calc", "--keys", "7 RS").out.strip() == "53."


def test_it_asks_before_a_keyed_program_goes():
    terminal = started()
    key_a_program_in(terminal)
    terminal.choose("play")
    terminal.wait_for("is in no file").choose("no")
    terminal.wait_for("Nothing is changed").wait_for("03 50").child.sendeof()
    terminal.choose("yes")
    assert (terminal.wait_for_exit(), b"--resume" in terminal.raw) == (0, True)


def test_a_second_ctrl_d_leaves_the_plain_prompt():
    terminal = Terminal("--plain").wait_for("\n>")
    terminal.type("F EE PI RS F CHS", then="[ 0. ")
    terminal.settle()
    terminal.child.sendeof()
    terminal.wait_for("is in no file").settle()
    assert terminal.leave() == 0


def test_a_game_does_not_hide_the_kept_calculator():
    run_process(text="F EE PI RS F CHS")
    run_process("play", "--seed", "1984", text="11223\n66762")
    assert "3.1415926" in run_process("--resume", text="RTN RS").stdout


@pytest.mark.parametrize("name", ["a.calc", "a.m61", "a.txt"])
def test_export_writes_memory_and_registers(repl, name):
    repl("12.5 STO 3", 'set RE = "8.CE00000e+00"', "F EE RCL 3 GTO 00 F CHS", f"export {name}")
    again = Repl()
    again(f"load {name}")
    assert again.calc.program.code == b"\x63\x51\x00"
    assert again.calc.state.registers == repl.calc.state.registers
    assert "Replace it?" in repl(f"export {name}")
    assert "Written" in repl("yes")


def test_a_saved_session_is_a_program(cli):
    run_process("circle", text="5 STO 2\nsave circle.txt")
    assert "[ 12.56637" in run_process("circle.txt", text="2 RTN RS").stdout
    assert ".set R2 = 5" in cli("asm", "circle.txt", "--to", "source").out
    for version in (1, 2, 3):
        assert read_program(DATA / f"session-v{version}.json").code == read_program("logika").code
    Path("circle.txt").write_text(Path("circle.txt").read_text().replace("22 20", "22 21"))
    assert "checksum does not match" in cli("asm", "circle.txt").err


def test_a_published_game_keeps_its_secrets():
    Path("cave.txt").write_text(ADVENTURE, "utf-8")
    terminal = started("cave.txt").wait_for("Find the gold").wait_for("Type a room")
    assert "7317" not in terminal.text
    assert "speed full" in terminal.text and "type speed real" in terminal.text
    terminal.click("speed full", slice(4, 5))
    terminal.wait_until(lambda: "speed real" in terminal.screen.display[4]).child.send(F4)
    terminal.wait_for("R5 7317").child.send("\x0f")
    terminal.wait_until(
        lambda: not "".join(row[PANE] for row in terminal.screen.display[:17]).strip()
    )


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_bundled_program_has_instructions(language):
    repl = Repl(language)
    assert len(repl("programs").split("\n")) > len(bundled())
    for name in bundled():
        repl(f"load {name}")
        assert repl("rules") == repl("about")
        assert ("В/О С/П" if language == "ru" else "RTN RS") in " ".join(repl("about").split())


def test_rules_outside_a_game_are_the_programs():
    assert "Cat and mouse" in run_process("cat", text="rules").stdout


def test_the_stack_stays_still():
    def stack():
        return [row[PANE].split() for row in terminal.screen.display[12:16]]

    terminal = started()
    terminal.type("1 STO 1 STO 2 STO 3 -2.2222222e-22 ENTER 3 ENTER 4", then="[ 4. ")
    terminal.settle()
    assert stack() == [["T", "1"], ["Z", "-2.2222222e-22"], ["Y", "3"], ["X", "4"]]


def test_the_switch_moves_left_and_right():
    terminal = started("--angle", "grad")
    for key, place in [(LEFT, "Р"), (RIGHT, "ГРД"), (F3, "Г"), (F3, "ГРД"), (F3, "Р")]:
        terminal.child.send(key)
        terminal.wait_for(f"▸{place}◂")


@pytest.mark.parametrize("switch", [F2, "\x14"])
def test_keystrokes_in_a_russian_layout(switch):
    terminal = started()
    terminal.child.send(f"{switch}1ю5")
    wait_for_display(terminal, " 1.5")


def test_the_b3_34_has_its_own_face():
    terminal = started("--model", "b3-34").wait_for("Elektronika B3-34")
    assert all(legend in terminal.text for legend in (" ИП ", " П ", "Б3-34", " d "))
    assert not any(legend in terminal.text for legend in ("x→П", "ИНВ", " e ", "61"))


@pytest.mark.parametrize("words", ["", "--plain"])
def test_ctrl_z_suspends(words):
    shell = Terminal(command=["bash", "--norc", "-i"], PS1="$ ", HISTFILE="").wait_for("$ ")
    shell.type(f"{' '.join(CALCVM)} {words}", then="\n>")
    shell.settle()
    shell.child.send("\x1a")
    shell.wait_for("Stopped").type("fg", then="\n>")
    shell.settle()
    shell.type("2 ENTER 3 +", then="[ 5. ")


def test_a_long_game_prints_only_its_last_rows():
    out = run_process("play", "--seed", "1984", text="11223\n" * 100).stdout
    first, *_, last = [each.count("\n") for each in out.split("> ")[12:]]
    assert (first, " 89 " in out.split("> ")[-1]) == (last, True)


def test_stale_drafts_go():
    draft = Path("state/calcvm/games/.calcvm-0123")
    draft.parent.mkdir(parents=True)
    draft.touch()
    os.utime(draft, (time.time() - 60,) * 2)
    Keeper(repl := Repl())
    repl("play", "11111")
    assert [json.loads(path.read_text("utf-8"))["version"] for path in draft.parent.iterdir()] == [
        3
    ]
