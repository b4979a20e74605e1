"""The program in the debugger's pane: it follows the next step, scrolls, and takes breakpoints."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...asm.program import Program
from ...asm.tree import Statement
from ...errors import printable
from ...formats.bundled import is_bundled
from ...language import in_russian, tr
from ...machine.models import ADDRESS_AT
from ...workbench.breakpoints import first_step_from_line
from ...workbench.explain import disassemble_memory
from ..session import Session
from .drawing import FAINT, NEXT, TITLE, Fragments, button, spaces, width_of
from .rows import clamp_top_row

NEXT_INSTRUCTION = "class:pane.now"
WIDE_PANE = 50  # columns; a narrower pane shows memory in place of source, and narrower cells


class CodeRow(NamedTuple):
    """A line of source or an instruction in memory, and the steps that it stands for."""

    text: Fragments
    steps: list[int]  # none for a label, a remark or a directive
    place: str = ""  # as `break` takes it


class CodeView:
    """Draws the part of the program that is in view."""

    def __init__(self, session: Session, send_line: Callable[[str], None]) -> None:
        self.session = session
        self.send_line = send_line
        self.top_row = 0  # as last drawn
        self.scrolled_at: tuple[int, int] | None = None  # the `position` at the last scroll

    @property
    def position(self) -> tuple[int, int]:
        """The count of instructions and the next step, one of which changes at each step."""
        return self.session.calc.state.steps, self.session.calc.next_step

    def scroll_down(self, rows: int) -> None:
        """Scroll away from the next step, until the program stands somewhere else."""
        self.top_row += rows
        self.scrolled_at = self.position

    def rows(self, width: int, height: int) -> list[Fragments]:
        """Return the rows in view, with the next step a third down unless the user has scrolled.

        They are source if the pane is wide and it can be shown, and otherwise disassembled memory.
        """
        calc = self.session.calc
        shows_source = width >= WIDE_PANE and can_show_source(self.session)
        rows = source_rows(self.session) if shows_source else memory_rows(self.session)
        if self.scrolled_at != self.position and not calc.state.running:
            self.scrolled_at = None
        if self.scrolled_at is None:
            next_row = next(index for index, row in enumerate(rows) if calc.next_step in row.steps)
            self.top_row = next_row - height // 3
        self.top_row = clamp_top_row(self.top_row, len(rows), height)
        return [self.draw(row, width) for row in rows[self.top_row : self.top_row + height]]

    def draw(self, row: CodeRow, width: int) -> Fragments:
        """Return a row to click, after "*" for a breakpoint and "▸" for the next step."""
        drawn: Fragments = [
            ("class:pane.break", "*" if self.breakpoint_numbers(row) else " "),
            (NEXT, "▸" if self.session.calc.next_step in row.steps else " "),
            *row.text,
        ]
        if not row.steps:
            return drawn
        drawn.append(spaces(width - width_of(drawn)))
        toggle = partial(self.toggle_breakpoint, row)
        return [button(style, text, toggle) for style, text, *_ in drawn]

    def breakpoint_numbers(self, row: CodeRow) -> list[int]:
        breakpoints = self.session.debugger.breakpoints
        return [number for number, point in enumerate(breakpoints, 1) if point.step in row.steps]

    def toggle_breakpoint(self, row: CodeRow) -> None:
        """Delete the row's breakpoints, or set one if it has none, by the usual commands."""
        numbers = self.breakpoint_numbers(row)
        for number in reversed(numbers):  # deleting one renumbers those after it
            self.send_line(f"{tr('delete')} {number}")
        if not numbers:
            self.send_line(f"{tr('break')} {row.place}")


def address_of(step: int) -> str:
    return f"{ADDRESS_AT[step]:02X}"


def hides_names(session: Session) -> bool:
    """Return whether to hide the program's names: a bundled one's English names, in Russian."""
    return in_russian() and is_bundled(session.calc.program)


def memory_rows(session: Session) -> list[CodeRow]:
    """Return rows that disassemble memory, with labels."""
    calc = session.calc
    shows_names = not hides_names(session)
    rows = []
    steps_through_next = calc.next_step + 1  # these are shown even if they are empty
    for step, item in disassemble_memory(calc, steps_through_next, with_names=shows_names):
        for label in item.labels:
            rows.append(CodeRow([(TITLE, f"{printable(label)}:")], steps=[]))
        steps = list(range(step, step + item.size))
        address_and_opcode = (FAINT, f"{address_of(step)} {item.code[0]:02X} ")
        instruction = (NEXT_INSTRUCTION if calc.next_step in steps else "", printable(str(item)))
        rows.append(CodeRow([address_and_opcode, instruction], steps, address_of(step)))
    return rows


# Source.


def can_show_source(session: Session) -> bool:
    """Return whether there is source that memory still matches and that has the next step.

    A bundled program's source, which is in English, is never shown in Russian.
    """
    calc = session.calc
    program = calc.program
    if not program.items or hides_names(session):
        return False
    is_unchanged = session.code_in_memory == program.code.rstrip(b"\0")
    has_next_step = calc.next_step < len(program.places)
    return is_unchanged and has_next_step


def source_rows(session: Session) -> list[CodeRow]:
    """Return a row for each line of the source file that has the next step."""
    program = session.calc.program
    next_step = session.calc.next_step
    file = program.places[next_step].file
    steps_by_line: dict[int, list[int]] = {}
    for step, place in enumerate(program.places):
        if place.file == file:
            steps_by_line.setdefault(place.line, []).append(step)
    rows = []
    for statement in program.statements:
        if statement.place.file != file:
            continue
        line = statement.place.line
        steps = steps_by_line.get(line, [])
        code, remark = split_off_remark(statement)
        text: Fragments = [("", printable(code))]
        if next_step in steps:
            text = highlight_instruction(code, program, next_step)
        place_to_break = place_of_line(line, steps[0], program) if steps else ""
        rows.append(
            CodeRow(
                [(FAINT, f"{line:3} "), *text, (FAINT, printable(remark))], steps, place_to_break
            )
        )
    return rows


def place_of_line(line: int, step: int, program: Program) -> str:
    """Return `line N`, or the line's address if an included file makes that number ambiguous."""
    if first_step_from_line(line, program) == step:
        return tr("line {line}", line=str(line))
    return address_of(step)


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
