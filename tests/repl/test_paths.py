"""Paths at the prompt, as terminals write them when a file is dragged in."""

import os
import shlex
from pathlib import Path

import pytest

WAYS_TO_WRITE = {
    "as it is": str,
    "escaped": lambda path: str(path).replace(" ", "\\ ").replace("'", "\\'"),
    "single quotes": lambda path: shlex.quote(str(path)).replace("'\"'\"'", "'\\''") + " ",
    "double quotes": lambda path: f'"{path}"',
    "URL": Path.as_uri,
    "PowerShell": lambda path: f'& "{path}"',
}


@pytest.mark.parametrize("command", ["load ", ""])
@pytest.mark.parametrize("way", WAYS_TO_WRITE)
def test_a_path_with_spaces_loads(repl, tmp_path, command, way):
    if os.name == "nt" and way in ("escaped", "single quotes"):
        pytest.skip("no terminal of Windows writes a path so")
    path = tmp_path / "my red games" / "Ann's игра.txt"
    path.parent.mkdir()
    path.write_text("00. Fx²  01. С/П", "utf-8")
    repl.play(secret="12345")
    assert "2 steps" in repl(command + WAYS_TO_WRITE[way](path))


def test_a_dragged_session_is_restored(repl):
    repl("7 STO 1", "save work.json", "reset")
    assert "Restored" in repl("work.json")
    assert repl.calc["R1"] == 7


@pytest.mark.parametrize("line", ["2.5", "sin"])
def test_a_file_does_not_take_over_a_line_of_keys(repl, line):
    Path(line).write_text("STOP")
    assert repl(line).startswith("[")
