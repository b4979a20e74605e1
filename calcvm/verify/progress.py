"""An exhaustive run's progress, on disk."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

from ..errors import CalcError
from ..files import read_file, write_atomically
from .pairs import Tally
from .protocol import Protocol

VERSION = 1


def fingerprint(code: bytes) -> str:
    return hashlib.sha256(code).hexdigest()


def identity(protocol: Protocol) -> dict[str, object]:
    """Progress counts only for the same bytes, set-up, game and keys."""
    game, program = protocol.game, protocol.program
    setup = [[action.kind, action.target, action.data.hex()] for action in program.setup]
    keys = [protocol.secret_keys, protocol.guess_keys, protocol.answer, protocol.max_steps]
    return {
        "version": VERSION,
        "sha256": fingerprint(program.code),
        "options": [game.name, game.digits, *keys, *setup],
    }


def save(path: Path, protocol: Protocol, tally: Tally, seconds: float) -> None:
    data = identity(protocol) | {"tally": asdict(tally), "seconds": seconds}
    write_atomically(path, json.dumps(data, indent=1) + "\n")


def load(path: Path, protocol: Protocol) -> tuple[Tally, float]:
    if not path.exists():
        return Tally(), 0.0
    advice = "use --restart to discard it, or --progress to name another file"
    game = protocol.game
    try:
        data = json.loads(read_file(path))
        tally, seconds = Tally(**data["tally"]), float(data["seconds"])
        if any(data[key] != value for key, value in identity(protocol).items()):
            what = (
                "other options" if data["sha256"] == identity(protocol)["sha256"] else "other bytes"
            )
            raise CalcError(f"the progress in {path} was made for {what}; {advice}")
        *counts, failure = asdict(tally).values()
        sound = all(type(count) is int and count >= 0 for count in counts)
        sound &= len(failure) == 2 * bool(tally.mismatches) and not any(map(game.fault, failure))
        sound &= tally.secrets <= game.size
        if not sound or not (tally.mismatches or tally.pairs == tally.secrets * game.size):
            raise ValueError
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CalcError(f"the progress in {path} is damaged; {advice}") from None
    return tally, seconds
