"""The rules for the structure of the code, as docs/code.md gives them."""

import ast
import graphlib
import importlib.util
import re
from collections import defaultdict

from helpers import ROOT

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for path in ROOT.glob("calcvm/**/*.py")
}
TREES = {name: ast.parse(path.read_bytes()) for name, path in MODULES.items()}
PLUMBING = {"errors", "language", "files", "folders", "decoding", "output", "threads"}
# What each package may import, besides the plumbing.
ALLOWED = {
    "logika": "",
    "digits": "machine",
    "asm": "machine digits logika",
    "calculator": "machine digits asm",
    "formats": "machine digits asm",
    "workbench": "machine digits asm calculator formats",
    "games": "machine digits asm calculator formats logika workbench",
    "batch": "machine asm",
    "comparing": "machine digits asm calculator formats workbench batch",
    "proving": "machine asm calculator logika games workbench batch comparing",
    "squeeze": "machine digits asm calculator formats workbench games batch comparing proving",
    "repl": "machine digits asm calculator formats logika games workbench",
    "cli": "machine asm calculator formats logika games workbench batch comparing proving "
    "squeeze repl",
}


def imports_of(name):
    """Yield the modules of ours that this one imports, also from inside its functions."""
    for node in ast.walk(TREES[name]):
        if isinstance(node, ast.ImportFrom) and node.level:
            parent = name.rpartition(".")[0]
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), parent)
            for alias in node.names:
                yield from {f"{base}.{alias.name}", base} & MODULES.keys()


def package(name):
    return name.split(".")[1]


def test_there_is_no_import_cycle():
    order = graphlib.TopologicalSorter({name: set(imports_of(name)) for name in MODULES})
    # A cycle raises CycleError, which names its modules.
    assert set(order.static_order()) == MODULES.keys()


def test_each_package_imports_only_what_the_table_allows():
    used = defaultdict(set)
    for name in MODULES.keys() - {"calcvm.__init__", "calcvm.__main__"}:
        used[package(name)] |= set(map(package, imports_of(name))) - {package(name)}
    assert used.pop("machine") == set()
    assert used["logika"] == {"errors", "language"}
    assert all(used.pop(name) <= PLUMBING for name in PLUMBING)
    strays = {name: others - PLUMBING - set(ALLOWED[name].split()) for name, others in used.items()}
    assert {name: others for name, others in strays.items() if others} == {}


def assigned(name):
    """Yield the text of each attribute that this module assigns to, such as `calc.angle`."""
    for node in ast.walk(TREES[name]):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield ast.unparse(node)


def test_only_the_calculator_writes_the_machines_state():
    inside = ("calcvm.machine", "calcvm.calculator", "calcvm.batch.rows", "calcvm.batch.linking")
    found = [
        f"{name}: {target}"
        for name in MODULES
        if not name.startswith(inside)
        for target in assigned(name)
        if re.search(r"^m\.|\bstate\b|\bcalc\.(?!angle$)", target)
    ]
    assert found == []


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for name, tree in TREES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(name)
    assert {name: each for name, each in homes.items() if len(each) > 1} == {}


def test_no_code_compares_an_opcode_with_a_bare_number():
    found = []
    for name, tree in TREES.items():
        for node in ast.walk(tree):
            sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
            texts = [ast.unparse(side).rpartition(".")[2] for side in sides]
            if {"op", "code", "opcode", "byte"} & set(texts) and any(map(str.isdigit, texts)):
                found.append(f"{name}:{node.lineno}")
    assert found == []
