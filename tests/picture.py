"""Makes the READMEs' pictures from the real screen:  python tests/picture.py"""

import tempfile
from html import escape
from itertools import groupby

from helpers import ROOT
from terminal import started

PICTURES = {"en": ROOT / "docs/screen.svg", "ru": ROOT / "docs/screen.ru.svg"}
WIDTH, HEIGHT, MARGIN = 10, 20, 10
DARK, LIGHT = ("d0d0d0", "1c1c1c"), ("202020", "ffffff")
# Fonts leave gaps in box characters, so they are drawn: arms up, down, left and right.
ARMS = dict(
    zip(
        "┏┓┗┛┃━┣┫╻╹╺╸",
        ["dr", "dl", "ur", "ul", "ud", "lr", "udr", "udl", "d", "u", "r", "l"],
        strict=True,
    )
)
STROKES = {"u": f"v-{HEIGHT // 2}", "d": f"v{HEIGHT // 2}", "l": "h-5", "r": "h5"}


def colours(cell, theme):
    ink = theme[0] if cell.fg == "default" else cell.fg
    paper = theme[1] if cell.bg == "default" else cell.bg
    return (paper, ink) if cell.reverse else (ink, paper)


def svg_of(cells, theme=DARK):
    width, height = len(cells[0]) * WIDTH + 2 * MARGIN, len(cells) * HEIGHT + 2 * MARGIN
    papers, inks = [], []
    for y, row in enumerate(cells):
        top = MARGIN + y * HEIGHT
        for (ink, paper, bold), run in groupby(
            enumerate(row), lambda at: (*colours(at[1], theme), at[1].bold)
        ):
            run = [(MARGIN + x * WIDTH, cell.data) for x, cell in run]
            if paper != theme[1]:
                size = f'width="{len(run) * WIDTH}" height="{HEIGHT}"'
                papers.append(f'<rect x="{run[0][0]}" y="{top}" {size} fill="#{paper}"/>')
            inks += glyphs(run, top, ink, bold)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"',
            f' width="{width}"',
            ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="16">',
            f'<rect width="{width}" height="{height}" rx="8" fill="#{theme[1]}"/>',
            '<g shape-rendering="crispEdges">',
            *papers,
            "</g>",
            *inks,
            "</svg>\n",
        ]
    )


def glyphs(run, top, ink, bold):
    arms = [f"M{x + 5} {top + 10}{STROKES[arm]}" for x, char in run for arm in ARMS.get(char, "")]
    if arms:
        yield f'<path d="{"".join(arms)}" stroke="#{ink}" stroke-width="3" stroke-linecap="round"/>'
    letters = [
        f'<text x="{x}" y="{top + 15}">{escape(char)}</text>'
        for x, char in run
        if char.strip() and char not in ARMS
    ]
    if letters:
        weight = ' font-weight="bold"' if bold else ""
        yield f'<g fill="#{ink}"{weight}>{"".join(letters)}</g>'


def game_in_progress(language):
    with tempfile.TemporaryDirectory() as folder:
        terminal = started("play", "--seed", "1984", "--lang", language, XDG_STATE_HOME=folder)
        terminal.type("11223\r24455\r66278", then="2.2: ")
        terminal.settle()
        cells = terminal.cells()
        terminal.child.close(force=True)
    return svg_of(cells)


if __name__ == "__main__":
    for language, path in PICTURES.items():
        path.write_text(game_in_progress(language), "utf-8")
