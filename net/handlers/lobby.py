"""Queues, rooms and rematches. Slow checks are made here, so the matchmaker never waits."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import zip_longest

from msgspec.structs import replace

from fracas.actors import messages
from fracas.actors.matchmaking.seating import NO_SUCH_ROOM, ROOM_STARTED
from fracas.actors.rulebooks import Rulebook
from fracas.engine.clock import Clock, is_slow
from fracas.engine.commands import Terms
from fracas.engine.guard import guarded
from fracas.engine.mode import AnyMode, Data
from fracas.net.codec import plain
from fracas.net.errors import RequestError
from fracas.net.handlers import lookup
from fracas.net.services import Caller, Services
from fracas.net.wire import replies, requests
from fracas.store import fights, players
from fracas.store.players import Player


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
    terms = lookup.terms(services, lookup.rulebook(services, request.mode), request)
    entrant, keyed_fight = await _entrant(
        services, caller, request.mode, request, request.key, terms.clock
    )
    if keyed_fight:
        raise RequestError("stale", f"that key's room has already become the fight {keyed_fight}")
    return room_message(
        await services.ask_matchmaker(messages.CreateRoom(entrant, terms), messages.RoomState)
    )


async def invitation(
    services: Services, caller: Caller, request: requests.GetInvitation
) -> replies.Room:
    room = await _find_room(
        services, caller, caller.identity.account or caller.connection, request.code
    )
    if room.started:
        raise RequestError.of(ROOM_STARTED)
    return room_message(room)


async def join(services: Services, caller: Caller, request: requests.Join) -> replies.Room:
    room = await _find_room(services, caller, caller.player.id, request.code)
    entrant, _ = await _entrant(services, caller, room.mode, request, None, room.terms.clock)
    joined = await services.ask_matchmaker(
        messages.JoinRoom(entrant, room.code), messages.RoomState
    )
    return room_message(joined)


async def choose_team(
    services: Services, caller: Caller, request: requests.ChooseTeam
) -> replies.Room:
    choice = messages.ChooseTeam(caller.player.id, request.team)
    return room_message(await services.ask_matchmaker(choice, messages.RoomState))


async def start(services: Services, caller: Caller, request: requests.StartRoom) -> replies.Ok:
    await services.ask_matchmaker(messages.StartRoom(caller.player.id), messages.Done)
    return replies.Ok()


async def rematch(services: Services, caller: Caller, request: requests.Rematch) -> replies.Ok:
    record, side = await lookup.own_fight(services, caller, request.fight)
    setup = record.setup
    book = lookup.rulebook(services, setup.mode)
    if record.result is None:
        raise RequestError("illegal", "a rematch can be asked for once the fight has ended")
    if any(seat.player is None and not seat.bot for seat in setup.seats):
        raise RequestError("stale", "one of that fight's players has been erased")
    # The loadouts were checked against the first fight's rules and content.
    if (record.content, setup.rules_version) != (book.packed.digest, book.mode.rules_version):
        raise RequestError("stale", "the game has changed since that fight: start a new one")
    # As every seat has this key, the store lets a fight have only one rematch.
    key = f"rematch of {record.fight}"
    entrant, fight = await _checked(
        services, caller, book, setup.seats[side].loadout, key, setup.clock
    )
    if fight is None:
        seated = tuple(seat.player for seat in setup.seats)
        terms = Terms(setup.options, setup.clock)
        ask = messages.AskRematch(entrant, record.fight, seated, setup.rated, record.private, terms)
        fight = (await services.ask_matchmaker(ask, messages.Done)).fight
    return replies.Ok(fight=fight)


async def leave(services: Services, caller: Caller, request: requests.Leave) -> replies.Ok:
    fight = (await services.ask_matchmaker(messages.Leave(caller.player.id), messages.Done)).fight
    record = await services.node.store.read(fights.record(fight)) if fight else None
    return replies.Ok(fight=fight if record and record.result is None else None)


def lobby_message(state: messages.LobbyState) -> replies.Lobby:
    members = _members(state.players)
    return replies.Lobby(state.mode, state.tier, members, state.waiting, state.starts_in_ms)


def room_message(state: messages.RoomState) -> replies.Room:
    members = _members(state.players, state.teams)
    terms = state.terms
    return replies.Room(
        state.code, state.mode, members, state.seats, terms.options, terms.clock, state.level
    )


async def _find_room(
    services: Services, caller: Caller, guesser: str, code: str
) -> messages.RoomState:
    room_codes = services.room_codes
    guessers = [f"player {guesser}"]
    if caller.address:  # A new guest costs nothing.
        guessers.append(caller.address)
    room = await services.ask_matchmaker(messages.FindRoom(code), messages.Message)
    # A guess is checked and counted in one step, so that several sent together cannot all pass.
    now = services.node.runtime.now()
    if wait := room_codes.wait(guessers, now):
        raise RequestError("rate_limited", "too many wrong codes", wait)
    if room == NO_SUCH_ROOM:
        room_codes.count(guessers, now)
        raise RequestError.of(NO_SUCH_ROOM)
    if not isinstance(room, messages.RoomState):
        raise RequestError.of(messages.UNAVAILABLE)
    return room


def _members(waiting: Iterable[players.Player], teams: Iterable[int] = ()) -> list[replies.Member]:
    return [replies.Member(one.id, one.name, team) for one, team in zip_longest(waiting, teams)]


def _party(mode: AnyMode, request: requests.Queue) -> messages.Party | None:
    word, size = request.party, request.party_size
    # Some libraries write a number that is not set as 0.
    if word is None:
        if size and size > 1:
            raise RequestError("bad_message", "party_size needs a `party`: the word that you share")
        return None
    if mode.team_size == 1 and size != 1:
        raise RequestError("bad_message", f"party_size can only be 1: {mode.name} has no teams")
    if size is not None and not 1 <= size <= mode.team_size:
        raise RequestError("bad_message", f"party_size must be from 1 to {mode.team_size}")
    return messages.Party(word, size or mode.team_size, request.versus == "bots")


async def _entrant(
    services: Services,
    caller: Caller,
    mode: str,
    request: requests.Queue | requests.Create | requests.Join,
    key: str | None,
    clock: Clock | None = None,
) -> tuple[messages.Entrant, str | None]:
    """The player with its checked loadout, and the fight that `key` has already led to."""
    identity = caller.identity
    book = lookup.rulebook(services, mode)
    party, team = None, None
    if isinstance(request, requests.Queue):
        party = _party(book.mode, request)
    else:
        team = request.team
    level = request.level if identity.level is None else identity.level
    loadout = lookup.loadout(services, book, request.loadout, level)
    entrant, keyed_fight = await _checked(services, caller, book, loadout, key, clock)
    wish = messages.Wish(plain(request.loadout, services.limits.max_nesting), level, book.version)
    return replace(entrant, party=party, team=team, wish=wish), keyed_fight


async def _checked(
    services: Services,
    caller: Caller,
    book: Rulebook,
    loadout: Data,
    key: str | None,
    clock: Clock | None,
) -> tuple[messages.Entrant, str | None]:
    """Check that the player owns a loadout, and has room for another fight."""
    player, mode = caller.player, book.mode.name
    lookup.check_owned(caller, book, loadout)
    tier = guarded(book.mode, book.mode.tier, book.content, loadout)
    slow = is_slow(clock or book.mode.clock)
    standing, at_limit = await _make_room(services, player.id, mode, key, slow)
    entrant = messages.Entrant(
        Player(player.id, standing.name or player.name),  # An operator may have renamed it.
        caller.connection,
        mode,
        tier,
        loadout,
        key,
        standing.rating,
        fights=standing.fights,
        seen=standing.seen,
        at_limit=at_limit,
    )
    return entrant, standing.keyed_fight


async def _make_room(
    services: Services, player: str, mode: str, key: str | None, slow: bool
) -> tuple[players.Standing, messages.Refused | None]:
    """Keep a player's fights within the limit, by ending the oldest that it has left to bots."""
    store, limits = services.node.store, services.limits
    most = limits.max_slow_fights_per_player if slow else limits.max_fights_per_player
    standing = await store.read(players.standing(player, mode, key, slow))
    if standing.fights_playing + len(standing.abandoned) >= most - 1:
        # A match that is still forming is not on disk, and would take the last place.
        await services.ask_matchmaker(messages.AwaitMatch(player), messages.Done)
        standing = await store.read(players.standing(player, mode, key, slow))
    if standing.keyed_fight:
        return standing, None
    free = most - standing.fights_playing
    if free <= 0:
        reason = f"a player can be in {most} {'slow ' * slow}fights at once"
        return standing, messages.Refused("full", reason)
    for fight in standing.abandoned[min(free, limits.max_fights_per_player) - 1 :]:
        with suppress(RequestError):  # It has just ended, or it is not running.
            await services.ask_fight(fight, messages.Abandon(player))
    return standing, None
