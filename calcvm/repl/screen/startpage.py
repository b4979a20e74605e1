"""The start page, from which everything starts: the side pane at first, and later `programs`.

Each section is a heading and its entries, which startentries.py makes. A wide page gives each entry
a row with its description. A narrow pane packs most of them side by side.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from ...errors import printable
from ...formats.bundled import program_title
from ...formats.bundled_names import localized_program_name
from ...games.start import DEFAULT_GAME
from ...language import tr
from .. import kept
from ..session import REAL_SPEED
from ..wrapping import wrap_text
from .controls import Controls
from .drawing import (
    DARK_KEY,
    FAINT,
    LIGHT_KEY,
    SPACE,
    Fragments,
    button,
    cut_to_width,
    labelled_button,
    spaces,
    width_of,
)
from .rows import clamp_top_row
from .startentries import PageEntry, StartEntries

Choice = TypeVar("Choice")

HEADING = "class:heading"
WIDE_PAGE = 60  # columns; a narrower page has no room for descriptions
LABEL_COLUMN_WIDTH = 19  # a longer label pushes its own description to the right
BUTTON_MARGINS = 4  # on each side, a space inside the button and one outside
MIN_BRIEF_WIDTH = 8  # columns; fewer would not hold one word
KEPT_AT_FIRST = 3  # more would push the games out of view
ROW_LIMITS = (0, 12, 10, 8)  # the choices; 0 is no limit


class StartPage:
    """Lays the page out. It reads the folders only after `refresh`, and not for every frame."""

    def __init__(self, controls: Controls) -> None:
        self.controls = controls
        self.entries = StartEntries(controls)
        self.shows_all_kept = False
        self.top_row_in_pane = 0
        self.cached_rows: dict[tuple[int, float | None], list[Fragments]] = {}  # by width and speed

    def refresh(self) -> None:
        """Have the page made afresh when it is next drawn."""
        self.cached_rows.clear()

    def open(self) -> None:
        """Show the page over the whole screen."""
        self.shows_all_kept = False
        self.refresh()
        self.controls.pager.open(self.rows)

    def rows(self, width: int) -> list[Fragments]:
        """Return all the rows of the page."""
        key = (width, self.controls.session.pacer.speed)
        if key not in self.cached_rows:
            self.cached_rows[key] = self.make_rows(width)
        return self.cached_rows[key]

    # As the side pane.

    def pane_rows(self, width: int, height: int) -> list[Fragments]:
        """Return the rows in view. If that is not all of them, the last has buttons to scroll."""
        rows = self.rows(width)
        if len(rows) <= height:
            return rows
        page_height = height - 1
        top_row = clamp_top_row(self.top_row_in_pane, len(rows), page_height)
        self.top_row_in_pane = top_row
        buttons = [SPACE]
        if top_row + page_height < len(rows):
            more = partial(self.scroll_pane, page_height - 1)
            buttons += [labelled_button(f"▼ {tr('more')}", more, LIGHT_KEY), SPACE]
        if top_row > 0:
            back = partial(self.scroll_pane, -(page_height - 1))
            buttons.append(labelled_button(f"▲ {tr('back')}", back, LIGHT_KEY))
        return [*rows[top_row : top_row + page_height], buttons]

    def scroll_pane(self, rows: int) -> None:
        """Scroll down, or up if `rows` is negative. The ends are checked at the next drawing."""
        self.top_row_in_pane += rows

    # The sections.

    def make_rows(self, width: int) -> list[Fragments]:
        entries = self.entries
        lay_out = listed_rows if width >= WIDE_PAGE else packed_rows
        sections = {
            tr("Continue"): self.kept_rows(width),
            tr("Games, easiest first"): listed_rows(entries.games(), width)
            + self.option_rows(width),
            tr("For two: {name}", name=self.codemaker_title): lay_out(
                entries.games_for_two(), width
            ),
            tr("Other programs"): lay_out(entries.other_programs(), width),
            tr("In this folder"): packed_rows(entries.folder(), width),
        }
        rows: list[Fragments] = []
        for heading, section_rows in sections.items():
            if section_rows:
                rows += [[(HEADING, f" {printable(heading)}")], *section_rows]
        return rows

    @property
    def codemaker_title(self) -> str:
        """The name of the game that two would play, found without assembling the default one."""
        program = self.controls.session.host.programs.get("codemaker")
        return program_title(program) if program else localized_program_name(DEFAULT_GAME)

    def kept_rows(self, width: int) -> list[Fragments]:
        """Return a row for each of the newest kept games and calculators, and one for the rest."""
        files = kept.resumable(self.controls.session)
        shown_files = files if self.shows_all_kept else files[:KEPT_AT_FIRST]
        entries = [self.entries.kept_entry(*numbered) for numbered in enumerate(shown_files, 1)]
        if older_count := len(files) - len(shown_files):
            label = tr("and {count} older…", count=older_count)
            entries.append(PageEntry(label, self.show_all_kept))
        return listed_rows(entries, width)

    def show_all_kept(self) -> None:
        self.shows_all_kept = True
        self.refresh()

    def option_rows(self, width: int) -> list[Fragments]:
        """Return the buttons that choose the limit of rows and, if there is room, the speed."""
        limits = {str(limit or tr("any")): limit for limit in ROW_LIMITS}
        groups = [choice_row(tr("rows"), limits, self.entries.row_limit, self.set_row_limit)]
        if width >= WIDE_PAGE:  # beside a narrow pane, the calculator has its own button
            speeds: dict[str, float | None] = {tr("full"): None, tr("real"): REAL_SPEED}
            speed = self.controls.session.pacer.speed
            groups.append(choice_row(tr("speed"), speeds, speed, self.controls.set_speed))
        return pack(groups, width)

    def set_row_limit(self, limit: int) -> None:
        self.entries.row_limit = limit
        self.refresh()


def choice_row(
    caption: str, choices: dict[str, Choice], chosen: Choice, choose: Callable[[Choice], None]
) -> Fragments:
    """Return a caption, and a button for each choice by its label, with the chosen one marked."""
    row: Fragments = [(FAINT, f" {caption} ")]
    for label, choice in choices.items():
        if choice == chosen:
            row.append(button("class:case.on", f"▸{label}◂", lambda: None))
        else:
            row.append(button("", f" {label} ", partial(choose, choice)))
    return row


def entry_button(entry: PageEntry, width: int) -> Fragments:
    """Return an entry's label as a button that fits the page."""
    label = cut_to_width(printable(entry.label), width - BUTTON_MARGINS)
    return [labelled_button(label, entry.action, DARK_KEY)]


def listed_rows(entries: list[PageEntry], width: int) -> list[Fragments]:
    """Return the rows of each entry: its button, what it is, and behind that its other editions."""
    lay_out = described_entry if width >= WIDE_PAGE else brief_entry
    return [row for entry in entries for row in lay_out(entry, width)]


def described_entry(entry: PageEntry, width: int) -> list[Fragments]:
    """Return an entry's button, and beside it its wrapped description and its editions."""
    label = entry_button(entry, width)
    indent = max(LABEL_COLUMN_WIDTH, width_of([SPACE, *label]))
    label_cell = [SPACE, *label, button("", " " * (indent - 1 - width_of(label)), entry.action)]
    text_width = max(width - indent - 1, 1)
    groups = [
        [button("", line, entry.action)]
        for line in wrap_text(printable(entry.description), text_width)
    ]
    groups += [[(FAINT, f"{tr('or')} "), *entry_button(each, width)] for each in entry.editions]
    first_row, *later_rows = pack(groups, width - indent)
    row = label_cell + first_row
    row.append(button("", " " * (width - width_of(row)), entry.action))
    return [row, *([spaces(indent), *row] for row in later_rows)]


def brief_entry(entry: PageEntry, width: int) -> list[Fragments]:
    """Return an entry's button and then its editions, or else a few words if there is room."""
    label = entry_button(entry, width)
    if entry.editions:
        return pack([label, *(entry_button(each, width) for each in entry.editions)], width)
    row = [SPACE, *label]
    columns_left = width - width_of(row)
    if columns_left >= MIN_BRIEF_WIDTH:
        brief = cut_to_width(f" {printable(entry.brief)}", columns_left)
        row.append(button(FAINT, brief.ljust(columns_left), entry.action))
    return [row]


def packed_rows(entries: list[PageEntry], width: int) -> list[Fragments]:
    """Return rows of the entries' buttons, side by side, with no descriptions or editions."""
    return pack((entry_button(entry, width) for entry in entries), width)


def pack(groups: Iterable[Fragments], width: int) -> list[Fragments]:
    """Return rows that each hold as many of the groups as fit, with a space before each group."""
    rows: list[Fragments] = []
    columns_left = 0
    for group in groups:
        columns = 1 + width_of(group)
        if columns > columns_left:
            rows.append([])
            columns_left = width
        rows[-1] += [SPACE, *group]
        columns_left -= columns
    return rows
