"""The description beside a listing is found, and read as plain text."""

import os
from pathlib import Path

import pytest

from calcvm import read_program
from calcvm.formats.description import markdown_to_text

LISTING = "00 ИП1\n01 С/П\n"


@pytest.fixture(autouse=True)
def listing():
    Path("game.txt").write_text(LISTING, "utf-8")


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("# Title\n\n**bold** and _slanted_ `code`", "Title\n\nbold and slanted code"),
        ("- one\n  - two\n\n3. three", "• one\n• two\n\n3. three"),
        ("[a link](other.md) ![a map](map.png)", "a link a map"),
        ("| R1 | fuel |\n|---|---|\n| R2 | speed |", "R1 — fuel\nR2 — speed"),
        ("> quoted\n\n---\n\n```\n2*3*4\n```", "quoted\n\n2*3*4"),
        ("4,5·10<sup>3</sup><br><b>П1</b> <число> &lt;0", "4,5·10^3\nП1 <число> <0"),
        ("`2*3` if x<a and y>b <td>5</td><td>6</td>", "2*3 if x<a and y>b 5  6"),
        ("2*3*4 К\\/ K[x] <-> x<0", "2*3*4 К\\/ K[x] <-> x<0"),
    ],
)
def test_markup_goes_and_keys_stay(markdown, text):
    assert markdown_to_text(markdown) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_the_description_is_read_however_it_is_saved(encoding):
    Path("game.md").write_bytes("# Караван\r\n\r\nИдёт через пустыню.\r\n".encode(encoding))
    assert read_program("game.txt").about == "Караван\n\nИдёт через пустыню."


def test_a_story_in_the_listing_wins():
    Path("game.txt").write_text(f"Its own story.\n\n{LISTING}", "utf-8")
    Path("game.md").write_text("The one beside it.")
    assert read_program("game.txt").about == "Its own story."


def test_a_mere_title_in_the_listing_does_not_hide_the_description():
    Path("game.txt").write_text(f"The ferry\n\n{LISTING}", "utf-8")
    Path("game.md").write_text("It crosses the river from\n1 to 7.")
    assert read_program("game.txt").about == "The ferry\n\nIt crosses the river from 1 to 7."


SPOILERS = {
    "a folder": lambda path: path.mkdir(),
    "binary": lambda path: path.write_bytes(bytes(range(256)) * 9),
    "long": lambda path: path.write_text("word " * 199_000),
    "too large": lambda path: path.write_text("word " * 300_000),
    "a dead link": lambda path: path.symlink_to("nowhere"),
    "a named pipe": lambda path: os.mkfifo(path),
}


@pytest.mark.parametrize("kind", SPOILERS)
def test_an_unreadable_description_costs_one_warning(kind):
    if os.name == "nt" and kind in ("a dead link", "a named pipe"):
        pytest.skip("Windows has none")
    SPOILERS[kind](Path("game.md"))
    program = read_program("game.txt")
    assert program.code == b"\x61\x50"
    (warning,) = program.warnings
    assert "game.md" in str(warning)


def test_loading_shows_the_description_as_text_and_presses_nothing(repl):
    Path("game.md").write_text("**Fuel** \x1b[2J &#27;[2J\n\n5 П1", "utf-8")
    said = repl("load game.txt")
    assert "Fuel" in said
    assert "\x1b" not in said
    assert repl.calc["R1"] == 0


def test_a_saved_session_keeps_the_description(repl):
    Path("game.md").write_text("5 П1", "utf-8")
    repl("load game.txt", "save s.json", "reset")
    Path("game.md").unlink()
    repl("restore s.json", "setup")
    assert repl.calc["R1"] == 5


def test_a_line_of_the_story_may_start_with_run():
    Path("p.txt").write_text("Type a number, then let it\nrun until it stops.\n\n00 STO 1\n01 STOP")
    assert "run until it stops." in read_program("p.txt").about
