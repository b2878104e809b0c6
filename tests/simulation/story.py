"""Scripted tests on virtual time, for what would take too long otherwise."""

import asyncio
from contextlib import asynccontextmanager, closing, suppress
from unittest.mock import patch

from fracas.actors import uptime
from fracas.actors.runtime import Runtime
from fracas.net import handlers
from fracas.net.errors import RequestError
from fracas.net.wire import requests
from fracas.server.settings import Settings
from fracas.server.wiring import running
from fracas.store.sqlite import MEMORY, prepare
from tests.simulation.disk import Disk
from tests.simulation.operated import BACKEND
from tests.simulation.webhooks import FLAGS, Studio
from tests.simulation.world import World, rulebook, run_seeded


class Story(World):
    """A server in calm weather, with a backend and no clients."""

    @asynccontextmanager
    async def server(self, mode="arena", **settings):
        """It crashes at the end of the block."""
        self.calm, books = True, [rulebook(mode)]
        chosen = Settings(**FLAGS | settings)
        with suppress(SystemExit):
            async with running(chosen, books, Runtime(self.now), Disk(self)) as self.gateway:
                yield
                raise SystemExit

    async def ask(self, request):
        """Even in calm weather, the disk puts some results in doubt."""
        for _ in range(10):
            with suppress(RequestError):
                return await handlers.serve(self.gateway.services, BACKEND, request)
            await asyncio.sleep(0.3)
        raise AssertionError(f"{request} was refused")

    async def start(self, clock=None, mode="arena", players=("ann", "bob")):
        entrants = [requests.Entrant(name, name) for name in players]
        request = requests.StartFight(str(self.rows("start_keys")), mode, entrants, clock=clock)
        return (await self.ask(request)).fight

    async def finish(self):
        fight = await self.start()
        await self.ask(requests.Abort(fight))
        return fight

    def attend(self, fight, *players):
        self.gateway.services.node.bus.arenas.report_presence(fight, "elsewhere", players)

    def metric(self, name):
        return self.gateway.services.node.runtime.metrics.registry.get_sample_value(name)

    def rows(self, table):
        return self.database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def run_story(tell):
    """Returns what `tell` does, which is given the world and the studio that takes its webhooks."""

    class Told(Story):
        async def run(self):
            return await tell(self, studio)

    with (
        # An hour of watching for pauses would cost more than all the rest.
        patch.multiple(uptime, TICK_SECONDS=60, PAUSE_SECONDS=120),
        Studio().receiving() as studio,
        closing(prepare(MEMORY)) as database,
    ):
        return run_seeded(0, Told, database)[0]


def story(tell):
    def test():
        run_story(tell)

    return test
