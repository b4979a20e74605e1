"""What `compare`, `squeeze` and `verify` share: options for inputs and engines, and reports."""

import os
from argparse import Namespace

from ..asm.numbers import Values, name_and_values
from ..asm.parser import parse_argument
from ..batch.engines import COMPILE_FROM, PLAIN_STEPS_PER_SECOND, Engine, how_to_get_numba
from ..comparing.comparison import DEFAULT_MAX_STEPS
from ..comparing.inputs import Inputs, opening_and_move_inputs
from ..comparing.report import Report
from ..errors import CalcError
from ..language import tr
from ..output import format_duration, format_report, print_to_stderr, say, say_json
from ..threads import start_in_thread, wait_for_result
from . import FAILED, INTERRUPTED
from .options import Parser, warn_ignored


def add_input_options(parser: Parser) -> None:
    """Add the options that describe the cases to run: their keys, inputs, answers and limits."""
    parser.add_text("--keys", "TEMPLATE", tr("the keys of one case, with {{name}} for each input"))
    for_help = tr("an input's values: 1..999, or 2,3,5.5, or -1.0..1.0")
    parser.add_text("--for", "NAME=VALUES", for_help, dest="ranges", action="append", default=[])
    parser.add_text("--read", "X,Y,R1", tr("the registers that hold the answer (default: X)"))
    parser.add_text(
        "--then", "TEMPLATE", tr("the keys of a move, which makes each case a dialogue")
    )
    parser.add_number("--turns", tr("the most moves in a dialogue (default: 8)"))
    parser.add_number("--cases", tr("the most cases to run (default: 10000)"))
    max_steps_help = tr("instructions before a case counts as a hang")
    parser.add_number("--max-steps", max_steps_help, default=DEFAULT_MAX_STEPS)
    parser.add_angle()


def add_engine_options(parser: Parser) -> None:
    """Add the --seed of the sample, and --jobs and --engine, which say how it is run."""
    parser.add_number("--seed", tr("the seed of the sample"), default=0, least=0)
    parser.add_number("--jobs", tr("cores to use (default: all)"))
    parser.add_argument(
        "--engine", choices=("plain", "numba"), help=tr("(default: by the job's size)")
    )


def inputs_from_options(options: Namespace) -> tuple[Inputs | None, Inputs | None]:
    """Return the Inputs of the opening (--keys) and of a move (--then); None for one not given.

    Raise CalcError for --for or --then without --keys, and warn of --turns without --then.
    """
    values = parse_input_values(options.ranges)
    if values and not options.keys:
        example = " ENTER ".join("{" + name + "}" for name in values)
        raise CalcError(tr("--for needs --keys, such as {keys}", keys=f'"{example} RTN RS"'))
    if options.then and not options.keys:
        raise CalcError(tr("--then needs --keys, to open the dialogue"))
    if not options.then:
        warn_ignored(options, "--turns", tr("a fixed line of keys"))
    if not options.keys:
        return None, None
    return opening_and_move_inputs(options.keys, options.then, values)


def parse_input_values(texts: list[str]) -> dict[str, Values]:
    """Return each input's values by name, from texts like "n=1..999"; refuse a repeated name."""
    values_by_name: dict[str, Values] = {}
    for text in texts:
        name, values = name_and_values(parse_argument(text, "values", "n=1..999"))
        if name in values_by_name:
            raise CalcError(tr("{name} is given twice", name=name))
        values_by_name[name] = values
    return values_by_name


def answer_register_names(options: Namespace) -> list[str]:
    """Return the names of registers in --read, or X by default; raise CalcError if it has none."""
    names: list[str] = (options.read or "X").replace(",", " ").split()
    if not names:
        raise CalcError(tr("--read names no register"))
    return names


def prepare_engine(engine: Engine, instructions: float, cores: int) -> None:
    """Compile or load a numba engine; for the plain engine, only warn if the job will be long.

    Ctrl-C during compiling ends the process at once.
    """
    if engine.name == "plain":
        warn_if_slow_without_numba(instructions, cores)
        return
    if not engine.is_ready:
        print_to_stderr([tr("Compiling the machine. This is done once, and takes up to a minute.")])
    try:
        # LLVM cannot be interrupted, so it works in a thread while this one waits for Ctrl-C.
        wait_for_result(start_in_thread(engine.prepare))
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)  # a plain exit could crash in LLVM; there is nothing to save yet


def warn_if_slow_without_numba(instructions: float, cores: int) -> None:
    """If compiling would repay itself, print the job's time in plain Python, and suggest numba."""
    if instructions >= COMPILE_FROM:
        seconds = instructions / PLAIN_STEPS_PER_SECOND / cores
        estimate = tr("In plain Python this takes about {time}.", time=format_duration(seconds))
        print_to_stderr([f"{estimate} {tr('numba is 100 times as fast')}; {how_to_get_numba()}."])


def print_figures_or_rows(report: Report, as_json: bool) -> None:
    """Print the report's figures as one JSON object, or else its rows as text."""
    if as_json:
        say_json(report.figures)
    else:
        say(*format_report(report.rows))


def exit_status(report: Report) -> int:
    """Return FAILED if the report has a mismatch, and otherwise 0."""
    return FAILED if "mismatch" in report.figures else 0
