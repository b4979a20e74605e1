"""The warning that a program's first digits will run on from the number that the user typed."""

import random

import pytest
from helpers import DATA, ROOT

from calcvm import Calculator, assemble
from calcvm.formats.reader import read_text

STACK_MOVES = ["ENTER", "SWAP", "ROLL", "LASTX", "CX", "CHS", "RCL E", "PI", "NOP", "ENTER 4"]
# Each stores its result, so that any use of the user's number shows afterwards.
USES = ["STO {}", "+ STO {}", "ATAN STO {}"]


def merge_lines(source):
    warnings = assemble(source).warnings
    return [warning.line for warning in warnings if "typed just before" in warning.message]


def results(source, keys):
    calc = Calculator()
    calc.load(assemble(source))
    calc.press(keys)
    return [calc[name] for name in ("X", *(f"R{register}" for register in range(10)))]


def test_the_digits_do_run_together():
    assert results("2 * STOP", "7 RTN RS")[0] == 0
    assert results("2 STOP", "7 RTN RS")[0] == 72
    assert results("ERROR NOP 2 STOP", "RTN RS 7 RS")[0] == 72


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("2 * STOP", 1),
        ("2 × С/П", 1),
        (".5 + STOP", 1),
        ("-1 * STOP", 1),
        ("1e3 / STOP", 1),
        (".const rate = 12\nrate * STOP", 2),
        ("0 STO 1 SWAP STO 2 STOP", 1),
        ("5 STO 0 ROLL JZ 00 STOP", 1),
        ("3 x^y STOP", 1),
        ("1 RCL 2 + * STOP", 1),
        ("2 GSB times STOP\ntimes: * RTN", 1),
        ("2 GSB keep * STOP\nkeep: STO 1 RTN", 1),
        ("to STO 7 KGTO 7\nto: SWAP SIN STOP", 1),
        ("STO 1 STOP\n10 * STOP", 2),
        ("top: RCL 1 STOP\n1 - JZ top STOP", 2),
        ("STO 0 STOP\nagain: 2 * L0 again STOP", 2),
        ("GSB ask STOP\nask: STOP\n2 / RTN", 3),
        ("top: SIN STOP GTO top\nhalf: 2 / STOP", 2),
        ("GSB ask + STOP\nask: STOP 2 RTN", 2),
        ("GSB ask STOP GSB outer * STOP\nouter: GSB ask RTN\nask: STOP 2 RTN", 3),
        (".set R7 = ask\nKGSB 7 + STOP\nask: STOP 2 RTN", 3),
        ("2 * 3 4 + STOP", 1),
        ("2 * RANDOM STOP", 1),
        ("6 RANDOM * + STOP", 1),
        ("SIN STOP GTO 00\nhalf: 2 / STOP\nunused: SIN RTN", 2),
        ("CX GTO again\nask: STOP\nagain: 2 * GTO ask", 3),
        ("ERROR NOP\n2 * STOP", 2),
        ("JNEG bad SQRT STOP GTO 00\nbad: ERROR NOP\n2 * STOP", 3),
        ("JNEG bad GTO ask\nbad: ERROR\nask: STOP\n2 * STOP", 4),
        ("CX GTO again\nbad: ERROR NOP\nagain: 2 * JNEG bad STOP", 3),
    ],
)
def test_a_number_that_spoils_the_users_is_warned_and_can_be_allowed(source, line):
    assert merge_lines(source) == [line]
    lines = source.split("\n")
    lines[line - 1] += " ; allow merge"
    assert merge_lines("\n".join(lines)) == []


@pytest.mark.parametrize(
    "source",
    [
        ".reg total = 1\n0 STO total STOP",
        "ENTER 2 * STOP",
        "STO 1 2 * STOP",
        "CHS 2 STOP",
        "2 ENTER 3 + STOP",
        "1 RCL 1 + STO 1 STOP",
        "0 STO 1 STOP + STOP",
        "5 STO 0 CX\nagain: RCL 0 + L0 again STOP",
        "6 RANDOM STOP",
        "1 RCL 1 RCL 2 RCL 3 + + + STOP",
        "STOP GTO on\non: 2 * STOP",
        "RCL 1\nhalf: 2 / STOP",
        "GSB twice STOP\ntwice: 2 * RTN",
        ".set R7 = twice\nKGSB 7 STOP\ntwice: 2 * RTN",
        "JNEG minus SQRT STOP\nminus: 2 * STOP",
        "1 GSB keep RCL 1 GSB keep + STOP\nkeep: STO 2 RTN",
        "SIN STOP 77 STOP",
        "2 3 + STOP",
        "0 STO 1 RANDOM RANDOM + STOP",
        "6 RANDOM * INT STOP",
        "RCL 1 STOP\nunused: 2 * RTN",
        "GSB ask STO 1 GSB sum + STOP\nask: STOP 2 RTN\nsum: RCL 2 RCL 3 RCL 4 RTN",
        "RCL 1 JZ other\nend: STOP\nother: 2 * GTO end",
        "GSB twice\nend: STOP\ntwice: 2 * JZ end RTN",
        "ERROR NOP ENTER 2 * STOP",
        "ERROR NOP 0 STO 1 STOP",
        "JNEG minus ERROR NOP\nminus: 2 * STOP",
        "CX GTO on\nbad: ERROR\non: SIN 2 * JNEG bad STOP",
    ],
)
def test_a_number_that_spoils_nothing_in_use_is_not_warned(source):
    assert merge_lines(source) == []


def test_a_merge_in_an_included_file_does_not_hide_one_in_the_main_file(tmp_path):
    (tmp_path / "more.inc").write_text("CX 3 4 + STOP")
    program = assemble('2 * STOP\n.include "more.inc"', str(tmp_path / "main.calc"))
    assert sum("typed just before" in warning.message for warning in program.warnings) == 1


def test_the_hint_cures_it():
    (warning,) = assemble("2 * STOP").warnings
    assert warning.hint.startswith("put ENTER before it")
    assert results("ENTER 2 * STOP", "7 RTN RS")[0] == 14


def test_the_warning_comes_just_when_the_machine_would_use_the_users_number():
    rng = random.Random(1)
    verdicts = []
    for _ in range(200):
        steps = [rng.choice(STACK_MOVES * 2 + USES).format(n) for n in range(rng.randint(0, 8))]
        source = f"2 {' '.join(steps)} STOP"
        # NOP ends the typing, so these show what the program does with an unspoilt number.
        is_used = results(source, "7 NOP RTN RS") != results(source, "9 NOP RTN RS")
        assert bool(merge_lines(source)) == is_used, source
        verdicts.append(is_used)
    assert 25 < sum(verdicts) < 175


def test_no_sample_program_is_warned():
    folders = [ROOT / "programs", DATA / "checks", DATA / "dialogues", DATA / "squeeze"]
    paths = [path for folder in folders for path in folder.glob("*.calc")]
    programs = [read_text(path.read_text(), str(path), any_length=True) for path in paths]
    messages = [str(warning) for program in programs for warning in program.warnings]
    assert len(programs) > 25
    assert [message for message in messages if "merge" in message] == []
