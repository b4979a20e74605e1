"""What a command is, and how its name and its arguments are read.

One table of commands serves dispatch, help and completion.
"""

import re
from collections.abc import Callable, Generator, Iterable
from typing import Any, NamedTuple

from ..asm.spelling import KEY_NAMES, KNOWN_NAMES
from ..errors import CalcError, closest_match, quoted
from ..games.words import COLOUR_DIGITS
from ..language import in_russian, tr

Work = Generator[float, None, None]  # a job that yields seconds to wait: see session.py
Action = Callable[[], Work | None]  # it either does its job at once, or returns it as Work
Handler = Callable[[Any, str], Work | None]  # the same, given the session and the rest of the line

COUNT = re.compile("[1-9][0-9]{0,8}")  # from 1 to 999999999

# The English for each Russian or short word that commands take. Of several Russian words with one
# meaning, the first is the one that is shown.
ENGLISH_WORDS = {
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
    """A command of the REPL."""

    names: list[str]  # in English: the main name, then its aliases
    russian: list[str]  # the same in Russian
    arguments: str  # as `help` shows them, like "[N]"; empty if it takes none
    help: str
    action: Handler
    is_live: bool  # it may run while a program runs
    discards_memory: bool  # what is in memory is gone afterwards
    is_repeatable: bool  # at a pause, an empty line does it again
    topic: str = ""  # under which `help` lists it

    @property
    def name(self) -> str:
        """The main name, in the current language."""
        return self.russian[0] if in_russian() else self.english_name

    @property
    def english_name(self) -> str:
        """The main name in English, whatever the current language."""
        return self.names[0]

    @property
    def all_names(self) -> list[str]:
        """Every name and alias, in English and then in Russian."""
        return self.names + self.russian


class CommandCall(NamedTuple):
    """A line that starts with a command."""

    command: Command
    argument: str  # the rest of the line, stripped


def command(
    names: str,
    russian: str,
    arguments: str,
    help: str,
    is_live: bool = False,
    discards_memory: bool = False,
    is_repeatable: bool = False,
) -> Callable[[Handler], Command]:
    """Return a decorator that replaces a function with the Command that runs it.

    Each of `names` and `russian` is a name and its aliases, separated by commas.
    """
    return lambda action: Command(
        names=names.split(", "),
        russian=russian.split(", "),
        arguments=arguments,
        help=help,
        action=action,
        is_live=is_live,
        discards_memory=discards_memory,
        is_repeatable=is_repeatable,
    )


def find_command(line: str, table: Iterable[Command]) -> CommandCall | None:
    """Return the command that the line starts with, and the rest of the line; or None.

    Names match in either language and any letter case. A two-word name, like `step over`, is
    tried before a one-word name.
    """
    by_name = {name: command for command in table for name in command.all_names}
    for word_count in (2, 1):
        parts = line.split(maxsplit=word_count)
        name = " ".join(parts[:word_count]).casefold().replace("ё", "е")
        if name in by_name:
            argument = parts[word_count].strip() if len(parts) > word_count else ""
            return CommandCall(by_name[name], argument)
    return None


def run_action(action: Action) -> Work:
    """Call the action, and if it returns Work, do that work."""
    work = action()
    if work is not None:
        yield from work


def unknown_word_error(word: str, commands: list[Command], in_game: bool) -> CalcError:
    """Return the error for a word that is no key or command, with the closest name as its hint.

    In a game, the name of a colour may be suggested too. If no name is close, the hint is `help`.
    """
    known_names = [name for command in commands for name in command.all_names]
    known_names += [*KEY_NAMES, *KNOWN_NAMES]
    if in_game:
        known_names += COLOUR_DIGITS
    suggestion = closest_match(word, known_names) or tr("help")
    message = tr("{word} is not a key, a number, an instruction or a command", word=quoted(word))
    return CalcError(message, tr("try {name}", name=suggestion))


def in_english(word: str) -> str:
    """Return a command's argument in lower case, translated if it is in ENGLISH_WORDS."""
    folded = word.casefold()
    return ENGLISH_WORDS.get(folded, folded)


def in_current_language(word: str) -> str:
    """Return an English argument, like "on", in the current language, if it has a form there."""
    if in_russian():
        for russian, english in ENGLISH_WORDS.items():
            if english == word:
                return russian
    return word


def angle_position_text(unit: str) -> str:
    """Return the sentence that says where the angle switch stands."""
    name = in_current_language(unit)
    if in_russian():
        name = name.upper()  # as on the device: Р, ГРД, Г
    return tr("The angle switch is at {unit}.", unit=name)


def parse_count(argument: str) -> int:
    """Return the argument as a whole number from 1 up, or 1 if it is empty; or raise CalcError."""
    if not argument:
        return 1
    if not COUNT.fullmatch(argument):
        raise CalcError(
            tr("{word} is not a whole number from {least} up", word=quoted(argument), least=1)
        )
    return int(argument)


def parse_on_off(argument: str, current: bool) -> bool:
    """Return True for "on", False for "off", and the opposite of `current` for no argument.

    Raise CalcError for any other word.
    """
    if not argument:
        return not current
    word = in_english(argument)
    if word not in ("on", "off"):
        raise CalcError(tr("{word} is not on or off", word=quoted(argument)))
    return word == "on"
