from importlib.metadata import distribution

import pytest

from fracas.engine.conformance import check_mode
from fracas.engine.registry import installed_modes


@pytest.mark.parametrize("name", installed_modes())
def test_every_installed_mode_conforms(name):
    check_mode(name, fights=5)


def test_our_own_modes_come_through_the_entry_point():
    points = distribution("fracas").entry_points.select(group="fracas.modes")
    assert {"arena", "duel"} <= points.names <= set(installed_modes())
