"""A Sketch as source, with the author's names, comments and tests where they were."""

from itertools import groupby

from ..asm.program import Program
from ..asm.tree import Item, Jump, ModelLine, Statement
from .sketch import Sketch

INDENT = 8


def source_of(sketch: Sketch, program: Program, drop_model: bool) -> str:
    lines = [
        line
        for line in program.statements
        if not (drop_model and isinstance(line.directive, ModelLine))
    ]
    order = {str(line.place): at for at, line in enumerate(lines)}
    spelled = {label.name: label.text for line in lines for label in line.labels}
    done = next(at for at, line in enumerate(lines) if has_code(line))
    result = remarks(lines[:done]) + preset_lines(sketch, spelled)
    for group in lines_in(sketch):
        at = -1 if group[0].is_moved else order.get(str(group[0].place), -1)
        if at < done:
            result.append(code_line(group, spelled, None))
            continue
        result += remarks(lines[done:at])
        result.append(code_line(group, spelled, lines[at]))
        done = at + 1
    result += remarks(lines[done:])
    return "\n".join(result).rstrip()


def has_code(line: Statement) -> bool:
    return bool(line.items or line.labels)


def remarks(lines: list[Statement]) -> list[str]:
    """These lines without their code, which has gone or moved."""
    kept = []
    for line in lines:
        if not has_code(line):
            kept.append(line.place.source)
        elif line.directive:
            kept.append(line.place.source[line.labels[-1].column + len(line.labels[-1].text) :])
        elif line.remark:
            kept.append(" " * INDENT + line.remark.text)
    return kept


def preset_lines(sketch: Sketch, spelled: dict[str, str]) -> list[str]:
    names = [f".reg {preset.name} = {preset.register:X}" for preset in sketch.presets]
    values = [
        f".set {each.name} = {spelled.get(each.value, each.value)}" for each in sketch.presets
    ]
    return [*names, *values, ""] if sketch.presets else []


def lines_in(sketch: Sketch) -> list[list[Item]]:
    """The nodes of each line. A label starts a new one."""
    groups: list[list[Item]] = []
    for _, nodes in groupby(sketch.nodes, lambda node: (str(node.place), node.is_moved)):
        for at, node in enumerate(nodes):
            if at == 0 or node.labels:
                groups.append([])
            groups[-1].append(node)
    return groups


def code_line(group: list[Item], spelled: dict[str, str], original: Statement | None) -> str:
    text = "".join(f"{spelled.get(label, label)}: " for label in group[0].labels).ljust(INDENT)
    for at, node in enumerate(group):
        before = node.place.source[: node.place.column - 1]
        stood_apart = before.endswith("  ") and before.strip()
        text += ("  " if stood_apart else " ") if at else ""
        text += node.text
        if isinstance(node, Jump):
            text += f" {spelled.get(node.label, node.label)}"
    if original is None:
        return text
    written = [f"{label.text}:" for label in original.labels] + [
        each.text for each in original.items
    ]
    if text.split() == " ".join(written).split():
        return original.place.source
    remark = original.remark
    return f"{text + ' ':{remark.column - 1}}{remark.text}".rstrip() if remark else text
