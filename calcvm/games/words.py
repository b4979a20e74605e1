"""Games and codes as players write them, in English or Russian."""

import re
from collections.abc import Iterable

from ..errors import CalcError, did_you_mean, quoted
from ..language import in_russian, tr
from ..logika.rules import Game

RUSSIAN_NAMES = {
    "logika": "логика",
    "logika-blank": "логика-пусто",
    "logika4": "логика4",
    "logika6": "логика6",
    "mastermind": "мастермайнд",
    "bulls-cows": "быки-коровы",
    "breaker": "отгадчик",
}
# By digit. The first name in each language is the one that we show.
COLOURS = (
    (("grey", "gray"), ("серый",)),
    (("red",), ("красный",)),
    (("orange",), ("оранжевый",)),
    (("yellow",), ("жёлтый", "желтый")),
    (("green",), ("зелёный", "зеленый")),
    (("cyan",), ("голубой",)),
    (("blue",), ("синий",)),
    (("pink",), ("розовый",)),
    (("white",), ("белый",)),
    (("brown", "hole"), ("коричневый", "пусто")),
)
COLOUR_DIGITS = {
    name: str(digit) for digit, names in enumerate(COLOURS) for name in (*names[0], *names[1])
}


def name_of_game(name: str) -> str:
    return RUSSIAN_NAMES[name] if in_russian() else name


def game_named(word: str, choices: Iterable[str] = RUSSIAN_NAMES) -> str:
    for name in choices:
        if word.casefold() in (name, RUSSIAN_NAMES[name]):
            return name
    names = list(map(name_of_game, choices))
    known = tr("the games are {names}", names=", ".join(names))
    raise CalcError(tr("{word} is not a game", word=quoted(word)), did_you_mean(word, names, known))


def colour_name(digit: str, game: Game) -> str:
    names = COLOURS[int(digit)][1 if in_russian() else 0]
    return names[-1] if has_hole(game) and digit == "9" else names[0]


def has_hole(game: Game) -> bool:
    return game.name == "logika-blank"


def code_in(text: str) -> str:
    """Digits and colours' names, with spaces or commas between, as digits. Empty for all else."""
    words = [COLOUR_DIGITS.get(word, word) for word in re.split(r"[\s,]+", text.casefold().strip())]
    return "".join(words) if all(word.isnumeric() for word in words if word) else ""
