"""A program that squeeze leaves alone is blamed by the line, step and instruction at fault."""

import re
from pathlib import Path

import pytest

from calcvm import assemble, read_program
from calcvm.formats.reader import read_text
from calcvm.formats.writers import to_editable_source, to_hex, to_source
from calcvm.squeeze.contract import LeftAloneError, build_contract
from calcvm.squeeze.job import as_source_program
from calcvm.squeeze.lowering import lower_program

PLACE = re.compile(r"line \d+, step \w\w \(.*?\)")


def refusal(as_written, read=("X",)):
    """Return the message with which lowering refuses a program."""
    program = as_source_program(as_written)
    with pytest.raises(LeftAloneError) as caught:
        lower_program(program, build_contract(program, [], list(read)), as_written)
    return str(caught.value)


def listing(cells):
    """Return a listing with a step to a line, under two lines of title: step 00 is on line 3."""
    steps = [f"{step:02}. {cell}" for step, cell in enumerate(cells.split())]
    return read_text("\n".join(["Лунолёт", "", *steps]), "game.txt")


@pytest.mark.parametrize(
    ("cells", "places"),
    [
        ("Сx 1 + С/П В/О", ["line 7, step 04 (RTN)"]),
        ("Сx С/П ПП 04 Fsin В/О", ["line 8, step 05 (RTN)"]),
        ("2 * П7 КБП7 С/П", ["line 6, step 03 (KGTO 7)", "line 5, step 02 (STO 7)"]),
        ("4 П7 Сx КБП7 С/П", ["line 6, step 03 (KGTO 7)", "line 4, step 01 (STO 7)"]),
        ("0 5 П7 ИП7 КБП7 С/П", ["line 7, step 04 (KGTO 7)", "line 6, step 03 (RCL 7)"]),
        ("0 5 П4 Сx КБП4 С/П", ["line 7, step 04 (KGTO 4)", "line 5, step 02 (STO 4)"]),
        ("0 6 П7 ИП2 КП1 КБП7 С/П", ["line 8, step 05 (KGTO 7)", "line 7, step 04 (KSTO 1)"]),
        ("0 7 П7 С/П КБП7 1 1 5 С/П", ["line 7, step 04 (KGTO 7)", "line 6, step 03 (STOP)"]),
        ("1 0 П7 ИП1 ИП2 + + С/П КБП7 1 С/П", ["line 11, step 08 (KGTO 7)", "line 9, step 06 (+)"]),
        ("Fsin Kx=09 С/П", ["line 4, step 01 (KJNZ 9)"]),
        ("Fx=0 03 БП 04 С/П", ["line 3, step 00 (JNZ 03)", "line 5, step 02 (GTO 04)"]),
        ("Fsin Fx=0 B2 С/П", ["line 4, step 01 (JNZ B2)"]),
        ("Fsin Fx=0 50 С/П", ["line 4, step 01 (JNZ 50)"]),
        ("С/П Fsin Fcos", ["line 5, step 02 (COS)"]),
        ("Fsin ПП 00", ["line 4, step 01 (GSB 00)"]),
        ("Fsin 3E С/П", ["line 4, step 01 (.byte 3E)"]),
        ("Fsin Kx=09 С/П В/О", ["line 4, step 01 (KJNZ 9)", "line 6, step 03 (RTN)"]),
    ],
)
def test_a_listing_is_blamed_by_its_own_lines(cells, places):
    assert PLACE.findall(refusal(listing(cells))) == places


def test_a_hex_dump_is_blamed_by_its_own_lines():
    dump = to_hex(assemble("SIN " * 11 + "STOP RTN"))
    assert refusal(read_text(dump)).startswith("line 2, step 12 (RTN): ")


@pytest.mark.parametrize(
    ("source", "places"),
    [
        ("SIN\nSTO 7\nKGTO 7", ["line 3, step 02 (KGTO 7)", "line 2, step 01 (STO 7)"]),
        ("CX\nSTOP\nRTN", ["line 3, step 02 (RTN)"]),
        ("CX\n.at 01\nSTOP\nRTN", ["line 4, step 02 (RTN)"]),
        ("SIN\n.at 01\na\n+ STOP\na: STOP", ["line 3, step 01 (a)", "line 4, step 03 (+)"]),
        ("SIN\na: GSB a", ["line 2, step 01 (GSB a)"]),
        ("STOP\nSIN", ["line 2, step 01 (SIN)"]),
        ("GTO b\na: RTN\nb: GSB a", ["line 3, step 03 (GSB a)"]),
        ("SIN\nJZ 02\nSTOP", ["line 2, step 01 (JZ 02)"]),
        (
            ".set R7 = a\nRCL 7\nKGTO 7\na: STOP",
            ["line 3, step 01 (KGTO 7)", "line 2, step 00 (RCL 7)"],
        ),
        ("SIN\nJZ A6\nSTOP", ["line 2, step 01 (JZ A6)"]),
        (".set R4 = a\nKGTO 4\na: STOP", ["line 2, step 00 (KGTO 4)"]),
        (".array all = 7..9\n.set R7 = a\nKGTO 7\na: STOP", ["line 3, step 00 (KGTO 7)"]),
        (
            "KJZ 7\na STO 7\na: CX STOP",
            ["line 1, step 00 (KJZ 7)", "line 2, step 03 (STO 7)"],
        ),
        (".keep fn\nGSB fn\nb: STOP\nfn: GTO b", ["line 4, step 03 (GTO b)"]),
        (".keep fn\nGSB fn\nfn: SIN RTN", ["line 3, step 02 (SIN)"]),
        (".keep fn\nGSB fn STOP\nfn: SIN\ninside: RTN", ["line 4, step 04 (RTN)"]),
    ],
)
def test_source_is_blamed_by_its_lines(source, places):
    assert PLACE.findall(refusal(assemble(source))) == places


def test_a_stored_address_is_blamed_with_the_instruction_that_uses_it():
    message = refusal(assemble("a STO 7\nRCL 1 RCL 2 +\n* KGTO 7\na: STOP"))
    assert PLACE.findall(message) == ["line 1, step 00 (a)", "line 3, step 06 (*)"]


def test_an_address_in_a_listing_is_quoted_whole():
    message = refusal(listing("0 5 П7 ИП1 КБП7 С/П"), read=["X", "Y"])
    assert message.startswith("line 3, step 00 (05): this address stays on the stack")


def test_source_is_told_where_a_return_with_no_call_goes():
    assert refusal(assemble("CX STOP RTN")).endswith("which goes to step 01")


def test_an_address_register_in_an_array_is_said_to_be_in_it():
    source = ".array all = 7..9\n.set R7 = a\nKGTO 7\na: STOP"
    assert refusal(assemble(source)).endswith("and is in an .array")


def test_an_address_register_that_the_user_reads_is_said_to_be_read():
    message = refusal(assemble(".set R7 = a\nKGTO 7\na: STOP"), read=["R7"])
    assert message.endswith("and is read at a stop")


def test_a_listing_with_a_stop_above_a_subroutine_is_not_left_alone(cli):
    Path("a.txt").write_text("00 Сx\n01 ПП\n02 04\n03 С/П\n04 1\n05 +\n06 В/О", "utf-8")
    assert "Left as it is" not in cli("squeeze", "a.txt").err


def test_the_source_of_a_listing_with_a_stop_above_a_subroutine_is_not_left_alone(cli):
    Path("a.calc").write_text(to_editable_source(listing("Сx ПП 04 С/П 1 + В/О")), "utf-8")
    assert "Left as it is" not in cli("squeeze", "a.calc").err


def test_an_at_line_that_nothing_needs_is_the_cause_itself():
    assert refusal(assemble("SIN\n.at 01\nSTOP")).startswith("line 2: .at fixes an address")


def test_a_label_after_the_last_step_is_named():
    assert refusal(assemble("SIN STOP\nend:")).startswith("line 2: end is after the last step")


def test_too_many_chains_of_calls_are_blamed_on_a_call():
    routines = [f"r{level}: {f'GSB r{level + 1} ' * 8} RTN" for level in range(1, 5)]
    source = "\n".join(["GSB r1 STOP", *routines, "r5: SIN RTN"])
    assert re.match(r"line \d, step \d\d \(GSB r\d\): .* too many", refusal(assemble(source)))


def test_disassembled_source_is_blamed_on_the_jump_and_not_on_its_at_line():
    source = to_source(listing("2 * П7 КБП7 С/П"))
    assert refusal(assemble(source)).startswith("line 4, step 03 (KGTO 7): ")


def test_a_cause_in_an_included_file_is_named_with_the_file(tmp_path):
    Path(tmp_path, "loop.inc").write_text("STOP\nRTN")
    Path(tmp_path, "main.calc").write_text('CX\n.include "loop.inc"')
    message = refusal(read_program(tmp_path / "main.calc"))
    assert message.startswith("line 2 of loop.inc, step 02 (RTN): ")


def test_many_causes_are_counted():
    message = refusal(listing("Kx=07 Kx=08 Kx=09 Kx=0A Kx=0B С/П"))
    assert message.endswith("\nand 2 other causes, at the .at lines")


def test_the_command_names_the_line_of_the_listing(cli):
    Path("game.txt").write_text("Счёт\n\n00. Сx\n01. 1\n02. +\n03. С/П\n04. В/О", "utf-8")
    assert "must not move:\n  line 7, step 04 (RTN): " in cli("squeeze", "game.txt").err


def test_a_press_line_that_relies_on_a_step_number_is_named(cli):
    Path("a.calc").write_text('NOP STOP\n.test "t"\n.press GTO 01 RS\n.expect X = 0')
    assert "must not move:\n  line 3: the keys go to step 01" in cli("squeeze", "a.calc").err


def test_a_rewrite_that_makes_too_many_calls_to_follow_ends_in_a_note(cli, monkeypatch):
    repeated = "RCL 1 + RCL 2 - RCL 3 + STO 4"
    source = f"GSB a GSB a GSB a STOP\na: {repeated} RCL 5 {repeated} RCL 6 RTN"
    Path("calls.calc").write_text(source)
    points_of_the_original = 4 + 3 * 17
    monkeypatch.setattr("calcvm.squeeze.values.MAX_POINTS", points_of_the_original)
    run = cli("squeeze", "calls.calc", "--cases", "2")
    assert run.status == 0
    assert "its calls are too many to follow" in run.err
    assert assemble(run.out).code == assemble(source).code
