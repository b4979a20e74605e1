"""Answers may be written as other solvers write them."""

from calcvm.logika.rules import answer_in


def test_answers_as_other_solvers_write_them(cli):
    forms = [
        "1A2B",
        "1a2b",
        "1-2",
        "1b2w",
        "2 whites, 1 black",
        "1 чёрный и 2 белых",
        "1 бык 2 коровы",
    ]
    assert {answer_in(text) for text in forms} == {(1, 2)}
    assert {answer_in(text) for text in ["1 black 2 black", "1b2", "black", "1a"]} == {None}
    assert cli("solve", "mastermind", "1122=1A0B", "1344=0-1").out.startswith("3526")
