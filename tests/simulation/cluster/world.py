"""Whole nodes on virtual time, while their bus splits and they are paused, cut off and killed.

Each node is all that `wiring.running` starts, background jobs included. To check a job through
failover, subclass `Cluster`: give it work in `play`, and look at the outcome in `check_the_end`.
"""

import asyncio
import contextvars
import itertools
from unittest.mock import patch

from fracas.net.bus.transport import Packet
from fracas.server.settings import Settings
from fracas.store.records import pack
from tests.simulation.cluster.database import new_database
from tests.simulation.cluster.process import Connection, Process, run_unless_paused
from tests.simulation.cluster.promises import ClusterPromises
from tests.simulation.phone import Phone
from tests.simulation.world import World, rulebook, run_seeded

STORM_SECONDS = 25
PATIENCE_SECONDS = 600
# A split is judged within this time.
VERDICT_SECONDS = 5


class Player(Phone):
    """It always answers in time, though perhaps only just, and repeats its `queue`."""

    def __init__(self, world, fights_wanted):
        super().__init__(world, fights_wanted)
        self._keep_queueing()

    def most_thinking_seconds(self, prompt):
        hurried = self._world.calm or self._world.packet_loss
        return 0.3 if hurried else max(0, prompt["ms_left"] / 1000 - 0.3)

    def _keep_queueing(self):
        if self._ticket:
            self._ask(**self._ticket)
        self._world.loop.call_later(3, self._keep_queueing)


class Cluster(World):
    faults = ("split", "split", "pause", "restart", "cut_database")

    def __init__(self, random, database):
        self.context = contextvars.copy_context()
        super().__init__(random, database)
        self.mode, self.book = "arena", rulebook("arena")
        self.settings = Settings(turn_seconds=4, heartbeat_seconds=4, bot_fill_seconds=4)
        self.packet_loss = random.choice([0, 0, 0.01])
        self.connection_numbers = itertools.count()
        self.promises = ClusterPromises(self)
        self.clock_promises = None  # Any fault may give a player more time.
        self.phones = [Player(self, fights) for fights in (2, 2, 2, 2, 1, 1, 0)]
        self.nodes = [Process(self, place) for place in range(random.randint(2, 4))]
        self._broken_routes = set()

    def soon(self, most_seconds, action):
        self.loop.call_later(self.random.uniform(0, most_seconds), action, context=self.context)

    def joined(self, one, other):
        return one.alive and other.alive and (one.place, other.place) not in self._broken_routes

    def connect(self, phone):
        """The balancer does not look at `/readyz`, so a client may land on any node."""
        node = self.random.choice(self.nodes)
        return Connection(self, phone, node) if node.gateway and not node.paused else None

    async def run(self):
        watching = asyncio.create_task(self.promises.keep_checking_the_nodes())
        await self.play()
        while self.now() < STORM_SECONDS:
            await asyncio.sleep(self.random.uniform(0.5, 3))
            self._send_unknown_messages()
            fault = getattr(self, self.random.choice(self.faults))
            await fault(self.random.choice(self.nodes))
        self.calm = True
        while self.now() < PATIENCE_SECONDS and not self._all_over():
            await asyncio.sleep(2)
        await asyncio.sleep(VERDICT_SECONDS)
        await self.promises.check_packed()
        entries = self.check_the_end()
        watching.cancel()
        for phone in self.phones:
            phone.gone = True
        for node in self.nodes:
            await node.kill()
        return entries

    async def play(self):
        for phone in self.phones:
            self.soon(1, phone.dial)
        await asyncio.sleep(2)

    def check_the_end(self):
        assert all(node.ready for node in self.nodes), "a node never came back"
        assert any(node.bus.leads() for node in self.nodes), "no node leads"
        return sum(map(len, self.promises.check_the_end().values()))

    def _send_unknown_messages(self):
        """As a later release might, on every subject that anyone listens to."""
        unknown = {"type": "FromANewerRelease"}
        payloads = [unknown, [unknown], {"type": "ForMatchmaker", "request": unknown}, 7]
        for node in self.nodes:
            for subject in node.link.handlers:
                data = self.random.choice([*map(pack, payloads), b"", b"\xc1"])
                node.link.expect(Packet(subject, data, self.random.choice(["", "newer"])))

    async def split(self, node):
        """Into two or three parts, or by one broken route, which NATS does not go around."""
        places = range(len(self.nodes))
        part = [self.random.randrange(3) for _ in places]
        routes = [(a, b) for a in places for b in places if part[a] != part[b]]
        if not routes or self.random.random() < 0.2:
            other = (node.place + 1) % len(places)
            routes = [(node.place, other), (other, node.place)]
        self._broken_routes = set(routes)
        await asyncio.sleep(VERDICT_SECONDS)
        for _ in range(self.random.choice([1, 10])):
            self.promises.check_the_split()
            await asyncio.sleep(1)
        self._broken_routes = set()

    async def pause(self, node):
        node.paused = True
        seconds, noticed = self.random.choice([1.5, 3, 12, 12]), 2 * self.settings.heartbeat_seconds
        self.loop.call_later(seconds, node.resume)
        if seconds > noticed:
            await asyncio.sleep(noticed)
            for phone in self.phones:
                if phone.link and phone.link.process is node:
                    phone.drop(server_notices_after=0, away_seconds=1)
        while node.paused:
            await asyncio.sleep(0.5)

    async def restart(self, node):
        await (node.kill() if self.random.random() < 0.7 else node.terminate())
        await asyncio.sleep(self.random.choice([0.1, 5]))
        self.nodes[node.place] = Process(self, node.place)
        await asyncio.sleep(0.5)

    async def cut_database(self, node):
        victims = self.random.choice([[node], self.nodes])
        for victim in victims:
            victim.store.connected = False
        await asyncio.sleep(self.random.choice([1, 8]))
        for victim in victims:
            victim.store.connected = True


def simulate_cluster(seed, postgres, world=Cluster):
    """As `simulate`, on a new schema of the rig's `postgres`."""
    with (
        new_database(postgres) as database,
        patch.object(asyncio.Handle, "_run", run_unless_paused),
    ):
        return run_seeded(seed, world, database)
