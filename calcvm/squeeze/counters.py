"""Counting in one step: KRCL steps its register, R0-R3 down and R4-R6 up, before it recalls."""

from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from ..asm.spelling import name_of
from ..asm.tree import Item
from ..digits import value
from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Flow, Operand, Stack
from .analysis import Analysis, Point
from .bounds import MOST, Bounds
from .effects import REGISTERS, X
from .local import shortly
from .sketch import Count, Sketch, number_keys, spliced

LENGTH = 4  # of RCL r 1 + STO r
CHANGES = {op.ADD: 1, op.SUBTRACT: -1}


class Level(IntEnum):
    """What is known of a number. KRCL counts truly only on whole numbers, and not below zero."""

    UNKNOWN = 0
    NATURAL = 1
    POSITIVE = 2


class Knowledge(NamedTuple):
    register: Level
    x: Level
    x_is_register: bool


def count_at(analysis: Analysis, at: int) -> tuple[int, int] | None:
    """The register and the change, if `RCL r 1 + STO r` or its like starts here."""
    nodes = analysis.nodes[at : at + LENGTH]
    if len(nodes) < LENGTH or analysis.joins & set(range(at + 1, at + LENGTH)):
        return None
    recall, one, sign, store = nodes
    if recall.row.code != op.RCL or number_keys(recall) or recall.register is None:
        return None
    is_count = number_keys(one) == (1,) and store.op == op.STO + recall.register
    return (recall.register, CHANGES[sign.op]) if is_count and sign.op in CHANGES else None


def level_of(number: int | None) -> Level:
    amount = None if number is None else value(number)
    if amount is None or amount.is_signed() or amount != int(amount) or amount >= 10**7:
        return Level.UNKNOWN
    return Level.POSITIVE if amount else Level.NATURAL


def after(analysis: Analysis, at: int, register: int, old: Knowledge, jumps: bool) -> Knowledge:
    node = analysis.nodes[at]
    if node.row.flow is Flow.TEST:
        is_not_zero = node.row.code in ((op.JNZ, op.KJNZ) if jumps else (op.JZ, op.KJZ))
        is_positive = is_not_zero and old.x_is_register and old.register
        return Knowledge(Level.POSITIVE, Level.POSITIVE, True) if is_positive else old
    if node.op == op.STO + register:
        return Knowledge(old.x, old.x, True)
    if node.op == op.RCL + register:
        return Knowledge(old.register, old.register, True)
    if node.register == register:
        return Knowledge(Level.UNKNOWN, Level.UNKNOWN, False)
    if node.row.stack is Stack.STORE or node.row.flow in (Flow.JUMP, Flow.CALL, Flow.LOOP):
        return old
    return Knowledge(old.register, level_of(analysis.start(at).after(node).slots[X].number), False)


def is_true_counter(analysis: Analysis, register: int) -> bool:
    """Whether it is whole wherever it is counted, and above zero wherever it is counted down."""
    nothing = Knowledge(Level.UNKNOWN, Level.UNKNOWN, False)
    known: dict[Point, Knowledge] = {}
    waiting: list[tuple[Point, Knowledge]] = [((entry, ()), nothing) for entry in analysis.entries]
    while waiting:
        point, new = waiting.pop()
        old = known.get(point, new)
        new = Knowledge(min(old.register, new.register), min(old.x, new.x), old[2] and new[2])
        if known.get(point) == new:
            continue
        known[point], (at, calls) = new, point
        count = count_at(analysis, at)
        if count and count[0] == register:
            if new.register < (Level.NATURAL if count[1] > 0 else Level.POSITIVE):
                return False
            level = Level.POSITIVE if count[1] > 0 else Level.NATURAL
            waiting.append(((at + LENGTH, calls), Knowledge(level, level, True)))
            continue
        for jumps, following in analysis.ways(point):
            waiting += [(following, after(analysis, at, register, new, jumps))] if following else []
    return True


def is_private(analysis: Analysis, register: int) -> bool:
    """Only the program's own STO and RCL touch it, so its place and leading zeros do not matter."""
    sketch, promise = analysis.sketch, analysis.sketch.promise
    users = [node for node in sketch.nodes if node.register == register]
    is_direct = all(node.row.operand is Operand.REGISTER for node in users)
    is_preset = any(preset.register == register for preset in sketch.presets)
    is_seen = register in promise.reserved or REGISTERS[register] in analysis.inherited
    return is_direct and not is_preset and not is_seen and register not in sketch.reachable


def swapped(sketch: Sketch, first: int, second: int) -> Sketch:
    other = {first: second, second: first}
    names = {name: other.get(register, register) for name, register in sketch.names.items()}

    def moved(node: Item) -> Item:
        if node.register not in other:
            return node
        code = node.row.code + other[node.register]
        is_by_name = node.text.split()[-1].casefold() in names
        return replace(
            node,
            code=(code,),
            text=node.text if is_by_name else str(name_of(code, registers=names)),
        )

    return replace(sketch, nodes=tuple(map(moved, sketch.nodes)), names=names)


def count_by_recall(analysis: Analysis) -> Iterator[Sketch]:
    """Every count of one register at once. If it is named, it may move to one that counts."""
    sketch, model = analysis.sketch, analysis.sketch.promise.model
    if any(node.op in (op.POINT, op.EE) for node in sketch.nodes):  # they could show its zeros
        return
    counts = {at: count for at in sorted(analysis.facts) if (count := count_at(analysis, at))}
    for register, change in dict.fromkeys(counts.values()):
        if not is_private(analysis, register) or not is_true_counter(analysis, register):
            continue
        named, used = sketch.names.values(), {node.register for node in sketch.nodes}
        homes = [register] if model.count(register) == change else []
        for home in range(model.registers) if register in named else ():
            is_counting = (home, change) in counts.values()
            is_movable = (home in named or home not in used) and is_private(analysis, home)
            homes += (
                [home] if model.count(home) == change and is_movable and not is_counting else []
            )
        sites = [at for at, count in counts.items() if count == (register, change)]
        for home in homes[:1]:
            yield with_counts(
                sketch if home == register else swapped(sketch, register, home),
                sites,
                home != register,
            )


def with_counts(sketch: Sketch, sites: list[int], has_moved: bool) -> Sketch:
    """What KRCL recalls is rubbish. It must be dead, and too small to overflow."""
    analysis, nodes = Analysis(sketch), list(sketch.nodes)
    first, register = nodes[sites[0]], nodes[sites[0]].register or 0
    name = str(name_of(op.KRCL + register, registers=sketch.names))
    for at in reversed(sites):
        old, facts = nodes[at : at + LENGTH], [analysis.facts[at][slot] for slot in REGISTERS]
        if not all(
            isinstance(each, Bounds) and each.is_decimal and each.high <= MOST for each in facts
        ):
            continue
        count = Count((op.KRCL + register,), name, old[0].place, is_moved=old[0].is_moved)
        for new in ([count], [count, replace(old[0], labels=())]):
            if analysis.same(at, old, new, analysis.live[at + LENGTH]):
                nodes = spliced(nodes, at, at + LENGTH, new)
                break
    what = tr(
        "{old} becomes {new}", old=shortly(sketch.nodes[sites[0] : sites[0] + LENGTH]), new=name
    )
    if has_moved:
        what += "; " + tr(
            "{name} moves to R{register:X}, which counts", name=name.split()[-1], register=register
        )
    return sketch.changed(nodes, first, what)
