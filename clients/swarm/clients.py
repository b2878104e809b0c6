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
from fracas.clients.swarm.messages import Heard, decode, ends_fight
from fracas.clients.swarm.plan import Plan
from fracas.clients.swarm.tally import Tally
from fracas.clients.swarm.websocket import Line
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


class Crowd:
    """What the members of one process share."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.uri = parse_uri(plan.url)
        self.loop = asyncio.get_running_loop()
        self.tally = Tally()
        self.playing = True
        self.live_fights: OrderedDict[str, None] = OrderedDict()
        """The bots' fights, the one that has waited longest for a spectator first."""


class Member(ABC):
    def __init__(self, crowd: Crowd, hello: requests.Hello, flaky: bool) -> None:
        self.online = self.forfeiting = False
        self._crowd = crowd
        self._hello = hello
        self._flaky = flaky
        self._line: Line | None = None
        self._dialling: asyncio.Task[None] | None = None
        self._pauses = backoff()
        self._heartbeat = self._excused_until = 0.0
        self._heard_at = self._pinged_at = self._searched_at = 0.0
        self._fight: str | None = None
        self._seq: int | None = None
        self._subscribed = False

    def dial(self) -> None:
        if self._crowd.playing or self.owed:
            self._heard_at = now()
            hello, subprotocols = _encode(self._hello), [Subprotocol(MSGPACK)]
            self._line = Line(self._crowd.uri, subprotocols, hello, self._hear, self._lose)
            self._dialling = asyncio.create_task(self._connect(self._line))

    @property
    def owed(self) -> int:
        """How many actions the server has yet to acknowledge."""
        return 0

    def tend(self) -> None:
        """Called about once a second."""
        if not self._line:
            return
        patience = SILENT_HEARTBEATS * self._heartbeat + 1 if self.online else SIGN_IN_SECONDS
        if now() - self._heard_at > patience:
            self._line.fail("the server fell silent")
        elif not self.online:
            return
        elif self._flaky and self._crowd.playing and random.random() * SECONDS_BETWEEN_DROPS < 1:
            self._drop()
        elif now() - self._pinged_at > self._heartbeat - 1:
            self._pinged_at = now()
            self._send(requests.Ping())

    def give_up(self) -> None:
        """End whatever it has under way, a moment before it leaves."""
        return

    def leave(self) -> None:
        if self._line:
            self._line.close()

    @abstractmethod
    def _search(self) -> None:
        """Ask for a fight."""

    def _search_soon(self) -> None:
        pause = self._searched_at + SECONDS_BETWEEN_SEARCHES - now()
        self._crowd.loop.call_later(max(pause, 0), self._search_if_idle)

    def _search_if_idle(self) -> None:
        if self.online and self._crowd.playing and not self._fight:
            self._searched_at = now()
            self._search()

    async def _connect(self, line: Line) -> None:
        uri = self._crowd.uri
        try:
            await self._crowd.loop.create_connection(
                lambda: line, uri.host, uri.port, ssl=uri.secure or None
            )
        except OSError as error:
            line.fail(f"cannot connect: {type(error).__name__}")

    def _send(self, request: requests.Request) -> None:
        if self._line and self.online:
            self._line.send(_encode(request))

    def _drop(self) -> None:
        self._go_offline(random.uniform(*OUTAGE_SECONDS))

    def _lose(self, cause: str) -> None:
        if cause == RESTARTING and self._crowd.plan.expect_restarts:
            self._crowd.tally.restarts += 1
            self._excused_until = now() + RESTART_SECONDS
        elif now() > self._excused_until:
            self._crowd.tally.errors[cause] += 1
        self._go_offline(next(self._pauses))

    def _go_offline(self, seconds: float) -> None:
        if self._line:
            self._line.cut()
        self._line = None
        self.online = self.forfeiting = False
        self._crowd.loop.call_later(seconds, self.dial)

    def _hear(self, message: bytes) -> None:
        try:
            heard = decode(message)
        except DecodeError:
            if self._line:
                self._line.fail("unreadable message")
            return
        self._heard_at = now()
        match heard.type:
            case "events":
                if self._subscribed and heard.fight == self._fight:
                    self._check(heard)
            case "welcome":
                self._welcome(heard)
            case "ok" | "error" if heard.re == FORFEIT_ID:
                self.forfeiting = False
            case "ok" if self._fight and heard.re == self._fight:
                self._subscribed = True
            case "error":
                self._refused(heard)
            case _:
                self._hear_own(heard)

    @abstractmethod
    def _hear_own(self, heard: Heard) -> None:
        """The messages that only this kind of member gets."""

    @abstractmethod
    def _count(self, events: int) -> None: ...

    def _welcome(self, welcome: Heard) -> None:
        self._crowd.tally.resumes += bool(self._heartbeat)
        self.online = True
        self._excused_until = 0
        self._pauses = backoff()
        self._heartbeat = welcome.heartbeat_ms / 1000
        self._pinged_at = now()
        if self._fight:
            self._watch(self._fight, self._seq)
        else:
            self._search_if_idle()

    def _refused(self, error: Heard) -> None:
        cause = f"{error.code}: {error.message}" if error.code == "bad_loadout" else error.code
        if self._line and (not self.online or error.code in ("unavailable", "rate_limited")):
            self._line.fail(cause)  # Resuming sends again all that went unanswered.
            return
        self._crowd.tally.errors[cause] += 1
        if self._fight and error.re == self._fight:
            self._finish()

    def _watch(self, fight: str, after: int | None) -> None:
        self._fight, self._seq, self._subscribed = fight, after, False
        self._send(requests.Watch(fight, after, id=fight))

    def _check(self, batch: Heard) -> None:
        if batch.seq - 1 != self._seq:
            self._crowd.tally.gaps += 1
        self._seq = batch.seq + len(batch.events) - 1
        self._count(len(batch.events))
        if ends_fight(batch):
            self._finish()

    def _finish(self) -> None:
        self._crowd.live_fights.pop(self._fight or "", None)
        self._fight = None
        self._search_soon()


class Spectator(Member):
    def __init__(self, crowd: Crowd, flaky: bool) -> None:
        super().__init__(crowd, requests.Hello(spectate=True), flaky)

    def _search(self) -> None:
        if fights := self._crowd.live_fights:
            fight = next(iter(fights))
            fights.move_to_end(fight)
            self._watch(fight, None)
        elif self._crowd.plan.bots:
            self._search_later()
        else:
            self._send(requests.ListFights(self._crowd.plan.mode, limit=requests.MAX_PAGE))

    def _search_later(self) -> None:
        self._crowd.loop.call_later(random.uniform(0.1, 0.9), self._search_if_idle)

    def _hear_own(self, heard: Heard) -> None:
        if heard.type == "snapshot" and heard.fight == self._fight:
            self._seq, self._subscribed = heard.seq, True
            if heard.result:
                self._finish()
        elif heard.type == "fights" and not self._fight:
            if heard.rows:
                self._watch(random.choice(heard.rows).fight, None)
            else:
                self._search_later()

    def _count(self, events: int) -> None:
        self._crowd.tally.spectator_events += events


@dataclass(slots=True)
class _Move:
    """An answer to a prompt, from the prompt's arrival to the `ack`."""

    fight: str
    legal: tuple[Raw, ...]
    due: float
    act: requests.Act | None = None


class Bot(Member):
    def __init__(self, crowd: Crowd, flaky: bool) -> None:
        super().__init__(crowd, requests.Hello(name="Swarm"), flaky)
        self._tickets = 1
        self._moves: dict[tuple[str | None, int], _Move] = {}
        self._away_by_choice = False

    @property
    def owed(self) -> int:
        return sum(move.act is not None for move in self._moves.values())

    def tend(self) -> None:
        super().tend()
        if now() - self._searched_at > REQUEUE_SECONDS:
            self._search_if_idle()

    def give_up(self) -> None:
        for move in self._moves.values():
            if move.act:
                self._crowd.tally.errors["action never acknowledged"] += 1
                self._record_wait(move)
        if self._fight and self.online:
            self.forfeiting = True
            self._send(requests.Forfeit(self._fight, id=FORFEIT_ID))

    def _search(self) -> None:
        plan, key = self._crowd.plan, str(self._tickets)
        self._send(requests.Queue(plan.mode, plan.loadout, plan.level, plan.versus, key, id=key))

    def _drop(self) -> None:
        self._away_by_choice = True
        super()._drop()

    def _welcome(self, welcome: Heard) -> None:
        self._hello = requests.Hello(token=welcome.token)
        if not self._fight:
            for own in welcome.fights:
                if not own.ended:
                    self._sit(own.fight)
        super()._welcome(welcome)
        self._forget_unsent_moves()  # Prompts that are still open come again.
        for move in self._moves.values():
            if self._away_by_choice:
                move.due = now()  # That outage was not the server's doing.
            if move.act:
                self._send(move.act)
        self._away_by_choice = False

    def _hear_own(self, heard: Heard) -> None:
        key = heard.fight, heard.prompt
        match heard.type:
            case "ack":
                if move := self._moves.pop(key, None):
                    self._crowd.tally.turns += 1
                    self._record_wait(move)
            case "prompt" if self._subscribed and self._fight and heard.fight == self._fight:
                if key in self._moves:
                    self._moves[key].legal = heard.legal
                else:
                    self._think(self._fight, heard)
            case "prompt_closed" if key in self._moves and not self._moves[key].act:
                del self._moves[key]
                if self._crowd.playing:
                    self._crowd.tally.errors["turn timed out"] += 1
            case "matched" if heard.fight and heard.fight == self._fight:
                # The reply to a `watch` that is under way would be taken for a second one's.
                if self._subscribed:
                    self._watch(heard.fight, self._seq)
            case "matched" if heard.fight:
                self._sit(heard.fight)
                self._subscribed = True
            case "queued" if heard.fight and not self._fight and heard.re == str(self._tickets):
                self._sit(heard.fight)
                self._watch(heard.fight, 0)

    def _sit(self, fight: str) -> None:
        self._fight, self._seq = fight, 0
        self._tickets += 1
        live = self._crowd.live_fights
        if fight not in live:
            live[fight] = None
            live.move_to_end(fight, last=False)

    def _think(self, fight: str, prompt: Heard) -> None:
        pause = self._crowd.plan.think_seconds * random.uniform(0.5, 1.5)
        move = self._moves[fight, prompt.prompt] = _Move(fight, prompt.legal, now() + pause)
        if pause:
            self._crowd.loop.call_later(pause, self._act, prompt.prompt, move)
        else:
            self._act(prompt.prompt, move)

    def _act(self, prompt: int, move: _Move) -> None:
        wanted = self._moves.get((move.fight, prompt)) is move
        if wanted and self.online and self._crowd.playing:
            move.due = min(move.due, now())  # Timers can fire a little early.
            move.act = requests.Act(move.fight, prompt, random.choice(move.legal), id=prompt)
            self._send(move.act)

    def _refused(self, error: Heard) -> None:
        super()._refused(error)
        if self.online:
            self._moves = {key: move for key, move in self._moves.items() if key[1] != error.re}

    def _record_wait(self, move: _Move) -> None:
        self._crowd.tally.latency.record(now() - move.due, self._crowd.plan.think_seconds)

    def _count(self, events: int) -> None:
        self._crowd.tally.player_events += events

    def _finish(self) -> None:
        self._forget_unsent_moves()
        self._crowd.tally.fights_played += 1
        super()._finish()

    def _forget_unsent_moves(self) -> None:
        self._moves = {key: move for key, move in self._moves.items() if move.act}
