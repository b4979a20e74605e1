"""`calcvm verify`: a game program against the reference engine."""

import os
import re
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..asm.program import Program
from ..asm.registers import register_named
from ..batch.engines import choose_engine
from ..batch.runner import cores_for
from ..comparing.report import Report
from ..errors import CalcError, quoted, write_it_like
from ..files import state_folder
from ..games.protocol import GUESS_KEYS, PINS, SECRET_KEYS, GameProtocol
from ..language import tr
from ..logika.rules import GAMES, Game
from ..output import caution, progress_bar, warn
from ..proving import progress
from ..proving.guessing import verify_breaker
from ..proving.pairs import Job
from ..proving.scoring import verify_codemaker
from ..proving.summary import breaker_report, codemaker_report
from .cases import conclude, engine_options, warm_up
from .options import Parser, naming_words, program_of, refuse_together, warn_ignored

DEFAULT_PAIRS = 10_000
INSTRUCTIONS_A_PAIR = 180  # roughly, with its keys


def options(parser: Parser) -> None:
    parser.program(nargs="?")
    parser.add_argument("--game", choices=GAMES, help=tr("(default: the program's own, or logika)"))
    parser.number("--pairs", tr("how many different pairs of secret and guess (default: 10000)"))
    parser.flag("--exhaustive", tr("play every pair; after Ctrl-C it resumes"))
    engine_options(parser)
    parser.text("--progress", "FILE", tr("where to keep progress"))
    parser.flag("--restart", tr("discard the progress kept"))
    parser.text("--secret-keys", "KEYS", tr("(default: {value})", value=SECRET_KEYS))
    parser.text(
        "--secret-from", "R1,R2", tr("the registers of a secret that it draws from a {{seed}}")
    )
    parser.text("--guess-keys", "KEYS", tr("(default: {value})", value=GUESS_KEYS))
    parser.text("--digits", "0-7", tr("the colours in use"))
    parser.text("--answer", "TEMPLATE", tr("how pins are shown, such as {{b}}{{b+w}}"))
    parser.text("--win", "TEMPLATE", tr("what a win must show, such as {{turn}}, or any"))
    parser.number("--max-steps", tr("instructions before a guess counts as a hang"), 20_000)
    parser.flag("--no-input-check", tr("the program need not refuse invalid guesses"))
    parser.flag("--breaker", tr("the program is a codebreaker"))
    parser.json()


def main(options: Namespace) -> int:
    refuse_together(options, "--pairs", "--exhaustive")
    refuse_together(options, "--secret-from", "--exhaustive")
    source = options.program or options.game or "logika"
    program, words = program_of(options, source), naming_words(options, source)
    protocol = protocol_of(program, options)
    if not options.breaker and own_game(program) != "breaker":
        return conclude(check_codemaker(words, protocol, options), options.json)
    others = "--pairs --jobs --engine --progress --restart --secret-keys --secret-from --guess-keys"
    warn_ignored(options, f"{others} --answer --win --no-input-check", "--breaker")
    with progress_bar(protocol.game.size) as bar:
        record = verify_breaker(protocol, bar.update)
    return conclude(breaker_report(words, protocol, record), options.json)


def check_codemaker(words: list[str], protocol: GameProtocol, options: Namespace) -> Report:
    everything = protocol.game.size**2
    pairs = everything if options.exhaustive else min(options.pairs or DEFAULT_PAIRS, everything)
    resume = progress_file(protocol, options)
    done = progress.load(resume, protocol)[0].pairs if resume else 0
    if done:
        warn([tr("Resuming after {count:pair|pairs}, from {path}", count=done, path=resume)])
    instructions = (pairs - done) * INSTRUCTIONS_A_PAIR
    loaded, most_cores = protocol.calculator().state, options.jobs or os.cpu_count() or 1
    engine = choose_engine(instructions, options.engine, loaded, most_cores)
    job, cores = (
        Job(protocol, pairs, options.seed, engine),
        cores_for(options.jobs, engine, instructions),
    )
    warm_up(engine, instructions, cores)
    try:
        with progress_bar(pairs, done) as bar:
            result = verify_codemaker(job, cores, resume, lambda pairs: bar.update(pairs - bar.n))
    except KeyboardInterrupt:
        warn([tr("Stopped. The same command goes on from here.")] if resume else [])
        raise
    return codemaker_report(words, job, result)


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
    checks_input = (program.game or game.name == "logika") and not options.no_input_check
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


def progress_file(protocol: GameProtocol, options: Namespace) -> Path | None:
    if not options.exhaustive:
        warn_ignored(options, "--progress --restart", tr("a sample"))
        return None
    name = f"verify-{Path(protocol.program.name).stem.strip('<>')[:80]}-{protocol.game.name}.json"
    try:
        path = Path(options.progress) if options.progress else state_folder() / name
    except CalcError as error:
        caution(tr("progress will not be kept: {error}", error=error))
        return None
    with suppress(OSError, ValueError):  # the first save names the fault
        path.parent.mkdir(parents=True, exist_ok=True)
    if options.restart:
        progress.discard(path, is_own_place=not options.progress)
    return path
