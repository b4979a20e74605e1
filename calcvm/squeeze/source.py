"""A Draft as source, with the author's names, comments and tests where they were."""

import re
from itertools import groupby

from ..asm.program import Program
from ..asm.syntax import directive_of, uncommented
from ..errors import Place
from ..machine.opcodes import Operand
from .nodes import Draft, Node

INDENT = 8


def source_of(draft: Draft, program: Program, drop_model: bool) -> str:
    lines = [line for line in program.lines if not (drop_model and directive_of(line) == ".model")]
    order = {str(line): at for at, line in enumerate(lines)}
    code_lines = [at for at, line in enumerate(lines) if is_code(line)]
    spelled = {
        name.casefold(): name
        for at in code_lines
        for name in re.findall(r"(\w+):", uncommented(lines[at]))
    }
    result = [line.source for line in lines[: code_lines[0]]] + preset_lines(draft, spelled)
    done = code_lines[0]
    for group in groups_of(draft):
        first = group[0]
        at = order[str(first.place)] if first.place and not first.is_moved else -1
        if at < done:
            result.append(code_line(group, spelled, None))
            continue
        result += remarks(lines[done:at])
        result.append(code_line(group, spelled, lines[at]))
        done = at + 1
    result += remarks(lines[done:])
    return "\n".join(result).rstrip()


def is_code(line: Place) -> bool:
    return bool(uncommented(line)) and not directive_of(line)


def remarks(lines: list[Place]) -> list[str]:
    """These lines without their code, which has gone or moved."""
    kept = []
    for line in lines:
        if not is_code(line):
            kept.append(line.source)
        elif comment := line.source[len(uncommented(line)) :].strip():
            kept.append(" " * INDENT + comment)
    return kept


def preset_lines(draft: Draft, spelled: dict[str, str]) -> list[str]:
    names = [f".reg {preset.name} = {preset.register:X}" for preset in draft.presets]
    values = [f".set {each.name} = {spelled.get(each.value, each.value)}" for each in draft.presets]
    return [*names, *values, ""] if draft.presets else []


def groups_of(draft: Draft) -> list[list[Node]]:
    """The nodes of each line. A label starts a new one."""
    groups: list[list[Node]] = []
    for _, nodes in groupby(draft.nodes, lambda node: (str(node.place), node.is_moved)):
        for at, node in enumerate(nodes):
            if at == 0 or node.labels:
                groups.append([])
            groups[-1].append(node)
    return groups


def code_line(group: list[Node], spelled: dict[str, str], original: Place | None) -> str:
    text = "".join(f"{spelled.get(label, label)}: " for label in group[0].labels).ljust(INDENT)
    for at, node in enumerate(group):
        stood_apart = node.place and re.search(
            r"\S  +$", node.place.source[: node.place.column - 1]
        )
        text += ("  " if stood_apart else " ") if at else ""
        text += node.text
        if node.row.operand is Operand.ADDRESS:
            text += f" {spelled.get(node.target, node.target)}"
    if original is None:
        return text
    code = uncommented(original)
    if text.split() == code.split():
        return original.source
    comment = original.source[len(code) :]
    column = len(code) + len(comment) - len(comment.lstrip())
    return f"{text + ' ':{column}}{comment.strip()}".rstrip()
