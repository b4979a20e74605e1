"""`calcvm squeeze`: write shorter source that does the same, and report the changes."""

from argparse import Namespace
from dataclasses import replace

from ..asm.directives import BREAKER
from ..asm.program import Program, model_named
from ..batch.engines import Engine
from ..comparing.dialogues import DEFAULT_TURNS
from ..comparing.inputs import Inputs
from ..errors import CalcError, did_you_mean, quoted
from ..formats.reader import read_text, read_text_and_name
from ..games.protocol import GameProtocol
from ..language import tr
from ..output import print_to_stderr, print_warning, progress_bar, say, say_json
from ..proving.codemaker import verify_codemaker
from ..proving.pairs import PairsJob
from ..squeeze.check import DEFAULT_PAIRS, Checker
from ..squeeze.contract import ALLOWANCES
from ..squeeze.job import as_runnable, squeeze
from ..squeeze.passes import pipelines_to_try
from ..squeeze.report import SqueezeReport, build_report
from . import FAILED
from .cases import add_input_options, answer_register_names, inputs_from_options
from .gaming import add_game_options, protocol_from_options
from .options import Parser, is_output_printed, write_output

# Any of these options says that the program is a game.
GAME_OPTIONS = (
    "game",
    "secret_keys",
    "secret_from",
    "guess_keys",
    "digits",
    "answer",
    "win",
    "no_input_check",
    "breaker",
    "pairs",
)
PROBE_PAIRS = 10  # played to learn whether a codemaker refuses invalid guesses


def options(parser: Parser) -> None:
    """Add the arguments and options of `calcvm squeeze` to the parser."""
    parser.add_program()
    add_input_options(parser)
    parser.add_flag("--no-presets", tr("use no registers that must be filled beforehand"))
    parser.add_text("--allow", "A,B", describe_allowances(), action="append", default=[])
    add_game_options(parser)
    parser.add_number("--pairs", tr("pairs of secret and guess to check a game on (default: 2000)"))
    parser.add_output()
    parser.add_json()


def main(options: Namespace) -> int:
    """Squeeze the program, write the new source and print the report; return the exit status.

    The status is FAILED if the program fails its own check, or if it is still too long.
    """
    model = model_named(options.model) if options.model else None
    text, name = read_text_and_name(options.program)
    program = read_text(text, name, model, options.layout, any_length=True)
    print_to_stderr(program.warnings)
    checker = build_checker(program, options)
    templates = key_templates(checker)
    for inputs in filter(None, (checker.inputs, checker.move)):
        for warning in inputs.key_warnings(program):
            print_warning(warning)

    use_presets = not options.no_presets
    phases = len(pipelines_to_try(use_presets)) + 1  # the last is the check
    with progress_bar(phases) as bar:
        result = squeeze(program, checker, templates, use_presets, on_progress=bar.update)
    if fault := result.verdict.fault:
        message = tr("the program fails its own check, so nothing is written: {fault}", fault=fault)
        print_to_stderr([f"calcvm: {message}"])
        return FAILED

    report = build_report(program, result, checker)
    if not (options.json and is_output_printed(options)):  # JSON has the source inside it
        write_output(result.source, options)
    print_report(report, options)
    return FAILED if report.excess_steps else 0


def print_report(report: SqueezeReport, options: Namespace) -> None:
    """Print the report as JSON or as text. Text goes to stderr if the source went to stdout.

    Beside JSON, a warning goes to stderr if the program is still too long.
    """
    lines = report.as_lines()
    if options.json:
        say_json(report.as_json())
        too_long_warning = lines[-1:] if report.excess_steps else []  # the text ends with it
        print_to_stderr(too_long_warning)
    elif is_output_printed(options):
        print_to_stderr(lines)
    else:
        say(*lines)


def build_checker(program: Program, options: Namespace) -> Checker:
    """Return the Checker that the options describe, with this program as its original.

    A codemaker is played briefly on the way, which may print a warning: see `game_protocol`.
    """
    inputs, move = inputs_from_options(options)
    game = game_protocol(program, options)
    answer_registers = list(dict.fromkeys(["X", *answer_register_names(options)]))  # no repeats
    return Checker(
        original=as_runnable(program),
        inputs=inputs,
        move=move,
        turns=options.turns or DEFAULT_TURNS,
        answer_registers=answer_registers,
        max_cases=options.cases,
        max_steps=options.max_steps,
        angle=options.angle,
        game=game,
        is_breaker=is_breaker(program, options),
        pairs=options.pairs or DEFAULT_PAIRS,
        allowed=parse_allowances(options),
    )


def describe_allowances() -> str:
    """Return the help text that lists the names that --allow accepts."""
    return tr("what need not be kept: {names}", names=", ".join(ALLOWANCES))


def parse_allowances(options: Namespace) -> frozenset[str]:
    """Return the names given to --allow, split at commas and spaces; raise CalcError if unknown."""
    names = frozenset(" ".join(options.allow).replace(",", " ").split())
    for name in names - ALLOWANCES.keys():
        hint = did_you_mean(name, ALLOWANCES, describe_allowances())
        raise CalcError(tr("cannot allow {word}", word=quoted(name)), hint)
    return names


def is_breaker(program: Program, options: Namespace) -> bool:
    """Return whether the program is a codebreaker, by --breaker or by its own .game line."""
    return bool(options.breaker) or program.game == BREAKER


def game_protocol(program: Program, options: Namespace) -> GameProtocol | None:
    """Return how the program is played as a game; None if it is no game, or too long to run.

    A codemaker is tried on a few pairs first. If it accepts invalid guesses, warn, and allow the
    squeezed program to accept them too.
    """
    runnable = as_runnable(program)
    is_game = program.game or any(getattr(options, name) for name in GAME_OPTIONS)
    if runnable is None or not is_game:
        return None
    protocol = protocol_from_options(runnable, options)
    if is_breaker(program, options):
        return protocol
    probe = verify_codemaker(PairsJob(protocol, PROBE_PAIRS, seed=0, engine=Engine()))
    if not probe.fails_only_on_invalid:
        return protocol
    message = tr(
        "The game does not refuse invalid guesses, so it is checked as with --no-input-check."
    )
    print_to_stderr([message])
    return replace(protocol, refuses_invalid_guesses=False)


def key_templates(checker: Checker) -> list[Inputs]:
    """Return the keys that the user is known to press: the inputs, and a game's secret and guess.

    A game's keys are filled in with its largest code.
    """
    templates = [inputs for inputs in (checker.inputs, checker.move) if inputs]
    protocol = checker.game
    if protocol:
        largest_code = protocol.game.digits[-1] * protocol.game.pegs
        for template in (protocol.secret_keys, protocol.guess_keys):
            templates.append(Inputs(protocol.fill_keys(template, largest_code), {}))
    return templates
