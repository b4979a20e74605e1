"""Options that several commands share."""

import argparse
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from ..asm.program import ANGLES, DEVICE, Program
from ..errors import CalcError, printable, quoted
from ..files import write_file
from ..formats.reader import LAYOUTS, read_program
from ..language import catalogue, phrase, spoken, tr
from ..output import caution, say, warn, write

PLACEHOLDERS = (
    phrase("PROGRAM"),
    phrase("FILE"),
    phrase("PATH"),
    phrase("NAME"),
    phrase("KEYS"),
    phrase("GAME"),
    phrase("CODE"),
    phrase("TOKEN"),
    phrase("WHO"),
    phrase("TEMPLATE"),
    phrase("REFERENCE"),
    phrase("NAME=VALUES"),
    phrase("[GAME] GUESS=B.W"),
)

# argparse words its own messages through this name, and ru.po has them. Its word for
# "usage: " must be seven letters long too: Python 3.11 cuts that many off.
vars(argparse)["_"] = lambda text: catalogue(spoken()).gettext(text)


class StoreOnce(argparse.Action):
    """As argparse's own, but an option that replaces an earlier one says so."""

    def __call__(
        self, parser: Any, options: argparse.Namespace, value: Any, name: Any = None
    ) -> None:
        earlier = parser.given.setdefault(self.dest, value)
        if name and earlier != value:
            caution(tr("{name} is given twice; the last one counts", name=name))
        setattr(options, self.dest, value)


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.color = False  # since Python 3.14; our errors spell escape codes out
        self.given: dict[str, object] = {}
        self.register("action", None, StoreOnce)

    def add_argument(self, *names: str, **options: Any) -> argparse.Action:
        if options.get("metavar") in PLACEHOLDERS:
            options["metavar"] = tr(options["metavar"])
        return super().add_argument(*names, **options)

    def error(self, message: str) -> NoReturn:
        warn([self.format_usage().rstrip(), f"{self.prog}: {tr('error')}: {printable(message)}"])
        raise SystemExit(2)

    def _print_message(self, message: str, file: Any = None) -> None:
        write(message)  # argparse would not notice a full disk

    def flag(self, name: str, help: str) -> None:
        self.add_argument(name, action="store_true", help=help)

    def text(self, name: str, metavar: str, help: str, **more: Any) -> None:
        self.add_argument(name, type=not_empty, metavar=metavar, help=help, **more)

    def number(self, name: str, help: str, default: int | None = None, least: int = 1) -> None:
        if default is not None:
            help += " " + tr("(default: {value})", value=default)
        self.add_argument(name, type=at_least(least), default=default, metavar="N", help=help)

    def program(self, nargs: str | None = None) -> None:
        help = tr("a path, - for standard input, or the name of a bundled program")
        self.text("program", "PROGRAM", help, nargs=nargs)
        self.model()
        help = tr("its layout (default: told from the text)")
        self.add_argument("--from", dest="layout", choices=LAYOUTS, help=help)

    def model(self) -> None:
        self.text("--model", "NAME", tr("mk61, b3-34 or draft (default: the program's own)"))

    def angle(self) -> None:
        self.add_argument("--angle", choices=ANGLES, help=tr("the angle switch"))

    def seed(self) -> None:
        def seed_or_device(text: str) -> int | str:
            return text if text == DEVICE else at_least(0)(text)

        help = tr("a number for an even random key (default: device, its own)")
        self.add_argument("--seed", type=seed_or_device, metavar="N", help=help)

    def output(self) -> None:
        help = tr("write to this file, in UTF-8")
        self.add_argument("-o", "--output", type=not_empty, metavar="FILE", help=help)

    def json(self) -> None:
        self.flag("--json", tr("print one JSON object"))


def not_empty(text: str) -> str:
    """An empty word is most often a shell variable that was never set."""
    if not text.strip():
        raise argparse.ArgumentTypeError(tr("it is empty"))
    return text


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not re.fullmatch("[0-9]+(_[0-9]+)*", text) or len(text) > 18 or int(text) < least:
            message = tr(
                "{word} is not a whole number from {least} up", word=quoted(text), least=least
            )
            raise argparse.ArgumentTypeError(message)
        return int(text)

    return whole_number


def program_of(options: argparse.Namespace, source: str | None = None) -> Program:
    program = read_program(source or options.program, options.model, options.layout)
    warn(program.warnings)
    return program


def naming_words(options: argparse.Namespace, source: str) -> list[str]:
    """What another command needs to load the program in the same way."""
    given = {"--model": options.model, "--from": options.layout}
    given["--angle"] = getattr(options, "angle", None)
    return [source, *(word for name, value in given.items() if value for word in (name, value))]


def ignored(options: argparse.Namespace, names: str, because_of: str) -> Iterator[str]:
    """A message for each of these arguments that was given."""
    for name in names.split():
        value = getattr(
            options, "layout" if name == "--from" else name.lstrip("-").replace("-", "_").lower()
        )
        if value is not None and value is not False:
            given = name if name.startswith("-") else quoted(value)
            yield tr("{name} is ignored with {other}", name=given, other=because_of)


def warn_ignored(options: argparse.Namespace, names: str, because_of: str) -> None:
    for message in ignored(options, names, because_of):
        caution(message)


def is_same_file(first: str, second: str) -> bool:
    return os.path.exists(first) and os.path.exists(second) and os.path.samefile(first, second)


def deliver(text: str, options: argparse.Namespace) -> None:
    if options.output in (None, "-"):
        say(text)
    else:
        write_file(Path(options.output), text + "\n")


def refuse_together(options: argparse.Namespace, first: str, second: str) -> None:
    if all(getattr(options, name.lstrip("-").replace("-", "_")) for name in (first, second)):
        raise CalcError(tr("give {first} or {second}, not both", first=first, second=second))
