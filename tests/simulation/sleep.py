"""The storms again, with everyone leaving now and then, and fights that sleep within seconds."""

import asyncio
from collections import Counter
from contextlib import closing
from dataclasses import replace
from unittest.mock import patch

from fracas.actors.fight import arena, timekeeper
from fracas.actors.fight.arena import Arena
from fracas.store.sqlite import MEMORY, prepare
from tests.simulation.cluster.world import Cluster, Player, simulate_cluster
from tests.simulation.world import BANKED, World, rulebook, run_seeded

LINGER_SECONDS = 0.3


class Sleepy(World):
    def __init__(self, random, database):
        super().__init__(random, database)
        self.book = rulebook(self.mode, BANKED)
        self.settings = replace(self.settings, turn_seconds=BANKED.turn_seconds)

    async def _strike(self):
        if self.random.random() < 0.15:
            for_good = self.random.random() < 0.2
            for phone in self.phones:
                if not phone.spectator:
                    phone.gone |= for_good
                    phone.drop(server_notices_after=0.05, away_seconds=15)
            await asyncio.sleep(2)
        await super()._strike()


class Commuter(Player):
    """It answers at once, and stays away when the world says so."""

    def dial(self):
        if (wait := self._world.all_away_until - self._world.now()) > 0:
            self._world.soon(wait + 1, self.dial)
        else:
            super().dial()

    def most_thinking_seconds(self, prompt):
        return 0.3 if self._world.calm else 3


class SleepyCluster(Cluster):
    """Each fault strikes while fights sleep. The players of one of them never come back."""

    def __init__(self, random, database):
        super().__init__(random, database)
        self.settings = replace(self.settings, turn_seconds=15)
        self.all_away_until = 0
        self.phones = [Commuter(self, fights) for fights in (1, 1, 1, 1, 1, 1, 0)]
        self._faults, self.faults = self.faults, ["_strike_while_away"]

    async def play(self):
        await super().play()
        await asyncio.sleep(2)
        given_up = sorted(self.phones[0].seen)[:1]
        for phone in self.phones:
            phone.gone = not phone.spectator and bool(phone.seen.keys() & given_up)

    async def _strike_while_away(self, node):
        self.all_away_until = self.now() + self.random.uniform(3, 8)
        for phone in self.phones:
            if not phone.spectator:
                phone.drop(server_notices_after=0.05, away_seconds=1)
        await asyncio.sleep(2)
        await getattr(self, self.random.choice(self._faults))(node)
        await asyncio.sleep(max(0, self.all_away_until - self.now()) + 3)


def simulate_sleep(seed, postgres=None):
    """Counts the wakings from sleep, by their cause. With `postgres` it runs on a cluster."""
    wakings, wake = Counter(), Arena.wake

    def counted(self, sleeper, on_request):
        wakings["request" if on_request else "deadline"] += sleeper is not None
        return wake(self, sleeper, on_request)

    with (
        patch.object(Arena, "wake", counted),
        patch.object(arena, "LINGER_SECONDS", LINGER_SECONDS),
        patch.multiple(
            timekeeper,
            LINGER_SECONDS=LINGER_SECONDS,
            MAX_UNATTENDED_SECONDS=1,
            LONG_CLOCK_SECONDS=8,
            WAKE_AHEAD_SECONDS=7.5,
        ),
    ):
        if postgres:
            simulate_cluster(seed, postgres, SleepyCluster)
        else:
            with closing(prepare(MEMORY)) as database:
                run_seeded(seed, Sleepy, database)
    return wakings
