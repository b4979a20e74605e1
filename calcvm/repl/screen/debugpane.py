"""The side pane outside a game: the source around the next step, the stack and the registers."""

from ...asm.registers import STACK, register_numbers
from ...digits import short
from ...errors import printable
from ...language import tr
from ...machine.models import ADDRESS
from ...workbench.explain import memory_items
from ..session import Session
from .drawing import Strip, fitted, width_of

FAINT, NOW = "class:pane.faint", "class:pane.now"


def debug_rows(session: Session, width: int, height: int) -> list[Strip]:
    values = value_rows(session, width, only_named=False)
    if len(values) > height // 2 + 1 and session.calc.program.registers:
        values = value_rows(session, width, only_named=True)
    values = values[: height - 4]
    code = code_rows(session, width, height - len(values) - 1)
    return [*code, *[[]] * (height - len(values) - 1 - len(code)), [(FAINT, "─" * width)], *values]


def code_rows(session: Session, width: int, height: int) -> list[Strip]:
    """The source as written, while memory holds it and it has room; otherwise, memory."""
    calc, program = session.calc, session.calc.program
    unchanged = bytes(calc.state.memory).rstrip(b"\0") == program.code.rstrip(b"\0")
    is_source = program.items and unchanged and calc.next_step < len(program.places) and width >= 50
    rows, current = source_rows(session) if is_source else memory_rows(session)
    first = max(min(current - height // 3, len(rows) - height), 0)
    return rows[first : first + height]


def marks(has_break: bool, is_next: bool) -> Strip:
    return [
        ("class:pane.break", "*" if has_break else " "),
        ("class:pane.next", "▸" if is_next else " "),
    ]


def source_rows(session: Session) -> tuple[list[Strip], int]:
    program = session.calc.program
    now = program.places[session.calc.next_step]
    item = next((each for each in program.items if each.place == now), None)
    steps = [point.step for point in session.debugger.breakpoints if point.step is not None]
    breaks = {str(program.places[step]) for step in steps if step < len(program.places)}
    lines = [each for each in program.statements if each.place.file == now.file]
    lines = [each for each in lines if abs(each.place.line - now.line) < 60]
    rows: list[Strip] = []
    for place, _, _, _, remark in lines:
        row = [*marks(str(place) in breaks, place.line == now.line), (FAINT, f"{place.line:3} ")]
        code = place.source[: remark.column - 1] if remark else place.source
        if place.line == now.line:
            start = now.column - 1
            end = start + (len(item.text) if item else 1)
            row += [("", printable(code[:start])), (NOW, printable(code[start:end]))]
            code = code[end:]
        rows.append(
            [*row, ("", printable(code)), (FAINT, printable(remark.text if remark else ""))]
        )
    return rows, [each.place.line for each in lines].index(now.line)


def memory_rows(session: Session) -> tuple[list[Strip], int]:
    calc, breaks = session.calc, {point.step for point in session.debugger.breakpoints}
    rows: list[Strip] = []
    current = 0
    for step, item in memory_items(calc, least=calc.next_step + 1):
        rows += [[("class:pane.title", f"  {printable(label)}:")] for label in item.labels]
        is_next = step <= calc.next_step < step + item.size
        current = len(rows) if is_next else current
        number, text = f"{ADDRESS[step]:02X} {item.code[0]:02X} ", printable(str(item))
        rows.append(
            [*marks(step in breaks, is_next), (FAINT, number), (NOW if is_next else "", text)]
        )
    return rows, current


def value_rows(session: Session, width: int, only_named: bool) -> list[Strip]:
    if session.host.hides_registers:
        return [[(FAINT, " " + tr("peek shows the registers"))]]
    numbers = register_numbers(session.calc.state)
    names = {
        f"R{index:X}": name for name, index in reversed(session.calc.program.registers.items())
    }
    stack: list[Strip] = [
        [(FAINT, f" {name:3}"), ("class:pane.title" if name == "X" else "", short(numbers[name]))]
        for name in ("Z", "T", "Y", "X1", "X")
    ]
    registers: list[Strip] = [
        [
            (FAINT, f" {name} "),
            ("", printable(f"{names[name]} " if name in names else "")),
            ("bold", short(number)),
        ]
        for name, number in numbers.items()
        if name not in STACK and (name in names or (number and not only_named))
    ]
    return columns(stack, 14, min(width, 44)) + columns(registers, 14 if width < 50 else 22, width)


def columns(cells: list[Strip], least: int, width: int) -> list[Strip]:
    """As many to a row as fit. A cell that is too wide takes the room of the next as well."""
    size = width // max(width // least, 1)
    rows: list[Strip] = []
    for cell in cells:
        needed = -(-(width_of(cell) + 1) // size) * size
        if not rows or width_of(rows[-1]) + needed > width:
            rows.append([])
        rows[-1] += fitted(cell, min(needed, width), "")
    return rows
