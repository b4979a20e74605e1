"""Whatever keys were pressed before it, a move counts, once, with the right pins."""

import random

import pytest
from terminal import CTRL_C, GAME

from calcvm.asm.spelling import KEY_LEGENDS, KEY_NAMES
from calcvm.logika.rules import score
from calcvm.machine.keyboard import KEY_RS

MODES = {
    "codemaker": ("logika", {}),
    "unchecking codemaker": ("logika-fast", {}),
    "leading zeros": ("bulls-cows", {}),
    "seeded": ("logika", {"seed": "1984"}),
    "relay": ("mastermind", {"secret": "1234", "relayed": True}),
    "breaker": ("breaker", {}),
    "by message": ("mastermind", {"by_message": True}),
    "friend": ("logika4", {"opponent": "friend"}),
    "calculator": ("logika", {"opponent": "calculator"}),
    "solver": ("mastermind", {"opponent": "solver"}),
}
# Random keys seldom reach these states, so half of the trials end in one.
ENDINGS = ["F EE", "F", "K", "STO", "GTO", "GTO 7", "K RCL", "F EE GTO", "CX 7", "1 EE"]
STEP_LIMIT = 700  # a stray run pauses here; a move of any of these games needs fewer
ROWS_BEFORE_GIVING_UP = 6


def ways_to_write(repl, secret, rng):
    """Return the lines, any of which makes the same honest move, and the row that it must add."""
    round = repl.host.round
    if repl.host.driver.wants_answer:
        answer = score(secret, round.guess)
        lines = [str(answer), answer.message, f"{answer.blacks} ENTER {answer.whites} RS"]
        return lines, (round.guess, answer)
    guess = round.game.draw(rng)
    if round.mode == "message":
        answer = score(secret, guess)
        return [f"{guess}={answer}"], (guess, answer)
    return [guess, " ".join(guess), f"{guess} RS"], (guess, score(round.secret, guess))


def press_any_keys(repl, rng):
    """Press random keys one by one, as on the keypad. Take back any move that they make."""
    round = repl.host.round
    rows_before = len(round.rows)
    names = rng.choices(KEY_NAMES, k=rng.randrange(8)) + rng.choice(
        [[], rng.choice(ENDINGS).split()]
    )
    for name in names:
        repl.run_to_end(repl.attempt(repl.press_keypad_key(KEY_NAMES.index(name))))
    while len(round.rows) > rows_before and not round.is_over:
        repl("undo")
    return names


@pytest.mark.parametrize("mode", MODES)
def test_a_move_counts_after_any_keys(repl, mode):
    name, options = MODES[mode]
    rng = random.Random(mode)
    repl.calc.max_steps = STEP_LIMIT
    moves_made = 0
    while moves_made < 30:
        if not repl.host.is_unfinished:
            repl.play(name, **options)
            secret = repl.host.round.game.draw(rng)
        round = repl.host.round
        if round.phase == "hiding":
            repl(round.game.draw(rng))
        keys = press_any_keys(repl, rng)
        if round.is_over:
            continue
        history_before = round.history
        lines, expected_row = ways_to_write(repl, secret, rng)
        line = rng.choice(lines)
        repl(line)
        assert round.history == [*history_before, expected_row], (keys, line)
        moves_made += 1
        if len(round.rows) >= ROWS_BEFORE_GIVING_UP and not round.is_over:
            repl("give up")


def test_a_move_is_made_at_a_pause_in_another(repl):
    repl.play(secret="12345")
    repl("break colour", "11223", "delete", "12354")
    assert repl.host.round.history == [("12354", (3, 2))]


def test_a_line_of_two_moves_makes_both_after_a_prefix(repl):
    repl.play(secret="12345")
    repl("F", "11111 RS 22222 RS")
    assert [row.guess for row in repl.host.round.rows] == ["11111", "22222"]


def test_a_register_or_an_address_on_its_own_line_is_still_keys(repl):
    repl.play(secret="12345")
    repl("CX 7 STO", "1", "GTO", "75")
    assert repl.calc["R1"] == 7
    assert repl.calc.next_step == 75


def test_a_program_can_be_keyed_in_after_the_game(repl):
    repl.play(secret="12345")
    repl("12345", "RTN F EE", "11223")
    assert repl.calc.state.memory[:5] == [1, 1, 2, 2, 3]


@pytest.mark.parametrize("strays", ["F ВП", "F", "К", "x→П", "x→П 1", "БП", "БП 7 5"])
@pytest.mark.slow
def test_a_guess_on_the_keypad_counts_after_stray_clicks(open_screen, strays):
    screen = open_screen(*GAME)
    screen.press(f"{strays} 1 2 5 6 6 С/П")
    screen.wait_for("1.2: one black, two white")
    assert screen.session.host.round.history == [("12566", (1, 2))]


@pytest.mark.parametrize("strays", ["F ВП", "F", "x→П 1"])
@pytest.mark.slow
def test_an_answer_on_the_keypad_counts_after_stray_clicks(open_screen, strays):
    screen = open_screen("play", "breaker")
    screen.press(f"{strays} 2 В↑ 0 С/П")
    screen.wait_for("12222: the calculator's guess")
    assert screen.session.host.round.history == [("11111", (2, 0))]


def test_the_keypad_still_calculates_in_a_game(open_screen):
    screen = open_screen(*GAME)
    screen.press("3 F × x→П 0 2 +")
    screen.wait_for_display(" 11.")
    assert screen.session.calc["R0"] == 9


def test_a_move_does_not_wait_for_a_stray_run_that_never_ends(open_screen):
    screen = open_screen("play", "--by-message")
    screen.type("RS", then="running")
    screen.type("11223=1.0", then="●")


@pytest.mark.parametrize("words", [GAME, ("play", "breaker"), ("play", "--by-message")])
@pytest.mark.slow
def test_a_clicked_move_counts_after_any_clicks_on_the_keypad(open_screen, words):
    rng = random.Random(str(words))
    screen = open_screen(*words)
    round = screen.session.host.round
    for _ in range(4):
        legends = rng.choices(KEY_LEGENDS[:KEY_RS] + KEY_LEGENDS[KEY_RS + 1 :], k=6)
        screen.press(" ".join(legends))
        screen.send(CTRL_C)  # digits among the clicks have begun a move
        screen.settle()
        history_before = round.history
        guess = round.guess or round.game.draw(rng)
        answer = score("66762", guess)
        if round.mode != "breaker":
            screen.pick(" ".join([*guess, "done"]))
        if round.mode != "codemaker":
            pins = ["●"] * answer.blacks + ["○"] * answer.whites
            screen.pick(" ".join([*(pins or ["no"]), "done"]))
        screen.settle()
        assert round.history == [*history_before, (guess, answer)], legends
