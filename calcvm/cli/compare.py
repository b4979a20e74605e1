"""`calcvm compare`: a program against a Python function or another program."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

from ..asm.program import Program
from ..batch.engines import choose_engine
from ..batch.runner import cores_for
from ..comparing.comparison import Comparison
from ..comparing.dialogues import DEFAULT_TURNS
from ..comparing.judging import Tolerance
from ..comparing.references import Function, load_function, names_a_function
from ..comparing.report import comparison_report
from ..errors import CalcError, write_it_like
from ..formats.reader import read_program
from ..language import tr
from ..output import progress_bar, warn
from .cases import conclude, engine_options, input_options, inputs_of, registers_of, warm_up
from .options import Parser, naming_words, program_of


def options(parser: Parser) -> None:
    parser.program()
    help = tr("FILE.py:FUNCTION, or another program")
    parser.text("--with", "REFERENCE", help, dest="reference", required=True)
    input_options(parser)
    parser.text(
        "--within",
        "E",
        tr("the error allowed: a number, or a percentage"),
        action="append",
        default=[],
    )
    engine_options(parser)
    parser.json()


def reference_of(options: Namespace) -> Program | Function:
    if names_a_function(options.reference):
        return load_function(options.reference)
    program = read_program(options.reference, options.model)
    warn(program.warnings)
    return program


def main(options: Namespace) -> int:
    program, (inputs, then) = program_of(options), inputs_of(options)
    if inputs is None:
        hint = write_it_like('--keys "{n} RTN RS" --for n=1..99')
        raise CalcError(tr("give the keys of one case"), hint)
    with redirect_stdout(sys.stderr):  # what a reference prints is not our result
        comparison = Comparison(
            program,
            reference_of(options),
            inputs,
            registers_of(options),
            Tolerance.parse(options.within),
            options.max_steps,
            options.angle,
            then,
            options.turns or DEFAULT_TURNS,
        )
        plan = comparison.plan(options.cases, options.seed)
        engine = choose_engine(plan.instructions, options.engine)
        warm_up(engine, plan.instructions, cores_for(options.jobs, engine, plan.instructions))
        with progress_bar(plan.cases) as bar:
            found = comparison.run(
                plan, options.seed, engine, options.jobs, lambda done: bar.update(done - bar.n)
            )
        words = naming_words(options, options.program)
        report = comparison_report(words, comparison, found, options.seed)
    report.figures["engine"] = engine.name
    return conclude(report, options.json)
