"""Games and codes as players write them, in English or Russian."""

import re

from ..errors import CalcError, did_you_mean, quoted
from ..formats.shelf import bundled_name, spoken_name
from ..language import in_russian, tr
from ..logika.rules import GAMES, Game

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


def game_named(word: str) -> Game:
    """Each game has a bundled program of its name."""
    if (name := bundled_name(word)) in GAMES:
        return GAMES[name]
    names = list(map(spoken_name, GAMES))
    known = tr("the games are {names}", names=", ".join(names))
    raise CalcError(tr("{word} is not a game", word=quoted(word)), did_you_mean(word, names, known))


def colour_list(game: Game) -> str:
    """No line may break between a digit and its colour."""
    pairs = (
        tr("{digit} is {colour}", digit=digit, colour=colour_name(digit, game))
        for digit in game.digits
    )
    return ", ".join(pair.replace(" ", "\N{NO-BREAK SPACE}") for pair in pairs)


def colour_name(digit: str, game: Game) -> str:
    names = COLOURS[int(digit)][1 if in_russian() else 0]
    return names[-1] if has_hole(game) and digit == "9" else names[0]


def has_hole(game: Game) -> bool:
    return game.name == "logika-blank"


def words_of(text: str) -> list[str]:
    return re.findall(r"\d+|[^\d\s,]+", text.casefold())


def code_in(text: str) -> str:
    """Digits and colours' names, with spaces or commas between, as digits. Empty for all else."""
    words = [COLOUR_DIGITS.get(word, word) for word in words_of(text)]
    return "".join(words) if all(word.isnumeric() for word in words) else ""


def stray_colour(text: str) -> str:
    """In a line that names a colour, the first word that is none."""
    words = words_of(text)
    strays = [word for word in words if not code_in(word)]
    return strays[0] if strays and COLOUR_DIGITS.keys() & set(words) else ""
