"""`calcvm verify`: options in, report out."""

import os
import re
import shlex
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ..asm.reader import read_program
from ..errors import CalcError, quoted
from ..files import PROGRAMS, state_folder
from ..logika.rules import GAMES, Game
from ..output import progress_bar, say, say_json, warn
from . import progress
from .breaker import verify_breaker
from .engines import COMPILE_FROM, GET_FAST, PLAIN_PAIRS_A_SECOND, choose_engine
from .games import Mismatch
from .pairs import Job
from .protocol import GUESS_KEYS, SECRET_KEYS, Protocol
from .runner import Result, verify

DEFAULT_PAIRS = 10_000


def main(options: Namespace) -> int:
    if options.exhaustive and options.pairs:
        raise CalcError("give --pairs or --exhaustive, not both")
    source = options.program or options.game or "logika"
    protocol = protocol_of(source, options)
    if options.breaker or Path(protocol.program.name).stem == "breaker":
        return breaker(source, protocol, options)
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
    return report(source, job, result, options)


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


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.1f} {unit}"
    return f"{seconds:.1f} seconds"


def report(source: str, job: Job, result: Result, options: Namespace) -> int:
    tally, game = result.tally, job.protocol.game
    exhaustive = tally.pairs == game.size**2
    mean = tally.steps / tally.pairs
    sample = (
        f"{tally.pairs:,} of {game.size**2:,}, with {tally.secrets:,} secrets (seed {job.seed})"
    )
    refused = ", with invalid guesses" if job.protocol.refuses else ""
    figures = {
        "pairs": tally.pairs,
        "mismatches": tally.mismatches + result.failed_games,
        "exhaustive": exhaustive,
        "engine": job.engine,
        "games": result.games,
        "mean_instructions": round(mean, 2),
        "most_instructions": tally.most_steps,
        "seconds": round(result.seconds, 1),
    }
    lines = [
        f"pairs         {f'all {tally.pairs:,}' if exhaustive else sample}",
        f"              {tally.repeats / tally.pairs:.0%} of them have a repeated colour",
        *["              stopped short: the program fails to answer"] * (tally.pairs < job.pairs),
        f"whole games   {result.games}{refused}",
        f"instructions  {mean:.1f} a guess on average, {tally.most_steps} at most",
        f"engine        {job.engine}, {duration(result.seconds)}",
        f"mismatches    {tally.mismatches:,} in pairs, {result.failed_games} in whole games",
    ]
    return conclude(source, job.protocol, figures, lines, result.mismatch, options)


def breaker(source: str, protocol: Protocol, options: Namespace) -> int:
    with progress_bar(protocol.game.size, "games") as bar:
        record = verify_breaker(protocol, bar.update)
    won, worst = record.lengths.total(), max(record.lengths, default=0)
    mean = sum(length * count for length, count in record.lengths.items()) / max(won, 1)
    by_length = [record.lengths[length] for length in range(1, worst + 1)]
    figures = {
        "pairs": record.moves - won,
        "mismatches": record.lost,
        "exhaustive": True,
        "engine": "plain",
        "games": protocol.game.size,
        "mean": round(mean, 4),
        "worst": worst,
        "by_length": by_length,
        "most_instructions": record.most_steps,
    }
    lines = [
        f"games won     {won:,} of {protocol.game.size:,}",
        f"guesses       {mean:.3f} on average, {worst} at worst",
        f"by length     {' '.join(map(str, by_length))}",
        f"instructions  {record.most_steps} a move at most",
    ]
    return conclude(source, protocol, figures, lines, record.mismatch, options)


def conclude(
    source: str,
    protocol: Protocol,
    figures: dict[str, object],
    lines: list[str],
    mismatch: Mismatch | None,
    options: Namespace,
) -> int:
    code, game = protocol.program.code, protocol.game
    figures |= {"game": game.name, "sha256": progress.fingerprint(code)}
    lines[:0] = [
        f"program       {source}, {len(code)} steps, as {game.name} with digits {game.digits}",
        f"sha256        {figures['sha256']}",
    ]
    if mismatch:
        command = shlex.join(["calcvm", "run", source, "--keys", mismatch.keys])
        debug = shlex.join(["calcvm", source, "--debug", mismatch.keys])
        figures["mismatch"] = mismatch._asdict() | {"reproduce": command, "debug": debug}
        lines += [
            f"\nMISMATCH      secret {mismatch.secret}, guess {mismatch.guess}",
            f"reference     {mismatch.expected}",
            f"calculator    {mismatch.actual}",
            f"reproduce     {command}",
            f"debug         {debug}",
        ]
    if options.json:
        say_json(figures)
    else:
        say(*lines)
    return 1 if mismatch else 0
