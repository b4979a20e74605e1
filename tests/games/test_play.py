import random
import re
from collections import Counter
from pathlib import Path

import pytest
from helpers import Repl

from calcvm import Calculator
from calcvm.files import bundled
from calcvm.language import speaking, tr
from calcvm.logika.rules import GAMES, score
from calcvm.repl.keeper import Keeper
from calcvm.repl.screen.debugpane import debug_rows


@pytest.fixture(params=["en", "ru"])
def table(request):
    with speaking(request.param):
        yield Repl(request.param)


def says(table, out, phrase, **facts):
    """It is in the table's language, and fits the screen."""
    text = tr(phrase, **facts)
    assert bool(re.search("[а-я]", text)) == (table.language == "ru")
    assert max(map(len, out.split("\n"))) <= 80, out
    return text in out


def face(repl):
    return "\n".join("".join(piece[1] for piece in line) for line in debug_rows(repl, 70, 26))


def follow_hints(table):
    round, out = table.host.round, ""
    while round.phase == "playing":
        out = table(re.search(r"\d{4,6}", table("hint"))[0])
    return out


def answer_for(table, secret, as_row=False):
    round, out = table.host.round, ""
    while round.phase == "playing":
        answer = score(secret, round.guess)
        out = table(answer.message if as_row else str(answer))
    return out


@pytest.mark.parametrize("name", GAMES)
def test_each_game_to_its_end(table, name):
    table.play(name, seed="1984")
    assert says(table, "\n".join(table.lines), "keys")
    out, round = follow_hints(table), table.host.round
    assert says(table, out, "You broke the code! Guesses: {count:|}.", count=len(round.rows))
    assert table.calc["X"] == -len(round.rows)
    assert all(row.answer == score(round.secret, row.guess) for row in round.rows)


@pytest.mark.parametrize("as_row", [False, True])
def test_the_breaker_to_its_end(table, as_row):
    assert says(table, table("play breaker"), "Blacks and whites?")
    out = answer_for(table, "83514", as_row)
    assert says(
        table,
        out,
        "The calculator broke your code. Guesses: {count:|}.",
        count=-int(table.calc["X"]),
    )


@pytest.mark.parametrize("repair", ["fix 1 0.0", "исправить 1 -"])
def test_a_contradiction_is_named_at_once_and_corrected(table, repair):
    out = table("play breaker", "1 0", "0.0")
    assert says(table, out, "No code fits these rows together: {rows}.", rows="1, 2")
    table(repair)
    assert says(
        table,
        answer_for(table, "88888"),
        "The calculator broke your code. Guesses: {count:|}.",
        count=8,
    )


def test_a_new_answer_replaces_the_one_in_conflict(repl):
    repl("play breaker", "0.0", "0.0", "0.2", "5.0")
    assert "Guesses: 3" in "\n".join(repl.lines)


def test_a_match_for_two(table):
    out = table("match friend")
    assert says(
        table,
        out,
        "{name}, type your secret code. It will not be shown.",
        name=table.host.tell.players(table.host.match)[1],
    )
    assert table.host.wants_secret
    out = table("87659", "87654")
    assert "8765" not in out + face(table)
    table("11223", "87654", "12121")
    out = table("12121")
    assert table.host.match.totals == (2, 1)
    assert says(
        table,
        out,
        "The match is over. Winner: {name}.",
        name=table.host.tell.players(table.host.match)[1],
    )


def test_a_match_against_the_calculator(table):
    assert says(table, table("match calculator", "give up"), "The code was")
    out = answer_for(table, "22222")
    assert table.host.match.totals == (15, 2)
    assert says(table, out, "The match is over. Winner: {name}.", name=tr("Calculator"))


def test_a_game_by_message_over_several_days(table):
    table.play("logika", secret="12345")
    assert table("12453", "save game").count("2.3  11000") == 1
    later = Repl(table.language)
    assert says(
        later, later("restore game", "12345"), "You broke the code! Guesses: {count:|}.", count=2
    )


def test_the_coach_speaks_only_when_asked(table):
    table.play("logika", secret="56678")
    warning = "Coach: {guess} could not win. It contradicts these rows: {rows}."
    assert not says(table, table("11223", "11111"), warning, guess="11111", rows="1")
    assert says(table, table("left"), "Codes still possible: {count}.", count=5**5)
    assert says(table, table("coach on", "22222"), warning, guess="22222", rows="1")
    assert says(table, table("review"), "the review comes after the game")
    out = table("56678", "review")
    assert says(table, out, "solver")
    assert re.search(r"1 +32768 +11223 +0\.0 +7105 +11234 +7051 +\w+\n +2 +3125 +11111\*", out)
    assert says(table, table("help"), "show the board again")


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
    assert (repl.calc.state, len(repl.host.round.rows)) == (before, 1)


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


def test_the_pins_are_the_calculators_own(repl):
    source = bundled()["logika"].read_text("utf-8")
    Path("no-hits.calc").write_text(source.replace("KRCL hits", "RCL hits"), "utf-8")
    repl.play("no-hits.calc", secret="12345")
    out = repl("23451")
    assert ("0.0" in out, "calcvm verify no-hits.calc" in out) == (True, True)


def test_the_panel_hides_the_secret_until_asked(repl):
    def faces(*lines):
        for secret in ("12345", "12453"):
            repl.play("logika", secret=secret)
            repl(*lines)
            yield face(repl)

    assert len(set(faces())) == len(set(faces("11888"))) == 1
    assert len(set(faces("peek"))) == 2


def test_without_a_seed_the_secret_is_drawn_evenly(repl):
    assert len({repl("play") and repl.host.round.secret for _ in range(20)}) > 15
    chance = random.Random(2)
    counts = Counter(GAMES["logika"].draw(chance) for _ in range(10 * 8**5))
    chi_square = sum((counts[code] - 10) ** 2 / 10 for code in GAMES["logika"].codes())
    assert abs(chi_square - 32767) < 4 * 256  # four standard deviations


@pytest.mark.parametrize(
    ("words", "message"),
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
def test_bad_options(cli, words, message):
    status, out, err = cli("play", *words)
    assert (status, out) == (2, "")
    assert message in err


def test_a_guess_runs_the_program_twice_at_most(repl, monkeypatch):
    Keeper(repl)
    repl.play("logika", secret="12345")
    repl("11223")
    counts, run = [], Calculator.run_slice

    def counting(calc, *rest):
        before = calc.state.steps
        run(calc, *rest)
        counts.append(calc.state.steps - before)

    monkeypatch.setattr(Calculator, "run_slice", counting)
    before = repl.calc.state.steps
    repl("12453")
    assert sum(counts) == 2 * (repl.calc.state.steps - before) > 0
