"""From a study's sums to a report's figures and verdicts."""

import re
import shlex
from bisect import bisect_left
from collections import ChainMap, Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, TypeAlias

from msgspec.structs import asdict, replace

from fracas.engine.balance.report import (
    FAIR_SHARES,
    Bar,
    Change,
    Draws,
    Length,
    Matchup,
    Outlier,
    Report,
    Subject,
    Verdict,
    WinRate,
)
from fracas.engine.balance.summary import seed_of
from fracas.engine.balance.sums import WHOLE, Estimate, Record, evidence_needed
from fracas.engine.balance.tally import FIRST_MOVER, Group, Lengths, Study, Tally
from fracas.engine.mode import AnyMode

MAX_BARS = 30

Roster: TypeAlias = Mapping[str, Sequence[str]]


def analyse(
    study: Study, mode: AnyMode, series: str, contents: Sequence[Any], folders: Sequence[str | None]
) -> Report:
    """`folders` says where each version's content is, None being the default."""
    first, *others = (
        _report(tally, mode, series, mode.roster(content), folder)
        for tally, content, folder in zip(study.tallies, contents, folders, strict=True)
    )
    if not others:
        return first
    return replace(first, against=others[0], changes=list(_changes(study, series)))


def _report(tally: Tally, mode: AnyMode, series: str, roster: Roster, folder: str | None) -> Report:
    fights, teams = tally.tiers.total(), mode.max_players // mode.team_size
    groups = _groups(tally)
    needed = evidence_needed(len(groups))
    rates = {group: _win_rate(group, tally, teams, needed) for group in groups}

    outliers = []
    for group, rate in rates.items():
        examples = tally.examples[group]
        number = {"strong": examples.good, "weak": examples.bad}.get(rate.verdict)
        if number is not None:
            seed = seed_of(series, number)
            command = ["fracas", "simulate", mode.name, "--seed", seed]
            replay = shlex.join(command if folder is None else [*command, "--content", folder])
            outliers.append(Outlier(**asdict(rate), seed=seed, replay=replay))

    lengths = {"actions": _length(tally.actions, series)}
    if max(tally.rounds.counts) > 1:
        lengths["rounds"] = _length(tally.rounds, series)
    return Report(
        mode=mode.name,
        rules_version=mode.rules_version,
        content=folder,
        seed=series,
        fights=fights,
        sides=teams,
        outliers=outliers,
        first_mover=rates.pop(FIRST_MOVER, None),
        win_rates=list(rates.values()),
        draws=_draws(tally, series),
        cleared=_rate(fights - tally.losses, fights) if teams == 1 or tally.losses else None,
        lengths=lengths,
        matchups=_matchups(tally),
        never_fielded=_never_fielded(tally, roster),
    )


def _never_fielded(tally: Tally, roster: Roster) -> list[Subject]:
    seen = tally.records.keys() | tally.mirrors.keys()
    return [
        Subject(trait, name, None)
        for trait, names in roster.items()
        for name in names
        if Group(trait, name) not in seen and name not in tally.fielded
    ]


def _groups(*tallies: Tally) -> list[Group]:
    """Those worth a row: by trait, then by tier, and the strongest first."""
    records = ChainMap(*(dict(tally.records) for tally in tallies))
    tiered = any(len(tally.tiers) > 1 for tally in tallies)

    def order(group: Group) -> tuple[object, ...]:
        # Numbers sort as numbers, so that tier 50-99 comes before 100-199.
        tier = re.sub(r"\d+", lambda digits: digits[0].zfill(20), group.tier or "")
        record = records[group]
        return group.trait, tier, group.tier or "", -record.won / record.due, group.name

    return sorted((group for group in records if tiered or group.tier is None), key=order)


def _win_rate(group: Group, tally: Tally, sides: int, needed: float) -> WinRate:
    record = tally.records[group]
    share = record.share()
    return WinRate(
        *group,
        fights=record.fights,
        mirrors=tally.mirrors[group],
        win_rate=share.times(1 / sides),
        share=share.times(1),
        verdict=_verdict(record, share, needed),
    )


def _verdict(record: Record, share: Estimate, needed: float) -> Verdict:
    least, most = FAIR_SHARES
    if share.value > most and record.evidence_against(most) > needed:
        return "strong"
    if share.value < least and record.evidence_against(least) > needed:
        return "weak"
    return "fair" if least <= share.low and share.high <= most else "unsure"


def _matchups(tally: Tally) -> list[Matchup]:
    cells = []
    for (one, other), record in tally.matchups.items():
        uneven = record.evidence_against(0.5) > evidence_needed(len(tally.matchups))
        sides = [(one, other, record)]
        if one.trait == other.trait:
            sides.append((other, one, replace(record, won=record.due - record.won)))
        cells += [
            Matchup(a.trait, a.name, b.trait, b.name, each.fights, each.share().times(1), uneven)
            for a, b, each in sides
        ]
    return sorted(cells, key=lambda c: (c.trait, c.opponent_trait, c.name, c.opponent))


def _draws(tally: Tally, series: str) -> Draws:
    seed = None if tally.first_draw is None else seed_of(series, tally.first_draw)
    return Draws(tally.draws, _rate(tally.draws, tally.tiers.total()), seed)


def _rate(count: int, fights: int) -> Estimate:
    return Record(fights, count * WHOLE, fights * WHOLE, fights * WHOLE**2).share().times(1)


def _length(lengths: Lengths, series: str) -> Length:
    counts = lengths.counts
    values = sorted(counts)
    so_far = list(accumulate(counts[value] for value in values))
    p10, median, p90 = (values[bisect_left(so_far, so_far[-1] * p / 100)] for p in (10, 50, 90))
    least, most = values[0], values[-1]
    width = (most - least) // MAX_BARS + 1
    bars: Counter[int] = Counter()
    for value, count in counts.items():
        bars[value - (value - least) % width] += count
    return Length(
        mean=round(sum(value * count for value, count in counts.items()) / so_far[-1], 2),
        min=least,
        p10=p10,
        median=median,
        p90=p90,
        max=most,
        longest_seed=seed_of(series, lengths.longest_fight),
        histogram=[Bar(low, low + width - 1, bars[low]) for low in range(least, most + 1, width)],
    )


def _changes(study: Study, series: str) -> Iterator[Change]:
    groups = _groups(*study.tallies)
    for group in groups:
        first, second = (tally.records.get(group) for tally in study.tallies)
        shares = [each.share().times(1).value if each else None for each in (first, second)]
        change = Change(*group, share=shares[0], against_share=shares[1])
        if first and second:
            difference, evidence = study.pairings[group].difference(first, second)
            change = replace(change, difference=difference.times(1))
            examples, gained = study.examples[group], difference.value > 0
            number = examples.good if gained else examples.bad
            if evidence > evidence_needed(len(groups)) and number is not None:
                seed = seed_of(series, number)
                change = replace(change, verdict="stronger" if gained else "weaker", seed=seed)
        yield change
