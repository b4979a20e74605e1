"""The calculator's face, under the prompt: eight lines of 80 columns."""

from ..asm.keys import KEY_NAMES
from ..asm.registers import NAMES, STACK, register_numbers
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
    calc, m, program = session.calc, session.calc.state, session.calc.program
    values = {name: short(number) for name, number in register_numbers(m).items()}
    names = {f"R{index:X}": name for name, index in reversed(program.registers.items())}
    hidden = session.host.hides_registers
    if hidden:
        public = [register for register, name in names.items() if name in PUBLIC]
        public += ["X"] * (m.steps != calc.paused_at)  # in mid-run it may hold a peg
        values = {name: value if name in public else "•••" for name, value in values.items()}
    stack = [f"  {name} {values[name]}" for name in "TZYX"]
    indicator = seven_segments(calc.display if values["X"] != "•••" else " " * 12)
    lines = [
        [(CASE, " "), (DISPLAY, row), (CASE, side)]
        for row, side in zip(indicator, stack, strict=False)
    ]
    switches = [
        calc.angle.upper(),
        *["PRG"] * m.programming,
        *[KEY_NAMES[m.prefix]] * bool(m.prefix),
    ]
    label = program.label_before(CELL[m.pc]) if CELL[m.pc] < len(program.code) else None
    status = (
        f" {' '.join(switches)}  {m.pc:02X}: {next_instruction(m, program)}"
        + f"  (in {label})" * bool(label)
    )
    lines.append([(CASE, f"{printable(status):49.49}{stack[3]}")])
    shown = [name for name in (*NAMES[len(STACK) :], "X1") if values[name] != "•••"]
    cells = [cell(name, names.get(name, ""), values[name]) for name in shown]
    for at in range(0, len(cells), 4):
        lines.append([(CASE, "".join(cells[at : at + 4]))])
    if hidden:
        lines.append(
            [(CASE, " " + session.host.tr("the registers hold the secret; peek shows them"))]
        )
    return lines


def cell(register: str, name: str, value: str) -> str:
    """The program's name for the register gives way to a long value."""
    name = printable(name)[: max(15 - len(value), 0)]
    return f" {' '.join(filter(None, [register, name, value])):19.19}"
