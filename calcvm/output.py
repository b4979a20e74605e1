"""What the commands print: results to standard output, all else to standard error."""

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

# For streams that are not Unicode. The reader knows each of these as the same instruction.
PLAINER = {"→": "->", "←": "<-", "↔": "<->", "↑": "^", "↻": "rot", "≠": "!=", "≥": ">=", "²": "^2"}
PLAINER |= {"×": "*", "÷": "/", "√": "sqrt", "π": "pi", "⁻": "^-", "¹": "1", "±": "+-", "−": "-"}
PLAINER |= {"∧": "/\\", "∨": "\\/", "⊕": "(+)", "●": "#", "○": "o", "·": ".", "•": "*", "Г": "r"}


class OutputError(Exception):
    """Standard output is full or closed. No command can go on, so this is no CalcError."""

    def __init__(self, error: OSError) -> None:
        super().__init__(str(cannot_write("<stdout>", error)))
        self.reader_left = error.errno in (errno.EPIPE, errno.EINVAL)  # the second is Windows's


def plainer(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return PLAINER.get(error.object[error.start], "?"), error.start + 1


def has_russian(stream: TextIO) -> bool:
    return "П".encode(stream.encoding or "utf-8", "ignore") != b""


def prepare_streams() -> None:
    """A file or a pipe gets UTF-8, unless the user has chosen an encoding that has Russian."""
    codecs.register_error("calcvm", plainer)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            chosen = "PYTHONIOENCODING" in os.environ and has_russian(stream)
            keep = stream.isatty() or chosen
            stream.reconfigure(encoding=None if keep else "utf-8", errors="calcvm")


def abandon(stream: TextIO) -> None:
    """Or Python would try to flush it again on the way out."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def write(text: str) -> None:
    if sys.stdout is None:
        raise OutputError(OSError(errno.EBADF, os.strerror(errno.EBADF)))
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        abandon(sys.stdout)
        raise OutputError(error) from None


def say(*lines: str) -> None:
    write(printable("\n".join(lines)) + "\n")


def say_json(data: dict[str, object]) -> None:
    write(json.dumps(data) + "\n")


def warn(messages: Iterable[object]) -> None:
    if sys.stderr is None:
        return
    try:
        for message in messages:
            print(printable(str(message)), file=sys.stderr, flush=True)
    except OSError:
        abandon(sys.stderr)


def caution(message: str) -> None:
    warn([f"calcvm: {tr('warning')}: {message}"])


def complain(error: Exception) -> None:
    warn([error if isinstance(error, SourceError) else f"calcvm: {error}"])


def check_legends_can_be_shown() -> None:
    if sys.stdout and not has_russian(sys.stdout):
        raise CalcError(tr("this terminal cannot show Russian letters"), tr("use -o FILE"))


def command_line(*words: str) -> str:
    """Quoted for this system's shell: cmd.exe has no single quotes."""
    whole = [*own_command(), *words]
    if os.name != "nt":
        return shlex.join(whole)
    return " ".join(word if re.fullmatch(r"[\w.:\\/=-]+", word) else f'"{word}"' for word in whole)


def own_command() -> list[str]:
    """As the README installs it, calcvm is not on the PATH."""
    started = sys.argv[0]
    if started.endswith(os.path.join("calcvm", "__main__.py")):
        started = shutil.which("calcvm", path=os.path.dirname(sys.executable)) or ""
    if not started:
        return [sys.executable, "-m", "calcvm"]
    folder, name = os.path.split(os.path.abspath(started))
    on_path = os.path.dirname(shutil.which("calcvm") or "")
    if os.path.splitext(name)[0] != "calcvm" or on_path == folder:
        return ["calcvm"]
    return [os.path.relpath(started) if folder.startswith(os.getcwd() + os.sep) else started]


def labelled(rows: Iterable[tuple[str, object]]) -> list[str]:
    """A report in two columns."""
    return [f"{label:13} {text}".rstrip() for label, text in rows]


def duration(seconds: float) -> str:
    if seconds >= 2 * 86_400:
        return tr("{count:.1f} days", count=seconds / 86_400)
    if seconds >= 2 * 3_600:
        return tr("{count:.1f} hours", count=seconds / 3_600)
    if seconds >= 2 * 60:
        return tr("{count:.1f} minutes", count=seconds / 60)
    return tr("{count:.1f} seconds", count=seconds)


class Forgiving(io.StringIO):
    """Standard error for a progress bar, which must not end the work if it cannot be drawn."""

    def write(self, text: str) -> int:
        try:
            if sys.stderr:
                print(text, end="", file=sys.stderr, flush=True)
        except OSError:
            abandon(sys.stderr)
        return len(text)


def progress_bar(total: int, initial: int = 0) -> "tqdm[Any]":
    """It appears after a second. Into a file it is drawn less often."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr and sys.stderr.isatty() else 5
    options: dict[str, Any] = {"unit_scale": True, "delay": 1, "mininterval": interval, "ncols": 79}
    return tqdm(total=total, initial=initial, unit="", file=Forgiving(), **options)
