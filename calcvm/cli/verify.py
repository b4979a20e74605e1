"""`calcvm verify`: a game program against the reference engine."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from ..asm.directives import BREAKER
from ..batch.engines import choose_engine
from ..batch.runner import cores_for, usable_cores
from ..comparing.report import Report
from ..errors import CalcError
from ..files import state_folder
from ..games.protocol import GameProtocol
from ..language import tr
from ..output import caution, progress_bar, warn
from ..proving import progress
from ..proving.guessing import verify_breaker
from ..proving.pairs import Job
from ..proving.scoring import verify_codemaker
from ..proving.summary import breaker_report, codemaker_report
from .cases import conclude, engine_options, warm_up
from .gaming import game_options, own_game, protocol_of
from .options import Parser, naming_words, program_of, refuse_together, warn_ignored

DEFAULT_PAIRS = 10_000
INSTRUCTIONS_A_PAIR = 180  # roughly, with its keys


def options(parser: Parser) -> None:
    parser.program(nargs="?")
    game_options(parser)
    parser.number("--pairs", tr("how many different pairs of secret and guess (default: 10000)"))
    parser.flag("--exhaustive", tr("play every pair; after Ctrl-C it resumes"))
    engine_options(parser)
    parser.text("--progress", "FILE", tr("where to keep progress"))
    parser.flag("--restart", tr("discard the progress kept"))
    parser.number("--max-steps", tr("instructions before a guess counts as a hang"), 20_000)
    parser.json()


def main(options: Namespace) -> int:
    refuse_together(options, "--pairs", "--exhaustive")
    refuse_together(options, "--secret-from", "--exhaustive")
    source = options.program or options.game or "logika"
    program, words = program_of(options, source), naming_words(options, source)
    protocol = protocol_of(program, options)
    if not options.breaker and own_game(program) != BREAKER:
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
    loaded, most_cores = protocol.calculator().state, options.jobs or usable_cores()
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
