"""The bus's subjects, and the messages on each.

Nodes of two releases meet during an upgrade, so tags and field names never change. A release may
add messages and optional fields: an older node unpacks a message that it does not know as None.

| subject              | who listens                   | carries                        |
|----------------------|-------------------------------|--------------------------------|
| `fight.<fight>`      | its node, while it is awake   | `ForFight`                     |
| `news.<fight>`       | each node with a viewer of it | all the news of one turn       |
| `player.<player>`    | the node that it is on        | notices                        |
| `node.<node>`, `all` | that node, every node         | `ForNode`                      |
| `reply.<node>.<n>`   | that node                     | the verdict on its request `n` |
| `count.<node>.<n>`   | that node                     | spectator counts for query `n` |
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias, TypeVar

from msgspec import DecodeError, Raw, field
from msgspec.msgpack import Decoder

from fracas.actors import log
from fracas.actors.messages import (
    FightRequest,
    LobbyRequest,
    Message,
    News,
    Notice,
    Remind,
    Verdict,
    Watching,
)
from fracas.store.records import NewFight

T = TypeVar("T")

VERSION = 1


class Open(Message, frozen=True):
    new_fight: NewFight = field(name="billing")


class ForMatchmaker(Message, frozen=True):
    request: LobbyRequest


class Wake(Message, frozen=True, tag="Stir"):
    """Tells a node to read the database: the cluster's state on `all`, or else its notices."""


class WakeFight(Message, frozen=True):
    """Nobody answers on this fight's subject: its owner listens there only while it is awake."""

    fight: str


class CountSpectators(Message, frozen=True, tag="Census"):
    """Asks every node how many spectators it has for each of these fights."""

    fights: tuple[str, ...]


ForFight: TypeAlias = FightRequest | Remind | Watching
ForNode: TypeAlias = Open | ForMatchmaker | Wake | WakeFight | CountSpectators


@lru_cache(maxsize=100)
def _warn_once(cause: str) -> None:
    log.warning("unknown bus message", cause=cause)


def _unpacker(decoder: Decoder[T]) -> Callable[[bytes | Raw], T | None]:
    def unpack(data: bytes | Raw) -> T | None:
        try:
            return decoder.decode(data)
        except DecodeError as error:
            _warn_once(str(error))
            return None

    return unpack


unpack_for_fight = _unpacker(Decoder[ForFight](ForFight))
unpack_for_node = _unpacker(Decoder[ForNode](ForNode))
unpack_notice = _unpacker(Decoder[Notice](Notice))
unpack_verdict = _unpacker(Decoder[Verdict](Verdict))
unpack_counts = _unpacker(Decoder(dict[str, int]))
_unpack_list = _unpacker(Decoder(list[Raw]))
_unpack_item = _unpacker(Decoder[News](News))


def unpack_news(data: bytes) -> list[News]:
    """Unpack each item by itself, so that an unknown one does not take the others with it."""
    return [news for item in _unpack_list(data) or () if (news := _unpack_item(item))]


class Subjects:
    def __init__(self, cluster: str) -> None:
        self._prefix = f"fracas.{VERSION}.{cluster}"
        self.all = f"{self._prefix}.all"

    def of(self, kind: str, name: str) -> str:
        """Clients choose ids, so any name that could hold a dot or a wildcard is hex-encoded."""
        token = name if name.isascii() and name.isalnum() else f"-{name.encode().hex()}"
        return f"{self._prefix}.{kind}.{token}"
