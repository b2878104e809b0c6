"""From samples to ratios and tables.

A ratio is the median of each round's own ratio, so that drift between rounds cancels out.
"""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import TypeAlias

from bench.scenarios import BUSY_TURNS_A_SECOND, CONTENDERS, Sample

Rounds: TypeAlias = dict[str, list[Sample]]
"""One scenario's samples, by contender."""

UNITS = {
    "turns": "turns per CPU-second",
    "fanout": "deliveries per CPU-second",
    "fanout_busy": "deliveries per CPU-second",
    "memory": "bytes per connection",
}
AIMS = {
    ("turns", "idiomatic"): ("≥", 1.0),
    ("fanout", "idiomatic"): ("≥", 1.25),
    ("fanout_busy", "idiomatic"): ("≥", 5.0),
    ("fanout_busy", "batched"): ("≥", 1.0),
    ("memory", "idiomatic"): ("≤", 0.6),
}
DELAY_BOUND_MS = 100
DETAIL_HEADER = ("scenario", "median of", "Fracas", "Colyseus", "batched")


def by_round(rounds: Rounds, variant: str) -> list[float]:
    pairs = zip(rounds["fracas"], rounds[variant], strict=True)
    return [ours["value"] / theirs["value"] for ours, theirs in pairs]


def against(variant: str, samples: dict[str, Rounds]) -> dict[str, float]:
    return {
        scenario: round(median(by_round(rounds, variant)), 3)
        for scenario, rounds in samples.items()
        if {"fracas", variant} <= rounds.keys()
    }


def shortfalls(samples: dict[str, Rounds]) -> Iterator[str]:
    for (scenario, variant), (sign, aim) in AIMS.items():
        ratio = against(variant, samples).get(scenario)
        if ratio is not None and (ratio < aim if sign == "≥" else ratio > aim):
            yield f"{scenario}: {ratio:.2f} against {variant} Colyseus; the aim is {sign} {aim}"
    if busy := samples.get("fanout_busy", {}).get("fracas"):
        if (delay := max(sample["worst_delay_ms"] for sample in busy)) > DELAY_BOUND_MS:
            yield f"fanout_busy: an event took {delay:.0f} ms; the bound is {DELAY_BOUND_MS}"
        if (pace := min(each["turns_per_second"] for each in busy)) < 0.95 * BUSY_TURNS_A_SECOND:
            yield f"fanout_busy: a round had {pace:.0f} turns a second, not {BUSY_TURNS_A_SECOND}"


def header(build: str) -> list[str]:
    ours = f"Fracas on {build}"
    return ["scenario", "unit", ours, "Colyseus", "batched", "ratio", "ratio to batched"]


def rows(samples: dict[str, Rounds]) -> Iterator[list[str]]:
    for scenario, rounds in samples.items():
        row = [scenario, UNITS[scenario]]
        for contender in CONTENDERS:
            row.append(_spread([sample["value"] for sample in rounds.get(contender, ())], ",.0f"))
        for variant in CONTENDERS[1:]:
            both = {"fracas", variant} <= rounds.keys()
            row.append(_spread(by_round(rounds, variant) if both else [], ".2f"))
        yield row


def detail_rows(samples: dict[str, Rounds]) -> Iterator[list[str]]:
    for scenario, rounds in samples.items():
        for figure in list(next(iter(rounds.values()))[0])[1:]:
            cells = [
                f"{median(sample[figure] for sample in rounds[contender]):,.2f}"
                if contender in rounds
                else "-"
                for contender in CONTENDERS
            ]
            yield [scenario, figure.replace("_", " "), *cells]


def _spread(values: Sequence[float], style: str) -> str:
    if not values:
        return "-"
    return f"{median(values):{style}} ({min(values):{style}}–{max(values):{style}})"
