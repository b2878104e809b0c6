"""Players pay nothing when a real NATS cluster splits, or when their real node is paused."""

import asyncio

import pytest

from tests.rig.cluster import Cluster
from tests.rig.proxy import Proxy
from tests.rig.services import Nats, free_port, rows
from tests.rig.wire import eventually

pytestmark = pytest.mark.slow

TURN_SECONDS = 5


class RoutedNats(Nats):
    def __init__(self, route=None):
        super().__init__()
        self.route_port = free_port()
        self._routes = [f"--routes=nats://{route}"] if route else []

    def command(self):
        own = f"--cluster=nats://127.0.0.1:{self.route_port}"
        return [*super().command(), own, "--cluster_name=c", *self._routes]


async def start_duels(dial, node, healthy):
    """Returns each fight's player on `node`, prompted. Its opponent stays, on autopilot."""

    async def start():
        player, opponent = await dial(node), await dial(healthy)
        await player.ask("join", code=(await opponent.ask("create", mode="duel"))["code"])
        await opponent.ask("autopilot", fight=(await opponent.take("matched"))["fight"], on=True)
        return (await player.take("prompt"))["fight"], player

    # Enough of them that each node owns one.
    return dict(await asyncio.gather(*(start() for _ in range(4))))


async def missed_turns(cluster):
    found = await rows(cluster.db, "SELECT fight FROM entries WHERE command LIKE '%timeout%'")
    return {fight for (fight,) in found}


async def check_clocks_wait_for(duels, cluster, dial, node):
    await eventually(cluster.expulsions)
    await asyncio.sleep(TURN_SECONDS + 2)
    assert not await missed_turns(cluster)
    # One player comes back, and does nothing. Only its clock runs again.
    fight, player = duels.popitem()
    back = await dial(node, token=player.token)
    await back.ask("watch", fight=fight, after=0)
    assert (await back.take("prompt_closed"))["reason"] == "timeout"
    assert await missed_turns(cluster) == {fight}


async def test_one_part_of_a_split_gives_way_and_its_players_clocks_wait(tmp_path, postgres, dial):
    db = await postgres.new_database()
    with (
        RoutedNats() as east,
        Cluster(tmp_path, db, east.url, turn_seconds=TURN_SECONDS) as cluster,
    ):
        async with Proxy(east.route_port) as route:
            with RoutedNats(route.address) as west:
                await eventually(
                    lambda: "Route connection created" in (west.folder / "log").read_text()
                )
                majority = await cluster.grow(2)
                [minority] = await cluster.grow(bus=west.url)
                duels = await start_duels(dial, minority, majority[0])
                route.cut()
                await eventually(lambda: minority.get("/readyz")[0] == 503)
                await check_clocks_wait_for(duels, cluster, dial, majority[0])
                assert [node.get("/readyz")[0] for node in cluster.nodes] == [200, 200, 503]
                route.restore()
                await cluster.whole()
    assert cluster.tracebacks() == []


async def test_clocks_wait_for_the_players_of_a_paused_node(cluster, dial):
    sleeper, other = await cluster.grow(2, turn_seconds=TURN_SECONDS)
    duels = await start_duels(dial, sleeper, other)
    sleeper.pause()
    await check_clocks_wait_for(duels, cluster, dial, other)
