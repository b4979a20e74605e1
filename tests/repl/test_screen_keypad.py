"""The calculator's face: its keys, its legends and its switch."""

import pytest
from terminal import CTRL_T, F2, F3, FACE_COLUMNS, KEY_ROWS, LEFT, RIGHT

from calcvm.repl.screen.indicator import seven_segments


def test_a_program_is_keyed_in_and_run_by_clicks_alone(open_screen):
    screen = open_screen()
    screen.press("F ВП F × 1 + С/П")
    screen.wait_until(lambda: screen.indicator == seven_segments(" 50 10 01 04"))
    screen.press("F /−/ В/О 7 С/П")
    screen.wait_for_display(" 50.")


def test_each_keystroke_is_a_key_and_lights_it(open_screen):
    screen = open_screen()
    screen.send(F2)
    screen.wait_for("x→П  s")
    f_key = screen.find("F", KEY_ROWS, FACE_COLUMNS)
    sine_legend = screen.find("sin", columns=FACE_COLUMNS)
    screen.send("9\r4-sarakf")
    screen.wait_until(lambda: screen.is_reversed(*sine_legend))
    assert screen.is_reversed(*f_key)
    screen.send("*")
    screen.wait_for_display(" 25.")
    assert "RA 5" in screen.text


@pytest.mark.parametrize("hotkey", [F2, CTRL_T])
def test_keystrokes_in_a_russian_layout(open_screen, hotkey):
    screen = open_screen()
    screen.send(f"{hotkey}1ю5")
    screen.wait_for_display(" 1.5")


def test_the_switch_moves_left_and_right(open_screen):
    screen = open_screen("--angle", "grad")
    for key, position in [(LEFT, "Р"), (RIGHT, "ГРД"), (F3, "Г"), (F3, "ГРД"), (F3, "Р")]:
        screen.send(key)
        screen.wait_for(f"▸{position}◂")


def test_the_b3_34_has_its_own_face(open_screen):
    screen = open_screen("--model", "b3-34").wait_for("Elektronika B3-34")
    for legend in (" ИП ", " П ", "Б3-34", " d "):
        assert legend in screen.text
    for legend in ("x→П", "ИНВ", " e ", "61"):
        assert legend not in screen.text


def test_clicks_calculate(open_terminal):
    terminal = open_terminal().wait_for("F1")
    terminal.press("3 2")
    terminal.wait_for_display(" 32.")
    terminal.press("В↑ 6 5 ×")
    terminal.wait_for_display(" 2080.")
    assert terminal.leave() == 0
