"""What only the studio's own backend may do."""

from functools import partial

import structlog
from msgspec.structs import replace

from fracas.actors import messages
from fracas.actors.rulebooks import Rulebook
from fracas.engine.commands import Seat
from fracas.net import translation
from fracas.net.handlers import lookup
from fracas.net.handlers.fights import ask_fight
from fracas.net.refusal import Refusal
from fracas.net.session import Session
from fracas.net.signin import checked_name
from fracas.net.wire import replies, requests
from fracas.store import fights, players

log = structlog.get_logger()


async def start_fight(session: Session, request: requests.StartFight) -> replies.Started:
    _require_backend(session)
    node, book = session.gateway.node, lookup.rulebook(session, request.mode)
    named = [entrant.player for entrant in request.players]
    if len(named) > book.mode.max_players:
        raise Refusal("bad_message", f"{request.mode} seats {book.mode.max_players} players")
    if len(set(named)) < len(named):
        raise Refusal("bad_message", "a player can take only one seat")
    seats = [await _seat(session, book, entrant) for entrant in request.players]
    billing = book.bill(seats, rated=request.rated, private=request.private)
    fight = await node.store.write(fights.claim_start_key(request.key, billing.fight))
    if await node.store.read(fights.record(fight)) is None:
        await session.ask(
            partial(node.bus.open_fight, replace(billing, fight=fight)), messages.Done
        )
    return replies.Started(fight)


async def results(session: Session, request: requests.GetResults) -> replies.Results:
    _require_backend(session)
    after = lookup.cursor_number(request.cursor or "0")
    query = fights.results(after, min(request.limit, requests.MAX_PAGE))
    records = await session.gateway.node.store.read(query)
    rows = [replies.FightRow(**translation.fight_fields(record)) for record in records]
    return replies.Results(rows, str(records[-1].finish_no if records else after))


async def erase(session: Session, request: requests.Erase) -> replies.Ok:
    _require_backend(session)
    node, player = session.gateway.node, request.player
    # First the token and the connection, so that it cannot start anything new meanwhile.
    await node.store.write(players.delete(player))
    node.bus.notify(player, messages.Erased())
    await session.ask(partial(node.bus.ask_matchmaker, messages.Leave(player)), messages.Done)
    for seat in await node.store.read(players.seated(player, node.runtime.unix_ms())):
        if not seat.ended and seat.mode in node.rulebooks.current:
            await ask_fight(session, seat.fight, messages.Concede(player))
    while not await node.store.write(players.erase_from_fights(player)):
        pass
    log.info("player erased")
    return replies.Ok()


def _require_backend(session: Session) -> None:
    if not (session.identity and session.identity.backend):
        raise Refusal("unauthorized", "only the backend can do that: say hello with its key")


async def _seat(session: Session, book: Rulebook, entrant: requests.Entrant) -> Seat:
    known = await session.gateway.node.store.read(players.by_id(entrant.player))
    if entrant.name is not None:
        name = checked_name(entrant.name, session.gateway.limits.max_name_length)
    elif known:
        name = known.name
    else:
        raise Refusal("not_found", f"{entrant.player!r} has never signed in: give its name")
    return Seat(entrant.player, name, lookup.loadout(session, book, entrant.loadout, entrant.level))
