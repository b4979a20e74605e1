"""Reading and writing scripts for the MK61s replica."""

from pathlib import Path

import pytest
from helpers import SAMPLES

from calcvm import Calculator, assemble, read_program
from calcvm.formats.reader import read_text
from calcvm.formats.writers import WRITERS
from calcvm.machine.models import B3_34


def test_a_script_sets_its_registers(calculator):
    calculator.load(read_program(SAMPLES / "digit-sum.script.m61"))
    assert calculator["R9"] == 42
    assert calculator["R8"] == 2.5
    assert calculator.state.pc == 0


def test_script_commands_survive_conversion():
    script = "R1= -1.5e-3\nhin 0 6150\nrun\ncmd 3A\ncmd 42\nkbd 04\nhin 0 0750\nrun"
    for text in (script, WRITERS["m61"](read_text(script))):
        calc = Calculator()
        calc.load(read_text(text))
        assert calc.as_dict()["state"]["R2"] == "8.AFFFFFFe+00"
        assert calc.as_dict()["state"]["R1"] == "-1.5000000e-03"
        assert calc.angle == "deg"
        assert calc.as_dict()["memory"] == "07 50"
        assert calc["X"] is None


def test_a_script_starts_in_degrees():
    calc = Calculator()
    calc.load(read_text("hin 0 1C50\npoke X 9e1\nrun"))
    calc.press("RS")
    assert calc["X"] == 1


def test_a_written_script_overwrites_the_angle_and_all_of_memory():
    calc = Calculator()
    calc.load(read_text("hin 0 1C50\npoke X 9e1\nrun"))
    calc.load(read_text("hin 0 " + "54" * 105 + "\n" + WRITERS["m61"](assemble("SIN STOP"))))
    assert calc.angle == "rad"
    assert calc.as_dict()["memory"] == "1C 50"


@pytest.mark.parametrize(
    "script", ["set$0000 2250", "SET$ 0000 2250\nrun", "hin 0000 22\nset$0001 50"]
)
def test_set_code_writes_memory_as_hin_does(script):
    program = read_text(script, "square.m61")
    assert program.code.hex() == "2250"
    assert program.warnings == []


def test_a_b3_34_programs_script_clears_all_of_the_replicas_memory(cli):
    script = cli("asm", "circle", "--model", "b3-34", "--to", "m61").out
    written = sum(
        len(line.split()[2]) // 2 for line in script.splitlines() if line.startswith("hin")
    )
    assert written == 105
    assert read_text(script, model=B3_34).code == read_program("circle").code


@pytest.mark.parametrize(("count", "is_too_long"), [(1, False), (14, True)])
def test_a_script_too_long_for_the_replica_gets_a_warning(cli, count, is_too_long):
    presets = "".join(f'.set R{index:X} = "8.CEAB{index % 9}DCe+00"\n' for index in range(count))
    Path("hex.calc").write_text(presets + "STOP")
    result = cli("asm", "hex.calc", "--to", "m61")
    assert (len(result.out) > 1536) == is_too_long
    assert ("the replica takes 1,536" in result.err) == is_too_long
