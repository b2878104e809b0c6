"""One client's conversation: every request gets exactly one reply.

An `act` goes straight to its fight. Other requests are served one at a time, in order, so a client
may send `hello`, `queue` and `leave` without waiting.
"""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import structlog
from websockets.frames import Opcode

from fracas.actors import messages
from fracas.actors.messages import UNAVAILABLE, Notice, Refused, Reply, Verdict, no_reply
from fracas.net import translation
from fracas.net.auth import Identity
from fracas.net.codec import Codec, check_plain
from fracas.net.errors import RequestError
from fracas.net.limits import TokenBucket
from fracas.net.subscription import Subscription
from fracas.net.wire import replies, requests
from fracas.net.wire.codes import Close
from fracas.net.wire.requests import AnyRequest, RequestId
from fracas.store.players import Player
from fracas.store.query import StoreUnavailable

if TYPE_CHECKING:
    from fracas.net.gateway import Gateway
    from fracas.net.websocket.connection import Connection

log = structlog.get_logger()

V = TypeVar("V")

MAX_UNANSWERED = 256
ASK_SECONDS = 10


class Session:
    __slots__ = (
        "_acts",
        "_backlog",
        "_bucket",
        "_worker",
        "answered",
        "codec",
        "connection",
        "early_notices",
        "gateway",
        "id",
        "identity",
        "sign_in_refused",
        "subscriptions",
    )

    def __init__(self, gateway: "Gateway", connection: "Connection", codec: Codec) -> None:
        self.gateway = gateway
        self.connection = connection
        self.codec = codec
        self.id = gateway.new_connection_id()
        self.identity: Identity | None = None
        self.answered: tuple[str, int] | None = None
        self.sign_in_refused = False
        self.subscriptions: dict[str, Subscription] = {}
        self.early_notices: list[Notice] | None = None
        rate = gateway.limits.max_requests_per_second
        self._bucket = TokenBucket(rate, gateway.node.runtime.now())
        self._backlog: list[AnyRequest] = []
        self._worker: asyncio.Task[None] | None = None
        self._acts = 0

    def receive(self, opcode: Opcode, payload: bytes) -> None:
        try:
            request = self.codec.request(opcode, payload)
            if type(request) is requests.Act and self.identity and self.identity.player:
                self.act(request, self.identity.player)
            elif too_fast := self.spend():
                self.reply(request.id, too_fast.error)
            elif type(request) is requests.Ping and self.identity:
                self.reply(request.id, replies.Pong())
            else:
                self._enlist(request)
        except RequestError as refusal:
            self.reply(self.codec.id_in(payload), (self.spend() or refusal).error)

    def spend(self) -> RequestError | None:
        """Count a request against the rate limit, and give the refusal if it is over."""
        wait = self._bucket.spend(self.gateway.node.runtime.now())
        if not wait:
            return None
        self.gateway.node.runtime.metrics.drops.labels("rate_limited").inc()
        if self._bucket.abused:
            self.connection.close(Close.ABUSE, "far too many requests")
        return RequestError("rate_limited", "too many requests a second", wait)

    def reply(self, request_id: RequestId, reply: replies.Reply) -> None:
        reply.re = request_id
        self.connection.send(self.codec.frame(reply))

    def act(self, request: requests.Act, player: Player) -> None:
        """Only an answer that is not accepted counts against the rate limit."""
        if self._acts >= MAX_UNANSWERED:
            raise RequestError("rate_limited", "too many requests await their replies", 0.1)
        self.check_plain(request.action)
        node = self.gateway.node
        began = node.runtime.now()

        def answer(verdict: Verdict) -> None:
            self._acts -= 1
            if isinstance(verdict, Refused):
                self.reply(request.id, (self.spend() or RequestError.of(verdict)).error)
                return
            self.answered = request.fight, request.prompt
            self.reply(request.id, replies.Ack(request.fight, request.prompt))
            if isinstance(verdict, messages.Repeated):
                self.spend()
            else:
                node.runtime.metrics.turn_latency.observe(node.runtime.now() - began)

        self._acts += 1
        node.bus.ask_fight(
            request.fight, messages.Answer(player.id, request.prompt, request.action), answer
        )

    def check_plain(self, value: object) -> None:
        check_plain(value, self.gateway.limits.max_nesting - 1)

    def player(self) -> Player:
        if self.identity is None or self.identity.player is None:
            raise RequestError("unauthorized", "only a player can do that")
        return self.identity.player

    async def ask(self, send: Callable[[Reply], None], expected: type[V]) -> V:
        """Put a request on the bus and await its verdict. Any but the `expected` is a refusal."""
        answered: asyncio.Future[Verdict] = self.gateway.node.runtime.loop.create_future()

        def settle(verdict: Verdict) -> None:
            if not answered.done():
                answered.set_result(verdict)

        send(settle)
        timer = answered.get_loop().call_later(ASK_SECONDS, settle, UNAVAILABLE)
        try:
            verdict = await answered
        finally:
            timer.cancel()
        if not isinstance(verdict, expected):
            raise RequestError.of(verdict if isinstance(verdict, Refused) else UNAVAILABLE)
        return verdict

    def hear(self, notice: Notice) -> None:
        """Pass on what the bus has for this session's player."""
        match notice:
            case messages.SignedIn(connection):
                if connection != self.id:
                    self.connection.close(Close.REPLACED, "replaced by a newer connection")
            case messages.Erased():
                self.connection.close(Close.UNAUTHORIZED, "this player has been erased")
            case _ if self.early_notices is not None:
                self.early_notices.append(notice)
            case messages.Matched(fight, mode, side):
                self.connection.send(self.codec.frame(replies.Matched(fight, mode, side)))
                if fight not in self.subscriptions:
                    Subscription(self, fight, mode, self.player().id)
            case messages.LobbyState():
                self.connection.send(self.codec.frame(translation.lobby(notice)))
            case messages.RoomState():
                self.reply(None, translation.room(notice))
            case Refused():
                self.reply(None, RequestError.of(notice).error)

    def end(self) -> None:
        self._backlog.clear()
        if self._worker:
            self._worker.cancel()
            self._worker = None
        for subscription in list(self.subscriptions.values()):
            subscription.cancel()
        if self.identity and (player := self.identity.player):
            self.gateway.local_registry.disconnect(player.id, self)
            self.gateway.node.bus.ask_matchmaker(messages.Depart(player.id, self.id), no_reply)

    def _enlist(self, request: AnyRequest) -> None:
        if len(self._backlog) >= MAX_UNANSWERED:
            raise RequestError("rate_limited", "too many requests await their replies", 0.1)
        self._backlog.append(request)
        if self._worker is None:
            self._worker = self.gateway.node.runtime.start(self._work())

    async def _work(self) -> None:
        try:
            while self._backlog:
                request = self._backlog.pop(0)
                try:
                    if reply := await self.gateway.serve(self, request):
                        self.reply(request.id, reply)
                except RequestError as refusal:
                    self.reply(request.id, refusal.error)
                except StoreUnavailable:
                    self.reply(request.id, RequestError.of(UNAVAILABLE).error)
                except Exception as error:
                    player = self.identity and self.identity.player and self.identity.player.id
                    kind = request.__struct_config__.tag
                    log.error("request failed", request=kind, player=player, exc_info=error)
                    self.reply(request.id, replies.Error("internal", "the server's log says why"))
        finally:
            self._worker = None
