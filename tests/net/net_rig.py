"""Real services over an in-memory store, with a bus and a transport that only record."""

import asyncio
from contextlib import asynccontextmanager

import msgspec
from websockets.frames import Opcode

from fracas.actors.feed.registry import Feeds
from fracas.actors.messages import DONE
from fracas.actors.node import Node
from fracas.actors.rulebooks import Rulebooks
from fracas.actors.runtime import Runtime
from fracas.actors.settings import Timing
from fracas.net.auth import Authenticator
from fracas.net.bus.local_registry import LocalRegistry
from fracas.net.cluster.drain import Drain
from fracas.net.cluster.membership import Membership
from fracas.net.codec import CODECS
from fracas.net.reloader import Reloader
from fracas.net.services import Services
from fracas.net.session import Session
from fracas.net.settings import Access, Limits
from fracas.net.wire.codes import MSGPACK
from fracas.store.databases import open_store
from tests.simulation.link import messages_in
from tests.simulation.world import rulebook


class FakeBus(LocalRegistry):
    """The matchmaker always gives `verdict`. A test answers the requests in `asked` itself."""

    def __init__(self):
        super().__init__("node")
        self.verdict = DONE
        self.asked = []
        self.lobby_requests = []

    def ask_fight(self, fight, request, reply):
        self.asked.append((request, reply))

    def ask_matchmaker(self, request, reply):
        self.lobby_requests.append(request)
        reply(self.verdict)

    def remind(self, fight):
        pass


class FakeTransport:
    address = None

    def __init__(self):
        self.sent = []
        self.paced = []
        self.closed = None

    def send(self, frames):
        self.sent += messages_in(frames)

    send_at_once = send

    def send_paced(self, frames):
        self.paced.append(frames)

    def close(self, code, reason):
        self.closed = code


class Client(FakeTransport):
    def __init__(self, services):
        super().__init__()
        self.session = Session(services, self, CODECS[MSGPACK])

    def request(self, kind, **fields):
        self.session.receive(Opcode.BINARY, msgspec.msgpack.encode({"type": kind} | fields))

    async def take(self):
        await until(lambda: self.sent)
        return self.sent.pop(0)

    async def ask(self, kind, **fields):
        self.request(kind, **fields)
        return await self.take()


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.001)


@asynccontextmanager
async def open_services():
    runtime, bus = Runtime(), FakeBus()
    async with open_store(":memory:") as store:
        node = Node(runtime, store, bus, Rulebooks([rulebook("duel")]), Timing())
        yield Services(
            node,
            bus,
            Feeds(node),
            Limits(),
            Authenticator(Access()),
            Reloader(node, list, None),
            Drain(Membership(bus.name, runtime.now), None),
        )
        runtime.stop()
