"""The green indicator: twelve places of seven segments and a point."""

import random

from ...digits import short
from ...language import tr
from ..session import Session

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
    rows = ["", "", ""]
    for char in display:
        if char == ".":
            rows[2] = f"{rows[2][: -1 - len(gap)]}.{gap}"
        else:
            rows = [f"{row}{part} {gap}" for row, part in zip(rows, SEGMENTS[char], strict=True)]
    return rows


def text_on_display(session: Session, flash: bool) -> str:
    """A running device flashes a frame after each instruction, with every point lit.

    It is all meaningless digits while a frame could give away a game's secret.
    """
    m, text = session.calc.state, session.calc.display
    if m.running:
        text = session.calc.indicator
    if session.host.hides_registers and m.running:
        text = f" {random.Random(m.steps).randrange(10**8):08}   "
    elif session.host.hides_registers and m.steps == session.debugger.paused_at:
        text = " " * 12
    return "".join(f"{char}." for char in text.replace(".", "")) if m.running and flash else text


def caption_of(session: Session) -> str:
    """What the indicator's text means."""
    calc, driver = session.calc, session.host.driver
    if calc.state.running:
        return tr("running")
    if calc.state.programming:
        return tr("program mode: three last steps, next address")
    if calc.error:
        return tr("an error; Сx clears it")
    if driver and (reading := driver.reading()):
        return reading
    has_exponent = calc.display[-2:].isdigit() and not calc.state.typed
    if has_exponent and (number := calc["X"]) is not None:
        is_short = abs(number.adjusted()) < 16
        return f"= {number.normalize():f}" if is_short else f"= {short(calc.state.x)}"
    return ""
