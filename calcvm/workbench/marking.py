"""Running tests on files and folders. Each program gets a mark, as homework does."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..asm.parser import split_into_lines
from ..asm.program import Test
from ..errors import CalcError, SourceError
from ..files import cannot_read, read_file
from ..formats.page import Page, line_looks_like_code
from ..formats.reader import read_program
from ..language import one_line, tr
from ..output import print_error, print_to_stderr
from .testing import run_tests

_PATH_AND_COLON = re.compile(r"(.+?\.\w+):")  # `hw/ann.txt: 1 passed`, `hw/ann.txt:3:1: error`
LINES_SEARCHED_FOR_CODE = 500  # at the start of a file


@dataclass
class Mark:
    """How one program did in its tests. The field names are keys of `calcvm test --json`."""

    path: str
    passed: int = 0
    failed: int = 0
    error: str | None = None  # why it did not load


def walk_files(path: str, errors: list[OSError]) -> Iterator[str]:
    """Yield the ordinary files under a folder, in sorted order, or `path` if it is no folder.

    Links are followed, but each folder is visited once. Hidden files and folders are left out.
    What cannot be read is appended to `errors`.
    """
    if not os.path.isdir(path):
        yield path
        return
    visited = set()
    for folder, subfolders, file_names in os.walk(path, onerror=errors.append, followlinks=True):
        try:
            real_folder = os.path.realpath(folder)
        except OSError:  # the current folder has been removed
            return
        if real_folder in visited:
            subfolders.clear()
            continue
        visited.add(real_folder)
        subfolders[:] = sorted_visible(subfolders)
        for name in sorted_visible(file_names):
            file = os.path.normpath(os.path.join(folder, name))
            if is_ordinary_file(file, errors):
                yield file


def sorted_visible(names: list[str]) -> list[str]:
    """Return the file names that do not start with a dot, sorted."""
    return sorted(name for name in names if not name.startswith("."))


def is_ordinary_file(path: str, errors: list[OSError]) -> bool:
    """Return whether the path is an ordinary file. If it cannot be examined, append to `errors`.

    A broken link is worth reporting, since it may have been a folder of tests.
    """
    try:
        os.stat(path)
    except OSError as error:
        errors.append(error)
        return False
    return os.path.isfile(path)


def has_source_suffix(path: str) -> bool:
    """Return whether the path ends in .calc, in any letter case."""
    return path.lower().endswith(".calc")


def holds_code(path: str) -> bool:
    """Return whether the file can be read, and has a line near its start that looks like code.

    This keeps a note, a picture or a report in a folder of homework from counting as a broken
    program.
    """
    try:
        first_lines = split_into_lines(read_file(path), path)[:LINES_SEARCHED_FOR_CODE]
        if first_lines and starts_report(first_lines[0].text, path):
            return False
        return any(line_looks_like_code(line) for line in Page.from_lines(first_lines).lines)
    except CalcError:
        return False


def starts_report(line: str, path: str) -> bool:
    """Return whether the first line of the file at `path` is one that `calcvm test` prints.

    Such a line is JSON, an error of calcvm's, or starts with another file's path and a colon.
    """
    if line.startswith(('{"passed":', "calcvm: ")):
        return True
    named = _PATH_AND_COLON.match(line)
    return named is not None and os.path.isfile(named[1]) and not os.path.samefile(named[1], path)


def mark_program(path: str, model: str | None, tests: list[Test] | None) -> tuple[Mark, list[str]]:
    """Load a program, run `tests` on it, and return its mark and the lines of its report.

    The mark holds the counts of passed and failed tests, or why the program did not load. If
    `tests` is None, the program's own tests are run. Warnings and errors are printed to stderr.
    """
    try:
        program = read_program(path, model)
        print_to_stderr(program.warnings)
        if tests is None:
            tests = program.tests
        failed, report = run_tests(path, program, tests)
    except CalcError as error:
        print_error(error)
        return Mark(path, error=summarise_error(error)), [tr("{name}: cannot be loaded", name=path)]
    if not tests:
        return Mark(path), [tr("{name}: no tests", name=path)]
    return Mark(path, passed=len(tests) - failed, failed=failed), report


def summarise_error(error: CalcError) -> str:
    """Return the error's message, or for faulty source its first fault with the line number."""
    if not isinstance(error, SourceError):
        return error.message
    first = error.diagnostics[0]
    return f"{tr('line {line}', line=first.line)}: {first.message}"


def report_unreadable(error: OSError) -> Mark:
    """Print to stderr that a file cannot be read, and return a mark with that error."""
    fault = cannot_read(error.filename, error)
    print_error(fault)
    return Mark(str(error.filename), error=fault.message)


def table_of_marks(marks: list[Mark], skipped: list[str]) -> list[str]:
    """Return a blank line and a table: each program's counts or error, then the skipped paths."""
    first_column = [
        tr("program"),
        *(one_line(mark.path) for mark in marks),
        *map(one_line, skipped),
    ]
    width = max(map(len, first_column))
    lines = ["", f"{tr('program'):{width}}  {tr('passed'):>8}  {tr('failed'):>8}"]
    for mark in marks:
        result = f"{mark.passed:8}  {mark.failed:8}" if mark.error is None else mark.error
        lines.append(f"{one_line(mark.path):{width}}  {result}")
    for path in skipped:
        lines.append(f"{one_line(path):{width}}  {tr('skipped: no program')}")
    return lines
