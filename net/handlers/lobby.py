"""Queues and private rooms. Slow checks are made here, so the matchmaker never waits."""

from collections.abc import Iterable

from fracas.actors import messages
from fracas.actors.matchmaking.matchmaker import NO_SUCH_ROOM
from fracas.net.errors import RequestError
from fracas.net.handlers import lookup
from fracas.net.services import Caller, Services
from fracas.net.wire import replies, requests
from fracas.store import fights, players


async def lobbies(
    services: Services, caller: Caller, request: requests.ListLobbies
) -> replies.Lobbies:
    listed = await services.ask_matchmaker(messages.ListLobbies(), messages.Lobbies)
    return replies.Lobbies([lobby_message(state) for state in listed.lobbies])


async def queue(services: Services, caller: Caller, request: requests.Queue) -> replies.Queued:
    entrant, keyed_fight = await _entrant(services, caller, request.mode, request, request.key)
    if keyed_fight:
        return replies.Queued(entrant.mode, entrant.tier, keyed_fight)
    enqueue = messages.Enqueue(entrant, request.versus == "bots")
    queued = await services.ask_matchmaker(enqueue, messages.Queued)
    return replies.Queued(queued.mode, queued.tier, queued.fight)


async def create(services: Services, caller: Caller, request: requests.Create) -> replies.Room:
    entrant, keyed_fight = await _entrant(services, caller, request.mode, request, request.key)
    if keyed_fight:
        raise RequestError("stale", f"that key's room has already become the fight {keyed_fight}")
    return room_message(
        await services.ask_matchmaker(messages.CreateRoom(entrant), messages.RoomState)
    )


async def join(services: Services, caller: Caller, request: requests.Join) -> replies.Room:
    room_codes = services.room_codes
    guessers = [f"player {caller.player.id}"]
    if caller.address:
        guessers.append(caller.address)
    room = await services.ask_matchmaker(messages.FindRoom(request.code), messages.Message)
    # A guess is checked and counted in one step, so that several sent together cannot all pass.
    now = services.node.runtime.now()
    if wait := room_codes.wait(guessers, now):
        raise RequestError("rate_limited", "too many wrong codes", wait)
    if room == NO_SUCH_ROOM:
        room_codes.count_wrong(guessers, now)
        raise RequestError.of(NO_SUCH_ROOM)
    if not isinstance(room, messages.RoomState):
        raise RequestError.of(messages.UNAVAILABLE)
    entrant, _ = await _entrant(services, caller, room.mode, request, None)
    joined = await services.ask_matchmaker(
        messages.JoinRoom(entrant, room.code), messages.RoomState
    )
    return room_message(joined)


async def start(services: Services, caller: Caller, request: requests.StartRoom) -> replies.Ok:
    await services.ask_matchmaker(messages.StartRoom(caller.player.id), messages.Done)
    return replies.Ok()


async def leave(services: Services, caller: Caller, request: requests.Leave) -> replies.Ok:
    fight = (await services.ask_matchmaker(messages.Leave(caller.player.id), messages.Done)).fight
    record = await services.node.store.read(fights.record(fight)) if fight else None
    return replies.Ok(fight=fight if record and record.result is None else None)


def lobby_message(state: messages.LobbyState) -> replies.Lobby:
    members = _members(state.players)
    return replies.Lobby(state.mode, state.tier, members, state.waiting, state.starts_in_ms)


def room_message(state: messages.RoomState) -> replies.Room:
    return replies.Room(state.code, state.mode, _members(state.players), state.seats)


def _members(waiting: Iterable[players.Player]) -> list[replies.Member]:
    return [replies.Member(player.id, player.name) for player in waiting]


async def _entrant(
    services: Services,
    caller: Caller,
    mode: str,
    request: requests.Queue | requests.Create | requests.Join,
    key: str | None,
) -> tuple[messages.Entrant, str | None]:
    """The player with its checked loadout, and the fight that `key` has already led to."""
    player, identity = caller.player, caller.identity
    book = lookup.rulebook(services, mode)
    level = request.level if identity.level is None else identity.level
    loadout = lookup.loadout(services, book, request.loadout, level)
    if (owned := identity.owned_in(mode)) is not None:
        fielded = book.mode.fielded(book.content, loadout)
        if lacking := [name for name in fielded if name not in owned]:
            raise RequestError("bad_loadout", f"you do not own {', '.join(lacking)}")
    store, most = services.node.store, services.limits.max_fights_per_player
    standing = await store.read(players.standing(player.id, mode, key))
    if standing.fights_playing == most - 1:
        # A match that is still forming is not on disk, and would take the last place.
        await services.ask_matchmaker(messages.AwaitMatch(player.id), messages.Done)
        standing = await store.read(players.standing(player.id, mode, key))
    if standing.fights_playing >= most and not standing.keyed_fight:
        raise RequestError("full", f"a player can be in {most} fights at once")
    tier = book.mode.tier(book.content, loadout)
    entrant = messages.Entrant(player, caller.connection, mode, tier, loadout, key, standing.rating)
    return entrant, standing.keyed_fight
