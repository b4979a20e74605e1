"""Writing an intermediate form as source, with the author's names, comments and tests in place.

Each node remembers the line that it came from. The writer goes through the nodes and the author's
lines together, and copies what is not code from every line that it passes.
"""

import re
from dataclasses import replace

from ..asm.program import Program
from ..asm.spelling import REGISTER_NAMES, fold
from ..asm.tree import Item, Jump, LabelAsNumber, ModelLine, RegisterLine, Statement, address_at
from .intermediate import (
    CountingRecall,
    IntermediateForm,
    KeptRoutine,
    has_unconfined_access,
    labels_used_by,
)

INDENT = 8  # the width of the column of labels
COUNTING_CODE_WIDTH = 35  # of the code before the remark that explains a counting KRCL
REMARK_SIGNS = ";#/ "


def write_source(form: IntermediateForm, program: Program, drop_model: bool) -> str:
    """Return source text for the form, laid out like the source of the original program.

    `drop_model` leaves out the .model line, for a draft that now fits the real device.
    """
    form = drop_duplicate_labels(expand_kept_routines(form))
    return SourceWriter(form, updated_statements(form, program, drop_model)).write()


class SourceWriter:
    """Merges a form's nodes with the author's statements, from top to bottom."""

    def __init__(self, form: IntermediateForm, statements: list[Statement]) -> None:
        """Index the statements by their lines, and note how the author spelled each label."""
        self.form = form
        self.statements = statements
        # A position is an index into `statements`.
        self.position_of_line = {
            str(statement.place): position for position, statement in enumerate(statements)
        }
        self.label_spellings = {
            label.name: label.text for statement in statements for label in statement.labels
        }
        self.next_position = 0  # of the first statement that has not been output or skipped
        self.output: list[str] = []

    def write(self) -> str:
        """Return the whole source: the author's heading, the new presets, the code and the rest."""
        positions_of_code = [
            position for position, statement in enumerate(self.statements) if has_code(statement)
        ]
        self.copy_non_code_before(positions_of_code[0])
        self.write_presets()
        for line_nodes in group_into_lines(self.form.nodes):
            self.write_code_line(line_nodes)
        self.copy_non_code_before(len(self.statements))
        return "\n".join(self.output).rstrip()

    def copy_non_code_before(self, position: int) -> None:
        """Output the statements from `next_position` up to `position`, without their code.

        `next_position` advances past them.
        """
        while self.next_position < position:
            text = text_without_code(self.statements[self.next_position])
            if text is not None:
                self.output.append(text)
            self.next_position += 1

    def write_presets(self) -> None:
        """Output a .reg line and a .set line for each of squeeze's presets, then a blank line."""
        presets = self.form.presets
        for preset in presets:
            self.output.append(f".reg {preset.name} = {preset.register:X}")
        for preset in presets:
            self.output.append(f".set {preset.name} = {self.spelling_of(preset.value)}")
        if presets:
            self.output.append("")

    def write_code_line(self, nodes: list[Item]) -> None:
        """Output one line of code, after the author's remarks and directives that come before it.

        Code that is still on its original line keeps that line's remark, and `next_position`
        advances past the line. A counting KRCL, and other code whose KSTO or KRCL may leave the
        arrays, gets an `allow` remark, which permits that use of a pointer.
        """
        code = self.format_code(nodes)
        has_arrays = bool(self.form.contract.array_registers)
        position = self.position_ahead(nodes[0])
        if position is not None:
            self.copy_non_code_before(position)

        if isinstance(nodes[0], CountingRecall):
            allowed = "pointer, array" if has_arrays else "pointer"
            self.output.append(f"{code:{COUNTING_CODE_WIDTH}} ; only counts: allow {allowed}")
        elif position is not None:
            self.output.append(with_original_remark(code, self.statements[position]))
            self.next_position = position + 1
        elif has_arrays and has_unconfined_access(nodes):
            self.output.append(f"{code}  ; allow array")
        else:
            self.output.append(code)

    def position_ahead(self, node: Item) -> int | None:
        """Return the index of the statement that the node came from, if that is still to be output.

        Return None if the writer is already past it, or if the node was moved or has no statement.
        """
        position = self.position_of_line.get(str(node.place))
        if node.is_moved or position is None or position < self.next_position:
            return None
        return position

    def format_code(self, nodes: list[Item]) -> str:
        """Return the nodes as a line of source with its label. Further labels go on lines above."""
        labels = [f"{self.spelling_of(label)}:" for label in nodes[0].labels]
        lines_above = "".join(f"{label}\n" for label in labels[:-1])
        margin = f"{labels[-1]} " if labels else ""
        text = lines_above + margin.ljust(INDENT) + self.format_node(nodes[0])
        for node in nodes[1:]:
            text += separator_before(node) + self.format_node(node)
        return text

    def format_node(self, node: Item) -> str:
        """Return the node as source, with a jump's label spelled as the author spelled it."""
        if isinstance(node, Jump):
            return f"{node.text} {self.spelling_of(node.label)}"
        return node.text

    def spelling_of(self, label: str) -> str:
        """Return a label in the author's letter case. Any other word is returned as it is."""
        return self.label_spellings.get(label, label)


# Preparing the nodes.


def expand_kept_routines(form: IntermediateForm) -> IntermediateForm:
    """Return the form with each KeptRoutine node replaced by the nodes of its body."""
    nodes = []
    for node in form.nodes:
        if isinstance(node, KeptRoutine):
            body = [replace(inner, is_moved=node.is_moved) for inner in node.body]
            body[0] = replace(body[0], labels=node.labels)
            nodes += body
        else:
            nodes.append(node)
    return replace(form, nodes=tuple(nodes))


def drop_duplicate_labels(form: IntermediateForm) -> IntermediateForm:
    """Return the form with one label to a node where possible, and the jumps adjusted to match.

    Entries, and labels that .set or .keep lines name, always stay. On a node that has none of
    those, the last label stays. An entry that no jump names must stay unnamed, or the new source
    would not have it as an entry. So the jumps to its node keep a label of their own.
    """
    required = form.directive_labels | form.contract.entry_labels
    named = labels_used_by(form.nodes)
    unnamed_entries = form.unnamed_entry_labels
    replacements: dict[str, str] = {}  # for the labels that are dropped
    nodes = []
    for node in form.nodes:
        entries = [label for label in node.labels if label in unnamed_entries]
        others = [label for label in node.labels if label not in unnamed_entries]
        surviving = [label for label in others if label in required]
        needs_other_label = not entries or not named.isdisjoint(others)
        if needs_other_label:
            surviving = surviving or others[-1:]
            replacements |= {label: surviving[0] for label in others if label not in surviving}
        nodes.append(replace(node, labels=(*entries, *surviving)))
    return replace(form, nodes=tuple(retarget(node, replacements) for node in nodes))


def retarget(node: Item, replacements: dict[str, str]) -> Item:
    """Return the node with its target label replaced, if `replacements` has another for it."""
    if node.label not in replacements:
        return node
    label = replacements[node.label]
    if isinstance(node, LabelAsNumber):  # its text is the label itself
        return replace(node, target=label, text=label)
    return replace(node, target=label)


def group_into_lines(nodes: tuple[Item, ...]) -> list[list[Item]]:
    """Split the nodes into the groups that are each written as one line of source."""
    lines: list[list[Item]] = []
    for node in nodes:
        if lines and can_share_line(lines[-1][-1], node):
            lines[-1].append(node)
        else:
            lines.append([node])
    return lines


def can_share_line(previous: Item, node: Item) -> bool:
    """Return whether a node is written on the same line as the node before it.

    They must come from the same line. A label starts a new line, and a counting KRCL stands alone.
    Code that was moved shares no line with code that was not.
    """
    return (
        str(previous.place) == str(node.place)
        and previous.is_moved == node.is_moved
        and not node.labels
        and not isinstance(previous, CountingRecall)
        and not isinstance(node, CountingRecall)
    )


def separator_before(node: Item) -> str:
    """Return two spaces if the author set the node apart from the code before it, or else one."""
    text_before = node.place.source[: node.place.column - 1]
    is_set_apart = text_before.endswith("  ") and not text_before.isspace()
    return "  " if is_set_apart else " "


# Preparing the author's lines.


def updated_statements(
    form: IntermediateForm, program: Program, drop_model: bool
) -> list[Statement]:
    """Return the program's statements, brought up to date with the squeezed form.

    Old addresses are removed from the remarks. A .reg line gets its register's new number, or is
    dropped if a preset has taken the register. With `drop_model`, the .model line is dropped.
    """
    first_step_of_line: dict[str, int] = {}
    for step, place in enumerate(program.places):
        first_step_of_line.setdefault(str(place), step)

    statements = []
    for statement in program.statements:
        is_dropped_model = drop_model and isinstance(statement.directive, ModelLine)
        if is_dropped_model or names_reused_register(statement, form):
            continue
        line = str(statement.place)
        if line in first_step_of_line:
            statement = strip_address_from_remark(statement, first_step_of_line[line])
        statements.append(update_register_line(statement, form))
    return statements


def names_reused_register(statement: Statement, form: IntermediateForm) -> bool:
    """Return whether the statement is a .reg line whose register squeeze took for a preset."""
    if not isinstance(statement.directive, RegisterLine):
        return False
    register = form.register_names[statement.directive.name.name]
    return any(preset.register == register for preset in form.presets)


def strip_address_from_remark(statement: Statement, step: int) -> Statement:
    """Return the statement without its old address at the start of its remark.

    A remark that holds nothing else is removed.
    """
    remark = statement.remark
    if remark is None:
        return statement
    # For step 7 it matches the start of "; 07", "# 7: load" and "// 07  load".
    leading_address = rf"^(;|#|//)\s*({address_at(step):02X}|{step})(\s*$|\s*[:;]\s*|\s\s+)"
    text = re.sub(leading_address, r"\1 ", remark.text)
    code = statement.place.source[: remark.column - 1]
    if not text.strip(REMARK_SIGNS):
        return with_line_text(statement, code.rstrip())._replace(remark=None)
    statement = with_line_text(statement, (code + text).rstrip())
    return statement._replace(remark=remark._replace(text=text))


def update_register_line(statement: Statement, form: IntermediateForm) -> Statement:
    """Return a .reg statement with its register's new number, if that moved; any other as it is."""
    directive = statement.directive
    if not isinstance(directive, RegisterLine):
        return statement
    written = directive.register
    register = form.register_names[directive.name.name]
    if REGISTER_NAMES[fold(written.text)] == register:
        return statement
    line = statement.place.source
    start = written.column - 1
    end = start + len(written.text)
    return with_line_text(statement, f"{line[:start]}{register:X}{line[end:]}")


def with_line_text(statement: Statement, text: str) -> Statement:
    """Return a copy of the statement whose place holds this text as its source line."""
    return statement._replace(place=replace(statement.place, source=text))


def has_code(statement: Statement) -> bool:
    """Return whether the statement has an instruction, a number or a label."""
    return bool(statement.items or statement.labels)


def text_without_code(statement: Statement) -> str | None:
    """Return the statement's line without its code and labels; None if that was all it had."""
    line = statement.place.source
    if not has_code(statement):
        return line
    if statement.directive:  # it follows a label
        last_label = statement.labels[-1]
        after_colon = last_label.column + len(last_label.text)
        return line[after_colon:]
    if statement.remark:
        return " " * INDENT + statement.remark.text
    return None


def with_original_remark(code: str, original: Statement) -> str:
    """Return the new code with the original line's remark, in its old column.

    If the code has not changed, return the original line itself, with the author's spacing.
    """
    old_labels = [f"{label.text}:" for label in original.labels]
    old_code = " ".join([*old_labels, *(item.text for item in original.items)])
    if code.split() == old_code.split():
        return original.place.source
    remark = original.remark
    if remark is None:
        return code
    return (f"{code} ".ljust(remark.column - 1) + remark.text).rstrip()
