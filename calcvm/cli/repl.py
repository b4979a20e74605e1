"""`calcvm` with no command: start a session, and give it a front end."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable

from ..asm.program import model_named
from ..games.board import Line
from ..language import phrase, set_language, tr
from ..machine.keyboard import KEY_RS
from ..machine.models import B3_34
from ..output import command_line, say
from ..repl import piped
from ..repl.autosave import Autosaver
from ..repl.commands import COMMANDS, programs
from ..repl.kept import CALCULATORS_FOLDER, GAMES_FOLDER, resumable
from ..repl.session import REAL_SPEED, Session
from ..repl.surroundings import FrontEnd
from ..repl.vocabulary import Work
from .options import Parser, ignored_option_messages, refuse_together

# Prepares a new session from a command's options. It may return work to do once a front end is up.
SessionSetup = Callable[[Session, Autosaver, Namespace], Work | None]


def options(parser: Parser) -> None:
    """Add the arguments of `calcvm` with no command to the parser."""
    parser.add_program(nargs="?")
    parser.add_angle()
    parser.add_seed()
    parser.add_text("--debug", "KEYS", tr("press KEYS, and pause at their last run"))
    parser.add_flag("--resume", tr("go on with the calculator as it was last left"))
    add_session_options(parser)


def add_session_options(parser: Parser) -> None:
    """Add --restore, --real-speed and --plain, which `calcvm` and `calcvm play` share."""
    parser.add_text("--restore", "FILE", tr("go on with a saved session"))
    parser.add_flag("--real-speed", tr("run programs at the pace of the device"))
    parser.add_flag("--plain", tr("a scrolling prompt, without the full screen"))


def main(options: Namespace) -> int:
    """Run the calculator's REPL until the user quits, and return the exit status."""
    return run_repl(options, begin)


def run_repl(options: Namespace, setup: SessionSetup) -> int:
    """Make a session, prepare it with `setup`, run it until the user quits, and return 0.

    A capable terminal gets the full screen or the plain prompt, and anything else the pipe. At a
    terminal, print at the end how to resume what was autosaved.
    """
    is_interactive = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    is_dumb_terminal = os.environ.get("TERM") in ("dumb", "unknown")
    if is_interactive and not is_dumb_terminal:
        autosaver = run_terminal_session(options, setup)
    else:
        autosaver = run_piped_session(options, setup, is_interactive)
    if is_interactive and not autosaver.session.autosave_has_failed:
        print_how_to_resume(autosaver)
    return 0


def run_terminal_session(options: Namespace, setup: SessionSetup) -> Autosaver:
    """Run a session on the full screen or the plain prompt to its end. Return its autosaver."""
    from ..repl import terminal
    from ..repl.screen.app import full_screen_fits

    early_output: list[Line] = []  # held back until a screen or a prompt is there to show it
    is_full_screen = not options.plain and full_screen_fits()
    front = FrontEnd(
        write=early_output.append,
        write_error=early_output.append,
        is_interactive=True,
        is_full_screen=is_full_screen,
        is_board_in_view=lambda: is_full_screen,
    )
    session = Session(COMMANDS, front)
    autosaver = Autosaver(session)
    first_work = set_up_session(session, autosaver, options, setup)
    with piped.interruptible(session):  # also in the instant between two prompts
        terminal.run_in_terminal(session, early_output, first_work, options.plain)
    return autosaver


def run_piped_session(options: Namespace, setup: SessionSetup, is_interactive: bool) -> Autosaver:
    """Run a session through a pipe or on a dumb terminal to its end. Return its autosaver."""
    session = Session(COMMANDS, FrontEnd(piped.write_line, piped.write_error, is_interactive))
    autosaver = Autosaver(session)
    first_work = set_up_session(session, autosaver, options, setup)
    piped.run_piped(session, first_work)
    return autosaver


def print_how_to_resume(autosaver: Autosaver) -> None:
    """Print the command that resumes an autosaved game, or else a keyed program, if any."""
    if autosaver.game_path:
        say(tr("The game is kept. To go on: {command}", command=command_line("play", "--resume")))
    elif autosaver.calculator_path and autosaver.session.has_keyed_program:
        say(tr("The calculator is kept. To go on: {command}", command=command_line("--resume")))


def set_up_session(
    session: Session, autosaver: Autosaver, options: Namespace, setup: SessionSetup
) -> Work:
    """Call `setup` and apply --real-speed now, and return the session's first work.

    That is the work that `setup` returns, if any, and then letting a game catch up. Bad options
    thus raise CalcError before any screen opens, and what takes time is left for later.
    """
    work = setup(session, autosaver, options)
    if options.real_speed:
        session.choose_speed(REAL_SPEED)
    if work is None:
        work = session.runner.advance_game()
    return session.attempt(work)


def warn_ignored_options(
    session: Session, options: Namespace, names: list[str], because_of: str
) -> None:
    """Warn of each option in `names` that was given, saying that `because_of` overrides it."""
    for message in ignored_option_messages(options, " ".join(names), because_of):
        session.warn(message)


def reopen_if_asked(
    autosaver: Autosaver, options: Namespace, ignored_options: list[str], folders: list[str]
) -> bool:
    """Restore the autosaver's session if --resume or --restore is given. Return whether one was.

    --resume searches `folders` of the state folder. Reopening warns of any of `ignored_options`
    that was given. Raise CalcError if both --resume and --restore are.
    """
    session = autosaver.session
    refuse_together(options, "--resume", "--restore")
    if options.resume:
        autosaver.resume_newest(*folders)
        set_language(options.lang)  # --lang, if given, overrules the saved language
        warn_ignored_options(session, options, ignored_options, because_of="--resume")
        return True
    if options.restore:
        warn_ignored_options(session, options, ignored_options, because_of="--restore")
        programs.restore_session(session, options.restore)
        return True
    return False


def begin(session: Session, autosaver: Autosaver, options: Namespace) -> Work | None:
    """Reopen a saved session or prepare a fresh one, then apply --angle and --seed.

    Return the work of pressing the --debug keys, or None without that option.
    """
    calc = session.calc
    was_reopened = reopen_if_asked(
        autosaver,
        options,
        ignored_options=["PROGRAM", "--model", "--from"],
        folders=[CALCULATORS_FOLDER, GAMES_FOLDER],
    )
    if was_reopened:
        if options.resume:
            session.say(tr("The calculator is as you left it."))
        programs.show_game_or_display(session)
        if options.resume and resumable(session):
            session.say(tr("More is kept; programs lists it."))
    else:
        prepare_fresh_session(session, options)
    if options.angle:
        calc.angle = options.angle
    if options.seed is not None:
        calc.seed(options.seed)
    if not options.debug:
        return None
    return pause_before_last_run(session, session.read_keys(options.debug))


def prepare_fresh_session(session: Session, options: Namespace) -> None:
    """Switch to the --model if one is given, greet the user, and load the PROGRAM if one is."""
    if options.model:
        session.calc.become(model_named(options.model))
    greet(session)
    if options.program:
        session.load_file(options.program, options.layout)


def greet(session: Session) -> None:
    """Print the opening line: the calculator's model, and what to try first."""
    model = tr("B3-34") if session.calc.model == B3_34 else tr("MK-61")
    if session.front.is_full_screen:
        greeting = phrase("Elektronika {model}. Click its keys, or type help or play.")
    else:
        greeting = phrase("Elektronika {model}. Type keys, like 2 ENTER 3 +, or help, or play.")
    session.say(tr(greeting, model=model))


def pause_before_last_run(session: Session, keys: list[int]) -> Work:
    """Press the keys before the last RS, or all if there is none, and pause in the debugger.

    The keys after that RS are left waiting, for `continue`.
    """
    rs_indexes = [index for index, key in enumerate(keys) if key == KEY_RS]
    pause_index = rs_indexes[-1] if rs_indexes else len(keys)
    keys_before_rs = keys[:pause_index]
    keys_after_rs = keys[pause_index + 1 :]
    yield from session.press_keys(keys_before_rs)
    session.calc.line_up(keys_after_rs)
    session.debugger.pause(tr("Paused before the last run. Go on with step or continue."))
