"""The games' commands."""

import re
from collections.abc import Callable
from functools import partial

from ...asm.program import Program
from ...errors import CalcError
from ...games import coach, stats
from ...games.board import VISIBLE_ROWS, draw_last_rows
from ...games.challenge import find_token, token_for
from ...games.driver import (
    Driver,
    MoveError,
    conflicting_rows_in,
    describe_conflict,
    parse_valid_code,
)
from ...games.record import Round
from ...games.start import (
    DEFAULT_GAME,
    OPPONENTS,
    Start,
    start_for_challenge,
    start_for_match,
)
from ...games.words import game_named, parse_code_digits
from ...language import in_russian, phrase, tr
from ...logika.rules import GAMES, Game
from ...output import command_line
from ..paths import parse_path
from ..question import Question
from ..session import Session
from ..vocabulary import Work, command, in_english, parse_count, parse_on_off
from . import programs

LEADING_PREPOSITION = re.compile(r"(?i)^(with|с|против)\s+")  # as in `match with friend`
MAX_PLAYERS = 2
MAX_NAME_LENGTH = 20


def require_game(session: Session) -> Driver:
    """Return the current round's driver. Raise CalcError if no game is on."""
    driver = session.host.driver
    if driver is None:
        raise CalcError(tr("no game is on; play starts one"))
    return driver


def require_round_in_play(session: Session) -> Driver:
    """Return the current round's driver. Raise CalcError unless a code is being broken now."""
    driver = require_game(session)
    if driver.round.phase != "playing":
        raise CalcError(tr("no code is being broken just now"))
    return driver


def require_player_guessing(session: Session) -> Round:
    """Return the round in play. Raise CalcError if there is none, or the player is not guessing."""
    round = require_round_in_play(session).round
    if round.player_answers:
        raise MoveError(tr("You are not guessing now. To check your answers: code, and your code."))
    return round


def show_advice(session: Session, round: Round, adviser: Callable[[Round], list[str]]) -> Work:
    """Run `adviser` on the round in the background, and print the lines that it returns.

    Advice on the current round counts as help in a match. Raise CalcError if the round's rows
    contradict each other.
    """
    conflicting_rows = conflicting_rows_in(round.game, tuple(round.history))
    if conflicting_rows:
        raise CalcError(describe_conflict(conflicting_rows))
    advice = yield from session.runner.run_in_background(lambda: adviser(round))
    session.show_text(advice)
    if round is session.host.round:
        session.host.count_help()


@command("rules", "правила", "", phrase("how this game is played"), is_live=True)
def show_rules(session: Session, argument: str) -> None:
    """Print the current game's rules.

    Outside a game, print the loaded program's instructions, or with no program Logika's rules.
    """
    is_on_screen = session.front.is_full_screen
    if session.host.round:
        session.show_text(coach.explain_rules(session.host.round, is_on_screen))
    elif session.calc.program.code:
        programs.show_instructions.action(session, argument)
    else:
        session.show_text(coach.explain_rules(Round(DEFAULT_GAME), is_on_screen))


@command("nudge", "намёк, намек", "", phrase("one fact that follows from the rows"))
def show_nudge(session: Session, argument: str) -> Work:
    """Print one fact about the secret that follows from the rows so far."""
    return show_advice(session, require_player_guessing(session), coach.give_nudge)


@command("hint", "подсказка", "", phrase("the solver's next guess"))
def show_hint(session: Session, argument: str) -> Work:
    """Print the guess that the solver would make next."""
    return show_advice(session, require_player_guessing(session), coach.hint)


@command("left", "остаток", "", phrase("how many codes are still possible"))
def show_codes_left(session: Session, argument: str) -> Work:
    """Print how many codes still fit the rows so far."""
    return show_advice(session, require_game(session).round, coach.describe_possible_codes)


@command("coach", "тренер", phrase("[on|off]"), phrase("warn of a guess that cannot win"))
def set_coach(session: Session, argument: str) -> None:
    """Turn the coach's warnings on or off, or with no argument toggle them, and say which."""
    host = session.host
    host.coaching = parse_on_off(argument, host.coaching)
    session.say(tr("The coach is on.") if host.coaching else tr("The coach is off."))


@command("review", "разбор", "", phrase("a verdict on each guess, after a game"))
def show_review(session: Session, argument: str) -> Work:
    """Print a verdict on each guess of the last finished round. Raise CalcError without one."""
    if session.host.finished_round is None:
        raise CalcError(tr("the review comes after the game"))
    return show_advice(session, session.host.finished_round, coach.review)


@command("board", "доска", "", phrase("show the board again"))
def show_board(session: Session, argument: str) -> None:
    """Print the whole board again, with the score and whose turn it is."""
    round = require_game(session).round
    session.host.show_recap()
    if session.front.is_board_in_view() and len(round.rows) > VISIBLE_ROWS:  # it cannot show all
        session.show_text(draw_last_rows(round, len(round.rows)))


@command("undo", "отмена", "", phrase("take back the last move"))
def undo_move(session: Session, argument: str) -> None:
    """Take back the last move, which counts as help in a match, and print the board again."""
    driver = require_round_in_play(session)
    if not driver.has_moves:
        raise CalcError(tr("there is no move to take back"))
    driver.undo()
    driver.prepare_guess()
    session.host.count_help()
    session.say(tr("The last move is taken back."))
    session.host.narrator.show_board(driver.round)
    session.host.narrator.ask_for_answer(driver)


@command("fix", "исправить", phrase("ROW [ANSWER]"), phrase("correct an answer that you typed"))
def fix_answer(session: Session, argument: str) -> None:
    """Replace the answer that the player gave in one row, as in `fix 1 2.1`; or ask for it."""
    driver = require_round_in_play(session)
    require_typed_answers(driver)
    row_word, _, answer = argument.partition(" ")
    is_played_row = row_word and parse_count(row_word) <= len(driver.round.rows)
    if not is_played_row:
        raise CalcError(tr("name a row that you answered, and its answer: fix 1 2.1"))
    number = int(row_word)

    def correct(text: str) -> None:
        driver.correct_answer(number, driver.read_answer(text))

    if answer:
        correct(answer)
    else:
        session.say(tr("What is the right answer in row {row}?", row=number))
        session.question = Question({}, correct, driver.round.game, row_number=number)


@command("code", "код", phrase("[CODE]"), phrase("check your answers against the code"))
def check_answers(session: Session, argument: str) -> None:
    """Print which of the answers that a player typed are wrong for a code; or ask for the code.

    Raise CalcError if the answers came from the calculator.
    """
    driver = require_game(session)
    require_typed_answers(driver)
    if argument:
        session.host.check_answers(argument)
    else:
        session.say(tr("What is the code? The guesser will not see it."))
        session.question = Question({}, session.host.check_answers, driver.round.game)


def require_typed_answers(driver: Driver) -> None:
    """Raise CalcError if the round's answers come from the calculator."""
    if driver.trusts_answers:
        raise CalcError(tr("the calculator gave these answers, so there is nothing to correct"))


@command(
    "peek", "подсмотреть", phrase("[on|off]"), phrase("show the registers that hold the secret")
)
def set_peeking(session: Session, argument: str) -> None:
    """Reveal or hide the registers that hold the secret, or toggle that, and print which."""
    is_on = parse_on_off(argument, session.secrecy.is_peeking)
    session.secrecy.set_peeking(is_on)
    session.say(tr("The registers are shown.") if is_on else tr("The registers are hidden."))
    session.status.note_suspended_debugging()


@command("give up, giveup, give-up", "сдаюсь", "", phrase("end the game and see the code"))
def give_up(session: Session, argument: str) -> None:
    """End the round in play as lost, which shows its code."""
    require_round_in_play(session)
    session.host.give_up()


@command(
    "new, new game",
    "заново",
    phrase("[SEED]"),
    phrase("the same game or match again"),
    discards_memory=True,
)
def restart_game(session: Session, argument: str) -> None:
    """Start the same game or match again, with the given seed if any.

    An unfinished game is kept. Ask first if it is a match, which another player shares.
    """
    host = session.host
    start = host.options_for_replay(argument or None)
    start.check()
    if host.match and not host.match.is_over:
        session.say(tr("The match is not over. Put it aside and start again? Type yes or no."))
        session.question = Question({"yes": lambda: session.start_game(start)})
    else:
        session.start_game(start)


@command(
    "play",
    "игра, играть",
    phrase("[GAME]"),
    phrase("logika, mastermind, breaker, or your own program"),
    discards_memory=True,
)
def play_game(session: Session, argument: str) -> None:
    """Start the game that a challenge token, a bundled name or a path gives; by default Logika."""
    token = find_token(argument)
    if token:
        session.start_game(start_for_challenge(token))
    else:
        session.start_game(Start(read_named_game(session, argument)))


def read_named_game(session: Session, name: str) -> Program:
    """Return the program of a bundled game or of a file; Logika's if the name is empty."""
    return programs.read_game_program(session, parse_path(name or DEFAULT_GAME))


@command(
    "match",
    "матч",
    phrase("WHO [GAME]"),
    phrase("take turns with a friend, the calculator or the solver"),
    discards_memory=True,
)
def play_match(session: Session, argument: str) -> None:
    """Start a match against the named opponent, at the named game or else at Logika."""
    opponent, _, game_name = LEADING_PREPOSITION.sub("", argument).partition(" ")
    program = read_named_game(session, game_name.strip())
    session.start_game(start_for_match(program, parse_opponent(opponent)))


def parse_opponent(word: str) -> str:
    """Return a standard opponent's English name. Any other word, a program's name, is unchanged."""
    english = in_english(word)
    return english if english in OPPONENTS else word


@command("names", "имена", phrase("NAME [NAME]"), phrase("name the players of a match"))
def name_players(session: Session, argument: str) -> None:
    """Set the names of a match's players, if any are given, and print both as they now are."""
    narrator = session.host.narrator
    if argument:
        narrator.names = parse_player_names(argument)
    first, second = narrator.player_names(session.host.match)
    session.say(tr("The players are {first} and {second}.", first=first, second=second))


def parse_player_names(text: str) -> list[str]:
    """Return the names in the text, split at commas if it has any and else at spaces.

    Raise CalcError for more than two names, or for one that is too long.
    """
    parts = text.split(",") if "," in text else text.split()
    names = [part.strip() for part in parts if part.strip()]
    if len(names) > MAX_PLAYERS or any(len(name) > MAX_NAME_LENGTH for name in names):
        raise CalcError(tr("give one or two names, of up to 20 letters"))
    return names


@command(
    "challenge",
    "вызов",
    phrase("[GAME] [CODE]"),
    phrase("make a token, for a friend to break your code"),
)
def make_challenge(session: Session, argument: str) -> None:
    """Print a token with which a friend can try to break the user's code.

    If the argument has no code, ask for one, which is then typed masked.
    """
    game, code_text = parse_challenge_argument(session, argument)
    if code_text:
        show_challenge(session, game, code_text)
        return
    session.say(tr("Type your secret code. It will not be shown."))
    if session.front.is_full_screen and not session.host.driver:  # there is no palette
        session.say(tr("Or click its digits on the calculator, and then С/П."))
    session.question = Question(
        actions={}, take_move=partial(show_challenge, session, game), game=game, is_secret=True
    )


def parse_challenge_argument(session: Session, argument: str) -> tuple[Game, str]:
    """Split `[GAME] [CODE]` into the game and the code's text, which may be empty.

    A code starts with a digit or a colour. If no game is named, it is the current one, or else
    Logika.
    """
    first_word, _, rest = argument.partition(" ")
    starts_with_code = first_word[:1].isdigit() or parse_code_digits(first_word)
    if first_word and not starts_with_code:
        return game_named(first_word), rest
    round = session.host.round
    game = round.game if round else GAMES[DEFAULT_GAME]
    return game, argument


def show_challenge(session: Session, game: Game, code_text: str) -> None:
    """Print the command line, with a token for this code, that a friend runs to break the code.

    Raise MoveError if the text is not a valid code of the game.
    """
    token = token_for(game.name, parse_valid_code(game, code_text))
    language_option = ["--lang", "ru"] if in_russian() else []
    line = command_line("play", *language_option, "--challenge", token)
    session.say(tr("Your friend can paste this, or just its last word, at their prompt."))
    session.say(tr("Send your friend this: {command}", command=line))


@command("stats", "статистика", "", phrase("your games, beside the solver's"))
def show_stats(session: Session, argument: str) -> Work:
    """Print the table of the player's results beside the solver's, made in the background."""
    table = yield from session.runner.run_in_background(stats.build_table)
    session.show_text(table)
