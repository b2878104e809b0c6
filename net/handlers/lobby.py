"""Queues and private rooms. All that is slow or can be refused happens before the matchmaker."""

from functools import partial
from typing import TypeVar

from fracas.actors import messages
from fracas.actors.matchmaking.matchmaker import NO_SUCH_ROOM
from fracas.net import translation
from fracas.net.errors import RequestError
from fracas.net.handlers import lookup
from fracas.net.session import Session
from fracas.net.wire import replies, requests
from fracas.store import fights, players

V = TypeVar("V")


async def lobbies(session: Session, request: requests.ListLobbies) -> replies.Lobbies:
    listed = await _ask(session, messages.ListLobbies(), messages.Lobbies)
    return replies.Lobbies([translation.lobby(state) for state in listed.lobbies])


async def queue(session: Session, request: requests.Queue) -> replies.Queued:
    entrant, keyed_fight = await _entrant(session, request.mode, request, request.key)
    if keyed_fight:
        return replies.Queued(entrant.mode, entrant.tier, keyed_fight)
    enqueue = messages.Enqueue(entrant, request.versus == "bots")
    queued = await _ask(session, enqueue, messages.Queued)
    return replies.Queued(queued.mode, queued.tier, queued.fight)


async def create(session: Session, request: requests.Create) -> replies.Room:
    entrant, keyed_fight = await _entrant(session, request.mode, request, request.key)
    if keyed_fight:
        raise RequestError("stale", f"that key's room has already become the fight {keyed_fight}")
    return translation.room(await _ask(session, messages.CreateRoom(entrant), messages.RoomState))


async def join(session: Session, request: requests.Join) -> replies.Room:
    room_codes = session.gateway.room_codes
    guessers = [f"player {session.player().id}"]
    if session.connection.address:
        guessers.append(session.connection.address)
    room = await _ask(session, messages.FindRoom(request.code), messages.Message)
    # Checked and counted in one step, so that guesses sent together cannot all slip through.
    now = session.gateway.node.runtime.now()
    if wait := room_codes.wait(guessers, now):
        raise RequestError("rate_limited", "too many wrong codes", wait)
    if room == NO_SUCH_ROOM:
        room_codes.dead_letter(guessers, now)
        raise RequestError.of(NO_SUCH_ROOM)
    if not isinstance(room, messages.RoomState):
        raise RequestError.of(messages.UNAVAILABLE)
    entrant, _ = await _entrant(session, room.mode, request, None)
    joined = await _ask(session, messages.JoinRoom(entrant, room.code), messages.RoomState)
    return translation.room(joined)


async def start(session: Session, request: requests.StartRoom) -> replies.Ok:
    await _ask(session, messages.StartRoom(session.player().id), messages.Done)
    return replies.Ok()


async def leave(session: Session, request: requests.Leave) -> replies.Ok:
    fight = (await _ask(session, messages.Leave(session.player().id), messages.Done)).fight
    record = await session.gateway.node.store.read(fights.record(fight)) if fight else None
    return replies.Ok(fight=fight if record and record.result is None else None)


async def _ask(session: Session, request: messages.LobbyRequest, expected: type[V]) -> V:
    return await session.ask(partial(session.gateway.node.bus.ask_matchmaker, request), expected)


async def _entrant(
    session: Session,
    mode: str,
    request: requests.Queue | requests.Create | requests.Join,
    key: str | None,
) -> tuple[messages.Entrant, str | None]:
    """The player with its checked loadout, and the fight that `key` has already led to."""
    player, identity = session.player(), session.identity
    assert identity
    book = lookup.rulebook(session, mode)
    level = request.level if identity.level is None else identity.level
    loadout = lookup.loadout(session, book, request.loadout, level)
    if (owned := identity.owned_in(mode)) is not None:
        fielded = book.mode.fielded(book.content, loadout)
        if lacking := [name for name in fielded if name not in owned]:
            raise RequestError("bad_loadout", f"you do not own {', '.join(lacking)}")
    store, most = session.gateway.node.store, session.gateway.limits.max_fights_per_player
    standing = await store.read(players.standing(player.id, mode, key))
    if standing.fights_playing == most - 1:
        # A match that is still forming is not on disk, and would take the last place.
        await _ask(session, messages.AwaitMatch(player.id), messages.Done)
        standing = await store.read(players.standing(player.id, mode, key))
    if standing.fights_playing >= most and not standing.keyed_fight:
        raise RequestError("full", f"a player can be in {most} fights at once")
    tier = book.mode.tier(book.content, loadout)
    entrant = messages.Entrant(player, session.id, mode, tier, loadout, key, standing.rating)
    return entrant, standing.keyed_fight
