"""Messages in English and Russian. The English phrase is the key to its translation in ru.toml."""

import locale
import os
import string
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "ru")
_spoken = "en"


class Message(str):
    """Text in the language being spoken, which keeps the key and the values that made it."""

    key: str
    values: dict[str, object]


class Wording(string.Formatter):
    """{count:guess|guesses} gives the number and its noun. Russian has three forms: 1, 2 and 5."""

    def format_field(self, value: Any, spec: str) -> str:
        if "|" not in spec:
            return format(value, spec)
        forms = spec.split("|")
        if len(forms) == 2:
            return f"{value:,} {forms[value != 1]}"
        last = 0 if 11 <= value % 100 <= 14 else value % 10
        form = 0 if last == 1 else 1 if 2 <= last <= 4 else 2
        return f"{value:,} {forms[form]}".replace(",", " ")


def tr(key: str, /, **values: object) -> Message:
    template = russian().get(key, key) if _spoken == "ru" else key
    message = Message(Wording().vformat(template, (), values))
    message.key, message.values = key, values
    return message


def phrase(key: str) -> str:
    """Marks a key in a table, which `tr` will word when it is used."""
    return key


@cache
def russian() -> dict[str, str]:
    import tomllib

    return tomllib.loads(Path(__file__).with_name("ru.toml").read_text("utf-8"))


def in_russian() -> bool:
    return _spoken == "ru"


def spoken() -> str:
    return _spoken


def speak(language: str) -> None:
    global _spoken
    _spoken = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = _spoken
    speak(language)
    try:
        yield
    finally:
        speak(before)


def from_locale() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "ru" if name.lower().startswith(("ru_", "ru.", "russian")) or name == "ru" else "en"
