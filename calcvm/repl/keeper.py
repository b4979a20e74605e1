"""A game is kept after every move, in a file of its own, until it is over."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..errors import CalcError
from ..files import remove_file, state_folder
from ..games import stats
from ..games.record import Round
from ..language import tr
from . import saving
from .session import Listener, Session

MOST_KEPT = 50


def kept_games() -> list[Path]:
    """The latest first."""
    dated = []
    for path in state_folder("games").glob("*.json"):
        with suppress(OSError):  # another copy of calcvm may just have finished it
            dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]


class Keeper(Listener):
    def __init__(self, session: Session) -> None:
        self.session = session
        self.path: Path | None = None
        self.subject: object = None  # the match or the round that the file is for
        self.written = ""  # and how it stood
        session.listeners.append(self)

    def carefully(self, action: Callable[[], None]) -> None:
        try:
            action()
        except CalcError as error:
            self.session.warn_of_state(error)

    def after_work(self) -> None:
        self.carefully(self.update)

    def round_finished(self, round: Round) -> None:
        """Only a code that the player tried to break."""
        if round.rows and not (round.counted or round.player_answers):
            round.counted = True
            self.carefully(lambda: stats.record(round))

    def update(self) -> None:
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
            self.path = self.path or state_folder("games") / f"{os.urandom(6).hex()}.json"
            saving.save(self.session, self.path, with_writes=False)
            for old in kept_games()[MOST_KEPT:]:
                remove_file(old)

    def is_worth_keeping(self, round: Round) -> bool:
        """A game that nobody has touched must not hide the last real one."""
        match, driver = self.session.host.match, self.session.host.driver
        typed = round.relayed or (match is not None and match.opponent == "friend")
        begun = (driver and driver.has_moves) or (typed and round.secret)
        return bool(begun or (match and match.costs))

    def resume(self) -> str | None:
        """Returns its language. It moves to a new file: another copy may still be at it."""
        for path in kept_games():
            try:
                language = saving.restore(self.session, path)
            except CalcError as error:
                self.session.complain(f"{tr('warning')}: {error}")
                continue
            self.session.choose_language(language)
            self.after_work()
            if self.path and not self.session.has_warned:
                self.carefully(partial(remove_file, path))
            return language
        raise CalcError(tr("there is no unfinished game"), tr("calcvm play starts one"))
