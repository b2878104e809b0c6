"""How long the clocks wait for a player whose node was expelled."""

import pytest

from fracas.store import leases, players, presence
from fracas.store.databases import open_store
from tests.rig.services import rows

SET_UP = [
    "INSERT INTO players VALUES ('ann', 'Ann')",
    "INSERT INTO seats (fight, side, player, playing) VALUES ('f', 1, 'ann', TRUE)",
    "INSERT INTO leases VALUES ('f', 'owner', 'toy:1', 0)",
]
HELD = {"f": {1}}


@pytest.fixture
async def db(postgres):
    return await postgres.new_database()


@pytest.fixture
async def run(db):
    """Ann was connected to a node that has just been expelled."""
    async with open_store(db) as store:
        run = store.coordinate
        await run(leases.join("owner", False, [], 600))
        await run(leases.join("lapsed", False, [], -1))
        for sql in SET_UP:
            await rows(db, sql)
        await run(presence.arrive("lapsed", {"first": "ann"}))
        assert await held(run) == {}
        assert await held(run, silent=["lapsed"]) == HELD
        assert await run(leases.expel("lapsed"))
        assert await held(run) == HELD
        yield run


async def held(run, silent=()):
    return await run(presence.unreachable_sides("owner", silent, 600))


async def test_until_it_signs_in_again(run):
    await run(presence.arrive("owner", {"second": "ann"}))
    assert await held(run) == {}


async def test_until_its_time_is_up_which_starts_over_if_it_is_turned_away(run, db):
    earlier = "UPDATE stranded SET since = since - interval '400 s'"
    await rows(db, earlier)
    await run(presence.depart([("ann", "turned away")]))
    await rows(db, earlier)
    assert await held(run) == HELD
    await rows(db, earlier)
    assert await held(run) == {}


async def test_until_it_is_erased(run, db):
    await run(players.delete("ann"))
    assert await rows(db, "TABLE stranded") == []
