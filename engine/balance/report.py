"""The report, as `fracas balance --json` prints it. Fields may be added, but never changed."""

from typing import Literal, TypeAlias

from msgspec import Struct

from fracas.engine.balance.sums import Estimate

FAIR_SHARES = (0.8, 1.2)

Verdict: TypeAlias = Literal["strong", "weak", "fair", "unsure"]


class Subject(Struct, frozen=True):
    """What a row is about. With no `tier`, it covers them all."""

    trait: str
    name: str
    tier: str | None


class WinRate(Subject, frozen=True):
    fights: int
    mirrors: int
    win_rate: Estimate
    share: Estimate
    verdict: Verdict


class Outlier(WinRate, frozen=True):
    seed: str
    replay: str


class Matchup(Struct, frozen=True):
    """How often a side with `name` finishes ahead of one with `opponent`."""

    trait: str
    name: str
    opponent_trait: str
    opponent: str
    fights: int
    ahead: Estimate
    uneven: bool


class Bar(Struct, frozen=True):
    low: int
    high: int
    fights: int


class Length(Struct, frozen=True):
    mean: float
    min: int
    p10: int
    median: int
    p90: int
    max: int
    longest_seed: str
    histogram: list[Bar]


class Draws(Struct, frozen=True):
    fights: int
    rate: Estimate
    seed: str | None


class Change(Subject, frozen=True):
    """`difference` is `against_share` less `share`, if the subject fought in both versions."""

    share: float | None
    against_share: float | None
    difference: Estimate | None = None
    verdict: Literal["stronger", "weaker"] | None = None
    seed: str | None = None


class Report(Struct, frozen=True, kw_only=True):
    format: int = 1
    mode: str
    rules_version: int
    content: str | None
    seed: str
    fights: int
    sides: int
    outliers: list[Outlier]
    win_rates: list[WinRate]
    first_mover: WinRate | None
    draws: Draws
    cleared: Estimate | None = None
    lengths: dict[str, Length]
    matchups: list[Matchup]
    never_fielded: list[Subject] = []
    against: "Report | None" = None
    changes: list[Change] = []
