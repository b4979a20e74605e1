"""The rules of docs/code.md."""

import ast
import graphlib
import importlib.util

from helpers import ROOT

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for path in ROOT.glob("calcvm/**/*.py")
}


def imports_of(name):
    """Also those inside functions. The two entry points load the rest only on use."""
    for node in ast.walk(ast.parse(MODULES[name].read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.level:
            package = name.rpartition(".")[0]
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield from {f"{base}.{alias.name}", base} & MODULES.keys()


def test_there_is_no_import_cycle():
    order = graphlib.TopologicalSorter({name: set(imports_of(name)) for name in MODULES})
    assert len(list(order.static_order())) == len(MODULES)


def test_the_machine_and_the_reference_engine_stand_alone():
    def used_by(package):
        names = (name for name in MODULES if name.startswith(f"calcvm.{package}."))
        return {other.split(".")[1] for name in names for other in imports_of(name)}

    assert used_by("machine") == {"machine"}
    assert used_by("logika") == {"logika", "errors", "language"}


def test_no_code_compares_an_opcode_with_a_bare_number():
    found = []
    for name, path in MODULES.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
            texts = [ast.unparse(side).rpartition(".")[2] for side in sides]
            if {"op", "code", "opcode", "byte"} & set(texts) and any(map(str.isdigit, texts)):
                found.append(f"{name}:{node.lineno}")
    assert found == []
