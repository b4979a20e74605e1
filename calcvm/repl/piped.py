"""The front end for a pipe or a dumb terminal: no colour, no editing."""

import getpass
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..errors import CalcError
from ..files import read_input_line, skip_input_line
from ..games.board import Line
from ..output import print_to_stderr, write
from .lines import handle_input
from .session import Session
from .vocabulary import Work


def plain_text(line: Line) -> str:
    """Return a styled line's text, without its styles or trailing spaces."""
    return "".join(text for _, text in line).rstrip()


def write_line(line: Line) -> None:
    """Print a styled line to stdout, as plain text."""
    write(plain_text(line) + "\n")


def write_error(line: Line) -> None:
    """Print a styled line to stderr, as plain text."""
    print_to_stderr([plain_text(line)])


@contextmanager
def interruptible(session: Session) -> Iterator[None]:
    """Make Ctrl-C pause the program between two instructions, and not raise, within the block."""
    previous_handler = signal.signal(signal.SIGINT, lambda *_: session.debugger.interrupt())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)


def read_line(session: Session) -> str:
    """Return the next line of input, hidden as it is typed if it is a secret; or raise EOFError.

    At a terminal, a prompt comes first. Otherwise the line is echoed, unless it is part of a
    listing, so that the output reads as a dialogue.
    """
    if sys.stdin is None:
        raise EOFError
    is_secret = session.wants_secret
    if session.front.is_interactive:
        return getpass.getpass("> ") if is_secret else input(session.prompt_text)
    must_hide_typing = is_secret and sys.stdin.isatty()  # only the output is redirected
    line = getpass.getpass("") if must_hide_typing else read_stdin_line(session)
    if not session.paste:
        session.echo(line)
    return line


def read_stdin_line(session: Session) -> str:
    """Return the next line of stdin that the session must handle. Raise EOFError at the end.

    The lines of a listing go straight into it, which is many times as quick as handling each. Input
    that is too large is reported and skipped.
    """
    while True:
        line = read_line_within_limit(session)
        if not (session.paste and session.paste.continues_with(line)):
            return line
        try:
            session.paste.add_line(line)
        except CalcError as error:
            session.refuse_input(error)


def read_line_within_limit(session: Session) -> str:
    """Return the next line that is not too long, without its ending. Raise EOFError at the end."""
    while True:
        try:
            line = read_input_line()
        except OSError:
            raise EOFError from None
        except CalcError as error:
            session.refuse_input(error)
            skip_input_line()
            continue
        if not line:
            raise EOFError
        return line.rstrip("\r\n")


def read_next_work(session: Session, read: Callable[[], str]) -> Work:
    """Get a line from `read`, and return the work of handling it, not yet started.

    If `read` raises EOFError, the line is `quit`, preceded by `end` if a listing is being pasted.
    If the session is already over, `read` is not called, and the line is empty.
    """
    try:
        text = "" if session.is_over else read()
    except EOFError:
        text = "end\nquit" if session.paste else "quit"
    return handle_input(session, text)


def run_piped(session: Session, first_work: Work) -> None:
    """Do `first_work`, then read and handle lines from stdin until the session is over.

    Ctrl-C during any of the work pauses the program.
    """
    work = first_work
    while not session.is_over:
        with interruptible(session):
            session.run_to_end(work)
        work = read_next_work(session, lambda: read_line(session))
