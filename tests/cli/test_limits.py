"""Input past its limit is refused as it passes, and users' text cannot forge a line of a report."""

import io
import os
import shutil
from pathlib import Path

import pytest
from helpers import DATA

from calcvm import CalcError, Calculator, assemble, read_program
from calcvm.files import MAX_BYTES

FORGING_NAME = "a\nFORGED 9 passed.calc"


class MeasuredInput(io.BytesIO):
    """Standard input that notes how much had been read when the first error was printed."""

    def __init__(self, data, capsys):
        super().__init__(data)
        self.capsys = capsys
        self.printed = ""
        self.position_at_error = None

    def readline(self, size=-1):
        self.printed += "".join(self.capsys.readouterr())
        if "too large" in self.printed and self.position_at_error is None:
            self.position_at_error = self.tell()
        return super().readline(size)


@pytest.mark.parametrize(
    "flood",
    [
        "1 " * 2 * MAX_BYTES + "\n",
        "paste\n" + "1 " * 2 * MAX_BYTES + "\nSIN\nend\n",
        "paste\n" + f"SIN ; {'x' * 10_000}\n" * 400 + "end\n",
        "00 SIN\n" + f"01 SIN ; {'x' * 10_000}\n" * 400 + "end\n",
    ],
    ids=["keys", "a line of a paste", "a paste", "a listing"],
)
def test_a_flood_through_a_pipe_is_refused_once_and_the_session_goes_on(
    cli, capsys, monkeypatch, flood
):
    stream = MeasuredInput(f"{flood}list\n7 x^2\n".encode(), capsys)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stream))
    assert cli().status == 0
    assert stream.position_at_error < 1.1 * MAX_BYTES
    assert stream.printed.count("error") == 1
    assert "Memory is empty" in stream.printed
    assert "[ 49. " in stream.printed


@pytest.mark.parametrize("take", [assemble, Calculator().press])
def test_a_flood_is_refused_by_the_library(take):
    with pytest.raises(CalcError, match="too large"):
        take("1 " * MAX_BYTES)


@pytest.mark.parametrize(
    ("call", "argument"), [(Calculator().press, 5), (assemble, b"x"), (read_program, None)]
)
def test_an_argument_of_the_wrong_type_is_a_calc_error(call, argument):
    with pytest.raises(CalcError, match=f"is needed, not {type(argument).__name__}"):
        call(argument)


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name")
@pytest.mark.parametrize(
    "source",
    ['SIN\n.test "t"\n.press 1 RS\n.expect X = 5', "2 * STOP", "nonsense", "", "1 0 / STOP"],
)
@pytest.mark.parametrize(
    "words",
    [
        ["test", "."],
        ["test", ".", "--tests", "digit-sum"],
        ["run", FORGING_NAME, "--max-steps", "50"],
        ["asm", FORGING_NAME, "-o", FORGING_NAME],
        ["compare", FORGING_NAME, "--with", "circle", "--keys", "{n} RTN RS", "--for", "n=1..2"],
        ["compare", "circle", "--with", FORGING_NAME, "--keys", "{n} RTN RS", "--for", "n=1..2"],
        ["squeeze", FORGING_NAME, "--cases", "5", "--max-steps", "200"],
        ["verify", FORGING_NAME, "--pairs", "5", "--max-steps", "200"],
        ["play", FORGING_NAME],
        [FORGING_NAME],
    ],
    ids=lambda words: " ".join(words[:2]).replace(FORGING_NAME, "NAME"),
)
@pytest.mark.slow
def test_a_files_name_forges_no_line(cli, monkeypatch, source, words):
    Path(FORGING_NAME).write_text(source)
    shutil.copy(DATA / "dialogues/nim.calc", ".")
    monkeypatch.setattr("sys.stdin", io.StringIO("step\nabout\ntest\nreset\nprograms"))
    _, out, err = cli(*words)
    assert "unrecognized" not in err
    assert [line for line in (out + err).splitlines() if line.lstrip().startswith("FORGED")] == []


def test_a_references_error_forges_no_line(cli):
    Path("ref.py").write_text("def f(n):\n    raise ValueError('x\\nFORGED')")
    _, out, err = cli(
        "compare", "circle", "--with", "ref.py:f", "--keys", "{n} RS", "--for", "n=1..2"
    )
    assert r"x\nFORGED" in out + err


def test_a_number_is_no_program_to_load():
    with pytest.raises(CalcError, match="load takes"):
        Calculator().load(5)


def test_a_line_that_is_too_long_answers_no_question(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"challenge\n{'1' * 2 * MAX_BYTES}\n12345\n"))
    out = cli().out
    assert "A code has" not in out
    assert "--challenge" in out
