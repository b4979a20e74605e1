import json
import tempfile
from pathlib import Path

import pytest
from helpers import DATA, Repl, key_lines, memories
from hypothesis import given, settings


@settings(max_examples=60)
@given(memories, key_lines, key_lines)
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
    repl.host.play("logika", secret="12345")
    repl("11223", "break colour", "12354", "save game")
    later = Repl()
    assert "1.2  100" in later("restore game")
    assert "3.2  11100" in later("delete", "continue")
    assert "Guesses: 3" in later("12345")


def test_version_1_still_opens(repl):
    out = repl(f"restore {DATA / 'session-v1.json'}")
    assert "Player 1 2, Player 2 0" in out
    assert "2.1  110" in out
    assert "colour" in repl("break", "delete")
    assert "Player 1 2, Player 2 2.\nThe match is a draw." in repl("87654")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:500], "is damaged"),
        (lambda text: text.replace('"pc": 18', '"pc": 999'), "checksum does not match"),
        (lambda text: json.dumps(json.loads(text) | {"version": 2}), "from a newer calcvm"),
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
