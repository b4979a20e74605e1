"""Reading and writing users' files, and finding the bundled programs."""

import codecs
import os
import sys
import tempfile
from pathlib import Path

from .errors import CalcError

MAX_BYTES = 1_000_000

_PACKAGE = Path(__file__).parent
# Inside the package when installed, beside it in a checkout.
PROGRAMS = (_PACKAGE if (_PACKAGE / "programs").is_dir() else _PACKAGE.parent) / "programs"


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(PROGRAMS.glob("*.calc"))}


def read_file(path: str | Path) -> str:
    """The text of a file, or of standard input for "-"."""
    try:
        if path == "-":
            return decode(sys.stdin.buffer.read(MAX_BYTES + 1), "<stdin>")
        if os.path.isdir(path):
            raise CalcError(f"{path} is a folder, not a file")
        with open(path, "rb") as file:
            return decode(file.read(MAX_BYTES + 1), str(path))
    except (OSError, ValueError) as error:
        raise CalcError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None


def check_size(content: str | bytes, name: str) -> None:
    if len(content) > MAX_BYTES:
        raise CalcError(f"{name} is too large: the limit is 1 MB")


def decode(data: bytes, name: str) -> str:
    check_size(data, name)
    if data.startswith(b"\xac\xed\x00\x05"):
        raise CalcError(f"{name} is a saved state of the Android emulator; export it as text")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif 0 in data:  # UTF-16 without a mark: digits and spaces have a zero high byte
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    else:
        encodings = ["utf-8-sig", "cp1251"]
    for encoding in encodings:
        try:
            text = data.decode(encoding).rstrip("\x1a")  # DOS marks the end of a file so
        except UnicodeError:
            continue
        controls = sum(char < " " and char not in "\t\n\v\f\r\x1b" for char in text)
        plain = sum(char < "\u0500" for char in text)
        if not controls and plain * 2 >= len(text):
            return text
        break
    raise CalcError(f"{name} is a binary file, not text in UTF-8, UTF-16 or Windows-1251")


def write_atomically(path: Path, text: str) -> None:
    """Either the old file stays or the new one is whole."""
    try:
        path = path.resolve()
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".calcvm-") as folder:
            with open(Path(folder, "new"), "w", encoding="utf-8", errors="replace") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            os.replace(file.name, path)
    except (OSError, ValueError) as error:
        raise CalcError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None


def state_folder() -> Path:
    """Where the REPL's history and the verifier's progress are kept."""
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "calcvm"
