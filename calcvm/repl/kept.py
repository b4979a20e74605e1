"""The autosaves in the state folder: their names, their order, and what each one holds.

Each is a saved session, named LABEL-RANDOM.json. A game's label is its id, so that all its copies
can be found. A calculator's label is KEYED or SCRATCH. Older releases wrote no label.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..digits import format_short
from ..errors import CalcError
from ..files import TEMPORARY_PREFIX, remove_file
from ..folders import state_folder, state_folders_to_read
from ..formats.bundled import program_title
from ..games.host import Host
from ..language import tr
from . import saving
from .session import Session

# Subfolders of the state folder.
GAMES_FOLDER = "games"
CALCULATORS_FOLDER = "calculators"
KEYED = "keyed"  # its memory has a program that is in no other file
SCRATCH = "scratch"  # any other calculator
MAX_SCRATCH_CALCULATORS = 10  # nearly every run leaves one, and more would bury the rest
MAX_AUTOSAVES = 1000  # in each folder: far more than a person leaves, but a script may
STALE_AFTER = 10  # seconds: an older temporary file was left by a copy of calcvm that was killed


class KeptFile(NamedTuple):
    """A file in the state folder. These sort by age."""

    modified: float
    path: Path

    @property
    def date(self) -> str:
        """The local date and time of its last change."""
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(self.modified))


def newest_first(folder: str, pattern: str = "*.json") -> list[KeptFile]:
    """Return the matching files in a subfolder of the state folder."""
    files = []
    for parent in state_folders_to_read(folder):
        for path in parent.glob(pattern):
            with suppress(OSError):  # another copy of calcvm may just have removed it
                files.append(KeptFile(path.stat().st_mtime, path))
    return sorted(files, reverse=True)


def labelled(folder: str, label: str) -> list[Path]:
    """Return the paths of the autosaves with this label, newest first."""
    return [file.path for file in newest_first(folder, f"{label}-*.json")]


def resumable(session: Session) -> list[KeptFile]:
    """Return the kept games and calculators, newest first, but not what the session has open."""
    files = []
    for folder in (GAMES_FOLDER, CALCULATORS_FOLDER):
        with suppress(CalcError):  # a folder that cannot be made has nothing in it
            files += newest_first(folder)
    others = [file for file in files if file.path not in session.keeper.open_paths]
    return sorted(others, reverse=True)


def prune_and_choose_path(folder: str, label: str) -> Path:
    """Return a new, random path with this label, in a subfolder of the state folder.

    First delete stale temporary files, and the oldest autosaves that are over a limit.
    """
    temporary_files = newest_first(folder, f"{TEMPORARY_PREFIX}*")
    surplus = [file.path for file in temporary_files if file.modified < time.time() - STALE_AFTER]
    # One fewer than each limit stays, to leave room for the new one.
    surplus += [file.path for file in newest_first(folder)[MAX_AUTOSAVES - 1 :]]
    if label == SCRATCH:
        surplus += labelled(folder, SCRATCH)[MAX_SCRATCH_CALCULATORS - 1 :]
    own_folder = state_folder(folder)
    for path in surplus:
        if path.parent.samefile(own_folder):  # another release's folder is never pruned
            remove_file(path)
    return own_folder / f"{label}-{os.urandom(6).hex()}.json"


# What an autosave holds.


class Summary(NamedTuple):
    """A few words on a kept game or calculator. They never tell a secret."""

    title: str
    detail: str


def summarise(path: Path) -> Summary:
    """Read an autosave, and return what it holds, or else why it cannot be read."""
    try:
        session = saving.read_session(path)
    except CalcError as error:
        return Summary(tr("unreadable"), str(error))
    if session.host.is_unfinished:
        return summarise_game(session.host)
    return summarise_calculator(session)


def summarise_game(host: Host) -> Summary:
    """Return the name of the host's game, with its count of guesses or its round in a match."""
    assert host.round
    title = program_title(host.program)
    if match := host.match:
        detail = tr(
            "match, round {number} of {rounds}", number=match.round_number, rounds=match.rounds
        )
        return Summary(title, detail)
    detail = tr("{count:guess|guesses}", count=len(host.round.rows))
    if host.round.mode == "message" or host.round.relayed:
        detail += f", {tr('by message')}"
    return Summary(title, detail)


def summarise_calculator(session: Session) -> Summary:
    """Return what is in memory, with a keyed program's length, or else the number in X."""
    calc = session.calc
    step_count = len(session.code_in_memory)
    if session.has_keyed_program:
        return Summary(tr("keyed program"), tr("{count:step|steps}", count=step_count))
    has_loaded_program = step_count > 0 and bool(calc.program.code)
    title = program_title(calc.program) if has_loaded_program else tr("calculator")
    return Summary(title, f"X = {format_short(calc.state.x)}")
