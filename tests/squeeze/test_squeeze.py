import json
import random
from pathlib import Path

import pytest
from helpers import FOLDER, INPUTS, inputs_for, reference_for

from calcvm import Calculator, assemble, read_program
from calcvm.comparing.inputs import Inputs
from calcvm.formats.reader import read_text
from calcvm.formats.writers import WRITERS
from calcvm.squeeze import counters, jumps, local, presets, sharing
from calcvm.squeeze.analysis import Analysis
from calcvm.squeeze.intake import sketch_of
from calcvm.squeeze.promise import promise_of
from calcvm.squeeze.search import improved
from calcvm.squeeze.sketch import LeftAloneError

SMALL = Inputs("{a} ENTER {b} RTN RS", {"a": range(99), "b": range(99)})


def loaded(program):
    calc = Calculator(seed=1, max_steps=3000)
    calc.load(program)
    return calc


@pytest.mark.parametrize(("options", "most"), [([], 210), (["--no-presets"], 250)])
@pytest.mark.slow
def test_the_four_programs(cli, options, most):
    total = 0
    for name in INPUTS:
        words = [*inputs_for(name), "--cases", 40]
        result = json.loads(
            cli("squeeze", FOLDER / f"{name}.calc", *words, *options, "-o", "s.calc", "--json").out
        )
        assert result["cases"] >= 40
        assert all(note.startswith("Kept") for note in result["notes"])
        assert (
            sum(change["saved"] for change in result["changes"])
            == result["before"] - result["after"]
        )
        program = read_program("s.calc")
        assert (len(program.code), program.warnings) == (result["after"], [])
        assert not (options and program.setup)
        total += result["after"]
        status = cli("compare", "s.calc", *reference_for(name), *words).status
        assert (status, result["after"] <= 105) == (0, True)
        by_keys, by_loading = Calculator(), loaded(program)
        by_keys.press(cli("asm", "s.calc", "--to", "keys").out)
        assert by_keys.as_dict() | {"steps": 0} == by_loading.as_dict()
    assert total <= most


def sketch_for(source, inputs=SMALL, read=("X",), allowed=("stack", "errors")):
    program = assemble(source, model="draft")
    return sketch_of(
        program, promise_of(program, [inputs] if inputs else [], list(read), frozenset(allowed))
    ), program


REPEATED = "RCL 1 + x^2 3 / INT"
# A rewrite; a source and what it becomes; and a source that must stay.
REWRITES = [
    (
        local.shorten_runs,
        "+ STO 1 RCL 1 2 / STOP",
        "+ 2 / STOP",
        "FRAC ENTER JNEG a 1 STOP\na: CX STOP",
    ),
    (local.shorten_runs, "+ ENTER * STOP", "+ x^2 STOP", "1e60 x^2 ENTER 1/x STOP"),
    (local.shorten_runs, "SWAP + STOP", "+ STOP", "NOT SWAP + STOP"),
    (local.shorten_runs, "+ ENTER CHS + STOP", "+ ENTER - STOP", "x^2 CHS + STOP"),
    (local.shorten_runs, "+ NOP 2 * STOP", "+ 2 * STOP", "+ 1 NOP 2 * STOP"),
    (local.shorten_runs, "x^2 STO 1 STOP", "x^2 STOP", "x^2 STO 1 EE STOP"),
    (local.respell_numbers, "+ 100 * STOP", "+ 2 10^x * STOP", "+ 100 LASTX * STOP"),
    (jumps.drop_unreachable, "GTO a SIN\na: STOP", "GTO a STOP", "GTO a\nentry: SIN\na: STOP"),
    (jumps.drop_jump_to_next, "+ GTO a\na: STOP", "+ STOP", "+ 1 GTO a\na: 2 STOP"),
    (
        jumps.turn_test,
        "+ JZ a GTO b\na: SIN\nb: STOP",
        "+ JNZ b SIN STOP",
        "+ JZ a GTO b\na: .\nb: STOP",
    ),
    (
        jumps.shortcut_jump,
        "JZ a GTO b\na: SIN\nb: STOP",
        "JZ a STOP SIN STOP",
        "JZ a GTO b\na: SIN\nb: STOP COS STOP",
    ),
    (
        jumps.bypass_jump,
        "JZ a GTO b\na: GTO c\nb: SIN\nc: STOP",
        "JZ a GTO b SIN STOP",
        "JZ a GTO b\na: GTO a\nb: STOP",
    ),
    (
        jumps.call_last,
        "GSB a STOP\na: GSB b RTN\nb: SIN RTN",
        "GSB a STOP GTO b SIN RTN",
        "GSB a . STOP\na: GSB b RTN\nb: FRAC RTN",
    ),
    (
        jumps.fall_through,
        "GTO b\na: STOP GTO a\nb: SIN GTO a",
        "SIN STOP GTO a",
        "JZ a GTO b\na: COS\nb: STOP",
    ),
    (jumps.inline_call, "GSB a STOP\na: + RTN", "+ STOP", "GSB a . STOP\na: + RTN"),
    (
        sharing.merge_endings,
        "JZ a SIN x^2 GTO b\na: COS x^2\nb: STOP",
        "JZ a SIN GTO shared1 COS x^2 STOP",
        "JZ a ENTER 2 GTO b\na: COS 2\nb: STOP",
    ),
    (
        sharing.make_subroutine,
        f"{REPEATED} {REPEATED} STOP",
        f"GSB part1 GSB part1 STOP {REPEATED} RTN",
        "".join(f"GSB {a}\nRTN\n{a}: " for a in "abcd").replace("RTN", "STOP", 1)
        + f"GSB e RTN\ne: {REPEATED} {REPEATED} RTN",
    ),
    (
        sharing.make_subroutine,
        "+ " + "".join(f"ENTER ENTER {n} / INT {n} * - " for n in (19, 12, 7)) + "STOP",
        "+ "
        + "".join(f"ENTER ENTER {n} GSB part1 " for n in (19, 12, 7))
        + "STOP STO 0 / INT RCL 0 * - RTN",
        "+ " + "".join(f"{n} / INT {n} * - " for n in (19, 12, 7)) + "KRCL 1 STOP",
    ),
    (presets.make_preset, "+ 365 * STOP", "+ RCL n365 * STOP", "365 KRCL 1 * STOP"),
    (
        presets.make_preset,
        "+ JZ a SIN JZ a COS\na: STOP",
        "+ KJZ to_a SIN KJZ to_a COS STOP",
        "+ JZ a SIN\na: STOP",
    ),
    (
        presets.make_preset,
        "+ JZ a SIN JZ a COS\na: 1 STOP",
        "+ KJZ to_a SIN KJZ to_a COS 1 STOP",
        "+ JZ a . JZ a .\na: STOP",
    ),
    (local.shorten_runs, "RCL 1 RCL 1 * STOP", "RCL 1 x^2 STOP", "RCL 1 RCL 2 * STOP"),
    (
        counters.count_by_recall,
        ".reg n = 7\nCX STO n\na: STOP RCL n 1 + STO n RCL n GTO a",
        "CX STO n STOP KRCL n RCL n GTO a",
        ".reg n = 7\nSTO n\na: STOP RCL n 1 + STO n GTO a",
    ),
    (
        counters.count_by_recall,
        "+ 5 STO 1\na: RCL 1 1 - STO 1 JNZ a STOP",
        "+ 5 STO 1 KRCL 1 RCL 1 JNZ a STOP",
        "+ 5 STO 1\na: RCL 1 1 - STO 1 JNONNEG a STOP",
    ),
]


@pytest.mark.parametrize(
    ("rewrite", "source", "result", "exception"), REWRITES, ids=[row[1] for row in REWRITES]
)
def test_where_a_rewrite_applies_and_where_it_must_not(rewrite, source, result, exception):
    assert " ".join(map(str, improved([sketch_for(source)[0]], [rewrite])[-1].nodes)) == result
    assert [each.changes for each in rewrite(Analysis(sketch_for(exception)[0]))] == []


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("STO 7 KGTO 7 STOP", "computed or typed"),
        ("a 1 + STOP\na: STOP", "used as a number"),
        (".set R7 = a\nKGTO 7 " + "NOP " * 100 + "\na: STOP", "past step 99"),
        ("NOP RTN", "RTN with no call"),
        ("a: GSB a", "five deep"),
        ("NOP NOP", "runs off its end"),
        ("JZ 01 STOP", "no instruction starts"),
        ('NOP STOP\n.test "t"\n.press GTO 01 RS', "by its number"),
    ],
)
def test_what_is_left_alone_says_why(source, reason):
    with pytest.raises(LeftAloneError, match=reason):
        sketch_for(source)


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


def test_changes_that_fail_a_test_are_left_out(cli):
    Path("a.calc").write_text(
        f'NOP {REPEATED} SIN {REPEATED} SIN STOP\n.test "quick"\n.press RS\n.expect steps <= 16'
    )
    status, out, err = cli("squeeze", "a.calc", "--no-presets")
    assert (status, "GSB" in out, "failed the check" in err) == (0, False, True)


@pytest.mark.slow
def test_a_program_that_stays_too_long(cli):
    chance = random.Random(1)
    source = "\n".join(chance.choices(["SIN", "COS", "ATAN", "x^2", "1/x", "TAN", "LN"], k=140))
    Path("a.calc").write_text(f"{source}\nSTOP")
    status, out, err = cli("squeeze", "a.calc", "--cases", 5, "--no-presets")
    assert (
        status,
        f"still {len(assemble(out, model='draft').code) - 105} steps too long" in err,
    ) == (1, True)
    assert Path("a.calc").read_text() == f"{source}\nSTOP"


@pytest.mark.slow
def test_a_listing_and_a_game(cli):
    Path("sum.txt").write_text(cli("asm", "digit-sum", "--to", "table").out, "utf-8")
    assert json.loads(cli("squeeze", "sum.txt", "--cases", 20, "--json").out)["after"] < 23
    status, _, err = cli("squeeze", "bulls-cows", "--no-presets", "--pairs", 50)
    assert (status, "passes verify" in err) == (0, True)
    assert "Left as it is" in cli("squeeze", "logika", "--pairs", 50).err


PRESETS = """
.const n = -1.5e-7
.set R1 = n
.set R9 = far
.set R2 = "8.CE00000e+00"
.set R3 = "-C.E120000e+05"
NOP
far: STOP
"""


@pytest.mark.parametrize("layout", ["source", "table", "m61", "keys"])
def test_presets_go_out_with_the_program(layout):
    text, calc = WRITERS[layout](assemble(PRESETS)), Calculator()
    calc.press(text) if layout == "keys" else calc.load(read_text(text))
    expected = {
        "R1": "-1.5000000e-07",
        "R9": "1.0000000e+00",
        "R2": "8.CE00000e+00",
        "R3": "-C.E120000e+05",
    }
    assert calc.as_dict()["state"] == loaded(assemble(PRESETS)).as_dict()["state"] == expected


def test_a_preset_that_no_keys_can_make_is_named(cli):
    Path("a.calc").write_text('.set R4 = "1.2345ABCe+00"\nSTOP')
    status, _, err = cli("asm", "a.calc", "--to", "keys")
    assert (status, "1.2345ABCe+00, the preset of R4" in err) == (2, True)
