"""A tournament's plan and its rounds. Both are stored, so both only grow.

Players are known here by their seed: their number from 1, with the best rated first.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from fracas.engine.commands import DEFAULT_TERMS, Terms

Format: TypeAlias = Literal["knockout", "swiss"]
State: TypeAlias = Literal["open", "running", "ended"]

MAX_PLAYERS = 512
MAX_ROUNDS = 15
MAX_REPLAYS = 5


class Plan(Struct, frozen=True):
    """What the backend has asked for. Only a Swiss tournament can choose its `rounds`."""

    name: str
    mode: str
    format: Format
    rounds: int | None = None
    max_players: int = MAX_PLAYERS
    replays: int = 2
    break_seconds: float = 3
    rated: bool = False
    terms: Terms = DEFAULT_TERMS

    def rounds_for(self, players: int) -> int:
        """By default enough to leave one player unbeaten, and never more than a round robin."""
        if players < 2:
            return 0
        return min(self.rounds or (players - 1).bit_length(), players - 1 + players % 2)


class Match(Struct, frozen=True):
    """Two `seeds`, or fewer for a bye. `verdict` is nil while the last of `fights` is to be played.

    `winner` and `absent` hold seeds. The verdict `seed` means that no replay was left.
    """

    seeds: list[int]
    fights: list[str]
    verdict: Literal["won", "draw", "bye", "no_show", "seed"] | None
    winner: int | None
    absent: list[int]

    @property
    def seated(self) -> list[int]:
        """The seeds by side in the latest fight. Each replay swaps them."""
        return self.seeds if len(self.fights) % 2 else self.seeds[::-1]


class Bracket(Struct, frozen=True):
    players: int = 0
    rounds: list[list[Match]] = []

    @property
    def pending(self) -> dict[str, Match]:
        """The undecided matches, by the fight that each waits for. Without any, it is over."""
        latest = self.rounds[-1] if self.rounds else []
        return {match.fights[-1]: match for match in latest if match.verdict is None}
