"""`calcvm` with no command: start a session, and give it a front end."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable

from ..asm.keys import parse_keys
from ..asm.program import model_named
from ..games.board import Line
from ..language import phrase, speak, tr
from ..machine.keyboard import KEY_RS
from ..machine.models import B3_34
from ..output import command_line, say
from ..repl import piped
from ..repl.commands import COMMANDS, programs
from ..repl.keeper import CALCULATORS, GAMES, Keeper
from ..repl.session import FrontEnd, Session
from ..repl.vocabulary import Work
from .options import Parser, ignored, refuse_together

Begin = Callable[[Session, Keeper, Namespace], Work | None]


def options(parser: Parser) -> None:
    parser.program(nargs="?")
    parser.angle()
    parser.seed()
    parser.text("--debug", "KEYS", tr("press KEYS, and pause at their last run"))
    parser.flag("--resume", tr("go on with the calculator as it was last left"))
    session_options(parser)


def session_options(parser: Parser) -> None:
    parser.text("--restore", "FILE", tr("go on with a saved session"))
    parser.flag("--real-speed", tr("run programs at the pace of the device"))
    parser.flag("--plain", tr("a scrolling prompt, without the full screen"))


def main(options: Namespace) -> int:
    return converse(options, begin)


def converse(options: Namespace, begin: Begin) -> int:
    is_watched = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    is_smart = is_watched and os.environ.get("TERM") not in ("dumb", "unknown")
    said: list[Line] = []
    front = FrontEnd(piped.write_line, piped.write_error, is_watched)
    if is_smart:
        from ..repl import terminal
        from ..repl.screen.app import fits

        front = FrontEnd(said.append, said.append, True, not options.plain and fits())
    session = Session(COMMANDS, front)
    keeper = Keeper(session)
    first = start(session, keeper, options, begin)
    if is_smart:
        with piped.interruptible(session):  # also in the instant between two prompts
            terminal.take_terminal(session, said, first, options.plain)
    else:
        piped.read_lines(session, first)
    if is_watched and not session.has_warned:
        tell_what_is_kept(session, keeper)
    return 0


def tell_what_is_kept(session: Session, keeper: Keeper) -> None:
    if keeper.path:
        say(tr("The game is kept. To go on: {command}", command=command_line("play", "--resume")))
    elif keeper.calculator_path and session.has_unfiled_program:
        say(tr("The calculator is kept. To go on: {command}", command=command_line("--resume")))


def start(session: Session, keeper: Keeper, options: Namespace, begin: Begin) -> Work:
    """Bad options are raised now, before any screen opens. What takes time is returned."""
    work = begin(session, keeper, options)
    if options.real_speed:
        session.choose_speed(1)
    return session.attempt(work or session.report())


def tell_ignored(session: Session, options: Namespace, names: str, because_of: str) -> None:
    for message in ignored(options, names, because_of):
        session.complain(f"{tr('warning')}: {message}")


def reopened(
    session: Session, keeper: Keeper, options: Namespace, unused: str, *folders: str
) -> bool:
    """By --resume or --restore, either of which leaves some options unused."""
    refuse_together(options, "--resume", "--restore")
    if options.resume:
        keeper.resume(*folders)
        speak(options.lang)
        tell_ignored(session, options, unused, "--resume")
    elif options.restore:
        tell_ignored(session, options, unused, "--restore")
        programs.restore(session, options.restore)
    return bool(options.resume or options.restore)


def begin(session: Session, keeper: Keeper, options: Namespace) -> Work | None:
    calc = session.calc
    if reopened(session, keeper, options, "PROGRAM --model --from", CALCULATORS, GAMES):
        if options.resume:
            session.say(tr("The calculator is as you left it."))
        programs.show_where_things_stand(session)
    else:
        if options.model:
            calc.become(model_named(options.model))
        greet(session)
        if options.program:
            session.load_file(options.program, options.layout)
    calc.angle = options.angle or calc.angle
    if options.seed is not None:
        calc.seed(options.seed)
    return debug(session, parse_keys(options.debug, calc.program)) if options.debug else None


def greet(session: Session) -> None:
    model = tr("B3-34") if session.calc.model == B3_34 else tr("MK-61")
    if session.front.shows_board:
        session.say(tr("Elektronika {model}. Click its keys, or type help or play.", model=model))
    else:
        text = phrase("Elektronika {model}. Type keys, like 2 ENTER 3 +, or help, or play.")
        session.say(tr(text, model=model))


def debug(session: Session, keys: list[int]) -> Work:
    """Press the keys up to the last RS, and pause there."""
    last = max((at for at, key in enumerate(keys) if key == KEY_RS), default=len(keys))
    yield from session.press_keys(keys[:last])
    session.calc.line_up(keys[last + 1 :])
    session.debugger.pause(tr("Paused before the last run. Go on with step or continue."))
