"""What anyone may look up: modes, content, fights, history and ratings."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import asdict

from fracas.engine.errors import BadLoadout
from fracas.engine.scene import winners_of
from fracas.net.errors import RequestError
from fracas.net.handlers import lookup
from fracas.net.http.page import drawing_path
from fracas.net.services import Caller, Services
from fracas.net.wire import replies, requests
from fracas.store import fights, journal, ranks, seasons
from fracas.store.records import FightRecord


async def modes(services: Services, caller: Caller, request: requests.ListModes) -> replies.Modes:
    installed = (book.mode for book in services.node.rulebooks.current.values())
    return replies.Modes(
        [
            replies.ModeRow(
                m.name,
                m.title,
                m.summary,
                m.min_players,
                m.max_players,
                m.rules_version,
                m.team_size,
                msgspec.json.schema(m.options_type) if m.options_type else None,
                drawing_path(m.name) if m.drawing else None,
            )
            for m in installed
        ]
    )


async def catalog(
    services: Services, caller: Caller, request: requests.GetCatalog
) -> replies.Catalog:
    loadout = None
    if request.fight is not None:
        record = await lookup.record(services, request.fight)
        mode = record.setup.mode
        body = await services.node.store.read(journal.content(record.content))
    elif request.mode is not None:
        book = lookup.rulebook(services, request.mode)
        mode, body = request.mode, book.packed.body
        with suppress(BadLoadout):
            loadout = book.loadout(None, None) or None
    else:
        raise RequestError("bad_message", "a catalog is a `mode`'s or a `fight`'s")
    return replies.Catalog(mode, msgspec.msgpack.decode(body), loadout)


async def list_fights(
    services: Services, caller: Caller, request: requests.ListFights
) -> replies.Fights:
    node, limit = services.node, request.page_size
    if request.mode is not None:
        lookup.rulebook(services, request.mode)
    if request.finished:
        modes = [request.mode] if request.mode else list(node.rulebooks.current)
        records = await node.store.read(fights.finished(modes, _before(request), limit + 1))
        cursors = [str(record.finish_no) for record in records]
    else:
        before = None
        if request.cursor:
            started_ms, fight = lookup.cursor_parts(request.cursor, 2)
            before = (lookup.cursor_number(started_ms), fight)
        records = await node.store.read(fights.live(request.mode, before, limit + 1))
        cursors = [f"{record.started_ms}:{record.fight}" for record in records]
    audiences = await node.bus.audiences([record.fight for record in records])
    rows = [
        replies.FightRow(**fight_fields(record, audiences.get(record.fight, 0)))
        for record in records[:limit]
    ]
    return replies.Fights(rows, lookup.next_cursor(cursors, limit))


async def history(
    services: Services, caller: Caller, request: requests.GetHistory
) -> replies.History:
    identity, limit = caller.identity, request.page_size
    player = request.player or identity.account
    if player is None:
        code = "bad_message" if identity.backend else "unauthorized"
        raise RequestError(code, "name a `player`, or say hello with a player's token")
    own = identity.backend or player == identity.account
    query = fights.history(player, own, _before(request), limit + 1)
    played = await services.node.store.read(query)
    rows = [
        replies.HistoryRow(
            **fight_fields(one.record), side=one.side, rating_change=one.rating_change
        )
        for one in played[:limit]
    ]
    return replies.History(
        rows, lookup.next_cursor([str(one.record.finish_no) for one in played], limit)
    )


async def result(services: Services, caller: Caller, request: requests.GetResult) -> replies.Result:
    record = await lookup.record(services, request.fight)
    if record.result is None:
        raise RequestError("illegal", "a fight has a result once it has ended")
    key = record.start_key if caller.identity.backend else None
    return replies.Result(replies.FightRow(**fight_fields(record), key=key))


async def leaderboard(
    services: Services, caller: Caller, request: requests.GetLeaderboard
) -> replies.Leaderboard:
    lookup.rulebook(services, request.mode)
    read, limit, established = (
        services.node.store.read,
        request.page_size,
        bool(request.established),
    )
    latest = await read(seasons.current(request.mode))
    season, below = request.season or latest, ranks.TOP
    if request.cursor:
        _rank, rating, player = lookup.cursor_parts(request.cursor, 3)
        below = (lookup.cursor_number(rating, bits=31), player)
    if season > latest:
        raise RequestError("not_found", f"{request.mode} has no season {season}: it is in {latest}")
    ladder = seasons.ladder(request.mode, season)
    if request.around and not request.cursor:
        start = await read(ranks.start_around(ladder, request.around, limit // 2, established))
        if start is None:
            raise RequestError("not_found", f"that player has no rating in season {season}")
        below = start
    best = await read(ranks.page(ladder, below, limit + 1, established))
    rows = [replies.LeaderboardRow(**asdict(one)) for one in best[:limit]]
    cursors = [f"{one.rank}:{one.rating}:{one.player}" for one in best]
    return replies.Leaderboard(rows, lookup.next_cursor(cursors, limit), season, latest)


def fight_fields(record: FightRecord, audience: int = 0) -> dict[str, Any]:
    """The fields of a `FightRow`, picked one by one so that a live seed cannot slip in."""
    setup, result = record.setup, record.result or {}
    rated = [record.ratings.get(side) for side in range(len(setup.seats))] if record.ratings else []
    return {
        "fight": record.fight,
        "mode": setup.mode,
        "sides": [replies.Side(**{"team": side["side"]} | side) for side in setup.sides()],
        "rated": result.get("rated", setup.rated),
        "private": record.private,
        "options": setup.options,
        "clock": setup.clock,
        "audience": audience,
        "parked": record.parked,
        "voided": record.voided,
        "started_ms": record.started_ms,
        "ended_ms": record.ended_ms,
        "winners": winners_of(result) if result else None,
        "absent": result.get("absent", []) if result else None,
        "rating_changes": [each and each.change for each in rated] or None,
        "ratings": [each and each.rating for each in rated] or None,
    } | {field: result.get(field) for field in ("reason", "winner", "places", "report")}


def _before(request: requests.Paged) -> int:
    return lookup.cursor_number(request.cursor) if request.cursor else fights.LATEST
