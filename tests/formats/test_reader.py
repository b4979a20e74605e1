import contextlib
import random
import unicodedata
from pathlib import Path

import pytest
from helpers import DATA, SAMPLES, Repl, memories
from hypothesis import given, settings
from hypothesis import strategies as st

from calcvm import CalcError, Calculator, SourceError, read_program
from calcvm.files import read_file
from calcvm.formats.reader import read_text
from calcvm.formats.writers import WRITERS
from calcvm.machine.opcodes import TAKES_ADDRESS


def table(name):
    return [
        row.split("\t") for row in (DATA / "listings" / name).read_text("utf-8").splitlines()[1:]
    ]


EXPECTED = {name: bytes.fromhex(code) for name, code in table("expected.tsv")}
VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "windows-1251": lambda text: text.encode("cp1251", "xmlcharrefreplace"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "upper": lambda text: text.upper().encode(),
    "lower": lambda text: text.lower().encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").replace("\t", "\xa0").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "title": lambda text: f"Сумма цифр\nMy program\n\n{text}".encode(),
    "title with numbers": lambda text: (
        f"Lunar lander 2\nАвтор: Техника молодёжи, 1985\n{text}".encode()
    ),
}


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.slow
def test_samples_however_they_are_saved(name):
    assert read_program(SAMPLES / name).code == EXPECTED[name]
    text = read_file(SAMPLES / name).replace("\r\n", "\n")
    for variant, saved in VARIANTS.items():
        Path("listing").write_bytes(saved(text))
        assert read_program("listing").code == EXPECTED[name], variant


@pytest.mark.parametrize("name", EXPECTED)
def test_samples_in_the_repl(name):
    text = read_file(SAMPLES / name)
    for lines in ([f"load {SAMPLES / name}"], [text], ["paste", *text.splitlines(), "end"]):
        repl = Repl()
        repl(*lines)
        assert bytes(repl.calc.state.memory) == EXPECTED[name].ljust(105, b"\0")


def test_a_listing_typed_line_by_line_is_not_pressed(repl):
    repl("00. Fx²", "01. С/П", "RTN 12 RS")
    assert repl.calc["X"] == 144


@pytest.mark.parametrize("case", [str, pytest.param(str.swapcase, marks=pytest.mark.slow)])
def test_every_spelling_in_a_file_and_in_the_repl(case):
    rows = table("spellings.tsv")
    assert len(rows) == 432
    for opcode, spelling, _ in rows:
        registers = {"0": 0, "9": 9, "a": 10, "В": 11, "с": 12, "Д": 13, "E": 14}
        for register, index in registers.items() if "{r}" in spelling else [("", 0)]:
            op, text = int(opcode, 16) + index, case(spelling.replace("{r}", register))
            code = bytes([op, 7] if TAKES_ADDRESS[op] else [op])
            text += " 07" * TAKES_ADDRESS[op]
            assert read_text(text).code == code, text
            assert read_text(f"00\tНОП\n01\t{text}").code[1:] == code, text
            repl = Repl()
            repl("F EE", text)
            assert bytes(repl.calc.state.memory[: repl.calc.state.pc]) == code, text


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
def test_other_layouts(text, code):
    assert read_text(text).code == bytes.fromhex(code)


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
def test_warnings(text, code, warning):
    program = read_text(text)
    assert program.code == bytes.fromhex(code)
    assert warning in str(program.warnings[0])


def test_a_script_sets_its_registers(calculator):
    calculator.load(read_program(SAMPLES / "digit-sum.script.m61"))
    assert (calculator["R9"], calculator["R8"], calculator.state.pc) == (42, 2.5, 0)


def test_script_commands_survive_conversion():
    script = "R1= -1.5e-3\nhin 0 6150\nrun\ncmd 3A\ncmd 42\nkbd 04\nhin 0 0750\nrun"
    for text in (script, WRITERS["m61"](read_text(script))):
        calc = Calculator()
        calc.load(read_text(text))
        assert calc.as_dict()["state"]["R2"] == "8.AFFFFFFe+00"
        assert calc.as_dict()["state"]["R1"] == "-1.5000000e-03"
        assert (calc.angle, calc.as_dict()["memory"], calc["X"]) == ("deg", "07 50", None)


def test_a_setup_listing_runs_first(calculator):
    text = "# Setup Listing\n00|04 02|42\n02|49|П9\n03|50|С/П\n# Main Listing\n00|69|ИП9\n01|50|С/П"
    calculator.load(read_text(text))
    assert (calculator["R9"], calculator.as_dict()["memory"]) == (42, "69 50")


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
def test_bad_files(cli, repl, content, message):
    Path("bad").write_bytes(content)
    status, out, err = cli("run", "bad")
    assert (status, out) == (2, "")
    assert message in err
    repl("load circle", "7 STO 1 F")
    before = repl.calc.state.copy()
    assert message in repl("load bad")
    assert repl.calc.state == before


def test_a_folder_and_a_missing_file(cli):
    assert cli("asm", ".") == (2, "", "calcvm: . is a folder, not a file\n")
    assert cli("asm", "logica").err.endswith("did you mean logika?\n")


@pytest.mark.parametrize("form", ["hex", "source", "table", "m61"])
@settings(max_examples=12)
@given(code=memories | st.binary(min_size=105, max_size=105) | st.binary(min_size=2, max_size=9))
def test_any_bytes_come_back(form, code):
    text = WRITERS[form](read_text(code.hex(" ")))
    assert read_text(text).code == code
    commented = "; a remark: 00 STOP\n" + text.replace("\n", "  ; one more\n# and one\n")
    assert read_text(commented).code == code


@pytest.mark.parametrize("name", ["logika", "breaker", "mastermind"])
def test_source_keeps_its_names(name):
    program = read_program(name)
    again = read_text(WRITERS["source"](program))
    assert (again.code, again.registers) == (program.code, program.registers)
    assert set(program.labels) <= set(again.labels)


ENTERABLE = [byte for byte in range(256) if byte == 0x0F or "F" not in f"{byte:02X}"]


@given(
    st.lists(
        st.sampled_from(ENTERABLE) | st.sampled_from([0x51, 0x2B, 0x0F]), min_size=2, max_size=105
    )
)
def test_the_keys_enter_the_program(code):
    calc = Calculator()
    calc.press(WRITERS["keys"](read_text(bytes(code).hex(" "))))
    assert bytes(calc.state.memory) == bytes(code).ljust(105, b"\0")
    assert (calc.state.pc, calc.state.programming) == (0, 0)


def test_a_byte_with_no_keys_is_named():
    with pytest.raises(CalcError, match="4F at step 01, F3 at step 03"):
        WRITERS["keys"](read_text("01 4F 51 F3"))


@pytest.mark.slow
def test_damaged_listings_raise_only_our_errors():
    chance = random.Random(3)
    texts = [read_file(SAMPLES / name)[:500] for name in EXPECTED] + [
        read_file(DATA / "repeats-fault.calc")
    ]
    texts.append(
        'a: STOP\n.const n = 1\n.at 1\n.test "t"\n.press 1 RS\n.seed 1\n.expect X = 1 within 2'
    )
    refused = 0
    for _ in range(1200):
        text = chance.choice(texts)
        for _ in range(chance.randint(1, 4)):
            at, other = chance.randrange(len(text) + 1), chance.choice(texts)
            piece = chance.choice(
                [*'|.:;#=-"\n\t 0²٣İß\x1b&', "", other[chance.randrange(len(other)) :][:12]]
            )
            text = text[:at] + piece + text[at + chance.choice([0, 1, 8]) :]
        with contextlib.suppress(CalcError):
            try:
                assert len(read_text(text).code) <= 105
            except SourceError as error:
                refused += 1
                assert "\x1b" not in str(error)
                assert all(each.line >= 1 and each.column >= 1 for each in error.diagnostics)
    assert 0 < refused < 1200
