"""The thirty keys with their legends, and the keystrokes that stand for them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...asm.spelling import KEY_LEGENDS, KEY_NAMES
from ...machine.keyboard import (
    AFTER_K,
    KEY_CX,
    KEY_ENTER,
    KEY_F,
    KEY_K,
    KEY_POINT,
    KEY_RCL,
    KEY_RS,
    KEY_STO,
)
from ...machine.models import B3_34, MODELS
from ...machine.opcodes import K_FUNCTIONS
from ...machine.state import State
from ..colours import has_colour
from .drawing import DARK_KEY, LIGHT_KEY, LIT_KEY, Fragment, Fragments, button, spaces


class Key(NamedTuple):
    """One key of the calculator."""

    name: str  # as in a line of keys
    keystroke: str  # that presses it in keystroke mode, as prompt_toolkit names it
    f_legend: str = ""  # what it does after F
    k_legend: str = ""  # what it does after K

    @property
    def number(self) -> int:
        """The number by which the machine knows this key."""
        return KEY_NAMES.index(self.name)


# fmt: off
KEYPAD = (
    (Key("F", "f"), Key("SST", "right", "x<0"), Key("BST", "left", "x=0"),
     Key("RTN", "o", "x≥0"), Key("RS", " ", "x≠0")),
    (Key("K", "k"), Key("RCL", "r", "L0"), Key("STO", "s", "L1"),
     Key("GTO", "g", "L2"), Key("GSB", "p", "L3")),
    (Key("7", "7", "sin", "[x]"), Key("8", "8", "cos", "{x}"), Key("9", "9", "tg", "max"),
     Key("-", "-", "√"), Key("/", "/", "1/x")),
    (Key("4", "4", "sin⁻¹", "|x|"), Key("5", "5", "cos⁻¹", "ЗН"), Key("6", "6", "tg⁻¹", "ГМ"),
     Key("+", "+", "π", "МГ"), Key("*", "*", "x²")),
    (Key("1", "1", "e^x"), Key("2", "2", "lg"), Key("3", "3", "ln", "ЧМ"),
     Key("SWAP", "w", "x^y", "МЧ"), Key("ENTER", "enter", "Вx", "СЧ")),
    (Key("0", "0", "10^x", "НОП"), Key(".", ".", "↻", "∧"), Key("CHS", "n", "АВТ", "∨"),
     Key("EE", "e", "ПРГ", "⊕"), Key("CX", "x", "CF", "ИНВ")),
)
# fmt: on
KEYS_PER_ROW = 5
KEY_GAP = 3  # the columns after each key, where its letter is shown

# The keys from the point to В↑ also name the registers A to E.
REGISTER_LETTER_BY_KEY = dict(zip(range(KEY_POINT, KEY_ENTER + 1), "abcde", strict=True))
KEY_BY_REGISTER_LETTER = {letter: key for key, letter in REGISTER_LETTER_BY_KEY.items()}
KEY_BY_KEYSTROKE = {key.keystroke: key.number for row in KEYPAD for key in row}
KEY_BY_KEYSTROKE |= {",": KEY_POINT, "backspace": KEY_CX, "=": KEY_BY_KEYSTROKE["+"]}
KEYSTROKE_SYMBOLS = {"right": "→", "left": "←", " ": "␣", "enter": "⏎"}
FROM_RUSSIAN_LAYOUT = str.maketrans("алщкыпзцтучфисвюб", "fkorsgpwnexabcd.,")

NUMBER_AND_ARITHMETIC_KEYS = range(KEY_RS)  # the four lower rows, which are numbered first
B3_34_LEGENDS = {KEY_STO: "П", KEY_RCL: "ИП"}
COLOURED_KEY_STYLES = {KEY_F: "class:key.f", KEY_K: "class:key.k", KEY_CX: "class:key.clear"}
ACTIVE_LEGEND, FAINT_LEGEND = "class:case.on", "class:case.faint"


def key_for_keystroke(keystroke: str, m: State) -> int | None:
    """Return the number of the calculator's key that a keystroke stands for, or None.

    Either case and the Russian layout work. While a register or an address is awaited, the letters
    a-e stand for the keys of those registers.
    """
    keystroke = keystroke.lower().translate(FROM_RUSSIAN_LAYOUT)
    if m.pending and keystroke in KEY_BY_REGISTER_LETTER:
        return KEY_BY_REGISTER_LETTER[keystroke]
    return KEY_BY_KEYSTROKE.get(keystroke)


class Keypad(NamedTuple):
    """Draws the keypad for one frame."""

    m: State
    key_width: int  # of one key with the gap after it
    lit_key: int | None
    shows_keystrokes: bool
    on_press: Callable[[int], None]  # is given the number of a key that is clicked

    def rows(self, is_spaced: bool) -> list[Fragments]:
        """Return each row of keys under a row of its legends, and an empty row after if spaced."""
        rows: list[Fragments] = []
        for keys in KEYPAD:
            legend_row: Fragments = []
            key_row: Fragments = []
            for key in keys:
                legend_row += self.legends_above(key)
                key_row += [self.key_button(key), *self.letter_beside(key)]
            rows += [legend_row, key_row]
            if is_spaced:
                rows.append([])
        return rows

    def legends_above(self, key: Key) -> Fragments:
        """Return a key's F and K legends, padded to its width.

        F is at the key's left end and K at its right. With no K legend, F is centred.
        """
        k_legend = self.k_legend_on_model(key)
        text_width = len(key.f_legend) + len(k_legend)
        spare = max(self.key_width - KEY_GAP - text_width, 0)
        if k_legend:
            before = 0
            between = max(spare, 1)
        else:
            before = spare // 2
            between = 0
        after = self.key_width - before - between - text_width
        return [
            spaces(before),
            (self.legend_style(KEY_F), key.f_legend),
            spaces(between),
            (self.legend_style(KEY_K), k_legend),
            spaces(after),
        ]

    def k_legend_on_model(self, key: Key) -> str:
        """Return a key's K legend, or "" if it has none or this model lacks that function."""
        if not key.k_legend:
            return ""
        is_missing = AFTER_K[key.number] in K_FUNCTIONS and not MODELS[self.m.model].k_functions
        return "" if is_missing else key.k_legend

    def legend_style(self, prefix: int) -> str:
        """Return the style of the legends of `prefix`, which is KEY_F or KEY_K.

        They are lit just after that key is pressed, faint just after the other, and else coloured.
        """
        colour = "class:case.f" if prefix == KEY_F else "class:case.k"
        if self.m.prefix == prefix:
            return f"{colour} {ACTIVE_LEGEND}"
        return FAINT_LEGEND if self.m.prefix else colour

    def key_button(self, key: Key) -> Fragment:
        """Return the clickable key with its legend centred, in brackets if there is no colour."""
        text = self.legend_on(key).center(self.key_width - KEY_GAP)
        if not has_colour():
            text = f"[{text[1:-1]}]"
        return button(self.key_style(key.number), text, partial(self.on_press, key.number))

    def legend_on(self, key: Key) -> str:
        """Return what is printed on the key itself, on this model."""
        if MODELS[self.m.model] == B3_34 and key.number in B3_34_LEGENDS:
            return B3_34_LEGENDS[key.number]
        return KEY_LEGENDS[key.number]

    def key_style(self, number: int) -> str:
        """Return a key's style: lit, its own colour, light for numbers and arithmetic, or dark."""
        if number == self.lit_key:
            return LIT_KEY
        if number in COLOURED_KEY_STYLES:
            return COLOURED_KEY_STYLES[number]
        return LIGHT_KEY if number in NUMBER_AND_ARITHMETIC_KEYS else DARK_KEY

    def letter_beside(self, key: Key) -> Fragments:
        """Return the gap after a key, with the letter of the register that it names, if any.

        Keystroke mode shows there instead what to type for the key, unless the key names a register
        and an instruction is waiting for its operand.
        """
        register_index = key.number  # key 10 names RA, and so on
        model_has_register = register_index < MODELS[self.m.model].registers
        register = REGISTER_LETTER_BY_KEY.get(key.number, "") if model_has_register else ""
        is_register_awaited = self.m.pending and register
        if self.shows_keystrokes and not is_register_awaited:
            style = "bold"
            letter = self.keystroke_hint(key)
        else:
            style = ACTIVE_LEGEND if self.m.pending else FAINT_LEGEND
            letter = register
        return [(style, letter), spaces(KEY_GAP - len(letter))]

    def keystroke_hint(self, key: Key) -> str:
        """Return one character for the key's keystroke, or "" if the key's legend is the same."""
        if key.keystroke == self.legend_on(key):
            return ""
        return KEYSTROKE_SYMBOLS.get(key.keystroke, key.keystroke)
