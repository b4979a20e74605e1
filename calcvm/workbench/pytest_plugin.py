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

# The start of a line, with any indent or punctuation that does not begin a remark.
LINE_START = r"(?im)^[^\w\n;#]{0,200}"
TEST_HEADING = LINE_START + r'\.test\s*"'  # like: .test "name"
TEST_ACTION = LINE_START + r"\.(press|expect)\b"  # like: .press 5 RS


@pytest.fixture
def calculator() -> "Calculator":
    """Return an MK-61, just switched on, with its random key seeded."""
    from ..calculator import Calculator

    return Calculator(seed=0)


def collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Return a collector for a .calc file that holds calcvm tests, and None for any other file."""
    if file_path.suffix.lower() == ".calc" and holds_calcvm_tests(file_path):
        return CalcFile.from_parent(parent, path=file_path)
    return None


def report_that_pytest_is_old() -> str:
    return "calcvm: the tests in .calc files are NOT collected; that needs pytest 7 or later"


# An older pytest would refuse the hook's arguments, and so fail every run in the environment.
if hasattr(pytest, "version_tuple"):  # it came with pytest 7
    pytest_collect_file = collect_file
else:
    pytest_report_header = report_that_pytest_is_old


def holds_calcvm_tests(path: Path) -> bool:
    """Return whether the file is readable and has a `.test` line, and a `.press` or `.expect`.

    Other tools use the suffix .calc too, and their files must be left alone.
    """
    from ..errors import CalcError
    from ..files import read_file

    if not path.is_file():
        return False
    try:
        text = read_file(path).replace("\r", "\n")
    except CalcError:
        return False
    return bool(re.search(TEST_HEADING, text) and re.search(TEST_ACTION, text))


class CalcFile(pytest.File):
    """A .calc file, as pytest collects it."""

    def collect(self) -> Iterator[pytest.Item]:
        """Assemble the file and yield an item for each test. Faulty source is a CollectError."""
        from ..errors import CalcError, printable
        from ..formats.reader import read_program

        try:
            program = read_program(self.path)
        except CalcError as error:
            raise self.CollectError(printable(str(error))) from None
        for test in program.tests:
            yield CalcTest.from_parent(self, name=printable(test.name), program=program, test=test)


class CalcTest(pytest.Item):
    """One `.test` block of a .calc file, as pytest runs it."""

    def __init__(self, *, program: "Program", test: "Test", **options: Any) -> None:
        super().__init__(**options)
        self.program = program
        self.test = test

    def runtest(self) -> None:
        """Run the test, and fail with its diagnostic, without a Python traceback."""
        from .testing import run_test

        failure = run_test(self.program, self.test, observers=[])
        if failure:
            pytest.fail(str(failure), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        """Return the test's file, its line counted from 0, and its name, for pytest's report."""
        return self.path, self.test.place.line - 1, self.name
