"""`calcvm test`: paths in, report out."""

import os
from argparse import Namespace
from pathlib import Path

from ..asm.reader import read_program
from ..errors import CalcError
from ..output import complain, say, warn
from .testing import run_tests


def sources(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    found = (file for file in Path(path).rglob("*") if file.suffix.lower() == ".calc")
    visible = (
        file for file in found if not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    return sorted(map(str, visible))


def main(options: Namespace) -> int:
    """A file that cannot be read does not keep the others from being tested."""
    common = read_program(options.tests).tests if options.tests else None
    total = failed = unreadable = untested = 0
    for path in options.paths:
        before = total + unreadable
        for source in sources(path):
            try:
                program = read_program(source)
                warn(program.warnings)
                tests = program.tests if common is None else common
                failures, report = run_tests(source, program, tests)
            except CalcError as error:
                complain(error)
                say(f"{source}: cannot be loaded")
                unreadable += 1
                continue
            say(*(report if tests else [f"{source}: no tests"]))
            total, failed = total + len(tests), failed + failures
        if total + unreadable == before:
            warn([f'calcvm: no tests in {path}; a test starts with .test "name"'])
            untested += 1
    say(
        f"{total - failed} passed, {failed} failed"
        + f", {unreadable} not loaded" * bool(unreadable)
    )
    return 2 if unreadable else 1 if failed or untested else 0
