"""What a run flashes on the indicator is kept, and working numbers are not taken for flashes."""

import json
from pathlib import Path

import pytest
from helpers import DATA

from calcvm import Calculator, assemble, read_program
from calcvm.asm.keys import parse_keys
from calcvm.squeeze.contract import build_contract
from calcvm.squeeze.intermediate import Flash, text_of
from calcvm.squeeze.lowering import lower_program
from calcvm.squeeze.passes import run_best_pipeline
from calcvm.squeeze.source import write_source

SET_UP = "11111111 STO 8  22222222 STO 9  3 STO 3  2 STO 0  4 RTN RS"
FLASH = DATA / "checks/flash.calc"
LISTING_THAT_FLASHES_ITS_ADDRESS = """
00.1  01.1  02.П7  03.КНОП  04.КНОП  05.ИП1  06.П2  07.ИП2  08.КБП7  09.1
10.2  11.ИП3  12.С/П  13.БП  14.00
"""


def frames_of(program, keys=SET_UP):
    """Return the first nine places of each frame that the program shows before it stops."""
    calc = Calculator()
    calc.load(program)
    calc.line_up(parse_keys(keys, program))
    frames = []
    for _ in calc.work(stride=lambda: 1):
        if calc.state.running:
            frames += [frame[:9] for frame in calc.frames]
    return frames[1:]  # the first is the display at С/П


def lowered(source):
    program = assemble(source)
    return lower_program(program, build_contract(program, [], ["X"]))


def squeezed(source):
    form = run_best_pipeline(lowered(source), use_presets=True)[-1]
    return assemble(write_source(form, assemble(source), drop_model=False))


@pytest.mark.parametrize(
    ("source", "frame"),
    [
        ("RCL 8 RCL 9 RCL 3 STOP", " 11111111"),
        ("RCL 8 ENTER RCL 3 + STOP", " 11111111"),
        ("STO 1 RCL 8 CX RCL 8 CX RCL 1 STOP", " 11111111"),
        ("STO 1 4321 ENTER RCL 1 STOP", " 4321    "),
        ("STO 1 4321 RCL 1 STOP", " 4321    "),
        ("RCL 8 RCL 9 + ENTER CX STOP", " 33333333"),
        ("RCL 8 RCL 9 + NOP STO 1 RCL 1 STOP", "033333333"),
        ("RCL 8 RCL 9 + GTO a\na: RCL 3 STOP", "033333333"),
        ("RCL 8 RCL 9 +\nwait: L0 wait RCL 3 STOP", " 33333333"),
        ("RCL 8 GSB pause RCL 3 STOP\npause: RTN", " 11111111"),
        ("GSB sum RCL 3 STOP\nsum: RCL 8 RCL 9 + RTN", " 33333333"),
        ("GSB a RCL 3 STOP\na: RCL 8 RCL 9 + GSB b RTN\nb: RTN", "033333333"),
        ("GSB a RCL 3 STOP\na: RCL 8 RCL 9 + GTO b\nb: RTN", "033333333"),
        ("GSB sum STO 1 CX GSB sum GTO a\na: RCL 1 STOP\nsum: RCL 8 RCL 9 + RTN", "033333333"),
        ("RCL 8 ABS ABS RCL 3 STOP", "011111111"),
        ("RCL 8 RCL 9 SWAP SWAP RCL 3 STOP", "011111111"),
        ("RCL 8 STO 8 STO 8 RCL 3 STOP", "701111111"),
        ("RCL 8 RCL 8 RCL 8 STOP", " 11111111"),
        ("STO 1 8 STO 7 KRCL 7 RCL 1 STOP", " 11111111"),
        ("RCL 8 ENTER ERROR", " 11111111"),
        ("RCL 8 ENTER RCL 3 STOP GTO 00", " 11111111"),
        ("+ CX STO 4 RCL 4 1 + STO 4 RCL 4 ENTER RCL 3 STOP", " 1       "),
        ("RCL 8 STO 5 STO 6 STO 5 STO 6 CX STOP GTO 00", "701111111"),
        ("RCL 8 STO 5 STO 6 STO 5 STO 6 CX STOP RCL 5 RCL 6 + STOP", "701111111"),
        ("RCL 8 STO 5 CX STO 5 STOP RCL 5 STOP", " 11111111"),
        ("RCL 8 STO 5 SWAP SWAP STO 6 CX STOP", "011111111"),
        ("RCL 8 STO 5 RCL 5 STO 6 RCL 6 CX STOP", " 11111111"),
        ("RCL 8 ABS ABS STO 5 CX STOP", "011111111"),
        ("RCL 8 0 + 1 * STO 5 CX STOP", "701111111"),
        ("RCL 8 STO 5\nwait: RCL 5 STO 6 STO 7 L0 wait CX STOP", "701111111"),
        ("RCL 8 ABS ABS JZ a\na: CX STOP", "011111111"),
        ("RCL 8 ABS ABS JNZ a STO 5\na: CX STOP", "011111111"),
        ("RCL 8 JZ a GTO a\na: CX STOP", "011111111"),
        ("RCL 8 JNZ a GTO b\na: STO 5\nb: CX STOP", "011111111"),
        ("RCL 8 GSB a GSB a CX STOP\na: STO 5 RTN", "701111111"),
        ("CX 1234 STO 5 STO 6 CX STOP", " 1234    "),
        (".array cells = C..D\nCX 12 STO 7 RCL 8 KSTO 7 KSTO 7 CX STOP", " 11111111"),
    ],
)
@pytest.mark.slow
def test_a_flashed_number_shows_for_as_many_frames(source, frame):
    assert frames_of(squeezed(source)).count(frame) >= frames_of(assemble(source)).count(frame) > 0


@pytest.mark.parametrize(
    "source",
    [
        "STO 1 RCL 1 RCL 1 * STOP",
        "ENTER * STOP",
        "x^2 ENTER 3 + STOP",
        "ENTER ENTER 19 / INT 19 * - STOP",
        "STO 1 RCL 1 SIN STO 2 RCL 2 JZ a RCL 1 CHS\na: STOP",
        "RCL 1 ENTER RANDOM STO 1 STOP",
        "STO 1 + STO 2 RCL 1 RCL 2 STOP",
        "GSB a STO 2 GSB a RCL 2 STOP\na: RCL 1 RTN",
        "GSB a 2 * STOP\na: RCL 1 RTN",
        "RCL 1 3 + STO 5 STO 6 RCL 5 STOP",
        "RCL 1 STOP RCL 2 3 + STO 1 GTO 00",
        ".reg answer = 5\nRCL 1 3 + STO answer CX STOP",
        "RCL 1 3 - JZ a RCL 2 STO 4\na: RCL 4 STOP",
        "3 STO 0\na: RCL 0 1 - STO 0 JNZ a RCL 1 STOP",
        "e STO 7 KGTO 7\ne: CX STOP GTO 00",
    ],
)
def test_a_calculation_has_no_flashes(source):
    assert text_of([node for node in lowered(source).nodes if isinstance(node, Flash)]) == ""


@pytest.mark.parametrize("layout", ["source", "table"])
def test_passwords_are_flashed_as_before(cli, layout):
    Path("game.txt").write_text(cli("asm", FLASH, "--to", layout).out, "utf-8")
    cli("squeeze", "game.txt", "--cases", 5, "-o", "short.calc")
    assert frames_of(read_program("short.calc")) == frames_of(read_program(FLASH))


@pytest.mark.parametrize(
    "text",
    [
        "e STO 7 NOP\nKGTO 7\nGTO e\ne: CX STOP GTO 00",
        "e STO 7 STO 5 STO 5 KGTO 7\nGTO e\ne: CX STOP GTO 00",
        "e STO 7 ABS ABS KGTO 7\nGTO e\ne: CX STOP GTO 00",
        "e STO 7 RCL 1 SWAP NOP KGTO 7\nGTO e\ne: CX STOP GTO 00",
        LISTING_THAT_FLASHES_ITS_ADDRESS,
    ],
)
@pytest.mark.slow
def test_a_flashed_address_changes_only_if_that_is_allowed(cli, text):
    Path("game.txt").write_text(text, "utf-8")
    note = cli("squeeze", "game.txt", "--cases", 3, "-o", "short.calc").out
    assert read_program("short.calc").code == read_program("game.txt").code
    assert "--allow pictures" in note

    options = ["--cases", 3, "--allow", "pictures", "--json"]
    report = json.loads(cli("squeeze", "game.txt", *options).out)
    assert report["after"] < report["before"]
    assert "pictures" in [loss["kind"] for loss in report["given_up"]]


def test_passwords_go_if_pictures_are_allowed(cli):
    report = json.loads(cli("squeeze", FLASH, "--cases", 5, "--allow", "pictures", "--json").out)
    assert report["after"] == 2
