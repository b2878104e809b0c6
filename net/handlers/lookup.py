"""Turning what a request names into the thing itself, or a refusal."""

from fracas.actors.messages import NO_SUCH_FIGHT
from fracas.actors.rulebooks import Rulebook
from fracas.engine.errors import BadLoadout, unknown
from fracas.engine.mode import Data
from fracas.net.errors import RequestError
from fracas.net.session import Session
from fracas.store import fights
from fracas.store.records import FightRecord

BAD_CURSOR = "that cursor is not the `next` of a page of this list"


def rulebook(session: Session, mode: str) -> Rulebook:
    current = session.gateway.node.rulebooks.current
    if mode not in current:
        raise RequestError("not_found", unknown("mode", mode, current))
    return current[mode]


async def record(session: Session, fight: str) -> FightRecord:
    found = await session.gateway.node.store.read(fights.record(fight))
    if found is None:
        raise RequestError.of(NO_SUCH_FIGHT)
    return found


def loadout(session: Session, book: Rulebook, wish: object, level: int | None) -> Data:
    session.check_plain(wish)
    try:
        return book.mode.loadout(book.content, wish, level)
    except BadLoadout as error:
        raise RequestError("bad_loadout", str(error)) from None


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
