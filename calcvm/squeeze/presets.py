"""Numbers and addresses kept in spare registers, which are filled when the program is loaded."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..asm.spelling import REGISTER_NAMES, fold
from ..asm.tree import Item, Number
from ..language import tr
from ..machine import opcodes as op
from ..machine.models import MK61
from ..machine.opcodes import Flow
from .analysis import Analysis
from .effects import Taken, typed_number
from .sketch import (
    Preset,
    PresetJump,
    PresetRecall,
    Roaming,
    Sketch,
    number_keys,
    recast,
    spliced,
)

INDIRECT = {op.GTO: op.KGTO, op.GSB: op.KGSB, op.JZ: op.KJZ, op.JNZ: op.KJNZ}
INDIRECT |= {op.JNEG: op.KJNEG, op.JNONNEG: op.KJNONNEG}
Edit = tuple[int, int, Item]  # the nodes from one index up to another become this one


def spare_registers(sketch: Sketch, for_address: bool = False) -> list[int]:
    """An address needs one that does not count before it jumps."""
    model = sketch.promise.model
    nodes = [each for node in sketch.nodes for each in getattr(node, "body", [node])]
    used = {node.register for node in nodes} | {preset.register for preset in sketch.presets}
    used |= sketch.promise.reserved | sketch.reachable
    used |= (
        set(range(model.registers)) if any(isinstance(node, Roaming) for node in nodes) else set()
    )
    spare = (each for each in range(model.registers) if each not in used)
    return [each for each in spare if not (for_address and model.count(each))]


def least_saving(sketch: Sketch) -> int:
    """A preset must be keyed in too, so it is not worth one step in a program that fits."""
    return 2 if sketch.size <= min(sketch.promise.model.steps, MK61.steps) else 1


def register_name(sketch: Sketch, wanted: str) -> str:
    name = re.sub(r"\W", "_", wanted.casefold().replace("-", "minus"))
    name = name if name[0].isalpha() else f"n{name}"
    while (
        name in sketch.names or fold(name) in REGISTER_NAMES or name in ("x", "y", "z", "t", "x1")
    ):
        name += "_"
    return name


def number_offers(analysis: Analysis, register: int) -> Iterator[tuple[Preset, list[Edit]]]:
    """Unlike a number, a recall always pushes, so an ENTER before it can go too."""
    sketch, nodes = analysis.sketch, analysis.nodes
    edits: dict[int | None, list[Edit]] = defaultdict(list)
    for at in sorted(analysis.facts):
        node = nodes[at]
        if not isinstance(node, Number) or typed_number(number_keys(node)) is None:
            continue
        recall = PresetRecall(
            (op.RCL + register,), node.text, node.place, is_moved=node.is_moved, keys=node.code
        )
        after_enter = at > 0 and nodes[at - 1].op == op.ENTER and at not in analysis.joins
        for start in (at - 1, at) if after_enter else (at,):
            saves = node.size > 1 or start < at
            if saves and analysis.same(
                start, nodes[start : at + 1], [recall], analysis.live[at + 1]
            ):
                edits[typed_number(number_keys(node))].append((start, at + 1, recall))
                break
    for each in edits.values():
        text = each[0][2].text
        name = register_name(sketch, text)
        named = [(start, end, replace(node, text=f"RCL {name}")) for start, end, node in each]
        yield Preset(register, name, text), named


def address_offers(analysis: Analysis, register: int) -> Iterator[tuple[Preset, list[Edit]]]:
    """An indirect test never refreshes X2."""
    sketch = analysis.sketch
    edits: dict[int, list[Edit]] = defaultdict(list)
    for at in sorted(analysis.facts):
        node = analysis.nodes[at]
        if node.op not in INDIRECT:
            continue
        short = recast(node, PresetJump, INDIRECT[node.op] + register)
        live = analysis.live[analysis.index[node.label]]
        agrees = analysis.same(at, [node], [short], live)
        if node.row.flow is Flow.TEST:
            ways = [Taken(node, False)], [Taken(short, False)]
            agrees = agrees and analysis.same(at, *ways, analysis.live[at + 1])
        if agrees:
            edits[analysis.index[node.label]].append((at, at + 1, short))
    for each in edits.values():
        label = each[0][2].label
        name = register_name(sketch, f"to_{label}")
        named = [
            (start, end, replace(node, text=f"{node.row.name} {name}", target=label))
            for start, end, node in each
        ]
        if not label.isdigit():  # or .set would take it for a number
            yield Preset(register, name, label), named


def with_preset(sketch: Sketch, preset: Preset, edits: list[Edit]) -> Sketch:
    nodes = list(sketch.nodes)
    for start, end, node in reversed(edits):
        nodes = spliced(nodes, start, end, [node])
    first = edits[0][2]
    values = {"value": preset.value, "register": preset.register, "count": len(edits)}
    if first.label:
        what = tr(
            "the address of {value} is kept in R{register:X}, for {count:jump|jumps} of one step",
            **values,
        )
    else:
        what = tr("{value} is kept in R{register:X}, and recalled {count:time|times}", **values)
    changed = sketch.changed(nodes, first, what)
    return replace(
        changed,
        presets=(*sketch.presets, preset),
        names=sketch.names | {preset.name: preset.register},
        addresses=sketch.addresses | {first.label} - {""},
    )


def make_preset(analysis: Analysis, addresses: bool = True, least: int = 1) -> Iterator[Sketch]:
    """Those that save most come first."""
    sketch, offers = analysis.sketch, []
    for register in spare_registers(sketch)[:1]:
        offers += list(number_offers(analysis, register))
    for register in spare_registers(sketch, for_address=True)[-1:] if addresses else []:
        offers += list(address_offers(analysis, register))
    sketches = sorted((with_preset(sketch, *offer) for offer in offers), key=lambda each: each.size)
    yield from (
        each for each in sketches if sketch.size - each.size >= max(least, least_saving(sketch))
    )
