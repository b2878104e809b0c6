"""Requests that come too late for a live prompt or a live fight: the journal has their answer."""

from functools import partial

from fracas.actors.messages import (
    DONE,
    NO_SUCH_FIGHT,
    NOT_YOUR_FIGHT,
    NOT_YOUR_PROMPT,
    STALE_PROMPT,
    UNAVAILABLE,
    Answer,
    Concede,
    FightRequest,
    Head,
    OperatorRequest,
    Refused,
    Repeated,
    Reply,
    Verdict,
)
from fracas.actors.node import Node
from fracas.engine.commands import Act
from fracas.engine.readings import same_action
from fracas.store import fights, journal
from fracas.store.query import Query, StoreUnavailable
from fracas.store.records import unpack_command

FIGHT_OVER = Refused("stale", "the fight is over")


def answer(
    node: Node, fight: str, request: FightRequest, reply: Reply, otherwise: Verdict = UNAVAILABLE
) -> None:
    """Reply from the journal, or with `otherwise` if the fight is live and it holds no answer."""

    async def look_up() -> None:
        try:
            found = await node.store.read(_verdict(fight, request))
            reply(found or otherwise)
        except StoreUnavailable:
            reply(UNAVAILABLE)

    node.runtime.start(look_up())


def publish_head_later(node: Node, fight: str) -> None:
    """A fight can end before a player hears of its match, and then no arena answers its feed."""

    async def look_up() -> None:
        if last := await node.read_with_retry(partial(journal.last_entry, fight)):
            node.bus.publish(fight, Head(last.head))

    node.runtime.start(look_up())


def _verdict(fight: str, request: FightRequest) -> Query[Verdict | None]:
    record = yield from fights.record(fight)
    if record is None:
        return NO_SUCH_FIGHT
    if isinstance(request, OperatorRequest):
        return FIGHT_OVER if record.result else None
    side = record.setup.side_of(request.player)
    if side is None:
        return NOT_YOUR_FIGHT
    if isinstance(request, Answer):
        entry = yield from journal.answer_to(fight, request.prompt)
        if entry is not None:
            # The side comes first, or guessing at an opponent's secret choice would reveal it.
            if entry.side != side:
                return NOT_YOUR_PROMPT
            act = unpack_command(entry.command)
            if isinstance(act, Act) and act.by == "player":
                return Repeated() if same_action(act.action, request.action) else STALE_PROMPT
            return STALE_PROMPT
    if record.result is not None:
        return DONE if isinstance(request, Concede) else FIGHT_OVER
    return None
