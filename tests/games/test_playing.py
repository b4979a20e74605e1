"""Whole games and matches in both languages, typed moves, and the options of `calcvm play`."""

import random
import re
from collections import Counter

import pytest
from helpers import Repl

from calcvm.language import tr, using_language
from calcvm.logika.rules import GAMES, score
from calcvm.repl.screen.codeview import CodeView
from calcvm.repl.screen.debugpane import debugger_pane_rows

PLAYER_WINS = "You broke the code! Guesses: {count:|}."
CALCULATOR_WINS = "The calculator broke your code. Guesses: {count:|}."
MATCH_WINNER = "The match is over. Winner: {name}."


@pytest.fixture(params=["en", "ru"])
def session(request):
    """A session in each language in turn."""
    with using_language(request.param):
        yield Repl(request.param)


def says(session, out, phrase, **values):
    """Return whether `out` has the phrase in the session's language; assert that `out` fits."""
    text = tr(phrase, **values)
    is_russian = bool(re.search("[а-я]", text))
    assert is_russian == (session.language == "ru")
    assert max(map(len, out.split("\n"))) <= 80, out
    return text in out


def debug_pane_text(repl):
    return "\n".join(
        "".join(piece[1] for piece in line)
        for line in debugger_pane_rows(CodeView(repl, repl), 70, 26)
    )


def follow_hints(session):
    """Play the solver's guesses to the end of the round, and return the last move's output."""
    round = session.host.round
    out = ""
    while round.phase == "playing":
        guess = re.search(r"\d{4,6}", session("hint"))[0]
        out = session(guess)
    return out


def answer_truthfully(session, secret, as_message=False):
    """Answer each guess to the end of the round, and return the last answer's output."""
    round = session.host.round
    out = ""
    while round.phase == "playing":
        answer = score(secret, round.guess)
        out = session(answer.message if as_message else str(answer))
    return out


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.slow
def test_each_game_is_played_to_its_end(session, name):
    assert says(session, session.play(name, seed="1984"), "keys")
    out = follow_hints(session)
    round = session.host.round
    assert says(session, out, PLAYER_WINS, count=len(round.rows))
    assert session.calc["X"] == -len(round.rows)
    assert all(row.answer == score(round.secret, row.guess) for row in round.rows)


@pytest.mark.parametrize("as_message", [False, True])
def test_the_breaker_is_played_to_its_end(session, as_message):
    assert says(session, session("play breaker"), "Blacks and whites?")
    out = answer_truthfully(session, "83514", as_message)
    assert says(session, out, CALCULATOR_WINS, count=-int(session.calc["X"]))


@pytest.mark.parametrize("repair", ["fix 1 0.0", "исправить 1 -"])
def test_a_contradiction_is_named_at_once_and_corrected(session, repair):
    out = session("play breaker", "1 0", "0.0")
    assert says(session, out, "No code fits these rows together: {rows}.", rows="1, 2")
    session(repair)
    assert says(session, answer_truthfully(session, "88888"), CALCULATOR_WINS, count=8)


def test_a_new_answer_replaces_the_one_in_conflict(repl):
    assert "Guesses: 3" in repl("play breaker", "0.0", "0.0", "0.2", "5.0")


def test_a_lone_zero_is_read_as_one_white_pin(repl):
    assert "0 is read as one white pin" in repl("play breaker", "0")


def test_a_match_for_two(session):
    out = session("match friend")
    second_player = tr("Player 2")
    request = "{name}, type your secret code. It will not be shown."
    assert says(session, out, request, name=second_player.capitalize())
    assert session.host.wants_secret
    out = session("87659", "87654")
    assert "8765" not in out
    assert "8765" not in debug_pane_text(session)
    session("11223", "87654", "12121")
    out = session("12121")
    assert session.host.match.totals == (2, 1)
    assert says(session, out, MATCH_WINNER, name=second_player)


def test_a_match_against_the_calculator(session):
    assert says(session, session("match calculator", "give up"), "The code was")
    out = answer_truthfully(session, "22222")
    assert session.host.match.totals == (15, 2)
    assert says(session, out, MATCH_WINNER, name=tr("Calculator"))


def test_a_saved_game_is_finished_in_a_later_session(session):
    session.play("logika", secret="12345")
    assert session("12453", "save game").count("2.3  11000") == 1
    later = Repl(session.language)
    assert says(later, later("restore game", "12345"), PLAYER_WINS, count=2)


def test_the_coach_speaks_only_when_asked(session):
    session.play("logika", secret="56678")
    warning = "Coach: {guess} could not win. It contradicts row {row}."
    assert not says(session, session("11223", "11111"), warning, guess="11111", row=1)
    assert says(session, session("left"), "Codes still possible: {count}.", count=5**5)
    assert says(session, session("coach on", "22222"), warning, guess="22222", row=1)
    assert says(session, session("review"), "the review comes after the game")
    out = session("56678", "review")
    assert says(session, out, "solver")
    assert re.search(r"1 +32768 +11223 +0\.0 +7105 +11234 +7051 +\w+\n +2 +3125 +11111\*", out)
    assert says(session, session("help"), "show the board again")


def test_a_game_is_lost_when_its_rows_run_out(repl):
    repl.play(secret="12345", limit=2)
    assert "No rows are left.\nThe code was  1  2  3  4  5" in repl("11111", "22222")


def test_a_guess_may_have_commas_or_the_names_of_colours(repl):
    repl.play(seed="1984")
    repl("1,2,5,6,6", "blue Blue pink orange blue")
    assert [row.guess for row in repl.host.round.rows] == ["12566", "66726"]


def test_a_move_that_is_taken_back_is_not_counted(repl):
    repl.play(seed="1984")
    repl("12566", "66726")
    assert "[-2. " in repl("undo", "66762")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("1122", "has 5 digits"),
        ("112233", "has 5 digits"),
        ("", "has 5 digits"),
        ("11229", "digits 1-8"),
        ("²²²²²", "digits 1-8"),
        ("-11223", "digits 1-8"),
        ("1122x", "digits 1-8"),
        ("hnit", "try hint"),
    ],
)
def test_a_mistyped_line_says_why_and_changes_nothing(repl, line, reason):
    repl("play", "1 1 2 2 3")
    before = repl.calc.state.copy()
    assert reason in repl(line)
    assert repl.calc.state == before
    assert len(repl.host.round.rows) == 1


def test_the_debug_pane_hides_the_secret_until_asked(repl):
    def pane_depends_on_secret(*lines):
        texts = set()
        for secret in ("12345", "12453"):
            repl.play("logika", secret=secret)
            repl(*lines)
            texts.add(debug_pane_text(repl))
        return len(texts) > 1

    assert not pane_depends_on_secret()
    assert not pane_depends_on_secret("11888")
    assert pane_depends_on_secret("peek")


def test_without_a_seed_the_secret_varies(repl):
    secrets = set()
    for _ in range(20):
        repl("play")
        secrets.add(repl.host.round.secret)
    assert len(secrets) > 15


def test_codes_are_drawn_uniformly():
    rng = random.Random(2)
    counts = Counter(GAMES["logika"].draw(rng) for _ in range(10 * 8**5))
    chi_square = sum((counts[code] - 10) ** 2 / 10 for code in GAMES["logika"].codes())
    assert abs(chi_square - 32767) < 4 * 256  # four standard deviations


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--secret", "1234"], "5 digits"),
        (["--seed", "0"], "not a seed"),
        (["--seed", "2", "--secret", "12345"], "not both"),
        (["breaker", "--secret", "12345"], "give no secret"),
        (["mastermind", "--match", "calculator"], "at logika"),
        (["--match", "friend", "--rounds", "3"], "even number"),
        (["--restore", "lost"], "cannot read lost"),
    ],
)
def test_bad_options_are_refused(cli, arguments, message):
    status, out, err = cli("play", *arguments)
    assert status == 2
    assert out == ""
    assert message in err
