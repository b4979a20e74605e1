"""The listings in tests/data/listings are read correctly, however they are saved or loaded."""

import contextlib
import csv
import random
import re
import unicodedata
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import DATA, SAMPLES, Repl

from calcvm import CalcError, Calculator, SourceError, read_program
from calcvm.files import read_file
from calcvm.formats.reader import read_text
from calcvm.machine.opcodes import TAKES_ADDRESS


def read_tsv(name):
    """Return the rows of a file in data/listings as lists of fields, without its heading."""
    lines = (DATA / "listings" / name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines[1:]]


def read_expectations(folder):
    """Return a dict for each row of the folder's expected.tsv."""
    lines = read_file(folder / "expected.tsv").splitlines()
    return list(csv.DictReader(lines, delimiter="\t"))


SAMPLE_CODE = {name: bytes.fromhex(code) for name, code in read_tsv("expected.tsv")}
MORE = DATA / "listings/more"
SENTENCES = DATA / "listings/sentences"
# Ways to save a text as bytes that must not change the program in it.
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
# Those that neither add a title nor replace the spaces.
LAYOUT_KEEPING_VARIANTS = {
    name: encode for name, encode in VARIANTS.items() if not name.startswith(("title", "no-break"))
}


@pytest.mark.parametrize("name", SAMPLE_CODE)
@pytest.mark.slow
def test_samples_however_they_are_saved(name):
    assert read_program(SAMPLES / name).code == SAMPLE_CODE[name]
    text = read_file(SAMPLES / name).replace("\r\n", "\n")
    for variant, encode in VARIANTS.items():
        Path("listing").write_bytes(encode(text))
        assert read_program("listing").code == SAMPLE_CODE[name], variant


@pytest.mark.parametrize("name", SAMPLE_CODE)
@pytest.mark.slow
def test_samples_in_the_repl(name):
    text = read_file(SAMPLES / name)
    for lines in ([f"load {SAMPLES / name}"], [text], ["paste", *text.splitlines(), "end"]):
        repl = Repl()
        repl(*lines)
        assert bytes(repl.calc.state.memory) == SAMPLE_CODE[name].ljust(105, b"\0")


@pytest.mark.parametrize("row", read_expectations(MORE), ids=lambda row: row["file"])
@pytest.mark.slow
def test_further_forms_however_they_are_saved(row):
    name = row["file"]
    text = read_file(MORE / name).replace("\r\n", "\n")
    forms = {"as it is": (MORE / name).read_bytes()}
    forms |= {kind: encode(text) for kind, encode in LAYOUT_KEEPING_VARIANTS.items()}
    for kind, content in forms.items():
        Path(name).write_bytes(content)
        try:
            program = read_program(name)
        except SourceError as error:
            assert "refuse" in row["outcome"], f"{kind}: {error}"
            continue
        assert row["outcome"] != "refuse", kind
        assert program.code.rstrip(b"\0") == bytes.fromhex(row["bytes"]).rstrip(b"\0"), kind
        if row["outcome"] == "warn":
            assert program.warnings, kind
        calc = Calculator()
        calc.load(program)
        for register, value in re.findall(r"(\w+)=(\S+)", row["registers"]):
            assert calc[register] == Decimal(value), kind


@pytest.mark.parametrize("row", read_expectations(SENTENCES), ids=lambda row: row["file"])
def test_listings_and_keys_as_they_stand_in_prose(row, repl):
    name, outcome = row["file"], row["outcome"]
    text = read_file(SENTENCES / name)
    for kind, encode in LAYOUT_KEEPING_VARIANTS.items():
        Path(name).write_bytes(encode(text))
        if outcome == "keys":
            calc = Calculator()
            calc.press(read_file(name))
            repl("reset", *read_file(name).splitlines())
            for register, value in re.findall(r"(\w+)=(\S+)", row["registers"]):
                assert calc[register] == Decimal(value), kind
                assert repl.calc[register] == Decimal(value), kind
            continue
        try:
            code = read_program(name).code
        except SourceError as error:
            assert "refuse" in outcome, f"{kind}: {error}"
        else:
            assert "read" in outcome, kind
            assert code.hex(" ").upper() == row["bytes"], kind


@pytest.mark.slow
@pytest.mark.parametrize("case", [str, pytest.param(str.swapcase, marks=pytest.mark.slow)])
def test_every_spelling_in_a_file_and_in_the_repl(case):
    rows = read_tsv("spellings.tsv")
    assert len(rows) == 432
    for opcode, spelling, _ in rows:
        registers = {"0": 0, "9": 9, "a": 10, "В": 11, "с": 12, "Д": 13, "E": 14}
        for register, index in registers.items() if "{r}" in spelling else [("", 0)]:
            op = int(opcode, 16) + index
            code = bytes([op])
            text = case(spelling.replace("{r}", register))
            if TAKES_ADDRESS[op]:
                code += b"\x07"
                text += " 07"
            assert read_text(text).code == code, text
            assert read_text(f"00\tНОП\n01\t{text}").code[1:] == code, text
            repl = Repl()
            repl("F EE", text)
            assert bytes(repl.calc.state.memory[: repl.calc.state.pc]) == code, text


@pytest.mark.slow
def test_damaged_listings_raise_only_our_errors():
    rng = random.Random(3)
    texts = [read_file(SAMPLES / name)[:500] for name in SAMPLE_CODE]
    texts.append(read_file(DATA / "repeats-fault.calc"))
    texts.append(
        'a: STOP\n.const n = 1\n.at 1\n.test "t"\n.press 1 RS\n.seed 1\n.expect X = 1 within 2'
    )
    refused = 0
    for _ in range(1200):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 4)):
            index, other = rng.randrange(len(text) + 1), rng.choice(texts)
            piece = rng.choice(
                [*'|.:;#=-"\n\t 0²٣İß\x1b&', "", other[rng.randrange(len(other)) :][:12]]
            )
            text = text[:index] + piece + text[index + rng.choice([0, 1, 8]) :]
        with contextlib.suppress(CalcError):
            try:
                assert len(read_text(text).code) <= 105
            except SourceError as error:
                refused += 1
                assert "\x1b" not in str(error)
                for diagnostic in error.diagnostics:
                    assert diagnostic.line >= 1
                    assert diagnostic.column >= 1
    assert 0 < refused < 1200
