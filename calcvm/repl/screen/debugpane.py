"""The debugger's pane: the program around its next step, the registers and the stack."""

import math

from ...asm.program import Program
from ...asm.registers import STACK_REGISTERS, register_contents
from ...asm.tree import Statement
from ...digits import format_short
from ...errors import printable
from ...formats.bundled import is_bundled
from ...language import in_russian, tr
from ...machine.models import ADDRESS_AT
from ...workbench.explain import disassemble_memory
from ..session import Session
from .drawing import FAINT, NEXT, TITLE, Fragments, pad_to_height, spaces, width_of

NEXT_INSTRUCTION = "class:pane.now"
WIDE_PANE = 50  # columns; a narrower pane shows memory in place of source, and narrower cells
NARROW_CELL, WIDE_CELL = 14, 22  # the least columns for one register
MIN_CODE_HEIGHT = 4  # rows that the registers leave for the program and the rule under it
NEARBY_LINES = 60  # source further than this from the next step is not drawn


def debugger_pane_rows(session: Session, width: int, height: int) -> list[Fragments]:
    """Return the debugger's pane: the program around its next step, a rule, and the values.

    The values are at the foot, so that the stack stays still.
    """
    values = value_rows(session, width, height)
    rule: Fragments = [(FAINT, "─" * width)]
    foot = [rule, *values]
    code_height = height - len(foot)
    code = code_rows(session, width, code_height)
    return [*pad_to_height(code, code_height), *foot]


def hides_names(session: Session) -> bool:
    """Return whether to hide the program's names: a bundled one's English names, in Russian."""
    return in_russian() and is_bundled(session.calc.program)


# The program.


def code_rows(session: Session, width: int, height: int) -> list[Fragments]:
    """Return at most `height` rows of the program, with the next step a third down if possible.

    They are source if the pane is wide and it can be shown, and otherwise disassembled memory.
    """
    if width >= WIDE_PANE and can_show_source(session):
        rows, next_row = source_rows(session)
    else:
        rows, next_row = memory_rows(session)
    last_start = len(rows) - height
    start = max(min(next_row - height // 3, last_start), 0)
    return rows[start : start + height]


def can_show_source(session: Session) -> bool:
    """Return whether there is source that memory still matches and that has the next step.

    A bundled program's source, which is in English, is never shown in Russian.
    """
    calc = session.calc
    program = calc.program
    if not program.items or hides_names(session):
        return False
    is_unchanged = bytes(calc.state.memory).rstrip(b"\0") == program.code.rstrip(b"\0")
    has_next_step = calc.next_step < len(program.places)
    return is_unchanged and has_next_step


def gutter(has_breakpoint: bool, is_next: bool) -> Fragments:
    """Return the two columns before a row: "*" for a breakpoint, and "▸" for the next step."""
    return [
        ("class:pane.break", "*" if has_breakpoint else " "),
        (NEXT, "▸" if is_next else " "),
    ]


def breakpoint_steps(session: Session) -> set[int]:
    """Return the steps that have a breakpoint."""
    return {point.step for point in session.debugger.breakpoints if point.step is not None}


def source_rows(session: Session) -> tuple[list[Fragments], int]:
    """Return rows for the source lines near the next step, and the index of that step's row."""
    program = session.calc.program
    places = program.places
    next_place = places[session.calc.next_step]
    # As text, a place is its file and its line, without the column.
    breakpoints = {str(places[step]) for step in breakpoint_steps(session) if step < len(places)}
    statements = statements_near(program, session.calc.next_step)
    rows: list[Fragments] = []
    for statement in statements:
        place = statement.place
        is_next = place.line == next_place.line
        code, remark = split_off_remark(statement)
        row = [*gutter(str(place) in breakpoints, is_next), (FAINT, f"{place.line:3} ")]
        if is_next:
            row += highlight_instruction(code, program, session.calc.next_step)
        else:
            row.append(("", printable(code)))
        rows.append([*row, (FAINT, printable(remark))])
    line_numbers = [statement.place.line for statement in statements]
    return rows, line_numbers.index(next_place.line)


def statements_near(program: Program, step: int) -> list[Statement]:
    """Return the statements in the same file as a step, within NEARBY_LINES lines of it."""
    place = program.places[step]
    return [
        statement
        for statement in program.statements
        if statement.place.file == place.file
        and abs(statement.place.line - place.line) < NEARBY_LINES
    ]


def split_off_remark(statement: Statement) -> tuple[str, str]:
    """Return a statement's source line as (code, remark). The remark is "" if it has none."""
    source = statement.place.source
    remark = statement.remark
    if not remark:
        return source, ""
    remark_start = remark.column - 1  # columns count from 1
    return source[:remark_start], remark.text


def highlight_instruction(code: str, program: Program, step: int) -> Fragments:
    """Return the source line `code` in three fragments, with the step's instruction highlighted."""
    place = program.places[step]
    items_here = [item for item in program.items if item.place == place]
    length = len(items_here[0].text) if items_here else 1  # with no item, mark one character
    start = place.column - 1  # columns count from 1
    end = start + length
    return [
        ("", printable(code[:start])),
        (NEXT_INSTRUCTION, printable(code[start:end])),
        ("", printable(code[end:])),
    ]


def memory_rows(session: Session) -> tuple[list[Fragments], int]:
    """Return rows that disassemble memory, with labels, and the index of the next step's row."""
    calc = session.calc
    breakpoints = breakpoint_steps(session)
    shows_names = not hides_names(session)
    rows: list[Fragments] = []
    next_row = 0
    steps_through_next = calc.next_step + 1  # these are shown even if they are empty
    for step, item in disassemble_memory(calc, steps_through_next, with_names=shows_names):
        for label in item.labels:
            rows.append([(TITLE, f"  {printable(label)}:")])
        is_next = step <= calc.next_step < step + item.size
        if is_next:
            next_row = len(rows)
        address_and_opcode = (FAINT, f"{ADDRESS_AT[step]:02X} {item.code[0]:02X} ")
        instruction = (NEXT_INSTRUCTION if is_next else "", printable(str(item)))
        rows.append([*gutter(step in breakpoints, is_next), address_and_opcode, instruction])
    return rows, next_row


# The values.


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
