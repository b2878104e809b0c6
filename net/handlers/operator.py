"""An operator's requests, which come with the backend's key. Each is safe to repeat."""

from functools import partial

from fracas.actors import log, messages
from fracas.actors.fight.late_requests import FIGHT_OVER
from fracas.net.auth import checked_name
from fracas.net.errors import RequestError
from fracas.net.handlers import lookup
from fracas.net.handlers.backend import forfeit_all
from fracas.net.services import Caller, Services
from fracas.net.wire import replies, requests
from fracas.store import players, voids
from fracas.store.players import Ban, Player


async def inspect(
    services: Services, caller: Caller, request: requests.Inspect
) -> replies.Inspection:
    found = await _ask(services, request.fight, messages.Inspect())
    record = await lookup.record(services, request.fight)
    if not isinstance(found, messages.Inspection):
        found = messages.Inspection("ended", None, [], {}, record.ended_ms or 0)
    seated = [
        replies.InspectedPlayer(side, seat.player, seat.name, node is not None, node)
        for side, seat in enumerate(record.setup.seats)
        if seat.player is not None
        for node in [found.online.get(seat.player)]
    ]
    idle_ms = max(0, services.node.runtime.unix_ms() - found.last_ms)
    log.info("fight inspected", fight=record.fight, state=found.state)
    return replies.Inspection(
        record.fight, record.setup.mode, found.state, found.node, found.waiting, idle_ms, seated
    )


async def abort(services: Services, caller: Caller, request: requests.Abort) -> replies.Ok:
    changed = await _ask(services, request.fight, messages.AbortFight()) != FIGHT_OVER
    result = (await lookup.record(services, request.fight)).result
    if result and result["reason"] != "aborted":
        raise RequestError("stale", "that fight has already ended: `void` takes its result back")
    log.info("fight aborted", fight=request.fight, changed=changed)
    return replies.Ok()


async def void(services: Services, caller: Caller, request: requests.Void) -> replies.Ok:
    node, fight = services.node, request.fight
    if (await lookup.record(services, fight)).result is None:
        raise RequestError("illegal", "that fight is live: `abort` ends it unrated")
    changes = await node.store.write(voids.void(fight, node.runtime.unix_ms()))
    log.info("fight voided", fight=fight, changed=changes is not None, taken_back=changes or {})
    return replies.Ok()


async def ban(services: Services, caller: Caller, request: requests.Ban) -> replies.Ok:
    node, player = services.node, await _player(services, request.player)
    until_ms = None
    if request.seconds is not None:
        until_ms = node.runtime.unix_ms() + round(request.seconds * 1000)
    new_ban = Ban(until_ms, request.reason)
    await node.store.write(players.ban(player, new_ban))
    log.info("player banned", player=player.id, until_ms=until_ms, reason=request.reason)
    node.bus.notify(player.id, messages.Banned(new_ban))
    await forfeit_all(services, player.id)
    return replies.Ok()


async def unban(services: Services, caller: Caller, request: requests.Unban) -> replies.Ok:
    node, player = services.node, await _player(services, request.player)
    changed = await node.store.write(players.unban(player.id, node.runtime.unix_ms()))
    log.info("player unbanned", player=player.id, changed=changed)
    return replies.Ok()


async def rename(services: Services, caller: Caller, request: requests.Rename) -> replies.Ok:
    name = checked_name(request.name, services.limits.max_name_length)
    player = await _player(services, request.player)
    await services.node.store.write(players.rename(Player(player.id, name)))
    log.info("player renamed", player=player.id, was=player.name, name=name)
    return replies.Ok()


async def drain(services: Services, caller: Caller, request: requests.Drain) -> replies.Ok:
    name = request.node or services.local_registry.name
    await services.drain.request(name)
    log.info("node draining", node=name)
    return replies.Ok()


async def _ask(
    services: Services, fight: str, request: messages.OperatorRequest
) -> messages.Message:
    """Raises `RequestError` for any refusal except that the fight is over."""
    send = partial(services.node.bus.ask_fight, fight, request)
    verdict = await services.ask(send, messages.Message)
    if isinstance(verdict, messages.Refused) and verdict != FIGHT_OVER:
        raise RequestError.of(verdict)
    return verdict


async def _player(services: Services, player: str) -> Player:
    """One who could come with a JWT need not have signed in yet."""
    if known := await services.node.store.read(players.account(player)):
        return known.player
    if services.authenticator.takes_jwts and not player.startswith("guest-"):
        log.warning("player not yet known", player=player)
        return Player(player, "Player")
    raise RequestError("not_found", f"there is no player {player!r}: give an id, not a name")
