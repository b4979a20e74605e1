"""Games on the full screen: the board, its palette and its ending."""

import re

import pytest
from terminal import CTRL_C, ESCAPE, F2, F4, FACE_COLUMNS, GAME, KEY_ROWS


def wait_for_row(screen, pegs):
    screen.wait_for_pane("  ".join(pegs))


def test_a_game_is_won_by_clicks_alone(open_screen):
    screen = open_screen(*GAME)
    screen.press("1 2 5")
    screen.wait_for("1  1  2  5  _  _")
    screen.press("6 6 С/П")
    screen.wait_for("● ○ ○ · ·")
    screen.pick("6 6 7 1 8 erase erase 6 2 done")
    screen.wait_for("You broke the code! Guesses: 2.")


@pytest.mark.parametrize("has_colour", [True, False])
@pytest.mark.slow
def test_a_game_of_ten_rows_is_won_by_typing(open_screen, has_colour):
    screen = open_screen(*GAME, **({} if has_colour else {"NO_COLOR": "1"}))
    screen.send("".join(f"1256{last}\r" for last in "123456781") + "66762\r")
    screen.wait_for("Guesses: 10").settle()
    board = [row.split() for row in screen.pane_rows[3:13]]
    assert [int(row[0]) for row in board] == list(range(1, 11))
    for legend in ("ШГ→", "x→П", "Сx", "sin⁻¹", "ИНВ"):
        assert legend in screen.text

    cells = [cell for row in screen.cells() for cell in row]
    backgrounds = {cell.bg for cell in cells}
    pin_looks = {(cell.data, cell.fg, cell.bg) for cell in cells if cell.data in "●○"}
    sixth_answer = "".join(board[5][-5:])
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
    assert "8  7  6  5  4   ● ● ● ● ●" in screen.pane_text


@pytest.mark.slow
def test_a_game_lights_the_keys_of_a_guess_and_hides_the_debugger(open_screen):
    screen = open_screen(*GAME)
    key = screen.find("8", KEY_ROWS, FACE_COLUMNS)
    assert "KJNEG" not in screen.text
    screen.send("88888\r")
    screen.wait_until(lambda: screen.is_reversed(*key))
    screen.wait_for("no black, no white").send(F4)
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
    screen.type("66162", then="four black")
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
    screen.choose("programs")
    screen.wait_for("two people").click("a stronger one")
    screen.wait_for("You guess").choose("give up")
    screen.pick("go ● done")
    screen.wait_for("12222: the calculator's guess").pick("● ○ done")
    screen.wait_for("33312: the calculator's guess").choose("programs")
    screen.wait_for("two people").click("real")
    screen.click("logika-fast")
    screen.wait_for("Logika-fast").wait_for("speed real")


@pytest.mark.slow
def test_words_for_pins_and_colours(open_screen):
    screen = open_screen("play", "--match", "solver")
    screen.type("red red green purple black", then="'purple' is not a colour here")
    screen.type("give up", then="Blacks and whites?")
    screen.type("hint", then="You are not guessing now")
    screen.type("1 black 2 white", then="● ○ ○ · ·")


def click_row(screen, number, column):
    """Click in the board's row with this number."""
    screen.settle().click_at(column, y=1 + number)


PEGS, PINS = 54, 72  # a column of each


def test_a_row_is_printed_only_while_the_board_is_out_of_view(open_screen):
    screen = open_screen(*GAME)
    screen.type("12566", then="one black, two white").settle()
    assert screen.text.count("1  2  5  6  6") == 1
    screen.send(F4)
    screen.type("66726", then="3.2  11100")


def test_rules_explain_what_the_screen_shows(open_screen):
    screen = open_screen(*GAME)
    screen.type("rules", then="Click colours")
    assert "1.2" not in screen.text
    assert "100" not in screen.text


def test_the_row_in_play_stays_while_the_next_is_begun(open_screen):
    screen = open_screen(*GAME, "--real-speed")
    screen.pick("1 2 5 6 6 done")
    screen.wait_for("running").pick("7")
    screen.wait_for_pane("2  7  _  _")
    assert "1  1  2  5  6  6" in screen.pane_text


@pytest.mark.slow
def test_a_win_shows_the_secret_above_the_board_and_the_players_best(open_screen):
    screen = open_screen(*GAME)
    assert screen.pane_rows[1].split() == list("?????")
    screen.type("11111\r66762", then="Won in 2: your first win!")
    assert screen.pane_rows[1].split() == list("66762")
    screen.type("new 1984\r11111\r22222\r66762", then="Won in 3; your best is 2")
    screen.type("new 1984\r66762", then="Won in 1! Your best was 2")


@pytest.mark.parametrize("game", ["logika", "logika6", "bulls-cows"])
@pytest.mark.parametrize("size", [(24, 80), (45, 140)], ids=str)
@pytest.mark.slow
def test_the_board_fills_its_pane(open_screen, game, size):
    screen = open_screen("play", game, size=size)
    pane_left = 50 if size == (24, 80) else 69
    pegs = screen.session.host.round.game.pegs
    x, y = screen.find("_", columns=slice(pane_left, None))
    row = screen.rows[y]
    assert len(re.findall("· ", row + " ")) == pegs  # no two pins touch
    assert row.rindex("·") - x > 0.55 * (size[1] - pane_left)


@pytest.mark.slow
def test_a_large_board_has_the_palette_under_the_open_row(open_screen):
    screen = open_screen(*GAME, size=(45, 140))
    screen.type("11111\r22222", then="one black").settle()
    pane = slice(69, None)
    _, open_row = screen.find("_", columns=pane)
    screen.click("7", rows=slice(open_row + 3, open_row + 4), columns=pane)
    screen.wait_for("> 7")


@pytest.mark.slow
def test_the_players_code_is_set_by_mouse_and_a_wrong_answer_takes_one_click(open_screen):
    screen = open_screen("play", "breaker")
    state_before = screen.session.calc.snapshot()
    screen.click("my code")
    screen.wait_for("What is the code?").pick("8 8 8 1 8 done")
    screen.wait_for("will be checked")
    assert screen.pane_rows[1].split() == list("88818")
    assert screen.session.calc.state == state_before  # the program has not seen it
    screen.pick("● ● done")
    screen.wait_for("Row 1: 11111 earns 1.0, not 2.0").wait_for_pane(" 1!")
    click_row(screen, 1, PEGS)
    screen.settle()
    assert screen.session.host.round.history == [("11111", (1, 0))]


@pytest.mark.parametrize("words", [["breaker"], ["--by-message"]])
@pytest.mark.slow
def test_a_click_on_an_answer_asks_for_it_again(open_screen, words):
    screen = open_screen("play", *words)
    screen.send("2.0\r" if words == ["breaker"] else "11111=2.0\r")
    click_row(screen, 1, PINS)
    screen.wait_for("the right answer in row 1").settle().pick("● done")
    screen.settle()
    assert screen.session.host.round.history == [("11111", (1, 0))]


def test_a_click_on_give_up_asks_first(open_screen):
    screen = open_screen(*GAME)
    screen.type("12566", then="two white").choose("give up")
    screen.choose("no")
    screen.wait_for("Nothing is changed").choose("give up")
    screen.choose("yes")
    screen.wait_for_pane("The code was not broken")


def test_a_stray_key_leaves_the_picked_colours(open_screen):
    screen = open_screen(*GAME)
    screen.pick("1 2 5")
    screen.press("+")
    screen.pick("6 6 done")
    screen.wait_for("one black, two white")


def test_an_answer_to_a_guess_that_has_not_appeared_is_refused(open_screen):
    screen = open_screen("play", "breaker", "--real-speed")
    screen.type("1.0", then="running").pick("● done")
    screen.wait_for("Wait for the calculator's next guess")
    screen.type("speed full", then="12222: the calculator's guess").settle()
    assert len(screen.session.host.round.rows) == 1


def test_advice_waits_for_a_paced_move_and_done_resumes_a_stopped_one(open_screen):
    screen = open_screen(*GAME, "--real-speed")
    screen.type("12566", then="running").send(CTRL_C)
    screen.wait_for("The calculator is stopped").pick("done")
    screen.wait_for("running").choose("nudge")
    screen.wait_for("after this move").type("speed full", then="follows from the rows")


def test_a_cancelled_code_does_not_become_an_answer(open_screen):
    screen = open_screen("play", "breaker")
    screen.click("my code")
    screen.wait_for("What is the code?").pick("1 1")
    screen.choose("no")
    screen.wait_for("Nothing is changed").pick("done")
    screen.wait_for("Click the pins")
    assert screen.session.host.round.rows == []


def test_a_resumed_match_shows_the_round_in_play(open_screen):
    screen = open_screen("play", "--match", "calculator")
    screen.type("give up\r1.0\rload circle\rresume", then="12222: the calculator's guess")
    screen.wait_for_pane("1  2  2  2  2")


@pytest.mark.slow
def test_the_early_rows_of_a_long_game_can_be_seen(open_screen):
    screen = open_screen(*GAME)
    screen.send("12566\r" + "11111\r" * 15)
    screen.wait_for_pane("17  _").settle().wheel(60, 5, notches=-9)
    screen.wait_for_pane("1  1  2  5  6  6").type("board", then="1.2  100")


def test_new_waits_behind_a_guess_that_waits(open_screen):
    screen = open_screen(*GAME)
    first_round = screen.session.host.round
    screen.type("speed 50\r11223", then="running")
    screen.type("45678", then="will come after this move")
    screen.choose("new")
    screen.wait_for("The game is kept")
    assert [row.guess for row in first_round.rows] == ["11223", "45678"]


def test_a_mistyped_word_does_not_stop_a_guess(open_screen):
    screen = open_screen(*GAME)
    screen.type("speed 50\r11223", then="running")
    screen.type("hnt", then="'hnt'")
    assert [row.guess for row in screen.session.host.round.rows] == ["11223"]


def wait_with_two_guesses(open_screen):
    """Return a screen on which one row is played, one guess is running and one waits."""
    screen = open_screen(*GAME)
    screen.type("12566", then="two white")
    screen.type("speed 20\r11223", then="running")
    return screen.type("45678", then="will come after this move")


@pytest.mark.parametrize("how", ["ctrl-c", "key"])
def test_stopping_a_move_cancels_the_guess_that_waits(open_screen, how):
    screen = wait_with_two_guesses(open_screen)
    if how == "key":
        screen.press("ШГ→")
    else:
        screen.send(CTRL_C)
    screen.wait_for("is cancelled").settle()
    assert [row.guess for row in screen.session.host.round.rows] == ["12566"]


def test_one_can_give_up_while_a_guess_waits(open_screen):
    screen = wait_with_two_guesses(open_screen)
    screen.choose("give up")
    screen.choose("yes")
    screen.settle()
    assert screen.session.host.round.gave_up


def test_a_guess_that_waits_is_played_if_one_does_not_give_up(open_screen):
    screen = wait_with_two_guesses(open_screen)
    screen.choose("give up")
    screen.choose("no")
    screen.settle()
    assert [row.guess for row in screen.session.host.round.rows] == ["12566", "11223", "45678"]
    assert screen.session.host.is_unfinished


def test_a_click_on_give_up_asks_during_the_first_move(open_screen):
    screen = open_screen(*GAME)
    screen.type("speed 20\r11223", then="running")
    screen.choose("give up")
    screen.wait_for("Give up this game?")


def test_quit_does_not_wait_behind_a_guess(open_screen):
    screen = wait_with_two_guesses(open_screen)
    screen.send("quit\r")
    screen.wait_until(lambda: screen.session.is_over)
    assert len(screen.session.host.round.rows) == 1


def test_a_stray_escape_does_not_swallow_the_next_digits(open_either):
    user = open_either(*GAME)
    user.type(f"{ESCAPE}12566", then="● ○ ○ · ·")


def test_a_long_line_of_the_score_is_wrapped(open_screen):
    screen = open_screen("play", "--match", "solver", "--names", "Alexandra")
    screen.type("peek", then="The registers are shown")
    screen.wait_for_pane("time)")
