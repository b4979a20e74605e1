"""Nothing tells a player about a hidden secret, unless the score counts it as help."""

import pytest
from game_helpers import autosaving_repl

from calcvm.logika.rules import score
from calcvm.repl.commands import COMMANDS

SECRETS = ("12354", "81352")
GUESSES = ("66123", "77353")  # each earns the same pins from both secrets
# Every command is run with each of these, so a new command needs no entry of its own.
ARGUMENTS = ["", "on", "1", "40", "peg1", "X", "colour", "if peg1 > 4", "R1 = 5", "dice", "out"]
ARGUMENTS += ["b3-34", "solver", "12121"]
# What a command has set up may show only later: in a move, or in the calculator's contents.
AFTERWARDS = [GUESSES[1], "back 0", "registers"]


def start_match(secret):
    repl = autosaving_repl()
    repl("match friend", secret, GUESSES[0])
    return repl


def has_had_help(match):
    return match.helps[0] > 0


def transcript(secret, lines, folder, monkeypatch):
    """Enter lines in a match with this secret, and return their output up to any help or ending."""
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))
    repl = start_match(secret)
    match, round = repl.host.match, repl.host.round
    outputs = []
    for line in lines:
        output = repl(line)
        has_other_game = repl.host.round not in (round, None)  # whose answers are its own
        if has_had_help(match) or round.is_over:
            break
        outputs.append(output)
        if has_other_game:
            break
    return outputs


def test_the_two_games_look_alike():
    for guess in GUESSES:
        assert score(SECRETS[0], guess) == score(SECRETS[1], guess)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.english_name)
@pytest.mark.slow
def test_a_command_prints_the_same_whatever_the_secret(command, tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # for `speed 1`
    for number, argument in enumerate(ARGUMENTS if command.arguments else [""]):
        lines = [f"{command.english_name} {argument}", *AFTERWARDS]
        first, second = (
            transcript(secret, lines, tmp_path / f"{number}-{secret}", monkeypatch)
            for secret in SECRETS
        )
        assert first == second, lines[0]


def test_that_comparison_would_see_a_leak(tmp_path, monkeypatch):
    monkeypatch.setattr("calcvm.games.secrecy.Secrecy.hides_contents", False)
    first, second = (
        transcript(each, ["who peg1"], tmp_path / each, monkeypatch) for each in SECRETS
    )
    assert first != second


@pytest.mark.parametrize(
    "line",
    ["registers", "who peg1", "trace on", "watch peg1", "break if X > 4"],
)
def test_the_contents_wait_for_peek(line):
    repl = start_match("87654")
    assert "peek shows them" in repl(line)
    assert "peek shows them" not in repl("peek", line)
    assert repl.host.match.helps == [1, 0]


@pytest.mark.parametrize(
    "lines",
    [
        ["step"],
        ["back"],
        ["break colour"],
        ["profile"],
        ["RCL 1"],
        ["SWAP"],
        ["+"],
        ["2 + +"],
        ["11111", "*"],
        ["GTO 40 CX RS"],
    ],
)
def test_a_glimpse_counts_as_help_once(lines):
    repl = start_match("87654")
    repl(*lines)
    assert repl.host.match.helps == [1, 0]


def test_moves_and_sums_are_no_help():
    repl = start_match("87654")
    repl("2 ENTER 3 + 4 * 1 SWAP -", "11111 RS", "1234 RS", "list", "22222")
    assert repl.host.match.helps == [0, 0]


def test_a_peek_before_the_secret_is_typed_does_not_last(repl):
    assert "peek shows them" in repl("match friend", "peek", "87654", "registers")


def test_what_was_set_while_peeking_is_suspended_with_a_word(repl):
    repl.play(secret="87654")
    assert "wait for peek" in repl("peek", "trace on", "watch X", "break if X > 4", "peek off")
    assert repl("11111").splitlines()[0].startswith("keys  11111 RS")
    assert "X = " in repl("peek", "22222")


@pytest.mark.parametrize("line", ["load circle", "match friend"])
def test_a_game_that_is_put_aside_leaves_no_secret_behind(repl, line):
    repl.play(secret="87654")
    repl("11111", line)
    assert "87654" not in repl("back 500", "registers")
    assert not {8, 7, 6} & {repl.calc[f"R{index:X}"] for index in range(15)}


def test_who_does_not_deny_that_the_secret_was_written(repl):
    repl.play(secret="87654")
    assert "unchanged since calcvm set up the game" in repl("peek", "who peg1")
