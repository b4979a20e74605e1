"""Reading and writing scripts for the MK61s replica."""

from helpers import SAMPLES

from calcvm import Calculator, assemble, read_program
from calcvm.formats.reader import read_text
from calcvm.formats.writers import WRITERS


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
