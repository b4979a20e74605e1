"""Numbers and addresses kept in spare registers, which are filled when the program is loaded."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..asm.spelling import REGISTER_NAMES, fold
from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Flow, Operand
from .analysis import Analysis
from .effects import Taken, typed_number
from .nodes import NUMBER, Draft, Node, Preset, spliced

INDIRECT = {op.GTO: op.KGTO, op.GSB: op.KGSB, op.JZ: op.KJZ, op.JNZ: op.KJNZ}
INDIRECT |= {op.JNEG: op.KJNEG, op.JNONNEG: op.KJNONNEG}
Edit = tuple[int, int, Node]  # the nodes from one index up to another become this one


def has_pointers(draft: Draft) -> bool:
    return any(node.is_plain and node.row.operand is Operand.POINTER for node in draft.nodes)


def spare_registers(draft: Draft, for_address: bool = False) -> list[int]:
    """An address needs one that does not count before it jumps."""
    model = draft.promise.model
    used = {node.register for node in draft.nodes} | {preset.register for preset in draft.presets}
    spare = [each for each in range(model.registers) if each not in used | draft.promise.reserved]
    return [] if has_pointers(draft) else [n for n in spare if not (for_address and model.count(n))]


def register_name(draft: Draft, wanted: str) -> str:
    name = re.sub(r"\W", "_", wanted.casefold().replace("-", "minus"))
    name = name if name[0].isalpha() else f"n{name}"
    while name in draft.names or fold(name) in REGISTER_NAMES or name in ("x", "y", "z", "t", "x1"):
        name += "_"
    return name


def number_offers(analysis: Analysis, register: int) -> Iterator[tuple[Preset, list[Edit]]]:
    """Unlike a number, a recall always pushes, so an ENTER before it can go too."""
    draft, nodes = analysis.draft, analysis.nodes
    edits: dict[int | None, list[Edit]] = defaultdict(list)
    for at in sorted(analysis.facts):
        node = nodes[at]
        if node.op != NUMBER or typed_number(node.keys) is None:
            continue
        recall = replace(node, op=op.RCL + register)
        after_enter = at > 0 and nodes[at - 1].op == op.ENTER and at not in analysis.joins
        for start in (at - 1, at) if after_enter else (at,):
            saves = node.size > 1 or start < at
            if saves and analysis.same(
                start, nodes[start : at + 1], [recall], analysis.live[at + 1]
            ):
                edits[typed_number(node.keys)].append((start, at + 1, recall))
                break
    for each in edits.values():
        text = each[0][2].text
        name = register_name(draft, text)
        named = [
            (start, end, replace(node, text=f"RCL {name}", keys=each[0][2].keys))
            for start, end, node in each
        ]
        yield Preset(register, name, text), named


def address_offers(analysis: Analysis, register: int) -> Iterator[tuple[Preset, list[Edit]]]:
    """An indirect test never refreshes X2."""
    draft = analysis.draft
    edits: dict[int, list[Edit]] = defaultdict(list)
    for at in sorted(analysis.facts):
        node = analysis.nodes[at]
        if node.op not in INDIRECT:
            continue
        # Its keys mark the register as preset, and so as no concern of the analysis.
        short = replace(node, op=INDIRECT[node.op] + register, keys=(0,))
        live = analysis.live[analysis.index[node.target]]
        agrees = analysis.same(at, [node], [short], live)
        if node.row.flow is Flow.TEST:
            ways = [Taken(node, False)], [Taken(short, False)]
            agrees = agrees and analysis.same(at, *ways, analysis.live[at + 1])
        if agrees:
            edits[analysis.index[node.target]].append((at, at + 1, short))
    for each in edits.values():
        label = each[0][2].target
        name = register_name(draft, f"to_{label}")
        named = [
            (start, end, replace(node, text=f"{node.row.name} {name}", target=label))
            for start, end, node in each
        ]
        if not label.isdigit():  # or .set would take it for a number
            yield Preset(register, name, label), named


def with_preset(draft: Draft, preset: Preset, edits: list[Edit]) -> Draft:
    nodes = list(draft.nodes)
    for start, end, node in reversed(edits):
        nodes = spliced(nodes, start, end, [node])
    first = edits[0][2]
    values = {"value": preset.value, "register": preset.register, "count": len(edits)}
    if first.target:
        what = tr(
            "the address of {value} is kept in R{register:X}, for {count:jump|jumps} of one step",
            **values,
        )
    else:
        what = tr("{value} is kept in R{register:X}, and recalled {count:time|times}", **values)
    changed = draft.changed(nodes, first, what)
    return replace(
        changed,
        presets=(*draft.presets, preset),
        names=draft.names | {preset.name: preset.register},
        addresses=draft.addresses | {first.target} - {""},
    )


def make_preset(analysis: Analysis, addresses: bool = True, least: int = 1) -> Iterator[Draft]:
    """Those that save most come first."""
    draft, offers = analysis.draft, []
    for register in spare_registers(draft)[:1]:
        offers += list(number_offers(analysis, register))
    for register in spare_registers(draft, for_address=True)[-1:] if addresses else []:
        offers += list(address_offers(analysis, register))
    drafts = sorted((with_preset(draft, *offer) for offer in offers), key=lambda each: each.size)
    yield from (each for each in drafts if draft.size - each.size >= least)
