"""What the writers produce gives back the same program."""

from dataclasses import replace

import pytest
from helpers import memories
from hypothesis import given, settings
from hypothesis import strategies as st

from calcvm import CalcError, Calculator, read_program
from calcvm.formats.reader import read_text
from calcvm.formats.writers import WRITERS
from calcvm.machine.models import B3_34


@pytest.mark.parametrize("form", ["hex", "source", "table", "m61"])
@settings(max_examples=12)
@given(code=memories | st.binary(min_size=105, max_size=105) | st.binary(min_size=2, max_size=9))
@pytest.mark.slow
def test_any_bytes_come_back(form, code):
    text = WRITERS[form](read_text(code.hex(" ")))
    assert read_text(text).code == code
    commented = "; a remark: 00 STOP\n" + text.replace("\n", "  ; one more\n# and one\n")
    assert read_text(commented).code == code


@pytest.mark.parametrize("name", ["logika", "breaker", "mastermind"])
def test_source_keeps_its_names(name):
    program = read_program(name)
    again = read_text(WRITERS["source"](program))
    assert again.code == program.code
    assert again.registers == program.registers
    assert set(program.labels) <= set(again.labels)


ENTERABLE_BYTES = [byte for byte in range(256) if byte == 0x0F or "F" not in f"{byte:02X}"]


@given(
    st.lists(
        st.sampled_from(ENTERABLE_BYTES) | st.sampled_from([0x51, 0x2B, 0x0F]),
        min_size=2,
        max_size=105,
    )
)
def test_the_keys_enter_the_program(code):
    calc = Calculator()
    calc.press(WRITERS["keys"](read_text(bytes(code).hex(" "))))
    assert bytes(calc.state.memory) == bytes(code).ljust(105, b"\0")
    assert calc.state.pc == 0
    assert calc.state.programming == 0


def test_a_byte_with_no_keys_is_named():
    with pytest.raises(CalcError, match="4F at step 01, F3 at step 03"):
        WRITERS["keys"](read_text("01 4F 51 F3"))


def test_source_for_a_b3_34_may_hold_instructions_that_it_lacks():
    code = bytes(range(0x26, 0x3F))
    program = replace(read_text(code.hex(" "), layout="hex"), model=B3_34)
    assert read_text(WRITERS["source"](program)).code == code
