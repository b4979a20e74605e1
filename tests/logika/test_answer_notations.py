"""Answers may be written as other solvers write them."""

from calcvm.logika.rules import parse_answer


def test_answers_as_other_solvers_write_them():
    forms = [
        "1A2B",
        "1a2b",
        "1-2",
        "1b2w",
        "2 whites, 1 black",
        "1 чёрный и 2 белых",
        "1 бык 2 коровы",
        "1б2к",
        "1B 2C",
        "2к, 1б",
        "1ч2б",
    ]
    assert {parse_answer(text) for text in forms} == {(1, 2)}


def test_text_that_only_resembles_an_answer_is_not_one():
    assert {parse_answer(text) for text in ["1 black 2 black", "1b2", "black", "1a"]} == {None}


def test_solve_takes_these_notations(cli):
    assert cli("solve", "mastermind", "1122=1A0B", "1344=0-1").out.startswith("3526")
