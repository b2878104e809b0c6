"""Private rooms: seats that are taken by code, and kept a while for a player who drops."""

import secrets
from collections.abc import Container
from dataclasses import dataclass, field

from fracas.actors.messages import Entrant, RoomState

# No 0, 1, I, L or O, which are misread. Six of these make 887 million codes.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
CODE_LENGTH = 6


def new_code(*taken: Container[str]) -> str:
    while True:
        code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
        if not any(code in codes for codes in taken):
            return code


def as_typed(code: str) -> str:
    """A code as people copy it: in any case, with spaces or a dash."""
    return "".join(code.replace("-", " ").split()).upper()


@dataclass(eq=False, slots=True)
class Room:
    """The first member is the host."""

    code: str
    mode: str
    seats: int
    members: dict[str, Entrant] = field(default_factory=dict)

    def state(self) -> RoomState:
        players = tuple(member.player for member in self.members.values())
        return RoomState(self.code, self.mode, players, self.seats)
