"""The look of everything. Where a colour is set, so is its background, to suit any terminal."""

import os

from prompt_toolkit.styles import Style

from ..games.board import BLACK, WHITE, Line
from ..language import in_russian

PEGS: tuple[str, ...] = ("#a8a8a8", "#ff5f5f", "#ffaf00", "#ffff5f", "#5fd75f")
PEGS += ("#5fd7ff", "#8787ff", "#ff87d7", "#eeeeee", "#d7af87")
CASE, WOOD, GLASS = "bg:#262626", "bg:#af875f", "bg:#000000"

STYLE = Style.from_dict(
    {
        "error": "#d70000 bold",
        "display": f"bold #5fff87 {GLASS}",
        "display.dim": "nobold #00af5f",
        "pin": WOOD,
        "pin.black": "#000000",
        "pin.white": "bold #ffffff",
        "pin.none": "#875f00",
        "peg": "bold #000000",
        **{f"peg.{digit}": f"bg:{colour}" for digit, colour in enumerate(PEGS)},
        "case": f"#d0d0d0 {CASE}",
        "case.faint": "#808080",
        "case.f": "#ffd75f",
        "case.k": "#5fd7ff",
        "case.on": "bold reverse",
        "key": "bold #eeeeee bg:#4e4e4e",
        "key.light": "#121212 bg:#d0d0d0",
        "key.f": "#121212 bg:#ffd75f",
        "key.k": "#121212 bg:#5fd7ff",
        "key.clear": "#ffffff bg:#d70000",
        "key.lit": "reverse #5fff87 bg:#000000",
        "pane": "#d0d0d0 bg:#121212",
        "pane.faint": "#8a8a8a",
        "pane.title": "bold #ffffff",
        "pane.next": "bold #ffd75f",
        "pane.now": "bold reverse #ffd75f",
        "pane.break": "bold #ff5f5f",
        "status": "#d0d0d0 bg:#3a3a3a",
        "status.key": "bold #ffffff",
        "prompt": "bold",
    }
)


def has_colour() -> bool:
    return not os.environ.get("NO_COLOR")


def told_apart(line: Line) -> Line:
    """With no colour, ● looks white on a dark terminal, so pins become letters."""
    if has_colour():
        return line
    letters = dict(zip((BLACK, WHITE), "ЧБ" if in_russian() else "BW", strict=True))
    return [(style, letters.get((style, text), text)) for style, text in line]
