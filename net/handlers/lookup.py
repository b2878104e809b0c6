"""Finding what a request names. Each function raises `RequestError` if it cannot."""

from functools import partial

from fracas.actors.messages import NO_SUCH_FIGHT, NOT_YOUR_FIGHT
from fracas.actors.rulebooks import Rulebook
from fracas.engine.commands import Terms
from fracas.engine.errors import BadLoadout, FracasError, unknown
from fracas.engine.guard import guarded
from fracas.engine.mode import Data
from fracas.engine.options import checked_options
from fracas.engine.readings import accepted
from fracas.net.codec import mark_of, plain
from fracas.net.errors import RequestError
from fracas.net.services import Caller, Services
from fracas.net.subscription import StartingPoint
from fracas.net.wire.requests import Create, CreateTournament, StartFight, Watch
from fracas.store import fights, journal
from fracas.store.records import FightRecord

BAD_CURSOR = "that cursor is not the `next` of a page of this list"
EVENTS_LOST = "the fight no longer has those events (was a backup restored?): watch it afresh"


def rulebook(services: Services, mode: str) -> Rulebook:
    current = services.node.rulebooks.current
    if mode not in current:
        raise RequestError("not_found", unknown("mode", mode, current))
    return current[mode]


async def record(services: Services, fight: str) -> FightRecord:
    found = await services.node.store.read(fights.record(fight))
    if found is None:
        raise RequestError.of(NO_SUCH_FIGHT)
    return found


async def own_fight(services: Services, caller: Caller, fight: str) -> tuple[FightRecord, int]:
    """A fight in which the caller has a seat, and its side."""
    player = caller.player.id
    found = await record(services, fight)
    if (side := found.setup.side_of(player)) is None:
        raise RequestError.of(NOT_YOUR_FIGHT)
    return found, side


async def start(services: Services, caller: Caller, request: Watch) -> StartingPoint:
    """Where a `watch` begins. A caller with no seat in the fight sees it after the delay."""
    node, fight = services.node, request.fight
    setup = (await record(services, fight)).setup
    if request.after and request.mark:
        at_ms = await node.store.read(journal.time_of(fight, request.after))
        if at_ms is None or mark_of(at_ms) != request.mark:
            raise RequestError("stale", EVENTS_LOST)
    player = caller.identity.player
    seated = player.id if player and setup.side_of(player.id) is not None else None
    delay_ms = 0 if seated else round(node.timing.spectator_delay_seconds * 1000)
    horizon = node.runtime.unix_ms() - delay_ms if delay_ms else fights.LATEST
    last = await node.store.read(journal.last_entry(fight, horizon))
    if last is None:
        raise RequestError.of(NO_SUCH_FIGHT)
    # A delayed caller waits for any later event, since a refusal would tell how many there are.
    if (request.after or 0) > last.head and (last.final or not delay_ms):
        raise RequestError("bad_message", f"the fight has no event {request.after} yet")
    return StartingPoint(fight, setup.mode, seated, last, request.after)


def loadout(services: Services, book: Rulebook, wish: object, level: int | None) -> Data:
    wish = plain(wish, services.limits.max_nesting - 1)
    try:
        return book.loadout(wish, level)
    except BadLoadout as error:
        raise RequestError("bad_loadout", str(error)) from None


def check_owned(caller: Caller, book: Rulebook, loadout: Data) -> None:
    if (owned := caller.identity.owned_in(book.mode.name)) is not None:
        fielded = guarded(book.mode, book.mode.fielded, book.content, loadout)
        if lacking := [name for name in fielded if name not in owned]:
            raise RequestError("bad_loadout", f"you do not own {', '.join(lacking)}")


def terms(
    services: Services, book: Rulebook, request: Create | StartFight | CreateTournament
) -> Terms:
    wish = plain(request.options, services.limits.max_nesting - 1)
    try:
        check = partial(checked_options, book.mode, book.content)
        options = guarded(book.mode, accepted, check, wish)
    except FracasError as error:
        raise RequestError("bad_message", str(error)) from None
    return Terms(options, request.clock or book.mode.clock)


def cursor_number(text: str, bits: int = 62) -> int:
    digits = text.removeprefix("-")
    if not (digits.isascii() and digits.isdigit() and int(digits) < 2**bits):
        raise RequestError("bad_message", BAD_CURSOR)
    return int(text)


def cursor_parts(cursor: str, count: int) -> list[str]:
    parts = cursor.split(":", count - 1)
    if len(parts) != count:
        raise RequestError("bad_message", BAD_CURSOR)
    return parts


def next_cursor(cursors: list[str], limit: int) -> str | None:
    """One row more than the page is read, to know whether there is a next."""
    return cursors[limit - 1] if len(cursors) > limit else None
