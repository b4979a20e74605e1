"""squeeze keeps all that a user sees, says what it checked, and fits real games."""

import json
from pathlib import Path

import pytest
from helpers import DATA

from calcvm import Calculator, SourceError, assemble, read_program

HARM, GAMES = DATA / "squeeze/harm", DATA / "dialogues"
NIM = ["--keys", "{n} RTN RS", "--for", "n=1..20", "--then", "{take} RS", "--for", "take=0..4"]


@pytest.fixture
def squeeze(cli):
    def run(path, *words):
        status, out, err = cli("squeeze", path, *words, "-o", "short.calc", "--json")
        assert status == 0, err
        return json.loads(out)

    return run


def displays(path, lines):
    calc = Calculator()
    calc.load(read_program(path))
    return [calc.press(line) or calc.display for line in lines]


@pytest.mark.parametrize(
    ("name", "words", "lines"),
    [
        ("after-error", ["--keys", "{x} RTN RS", "--for", "x=-9..19"], ["-4 RTN RS", "13 RTN RS"]),
        ("fibstack", [], ["1 ENTER 1 RTN RS", "RTN RS", "RTN RS", "RTN RS"]),
        ("second-answer", [], ["3 RTN RS", "RCL girth", "RCL area"]),
        ("prompt-before-sub", [], ["RTN RS", "-4 RS", "RS", "5 RS"]),
        ("stirred-dice", [], ["7 STO 0 RTN RS", *["RTN RS"] * 20]),
    ],
)
def test_what_the_user_sees_is_kept(squeeze, name, words, lines):
    result = squeeze(HARM / f"{name}.calc", *words)
    assert displays("short.calc", lines) == displays(HARM / f"{name}.calc", lines)
    assert not any("failed the check" in note for note in result["notes"])


@pytest.mark.parametrize(
    ("name", "allowance"),
    [
        ("flash", "pictures"),
        ("fibstack", "stack"),
        ("second-answer", "registers"),
        ("stirred-dice", "random"),
    ],
)
def test_it_says_what_dropping_a_thing_would_gain(squeeze, name, allowance):
    words = [HARM / f"{name}.calc", "--cases", 20]
    words += ["--keys", "{n} RTN RS", "--for", "n=1..9"] if name == "flash" else []
    careful = squeeze(*words)
    assert name != "flash" or "ENTER ENTER ENTER" in careful["source"]
    assert any(f"--allow {allowance} would save" in note for note in careful["notes"])
    assert squeeze(*words, "--allow", allowance)["after"] < careful["after"]


@pytest.mark.slow
def test_cases_that_never_stop_are_set_aside(squeeze):
    keys = ["--keys", "{a} ENTER {b} RTN RS", "--for", "a=0..50", "--for", "b=0..50"]
    result = squeeze(HARM / "gcd.calc", *keys)
    assert (result["cases"], result["notes"][0][:20]) == (51 * 51 - 100, "Set aside: 100 cases")
    assert result["seconds"][0] < 120


def test_with_nothing_checked_nothing_matches(cli):
    Path("a.calc").write_text("top: STO 1 RCL 1 RCL 1 * SIN GTO top")
    status, _, err = cli("squeeze", "a.calc", "--max-steps", 500)
    assert (status, "matches" in err, "(by analysis alone)" in err) == (0, False, True)


def test_a_change_that_no_case_reached_is_marked(squeeze):
    Path("a.calc").write_text("STO 1 RCL 1 JNEG minus STOP GTO minus\nminus: RCL 2 RCL 2 * STOP")
    result = squeeze("a.calc", "--keys", "{n} RTN RS", "--for", "n=1..9", "--allow", "stack")
    reached = {change["line"]: change["reached"] for change in result["changes"][::-1]}
    assert (reached[2], any("not reached" in gap for gap in result["coverage"])) == (False, True)


@pytest.mark.slow
def test_nim(cli, squeeze):
    assert squeeze(GAMES / "nim.calc", *NIM, "--turns", 4)["after"] <= 51
    reference = ["--with", f"{GAMES}/references.py:nim"]
    assert cli("compare", "short.calc", *reference, *NIM, "--turns", 3).status == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "line"), [("mastermind-array", ".array counts = 9..E"), ("logika-plain", "")]
)
def test_plainly_written_codemakers_fit(cli, squeeze, name, line):
    Path("long.calc").write_text(f"{line}\n" + (GAMES / f"{name}.calc").read_text())
    assert squeeze("long.calc", "--pairs", 100)["after"] <= 105
    assert cli("verify", "short.calc", "--no-input-check", "--pairs", 500).status == 0
    assert cli("test", "short.calc").status == 0


def test_pointers_are_held_to_their_arrays(cli):
    test = '.test "t"\n.for n = 0..3\n.press {n} ENTER RTN RS'
    Path("a.calc").write_text(f".array cells = A..C\ncells + STO 7 KRCL 7 STOP\n{test}")
    assert "step 04 (a.calc:2) reaches RD, which is in no array" in cli("test", "a.calc").out
    words = ["compare", "a.calc", "--with", "a.calc", "--keys", "{n} ENTER RTN RS", "--for"]
    assert [cli(*words, values).status for values in ("n=0..2", "n=0..3")] == [0, 1]
    with pytest.raises(SourceError, match="is empty"):
        assemble(".array cells = C..A")


@pytest.mark.slow
def test_a_kept_subroutine_stays_whole_and_last(squeeze):
    body = "fn:     STO 2 RCL 2 RCL 2 * 2 - RTN"
    half = "RCL 1 + x^2 3 / INT SIN COS"
    Path("a.calc").write_text(f".keep fn\nGSB fn GSB rest STOP\n{body}\nrest: {half} {half} RTN")
    result = squeeze("a.calc")
    assert result["after"] < result["before"]
    assert result["source"].splitlines()[-1] == body


def test_its_output_is_tidy(cli, squeeze):
    Path("a.txt").write_text("00 БП\n01 02\n02 П1\n03 ИП1\n04 Fx=0\n05 00\n06 С/П", "utf-8")
    source = squeeze("a.txt", "--keys", "{n} RTN RS", "--for", "n=0..0")["source"]
    assert (";" in source, source.count(":")) == (False, 1)


@pytest.mark.parametrize(
    ("source", "is_editable"),
    [
        (".set R7 = 3\nKGTO 7 CX STOP PI STOP", True),
        ("06 STO 8 KGTO 8 CX STOP PI STOP", True),
        ("5 STO 8 KGTO 8 CX STOP PI STOP", False),
        ("07 STO 0 KGTO 0 CX STOP PI STOP", False),
        ("3 ENTER + STO 9 KGTO 9 STOP PI STOP", False),
    ],
)
def test_source_from_bytes_is_safe_to_edit(cli, source, is_editable):
    Path("a.calc").write_text(source)
    text = cli("asm", "a.calc", "--from", "source", "--to", "source").out
    assert assemble(text).code == assemble(source).code
    Path("b.calc").write_text(text.replace("start:", "start: NOP\n"))
    status, out, err = cli("run", "b.calc")
    assert (
        out.strip() == "3.1415926" if is_editable else (status, "not this step" in err) == (2, True)
    )
