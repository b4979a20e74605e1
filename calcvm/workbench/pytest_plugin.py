"""Collects the tests in .calc files, and offers the `calculator` fixture.

pytest loads this in every project of the environment, so it imports the rest only on use.
"""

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
    if b".test" not in file_path.read_bytes().replace(b"\0", b"").lower():  # zeros: UTF-16
        return None
    return CalcFile.from_parent(parent, path=file_path)


class CalcFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from ..asm.reader import read_program
        from ..errors import CalcError, printable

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

        if failure := run_test(self.program, self.test).failure:
            pytest.fail(str(failure), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.test.place.line - 1, self.name
