"""Requests that only the studio's own backend may make. `handlers.serve` checks the caller."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from fracas.actors import log, messages
from fracas.actors.rulebooks import Rulebook
from fracas.engine.commands import Seat
from fracas.engine.mode import Data
from fracas.net.auth import checked_name
from fracas.net.errors import RequestError
from fracas.net.handlers import lookup
from fracas.net.handlers.listings import fight_fields
from fracas.net.services import Caller, Services
from fracas.net.wire import replies, requests
from fracas.store import fights, players, seasons
from fracas.store.players import Player
from fracas.store.query import Query


async def start_fight(
    services: Services, caller: Caller, request: requests.StartFight
) -> replies.Started:
    node = services.node
    # A retry is answered before any check, as the content or the players may have changed since.
    if fight := await node.store.read(fights.started_by(request.key)):
        return await _started(services, request, fight)
    book = lookup.rulebook(services, request.mode)
    if len(request.players) > book.mode.max_players:
        raise RequestError("bad_message", f"{request.mode} seats {book.mode.max_players} players")
    if len({entrant.player for entrant in request.players}) < len(request.players):
        raise RequestError("bad_message", "a player can take only one seat")
    named = [await _player(services, entrant) for entrant in request.players]
    seats = [
        Seat(player.id, player.name, _loadout(services, book, entrant))
        for player, entrant in zip(named, request.players, strict=True)
    ]
    new_fight = book.new_fight(
        seats,
        rated=bool(request.rated),
        private=bool(request.private),
        terms=lookup.terms(services, book, request),
    )
    fight = await node.store.write(_reserve(request.key, new_fight.fight, named))
    try:
        await services.ask(
            partial(node.bus.open_fight, replace(new_fight, fight=fight)), messages.Done
        )
    except RequestError:
        # Another try with this key may have come first.
        if not await node.store.read(fights.started_by(request.key)):
            raise
        return await _started(services, request, fight)
    started = await _started(services, request, fight)
    # Clients stop waiting once matched, so a ticket left behind would start a fight unattended.
    for player in named:
        node.bus.ask_matchmaker(messages.Leave(player.id), messages.no_reply)
    return started


async def results(
    services: Services, caller: Caller, request: requests.GetResults
) -> replies.Results:
    store, cursor = services.node.store, request.cursor or "0"
    after = lookup.cursor_number(cursor.partition(":")[0])
    if await store.read(fights.is_lost_cursor(cursor, after)):
        raise RequestError(
            "stale", "this database lacks the result at that cursor: was a backup restored?"
        )
    records = await store.read(fights.results(after, request.page_size))
    if records:
        last = records[-1]
        cursor = await store.read(fights.results_cursor(last.finish_no or 0, last.ended_ms))
    return replies.Results(
        [replies.FightRow(**fight_fields(one), key=one.start_key) for one in records], cursor
    )


async def new_season(services: Services, caller: Caller, request: requests.NewSeason) -> replies.Ok:
    node = services.node
    modes = list(node.rulebooks.current)
    if request.mode is not None:
        modes = [lookup.rulebook(services, request.mode).mode.name]
    for mode, season in (await node.store.write(seasons.begin(request.key, modes))).items():
        log.info("season began", mode=mode, season=season)
    return replies.Ok()


async def erase(services: Services, caller: Caller, request: requests.Erase) -> replies.Ok:
    node, player = services.node, request.player
    # The token and the connection go first, so that the player cannot start anything new.
    await node.store.write(players.delete(player))
    node.bus.notify(player, messages.Erased())
    await forfeit_all(services, player)
    while not await node.store.write(players.erase_from_fights(player)):
        pass
    log.info("player erased")
    return replies.Ok()


async def forfeit_all(services: Services, player: str) -> None:
    """Take a player out of its queue or room, and out of its live fights."""
    node = services.node
    await services.ask_matchmaker(messages.Leave(player), messages.Done)
    for seat in await node.store.read(players.seated(player, node.runtime.unix_ms())):
        # A forfeit needs the rules. If a parked fight carries on, the autopilot plays that seat.
        if not (seat.ended or seat.parked):
            await services.ask_fight(seat.fight, messages.Concede(player))


async def reload(services: Services, caller: Caller, request: requests.Reload) -> replies.Ok:
    await services.reloader.reload()
    return replies.Ok()


async def _started(services: Services, request: requests.StartFight, fight: str) -> replies.Started:
    """Raises `RequestError` if the key's fight is not the one that this request asks for."""
    setup = (await lookup.record(services, fight)).setup
    # An erased player's seat holds None, and could have been anyone's.
    seated = [seat.player for seat in setup.seats if not seat.bot]
    asked = {None, *(entrant.player for entrant in request.players)}
    if (setup.mode, len(seated)) != (request.mode, len(request.players)) or set(seated) - asked:
        raise RequestError(
            "conflict", f"that key has started the fight {fight}, with other players or mode"
        )
    return replies.Started(fight)


def _reserve(key: str, fight: str, named: Sequence[Player]) -> Query[str]:
    yield from players.introduce(named)
    return (yield from fights.claim_start_key(key, fight))


async def _player(services: Services, entrant: requests.Entrant) -> Player:
    known = await services.node.store.read(players.account(entrant.player))
    if known and known.ban_at(services.node.runtime.unix_ms()):
        raise RequestError("banned", f"{entrant.player!r} is banned")
    if entrant.name is not None and not (known and known.renamed):
        name = checked_name(entrant.name, services.limits.max_name_length)
        return Player(entrant.player, name)
    if known:
        return known.player
    raise RequestError("not_found", f"{entrant.player!r} has never signed in: give its name")


def _loadout(services: Services, book: Rulebook, entrant: requests.Entrant) -> Data:
    try:
        return lookup.loadout(services, book, entrant.loadout, entrant.level)
    except RequestError as refusal:
        raise RequestError(refusal.error.code, f"{entrant.player}: {refusal}") from None
