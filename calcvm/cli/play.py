"""`calcvm play`: the REPL with a game started."""

from argparse import Namespace

from ..asm.directives import GAME_NAMES
from ..games.challenge import read_token
from ..games.record import Match
from ..games.start import Start
from ..games.words import game_named
from ..language import speaking, tr
from ..repl.commands import basics
from ..repl.commands.game import OPPONENTS, names_in
from ..repl.keeper import Keeper
from ..repl.session import Session
from ..repl.vocabulary import in_english
from .options import Parser, refuse_together
from .repl import converse, session_options, tell_ignored

CHOOSING = "GAME --seed --secret --match --rounds --by-message"


def options(parser: Parser) -> None:
    parser.text("game", "GAME", ", ".join(GAME_NAMES), nargs="?")
    parser.flag("--resume", tr("go on with the last unfinished game or match"))
    parser.add_argument("--seed", metavar="N", help=tr("a number above 1 that chooses the secret"))
    help = tr("be the codemaker; with no CODE, it is typed unseen")
    parser.text("--secret", "CODE", help, nargs="?", const=True)
    parser.text("--challenge", "TOKEN", tr("break the code in a friend's token"))
    parser.flag("--by-message", tr("break a distant friend's code"))
    parser.add_argument(
        "--match", type=in_english, choices=OPPONENTS, help=tr("take turns, with a score")
    )
    parser.number("--rounds", tr("codes in a match, an even number (default: 2)"))
    parser.text("--names", "A,B", tr("name the players of a match"))
    parser.number("--rows", tr("guesses allowed (default: any number)"))
    parser.flag("--coach", tr("warn of a guess that cannot win"))
    session_options(parser)


def main(options: Namespace) -> int:
    return converse(options, begin)


def begin(session: Session, keeper: Keeper, options: Namespace) -> None:
    host, names = session.host, names_in(options.names or "")
    refuse_together(options, "--resume", "--restore")
    host.tell.name_players(names)
    if options.restore:
        tell_ignored(session, options, f"{CHOOSING} --challenge --rows", "--restore")
        basics.restore.action(session, options.restore)
    elif options.resume:
        keeper.resume()
        session.choose_language(options.lang)
    else:
        host.play(start_of(session, options))
    host.tell.name_players(names or host.tell.names)
    host.set_coaching(host.coaching or options.coach)
    if options.resume:
        with speaking(session.language):
            tell_ignored(session, options, f"{CHOOSING} --challenge --rows", "--resume")
            host.recap()


def start_of(session: Session, options: Namespace) -> Start:
    limit = options.rows or 0
    if options.challenge:
        name, secret = read_token(options.challenge)
        tell_ignored(session, options, CHOOSING, "--challenge")
        return Start(name, secret=secret, limit=limit)
    name = game_named(options.game or "logika")
    match = Match(name, options.match, options.rounds or 2) if options.match else None
    if not match:
        tell_ignored(session, options, "--rounds", tr("a single game"))
    secret = "" if options.secret is True else options.secret
    return Start(
        name,
        match,
        secret,
        options.seed,
        limit,
        options.by_message,
        relayed=secret is not None and not match,
    )
