"""Any program with a .game line is played on the board, and the bundled ones are no different."""

import random
from pathlib import Path

import pytest
from helpers import Repl

from calcvm.files import bundled_programs
from calcvm.logika.rules import GAMES, score


def write_edited_copy(name, old, new):
    """Write a bundled program with `old` replaced by `new` to mine.calc, and return that name."""
    source = bundled_programs()[name].read_text("utf-8")
    assert old in source
    Path("mine.calc").write_text(source.replace(old, new), "utf-8")
    return "mine.calc"


def test_the_keystrokes_of_logika_fast_give_a_game_that_plays(cli, calculator):
    calculator.press(cli("asm", "logika-fast", "--to", "keys").out)
    calculator.press("56155 RTN RS")
    for guess, answer in [(56165, 4), (55556, 2.2), (56155, -3)]:
        calculator.press(f"{guess} RS")
        assert float(calculator["X"]) == answer


def test_the_keystrokes_of_breaker_strong_give_a_game_that_plays(cli, calculator):
    calculator.press(cli("asm", "breaker-strong", "--to", "keys").out)
    calculator.press("RTN RS")
    while calculator["X"] > 0:
        blacks, whites = score("83514", str(int(calculator["X"])))
        calculator.press(f"{blacks} ENTER {whites} RS")
    assert blacks == 5
    assert -14 <= calculator["X"] < 0


def test_the_pins_are_the_calculators_own(repl):
    repl.play(write_edited_copy("logika", "KRCL hits", "RCL hits"), secret="12345")
    out = repl("23451")
    assert "0.0" in out
    assert "calcvm verify mine.calc" in out


@pytest.mark.parametrize("line", ["1234", "11119", "11119 RS", "1234.5 RS", "RS"])
def test_an_invalid_guess_never_reaches_the_fast_program(repl, line):
    repl.play("logika-fast", secret="12345")
    steps = repl.calc.state.steps
    assert "A code has" in repl(line)
    assert repl.calc.state.steps == steps
    assert "[-1. " in repl("12345")


def test_a_seeded_secret_is_found_without_the_programs_names(repl):
    repl.play(write_edited_copy("logika", ".reg peg", "; .reg peg"), seed="1984")
    assert "6  6  7  6  2" in repl("give up")


@pytest.mark.parametrize("move", ["11223", "11223 RS"])
@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("score:  5 -  JNZ total", "score: 5 - GTO score", "does not stop"),
        ("total:  5 +", "total: 9 *", "cannot be"),
    ],
)
def test_a_faulty_codemaker_is_named(repl, old, new, fault, move):
    repl.play(write_edited_copy("logika-fast", old, new), secret="12345")
    out = repl(move)
    assert fault in out
    assert "calcvm verify mine.calc" in out
    assert repl.host.round.rows == []


def test_a_faulty_breaker_is_named(repl):
    breaker = write_edited_copy("breaker-strong", "CHS GTO colour", "9 GTO colour")
    repl(f"play {breaker}")
    assert "calcvm verify mine.calc" in repl("0.0")
    assert repl.host.round.rows == []


def test_a_program_that_hangs_at_once_starts_no_game(cli):
    Path("spin.calc").write_text(".game logika\ntop: GTO top")
    status, _, err = cli("play", "spin.calc")
    assert status == 2
    assert "does not stop" in err


def test_a_program_that_does_not_show_0_after_the_secret_starts_no_game(cli):
    Path("open.calc").write_text(".game logika\nSTO 1 STOP")  # the secret would stay on display
    assert "calcvm verify open.calc" in cli("play", "open.calc").err


def test_a_program_without_a_game_line_starts_no_game(cli):
    assert "has no .game line" in cli("play", "circle").err


def test_ones_own_breaker_is_an_opponent_and_is_saved_with_the_match(repl):
    breaker = write_edited_copy("breaker-strong", "A stronger", "My")
    repl(f"match {breaker} logika-fast", "11111", "save game")
    Path(breaker).unlink()
    later = Repl()
    later("restore game", "give up", "1.0", "1.1")
    assert later.host.round.guess == "33312"
    assert "Round 1 of 2" in later("new", "yes")
    assert float(later.calc["K"]) == 988888.87


def test_a_game_may_draw_at_random_whatever_the_player_has_keyed(repl):
    Path("wild.calc").write_text(
        ".game breaker\ntop: RANDOM 8 * INT 1 + 11111 * STOP\nSWAP 5 - JNZ top\n1 CHS STOP"
    )
    repl.calc.seed(7)
    repl("play wild.calc", "2.5 FRAC ENTER 3 +", "0.0")
    assert len(repl.host.round.rows) == 1
    assert repl.calc["X"] == int(repl.host.round.guess)


@pytest.mark.parametrize("name", ["logika", "bulls-cows"])
def test_any_secret_is_discovered_by_guessing(repl, name):
    rng = random.Random(name)
    for _ in range(12):
        secret = GAMES[name].draw(rng)
        repl.play(name, secret=secret)
        assert repl.host.driver.discover_secret() == secret
