"""One life of a node, which can be paused and killed, and a client's connection to it."""

import asyncio
import contextvars
from contextlib import suppress

from fracas.actors.runtime import Runtime
from fracas.server.wiring import running
from fracas.store.query import StoreUnavailable
from tests.simulation.cluster.broker import BrokerLink
from tests.simulation.cluster.database import Store
from tests.simulation.link import Link

CURRENT = contextvars.ContextVar("process", default=None)

_run_handle = asyncio.Handle._run


def run_unless_paused(handle):
    """Replaces `asyncio.Handle._run`. A callback belongs to the process that scheduled it."""
    process = handle._context.get(CURRENT)
    if process and process.paused:
        process.backlog.append(handle)
    else:
        _run_handle(handle)


class Process:
    def __init__(self, world, place):
        """`place` says which broker of the split bus it uses."""
        self.place = place
        self.alive, self.paused = True, False
        self.backlog = []
        self.gateway = None
        self.store = Store(world)
        self.link = BrokerLink(world, self)
        self.context = world.context.copy()
        self.context.run(CURRENT.set, self)
        self._world = world
        self._terminated = asyncio.Event()
        self._task = world.loop.create_task(self._serve(), context=self.context.copy())

    @property
    def bus(self):
        return self.gateway.services.node.bus

    @property
    def ready(self):
        """What `/readyz` says."""
        return bool(self.gateway) and not self.paused and self.bus.arenas.ready

    def call(self, action, *arguments):
        self._world.loop.call_soon(action, *arguments, context=self.context)

    def resume(self):
        """Call it from a timer, since one task cannot run inside another."""
        self.paused = False
        backlog, self.backlog = self.backlog, []
        for handle in backlog:
            if not handle.cancelled():
                _run_handle(handle)

    async def terminate(self):
        self._terminated.set()
        await asyncio.wait([self._task], timeout=20)
        await self.kill()

    async def kill(self):
        self.alive, self.gateway = False, None
        await self.store.close()
        for link in list(self._world.links):
            if link.process is self:
                link.sever()
        self._task.cancel()
        with suppress(asyncio.CancelledError, StoreUnavailable):
            await self._task

    async def _serve(self):
        world = self._world
        runtime = Runtime(world.now)
        async with running(world.settings, [world.book], runtime, self.store, self.link) as gateway:
            self.gateway = gateway
            await self._terminated.wait()
            self.gateway = None


class Connection(Link):
    """What reaches the server waits while its process is paused. The gateway can close it."""

    def __init__(self, world, phone, process):
        self.process = process
        self._number = next(world.connection_numbers)
        self._connections = process.gateway.connections
        super().__init__(world, phone, process.gateway)
        self._connections.add(self)

    def __hash__(self):
        return self._number

    def sever(self):
        self._connections.discard(self)
        self.process.call(super().sever)

    abort = sever

    def check(self, now):
        pass

    def send_paced(self, frames):
        self.process.call(lambda: self.session and self.send(frames()))

    def _to_server(self, message):
        self.process.call(super()._to_server, message)
