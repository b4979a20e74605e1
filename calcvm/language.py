"""Messages in English and Russian. The English phrase is the key to its translation in ru.po."""

import gettext
import io
import locale
import os
import re
import string
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "ru")
# A number with its noun, such as {count:guess|guesses}.
COUNTED_FIELD = re.compile(r"\{(?P<name>\w+):(?P<singular>[^{}|]*)\|(?P<plural>[^{}|]*)\}")
NAME_FIELDS = {"name", "path", "file", "command"}  # the user chose what fills these
LOCALE_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")  # the first that is set wins
RUSSIAN_LOCALE_PREFIXES = ("ru_", "ru.", "russian")  # the last is how Windows names it
_language = "en"


def tr(english: str, /, **values: Any) -> str:
    """Translate an English phrase into the current language, and fill in its {fields}.

    A field like {count:guess|guesses} gives the number and the right form of its noun. A phrase
    has at most one of these.
    """
    if not english:  # gettext would return the catalogue's header
        return ""
    translations = catalogue(_language)
    counted_field = COUNTED_FIELD.search(english)
    if not counted_field:
        return format_fields(translations.gettext(english), values)
    name = counted_field["name"]
    singular, plural = singular_and_plural(english)
    count = values[name]
    template = translations.ngettext(singular, plural, count)
    return format_fields(template, values | {name: format_count(count)})


class RussianFormatter(string.Formatter):
    """Formats numbers in the Russian way: 1,234.5 is written 1 234,5."""

    def format_field(self, value: Any, format_spec: str) -> str:
        """Format a value as usual, but give an int or a float the Russian separators."""
        text = format(value, format_spec)
        if not isinstance(value, int | float):
            return text
        return text.replace(",", " ").replace(".", ",")


def format_fields(template: str, values: dict[str, Any]) -> str:
    """Fill in a template as str.format does, with numbers in the current language's style.

    A name or a path stays on one line.
    """
    for field in NAME_FIELDS & values.keys():
        values = values | {field: one_line(str(values[field]))}
    formatter = RussianFormatter() if in_russian() else string.Formatter()
    return formatter.vformat(template, (), values)


def one_line(text: str) -> str:
    """Return a user's text with its line breaks escaped, so that it cannot forge a line."""
    return text.replace("\n", "\\n")


def format_count(count: int) -> str:
    """Format a count with the current language's separator of thousands."""
    return format_fields("{count:,}", {"count": count})


def format_tenths(number: float) -> str:
    """Format a number to one decimal place, with the current language's decimal mark."""
    return format_fields("{number:.1f}", {"number": number})


def capitalised(text: str) -> str:
    """Return the text with its first letter a capital, and the rest unchanged."""
    return text[:1].upper() + text[1:]


def singular_and_plural(english: str) -> tuple[str, str]:
    """Return a phrase's two English forms, which are its keys in ru.po.

    "{n:step|steps}" gives "{n} step" and "{n} steps". "{n:|}" gives a bare "{n}" twice, for a
    number that needs a noun only in Russian.
    """
    singular = COUNTED_FIELD.sub(partial(with_noun, "singular"), english)
    plural = COUNTED_FIELD.sub(partial(with_noun, "plural"), english)
    return singular, plural


def with_noun(form: str, field: re.Match[str]) -> str:
    """Return "{name} noun" for a match of COUNTED_FIELD; `form` is "singular" or "plural"."""
    placeholder = "{" + field["name"] + "}"
    return f"{placeholder} {field[form]}".rstrip()


def phrase(key: str) -> str:
    """Return the text unchanged. This marks it as a message that `tr` will translate later."""
    return key


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    """Load a language's translations from its .po file. English needs none."""
    if language == "en":
        return gettext.NullTranslations()
    import polib

    entries = polib.pofile(str(Path(__file__).with_name(f"{language}.po")))
    return gettext.GNUTranslations(io.BytesIO(entries.to_binary()))


def in_russian() -> bool:
    """Return whether messages are now in Russian."""
    return _language == "ru"


def current_language() -> str:
    """Return the current language of messages: "en" or "ru"."""
    return _language


def set_language(language: str | None) -> None:
    """Set the language of messages for the whole process. None leaves it as it is."""
    global _language
    if language:
        _language = language


@contextmanager
def using_language(language: str) -> Iterator[None]:
    """Set the language of messages for the block, and then change it back."""
    before = _language
    set_language(language)
    try:
        yield
    finally:
        set_language(before)


def locale_language() -> str:
    """Return "ru" if the user's locale is Russian, and otherwise "en".

    gettext's own look-up is not used, because it knows nothing of Windows.
    """
    settings = [os.environ[variable] for variable in LOCALE_VARIABLES if os.environ.get(variable)]
    name = settings[0] if settings else locale.setlocale(locale.LC_CTYPE)
    is_russian = name == "ru" or name.lower().startswith(RUSSIAN_LOCALE_PREFIXES)
    return "ru" if is_russian else "en"
