"""The games and the matches, as a page to click."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...asm.directives import BREAKER
from ...asm.program import Program
from ...errors import printable
from ...formats.bundled import bundled_summary, is_bundled, program_title, read_bundled_program
from ...formats.bundled_names import localized_program_name
from ...games.protocol import game_of
from ...games.start import DEFAULT_GAME, bundled_games
from ...language import tr
from ..vocabulary import in_current_language
from .controls import Controls
from .drawing import DARK_KEY, LIGHT_KEY, SPACE, Fragments, button, labelled_button

LABEL_MARGIN = 4  # the column of labels is this much wider than the longest name of a game


class MenuEntry(NamedTuple):
    """One row of the menu."""

    label: str
    command: str  # the line that a click sends to the session
    description: str


def menu_rows(controls: Controls) -> list[Fragments]:
    """Return the menu's page: the speed buttons and the bundled games, then the matches.

    The matches use the codemaker that is being played, or else the default game.
    """
    program = controls.session.host.programs.get("codemaker") or read_bundled_program(DEFAULT_GAME)
    label_width = max(len(localized_program_name(name)) for name in bundled_games()) + LABEL_MARGIN
    rows: list[Fragments] = [[("bold", tr("Games")), *speed_buttons(controls)]]
    rows += [entry_row(controls, entry, label_width) for entry in game_entries()]
    rows.append([])
    rows.append([("bold", tr("Matches: {name}", name=printable(program_title(program))))])
    rows += [entry_row(controls, entry, label_width) for entry in match_entries(program)]
    return rows


def entry_row(controls: Controls, entry: MenuEntry, label_width: int) -> Fragments:
    """Return a row with an entry's label and description. A click on either sends its command."""
    send_command = partial(controls.send_line, entry.command)
    padding = " " * (label_width - len(entry.label))
    return [
        SPACE,
        labelled_button(entry.label, send_command),
        button("", padding + entry.description, send_command),
    ]


def game_entries() -> list[MenuEntry]:
    """Return an entry that plays each bundled game, in the menu's order."""
    return [
        MenuEntry(
            localized_program_name(name),
            f"{tr('play')} {localized_program_name(name)}",
            bundled_summary(name),
        )
        for name in sorted(bundled_games(), key=menu_sort_key)
    ]


def menu_sort_key(name: str) -> tuple[bool, bool, str]:
    """Return a key that sorts Logika's editions first, codebreakers last, and else by name."""
    is_other_game = not name.startswith(DEFAULT_GAME)
    return is_breaker(name), is_other_game, name


def is_breaker(name: str) -> bool:
    """Return whether the bundled game of this name is one that breaks the player's code."""
    return read_bundled_program(name).game == BREAKER


def match_entries(program: Program) -> list[MenuEntry]:
    """Return entries for a match against a friend, the solver and each breaker, and a challenge.

    Each match is played with the codemaker `program`. A breaker knows only Logika's rules, so if
    `program` has other rules, a match against a breaker is played with the default game.
    """
    game = localized_program_name(Path(program.name).stem) if is_bundled(program) else program.name
    entries = []
    for opponent, description in (
        (in_current_language("friend"), tr("Two people, at this keyboard.")),
        (
            in_current_language("solver"),
            tr("Against the best guesser, which is not the calculator."),
        ),
    ):
        entries.append(MenuEntry(opponent, f"{tr('match')} {opponent} {game}", description))

    has_logika_rules = game_of(program.game) == game_of(BREAKER)
    game_for_breakers = game if has_logika_rules else ""  # with no game, `match` takes the default
    for breaker in map(localized_program_name, filter(is_breaker, bundled_games())):
        label = tr("vs {name}", name=breaker)
        command = f"{tr('match')} {breaker} {game_for_breakers}"
        entries.append(MenuEntry(label, command, tr("Logika against the calculator.")))

    challenge = tr("challenge")
    return [*entries, MenuEntry(challenge, challenge, tr("Hide a code for a distant friend."))]


def speed_buttons(controls: Controls) -> Fragments:
    """Return a caption and buttons for full and real speed, with the current one highlighted."""
    row: Fragments = [("", f"      {tr('speed')}: ")]
    for label, speed in ((tr("full"), None), (tr("real"), 1.0)):
        style = LIGHT_KEY if controls.session.pacer.speed == speed else DARK_KEY
        row += [labelled_button(label, partial(controls.set_speed, speed), style), SPACE]
    return row
