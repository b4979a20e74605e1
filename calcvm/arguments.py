"""The command line."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from .asm.program import ANGLES
from .calculator import DEFAULT_MAX_STEPS
from .errors import printable
from .logika.rules import GAMES

COMMANDS = {
    "play": "play Logika, or another game, in the calculator's REPL",
    "run": "press keys and print the display",
    "asm": "convert a program",
    "test": "run the tests inside .calc files",
    "verify": "compare a game program with the reference engine",
    "solve": "suggest the next guess, or play every secret",
}
PROGRAM = "a path, - for standard input, or the name of a bundled program"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))

    def flag(self, name: str, help: str) -> None:
        self.add_argument(name, action="store_true", help=help)

    def number(self, name: str, help: str, default: int | None = None, least: int = 1) -> None:
        help += "" if default is None else f" (default {default})"
        self.add_argument(name, type=at_least(least), default=default, metavar="N", help=help)


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not re.fullmatch("[0-9][0-9_]{0,17}", text) or int(text) < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} up")
        return int(text)

    return whole_number


def parse(words: list[str]) -> argparse.Namespace:
    """`calcvm PROGRAM` has no command word, so each command gets a parser of its own."""
    if words and words[0] in COMMANDS:
        command, *words = words
        parser = Parser(prog=f"calcvm {command}", description=COMMANDS[command])
    else:
        command = "repl"
        parser = Parser(
            prog="calcvm",
            usage="calcvm [PROGRAM] [options]\n       calcvm COMMAND ...",
            description="An Elektronika MK-61. With no command, the calculator's REPL.",
            epilog="commands, each with its own --help:\n"
            + "\n".join(f"  {name:8}{help}" for name, help in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    parser.set_defaults(command=command)
    OPTIONS[command](parser)
    return parser.parse_intermixed_args(words)


def session_options(parser: Parser) -> None:
    parser.add_argument("--restore", metavar="FILE", help="go on with a saved session")
    parser.add_argument("--lang", choices=("en", "ru"), help="of the games (default: the locale's)")
    parser.flag("--real-speed", "run programs at the pace of the device")


def repl(parser: Parser) -> None:
    parser.add_argument("program", nargs="?", metavar="PROGRAM", help=PROGRAM)
    parser.add_argument("--angle", choices=ANGLES, help="the angle switch")
    parser.add_argument("--debug", metavar="KEYS", help="press KEYS, and pause at their last run")
    session_options(parser)


def play(parser: Parser) -> None:
    games = (*GAMES, "breaker")
    parser.add_argument(
        "game", nargs="?", default="logika", choices=games, metavar="GAME", help=", ".join(games)
    )
    parser.add_argument("--seed", metavar="N", help="a number above 1 that chooses the secret")
    parser.add_argument("--secret", metavar="CODE", help="play against this code")
    parser.add_argument(
        "--match", choices=("friend", "calculator"), help="take turns, with a score"
    )
    parser.number("--rounds", "codes in a match, an even number", default=2)
    parser.flag("--coach", "warn when a guess contradicts an earlier answer")
    session_options(parser)


def run(parser: Parser) -> None:
    parser.add_argument("program", metavar="PROGRAM", help=PROGRAM)
    parser.add_argument("--keys", default="RTN RS", help="the keys to press (default: RTN RS)")
    parser.add_argument("--angle", choices=ANGLES, help="the angle switch")
    parser.number("--max-steps", "instructions before giving up", DEFAULT_MAX_STEPS)
    parser.number("--seed", "of the random key", least=0)
    parser.flag("--real-speed", "run at the pace of the device")
    parser.flag("--profile", "also show instructions and the device's seconds, by label")
    parser.flag("--json", "print the whole state")


def asm(parser: Parser) -> None:
    parser.add_argument("program", metavar="PROGRAM", help=PROGRAM)
    formats = ("hex", "source", "table", "keys", "m61")
    parser.add_argument("--to", choices=formats, default="hex", help="(default: hex)")


def test(parser: Parser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, or a folder of them")
    parser.add_argument("--tests", metavar="FILE", help="run this file's tests on each program")


def verify(parser: Parser) -> None:
    parser.add_argument("program", nargs="?", metavar="PROGRAM", help=PROGRAM)
    parser.add_argument("--game", choices=GAMES, help="(default: by the program's name, or logika)")
    parser.number("--pairs", "how many different (secret, guess) pairs to play (default 10000)")
    parser.flag("--exhaustive", "play every pair; after Ctrl-C it resumes")
    parser.number("--seed", "of the sample", default=0, least=0)
    parser.number("--jobs", "cores to use (default: all)")
    parser.add_argument("--engine", choices=("plain", "numba"), help="(default: by the job's size)")
    parser.add_argument("--progress", type=Path, metavar="FILE", help="where to keep progress")
    parser.flag("--restart", "discard the progress kept")
    parser.add_argument("--secret-keys", metavar="KEYS", help="(default: '{code} RTN RS')")
    parser.add_argument("--guess-keys", metavar="KEYS", help="such as '{1} ENTER {2} ENTER ... RS'")
    parser.add_argument("--digits", help="the colours in use, such as 0-7")
    parser.add_argument("--answer", choices=("2.1", "21"), default="2.1", help="how pins are shown")
    parser.number("--max-steps", "instructions before a guess counts as a hang", 20_000)
    parser.flag("--no-input-check", "the program need not refuse invalid guesses")
    parser.flag("--breaker", "the program is a codebreaker")
    parser.flag("--json", "print one JSON object")


def solve(parser: Parser) -> None:
    parser.add_argument("words", nargs="*", metavar="[GAME] GUESS=B.W", help="such as 11223=2.1")
    strategies = ("knuth", "most-parts", "expected-size", "entropy")
    parser.add_argument("--strategy", choices=strategies, default="knuth", help="(default: knuth)")
    parser.flag("--all", "play every secret and count the guesses")
    parser.add_argument("--opening", metavar="CODE", help="the first guess, for --all")
    parser.flag("--json", "print one JSON object")


OPTIONS = {each.__name__: each for each in (repl, play, run, asm, test, verify, solve)}
