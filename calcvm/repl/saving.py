"""A whole session as JSON. Each object saves itself; docs/formats.md describes the file."""

import json
from pathlib import Path
from typing import Any

from ..asm.directives import BREAKER
from ..digits import exact
from ..errors import CalcError
from ..files import read_file, write_file
from ..formats.saved import FORMAT, VERSION, checksum, damage_in, unwrapped
from ..formats.shelf import bundled_program
from ..games.protocol import game_of
from ..language import LANGUAGES
from .session import FrontEnd, Session


def saved(session: Session, with_writes: bool = True) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "calculator": session.calc.saved(),
        "debugger": session.debugger.saved(with_writes),
        "game": session.host.saved(),
        "session": session.saved(),
    }


def save(session: Session, path: Path, is_routine: bool = False) -> None:
    """After every move, into a file of our own, it is neither laid out nor read back first."""
    data = saved(session, with_writes=not is_routine)
    indent = None if is_routine else 1
    text = json.dumps(data | {"checksum": checksum(data)}, indent=indent, ensure_ascii=False)
    write_file(path, text + "\n", None if is_routine else is_session)


def is_session(path: Path) -> bool:
    """One that we may replace."""
    try:
        with damage_in(path):
            data = json.loads(read_file(path))
            return bool(data["format"] == FORMAT and data["version"] in range(1, VERSION + 1))
    except CalcError:
        return False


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


def from_version_2(data: dict[str, Any]) -> dict[str, Any]:
    """Its random key was the even one, which its seed still says. Its games were bundled ones."""
    data["calculator"]["machine"]["hidden"] = exact(0)
    round, match = data["game"]["round"], data["game"]["match"]
    names = [round["name"]] if round else []
    if match:
        names += [match["game"], *([BREAKER] if match["opponent"] == "calculator" else [])]
    data["game"]["programs"] = {
        "breaker" if name == BREAKER else "codemaker": bundled_program(name).saved()
        for name in names
    }
    return data


def restore(session: Session, path: Path) -> str | None:
    """Returns the language that it was saved in. A bad file changes nothing."""
    data = unwrapped(read_file(path), path)
    with damage_in(path):
        for migration in [from_version_1, from_version_2][data["version"] - 1 :]:
            data = migration(data)
        put(data, Session([], FrontEnd(print, print)))  # a rehearsal
    put(data, session)
    language: str | None = data["session"]["language"]
    return language if language in LANGUAGES else None


def put(data: dict[str, Any], session: Session) -> None:
    session.calc.restore(data["calculator"])
    session.debugger.restore(data["debugger"])
    session.host.restore(data["game"])
    session.restore(data["session"])
