"""Autosaving: a game after every move until it is over, and the calculator after every change.

Both are saved sessions in the state folder. Each game and each run's calculator has a file of its
own, with a random name, so that two copies of calcvm never write the same file.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import CalcError
from ..files import TEMPORARY_PREFIX, remove_file, state_folder
from ..games import stats
from ..games.record import Match, Round
from ..language import set_language, tr
from ..output import command_line
from . import saving
from .session import Session

# Subfolders of the state folder.
GAMES_FOLDER = "games"
CALCULATORS_FOLDER = "calculators"
MAX_AUTOSAVES = 50  # in each of them
STALE_AFTER = 10  # seconds: an older temporary file was left by a copy of calcvm that was killed


def files_newest_first(folder: str, pattern: str) -> list[tuple[float, Path]]:
    """Return (modification time, path) of each matching file in a state subfolder."""
    files = []
    for path in state_folder(folder).glob(pattern):
        with suppress(OSError):  # another copy of calcvm may just have removed it
            files.append((path.stat().st_mtime, path))
    return sorted(files, reverse=True)


def autosaves_newest_first(folder: str) -> list[Path]:
    """Return the paths of the saved sessions in this part of the state folder."""
    return [path for _, path in files_newest_first(folder, "*.json")]


def make_room_for_autosave(folder: str) -> Path:
    """Return a new, random path for an autosave in this subfolder of the state folder.

    First delete stale temporary files, and the oldest autosaves if the folder is full.
    """
    temporary_files = files_newest_first(folder, f"{TEMPORARY_PREFIX}*")
    stale = [path for modified, path in temporary_files if modified < time.time() - STALE_AFTER]
    count_to_keep = MAX_AUTOSAVES - 1  # leaves room for the new one
    surplus = autosaves_newest_first(folder)[count_to_keep:]
    for path in stale + surplus:
        remove_file(path)
    return state_folder(folder) / f"{os.urandom(6).hex()}.json"


class Autosaver:
    """Autosaves a session's game and calculator, and records finished games in the statistics."""

    def __init__(self, session: Session) -> None:
        """Hook into the session, to be called after each line or key and after each round."""
        self.session = session
        self.game_path: Path | None = None  # None until there is a game worth saving
        self.game: Match | Round | None = None  # the game being tracked, which that file is for
        self.last_game_data = ""  # the repr of that game's saved data, to notice a change
        self.calculator_path: Path | None = None  # None until the calculator has changed
        self.last_calculator_state = session.calc.snapshot()
        session.after_work = self.autosave
        session.host.on_finish = self.record_statistics

    @contextmanager
    def warning_on_failure(self) -> Iterator[None]:
        """Catch a CalcError in the block, and have the session warn that autosaving failed."""
        try:
            yield
        except CalcError as error:
            self.session.warn_autosave_failed(error)

    def autosave(self) -> None:
        """Save the game and the calculator, each if it has changed. A failure is only a warning."""
        with self.warning_on_failure():
            self.autosave_game()
        with self.warning_on_failure():
            self.autosave_calculator()

    def record_statistics(self, round: Round) -> None:
        """Add a finished round to the statistics, once, if the player made guesses in it.

        The round is marked as counted. A round in which the player gave the code, and someone else
        guessed, does not count. A failure to write is only a warning.
        """
        player_gave_the_code = round.player_answers or round.relayed
        if round.counted or player_gave_the_code or not round.rows:
            return
        round.counted = True
        with self.warning_on_failure():
            stats.record_round(round)

    def autosave_calculator(self) -> None:
        """Save the session as the calculator's autosave, if the machine's state has changed.

        In a game nothing is saved, unless memory holds an unsaved program that the user keyed in.
        --resume thus finds the user's own work, and not a game's program.
        """
        session = self.session
        only_runs_a_game = session.host.driver and not session.has_unsaved_program
        if only_runs_a_game or session.calc.state == self.last_calculator_state:
            return
        self.last_calculator_state = session.calc.snapshot()
        if self.calculator_path is None:
            self.calculator_path = make_room_for_autosave(CALCULATORS_FOLDER)
        saving.save(session, self.calculator_path, is_autosave=True)

    def autosave_game(self) -> None:
        """Save the game if it has changed, or delete its file if it is over.

        A game gets a file only once it is worth keeping. If another game has begun since the last
        call, track that one from now on.
        """
        host = self.session.host
        current_game = host.match or host.round
        if current_game is not self.game:
            self.switch_to_game(current_game)
        game_data = repr(host.saved())
        if not host.round or game_data == self.last_game_data:
            return
        self.last_game_data = game_data
        if not host.is_unfinished:
            self.delete_game_file()
            return
        if self.game_path is None and self.is_worth_keeping(host.round):
            self.game_path = make_room_for_autosave(GAMES_FOLDER)
        if self.game_path:
            saving.save(self.session, self.game_path, is_autosave=True)

    def switch_to_game(self, game: Match | Round | None) -> None:
        """Start to track another game, or none, which has no file yet.

        The previous game's file is deleted if `new` dropped that game. Otherwise it stays, to be
        resumed.
        """
        was_dropped_by_new = self.session.host.dropped is self.game
        if self.game_path and was_dropped_by_new:
            remove_file(self.game_path)
        self.game = game
        self.game_path = None
        self.last_game_data = ""

    def delete_game_file(self) -> None:
        """Delete the game's autosave, if it has one, and forget its path."""
        path = self.game_path
        self.game_path = None
        if path:
            remove_file(path)

    def is_worth_keeping(self, round: Round) -> bool:
        """Return whether the game has a move, a finished round, or a secret that a player typed.

        A game that nobody has touched must not hide the last real one from --resume.
        """
        host = self.session.host
        if host.driver and host.driver.has_moves:
            return True
        has_finished_round = host.match and host.match.costs  # one cost for each such round
        if has_finished_round:
            return True
        is_against_friend = host.match is not None and host.match.opponent == "friend"
        player_types_secret = round.relayed or is_against_friend
        return player_types_secret and bool(round.secret)

    def resume(self, *folders: str) -> None:
        """Restore the newest readable autosave, and its language, trying the folders in turn.

        The restored file is then replaced with a new one that belongs to this session. An
        unreadable file gets a warning. Raise CalcError if there is nothing to restore: its message
        speaks of a calculator if one was looked for, and otherwise of a game.
        """
        for folder in folders:
            for path in autosaves_newest_first(folder):
                try:
                    language = saving.restore(self.session, path)
                except CalcError as error:
                    self.session.warn(error)
                    continue
                set_language(language)
                self.move_to_own_file(path)
                return
        was_calculator_wanted = CALCULATORS_FOLDER in folders
        if was_calculator_wanted:
            raise CalcError(tr("no calculator has been left yet"))
        hint = tr("{command} starts one", command=command_line("play"))
        raise CalcError(tr("there is no unfinished game"), hint)

    def move_to_own_file(self, old_path: Path) -> None:
        """Autosave a resumed session to a new file, and if that worked, delete the old file.

        The old file is not reused, since another copy of calcvm may still be writing it.
        """
        self.autosave()
        has_own_file = self.game_path or self.calculator_path
        if has_own_file and not self.session.autosave_has_failed:
            with self.warning_on_failure():
                remove_file(old_path)
