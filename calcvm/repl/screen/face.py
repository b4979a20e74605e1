"""The calculator's face: the indicator, the switches and the keypad, in two sizes."""

from functools import partial
from typing import NamedTuple

from ...games.board import describe_answer, describe_win
from ...language import tr
from ..session import REAL_SPEED
from .controls import ANGLE_LEGENDS, Controls
from .draft import HOLE, Draft
from .drawing import SPACE, Fragments, button, spaces, width_of
from .indicator import BLANK_INDICATOR, PLACES, indicator_caption, indicator_text, seven_segments
from .keypad import KEYS_PER_ROW, Keypad
from .pictures import PICTURE_PLACES

MANTISSA_DIGITS = 8
BRIGHT, DIM = "class:display", "class:display.dim"


class FaceSize(NamedTuple):
    """The measures of the face, in characters."""

    key_width: int  # of one key with the gap after it
    margin: int  # on the left and on the right
    height: int
    is_spaced: bool  # there are gaps between the digits, and empty rows between the parts

    @property
    def inner_width(self) -> int:
        """The width between the margins."""
        return KEYS_PER_ROW * self.key_width - 2  # the last key's gap is two columns narrower

    @property
    def width(self) -> int:
        """The whole width, with both margins."""
        return self.inner_width + 2 * self.margin


SMALL_FACE = FaceSize(key_width=10, margin=1, height=17, is_spaced=False)
LARGE_FACE = FaceSize(key_width=13, margin=3, height=27, is_spaced=True)


class Readout(NamedTuple):
    """What the indicator shows, and the caption under it that says what this means."""

    text: str
    caption: str
    bright_places: range = range(PLACES)


def face_rows(controls: Controls, size: FaceSize, lit_key: int | None) -> list[Fragments]:
    """Return the face from top to bottom: the indicator, the switches and the keypad."""
    rows = [*indicator_rows(controls, size), switch_row(controls, size.inner_width)]
    if size.is_spaced:
        rows = [[], *rows, []]
    keypad = Keypad(
        m=controls.session.calc.state,
        key_width=size.key_width,
        lit_key=lit_key,
        shows_keystrokes=controls.is_keystroke_mode,
        on_press=controls.press_key,
    )
    rows += keypad.rows(size.is_spaced)
    return [[spaces(size.margin), *row] for row in rows]


def indicator_rows(controls: Controls, size: FaceSize) -> list[Fragments]:
    """Return the rows of the seven-segment digits, and of the caption under them.

    While a program runs, only the digits of a picture that it holds are bright.
    """
    width = size.inner_width
    readout = current_readout(controls)
    glyph_rows = seven_segments(readout.text, gap=" " if size.is_spaced else "")
    rows = [light_places(row, readout.bright_places, width) for row in glyph_rows]
    if size.is_spaced:
        border: Fragments = [(BRIGHT, " " * width)]
        rows = [border, *rows, border]
    return [*rows, [(DIM, readout.caption.center(width)[:width])]]


def light_places(glyph_row: str, bright_places: range, width: int) -> Fragments:
    """Return a row of the glyphs, centred in `width`, with only these places bright."""
    place_width = len(glyph_row) // PLACES
    margin = " " * ((width - len(glyph_row)) // 2)
    start = bright_places.start * place_width
    end = bright_places.stop * place_width
    after = glyph_row[end:].ljust(width - len(margin) - end)
    return [(DIM, margin + glyph_row[:start]), (BRIGHT, glyph_row[start:end]), (DIM, after)]


def current_readout(controls: Controls) -> Readout:
    """Return what the indicator shows: usually the calculator's display, with its caption.

    It shows instead the score of a won round that is still in view, nothing while a secret is
    entered, and a move while it is being made.
    """
    session = controls.session
    finished = controls.finished_round
    if finished and finished.phase == "won":
        guesses = len(finished.rows)
        win_display = str(-guesses)  # a win is shown as minus the number of guesses
        return Readout(fill_indicator(f"{win_display}."), describe_win(win_display, guesses))
    if session.wants_secret:
        return Readout(BLANK_INDICATOR, tr("a secret is not shown"))
    if controls.draft.game and not controls.is_masked and not controls.worker.is_busy:
        move = move_readout(controls.draft)
        if move:
            return move
    return calculator_readout(controls)


def calculator_readout(controls: Controls) -> Readout:
    """Return the display or the current frame. The caption keeps the last picture in view."""
    session = controls.session
    text = indicator_text(session, is_flash_frame=False)
    caption = indicator_caption(session)
    is_running = session.calc.state.running
    may_show_pictures = not session.host.driver  # a game's frames could give its secret away
    controls.pictures.examine_frame()  # at full speed, only the frames that are drawn are examined
    is_held = may_show_pictures and is_running and controls.pictures.is_held(text)
    if may_show_pictures and controls.pictures.picture:
        caption = f"{caption}  [{controls.pictures.picture:{MANTISSA_DIGITS}}]".strip()
    if not is_running:
        return Readout(text, caption)
    if is_held:
        return Readout(text, caption, bright_places=range(PLACES)[PICTURE_PLACES])
    text = indicator_text(session, controls.worker.is_flash_frame)
    return Readout(text, caption, bright_places=range(0))


def move_readout(draft: Draft) -> Readout | None:
    """Return the readout for the answer or the code in the draft, or None if it holds neither."""
    assert draft.game
    answer = draft.game.answer(draft.text) if draft.wants_answer else None
    if answer:
        return Readout(fill_indicator(f" {answer}"), describe_answer(answer))
    digits = draft.pegs.replace(HOLE, "-")[:MANTISSA_DIGITS]
    if digits:
        return Readout(fill_indicator(f" {digits}."), tr("your move so far"))
    return None


def fill_indicator(number: str) -> str:
    """Pad a number that has a point with spaces, so that it fills all the indicator's places."""
    return number.ljust(PLACES + 1)  # the point takes no place of its own


def switch_row(controls: Controls, width: int) -> Fragments:
    """Return the row with the angle switch, the speed button and, on the right, the model."""
    session = controls.session
    speed_text = f" {tr('speed')} {speed_label(session.pacer.speed)} "
    row = [*angle_switch(controls), SPACE, button("class:case.f", speed_text, controls.cycle_speed)]
    columns_left = width - width_of(row)
    title = f"ЭЛЕКТРОНИКА {session.calc.model.title}"
    if len(title) > columns_left:
        title = session.calc.model.title
    return [*row, ("bold", title.rjust(columns_left))]


def angle_switch(controls: Controls) -> Fragments:
    """Return a button for each position of the angle switch, with the current one marked."""
    buttons: Fragments = []
    for unit, legend in ANGLE_LEGENDS.items():
        select = partial(controls.set_angle, unit)
        if unit == controls.session.calc.angle:
            buttons.append(button("class:case.on", f"▸{legend}◂", select))
        else:
            buttons.append(button("", f" {legend} ", select))
    return buttons


def speed_label(speed: float | None) -> str:
    """Return "full" for None, "real" for the device's own pace, or else a factor like "×10"."""
    if speed is None:
        return tr("full")
    if speed == REAL_SPEED:
        return tr("real")
    return f"×{speed:g}"
