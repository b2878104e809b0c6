"""Clocks and presence, when the players and the fight are on different nodes."""

import asyncio
import time

import pytest

from tests.rig.services import rows
from tests.rig.wire import first_prompted

pytestmark = pytest.mark.slow


async def test_presence_and_time_spent_outlast_the_death_of_the_fights_node(cluster, dial):
    nodes = await cluster.grow(2)
    players = [await dial(node) for node in nodes]
    began = time.monotonic()
    room = await players[0].ask("create", mode="duel", clock={"turn_seconds": 900})
    await players[1].ask("join", code=room["code"])
    _, prompt, _ = await first_prompted(players)
    fight = prompt["fight"]
    lost = nodes.index(await cluster.owner(fight))
    survivor, node = players[1 - lost], nodes[1 - lost]

    async def seen_online():
        return (await survivor.take("presence", side=lost))["online"]

    await players[lost].ask("unwatch", fight=fight)
    assert not await seen_online()
    await players[lost].ask("watch", fight=fight)
    assert await seen_online()

    stored = set()
    while len(stored) < 4:
        await asyncio.sleep(0.1)
        stored |= {row[0] for row in await rows(cluster.db, "SELECT uptime_ms FROM uptimes")}
    nodes[lost].kill()
    killed = time.monotonic()
    assert not await seen_online()
    last = [message for message in survivor.received if message["type"] == "prompt"][-1]
    assert 1000 < 900_000 - last["ms_left"] < (killed - began) * 1000
    await (await dial(node, token=players[lost].token)).ask("watch", fight=fight)
    assert await seen_online()
