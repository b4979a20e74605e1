"""The side pane in a game: the board, the move as it is made, and a palette to click.

A row of the board is a guess, as pegs in holes, and its answer, as black and white pins.
"""

from functools import partial
from typing import NamedTuple

from ...errors import printable
from ...formats.bundled import program_title
from ...games.board import BLACK, NO_PIN, VISIBLE_ROWS, WHITE, Line, draw_pegs, draw_pins
from ...games.record import Match, Round
from ...language import in_russian, tr
from ...logika.rules import Answer
from ..colours import spell_pins_if_needed
from .controls import Controls
from .draft import HOLE
from .drawing import (
    DARK_KEY,
    FAINT,
    LIGHT_KEY,
    LIT_KEY,
    NEXT,
    SPACE,
    TITLE,
    Fragment,
    Fragments,
    button,
    labelled_button,
    pad_to_height,
)

# Widths, in columns.
PEG_WIDTH = 3
SPACED_PIN_WIDTH = 2
ROW_MARGINS = 8  # for a row's number, and the spaces around its pins
PALETTE_MARGINS = 4  # for the space before the palette, and the × button after it


class BoardPane(NamedTuple):
    """Draws one round's board for one frame."""

    controls: Controls
    round: Round

    def rows(self, width: int, height: int) -> list[Fragments]:
        """Return the whole pane: the heading, the board, and the palette or the round's ending."""
        heading = self.heading_rows(width)
        if self.round.is_over:
            footer = self.ending_rows()
        else:
            footer = [self.palette(width), self.move_buttons()]
        board_height = height - len(heading) - len(footer)
        spaced_row_width = (PEG_WIDTH + SPACED_PIN_WIDTH) * self.round.game.pegs + ROW_MARGINS
        pin_gap = " " if spaced_row_width <= width else ""
        board = [self.board_row(number, pin_gap) for number in self.visible_numbers(board_height)]
        return [*heading, *pad_to_height(board, board_height), *footer]

    def visible_numbers(self, height: int) -> range:
        """Return the numbers, from 1, of the board's rows to draw: at most `height` of them.

        They start at the top, unless the board must scroll to show the row of the current move, or
        in a finished round that of the last guess.
        """
        round = self.round
        last_played = len(round.rows)
        next_to_play = last_played + 1
        has_row_limit = round.limit != 0
        board_length = round.limit if has_row_limit else max(VISIBLE_ROWS, next_to_play)
        visible_count = min(board_length, height)
        must_be_visible = last_played if round.is_over else next_to_play
        scrolled_off = max(must_be_visible - visible_count, 0)
        first_visible = scrolled_off + 1
        return range(first_visible, first_visible + visible_count)

    # The heading.

    def heading_rows(self, width: int) -> list[Fragments]:
        """Return the title, then the score and the turn in a match, or else the column heads."""
        host = self.controls.session.host
        rows = [self.title_row(width)]
        if host.match:
            for score in host.narrator.score_lines(host.match):
                rows.append([("", f" {printable(score)}")])
            rows.append([(NEXT, f" {printable(self.turn_text(host.match))}")])
        else:
            guess_head = tr("guess").ljust(PEG_WIDTH * self.round.game.pegs)
            rows.append([(FAINT, f"    {guess_head} {tr('pins')}")])
        return rows

    def title_row(self, width: int) -> Fragments:
        """Return the game's capitalised name and, if it fits, its size, such as "5 of 1-8"."""
        name = printable(program_title(self.controls.session.host.program))
        title = f" {name[0].upper()}{name[1:]}"
        if in_russian():
            title = title.replace("-", " ")
        size = "  " + tr("{pegs:|} of {first}-{last}", **self.round.game.facts)
        if len(title) + len(size) > width:
            return [(TITLE, title)]
        return [(TITLE, title), (FAINT, size)]

    def turn_text(self, match: Match) -> str:
        """Return whose turn it is (or is next, after this round), or that the match is over."""
        host = self.controls.session.host
        assert host.round
        if match.is_over:
            return tr("The match is over")
        if self.round.is_over:
            return host.narrator.describe_next_turn(match, host.round)
        return host.narrator.describe_turn(match, host.round)

    # The board.

    def board_row(self, number: int, pin_gap: str) -> Fragments:
        """Return the row with this number, from 1: played, being made, or still empty."""
        round = self.round
        if number <= len(round.rows):
            return self.played_row(number, pin_gap)
        is_next_to_play = number == len(round.rows) + 1
        if is_next_to_play and not round.is_over:
            return self.current_row(number, pin_gap)
        empty_holes = (FAINT, " · " * round.game.pegs)
        return [(FAINT, f"{number:3} "), empty_holes, SPACE, *self.answer_pins(None, pin_gap)]

    def played_row(self, number: int, pin_gap: str) -> Fragments:
        """Return a past guess with its number and pins. A click on a peg reuses the guess."""
        row = self.round.rows[number - 1]
        reuse = partial(self.reuse_guess, row.guess)
        guess = [button(style, text, reuse) for style, text in draw_pegs(row.guess)]
        return [(FAINT, f"{number:3} "), *guess, SPACE, *self.answer_pins(row.answer, pin_gap)]

    def current_row(self, number: int, pin_gap: str) -> Fragments:
        """Return the row of the move being made, with "…" after a code that is too long."""
        draft = self.controls.draft
        game = self.round.game
        answer = game.answer(draft.text) if draft.wants_answer else None
        is_too_long = not draft.wants_answer and len(draft.pegs) > game.pegs
        return [
            (NEXT, f"{number:3} "),
            *self.current_pegs(),
            ("class:error", "…") if is_too_long else SPACE,
            *self.answer_pins(answer, pin_gap),
        ]

    def answer_pins(self, answer: Answer | None, pin_gap: str) -> Line:
        """Return an answer's pins, or empty places for None, with `pin_gap` around each."""
        holes = self.round.game.pegs
        marks = draw_pins(answer, holes) if answer else [NO_PIN] * holes
        gap = ("class:pin", pin_gap)
        line = [gap]
        for mark in marks:
            line += [mark, gap]
        return spell_pins_if_needed(line)

    def current_pegs(self) -> Fragments:
        """Return the current row's pegs: a guess that awaits its answer, or the draft's holes.

        The draft is the code that the player is entering. All the holes are empty while the
        player's answers contradict each other.
        """
        round = self.round
        draft = self.controls.draft
        driver = self.controls.session.host.driver
        holes = round.game.pegs
        if driver and driver.conflicting_rows():
            return [(NEXT, " _ " * holes)]
        drafted = "" if draft.wants_answer else draft.pegs
        has_unanswered_guess = round.phase == "playing" and round.guess
        if has_unanswered_guess and not drafted:
            return [*draw_pegs(round.guess)]
        digits = drafted.ljust(holes, HOLE)[:holes]
        return [self.hole_button(index, digit) for index, digit in enumerate(digits)]

    def hole_button(self, index: int, digit: str) -> Fragment:
        """Return one hole of the draft, which a click selects. A secret's peg shows as a dot."""
        draft = self.controls.draft
        is_secret_peg = self.controls.is_masked and digit != HOLE
        symbol = "•" if is_secret_peg else digit
        style = f"class:peg.{symbol}" if symbol.isdigit() else NEXT
        text = f"[{symbol}]" if index == draft.selected_hole else f" {symbol} "
        return button(style, text, partial(draft.toggle_hole, index))

    def reuse_guess(self, guess: str) -> None:
        """Copy an earlier guess into the draft, if a code is awaited in this round."""
        draft = self.controls.draft
        if draft.game and not draft.wants_answer and not self.round.is_over:
            draft.set_clicked_text(guess)

    # Under the board.

    def palette(self, width: int) -> Fragments:
        """Return the row of buttons that build a move: pins for an answer, or else colours."""
        if self.controls.draft.wants_answer:
            return self.pin_palette()
        return self.colour_palette(width)

    def colour_palette(self, width: int) -> Fragments:
        """Return a button for each colour, then the × button unless a secret is being entered.

        The × button toggles the mode in which a click crosses a colour out. A narrow pane has no
        gaps between the buttons, and a still narrower one has narrower buttons too.
        """
        controls = self.controls
        digits = self.round.game.digits
        columns_per_colour = (width - PALETTE_MARGINS) // len(digits)
        is_narrow = columns_per_colour < PEG_WIDTH
        gap = " " if columns_per_colour > PEG_WIDTH else ""
        row = [SPACE]
        for digit in digits:
            row += [self.colour_button(digit, is_narrow), ("", gap)]
        if not controls.is_masked:
            style = LIT_KEY if controls.is_crossing_out else DARK_KEY
            row.append(labelled_button("×", controls.toggle_crossing_mode, style))
        return row

    def colour_button(self, digit: str, is_narrow: bool) -> Fragment:
        """Return a button that picks a colour, or on a right click crosses it out or restores it.

        A crossed-out colour is marked with ×, except while a secret is being entered.
        """
        controls = self.controls
        is_crossed_out = digit in self.round.crossed and not controls.is_masked
        style = FAINT if is_crossed_out else f"class:peg.{digit}"
        edge = "×" if is_crossed_out else " "
        text = f"{digit}{edge}" if is_narrow else f"{edge}{digit}{edge}"
        return button(
            style,
            text,
            on_click=partial(controls.pick_colour, digit),
            on_right_click=partial(controls.toggle_cross, digit),
        )

    def pin_palette(self) -> Fragments:
        """Return buttons that add a black pin, add a white pin, and answer "no pins"."""
        add_pins = self.controls.draft.add_pins
        black_style, _ = BLACK
        labels = spell_pins_if_needed([BLACK, WHITE, (black_style, tr("no pins"))])
        actions = [
            partial(add_pins, blacks=1, whites=0),
            partial(add_pins, blacks=0, whites=1),
            partial(add_pins, blacks=0, whites=0),
        ]
        row = [SPACE]
        for (style, text), action in zip(labels, actions, strict=True):
            row += [button(style, f"  {text}  ", action), SPACE]
        return row

    def move_buttons(self) -> Fragments:
        """Return the buttons erase and done, with repeat between them if a guess can be reused."""
        controls = self.controls
        row = [SPACE, labelled_button(tr("erase"), controls.draft.erase), SPACE]
        if self.round.rows and not controls.draft.wants_answer:
            repeat_last = partial(self.reuse_guess, self.round.rows[-1].guess)
            row += [labelled_button(tr("repeat"), repeat_last), SPACE]
        return [*row, labelled_button(tr("done"), controls.confirm, LIGHT_KEY)]

    def ending_rows(self) -> list[Fragments]:
        """Return a finished round's two rows: its secret if known, and buttons to go on or review.

        Going on leads to the match's next round, or else to a new game.
        """
        controls = self.controls
        secret_row: Fragments = []
        if self.round.secret:
            secret_row = [(FAINT, "  = "), *draw_pegs(self.round.secret)]
        if controls.finished_round:
            go_on = labelled_button(tr("go on"), controls.dismiss_finished_round, LIGHT_KEY)
        else:
            go_on = labelled_button(tr("new"), partial(controls.send_line, tr("new")), LIGHT_KEY)
        review = labelled_button(tr("review"), partial(controls.send_line, tr("review")))
        return [secret_row, [SPACE, go_on, SPACE, review]]
