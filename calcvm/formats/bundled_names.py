"""The names of the bundled programs, in English and in Russian.

A `name` here is a bundled program's English name, which is also its file's name without the suffix.
"""

from functools import cache
from pathlib import Path
from typing import Any

from ..files import bundled_programs
from ..language import in_russian


@cache
def russian_texts() -> dict[str, dict[str, Any]]:
    """Return programs.ru.toml, which maps each English name to Russian `names` and `about`."""
    import tomllib  # English seldom needs it

    path = Path(__file__).parents[1] / "programs.ru.toml"
    return tomllib.loads(path.read_text("utf-8"))


def find_bundled_name(word: str) -> str | None:
    """Return the English name of the bundled program that `word` names in either language, or None.

    Letter case does not matter, and a space may stand for a hyphen.
    """
    wanted = "-".join(word.casefold().split())
    if wanted in bundled_programs():
        return wanted
    for name in bundled_programs():
        if wanted in russian_texts()[name]["names"]:
            return name
    return None


def localized_program_name(name: str) -> str:
    """Return a bundled program's name in the user's language, given its English name."""
    if not in_russian():
        return name
    return str(russian_texts()[name]["names"][0])
