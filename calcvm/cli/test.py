"""`calcvm test`: paths in, report out."""

import os
from argparse import Namespace
from dataclasses import asdict

from ..errors import CalcError
from ..formats.reader import read_program
from ..language import tr
from ..output import complain, say, say_json, warn
from ..workbench import marking
from ..workbench.marking import Mark
from ..workbench.testing import score_line
from . import BAD_INPUT, FAILED
from .options import Parser, is_same_file


def options(parser: Parser) -> None:
    parser.text("paths", "PATH", tr("a file, or a folder of them"), nargs="+")
    parser.text("--tests", "FILE", tr("run this file's tests on each program"))
    parser.model()
    parser.flag("--watch", tr("run again whenever a file changes, until Ctrl-C"))
    parser.json()


def main(options: Namespace) -> int:
    if not options.watch:
        return run_all(options)
    from watchfiles import watch

    named = [*options.paths, *filter(None, [options.tests])]
    folders = {os.path.abspath(path if os.path.isdir(path) else f"{path}/..") for path in named}
    existing = [folder for folder in folders if os.path.isdir(folder)] or ["."]

    def matters(_: object, path: str) -> bool:
        """Any file with code in it may be a program, or be included in one."""
        return marking.is_source(path) or (os.path.isfile(path) and marking.holds_code(path))

    # Its first time-out starts the first run, so that no change during that run is missed.
    changes = watch(*existing, watch_filter=matters, rust_timeout=300, yield_on_timeout=True)
    for count, changed in enumerate(changes):
        if changed or count == 0:
            try:
                run_all(options)
            except CalcError as error:
                complain(error)
            warn([tr("Watching for changes; Ctrl-C ends it."), ""])
    return 0


def run_all(options: Namespace) -> int:
    """A file that cannot be read does not keep the others from being tested."""
    marks: list[Mark] = []
    skipped: list[str] = []
    untested = 0
    for path in options.paths:
        found = marks_under(path, options, skipped)
        if not any(mark.passed or mark.failed or mark.error for mark in found):
            hint = tr('a test starts with .test "name"')
            complain(CalcError(tr("no tests in {path}", path=path), hint))
            untested += 1
        marks += found
    passed, failed = sum(mark.passed for mark in marks), sum(mark.failed for mark in marks)
    lost = sum(mark.error is not None for mark in marks)
    if options.json:
        programs = [
            {key: each for key, each in asdict(mark).items() if each is not None} for mark in marks
        ]
        say_json({"passed": passed, "failed": failed, "programs": programs, "skipped": skipped})
    else:
        table = marking.table_of_marks(marks, skipped) if len(marks) + len(skipped) > 1 else []
        notes = [tr("{count} not loaded", count=lost)] if lost else []
        say(*table, ", ".join([score_line(passed + failed, failed), *notes]))
    return BAD_INPUT if lost else FAILED if failed or untested else 0


def marks_under(path: str, options: Namespace, skipped: list[str]) -> list[Mark]:
    """In a folder, only source has tests of its own. But any listing can be marked by others."""
    tests = read_program(options.tests).tests if options.tests else None
    marks: list[Mark] = []
    errors: list[OSError] = []
    for file in marking.files_under(path, errors):
        is_program = file == path or marking.is_source(file)
        if options.tests and file != path:
            is_the_tests = is_same_file(file, options.tests)
            is_program = (is_program or marking.holds_code(file)) and not is_the_tests
            skipped += [] if is_program else [file]
        if is_program:
            mark, report = marking.marked(file, options.model, tests)
            marks.append(mark)
            if not options.json:
                say(*report)
    return marks + [marking.unreadable(error) for error in errors]
