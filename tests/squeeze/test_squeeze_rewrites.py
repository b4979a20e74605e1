"""Each rewrite by itself, and the programs that lowering refuses."""

from collections import namedtuple

import pytest

from calcvm import assemble
from calcvm.comparing.inputs import Inputs
from calcvm.squeeze import counters, jumps, peephole, presets, sharing, subroutines
from calcvm.squeeze.analysis import Analysis
from calcvm.squeeze.contract import LeftAloneError, build_contract
from calcvm.squeeze.intermediate import text_of
from calcvm.squeeze.lowering import lower_program
from calcvm.squeeze.passes import run_pass

SMALL_INPUTS = Inputs("{a} ENTER {b} RTN RS", {"a": range(99), "b": range(99)})
REPEATED = "RCL 1 + x^2 3 / INT"

# The rewrite turns `source` into `result`, and must leave the similar `near_miss` as it is.
Example = namedtuple("Example", "rewrite source result near_miss")
EXAMPLES = [
    Example(
        peephole.shorten_straight_code,
        source="+ STO 1 RCL 1 2 / STOP",
        result="+ 2 / STOP",
        near_miss="FRAC ENTER JNEG a 1 STOP\na: CX STOP",
    ),
    Example(
        peephole.shorten_straight_code,
        source="+ ENTER * STOP",
        result="+ x^2 STOP",
        near_miss="1e60 x^2 ENTER 1/x STOP",
    ),
    Example(
        peephole.shorten_straight_code,
        source="SWAP + STOP",
        result="+ STOP",
        near_miss="NOT SWAP + STOP",
    ),
    Example(
        peephole.shorten_straight_code,
        source="+ ENTER CHS + STOP",
        result="+ ENTER - STOP",
        near_miss="x^2 CHS + STOP",
    ),
    Example(
        peephole.shorten_straight_code,
        source="+ NOP 2 * STOP",
        result="+ 2 * STOP",
        near_miss="+ 1 NOP 2 * STOP",
    ),
    Example(
        peephole.shorten_straight_code,
        source="x^2 STO 1 STOP",
        result="x^2 STOP",
        near_miss="x^2 STO 1 EE STOP",
    ),
    Example(
        peephole.respell_numbers,
        source="+ 100 * STOP",
        result="+ 2 10^x * STOP",
        near_miss="+ 100 LASTX * STOP",
    ),
    Example(
        jumps.drop_unreachable,
        source="GTO a SIN\na: STOP",
        result="GTO a STOP",
        near_miss="GTO a\nentry: SIN\na: STOP",
    ),
    Example(
        jumps.drop_jump_to_next,
        source="+ GTO a\na: STOP",
        result="+ STOP",
        near_miss="+ 1 GTO a\na: 2 STOP",
    ),
    Example(
        jumps.invert_test_over_jump,
        source="+ JZ a GTO b\na: SIN\nb: STOP",
        result="+ JNZ b SIN STOP",
        near_miss="+ JZ a GTO b\na: .\nb: STOP",
    ),
    Example(
        jumps.replace_jump_to_exit,
        source="JZ a GTO b\na: SIN\nb: STOP",
        result="JZ a STOP SIN STOP",
        near_miss="JZ a GTO b\na: SIN\nb: STOP COS STOP",
    ),
    Example(
        jumps.thread_jump,
        source="JZ a GTO b\na: GTO c\nb: SIN\nc: STOP",
        result="JZ a GTO b SIN STOP",
        near_miss="JZ a GTO b\na: GTO a\nb: STOP",
    ),
    Example(
        jumps.eliminate_tail_call,
        source="GSB a STOP\na: GSB b RTN\nb: SIN RTN",
        result="GSB a STOP GTO b SIN RTN",
        near_miss="GSB a . STOP\na: GSB b RTN\nb: FRAC RTN",
    ),
    Example(
        jumps.move_block_to_jump,
        source="GTO b\na: STOP GTO a\nb: SIN GTO a",
        result="SIN STOP GTO a",
        near_miss="JZ a GTO b\na: COS\nb: STOP",
    ),
    Example(
        jumps.inline_call,
        source="GSB a STOP\na: + RTN",
        result="+ STOP",
        near_miss="GSB a . STOP\na: + RTN",
    ),
    Example(
        sharing.merge_endings,
        source="JZ a SIN x^2 GTO b\na: COS x^2\nb: STOP",
        result="JZ a SIN GTO shared1 COS x^2 STOP",
        near_miss="JZ a ENTER 2 GTO b\na: COS 2\nb: STOP",
    ),
    Example(
        subroutines.make_subroutine,
        source=f"{REPEATED} {REPEATED} STOP",
        result=f"GSB part1 GSB part1 STOP {REPEATED} RTN",
        near_miss="".join(f"GSB {a}\nRTN\n{a}: " for a in "abcd").replace("RTN", "STOP", 1)
        + f"GSB e RTN\ne: {REPEATED} {REPEATED} RTN",
    ),
    Example(
        subroutines.make_subroutine,
        source="+ " + "".join(f"ENTER ENTER {n} / INT {n} * - " for n in (19, 12, 7)) + "STOP",
        result="+ "
        + "".join(f"ENTER ENTER {n} GSB part1 " for n in (19, 12, 7))
        + "STOP STO 0 / INT RCL 0 * - RTN",
        near_miss="+ " + "".join(f"{n} / INT {n} * - " for n in (19, 12, 7)) + "KRCL 1 STOP",
    ),
    Example(
        presets.make_preset,
        source="+ 365 * STOP",
        result="+ RCL n365 * STOP",
        near_miss="365 KRCL 1 * STOP",
    ),
    Example(
        presets.make_preset,
        source="+ JZ a SIN JZ a COS\na: STOP",
        result="+ KJZ to_a SIN KJZ to_a COS STOP",
        near_miss="+ JZ a SIN\na: STOP",
    ),
    Example(
        presets.make_preset,
        source="+ JZ a SIN JZ a COS\na: 1 STOP",
        result="+ KJZ to_a SIN KJZ to_a COS 1 STOP",
        near_miss="+ JZ a . JZ a .\na: STOP",
    ),
    Example(
        peephole.shorten_straight_code,
        source="RCL 1 RCL 1 * STOP",
        result="RCL 1 x^2 STOP",
        near_miss="RCL 1 RCL 2 * STOP",
    ),
    Example(
        counters.count_by_recall,
        source=".reg n = 7\nCX STO n\na: STOP RCL n 1 + STO n RCL n GTO a",
        result="CX STO n STOP KRCL n RCL n GTO a",
        near_miss=".reg n = 7\nSTO n\na: STOP RCL n 1 + STO n GTO a",
    ),
    Example(
        counters.count_by_recall,
        source="+ 5 STO 1\na: RCL 1 1 - STO 1 JNZ a STOP",
        result="+ 5 STO 1 KRCL 1 RCL 1 JNZ a STOP",
        near_miss="+ 5 STO 1\na: RCL 1 1 - STO 1 JNONNEG a STOP",
    ),
]
for_each_example = pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.source)


def lower(source):
    """Return the intermediate form of a program with small inputs, of which only X is read."""
    program = assemble(source, model="draft")
    allowed = frozenset({"stack", "errors", "pictures"})
    contract = build_contract(program, [SMALL_INPUTS], ["X"], allowed)
    return lower_program(program, contract)


@for_each_example
def test_a_rewrite_shortens_its_example(example):
    stages = run_pass(lower(example.source), (example.rewrite,))
    assert text_of(stages[-1].nodes) == example.result


@for_each_example
def test_a_rewrite_leaves_a_near_miss_alone(example):
    rewritten = example.rewrite(Analysis(lower(example.near_miss)))
    assert [form.changes for form in rewritten] == []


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
def test_a_program_that_cannot_move_is_refused_with_the_reason(source, reason):
    with pytest.raises(LeftAloneError, match=reason):
        lower(source)
