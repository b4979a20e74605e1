"""The games and the matches, as a page to click."""

from functools import partial
from pathlib import Path

from ...asm.directives import BREAKER
from ...errors import printable
from ...formats.shelf import bundled_program, is_bundled, spoken_name, summary_of, title_of
from ...games.protocol import game_of
from ...games.start import USUAL_GAME, bundled_games
from ...language import tr
from ..vocabulary import as_spoken
from .controls import Controls
from .drawing import Strip, button, labelled_button


def menu_rows(controls: Controls) -> list[Strip]:
    width = max(len(spoken_name(name)) for name in bundled_games()) + 4

    def entry(label: str, line: str, meaning: str) -> Strip:
        action = partial(controls.enter, line)
        padding = " " * (width - len(label))
        return [("", " "), labelled_button(label, action), button("", padding + meaning, action)]

    rows: list[Strip] = [[("bold", tr("Games")), *pace_buttons(controls)]]
    for name in sorted(bundled_games(), key=in_menu_order):
        rows.append(entry(spoken_name(name), f"{tr('play')} {spoken_name(name)}", summary_of(name)))
    program = controls.session.host.programs.get("codemaker") or bundled_program(USUAL_GAME)
    game = spoken_name(Path(program.name).stem) if is_bundled(program) else program.name
    logika = game if game_of(program.game) == game_of(BREAKER) else ""
    rows += [[], [("bold", tr("Matches: {name}", name=printable(title_of(program))))]]
    for who, meaning in (
        ("friend", tr("Two people, at this keyboard.")),
        ("solver", tr("Against the best guesser, which is not the calculator.")),
    ):
        rows.append(entry(as_spoken(who), f"{tr('match')} {as_spoken(who)} {game}", meaning))
    for name in bundled_games():
        if bundled_program(name).game == BREAKER:
            label, meaning = (
                tr("vs {name}", name=spoken_name(name)),
                tr("Logika against the calculator."),
            )
            rows.append(entry(label, f"{tr('match')} {spoken_name(name)} {logika}", meaning))
    return [*rows, entry(tr("challenge"), tr("challenge"), tr("Hide a code for a distant friend."))]


def in_menu_order(name: str) -> tuple[bool, bool, str]:
    return bundled_program(name).game == BREAKER, not name.startswith(USUAL_GAME), name


def pace_buttons(controls: Controls) -> Strip:
    row: Strip = [("", f"      {tr('speed')}: ")]
    for label, speed in ((tr("full"), None), (tr("real"), 1.0)):
        style = "class:key.light" if controls.session.pacer.speed == speed else "class:key"
        row += [labelled_button(label, partial(controls.set_speed, speed), style), ("", " ")]
    return row
