"""The load generator. The same clients drive every server, and count what they receive."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import lru_cache
from time import perf_counter as now
from typing import Any, TypeVar

import uvloop
from websockets.uri import parse_uri

from bench.adapters import Adapter, FracasAdapter
from bench.spectator_socket import SpectatorSocket
from fracas.clients.swarm.messages import Message, ends_fight
from fracas.clients.swarm.tally import Durations
from fracas.engine import FracasError
from fracas.engine.arena.catalog import TEAM_SIZE

ARRIVING_AT_ONCE = 16
HEARTBEAT_SECONDS = 15
TIMEOUT_SECONDS = 60
SILENCE = "the server stopped answering"

T = TypeVar("T")


class Load:
    """The clients of one run. Any error, gap or lost link fails it."""

    def __init__(self, adapter: Adapter) -> None:
        self.adapter = adapter
        self.clients: list[Client] = []
        self.fault: str | None = None
        self.turns = self.deliveries = self.spectator_messages = 0
        self.ack_waits = Durations()

    async def connect_all(self, clients: Iterable["Client"]) -> None:
        waiting = iter(clients)

        async def connect_each() -> None:
            for client in waiting:
                await client.connect()

        await asyncio.gather(*(connect_each() for _ in range(ARRIVING_AT_ONCE)))

    async def until(
        self, condition: Callable[[], object], seconds: float = TIMEOUT_SECONDS
    ) -> None:
        deadline = now() + seconds
        while not self.fault and not condition():
            if now() > deadline:
                self.fault = SILENCE
            await asyncio.sleep(0.005)
        self.check()

    def check(self) -> None:
        if self.fault:
            raise FracasError(f"the run is void: {self.fault}")

    def run(self, play: Callable[["Load"], Awaitable[T]]) -> T:
        """Play on a new event loop, and then disconnect every client."""

        async def play_and_leave() -> T:
            try:
                return await play(self)
            except TimeoutError:
                raise FracasError(f"the run is void: {self.fault or SILENCE}") from None
            finally:
                for client in self.clients:
                    client.abort()

        outcome = uvloop.run(play_and_leave())
        self.check()
        return outcome


def fracas_load(port: int, play: Callable[[Load], Awaitable[T]]) -> T:
    return Load(FracasAdapter(port)).run(play)


class Client:
    """A guest that signs in and then idles."""

    spectates = False

    def __init__(self, load: Load, match_no: int | None = None) -> None:
        self.fight: str | None = None
        self.seq = 0
        self._load = load
        self._match_no = match_no
        self._decode = load.adapter.decode
        self._connected = asyncio.Event()

    async def connect(self) -> None:
        loop = asyncio.get_running_loop()
        endpoint = await self._load.adapter.endpoint(self._match_no, self.spectates)
        uri = parse_uri(endpoint.url)
        self._socket = SpectatorSocket(
            uri, endpoint.subprotocols, endpoint.first_message, self._receive, self._fail
        )
        self._heartbeat = loop.call_later(HEARTBEAT_SECONDS, self._keep_alive)
        self._load.clients.append(self)
        await loop.create_connection(lambda: self._socket, uri.host, uri.port)
        await asyncio.wait_for(self._connected.wait(), TIMEOUT_SECONDS)
        self._load.check()

    def send(self, kind: str, fields: dict[str, Any]) -> None:
        self._socket.send(self._load.adapter.encode(kind, fields))

    def abort(self) -> None:
        self._heartbeat.cancel()
        self._socket.abort()

    def _keep_alive(self) -> None:
        if ping := self._load.adapter.heartbeat():
            self._socket.send(ping)
            self._heartbeat = asyncio.get_running_loop().call_later(
                HEARTBEAT_SECONDS, self._keep_alive
            )

    def _receive(self, data: bytes) -> None:
        for message in self._decode(data):
            self._on_message(message)

    def _on_message(self, message: Message) -> None:
        if message.type == "welcome":
            if answer := self._load.adapter.on_welcome(self.fight):
                self._socket.send(answer)
            if not self.spectates:
                self._connected.set()
        elif message.type in ("error", "prompt_closed"):
            self._fail(f"{message.type} {message.code} {message.message}")

    def _follow(self, batch: Message) -> None:
        if batch.seq != self.seq + 1:
            self._fail(f"event {batch.seq} came after event {self.seq}")
        self.seq = batch.seq + len(batch.events) - 1

    def _fail(self, cause: str) -> None:
        self._load.fault = self._load.fault or cause
        self._connected.set()


class Player(Client):
    """Answers each prompt at once, at random, and queues again when its fight ends."""

    def __init__(self, load: Load, match_no: int, heroes: Sequence[str]) -> None:
        super().__init__(load, match_no)
        self.on_prompt: Callable[[Player, Message], None] = Player.act
        self._team = random.sample(heroes, TEAM_SIZE)
        self._acted_at = 0.0

    def queue(self) -> None:
        self.send("queue", {"mode": "arena", "loadout": {"heroes": self._team}})

    def act(self, prompt: Message) -> None:
        action = random.choice(prompt.legal)
        self._acted_at = now()
        self.send("act", {"fight": prompt.fight, "prompt": prompt.prompt, "action": action})

    def _on_message(self, message: Message) -> None:
        match message.type:
            case "events":
                self._follow(message)
                if ends_fight(message):
                    self.fight = None
                    self.queue()
            case "ack":
                self._load.turns += 1
                self._load.ack_waits.record(now() - self._acted_at)
            case "prompt":
                self.on_prompt(self, message)
            case "matched":
                self.fight, self.seq = message.fight, 0
            case _:
                super()._on_message(message)


class Spectator(Client):
    spectates = True

    def __init__(self, load: Load, watched: "WatchedFight") -> None:
        super().__init__(load, match_no=0)
        self.fight = watched.fight
        self._watched = watched
        self._decode = watched.decode

    def _on_message(self, message: Message) -> None:
        if message.type == "events":
            self._follow(message)
            self._load.deliveries += len(message.events)
            self._load.spectator_messages += 1
            self._watched.seen(message.seq, self.seq)
        elif message.type == "snapshot":
            self.seq = message.seq
            self._socket.aligned = True
            self._connected.set()
        else:
            super()._on_message(message)


class WatchedFight:
    """One long fight with spectators. Its players act only when `play_turn` is called."""

    def __init__(self, load: Load) -> None:
        self.fight: str | None = None
        self.audience: list[Spectator] = []
        self.worst_delay = 0.0
        """From sending an `act` until a spectator has its first event."""
        # All spectators get the same bytes, and the load must keep up with any server.
        self.decode = lru_cache(8)(load.adapter.decode)
        self._load = load
        self._prompts: asyncio.Queue[tuple[Player, Message]] = asyncio.Queue()
        self._caused_at: dict[int, float] = {}
        self._head = self._behind = 0
        self._caught_up = asyncio.Event()

    async def open(self, heroes: Sequence[str], spectators: int) -> None:
        for _ in range(2):
            player = Player(self._load, 0, heroes)
            player.on_prompt = lambda *prompted: self._prompts.put_nowait(prompted)
            await player.connect()
            player.queue()
        await self._await_prompt()
        self.fight = self._prompt.fight
        self.audience = [Spectator(self._load, self) for _ in range(spectators)]
        await self._load.connect_all(self.audience)

    async def play_turn(self) -> None:
        acted_at, before = now(), self._prompt.seq
        self._caused_at[before + 1] = acted_at
        self._player.act(self._prompt)
        await self._await_prompt()
        self._caused_at |= dict.fromkeys(range(before + 1, self._prompt.seq + 1), acted_at)

    async def let_audience_catch_up(self) -> None:
        self._head = self._prompt.seq
        self._behind = sum(spectator.seq < self._head for spectator in self.audience)
        if self._behind:
            self._caught_up.clear()
            await asyncio.wait_for(self._caught_up.wait(), TIMEOUT_SECONDS)

    def seen(self, first: int, last: int) -> None:
        if first in self._caused_at:
            self.worst_delay = max(self.worst_delay, now() - self._caused_at[first])
        if last == self._head:
            self._behind -= 1
            if not self._behind:
                self._caught_up.set()

    async def _await_prompt(self) -> None:
        self._player, self._prompt = await asyncio.wait_for(self._prompts.get(), TIMEOUT_SECONDS)
