"""Paths as they arrive at the prompt: typed, quoted, or dragged in from a file manager."""

import os
import shlex

from ..errors import CalcError
from ..language import tr

FILE_URL_PREFIX = "file://"
POWERSHELL_PREFIX = "& "  # some terminals put this before a dragged file's quoted path


def parse_path(argument: str) -> str:
    """Return a command's argument as a path, without quotes or escapes, and with ~ expanded.

    Raise CalcError if it is empty or "-".
    """
    path = argument if os.path.lexists(argument) else unquote_path(argument)
    if not path or path == "-":
        raise CalcError(tr("name a file after the command"))
    if "\0" in path:  # expanduser may fail on it; opening the file will report it properly
        return path
    return os.path.expanduser(path)


def unquote_path(text: str) -> str:
    """Return the path that a terminal has written as a URL, in quotes or with backslash escapes."""
    text = text.removeprefix(POWERSHELL_PREFIX)
    if text.startswith(FILE_URL_PREFIX):
        from urllib.request import url2pathname  # it takes a moment to load

        return url2pathname(text.removeprefix(FILE_URL_PREFIX))
    has_escapes = "\\" in text and os.name != "nt"  # on Windows a backslash separates folders
    if has_escapes and (word := single_shell_word(text)):
        return word
    return text.strip("\"'")


def single_shell_word(text: str) -> str:
    """Return the one word that a Unix shell would read in the text, or "" if it is not one word."""
    try:
        words = shlex.split(text)
    except ValueError:  # a quote is not closed
        return ""
    return words[0] if len(words) == 1 else ""


def is_dragged_file(line: str) -> bool:
    """Return whether the line is only the path of a file, with its folder or its suffix.

    A bare name does not count, so that a file called `red` or `sin` cannot take over that word.
    """
    has_folder_or_suffix = any(mark in line for mark in ("/", os.sep, "."))
    return has_folder_or_suffix and os.path.isfile(parse_path(line))
