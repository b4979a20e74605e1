"""The front end for a pipe or a dumb terminal: no colour, no editing."""

import getpass
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..files import next_input_line
from ..games.board import Line
from ..output import warn, write
from .session import Session
from .vocabulary import Work


def plain_text(line: Line) -> str:
    return "".join(text for _, text in line).rstrip()


def write_line(line: Line) -> None:
    write(plain_text(line) + "\n")


def write_error(line: Line) -> None:
    warn([plain_text(line)])


@contextmanager
def interruptible(session: Session) -> Iterator[None]:
    """Ctrl-C only raises a flag, which is read between two instructions."""
    previous = signal.signal(signal.SIGINT, lambda *_: session.debugger.interrupt())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def read_line(session: Session) -> str:
    """A line from a pipe is echoed, so that the output reads as a dialogue."""
    unseen = session.wants_unseen
    if sys.stdin is None:
        raise EOFError
    if session.front.is_watched:
        return getpass.getpass("> ") if unseen else input(". " if session.paste else "> ")
    line = getpass.getpass("") if unseen and sys.stdin.isatty() else next_line()
    if not session.paste:
        session.echo(line)
    return line


def next_line() -> str:
    try:
        line = next_input_line()
    except OSError:
        line = ""
    if not line:
        raise EOFError
    return line.rstrip("\r\n")


def next_work(session: Session, read: Callable[[], str]) -> Work:
    """The end of the input ends a listing, and then the session."""
    try:
        text = "" if session.over else read()
    except EOFError:
        text = "end\nquit" if session.paste else "quit"
    return session.attempt(session.interpret(text))


def read_lines(session: Session, work: Work) -> None:
    while not session.over:
        with interruptible(session):
            session.finish(work)
        work = next_work(session, lambda: read_line(session))
