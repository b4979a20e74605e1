"""What a command is. One table of them serves dispatch, help and completion."""

import re
from collections.abc import Callable, Generator, Iterable
from typing import Any, NamedTuple

from ..errors import CalcError, quoted
from ..language import in_russian, tr

# Anything that takes time is a generator. It yields, as often as it can, how many seconds to
# pause, so that a screen stays alive meanwhile.
Work = Generator[float, None, None]
Handler = Callable[[Any, str], Work | None]  # gets the session and the rest of the line

# The words that commands take, in Russian.
ARGUMENTS = {
    "вкл": "on",
    "выкл": "off",
    "друг": "friend",
    "калькулятор": "calculator",
    "компьютер": "solver",
    "решатель": "solver",
    "другом": "friend",
    "калькулятором": "calculator",
    "компьютером": "solver",
    "решателем": "solver",
    "р": "rad",
    "г": "deg",
    "грд": "grad",
    "клавиши": "keys",
    "основы": "basics",
    "отладка": "debug",
    "игра": "game",
    "сброс": "clear",
    "да": "yes",
    "нет": "no",
    "д": "yes",
    "y": "yes",
    "n": "no",
}


class Command(NamedTuple):
    names: list[str]
    russian: list[str]
    arguments: str
    help: str
    action: Handler
    is_live: bool  # it may be obeyed while a program runs
    is_final: bool  # what is in memory is gone afterwards
    topic: str = ""

    @property
    def name(self) -> str:
        return self.russian[0] if in_russian() else self.names[0]


def command(
    names: str,
    russian: str,
    arguments: str,
    help: str,
    is_live: bool = False,
    is_final: bool = False,
) -> Callable[[Handler], Command]:
    """Each of `names` and `russian` is a name and its aliases, split by commas."""
    return lambda action: Command(
        names.split(", "), russian.split(", "), arguments, help, action, is_live, is_final
    )


def find_command(line: str, table: Iterable[Command]) -> tuple[Command, str] | None:
    by_name = {name: each for each in table for name in each.names + each.russian}
    for length in (2, 1):
        words = line.split(maxsplit=length)
        if (name := " ".join(words[:length]).casefold().replace("ё", "е")) in by_name:
            return by_name[name], "".join(words[length:]).strip()
    return None


def in_english(word: str) -> str:
    return ARGUMENTS.get(word.casefold(), word.casefold())


def as_spoken(word: str) -> str:
    russian = (name for name, english in ARGUMENTS.items() if english == word)
    return next(russian, word) if in_russian() else word


def count_of(argument: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}|", argument):
        raise CalcError(
            tr("{word} is not a whole number from {least} up", word=quoted(argument), least=1)
        )
    return int(argument or 1)


def switched(argument: str, now: bool) -> bool:
    """on, off, or nothing for the other one."""
    if in_english(argument) not in ("on", "off", ""):
        raise CalcError(tr("{word} is not on or off", word=quoted(argument)))
    return in_english(argument) == "on" if argument else not now
