"""`calcvm compare`: check a program against a Python function or another program."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

from ..asm.program import Program
from ..batch.engines import choose_engine
from ..batch.runner import choose_core_count
from ..comparing.comparison import Comparison
from ..comparing.dialogues import DEFAULT_TURNS
from ..comparing.judging import Tolerance
from ..comparing.references import ReferenceFunction, is_python_reference, load_function
from ..comparing.report import Report, comparison_report
from ..errors import CalcError, write_it_like
from ..formats.reader import read_program
from ..language import tr
from ..output import print_to_stderr, progress_bar
from .cases import (
    add_engine_options,
    add_input_options,
    answer_register_names,
    exit_status,
    inputs_from_options,
    prepare_engine,
    print_figures_or_rows,
)
from .options import Parser, loading_arguments, read_program_argument


def options(parser: Parser) -> None:
    """Add the arguments and options of `calcvm compare` to the parser."""
    parser.add_program()
    reference_help = tr("FILE.py:FUNCTION, or another program")
    parser.add_text("--with", "REFERENCE", reference_help, dest="reference", required=True)
    add_input_options(parser)
    within_help = tr("the error allowed: a number, or a percentage")
    parser.add_text("--within", "E", within_help, action="append", default=[])
    parser.add_flag("--again", tr("follow each game by another on the same calculator"))
    add_engine_options(parser)
    parser.add_json()


def main(options: Namespace) -> int:
    """Run the comparison and print its report; return FAILED if there is a mismatch, or else 0."""
    with redirect_stdout(sys.stderr):  # what a reference prints is no part of the report
        report = run_comparison(build_comparison(options), options)
    print_figures_or_rows(report, options.json)
    return exit_status(report)


def build_comparison(options: Namespace) -> Comparison:
    """Load the program and the reference, and return the Comparison that the options describe."""
    program = read_program_argument(options)
    opening, move = inputs_from_options(options)
    if opening is None:
        hint = write_it_like('--keys "{n} RTN RS" --for n=1..99')
        raise CalcError(tr("give the keys of one case"), hint)
    return Comparison(
        program,
        load_reference(options),
        opening,
        answer_registers=answer_register_names(options),
        tolerance=Tolerance.parse(options.within),
        max_steps=options.max_steps,
        angle=options.angle,
        move_inputs=move,
        max_moves=options.turns or DEFAULT_TURNS,
        again=options.again,
    )


def load_reference(options: Namespace) -> Program | ReferenceFunction:
    """Return the Python function or the program that --with names; print a program's warnings."""
    if is_python_reference(options.reference):
        return load_function(options.reference)
    program = read_program(options.reference, options.model)
    print_to_stderr(program.warnings)
    return program


def run_comparison(comparison: Comparison, options: Namespace) -> Report:
    """Plan the comparison, choose an engine, run it with a progress bar, and return the report."""
    plan = comparison.plan(options.cases, options.seed)
    engine = choose_engine(plan.instructions, options.engine)
    prepare_engine(
        engine, plan.instructions, choose_core_count(options.jobs, engine, plan.instructions)
    )
    total = plan.cases
    if comparison.again:  # at most every case is followed by a series
        total += max(plan.least_series, plan.cases)
    with progress_bar(total) as bar:
        findings = comparison.run(
            plan,
            options.seed,
            engine,
            options.jobs,
            on_progress=lambda cases_done: bar.update(min(cases_done, total) - bar.n),
        )
    program_arguments = loading_arguments(options, options.program)
    report = comparison_report(program_arguments, comparison, findings, options.seed)
    report.figures["engine"] = engine.name
    return report
