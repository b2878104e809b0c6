"""A leased ownership and its bus in this process, on PostgreSQL and a link in memory."""

from contextlib import AsyncExitStack
from functools import partial
from types import SimpleNamespace

import pytest

from fracas.actors.messages import UNAVAILABLE, Erased
from fracas.actors.node import Node
from fracas.actors.rulebooks import Rulebooks
from fracas.actors.runtime import Runtime
from fracas.actors.settings import Timing
from fracas.net.bus.nats import NatsBus
from fracas.net.cluster.membership import Membership
from fracas.net.cluster.ownership import LeasedOwnership
from fracas.store.databases import open_store
from fracas.store.records import pack
from tests.rig.memory_link import MemoryLink
from tests.rig.wire import eventually
from tests.simulation.world import rulebook

LEASE_SECONDS = 1
UNKNOWN = {"type": "FromANewerRelease"}


@pytest.fixture
async def start_node(postgres):
    db = await postgres.new_database()

    async def start():
        store = await stack.enter_async_context(open_store(db))
        runtime, link = Runtime(), MemoryLink()
        stack.callback(runtime.stop)
        books = Rulebooks([rulebook("arena")])
        await store.write(books.save())
        membership = Membership(store.node, runtime.now)
        new_node = partial(Node, runtime, store, rulebooks=books, timing=Timing(pace_ms=600_000))
        bus = NatsBus(new_node, membership, 10, store, link, "c", LEASE_SECONDS, 15)
        ownership = LeasedOwnership(
            bus.node, bus.arenas, membership, store, LEASE_SECONDS, bus, lambda: None
        )
        await ownership.start()
        return SimpleNamespace(bus=bus, link=link)

    async with AsyncExitStack() as stack:
        yield start


async def open_fight(node):
    new_fight = node.bus.node.rulebooks.current["arena"].new_fight([])
    verdicts = []
    node.bus.arenas.open(new_fight, verdicts.append)
    await eventually(lambda: verdicts and node.bus.arenas.runs(new_fight.fight))
    return new_fight.fight


async def test_an_unknown_request_is_answered_and_an_unknown_notice_is_skipped(start_node):
    node = await start_node()
    fight, link = await open_fight(node), node.link
    await eventually(lambda: node.bus.arenas.runs(fight))
    for subject, request in [
        (f"fight.{fight}", UNKNOWN),
        (f"node.{node.bus.name}", UNKNOWN),
        (f"node.{node.bus.name}", {"type": "ForMatchmaker", "request": UNKNOWN}),
        ("all", UNKNOWN),
    ]:
        link.sent.clear()
        link.deliver(f"fracas.1.c.{subject}", pack(request))
        link.deliver(f"fracas.1.c.{subject}", pack(request), "caller")
        assert [(one.subject, one.data) for one in link.sent] == [("caller", pack(UNAVAILABLE))]
    notices = []
    node.bus.connect("ann", SimpleNamespace(notify=notices.append))
    link.deliver("fracas.1.c.player.ann", pack(UNKNOWN))
    link.deliver("fracas.1.c.player.ann", pack(Erased()))
    assert notices == [Erased()]
