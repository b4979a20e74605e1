"""A whole session as JSON. Each object saves itself; docs/formats.md describes the file."""

import hashlib
import json
from pathlib import Path
from typing import Any

from ..digits import exact
from ..errors import CalcError
from ..files import read_file, write_file
from ..games.protocol import game_of
from ..language import LANGUAGES, tr
from .session import FrontEnd, Session

FORMAT, VERSION = "calcvm session", 3


def checksum(data: dict[str, Any]) -> str:
    """Of the content, not of its layout: a mail program may change the line ends."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def saved(session: Session, with_writes: bool = True) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "calculator": session.calc.saved(),
        "debugger": session.debugger.saved(with_writes),
        "game": session.host.saved(),
        "session": session.saved(),
    }


def save(session: Session, path: Path, with_writes: bool = True) -> None:
    data = saved(session, with_writes)
    text = json.dumps(data | {"checksum": checksum(data)}, indent=1, ensure_ascii=False)
    write_file(path, text + "\n", is_session)


def is_session(path: Path) -> bool:
    try:
        return session_in(path)["version"] in range(1, VERSION + 1)
    except (CalcError, KeyError):
        return False


def session_in(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(read_file(path))
    except (ValueError, RecursionError) as error:
        message = tr(
            "{path} is damaged, or is not a saved session: {cause}", path=path, cause=error
        )
        raise CalcError(message) from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise CalcError(tr("{path} is not a saved session", path=path))
    return data


def from_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """It knew one model, two modes of play and two speeds, and kept no language."""
    program, debugger, game = data["program"], data["debugger"], data["game"]
    for round in filter(None, [game["round"], game["finished"]]):
        del round["ready"]
        round["mode"] = "breaker" if round["name"] == "breaker" else "codemaker"
        round["gave_up"], round["counted"] = round["phase"] == "lost", round["phase"] != "playing"
        if game_of(round["name"]).fault(round["guess"]):
            round["guess"] = ""
    return {
        "calculator": {
            "machine": data["machine"] | {"model": "mk61"},
            "program": program | {"model": "mk61", "constants": {}},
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


def from_version_2(data: dict[str, Any]) -> dict[str, Any]:
    """Its random key was always the even one, which its seed still says."""
    data["calculator"]["machine"]["hidden"] = exact(0)
    return data


def restore(session: Session, path: Path) -> str | None:
    """Returns the language that it was saved in. A bad file changes nothing."""
    data = session_in(path)
    if isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise CalcError(tr("{path} is from a newer calcvm", path=path), tr("upgrade to open it"))
    if data.pop("checksum", None) != checksum(data):
        raise CalcError(tr("{path} is damaged: its checksum does not match", path=path))
    try:
        for migration in [from_version_1, from_version_2][data["version"] - 1 :]:
            data = migration(data)
        put(data, Session([], FrontEnd(print, print)))  # a rehearsal
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        message = tr(
            "{path} is damaged, or is not a saved session: {cause}", path=path, cause=error
        )
        raise CalcError(message) from None
    put(data, session)
    language: str | None = data["session"]["language"]
    return language if language in LANGUAGES else None


def put(data: dict[str, Any], session: Session) -> None:
    session.calc.restore(data["calculator"])
    session.debugger.restore(data["debugger"])
    session.host.restore(data["game"])
    session.restore(data["session"])
