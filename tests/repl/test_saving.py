"""Saving and restoring a session, and opening the files of older versions."""

import json
import tempfile
from pathlib import Path

import pytest
from helpers import DATA, Repl, key_lines, memories
from hypothesis import given, settings

from calcvm.repl import saving


@settings(max_examples=60)
@given(memories, key_lines, key_lines)
@pytest.mark.slow
def test_saving_and_restoring_changes_nothing_that_follows(code, before, after):
    first, second = Repl(), Repl()
    first.calc.max_steps = second.calc.max_steps = 150
    first.calc.load(code)
    first("break 50 if X > 0", "watch 3", before)
    with tempfile.TemporaryDirectory() as folder:
        first(f"save {folder}/s")
        second(f"restore {folder}/s")
    assert first.calc.state == second.calc.state
    lines = ["step 5", "continue", "who X", after, "RANDOM"]
    assert first(*lines) == second(*lines)
    assert first.calc.state == second.calc.state


def test_a_game_paused_in_mid_guess_goes_on(repl):
    repl.play("logika", secret="12345")
    repl("11223", "break colour", "12354", "save game")
    later = Repl()
    assert "1.2  100" in later("restore game")
    assert "3.2  11100" in later("delete", "continue")
    assert "Guesses: 3" in later("12345")


def test_version_1_still_opens(repl):
    out = repl(f"restore {DATA / 'session-v1.json'}")
    assert "Player 1: 2 guesses. Player 2: 0 guesses." in out
    assert "2.1  110" in out
    assert "colour" in repl("break", "delete")
    assert "Player 2: 2 guesses.\nThe match is a draw." in repl("87654")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:500], "is damaged"),
        (lambda text: text.replace('"pc": 18', '"pc": 999'), "checksum does not match"),
        (lambda text: json.dumps(json.loads(text) | {"version": 99}), "from a newer calcvm"),
        (lambda text: "[1]", "is not a saved session"),
        (lambda text: "[" * 100_000, "is damaged"),
        (lambda text: "", "is damaged"),
    ],
)
def test_a_bad_file_changes_nothing(repl, damage, message):
    Path("bad").write_text(damage((DATA / "session-v1.json").read_text("utf-8")), "utf-8")
    repl("load circle", "7 STO 1", "save before")
    assert message in repl("restore bad")
    repl("save after")
    assert Path("before").read_bytes() == Path("after").read_bytes()


def test_a_failed_save_keeps_the_old_file(repl, monkeypatch, tmp_path):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    repl("save game")
    old = Path("game").read_bytes()
    monkeypatch.setattr("os.fsync", full_disk)
    assert "No space left" in repl("5 STO 1", "save game")
    assert Path("game").read_bytes() == old
    assert [path.name for path in tmp_path.iterdir()] == ["game"]


def test_saving_does_not_overwrite_a_source(repl):
    Path("work.calc").write_text("STOP")
    assert "choose another name" in repl("save work.calc")
    assert Path("work.calc").read_text() == "STOP"


def test_version_1_in_a_match_against_the_calculator(repl):
    out = repl(f"restore {DATA / 'session-v1-match.json'}")
    assert "You: 15 guesses" in out
    assert repl.host.match.rounds == 4
    assert repl.host.coaching is True
    assert "11223" in repl("review")
    assert "Calculator: 2 guesses.\nRound 3 of 4" in repl("5.0")


def test_version_1_in_the_breakers_game(repl):
    repl(f"restore {DATA / 'session-v1-breaker.json'}")
    assert [str(row.answer) for row in repl.host.round.rows] == ["1.0", "1.1"]
    assert repl("1.1").startswith("keys  1 ENTER 1 RS           [ 44144.")


def test_version_1_at_a_breakpoint(repl):
    repl(f"restore {DATA / 'session-v1-breakpoint.json'}")
    assert repl.calc.angle == "deg"
    assert repl.calc["sum"] == 12
    assert repl.debugger.watches == ["R3"]
    assert "written by step 18" in repl("who sum")
    assert "Breakpoint 1 (next if sum > 10)" in repl("continue")
    assert repl("delete", "continue").endswith("[ 44.         ]")


def test_version_1_in_mid_guess(repl):
    out = repl(f"restore {DATA / 'session-v1-mid-guess.json'}", "delete", "continue")
    assert "3.2  11100" in out
    assert "[-3. " in repl("66762")


def fields_of(data, path=""):
    """Return the dotted path of every field. A dict whose keys are a user's names is one field."""
    if not isinstance(data, dict) or path.endswith(("labels", "registers", "constants", "writes")):
        return {path}
    return {field for key, value in data.items() for field in fields_of(value, f"{path}.{key}")}


def fill_every_saved_field(repl):
    """Bring the session to a state in which no part of a saved file is empty."""
    repl("names Ann Bob", "match solver", "11223", "give up", "0.0", "speed 50")
    repl("break 12 if X > 0", "watch 3")


def test_the_saved_fields_are_those_of_this_version(repl):
    """If this fails, raise VERSION, write a migration, and add a sample beside the old ones."""
    sample = json.loads((DATA / f"session-v{saving.SESSION_VERSION}.json").read_text("utf-8"))
    fill_every_saved_field(repl)
    current = json.loads(json.dumps(saving.session_data(repl)))
    assert fields_of(current) | {".checksum"} == fields_of(sample)
    assert current["debugger"]["breakpoints"] == sample["debugger"]["breakpoints"]
    assert len(current["game"]["round"]["rows"][0]) == len(sample["game"]["round"]["rows"][0])


@pytest.mark.parametrize("version", [2, 3, 4])
def test_later_versions_open(repl, version):
    path = DATA / f"session-v{version}.json"
    assert "Ann: 15 guesses. Solver: 0 guesses." in repl(f"restore {path}")
    assert "The solver broke your code. Guesses: 2." in repl("5.0")
