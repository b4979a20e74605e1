"""The games' commands."""

from collections.abc import Callable

from ..errors import CalcError, did_you_mean, quoted
from ..logika.rules import GAMES
from ..play import coach
from ..play.language import Language
from ..play.record import Match, Round
from ..play.table import Table
from .commands import command, count_of, switched
from .session import Session


def table_of(session: Session, playing: bool = False) -> Table:
    table, tr = session.host.table, session.host.tr
    if table is None:
        raise CalcError(tr("no game is on; play starts one"))
    if playing and table.round.phase != "playing":
        raise CalcError(tr("no code is being broken just now"))
    return table


def game_named(name: str) -> str:
    names = [*GAMES, "breaker"]
    if name.lower() not in names:
        raise CalcError(
            f"{quoted(name)} is not a game; {did_you_mean(name, names, 'try ' + ', '.join(names))}"
        )
    return name.lower()


def advise(session: Session, round: Round, adviser: Callable[[Round, Language], list[str]]) -> None:
    tr = session.host.tr
    if rows := coach.conflicting_rows(round, round.history):  # the registers were meddled with
        raise CalcError(tr("No code fits these rows together: {rows}.", rows=rows))
    for line in adviser(round, tr):
        session.say(line)


@command("hint, подсказка", "", "the solver's next guess", "game")
def hint(session: Session, argument: str) -> None:
    advise(session, table_of(session, playing=True).round, coach.hint)


@command("left, остаток", "", "how many codes are still possible", "game")
def left(session: Session, argument: str) -> None:
    advise(session, table_of(session).round, coach.left)


@command("coach, тренер", "[on|off]", "warn of a guess that cannot win", "game")
def set_coach(session: Session, argument: str) -> None:
    host = session.host
    host.coaching = switched(argument, host.coaching)
    session.say(host.tr("The coach is on.") if host.coaching else host.tr("The coach is off."))


@command("review, разбор", "", "each guess beside the solver's, after a game", "game")
def review(session: Session, argument: str) -> None:
    if session.host.finished is None:
        raise CalcError(session.host.tr("the review comes after the game"))
    advise(session, session.host.finished, coach.review)


@command("board, доска", "", "show the board again", "game")
def board(session: Session, argument: str) -> None:
    table_of(session)
    session.host.recap()


@command("fix, исправить", "ROW ANSWER", "correct an answer that you gave", "game")
def fix(session: Session, argument: str) -> None:
    table = table_of(session, playing=True)
    number, _, pins = argument.partition(" ")
    if not table.round.calculator_breaks or not number or count_of(number) > len(table.round.rows):
        raise CalcError(table.tr("name a row that you answered, and its answer: fix 1 2.1"))
    if answer := table.read_answer(pins):
        table.fix(int(number), answer)


@command("peek, подсмотреть", "[on|off]", "show the registers that hold the secret", "game")
def peek(session: Session, argument: str) -> None:
    host = session.host
    host.peeking = switched(argument, host.peeking)
    session.say(
        host.tr("The registers are shown.")
        if host.peeking
        else host.tr("The registers are hidden.")
    )


@command("give up, giveup, give-up, сдаюсь", "", "end the game and see the code", "game")
def give_up(session: Session, argument: str) -> None:
    table = table_of(session, playing=True)
    table.give_up()
    session.host.conclude(table.round)


@command("new, new game, заново", "[SEED]", "the same game or match again", "game")
def new(session: Session, argument: str) -> None:
    host, old = session.host, session.host.match
    again = Match(old.game, old.opponent, old.rounds) if old else None
    name = old.game if old else host.table.round.name if host.table else "logika"
    host.play(name, again, seed=argument or None)


@command("play, игра", "[GAME]", "logika, mastermind, breaker and others", "game")
def play(session: Session, argument: str) -> None:
    session.host.play(game_named(argument or "logika"))


@command("match, матч", "friend|calculator [GAME]", "take turns, and keep the score", "game")
def match(session: Session, argument: str) -> None:
    opponent, _, name = argument.lower().partition(" ")
    if opponent not in ("friend", "calculator"):
        raise CalcError(session.host.tr("write match friend, or match calculator"))
    game = game_named(name.strip() or "logika")
    session.host.play(game, Match(game, opponent, rounds=2))
