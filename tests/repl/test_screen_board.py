"""Games on the full screen: the board, its palette and the menu of games."""

import re

import pytest
from terminal import CTRL_C, F2, F4, FACE_COLUMNS, GAME, KEY_ROWS


def wait_for_row(screen, pegs):
    screen.wait_for_pane("  ".join(pegs))


def test_a_game_is_won_by_clicks_alone(open_screen):
    screen = open_screen(*GAME)
    screen.press("1 2 5")
    screen.wait_for("1  1  2  5  _  _")
    screen.press("6 6 С/П")
    screen.wait_for("●○○··")
    screen.pick("6 6 7 1 8 erase erase 6 2 done")
    screen.wait_for("You broke the code! Guesses: 2.")


@pytest.mark.parametrize("has_colour", [True, False])
@pytest.mark.slow
def test_a_game_of_ten_rows_is_won_by_typing(open_screen, has_colour):
    screen = open_screen(*GAME, **({} if has_colour else {"NO_COLOR": "1"}))
    screen.send("".join(f"1256{last}\r" for last in "123456781") + "66762\r")
    screen.wait_for("Guesses: 10").settle()
    board = [row.split() for row in screen.pane_rows[2:12]]
    assert [int(row[0]) for row in board] == list(range(1, 11))
    for legend in ("ШГ→", "x→П", "Сx", "sin⁻¹", "ИНВ"):
        assert legend in screen.text

    cells = [cell for row in screen.cells() for cell in row]
    backgrounds = {cell.bg for cell in cells}
    pin_looks = {(cell.data, cell.fg, cell.bg) for cell in cells if cell.data in "●○"}
    sixth_answer = board[5][-1]
    if has_colour:
        assert sixth_answer == "●○○··"
        assert backgrounds != {"default"}
        # Whatever the terminal's own colours are, a black pin is black and a white one white.
        assert pin_looks == {("●", "000000", "af875f"), ("○", "ffffff", "af875f")}
    else:
        assert sixth_answer == "BWW··"
        assert backgrounds == {"default"}
        assert pin_looks == set()


def test_a_matchs_winning_row_stays_on_the_board(open_screen):
    screen = open_screen("play", "--match", "friend")
    screen.type("87654", then="Player 1 guesses")
    screen.pick("8 7 6 5 4 done")
    screen.wait_for("Next: Player 1 hides a code").settle()
    assert "8  7  6  5  4  ●●●●●" in screen.pane_text


@pytest.mark.slow
def test_a_game_lights_the_keys_of_a_guess_and_hides_the_debugger(open_screen):
    screen = open_screen(*GAME)
    key = screen.find("8", KEY_ROWS, FACE_COLUMNS)
    assert "KJNEG" not in screen.text
    screen.send("88888\r")
    screen.wait_until(lambda: screen.is_reversed(*key))
    screen.wait_for("no pins").send(F4)
    screen.wait_for("KJNEG ten")


@pytest.mark.slow
def test_the_keypad_and_the_palette_edit_one_guess(open_screen):
    screen = open_screen(*GAME)
    screen.press("2 4 4 5 5")
    screen.pick("erase")
    wait_for_row(screen, "2445_")
    screen.press("6")
    screen.pick("done")
    screen.wait_for("0.2: no black, two white")
    screen.pick("1 1 2 2 3")
    screen.press("С/П")
    screen.wait_for("0.1: no black, one white")
    screen.pick("6 6 7 done")
    screen.wait_for("A code has 5 digits.")
    screen.pick("6 2 1 1 done")  # the last two find no hole
    screen.wait_for("-3: won in 3 guesses")
    assert "ЕГГОГ" not in screen.text


@pytest.mark.slow
def test_each_peg_by_another_means(open_screen):
    screen = open_screen(*GAME)
    screen.send("6")
    screen.press("6")
    screen.pick("7")
    screen.send(f"{F2}6{F2}orange")
    wait_for_row(screen, "66762")
    screen.type("", then="Guesses: 1.")


@pytest.mark.slow
def test_a_hole_is_chosen_a_row_is_reused_and_a_colour_is_crossed_out(open_screen):
    screen = open_screen(*GAME)
    screen.type("66162", then="4 black")
    screen.pick("× 1 repeat")
    screen.wait_for("×1×")
    screen.wait_until(lambda: "> 66162" in screen.rows[-2])
    second_row, pegs = slice(3, 4), slice(55, None)
    screen.click("1", second_row, pegs)
    screen.wait_for("[1]").send("7")
    screen.pick("done")
    screen.wait_for("Guesses: 2.")


@pytest.mark.slow
def test_a_player_sees_no_opcode(open_screen):
    screen = open_screen(*GAME, "--real-speed")
    screen.type("11223", then="running")
    screen.send(CTRL_C)
    screen.wait_for("Make your move again")
    screen.type("speed full\r11111\r1234 RS", then="ЕГГОГ: A code has 5 digits.")
    assert not re.search(rb"opcode|\.calc|step \d", screen.raw)


@pytest.mark.slow
def test_the_strong_breaker_and_the_devices_pace_are_chosen_by_mouse(open_screen):
    screen = open_screen()
    screen.choose("games…")
    screen.wait_for("Two people").click("vs breaker-strong")
    screen.wait_for("You guess").choose("give up")
    screen.pick("go ● done")
    screen.wait_for("12222: the calculator's guess").pick("● ○ done")
    screen.wait_for("33312: the calculator's guess").choose("games…")
    screen.wait_for("Two people").click("real")
    screen.click("logika-fast")
    screen.wait_for("Logika-fast").wait_for("speed real")


@pytest.mark.slow
def test_words_for_pins_and_colours(open_screen):
    screen = open_screen("play", "--match", "solver")
    screen.type("red red green purple black", then="'purple' is not a colour here")
    screen.type("give up", then="Blacks and whites?")
    screen.type("hint", then="You are not guessing now")
    screen.type("1 black 2 white", then="1 black, 2 white")
