"""The swarm's clients: bots that play at random and spectators. Both check every event's number."""

import asyncio
import random
from abc import ABC, abstractmethod
from collections import OrderedDict
from dataclasses import dataclass
from time import perf_counter as now

from msgspec import DecodeError, Raw, msgpack
from websockets import Subprotocol
from websockets.uri import parse_uri

from fracas.clients.sdk.client import REQUEUE_SECONDS
from fracas.clients.sdk.link import SILENT_HEARTBEATS, backoff
from fracas.clients.swarm.messages import Message, decode, ends_fight
from fracas.clients.swarm.plan import Plan
from fracas.clients.swarm.tally import Tally
from fracas.clients.swarm.websocket import WebSocket
from fracas.net.wire import requests
from fracas.net.wire.codes import MSGPACK, Close

SIGN_IN_SECONDS = 30
RESTART_SECONDS = 30
SECONDS_BETWEEN_DROPS = 5
OUTAGE_SECONDS = (0.1, 1.0)
# However short the fights, a client stays well inside the server's limit on requests.
SECONDS_BETWEEN_SEARCHES = 0.1
FORFEIT_ID = "forfeit"
RESTARTING = f"closed with code {Close.RESTARTING.value}"

_encode = msgpack.Encoder().encode


class SharedState:
    """What the clients of one worker process share."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.uri = parse_uri(plan.url)
        self.loop = asyncio.get_running_loop()
        self.tally = Tally()
        self.playing = True
        self.live_fights: OrderedDict[str, None] = OrderedDict()
        """The bots' fights, the one that has waited longest for a spectator first."""


class SwarmClient(ABC):
    def __init__(self, shared: SharedState, hello: requests.Hello, flaky: bool) -> None:
        self.online = self.forfeiting = False
        self._shared = shared
        self._hello = hello
        self._flaky = flaky
        self._socket: WebSocket | None = None
        self._dialling: asyncio.Task[None] | None = None
        self._pauses = backoff()
        self._heartbeat = self._restart_deadline = 0.0
        self._received_at = self._pinged_at = self._searched_at = 0.0
        self._fight: str | None = None
        self._seq: int | None = None
        self._subscribed = False

    def dial(self) -> None:
        if self._shared.playing or self.unacknowledged:
            self._received_at = now()
            hello, subprotocols = _encode(self._hello), [Subprotocol(MSGPACK)]
            self._socket = WebSocket(
                self._shared.uri, subprotocols, hello, self._on_data, self._on_lost
            )
            self._dialling = asyncio.create_task(self._connect(self._socket))

    @property
    def unacknowledged(self) -> int:
        """How many actions the server has yet to acknowledge."""
        return 0

    def tick(self) -> None:
        """Called about once a second."""
        if not self._socket:
            return
        timeout = SILENT_HEARTBEATS * self._heartbeat + 1 if self.online else SIGN_IN_SECONDS
        if now() - self._received_at > timeout:
            self._socket.fail("the server fell silent")
        elif not self.online:
            return
        elif self._flaky and self._shared.playing and random.random() * SECONDS_BETWEEN_DROPS < 1:
            self._drop()
        elif now() - self._pinged_at > self._heartbeat - 1:
            self._pinged_at = now()
            self._send(requests.Ping())

    def forfeit(self) -> None:
        """Forfeit any fight, just before the client disconnects."""
        return

    def leave(self) -> None:
        if self._socket:
            self._socket.close()

    @abstractmethod
    def _search(self) -> None:
        """Ask for a fight."""

    def _search_soon(self) -> None:
        pause = self._searched_at + SECONDS_BETWEEN_SEARCHES - now()
        self._shared.loop.call_later(max(pause, 0), self._search_if_idle)

    def _search_if_idle(self) -> None:
        if self.online and self._shared.playing and not self._fight:
            self._searched_at = now()
            self._search()

    async def _connect(self, socket: WebSocket) -> None:
        uri = self._shared.uri
        try:
            await self._shared.loop.create_connection(
                lambda: socket, uri.host, uri.port, ssl=uri.secure or None
            )
        except OSError as error:
            socket.fail(f"cannot connect: {type(error).__name__}")

    def _send(self, request: requests.Request) -> None:
        if self._socket and self.online:
            self._socket.send(_encode(request))

    def _drop(self) -> None:
        self._go_offline(random.uniform(*OUTAGE_SECONDS))

    def _on_lost(self, cause: str) -> None:
        if cause == RESTARTING and self._shared.plan.expect_restarts:
            self._shared.tally.restarts += 1
            self._restart_deadline = now() + RESTART_SECONDS
        elif now() > self._restart_deadline:
            self._shared.tally.errors[cause] += 1
        self._go_offline(next(self._pauses))

    def _go_offline(self, seconds: float) -> None:
        if self._socket:
            self._socket.abort()
        self._socket = None
        self.online = self.forfeiting = False
        self._shared.loop.call_later(seconds, self.dial)

    def _on_data(self, data: bytes) -> None:
        try:
            message = decode(data)
        except DecodeError:
            if self._socket:
                self._socket.fail("unreadable message")
            return
        self._received_at = now()
        match message.type:
            case "events":
                if self._subscribed and message.fight == self._fight:
                    self._on_events(message)
            case "welcome":
                self._on_welcome(message)
            case "ok" | "error" if message.re == FORFEIT_ID:
                self.forfeiting = False
            case "ok" if self._fight and message.re == self._fight:
                self._subscribed = True
            case "error":
                self._on_error(message)
            case _:
                self._on_message(message)

    @abstractmethod
    def _on_message(self, message: Message) -> None:
        """Handle a message that only this kind of client gets."""

    @abstractmethod
    def _count(self, events: int) -> None: ...

    def _on_welcome(self, welcome: Message) -> None:
        self._shared.tally.resumes += bool(self._heartbeat)
        self.online = True
        self._restart_deadline = 0
        self._pauses = backoff()
        self._heartbeat = welcome.heartbeat_ms / 1000
        self._pinged_at = now()
        if self._fight:
            self._watch(self._fight, self._seq)
        else:
            self._search_if_idle()

    def _on_error(self, error: Message) -> None:
        cause = f"{error.code}: {error.message}" if error.code == "bad_loadout" else error.code
        if self._socket and (not self.online or error.code in ("unavailable", "rate_limited")):
            self._socket.fail(cause)  # Resuming sends again all that went unanswered.
            return
        self._shared.tally.errors[cause] += 1
        if self._fight and error.re == self._fight:
            self._finish()

    def _watch(self, fight: str, after: int | None) -> None:
        self._fight, self._seq, self._subscribed = fight, after, False
        self._send(requests.Watch(fight, after, id=fight))

    def _on_events(self, batch: Message) -> None:
        if batch.seq - 1 != self._seq:
            self._shared.tally.gaps += 1
        self._seq = batch.seq + len(batch.events) - 1
        self._count(len(batch.events))
        if ends_fight(batch):
            self._finish()

    def _finish(self) -> None:
        self._shared.live_fights.pop(self._fight or "", None)
        self._fight = None
        self._search_soon()


class Spectator(SwarmClient):
    def __init__(self, shared: SharedState, flaky: bool) -> None:
        super().__init__(shared, requests.Hello(spectate=True), flaky)

    def _search(self) -> None:
        if fights := self._shared.live_fights:
            fight = next(iter(fights))
            fights.move_to_end(fight)
            self._watch(fight, None)
        elif self._shared.plan.bots:
            self._search_later()
        else:
            self._send(requests.ListFights(self._shared.plan.mode, limit=requests.MAX_PAGE))

    def _search_later(self) -> None:
        self._shared.loop.call_later(random.uniform(0.1, 0.9), self._search_if_idle)

    def _on_message(self, message: Message) -> None:
        if message.type == "snapshot" and message.fight == self._fight:
            self._seq, self._subscribed = message.seq, True
            if message.result:
                self._finish()
        elif message.type == "fights" and not self._fight:
            if message.rows:
                self._watch(random.choice(message.rows).fight, None)
            else:
                self._search_later()

    def _count(self, events: int) -> None:
        self._shared.tally.spectator_events += events


@dataclass(slots=True)
class _Move:
    """An answer to a prompt, from the prompt's arrival to the `ack`."""

    fight: str
    legal: tuple[Raw, ...]
    due: float
    act: requests.Act | None = None


class Bot(SwarmClient):
    def __init__(self, shared: SharedState, flaky: bool) -> None:
        super().__init__(shared, requests.Hello(name="Swarm"), flaky)
        self._tickets = 1
        self._moves: dict[tuple[str | None, int], _Move] = {}
        self._dropped_on_purpose = False

    @property
    def unacknowledged(self) -> int:
        return sum(move.act is not None for move in self._moves.values())

    def tick(self) -> None:
        super().tick()
        if now() - self._searched_at > REQUEUE_SECONDS:
            self._search_if_idle()

    def forfeit(self) -> None:
        for move in self._moves.values():
            if move.act:
                self._shared.tally.errors["action never acknowledged"] += 1
                self._record_wait(move)
        if self._fight and self.online:
            self.forfeiting = True
            self._send(requests.Forfeit(self._fight, id=FORFEIT_ID))

    def _search(self) -> None:
        plan, key = self._shared.plan, str(self._tickets)
        self._send(requests.Queue(plan.mode, plan.loadout, plan.level, plan.versus, key, id=key))

    def _drop(self) -> None:
        self._dropped_on_purpose = True
        super()._drop()

    def _on_welcome(self, welcome: Message) -> None:
        self._hello = requests.Hello(token=welcome.token)
        if not self._fight:
            for own in welcome.fights:
                if not own.ended:
                    self._join(own.fight)
        super()._on_welcome(welcome)
        self._forget_unsent_moves()  # Prompts that are still open come again.
        for move in self._moves.values():
            if self._dropped_on_purpose:
                move.due = now()  # The client caused that outage, so it is not latency.
            if move.act:
                self._send(move.act)
        self._dropped_on_purpose = False

    def _on_message(self, message: Message) -> None:
        key = message.fight, message.prompt
        match message.type:
            case "ack":
                if move := self._moves.pop(key, None):
                    self._shared.tally.turns += 1
                    self._record_wait(move)
            case "prompt" if self._subscribed and self._fight and message.fight == self._fight:
                if key in self._moves:
                    self._moves[key].legal = message.legal
                else:
                    self._think(self._fight, message)
            case "prompt_closed" if key in self._moves and not self._moves[key].act:
                del self._moves[key]
                if self._shared.playing:
                    self._shared.tally.errors["turn timed out"] += 1
            case "matched" if message.fight and message.fight == self._fight:
                # The reply to a `watch` that is under way would be taken for a second one's.
                if self._subscribed:
                    self._watch(message.fight, self._seq)
            case "matched" if message.fight:
                self._join(message.fight)
                self._subscribed = True
            case "queued" if message.fight and not self._fight and message.re == str(self._tickets):
                self._join(message.fight)
                self._watch(message.fight, 0)

    def _join(self, fight: str) -> None:
        self._fight, self._seq = fight, 0
        self._tickets += 1
        live = self._shared.live_fights
        if fight not in live:
            live[fight] = None
            live.move_to_end(fight, last=False)

    def _think(self, fight: str, prompt: Message) -> None:
        pause = self._shared.plan.think_seconds * random.uniform(0.5, 1.5)
        move = self._moves[fight, prompt.prompt] = _Move(fight, prompt.legal, now() + pause)
        if pause:
            self._shared.loop.call_later(pause, self._act, prompt.prompt, move)
        else:
            self._act(prompt.prompt, move)

    def _act(self, prompt: int, move: _Move) -> None:
        wanted = self._moves.get((move.fight, prompt)) is move
        if wanted and self.online and self._shared.playing:
            move.due = min(move.due, now())  # Timers can fire a little early.
            move.act = requests.Act(move.fight, prompt, random.choice(move.legal), id=prompt)
            self._send(move.act)

    def _on_error(self, error: Message) -> None:
        super()._on_error(error)
        if self.online:
            self._moves = {key: move for key, move in self._moves.items() if key[1] != error.re}

    def _record_wait(self, move: _Move) -> None:
        self._shared.tally.latency.record(now() - move.due, self._shared.plan.think_seconds)

    def _count(self, events: int) -> None:
        self._shared.tally.player_events += events

    def _finish(self) -> None:
        self._forget_unsent_moves()
        self._shared.tally.fights_played += 1
        super()._finish()

    def _forget_unsent_moves(self) -> None:
        self._moves = {key: move for key, move in self._moves.items() if move.act}
