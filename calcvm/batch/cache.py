"""Where compiled code is kept.

numba's own cache does not notice a change in a function that is called, nor a damaged file. So
each entry has a folder named by a hash of all that went into it, and a seal over what came out.
"""

import hashlib
import os
import platform
import shutil
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ..errors import CalcError
from ..files import cache_folder, write_file

MOST_ENTRIES = 12  # of about a megabyte each
SEAL, STUB = "seal", "kernel.py"
_HERE = Path(__file__).parent


@cache
def toolchain() -> bytes:
    sources = sorted([*_HERE.parent.glob("machine/*.py"), *_HERE.glob("*.py")])
    tools = [sys.version, platform.platform(), *map(version, ("numba", "llvmlite", "numpy"))]
    return b"\0".join([*(path.read_bytes() for path in sources), *map(str.encode, tools)])


def entry_for(code: bytes, model: int) -> Path:
    key = hashlib.sha256(b"\0".join([toolchain(), bytes([model]), code]))
    return cache_folder() / key.hexdigest()[:32]


def digest(entry: Path) -> str:
    files = sorted(entry.rglob("*.nb[ic]"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest() if files else "empty"


def is_sealed(entry: Path) -> bool:
    try:
        return (entry / SEAL).read_bytes() == digest(entry).encode() and (entry / STUB).is_file()
    except OSError:
        return False


def holds(code: bytes, model: int) -> bool:
    try:
        return is_sealed(entry_for(code, model))
    except CalcError:
        return False


def open_entry(code: bytes, model: int) -> Path | None:
    """A folder that holds the right code or nothing. None if there can be none."""
    try:
        entry = entry_for(code, model)
        if not is_sealed(entry):
            if entry.is_dir():
                shutil.rmtree(entry)
            entry.unlink(missing_ok=True)
            entry.mkdir()
            (entry / STUB).touch()  # numba files its code under a source file
    except (CalcError, OSError):
        return None
    with suppress(OSError):
        os.utime(entry)
    return entry


def seal(entry: Path) -> None:
    """Also drops the entries that have gone unused the longest."""
    with suppress(CalcError, OSError):
        if not is_sealed(entry):
            write_file(entry / SEAL, digest(entry))
        entries = sorted(entry.parent.glob("[0-9a-f]" * 32), key=os.path.getmtime, reverse=True)
        for old in entries[MOST_ENTRIES:]:
            shutil.rmtree(old, ignore_errors=True)
