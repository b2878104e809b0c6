"""Each mode with a version of its content: the current one, or the one that a fight began with."""

import secrets
from base64 import b32hexencode
from collections.abc import Sequence
from dataclasses import dataclass
from time import time
from typing import Any, Self

import msgspec

from fracas.engine.commands import DEFAULT_TERMS, Seat, Setup, Terms
from fracas.engine.mode import AnyMode
from fracas.engine.offline import fill_with_bots
from fracas.store import journal
from fracas.store.query import Query
from fracas.store.records import NewFight, PackedContent


def new_seed() -> str:
    return secrets.token_hex(16)


def new_fight_id() -> str:
    """The time in seconds, then 88 random bits; safe in a URL, a shell and a bus subject.

    The time keeps live fights together in the store's indexes, so a commit touches few pages.
    """
    return b32hexencode(int(time()).to_bytes(4) + secrets.token_bytes(11)).decode().lower()


@dataclass(frozen=True, slots=True)
class Rulebook:
    mode: AnyMode
    content: Any
    packed: PackedContent

    @classmethod
    def of(cls, mode: AnyMode, content: Any) -> Self:
        return cls.unpack(mode, PackedContent.of(content))

    @classmethod
    def unpack(cls, mode: AnyMode, packed: PackedContent) -> Self:
        # The current content is packed and unpacked too, so that it equals what recovery reads.
        content = msgspec.convert(msgspec.msgpack.decode(packed.body), mode.content_type)
        return cls(mode, content, packed)

    def new_fight(
        self,
        seats: Sequence[Seat | None],
        *,
        rated: bool = False,
        private: bool = False,
        keys: Sequence[str | None] = (),
        size: int | None = None,
        terms: Terms = DEFAULT_TERMS,
    ) -> NewFight:
        """A new fight with a fresh seed. Bots take missing seats, which makes it unrated."""
        mode, seed = self.mode, new_seed()
        filled = fill_with_bots(mode, self.content, seed, seats, size)
        rated = rated and not any(seat.bot for seat in filled)
        setup = Setup.new(mode, seed, filled, rated, terms)
        return NewFight(new_fight_id(), setup, self.packed.digest, private, tuple(keys))


class Rulebooks:
    def __init__(self, current: Sequence[Rulebook]) -> None:
        self.current = {book.mode.name: book for book in current}
        self._versions = {(book.mode.name, book.packed.digest): book for book in current}

    def save(self) -> Query[None]:
        """Store the current content. This must happen before any fight begins with it."""
        for book in self.current.values():
            yield from journal.save_content(book.packed)

    def cached(self, mode: str, digest: str) -> Rulebook | None:
        return self._versions.get((mode, digest))

    def add(self, mode: str, packed: PackedContent) -> Rulebook:
        """Cache a stored version. The cache grows by one for each deploy that changed content."""
        book = Rulebook.unpack(self.current[mode].mode, packed)
        return self._versions.setdefault((mode, packed.digest), book)
