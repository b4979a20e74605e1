"""The look of everything. Where a colour is set, so is its background, to suit any terminal."""

import os
from functools import cache

from prompt_toolkit.application import get_app_session
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import BaseStyle, Style, merge_styles

from ..games.board import BLACK, WHITE, Line
from ..language import in_russian

PEGS: tuple[str, ...] = ("#a8a8a8", "#ff5f5f", "#ffaf00", "#ffff5f", "#5fd75f")
PEGS += ("#5fd7ff", "#8787ff", "#ff87d7", "#eeeeee", "#d7af87")
# Of sixteen colours, some terminals have only eight for a background, so the ink differs too.
FEW_PEGS: tuple[str, ...] = (
    "bg:ansibrightblack ansiwhite",
    "bg:ansired ansiwhite",
    "bg:ansiyellow ansiwhite",
)
FEW_PEGS += ("bg:ansibrightyellow ansiblack", "bg:ansigreen ansiblack", "bg:ansicyan ansiblack")
FEW_PEGS += ("bg:ansiblue ansiwhite", "bg:ansimagenta ansiwhite", "bg:ansigray ansiblack")
FEW_PEGS += ("bg:ansiblack ansiyellow",)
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
        "chosen": "underline reverse",
    }
)


@cache
def style_for_terminal() -> BaseStyle:
    if get_app_session().output.get_default_color_depth() != ColorDepth.DEPTH_4_BIT:
        return STYLE
    pegs = {f"peg.{digit}": f"nobold {look}" for digit, look in enumerate(FEW_PEGS)}
    return merge_styles([STYLE, Style.from_dict(pegs)])


def has_colour() -> bool:
    return not os.environ.get("NO_COLOR")


def told_apart(line: Line) -> Line:
    """With no colour, ● looks white on a dark terminal, so pins become letters."""
    if has_colour():
        return line
    letters = dict(zip((BLACK, WHITE), "ЧБ" if in_russian() else "BW", strict=True))
    return [(style, letters.get((style, text), text)) for style, text in line]
