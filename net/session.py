"""One client's conversation, in which every request gets exactly one reply.

An `act` goes straight to its fight. Other requests are served one at a time, in order, so a client
may send `hello`, `queue` and `leave` without waiting. The session itself serves the requests that
concern the connection, and passes the rest to `handlers`.
"""

import asyncio
from collections.abc import Callable
from functools import partial

from websockets.frames import Opcode

from fracas.actors import log, messages
from fracas.actors.messages import Notice, Refused, Verdict, no_reply
from fracas.net import handlers
from fracas.net.auth import Identity, ban_error
from fracas.net.codec import CODECS, Codec, is_json, plain
from fracas.net.errors import RequestError, error_reply
from fracas.net.handlers import lookup
from fracas.net.handlers.lobby import lobby_message, room_message
from fracas.net.limits import TokenBucket
from fracas.net.services import Caller, Services
from fracas.net.subscription import StartingPoint, Subscription
from fracas.net.transport import Transport
from fracas.net.wire import replies, requests
from fracas.net.wire.codes import JSON, Close
from fracas.net.wire.requests import Request, RequestId
from fracas.store import players
from fracas.store.players import Account, Player, Seated
from fracas.store.query import Query, StoreUnavailable

MAX_UNANSWERED = 256
# The welcome also lists the player's fights that ended at most this long ago.
JUST_ENDED_MS = 15 * 60_000


class Session:
    __slots__ = (
        "_bucket",
        "_early_notices",
        "_id",
        "_pending",
        "_services",
        "_subscriptions",
        "_unanswered_acts",
        "_worker",
        "answered",
        "codec",
        "identity",
        "sign_in_refused",
        "transport",
    )

    def __init__(self, services: Services, transport: Transport, codec: Codec) -> None:
        self.transport = transport
        self.codec = codec
        self.identity: Identity | None = None
        self.answered: tuple[str, int] | None = None
        self.sign_in_refused = False
        self._services = services
        self._id = services.new_connection_id()
        self._subscriptions: dict[str, Subscription] = {}
        # Notices that come during sign-in wait here, so that the welcome is sent first.
        self._early_notices: list[Notice] | None = None
        rate = services.limits.max_requests_per_second
        self._bucket = TokenBucket(rate, services.node.runtime.now())
        self._pending: list[Request] = []
        self._worker: asyncio.Task[None] | None = None
        self._unanswered_acts = 0

    def receive(self, opcode: Opcode, payload: bytes) -> None:
        """Take one whole message from the client."""
        if self.identity is None and is_json(opcode, payload):
            self.codec = CODECS[JSON]  # Whatever the client asked for, this is what it can read.
        try:
            request = self.codec.request(opcode, payload)
            if type(request) is requests.Act and self.identity and self.identity.player:
                self._act(self.identity.player, request)
            elif too_fast := self.count_request():
                self._reply(request.id, too_fast.error)
            elif type(request) is requests.Ping and self.identity:
                self._reply(request.id, replies.Pong())
            else:
                self._enqueue(request)
        except RequestError as refusal:
            self._reply(self.codec.id_in(payload), (self.count_request() or refusal).error)

    def count_request(self) -> RequestError | None:
        """Count a request against the rate limit, and return the refusal if it is over."""
        runtime = self._services.node.runtime
        wait = self._bucket.spend(runtime.now())
        if not wait:
            return None
        runtime.metrics.drops.labels("rate_limited").inc()
        if self._bucket.abused:
            self.transport.close(Close.ABUSE, "far too many requests")
        return RequestError("rate_limited", "too many requests a second", wait)

    def notify(self, notice: Notice) -> None:
        """Pass on what the bus has for this session's player."""
        match notice:
            case messages.SignedIn(connection):
                if connection != self._id:
                    self.transport.close(Close.REPLACED, "replaced by a newer connection")
            case messages.Erased():
                self.transport.close(Close.UNAUTHORIZED, "this player has been erased")
            case messages.Banned(ban):
                self._reply(None, ban_error(ban).error)
                self.transport.close(Close.UNAUTHORIZED, "this player is banned")
            case _ if self._early_notices is not None:
                self._early_notices.append(notice)
            case messages.Matched(fight, mode, side):
                self.transport.send(self.codec.frame(replies.Matched(fight, mode, side)))
                if fight not in self._subscriptions:
                    self._subscribe(StartingPoint(fight, mode, self._caller().player.id))
            case messages.RematchAsked(fight, sides):
                self.transport.send(self.codec.frame(replies.RematchAsked(fight, list(sides))))
            case messages.Emote(fight, side, emote):
                self.transport.send(self.codec.frame(replies.Emote(fight, side, emote)))
            case messages.LobbyState():
                self.transport.send(self.codec.frame(lobby_message(notice)))
            case messages.RoomState():
                self._reply(None, room_message(notice))
            case Refused():
                self._reply(None, RequestError.of(notice).error)

    def unsubscribe(self, fight: str) -> None:
        if subscription := self._subscriptions.pop(fight, None):
            subscription.cancel()

    def end(self) -> None:
        """The transport calls this once, when it closes."""
        self._pending.clear()
        if self._worker:
            self._worker.cancel()
            self._worker = None
        for fight in list(self._subscriptions):
            self.unsubscribe(fight)
        if self.identity and (player := self.identity.player):
            self._services.local_registry.disconnect(player.id, self)
            self._services.node.bus.ask_matchmaker(messages.Depart(player.id, self._id), no_reply)

    def _reply(self, request_id: RequestId, reply: replies.Reply) -> None:
        reply.re = request_id
        self.transport.send(self.codec.frame(reply))

    def _act(self, player: Player, request: requests.Act) -> None:
        if self._unanswered_acts >= MAX_UNANSWERED:
            raise _too_many_unanswered()
        services = self._services
        action = plain(request.action, services.limits.max_nesting - 1)
        self._unanswered_acts += 1
        services.node.bus.ask_fight(
            request.fight,
            messages.Answer(player.id, request.prompt, action),
            partial(self._acknowledge, request, services.node.runtime.now()),
        )

    def _acknowledge(self, request: requests.Act, began: float, verdict: Verdict) -> None:
        """Only an `act` that is refused or repeated counts against the rate limit."""
        self._unanswered_acts -= 1
        if type(verdict) is Refused:
            self._reply(request.id, (self.count_request() or RequestError.of(verdict)).error)
            return
        self.answered = request.fight, request.prompt
        ack = replies.Ack(request.fight, request.prompt, re=request.id)
        self.transport.send(self.codec.frame(ack))
        if type(verdict) is messages.Repeated:
            self.count_request()
        else:
            runtime = self._services.node.runtime
            runtime.metrics.turn_latency.observe(runtime.now() - began)

    def _enqueue(self, request: Request) -> None:
        if len(self._pending) >= MAX_UNANSWERED:
            raise _too_many_unanswered()
        self._pending.append(request)
        if self._worker is None:
            self._worker = self._services.node.runtime.start(self._serve_pending())

    async def _serve_pending(self) -> None:
        try:
            while self._pending:
                request = self._pending.pop(0)
                try:
                    await self._serve(request)
                except Exception as error:
                    account = self.identity.account if self.identity else None
                    self._reply(request.id, error_reply(error, request, account))
        finally:
            self._worker = None

    async def _serve(self, request: Request) -> None:
        if isinstance(request, requests.Hello):
            await self._hello(request)
            return
        caller = self._caller()
        match request:
            case requests.Ping():
                self._reply(request.id, replies.Pong())
            case requests.Act():
                self._act(caller.player, request)
            case requests.Watch():
                await self._watch(caller, request)
            case requests.Unwatch():
                self.unsubscribe(request.fight)
                self._reply(request.id, replies.Ok())
            case requests.Export():
                await self._reply_paced(
                    request.id, await handlers.serve(self._services, caller, request)
                )
            case _:
                self._reply(request.id, await handlers.serve(self._services, caller, request))

    def _caller(self) -> Caller:
        if self.identity is None:
            raise RequestError("unauthorized", "say hello first")
        return Caller(self.identity, self.transport.address, self._id)

    async def _hello(self, request: requests.Hello) -> None:
        if self.identity is not None:
            raise RequestError("bad_message", "this connection has already said hello")
        node, limits = self._services.node, self._services.limits
        try:
            self.identity, token = await self._services.authenticator.admit(
                request, node.store, limits.max_name_length, node.runtime.unix_ms()
            )
        except RequestError as refusal:
            self.sign_in_refused = refusal.error.code in ("unauthorized", "banned")
            raise
        heartbeat_ms = round(limits.heartbeat_seconds * 1000)
        player = self.identity.player
        if self._services.drain.done and not self.identity.backend:
            self.transport.close(Close.RESTARTING, "the server is restarting")
            return
        if player is None:
            name = self._services.local_registry.name if self.identity.backend else None
            self._reply(request.id, replies.Welcome(None, None, None, heartbeat_ms, [], node=name))
            return
        log.debug("signed in", player=player.id)
        welcome = replies.Welcome(player.id, player.name, token, heartbeat_ms, [])
        welcome.level = self.identity.level
        self._early_notices = []
        # Any verdict will do, since a player must get back to its fight without the matchmaker.
        match await self._services.ask(partial(self._take_over, player.id), messages.Message):
            case messages.Queued(mode, tier, key):
                welcome.ticket = replies.Ticket(mode, tier, key)
            case messages.RoomState() as room:
                welcome.room = room_message(room)
        since = node.runtime.unix_ms() - JUST_ENDED_MS
        try:
            account, seated = await node.store.read(_account_and_seats(player.id, since))
        except StoreUnavailable:
            self.transport.close(Close.RESTARTING, "the database is away: try again")
            return
        # A ban that came during this sign-in has found no connection to close.
        if account and (ban := account.ban_at(node.runtime.unix_ms())):
            self.notify(messages.Banned(ban))
            return
        welcome.fights = [
            replies.OwnFight(s.fight, s.mode, s.side, s.ended, s.parked) for s in seated
        ]
        self._reply(request.id, welcome)
        early, self._early_notices = self._early_notices, None
        for notice in early:
            self.notify(notice)

    def _take_over(self, player: str, reply: messages.Reply) -> None:
        """Replace the player's older connection, if it has one."""
        bus = self._services.node.bus
        # The ticket moves first, or closing the older connection would cancel it.
        bus.ask_matchmaker(messages.Arrive(player, self._id), reply)
        bus.notify(player, messages.SignedIn(self._id))
        self._services.local_registry.connect(player, self)

    async def _watch(self, caller: Caller, request: requests.Watch) -> None:
        most = self._services.limits.max_subscriptions
        if request.fight not in self._subscriptions and len(self._subscriptions) >= most:
            raise RequestError("full", f"a connection can watch {most} fights at once")
        answered = asyncio.Event()

        # The feed calls this itself, so that the reply is sent before the first event.
        def answer(reply: replies.Reply) -> None:
            self._reply(request.id, reply)
            answered.set()

        self._subscribe(await lookup.start(self._services, caller, request), answer)
        await answered.wait()

    def _subscribe(
        self, start: StartingPoint, answer: Callable[[replies.Reply], None] | None = None
    ) -> None:
        # The new subscription comes first, so that the feed does not stop for want of one.
        subscription = Subscription(self, self._services.feeds, start, answer)
        self.unsubscribe(start.fight)
        self._subscriptions[start.fight] = subscription

    async def _reply_paced(self, request_id: RequestId, reply: replies.Reply) -> None:
        """Send a large reply once the client has room, and hold up later requests until then."""
        reply.re = request_id
        frame, sent = self.codec.frame(reply), asyncio.Event()

        def when_there_is_room() -> bytes:
            sent.set()
            return frame

        self.transport.send_paced(when_there_is_room)
        await sent.wait()


def _account_and_seats(player: str, since_ms: int) -> Query[tuple[Account | None, list[Seated]]]:
    return (yield from players.account(player)), (yield from players.seated(player, since_ms))


def _too_many_unanswered() -> RequestError:
    return RequestError("rate_limited", "too many requests await their replies", 0.1)
