"""Prints for the commands: results to standard output, all else to standard error."""

import codecs
import errno
import io
import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TextIO

from .errors import CalcError, SourceError, printable
from .files import cannot_write
from .language import tr

if TYPE_CHECKING:
    from tqdm import tqdm

# Stand-ins for streams that are not Unicode. A listing written with them reads back the same.
ASCII_STAND_INS = {
    "→": "->",
    "←": "<-",
    "↔": "<->",
    "↑": "^",
    "↻": "rot",
    "≠": "!=",
    "≥": ">=",
    "²": "^2",
}
ASCII_STAND_INS |= {
    "×": "*",
    "÷": "/",
    "√": "sqrt",
    "π": "pi",
    "⁻": "^-",
    "¹": "1",
    "±": "+-",
    "−": "-",
}
ASCII_STAND_INS |= {
    "∧": "/\\",
    "∨": "\\/",
    "⊕": "(+)",
    "●": "#",
    "○": "o",
    "·": ".",
    "•": "*",
    "Е": "E",  # these three spell ЕГГОГ
    "Г": "r",
    "О": "O",
}
NEEDS_NO_QUOTES_IN_CMD = re.compile(r"[\w.:\\/=-]+")  # such as C:\my.calc or --seed=5
LABEL_WIDTH = 13  # of a report's first column
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
# Seconds between redraws of a progress bar. In a log file, every redraw stays.
TERMINAL_REDRAW_INTERVAL = 0.2
FILE_REDRAW_INTERVAL = 5


class OutputError(Exception):
    """Standard output is full or closed.

    It is not a CalcError, because the prompt would print that and carry on.
    """

    def __init__(self, error: OSError) -> None:
        """Word the error as "cannot write <stdout>", and note whether it is a closed pipe."""
        super().__init__(str(cannot_write("<stdout>", error)))
        # Windows reports a closed pipe as EINVAL.
        self.is_broken_pipe = error.errno in (errno.EPIPE, errno.EINVAL)


def replace_unencodable(error: UnicodeError) -> tuple[str, int]:
    """Return an ASCII stand-in, or "?", for the character that failed, and the index after it.

    This is an error handler for `codecs.register_error`.
    """
    assert isinstance(error, UnicodeEncodeError)
    return ASCII_STAND_INS.get(error.object[error.start], "?"), error.start + 1


def with_stand_ins(text: str) -> str:
    """Return the text as standard output would print it: with stand-ins for what it lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, sys.stdout.errors or "replace").decode(encoding)


def can_encode_russian(stream: TextIO) -> bool:
    """Return whether the stream's encoding has Cyrillic letters. No encoding counts as UTF-8."""
    encoded_letter = "П".encode(stream.encoding or "utf-8", errors="ignore")
    return encoded_letter != b""


def prepare_streams() -> None:
    """Set up standard output and standard error so that printing any character succeeds.

    A terminal keeps its encoding. A file or a pipe gets UTF-8, unless PYTHONIOENCODING names an
    encoding that has Russian. A character that the encoding lacks is printed as an ASCII stand-in.
    """
    codecs.register_error("calcvm", replace_unencodable)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_users_choice = "PYTHONIOENCODING" in os.environ and can_encode_russian(stream)
            if stream.isatty() or is_users_choice:
                stream.reconfigure(errors="calcvm")
            else:
                stream.reconfigure(encoding="utf-8", errors="calcvm")


def redirect_to_null(stream: TextIO) -> None:
    """Point a failed stream at the null device, so that the flush at exit cannot fail."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def write(text: str) -> None:
    """Write `text` to standard output as it is, and flush.

    If that fails, point the stream at the null device and raise OutputError.
    """
    if sys.stdout is None:
        raise OutputError(OSError(errno.EBADF, os.strerror(errno.EBADF)))
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        redirect_to_null(sys.stdout)
        raise OutputError(error) from None


def say(*lines: str) -> None:
    """Print lines to standard output, with control characters escaped."""
    write(printable("\n".join(lines)) + "\n")


def say_json(data: dict[str, object]) -> None:
    """Print `data` to standard output as one line of JSON."""
    write(json.dumps(data) + "\n")


def print_to_stderr(messages: Iterable[object]) -> None:
    """Print each message on a line of standard error, with control characters escaped.

    If that stream is closed or full, the messages are dropped, and so are all later ones.
    """
    if sys.stderr is None:
        return
    try:
        for message in messages:
            print(printable(str(message)), file=sys.stderr, flush=True)
    except OSError:
        redirect_to_null(sys.stderr)


def print_warning(message: str) -> None:
    """Print "calcvm: warning: MESSAGE" to standard error."""
    print_to_stderr([f"calcvm: {tr('warning')}: {message}"])


def print_error(error: Exception) -> None:
    """Print an error to standard error, after "calcvm: " unless it names its own file."""
    print_to_stderr([error if isinstance(error, SourceError) else f"calcvm: {error}"])


def check_legends_can_be_shown() -> None:
    """Raise CalcError if standard output cannot encode the Russian legends of the keys."""
    if sys.stdout and not can_encode_russian(sys.stdout):
        raise CalcError(tr("this terminal cannot show Russian letters"), tr("use -o FILE"))


def command_line(*words: str) -> str:
    """Return a command that runs calcvm with these arguments, quoted for this system's shell."""
    command = [*launch_command(), *words]
    if os.name == "nt":
        return " ".join(map(quote_for_cmd, command))
    return " ".join(map(quote_for_unix_shell, command))


def quote_for_unix_shell(word: str) -> str:
    """Quote `word` if it needs that, and write any line break as $'\\n', to keep to one line."""
    return "$'\\n'".join(map(shlex.quote, word.split("\n")))


def quote_for_cmd(word: str) -> str:
    """Put `word` in double quotes if it needs them, since cmd.exe has no single quotes."""
    return word if NEEDS_NO_QUOTES_IN_CMD.fullmatch(word) else f'"{word}"'


def launch_command() -> list[str]:
    """Return the words that a user would type to start this copy of calcvm.

    They are `calcvm` if its script is on the PATH, or if another program is running this code.
    Otherwise they are the script's path, made relative if it is below the current folder, or
    `python -m calcvm` if there is no script. As the README installs it, it is not on the PATH.
    """
    script = sys.argv[0]
    is_run_as_module = script.endswith(os.path.join("calcvm", "__main__.py"))
    if is_run_as_module:  # look for the script that is installed beside this Python
        script = shutil.which("calcvm", path=os.path.dirname(sys.executable)) or ""
    if not script:
        return [sys.executable, "-m", "calcvm"]
    folder, name = os.path.split(os.path.abspath(script))
    is_another_program = os.path.splitext(name)[0] != "calcvm"  # such as pytest
    is_on_path = folder == os.path.dirname(shutil.which("calcvm") or "")
    if is_another_program or is_on_path:
        return ["calcvm"]
    is_below_current_folder = folder.startswith(os.getcwd() + os.sep)
    return [os.path.relpath(script) if is_below_current_folder else script]


def format_report(rows: Iterable[tuple[str, object]]) -> list[str]:
    """Format (label, text) pairs as the lines of a report in two columns.

    The later lines of a text stay in its column, so that none can pass for a row of its own.
    """
    next_line = "\n" + " " * (LABEL_WIDTH + 1)
    lines = [f"{label:{LABEL_WIDTH}} {text}".rstrip() for label, text in rows]
    return [line.replace("\n", next_line) for line in lines]


def format_duration(seconds: float) -> str:
    """Format a time in the largest unit of which it has two or more, as in "2.5 minutes"."""
    if seconds >= 2 * DAY:
        return tr("{count:.1f} days", count=seconds / DAY)
    if seconds >= 2 * HOUR:
        return tr("{count:.1f} hours", count=seconds / HOUR)
    if seconds >= 2 * MINUTE:
        return tr("{count:.1f} minutes", count=seconds / MINUTE)
    return tr("{count:.1f} seconds", count=seconds)


class SafeStderr(io.StringIO):
    """A stream that writes to standard error and ignores failure, so a bar cannot end the work."""

    def write(self, text: str) -> int:
        """Write `text` to standard error and return its length. A failed stream is silenced."""
        try:
            if sys.stderr:
                print(text, end="", file=sys.stderr, flush=True)
        except OSError:
            redirect_to_null(sys.stderr)
        return len(text)


def progress_bar(total: int, initial: int = 0) -> "tqdm[Any]":
    """Return a progress bar on standard error, which appears only after a second."""
    from tqdm import tqdm

    is_terminal = sys.stderr and sys.stderr.isatty()
    return tqdm(
        total=total,
        initial=initial,
        file=SafeStderr(),
        unit="",
        unit_scale=True,
        ncols=79,
        delay=1,
        mininterval=TERMINAL_REDRAW_INTERVAL if is_terminal else FILE_REDRAW_INTERVAL,
    )
