import asyncio
import gc
import weakref

import pytest

from fracas.server import garbage
from tests.rig.wire import eventually


class Knot:
    def __init__(self, ballast):
        self.itself = self
        self.ballast = [[] for _ in range(ballast)]


@pytest.fixture
async def freezing(monkeypatch):
    monkeypatch.setattr(garbage, "FREEZE_SECONDS", 0)
    monkeypatch.setattr(garbage, "SPARE_BLOCKS", 50_000)
    threshold = gc.get_threshold()
    task = asyncio.create_task(garbage.keep_pauses_short(lambda: 0))
    await asyncio.sleep(0)
    yield
    task.cancel()
    gc.unfreeze()
    gc.set_threshold(*threshold)


async def test_frozen_cycles_are_collected_only_once_they_add_up(freezing):
    small = weakref.ref(knot := Knot(0))
    await asyncio.sleep(0.01)
    del knot
    await asyncio.sleep(0.2)
    assert small() is not None

    large = Knot(500_000)
    await eventually(lambda: small() is None)
    assert large.itself is large


async def test_once_young_cycles_turn_up_none_is_frozen(freezing):
    knots = []
    for _ in range(4 * garbage.FREEZES_PER_SPOT_CHECK):
        knots.append(weakref.ref(Knot(0)))
        await asyncio.sleep(0)
    assert not any(knot() for knot in knots[garbage.FREEZES_PER_SPOT_CHECK :])
