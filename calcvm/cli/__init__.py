"""The command line. Each command has a module here, with its `options` and its `main`."""

import sys

FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


def main(words: list[str] | None = None) -> int:
    try:
        from .dispatch import dispatch  # here, so that Ctrl-C during the imports is caught too

        return dispatch(sys.argv[1:] if words is None else words)
    except KeyboardInterrupt:
        return INTERRUPTED
    except (RuntimeError, ImportError) as error:  # Python and numpy wrap it so, in mid-import
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            return INTERRUPTED
        raise
