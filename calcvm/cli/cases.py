"""What `compare`, `squeeze` and `verify` share: inputs, engines and reports."""

import os
from argparse import Namespace

from ..asm.numbers import Values, values_of
from ..asm.parser import parse_argument
from ..batch.engines import COMPILE_FROM, PLAIN_A_SECOND, Engine, how_to_get_numba
from ..comparing.comparison import DEFAULT_BUDGET
from ..comparing.inputs import Inputs, inputs_for
from ..comparing.report import Report
from ..errors import CalcError
from ..language import tr
from ..output import duration, labelled, say, say_json, warn
from ..threads import result_of, started
from . import FAILED, INTERRUPTED
from .options import Parser, warn_ignored


def input_options(parser: Parser) -> None:
    parser.text("--keys", "TEMPLATE", tr("the keys of one case, with {{name}} for each input"))
    help = tr("an input's values: 1..999, or 2,3,5.5, or -1.0..1.0")
    parser.text("--for", "NAME=VALUES", help, dest="ranges", action="append", default=[])
    parser.text("--read", "X,Y,R1", tr("the registers that hold the answer (default: X)"))
    parser.text("--then", "TEMPLATE", tr("the keys of a move, which makes each case a dialogue"))
    parser.number("--turns", tr("the most moves in a dialogue (default: 8)"))
    parser.number("--cases", tr("the most cases to run (default: 10000)"))
    parser.number("--max-steps", tr("instructions before a case counts as a hang"), DEFAULT_BUDGET)
    parser.angle()


def engine_options(parser: Parser) -> None:
    parser.number("--seed", tr("the seed of the sample"), default=0, least=0)
    parser.number("--jobs", tr("cores to use (default: all)"))
    parser.add_argument(
        "--engine", choices=("plain", "numba"), help=tr("(default: by the job's size)")
    )


def inputs_of(options: Namespace) -> tuple[Inputs | None, Inputs | None]:
    """The opening's and a move's."""
    values: dict[str, Values] = {}
    for text in options.ranges:
        name, each = values_of(parse_argument(text, "values", "n=1..999"))
        if name in values:
            raise CalcError(tr("{name} is given twice", name=name))
        values[name] = each
    if not options.keys and values:
        example = " ENTER ".join(f"{{{name}}}" for name in values)
        raise CalcError(tr("--for needs --keys, such as {keys}", keys=f'"{example} RTN RS"'))
    if options.then and not options.keys:
        raise CalcError(tr("--then needs --keys, to open the dialogue"))
    if not options.then:
        warn_ignored(options, "--turns", tr("a fixed line of keys"))
    return inputs_for(options.keys, options.then, values) if options.keys else (None, None)


def registers_of(options: Namespace) -> list[str]:
    names: list[str] = (options.read or "X").replace(",", " ").split()
    if not names:
        raise CalcError(tr("--read names no register"))
    return names


def warm_up(engine: Engine, instructions: float, cores: int) -> None:
    """Say what will take time. LLVM cannot be interrupted, so it gets a thread of its own."""
    if engine.name == "plain":
        if instructions >= COMPILE_FROM:
            time = duration(instructions / PLAIN_A_SECOND / cores)
            message = tr("In plain Python this takes about {time}.", time=time)
            warn([f"{message} {tr('numba is 100 times as fast')}: {how_to_get_numba()}."])
        return
    if not engine.is_ready:
        warn([tr("Compiling the machine. This is done once, and takes up to a minute.")])
    try:
        result_of(started(engine.prepare))
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)  # a plain exit could crash in LLVM; there is nothing to save yet


def conclude(report: Report, as_json: bool) -> int:
    if as_json:
        say_json(report.figures)
    else:
        say(*labelled(report.rows))
    return FAILED if "mismatch" in report.figures else 0
