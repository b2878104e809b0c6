"""No file imports itself through others, even under TYPE_CHECKING or inside a function.

import-linter's `acyclic_siblings` would miss a cycle between an `__init__.py` and a file beside it.
"""

import ast
import tomllib
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

from tests.rig.manual import ROOT


def check(root, folders):
    """Raises `CycleError`, which lists the modules of one cycle."""
    files = {
        ".".join(("fracas", *file.relative_to(root).with_suffix("").parts)): file
        for folder in folders
        for file in (root / folder).rglob("*.py")
    }
    graph = {name.removesuffix(".__init__"): set() for name in files}
    assert graph
    for name, file in files.items():
        imports = graph[name.removesuffix(".__init__")]
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imports.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), name.rpartition(".")[0])
                names = (f"{base}.{alias.name}" for alias in node.names)
                imports.update(each if each in graph else base for each in names)
    TopologicalSorter(graph).prepare()


def test_fracas_has_no_import_cycle():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    check(ROOT, project["tool"]["setuptools"]["package-dir"].values())


@pytest.mark.parametrize(
    "closing",
    [
        "if TYPE_CHECKING:\n    from fracas.net.a import A",
        "def late():\n    import fracas.net.a",
        "from . import a",
        "from fracas.net import A",
    ],
)
def test_a_planted_cycle_is_found(tmp_path, closing):
    (net := tmp_path / "net").mkdir()
    (net / "__init__.py").write_text("from fracas.net.a import A")
    (net / "a.py").write_text("from fracas.net import b")
    (net / "b.py").write_text("")
    check(tmp_path, ["net"])
    (net / "b.py").write_text(closing)
    with pytest.raises(CycleError):
        check(tmp_path, ["net"])
