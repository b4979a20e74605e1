"""The games that a player has finished, a line of JSON for each."""

import json
from functools import cache
from statistics import fmean
from typing import Any

from ..files import append_line, cannot_read, state_folder
from ..formats.shelf import spoken_name
from ..language import tenths, tr
from ..logika.rules import GAMES, Answer, score
from .record import Round

VERSION = 1
FILE = "stats.jsonl"
MOST_GUESSES = 1_000_000  # more is damage


def record(round: Round) -> None:
    secret = round.rows[-1].guess if round.phase == "won" else round.secret
    entry = {"version": VERSION, "game": round.game.name, "secret": secret}
    entry |= {"guesses": len(round.rows), "won": round.phase == "won"}
    append_line(state_folder() / FILE, json.dumps(entry))


def entry_in(line: str) -> dict[str, Any] | None:
    try:
        entry: dict[str, Any] = json.loads(line)
        kinds = [type(entry[field]) for field in ("secret", "guesses", "won")]
        is_sound = entry["version"] == VERSION and kinds == [str, int, bool]
        is_sound = is_sound and 0 < entry["guesses"] < MOST_GUESSES
        fault = GAMES[entry["game"]].fault(entry["secret"])
        return entry if is_sound and not (entry["won"] and fault) else None
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


@cache
def solvers_guess(name: str, history: tuple[tuple[str, Answer], ...]) -> str:
    from ..logika.solver import solve

    return solve(GAMES[name], list(history)).guess


def solvers_count(name: str, secret: str) -> int:
    history: tuple[tuple[str, Answer], ...] = ()
    while (guess := solvers_guess(name, history)) != secret:
        history += ((guess, score(secret, guess)),)
    return len(history) + 1


def table() -> list[str]:
    try:
        path = state_folder() / FILE
        lines = path.read_text("utf-8", "replace").splitlines() if path.is_file() else []
    except OSError as error:
        raise cannot_read(FILE, error) from None
    entries = [entry for line in lines if (entry := entry_in(line))]
    rows: list[tuple[object, ...]] = [
        ("", tr("games"), tr("won"), tr("fewest"), tr("mean"), tr("solver"))
    ]
    notes: list[str] = [tr("Guesses in the games won; the solver's on the same codes.")]
    for name in GAMES:
        played = [entry for entry in entries if entry["game"] == name]
        counts = [entry["guesses"] for entry in played if entry["won"]]
        solvers = [solvers_count(name, entry["secret"]) for entry in played if entry["won"]]
        figures = (min(counts), tenths(fmean(counts)), tenths(fmean(solvers))) if counts else "---"
        if played:
            rows.append((spoken_name(name), len(played), len(counts), *figures))
    if len(entries) < len(lines):
        notes.append(
            tr(
                "Lines of {name} that cannot be read: {count}.",
                name=FILE,
                count=len(lines) - len(entries),
            )
        )
    if not entries:
        return [tr("No game has been finished yet."), *notes[1:]]
    return ["{:22}{:>7}{:>6}{:>7}{:>8}{:>9}".format(*row) for row in rows] + notes
