"""Rebuilding a live fight by running its journal again."""

from dataclasses import dataclass
from functools import partial

from fracas.actors import log
from fracas.actors.node import Node
from fracas.engine.commands import Setup
from fracas.engine.fight import Fight
from fracas.store import clocks, fights, journal
from fracas.store.clocks import SavedClocks
from fracas.store.query import Query
from fracas.store.records import Entry, FightRecord, pack, unpack_command, unpack_events


@dataclass(frozen=True, slots=True)
class Recovered:
    fight: Fight
    last: Entry
    journal_bytes: int
    was_parked: bool
    clocks: SavedClocks | None


@dataclass(frozen=True, slots=True)
class NeedsRules:
    """This node lacks the fight's rules, or they no longer make the events that players saw."""

    setup: Setup
    last: Entry
    since_ms: int


@dataclass(frozen=True, slots=True)
class Unplayable:
    """The fight must end as aborted."""

    setup: Setup
    last: Entry


class Over:
    """There is nothing left to run."""


async def recover(
    node: Node, fight_id: str, give_up: bool
) -> Recovered | NeedsRules | Unplayable | Over:
    record, page, last, saved = await node.read_with_retry(partial(_first_page, fight_id))
    if record is None or last is None or last.final:
        return Over()
    if give_up:
        return Unplayable(record.setup, last)
    entry, journal_bytes = None, 0
    try:
        book = await node.rulebook(record.setup, record.content)
        fight = Fight(book.mode, book.content, record.setup)
        # A page at a time, so that a long fight does not hold the loop.
        while entry is None or entry.number < last.number:
            if entry:
                page = await node.read_with_retry(partial(journal.entries_after, fight_id, entry))
            for entry in page:
                journal_bytes += len(entry.command) + len(entry.events)
                events = pack(fight.play(unpack_command(entry.command)))
                if events != entry.events and unpack_events(events) != unpack_events(entry.events):
                    raise ValueError("the rules now make other events")
    except Exception as error:
        number = entry.number if entry else 0
        log.error("fight parked", fight=fight_id, entry=number, cause=repr(error))
        since_ms = record.parked_ms
        if since_ms is None:
            since_ms = node.runtime.unix_ms()
            await node.write_with_retry(partial(fights.set_parked, fight_id, since_ms))
        return NeedsRules(record.setup, last, since_ms)
    if was_parked := record.parked_ms is not None:
        await node.write_with_retry(partial(fights.set_parked, fight_id, None))
        log.info("fight unparked", fight=fight_id)
    return Recovered(fight, entry, journal_bytes, was_parked, saved)


def _first_page(
    fight_id: str,
) -> Query[tuple[FightRecord | None, list[Entry], Entry | None, SavedClocks | None]]:
    """One read serves most fights. That matters, since reads queue behind clients signing in."""
    record = yield from fights.record(fight_id)
    saved = yield from clocks.load(fight_id)
    page = yield from journal.entries_after(fight_id, None)
    if 0 < len(page) < journal.ENTRIES_PER_PAGE:
        return record, page, page[-1], saved
    return record, page, (yield from journal.last_entry(fight_id)), saved
