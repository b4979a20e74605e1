"""`calcvm squeeze`: what it preserves, what it reports, the source it writes, and real programs."""

import json
import random
from pathlib import Path

import pytest
from helpers import DATA, FOLDER, INPUTS, inputs_for, reference_for

from calcvm import Calculator, assemble, read_program

HARM = DATA / "squeeze/harm"  # programs that a careless optimiser spoils
GAMES = DATA / "dialogues"
NIM = ["--keys", "{n} RTN RS", "--for", "n=1..20", "--then", "{take} RS", "--for", "take=0..4"]
ONE_DIGIT = ["--keys", "{n} RTN RS", "--for", "n=1..9"]
DEVICE_STEPS = 105


@pytest.fixture
def squeeze(cli):
    """A function that squeezes a program into short.calc, and returns the JSON report."""

    def run(path, *options):
        status, out, err = cli("squeeze", path, *options, "-o", "short.calc", "--json")
        assert status == 0, err
        return json.loads(out)

    return run


def displays_after(path, key_lines):
    """Load a program, and return the display after each line of keys."""
    calc = Calculator()
    calc.load(read_program(path))
    displays = []
    for line in key_lines:
        calc.press(line)
        displays.append(calc.display)
    return displays


# What it preserves.


@pytest.mark.parametrize(
    ("name", "options", "key_lines"),
    [
        ("after-error", ["--keys", "{x} RTN RS", "--for", "x=-9..19"], ["-4 RTN RS", "13 RTN RS"]),
        ("fibstack", [], ["1 ENTER 1 RTN RS", "RTN RS", "RTN RS", "RTN RS"]),
        ("second-answer", [], ["3 RTN RS", "RCL girth", "RCL area"]),
        ("prompt-before-sub", [], ["RTN RS", "-4 RS", "RS", "5 RS"]),
        ("stirred-dice", [], ["7 STO 0 RTN RS", *["RTN RS"] * 20]),
    ],
)
@pytest.mark.slow
def test_what_the_user_sees_is_preserved(squeeze, name, options, key_lines):
    original = HARM / f"{name}.calc"
    report = squeeze(original, *options)
    assert displays_after("short.calc", key_lines) == displays_after(original, key_lines)
    assert not any("failed the check" in note for note in report["notes"])


@pytest.mark.parametrize(
    ("name", "allowance", "inputs"),
    [
        ("flash", "pictures", ONE_DIGIT),
        ("fibstack", "stack", []),
        ("second-answer", "registers", []),
        ("stirred-dice", "random", []),
    ],
)
@pytest.mark.slow
def test_an_allowance_is_suggested_and_saves_steps(squeeze, name, allowance, inputs):
    arguments = [HARM / f"{name}.calc", "--cases", 20, *inputs]
    careful = squeeze(*arguments)
    if allowance == "pictures":
        assert "ENTER ENTER ENTER" in careful["source"]
    assert any(f"--allow {allowance} would save" in note for note in careful["notes"])
    assert squeeze(*arguments, "--allow", allowance)["after"] < careful["after"]


@pytest.mark.slow
def test_a_kept_subroutine_stays_whole_and_last(squeeze):
    body = "fn:     STO 2 RCL 2 RCL 2 * 2 - RTN"
    half = "RCL 1 + x^2 3 / INT SIN COS"
    Path("a.calc").write_text(f".keep fn\nGSB fn GSB rest STOP\n{body}\nrest: {half} {half} RTN")
    report = squeeze("a.calc")
    assert report["after"] < report["before"]
    assert report["source"].splitlines()[-1] == body


# The check and the report.


@pytest.mark.slow
def test_cases_that_never_stop_are_set_aside(squeeze):
    inputs = ["--keys", "{a} ENTER {b} RTN RS", "--for", "a=0..50", "--for", "b=0..50"]
    report = squeeze(HARM / "gcd.calc", *inputs)
    assert report["cases"] == 51 * 51 - 100
    assert report["notes"][0].startswith("Set aside: 100 cases")
    assert report["seconds"][0] < 120  # the device's time, estimated without the endless cases


def test_no_match_is_claimed_if_the_original_never_stops(cli):
    Path("a.calc").write_text("top: STO 1 RCL 1 RCL 1 * SIN GTO top")
    status, _, err = cli("squeeze", "a.calc", "--max-steps", 500, "--allow", "pictures")
    assert status == 0
    assert "matches" not in err
    assert "(by analysis alone)" in err


def test_a_change_that_no_case_reached_is_marked(squeeze):
    Path("a.calc").write_text("STO 1 RCL 1 JNEG minus STOP GTO minus\nminus: RCL 2 RCL 2 * STOP")
    report = squeeze("a.calc", *ONE_DIGIT, "--allow", "stack")
    changes_on_line_2 = [change for change in report["changes"] if change["line"] == 2]
    assert changes_on_line_2[0]["reached"] is False
    assert any("not reached" in gap for gap in report["coverage"])


def test_changes_that_fail_a_test_are_left_out(cli):
    repeated = "RCL 1 + x^2 3 / INT SIGN"
    Path("a.calc").write_text(
        f'NOP {repeated} {repeated} STOP\n.test "quick"\n.press RS\n.expect steps <= 16'
    )
    status, out, err = cli("squeeze", "a.calc", "--no-presets")
    assert status == 0
    assert "GSB" not in out
    assert "failed the check" in err


@pytest.mark.slow
def test_a_program_that_stays_too_long_fails_and_says_by_how_much(cli):
    functions = random.Random(1).choices(["SIN", "COS", "ATAN", "x^2", "1/x", "TAN", "LN"], k=140)
    source = "\n".join([*functions, "STOP"])
    Path("a.calc").write_text(source)
    status, out, err = cli("squeeze", "a.calc", "--cases", 5, "--no-presets")
    excess = len(assemble(out, model="draft").code) - DEVICE_STEPS
    assert status == 1
    assert f"still {excess} steps too long" in err
    assert Path("a.calc").read_text() == source


# The source that it writes.


@pytest.mark.slow
def test_names_comments_and_tests_are_kept(cli):
    Path("a.calc").write_text(
        "; the title\n.reg Total = 1\n.const days = 365\n\nStart:  STO Total   ; keep it\n"
        "        RCL Total days *\n        GTO Out ; on\nOut:    STOP\n\n"
        '.test "year"\n.press 2 RS\n.expect Total = 2\n'
    )
    status, out, err = cli("squeeze", "a.calc")
    assert status == 0
    for text in (
        "; the title",
        "Start:  STO Total   ; keep it",
        "; on",
        "Out:",
        ".set days = days",
        ".expect Total = 2",
    ):
        assert text in out
    assert "line 7         -2  GTO out is dropped" in err
    assert "passes its 1 test" in err


def test_a_squeezed_listing_has_no_old_addresses_or_duplicate_labels(squeeze):
    Path("a.txt").write_text("00 БП\n01 02\n02 П1\n03 ИП1\n04 Fx=0\n05 00\n06 С/П", "utf-8")
    source = squeeze("a.txt", "--keys", "{n} RTN RS", "--for", "n=0..0")["source"]
    assert ";" not in source
    assert source.count(":") == 1


# Real programs.


@pytest.mark.slow
@pytest.mark.parametrize(("options", "max_total_steps"), [([], 210), (["--no-presets"], 250)])
def test_the_sample_programs_shrink_and_stay_right(cli, squeeze, options, max_total_steps):
    total_steps = 0
    for name in INPUTS:
        inputs = [*inputs_for(name), "--cases", 40]
        report = squeeze(FOLDER / f"{name}.calc", *inputs, *options)
        total_steps += report["after"]
        assert report["after"] <= DEVICE_STEPS
        assert report["cases"] >= 40
        assert all(" would save " in note for note in report["notes"])
        saved = sum(change["saved"] for change in report["changes"])
        assert saved == report["before"] - report["after"]

        program = read_program("short.calc")
        assert len(program.code) == report["after"]
        assert program.warnings == []
        if "--no-presets" in options:
            assert not program.setup
        assert cli("compare", "short.calc", *reference_for(name), *inputs).status == 0

        keyed_in = Calculator()
        keyed_in.press(cli("asm", "short.calc", "--to", "keys").out)
        loaded = Calculator(seed=1, max_steps=3000)
        loaded.load(program)
        assert keyed_in.as_dict() | {"steps": 0} == loaded.as_dict()
    assert total_steps <= max_total_steps


@pytest.mark.slow
def test_a_program_with_moves_shrinks_and_stays_right(cli, squeeze):
    assert squeeze(GAMES / "nim.calc", *NIM, "--turns", 4)["after"] <= 51
    reference = ["--with", f"{GAMES}/references.py:nim"]
    assert cli("compare", "short.calc", *reference, *NIM, "--turns", 3).status == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "heading"), [("mastermind-array", ".array counts = 9..E"), ("logika-plain", "")]
)
def test_plainly_written_codemakers_fit(cli, squeeze, name, heading):
    Path("long.calc").write_text(f"{heading}\n" + (GAMES / f"{name}.calc").read_text())
    assert squeeze("long.calc", "--pairs", 100)["after"] <= DEVICE_STEPS
    assert cli("verify", "short.calc", "--no-input-check", "--pairs", 500).status == 0
    assert cli("test", "short.calc").status == 0


@pytest.mark.slow
def test_a_listing_is_squeezed(cli):
    Path("sum.txt").write_text(cli("asm", "digit-sum", "--to", "table").out, "utf-8")
    report = json.loads(cli("squeeze", "sum.txt", "--cases", 20, "--json").out)
    assert report["after"] < 23


@pytest.mark.slow
def test_a_game_is_checked_by_verify(cli):
    status, _, err = cli("squeeze", "bulls-cows", "--no-presets", "--pairs", 50)
    assert status == 0
    assert "passes verify" in err


@pytest.mark.slow
def test_a_game_whose_code_cannot_move_is_left_as_it_is(cli):
    assert "Left as it is" in cli("squeeze", "logika", "--pairs", 50).err


def test_json_is_all_that_is_printed_when_the_output_is_standard_output(cli):
    run = cli("squeeze", "circle", "--cases", "2", "--json", "-o", "-")
    assert "STOP" in json.loads(run.out)["source"]
