"""The games' words. English is in the code, and each phrase is the key to its translation."""

import locale
import os
import tomllib
from pathlib import Path


def from_locale() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "ru" if name.lower().startswith(("ru_", "ru.", "russian")) or name == "ru" else "en"


class Language:
    def __init__(self, name: str) -> None:
        self.name = name
        self.phrases: dict[str, str] = {}
        if name != "en":
            self.phrases = tomllib.loads(
                Path(__file__).with_name(f"{name}.toml").read_text("utf-8")
            )

    def __call__(self, phrase: str, **facts: object) -> str:
        return self.phrases.get(phrase, phrase).format_map(facts)
