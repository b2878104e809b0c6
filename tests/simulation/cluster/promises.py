"""What a cluster promises, beyond all that one server does."""

import asyncio
from collections import Counter
from itertools import combinations

from fracas.store import journal
from fracas.store.sqlite import run
from tests.simulation.promises import Promises


class ClusterPromises(Promises):
    async def keep_checking_the_nodes(self):
        world = self._world
        while True:
            await asyncio.sleep(0.1)
            buses = [node.bus for node in world.nodes if node.gateway]
            fights = Counter(f for bus in buses for f in bus.arenas._arenas if bus.arenas.runs(f))
            if max(fights.values(), default=0) > 1:
                self._break("two nodes answer for one fight")
            if sum(bus.leads() for bus in buses) > 1:
                self._break("two nodes lead")

    def check_the_split(self):
        world = self._world
        ready = [node for node in world.nodes if node.ready]
        assert ready, "no part of a split carries on"
        together = all(world.joined(*pair) for pair in combinations(ready, 2))
        assert together, "nodes are ready on both sides of a split"

    def _break(self, promise):
        self._world.loop.call_exception_handler({"message": promise})

    def _check_deadline(self, prompt):
        """Any fault may give a player more time."""

    def _check_timeout(self, record, step):
        player = record.setup.seats[self._side_that_answered(record, step)].player
        left = any(phone.gone for phone in self._world.phones if phone.player == player)
        assert left, f"a player paid for the server's fault at {step.at_ms} ms"

    def _side_that_answered(self, record, step):
        return run(self._world.database, journal.answer_to(record.fight, step.command.prompt)).side
