"""A whole session as JSON. Each object saves itself; docs/formats.md describes the file."""

import json
from pathlib import Path
from typing import Any

from ..asm.directives import BREAKER
from ..asm.program import Program
from ..digits import format_exact
from ..errors import CalcError
from ..files import SESSION_FORMAT, check_session_size, read_file, write_file
from ..formats.bundled import read_bundled_program
from ..formats.saved import (
    SESSION_VERSION,
    checksum,
    parse_session_json,
    reporting_damage,
)
from ..games.host import GAME_ID_LENGTH
from ..games.protocol import game_of
from ..language import LANGUAGES
from .session import Session
from .surroundings import FrontEnd


def session_data(session: Session, with_writes: bool = True) -> dict[str, Any]:
    """Return the whole session as JSON data, without a checksum.

    `with_writes` includes who last wrote each register, which is slow to find.
    """
    return {
        "format": SESSION_FORMAT,
        "version": SESSION_VERSION,
        "calculator": session.calc.saved(),
        "debugger": session.debugger.saved(with_writes),
        "game": session.host.saved(),
        "session": session.saved(),
    }


def save(session: Session, path: Path, is_autosave: bool = False) -> None:
    """Write the session to a file, as JSON with a checksum.

    An ordinary save refuses to replace a file that is not a saved session. An autosave comes after
    every move and goes to calcvm's own file, so it skips that check, is not indented, and leaves
    out which instruction last wrote each register.
    """
    data = session_data(session, with_writes=not is_autosave)
    data["checksum"] = checksum(data)
    text = json.dumps(data, indent=None if is_autosave else 1, ensure_ascii=False)
    check_session_size(text + "\n")
    may_replace = None if is_autosave else is_session_file
    write_file(path, text + "\n", may_replace)


def is_session_file(path: Path) -> bool:
    """Return whether the file is a saved session of a version that this calcvm knows."""
    try:
        with reporting_damage(path):
            data = json.loads(read_file(path))
            return bool(
                data["format"] == SESSION_FORMAT
                and data["version"] in range(1, SESSION_VERSION + 1)
            )
    except CalcError:
        return False


def upgrade_from_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """Return a saved session of version 1 in the form of version 2. `data` is changed too.

    Version 1 knew one model, two modes of play and two speeds, and kept no language.
    """
    program, debugger, game = data["program"], data["debugger"], data["game"]
    for round in (game["round"], game["finished"]):
        if round:
            upgrade_round_from_version_1(round)
    return {
        "calculator": {
            "machine": data["machine"] | {"model": "mk61"},
            "program": program,
            "waiting": debugger["waiting"],
            "named_model": None,
        },
        "debugger": debugger,
        "game": game | {"names": []},
        "session": {
            "source": program["source"],
            "layout": None,
            "speed": 1.0 if debugger["real_speed"] else None,
            "language": None,
        },
    }


def upgrade_round_from_version_1(round: dict[str, Any]) -> None:
    """Give a saved round the fields of version 2, in place, and clear a guess that is no code."""
    del round["ready"]
    round["mode"] = "breaker" if round["name"] == "breaker" else "codemaker"
    round["gave_up"] = round["phase"] == "lost"
    round["counted"] = round["phase"] != "playing"
    is_invalid_guess = game_of(round["name"]).fault(round["guess"])
    if is_invalid_guess:
        round["guess"] = ""


def upgrade_from_version_2(data: dict[str, Any]) -> dict[str, Any]:
    """Turn a saved session of version 2 into version 3, in place, and return it.

    Version 2 did not store a game's programs, which were always bundled ones, so they are added.
    Nor had it the random key's hidden number, which is set to zero. The saved seed still selects
    the uniform generator, the only one in version 2.
    """
    data["calculator"]["machine"]["hidden"] = format_exact(0)
    game = data["game"]
    program_names = []
    if round := game["round"]:
        program_names.append(round["name"])
    if match := game["match"]:
        program_names.append(match["game"])
        if match["opponent"] == "calculator":
            program_names.append(BREAKER)
    game["programs"] = {}
    for name in program_names:
        role = "breaker" if name == BREAKER else "codemaker"
        game["programs"][role] = read_bundled_program(name).saved()
    return data


def upgrade_from_version_3(data: dict[str, Any]) -> dict[str, Any]:
    """Turn a saved session of version 3 into version 4, in place, and return it.

    Version 3 gave a game no id, so it gets one from the data, the same at each reading. Its program
    counted as saved if that came from a file.
    """
    data["game"]["id"] = checksum(data)[:GAME_ID_LENGTH]
    code = Program.restored(data["calculator"]["program"]).code
    data["session"]["saved_code"] = code.hex(" ") if data["session"]["source"] else ""
    return data


# Each brings a saved session up by one version, starting from version 1.
MIGRATIONS = [upgrade_from_version_1, upgrade_from_version_2, upgrade_from_version_3]


def restore(session: Session, path: Path) -> str | None:
    """Load a saved session of any version into `session`. Return its language, or None if unknown.

    What the session held is put aside first. A bad file raises CalcError and changes nothing.
    """
    data = read_session_data(path)
    with reporting_damage(path):
        apply_session_data(data, spare_session())  # any damage shows here, where it does no harm
    is_same_game = session.host.is_unfinished and data["game"]["id"] == session.host.game_id
    session.keeper.put_aside(quietly=is_same_game)
    apply_session_data(data, session)
    language: str | None = data["session"]["language"]
    return language if language in LANGUAGES else None


def read_session(path: Path) -> Session:
    """Return a saved session, to be looked at. Raise CalcError if the file is bad."""
    session = spare_session()
    restore(session, path)
    return session


def spare_session() -> Session:
    """Return a new session that has no commands and keeps nothing."""
    return Session(commands=[], front=FrontEnd(write=print, write_error=print))


def read_session_data(path: Path) -> dict[str, Any]:
    """Return the data in a saved session's file, in the form of the newest version."""
    data = parse_session_json(read_file(path), path)
    with reporting_damage(path):
        versions_since_first = data["version"] - 1
        for migration in MIGRATIONS[versions_since_first:]:
            data = migration(data)
    return data


def apply_session_data(data: dict[str, Any], session: Session) -> None:
    """Restore the calculator, the debugger, the game and the settings from up-to-date data."""
    session.calc.restore(data["calculator"])
    session.debugger.restore(data["debugger"])
    session.host.restore(data["game"])
    session.restore(data["session"])
