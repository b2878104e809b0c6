"""Running totals of fights. Their size grows with the content, and not with the fights."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple, Self

from fracas.engine.balance.summary import FightSummary, Traits
from fracas.engine.balance.sums import WHOLE, Examples, Pairing, Record, Result, earliest


class Group(NamedTuple):
    """The sides that have a trait, such as the hero Ondine, in one tier or in all."""

    trait: str
    name: str
    tier: str | None = None


FIRST_MOVER = Group("turn order", "first mover")


class Lengths:
    def __init__(self) -> None:
        self.counts: Counter[int] = Counter()
        self._longest = (0, 0)

    def add(self, number: int, length: int) -> None:
        self.counts[length] += 1
        self._longest = max(self._longest, (length, number))

    def merge(self, other: Self) -> None:
        self.counts += other.counts
        self._longest = max(self._longest, other._longest)

    @property
    def longest_fight(self) -> int:
        return self._longest[1]


class Tally:
    """The fights of one version of the content."""

    def __init__(self) -> None:
        self.tiers: Counter[str] = Counter()
        self.records: defaultdict[Group, Record] = defaultdict(Record)
        self.examples: defaultdict[Group, Examples] = defaultdict(Examples)
        self.mirrors: Counter[Group] = Counter()
        self.fielded: set[str] = set()
        self.matchups: defaultdict[tuple[Group, Group], Record] = defaultdict(Record)
        self.actions = Lengths()
        self.rounds = Lengths()
        self.losses = 0
        self.draws = 0
        self.first_draw: int | None = None

    def add(self, number: int, summary: FightSummary) -> dict[Group, Result]:
        """Count a fight, and return each group's result in it."""
        self.tiers[summary.tier] += 1
        self.fielded |= summary.fielded
        self.actions.add(number, summary.actions)
        self.rounds.add(number, summary.rounds)
        best = min(summary.places)
        self.losses += best > 1
        winners = {side for side, place in enumerate(summary.places) if place == best}
        if len(winners) > 1 and best == 1:
            self.draws += 1
            self.first_draw = earliest(self.first_draw, number)

        results = {}
        for group, sides in _members(summary).items():
            if len(sides) == len(summary.places):
                # It wins whatever happens, which would only drag its share towards 1.
                self.mirrors[group] += 1
                continue
            won = WHOLE * len(sides & winners) // len(winners)
            due = WHOLE * len(sides) // len(summary.places)
            self.records[group].add(won, due)
            self.examples[group].note(number, won - due)
            results[group] = Result(won, due)

        for pair, halves in _meetings(summary).items():
            self.matchups[pair].add(WHOLE * sum(halves) // (2 * len(halves)), WHOLE)
        return results

    def merge(self, other: Self) -> None:
        self.tiers += other.tiers
        self.mirrors += other.mirrors
        self.fielded |= other.fielded
        _merge_each(self.records, other.records)
        _merge_each(self.examples, other.examples)
        _merge_each(self.matchups, other.matchups)
        self.actions.merge(other.actions)
        self.rounds.merge(other.rounds)
        self.losses += other.losses
        self.draws += other.draws
        self.first_draw = earliest(self.first_draw, other.first_draw)


class Study:
    """The tallies of one version of the content, or of two on the same seeds."""

    def __init__(self, versions: int) -> None:
        self.tallies = [Tally() for _ in range(versions)]
        self.pairings: defaultdict[Group, Pairing] = defaultdict(Pairing.empty)
        self.examples: defaultdict[Group, Examples] = defaultdict(Examples)

    def add(self, number: int, summaries: Sequence[FightSummary]) -> None:
        results = [
            tally.add(number, summary)
            for tally, summary in zip(self.tallies, summaries, strict=True)
        ]
        if len(results) == 2:
            for group in results[0].keys() | results[1].keys():
                first, second = (each.get(group, Result()) for each in results)
                self.pairings[group].add(first, second)
                gain = (second.won - second.due) - (first.won - first.due)
                self.examples[group].note(number, gain)

    def merge(self, other: Self) -> None:
        for ours, theirs in zip(self.tallies, other.tallies, strict=True):
            ours.merge(theirs)
        _merge_each(self.pairings, other.pairings)
        _merge_each(self.examples, other.examples)


def _merge_each(ours: defaultdict[Any, Any], theirs: defaultdict[Any, Any]) -> None:
    for key, sums in theirs.items():
        ours[key].merge(sums)


def _members(summary: FightSummary) -> dict[Group, set[int]]:
    members = defaultdict(set)
    for side, traits in enumerate(summary.traits):
        for trait, names in traits.items():
            for name in names:
                members[Group(trait, name)].add(side)
    members |= {
        Group(trait, name, summary.tier): sides for (trait, name, _), sides in members.items()
    }
    if summary.first_mover is not None:
        members[FIRST_MOVER] = {summary.first_mover}
    return members


def _meetings(summary: FightSummary) -> dict[tuple[Group, Group], list[int]]:
    """For each pair of groups, the first's results: 2 for ahead, 1 for level, 0 for behind."""
    meetings = defaultdict(list)
    sides = zip(summary.traits, summary.places, strict=True)
    for (ours, our_place), (theirs, their_place) in combinations(sides, 2):
        halves = 1 + (our_place < their_place) - (our_place > their_place)
        for one, other in _opposed(ours, theirs):
            if one < other:
                meetings[one, other].append(halves)
            else:
                meetings[other, one].append(2 - halves)
    return meetings


def _opposed(ours: Traits, theirs: Traits) -> Iterator[tuple[Group, Group]]:
    """Like meets like, unless two sides have no kind of trait in common. Shared names cancel."""
    kinds = [(trait, trait) for trait in ours if trait in theirs] or list(product(ours, theirs))
    for our_trait, their_trait in kinds:
        shared = ours[our_trait] & theirs[their_trait] if our_trait == their_trait else frozenset()
        yield from product(
            [Group(our_trait, name) for name in ours[our_trait] - shared],
            [Group(their_trait, name) for name in theirs[their_trait] - shared],
        )
