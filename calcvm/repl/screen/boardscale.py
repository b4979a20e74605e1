"""The sizes in which the board is drawn, and the making of a row of pegs into a thick one."""

from typing import NamedTuple

from ..colours import has_colour
from .drawing import Fragment, Fragments

NUMBER_WIDTH = 3  # a row's number, and a mark after it
TALL_PANE = 34  # rows; a lower pane could not show eight guesses at more than a line each
MIN_THICK_PEG_WIDTH = 5  # a narrower peg of three lines would look like a stripe
THICK = 3  # lines: half blocks above and below make a peg two lines high, with a gap
TILE_STYLES = ("class:peg", "class:pin", "class:hole", "class:key")  # these get thick


class BoardScale(NamedTuple):
    """The measures of a row of the board."""

    peg_width: int
    peg_gap: int  # after each peg
    pin_gap: int  # on each side of each pin
    lines: int = 1

    def width(self, pegs: int) -> int:
        """Return the columns of a row: its number, its pegs, a space and its pins."""
        pins_width = pegs + (pegs + 1) * self.pin_gap
        return NUMBER_WIDTH + pegs * (self.peg_width + self.peg_gap) + 1 + pins_width

    def thicken(self, row: Fragments) -> list[Fragments]:
        """Return the lines that draw a row at this scale. A click on any of them acts alike."""
        if self.lines == THICK:
            return [[edge(each, "▄") for each in row], row, [edge(each, "▀") for each in row]]
        return [row] + [[] for _ in range(self.lines - 1)]


SCALES = (
    BoardScale(peg_width=7, peg_gap=1, pin_gap=2),
    BoardScale(peg_width=5, peg_gap=1, pin_gap=2),
    BoardScale(peg_width=5, peg_gap=1, pin_gap=1),
    BoardScale(peg_width=3, peg_gap=1, pin_gap=1),
    BoardScale(peg_width=3, peg_gap=0, pin_gap=1),
    BoardScale(peg_width=2, peg_gap=0, pin_gap=1),  # six pegs in the narrowest pane
)


def largest_scale(pegs: int, width: int, height: int) -> BoardScale:
    """Return the largest scale at which a board with this many pegs fits the pane."""
    scale = next((scale for scale in SCALES if scale.width(pegs) <= width), SCALES[-1])
    if height < TALL_PANE:
        return scale
    can_be_thick = scale.peg_width >= MIN_THICK_PEG_WIDTH and has_colour()
    return scale._replace(lines=THICK if can_be_thick else 2)


def edge(fragment: Fragment, half_block: str) -> Fragment:
    """Return the top or bottom edge of a fragment: half blocks in a tile's colour, or spaces."""
    style, text, *handler = fragment
    is_tile = style.startswith(TILE_STYLES)
    edge_style = f"{style} class:edge" if is_tile else ""
    edge_text = (half_block if is_tile else " ") * len(text)
    return (edge_style, edge_text, handler[0]) if handler else (edge_style, edge_text)
