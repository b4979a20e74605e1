"""The games and the matches, as a page to click."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...asm.directives import BREAKER
from ...asm.program import Program
from ...errors import printable
from ...formats.shelf import bundled_program, is_bundled, spoken_name, summary_of, title_of
from ...games.protocol import game_of
from ...games.start import USUAL_GAME, bundled_games
from ...language import tr
from ..vocabulary import as_spoken
from .controls import Controls
from .drawing import DARK_KEY, LIGHT_KEY, SPACE, Fragments, button, labelled_button

LABEL_MARGIN = 4  # the column of labels is this much wider than the longest name of a game


class MenuEntry(NamedTuple):
    label: str
    command: str  # the line that a click sends to the session
    description: str


def menu_rows(controls: Controls) -> list[Fragments]:
    """Return the menu's page: the speed buttons and the bundled games, then the matches.

    The matches use the codemaker that is being played, or else the usual game.
    """
    program = controls.session.host.programs.get("codemaker") or bundled_program(USUAL_GAME)
    label_width = max(len(spoken_name(name)) for name in bundled_games()) + LABEL_MARGIN
    rows: list[Fragments] = [[("bold", tr("Games")), *speed_buttons(controls)]]
    rows += [entry_row(controls, entry, label_width) for entry in game_entries()]
    rows.append([])
    rows.append([("bold", tr("Matches: {name}", name=printable(title_of(program))))])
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
        MenuEntry(spoken_name(name), f"{tr('play')} {spoken_name(name)}", summary_of(name))
        for name in sorted(bundled_games(), key=menu_sort_key)
    ]


def menu_sort_key(name: str) -> tuple[bool, bool, str]:
    """Sort the usual game's editions first and the codebreakers last, and otherwise by name."""
    is_other_game = not name.startswith(USUAL_GAME)
    return is_breaker(name), is_other_game, name


def is_breaker(name: str) -> bool:
    """Return whether the bundled game of this name is one that breaks the player's code."""
    return bundled_program(name).game == BREAKER


def match_entries(program: Program) -> list[MenuEntry]:
    """Return entries for a match against a friend, the solver and each breaker, and a challenge.

    Each match is played with `program`, except that a breaker knows only the rules of Logika.
    """
    game = spoken_name(Path(program.name).stem) if is_bundled(program) else program.name
    entries = []
    for opponent, description in (
        (as_spoken("friend"), tr("Two people, at this keyboard.")),
        (as_spoken("solver"), tr("Against the best guesser, which is not the calculator.")),
    ):
        entries.append(MenuEntry(opponent, f"{tr('match')} {opponent} {game}", description))

    has_logika_rules = game_of(program.game) == game_of(BREAKER)
    game_for_breakers = game if has_logika_rules else ""
    for breaker in map(spoken_name, filter(is_breaker, bundled_games())):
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
