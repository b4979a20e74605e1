"""Reading short texts and bad files: the bytes, the warnings and the errors."""

from pathlib import Path

import pytest

from calcvm.formats.reader import read_text


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (" 000 1\n 001 2\n 002 +\n 003 В↑\n 004 3", "01 02 10 0E 03"),
        ("0 П1\n1 7\n2 С/П", "41 07 50"),
        ("00.П1  02.С/П\n01.,", "41 0A 50"),
        ("00.1 01.. 02.5", "01 0A 05"),
        ("00 П7 47\n01 БП 51\n02 00 00", "47 51 00"),
        ("00 | 01 00 | 10 | ten\n02 | 57 21 | F x≠0 21 |\n04 | 31 | К |x| | abs", "01 00 57 21 31"),
        ("   0 1 2 3 4 5 6 7 8 9\n00 П1 С/П", "41 50"),
        ("2 игрока ходят по очереди\n00 П1\n01 С/П\n21 очко выигрывает", "41 50"),
        ("00 47\n01 0D\n02 50", "47 0D 50"),
        ("1. В/О С/П\n00 П1\n01 С/П\n\n1. В/О С/П\nДанные:\n100 П4\n5 П2", "41 50"),
        ("1 + БП\n00 С/П", "01 10 51 00 50"),
        ("10 /\n5 +", "01 00 13 05 10"),
        ("0.5 *", "00 0A 05 12"),
        ("2,5 П1 3,5 П2 , ,", "02 0A 05 41 03 0A 05 42 0A 0A"),
    ],
)
def test_short_texts_in_various_layouts(text, code):
    assert read_text(text).code == bytes.fromhex(code)


@pytest.mark.parametrize(
    "text",
    [
        "П1;КИП5;С/П",
        "П1,КИП5,С/П",
        "Key,Step\nП1,00\nКИП5,01\nС/П,02",
        "| Key | Code | Step |\n|-|-|-|\n| П1 | 41 | 0 |\n| КИП5 | D5 | 1 |\n| С/П | 50 | 2 |",
        '"00"\t"П1"\n"01"\t"КИП5"\n"02"\t"С/П"',
        '"41";"D5";"50"',
        "| П1 | КИП5 | С/П |",
        "41\tП1\nD5\tКИП5\n50\tС/П",
        "00;П1;01;КИП5;02;С/П",
        "00│**П1**\n01│**КИП5**\n02│**С/П**",
        "00. П1 - запомнить\n01. КИП5 — вызвать число\n02. С/П - стоп",
        "00 | | П1 | keep it\n01 | К | ИП5 | fetch it\n02 | | С/П | the end",
    ],
)
def test_one_program_in_various_tables(text):
    program = read_text(text)
    assert program.code.hex(" ") == "41 d5 50"
    assert program.warnings == []


def test_a_setup_listing_runs_first(calculator):
    text = "# Setup Listing\n00|04 02|42\n02|49|П9\n03|50|С/П\n# Main Listing\n00|69|ИП9\n01|50|С/П"
    calculator.load(read_text(text))
    assert calculator["R9"] == 42
    assert calculator.as_dict()["memory"] == "69 50"


@pytest.mark.parametrize(
    ("text", "code", "warning"),
    [
        ("00 Fx>0\n01 00", "59 00", "read as x≥0"),
        ("00 КИП↑", "DE", "B3-34"),
        ("00 КП↑", "BE", "B3-34"),
        ("Title\nС/П", "50", "taken for a title"),
        ("00 П1\n01 П2\nС/П", "41 42", "outside the numbered steps"),
        ("hin 0 01\nhin 2 50", "01 00 50", "nothing is written at step 01"),
        ("hin 0 50\ntrap 05 print", "50", "'trap'"),
    ],
)
def test_a_doubtful_reading_gets_a_warning(text, code, warning):
    program = read_text(text)
    assert program.code == bytes.fromhex(code)
    assert warning in str(program.warnings[0])


@pytest.mark.parametrize(
    "text", ["П1; П2 С/П", "00 П1; П2\n01 С/П", "00 | П1 | П2\n01 | + |\n02 | С/П |"]
)
def test_skipped_code_is_named(text):
    assert "'П2" in read_text(text).warnings[0].message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"; only a comment\n", "is empty"),
        (bytes(range(256)), "binary"),
        (bytes(64), "binary"),
        (b"\xac\xed\x00\x05sr", "Android"),
        (b".CHARSET 1251\n.ORG 0\n.TEXT hello", ":3:1: error: unknown directive"),
        (b"00 1\n01 +\n03 STOP", ":3:1: error: step 02 is missing"),
        (b"01 1\n02 +", ":1:1: error: step 00 is missing"),
        (b"00 1\n01 +\n01 STOP", ":3:4: error: step 01 is repeated"),
        (b"00 1\n01 WHAT\n02 STOP", ":2:4: error: unknown instruction 'WHAT'"),
        (b"00 WHAT\n01 +\n02 STOP", ":1:4: error: unknown instruction 'WHAT'"),
        (b"00 1\n01 +\n02 WHAT", ":3:4: error: unknown instruction 'WHAT'"),
        (b"00 1\n01\n02 +", ":2:1: error: expected a step number and a cell"),
        (b"loop: SINN\nSTOP", ":1:7: error: unknown instruction 'SINN'"),
        (b"SINN\nSTOP", ":1:1: error: unknown instruction 'SINN'"),
        (b"00 1\n+\n01 STOP", ":2:1: error: expected a step number and a cell"),
        (b"00 GTO\n01 away", ":2:4: error: 'away' is not an address"),
        (b"00 | 41 | STO 2", "is 42, but the opcode column says 41"),
        (b"00: 01 02\n04: 50", ":2:1: error: steps 02-03 are missing"),
        (b"01 02 03 04 05 06 07 5G 09", "'5G' is not a byte"),
        (b"hin 0 0", "cannot read this 'hin'"),
        (b"open game.m61", "'open'"),
        (b"hin 0 5100\nrun\nhin 0 50", ":2:1: error: the set-up program does not stop"),
        (b"".join(b"%02d +\n" % n for n in range(106)), ":106:5: error: the program has 106 steps"),
        (b"54 " * 106, "106 steps, 1 too many"),
        (b" " * 1_000_001, "the limit is 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.slow
def test_a_bad_file_is_refused_and_leaves_the_calculator_as_it_was(cli, repl, content, message):
    Path("bad").write_bytes(content)
    status, out, err = cli("run", "bad")
    assert status == 2
    assert out == ""
    assert message in err
    repl("load circle", "7 STO 1 F")
    before = repl.calc.state.copy()
    assert message in repl("load bad")
    assert repl.calc.state == before


def test_a_folder_is_refused(cli):
    status, out, err = cli("asm", ".")
    assert status == 2
    assert out == ""
    assert err == "calcvm: . is a folder, not a file\n"


def test_a_missing_file_gets_a_suggestion(cli):
    assert cli("asm", "logica").err.endswith("did you mean logika?\n")


def test_a_listing_typed_line_by_line_is_not_pressed(repl):
    repl("00. Fx²", "01. С/П", "RTN 12 RS")
    assert repl.calc["X"] == 144


@pytest.mark.parametrize(
    ("answer", "steps", "r1"), [("keys", 23, 5), ("load", 4, 0), ("no", 23, 0)]
)
def test_pasted_keys_do_not_replace_the_program_unasked(repl, answer, steps, r1):
    assert "in place of the program?" in repl("load digit-sum", "5 П1\n7 П2")
    repl(answer)
    assert len(repl.calc.program.code) == steps
    assert repl.calc["R1"] == r1
