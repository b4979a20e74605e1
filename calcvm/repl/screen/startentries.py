"""What the start page offers: each entry's words, and what a click on it does."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...asm.directives import BREAKER
from ...asm.program import Program
from ...files import bundled_programs
from ...formats.bundled import bundled_summary, read_bundled_program
from ...formats.bundled_names import localized_program_name
from ...games.protocol import game_of
from ...games.start import (
    DEFAULT_GAME,
    SECRET_TO_BE_TYPED,
    Start,
    bundled_games,
    editions_of,
    games_easiest_first,
    start_for_match,
)
from ...language import tr
from .. import kept
from ..commands.programs import resume_file
from ..vocabulary import in_current_language
from .controls import Controls
from .drawing import Action

# The files of the current folder that are offered. The likeliest suffixes come first.
PROGRAM_SUFFIXES = (".calc", ".m61", ".mkl", ".txt", ".csv", ".tsv", ".hex", ".lst")
STRONG_BREAKER = "breaker-strong"


class PageEntry(NamedTuple):
    """One thing that a click starts."""

    label: str
    action: Action
    description: str = ""
    brief: str = ""  # in place of the description, in a narrow pane
    editions: tuple["PageEntry", ...] = ()  # near-duplicates, which are shown after it


class StartEntries:
    """Makes the entries of each section of the page."""

    def __init__(self, controls: Controls) -> None:
        self.controls = controls
        self.session = controls.session
        self.row_limit = 0  # for the games that are started from here; 0 for none

    def replacing(self, action: Callable[..., None], *arguments: object) -> Action:
        """Return what a click does: have `action` replace what is on the calculator."""
        return partial(self.controls.replace_calculator, partial(action, *arguments))

    def kept_entry(self, number: int, file: kept.KeptFile) -> PageEntry:
        """Return the entry that resumes an autosave, under the number that `resume` takes."""
        title, detail = kept.summarise(file.path)
        resume = self.replacing(resume_file, self.session, file.path)
        return PageEntry(f"{number} {title}", resume, f"{detail} ({file.date})", brief=detail)

    # Games.

    def games(self) -> list[PageEntry]:
        """Return an entry for each game, easiest first, with its other editions behind it."""
        entries = []
        for name in games_easiest_first():
            size = tr("{pegs:|} of {first}-{last}", **game_of(name).facts)
            entry = self.bundled_entry(name, self.play_bundled)._replace(
                brief=size,
                editions=tuple(
                    self.bundled_entry(each, self.play_bundled) for each in editions_of(name)
                ),
            )
            entries.append(entry)
        return entries

    def bundled_entry(self, name: str, action: Callable[[str], None]) -> PageEntry:
        return PageEntry(
            localized_program_name(name), self.replacing(action, name), bundled_summary(name)
        )

    def play_bundled(self, name: str) -> None:
        self.start(Start(read_bundled_program(name)))

    def start(self, start: Start) -> None:
        """Start a game or a match, with the page's limit of rows."""
        self.session.start_game(replace(start, limit=self.row_limit))

    # Games for two.

    @property
    def codemaker(self) -> Program:
        """The program for a game for two: the codemaker that is being played, or the default."""
        return self.session.host.programs.get("codemaker") or read_bundled_program(DEFAULT_GAME)

    def games_for_two(self) -> list[PageEntry]:
        """Return the entries for matches, and for the ways to play with a distant friend."""
        stronger = PageEntry(
            tr("a stronger one"), self.replacing(self.match_breaker, STRONG_BREAKER)
        )
        return [
            PageEntry(
                in_current_language("friend"),
                self.replacing(self.match, "friend"),
                tr("A match for two people, at this keyboard."),
            ),
            PageEntry(
                in_current_language("calculator"),
                self.replacing(self.match_breaker, BREAKER),
                tr("A match at Logika."),
                editions=(stronger,),
            ),
            PageEntry(
                in_current_language("solver"),
                self.replacing(self.match, "solver"),
                tr("A match against the best guesser."),
            ),
            PageEntry(
                tr("by message"),
                self.replacing(lambda: self.start(Start(self.codemaker, by_message=True))),
                tr("Break a distant friend's code."),
            ),
            PageEntry(
                tr("answer messages"),
                self.replacing(self.relay),
                tr("A distant friend breaks your code."),
            ),
            PageEntry(
                tr("challenge"),
                partial(self.controls.send_line, tr("challenge")),
                tr("Hide a code in a token, for a friend's calcvm."),
            ),
        ]

    def match(self, opponent: str) -> None:
        self.start(start_for_match(self.codemaker, opponent))

    def match_breaker(self, name: str) -> None:
        """Start a match against a breaker, at the default game if this one has other rules."""
        has_breakers_rules = game_of(self.codemaker.game) == game_of(BREAKER)
        program = self.codemaker if has_breakers_rules else read_bundled_program(DEFAULT_GAME)
        self.start(start_for_match(program, name))

    def relay(self) -> None:
        self.start(Start(self.codemaker, secret=SECRET_TO_BE_TYPED, relayed=True))

    # Programs.

    def other_programs(self) -> list[PageEntry]:
        """Return an entry for each bundled program that has no board."""
        games = bundled_games()
        names = [name for name in bundled_programs() if name not in games]
        return [self.bundled_entry(name, self.session.load_file) for name in names]

    def folder(self) -> list[PageEntry]:
        """Return an entry for each file in the current folder that is named like a program."""
        return [
            PageEntry(name, self.replacing(self.open_file, name)) for name in program_file_names()
        ]

    def open_file(self, path: str) -> None:
        """Play the file if it has a .game line, and otherwise load it."""
        program = self.session.read_source(path, layout=None)
        if program.game:
            self.start(Start(program))
        else:
            self.session.load(program, source=path)


def program_file_names() -> list[str]:
    """Return the names of the current folder's likely programs, by suffix and then by name.

    No file is opened, so that a large folder is quick. An unreadable folder has none.
    """
    try:
        names = [entry.name for entry in os.scandir() if not entry.name.startswith(".")]
    except OSError:
        return []
    names.sort(key=str.casefold)
    return [
        name
        for suffix in PROGRAM_SUFFIXES
        for name in names
        if name.lower().endswith(suffix) and os.path.isfile(name)
    ]
