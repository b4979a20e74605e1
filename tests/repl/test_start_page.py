"""The start page, from which every game and program is one click away."""

import os
import random
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, Repl
from terminal import F4, GAME, PANE_COLUMNS

from calcvm.files import bundled_programs
from calcvm.formats.bundled import bundled_summary, read_bundled_program
from calcvm.games.start import bundled_games, editions_of, games_easiest_first
from calcvm.repl.autosave import Autosaver


def leave_behind(*lines):
    """Enter lines in another run of calcvm, which keeps its work."""
    repl = Repl()
    Autosaver(repl)
    repl(*lines)


def test_what_the_page_knows_without_assembling_is_true():
    programs = {name: read_bundled_program(name) for name in bundled_programs()}
    assert set(bundled_games()) == {name for name, program in programs.items() if program.game}
    for game in games_easiest_first():
        assert {programs[name].game for name in [game, *editions_of(game)]} == {game}
    for name, program in programs.items():
        assert f"{program.about} ".replace("\n", " ").startswith(bundled_summary(name) + " ")


def test_a_bare_start_shows_the_sections_in_order_and_the_games_easiest_first(open_screen):
    leave_behind("play mastermind", "1122")
    Path("mine.calc").write_text("STOP")
    screen = open_screen()
    words = ["Continue", "1 guess", "logika4", "bulls-cows", "logika6", "breaker", "by message"]
    rows = [screen.find(word, columns=PANE_COLUMNS)[1] for word in [*words, "cat", "mine.calc"]]
    assert rows == sorted(set(rows))
    assert screen.find("logika-fast")[1] == screen.find("logika", columns=PANE_COLUMNS)[1]


def test_the_page_gives_way_to_the_stack_and_comes_back(open_screen):
    screen = open_screen()
    screen.press("7")
    screen.wait_for_display(" 7.").wait_for_pane("easiest first").press("В↑")
    screen.wait_for_pane("Y  7").send(F4 + F4)
    screen.wait_for_pane("Games, easiest first")


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("logika-fast", "Logika-fast"),
        ("breaker-strong", "the calculator's guess"),
        ("calculator", "Calculator: 0 guesses"),
        ("solver", "Solver: 0 guesses"),
        ("by message", "Break your friend's code"),
        ("answer messages", "a secret is not shown"),
        ("challenge", "a secret is not shown"),
        ("lander", "A small lunar lander"),
    ],
)
@pytest.mark.slow
def test_an_entry_starts_with_one_click(open_screen, label, expected):
    screen = open_screen()
    screen.open(label)
    screen.wait_for(expected)


def test_a_limit_of_rows_is_chosen(open_screen):
    screen = open_screen()
    screen.open("8")
    screen.wait_for("▸8◂").open("mastermind")
    screen.wait_for_pane("Mastermind")
    assert screen.session.host.round.limit == 8


def test_a_file_of_the_folder_is_loaded_or_played(open_screen):
    shutil.copy(ROOT / "programs/logika.calc", "mine.calc")
    Path("my list.TXT").write_text("00 1\n01 +")
    Path("photo.jpg").touch()
    Path("folder.calc").mkdir()
    screen = open_screen()
    assert "photo" not in screen.text
    assert "folder.calc" not in screen.text
    screen.open("my list.TXT")
    screen.wait_for("Loaded my list.TXT").choose("programs")
    screen.wait_for("Esc close").wheel(5, 5, notches=10)
    screen.wait_for("In this folder").click("mine.calc")
    screen.wait_for("0: the code is hidden")


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name")
def test_a_files_name_stays_text(open_screen):
    Path("\x1b[41m\n\udcff" + "x" * 99 + ".calc").write_text("STOP")
    screen = open_screen().wait_for(r"\x1b[41m")
    assert b"\x1b[41m" not in screen.raw


@pytest.mark.slow
def test_a_long_page_scrolls_by_wheel_and_by_button(open_screen):
    for number in range(60):
        Path(f"game{number:02}.calc").write_text("STOP")
    screen = open_screen()
    screen.click("▼ more")
    screen.wait_for("▲ back").wheel(60, 5, notches=30)
    screen.wait_for("game59.calc").wheel(60, 5, notches=-40)
    screen.wait_for("easiest first")


def test_all_that_is_kept_can_be_clicked(open_screen):
    leave_behind("F EE PI RS F CHS")
    for digit in "1234":
        leave_behind(digit)
    screen = open_screen()
    screen.open("and 2 older…")
    screen.wait_for("5 keyed program").open("5 keyed program")
    screen.wait_for("as you left it").wait_for_pane("00 20 PI")


def test_a_game_that_new_replaced_is_on_the_page(open_screen):
    screen = open_screen(*GAME)
    screen.type("11223\r12566", then="two white").choose("new")
    screen.wait_for("The game is kept").choose("programs")
    screen.wait_for("2 guesses").click("1 logika")
    screen.wait_for_pane("1  2  5  6  6")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_no_clicks_on_the_pane_or_the_bottom_line_raise(open_screen, seed):
    rng = random.Random(seed)
    screen = open_screen()
    screen.session.choose_speed(None)
    screen.session.calc.max_steps = 2000
    for _ in range(120):
        quit_column, bottom_row = screen.find("quit", rows=slice(-1, None))
        if rng.random() < 0.15:
            screen.click_at(rng.randrange(quit_column - len(" Ctrl+D ")), bottom_row)
        else:
            screen.click_at(rng.choice([5, rng.randrange(50, 80)]), rng.randrange(17))
        for _ in range(10):
            screen.turn()
    assert not screen.task.done()
