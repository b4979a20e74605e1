"""`calcvm verify`: check a game program against the reference engine."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from ..asm.directives import BREAKER
from ..batch.engines import choose_engine
from ..batch.runner import choose_core_count, usable_cores
from ..comparing.report import Report
from ..errors import CalcError
from ..folders import find_state_file
from ..games.protocol import GameProtocol
from ..language import tr
from ..output import print_to_stderr, print_warning, progress_bar
from ..proving import progress
from ..proving.codebreaker import verify_breaker
from ..proving.codemaker import verify_codemaker
from ..proving.pairs import PairsJob
from ..proving.summary import breaker_report, codemaker_report
from .cases import add_engine_options, exit_status, prepare_engine, print_figures_or_rows
from .gaming import add_game_options, game_name_of, protocol_from_options
from .options import Parser, loading_arguments, read_program_argument, refuse_together, warn_ignored

DEFAULT_PAIRS = 10_000
DEFAULT_MAX_STEPS = 20_000
INSTRUCTIONS_PER_PAIR = 180  # roughly, with its keys
MAX_NAME_LENGTH = 80  # of the program's name, within the name of its progress file
CODEMAKER_ONLY_OPTIONS = (
    "--pairs --jobs --engine --progress --restart --secret-keys --secret-from --guess-keys "
    "--answer --win --no-input-check"
)


def options(parser: Parser) -> None:
    """Add the arguments and options of `calcvm verify` to the parser."""
    parser.add_program(nargs="?")
    add_game_options(parser)
    parser.add_number(
        "--pairs", tr("how many different pairs of secret and guess (default: 10000)")
    )
    parser.add_flag("--exhaustive", tr("play every pair; after Ctrl-C it resumes"))
    add_engine_options(parser)
    parser.add_text("--progress", "FILE", tr("where to keep progress"))
    parser.add_flag("--restart", tr("discard the progress kept"))
    max_steps_help = tr("instructions before a guess counts as a hang")
    parser.add_number("--max-steps", max_steps_help, default=DEFAULT_MAX_STEPS)
    parser.add_json()


def main(options: Namespace) -> int:
    """Verify a codemaker or a codebreaker and print the report; return FAILED for a mismatch.

    If no program is named, the bundled one for --game is verified, or else logika.
    """
    refuse_together(options, "--pairs", "--exhaustive")
    refuse_together(options, "--secret-from", "--exhaustive")
    source = options.program or options.game or "logika"
    program = read_program_argument(options, source)
    program_arguments = loading_arguments(options, source)
    protocol = protocol_from_options(program, options)
    if options.breaker or game_name_of(program) == BREAKER:
        report = run_breaker_proof(program_arguments, protocol, options)
    else:
        report = run_codemaker_proof(program_arguments, protocol, options)
    print_figures_or_rows(report, options.json)
    return exit_status(report)


def run_breaker_proof(
    program_arguments: list[str], protocol: GameProtocol, options: Namespace
) -> Report:
    """Verify a codebreaker with a progress bar, and return the report; warn of unused options."""
    warn_ignored(options, CODEMAKER_ONLY_OPTIONS, "--breaker")
    with progress_bar(protocol.game.size) as bar:
        proof = verify_breaker(protocol, on_win=bar.update)
    return breaker_report(program_arguments, protocol, proof)


def run_codemaker_proof(
    program_arguments: list[str], protocol: GameProtocol, options: Namespace
) -> Report:
    """Choose an engine, verify a codemaker with a progress bar, and return the report.

    An exhaustive run resumes from its progress file, and says so.
    """
    all_pairs = protocol.game.size**2
    pairs = all_pairs if options.exhaustive else min(options.pairs or DEFAULT_PAIRS, all_pairs)
    progress_path = prepare_progress_file(protocol, options)
    resumed_pairs = progress.load(progress_path, protocol).tally.pairs if progress_path else 0
    if resumed_pairs:
        message = tr(
            "Resuming after {count:pair|pairs}, from {path}",
            count=resumed_pairs,
            path=progress_path,
        )
        print_to_stderr([message])

    instructions = (pairs - resumed_pairs) * INSTRUCTIONS_PER_PAIR
    max_cores = options.jobs or usable_cores()
    engine = choose_engine(instructions, options.engine, protocol.new_calculator().state, max_cores)
    cores = choose_core_count(options.jobs, engine, instructions)
    prepare_engine(engine, instructions, cores)

    job = PairsJob(protocol, pairs, options.seed, engine)
    try:
        with progress_bar(pairs, resumed_pairs) as bar:
            proof = verify_codemaker(
                job, cores, progress_path, lambda pairs_done: bar.update(pairs_done - bar.n)
            )
    except KeyboardInterrupt:
        if progress_path:
            print_to_stderr([tr("Stopped. The same command goes on from here.")])
        raise
    return codemaker_report(program_arguments, job, proof)


def prepare_progress_file(protocol: GameProtocol, options: Namespace) -> Path | None:
    """Return the path of an exhaustive run's progress; make its folder, and obey --restart.

    Return None without --exhaustive, and warn of any --progress or --restart. Return None too, with
    a warning, if there is no state folder to keep the file in.
    """
    if not options.exhaustive:
        warn_ignored(options, "--progress --restart", tr("a sample"))
        return None
    try:
        path = Path(options.progress) if options.progress else default_progress_path(protocol)
    except CalcError as error:
        print_warning(tr("progress will not be kept: {error}", error=error))
        return None
    with suppress(OSError, ValueError):  # the first save reports the fault
        path.parent.mkdir(parents=True, exist_ok=True)
    if options.restart:
        progress.discard(path, is_in_state_folder=not options.progress)
    return path


def default_progress_path(protocol: GameProtocol) -> Path:
    """Return the path verify-PROGRAM-GAME.json in the state folder, creating that folder."""
    program_name = Path(protocol.program.name).stem.strip("<>")  # as in <stdin>
    return find_state_file(f"verify-{program_name[:MAX_NAME_LENGTH]}-{protocol.game.name}.json")
