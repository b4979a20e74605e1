"""Playing with a distant friend: by messages, or by a challenge token."""

import re

import pytest
from game_helpers import GameProcess

from calcvm import CalcError
from calcvm.games.challenge import read_token, token_for

TOKEN = "uee7ca4w"  # version 1: logika, 12345
BASE_32 = "abcdefghijklmnopqrstuvwxyz234567"


def test_two_processes_play_by_message():
    maker = GameProcess("mastermind", "--secret")
    guesser = GameProcess("mastermind", "--by-message")
    assert "3632" not in maker("3632")
    out = ""
    while "You broke the code" not in out:
        assert not re.search("Try|possible", out)
        guess = re.search(r"Try (\d+)", guesser("hint"))[1]
        guesser(guess)
        answer = re.search(r"Send back: (\S+)", maker(guess))[1]
        out = guesser(answer)
    assert "Guesses: 5" in out
    maker.kill()
    guesser.kill()


def test_two_processes_play_by_token():
    maker = GameProcess()
    invitation = maker("challenge bulls-cows 0472")
    token = re.search(r"calcvm play --challenge (\w+)$", invitation, re.MULTILINE)[1]
    guesser = GameProcess("--challenge", token)
    assert "0472" not in guesser("0427")
    assert "Guesses: 2" in guesser("0472")
    maker.kill()
    guesser.kill()


def test_a_token_of_version_1_is_written_and_read():
    assert token_for("logika", "12345") == TOKEN
    assert read_token(TOKEN.upper()) == ("logika", "12345")


def test_a_token_with_a_letter_dropped_changed_or_swapped_is_refused():
    typos = set()
    for place in range(len(TOKEN)):
        for replacement in ["", "я", *BASE_32]:
            typos.add(TOKEN[:place] + replacement + TOKEN[place + 1 :])
    for place in range(len(TOKEN) - 1):
        typos.add(TOKEN[:place] + TOKEN[place + 1] + TOKEN[place] + TOKEN[place + 2 :])
    for typo in typos - {TOKEN}:
        with pytest.raises(CalcError, match="is not a challenge"):
            read_token(typo)


@pytest.mark.parametrize("answer", ["2б", "2 Б", "2б.", "2б и"])
def test_a_letter_that_may_mean_bulls_or_whites_is_refused_in_bulls_and_cows(repl, answer):
    repl.play("bulls-cows", by_message=True)
    assert "may mean bulls or whites" in repl("1234", answer)
    repl("2б 0к")
    assert [str(row.answer) for row in repl.host.round.rows] == ["2.0"]
