"""Reads listings that number their steps: one to a line, in columns, in rows, or as a table.

The step numbers are a check: a gap or a repeat is an error. Even then the result has exactly one
item for each step, so that `salvage` can keep every address.
"""

from ..asm.semicolons import is_sentence
from ..asm.tree import Byte, Item, Span
from ..errors import Problems, SourceError, quoted
from ..language import tr
from ..machine.models import MK61, POSITIONS, Model
from ..machine.opcodes import TAKES_ADDRESS
from . import UNREADABLE_BYTE
from .columns import ListedRow, assign_column_roles, unfold_side_by_side
from .entries import StepEntry, read_byte, split_into_entries
from .presets import warn_of_remark
from .records import SPACES, WIDE_SPACES, Table, is_all_code, split_cells, split_table
from .story import find_listing_records

STEP_A0 = 100
STEP_LIMIT = 10 * POSITIONS  # far past any memory; the gap before such a step is not filled


def read_listing(table: Table, model: Model, problems: Problems) -> list[Item]:
    """Return one Byte item for each step of a numbered listing, and report its problems.

    If a table that is separated by spaces has errors, it is read again with only wide gaps as
    separators, since it may have a column of remarks. That reading wins if it gives any items, and
    has less than half as many errors.
    """
    items, table_problems = try_reading_table(table, model)
    if table_problems.errors and table.separator == SPACES:
        wide_items, wide_problems = try_reading_table(split_table(table.page, WIDE_SPACES), model)
        if wide_items and len(wide_problems.errors) < len(table_problems.errors) / 2:
            items, table_problems = wide_items, wide_problems
    problems.extend(table_problems)
    return items


def try_reading_table(table: Table, model: Model) -> tuple[list[Item], Problems]:
    """Return the table's items and its problems; no items if it has too many errors to go on."""
    problems = Problems()
    try:
        return read_table(table, model, problems), problems
    except SourceError:
        return [], problems


def read_table(table: Table, model: Model, problems: Problems) -> list[Item]:
    """Return one Byte item for each step: find the listing, assign its columns, read its cells."""
    records = find_listing_records(table, problems)
    if not records:
        return []
    records = unfold_side_by_side(records)
    rows = assign_column_roles(records, may_have_remarks=table.separator != SPACES)
    report_misplaced_cells(rows, problems)
    entries = index_entries_by_step(rows, problems)
    return read_entries(entries, model, problems)


# Checks on the rows.


def report_misplaced_cells(rows: list[ListedRow], problems: Problems) -> None:
    """Report an error for two rows printed on one line, and warn of remarks that may be cells.

    Joined rows, like `04 ИП1 05 +`, are looked for only if at least half of the rows have one step.
    A remark is suspect if it reads as code, or if it is no sentence and no other row has remarks.
    """
    mostly_single_steps = sum(row.step_count == 1 for row in rows) >= len(rows) / 2
    remarks_are_usual = sum(bool(row.remarks) for row in rows) > 1
    for row in rows:
        if mostly_single_steps and contains_next_row(row):
            message = tr("step {step:02} seems to have run into this row", step=row.step + 1)
            problems.error(row.cells[1].span.place, message, tr("give it a line of its own"))
        for remark in row.remarks:
            if not remark.text:
                continue
            is_stray = not remarks_are_usual and not is_sentence(remark.text)
            if is_stray or remark_may_be_code(remark, row, is_last_row=row is rows[-1]):
                warn_of_remark(remark, problems)


def contains_next_row(row: ListedRow) -> bool:
    """Return whether the row's second cell is the next step's number, as in `04 ИП1 05 +`.

    At least one more cell must follow that number, and everything in the row must be code.
    """
    next_step_number = f"{row.step + 1:02}"
    if len(row.cells) < 2 or row.cells[1].span.text != next_step_number:
        return False
    all_cells = row.cells + split_cells(row.remarks)
    has_cell_after_number = len(all_cells) > 2
    return has_cell_after_number and is_all_code(all_cells)


def remark_may_be_code(remark: Span, row: ListedRow, is_last_row: bool) -> bool:
    """Return whether the remark reads as code that does not just repeat the row's own keys.

    Mere numbers and one-character keys count only in the last row, where no later step number
    would show that a step was lost.
    """
    cells = split_cells([remark])
    repeats_keys = [cell.address for cell in cells] == [cell.address for cell in row.cells]
    if repeats_keys or not is_all_code(cells):
        return False
    names_instruction = any(cell.op is not None and len(cell.span.text) > 1 for cell in cells)
    return names_instruction or is_last_row


# From rows to steps.


def index_entries_by_step(rows: list[ListedRow], problems: Problems) -> dict[int, StepEntry]:
    """Return what the rows print for each step, by step, counting on from each row's number.

    A repeated step is reported, and its last entry is kept. A row whose number is impossibly
    high is reported and skipped. Some listings number each of the steps 100-104 as A0, so a
    repeated A0 counts as the next step.
    """
    entries: dict[int, StepEntry] = {}
    next_step = 0
    for row in rows:
        repeats_a0 = row.step == STEP_A0 and STEP_A0 < next_step < MK61.steps
        first_step = next_step if repeats_a0 else row.step
        if first_step >= STEP_LIMIT:
            problems.error(row.number.place, tr("there is no step {step}", step=first_step))
            continue
        previous_entry = entries.get(first_step - 1)
        row_entries = split_into_entries(row, previous_entry, problems)
        for step, entry in enumerate(row_entries, first_step):
            if step in entries:
                report_repeat(step, entries[step], entry, problems)
            entries[step] = entry
        next_step = first_step + len(row_entries)
    return entries


def report_repeat(step: int, earlier: StepEntry, later: StepEntry, problems: Problems) -> None:
    """Report an error at `later` that the step is repeated, with a hint that quotes `earlier`."""
    message = tr("step {step:02} is repeated", step=step)
    earlier_line = earlier.word.place.line
    hint = tr("line {line} has {word} there", line=earlier_line, word=quoted(earlier.word.text))
    problems.error(later.word.place, message, hint)


def read_entries(entries: dict[int, StepEntry], model: Model, problems: Problems) -> list[Item]:
    """Return one Byte item for each step from 00 to the last; a missing step is an error and 00.

    The entry after a jump is read as an address. After a gap or an error, a jump may have been
    lost, so a cell that is no instruction is read as an address too. That avoids a second error.
    """
    items: list[Item] = []
    is_address = False
    follows_error = False
    for step, entry in sorted(entries.items()):
        expected_step = len(items)
        if step > expected_step:
            report_gap(expected_step, step, entry.row_number, problems)
            filler = Byte((UNREADABLE_BYTE,), text="", place=entry.row_number.place)
            items += [filler] * (step - expected_step)
            is_address = entry.cell_is_no_instruction
        elif follows_error and entry.cell_is_no_instruction:
            is_address = True
        error_count = len(problems.errors)
        byte = read_byte(entry, is_address, model, problems)
        items.append(Byte((byte,), entry.word.text, entry.word.place))
        follows_error = len(problems.errors) > error_count
        is_jump = not is_address and TAKES_ADDRESS[byte]
        is_address = is_jump  # for the next entry
    return items


def report_gap(first_missing: int, next_step: int, row_number: Span, problems: Problems) -> None:
    """Report an error at `row_number` that the steps before `next_step` are missing.

    If the gap starts at step 00, the hint suggests that the text may be source instead.
    """
    last_missing = next_step - 1
    if last_missing > first_missing:
        message = tr(
            "steps {first:02}-{last:02} are missing", first=first_missing, last=last_missing
        )
    else:
        message = tr("step {step:02} is missing", step=first_missing)
    if first_missing == 0:
        hint = tr("if these numbers are not steps, use --from source")
    else:
        hint = tr("this is step {step:02}", step=next_step)
    problems.error(row_number.place, message, hint)
