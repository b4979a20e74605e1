"""`calcvm test --watch`: runs a job again whenever a file that it read has changed.

It polls. A library that watches whole folders would rerun for a log that is being written there,
miss the target of a link and a folder that is made anew, and fail on a system's limit of watches.
"""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, NoReturn

from ..files import observing_reads

POLL_SECONDS = 0.3


class FileStamp(NamedTuple):
    """What changes when a file is saved or replaced, or a link to it is pointed elsewhere."""

    identity: int
    size: int
    modified: int
    status_changed: int  # ctime, which no tool can put back as it can `modified`
    mode: int


def stamp_of(path: str) -> FileStamp | None:
    """Return the stamp of the file that a path leads to, or None if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    if os.path.isdir(path):  # its size and time change with every file in it
        return FileStamp(status.st_ino, size=0, modified=0, status_changed=0, mode=status.st_mode)
    return FileStamp(
        status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_mode
    )


def run_on_every_change(job: Callable[[], None], list_inputs: Callable[[], list[str]]) -> NoReturn:
    """Run the job, and again whenever its list of inputs or a file that it read has changed.

    Each file is stamped before it is read, so that a change during a run is not missed.
    """
    while True:
        inputs = list_inputs()
        stamps = run_and_stamp(job, inputs)
        while list_inputs() == inputs and all(stamp_of(path) == stamps[path] for path in stamps):
            time.sleep(POLL_SECONDS)


def run_and_stamp(job: Callable[[], None], inputs: list[str]) -> dict[str, FileStamp | None]:
    """Run the job, and return the stamps of its inputs and of every file that it tried to read."""
    stamps = {path: stamp_of(path) for path in inputs}
    with observing_reads(lambda path: stamps.setdefault(path, stamp_of(path))):
        job()
    return stamps


def is_own_output(path: str) -> bool:
    """Return whether standard output or standard error is redirected to this file."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):  # a stream may be closed, or no file
            if os.path.samestat(os.fstat(stream.fileno()), os.stat(path)):
                return True
    return False
