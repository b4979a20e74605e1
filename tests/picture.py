"""Make the READMEs' pictures from the real screen:  python tests/picture.py"""

import tempfile
from contextlib import chdir, closing
from html import escape
from itertools import groupby
from typing import NamedTuple

from helpers import ROOT
from terminal import GAME, InProcessScreen

PICTURES = {"en": ROOT / "docs/screen.svg", "ru": ROOT / "docs/screen.ru.svg"}
START_PICTURES = {"en": ROOT / "docs/start.svg", "ru": ROOT / "docs/start.ru.svg"}
CELL_WIDTH, CELL_HEIGHT, MARGIN = 10, 20, 10  # pixels
BASELINE = 15  # pixels below the top of a cell
DEFAULT_INK, DEFAULT_PAPER = "d0d0d0", "1c1c1c"
# Fonts leave gaps between box characters, so each is drawn as arms from the centre of its cell.
UP, DOWN = f"v-{CELL_HEIGHT // 2}", f"v{CELL_HEIGHT // 2}"
LEFT, RIGHT = f"h-{CELL_WIDTH // 2}", f"h{CELL_WIDTH // 2}"
ARMS = {
    "┏": (DOWN, RIGHT),
    "┓": (DOWN, LEFT),
    "┗": (UP, RIGHT),
    "┛": (UP, LEFT),
    "┃": (UP, DOWN),
    "━": (LEFT, RIGHT),
    "┣": (UP, DOWN, RIGHT),
    "┫": (UP, DOWN, LEFT),
    "╻": (DOWN,),
    "╹": (UP,),
    "╺": (RIGHT,),
    "╸": (LEFT,),
}


class Look(NamedTuple):
    ink: str
    paper: str
    is_bold: bool


class Run(NamedTuple):
    """Neighbouring cells of one row that have the same look."""

    left: int
    top: int
    characters: list[str]
    look: Look

    def placed_characters(self):
        """Yield (x, character) for each character, where x is its left edge in pixels."""
        for index, character in enumerate(self.characters):
            yield self.left + index * CELL_WIDTH, character


def look_of(cell):
    """Return the Look of one of pyte's cells, with its colours swapped if it is reversed."""
    ink = DEFAULT_INK if cell.fg == "default" else cell.fg
    paper = DEFAULT_PAPER if cell.bg == "default" else cell.bg
    return Look(paper, ink, cell.bold) if cell.reverse else Look(ink, paper, cell.bold)


def split_into_runs(cells):
    """Yield a Run for each stretch of cells in a row that look alike, from the top left."""
    for y, row in enumerate(cells):
        left = MARGIN
        for look, neighbours in groupby(row, look_of):
            characters = [cell.data for cell in neighbours]
            yield Run(left, MARGIN + y * CELL_HEIGHT, characters, look)
            left += len(characters) * CELL_WIDTH


def draw_background(run):
    size = f'width="{len(run.characters) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
    return f'<rect x="{run.left}" y="{run.top}" {size} fill="#{run.look.paper}"/>'


def draw_characters(run):
    """Yield the SVG for a run's box characters, then that for its other text."""
    arms, letters = "", ""
    for x, character in run.placed_characters():
        if character in ARMS:
            to_centre = f"M{x + CELL_WIDTH // 2} {run.top + CELL_HEIGHT // 2}"
            arms += "".join(to_centre + arm for arm in ARMS[character])
        elif character.strip():
            letters += f'<text x="{x}" y="{run.top + BASELINE}">{escape(character)}</text>'
    if arms:
        yield f'<path d="{arms}" stroke="#{run.look.ink}" stroke-width="3" stroke-linecap="round"/>'
    if letters:
        weight = ' font-weight="bold"' if run.look.is_bold else ""
        yield f'<g fill="#{run.look.ink}"{weight}>{letters}</g>'


def svg_of(cells):
    """Return an SVG picture of rows of pyte's cells."""
    width = len(cells[0]) * CELL_WIDTH + 2 * MARGIN
    height = len(cells) * CELL_HEIGHT + 2 * MARGIN
    runs = list(split_into_runs(cells))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"',
            f' width="{width}"',
            ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="16">',
            f'<rect width="{width}" height="{height}" rx="8" fill="#{DEFAULT_PAPER}"/>',
            '<g shape-rendering="crispEdges">',
            *(draw_background(run) for run in runs if run.look.paper != DEFAULT_PAPER),
            "</g>",
            *(element for run in runs for element in draw_characters(run)),
            "</svg>\n",
        ]
    )


def picture_of_a_game(language):
    """Play three guesses, and return the screen as SVG."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(InProcessScreen(*GAME, "--lang", language, XDG_STATE_HOME=folder)) as screen,
    ):
        screen.type("11223\r24455\r66278", then="2.2: ").settle()
        return svg_of(screen.cells())


def picture_of_the_start(language):
    """Leave a game after two guesses, and return the next start's screen as SVG."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        with closing(InProcessScreen(*GAME, XDG_STATE_HOME=folder)) as screen:
            screen.type("11223\r66278", then="2.2: ").settle()
        with closing(InProcessScreen("--lang", language, XDG_STATE_HOME=folder)) as screen:
            return svg_of(screen.settle().cells())


if __name__ == "__main__":
    for language, path in PICTURES.items():
        path.write_text(picture_of_a_game(language), "utf-8")
    for language, path in START_PICTURES.items():
        path.write_text(picture_of_the_start(language), "utf-8")
