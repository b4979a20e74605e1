"""The command line.

dispatch.py picks the command and imports its module, and only that one. Each such module has two
functions: `options` declares its arguments, and `main` runs it and returns the exit status.
options.py, cases.py and gaming.py hold the options that several commands share. colouring.py
serves `syntax`, and watching.py serves `test`.
"""

import atexit
import gc
import os
import sys

# Exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE.
FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141

# New objects between two collections. Python's own figure collects dozens of times during imports.
GC_THRESHOLD = 100_000


def tune_process() -> None:
    """Spare the processor: collect garbage seldom and not at exit, and start no idle threads."""
    # numpy starts a spinning thread on each core, for linear algebra that calcvm does not use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)


def main(words: list[str] | None = None) -> int:
    """Run calcvm on these arguments, or on the process's own, and return the exit status."""
    if words is None:  # the process is ours
        tune_process()
    try:
        from .dispatch import dispatch  # here, so that Ctrl-C during the imports is caught too

        return dispatch(sys.argv[1:] if words is None else words)
    except KeyboardInterrupt:
        return INTERRUPTED
    except (RuntimeError, ImportError) as error:  # how Python and numpy report Ctrl-C in an import
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            return INTERRUPTED
        raise
