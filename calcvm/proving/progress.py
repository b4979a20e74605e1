"""An exhaustive run's progress, on disk."""

import hashlib
import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..errors import CalcError
from ..files import changing, read_file, remove_file, write_file
from ..games.protocol import GameProtocol
from ..language import tr
from ..logika.rules import Game
from .pairs import Tally

VERSION = 2


def fingerprint(code: bytes) -> str:
    return hashlib.sha256(code).hexdigest()


def options_of(protocol: GameProtocol) -> list[object]:
    """Progress counts only for the same game, keys and set-up. Version 1 had the first six."""
    game, program = protocol.game, protocol.program
    keys = [protocol.secret_keys, protocol.guess_keys, protocol.answer, protocol.max_steps]
    setup = [[each.kind, each.target, each.data.hex(), each.number] for each in program.setup]
    return [game.name, game.digits, *keys, protocol.win, program.model.name, *setup]


def has_same_options(data: dict[str, Any], protocol: GameProtocol) -> bool:
    options = options_of(protocol)
    if data["version"] == 1:
        return bool(data["options"][:6] == options[:6] and options[6:8] == ["", "mk61"])
    return bool(data["options"] == options)


def is_progress(path: Path) -> bool:
    """Whole, or cut short."""
    try:
        return bool(re.match(r'\s*\{\s*"version": *\d+,\s*"sha256"', read_file(path)))
    except CalcError:
        return False


def discard(path: Path, is_own_place: bool = False) -> None:
    """In our own folder it may be anything, since it can only be damaged progress."""
    remove_file(path, None if is_own_place else is_progress)


def save(path: Path, protocol: GameProtocol, tally: Tally, seconds: float) -> None:
    data = {
        "version": VERSION,
        "sha256": fingerprint(protocol.program.code),
        "options": options_of(protocol),
        "tally": asdict(tally),
        "seconds": seconds,
    }
    write_file(path, json.dumps(data, indent=1) + "\n", is_progress)


def load(path: Path, protocol: GameProtocol) -> tuple[Tally, float]:
    with changing(path, is_progress) as real:  # better refused now than at the first save
        if not real.exists() or not real.stat().st_size:
            return Tally(), 0.0
    advice = tr("use --restart to discard it, or --progress to name another file")
    try:
        data = json.loads(read_file(path))
        if data["version"] > VERSION:
            raise CalcError(tr("{path} is from a newer calcvm", path=path), advice)
        if data["sha256"] != fingerprint(protocol.program.code):
            raise CalcError(
                tr("the progress in {path} was made for other bytes", path=path), advice
            )
        if not has_same_options(data, protocol):
            raise CalcError(
                tr("the progress in {path} was made for other options", path=path), advice
            )
        tally = Tally(**data["tally"])
        if is_sound(tally, protocol.game):
            return tally, float(data["seconds"])
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise CalcError(tr("the progress in {path} is damaged", path=path), advice)


def is_sound(tally: Tally, game: Game) -> bool:
    *counts, failure = asdict(tally).values()
    if not all(type(count) is int and count >= 0 for count in counts) or tally.secrets > game.size:
        return False
    if tally.mismatches:
        return len(failure) == 2 and not any(map(game.fault, failure))
    return not failure and tally.pairs == tally.secrets * game.size
