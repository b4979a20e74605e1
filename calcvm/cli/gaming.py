"""The options that say how a game program is played, for `verify` and `squeeze`."""

import re
import string
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ..asm.program import Program
from ..asm.registers import canonical_register_name
from ..errors import CalcError, quoted, write_it_like
from ..games.protocol import GUESS_KEYS, SECRET_KEYS, STANDARD_ANSWER, GameProtocol
from ..language import tr
from ..logika.rules import GAMES, Game
from ..output import print_warning
from .options import Parser

SEED_KEYS = "{seed} RTN RS"  # the default for --secret-keys, if the program draws its own secret
MIN_COLOURS = 2  # with fewer there is only one code
_DIGIT_RANGE = re.compile("([0-9])-([0-9])")  # 0-7


def add_game_options(parser: Parser) -> None:
    """Add the options that describe a game program's variant, keys and answers to the parser."""
    parser.add_argument("--game", choices=GAMES, help=tr("(default: the program's own, or logika)"))
    parser.add_text("--secret-keys", "KEYS", tr("(default: {value})", value=SECRET_KEYS))
    parser.add_text(
        "--secret-from", "R1,R2", tr("the registers of a secret that it draws from a {{seed}}")
    )
    parser.add_text("--guess-keys", "KEYS", tr("(default: {value})", value=GUESS_KEYS))
    parser.add_text("--digits", "0-7", tr("the colours in use"))
    parser.add_text("--answer", "TEMPLATE", tr("how pins are shown, such as {{b}}{{b+w}}"))
    parser.add_text("--win", "TEMPLATE", tr("what a win must show, such as {{turn}}, or any"))
    parser.add_flag("--no-input-check", tr("the program need not refuse invalid guesses"))
    parser.add_flag("--breaker", tr("the program is a codebreaker"))


def game_name_of(program: Program) -> str:
    """Return the name on the program's .game line, or else its file name without the suffix."""
    return program.game or Path(program.name).stem


def protocol_from_options(program: Program, options: Namespace) -> GameProtocol:
    """Build the protocol for playing `program` from the options. Raise CalcError if one is bad."""
    game = GAMES.get(options.game or game_name_of(program), GAMES["logika"])
    if options.digits:
        game = with_digits(game, options.digits)
    secret_registers = parse_registers(options.secret_from or "", program)
    default_secret_keys = SEED_KEYS if secret_registers else SECRET_KEYS
    protocol = GameProtocol(
        program=program.bare(),
        game=game,
        secret_keys=options.secret_keys or default_secret_keys,
        guess_keys=options.guess_keys or GUESS_KEYS,
        answer_template=options.answer or STANDARD_ANSWER,
        max_steps=options.max_steps,
        win_template=options.win or "",
        secret_from=secret_registers,
    )
    protocol.check()
    for warning in protocol.key_warnings():
        print_warning(warning)
    return replace(
        protocol, refuses_invalid_guesses=must_refuse_invalid_guesses(program, protocol, options)
    )


def parse_registers(text: str, program: Program) -> tuple[str, ...]:
    """Return the standard names of the registers that `text` lists, between commas or spaces."""
    names = text.replace(",", " ").split()
    return tuple(canonical_register_name(name, program.registers, program.model) for name in names)


def must_refuse_invalid_guesses(
    program: Program, protocol: GameProtocol, options: Namespace
) -> bool:
    """Return whether the program is required to answer an invalid guess with ЕГГОГ.

    That is required of a program that plays logika or has a .game line. It is not required with
    --no-input-check, --digits, or custom keys or answers, or if the .game line says so.
    """
    if options.no_input_check or not program.checks_guesses:
        return False
    if options.digits or not protocol.is_standard:
        return False
    return bool(program.game) or protocol.game.name == "logika"


def with_digits(game: Game, text: str) -> Game:
    """Return the game with the colours that `text` gives, as a range (0-7) or a list (1357).

    Raise CalcError if the text is neither, or gives too few colours.
    """
    digits = text
    if digit_range := _DIGIT_RANGE.fullmatch(text):
        first, last = map(int, digit_range.groups())
        digits = string.digits[first : last + 1]
    colours = set(digits)
    colours_needed = MIN_COLOURS if game.repeats else game.pegs
    if not colours.issubset(string.digits) or len(colours) < colours_needed:
        message = tr("{word} is not enough digits for {game}", word=quoted(text), game=game.name)
        raise CalcError(message, write_it_like("0-7"))
    return replace(game, digits="".join(sorted(colours)))
