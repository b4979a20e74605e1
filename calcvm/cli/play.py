"""`calcvm play`: the REPL with a game started."""

from argparse import Namespace
from dataclasses import replace

from ..games.challenge import token_in
from ..games.start import OPPONENTS, USUAL_GAME, Start, challenge_start, game_program, match_start
from ..language import tr
from ..repl.commands import programs
from ..repl.commands.game import names_in
from ..repl.keeper import GAMES, Keeper
from ..repl.session import Session
from ..repl.vocabulary import in_english
from .options import Parser
from .repl import converse, reopened, session_options, tell_ignored

CHOICES = "--seed --secret --match --rounds --by-message --model"
CHOOSING = f"GAME {CHOICES}"


def options(parser: Parser) -> None:
    parser.text("game", "GAME", tr("a bundled game, or a program with a .game line"), nargs="?")
    parser.model()
    parser.flag("--resume", tr("go on with the last unfinished game or match"))
    parser.add_argument("--seed", metavar="N", help=tr("a number above 1 that chooses the secret"))
    help = tr("be the codemaker; with no CODE, it is typed unseen")
    parser.text("--secret", "CODE", help, nargs="?", const=True)
    parser.text("--challenge", "TOKEN", tr("break the code in a friend's token"))
    parser.flag("--by-message", tr("break a distant friend's code"))
    help = tr("take turns with: friend, calculator, solver, or a breaker program")
    parser.text("--match", "WHO", help)
    parser.number("--rounds", tr("codes in a match, an even number (default: 2)"))
    parser.text("--names", "A,B", tr("name the players of a match"))
    parser.number("--rows", tr("guesses allowed (default: any number)"))
    parser.flag("--coach", tr("warn of a guess that cannot win"))
    session_options(parser)


def main(options: Namespace) -> int:
    return converse(options, begin)


def begin(session: Session, keeper: Keeper, options: Namespace) -> None:
    host, names = session.host, names_in(options.names or "")
    is_old = reopened(session, keeper, options, f"{CHOOSING} --challenge --rows", GAMES)
    host.tell.names = names or host.tell.names
    host.coaching |= options.coach
    if is_old:
        programs.show_where_things_stand(session)
    else:
        host.play(start_of(session, options))


def start_of(session: Session, options: Namespace) -> Start:
    limit = options.rows or 0
    if token := options.challenge or token_in(options.game or ""):
        tell_ignored(session, options, CHOOSING if options.challenge else CHOICES, "--challenge")
        return replace(challenge_start(token), limit=limit)
    program = game_program(options.game or USUAL_GAME, options.model)
    if options.match:
        who = in_english(options.match) if in_english(options.match) in OPPONENTS else options.match
        start = match_start(program, who, options.rounds or 2, options.model)
    else:
        tell_ignored(session, options, "--rounds", tr("a single game"))
        start = Start(program)
    secret = "" if options.secret is True else options.secret
    return replace(
        start,
        secret=secret,
        seed=options.seed,
        limit=limit,
        by_message=options.by_message,
        relayed=secret is not None and not options.match,
    )
