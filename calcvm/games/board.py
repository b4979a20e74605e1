"""The board, as lines of (style, text) pieces. It reads the same without the styles."""

from ..language import phrase, tr
from ..logika.rules import Answer
from .record import Round, Row

Line = list[tuple[str, str]]
BLACK, WHITE = ("class:pin.black", "●"), ("class:pin.white", "○")
NO_PIN, GAP = ("class:pin.none", "·"), ("class:pin", " ")

USUAL_ROWS = 12
COUNTS = (
    phrase("no"),
    phrase("one"),
    phrase("two"),
    phrase("three"),
    phrase("four"),
    phrase("five"),
    phrase("six"),
)


def pegs(code: str) -> Line:
    return [(f"class:peg.{digit}", f" {digit} ") for digit in code]


def pins(answer: Answer, holes: int) -> Line:
    return [BLACK] * answer.blacks + [WHITE] * answer.whites + [NO_PIN] * (holes - sum(answer))


def row_line(number: int, row: Row) -> Line:
    spaced = [piece for pin in pins(row.answer, len(row.guess)) for piece in (pin, GAP)]
    written = ("", f"  {row.answer}  {row.answer.message}")
    return [("", f"{number:3}  "), *pegs(row.guess), ("", "  "), GAP, *spaced, written]


def last_rows(round: Round, count: int) -> list[Line]:
    first = max(len(round.rows) - count, 0)
    return [row_line(number, row) for number, row in enumerate(round.rows[first:], first + 1)]


def in_full(answer: Answer) -> str:
    """Such as "0.1: no black, one white"."""
    blacks, whites = (tr(COUNTS[count]) for count in answer)
    return tr(
        "{answer}: {blacks} black, {whites} white", answer=str(answer), blacks=blacks, whites=whites
    )


def in_words(answer: Answer) -> str:
    blacks = [tr("{count:black|black}", count=answer.blacks)] if answer.blacks else []
    whites = [tr("{count:white|white}", count=answer.whites)] if answer.whites else []
    return ", ".join(blacks + whites) or tr("no pins")


def legend() -> Line:
    black = ("", " " + tr("black: right digit, right place.") + "  ")
    return [BLACK, black, WHITE, ("", " " + tr("white: right digit, wrong place."))]
