"""The file in which an exhaustive run keeps its progress, so that it can resume."""

import hashlib
import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import CalcError
from ..files import read_file, remove_file, writable_path, write_file
from ..games.protocol import GameProtocol
from ..language import tr
from ..logika.rules import Game
from .pairs import Tally

VERSION = 2
# Version 1 saved only the first six options. It implied the next two: no --win, and the MK-61.
VERSION_1_OPTION_COUNT = 6
VERSION_1_IMPLIED_OPTIONS = ["", "mk61"]

_FILE_START = re.compile(r'\s*\{\s*"version": *\d+,\s*"sha256"')  # {"version": 2, "sha256"


class SavedProgress(NamedTuple):
    """What earlier runs have played, and the time that they took."""

    tally: Tally
    seconds: float


def fingerprint(code: bytes) -> str:
    """Return the SHA-256 hash of a program's bytes, in hex."""
    return hashlib.sha256(code).hexdigest()


def options_to_save(protocol: GameProtocol) -> list[object]:
    """Return the settings that must be the same for a run to resume from saved progress.

    They are the game, the keys, the templates, the limit on instructions, the model and the
    program's set-up. The order of the list is a part of the file's format.
    """
    program = protocol.program
    setup = [
        [action.kind, action.target, action.data.hex(), action.number] for action in program.setup
    ]
    return [
        protocol.game.name,
        protocol.game.digits,
        protocol.secret_keys,
        protocol.guess_keys,
        protocol.answer_template,
        protocol.max_steps,
        protocol.win_template,
        program.model.name,
        *setup,
    ]


def has_same_options(data: dict[str, Any], protocol: GameProtocol) -> bool:
    """Return whether a progress file's data was saved with this protocol's options.

    A file of version 1 holds fewer options. It fits only if there is no --win and the model is the
    MK-61; the program's set-up is not compared.
    """
    options = options_to_save(protocol)
    if data["version"] != 1:
        return bool(data["options"] == options)
    saved_options = data["options"][:VERSION_1_OPTION_COUNT]
    if saved_options != options[:VERSION_1_OPTION_COUNT]:
        return False
    newer_options = options[VERSION_1_OPTION_COUNT:]
    return newer_options[: len(VERSION_1_IMPLIED_OPTIONS)] == VERSION_1_IMPLIED_OPTIONS


def is_progress_file(path: Path) -> bool:
    """Return whether the file can be read and starts as a progress file does, even if cut short."""
    try:
        return bool(_FILE_START.match(read_file(path)))
    except CalcError:
        return False


def discard(path: Path, is_in_state_folder: bool = False) -> None:
    """Delete the progress file, if it exists. Raise CalcError if it holds something else.

    In calcvm's own state folder it is always deleted, since other contents can only be damage.
    """
    remove_file(path, None if is_in_state_folder else is_progress_file)


def save(path: Path, protocol: GameProtocol, tally: Tally, seconds: float) -> None:
    """Write the progress as JSON. Raise CalcError if that fails or would replace another file."""
    data = {
        "version": VERSION,
        "sha256": fingerprint(protocol.program.code),
        "options": options_to_save(protocol),
        "tally": asdict(tally),
        "seconds": seconds,
    }
    write_file(path, json.dumps(data, indent=1) + "\n", is_progress_file)


def load(path: Path, protocol: GameProtocol) -> SavedProgress:
    """Return the progress that the file holds; zero progress if it is missing or empty.

    Raise CalcError if it could not be saved to later, is damaged, or belongs to another run.
    """
    # A path that cannot be written is better refused now than at the first save.
    with writable_path(path, is_progress_file) as real_path:
        if not real_path.exists() or not real_path.stat().st_size:
            return SavedProgress(Tally(), seconds=0.0)
    advice = tr("use --restart to discard it, or --progress to name another file")
    damaged = CalcError(tr("the progress in {path} is damaged", path=path), advice)
    try:
        data = json.loads(read_file(path))
        if reason := why_not_resumable(data, path, protocol):
            raise CalcError(reason, advice)
        tally = Tally(**data["tally"])
        if not is_consistent(tally, protocol.game):
            raise damaged
        return SavedProgress(tally, float(data["seconds"]))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged from None


def why_not_resumable(data: dict[str, Any], path: Path, protocol: GameProtocol) -> str:
    """Return a message if the data is of a newer version, or of other bytes or options; else ""."""
    if data["version"] > VERSION:
        return tr("{path} is from a newer calcvm", path=path)
    if data["sha256"] != fingerprint(protocol.program.code):
        return tr("the progress in {path} was made for other bytes", path=path)
    if not has_same_options(data, protocol):
        return tr("the progress in {path} was made for other options", path=path)
    return ""


def is_consistent(tally: Tally, game: Game) -> bool:
    """Return whether a tally that was read from a file could be that of an exhaustive run.

    Its counts must be whole and not negative, with no more secrets than the game has. With
    mismatches it must name a valid failing pair. Without any it must name none, and each secret so
    far must have had every guess.
    """
    counts = [count for name, count in asdict(tally).items() if name != "failure"]
    if not all(type(count) is int and count >= 0 for count in counts):
        return False
    if tally.secrets > game.size:
        return False
    if tally.mismatches:
        has_secret_and_guess = len(tally.failure) == 2
        return has_secret_and_guess and not any(map(game.fault, tally.failure))
    return not tally.failure and tally.pairs == tally.secrets * game.size
