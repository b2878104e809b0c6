"""What the compiled build needs of its modules. `.ci/check-dockerfile` builds and tests it."""

import tomllib
from importlib import import_module

import pytest
from msgspec import Struct

from tests.rig.manual import ROOT

COMPILED = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["fracas"]["compiled"]


@pytest.mark.parametrize("file", COMPILED["modules"])
def test_a_compiled_module_defines_no_struct(file):
    """mypyc would silently drop its options, such as `frozen`, and the types of its fields."""
    module = import_module("fracas." + file.removesuffix(".py").replace("/", "."))
    structs = [each for each in vars(module).values() if isinstance(each, type(Struct))]
    assert [each for each in structs if each.__module__ == module.__name__] == []
