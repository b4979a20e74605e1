"""No key or command spoils a game on the calculator: the driver checks it against a twin."""

import random
import re

import pytest
from game_helpers import autosaving_repl

from calcvm import Calculator
from calcvm.asm.spelling import KEY_NAMES
from calcvm.logika.rules import GAMES, score
from calcvm.machine.keyboard import KEY_POINT

MEDDLING_LINES = [
    "В/О С/П",
    "5 STO 1",
    "CX STO 8",
    "RS",
    "RTN",
    "GSB",
    "F EE",
    "F EE 1 2 F CHS",
    "F CHS",
    "reset",
    "back",
    "back 40",
    "back 400",
    "step 7",
    "continue",
    "break 40",
    "delete",
    "watch 8",
    "undo",
    "set R9 = 1",
    "model b3-34",
    "model draft",
    "angle deg",
    "peek",
    "left",
    "board",
    "nudge",
    "save s",
    "GTO 75 RS",
    "fix 1 1.1",
    "9 9 9 RS",
    "finish",
    "STO",
    "K",
]
COMMAND_KEYS = KEY_NAMES[KEY_POINT + 1 :]  # all but the digits and the point
STARTS = [
    *((name, {}) for name in [*GAMES, "breaker", "logika-fast"]),
    ("logika", {"seed": "1984"}),
    ("mastermind", {"limit": 4}),
    ("bulls-cows", {"by_message": True}),
    ("logika", {"opponent": "calculator"}),
    ("mastermind", {"opponent": "solver"}),
    ("logika4", {"opponent": "friend"}),
]


def honest_move(repl, secret, rng):
    """Return a valid move, as text or as keys. `secret` is that of the person who answers."""
    round = repl.host.round
    if round.phase == "hiding":
        return secret
    if repl.host.driver.wants_answer and round.guess:
        answer = score(secret, round.guess)
        forms = [str(answer), answer.message]
        if round.mode == "breaker":
            forms.append(f"CX {answer.blacks} ENTER {answer.whites} RS")
        return rng.choice(forms)
    should_win = round.secret and rng.random() < 0.1
    guess = round.secret if should_win else round.game.draw(rng)
    if round.mode == "codemaker":
        return rng.choice([guess, f"CX {guess} RS"])
    return guess


def meddle(repl, rng):
    """Enter a random line of keys or a command, and return it. A save is restored at once."""
    random_keys = " ".join(rng.choices(COMMAND_KEYS, k=3))
    line = rng.choice([*MEDDLING_LINES, random_keys])
    if line == "save s" and repl.host.round.phase != "hiding":
        repl(line, "restore s")
    else:
        repl(line)
    return line


@pytest.mark.parametrize(("name", "options"), STARTS, ids=str)
@pytest.mark.slow
def test_no_keys_or_commands_spoil_a_game(repl, name, options):
    rng = random.Random(f"{name}{options}")
    repl.calc.max_steps = 600
    rows_added = 0
    for _ in range(200):
        if not repl.host.is_unfinished:
            repl.play(name, **options)
            secret = repl.host.round.game.draw(rng)
        round = repl.host.round
        rows_before = len(round.rows)
        if rng.random() < 0.4:
            was_honest_move = repl.host.is_move("1")
            line = honest_move(repl, secret, rng)
            repl(line)
        else:
            was_honest_move = False
            line = meddle(repl, rng)
        has_new_row = len(round.rows) > rows_before
        if has_new_row:
            rows_added += 1

        if round.mode == "codemaker":
            assert all(row.answer == score(round.secret, row.guess) for row in round.rows), line
            has_just_won = has_new_row and round.phase == "won" and round is repl.host.round
            if has_just_won and line != "GSB":
                assert f"-{len(round.rows)}." in "".join(repl.lines).replace(" ", "")
        elif was_honest_move and has_new_row:
            assert round.rows[-1].answer == score(secret, round.rows[-1].guess), line
    assert rows_added > 5


@pytest.mark.parametrize("keys", ["В/О С/П", "5 STO 1", "reset", "F EE 1 2 F CHS"])
@pytest.mark.parametrize("move", ["66762", "66762 RS"])
@pytest.mark.slow
def test_a_disturbed_game_says_so_and_is_put_back(repl, keys, move):
    repl.play(seed="1984")
    assert "disturbed" in repl("12566", keys)
    out = repl(move)
    assert "put back" in out
    assert "[-2. " in out
    assert "Guesses: 2" in out


def test_harmless_keys_disturb_nothing(repl):
    repl.play(seed="1984")
    assert not re.search("disturbed|put back", repl("2 ENTER 3 +", "RCL 9", "1234 RS", "12566"))


def test_keys_and_commands_work_in_mid_game(repl):
    repl.play("logika", secret="12345")
    assert repl("2 ENTER 3 +") == "[ 5.          ]"
    assert "3.2" in repl("CX 7", "12354")
    assert "0.0" in repl("RTN", "88888")
    assert "1.0" in repl("11111 RS")
    assert "ЕГГОГ" in repl("11119 RS")
    assert len(repl.host.round.rows) == 3
    repl("12345", "back 5")
    assert len(repl.host.round.rows) == 3
    assert "Guesses: 4" in repl("continue")


def test_stepping_back_keeps_the_board_and_the_count_of_guesses_in_step(repl):
    repl.play(seed="1984")
    assert "The board has 1 row now" in repl("11111", "22222", "back 3")
    assert "[-2. " in repl("66762")


def test_a_stray_run_does_not_make_the_breaker_skip_a_guess(repl):
    repl("play breaker", "0.0", "RS", "0.0", "0.0")
    assert [row.guess for row in repl.host.round.rows] == ["11111", "22222", "33333"]


def test_a_guess_runs_the_program_twice_at_most(monkeypatch):
    repl = autosaving_repl()
    repl.play("logika", secret="12345")
    repl("11223")
    steps_by_slice = []
    run_slice = Calculator.run_slice

    def counting_run_slice(calc, *rest):
        before = calc.state.steps
        run_slice(calc, *rest)
        steps_by_slice.append(calc.state.steps - before)

    monkeypatch.setattr(Calculator, "run_slice", counting_run_slice)
    before = repl.calc.state.steps
    repl("12453")
    steps_of_one_run = repl.calc.state.steps - before
    assert steps_of_one_run > 0
    assert sum(steps_by_slice) == 2 * steps_of_one_run
