"""What a webhook says: its fight or its tournament, as the backend's requests would give it now."""

from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec
from msgspec.structs import asdict

from fracas.actors.node import Node
from fracas.net.errors import RequestError
from fracas.net.handlers.listings import fight_fields
from fracas.net.handlers.tournaments import described
from fracas.net.wire import replies
from fracas.store import fights, tournaments
from fracas.store.webhooks import TOURNAMENT_ENDED, Webhook

_EPOCH = datetime.fromtimestamp(0, UTC)


async def body_of(node: Node, webhook: Webhook) -> bytes | None:
    """None if there is nothing left to tell, as when the player of a turn has been erased."""
    data = await (_tournament if webhook.type == TOURNAMENT_ENDED else _fight)(node, webhook)
    timestamp = _EPOCH + timedelta(milliseconds=webhook.at_ms)
    body = {"type": webhook.type, "timestamp": timestamp, "data": data}
    return msgspec.json.encode(body) if data else None


async def _fight(node: Node, webhook: Webhook) -> dict[str, Any] | None:
    record = await node.store.read(fights.record(webhook.subject))
    if record is None:
        return None
    row = asdict(replies.FightRow(**fight_fields(record), key=record.start_key))
    if webhook.side is None:
        return row
    player = record.setup.seats[webhook.side].player
    turn = {"player": player, "side": webhook.side, "deadline_ms": webhook.deadline_ms}
    return row | turn if player else None


async def _tournament(node: Node, webhook: Webhook) -> dict[str, Any] | None:
    try:
        fields = asdict(await described(node, webhook.subject))
    except RequestError:  # The backend has cancelled it since.
        return None
    del fields["re"], fields["rounds"]  # The rounds could be more than a receiver takes.
    return fields | {"key": await node.store.read(tournaments.key_of(webhook.subject))}
