"""Requests about one fight: orders, forfeits, the autopilot, emotes, and its replay file."""

import asyncio
from base64 import b64encode

from fracas.actors import messages
from fracas.engine.readings import without_unset
from fracas.net.codec import plain
from fracas.net.errors import RequestError
from fracas.net.handlers import lookup
from fracas.net.services import Caller, Services
from fracas.net.wire import replies, requests
from fracas.store import replay
from fracas.store.records import pack

MAX_ORDER_BYTES = 1024
EMOTE_MINUTES_AFTER_END = 5


async def order(services: Services, caller: Caller, request: requests.Order) -> replies.Ok:
    player = caller.player
    action = without_unset(plain(request.action, services.limits.max_nesting - 1))
    # The rules judge an order only at its turn, and it is journalled before that.
    if not isinstance(action, dict | None) or len(pack(action)) > MAX_ORDER_BYTES:
        raise RequestError(
            "bad_message", f"an order's `action` is nil, or a map of up to {MAX_ORDER_BYTES} bytes"
        )
    placed = messages.PlaceOrder(player.id, request.fighter, action, request.after)
    await services.ask_fight(request.fight, placed)
    return replies.Ok()


async def forfeit(services: Services, caller: Caller, request: requests.Forfeit) -> replies.Ok:
    await services.ask_fight(request.fight, messages.Concede(caller.player.id))
    return replies.Ok()


async def autopilot(services: Services, caller: Caller, request: requests.Autopilot) -> replies.Ok:
    await services.ask_fight(request.fight, messages.SwitchAutopilot(caller.player.id, request.on))
    return replies.Ok()


async def emote(services: Services, caller: Caller, request: requests.SendEmote) -> replies.Ok:
    record, side = await lookup.own_fight(services, caller, request.fight)
    node, sender = services.node, [caller.player.id]
    ended_ms = record.ended_ms
    if (
        ended_ms is not None
        and node.runtime.unix_ms() - ended_ms > EMOTE_MINUTES_AFTER_END * 60_000
    ):
        raise RequestError("stale", f"that fight ended over {EMOTE_MINUTES_AFTER_END} minutes ago")
    if wait := services.emotes.wait(sender, node.runtime.now()):
        raise RequestError("rate_limited", "too many emotes", wait)
    services.emotes.count(sender, node.runtime.now())
    for player in filter(None, (seat.player for seat in record.setup.seats)):
        node.bus.notify(player, messages.Emote(record.fight, side, request.emote))
    return replies.Ok()


async def export(services: Services, caller: Caller, request: requests.Export) -> replies.Exported:
    if (await lookup.record(services, request.fight)).result is None:
        raise RequestError("illegal", "a fight can be exported once it has ended")
    async with services.exports:
        gathered = await replay.gather(services.node.store, request.fight)
        if gathered is None:
            raise RequestError.of(messages.NO_SUCH_FIGHT)
        file = await asyncio.to_thread(replay.to_file, *gathered)
    return replies.Exported(request.fight, b64encode(file).decode())
