"""The debugger's pane: the source around the next step, the registers and the stack."""

from ...asm.registers import STACK, register_numbers
from ...digits import short
from ...errors import printable
from ...formats.shelf import is_bundled
from ...language import in_russian, tr
from ...machine.models import ADDRESS
from ...workbench.explain import memory_items
from ..session import Session
from .drawing import FAINT, Strip, width_of

NOW = "class:pane.now"


def debug_rows(session: Session, width: int, height: int) -> list[Strip]:
    """The stack is at the foot, so that it stays still."""
    if session.host.hides_registers:
        values: list[Strip] = [[(FAINT, " " + tr("peek shows the registers"))]]
    else:
        registers = register_rows(session, width, only_named=False)
        if len(registers) > height // 3 and names_of(session):
            registers = register_rows(session, width, only_named=True)
        values = registers[: height - len(STACK) - 4] + stack_rows(session)
    room = height - len(values) - 1
    code = code_rows(session, width, room)
    return [*code, *[[]] * (room - len(code)), [(FAINT, "─" * width)], *values]


def is_nameless(session: Session) -> bool:
    """The bundled programs' names and remarks are English, so in Russian they are left out."""
    return in_russian() and is_bundled(session.calc.program)


def names_of(session: Session) -> dict[str, str]:
    registers = {} if is_nameless(session) else session.calc.program.registers
    return {f"R{index:X}": name for name, index in reversed(registers.items())}


def code_rows(session: Session, width: int, height: int) -> list[Strip]:
    """The source as written, while memory holds it and it has room; otherwise, memory."""
    calc, program = session.calc, session.calc.program
    unchanged = bytes(calc.state.memory).rstrip(b"\0") == program.code.rstrip(b"\0")
    is_source = program.items and unchanged and calc.next_step < len(program.places)
    is_source = is_source and width >= 50 and not is_nameless(session)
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
    for step, item in memory_items(calc, calc.next_step + 1, not is_nameless(session)):
        rows += [[("class:pane.title", f"  {printable(label)}:")] for label in item.labels]
        is_next = step <= calc.next_step < step + item.size
        current = len(rows) if is_next else current
        number, text = f"{ADDRESS[step]:02X} {item.code[0]:02X} ", printable(str(item))
        rows.append(
            [*marks(step in breaks, is_next), (FAINT, number), (NOW if is_next else "", text)]
        )
    return rows, current


def stack_rows(session: Session) -> list[Strip]:
    numbers = register_numbers(session.calc.state)
    return [
        [(FAINT, f" {name:3}"), ("class:pane.title" if name == "X" else "", short(numbers[name]))]
        for name in ("T", "Z", "Y", "X", "X1")
    ]


def register_rows(session: Session, width: int, only_named: bool) -> list[Strip]:
    names = names_of(session)
    cells: list[Strip] = [
        [
            (FAINT, f" {name} "),
            ("", printable(f"{names[name]} " if name in names else "")),
            ("bold", short(number)),
        ]
        for name, number in register_numbers(session.calc.state).items()
        if name not in STACK and (name in names or (number and not only_named))
    ]
    return columns(cells, 14 if width < 50 else 22, width)


def columns(cells: list[Strip], least: int, width: int) -> list[Strip]:
    """As many to a row as fit. A cell that is too wide takes the room of the next as well."""
    size = width // max(width // least, 1)
    rows: list[Strip] = []
    for cell in cells:
        needed = -(-(width_of(cell) + 1) // size) * size
        if not rows or width_of(rows[-1]) + needed > width:
            rows.append([])
        rows[-1] += [*cell, ("", " " * (needed - width_of(cell)))]
    return rows
