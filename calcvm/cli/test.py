"""`calcvm test`: paths in, report out."""

import os
from argparse import Namespace
from collections.abc import Iterator

from ..errors import CalcError
from ..files import cannot_read
from ..formats.reader import read_program
from ..language import tr
from ..output import complain, say, warn
from ..workbench.testing import run_tests, score_line
from . import BAD_INPUT, FAILED
from .options import Parser


def options(parser: Parser) -> None:
    parser.text("paths", "PATH", tr("a file, or a folder of them"), nargs="+")
    parser.text("--tests", "FILE", tr("run this file's tests on each program"))
    parser.model()
    parser.flag("--watch", tr("run again whenever a file changes, until Ctrl-C"))


def sources(path: str, errors: list[OSError]) -> Iterator[str]:
    """Through links too, but each folder once. Hidden files and folders are left out."""
    if not os.path.isdir(path):
        yield path
        return
    seen = set()
    for folder, folders, files in os.walk(path, onerror=errors.append, followlinks=True):
        if os.path.realpath(folder) in seen:
            folders.clear()
            continue
        seen.add(os.path.realpath(folder))
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(name for name in files if not name.startswith(".")):
            file = os.path.normpath(os.path.join(folder, name))
            try:
                os.stat(file)  # a broken link may have been a folder of tests
            except OSError as error:
                errors.append(error)
                continue
            if name.lower().endswith(".calc") and os.path.isfile(file):
                yield file


def main(options: Namespace) -> int:
    if not options.watch:
        return run_all(options, set())
    from watchfiles import watch

    files: set[str] = set()  # that the programs include; they stand beside them

    def matters(_: object, path: str) -> bool:
        return path.lower().endswith(".calc") or path in map(os.path.abspath, [*named, *files])

    named = [*options.paths, *filter(None, [options.tests])]
    folders = {os.path.abspath(path if os.path.isdir(path) else f"{path}/..") for path in named}
    existing = [folder for folder in folders if os.path.isdir(folder)] or ["."]
    # Its first time-out starts the first run, so that no change during that run is missed.
    changes = watch(*existing, watch_filter=matters, rust_timeout=300, yield_on_timeout=True)
    for count, changed in enumerate(changes):
        if changed or count == 0:
            try:
                run_all(options, files)
            except CalcError as error:
                complain(error)
            warn([tr("Watching for changes; Ctrl-C ends it."), ""])
    return 0


def run_all(options: Namespace, files: set[str]) -> int:
    """A file that cannot be read does not keep the others from being tested."""
    common = read_program(options.tests).tests if options.tests else None
    total = failed = unreadable = untested = 0
    for path in options.paths:
        before = total + unreadable
        errors: list[OSError] = []
        for source in sources(path, errors):
            try:
                program = read_program(source, options.model)
                files |= {line.file for line in program.lines}
                warn(program.warnings)
                tests = program.tests if common is None else common
                failures, report = run_tests(source, program, tests)
            except CalcError as error:
                complain(error)
                say(tr("{name}: cannot be loaded", name=source))
                unreadable += 1
                continue
            say(*(report if tests else [tr("{name}: no tests", name=source)]))
            total, failed = total + len(tests), failed + failures
        for each in errors:
            complain(cannot_read(each.filename, each))
            unreadable += 1
        if total + unreadable == before:
            hint = tr('a test starts with .test "name"')
            complain(CalcError(tr("no tests in {path}", path=path), hint))
            untested += 1
    lost = [tr("{count} not loaded", count=unreadable)] if unreadable else []
    say(", ".join([score_line(total, failed), *lost]))
    return BAD_INPUT if unreadable else FAILED if failed or untested else 0
