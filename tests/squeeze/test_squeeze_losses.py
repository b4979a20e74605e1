"""The report names what a program has given up and nothing else, and its advice works."""

import json
from pathlib import Path

import pytest
from helpers import DATA

from calcvm import Calculator, assemble
from calcvm.comparing.inputs import Inputs
from calcvm.formats.reader import read_text
from calcvm.squeeze.check import Checker
from calcvm.squeeze.job import squeeze
from calcvm.squeeze.report import build_report

RESULT_IN_Y = "STO 1\nl: RCL 1 2 * STO 1 RCL 1 3 + STO 2 RCL 2 RCL 2 * STOP GTO l"
ONE_DIGIT = Inputs("{n} RTN RS", {"n": range(1, 10)})
# Its KRCL would recall R1, where a square that overflowed in the last run may be stored.
COUNTER_BESIDE_INPUT = "STO 1 CX STO 4\na: RCL 4 1 + STO 4 RCL 4 STOP RCL 1 x^2 STOP GTO a"
NEEDLESS_JUMP = "top: SWAP GTO on\non: STO 1 STOP RCL 1 GTO top"


def report_on(text, read="X", templates=(), allowed=(), use_presets=True, layout="source"):
    """Squeeze without the final comparison, and return the report as JSON."""
    program = read_text(text, "a", None, layout)
    checker = Checker(None, None, None, 0, read.split(","), None, 1000, None)
    checker.allowed = frozenset(allowed)
    result = squeeze(program, checker, list(templates), use_presets)
    return build_report(program, result, checker).as_json()


def losses_of(report):
    return {loss["kind"]: loss for loss in report["given_up"] + report["assumed"]}


def after_keys(source, keys):
    calc = Calculator()
    calc.load(assemble(source))
    calc.press(keys)
    return calc


@pytest.mark.parametrize(
    ("source", "kind", "register"),
    [
        (RESULT_IN_Y, "registers", "Y"),
        ("x^2 STO 2 2 * STOP", "registers", "R2"),
        ("STO 1 RCL 1 SIN RCL 1 COS + STOP", "registers", "R1"),
        ("ABS 7 SWAP + STOP", "registers", "X1"),
        ("ENTER ENTER STO 1 RCL 1 RCL 1 * STOP", "registers", "T"),
        ("ABS 1234 * STOP", "presets", "R0"),
        (".reg n = 8\nCX STO n\na: STOP RCL n 1 + STO n RCL n GTO a", "counters", "R8"),
        (".reg n = 4\nCX STO n\na: STOP RCL n 1 + STO n RCL n GTO a", "counters", "R4"),
        ("STO 2 RCL 2 RCL 2 * CHS SQRT 1 STO 2 + STOP", "registers", "R2"),
    ],
)
@pytest.mark.slow
def test_a_register_that_differs_is_named_and_the_advice_keeps_it(source, kind, register):
    keys = "3 RTN RS RS" if kind == "counters" else "3 RTN RS"

    def register_after(program_source):
        return after_keys(program_source, keys).as_dict()["state"].get(register)

    report = report_on(source, templates=[ONE_DIGIT])
    loss = losses_of(report)[kind]
    assert register_after(report["source"]) != register_after(source)
    assert register in loss["registers"]

    *flags, _, read = loss["remedy"].split()
    advised = report_on(source, read, [ONE_DIGIT], use_presets="--no-presets" not in flags)
    assert register_after(advised["source"]) == register_after(source)
    assert all(register not in loss["registers"] for loss in advised["given_up"])


def test_a_register_that_is_read_is_kept_at_an_error_too():
    source = "STO 1 RCL 1 SQRT STO 2 RCL 2 RCL 1 STOP"
    assert after_keys(report_on(source, "X,Y")["source"], "-4 RTN RS")["Y"] == -4


def test_a_change_that_alters_no_stop_gives_up_only_frames():
    assert list(losses_of(report_on(NEEDLESS_JUMP, use_presets=False))) == ["indicator"]


def test_a_result_in_y_that_survives_is_not_named():
    report = report_on("ENTER * STO 1 RCL 2 RCL 1 STOP", templates=[ONE_DIGIT])
    assert report["after"] < report["before"]
    assert all("Y" not in loss["registers"] for loss in report["given_up"])


def test_an_unchanged_program_gives_up_nothing():
    assert losses_of(report_on("SQRT STOP")) == {}


@pytest.mark.parametrize(
    ("kind", "source", "advised"),
    [
        ("resume_after_stop", "ENTER * STOP", "a: ENTER * STOP GTO a"),
        (
            "resume_after_stop",
            "GSB fn GSB fn STOP\nfn: ENTER * RTN",
            "GSB fn STOP GTO 00\nfn: SIN RTN",
        ),
        ("resume_after_error", "GTO b\nb: ERROR", "a: GTO b\nb: ERROR NOP GTO a"),
    ],
)
def test_what_the_run_key_does_next_is_named_unless_it_is_kept(kind, source, advised):
    assert kind in losses_of(report_on(source, templates=[ONE_DIGIT]))
    assert kind not in losses_of(report_on(advised, templates=[ONE_DIGIT]))


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("STO 1 RCL 1\n1/x\nSTOP GTO 00", "if a calculation fails (line 2)"),
        ("l: STO 1 RCL 1 JZ bad\nSQRT STOP GTO l\nbad: ERROR NOP GTO l", "fails (line 2)"),
        ("STO 1 RCL 1\nx^2\nSTOP GTO 00", "if a calculation fails (line 2)"),
        ("5\nSTO 1 RCL 1 STOP GTO 00", "if digits (line 1) join your number"),
    ],
)
def test_the_lines_that_can_fail_are_named_without_advice(source, text):
    loss = losses_of(report_on(source))["resume_after_failure"]
    assert text in loss["what"]
    assert loss["remedy"] is None


def test_digits_at_the_start_can_really_join_a_typed_number_and_overflow():
    assert after_keys("5 STO 1 RCL 1 STOP GTO 00", "99999999 EE 9 RTN RS").error


def test_no_failure_is_named_if_nothing_can_fail():
    assert "resume_after_failure" not in losses_of(report_on("CX 5 STO 1 RCL 1 STOP GTO 00"))


def test_the_assumption_of_decimal_digits_is_named_beside_that_of_sizes():
    source = "STO 1 3 RCL 1 * STO 2 RCL 2 3 + STOP GTO 00"
    report = report_on(source, templates=[ONE_DIGIT])
    old, new = (after_keys(text, "1.2345 NOT RTN RS") for text in (source, report["source"]))
    assert old.display != new.display
    assert "digits" in losses_of(report)


def test_a_proof_that_fails_does_not_claim_all_else():
    report = report_on("GTO a\na: RCL 1 1/x STO 1 GTO a")  # it never comes to a decision
    assert "unproved" in losses_of(report)
    assert "all else" not in report["kept"]


@pytest.mark.parametrize(
    ("source", "registers"),
    [
        (".set R7 = fn\nGTO a\na: KGSB 7 STOP\nfn: SIN RTN", ["R7"]),
        ("CX e STO 7 RCL 1 STO 2 RCL 2 KGTO 7\ne: STOP GTO 00", ["Y", "R7"]),
    ],
)
def test_the_cost_of_keeping_an_address_is_stated(source, registers):
    loss = losses_of(report_on(source))["address_registers"]
    assert set(registers) <= set(loss["registers"])
    assert loss["remedy"].endswith("but then nothing is squeezed")
    assert report_on(source, ",".join(["X", *registers]))["changes"] == []


def test_the_other_registers_can_be_kept_beside_an_address():
    source = "CX e STO 7 RCL 1 STO 2 RCL 2 GTO a\na: KGTO 7\ne: STOP GTO 00"
    read = losses_of(report_on(source))["registers"]["remedy"].split()[-1]
    assert report_on(source, read)["changes"]


def test_deleted_code_is_named_and_a_label_keeps_it(cli):
    listing = "00.Fx² 01.С/П 02.БП 03.00 04.Fsin 05.С/П"
    losses = losses_of(report_on(listing, layout=None))
    assert "steps 04-05" in losses["unreachable"]["what"]
    assert "indicator" not in losses

    Path("a.txt").write_text(listing, "utf-8")
    source = cli("asm", "a.txt", "--to", "source").out
    assert "SIN" in report_on(source.replace("SIN", "\nsecond: SIN"))["source"]


@pytest.mark.parametrize("loop", ["add: SIN STOP GTO add", "SIN STOP GTO 06"])
def test_the_advice_keeps_an_entry_that_loops_to_itself(loop):
    first_entry = "top: CX STO 1 STO 2 STOP GTO top\n"
    remedy = losses_of(report_on(first_entry + loop))["unreachable"]["remedy"]
    assert "a label that no jump names" in remedy

    squeezed = report_on(f"{first_entry}entry:\n{loop}")["source"]
    assert "SIN" in squeezed
    assert assemble(squeezed).warnings == []


def test_a_jump_to_a_shared_ending_leaves_an_entry_unnamed():
    ending = "SIN COS TAN STO 1 STOP GTO top"
    squeezed = report_on(f"top: CX STOP GTO top\nentry: {ending}\nroot: SQRT {ending}")["source"]
    assert squeezed.count("SIN") == 1
    assert "GTO entry" not in squeezed
    assert assemble(squeezed).warnings == []


def test_an_unchanged_program_is_not_said_to_rest_on_analysis(cli):
    Path("a.calc").write_text("RCL 1 KGTO 7")
    assert "analysis" not in cli("squeeze", "a.calc").err


def test_a_nop_keeps_a_working_number():
    assert "line 1" in losses_of(report_on("RCL 1 3 + STO 2 RCL 2 * STOP"))["indicator"]["what"]
    assert "3 + NOP" in report_on("RCL 1 3 + NOP STO 2 RCL 2 * STOP")["source"]


@pytest.mark.parametrize(
    ("name", "allowance"),
    [("flash", "pictures"), ("fibstack", "stack"), ("stirred-dice", "random")],
)
def test_an_allowance_that_was_used_is_named(name, allowance):
    source = (DATA / f"squeeze/harm/{name}.calc").read_text()
    report = report_on(source, allowed=[allowance])
    assert losses_of(report)[allowance]["remedy"] == f"leave out --allow {allowance}"


def test_flashes_are_said_to_be_kept_only_if_they_are():
    source = "STO 1 RCL 1 x^2 STO 2\nRCL 8 ENTER RCL 2 STOP"
    assert "flashes (line 2)" in report_on(source)["kept"]
    assert "flashes" not in report_on(source, allowed=["pictures"])["kept"]


def test_an_allowance_that_was_not_needed_is_not_named():
    allowed = ["stack", "errors", "registers", "pictures", "random"]
    report = report_on(NEEDLESS_JUMP, allowed=allowed, use_presets=False)
    assert list(losses_of(report)) == ["indicator"]


@pytest.mark.parametrize(
    ("source", "is_assumed"),
    [("x^2 STO 1 RCL 1 1/x STOP", True), (COUNTER_BESIDE_INPUT, True), (NEEDLESS_JUMP, False)],
)
def test_the_size_of_the_inputs_is_named_only_if_it_matters(source, is_assumed):
    assert ("sizes" in losses_of(report_on(source, templates=[ONE_DIGIT]))) is is_assumed


@pytest.mark.parametrize(
    ("source", "number"),
    [
        ("x^2 FRAC 10 * STO 1 RCL 1 SIGN STOP", "1.1e50"),
        ("x^2 INT 1/x STO 1 RCL 1 SIGN STOP", "1e-98"),
        ("x^2 LASTX 1/x + CX STOP", "1e70"),
        ("FRAC x^2 SQRT 1e96 * STO 1 RCL 1 SIGN STOP", "1e-95"),
        ("x^2 LN 1e96 * 9 * STO 1 RCL 1 SIGN STOP", "1e60"),
    ],
)
@pytest.mark.slow
def test_an_error_past_the_range_of_numbers_is_kept(source, number):
    assert after_keys(source, f"{number} RTN RS").error
    assert after_keys(report_on(source)["source"], f"{number} RTN RS").error


@pytest.mark.parametrize("ending", ["STOP", "ERROR", "STO 4 CX RCL 4 CX STOP"])
def test_a_number_that_overflowed_can_fail_again_in_the_next_run(ending):
    source = f"SWAP STO 3 RCL 3 SIGN STO 2 RCL 5 x^2 {ending}"
    keys = "1e60 STO 5 RTN RS  1 STO 5 RTN RS"
    assert after_keys(report_on(source, "X,R2")["source"], keys)["R2"] == 0
    assert after_keys(source, keys)["R2"] == 0


def test_a_listing_is_described_by_its_own_lines():
    report = report_on("Счёт\n\n00. П1\n01. ИП1\n02. Fx²\n03. С/П", layout=None)
    assert "line 6" in losses_of(report)["resume_after_stop"]["what"]
    assert report["changes"][0]["line"] == 3
    assert "addresses" in losses_of(report)


def test_a_set_up_that_source_cannot_hold_is_named(cli):
    Path("a.m61").write_text("hin 0000 41611C1050\npoke Y 5\n")
    status, out, _ = cli("squeeze", "a.m61", "--cases", 3, "--json")
    assert status == 0
    assert losses_of(json.loads(out))["angle"]["remedy"] == "run it with --angle deg"
    assert losses_of(json.loads(out))["setup_stack"]["registers"] == ["Y"]


def test_the_text_names_y_and_the_guessed_inputs(cli):
    Path("a.calc").write_text(RESULT_IN_Y)
    report = cli("squeeze", "a.calc", "--cases", 3).err
    assert "given up      Y, Z, T, R2 at a stop; to keep: --read X,Y,Z,T,R2" in report
    assert "not checked   your own inputs" in report


@pytest.mark.parametrize(
    ("options", "text"),
    [([], "any draws but those of the device"), (["--allow", "random"], "sequences of draws")],
)
def test_the_report_says_which_draws_were_played(cli, options, text):
    Path("a.calc").write_text("RANDOM GTO a\na: 6 * INT STOP")
    assert text in cli("squeeze", "a.calc", "--keys", "RTN RS", "--cases", 9, *options).err
