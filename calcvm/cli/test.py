"""`calcvm test`: runs the tests of files and folders, and prints a report."""

import os
from argparse import Namespace
from dataclasses import asdict
from functools import cache, partial

from ..errors import CalcError
from ..formats.reader import read_program
from ..language import tr
from ..output import print_error, print_to_stderr, say, say_json
from ..workbench import marking
from ..workbench.marking import Mark
from ..workbench.testing import score_line
from . import BAD_INPUT, FAILED
from .options import Parser, is_same_file
from .watching import FileStamp, is_own_output, run_on_every_change, stamp_of


def options(parser: Parser) -> None:
    """Add the arguments of `calcvm test` to the parser."""
    parser.add_text("paths", "PATH", tr("a file, or a folder of them"), nargs="+")
    parser.add_text("--tests", "FILE", tr("run this file's tests on each program"))
    parser.add_model()
    parser.add_flag("--watch", tr("run again whenever a file changes, until Ctrl-C"))
    parser.add_json()


def main(options: Namespace) -> int:
    """Run the tests once, or with --watch after every change, and return the exit status."""
    if options.watch:
        run_on_every_change(partial(run_while_watching, options), partial(list_inputs, options))
    return run_all(options)


def run_while_watching(options: Namespace) -> None:
    """Run the tests once, and print any CalcError, so that the watching goes on."""
    try:
        run_all(options)
    except CalcError as error:
        print_error(error)
    print_to_stderr([tr("Watching for changes; Ctrl-C ends it."), ""])


def list_inputs(options: Namespace) -> list[str]:
    """Return the paths on the command line, the programs in its folders, and what is unreadable."""
    inputs = [*options.paths, options.tests] if options.tests else [*options.paths]
    read_errors: list[OSError] = []
    for path in options.paths:
        files = marking.walk_files(path, read_errors)
        inputs += [file for file in files if should_mark(file, options.tests)]
    return inputs + [str(error.filename) for error in read_errors]


def run_all(options: Namespace) -> int:
    """Test every named path, print the results, and return the exit status.

    The status is BAD_INPUT if a program did not load, and FAILED if a test failed or a path had
    no tests. A file that cannot be read does not keep the others from being tested.
    """
    marks: list[Mark] = []
    skipped: list[str] = []
    has_untested_path = False
    for path in options.paths:
        new_marks, new_skipped = mark_path(path, options)
        if not any(mark.passed or mark.failed or mark.error for mark in new_marks):
            hint = tr('a test starts with .test "name"')
            print_error(CalcError(tr("no tests in {path}", path=path), hint))
            has_untested_path = True
        marks += new_marks
        skipped += new_skipped
    if options.json:
        print_json_summary(marks, skipped)
    else:
        print_summary(marks, skipped)
    if any(mark.error is not None for mark in marks):
        return BAD_INPUT
    if has_untested_path or any(mark.failed for mark in marks):
        return FAILED
    return 0


def mark_path(path: str, options: Namespace) -> tuple[list[Mark], list[str]]:
    """Test a file, or each program in a folder, and print each report unless --json is given.

    Return (marks, skipped files). A mark is one file's result: its counts of passed and failed
    tests, or why it could not be read. Skipped files are listed only with --tests: they are those
    that hold no program, and the --tests file itself.
    """
    shared_tests = read_program(options.tests).tests if options.tests else None
    marks: list[Mark] = []
    skipped: list[str] = []
    read_errors: list[OSError] = []
    for file in marking.walk_files(path, read_errors):
        was_named = file == path
        if was_named or should_mark(file, options.tests):
            mark, report = marking.mark_program(file, options.model, shared_tests)
            marks.append(mark)
            if not options.json:
                say(*report)
        elif options.tests:
            skipped.append(file)
    marks += [marking.report_unreadable(error) for error in read_errors]
    return marks, skipped


def should_mark(file: str, tests_file: str | None) -> bool:
    """Return whether a file that was found in a folder is a program to test.

    Only source has tests of its own. With a `tests_file`, any listing can be tested too, but that
    file itself is not, and nor is the one that the report goes to.
    """
    if not tests_file:
        return marking.has_source_suffix(file)
    if is_same_file(file, tests_file) or is_own_output(file):
        return False
    if marking.has_source_suffix(file):
        return True
    return holds_code_when_stamped(os.path.abspath(file), stamp_of(file))


@cache
def holds_code_when_stamped(file: str, stamp: FileStamp | None) -> bool:
    """Return whether the file holds code. It is read again only if its stamp has changed.

    The cache keeps a run from reading other files again, which would make --watch watch them.
    """
    return marking.holds_code(file)


def print_summary(marks: list[Mark], skipped: list[str]) -> None:
    """Print the totals, under a table of each file's results if there is more than one file."""
    passed = sum(mark.passed for mark in marks)
    failed = sum(mark.failed for mark in marks)
    not_loaded = [mark for mark in marks if mark.error is not None]
    totals = score_line(passed + failed, failed)
    if not_loaded:
        totals += ", " + tr("{count} not loaded", count=len(not_loaded))
    has_several_files = len(marks) + len(skipped) > 1
    table = marking.table_of_marks(marks, skipped) if has_several_files else []
    say(*table, totals)


def print_json_summary(marks: list[Mark], skipped: list[str]) -> None:
    """Print the totals, each program's results and the skipped files, as one JSON object."""
    say_json(
        {
            "passed": sum(mark.passed for mark in marks),
            "failed": sum(mark.failed for mark in marks),
            "programs": [mark_as_json(mark) for mark in marks],
            "skipped": skipped,
        }
    )


def mark_as_json(mark: Mark) -> dict[str, object]:
    """Return the mark's fields as a dict, without "error" if there is none."""
    return {key: value for key, value in asdict(mark).items() if value is not None}
