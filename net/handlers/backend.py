"""What only the studio's own backend may do."""

from collections.abc import Sequence
from functools import partial

import structlog
from msgspec.structs import replace

from fracas.actors import messages
from fracas.actors.rulebooks import Rulebook
from fracas.engine.commands import Seat
from fracas.engine.mode import Data
from fracas.net import translation
from fracas.net.auth import checked_name
from fracas.net.errors import RequestError
from fracas.net.handlers import lookup
from fracas.net.handlers.fights import ask_fight
from fracas.net.session import Session
from fracas.net.wire import replies, requests
from fracas.store import fights, players
from fracas.store.players import Player
from fracas.store.query import Query

log = structlog.get_logger()


async def start_fight(session: Session, request: requests.StartFight) -> replies.Started:
    _require_backend(session)
    node = session.gateway.node
    # Before any check, since the content or the players may have changed since the first try.
    if fight := await node.store.read(fights.started_by(request.key)):
        return replies.Started(fight)
    book = lookup.rulebook(session, request.mode)
    if len(request.players) > book.mode.max_players:
        raise RequestError("bad_message", f"{request.mode} seats {book.mode.max_players} players")
    if len({entrant.player for entrant in request.players}) < len(request.players):
        raise RequestError("bad_message", "a player can take only one seat")
    named = [await _player(session, entrant) for entrant in request.players]
    seats = [
        Seat(player.id, player.name, _loadout(session, book, entrant))
        for player, entrant in zip(named, request.players, strict=True)
    ]
    new_fight = book.new_fight(seats, rated=bool(request.rated), private=bool(request.private))
    fight = await node.store.write(_book(request.key, new_fight.fight, named))
    try:
        await session.ask(
            partial(node.bus.open_fight, replace(new_fight, fight=fight)), messages.Done
        )
    except RequestError:
        # Another try with this key may have come first.
        if not await node.store.read(fights.started_by(request.key)):
            raise
    else:
        # Clients stop waiting once matched, so a ticket left behind would start a fight unattended.
        for player in named:
            node.bus.ask_matchmaker(messages.Leave(player.id), messages.no_reply)
    return replies.Started(fight)


async def results(session: Session, request: requests.GetResults) -> replies.Results:
    _require_backend(session)
    after = lookup.cursor_number(request.cursor or "0")
    store = session.gateway.node.store
    records = await store.read(fights.results(after, request.page_size))
    if not records and after > await store.read(fights.last_finish_no()):
        # Waiting there would silently skip every fight up to it.
        raise RequestError("stale", "that cursor is ahead of this database: was a backup restored?")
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
        raise RequestError("unauthorized", "only the backend can do that: say hello with its key")


def _book(key: str, fight: str, named: Sequence[Player]) -> Query[str]:
    yield from players.introduce(named)
    return (yield from fights.claim_start_key(key, fight))


async def _player(session: Session, entrant: requests.Entrant) -> Player:
    if entrant.name is not None:
        name = checked_name(entrant.name, session.gateway.limits.max_name_length)
        return Player(entrant.player, name)
    if known := await session.gateway.node.store.read(players.by_id(entrant.player)):
        return known
    raise RequestError("not_found", f"{entrant.player!r} has never signed in: give its name")


def _loadout(session: Session, book: Rulebook, entrant: requests.Entrant) -> Data:
    try:
        return lookup.loadout(session, book, entrant.loadout, entrant.level)
    except RequestError as refusal:
        raise RequestError(refusal.error.code, f"{entrant.player}: {refusal}") from None
