"""Finds the command that the arguments name, runs it, and turns its errors into an exit status."""

import argparse
from importlib import import_module
from itertools import pairwise
from types import ModuleType

from .. import __version__
from ..errors import CalcError
from ..language import LANGUAGES, locale_language, phrase, tr, using_language
from ..output import OutputError, prepare_streams, print_error
from . import BAD_INPUT, PIPE_CLOSED
from .options import Parser

COMMANDS = {
    "play": phrase("play Logika, or another game, on the calculator"),
    "run": phrase("press keys and print the display"),
    "asm": phrase("convert a program"),
    "test": phrase("run the tests inside .calc files"),
    "compare": phrase("compare a program with a Python function or another program"),
    "squeeze": phrase("shorten a program"),
    "verify": phrase("compare a game program with the reference engine"),
    "solve": phrase("suggest the next guess, or play every secret"),
    "syntax": phrase("print a syntax file for editors"),
}
RUSSIAN_ALIASES = {"игра": "play", "играть": "play"}


def dispatch(words: list[str]) -> int:
    """Run the command that `words` name, print any error, and return the exit status.

    The output streams and the language are set up first. A closed pipe ends it without a message.
    """
    prepare_streams()
    with using_language(language_in(words)):
        try:
            command, options = parse(words)
            return int(command.main(options))
        except CalcError as error:
            print_error(error)
            return BAD_INPUT
        except OutputError as error:
            if error.is_broken_pipe:
                return PIPE_CLOSED
            print_error(error)
            return BAD_INPUT


def language_in(words: list[str]) -> str:
    """Return the language to speak: that of --lang, of a Russian command word, or of the locale.

    argparse cannot find it for us, because its own help and errors need the language.
    """
    parts = [part for word in words for part in word.split("=", 1)]  # --lang=ru is --lang ru
    for option, value in reversed(list(pairwise(parts))):  # the last one counts
        if is_language_option(option) and value in LANGUAGES:
            return value
    if words and words[0] in RUSSIAN_ALIASES:
        return "ru"
    return locale_language()


def is_language_option(word: str) -> bool:
    """Return whether the word is --lang, or a beginning of it, which argparse takes too."""
    return word.startswith("--l") and "--lang".startswith(word)


def parse(words: list[str]) -> tuple[ModuleType, argparse.Namespace]:
    """Import the module of the command that `words` name, and return it with its parsed options.

    If they name no command, as in `calcvm PROGRAM`, the module is the REPL's. argparse's
    subparsers cannot express that, so each command gets a parser of its own.
    """
    name, arguments = split_command(words)
    if name:
        parser = Parser(prog=f"calcvm {name}", description=tr(COMMANDS[name]))
    else:
        parser = top_level_parser()
    if arguments == ["--version"] and not name:
        parser.parse_words(arguments)  # it prints and exits, before the calculator is imported
    command = import_module(f".{name or 'repl'}", __package__)
    command.options(parser)
    parser.add_argument(
        "--lang", choices=LANGUAGES, help=tr("the language (default: the locale's)")
    )
    return command, parser.parse_words(arguments)


def split_command(words: list[str]) -> tuple[str | None, list[str]]:
    """Return the command's English name, or None if there is none, and all the other words."""
    position = command_position(words)
    if position < len(words):
        name = RUSSIAN_ALIASES.get(words[position], words[position])
        if name in COMMANDS:
            return name, words[:position] + words[position + 1 :]
    return None, words


def command_position(words: list[str]) -> int:
    """Return the index at which the command's name may stand: first, or after a leading --lang."""
    position = 0
    while position < len(words):
        option, equals_sign, _ = words[position].partition("=")
        if not is_language_option(option):
            break
        position += 1 if equals_sign else 2  # --lang=ru, or --lang ru
    return position


def top_level_parser() -> Parser:
    """Return the parser for `calcvm` with no command, whose help lists the commands."""
    command_lines = [f"  {name:9}{tr(summary)}" for name, summary in COMMANDS.items()]
    parser = Parser(
        prog="calcvm",
        usage=tr("calcvm [PROGRAM] [options]\n       calcvm COMMAND ..."),
        description=tr("An Elektronika MK-61. With no command, the calculator itself."),
        epilog="\n".join([tr("commands, each with its own --help:"), *command_lines]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"calcvm {__version__}",
        help=tr("show the version and exit"),
    )
    return parser
