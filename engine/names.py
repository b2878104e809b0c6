"""The names of a catalogue's entries, as designers give them and as players type them."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Protocol, TypeVar

from msgspec import Meta

from fracas.engine.errors import BadLoadout, unknown

Keyword = Annotated[
    str,
    Meta(
        pattern=r"^[a-z][a-z0-9_]{0,23}$(?!\n)",
        description="up to 24 small letters, digits and underscores, a letter first",
    ),
]


class Named(Protocol):
    @property
    def name(self) -> str: ...


NamedT = TypeVar("NamedT", bound=Named)


def folded(name: str) -> str:
    """A name whatever its case and spacing: `Inner Fire` is `inner_fire`."""
    return "_".join(name.casefold().split())


def named(what: str, name: object, entries: Sequence[NamedT]) -> NamedT:
    """The entry that a loadout asks for. Raises `BadLoadout`."""
    if not isinstance(name, str):
        raise BadLoadout(f"a {what} is picked by name: stats come from the catalogue")
    wanted = folded(name)
    for entry in entries:
        if folded(entry.name) == wanted:
            return entry
    raise BadLoadout(unknown(what, name, (entry.name for entry in entries)))


def name_problems(what: str, name: str, taken: set[str]) -> Iterator[str]:
    """What would keep players from reading a name or telling it apart. It then joins `taken`."""
    # Emoji and some scripts are written with joiners.
    if not name.replace("\u200c", "").replace("\u200d", "").isprintable() or name != name.strip():
        yield f"{name!r} holds an unprintable character, or a space at one end"
    if folded(name) in taken:
        yield f"another {what} is already named {name!r}"
    taken.add(folded(name))
