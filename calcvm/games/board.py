"""Drawing the board as styled text, and putting answers into words.

Everything reads the same without the styles.
"""

from ..language import phrase, tr
from ..logika.rules import Answer
from .record import Round, Row

Line = list[tuple[str, str]]  # pieces of (style, text), as prompt_toolkit takes them

BLACK = ("class:pin.black", "●")
WHITE = ("class:pin.white", "○")
NO_PIN = ("class:pin.none", "·")
PIN_GAP = ("class:pin", " ")

VISIBLE_ROWS = 12  # of the board, that are shown at once
COUNT_WORDS = (
    phrase("no"),
    phrase("one"),
    phrase("two"),
    phrase("three"),
    phrase("four"),
    phrase("five"),
    phrase("six"),
)


def draw_pegs(code: str) -> Line:
    """Return a styled piece for each digit of the code, in that digit's colour."""
    return [(f"class:peg.{digit}", f" {digit} ") for digit in code]


def draw_pins(answer: Answer, holes: int) -> Line:
    """Return a styled piece for each of the holes: black pins, white pins, then empty holes."""
    empty_holes = holes - answer.blacks - answer.whites
    return [BLACK] * answer.blacks + [WHITE] * answer.whites + [NO_PIN] * empty_holes


def draw_pegs_and_pins(number: int, row: Row) -> Line:
    """Return the start of a board's line: the row's number, its pegs and its pins."""
    line = [("", f"{number:3}  "), *draw_pegs(row.guess), ("", "  "), PIN_GAP]
    for pin in draw_pins(row.answer, holes=len(row.guess)):
        line += [pin, PIN_GAP]
    return line


def draw_row(number: int, row: Row) -> Line:
    """Return a whole line of the board: number, pegs, pins, and the answer as 2.1 and as 110."""
    answer = row.answer
    return [*draw_pegs_and_pins(number, row), ("", f"  {answer}  {answer.message}")]


def draw_last_rows(round: Round, count: int) -> list[Line]:
    """Return the board's lines for the last `count` rows of the round."""
    skipped = max(len(round.rows) - count, 0)
    return [draw_row(number, row) for number, row in enumerate(round.rows[skipped:], skipped + 1)]


def draw_black_legend() -> Line:
    """Return a black pin and a sentence that says what it means."""
    return [BLACK, ("", " " + tr("black: right digit, right place.") + "  ")]


def draw_white_legend() -> Line:
    """Return a white pin and a sentence that says what it means."""
    return [WHITE, ("", " " + tr("white: right digit, wrong place."))]


def describe_answer(answer: Answer) -> str:
    """Return the answer in figures and then in words, such as "0.1: no black, one white"."""
    return tr(
        "{answer}: {blacks} black, {whites} white",
        answer=str(answer),
        blacks=tr(COUNT_WORDS[answer.blacks]),
        whites=tr(COUNT_WORDS[answer.whites]),
    )


def describe_pins(answer: Answer) -> str:
    """Return the answer as text such as "2 black, 1 white", "1 white" or "no pins"."""
    parts = []
    if answer.blacks:
        parts.append(tr("{count:black|black}", count=answer.blacks))
    if answer.whites:
        parts.append(tr("{count:white|white}", count=answer.whites))
    return ", ".join(parts) or tr("no pins")


def describe_win(value: str, guesses: int) -> str:
    """Return the caption for the `value` on display after a win: "-3: won in 3 guesses"."""
    return tr("{value}: won in {count:guess|guesses}", value=value, count=guesses)
