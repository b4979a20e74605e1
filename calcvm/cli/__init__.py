"""The command line.

dispatch.py picks the command and imports its module, and only that one. Each such module has two
functions: `options` declares its arguments, and `main` runs it and returns the exit status.
options.py, cases.py and gaming.py hold the options that several commands share. colouring.py
serves `syntax`, and watching.py serves `test`.
"""

import sys

# Exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE.
FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(words: list[str] | None = None) -> int:
    """Run calcvm on these arguments, or on the process's own, and return the exit status."""
    try:
        from .dispatch import dispatch  # here, so that Ctrl-C during the imports is caught too

        return dispatch(sys.argv[1:] if words is None else words)
    except KeyboardInterrupt:
        return INTERRUPTED
    except (RuntimeError, ImportError) as error:  # how Python and numpy report Ctrl-C in an import
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            return INTERRUPTED
        raise
