"""The storms again, with webhooks on and a receiver that fails, hangs and loses its answers."""

import asyncio
import json
from collections import defaultdict
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from unittest.mock import patch

from fracas.actors.messages import AbortFight, no_reply
from fracas.net.webhooks.receiver import Receiver
from fracas.store.sqlite import MEMORY, prepare
from tests.rig.receiver import SECRET
from tests.simulation.cluster.process import CURRENT
from tests.simulation.cluster.world import Cluster, simulate_cluster
from tests.simulation.operated import Operated
from tests.simulation.world import run_seeded

FLAGS = {"webhook_url": "http://127.0.0.1/simulated", "webhook_secret": SECRET}


class Studio:
    """It stands in for the HTTP client. `attempts` has the times at which each id was sent."""

    def __init__(self):
        self.attempts = defaultdict(list)
        self.senders = defaultdict(set)
        self.taken = {}
        self.mood = lambda body: "well"

    @contextmanager
    def receiving(self):
        with patch.object(Receiver, "connected", lambda _: nullcontext(self._post)):
            yield self

    def told(self, kind):
        return [body["data"] for body in self.taken.values() if body["type"] == kind]

    async def _post(self, headers, raw):
        body, webhook = json.loads(raw), headers["webhook-id"]
        self.attempts[webhook].append(asyncio.get_running_loop().time())
        self.senders[webhook].add(CURRENT.get())
        mood = self.mood(body)
        await asyncio.sleep(3600 if mood == "hung" else 0.05)
        if mood != "down":
            self.taken[webhook] = body
        return None if mood == "well" else mood


class Failovers(Cluster):
    """Each fault strikes the leader, just after a fight has ended."""

    faults = ("fail_over",)

    async def fail_over(self, node):
        leader = next((each for each in self.nodes if each.ready and each.bus.leads()), None)
        if leader:
            live = "SELECT id FROM fights WHERE finish_no IS NULL ORDER BY id LIMIT 1"
            for (fight,) in self.database.execute(live):
                self.promises.may_be_aborted.add(fight)
                leader.call(leader.bus.ask_fight, fight, AbortFight(), no_reply)
            await asyncio.sleep(self.random.uniform(0, 2))
            await self.random.choice([self.restart, self.restart, self.pause])(leader)


def with_webhooks(world, studio):
    class WithWebhooks(world):
        def __init__(self, random, database):
            super().__init__(random, database)
            self.settings = replace(self.settings, **FLAGS)
            moods = ["down", "hung", "mute"]
            studio.mood = lambda _: random.choice(moods) if self.mishap(0.7) else "well"

        def _all_over(self):
            over = super()._all_over()
            self.ended = self._fights("finish_no")
            self.voided = self._fights("voided_ms")
            return over and not self._untold()

        async def run(self):
            entries = await super().run()
            assert not self._untold(), "a webhook was lost"
            for kind in "fight.ended", "fight.voided":
                fights = [data["fight"] for data in studio.told(kind)]
                assert len(fights) == len(set(fights)), "one event had two ids"
            assert {data["fight"] for data in studio.told("fight.ended")} == self.ended
            return entries

        def _fights(self, column):
            rows = self.database.execute(f"SELECT id FROM fights WHERE {column} IS NOT NULL")
            return {fight for (fight,) in rows.fetchall()}

        def _untold(self):
            ended, voided = (
                {data["fight"] for data in studio.told(f"fight.{kind}")}
                for kind in ("ended", "voided")
            )
            return (self.ended - ended) | (self.voided - voided)

    return WithWebhooks


def simulate_webhooks(seed, postgres=None):
    """On one process, or on a cluster if given the rig's `postgres`."""
    with Studio().receiving() as studio:
        if postgres:
            simulate_cluster(seed, postgres, with_webhooks(Failovers, studio))
        else:
            with closing(prepare(MEMORY)) as database:
                run_seeded(seed, with_webhooks(Operated, studio), database)
    return studio
