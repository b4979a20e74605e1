"""A game cannot be spoilt or lost, and can be played at a distance."""

import random
import re
import subprocess
from pathlib import Path

import pytest
from helpers import CALCVM, Repl, run_process

from calcvm import CalcError
from calcvm.asm.spelling import KEY_NAMES
from calcvm.games.challenge import read_token, token_for
from calcvm.logika.rules import GAMES, score
from calcvm.repl.keeper import Keeper

MEDDLING = [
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
]
MEDDLING += [
    "back",
    "back 40",
    "back 400",
    "step 7",
    "continue",
    "break 40",
    "delete",
    "watch 8",
    "undo",
]
MEDDLING += [
    "set R9 = 1",
    "model b3-34",
    "model draft",
    "angle deg",
    "peek",
    "left",
    "board",
    "nudge",
]
MEDDLING += ["save s", "GTO 75 RS", "fix 1 1.1", "9 9 9 RS", "finish", "STO", "K"]
STARTS = [(name, {}) for name in [*GAMES, "breaker", "logika-fast"]]
STARTS += [
    ("logika", {"seed": "1984"}),
    ("mastermind", {"limit": 4}),
    ("bulls-cows", {"by_message": True}),
]
STARTS += [("logika", {"opponent": "calculator"}), ("mastermind", {"opponent": "solver"})]
STARTS += [("logika4", {"opponent": "friend"})]


def honest_move(repl, secret, chance):
    """Typed, or keyed. `secret` is that of the person who answers."""
    round, game = repl.host.round, repl.host.round.game
    if round.phase == "hiding":
        return secret
    if repl.host.driver.wants_answer and round.guess:
        answer = score(secret, round.guess)
        keyed = [f"CX {answer.blacks} ENTER {answer.whites} RS"] if round.mode == "breaker" else []
        return chance.choice([str(answer), answer.message, *keyed])
    guess = round.secret if round.secret and chance.random() < 0.1 else game.draw(chance)
    return chance.choice([guess, f"CX {guess} RS"]) if round.mode == "codemaker" else guess


@pytest.mark.parametrize(("name", "options"), STARTS, ids=str)
@pytest.mark.slow
def test_no_keys_or_commands_spoil_a_game(name, options):
    chance, repl, rows = random.Random(f"{name}{options}"), Repl(), 0
    repl.calc.max_steps, options = 600, dict(options)
    for _ in range(200):
        if not repl.host.is_unfinished:
            repl.play(name, **options)
            secret = repl.host.round.game.draw(chance)
        round, before = repl.host.round, len(repl.host.round.rows)
        if chance.random() < 0.4:
            is_honest = repl.host.is_move("1")
            line = honest_move(repl, secret, chance)
            repl(line)
        else:
            line = chance.choice([*MEDDLING, " ".join(chance.choices(KEY_NAMES[11:], k=3))])
            repl(line, *(["restore s"] if line == "save s" and round.phase != "hiding" else []))
            is_honest = False
        if round.mode == "codemaker":
            assert all(row.answer == score(round.secret, row.guess) for row in round.rows), line
            if round.phase == "won" and len(round.rows) > before and round is repl.host.round:
                assert (
                    f"-{len(round.rows)}." in "".join(repl.lines).replace(" ", "") or line == "GSB"
                )
        elif is_honest and len(round.rows) > before:
            assert round.rows[-1].answer == score(secret, round.rows[-1].guess), line
        rows += len(round.rows) > before
    assert rows > 5


@pytest.mark.parametrize("keys", ["В/О С/П", "5 STO 1", "reset", "F EE 1 2 F CHS"])
@pytest.mark.parametrize("move", ["66762", "66762 RS"])
def test_a_disturbed_game_says_so_and_is_put_back(repl, keys, move):
    repl.play(seed="1984")
    assert "disturbed" in repl("12566", keys)
    out = repl(move)
    assert all(text in out for text in ("put back", "[-2. ", "Guesses: 2"))


def test_harmless_keys_disturb_nothing(repl):
    repl.play(seed="1984")
    assert not re.search("disturbed|put back", repl("2 ENTER 3 +", "RCL 9", "1234 RS", "12566"))


def test_back_keeps_the_board_and_the_turns_in_step(repl):
    repl.play(seed="1984")
    assert "The board has 1 row now" in repl("11111", "22222", "back 3")
    assert "[-2. " in repl("66762")


def test_a_stray_run_in_the_breakers_game(repl):
    repl("play breaker", "0.0", "RS", "0.0", "0.0")
    assert [row.guess for row in repl.host.round.rows] == ["11111", "22222", "33333"]


class Copy:
    """calcvm in a process of its own."""

    def __init__(self, *words):
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        self.process = subprocess.Popen([*CALCVM, "play", *words], encoding="utf-8", **pipes)

    def __call__(self, line):
        print(line, "; over", sep="\n", file=self.process.stdin, flush=True)
        lines = []
        while sum(line.startswith("> ") for line in lines) < 2:  # up to the echo of the remark
            lines.append(self.process.stdout.readline())
            assert lines[-1]
        return "".join(lines[:-1])

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.mark.parametrize(
    ("words", "moves"),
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
def test_killed_after_any_move_it_resumes_whole(words, moves):
    whole = Copy(*words)
    expected = [whole(move) for move in moves]
    whole.kill()
    for move, reply in zip(moves, expected, strict=True):
        copy, words = Copy(*words), ["--resume"]
        assert copy(move).partition("> ")[2] == reply.partition("> ")[2]
        copy.kill()
    assert "no unfinished game" in run_process("play", "--resume").stderr


def kept_repl():
    repl = Repl()
    return repl, Keeper(repl)


def test_two_games_at_once_keep_their_own_files():
    (first, _), (second, _) = kept_repl(), kept_repl()
    first("play mastermind", "1122")
    second("play", "11223")
    first("3344")
    kept_repl()[0]("play")  # untouched, so it hides neither
    for guesses in (["1122", "3344"], ["11223"]):
        later, keeper = kept_repl()
        keeper.resume("games")
        assert [row.guess for row in later.host.round.rows] == guesses
        later("give up")


def test_a_state_folder_that_cannot_be_written_costs_one_warning():
    Path("state").touch()
    result = run_process("play", "--seed", "1984", text="11223\n12566\n66762")
    assert (result.returncode, len(result.stderr.splitlines())) == (0, 1)
    assert "Guesses: 3" in result.stdout


def test_new_asks_before_it_drops_a_match(repl):
    repl("match calculator", "give up")
    assert "Nothing is changed" in repl("new", "no")
    assert repl.host.match.costs == [15]
    assert "Round 1 of 2" in repl("new", "yes")


def test_two_copies_play_by_message():
    maker, guesser = Copy("mastermind", "--secret"), Copy("mastermind", "--by-message")
    assert "3632" not in maker("3632")
    out = ""
    while "You broke the code" not in out:
        assert not re.search("Try|possible", out)
        guess = re.search(r"Try (\d+)", guesser("hint"))[1]
        guesser(guess)
        out = guesser(re.search(r"Send back: (\S+)", maker(guess))[1])
    assert "Guesses: 5" in out
    maker.kill(), guesser.kill()


def test_two_copies_play_by_token():
    maker = Copy()
    token = re.search(r"calcvm play --challenge (\w+)$", maker("challenge bulls-cows 0472"), re.M)[
        1
    ]
    guesser = Copy("--challenge", token)
    assert "0472" not in guesser("0427")
    assert "Guesses: 2" in guesser("0472")
    maker.kill(), guesser.kill()


def test_a_token_of_version_1_opens_and_a_mistyped_one_does_not():
    token = "uee7ca4w"
    assert (read_token(token.upper()), token_for("logika", "12345")) == (("logika", "12345"), token)
    slips = {
        token[:at] + char + token[at + 1 :]
        for at in range(8)
        for char in ["", "я", *"abcdefghijklmnopqrstuvwxyz234567"]
    }
    slips |= {token[:at] + token[at + 1] + token[at] + token[at + 2 :] for at in range(7)}
    for slip in slips - {token}:
        with pytest.raises(CalcError, match="is not a challenge"):
            read_token(slip)


@pytest.mark.parametrize("name", GAMES)
def test_the_solver_is_an_opponent_in_every_game(repl, name):
    assert "reference engine, not the calculator" in repl(
        f"match solver {name}", "nudge", "peek", "give up"
    )
    secret, out = GAMES[name].draw(random.Random(1)), ""
    while repl.host.is_unfinished:
        out = repl(str(score(secret, repl.host.round.guess)))
    assert "You: 15 guesses (helped 2 times)" in out
    assert "Winner: Solver" in out


def test_rows_make_it_possible_to_lose(repl):
    repl.play(secret="12345", limit=2)
    assert "No rows are left.\nThe code was  1  2  3  4  5" in repl("11111", "22222")


def test_the_player_is_shown_which_answer_was_wrong(repl):
    repl("play breaker")
    while not repl.host.driver.conflict():
        answer = score("83514", repl.host.round.guess)
        repl("1.0" if len(repl.host.round.rows) == 4 else str(answer))
    right = score("83514", repl.host.round.rows[4].guess)
    assert re.fullmatch(rf"Row 5: \d+ earns {right}, not 1.0. Type fix 5 {right}", repl("83514"))


def test_every_nudge_is_true():
    chance, tests = (
        random.Random(5),
        {
            r"has (\d) more than once": lambda code, digit: code.count(digit) > 1,
            r"has a (\d)": lambda code, digit: digit in code,
            r"has no (\d)": lambda code, digit: digit not in code,
            r"has (\d) once at most": lambda code, digit: code.count(digit) < 2,
            r"Peg (\d) is not a (\d)": lambda code, place, digit: code[int(place) - 1] != digit,
            r"Some colour": lambda code: len(set(code)) < len(code),
            r"Nothing simple": lambda code: True,
        },
    )
    repl, seen = Repl(), set()
    for _ in range(12):
        repl.play(secret=(secret := GAMES["logika"].draw(chance)))
        for _ in range(4):
            for line in repl(GAMES["logika"].draw(chance), *["nudge"] * 4).split("\n")[-4:]:
                (pattern,) = (pattern for pattern in tests if re.search(pattern, line))
                assert tests[pattern](secret, *re.search(pattern, line).groups()), line
                seen.add(pattern)
    assert len(seen) >= 6


def test_small_helps(repl, cli):
    assert "9 is an empty hole" in repl("play logika-blank", "rules").replace("\n", " ")
    repl.play(seed="1984")
    assert "66276 66762 67626 76626" in repl("1,2,5,6,6", "blue Blue pink orange blue", "left")
    assert "[-2. " in repl("undo", "66762")
    assert "0 is read as one white pin" in repl("play breaker", "0")
    assert cli("solve", "red,red,2,2,yellow=1.1", "1,4,5,5,6=0.2").out.startswith("47225")


def test_stats_of_version_1_stand_beside_the_solvers():
    repl, _ = kept_repl()
    repl.play("mastermind", secret="3632")
    repl("1111", "3632", "new", "1111", "give up")
    with open("state/calcvm/stats.jsonl", "a") as file:
        file.write(
            '{"version": 1, "game": "mastermind", "secret": "1122", "guesses": 4, "won": true}\n[\n'
        )
    out = repl("stats")
    assert re.search(r"mastermind +3 +2 +2 +3.0 +3.0", out)
    assert "cannot be read: 1" in out


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("name", ["logika6", "bulls-cows", "logika-blank"])
@pytest.mark.slow
def test_every_table_fits_60_columns(language, name):
    repl = Repl(language)
    Keeper(repl)
    repl.play(name, seed="7")
    secret = repl.host.round.secret
    repl(secret[::-1], secret[1:] + secret[0])
    tables = repl("rules", "help", "left", secret[:-2] + secret[:-3:-1])
    repl(secret)
    assert max(map(len, (tables + "\n" + repl("review", "stats")).split("\n"))) <= 60
