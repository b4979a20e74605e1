"""Collects the tests in .calc files, and offers the `calculator` fixture.

pytest loads this in every project of the environment, so it imports the rest only on use.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from ..asm.program import Program, Test
    from ..calculator import Calculator


@pytest.fixture
def calculator() -> "Calculator":
    """An MK-61, just switched on, with its random key seeded."""
    from ..calculator import Calculator

    return Calculator(seed=0)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() != ".calc":
        return None
    return CalcFile.from_parent(parent, path=file_path) if is_ours(file_path) else None


def is_ours(path: Path) -> bool:
    """Other tools use the suffix too. Ours has a test, with a line of keys or an expectation."""
    from ..errors import CalcError
    from ..files import read_file

    try:
        text = read_file(path).replace("\r", "\n") if path.is_file() else ""
    except CalcError:
        return False
    patterns = (r'(?im)^[^\w\n;#]{0,200}\.test\s*"', r"(?im)^[^\w\n;#]{0,200}\.(press|expect)\b")
    return all(re.search(pattern, text) for pattern in patterns)


class CalcFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from ..errors import CalcError, printable
        from ..formats.reader import read_program

        try:
            program = read_program(self.path)
        except CalcError as error:
            raise self.CollectError(printable(str(error))) from None
        for test in program.tests:
            yield CalcTest.from_parent(self, name=printable(test.name), program=program, test=test)


class CalcTest(pytest.Item):
    def __init__(self, *, program: "Program", test: "Test", **options: Any) -> None:
        super().__init__(**options)
        self.program, self.test = program, test

    def runtest(self) -> None:
        from .testing import run_test

        if failure := run_test(self.program, self.test, []):
            pytest.fail(str(failure), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.test.place.line - 1, self.name
