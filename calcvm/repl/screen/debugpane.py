"""The debugger's pane: the program around its next step, the registers and the stack."""

import math

from ...asm.registers import STACK_REGISTERS, register_contents
from ...digits import format_short
from ...errors import printable
from ...language import tr
from ..session import Session
from .codeview import WIDE_PANE, CodeView, hides_names
from .drawing import FAINT, TITLE, Fragments, pad_to_height, spaces, width_of

NARROW_CELL, WIDE_CELL = 14, 22  # the least columns for one register
MIN_CODE_HEIGHT = 4  # rows that the registers leave for the program and the rule under it


def debugger_pane_rows(code_view: CodeView, width: int, height: int) -> list[Fragments]:
    """Return the debugger's pane: the program around its next step, a rule, and the values.

    The values are at the foot, so that the stack stays still.
    """
    values = value_rows(code_view.session, width, height)
    rule: Fragments = [(FAINT, "─" * width)]
    foot = [rule, *values]
    code_height = height - len(foot)
    return [*pad_to_height(code_view.rows(width, code_height), code_height), *foot]


def value_rows(session: Session, width: int, pane_height: int) -> list[Fragments]:
    """Return rows for the registers and then the stack, or just a note while a game hides them.

    If the registers would take over a third of the pane and some are named, only those are shown.
    Rows of registers that would leave the program too little room are cut off.
    """
    if session.secrecy.hides_contents:
        return [[(FAINT, " " + tr("peek shows the registers"))]]
    registers = register_rows(session, width, only_named=False)
    if len(registers) > pane_height // 3 and register_names(session):
        registers = register_rows(session, width, only_named=True)
    max_register_rows = pane_height - len(STACK_REGISTERS) - MIN_CODE_HEIGHT
    return registers[:max_register_rows] + stack_rows(session)


def stack_rows(session: Session) -> list[Fragments]:
    """Return a row with the name and the value of each of T, Z, Y, X and X1."""
    numbers = register_contents(session.calc.state)
    return [
        [(FAINT, f" {name:3}"), (TITLE if name == "X" else "", format_short(numbers[name]))]
        for name in ("T", "Z", "Y", "X", "X1")
    ]


def register_names(session: Session) -> dict[str, str]:
    """Return the program's first name for each register that it names, like {"R1": "sum"}.

    In Russian, a bundled program's names are hidden, and the result is empty.
    """
    if hides_names(session):
        return {}
    names: dict[str, str] = {}
    for name, index in session.calc.program.registers.items():
        names.setdefault(f"R{index:X}", name)
    return names


def register_rows(session: Session, width: int, only_named: bool) -> list[Fragments]:
    """Return a grid of the named registers and, unless `only_named`, all others that are not 0."""
    names = register_names(session)
    cells: list[Fragments] = []
    for register, number in register_contents(session.calc.state).items():
        if register in STACK_REGISTERS:
            continue
        is_named = register in names
        if is_named or (number and not only_named):
            name = printable(f"{names[register]} ") if is_named else ""
            cells.append([(FAINT, f" {register} "), ("", name), ("bold", format_short(number))])
    min_cell_width = WIDE_CELL if width >= WIDE_PANE else NARROW_CELL
    return arrange_in_grid(cells, min_cell_width, width)


def arrange_in_grid(cells: list[Fragments], min_cell_width: int, width: int) -> list[Fragments]:
    """Return the cells in rows of equal columns. A cell that is too wide spans several columns."""
    column_count = max(width // min_cell_width, 1)
    column_width = width // column_count
    rows: list[Fragments] = []
    for cell in cells:
        columns_spanned = math.ceil((width_of(cell) + 1) / column_width)  # with a space after it
        padded_width = columns_spanned * column_width
        if not rows or width_of(rows[-1]) + padded_width > width:
            rows.append([])
        rows[-1] += [*cell, spaces(padded_width - width_of(cell))]
    return rows
