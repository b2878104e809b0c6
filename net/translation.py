"""What actors and the store say, as the protocol says it."""

from collections.abc import Iterable
from typing import Any

from fracas.actors.messages import LobbyState, RoomState
from fracas.net.wire import replies
from fracas.store.players import Player
from fracas.store.records import FightRecord


def lobby(state: LobbyState) -> replies.Lobby:
    players = _members(state.players)
    return replies.Lobby(state.mode, state.tier, players, state.waiting, state.starts_in_ms)


def room(state: RoomState) -> replies.Room:
    return replies.Room(state.code, state.mode, _members(state.players), state.seats)


def fight_fields(record: FightRecord, audience: int = 0) -> dict[str, Any]:
    """The fields of a `FightRow`, picked one by one so that a live seed cannot slip in."""
    setup, result = record.setup, record.result or {}
    return {
        "fight": record.fight,
        "mode": setup.mode,
        "sides": [replies.Side(**side) for side in setup.sides()],
        "rated": result.get("rated", setup.rated),
        "private": record.private,
        "audience": audience,
        "started_ms": record.started_ms,
        "ended_ms": record.ended_ms,
    } | {field: result.get(field) for field in ("reason", "winner", "places", "report")}


def _members(players: Iterable[Player]) -> list[replies.Member]:
    return [replies.Member(player.id, player.name) for player in players]
