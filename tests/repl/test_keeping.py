"""Whatever is replaced is kept, and `programs` and `resume` find it again."""

import io
import re
import shutil
from pathlib import Path

import pytest
from helpers import DATA, ROOT, Repl

from calcvm.repl import kept
from calcvm.repl.autosave import Autosaver
from calcvm.repl.commands import COMMANDS

KEY_IN_PI = "F EE PI RS F CHS"
GAMES = Path("state/calcvm/games")
# A line for each command that replaces memory, and the other ways to replace it.
REPLACING_LINES = ["load circle", "reload", "restore other.json", "resume", "reset", "new"]
REPLACING_LINES += ["play mastermind", "match solver", "00 1\n01 +", "6mclahmb", "other.json"]


def new_run():
    """Return a session that keeps its work, as a new run of calcvm does."""
    repl = Repl()
    Autosaver(repl)
    return repl


def kept_list(repl):
    """Return the numbered lines of `programs`, without their dates."""
    return re.findall(r"^ ?(\d+  .*) \(", repl("programs"), re.M)


def number_of(repl, text):
    (line,) = [line for line in kept_list(repl) if text in line]
    return line.split()[0]


@pytest.fixture
def pipe(cli, monkeypatch):
    """A function that runs calcvm with these lines as its input, and returns what it printed."""

    def run(lines, *words):
        monkeypatch.setattr("sys.stdin", io.StringIO(lines))
        return "".join(cli(*words)[1:])

    return run


def test_every_command_that_replaces_memory_is_tried():
    names = {command.english_name for command in COMMANDS if command.discards_memory}
    assert names - {line.split()[0] for line in REPLACING_LINES} == {"quit"}


@pytest.mark.parametrize("line", REPLACING_LINES)
def test_a_keyed_program_is_kept(line):
    new_run()("7", "save other.json")
    repl = new_run()
    assert "The keyed program is kept" in repl("load circle", "reset", KEY_IN_PI, line)
    repl("5 STO 1")
    repl(f"resume {number_of(repl, 'keyed program: 2 steps')}")
    assert "3.1415926" in repl("RTN RS")


@pytest.mark.parametrize("line", [line for line in REPLACING_LINES if line != "reset"])
def test_an_unfinished_game_is_kept(line):
    new_run()("7", "save other.json")
    repl = new_run()
    repl.play(secret="12345")
    assert "The game is kept" in repl("11223", "12354", line)
    repl("resume")
    assert "Guesses: 3" in repl("12345")


def test_a_match_is_kept_by_new():
    repl = new_run()
    repl("match calculator", "give up", "new", "yes")
    assert kept_list(repl) == ["1  logika: match, round 2 of 2"]


def test_a_keyed_program_outlasts_any_number_of_other_runs(pipe):
    pipe(KEY_IN_PI)
    for _ in range(kept.MAX_SCRATCH_CALCULATORS + 2):
        new_run()("7")
    assert "More is kept" in pipe("", "--resume")
    lines = kept_list(new_run())
    assert lines[0] == "1  calculator: X = 7"
    assert lines[-1].endswith("keyed program: 2 steps")
    assert len(lines) <= kept.MAX_SCRATCH_CALCULATORS + 1


def test_a_program_keyed_over_a_game_is_kept_without_the_secret():
    repl = new_run()
    repl.play(secret="87654")
    repl("11111", "RTN", KEY_IN_PI, "22222", "load circle")
    repl(f"resume {number_of(repl, 'keyed program')}")
    assert repl("registers") == "X = 0"
    assert "3.1415926" in repl("RTN RS")


def test_a_program_in_use_is_kept_but_not_one_that_was_only_opened_or_reloaded():
    repl = new_run()
    repl("load dice", "load circle", "2 RS", "reload", "3 RS", "load lander")
    assert kept_list(repl) == ["1  circle: X = 28.274333"]


def test_resume_goes_back_and_forth_and_makes_no_copies():
    repl = new_run()
    repl("play mastermind", "1122", "play breaker", "0.0", "resume", "resume", "resume")
    assert repl.host.round.name == "mastermind"
    assert kept_list(new_run()) == ["1  mastermind: 1 guess", "2  breaker: 1 guess"]


@pytest.mark.parametrize(
    ("line", "message"), [("resume 2", "under number 2"), ("resume x", "not a whole number")]
)
def test_resume_refuses_a_bad_number(line, message):
    new_run()("7")
    assert message in new_run()(line)


def test_with_nothing_kept_resume_says_so():
    assert "no other game or calculator is kept" in new_run()("resume")


def test_the_autosaves_of_older_releases_and_damaged_ones_are_listed():
    GAMES.mkdir(parents=True)
    (GAMES / "0a.json").write_text("{")
    for name in ("session-v1.json", "session-v2.json", "session-v3.json"):
        shutil.copy(DATA / name, GAMES)
    repl = new_run()
    out = repl("programs")
    assert out.count("logika: match, round 2 of 2") == 3
    assert "unreadable" in out
    assert "15 guesses" in repl("resume")
    assert len(list(GAMES.iterdir())) == 4


def test_a_game_that_was_saved_and_restored_ends_once(pipe):
    pipe("11223\nsave g.json\nrestore g.json\n66762", "play", "--seed", "1984")
    assert "no unfinished game" in pipe("", "play", "--resume")
    assert re.search(r"logika +1 +1", pipe("66762\nstats", "--restore", "g.json"))


def test_restoring_keeps_only_a_copy_that_has_other_moves():
    repl = new_run()
    repl.play(secret="12345")
    repl("11111", "save g.json", "restore g.json")
    assert kept_list(repl) == []
    repl("22222", "restore g.json")
    assert kept_list(repl) == ["1  logika: 2 guesses"]
    repl("12345")
    assert kept_list(repl) == []


def test_an_exported_program_is_still_saved_after_resuming():
    new_run()(KEY_IN_PI, "export pi.calc")
    repl = new_run()
    repl("resume")
    assert repl.code_in_memory
    assert not repl.asks_before_replacing


def test_new_keeps_the_roles_of_a_game_for_a_distant_friend(pipe):
    out = pipe("12345\nnew\n87654\n87651", "play", "--secret", "12345")
    assert out.count("Your friend breaks your code") == 2
    assert "Send back: 1111\n" in out


def test_ones_own_game_keeps_its_breakpoints_and_reloads(pipe):
    shutil.copy(ROOT / "programs/logika.calc", "mine.calc")
    out = pipe("break 20\nnew\nbreak\nreload\n11223", "play", "mine.calc")
    assert out.count("Breakpoint 1: 20") == 2
    assert "Breakpoint 1 (20)." in out
    assert "error" not in out


def test_reload_in_a_game_plays_the_file_as_it_is_now(repl):
    shutil.copy(ROOT / "programs/logika.calc", "mine.calc")
    repl("play mine.calc", "save g.json", "restore g.json", "new")
    shutil.copy(ROOT / "programs/logika-fast.calc", "mine.calc")
    before = repl.code_in_memory
    assert "Break the hidden code" in repl("reload")
    assert repl.code_in_memory != before


def test_keyed_steps_that_back_undoes_are_kept():
    repl = new_run()
    repl("F EE 1 2 + F CHS", "RTN GSB", "F EE 5 6 7 8 F CHS", "back")
    assert kept_list(repl) == ["1  keyed program: 5 steps"]


def test_restoring_a_finished_copy_keeps_the_unfinished_one():
    repl = new_run()
    repl.play(secret="12345")
    repl("11111", "save a.json", "give up", "save b.json", "restore a.json", "restore b.json")
    assert kept_list(repl) == ["1  logika: 1 guess"]


@pytest.mark.parametrize("line", ["load dice", "reset"])
def test_a_pasted_program_is_kept(line):
    repl = new_run()
    repl("00 PI\n01 STOP", line, "resume")
    assert "3.1415926" in repl("RS")


def test_a_game_that_is_paused_in_its_first_move_is_kept():
    repl = new_run()
    repl("play", "break colour", "11111", "load dice")
    assert kept_list(repl) == ["1  logika: 0 guesses"]


@pytest.mark.slow
def test_a_program_keyed_over_a_game_is_kept_once():
    repl = new_run()
    repl("play", "11111", KEY_IN_PI, "load dice", "resume", "load dice", "resume", "load dice")
    assert len(kept_list(repl)) == 2
