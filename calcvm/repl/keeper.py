"""A game is kept after every move until it is over, and the calculator after every change.

Each has a file of its own, so that two copies of calcvm do not meet.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..errors import CalcError
from ..files import DRAFT_PREFIX, remove_file, state_folder
from ..games import stats
from ..games.record import Round
from ..language import speak, tr
from ..output import command_line
from . import saving
from .session import Session

GAMES, CALCULATORS = "games", "calculators"
MOST_KEPT = 50
WRITING_TIME = 10  # seconds: an older draft was left by a copy that was killed


def dated(folder: str, pattern: str) -> list[tuple[float, Path]]:
    """The latest first."""
    found = []
    for path in state_folder(folder).glob(pattern):
        with suppress(OSError):  # another copy of calcvm may just have finished it
            found.append((path.stat().st_mtime, path))
    return sorted(found, reverse=True)


def new_file(folder: str) -> Path:
    """And room for it."""
    drafts = dated(folder, f"{DRAFT_PREFIX}*")
    stale = [path for changed, path in drafts if changed < time.time() - WRITING_TIME]
    for path in stale + [path for _, path in dated(folder, "*.json")[MOST_KEPT - 1 :]]:
        remove_file(path)
    return state_folder(folder) / f"{os.urandom(6).hex()}.json"


class Keeper:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.path: Path | None = None  # of the game
        self.subject: object = None  # the match or the round that the file is for
        self.written = ""  # and how it stood
        self.calculator_path: Path | None = None
        self.calculator_state = session.calc.snapshot()
        session.after_work, session.host.on_finish = self.after_work, self.round_finished

    def carefully(self, action: Callable[[], None]) -> None:
        try:
            action()
        except CalcError as error:
            self.session.warn_of_state(error)

    def after_work(self) -> None:
        self.carefully(self.keep_game)
        self.carefully(self.keep_calculator)

    def round_finished(self, round: Round) -> None:
        """Only a code that the player tried to break, and did not give."""
        if round.rows and not (round.counted or round.player_answers or round.relayed):
            round.counted = True
            self.carefully(lambda: stats.record(round))

    def keep_calculator(self) -> None:
        """Playing a game must not hide what the owner left."""
        session = self.session
        is_own = not session.host.driver or session.has_unfiled_program
        if is_own and session.calc.state != self.calculator_state:
            self.calculator_state = session.calc.snapshot()
            self.calculator_path = self.calculator_path or new_file(CALCULATORS)
            saving.save(session, self.calculator_path, is_routine=True)

    def keep_game(self) -> None:
        host = self.session.host
        subject, standing = host.match or host.round, repr(host.saved())
        if subject is not self.subject:
            if self.path and host.dropped is self.subject:
                remove_file(self.path)
            self.path, self.subject, self.written = None, subject, ""
        if not host.round or standing == self.written:
            return
        round, self.written = host.round, standing
        if not host.is_unfinished:
            path, self.path = self.path, None
            if path:
                remove_file(path)
        elif self.path or self.is_worth_keeping(round):
            self.path = self.path or new_file(GAMES)
            saving.save(self.session, self.path, is_routine=True)

    def is_worth_keeping(self, round: Round) -> bool:
        """A game that nobody has touched must not hide the last real one."""
        match, driver = self.session.host.match, self.session.host.driver
        typed = round.relayed or (match is not None and match.opponent == "friend")
        begun = (driver and driver.has_moves) or (typed and round.secret)
        return bool(begun or (match and match.costs))

    def resume(self, *folders: str) -> None:
        """It moves to a new file: another copy may still be at it."""
        for _, path in (each for folder in folders for each in dated(folder, "*.json")):
            try:
                language = saving.restore(self.session, path)
            except CalcError as error:
                self.session.complain(f"{tr('warning')}: {error}")
                continue
            speak(language)
            self.after_work()
            if (self.path or self.calculator_path) and not self.session.has_warned:
                self.carefully(partial(remove_file, path))
            return
        if CALCULATORS in folders:
            raise CalcError(tr("no calculator has been left yet"))
        hint = tr("{command} starts one", command=command_line("play"))
        raise CalcError(tr("there is no unfinished game"), hint)
