"""Autosaving: a game after every move until it is over, and the calculator after every change.

Both go to files of their own in the state folder, which kept.py names and finds. Two copies of
calcvm never write the same file. When a game or a calculator is put aside, its file is left as it
is, and what comes next gets a new one.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import CalcError
from ..files import remove_file
from ..games import stats
from ..games.host import Host
from ..games.record import Round, is_friends_match
from ..language import set_language, tr
from ..machine.state import State
from ..output import command_line
from . import kept, saving
from .kept import CALCULATORS_FOLDER, GAMES_FOLDER, KEYED, SCRATCH
from .session import Session
from .surroundings import Keeper

# A change in either calls for an autosave: the machine, and the code that is known to be in a file.
CalculatorData = tuple[State, bytes]


class Autosaver(Keeper):
    """Autosaves a session's game and calculator, and records finished games in the statistics."""

    def __init__(self, session: Session) -> None:
        """Become the session's keeper, and hook into its host, to be called after each round."""
        self.session = session
        self.game_path: Path | None = None  # None until there is a game worth saving
        self.last_game_data = ""  # the repr of the game's saved data, to notice a change
        self.has_round_ended = False  # since the last autosave
        self.calculator_path: Path | None = None  # None until the calculator has changed
        self.is_merely_opened = False  # that file has a loaded program, and nothing of the user's
        self.last_calculator_data: CalculatorData | None = self.calculator_data()
        session.keeper = self
        session.host.on_finish = self.note_end_of_round

    @property
    def open_paths(self) -> list[Path]:
        return [path for path in (self.game_path, self.calculator_path) if path]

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

    def put_aside(self, quietly: bool = False) -> None:
        """Save the game and the calculator, and leave their files to be resumed.

        A game or a loaded program that nobody has touched is dropped. Unless `quietly`, tell the
        user that an unfinished game or a keyed program is kept.
        """
        session = self.session
        self.last_game_data = ""  # so that it is written again, and is the newest
        self.autosave()
        if not quietly and not session.autosave_has_failed:
            if self.game_path:
                session.say(tr("The game is kept; resume brings it back."))
            elif self.calculator_path and session.has_keyed_program:
                session.say(tr("The keyed program is kept; resume brings it back."))
        if self.calculator_path and self.is_merely_opened:
            with self.warning_on_failure():
                remove_file(self.calculator_path)  # it would only crowd the list of what is kept
        self.game_path = self.calculator_path = None
        self.last_game_data = ""

    def note_end_of_round(self, round: Round) -> None:
        self.has_round_ended = True
        self.record_statistics(round)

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
            stats.record_round(round, self.session.host.round_id)

    # The calculator.

    def calculator_data(self) -> CalculatorData:
        return self.session.calc.snapshot(), self.session.saved_code

    def autosave_calculator(self) -> None:
        """Save the session as the calculator's autosave, if the calculator has changed.

        In a game nothing is saved, unless the user has keyed in a program. --resume thus finds the
        user's own work, and not a game's program.
        """
        session = self.session
        if session.host.driver and not session.has_keyed_program:
            self.calculator_path = None  # a program that the game has replaced stays in its file
            return
        data = self.calculator_data()
        if data == self.last_calculator_data:
            return
        self.last_calculator_data = data
        old_path = self.calculator_path
        label = KEYED if session.has_keyed_program else SCRATCH
        if old_path and old_path.name.startswith(label):
            path = old_path
        else:
            path = kept.prune_and_choose_path(CALCULATORS_FOLDER, label)
        saving.save(calculator_to_keep(session), path, is_autosave=True)
        self.calculator_path = path
        is_fresh_from_file = bool(session.source) and session.calc.state == session.state_as_loaded
        self.is_merely_opened = is_fresh_from_file and (self.is_merely_opened or not old_path)
        if old_path and old_path != path:
            remove_file(old_path)

    # The game.

    def autosave_game(self) -> None:
        """Save the game if it has changed, or delete all its files if it has just ended.

        A game gets a file only once it is worth keeping. Restoring a finished one deletes nothing.
        """
        host = self.session.host
        has_round_ended, self.has_round_ended = self.has_round_ended, False
        game_data = repr(host.saved())
        if not host.round or game_data == self.last_game_data:
            return
        self.last_game_data = game_data
        if not host.is_unfinished:
            if has_round_ended:
                self.delete_game_files()
        elif self.game_path:
            saving.save(self.session, self.game_path, is_autosave=True)
        elif is_worth_keeping(host):
            self.save_game_to_new_file()

    def delete_game_files(self) -> None:
        self.game_path = None
        for path in kept.labelled(GAMES_FOLDER, self.session.host.game_id):
            remove_file(path)

    def save_game_to_new_file(self) -> None:
        """Give the game a file, and delete its other copies, except any that have other moves.

        A game has other copies after `save` and `restore`.
        """
        host = self.session.host
        other_copies = kept.labelled(GAMES_FOLDER, host.game_id)
        self.game_path = kept.prune_and_choose_path(GAMES_FOLDER, host.game_id)
        saving.save(self.session, self.game_path, is_autosave=True)
        for path in other_copies:
            if is_superseded(path, host):
                remove_file(path)

    # Resuming.

    def resume(self, path: Path) -> str | None:
        """Restore an autosave, move it to a file of this session's own, and return its language.

        The old file is not reused, since another copy of calcvm may still be writing it. Raise
        CalcError if it cannot be read.
        """
        language = saving.restore(self.session, path)
        if self.session.host.is_unfinished:
            self.session.mark_memory_saved()  # what was keyed over the game has its own file
        self.last_calculator_data = None  # so that it is written even if it is like the last one
        self.autosave()
        if self.open_paths and not self.session.autosave_has_failed:
            with self.warning_on_failure():
                remove_file(path)
        return language

    def resume_newest(self, *folders: str) -> None:
        """Resume the newest readable autosave, in its language, trying the folders in turn.

        An unreadable file gets a warning. Raise CalcError if there is nothing to restore: its
        message speaks of a calculator if one was looked for, and otherwise of a game.
        """
        for folder in folders:
            for file in kept.newest_first(folder):
                try:
                    set_language(self.resume(file.path))
                    return
                except CalcError as error:
                    self.session.warn(error)
        was_calculator_wanted = CALCULATORS_FOLDER in folders
        if was_calculator_wanted:
            raise CalcError(tr("no calculator has been left yet"))
        hint = tr("{command} starts one", command=command_line("play"))
        raise CalcError(tr("there is no unfinished game"), hint)


def calculator_to_keep(session: Session) -> Session:
    """Return the session or, in an unfinished game, a new one that has only its program memory.

    The game is kept by itself, and its registers may hold a secret.
    """
    if not session.host.is_unfinished:
        return session
    m = session.calc.state
    spare = saving.spare_session()
    spare.calc.return_to(State(memory=m.memory, model=m.model))
    return spare


def is_worth_keeping(host: Host) -> bool:
    """Return whether the game has a move, a finished round, or a code that a player typed.

    A game that nobody has touched must not hide the last real one from --resume.
    """
    assert host.driver
    round = host.driver.round
    has_finished_round = host.match and host.match.costs  # one cost for each such round
    if host.driver.has_moves or host.driver.is_working_on_move or has_finished_round:
        return True
    player_types_secret = round.relayed or is_friends_match(host.match) or round.player_answers
    return player_types_secret and bool(round.secret)


def is_superseded(path: Path, host: Host) -> bool:
    """Return whether a saved copy is in the host's round, and its rows begin the host's rows."""
    try:
        copy = saving.read_session(path).host
    except CalcError:
        return False
    if not (copy.round and host.round) or copy.round_id != host.round_id:
        return False
    return copy.round.history == host.round.history[: len(copy.round.rows)]
