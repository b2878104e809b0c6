"""The bus's subjects, and what goes on each. What old nodes cannot read is a new `VERSION`.

| subject              | who listens                   | carries                        |
|----------------------|-------------------------------|--------------------------------|
| `fight.<fight>`      | the node that runs it         | players' requests, `Remind`    |
| `news.<fight>`       | each node with a viewer of it | all the news of one turn       |
| `player.<player>`    | the node that it is on        | notices                        |
| `node.<node>`, `all` | that node, every node         | `ForNode`                      |
| `reply.<node>.<n>`   | that node                     | the verdict on its request `n` |
| `count.<node>.<n>`   | that node                     | answers to its `Census` `n`    |
"""

from typing import TypeAlias

from msgspec import field
from msgspec.msgpack import Decoder

from fracas.actors.messages import (
    LobbyRequest,
    Message,
    News,
    Notice,
    PlayerRequest,
    Remind,
    Verdict,
)
from fracas.store.records import NewFight

VERSION = 1


class Open(Message, frozen=True):
    new_fight: NewFight = field(name="billing")


class ForMatchmaker(Message, frozen=True):
    request: LobbyRequest


class Wake(Message, frozen=True, tag="Stir"):
    """There is something new for you in the database."""


class CountSpectators(Message, frozen=True, tag="Census"):
    """How many spectators have these fights on your node?"""

    fights: tuple[str, ...]


ForFight: TypeAlias = PlayerRequest | Remind
ForNode: TypeAlias = Open | ForMatchmaker | Wake | CountSpectators

unpack_for_fight = Decoder[ForFight](ForFight).decode
unpack_for_node = Decoder[ForNode](ForNode).decode
unpack_news = Decoder(list[News]).decode
unpack_notice = Decoder[Notice](Notice).decode
unpack_verdict = Decoder[Verdict](Verdict).decode
unpack_counts = Decoder(dict[str, int]).decode


class Subjects:
    def __init__(self, cluster: str) -> None:
        self._prefix = f"fracas.{VERSION}.{cluster}"
        self.all = f"{self._prefix}.all"

    def of(self, kind: str, name: str) -> str:
        """Clients choose fights' and players' ids, so those may hold what NATS would interpret."""
        token = name if name.isascii() and name.isalnum() else f"-{name.encode().hex()}"
        return f"{self._prefix}.{kind}.{token}"
