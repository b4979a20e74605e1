"""The options that say how a game program is played, for `verify` and `squeeze`."""

import re
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ..asm.program import Program
from ..asm.registers import register_named
from ..errors import CalcError, quoted, write_it_like
from ..games.protocol import GUESS_KEYS, PINS, SECRET_KEYS, GameProtocol
from ..language import tr
from ..logika.rules import GAMES, Game
from .options import Parser


def game_options(parser: Parser) -> None:
    parser.add_argument("--game", choices=GAMES, help=tr("(default: the program's own, or logika)"))
    parser.text("--secret-keys", "KEYS", tr("(default: {value})", value=SECRET_KEYS))
    parser.text(
        "--secret-from", "R1,R2", tr("the registers of a secret that it draws from a {{seed}}")
    )
    parser.text("--guess-keys", "KEYS", tr("(default: {value})", value=GUESS_KEYS))
    parser.text("--digits", "0-7", tr("the colours in use"))
    parser.text("--answer", "TEMPLATE", tr("how pins are shown, such as {{b}}{{b+w}}"))
    parser.text("--win", "TEMPLATE", tr("what a win must show, such as {{turn}}, or any"))
    parser.flag("--no-input-check", tr("the program need not refuse invalid guesses"))
    parser.flag("--breaker", tr("the program is a codebreaker"))


def own_game(program: Program) -> str:
    """Without a .game line, the file's name says it."""
    return program.game or Path(program.name).stem


def protocol_of(program: Program, options: Namespace) -> GameProtocol:
    game = GAMES.get(options.game or own_game(program), GAMES["logika"])
    registers = (options.secret_from or "").replace(",", " ").split()
    protocol = GameProtocol(
        program.bare(),
        with_digits(game, options.digits) if options.digits else game,
        options.secret_keys or ("{seed} RTN RS" if registers else SECRET_KEYS),
        options.guess_keys or GUESS_KEYS,
        options.answer or PINS,
        options.max_steps,
        win=options.win or "",
        secret_from=tuple(
            register_named(name, program.registers, program.model) for name in registers
        ),
    )
    protocol.check()
    is_excused = options.no_input_check or not program.checks_guesses
    checks_input = (program.game or game.name == "logika") and not is_excused
    return replace(
        protocol, refuses=bool(checks_input and protocol.standard and not options.digits)
    )


def with_digits(game: Game, text: str) -> Game:
    digits = text
    if span := re.fullmatch("([0-9])-([0-9])", text):
        digits = "0123456789"[int(span[1]) : int(span[2]) + 1]
    if not re.fullmatch("[0-9]+", digits) or len(set(digits)) < (2 if game.repeats else game.pegs):
        message = tr("{word} is not enough digits for {game}", word=quoted(text), game=game.name)
        raise CalcError(message, write_it_like("0-7"))
    return replace(game, digits="".join(sorted(set(digits))))
