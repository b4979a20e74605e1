"""Reading and writing users' files, and where calcvm keeps its own."""

import errno
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import PlatformDirs
from platformdirs.unix import Unix

from .decoding import decode, decode_narrow
from .errors import CalcError
from .language import in_russian, phrase, tr

MAX_BYTES = 1_000_000
DRAFT_PREFIX = ".calcvm-"  # of a file that is being written
_PACKAGE = Path(__file__).parent
# Inside the package when installed, beside it in a checkout.
PROGRAMS = (_PACKAGE if (_PACKAGE / "programs").is_dir() else _PACKAGE.parent) / "programs"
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


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PROGRAMS.glob("*.calc"), key=lambda path: path.stem)}


def cause_of(error: Exception) -> str:
    """The system gives its reasons in English."""
    number = getattr(error, "errno", None)
    if not in_russian():
        return str(getattr(error, "strerror", None) or error)
    if number in CAUSES:
        return tr(CAUSES[number])
    return tr("system error {number}", number=number) if number else tr("the name is not allowed")


def cannot_read(path: object, error: Exception) -> CalcError:
    return CalcError(tr("cannot read {path}: {cause}", path=path, cause=cause_of(error)))


def cannot_write(path: object, error: Exception) -> CalcError:
    return CalcError(tr("cannot write {path}: {cause}", path=path, cause=cause_of(error)))


def read_file(path: str | Path) -> str:
    """The text of a file, or of standard input for "-"."""
    name = "<stdin>" if path == "-" else str(path)
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
        elif os.path.isdir(path):
            raise CalcError(tr("{path} is a folder, not a file", path=path))
        else:
            with open(path, "rb") as file:
                data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise cannot_read(name, error) from None
    check_size(data, name)
    return decode(data, name)


def next_input_line() -> str:
    """From standard input, decoded as a file is."""
    if not hasattr(sys.stdin, "buffer"):
        return sys.stdin.readline(MAX_BYTES)
    return decode_narrow(sys.stdin.buffer.readline(MAX_BYTES))


def check_size(content: str | bytes, name: str) -> None:
    if len(content) > MAX_BYTES:
        raise CalcError(tr("{name} is too large: the limit is 1 MB", name=name))


@contextmanager
def changing(path: Path, is_ours: Callable[[Path], bool] | None = None) -> Iterator[Path]:
    """Every write goes through here. It gives the real path of a file that we may change.

    That is a missing file, or an ordinary and writable one; with `is_ours`, also empty or ours.
    """
    try:
        real = Path(os.path.realpath(path))
        with suppress(FileNotFoundError):
            status = real.stat()
            if not stat.S_ISREG(status.st_mode):
                raise CalcError(tr("cannot write {path}: it is not an ordinary file", path=path))
            if not status.st_mode & stat.S_IWUSR or not os.access(real, os.W_OK):
                raise CalcError(tr("cannot write {path}: it is read-only", path=path))
            if status.st_size and is_ours and not is_ours(real):
                message = tr("{path} exists and holds something else", path=path)
                raise CalcError(message, tr("choose another name"))
        yield real
    except (OSError, ValueError) as error:
        raise cannot_write(path, error) from None


def write_file(path: Path, text: str, is_ours: Callable[[Path], bool] | None = None) -> None:
    """Either the old file stays or the new one is whole."""
    with changing(path, is_ours) as real:
        # Not tempfile: on Windows it retries almost for ever in a folder that it may not write.
        draft = real.with_name(DRAFT_PREFIX + os.urandom(6).hex())
        try:
            with open(draft, "x", encoding="utf-8", errors="backslashreplace") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                draft.chmod(stat.S_IMODE(real.stat().st_mode))
            os.replace(draft, real)
        finally:
            with suppress(OSError):
                draft.unlink()


def append_line(path: Path, line: str) -> None:
    """In one write, so that two copies of calcvm can share the file."""
    with changing(path) as real, open(real, "a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        start = "" if file.read(1) in (b"", b"\n") else "\n"  # the last line may be cut short
        file.write(f"{start}{line}\n".encode(errors="backslashreplace"))


def remove_file(path: Path, is_ours: Callable[[Path], bool] | None = None) -> None:
    with changing(path, is_ours) as real:
        real.unlink(missing_ok=True)


def state_folder(*parts: str) -> Path:
    """For the history, games and progress. It has the same place on every system."""
    return existing(Unix("calcvm").user_state_path.joinpath(*parts))


def cache_folder() -> Path:
    system = Unix if os.environ.get("XDG_CACHE_HOME") else PlatformDirs
    return existing(system("calcvm", appauthor=False, opinion=False).user_cache_path / "compiled")


def existing(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise cannot_write(folder, error) from None
    return folder
