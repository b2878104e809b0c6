"""Several versions of a mode, and the recordings that keep each version's events as they are."""

from importlib.metadata import EntryPoint, distribution
from pathlib import Path

import pytest

from fracas.cli.starter.game import Bout
from fracas.cli.starter.mode import BoutMode
from fracas.engine import FracasError, registry
from fracas.engine.conformance import Nonconformance, check_rules_version

SHIPPED = sorted(distribution("fracas").entry_points.select(group="fracas.modes").names)


class Second(BoutMode):
    rules_version = 2


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_game_gives_its_recorded_events(name):
    fights = 5 if name == "royale" else 40
    check_rules_version(name, Path(__file__).with_name("recordings"), fights=fights)


def test_changed_events_need_a_new_version_and_a_new_autopilot_does_not(tmp_path, monkeypatch):
    with pytest.warns(UserWarning, match="starter.v1"):
        check_rules_version(BoutMode(), tmp_path)
    monkeypatch.setattr(BoutMode, "autopilot", lambda self, content, turn, dice: turn.legal[0])
    check_rules_version(BoutMode(), tmp_path)
    monkeypatch.setattr(Bout, "focus", Bout.strike)
    with pytest.raises(Nonconformance, match="rules_version is still 1"):
        check_rules_version(BoutMode(), tmp_path)
    with pytest.warns(UserWarning, match="starter.v2"):
        check_rules_version(Second(), tmp_path)


def test_an_entry_point_gives_the_version_that_it_names(monkeypatch):
    def versions(points):
        found = [EntryPoint(name, f"{__name__}:{mode}", "") for name, mode in points.items()]
        monkeypatch.setattr(registry, "entry_points", lambda group: found)
        return [version for _, version in registry.installed_versions.__wrapped__()]

    assert versions({"starter": "Second", "starter.v1": "BoutMode"}) == [1, 2]
    assert versions({"starter": "BoutMode", "starter.v1": "BoutMode"}) == [1]
    with pytest.raises(FracasError, match="has rules_version 2, so it cannot be"):
        versions({"starter.v1": "Second"})
