"""The board as it is printed through a pipe."""

import pytest
from helpers import run_process


@pytest.mark.slow
def test_a_long_game_prints_only_its_last_rows():
    output = run_process("play", "--seed", "1984", text="11223\n" * 100).stdout
    first_full_board, *_, last_board = output.split("> ")[12:]
    assert last_board.count("\n") == first_full_board.count("\n")
    assert " 89 " in last_board
