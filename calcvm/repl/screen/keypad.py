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
from .drawing import Piece, Strip, button


class Key(NamedTuple):
    name: str
    stroke: str  # as prompt_toolkit names it
    after_f: str = ""
    after_k: str = ""

    @property
    def number(self) -> int:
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
REGISTER_LETTERS = dict(zip(range(KEY_POINT, KEY_ENTER + 1), "abcde", strict=True))
STROKES = {key.stroke: key.number for row in KEYPAD for key in row} | {",": KEY_POINT}
STROKES |= {"backspace": KEY_CX, "=": STROKES["+"]}
_STROKE_SIGNS = {"right": "→", "left": "←", " ": "␣", "enter": "⏎"}
_FROM_RUSSIAN_LAYOUT = str.maketrans("алщкыпзцтучфисвюб", "fkorsgpwnexabcd.,")
OLDER_LEGENDS = {KEY_STO: "П", KEY_RCL: "ИП"}  # the B3-34's


def key_for(stroke: str, m: State) -> int | None:
    """While a register or an address is awaited, a-e name themselves."""
    stroke = stroke.lower().translate(_FROM_RUSSIAN_LAYOUT)
    letters = {letter: key for key, letter in REGISTER_LETTERS.items()} if m.pending else {}
    return letters.get(stroke, STROKES.get(stroke))


class Keypad(NamedTuple):
    m: State
    width: int  # of one key with the gap after it
    lit: int | None
    shows_strokes: bool
    press: Callable[[int], None]

    def rows(self, spaced: bool) -> list[Strip]:
        rows: list[Strip] = []
        for keys in KEYPAD:
            rows.append([piece for key in keys for piece in self.legends(key)])
            rows.append([piece for key in keys for piece in self.face(key)])
            if spaced:
                rows.append([])
        return rows

    def legend_style(self, prefix: int) -> str:
        own = "class:case.f" if prefix == KEY_F else "class:case.k"
        if self.m.prefix == prefix:
            return f"{own} class:case.on"
        return "class:case.faint" if self.m.prefix else own

    def legends(self, key: Key) -> Strip:
        lacks = (
            key.after_k
            and not MODELS[self.m.model].k_functions
            and AFTER_K[key.number] in K_FUNCTIONS
        )
        after_f, after_k = key.after_f, "" if lacks else key.after_k
        room = max(self.width - 3 - len(after_f + after_k), 0)
        if after_k:
            before, between = 0, max(room, 1)
        else:
            before, between = room // 2, 0
        rest = self.width - before - between - len(after_f + after_k)
        return [
            ("", " " * before),
            (self.legend_style(KEY_F), after_f),
            ("", " " * between),
            (self.legend_style(KEY_K), after_k),
            ("", " " * rest),
        ]

    def face(self, key: Key) -> list[Piece]:
        number, model = key.number, MODELS[self.m.model]
        legend = (OLDER_LEGENDS if model == B3_34 else {}).get(number, KEY_LEGENDS[number])
        text = legend.center(self.width - 3)
        if not has_colour():
            text = f"[{text[1:-1]}]"
        colour = {KEY_F: ".f", KEY_K: ".k", KEY_CX: ".clear"}.get(
            number, ".light" if number < KEY_RS else ""
        )
        style = "class:key.lit" if number == self.lit else f"class:key{colour}"
        note = REGISTER_LETTERS.get(number, "") if number < model.registers else ""
        note_style = "class:case.on" if self.m.pending else "class:case.faint"
        if self.shows_strokes and not (self.m.pending and note):
            note = _STROKE_SIGNS.get(key.stroke, key.stroke) if key.stroke != legend else ""
            note_style = "bold"
        return [
            button(style, text, partial(self.press, number)),
            (note_style, note),
            ("", " " * (3 - len(note))),
        ]
