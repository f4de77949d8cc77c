"""Imports run one way."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts): file
    for package in ("model", "webapp")
    for file in (ROOT / package).rglob("*.py")
    if file.parent.parent.name != "lessons"
}


def imported_by(module):
    """Also from inside a function."""
    nodes = ast.walk(ast.parse(MODULES[module].read_bytes()))
    found = [node for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    named = {f"{node.module}.{name.name}" for node in found for name in node.names}
    return (named | {node.module for node in found}) & MODULES.keys()


def test_there_is_no_circle_and_nothing_reaches_up():
    graph = {module: imported_by(module) for module in MODULES}
    TopologicalSorter(graph).prepare()
    for module, imports in graph.items():
        for part in ("webapp.", "webapp.routes.", "webapp.commands."):
            if module != "webapp.app" and not module.startswith(part):
                assert not any(name.startswith(part) for name in imports), module


@pytest.mark.parametrize(
    ("module", "absent"),
    [("model.gpt", {"tokenizers", "safetensors", "flask"}), ("model.observe", {"flask", "webapp"})],
)
def test_the_model_loads_without_the_app(module, absent):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert absent.isdisjoint(loaded)
