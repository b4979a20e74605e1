"""From words to a command, and from its errors to an exit status."""

import argparse
from importlib import import_module
from types import ModuleType

from .. import __version__
from ..errors import CalcError
from ..language import LANGUAGES, from_locale, phrase, speaking, tr
from ..output import OutputError, complain, prepare_streams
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
ALIASES = {"игра": "play", "играть": "play"}


def dispatch(words: list[str]) -> int:
    prepare_streams()
    with speaking(language_in(words)):
        try:
            command, options = parse(words)
            return int(command.main(options))
        except CalcError as error:
            complain(error)
            return BAD_INPUT
        except OutputError as error:
            if error.reader_left:
                return PIPE_CLOSED
            complain(error)
            return BAD_INPUT


def language_in(words: list[str]) -> str:
    """It is needed before the options are read, for their help and their errors."""
    text = " " + " ".join(words).replace("=", " ") + " "
    usual = "ru" if ALIASES.keys() & set(words[:1]) else from_locale()
    return next((name for name in LANGUAGES if f" --lang {name} " in text), usual)


def parse(words: list[str]) -> tuple[ModuleType, argparse.Namespace]:
    """`calcvm PROGRAM` has no command word, so each command gets a parser of its own."""
    at = {"--lang": 2, **{f"--lang={each}": 1 for each in LANGUAGES}}.get("".join(words[:1]), 0)
    word = "".join(words[at : at + 1])
    if (name := ALIASES.get(word, word)) in COMMANDS:
        words = words[:at] + words[at + 1 :]
        parser = Parser(prog=f"calcvm {name}", description=tr(COMMANDS[name]))
    else:
        name = "repl"
        listed = [f"  {command:9}{tr(help)}" for command, help in COMMANDS.items()]
        parser = Parser(
            prog="calcvm",
            usage=tr("calcvm [PROGRAM] [options]\n       calcvm COMMAND ..."),
            description=tr("An Elektronika MK-61. With no command, the calculator itself."),
            epilog="\n".join([tr("commands, each with its own --help:"), *listed]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        version, help = f"calcvm {__version__}", tr("show the version and exit")
        parser.add_argument("--version", action="version", version=version, help=help)
    command = import_module(f".{name}", __package__)
    command.options(parser)
    parser.add_argument(
        "--lang", choices=LANGUAGES, help=tr("the language (default: the locale's)")
    )
    return command, parser.parse_intermixed_args(words)
