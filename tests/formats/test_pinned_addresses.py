"""`--to source` holds each address that a program relies on, and says which instruction does."""

import random
import re

import pytest

from calcvm import CalcError, Calculator, assemble
from calcvm.formats.reader import read_text
from calcvm.formats.writers import WRITERS, to_source
from calcvm.language import using_language

AT_LINE = re.compile(r"^\.at (\w\w) +; (step \w\w \(.*?\))", re.MULTILINE)
TRACE_LENGTH = 60  # instructions; enough to overflow the return stack and to come back


def nested_calls(depth):
    """Return subroutines, from `r1` on, of which each calls the next."""
    callers = "".join(f"r{level}: GSB r{level + 1} RTN\n" for level in range(1, depth))
    return f"{callers}r{depth}: SIN RTN"


def disassembly(source):
    """Return what `--to source` writes for the bytes alone, as if they came from a listing."""
    return to_source(read_text(assemble(source).code.hex(" "), layout="hex"))


def held_addresses(source):
    """Return the instruction that each `.at` line of the disassembly blames first, by address."""
    return dict(AT_LINE.findall(disassembly(source)))


PINNED = {
    "a loop by RTN": ("CX 1 + STOP RTN", {"01": "step 04 (RTN)"}),
    "a RTN on one branch": ("CX STOP JZ a RTN\na: STOP", {"01": "step 04 (RTN)"}),
    "falling into a subroutine": ("CX STOP GSB a\na: SIN RTN", {"01": "step 05 (RTN)"}),
    "jumping into a subroutine": ("CX GSB a STOP GTO a\na: SIN RTN", {"01": "step 07 (RTN)"}),
    "a RTN after an indirect jump": ("CX a STO 7 CX KGTO 7\na: STOP RTN", {"01": "step 07 (RTN)"}),
    "a RTN after ЕГГОГ": ("CX ERROR NOP RTN", {"01": "step 03 (RTN)"}),
    "a RTN in a second entry": ("CX\na: STOP GTO a SIN RTN", {"01": "step 05 (RTN)"}),
    "a RTN into an address": (
        "GTO a SIN\na: COS STOP RTN",
        {"02": "step 05 (RTN)", "04": "step 05 (RTN)"},
    ),
    "a RTN after five calls": (
        f"CX GSB r1 STOP RTN\n{nested_calls(5)}",
        {"01": "step 04 (RTN)", "19": "step 04 (RTN)"},
    ),
    "six calls": (f"GSB r1 STOP\n{nested_calls(6)}", {"20": "step 15 (GSB 18)"}),
    "recursion": ("GSB a STOP\na: L0 b RTN\nb: GSB a RTN", {"09": "step 06 (GSB 03)"}),
    "running off the end": ("STOP SIN", {"02": "step 01 (SIN)"}),
    "a test at the end": ("a: STOP JZ a", {"03": "step 01 (JZ 00)"}),
    "wrapping round full memory": (
        "STOP " + "SIN " * 104,
        {"07": "step 06 (SIN)", "48": "step 47 (SIN)", "A5": "step A4 (SIN)"},
    ),
    "a jump past the end": ("JZ 50 STOP", {"03": "step 00 (JZ 50)"}),
    "the short range of addresses": (
        "STOP " + "SIN " * 7 + "GTO A6",
        {"01": "step 08 (GTO A6)", "07": "step 06 (SIN)"},
    ),
    "the long range of addresses": (
        "STOP GTO F8 " + "SIN " * 46 + "STOP",
        {"46": "step 01 (GTO F8)", "48": "step 47 (SIN)"},
    ),
    "a computed address": ("2 * STO 7 KGTO 7 STOP", {"05": "step 03 (KGTO 7)"}),
    "a counted address": ("10 STO 4 KGTO 4 STOP", {"05": "step 03 (KGTO 4)"}),
    "an address of one digit": ("4 STO 7 CX KGTO 7 STOP", {"04": "step 03 (KGTO 7)"}),
}
FREE = {
    "a subroutine below the last stop": "GSB a STOP\na: SIN RTN",
    "a prompt in a subroutine": "a: GSB b GTO a\nb: STOP SIN RTN",
    "a prompt that falls into another subroutine": "GSB a GSB b STOP\na: STOP\nb: SIN RTN",
    "a subroutine's branch below the last stop": "GSB b STOP\na: CX RTN\nb: JZ a RTN",
    "an indirect call": "a STO 7 CX KGSB 7 STOP\na: SIN RTN",
    "a tail call": "GSB a STOP\na: SIN GTO b\nb: COS RTN",
    "a subroutine that abandons its call": "top: GSB a STOP\na: JZ top RTN",
    "five calls": f"GSB r1 STOP\n{nested_calls(5)}",
    "zeros after the last stop": "SIN STOP 0 0 0",
    "a last ERROR": "JZ a STOP\na: ERROR",
}


@pytest.mark.parametrize("name", PINNED)
def test_an_address_is_held_and_its_cause_is_named(name):
    source, expected = PINNED[name]
    assert held_addresses(source) == expected


@pytest.mark.parametrize("name", PINNED)
def test_a_step_put_at_the_top_is_an_error(name):
    with pytest.raises(CalcError, match="is not this step"):
        assemble("NOP\n" + disassembly(PINNED[name][0]))


@pytest.mark.parametrize("name", PINNED)
def test_source_with_pins_has_the_same_bytes(name):
    source = PINNED[name][0]
    assert assemble(disassembly(source)).code == assemble(source).code


@pytest.mark.parametrize("name", FREE)
def test_a_program_that_names_all_its_addresses_is_not_held(name):
    assert ".at" not in disassembly(FREE[name])


def test_the_store_of_a_computed_address_is_named():
    assert "see step 06 (STO 7)" in disassembly("a STO 7 CX JZ a STO 7 KGTO 7\na: STOP")


def test_each_cause_of_one_pin_has_a_line():
    source = disassembly("STO 7 STO 8 KJZ 7 KGTO 8")
    assert re.findall(r"; step \d\d \((.*?)\)", source) == ["KJZ 7", "KGTO 8"]


FINAL_STOPS = {
    "a counter": ("RCL 1 1 + STO 1 GSB a STOP\na: 2 * RTN", ["06"]),
    "a subroutine's branch": ("CX GSB b STOP\na: CX RTN\nb: JZ a RTN", ["03"]),
    "an address at step 01": ("GSB a STOP\na: SIN RTN", ["02"]),
    "five calls": (f"CX GSB r1 STOP\n{nested_calls(5)}", ["03"]),
    "a jump below the stop": ("a: CX GSB b STOP GTO a\nb: SIN RTN", []),
    "a subroutine that never returns": ("a: CX GSB b STOP\nb: SIN GTO a", []),
    "a prompt in a subroutine": ("a: GSB b GTO a\nb: STOP SIN RTN", []),
}


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("name", FINAL_STOPS)
def test_a_stop_above_a_subroutine_gets_a_remark_and_no_pin(name, language):
    source, expected = FINAL_STOPS[name]
    with using_language(language):
        written = WRITERS["source"](read_text(assemble(source).code.hex(" "), layout="hex"))
    assert re.findall(r"STOP +; (\w\w)\n; .* \.at 01", written) == expected
    assert AT_LINE.findall(written) == []
    assert assemble(written).warnings == []


def test_an_address_that_is_run_is_quoted_as_written():
    assert "step 05 (53, run as GSB): " in disassembly("STO 1 RCL 1 JNZ 05 GTO 53 STOP")


def with_typed_address(before, after):
    """Return source that stores an address, runs `before`, jumps there, and runs `after`."""
    return f"a STO 7 {before} KGTO 7\na: {after}"


@pytest.mark.parametrize(
    ("before", "after", "reader"),
    [
        ("STOP", "CX STOP", "STOP"),
        ("ENTER ENTER ENTER +", "1 STOP", "+"),
        ("RCL 1 RCL 2 + + STOP", "1 STOP", "+"),
        ("", "STOP", "STOP"),
        ("JZ a CX", "CX STOP", "JZ 07"),
        ("RCL 1 ROLL", "STO 2 CX STOP", "STO 2"),
        ("ROLL ROLL ROLL ROLL", "SIN STOP", "SIN"),
        ("RCL 1 SWAP", "CHS STOP", "CHS"),
        ("1 2 . 5 EE 3", "* STOP", "*"),
        ("ENTER 1 ENTER 2 ENTER 3", "+ + - STOP", "-"),
        ("PI SWAP SWAP", "LASTX STOP", "STOP"),
        ("PI PI PI PI", ". STOP", "."),
        ("RCL 1", "RANDOM STOP", "RANDOM"),
        ("RCL 1 STOP", "MAX STOP", "MAX"),
        ("RCL 1 STOP", "ROLL ROLL ROLL STO 1 CX STOP", "STO 1"),
        ("GSB b", "/ STOP\nb: RCL 1 RTN", "/"),
        ("RCL 1 JZ b CX", "STOP\nb: - STOP", "-"),
    ],
)
def test_an_address_that_is_read_from_the_stack_is_held(before, after, reader):
    source = disassembly(with_typed_address(before, after))
    assert re.search(rf"\.at .*stays on the stack.*; see step .. \({re.escape(reader)}\)", source)


def test_an_address_that_the_next_run_reads_is_held():
    assert "see step 00 (+)" in disassembly("+ " + with_typed_address("RCL 1", "STOP"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("CX", "STOP"),
        ("RCL 1", "SIN STOP"),
        ("RCL 1 RCL 2 +", "STOP"),
        ("1 2 . 5", "STOP"),
        ("RCL 1 RCL 2 RCL 3 RCL 4", "+ + + STOP"),
        ("SWAP SWAP CX", "STOP"),
        ("GSB b", "STOP GTO a\nb: RCL 1 RTN"),
        ("RCL 1", "STOP 2 * GTO a"),
    ],
)
def test_an_address_that_nothing_reads_becomes_a_label(before, after):
    assert ".at" not in disassembly(with_typed_address(before, after))


def displays(program):
    """Return what the program shows at the stops of two runs, with a number typed in between."""
    calc = Calculator(seed=0)
    calc.load(program)
    shown = []
    for keys in ["3 STO 1 RTN RS", "RS", "5 RTN RS", "2 RS"]:
        calc.press(keys)
        shown.append(calc.display)
    return shown


@pytest.mark.parametrize("programs", [150, pytest.param(2000, marks=pytest.mark.slow)])
def test_a_label_in_place_of_a_typed_address_changes_no_answer(programs):
    rng = random.Random(2)
    keys = ["RCL 1"] * 4 + ["2", "ENTER", "CX", "PI", "SWAP", "ROLL", "LASTX", "+", "ABS", "EE"]
    labelled = 0
    for _ in range(programs):
        before, after = (" ".join(rng.choices(keys, k=rng.randint(1, 4))) for _ in range(2))
        source = disassembly(with_typed_address(before, f"{after} STOP {before} STOP"))
        if ".at" not in source:
            labelled += 1
            moved = source.replace("KGTO 7", "KGTO 7 NOP")
            assert displays(assemble(moved)) == displays(assemble(source)), source
    assert labelled > programs // 10


def random_code(rng):
    """Return the bytes of a short program that is thick with jumps, calls and returns."""
    lines = []
    count = rng.randint(4, 10)
    for number in range(count):
        target = rng.choice([f"l{rng.randrange(count)}"] * 9 + ["03", "A6", "B4"])
        jump = f"{rng.choice(['GTO', 'GSB', 'GSB', 'JZ', 'JNZ'])} {target}"
        lines.append(f"l{number}: {rng.choice([jump, jump, 'RTN', 'COS', 'CX', 'SIN'])}")
    return assemble("\n".join([*lines, "STOP"])).code


def opcodes_run(code):
    """Return the first opcodes that the program runs, up to a STOP and without any NOP."""
    calc = Calculator()
    calc.load(read_text(code.hex(" "), layout="hex"))
    nop, stop = assemble("NOP STOP").code
    opcodes = []
    while len(opcodes) < TRACE_LENGTH and stop not in opcodes:
        opcode = calc.state.memory[calc.next_step]
        if opcode != nop:
            opcodes.append(opcode)
        calc.press("GSB")  # from the keyboard, this runs one instruction
    return opcodes


@pytest.mark.parametrize("programs", [25, pytest.param(300, marks=pytest.mark.slow)])
def test_an_added_step_is_refused_or_harmless(programs):
    rng = random.Random(1)
    accepted = 0
    for _ in range(programs):
        code = random_code(rng)
        expected = opcodes_run(code)
        lines = to_source(read_text(code.hex(" "), layout="hex")).splitlines()
        for position in range(len(lines)):
            edited = "\n".join([*lines[:position], "NOP", *lines[position:]])
            try:
                program = assemble(edited)
            except CalcError:
                continue
            accepted += 1
            assert opcodes_run(program.code) == expected, edited
    assert accepted > programs
