"""A Sketch as source, with the author's names, comments and tests where they were."""

import re
from dataclasses import replace
from itertools import groupby

from ..asm.program import Program
from ..asm.spelling import REGISTER_NAMES, fold
from ..asm.tree import Item, Jump, ModelLine, Pointer, RegisterLine, Statement, address_at
from .sketch import Count, KeptRoutine, Roaming, Sketch

INDENT = 8


def source_of(sketch: Sketch, program: Program, drop_model: bool) -> str:
    sketch, addresses = (
        with_single_labels(sketch),
        {str(place): step for step, place in reversed([*enumerate(program.places)])},
    )
    lines = [
        refreshed(line, sketch, addresses.get(str(line.place)))
        for line in program.statements
        if not (drop_model and isinstance(line.directive, ModelLine))
        and not is_replaced(line, sketch)
    ]
    order = {str(line.place): at for at, line in enumerate(lines)}
    spelled = {label.name: label.text for line in lines for label in line.labels}
    done = next(at for at, line in enumerate(lines) if has_code(line))
    result = remarks(lines[:done]) + preset_lines(sketch, spelled)
    for group in lines_in(sketch):
        at = -1 if group[0].is_moved else order.get(str(group[0].place), -1)
        if isinstance(group[0], Count):
            allowed = "pointer, array" if sketch.promise.arrays else "pointer"
            result += remarks(lines[done : max(at, done)])
            result.append(f"{code_line(group, spelled, None):35} ; only counts: allow {allowed}")
            done = max(done, at)
            continue
        if at < done:
            roams = sketch.promise.arrays and any(isinstance(node, Roaming) for node in group)
            result.append(code_line(group, spelled, None) + ("  ; allow array" if roams else ""))
            continue
        result += remarks(lines[done:at])
        result.append(code_line(group, spelled, lines[at]))
        done = at + 1
    result += remarks(lines[done:])
    return "\n".join(result).rstrip()


def is_replaced(line: Statement, sketch: Sketch) -> bool:
    """It names a register that the program no longer needed, and that now holds a preset."""
    taken = {preset.register for preset in sketch.presets}
    directive = line.directive
    return isinstance(directive, RegisterLine) and sketch.names[directive.name.name] in taken


def with_single_labels(sketch: Sketch) -> Sketch:
    """Kept routines are written out, and of two labels on one step one goes, if it can."""
    nodes = [
        replace(each, is_moved=node.is_moved, labels=node.labels if at == 0 else each.labels)
        for node in sketch.nodes
        for at, each in enumerate(node.body if isinstance(node, KeptRoutine) else [node])
    ]
    needed = sketch.addresses | sketch.promise.entries
    survivor: dict[str, str] = {}
    for node in nodes:
        best = [label for label in node.labels if label in needed] or node.labels[-1:]
        survivor |= {label: label if label in best else best[0] for label in node.labels}
    nodes = [
        replace(node, labels=tuple(label for label in node.labels if survivor[label] == label))
        for node in nodes
    ]
    return replace(
        sketch, nodes=tuple(retargeted(node, survivor.get(node.label)) for node in nodes)
    )


def retargeted(node: Item, label: str | None) -> Item:
    if label is None:
        return node
    return replace(
        node,
        target=label,
        text=label if isinstance(node, Pointer) and label != node.label else node.text,
    )


def refreshed(line: Statement, sketch: Sketch, step: int | None) -> Statement:
    """Without an address in its remark, and with a register where it now is."""
    source, remark, directive = line.place.source, line.remark, line.directive
    if remark and step is not None:
        rest = re.sub(
            rf"^(;|#|//)\s*({address_at(step):02X}|{step})(\s*$|\s*[:;]\s*|\s\s+)",
            r"\1 ",
            remark.text,
        )
        source = (source[: remark.column - 1] + (rest if rest.strip(";#/ ") else "")).rstrip()
        remark = remark._replace(text=rest) if rest.strip(";#/ ") else None
    if isinstance(directive, RegisterLine):
        word, register = directive.register, sketch.names[directive.name.name]
        if REGISTER_NAMES[fold(word.text)] != register:
            start = word.column - 1
            source = f"{source[:start]}{register:X}{source[start + len(word.text) :]}"
    return line._replace(place=replace(line.place, source=source), remark=remark)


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
    """The nodes of each line. A label starts a new one, and a count has its own."""
    groups: list[list[Item]] = []
    for _, nodes in groupby(sketch.nodes, lambda node: (str(node.place), node.is_moved)):
        for at, node in enumerate(nodes):
            is_count = isinstance(node, Count) or (at and isinstance(groups[-1][-1], Count))
            if at == 0 or node.labels or is_count:
                groups.append([])
            groups[-1].append(node)
    return groups


def code_line(group: list[Item], spelled: dict[str, str], original: Statement | None) -> str:
    *above, own = [f"{spelled.get(label, label)}: " for label in group[0].labels] or [""]
    text = "".join(f"{label.rstrip()}\n" for label in above) + own.ljust(INDENT)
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
