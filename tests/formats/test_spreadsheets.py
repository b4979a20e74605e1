"""A spreadsheet's quoted cell may have line breaks in it."""

import csv
import io

import pytest

from calcvm import SourceError
from calcvm.formats.reader import read_text

REMARKS = [
    "keep it\nfor later",
    "keep it\r\nfor later",
    "\nkeep\n\nit\n",
    'keep; it,\nfor "later"\n# really',
    "keep\n01 С/П\n5 times",
    "keep\n01,this\n01;that\n01\tthose",
    "keep\nR1=5\n.reg a = 1\nhin 0 50",
]


def export(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("remark", REMARKS)
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_broken_remark_is_one_cell(remark, delimiter, quoting):
    rows = [
        ("Step", "Key", "What it\ndoes"),
        ("00", "П3", remark),
        ("01", "Fx²", "square"),
        ("02", "С/П", "stop\nhere"),
    ]
    program = read_text(export(rows, delimiter=delimiter, quoting=quoting))
    assert program.code == bytes.fromhex("43 22 50")
    assert program.setup == []
    assert program.warnings == []


@pytest.mark.parametrize("order", [(0, 2, 1), (1, 0, 2), (2, 0, 1)])
def test_the_broken_cell_may_be_in_any_column(order):
    rows = [("0", "П3", "keep it\nfor later"), ("1", "F\nx²", "square"), ("2", "С/П", "stop")]
    text = export([[row[column] for column in order] for row in rows])
    assert read_text(text).code == bytes.fromhex("43 22 50")


def test_later_lines_keep_their_numbers():
    with pytest.raises(SourceError, match=":4:4: error: unknown instruction 'WHAT'"):
        read_text('00,П3,"keep\nit\nsafe"\n01,WHAT,square\n02,С/П,stop')


@pytest.mark.parametrize(
    "text",
    [
        '00,П3,"\n01,Fx²,"\n02,С/П,stop',
        '00,П3,keep\n01,Fx²,"square\n02,С/П,stop"',
        '00,П3,"keep\n01,Fx²,square\n02,С/П,stop',
        '00 П3 ;"keep\n01 Fx² ; it"\n02 С/П',
        'STO 3 ;"keep\nx^2 ; it"\nSTOP',
    ],
)
def test_a_stray_quote_hides_no_step(text):
    assert read_text(text).code == bytes.fromhex("43 22 50")
