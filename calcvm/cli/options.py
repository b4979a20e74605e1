"""The argument parser, and the options that several commands share."""

import argparse
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from ..asm.program import ANGLES, DEVICE_SEED_NAME, Program
from ..errors import CalcError, printable, quoted
from ..files import write_file
from ..formats import LAYOUTS
from ..language import catalogue, current_language, one_line, phrase, tr
from ..output import print_to_stderr, print_warning, say, write
from . import BAD_INPUT

WHOLE_NUMBER = re.compile("[0-9]+(_[0-9]+)*")  # such as 500 or 10_000
MAX_NUMBER_LENGTH = 18  # characters, so that the number fits in 64 bits
# The metavars that are translated in help.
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

# argparse passes its own messages through its `_`, so they can be translated from ru.po. The
# Russian for "usage: " must also have seven characters, because Python 3.11 cuts that many off.
vars(argparse)["_"] = lambda text: catalogue(current_language()).gettext(text)


class StoreAndWarnOfRepeats(argparse.Action):
    """Stores an option's value, and warns if the option was already given with another value."""

    def __call__(
        self, parser: Any, options: argparse.Namespace, value: Any, name: Any = None
    ) -> None:
        """Store the value, and warn if it differs from the first one given for this option.

        `name` is the option as it was typed, or None for a positional argument.
        """
        first_value = parser.first_values.setdefault(self.dest, value)
        if name and first_value != value:
            print_warning(tr("{name} is given twice; the last one counts", name=name))
        setattr(options, self.dest, value)


class Parser(argparse.ArgumentParser):
    """An argument parser that speaks the user's language, with methods that add common options."""

    def __init__(self, **options: Any) -> None:
        """Make a parser that uses no colour, and that warns of an option given with two values."""
        super().__init__(**options)
        self.color = False  # Python 3.14 colours the usage, and we would print that escaped
        self.suggest_on_error = False  # Python 3.15's suggestions have no Russian
        self.first_values: dict[str, object] = {}  # of each option, to notice a repeat
        self.register("action", None, StoreAndWarnOfRepeats)  # None stands for the default action

    def add_argument(self, *names: str, **options: Any) -> argparse.Action:
        """Add an argument as argparse does, translating its metavar if that is a known phrase."""
        if options.get("metavar") in PLACEHOLDERS:
            options["metavar"] = tr(options["metavar"])
        return super().add_argument(*names, **options)

    def parse_words(self, words: list[str]) -> argparse.Namespace:
        """Parse a command's words, with the options and the other arguments in any order."""
        for word in words:
            option, _, value = word.partition("=")
            # Python 3.11 drops this value, and later ones keep it. No option has a use for it.
            if option.startswith("-") and value == "--":
                self.error(tr("{name} cannot be --", name=option))
        return self.parse_intermixed_args(words)

    def error(self, message: str) -> NoReturn:
        """Print the usage and the message to standard error, and exit with BAD_INPUT."""
        complaint = f"{self.prog}: {tr('error')}: {printable(one_line(message))}"
        print_to_stderr([self.format_usage().rstrip(), complaint])
        raise SystemExit(BAD_INPUT)

    def _print_message(self, message: str, file: Any = None) -> None:
        """Print help to standard output with our `write`, since argparse ignores a full disk."""
        write(message)

    def add_flag(self, name: str, help: str) -> None:
        """Add an option that takes no value."""
        self.add_argument(name, action="store_true", help=help)

    def add_text(self, name: str, metavar: str, help: str, **more: Any) -> None:
        """Add an argument whose value is text that must not be empty."""
        self.add_argument(name, type=not_empty, metavar=metavar, help=help, **more)

    def add_number(self, name: str, help: str, default: int | None = None, least: int = 1) -> None:
        """Add an option whose value is a whole number, `least` or more. Help shows any default."""
        if default is not None:
            help += " " + tr("(default: {value})", value=default)
        self.add_argument(name, type=at_least(least), default=default, metavar="N", help=help)

    def add_program(self, nargs: str | None = None) -> None:
        """Add the PROGRAM argument, and the --model and --from options that say how to read it."""
        help = tr("a path, - for standard input, or the name of a bundled program")
        self.add_text("program", "PROGRAM", help, nargs=nargs)
        self.add_model()
        help = tr("its layout (default: told from the text)")
        self.add_argument("--from", dest="layout", choices=LAYOUTS, help=help)

    def add_model(self) -> None:
        """Add the --model option."""
        self.add_text("--model", "NAME", tr("mk61, b3-34 or draft (default: the program's own)"))

    def add_angle(self) -> None:
        """Add the --angle option."""
        self.add_argument("--angle", choices=ANGLES, help=tr("the angle switch"))

    def add_seed(self) -> None:
        """Add the --seed option of the random key: a whole number, or "device"."""
        help = tr("a number for an even random key (default: device, its own)")
        self.add_argument("--seed", type=seed_or_device, metavar="N", help=help)

    def add_output(self) -> None:
        """Add the -o option, which names a file to write."""
        help = tr("write to this file, in UTF-8")
        self.add_argument("-o", "--output", type=not_empty, metavar="FILE", help=help)

    def add_json(self) -> None:
        """Add the --json flag."""
        self.add_flag("--json", tr("print one JSON object"))


def seed_or_device(text: str) -> int | str:
    """Parse the value of --seed, which is a whole number or the word "device"."""
    return text if text == DEVICE_SEED_NAME else at_least(0)(text)


def not_empty(text: str) -> str:
    """Return an argument unchanged, or raise ArgumentTypeError if it is blank.

    A blank argument is most often a shell variable that was never set.
    """
    if not text.strip():
        raise argparse.ArgumentTypeError(tr("it is empty"))
    return text


def at_least(least: int) -> Callable[[str], int]:
    """Return an argparse type that reads a whole number and refuses one below `least`."""

    def whole_number(text: str) -> int:
        """Return `text` as an int. Raise ArgumentTypeError if it is none, or is out of range."""
        is_number = WHOLE_NUMBER.fullmatch(text) and len(text) <= MAX_NUMBER_LENGTH
        if not is_number or int(text) < least:
            message = tr(
                "{word} is not a whole number from {least} up", word=quoted(text), least=least
            )
            raise argparse.ArgumentTypeError(message)
        return int(text)

    return whole_number


def read_program_argument(options: argparse.Namespace, source: str | None = None) -> Program:
    """Read the PROGRAM argument, or `source` if it is given, and print its warnings."""
    from ..formats.reader import read_program  # --version does without the parser

    program = read_program(source or options.program, options.model, options.layout)
    print_to_stderr(program.warnings)
    return program


def loading_arguments(options: argparse.Namespace, source: str) -> list[str]:
    """Return `source` and any --model, --from and --angle given, to pass on to another command."""
    loading_options = {
        "--model": options.model,
        "--from": options.layout,
        "--angle": getattr(options, "angle", None),  # not every command has it
    }
    words = [source]
    for name, value in loading_options.items():
        if value:
            words += [name, value]
    return words


def option_value(options: argparse.Namespace, name: str) -> Any:
    """Return the value of the argument that the usage calls `name`: "--max-steps" or "PROGRAM"."""
    if name == "--from":  # a keyword of Python, so it is stored under another name
        return options.layout
    return getattr(options, name.lstrip("-").replace("-", "_").lower())


def ignored_option_messages(
    options: argparse.Namespace, names: str, because_of: str
) -> Iterator[str]:
    """Yield "X is ignored with BECAUSE_OF" for each of the arguments `names` that the user gave.

    `names` are separated by spaces, as in "PROGRAM --model". X is an option's name, or a
    positional argument's value.
    """
    for name in names.split():
        value = option_value(options, name)
        is_given = value is not None and value is not False  # False is a flag that is absent
        if is_given:
            label = name if name.startswith("-") else quoted(value)
            yield tr("{name} is ignored with {other}", name=label, other=because_of)


def warn_ignored(options: argparse.Namespace, names: str, because_of: str) -> None:
    """Print the warning "X is ignored with BECAUSE_OF" for each of `names` that the user gave.

    `names` are arguments separated by spaces, as in "PROGRAM --model".
    """
    for message in ignored_option_messages(options, names, because_of):
        print_warning(message)


def is_same_file(first: str, second: str) -> bool:
    """Return whether both paths exist and lead to one file."""
    return os.path.exists(first) and os.path.exists(second) and os.path.samefile(first, second)


def is_output_printed(options: argparse.Namespace) -> bool:
    """Return whether the result goes to standard output, as it does with no -o and with `-o -`."""
    return options.output in (None, "-")


def write_output(text: str, options: argparse.Namespace) -> None:
    """Write `text` and a newline to the file that -o names. With no -o, or `-o -`, print it."""
    if is_output_printed(options):
        say(text)
    else:
        write_file(Path(options.output), text + "\n")


def refuse_together(options: argparse.Namespace, first: str, second: str) -> None:
    """Raise CalcError if the options `first` and `second`, such as "--resume", are both given."""
    if option_value(options, first) and option_value(options, second):
        raise CalcError(tr("give {first} or {second}, not both", first=first, second=second))
