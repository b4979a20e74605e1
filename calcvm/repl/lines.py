"""Deciding what a line of input means, and doing it.

A line travels like this:

1. The front end iterates `handle_input(session, text)`.
2. `interpret` sets a pasted program apart, and passes every other line to `dispatch`.
3. `dispatch` takes the line as the first of these that fits: the answer to an open question, a
   command, a secret, a challenge token, a file's path, a move in the game, a remark, keys.
4. A move or keys become key presses, which running.py feeds to the calculator.
5. `Session.attempt` prints any error or pause, lets the game report what happened, and autosaves.
"""

from collections.abc import Generator
from functools import partial

from ..asm.keys import UnknownWordError, parse_keys
from ..errors import CalcError
from ..files import check_size
from ..games.challenge import find_token
from ..games.start import start_for_challenge
from ..language import tr
from ..machine.keyboard import KEY_RS
from . import pasting
from .paths import is_dragged_file
from .question import Question
from .session import Session
from .vocabulary import CommandCall, Work, find_command, in_english, run_action, unknown_word_error

MOVE_PREFIX_LENGTH = 3  # in a game, a line that starts with this many digits is meant as a move
REMARK_MARKS = (";", "#")

# Work that returns whether it took the line as an answer.
Answering = Generator[float, None, bool]


def handle_input(session: Session, text: str) -> Work:
    """Return the work of handling a line, or a paste of several, and of reporting any error."""
    return session.attempt(interpret(session, text))


def interpret(session: Session, text: str) -> Work:
    """Load the text if it is a pasted program, and otherwise handle its lines one by one.

    A line may be collected as part of a listing. After any other, the game catches up.
    """
    check_size(text, tr("<paste>"))
    lines = text.strip("\r\n").splitlines() or [""]
    may_be_program = len(lines) > 1 and session.paste is None
    if may_be_program and is_pasted_program(session, text, lines[0]):
        yield from load_or_ask_about_paste(session, text)
        return
    for line in lines:
        was_consumed = collect_listing_line(session, line)
        if not was_consumed:
            yield from dispatch(session, line.strip())
            yield from session.runner.advance_game()


def dispatch(session: Session, line: str) -> Work:
    """Handle one line: as the answer to an open question, as a command, or as anything else.

    An empty line may repeat the last step.
    """
    if not line and session.may_repeat_step:
        line = session.last_step_line
    call = find_command(line, session.commands)
    remember_step_to_repeat(session, line, call)
    if session.question:
        was_answer = yield from answer_question(session, session.question, line, call)
        if was_answer:
            return
    if call:
        yield from run_command(session, call, line)
    elif session.host.wants_secret:
        yield from make_move(session, line)
    else:
        yield from handle_other_line(session, line)


def remember_step_to_repeat(session: Session, line: str, call: CommandCall | None) -> None:
    """Note the line if it is a step, or else forget the last one. A live command does neither."""
    if is_live(call):
        return
    is_step = call is not None and call.command.is_repeatable
    session.last_step_line = line if is_step else ""


def is_live(call: CommandCall | None) -> bool:
    """Return whether the line names a command that may run amid other work, such as `speed`."""
    return call is not None and call.command.is_live


def handle_other_line(session: Session, line: str) -> Work:
    """Handle a challenge token, a file's path, a move or keys. A remark does nothing."""
    if token := find_token(line):
        start = start_for_challenge(token)
        yield from session.run_or_ask_first(partial(session.start_game, start))
    elif is_file_to_open(session, line):
        yield from dispatch(session, f"restore {line}")  # it opens a program too
    elif session.host.is_move(line):
        yield from make_move(session, line)
    elif line and not line.startswith(REMARK_MARKS):
        yield from press_line(session, line)


def is_file_to_open(session: Session, line: str) -> bool:
    """Return whether the line is a file's path and nothing else, and cannot be read as keys."""
    return is_dragged_file(line) and not pasting.could_be_keys(line, session.calc.program)


# Questions and commands.


def answer_question(
    session: Session, question: Question, line: str, call: CommandCall | None
) -> Answering:
    """Act on the line if it answers the open question, and return whether it did.

    `call` is the command that the line names, if any. The question stays open only after a live
    command, or after an invalid move, which raises CalcError.
    """
    if is_live(call):
        return False
    word = in_english(line)
    if question.take_move and not call and not question.is_declined_by(word):
        question.take_move(line)
        session.question = None
        return True
    session.question = None
    if word in question.actions:
        yield from run_action(question.actions[word])
    elif question.is_declined_by(word):
        session.say(tr("Nothing is changed."))
    elif question.take_number and not call:
        yield from question.take_number(line)
    else:
        if question.on_abandon:
            yield from run_action(question.on_abandon)
        return False
    return True


def run_command(session: Session, call: CommandCall, line: str) -> Work:
    """Run the command that `line` names, but ask first if it replaces a keyed program.

    Raise CalcError if it is given an argument and takes none.
    """
    command, argument = call
    if argument and not command.arguments:
        raise CalcError(tr("{name} takes nothing after it", name=command.name))
    action = partial(command.action, session, argument)
    if command.discards_memory:
        yield from session.run_or_ask_first(action, also_yes=in_english(line))
    else:
        yield from run_action(action)


# Moves and keys.


def make_move(session: Session, line: str) -> Work:
    """Give the line to the game as a move. Raise MoveError if it is refused.

    If the move needs keys, let the game report first, then press the keys and print them.
    """
    host = session.host
    calc = session.calc
    keys = host.submit_move(line)
    if keys:
        host.advance_and_report()
        yield from session.press_keys(parse_keys(keys, calc.program), session.front.key_time)
        host.narrator.show_keys(keys, calc.display)


def press_line(session: Session, line: str) -> Work:
    """Press a line of keys and print the display. An unknown word raises CalcError.

    In a game, an unreadable line that starts with digits is taken as a mistyped move instead,
    so that the game says what is wrong with it. If the keys up to the first С/П spell a move,
    it is played as one.
    """
    host = session.host
    try:
        keys = session.read_keys(line)
    except UnknownWordError as error:
        starts_with_digits = line[:MOVE_PREFIX_LENGTH].isdigit()
        is_mistyped_move = host.is_unfinished and starts_with_digits
        if not is_mistyped_move:
            in_game = host.driver is not None
            raise unknown_word_error(error.word, session.commands, in_game) from None
        yield from make_move(session, line)
        return
    first_run_end = keys.index(KEY_RS) + 1 if KEY_RS in keys else 0
    if move := host.move_spelled_by(keys[:first_run_end]):
        move_keys = parse_keys(host.submit_move(move), session.calc.program)
        keys = move_keys + keys[first_run_end:]
        host.advance_and_report()
        if not keys:  # the move has gone on the board without the calculator
            return
    yield from session.press_keys(keys)
    session.status.show_display()


# Pasted programs.


def is_pasted_program(session: Session, text: str, first_line: str) -> bool:
    """Return whether a paste of several lines is a program, and not lines to handle in turn.

    It is, unless it starts with a command or a move or holds a challenge token; even then a
    numbered listing is a program. While a secret or a number is awaited, no paste is one.
    """
    if session.wants_secret or session.wants_number:
        return False
    looks_like_input = (
        find_command(first_line, session.commands)
        or session.host.is_move(first_line)
        or find_token(text)
    )
    return not looks_like_input or pasting.is_listing(text)


def load_or_ask_about_paste(session: Session, text: str) -> Work:
    """Load a pasted program, or first ask the user a question.

    If the text could be keys too, and memory is in use, ask which it is. Otherwise ask only if
    it would replace a keyed program.
    """

    def load_paste() -> None:
        session.load(session.read_pasted(text))

    is_memory_in_use = any(session.calc.state.memory)
    if is_memory_in_use and pasting.could_be_keys(text, session.calc.program):
        session.say(tr("Press these lines as keys, or load them in place of the program?"))
        session.say(tr("Type keys, load or no."))
        session.question = Question(
            {
                "keys": partial(press_line, session, text),
                "load": load_paste,
                "открыть": load_paste,
                "загрузить": load_paste,
            }
        )
    else:
        yield from session.run_or_ask_first(load_paste)


def collect_listing_line(session: Session, line: str) -> bool:
    """Start, continue or end a listing that comes a line at a time, as through a pipe.

    A line that looks like step 00 starts one, except in a game. When the listing ends it is
    loaded, after a question if it replaces a keyed program. Return whether the line was
    consumed: a line of the listing and the word `end` are, but any other must still be handled.
    """
    if not session.paste:
        if session.host.driver or session.wants_number or not pasting.starts_listing(line):
            return False
        session.paste = pasting.Paste(until_end=False)
        session.say(tr("Reading a listing. It ends at the word end, or at a line with no number."))
    if session.paste.continues_with(line):
        session.paste.add_line(line)
        return True
    paste, session.paste = session.paste, None
    if not paste.is_refused:
        program = session.read_pasted("\n".join(paste.lines))
        session.run_to_end(session.run_or_ask_first(partial(session.load, program)))
    return pasting.is_end_word(line)
