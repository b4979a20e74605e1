"""The games' commands."""

import re
from collections.abc import Callable

from ...asm.program import Program
from ...errors import CalcError
from ...games import coach, stats
from ...games.challenge import token_for, token_in
from ...games.driver import Driver, MoveError, conflict_in, valid_code
from ...games.record import Round
from ...games.start import OPPONENTS, USUAL_GAME, Start, challenge_start, game_program, match_start
from ...games.words import code_in, game_named
from ...language import in_russian, phrase, tr
from ...logika.rules import GAMES
from ...output import command_line
from ..session import Question, Session
from ..vocabulary import Work, command, count_of, in_english, switched
from . import programs


def driver_of(session: Session, playing: bool = False) -> Driver:
    driver = session.host.driver
    if driver is None:
        raise CalcError(tr("no game is on; play starts one"))
    if playing and driver.round.phase != "playing":
        raise CalcError(tr("no code is being broken just now"))
    return driver


def own_round(session: Session) -> Round:
    """One in which the player guesses."""
    round = driver_of(session, playing=True).round
    if round.player_answers:
        raise MoveError(tr("You are not guessing now. To check your answers: code, and your code."))
    return round


def advise(session: Session, round: Round, adviser: Callable[[Round], list[str]]) -> Work:
    if rows := ", ".join(map(str, conflict_in(round.game, tuple(round.history)))):
        raise CalcError(tr("No code fits these rows together: {rows}.", rows=rows))
    session.show_text((yield from session.in_background(lambda: adviser(round))))
    if round is session.host.round:
        session.host.note_help()


@command("rules", "правила", "", phrase("how this game is played"), is_live=True)
def rules(session: Session, argument: str) -> None:
    if session.host.round or not session.calc.program.code:
        session.show_text(coach.rules(session.host.round or Round(USUAL_GAME)))
    else:
        programs.about.action(session, argument)


@command("nudge", "намёк, намек", "", phrase("one fact that follows from the rows"))
def nudge(session: Session, argument: str) -> Work:
    return advise(session, own_round(session), coach.nudge)


@command("hint", "подсказка", "", phrase("the solver's next guess"))
def hint(session: Session, argument: str) -> Work:
    return advise(session, own_round(session), coach.hint)


@command("left", "остаток", "", phrase("how many codes are still possible"))
def left(session: Session, argument: str) -> Work:
    return advise(session, driver_of(session).round, coach.left)


@command("coach", "тренер", phrase("[on|off]"), phrase("warn of a guess that cannot win"))
def set_coach(session: Session, argument: str) -> None:
    host = session.host
    host.coaching = switched(argument, host.coaching)
    session.say(tr("The coach is on.") if host.coaching else tr("The coach is off."))


@command("review", "разбор", "", phrase("a verdict on each guess, after a game"))
def review(session: Session, argument: str) -> Work:
    if session.host.finished is None:
        raise CalcError(tr("the review comes after the game"))
    return advise(session, session.host.finished, coach.review)


@command("board", "доска", "", phrase("show the board again"))
def board(session: Session, argument: str) -> None:
    driver_of(session)
    session.host.recap()


@command("undo", "отмена", "", phrase("take back the last move"))
def undo(session: Session, argument: str) -> None:
    driver = driver_of(session, playing=True)
    round = driver.round
    if not driver.has_moves:
        raise CalcError(tr("there is no move to take back"))
    driver.undo()
    driver.think()
    session.host.note_help()
    session.say(tr("The last move is taken back."))
    session.host.tell.board(round)
    session.host.tell.question(driver)


@command("fix", "исправить", phrase("ROW ANSWER"), phrase("correct an answer that you typed"))
def fix(session: Session, argument: str) -> None:
    driver = driver_of(session, playing=True)
    number, _, pins = argument.partition(" ")
    if not number or count_of(number) > len(driver.round.rows):
        raise CalcError(tr("name a row that you answered, and its answer: fix 1 2.1"))
    driver.fix(int(number), driver.read_answer(pins))


@command("code", "код", phrase("CODE"), phrase("check your answers against the code"))
def check_answers(session: Session, argument: str) -> None:
    driver = driver_of(session)
    if driver.trusts_answers:
        raise CalcError(tr("the calculator gave these answers, so there is nothing to correct"))
    for line in coach.slips(driver.round, driver.read_code(argument)):
        session.say(line)


@command(
    "peek", "подсмотреть", phrase("[on|off]"), phrase("show the registers that hold the secret")
)
def peek(session: Session, argument: str) -> None:
    host = session.host
    host.set_peeking(switched(argument, host.peeking))
    session.say(tr("The registers are shown.") if host.peeking else tr("The registers are hidden."))


@command("give up, giveup, give-up", "сдаюсь", "", phrase("end the game and see the code"))
def give_up(session: Session, argument: str) -> None:
    driver_of(session, playing=True)
    session.host.give_up()


@command(
    "new, new game",
    "заново",
    phrase("[SEED]"),
    phrase("the same game or match again"),
    is_final=True,
)
def new(session: Session, argument: str) -> None:
    host, again = session.host, session.host.again(argument or None)
    again.check()

    def drop() -> None:
        host.dropped = host.match or host.round
        session.start_game(again)

    if host.match and not host.match.over:
        session.say(tr("The match is not over. Drop it and start again? Type yes or no."))
        session.question = Question({"yes": drop})
    else:
        drop()


@command(
    "play",
    "игра, играть",
    phrase("[GAME]"),
    phrase("logika, mastermind, breaker, or your own program"),
    is_final=True,
)
def play(session: Session, argument: str) -> None:
    if token := token_in(argument):
        session.start_game(challenge_start(token))
    else:
        session.start_game(Start(program_named(session, argument)))


def program_named(session: Session, argument: str) -> Program:
    model = session.calc.named_model
    return game_program(programs.path_of(argument or USUAL_GAME), model.name if model else None)


@command(
    "match",
    "матч",
    phrase("WHO [GAME]"),
    phrase("take turns with a friend, the calculator or the solver"),
    is_final=True,
)
def match(session: Session, argument: str) -> None:
    who, _, name = re.sub(r"(?i)^(with|с|против)\s+", "", argument).partition(" ")
    who = in_english(who) if in_english(who) in OPPONENTS else who
    session.start_game(match_start(program_named(session, name.strip()), who))


@command("names", "имена", phrase("NAME [NAME]"), phrase("name the players of a match"))
def name_players(session: Session, argument: str) -> None:
    session.host.tell.names = names_in(argument)
    first, second = session.host.tell.players(session.host.match)
    session.say(tr("The players are {first} and {second}.", first=first, second=second))


def names_in(text: str) -> list[str]:
    names = [
        name.strip() for name in re.split("," if "," in text else r"\s+", text) if name.strip()
    ]
    if len(names) > 2 or any(len(name) > 20 for name in names):
        raise CalcError(tr("give one or two names, of up to 20 letters"))
    return names


@command(
    "challenge",
    "вызов",
    phrase("[GAME] [CODE]"),
    phrase("make a token, for a friend to break your code"),
)
def challenge(session: Session, argument: str) -> None:
    game = session.host.round.game if session.host.round else GAMES[USUAL_GAME]
    word, _, rest = argument.partition(" ")
    if word and not word[0].isdigit() and not code_in(word):
        game, argument = game_named(word), rest

    def make(text: str) -> None:
        code = valid_code(game, text)
        language = ["--lang", "ru"] if in_russian() else []
        line = command_line("play", *language, "--challenge", token_for(game.name, code))
        session.say(tr("Your friend can paste this, or just its last word, at their prompt."))
        session.say(tr("Send your friend this: {command}", command=line))

    if argument:
        make(argument)
    else:
        session.say(tr("Type your secret code. It will not be shown."))
        session.question = Question({}, unseen=make, game=game)


@command("stats", "статистика", "", phrase("your games, beside the solver's"))
def show_stats(session: Session, argument: str) -> Work:
    session.show_text((yield from session.in_background(stats.table)))
