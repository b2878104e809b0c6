"""`fracas new`, and the promise behind `--from`: a shipped game is a plug-in like any other."""

import ast
import os
import subprocess
import sys
from importlib import import_module
from importlib.metadata import distribution

import pytest

from fracas.cli.commands.new import new
from fracas.engine import FracasError
from fracas.engine.content.loading import load_contents
from fracas.engine.registry import find_mode
from tests.rig.manual import ROOT
from tests.rig.new_rules import write_new_rules
from tests.rig.server import fracas

SHIPPED = sorted(distribution("fracas").entry_points.select(group="fracas.modes").names)


@pytest.mark.parametrize("source", [None, *SHIPPED])
def test_a_copy_imports_only_what_fracas_promises(tmp_path, source):
    new(tmp_path / "mine", source)
    used = set()
    for file in (tmp_path / "mine").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                used |= {(node.module, alias.name) for alias in node.names}
            elif isinstance(node, ast.Import):
                used |= {(alias.name, "") for alias in node.names}
    ours = {(module, name) for module, name in used if module.startswith("fracas")}
    assert ("fracas.engine", "Mode") in ours
    assert {(m, n) for m, n in ours if n not in getattr(import_module(m), "__all__", ())} == set()


def test_a_copy_and_its_original_each_have_their_own_table(tmp_path, monkeypatch):
    new(tmp_path / "own-arena", "arena")
    monkeypatch.syspath_prepend(tmp_path / "own-arena/src")
    arena, copy = find_mode("arena"), import_module("own_arena.mode").ArenaMode()
    (folder := tmp_path / "content").mkdir()
    write_new_rules(folder)
    shipped = (copy.content_folder / "own-arena-heroes.csv").read_text("utf-8")
    (folder / "own-arena-heroes.csv").write_text(shipped.replace("Cindrel", "Mine"), "utf-8")
    contents = load_contents([arena, copy], folder)
    assert [content.heroes[0].name for content in contents] == ["Gale", "Mine"]


@pytest.mark.slow
def test_new_modes_install_pass_their_tests_and_play(tmp_path, serve):
    assert fracas("new", "My-Game", cwd=tmp_path).returncode == 0
    assert fracas("new", "skirmish", "--from", "arena", cwd=tmp_path).returncode == 0
    folders, env = ["./My-Game", "./skirmish"], {"PYTHONPATH": str(tmp_path / "site")}
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--target", "site"]
    for command in (["pip", "install", *offline], ["pytest"]):
        command = [sys.executable, "-m", *command, *folders]
        subprocess.run(command, cwd=tmp_path, env=os.environ | env, check=True)
    exported = fracas("content", "export", tmp_path / "content", env=os.environ | env)
    assert exported.returncode == 0, exported.stderr
    server = serve(env=env, content=tmp_path / "content")
    for mode in ("my-game", "skirmish"):
        options = ["--versus", "bots", "--fights", 1, "--url", server.url]
        played = fracas("bot", mode, *options, env=os.environ | env)
        assert played.returncode == 0, played.stderr


@pytest.mark.parametrize(
    ("folder", "source", "cause"),
    [
        ("duel", None, "already installed"),
        ("json", None, "Python already uses"),
        ("3d", None, "cannot name a mode"),
        ("mine", "duell", "did you mean 'duel'"),
        (ROOT / "docs", None, "is not empty"),
        (ROOT / "README.md", None, "cannot write"),
    ],
)
def test_a_mistake_writes_nothing(tmp_path, folder, source, cause):
    with pytest.raises(FracasError, match=cause):
        new(tmp_path / folder, source)
    assert list(tmp_path.iterdir()) == []
