"""Signing in."""

import structlog

from fracas.actors import messages
from fracas.net import translation
from fracas.net.errors import RequestError
from fracas.net.session import Session
from fracas.net.wire import replies, requests
from fracas.net.wire.codes import Close
from fracas.store import players
from fracas.store.query import StoreUnavailable

log = structlog.get_logger()

JUST_ENDED_MS = 15 * 60_000


async def ping(session: Session, request: requests.Ping) -> replies.Pong:
    return replies.Pong()


async def hello(session: Session, request: requests.Hello) -> replies.Welcome | None:
    if session.identity is not None:
        raise RequestError("bad_message", "this connection has already said hello")
    gateway, node = session.gateway, session.gateway.node
    try:
        identity, token = await gateway.authenticator.admit(
            request, node.store, gateway.limits.max_name_length, node.runtime.unix_ms()
        )
    except RequestError as refusal:
        session.sign_in_refused = refusal.error.code == "unauthorized"
        raise
    session.identity = identity
    heartbeat_ms = round(gateway.limits.heartbeat_seconds * 1000)
    player = identity.player
    if player is None:
        return replies.Welcome(None, None, None, heartbeat_ms, [])
    log.debug("signed in", player=player.id)

    def take_over(reply: messages.Reply) -> None:
        # The ticket first, or it would leave with the connection that this one replaces.
        node.bus.ask_matchmaker(messages.Arrive(player.id, session.id), reply)
        node.bus.notify(player.id, messages.SignedIn(session.id))
        gateway.local_registry.connect(player.id, session)

    welcome = replies.Welcome(player.id, player.name, token, heartbeat_ms, [])
    early: list[messages.Notice] = []
    session.early_notices = early
    # Any verdict will do: a player must get back to its fight even while the matchmaker is away.
    match await session.ask(take_over, messages.Message):
        case messages.Queued(mode, tier, key):
            welcome.ticket = replies.Ticket(mode, tier, key)
        case messages.RoomState() as room:
            welcome.room = translation.room(room)
    since = node.runtime.unix_ms() - JUST_ENDED_MS
    try:
        seated = await node.store.read(players.seated(player.id, since))
    except StoreUnavailable:
        session.connection.close(Close.RESTARTING, "the database is away: try again")
        return None
    welcome.fights = [replies.OwnFight(s.fight, s.mode, s.side, s.ended) for s in seated]
    session.reply(request.id, welcome)
    session.early_notices = None
    for notice in early:
        session.hear(notice)
    return None
