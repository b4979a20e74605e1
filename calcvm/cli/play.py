"""`calcvm play`: the REPL with a game started."""

from argparse import Namespace
from dataclasses import replace

from ..games.challenge import find_token
from ..games.start import (
    DEFAULT_GAME,
    SECRET_TO_BE_TYPED,
    Start,
    find_game_program,
    start_for_challenge,
    start_for_match,
)
from ..language import tr
from ..repl.autosave import Autosaver
from ..repl.commands import programs
from ..repl.commands.game import parse_opponent, parse_player_names
from ..repl.kept import GAMES_FOLDER
from ..repl.session import Session
from .options import Parser
from .repl import add_session_options, reopen_if_asked, run_repl, warn_ignored_options

DEFAULT_ROUNDS = 2
NO_ROW_LIMIT = 0
# The options that set up a new game. A challenge and a reopened game have no use for them.
GAME_OPTIONS = ["--seed", "--secret", "--match", "--rounds", "--by-message", "--model"]


def options(parser: Parser) -> None:
    """Add the arguments of `calcvm play` to the parser."""
    parser.add_text("game", "GAME", tr("a bundled game, or a program with a .game line"), nargs="?")
    parser.add_model()
    parser.add_flag("--resume", tr("go on with the last unfinished game or match"))
    parser.add_argument("--seed", metavar="N", help=tr("a number above 1 that chooses the secret"))
    help = tr("be the codemaker; with no CODE, it is typed unseen")
    parser.add_text("--secret", "CODE", help, nargs="?", const=True)
    parser.add_text("--challenge", "TOKEN", tr("break the code in a friend's token"))
    parser.add_flag("--by-message", tr("break a distant friend's code"))
    help = tr("take turns with: friend, calculator, solver, or a breaker program")
    parser.add_text("--match", "WHO", help)
    parser.add_number("--rounds", tr("codes in a match, an even number (default: 2)"))
    parser.add_text("--names", "A,B", tr("name the players of a match"))
    parser.add_number("--rows", tr("guesses allowed (default: any number)"))
    parser.add_flag("--coach", tr("warn of a guess that cannot win"))
    add_session_options(parser)


def main(options: Namespace) -> int:
    """Run the REPL with a game started, until the user quits, and return the exit status."""
    return run_repl(options, begin)


def begin(session: Session, autosaver: Autosaver, options: Namespace) -> None:
    """Reopen a saved game or start a new one, with --names and --coach applied to either."""
    host = session.host
    names = parse_player_names(options.names or "")
    was_reopened = reopen_if_asked(
        autosaver,
        options,
        ignored_options=["GAME", *GAME_OPTIONS, "--challenge", "--rows"],
        folders=[GAMES_FOLDER],
    )
    if names:
        host.narrator.names = names
    if options.coach:
        host.coaching = True
    if was_reopened:
        programs.show_game_or_display(session)
    else:
        session.start_game(start_from_options(session, options))


def start_from_options(session: Session, options: Namespace) -> Start:
    """Return the challenge, match or single game that the options ask for.

    A challenge's token may be given with --challenge or as GAME. Options that do not apply get a
    warning.
    """
    row_limit = options.rows or NO_ROW_LIMIT
    token = options.challenge or find_token(options.game or "")
    if token:
        is_token_given_as_game = not options.challenge
        ignored_options = GAME_OPTIONS if is_token_given_as_game else ["GAME", *GAME_OPTIONS]
        warn_ignored_options(session, options, ignored_options, because_of="--challenge")
        return replace(start_for_challenge(token), limit=row_limit)

    # Outside a match, a player who gives the secret relays the guesses of a distant friend.
    player_gives_secret = options.secret is not None
    return replace(
        match_or_single_game(session, options),
        secret=secret_from_options(options),
        seed=options.seed,
        limit=row_limit,
        by_message=options.by_message,
        relayed=player_gives_secret and not options.match,
    )


def secret_from_options(options: Namespace) -> str | None:
    """Return the CODE of --secret, SECRET_TO_BE_TYPED if it has none, or None without --secret."""
    is_given_without_code = options.secret is True
    return SECRET_TO_BE_TYPED if is_given_without_code else options.secret


def match_or_single_game(session: Session, options: Namespace) -> Start:
    """Return the Start of a match with --match, or else of one game, warning of any --rounds."""
    program = find_game_program(options.game or DEFAULT_GAME, options.model)
    if not options.match:
        warn_ignored_options(session, options, ["--rounds"], because_of=tr("a single game"))
        return Start(program)
    rounds = options.rounds or DEFAULT_ROUNDS
    return start_for_match(program, parse_opponent(options.match), rounds, options.model)
