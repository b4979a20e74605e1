"""Peephole rewrites: shorter code for a few nodes of straight-line code.

There is no table of identities. Many short edits are proposed blindly, and symbolic execution
keeps those that do the same as the old code.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from ..asm.spelling import number_opcodes
from ..asm.tree import Item, Number
from ..language import tr
from ..machine import opcodes as op
from ..machine.opcodes import Operand, Stack
from .analysis import Analysis
from .intermediate import IntermediateForm, make_node, number_keys, size_of, splice, text_of
from .slots import SlotMask
from .symbolic import SymbolicContext, SymbolicState
from .terms import FOLDABLE, AbstractState, evaluate, typed_number

MAX_REUSE_DISTANCE = 16  # nodes between a store and the recall that it is paired with
MAX_REPLACED = 4  # nodes that one edit replaces, unless it pairs a store with a recall
LOOKAHEAD = 3  # nodes after an edit, within which the old and new states must come to agree
REMEMBERED_WINDOWS = 5_000  # enough for all the stages of a long program
STACK_MOVES = (op.ENTER, op.SWAP, op.LASTX, op.ROLL)
OPERATORS = (op.ADD, op.SUBTRACT, op.MULTIPLY, op.DIVIDE)
OTHER_REPLACEMENTS = (op.SQUARE, op.RECIPROCAL, op.CX)


class PeepholeEdit(NamedTuple):
    """A proposal, not yet proved, to replace the first `length` nodes of a window."""

    length: int
    replacement: Sequence[Item]


class Surroundings(NamedTuple):
    """All that the safety of an edit depends on, besides the nodes of its window."""

    values: AbstractState  # before the window
    live: tuple[SlotMask, ...]  # before each of its nodes, and at its end
    context: SymbolicContext


def shorten_straight_code(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each short sequence of nodes that provably can be made shorter.

    Every reachable node that neither jumps nor stops is tried as its start. The search begins at
    the line of the last change and wraps round, since the code above was just tried.
    """
    nodes = analysis.nodes
    resume_at = index_of_last_change(analysis.form)
    for start in (*range(resume_at, len(nodes)), *range(resume_at)):
        if analysis.is_reachable(start) and nodes[start].always_falls_through:
            yield from shorten_window(analysis, start)


def index_of_last_change(form: IntermediateForm) -> int:
    """Return the index of the first node on or after the source line of the last change, or 0."""
    if form.changes:
        changed_line = form.changes[-1].place.line
        for index, node in enumerate(form.nodes):
            if node.place.line >= changed_line:
                return index
    return 0


def shorten_window(analysis: Analysis, start: int) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each proposed edit of the code at `start` that is proved to be safe."""
    form = analysis.form
    window = straight_window(analysis, start)
    end = start + len(window)
    surroundings = Surroundings(
        analysis.values[start], tuple(analysis.live_before[start : end + 1]), analysis.context
    )
    if not has_safe_edit(tuple(analysis.bare_nodes[start:end]), surroundings):
        return
    for edit in safe_edits(window, surroundings):
        nodes = splice(form.nodes, start, start + edit.length, edit.replacement)
        description = describe_edit(window[: edit.length], edit.replacement)
        yield form.with_change(nodes, window[0], description)


@lru_cache(REMEMBERED_WINDOWS)
def has_safe_edit(window: tuple[Item, ...], surroundings: Surroundings) -> bool:
    """Return whether any edit of the window is safe. Most come up again after each change."""
    return any(safe_edits(list(window), surroundings))


def safe_edits(window: list[Item], surroundings: Surroundings) -> Iterator[PeepholeEdit]:
    """Yield each proposed edit of the window that is proved to be safe."""
    # The states before each node of the window, and at its end.
    old_states = [SymbolicState.from_abstract(surroundings.values, surroundings.context)]
    for node in window:
        old_states.append(old_states[-1].after(node))

    # Most replacements are proposed again for each length. They are known by their nodes' ids, and
    # are kept here so that no id is used again.
    new_states: dict[tuple[int, ...], tuple[Sequence[Item], SymbolicState]] = {}

    def state_after(replacement: Sequence[Item]) -> SymbolicState:
        key = tuple(map(id, replacement))
        if key not in new_states:
            new_states[key] = (replacement, old_states[0].after(*replacement))
        return new_states[key][1]

    def is_safe(edit: PeepholeEdit) -> bool:
        """Return whether the new and old states agree within LOOKAHEAD nodes after the edit."""
        state = state_after(edit.replacement)
        offset = edit.length
        if len(state.flashes) != len(old_states[offset].flashes):
            return False  # no later node can make up for a flash
        last_offset = min(edit.length + LOOKAHEAD, len(window))
        while not state.agrees_with(old_states[offset], surroundings.live[offset]):
            if offset == last_offset:
                return False
            state = state.after(window[offset])
            offset += 1
        return True

    return filter(is_safe, propose_edits(window))


def straight_window(analysis: Analysis, start: int) -> list[Item]:
    """Return the nodes from `start` up to the next jump, stop or jump target, to a fixed limit."""
    nodes = analysis.nodes
    limit = min(start + MAX_REUSE_DISTANCE + LOOKAHEAD, len(nodes))
    end = start + 1
    while end < limit and nodes[end].always_falls_through and not analysis.is_jump_target(end):
        end += 1
    return list(nodes[start:end])


def propose_edits(window: list[Item]) -> Iterator[PeepholeEdit]:
    """Yield unproved edits that shorten the first few nodes of `window`, which is straight code.

    Deletions come first, then edits that keep a value on the stack for reuse, then substitutions.
    """
    longest_first = range(min(len(window), MAX_REPLACED), 0, -1)
    for length in longest_first:
        yield PeepholeEdit(length, [])
    yield from propose_reuses(window)
    yield from propose_substitutions(window, longest_first)


def propose_substitutions(window: list[Item], lengths: range) -> Iterator[PeepholeEdit]:
    """Yield edits that replace the window's first nodes, for each length, by something shorter.

    The replacement is one of:
    - a common instruction, or one of the old nodes;
    - a stack move, and then another move or an operator;
    - the first old node, and then a common instruction.
    """
    first = window[0]
    moves = [make_node(opcode, first) for opcode in STACK_MOVES]
    operators = [make_node(opcode, first) for opcode in OPERATORS]
    common = moves + operators + [make_node(opcode, first) for opcode in OTHER_REPLACEMENTS]
    move_pairs = list(product(moves, moves + operators))

    for length in lengths:
        old = window[:length]
        old_size = size_of(old)
        for node in common + old:
            if node.size < old_size:
                yield PeepholeEdit(length, [node])
        if old_size > 2:  # a pair takes two steps
            for pair in move_pairs:
                yield PeepholeEdit(length, pair)
        if old_size > first.size + 1:  # a common instruction takes one step
            for node in common:
                yield PeepholeEdit(length, [first, node])


def propose_reuses(window: list[Item]) -> Iterator[PeepholeEdit]:
    """Yield edits that keep the first node's value on the stack, where a later node fetches it.

    The first node is dropped or kept, with or without an ENTER. The later recall or number is
    dropped, or becomes a move of the stack. The nodes between them stay.
    """
    first = window[0]
    for offset, later in enumerate(window[1:MAX_REUSE_DISTANCE], start=1):
        if not fetches_same_value(later, first):
            continue
        enter = make_node(op.ENTER, first)
        heads = [[], [first], [enter], [first, enter]]
        tails = [[], *([make_node(move, later)] for move in STACK_MOVES)]
        for head, tail in product(heads, tails):
            if size_of(head + tail) < first.size + later.size:
                yield PeepholeEdit(offset + 1, [*head, *window[1:offset], *tail])


def fetches_same_value(later: Item, earlier: Item) -> bool:
    """Return whether `later` recalls the register that `earlier` uses, or types the same number."""
    if isinstance(later, Number):
        return number_keys(later) == number_keys(earlier)
    is_recall = (
        later.instruction.operand is Operand.REGISTER and later.instruction.stack is Stack.PUSH
    )
    return is_recall and later.register == earlier.register


def describe_edit(old: Sequence[Item], new: Sequence[Item]) -> str:
    """Return the report's text for replacing the old nodes by the new ones."""
    if not new:
        return tr("{old} is dropped: nothing that follows needs it", old=text_of(old))
    if len(old) <= MAX_REPLACED:
        return tr("{old} becomes {new}", old=text_of(old), new=text_of(new))
    # Only a reuse spans so many nodes.
    return tr("the value of {old} stays on the stack", old=f"{old[0]} ... {old[-1]}")


class NumberRecipe(NamedTuple):
    """A way to make a number: type `text`, and then apply `function`, if there is one."""

    text: str
    function: int | None = None  # an opcode

    @property
    def length(self) -> int:
        """The recipe's size in steps: one for each character, and one for a function."""
        return len(self.text) if self.function is None else len(self.text) + 1


def respell_numbers(analysis: Analysis) -> Iterator[IntermediateForm]:
    """Yield a rewrite for each number that can be made in fewer steps, as 100 by `2 10^x`.

    This runs last of all, since a preset saves more and needs the number whole.
    """
    form = analysis.form
    for index, node in analysis.reachable_nodes():
        number = typed_number(node.code) if isinstance(node, Number) else None
        if number is None:
            continue
        for recipe in recipes_by_number().get(number, []):
            new = [replace(node, text=recipe.text, code=keys_for(recipe.text))]
            if recipe.function is not None:
                new.append(form.new_node(recipe.function, node))
            if size_of(new) < node.size and analysis.can_replace(index, index + 1, new):
                nodes = splice(form.nodes, index, index + 1, new)
                yield form.with_change(nodes, node, describe_edit([node], new))


@cache
def recipes_by_number() -> dict[int, list[NumberRecipe]]:
    """Return a table from each number that has short recipes to those recipes, shortest first."""
    table = defaultdict(list)
    for recipe in short_recipes():
        number = typed_number(keys_for(recipe.text))
        if number is not None and recipe.function is not None:
            number = evaluate(recipe.function, number)
        if number is not None:
            table[number].append(recipe)
    for recipes in table.values():
        recipes.sort(key=lambda recipe: recipe.length)
    return dict(table)


def short_recipes() -> Iterator[NumberRecipe]:
    """Yield the integers from -9 to 999, alone and with a function, and numbers such as 25e-3."""
    for integer in (*range(1000), *range(-1, -10, -1)):
        yield NumberRecipe(str(integer))
        for function in FOLDABLE:
            yield NumberRecipe(str(integer), function)
    for digits, sign, exponent in product(range(1, 100), ("", "-"), range(1, 10)):
        yield NumberRecipe(f"{digits}e{sign}{exponent}")


def keys_for(number_text: str) -> tuple[int, ...]:
    """Return the keystrokes that type a number such as "-1.5e7", or () for any other text."""
    return tuple(number_opcodes(number_text) or [])
