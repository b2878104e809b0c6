"""The load generator. The same clients drive every server, and count what they receive."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import lru_cache
from time import perf_counter as now
from typing import Any, TypeVar

import uvloop
from websockets.uri import parse_uri

from bench.adapters import Dialect, FracasDialect
from bench.spectator_socket import Earpiece
from fracas.clients.swarm.messages import Heard, ends_fight
from fracas.clients.swarm.tally import Durations
from fracas.engine import FracasError
from fracas.engine.arena.catalog import TEAM_SIZE

ARRIVING_AT_ONCE = 16
HEARTBEAT_SECONDS = 15
PATIENCE_SECONDS = 60
SILENCE = "the server stopped answering"

T = TypeVar("T")


class Load:
    """The clients of one run. Any error, gap or lost link fails it."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.clients: list[Client] = []
        self.fault: str | None = None
        self.turns = self.deliveries = self.spectator_messages = 0
        self.ack_waits = Durations()

    async def admit(self, clients: Iterable["Client"]) -> None:
        waiting = iter(clients)

        async def usher() -> None:
            for client in waiting:
                await client.enter()

        await asyncio.gather(*(usher() for _ in range(ARRIVING_AT_ONCE)))

    async def until(
        self, condition: Callable[[], object], patience: float = PATIENCE_SECONDS
    ) -> None:
        give_up = now() + patience
        while not self.fault and not condition():
            if now() > give_up:
                self.fault = SILENCE
            await asyncio.sleep(0.005)
        self.check()

    def check(self) -> None:
        if self.fault:
            raise FracasError(f"the run is void: {self.fault}")

    def run(self, play: Callable[["Load"], Awaitable[T]]) -> T:
        """Play on a loop of its own, and then hang up."""

        async def play_and_leave() -> T:
            try:
                return await play(self)
            except TimeoutError:
                raise FracasError(f"the run is void: {self.fault or SILENCE}") from None
            finally:
                for client in self.clients:
                    client.cut()

        outcome = uvloop.run(play_and_leave())
        self.check()
        return outcome


def fracas_load(port: int, play: Callable[[Load], Awaitable[T]]) -> T:
    return Load(FracasDialect(port)).run(play)


class Client:
    """A guest that signs in and then idles."""

    spectates = False

    def __init__(self, load: Load, table: int | None = None) -> None:
        self.fight: str | None = None
        self.seq = 0
        self._load = load
        self._table = table
        self._decode = load.dialect.decode
        self._entered = asyncio.Event()

    async def enter(self) -> None:
        loop = asyncio.get_running_loop()
        door = await self._load.dialect.door(self._table, self.spectates)
        uri = parse_uri(door.url)
        self._line = Earpiece(uri, door.subprotocols, door.greeting, self._receive, self._fail)
        self._beat = loop.call_later(HEARTBEAT_SECONDS, self._keep_alive)
        self._load.clients.append(self)
        await loop.create_connection(lambda: self._line, uri.host, uri.port)
        await asyncio.wait_for(self._entered.wait(), PATIENCE_SECONDS)
        self._load.check()

    def send(self, kind: str, fields: dict[str, Any]) -> None:
        self._line.send(self._load.dialect.encode(kind, fields))

    def cut(self) -> None:
        self._beat.cancel()
        self._line.cut()

    def _keep_alive(self) -> None:
        if ping := self._load.dialect.heartbeat():
            self._line.send(ping)
            self._beat = asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, self._keep_alive)

    def _receive(self, message: bytes) -> None:
        for heard in self._decode(message):
            self._hear(heard)

    def _hear(self, heard: Heard) -> None:
        if heard.type == "welcome":
            if answer := self._load.dialect.on_welcome(self.fight):
                self._line.send(answer)
            if not self.spectates:
                self._entered.set()
        elif heard.type in ("error", "prompt_closed"):
            self._fail(f"{heard.type} {heard.code} {heard.message}")

    def _follow(self, batch: Heard) -> None:
        if batch.seq != self.seq + 1:
            self._fail(f"event {batch.seq} came after event {self.seq}")
        self.seq = batch.seq + len(batch.events) - 1

    def _fail(self, cause: str) -> None:
        self._load.fault = self._load.fault or cause
        self._entered.set()


class Player(Client):
    """Answers each prompt at once, at random, and queues again when its fight ends."""

    def __init__(self, load: Load, table: int, heroes: Sequence[str]) -> None:
        super().__init__(load, table)
        self.on_prompt: Callable[[Player, Heard], None] = Player.act
        self._team = random.sample(heroes, TEAM_SIZE)
        self._acted_at = 0.0

    def queue(self) -> None:
        self.send("queue", {"mode": "arena", "loadout": {"heroes": self._team}})

    def act(self, prompt: Heard) -> None:
        action = random.choice(prompt.legal)
        self._acted_at = now()
        self.send("act", {"fight": prompt.fight, "prompt": prompt.prompt, "action": action})

    def _hear(self, heard: Heard) -> None:
        match heard.type:
            case "events":
                self._follow(heard)
                if ends_fight(heard):
                    self.fight = None
                    self.queue()
            case "ack":
                self._load.turns += 1
                self._load.ack_waits.record(now() - self._acted_at)
            case "prompt":
                self.on_prompt(self, heard)
            case "matched":
                self.fight, self.seq = heard.fight, 0
            case _:
                super()._hear(heard)


class Spectator(Client):
    spectates = True

    def __init__(self, load: Load, show: "Show") -> None:
        super().__init__(load, table=0)
        self.fight = show.fight
        self._show = show
        self._decode = show.decode

    def _hear(self, heard: Heard) -> None:
        if heard.type == "events":
            self._follow(heard)
            self._load.deliveries += len(heard.events)
            self._load.spectator_messages += 1
            self._show.seen(heard.seq, self.seq)
        elif heard.type == "snapshot":
            self.seq = heard.seq
            self._line.in_step = True
            self._entered.set()
        else:
            super()._hear(heard)


class Show:
    """One long fight before an audience. Its players act only when told to."""

    def __init__(self, load: Load) -> None:
        self.fight: str | None = None
        self.audience: list[Spectator] = []
        self.worst_delay = 0.0
        """From sending an `act` until a spectator has its first event."""
        # All spectators get the same bytes, and the load must keep up with any server.
        self.decode = lru_cache(8)(load.dialect.decode)
        self._load = load
        self._prompts: asyncio.Queue[tuple[Player, Heard]] = asyncio.Queue()
        self._caused_at: dict[int, float] = {}
        self._head = self._behind = 0
        self._caught_up = asyncio.Event()

    async def open(self, heroes: Sequence[str], spectators: int) -> None:
        for _ in range(2):
            player = Player(self._load, 0, heroes)
            player.on_prompt = lambda *prompted: self._prompts.put_nowait(prompted)
            await player.enter()
            player.queue()
        await self._await_prompt()
        self.fight = self._prompt.fight
        self.audience = [Spectator(self._load, self) for _ in range(spectators)]
        await self._load.admit(self.audience)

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
            await asyncio.wait_for(self._caught_up.wait(), PATIENCE_SECONDS)

    def seen(self, first: int, last: int) -> None:
        if first in self._caused_at:
            self.worst_delay = max(self.worst_delay, now() - self._caused_at[first])
        if last == self._head:
            self._behind -= 1
            if not self._behind:
                self._caught_up.set()

    async def _await_prompt(self) -> None:
        self._player, self._prompt = await asyncio.wait_for(self._prompts.get(), PATIENCE_SECONDS)
