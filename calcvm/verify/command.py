"""`calcvm verify`: options in, report out."""

import os
import re
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ..asm.reader import read_program
from ..errors import CalcError, quoted
from ..files import PROGRAMS, state_folder
from ..logika.rules import GAMES, Game
from ..output import progress_bar, warn
from . import progress
from .breaker import verify_breaker
from .engines import COMPILE_FROM, GET_FAST, PLAIN_PAIRS_A_SECOND, choose_engine
from .pairs import Job
from .protocol import GUESS_KEYS, SECRET_KEYS, Protocol
from .report import duration, report, report_breaker
from .runner import verify

DEFAULT_PAIRS = 10_000


def main(options: Namespace) -> int:
    if options.exhaustive and options.pairs:
        raise CalcError("give --pairs or --exhaustive, not both")
    source = options.program or options.game or "logika"
    protocol = protocol_of(source, options)
    if options.breaker or Path(protocol.program.name).stem == "breaker":
        with progress_bar(protocol.game.size, "games") as bar:
            record = verify_breaker(protocol, bar.update)
        return report_breaker(source, protocol, record, options.json)
    everything = protocol.game.size**2
    pairs = everything if options.exhaustive else min(options.pairs or DEFAULT_PAIRS, everything)
    job = Job(protocol, pairs, options.seed, choose_engine(pairs, options.engine))
    jobs = min(options.jobs or os.cpu_count() or 1, 256)
    resume = progress_file(protocol, options) if options.exhaustive else None
    done = progress.load(resume, protocol)[0].pairs if resume else 0
    if done:
        warn([f"Resuming after {done:,} pairs, from {resume}"])
    if job.engine == "numba":
        compile_machine(job)
    elif pairs >= COMPILE_FROM:
        time = duration((pairs - done) / PLAIN_PAIRS_A_SECOND / jobs)
        warn([f"In plain Python this takes about {time}. numba is 200 times as fast: {GET_FAST}."])
    try:
        with progress_bar(pairs, "pairs", done) as bar:
            result = verify(job, jobs, resume, lambda pairs: bar.update(pairs - bar.n))
    except KeyboardInterrupt:
        warn(["Stopped. The same command goes on from here."] if resume else [])
        raise
    return report(source, job, result, options.json)


def compile_machine(job: Job) -> None:
    """In a thread of its own, because LLVM cannot be interrupted and may swallow Ctrl-C."""
    with ThreadPoolExecutor(1) as thread:
        try:
            warn(["Compiling the machine; this takes most of a minute."])
            thread.submit(job.check, 0).result()
        except KeyboardInterrupt:
            os._exit(130)  # a plain exit would wait for the thread; there is nothing to save yet


def protocol_of(source: str, options: Namespace) -> Protocol:
    program = read_program(source)
    warn(program.warnings)
    path = Path(program.name)
    game = GAMES.get(options.game or path.stem, GAMES["logika"])
    own_digits = options.digits is not None
    protocol = Protocol(
        program,
        with_digits(game, options.digits) if own_digits else game,
        options.secret_keys or SECRET_KEYS,
        options.guess_keys or GUESS_KEYS,
        options.answer,
        options.max_steps,
    )
    for template in (protocol.secret_keys, protocol.guess_keys):
        protocol.plan(template)  # so that a bad one is reported before any work
    checks_input = path.parent == PROGRAMS or game.name == "logika"
    refuses = checks_input and protocol.standard and not own_digits and not options.no_input_check
    return replace(protocol, refuses=refuses)


def with_digits(game: Game, text: str) -> Game:
    digits = text
    if span := re.fullmatch("([0-9])-([0-9])", text):
        digits = "0123456789"[int(span[1]) : int(span[2]) + 1]
    if not re.fullmatch("[0-9]+", digits) or len(set(digits)) < (2 if game.repeats else game.pegs):
        raise CalcError(f"{quoted(text)} is not enough digits for {game.name}; write it like 0-7")
    return replace(game, digits="".join(sorted(set(digits))))


def progress_file(protocol: Protocol, options: Namespace) -> Path:
    name = f"verify-{Path(protocol.program.name).stem.strip('<>')}-{protocol.game.name}.json"
    path: Path = options.progress or state_folder() / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if options.restart:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise CalcError(f"cannot keep progress in {path}: {error.strerror}") from None
    return path
