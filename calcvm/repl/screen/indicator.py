"""The green indicator: twelve places, each of seven segments and a point."""

import random

from ...calculator import Calculator
from ...digits import format_short
from ...language import tr
from ..session import Session

PLACES = 12
BLANK_INDICATOR = " " * PLACES
MAX_WRITTEN_OUT_EXPONENT = 15  # beyond it, the caption too gives a number with an exponent

# The top, middle and bottom of each glyph.
SEGMENTS = {
    " ": ("   ", "   ", "   "),
    "0": ("┏━┓", "┃ ┃", "┗━┛"),
    "1": ("  ╻", "  ┃", "  ╹"),
    "2": ("╺━┓", "┏━┛", "┗━╸"),
    "3": ("╺━┓", "╺━┫", "╺━┛"),
    "4": ("╻ ╻", "┗━┫", "  ╹"),
    "5": ("┏━╸", "┗━┓", "╺━┛"),
    "6": ("┏━╸", "┣━┓", "┗━┛"),
    "7": ("╺━┓", "  ┃", "  ╹"),
    "8": ("┏━┓", "┣━┫", "┗━┛"),
    "9": ("┏━┓", "┗━┫", "╺━┛"),
    "-": ("   ", "╺━╸", "   "),
    "L": ("╻  ", "┃  ", "┗━╸"),
    "C": ("┏━╸", "┃  ", "┗━╸"),
    "Г": ("┏━╸", "┃  ", "╹  "),
    "E": ("┏━╸", "┣━╸", "┗━╸"),
}


def seven_segments(display: str, gap: str = "") -> list[str]:
    """Return three rows of text that draw `display` in large seven-segment glyphs.

    Each glyph is followed by a column for its point, and then by `gap`.
    """
    top = middle = bottom = ""
    separator = " " + gap
    for character in display:
        if character == ".":
            # The point goes into the column after the previous glyph.
            bottom = bottom[: -len(separator)] + "." + gap
        else:
            glyph_top, glyph_middle, glyph_bottom = SEGMENTS[character]
            top += glyph_top + separator
            middle += glyph_middle + separator
            bottom += glyph_bottom + separator
    return [top, middle, bottom]


def indicator_text(session: Session, is_flash_frame: bool) -> str:
    """Return the calculator's display, or the current frame if a program is running.

    With `is_flash_frame`, a running program's frame has every point lit, as the device's has after
    each instruction. While the registers hold a game's secret, a running program shows random
    digits, and a paused one shows nothing.
    """
    calc = session.calc
    m = calc.state
    hides_secret = session.secrecy.hides_contents
    if not m.running:
        return BLANK_INDICATOR if hides_secret and session.debugger.is_paused else calc.display
    frame = meaningless_frame(m.steps) if hides_secret else calc.frames[session.runner.frame_index]
    if is_flash_frame:
        return "".join(f"{character}." for character in frame.replace(".", ""))
    return frame


def meaningless_frame(seed: int) -> str:
    """Return an indicator text of eight random digits, which are the same for the same seed."""
    return f" {random.Random(seed).randrange(10**8):08}   "


def indicator_caption(session: Session) -> str:
    """Return a few words on what the indicator's text means, or "" if it needs none."""
    calc = session.calc
    if calc.state.running:
        return tr("running")
    if calc.state.programming:
        return tr("program mode: three last steps, next address")
    if session.status.shows_signal:
        return tr("a signal of the game")
    if calc.error:
        return tr("an error; Сx clears it")
    if session.debugger.is_paused:
        return pause_caption(session)
    driver = session.host.driver
    meaning_in_game = driver.explain_display() if driver else ""
    return meaning_in_game or exponent_caption(calc)


def pause_caption(session: Session) -> str:
    """Return the caption at a pause, where the indicator has X2, which may lag behind X."""
    if session.secrecy.hides_contents:
        return tr("paused")
    return tr("paused: this is X2; X = {x}", x=format_short(session.calc.state.x))


def exponent_caption(calc: Calculator) -> str:
    """Return X in ordinary notation, like "= 0.05", if the display shows it with an exponent.

    A very large or very small number keeps an exponent. Return "" if the display has none, if the
    number is still being typed, or if X is not a decimal number.
    """
    shows_exponent = calc.display[-2:].isdigit()
    if not shows_exponent or calc.state.typed:
        return ""
    number = calc["X"]
    if number is None:
        return ""
    exponent = number.adjusted()
    if abs(exponent) <= MAX_WRITTEN_OUT_EXPONENT:
        return f"= {number.normalize():f}"
    return f"= {format_short(calc.state.x)}"
