"""The board, as lines of (style, text) pieces. It reads the same without the styles."""

from .record import Round

Line = list[tuple[str, str]]

COLOURS: tuple[str, ...] = ("#8a8a8a", "#ff5f5f", "#ffaf00", "#ffff5f", "#5fd75f")
COLOURS += ("#5fd7ff", "#8787ff", "#ff87d7", "#ffffff", "#af875f")
WOOD = "bg:#af875f"


def pegs(code: str) -> Line:
    return [(f"bold #000000 bg:{COLOURS[int(digit)]}", f" {digit} ") for digit in code]


def board(round: Round) -> list[Line]:
    lines: list[Line] = []
    for number, row in enumerate(round.rows, 1):
        pins = [
            (f"#000000 {WOOD}", " " + "● " * row.blacks),
            (f"bold #ffffff {WOOD}", "○ " * row.whites),
            (f"#5f5f00 {WOOD}", "· " * (round.game.pegs - sum(row.answer))),
        ]
        written = ("", f"  {row.answer}  {row.answer.message}")
        lines.append([("", f"{number:3}  "), *pegs(row.guess), ("", "  "), *pins, written])
    return lines
