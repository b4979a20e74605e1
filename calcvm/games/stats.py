"""The statistics of the games that a player has finished, kept as a line of JSON for each."""

import json
from functools import cache
from statistics import fmean
from typing import NamedTuple

from ..files import append_line, cannot_read
from ..folders import state_folder, state_folders_to_read
from ..formats.bundled_names import localized_program_name
from ..language import format_tenths, tr
from ..logika.rules import GAMES, Answer, Game, score
from .record import Round

VERSION = 1
FILE_NAME = "stats.jsonl"
GUESS_LIMIT = 1_000_000  # a line with this many guesses is damaged
# The variant, games played, games won, fewest guesses, mean guesses, the solver's mean.
COLUMNS = "{:22}{:>7}{:>6}{:>7}{:>8}{:>9}"


class FinishedGame(NamedTuple):
    """One line of the statistics file."""

    game: Game
    secret: str  # may be "" in a lost game
    guesses: int
    won: bool
    round_id: object  # None in the lines that older releases wrote


def record_round(round: Round, round_id: str) -> None:
    """Append a finished round to the statistics file, unless a copy of it is there already."""
    if any(result.round_id == round_id for result in read_results()):
        return
    won = round.phase == "won"
    entry = {
        "version": VERSION,
        "game": round.game.name,
        # In a game by message, the secret is known only as the winning guess.
        "secret": round.rows[-1].guess if won else round.secret,
        "guesses": len(round.rows),
        "won": won,
        "id": round_id,
    }
    append_line(state_folder() / FILE_NAME, json.dumps(entry))


def read_lines() -> list[str]:
    """Return the lines of the statistics file in each state folder. Raise if one is unreadable."""
    lines = []
    try:
        for folder in state_folders_to_read():
            if (folder / FILE_NAME).is_file():
                lines += (folder / FILE_NAME).read_text("utf-8", "replace").splitlines()
    except OSError as error:
        raise cannot_read(FILE_NAME, error) from None
    return lines


def read_results() -> list[FinishedGame]:
    """Return the finished games of every state folder, without any damaged line."""
    return [result for result in map(parse_line, read_lines()) if result is not None]


def parse_line(line: str) -> FinishedGame | None:
    """Parse a line of the statistics file; return None if it is damaged or of another version."""
    try:
        entry = json.loads(line)
        version = entry["version"]
        result = FinishedGame(
            GAMES[entry["game"]], entry["secret"], entry["guesses"], entry["won"], entry.get("id")
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return result if version == VERSION and is_plausible(result) else None


def is_plausible(result: FinishedGame) -> bool:
    """Return whether the fields have the right types, a sane count and, if won, a valid secret."""
    field_types = (type(result.secret), type(result.guesses), type(result.won))
    if field_types != (str, int, bool):
        return False
    if result.won and result.game.fault(result.secret):
        return False
    return 0 < result.guesses < GUESS_LIMIT


@cache
def next_solver_guess(game: Game, history: tuple[tuple[str, Answer], ...]) -> str:
    """Return the solver's next guess after this history. Results are cached."""
    from ..logika.solver import solve  # numpy takes a moment to load

    return solve(game, list(history)).guess


def count_solver_guesses(game: Game, secret: str) -> int:
    """Return how many guesses the solver needs to break this secret."""
    history: list[tuple[str, Answer]] = []
    while True:
        guess = next_solver_guess(game, tuple(history))
        history.append((guess, score(secret, guess)))
        if guess == secret:
            return len(history)


def build_table() -> list[str]:
    """Read the statistics file, and return the lines of a table of the player's results.

    A last line counts the file's unreadable lines, if there are any.
    """
    parsed_lines = [parse_line(line) for line in read_lines()]
    results = [result for result in parsed_lines if result is not None]
    lines = format_results(results) if results else [tr("No game has been finished yet.")]
    if unreadable := len(parsed_lines) - len(results):
        lines.append(
            tr("Lines of {name} that cannot be read: {count}.", name=FILE_NAME, count=unreadable)
        )
    return lines


def format_results(results: list[FinishedGame]) -> list[str]:
    """Return a header, a line for each variant that has been played, and a footnote."""
    lines = [COLUMNS.format("", tr("games"), tr("won"), tr("fewest"), tr("mean"), tr("solver"))]
    for game in GAMES.values():
        played = [result for result in results if result.game == game]
        if played:
            lines.append(format_variant(game, played))
    lines.append(tr("Guesses in the games won; the solver's on the same codes."))
    return lines


def format_variant(game: Game, played: list[FinishedGame]) -> str:
    """Return one variant's line: games, wins, fewest and mean guesses, and the solver's mean.

    The guesses are those of the games won. Without a win, dashes take their place.
    """
    name = localized_program_name(game.name)
    wins = [result for result in played if result.won]
    if not wins:
        return COLUMNS.format(name, len(played), 0, "-", "-", "-")
    guesses = [win.guesses for win in wins]
    solver_guesses = [count_solver_guesses(game, win.secret) for win in wins]
    mean = format_tenths(fmean(guesses))
    solver_mean = format_tenths(fmean(solver_guesses))
    return COLUMNS.format(name, len(played), len(wins), min(guesses), mean, solver_mean)
