"""A leased ownership and its bus in this process, on PostgreSQL and a link in memory."""

from contextlib import AsyncExitStack
from functools import partial
from types import SimpleNamespace

import pytest

from fracas.actors.fight.sleepers import Sleepers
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

    async def start(max_fights=10):
        store = await stack.enter_async_context(open_store(db))
        runtime, link = Runtime(), MemoryLink()
        stack.callback(runtime.stop)
        books = Rulebooks([rulebook("arena")])
        await store.write(books.save())
        membership = Membership(store.node, runtime.now)
        new_node = partial(Node, runtime, store, rulebooks=books, timing=Timing(pace_ms=600_000))
        bus = NatsBus(new_node, membership, max_fights, store, link, "c", LEASE_SECONDS, 15)
        ownership = LeasedOwnership(
            bus.node, bus.arenas, membership, store, LEASE_SECONDS, bus, lambda: None
        )
        await ownership.start()
        return SimpleNamespace(bus=bus, link=link, ownership=ownership)

    async with AsyncExitStack() as stack:
        yield start


async def open_fight(node):
    new_fight = node.bus.node.rulebooks.current["arena"].new_fight([])
    verdicts = []
    node.bus.arenas.open(new_fight, verdicts.append)
    await eventually(lambda: verdicts and node.bus.arenas.runs(new_fight.fight))
    return new_fight.fight


async def test_an_orphan_that_is_asked_for_waits_for_no_other(start_node, monkeypatch):
    old = await start_node()
    oldest, *others = sorted([await open_fight(old) for _ in range(5)])
    await old.ownership.stop()
    monkeypatch.setattr(Sleepers, "take_next", lambda self, now: None)  # A long backlog.
    heir = await start_node(max_fights=2)
    arenas = heir.bus.arenas
    await eventually(lambda: list(arenas.sleepers.unrecovered) == others[-2:])
    arenas.remind("no\0fight")
    heir.bus.remind(oldest)
    await eventually(lambda: arenas.is_awake(oldest))
    assert len(arenas) == 3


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
