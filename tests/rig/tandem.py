"""The manual's card game, without installing it."""

import runpy

from fracas.engine.registry import installed_modes, installed_versions
from tests.rig.manual import ROOT

FOLDER = ROOT / "examples/tandem"
Tandem = runpy.run_path(str(FOLDER / "tandem/__init__.py"))["Tandem"]


def install(monkeypatch, mode):
    """Install a mode in this process, for the length of a test."""
    monkeypatch.setitem(installed_modes(), mode.name, mode)
    monkeypatch.setitem(installed_versions(), (mode.name, mode.rules_version), mode)


def installed_in(folder):
    """The environment in which another process finds the game."""
    (info := folder / "tandem-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: tandem\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[fracas.modes]\ntandem = tandem:Tandem\n")
    return {"PYTHONPATH": f"{folder}:{FOLDER}"}


def hands(wire):
    return [each["view"]["hand"] for each in wire.received if each["type"] == "private"]


async def seated(wires):
    """The fight that they are all matched into, and the wires by side."""
    matches = [await wire.take("matched") for wire in wires]
    (fight,) = {match["fight"] for match in matches}
    sides = {match["side"]: wire for match, wire in zip(matches, wires, strict=True)}
    return fight, [sides[side] for side in sorted(sides)]
