"""Reads and writes users' files safely, and within limits of size."""

import errno
import os
import stat
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO

from .decoding import decode, decode_narrow
from .errors import CalcError
from .language import in_russian, phrase, tr

MEGABYTE = 1_000_000
MAX_BYTES = MEGABYTE  # of any input but a saved session
MAX_SESSION_BYTES = 32 * MEGABYTE  # it may hold three programs, and JSON may lengthen their text
SESSION_FORMAT = "calcvm session"  # these words stand in the first SESSION_HEAD_BYTES of one
SESSION_HEAD_BYTES = 40
TEMPORARY_PREFIX = ".calcvm-"  # starts the name of the temporary file that `write_file` uses
_PACKAGE = Path(__file__).parent
# Inside the package when installed, beside it in a checkout.
PROGRAMS = (_PACKAGE if (_PACKAGE / "programs").is_dir() else _PACKAGE.parent) / "programs"
# The system words its errors in English, so the common ones have phrases that we can translate.
CAUSES = {
    errno.ENOENT: phrase("no such file or folder"),
    errno.EACCES: phrase("permission is denied"),
    errno.EPERM: phrase("permission is denied"),
    errno.EEXIST: phrase("a file is in the way"),
    errno.ENOTDIR: phrase("a file is in the way"),
    errno.ENOSPC: phrase("the disk is full"),
    errno.EROFS: phrase("the disk is read-only"),
    errno.ENAMETOOLONG: phrase("the name is not allowed"),
    errno.EINVAL: phrase("the name is not allowed"),
}
_read_observers: list[Callable[[str], object]] = []


def bundled_programs() -> dict[str, Path]:
    """Return the paths of the programs that come with calcvm, by name, in alphabetical order."""
    paths = sorted(PROGRAMS.glob("*.calc"), key=lambda path: path.stem)
    return {path.stem: path for path in paths}


def cause_of(error: Exception) -> str:
    """Return why a file operation failed: the system's own words in English, or ours in Russian."""
    if not in_russian():
        return str(getattr(error, "strerror", None) or error)
    number = getattr(error, "errno", None)
    if number in CAUSES:
        return tr(CAUSES[number])
    if number:
        return tr("system error {number}", number=number)
    return tr("the name is not allowed")  # a ValueError, as for a NUL in the path


def cannot_read(path: object, error: Exception) -> CalcError:
    """Return the CalcError to raise when reading `path` failed with `error`."""
    return CalcError(tr("cannot read {path}: {cause}", path=path, cause=cause_of(error)))


def cannot_write(path: object, error: Exception) -> CalcError:
    """Return the CalcError to raise when writing `path` failed with `error`."""
    return CalcError(tr("cannot write {path}: {cause}", path=path, cause=cause_of(error)))


@contextmanager
def observing_reads(observer: Callable[[str], object]) -> Iterator[None]:
    """Give `observer` the path of each file that `read_file` is about to read in the block."""
    _read_observers.append(observer)
    try:
        yield
    finally:
        _read_observers.remove(observer)


def read_file(path: str | Path) -> str:
    """Return the text of a file, or of standard input for "-", detecting its encoding.

    Any failure is a CalcError, and so is a file that is over its limit of size.
    """
    name = "<stdin>" if path == "-" else str(path)
    for observer in _read_observers:
        observer(name)
    try:
        if path == "-":
            data = read_up_to_limit(sys.stdin.buffer, name) if sys.stdin else b""
        elif os.path.isdir(path):
            raise CalcError(tr("{path} is a folder, not a file", path=path))
        else:
            with open(path, "rb") as file:
                data = read_up_to_limit(file, name)
    except (OSError, ValueError) as error:
        raise cannot_read(name, error) from None
    return decode(data, name)


def read_up_to_limit(file: BinaryIO, name: str) -> bytes:
    """Return the file's bytes, or raise CalcError as they pass the limit for their kind of file."""
    data = file.read(MAX_BYTES + 1)  # the extra byte shows that the file is too large
    head = data[:SESSION_HEAD_BYTES].removeprefix(BOM_UTF8)
    is_session = head.startswith(b"{") and SESSION_FORMAT.encode() in head
    if len(data) > MAX_BYTES and is_session:
        data += file.read(MAX_SESSION_BYTES - MAX_BYTES)
    check_size(data, name, MAX_SESSION_BYTES if is_session else MAX_BYTES)
    return data


def read_input_line() -> str:
    """Read and decode one line of standard input, with its line end. Return "" at the end.

    Raise CalcError as the line passes MAX_BYTES. The caller must then call `skip_input_line`.
    """
    line = raw_input_stream().readline(MAX_BYTES + 1)
    if len(line) > MAX_BYTES and not has_line_end(line):
        raise too_large(tr("the line"))
    return line if isinstance(line, str) else decode_narrow(line)


def skip_input_line() -> None:
    """Read standard input up to the end of the current line, and keep none of it."""
    while (piece := raw_input_stream().readline(MAX_BYTES)) and not has_line_end(piece):
        pass


def raw_input_stream() -> IO[Any]:
    """Return standard input as bytes, or as text if a host program has replaced it with that."""
    return getattr(sys.stdin, "buffer", sys.stdin)


def has_line_end(line: str | bytes) -> bool:
    return line[-1:] in ("\n", b"\n")


def check_size(content: str | bytes, name: str, limit: int = MAX_BYTES) -> None:
    """Raise CalcError if `content` is longer than the limit."""
    if len(content) > limit:
        raise too_large(name, limit)


def too_large(name: str, limit: int = MAX_BYTES) -> CalcError:
    """Return the error that refuses an input which has passed its limit, in bytes."""
    return CalcError(
        tr("{name} is too large: the limit is {size} MB", name=name, size=limit // MEGABYTE)
    )


def check_session_size(text: str) -> None:
    """Raise CalcError if a saved session with this text would be too large to open again."""
    check_size(encode_text(text), tr("the session"), MAX_SESSION_BYTES)


@contextmanager
def writable_path(path: Path, is_ours: Callable[[Path], bool] | None = None) -> Iterator[Path]:
    """Check that `path` may be written, and yield it with its links resolved.

    Every write goes through here. A refusal, or a system error in the block, becomes a CalcError.
    A file that exists must be an ordinary, writable one. If it is not empty and the predicate
    `is_ours` is given, that must also recognise it as a file of the kind being written.
    """
    try:
        real_path = Path(os.path.realpath(path))
        with suppress(FileNotFoundError):  # a new file needs no check
            check_replaceable(path, real_path, is_ours)
        yield real_path
    except (OSError, ValueError) as error:
        raise cannot_write(path, error) from None


def check_replaceable(path: Path, real_path: Path, is_ours: Callable[[Path], bool] | None) -> None:
    """Raise CalcError unless the existing file at `real_path` may be overwritten.

    It must be an ordinary, writable file. If it is not empty and the predicate `is_ours` is given,
    that must return True for it. A missing file raises FileNotFoundError. `path` is the name as
    the user gave it, for the messages.
    """
    status = real_path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise CalcError(tr("cannot write {path}: it is not an ordinary file", path=path))
    # The mode is checked too, because os.access lets the superuser write anything.
    owner_may_write = bool(status.st_mode & stat.S_IWUSR)
    if not owner_may_write or not os.access(real_path, os.W_OK):
        raise CalcError(tr("cannot write {path}: it is read-only", path=path))
    has_contents = status.st_size > 0
    if has_contents and is_ours is not None and not is_ours(real_path):
        message = tr("{path} exists and holds something else", path=path)
        raise CalcError(message, tr("choose another name"))


def write_file(
    path: Path, content: str | bytes, is_ours: Callable[[Path], bool] | None = None
) -> None:
    """Write bytes, or a text in UTF-8, atomically: the old file stays or the new one is whole.

    An old file's permissions are kept. If the predicate `is_ours` is given, a file that is not
    empty is replaced only if that returns True for it. A refusal or a failure is a CalcError.
    """
    with writable_path(path, is_ours) as real_path:
        # Not tempfile: on Windows it retries almost for ever in a folder that it may not write.
        temporary = real_path.with_name(TEMPORARY_PREFIX + os.urandom(6).hex())
        try:
            with open(temporary, "xb") as file:
                file.write(content if isinstance(content, bytes) else encode_text(content))
                file.flush()
                os.fsync(file.fileno())
            if real_path.exists():
                temporary.chmod(stat.S_IMODE(real_path.stat().st_mode))
            os.replace(temporary, real_path)
        finally:
            with suppress(OSError):
                temporary.unlink()


def encode_text(text: str) -> bytes:
    """Return the bytes of a text file: UTF-8, with this system's line ends."""
    return text.replace("\n", os.linesep).encode(errors="backslashreplace")


def append_line(path: Path, line: str) -> None:
    """Append a line to a file in one write, so that two copies of calcvm can share the file.

    The file is created if it is missing. If its last line has no newline, one is added first.
    """
    with writable_path(path) as real_path, open(real_path, "a+b") as file:
        size = file.tell()
        file.seek(max(size - 1, 0))
        last_byte = file.read(1)  # b"" if the file is empty
        if last_byte not in (b"", b"\n"):  # a crash may have cut the last line short
            line = "\n" + line
        file.write(f"{line}\n".encode(errors="backslashreplace"))


def remove_file(path: Path, is_ours: Callable[[Path], bool] | None = None) -> None:
    """Delete a file if it exists. Raise CalcError if it is read-only or `is_ours` rejects it."""
    with writable_path(path, is_ours) as real_path:
        real_path.unlink(missing_ok=True)
