"""The storms again, with an operator who aborts, voids, bans and drains in the middle of them."""

import asyncio
from contextlib import closing, suppress

from fracas.net import handlers
from fracas.net.auth import Identity
from fracas.net.errors import RequestError
from fracas.net.services import Caller
from fracas.net.wire import requests
from fracas.store import fights
from fracas.store.query import StoreUnavailable
from fracas.store.sqlite import MEMORY, prepare, run
from tests.simulation.cluster.process import Process
from tests.simulation.cluster.world import Cluster
from tests.simulation.world import World, rulebook, run_seeded

BACKEND = Caller(Identity(backend=True))


class Operated(World):
    def __init__(self, random, database):
        super().__init__(random, database)
        self.mode, self.book = "arena", rulebook("arena")
        self._banned = []

    async def _strike(self):
        await super()._strike()
        self._start_operating()

    def _all_over(self):
        """Most fights end after the storm."""
        self._start_operating()
        return super()._all_over()

    def _start_operating(self):
        if self.gateway:
            self.gateway.services.node.runtime.start(self._operate(self.gateway.services))

    async def _operate(self, services):
        with suppress(RequestError, StoreUnavailable):
            stored = self.database.execute("SELECT id, finish_no FROM fights ORDER BY id")
            for fight, finish_no in stored.fetchall():
                if self.random.random() < (0.5 if finish_no else 0.05):
                    await (self._void if finish_no else self._abort)(services, fight)
            await self._ban(services)

    async def _abort(self, services, fight):
        self.promises.may_be_aborted.add(fight)
        await handlers.serve(services, BACKEND, requests.Inspect(fight))
        await handlers.serve(services, BACKEND, requests.Abort(fight))
        result = run(self.database, fights.record(fight)).result
        assert result, "an abort was confirmed before it was on disk"
        assert (result["reason"], result["rated"]) == ("aborted", False)

    async def _void(self, services, fight):
        await handlers.serve(services, BACKEND, requests.Void(fight))
        assert run(self.database, fights.record(fight)).voided

    async def _ban(self, services):
        def admit(token):
            hello, node = requests.Hello(token=token), services.node
            return services.authenticator.admit(hello, node.store, 32, node.runtime.unix_ms())

        for token in self._banned[-2:]:
            with suppress(RequestError):
                assert not await admit(token), "a banned player got in"
        identity, token = await admit(None)
        await handlers.serve(services, BACKEND, requests.Ban(identity.player.id))
        self._banned.append(token)


class Drained(Cluster):
    """Each restart follows a drain, which is asked of any node."""

    faults = ("drain",)

    async def drain(self, node):
        asked = self.random.choice(self.nodes)
        if node.ready and asked.ready and sum(each.ready for each in self.nodes) > 1:
            request = requests.Drain(node.bus.name)
            await handlers.serve(asked.gateway.services, BACKEND, request)
            assert not len(node.bus.arenas), "a drained node kept a fight"
            await asyncio.sleep(self.random.choice([0.5, 3]))
            assert not node.bus.players, "a drained node kept a player"
        await node.terminate()
        self.nodes[node.place] = Process(self, node.place)
        await asyncio.sleep(1)


def simulate_operated(seed):
    with closing(prepare(MEMORY)) as database:
        return run_seeded(seed, Operated, database)
