"""A whole session as JSON. docs/formats.md describes the file."""

import hashlib
import json
import re
from collections import deque
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ..asm.program import Program
from ..errors import CalcError, Place
from ..files import read_file, write_atomically
from ..machine.display import exact
from ..machine.number import NEGATIVE, from_nibbles
from ..machine.state import State
from ..play.record import Match, Round, Row
from ..workbench.breakpoints import Breakpoint
from ..workbench.debugger import Write
from .session import Session

FORMAT, VERSION = "calcvm session", 1
NUMBERS = ("x", "y", "z", "t", "x1", "x2", "lead", "text")


def checksum(data: dict[str, Any]) -> str:
    """Of the content, not of its layout: a mail program may change the line ends."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def number_of(text: str) -> int:
    """The reverse of `exact`."""
    mantissa, exponent = text.split("e")
    nibbles = int(re.sub("[-.]", "", mantissa), 16)
    return from_nibbles(NEGATIVE if text[0] == "-" else 0, nibbles, int(exponent))


def save(session: Session, path: Path) -> None:
    calc, host, m, program = session.calc, session.host, session.calc.state, session.calc.program
    if path.is_file() and path.stat().st_size and not is_session(path):
        raise CalcError(f"{path} exists and is not a saved session; choose another name")
    machine = asdict(m) | {name: exact(getattr(m, name)) for name in NUMBERS}
    machine |= {"registers": list(map(exact, m.registers)), "memory": bytes(m.memory).hex(" ")}
    data = {
        "format": FORMAT,
        "version": VERSION,
        "machine": machine,
        "program": {
            "name": Path(program.name).name,
            "source": session.source,
            "code": program.code.hex(" "),
            "labels": program.labels,
            "registers": program.registers,
            "places": [
                (Path(place.file).name, place.line, place.column, place.source[:200])
                for place in program.places
            ],
        },
        "debugger": {
            "breakpoints": list(map(asdict, calc.breakpoints)),
            "watches": calc.watches,
            "writes": calc.writes,
            "waiting": list(calc.waiting),
            "paused_at": calc.paused_at,
            "why_error": calc.why_error,
            "trace": bool(calc.trace),
            "real_speed": calc.real_speed,
        },
        "game": {
            "round": host.table and asdict(host.table.round),
            "finished": host.finished and asdict(host.finished),
            "match": host.match and asdict(host.match),
            "coaching": host.coaching,
            "peeking": host.peeking,
        },
    }
    text = json.dumps(data | {"checksum": checksum(data)}, indent=1, ensure_ascii=False)
    # Each innermost list goes on one line. No string holds a raw line break, so none is touched.
    text = re.sub(
        r"\[(\n +[^\n]*[^\[{\n])+?\n +\]", lambda rows: re.sub(r"\n *", " ", rows[0]), text
    )
    write_atomically(path, text.encode(errors="backslashreplace").decode() + "\n")


def is_session(path: Path) -> bool:
    try:
        return f'"{FORMAT}"' in read_file(path)
    except CalcError:
        return False


def read(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(read_file(path))
    except (ValueError, RecursionError) as error:
        raise CalcError(f"{path} is damaged, or is not a saved session: {error}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise CalcError(f"{path} is not a saved session")
    if isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise CalcError(
            f"{path} is version {data['version']}, from a newer calcvm; upgrade to open it"
        )
    if data.pop("checksum", None) != checksum(data):
        raise CalcError(f"{path} is damaged: its checksum does not match")
    return data


def round_of(data: dict[str, Any] | None) -> Round | None:
    return replace(Round(**data), rows=[Row(*row) for row in data["rows"]]) if data else None


def restore(session: Session, path: Path) -> None:
    """All is read before anything is changed."""
    data = read(path)
    try:
        machine, text, debugger, game = (
            data[part] for part in ("machine", "program", "debugger", "game")
        )
        machine |= {name: number_of(machine[name]) for name in NUMBERS}
        machine["registers"] = list(map(number_of, machine["registers"]))
        state = State(**machine | {"memory": list(bytes.fromhex(machine["memory"]))})
        places = [Place(*place) for place in text["places"]]
        program = Program(
            bytes.fromhex(text["code"]), text["name"], places, text["labels"], text["registers"]
        )
        breakpoints = [Breakpoint(**point) for point in debugger["breakpoints"]]
        writes = {name: Write(*write) for name, write in debugger["writes"].items()}
        round, finished = round_of(game["round"]), round_of(game["finished"])
        match = game["match"] and Match(**game["match"])
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise CalcError(f"{path} is damaged: {error}") from None
    calc, host = session.calc, session.host
    calc.forget()
    calc.state, calc.program, session.source = state, program, text["source"]
    calc.breakpoints, calc.watches, calc.writes = breakpoints, debugger["watches"], writes
    calc.waiting, calc.paused_at = deque(debugger["waiting"]), debugger["paused_at"]
    calc.why_error, calc.real_speed = debugger["why_error"], debugger["real_speed"]
    calc.trace = session.say if debugger["trace"] else None
    host.seat(round)
    host.finished, host.match = finished, match
    host.coaching, host.peeking = game["coaching"], game["peeking"]
