"""Messages in English and Russian. The English phrase is the key to its translation in ru.po."""

import gettext
import io
import locale
import os
import re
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
        return translations.gettext(key).format(**values) if key else ""
    count = values[counted[1]]
    grouped = f"{count:,}".replace(",", " " if in_russian() else ",")
    template = translations.ngettext(*singular_and_plural(key), count)
    return template.format(**values | {counted[1]: grouped})


def singular_and_plural(key: str) -> tuple[str, str]:
    return COUNTED.sub(r"{\1} \2", key), COUNTED.sub(r"{\1} \3", key)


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


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """The only way to change the language, so it always changes back."""
    global _spoken
    before, _spoken = _spoken, language
    try:
        yield
    finally:
        _spoken = before


def from_locale() -> str:
    """Not gettext's own look-up, which knows nothing of Windows."""
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "ru" if name.lower().startswith(("ru_", "ru.", "russian")) or name == "ru" else "en"
