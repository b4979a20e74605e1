"""The names of games and colours, and codes as players write them, in English or Russian."""

import re
from typing import NamedTuple

from ..errors import CalcError, did_you_mean, quoted
from ..formats.bundled_names import find_bundled_name, localized_program_name
from ..language import in_russian, tr
from ..logika.rules import GAMES, Game


class ColourNames(NamedTuple):
    """The accepted names of one colour. The first in each language is the one that is shown."""

    english: tuple[str, ...]
    russian: tuple[str, ...]


COLOURS = {
    "0": ColourNames(("grey", "gray"), ("серый",)),
    "1": ColourNames(("red",), ("красный",)),
    "2": ColourNames(("orange",), ("оранжевый",)),
    "3": ColourNames(("yellow",), ("жёлтый", "желтый")),
    "4": ColourNames(("green",), ("зелёный", "зеленый")),
    "5": ColourNames(("cyan",), ("голубой",)),
    "6": ColourNames(("blue",), ("синий",)),
    "7": ColourNames(("pink",), ("розовый",)),
    "8": ColourNames(("white",), ("белый",)),
    "9": ColourNames(("brown", "hole"), ("коричневый", "пусто")),
}
HOLE_DIGIT = "9"  # in a game with an empty hole, it is shown by its last name
COLOUR_DIGITS = {
    name: digit for digit, names in COLOURS.items() for name in names.english + names.russian
}
# A run of digits, or of anything else but spaces and commas: "12red, blue" has 12, red and blue.
_WORD = re.compile(r"\d+|[^\d\s,]+")


def game_named(word: str) -> Game:
    """Return the game with this English or Russian name. Raise CalcError if there is none."""
    name = find_bundled_name(word)  # each game has a bundled program of the same name
    if name in GAMES:
        return GAMES[name]
    names = list(map(localized_program_name, GAMES))
    all_names = tr("the games are {names}", names=", ".join(names))
    message = tr("{word} is not a game", word=quoted(word))
    raise CalcError(message, did_you_mean(word, names, all_names))


def list_colours(game: Game) -> str:
    """Return the game's digits and their colours as text: "1 is red, 2 is orange, ...".

    No-break spaces keep each digit on the same line as its colour.
    """
    items = []
    for digit in game.digits:
        item = tr("{digit} is {colour}", digit=digit, colour=colour_name(digit, game))
        items.append(item.replace(" ", "\N{NO-BREAK SPACE}"))
    return ", ".join(items)


def colour_name(digit: str, game: Game) -> str:
    """Return the name of a digit's colour in the current language; "hole" for an empty hole."""
    colour = COLOURS[digit]
    names = colour.russian if in_russian() else colour.english
    is_hole = digit == HOLE_DIGIT and has_empty_hole(game)
    return names[-1] if is_hole else names[0]  # "hole" is the last of its colour's names


def has_empty_hole(game: Game) -> bool:
    """Return whether this is logika-blank, in which the digit 9 stands for an empty hole."""
    return game.name == "logika-blank"


def split_words(text: str) -> list[str]:
    """Return the lower-case words and runs of digits in the text, without spaces and commas."""
    return _WORD.findall(text.casefold())


def parse_code_digits(text: str) -> str:
    """Return the digits that the text spells in digits and colours' names: "red, 2 3" is "123".

    Return "" if it has any other word. The result is not checked against a game.
    """
    parts = [COLOUR_DIGITS.get(word, word) for word in split_words(text)]
    if not all(part.isnumeric() for part in parts):
        return ""
    return "".join(parts)


def is_clearly_a_code(game: Game, text: str) -> bool:
    """Return whether the text spells a valid code, and cannot also be read as an answer."""
    return not game.fault(parse_code_digits(text)) and game.answer(text) is None


def find_unknown_colour(text: str) -> str:
    """Return the first word that is neither a colour nor a number, in text that names a colour.

    Return "" if there is no such word, or if the text names no colour at all.
    """
    words = split_words(text)
    if not any(word in COLOUR_DIGITS for word in words):
        return ""
    for word in words:
        if not parse_code_digits(word):
            return word
    return ""
