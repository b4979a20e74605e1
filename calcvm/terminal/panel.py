"""The calculator's face, under the prompt: eight lines of 80 columns."""

from ..asm.keys import KEY_NAMES
from ..asm.registers import NAMES, STACK, register_numbers
from ..calculator import Calculator
from ..errors import printable
from ..machine.display import short
from ..machine.state import CELL
from ..play.board import Line
from ..play.table import DISPLAY
from ..workbench.explain import next_instruction
from .session import Session

# The top, middle and bottom of each glyph.
SEGMENTS = {
    " ": ("   ", "   ", "   "),
    "0": (" _ ", "| |", "|_|"),
    "1": ("   ", "  |", "  |"),
    "2": (" _ ", " _|", "|_ "),
    "3": (" _ ", " _|", " _|"),
    "4": ("   ", "|_|", "  |"),
    "5": (" _ ", "|_ ", " _|"),
    "6": (" _ ", "|_ ", "|_|"),
    "7": (" _ ", "  |", "  |"),
    "8": (" _ ", "|_|", "|_|"),
    "9": (" _ ", "|_|", " _|"),
    "-": ("   ", " _ ", "   "),
    "L": ("   ", "|  ", "|_ "),
    "C": (" _ ", "|  ", "|_ "),
    "Г": (" _ ", "|  ", "|  "),
    "E": (" _ ", "|_ ", "|_ "),
}
CASE = "#d0d0d0 bg:#303030"
PUBLIC = ("slot", "ten", "turns", "blacks", "misses", "hits")  # these say nothing of a secret


def seven_segments(display: str) -> list[str]:
    rows = ["", "", ""]
    for char in display:
        if char == ".":
            rows[2] = rows[2][:-1] + "."
        else:
            rows = [f"{row}{part} " for row, part in zip(rows, SEGMENTS[char], strict=True)]
    return rows


def panel(session: Session) -> list[Line]:
    calc, m = session.calc, session.calc.state
    names = {f"R{index:X}": name for name, index in reversed(calc.program.registers.items())}
    values = {name: short(number) for name, number in register_numbers(m).items()}
    if session.host.hides_registers:
        paused = m.steps == calc.paused_at  # in mid-run even X may hold a peg
        public = [name for name in values if names.get(name) in PUBLIC] + ["X"] * (not paused)
        values = {name: values[name] for name in public}

    indicator = seven_segments(calc.display if "X" in values else " " * 12)
    left: list[Line] = [[(CASE, " "), (DISPLAY, row)] for row in indicator]
    left.append([(CASE, f" {printable(status(calc)):48.48}")])
    stack = [f"  {name} {values.get(name, '•••')}" for name in "TZYX"]
    lines = [[*row, (CASE, level)] for row, level in zip(left, stack, strict=True)]

    shown = [name for name in (*NAMES[len(STACK) :], "X1") if name in values]
    cells = [cell(name, names.get(name, ""), values[name]) for name in shown]
    rows = ["".join(cells[at : at + 4]) for at in range(0, len(cells), 4)]
    if session.host.hides_registers:
        rows.append(" " + session.host.tr("the registers hold the secret; peek shows them"))
    return lines + [[(CASE, row)] for row in rows]


def status(calc: Calculator) -> str:
    """The switches, a pending prefix and the next instruction."""
    m, program = calc.state, calc.program
    mode = calc.angle.upper() + " PRG" * m.programming + f" {KEY_NAMES[m.prefix]}" * bool(m.prefix)
    label = program.label_before(CELL[m.pc]) if CELL[m.pc] < len(program.code) else None
    return f"{mode}  {m.pc:02X}: {next_instruction(m, program)}" + f"  (in {label})" * bool(label)


def cell(register: str, name: str, value: str) -> str:
    """The program's name for the register gives way to a long value."""
    name = printable(name)[: max(15 - len(value), 0)]
    return f" {' '.join(filter(None, [register, name, value])):19.19}"
