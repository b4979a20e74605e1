"""The buttons of the board, which build a move and send it."""

from functools import partial
from typing import NamedTuple

from ...games.board import BLACK, WHITE
from ...games.record import Round
from ...language import tr
from ..colours import spell_pins_if_needed
from .boardscale import BoardScale
from .controls import Controls
from .drawing import (
    DARK_KEY,
    FAINT,
    LIGHT_KEY,
    LIT_KEY,
    SPACE,
    Fragment,
    Fragments,
    button,
    labelled_button,
    spaces,
)

PALETTE_MARGINS = 4  # columns, for the space before the palette and the × button after it
MIN_SPACED_COLOUR_WIDTH = 4  # with fewer columns each, the colours have no gaps between them
MIN_PIN_BUTTON_WIDTH = 5


class Palette(NamedTuple):
    """Draws the buttons for one frame."""

    controls: Controls
    round: Round
    scale: BoardScale
    width: int

    def lines(self) -> list[Fragments]:
        """Return the pins for an answer or else the colours, and under them the other buttons."""
        choices = self.pins() if self.controls.draft.wants_answer else self.colours()
        return [*self.scale.thicken(choices), *self.scale.thicken(self.move_buttons())]

    def colours(self) -> Fragments:
        """Return a button for each colour, then for a guess the × button, which crosses one out."""
        controls = self.controls
        digits = self.round.game.digits
        columns_per_colour = (self.width - PALETTE_MARGINS) // len(digits)
        gap = 1 if columns_per_colour >= MIN_SPACED_COLOUR_WIDTH else 0
        colour_width = min(columns_per_colour - gap, max(self.scale.peg_width, 3))
        row = [SPACE]
        for digit in digits:
            row += [self.colour_button(digit, colour_width), spaces(gap)]
        if controls.draft.is_guess:
            style = LIT_KEY if controls.is_crossing_out else DARK_KEY
            row.append(labelled_button("×", controls.toggle_crossing_mode, style))
        return row

    def colour_button(self, digit: str, width: int) -> Fragment:
        """Return a button that picks a colour, or on a right click crosses it out or restores it.

        For a guess, a crossed-out colour is marked with ×.
        """
        controls = self.controls
        is_crossed_out = digit in self.round.crossed and controls.draft.is_guess
        return button(
            FAINT if is_crossed_out else f"class:peg.{digit}",
            digit.center(width, "×" if is_crossed_out else " "),
            on_click=partial(controls.pick_colour, digit),
            on_right_click=partial(controls.toggle_cross, digit),
        )

    def pins(self) -> Fragments:
        """Return buttons that add a black pin, add a white pin, and answer "no pins"."""
        add_pins = self.controls.draft.add_pins
        black_style, _ = BLACK
        labels = spell_pins_if_needed([BLACK, WHITE, (black_style, f"  {tr('no pins')}  ")])
        actions = [
            partial(add_pins, blacks=1, whites=0),
            partial(add_pins, blacks=0, whites=1),
            partial(add_pins, blacks=0, whites=0),
        ]
        button_width = max(self.scale.peg_width, MIN_PIN_BUTTON_WIDTH)
        row = [SPACE]
        for (style, text), action in zip(labels, actions, strict=True):
            row += [button(style, text.center(button_width), action), SPACE]
        return row

    def move_buttons(self) -> Fragments:
        """Return the buttons erase and done, with repeat between them if a guess can be reused."""
        controls = self.controls
        row = [SPACE, labelled_button(tr("erase"), controls.draft.erase), SPACE]
        if self.round.rows and controls.draft.is_guess:
            repeat_last = partial(controls.draft.reuse_guess, self.round.rows[-1].guess)
            row += [labelled_button(tr("repeat"), repeat_last), SPACE]
        return [*row, labelled_button(tr("done"), controls.confirm, LIGHT_KEY)]
