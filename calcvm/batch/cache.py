"""The cache of compiled code on disk.

numba's own cache does not notice a change in a function that is called, nor a damaged file. Each
*entry* is therefore a folder named by a hash of all that went into the code. numba writes its files
there, and a *seal* file then records their hash. An entry whose seal does not match is never used.

An entry is for one `memory` and one model number. Empty memory stands for the interpreter.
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
from ..files import write_file
from ..folders import cache_folder

MAX_ENTRIES = 12  # of about a megabyte each
ENTRY_NAME_LENGTH = 32  # hexadecimal digits
SEAL_FILE = "seal"
STUB_FILE = "kernel.py"  # an empty source file, since numba files its code under one
NUMBA_FILES = "*.nb[ic]"  # its index and its code


@cache
def toolchain_fingerprint() -> bytes:
    """Return all that compiled code depends on besides its program, joined into one string.

    That is the source of machine/ and batch/, the platform, and the versions of Python and of the
    compiler. Code that numba compiles must lie directly in one of those two folders.
    """
    batch_folder = Path(__file__).parent
    source_paths = sorted([*batch_folder.parent.glob("machine/*.py"), *batch_folder.glob("*.py")])
    sources = [path.read_bytes() for path in source_paths]
    tools = [sys.version, platform.platform(), *map(version, ("numba", "llvmlite", "numpy"))]
    return b"\0".join(sources + [tool.encode() for tool in tools])


def entry_path(memory: bytes, model: int) -> Path:
    """Return the cache's folder for the code of this memory and model. It may not exist yet."""
    digest = hashlib.sha256(b"\0".join([toolchain_fingerprint(), bytes([model]), memory]))
    return cache_folder("compiled") / digest.hexdigest()[:ENTRY_NAME_LENGTH]


def contents_hash(entry: Path) -> str:
    """Return the SHA-256 of the files that numba wrote in an entry, or "empty" if it has none."""
    paths = sorted(entry.rglob(NUMBA_FILES))
    if not paths:
        return "empty"
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def is_sealed(entry: Path) -> bool:
    """Return whether a cache entry is intact.

    Its seal file must hold the hash of its compiled files, and its empty source file must exist.
    """
    try:
        seal_matches = (entry / SEAL_FILE).read_bytes() == contents_hash(entry).encode()
        return seal_matches and (entry / STUB_FILE).is_file()
    except OSError:
        return False


def has_entry(memory: bytes, model: int) -> bool:
    """Return whether the cache holds intact code for this memory and model."""
    try:
        return is_sealed(entry_path(memory, model))
    except CalcError:  # there is no cache folder
        return False


def open_entry(memory: bytes, model: int) -> Path | None:
    """Return the folder for this code, and mark it as just used; or None if it cannot be made.

    The folder holds either the right code or none: a missing or damaged entry is made anew.
    """
    try:
        entry = entry_path(memory, model)
        if not is_sealed(entry):
            create_empty_entry(entry)
    except (CalcError, OSError):
        return None
    with suppress(OSError):
        os.utime(entry)
    return entry


def create_empty_entry(entry: Path) -> None:
    """Replace whatever is at this path by a folder with only the empty source file STUB_FILE."""
    if entry.is_dir():
        shutil.rmtree(entry)
    entry.unlink(missing_ok=True)
    entry.mkdir()
    (entry / STUB_FILE).touch()


def seal_and_prune(entry: Path) -> None:
    """Record the hash of an entry's files in its seal file, and delete the oldest entries.

    The MAX_ENTRIES most recently used ones stay. A failure is ignored, since it costs only the
    time to compile again.
    """
    with suppress(CalcError, OSError):
        if not is_sealed(entry):
            write_file(entry / SEAL_FILE, contents_hash(entry))
        entries = entry.parent.glob("[0-9a-f]" * ENTRY_NAME_LENGTH)
        newest_first = sorted(entries, key=os.path.getmtime, reverse=True)
        for old_entry in newest_first[MAX_ENTRIES:]:
            shutil.rmtree(old_entry, ignore_errors=True)
