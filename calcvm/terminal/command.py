"""`calcvm` and `calcvm play`: start a session and feed it lines."""

import getpass
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from ..asm.keys import parse_keys, spell
from ..asm.reader import read_program
from ..files import MAX_BYTES
from ..machine.keyboard import KEY_RS
from ..play.board import Line
from ..play.language import from_locale
from ..play.record import Match
from . import basic_commands, debug_commands, game_commands  # noqa: F401 (they fill the table)
from .session import Session


def write(line: Line) -> None:
    print("".join(text for _, text in line).rstrip(), flush=True)


def write_error(line: Line) -> None:
    print("".join(text for _, text in line), file=sys.stderr, flush=True)


def piped_lines(session: Session) -> Iterator[str]:
    """Each line is echoed, so that the output reads as a dialogue."""
    while True:
        unseen = session.host.wants_secret
        try:
            line = getpass.getpass("") if unseen and sys.stdin.isatty() else read_line()
        except EOFError:
            return
        if session.pasted is None:
            session.say("> " + ("•" * 5 if unseen else line[:200]))
        yield line


def read_line() -> str:
    if line := sys.stdin.readline(MAX_BYTES):
        return line.rstrip("\r\n").removeprefix("\ufeff")
    raise EOFError


@contextmanager
def interruptible(session: Session) -> Iterator[None]:
    """Ctrl-C only raises a flag, which the debugger reads between two instructions."""
    previous = signal.signal(signal.SIGINT, lambda *_: setattr(session.calc, "interrupted", True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def main(options: Namespace) -> int:
    language = options.lang or from_locale()
    if sys.stdin.isatty() and sys.stdout.isatty():
        from . import screen

        session = Session(screen.write, screen.write, language)
        session.calc.max_steps = sys.maxsize  # there is someone to press Ctrl-C
        lines = screen.lines(session)
    else:
        session = Session(write, write_error, language)
        lines = piped_lines(session)
    with interruptible(session):
        begin(session, options)
    for line in lines:
        with interruptible(session):
            session.enter(line)
        if session.over:
            break
    session.attempt(session.finish_paste)
    return 0


def begin(session: Session, options: Namespace) -> None:
    if options.restore:
        basic_commands.restore(session, options.restore)
    elif options.command == "play":
        match = Match(options.game, options.match, options.rounds) if options.match else None
        session.host.play(options.game, match, options.secret, options.seed)
    else:
        session.say("Elektronika MK-61. Type keys, like 2 ENTER 3 +, or help, or play.")
        if options.program:
            session.load(
                read_program(options.program), "" if options.program == "-" else options.program
            )
    session.calc.real_speed |= options.real_speed
    if options.command == "play":
        session.host.coaching |= options.coach
        return
    session.calc.angle = options.angle or session.calc.angle
    if options.debug:
        debug(session, parse_keys(options.debug, session.calc.program))


def debug(session: Session, keys: list[int]) -> None:
    """Press the keys up to the last RS, and pause there."""
    last = max((at for at, key in enumerate(keys) if key == KEY_RS), default=len(keys))

    def press() -> None:
        session.calc.press(spell(keys[:last]))
        session.calc.waiting.extend(keys[last + 1 :])
        session.calc.pause("Paused before the last run. Go on with step or continue")

    session.attempt(press)
