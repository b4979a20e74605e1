"""Messages in English and Russian. The English phrase is the key to its translation in ru.po."""

import gettext
import io
import locale
import os
import re
import string
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "ru")
COUNTED = re.compile(r"\{(\w+):([^{}|]*)\|([^{}|]*)\}")
_spoken = "en"


def tr(key: str, /, **values: Any) -> str:
    """{count:guess|guesses} gives the number and its noun. A phrase has one of these at most."""
    translations = catalogue(_spoken)
    counted = COUNTED.search(key)
    if not counted:
        return filled(translations.gettext(key), values) if key else ""
    count = values[counted[1]]
    template = translations.ngettext(*singular_and_plural(key), count)
    return filled(template, values | {counted[1]: grouped(count)})


class RussianFigures(string.Formatter):
    """1,234.5 is written 1 234,5."""

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return text.replace(",", " ").replace(".", ",") if isinstance(value, int | float) else text


def filled(template: str, values: dict[str, Any]) -> str:
    return (RussianFigures() if in_russian() else string.Formatter()).vformat(template, (), values)


def grouped(count: int) -> str:
    return filled("{count:,}", {"count": count})


def tenths(number: float) -> str:
    return filled("{number:.1f}", {"number": number})


def singular_and_plural(key: str) -> tuple[str, str]:
    """{count:|} is a bare number in English, and may still have a noun in Russian."""
    return (
        COUNTED.sub(lambda found: f"{{{found[1]}}} {found[2]}".rstrip(), key),
        COUNTED.sub(lambda found: f"{{{found[1]}}} {found[3]}".rstrip(), key),
    )


def phrase(key: str) -> str:
    """Marks a key in a table, which `tr` will word when it is used."""
    return key


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    import polib

    entries = polib.pofile(str(Path(__file__).with_name(f"{language}.po")))
    return gettext.GNUTranslations(io.BytesIO(entries.to_binary()))


def in_russian() -> bool:
    return _spoken == "ru"


def spoken() -> str:
    return _spoken


def speak(language: str | None) -> None:
    global _spoken
    _spoken = language or _spoken


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = _spoken
    speak(language)
    try:
        yield
    finally:
        speak(before)


def from_locale() -> str:
    """Not gettext's own look-up, which knows nothing of Windows."""
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "ru" if name.lower().startswith(("ru_", "ru.", "russian")) or name == "ru" else "en"
