"""`calcvm squeeze`: shorter source that does the same."""

from argparse import Namespace
from dataclasses import replace

from ..asm.directives import BREAKER
from ..asm.program import Program, model_named
from ..batch.engines import Engine
from ..comparing.dialogues import DEFAULT_TURNS
from ..comparing.inputs import Inputs
from ..errors import CalcError, did_you_mean, quoted
from ..formats.reader import read_text, text_and_name
from ..games.protocol import GameProtocol
from ..language import tr
from ..output import progress_bar, say, say_json, warn
from ..proving.pairs import Job
from ..proving.scoring import verify_codemaker
from ..squeeze.check import Checker
from ..squeeze.job import runnable, squeeze
from ..squeeze.promise import ALLOWANCES
from ..squeeze.report import squeeze_report
from ..squeeze.search import pipelines
from . import FAILED
from .cases import input_options, inputs_of, registers_of
from .gaming import game_options, protocol_of
from .options import Parser, deliver

GAME_OPTIONS = (
    "game secret_keys secret_from guess_keys digits answer win no_input_check breaker pairs"
)


def options(parser: Parser) -> None:
    parser.program()
    input_options(parser)
    parser.flag("--no-presets", tr("use no registers that must be filled beforehand"))
    help = tr("what need not be kept: {names}", names=", ".join(ALLOWANCES))
    parser.text("--allow", "A,B", help, action="append", default=[])
    game_options(parser)
    parser.number("--pairs", tr("pairs of secret and guess to check a game on (default: 2000)"))
    parser.output()
    parser.json()


def main(options: Namespace) -> int:
    model = model_named(options.model) if options.model else None
    program = read_text(*text_and_name(options.program), model, options.layout, any_length=True)
    warn(program.warnings)
    (inputs, then), game = inputs_of(options), game_of_program(program, options)
    checker = Checker(
        runnable(program),
        inputs,
        then,
        options.turns or DEFAULT_TURNS,
        list(dict.fromkeys(["X", *registers_of(options)])),
        options.cases,
        options.max_steps,
        options.angle,
        game,
        options.breaker or program.game == BREAKER,
        options.pairs or 2_000,
        allowances(options),
    )
    templates = [each for each in (inputs, then) if each] + (game_keys(game) if game else [])
    with progress_bar(len(pipelines(not options.no_presets)) + 1) as bar:
        outcome = squeeze(program, checker, templates, not options.no_presets, bar.update)
    if fault := outcome.verdict.fault:
        message = tr("the program fails its own check, so nothing is written: {fault}", fault=fault)
        warn([f"calcvm: {message}"])
        return FAILED
    figures, lines = squeeze_report(program, outcome, checker)
    if options.output or not options.json:
        deliver(outcome.source, options)
    if options.json:
        say_json(figures)
        warn(lines[-1:] if figures["over"] else [])
    elif options.output in (None, "-"):
        warn(lines)
    else:
        say(*lines)
    return FAILED if figures["over"] else 0


def allowances(options: Namespace) -> frozenset[str]:
    names = frozenset(" ".join(options.allow).replace(",", " ").split())
    for name in names - ALLOWANCES.keys():
        known = tr("what need not be kept: {names}", names=", ".join(ALLOWANCES))
        raise CalcError(
            tr("cannot allow {word}", word=quoted(name)), did_you_mean(name, ALLOWANCES, known)
        )
    return names


def game_of_program(program: Program, options: Namespace) -> GameProtocol | None:
    """If the original takes invalid guesses, so may the result."""
    loadable = runnable(program)
    if not loadable or not (
        program.game or any(getattr(options, name) for name in GAME_OPTIONS.split())
    ):
        return None
    protocol = protocol_of(loadable, options)
    is_codemaker = not options.breaker and program.game != BREAKER
    if is_codemaker and verify_codemaker(Job(protocol, 10, 0, Engine())).fails_only_on_invalid:
        message = tr(
            "The game does not refuse invalid guesses, so it is checked as with --no-input-check."
        )
        warn([message])
        return replace(protocol, refuses=False)
    return protocol


def game_keys(protocol: GameProtocol) -> list[Inputs]:
    code = protocol.game.digits[-1] * protocol.game.pegs
    templates = protocol.secret_keys, protocol.guess_keys
    return [Inputs(protocol.keys(template, code), {}) for template in templates]
