"""The durable job that starts tournaments, opens their fights and takes in their results."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from fracas.actors import log
from fracas.actors.jobs import run_job
from fracas.actors.messages import COULD_NOT_START, Done, Leave, Verdict, no_reply
from fracas.actors.node import Node
from fracas.actors.rulebooks import Rulebook, new_fight_id
from fracas.engine import BadLoadout, Event
from fracas.engine.commands import Seat
from fracas.engine.tournament.bracket import Plan
from fracas.store import entrants, tournaments
from fracas.store.entrants import Entrant


async def run_tournaments(node: Node) -> None:
    await run_job(
        node,
        tournaments.JOB,
        lambda records: tournaments.take_results(records, node.runtime.unix_ms(), new_fight_id),
        partial(_do_what_is_due, node),
    )


async def _do_what_is_due(node: Node) -> None:
    now_ms = node.runtime.unix_ms()
    due = await node.store.read(tournaments.due(now_ms))
    for tournament in due.starts:
        await node.store.write(tournaments.start(tournament, now_ms, new_fight_id))
        log.info("tournament started", tournament=tournament)
    for tournament, fights in due.fights.items():
        await _open_fights(node, tournament, fights)


async def _open_fights(node: Node, tournament: str, fights: list[str]) -> None:
    """A fight that finds the server full or unavailable stays due, and so is tried again."""
    store, now_ms = node.store, node.runtime.unix_ms()
    field = await store.read(entrants.of(tournament, now_ms))
    wishes = await store.read(entrants.wishes(tournament))
    found = await store.read(tournaments.by_id(tournament))
    if found is None or found.plan.mode not in node.rulebooks.current:
        return
    pending, openings = found.bracket.pending, {}
    called_off: dict[str, Event | None] = {}
    for fight in filter(pending.__contains__, fights):
        seated = {seed: field[seed] for seed in pending[fight].seated}
        if any(entrant.gone for entrant in seated.values()):
            called_off[fight] = None
        else:
            openings[fight] = _open(node, found.plan, fight, seated, wishes)
    for fight, verdict in zip(openings, await asyncio.gather(*openings.values()), strict=True):
        if verdict == COULD_NOT_START:
            called_off[fight] = {"reason": "aborted", "winner": None}
    if called_off:
        await store.write(tournaments.call_off(tournament, called_off, now_ms, new_fight_id))


async def _open(
    node: Node,
    plan: Plan,
    fight: str,
    seated: Mapping[int, Entrant],
    wishes: Mapping[int, tuple[Any, int | None]],
) -> Verdict:
    book = node.rulebooks.current[plan.mode]
    try:
        seats = [_seat(book, entrant, *wishes[seed]) for seed, entrant in seated.items()]
        new_fight = book.new_fight(seats, rated=plan.rated, terms=plan.terms)
    except Exception as error:
        log.error("fight could not start", mode=plan.mode, exc_info=error)
        return COULD_NOT_START
    verdicts: asyncio.Queue[Verdict] = asyncio.Queue()
    node.bus.open_fight(replace(new_fight, fight=fight), verdicts.put_nowait)
    verdict = await verdicts.get()
    # Clients stop waiting once matched, so a ticket left behind would start a fight unattended.
    for seat in seats if isinstance(verdict, Done) else ():
        if seat.player is not None:
            node.bus.ask_matchmaker(Leave(seat.player), no_reply)
    return verdict


def _seat(book: Rulebook, entrant: Entrant, wish: Any, level: int | None) -> Seat:
    """A loadout that a reload or a deploy has made illegal gives way to the default one."""
    try:
        loadout = book.loadout(wish, level)
    except BadLoadout as error:
        log.warning("default loadout fielded", player=entrant.player, cause=str(error))
        loadout = book.loadout(None, level)
    return Seat(entrant.player, entrant.name, loadout)
