import pytest

from tests.actors.fight_rig import FightRig


@pytest.fixture
async def opened():
    """Opens a fight in a new rig, and stops its actors after the test."""
    rigs = []

    async def open_one(*arguments, **timing):
        rigs.append(FightRig(*arguments, **timing))
        await rigs[-1].open()
        return rigs[-1]

    yield open_one
    for rig in rigs:
        rig.runtime.stop()
