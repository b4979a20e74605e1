"""The colours and styles of the screen and the prompt.

Where a colour is set, so is its background, to suit any terminal.
"""

import os
import sys
from functools import cache

from prompt_toolkit.application import get_app_session
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import BaseStyle, Style, merge_styles

from ..games.board import BLACK, WHITE, Line
from ..language import in_russian

# The background of a game's peg, by its digit.
PEG_COLOURS = (
    "#a8a8a8",
    "#ff5f5f",
    "#ffaf00",
    "#ffff5f",
    "#5fd75f",
    "#5fd7ff",
    "#8787ff",
    "#ff87d7",
    "#eeeeee",
    "#d7af87",
)
# The same for terminals of sixteen colours. Some have only eight for a background, so the colour
# of the text differs too.
SIXTEEN_COLOUR_PEGS = (
    "bg:ansibrightblack ansiwhite",
    "bg:ansired ansiwhite",
    "bg:ansiyellow ansiwhite",
    "bg:ansibrightyellow ansiblack",
    "bg:ansigreen ansiblack",
    "bg:ansicyan ansiblack",
    "bg:ansiblue ansiwhite",
    "bg:ansimagenta ansiwhite",
    "bg:ansigray ansiblack",
    "bg:ansiblack ansiyellow",
)
CASE = "bg:#262626"  # the calculator's body
WOOD = "bg:#af875f"  # the board under a game's pins
GLASS = "bg:#000000"  # the indicator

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
        **{f"peg.{digit}": f"bg:{colour}" for digit, colour in enumerate(PEG_COLOURS)},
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
        "pane.win": "bold #000000 bg:#5fff87",
        "heading": "bold #5fd7ff",
        "hole": "bold #ffd75f bg:#3a3a3a",
        "hole.shield": "#d0d0d0",
        "edge": "nobold reverse #121212",  # a half block in the colour of a peg's background
        "status": "#d0d0d0 bg:#3a3a3a",
        "status.key": "bold #ffffff",
        "prompt": "bold",
        "chosen": "underline reverse",
    }
)


@cache
def style_for_terminal() -> BaseStyle:
    """Return the style sheet, with simpler pegs if the terminal has only sixteen colours."""
    depth = get_app_session().output.get_default_color_depth()
    if depth != ColorDepth.DEPTH_4_BIT:
        return STYLE
    pegs = {f"peg.{digit}": f"nobold {style}" for digit, style in enumerate(SIXTEEN_COLOUR_PEGS)}
    return merge_styles([STYLE, Style.from_dict(pegs)])


def has_colour() -> bool:
    """Return whether colour may be used, which it may unless NO_COLOR is set and not empty."""
    return not os.environ.get("NO_COLOR")


def has_unicode() -> bool:
    """Return whether the terminal takes UTF-8, and so can show pins and the indicator's lines."""
    return (sys.stdout.encoding or "utf-8").lower().startswith("utf")


def spell_pins_if_needed(line: Line) -> Line:
    """Return the line with its black and white pins as letters, if they cannot be drawn.

    That takes Unicode, and colour too: without colour, ● looks white on a dark terminal.
    """
    if has_colour() and has_unicode():
        return line
    letters = {BLACK: "Ч", WHITE: "Б"} if in_russian() else {BLACK: "B", WHITE: "W"}
    return [(style, letters.get((style, text), text)) for style, text in line]
