"""A version of a mode's rules with its content: the current ones, or those a fight began with."""

import secrets
from base64 import b32hexencode
from collections.abc import Sequence
from dataclasses import dataclass
from time import time
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from fracas.engine.commands import DEFAULT_TERMS, Seat, Setup, Terms
from fracas.engine.guard import guarded
from fracas.engine.mode import AnyMode, Data
from fracas.engine.offline import fill_with_bots
from fracas.engine.player_names import told_apart
from fracas.engine.readings import accepted
from fracas.engine.registry import installed_versions, rules_for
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

    @property
    def version(self) -> str:
        return f"{self.mode.rules_version}:{self.packed.digest}"

    def loadout(self, wish: object, level: int | None) -> Data:
        """Raises `BadLoadout` with the reason."""
        mode, content = self.mode, self.content
        return guarded(mode, accepted, lambda reading: mode.loadout(content, reading, level), wish)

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
        names = told_apart([seat.name for seat in filled])
        filled = tuple(replace(seat, name=name) for seat, name in zip(filled, names, strict=True))
        rated = rated and not any(seat.bot for seat in filled)
        setup = Setup.new(mode, seed, filled, rated, terms)
        return NewFight(new_fight_id(), setup, self.packed.digest, private, tuple(keys))


class Rulebooks:
    """New fights take a `current` book. `modes` also has each installed version of their modes."""

    def __init__(self, current: Sequence[Rulebook]) -> None:
        self.current: dict[str, Rulebook] = {}
        self._cache: dict[tuple[str, int, str], Rulebook] = {}
        self.make_current(current)
        self.modes = {
            key: mode for key, mode in installed_versions().items() if mode.name in self.current
        } | {(book.mode.name, book.mode.rules_version): book.mode for book in current}

    def make_current(self, books: Sequence[Rulebook]) -> None:
        for book in books:
            key = (book.mode.name, book.mode.rules_version, book.packed.digest)
            self.current[book.mode.name] = self._cache.setdefault(key, book)

    def save(self) -> Query[None]:
        """Store the current content. This must happen before any fight begins with it."""
        for book in self.current.values():
            yield from journal.save_content(book.packed)

    def cached(self, setup: Setup, digest: str) -> Rulebook | None:
        """Raises `FracasError` if this node lacks the fight's rules."""
        mode = rules_for(setup, self.modes)
        return self._cache.get((mode.name, mode.rules_version, digest))

    def add(self, setup: Setup, packed: PackedContent) -> Rulebook:
        """Cache stored content. The cache grows by one for each change of content."""
        book = Rulebook.unpack(rules_for(setup, self.modes), packed)
        return self._cache.setdefault((setup.mode, setup.rules_version, packed.digest), book)
