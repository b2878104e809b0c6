"""Requests that come too late for a live prompt or a live fight: the journal has their answer."""

from functools import partial

from fracas.actors.messages import (
    DONE,
    NO_SUCH_FIGHT,
    NOT_YOUR_FIGHT,
    NOT_YOUR_PROMPT,
    UNAVAILABLE,
    Answer,
    Concede,
    Head,
    PlayerRequest,
    Refused,
    Repeated,
    Reply,
    Verdict,
)
from fracas.actors.node import Node
from fracas.engine.commands import Act
from fracas.store import fights, journal
from fracas.store.query import Query, StoreUnavailable
from fracas.store.records import unpack_command

STALE_PROMPT = Refused("stale", "that prompt is not open")
FIGHT_OVER = Refused("stale", "the fight is over")


def judge_later(node: Node, fight: str, request: PlayerRequest, reply: Reply, closed: bool) -> None:
    """`closed` is an arena's word that the prompt is not open. Without it, it may yet be."""

    async def look_back() -> None:
        try:
            reply(await node.store.read(_judge(fight, request, closed)))
        except StoreUnavailable:
            reply(UNAVAILABLE)

    node.runtime.start(look_back())


def publish_head_later(node: Node, fight: str) -> None:
    """A fight can end before a player hears of its match, and then no arena answers its feed."""

    async def look_back() -> None:
        if last := await node.read_with_retry(partial(journal.last_entry, fight)):
            node.bus.publish(fight, Head(last.head))

    node.runtime.start(look_back())


def _judge(fight: str, request: PlayerRequest, closed: bool) -> Query[Verdict]:
    record = yield from fights.record(fight)
    if record is None:
        return NO_SUCH_FIGHT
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
            repeated = isinstance(act, Act) and act.by == "player" and act.action == request.action
            return Repeated() if repeated else STALE_PROMPT
    if record.result is not None:
        return DONE if isinstance(request, Concede) else FIGHT_OVER
    return STALE_PROMPT if closed else UNAVAILABLE
