"""A game is saved after every move, and can be resumed."""

from pathlib import Path

import pytest
from game_helpers import GameProcess, autosaving_repl
from helpers import Repl, run_process

from calcvm.repl.autosave import Autosaver


def from_the_echo_on(output):
    """Return the output without what was printed before the first line was read."""
    return output.partition("> ")[2]


@pytest.mark.parametrize(
    ("arguments", "moves"),
    [
        (["--seed", "1984", "--lang", "ru"], ["12566", "66726", "66762"]),
        (
            ["--match", "friend", "--names", "Ann,Bob"],
            ["12345", "11223", "12345", "88888", "88888"],
        ),
        (["breaker"], ["0.0", "5.0"]),
        (["--by-message"], ["11223", "5.0"]),
    ],
)
@pytest.mark.slow
def test_a_game_killed_after_any_move_resumes_whole(arguments, moves):
    uninterrupted = GameProcess(*arguments)
    replies = [uninterrupted(move) for move in moves]
    uninterrupted.kill()
    for move, reply in zip(moves, replies, strict=True):
        game = GameProcess(*arguments)
        assert from_the_echo_on(game(move)) == from_the_echo_on(reply)
        game.kill()
        arguments = ["--resume"]
    assert "no unfinished game" in run_process("play", "--resume").stderr


def test_two_games_at_once_keep_their_own_files():
    first = autosaving_repl()
    second = autosaving_repl()
    first("play mastermind", "1122")
    second("play", "11223")
    first("3344")
    third = autosaving_repl()
    third("play")  # it has no move, so it hides neither of the others
    for guesses in (["1122", "3344"], ["11223"]):
        later = Repl()
        Autosaver(later).resume_newest("games")
        assert [row.guess for row in later.host.round.rows] == guesses
        later("give up")


def test_a_state_folder_that_cannot_be_written_costs_one_warning():
    Path("state").touch()
    result = run_process("play", "--seed", "1984", text="11223\n12566\n66762")
    assert result.returncode == 0
    assert len(result.stderr.splitlines()) == 1
    assert "Guesses: 3" in result.stdout
