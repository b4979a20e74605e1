"""`calcvm test`: runs the tests of files and folders, and prints a report."""

import os
from argparse import Namespace
from dataclasses import asdict

from ..errors import CalcError
from ..formats.reader import read_program
from ..language import tr
from ..output import print_error, print_to_stderr, say, say_json
from ..workbench import marking
from ..workbench.marking import Mark
from ..workbench.testing import score_line
from . import BAD_INPUT, FAILED
from .options import Parser, is_same_file

WATCH_TIMEOUT = 300  # milliseconds, after which the watcher yields even if nothing has changed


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
        run_on_every_change(options)
        return 0
    return run_all(options)


def run_on_every_change(options: Namespace) -> None:
    """Run the tests, and again whenever a program in their folders changes, until Ctrl-C.

    A CalcError in one run is printed, and the watching goes on.
    """
    from watchfiles import watch

    changes = watch(
        *folders_to_watch(options),
        watch_filter=lambda _change, path: may_affect_tests(path),
        rust_timeout=WATCH_TIMEOUT,
        yield_on_timeout=True,
    )
    # The first time-out starts the first run, so that no change during that run is missed.
    for count, changed_files in enumerate(changes):
        is_first_run = count == 0
        if changed_files or is_first_run:
            try:
                run_all(options)
            except CalcError as error:
                print_error(error)
            print_to_stderr([tr("Watching for changes; Ctrl-C ends it."), ""])


def folders_to_watch(options: Namespace) -> list[str]:
    """Return each folder on the command line, and the folder of each file there, if it exists.

    The --tests file counts too. If none of the folders exists, return ["."].
    """
    paths = list(options.paths)
    if options.tests:
        paths.append(options.tests)
    folders = {os.path.abspath(path if os.path.isdir(path) else f"{path}/..") for path in paths}
    existing = [folder for folder in folders if os.path.isdir(folder)]
    return existing or ["."]


def may_affect_tests(path: str) -> bool:
    """Return whether a changed file is source or holds code, and so may be part of a program."""
    if marking.has_source_suffix(path):
        return True
    return os.path.isfile(path) and marking.holds_code(path)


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
    file itself is not.
    """
    if not tests_file:
        return marking.has_source_suffix(file)
    if is_same_file(file, tests_file):
        return False
    return marking.has_source_suffix(file) or marking.holds_code(file)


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
