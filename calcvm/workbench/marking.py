"""Running tests on files and folders, with a mark for each program."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from ..asm.parser import lines_of
from ..asm.program import Test
from ..errors import CalcError, SourceError
from ..files import cannot_read, read_file
from ..formats.page import Page, is_code
from ..formats.reader import read_program
from ..language import tr
from ..output import complain, warn
from .testing import run_tests


@dataclass
class Mark:
    path: str
    passed: int = 0
    failed: int = 0
    error: str | None = None  # why it did not load


def files_under(path: str, errors: list[OSError]) -> Iterator[str]:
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
            if os.path.isfile(file):
                yield file


def is_source(path: str) -> bool:
    return path.lower().endswith(".calc")


def holds_code(path: str) -> bool:
    """A note or a picture in a folder of homework is no program that fails to load."""
    try:
        return any(map(is_code, Page.of(lines_of(read_file(path), path)[:500]).lines))
    except CalcError:
        return False


def marked(path: str, model: str | None, tests: list[Test] | None) -> tuple[Mark, list[str]]:
    """With its report. Without `tests` it is marked by its own."""
    try:
        program = read_program(path, model)
        warn(program.warnings)
        tests = program.tests if tests is None else tests
        failed, report = run_tests(path, program, tests)
    except CalcError as error:
        complain(error)
        first = error.diagnostics[0] if isinstance(error, SourceError) else None
        cause = f"{tr('line {line}', line=first.line)}: {first.message}" if first else error.message
        return Mark(path, error=cause), [tr("{name}: cannot be loaded", name=path)]
    if not tests:
        return Mark(path), [tr("{name}: no tests", name=path)]
    return Mark(path, len(tests) - failed, failed), report


def unreadable(error: OSError) -> Mark:
    complain(fault := cannot_read(error.filename, error))
    return Mark(str(error.filename), error=fault.message)


def table_of_marks(marks: list[Mark], skipped: list[str]) -> list[str]:
    width = max(map(len, [tr("program"), *(mark.path for mark in marks), *skipped]))
    lines = ["", f"{tr('program'):{width}}  {tr('passed'):>8}  {tr('failed'):>8}"]
    for mark in marks:
        counts = f"{mark.passed:8}  {mark.failed:8}"
        lines.append(f"{mark.path:{width}}  {counts if mark.error is None else mark.error}")
    return lines + [f"{path:{width}}  {tr('skipped: no program')}" for path in skipped]
