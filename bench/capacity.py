"""How much one server holds, and what fights cost in memory and time."""

import sys
from collections.abc import Iterator, Sequence
from statistics import linear_regression, mean
from time import monotonic, process_time
from typing import Any

from bench.load import Load, Player, fracas_load
from bench.process import fracas, scratch
from bench.trials import Figure, Sizes, swarm
from fracas.clients.swarm.messages import Message
from fracas.clients.swarm.report import Report
from fracas.engine import FracasError
from fracas.engine.arena.mode import ArenaMode
from fracas.engine.content import load_content
from fracas.engine.offline import bot_fight, play_out
from fracas.engine.registry import installed_modes

TURNS_BEFORE_MEASURING = 10
SOAK_WAVES = 40


def crowd(sizes: Sizes) -> Iterator[Figure]:
    few, many = sizes.of(1000), sizes.of(10_000)
    small, large = _measure_load(few, sizes), _measure_load(many, sizes)
    at = f"{many:,} connections"
    yield Figure(f"{at}: not signed in", many - large["connections"], at_most=0)
    yield Figure(f"{at}: turns", large["turns_per_second"], "a second")
    yield Figure(f"{at}: act to ack, median", large["p50_ms"], "ms")
    yield Figure(f"{at}: act to ack, p99", large["p99_ms"], "ms", 50)
    yield Figure(f"{at}: errors", large["errors"], at_most=0)
    yield Figure(f"{at}: gaps", large["gaps"], at_most=0)
    yield Figure(f"{at}: the server's CPU", 100 * large["cpu_share"], "%")
    yield Figure(f"{at}: the swarm's CPU", 100 * large["swarm_cpu_share"], "%")
    for cost, unit in ("CPU per turn", "µs"), ("memory per connection", "KB"):
        yield Figure(f"{cost} at {few:,}", small[cost], unit)
        yield Figure(f"{cost} at {many:,}", large[cost], unit)
        yield Figure(f"{cost}: growth", 100 * (large[cost] / small[cost] - 1), "%", 25)


def _measure_load(connections: int, sizes: Sizes) -> dict[str, Any]:
    with scratch() as folder, fracas(folder) as server:
        swarm(server, 10, seconds=1, think_seconds=0)
        empty = server.resident_bytes()
        readings = []

        def read(report: Report) -> None:
            turns = report.figures()["turns"]
            readings.append((monotonic(), turns, server.cpu_seconds(), server.resident_bytes()))

        figures = swarm(server, connections, sizes.seconds, sizes.think_seconds, read).figures()
    for note in (*figures["warnings"], *figures["errors_by_cause"]):
        print(f"at {connections:,}: {note}", file=sys.stderr)
    elapsed, turns, cpu, _ = (b - a for a, b in zip(readings[0], readings[-1], strict=True))
    if not turns or not cpu:
        raise FracasError("too little happened to measure: give more --seconds")
    return figures | {
        "cpu_share": cpu / elapsed,
        "CPU per turn": 1e6 * cpu / turns,
        "memory per connection": (readings[-1][-1] - empty) / connections / 1000,
    }


def fight_memory(sizes: Sizes) -> Iterator[Figure]:
    """What signed-in players add to the server by being some turns into a fight."""
    fights = sizes.of(2000)
    heroes = [hero.name for hero in load_content(ArenaMode()).heroes]
    waiting = []

    def play_a_little(player: Player, prompt: Message) -> None:
        if prompt.prompt <= TURNS_BEFORE_MEASURING:
            player.act(prompt)
        else:
            waiting.append(player)

    async def measure(load: Load) -> float:
        players = [Player(load, 0, heroes) for _ in range(2 * fights)]
        await load.connect_all(players)
        before = server.resident_bytes()
        for player in players:
            player.on_prompt = play_a_little
            player.queue()
        await load.until(lambda: len(waiting) == fights)
        return (server.resident_bytes() - before) / fights

    with scratch() as folder, fracas(folder, "--turn-seconds=600") as server:
        yield Figure("a live arena fight", fracas_load(server.port, measure) / 1000, "KB", 50)


def soak(sizes: Sizes) -> Iterator[Figure]:
    """Waves of new guests, some of whom drop and resume. Each wave forfeits as it leaves."""
    seconds = 60 * sizes.soak_minutes
    readings: list[tuple[float, int]] = []
    reports = []

    def read(report: Report) -> None:
        readings.append((monotonic(), server.resident_bytes()))

    with scratch() as folder, fracas(folder) as server:
        end, wave = monotonic() + seconds, max(2, seconds / SOAK_WAVES)
        while monotonic() < end:
            reports.append(swarm(server, sizes.of(1000), wave, 0.2, read, 0.2).figures())
    name = f"soak of {sizes.soak_minutes:g} minutes"
    yield Figure(f"{name}: turns", sum(each["turns"] for each in reports))
    for fault in ("errors", "gaps"):
        yield Figure(f"{name}: {fault}", sum(each[fault] for each in reports), at_most=0)
    for when, share in ("a quarter", 0.25), ("half", 0.5), ("three quarters", 0.75), ("all", 1):
        resident = readings[round(share * (len(readings) - 1))][1]
        yield Figure(f"{name}: memory after {when}", resident / 1e6, "MB")
    yield Figure(f"{name}: growth in its second half", late_growth_percent(readings), "%", 2)


def late_growth_percent(readings: Sequence[tuple[float, int]]) -> float:
    """Growth along a line fitted to the second half of the readings, when caches have filled."""
    times, sizes = zip(*readings[len(readings) // 2 :], strict=True)
    growth = linear_regression(times, sizes).slope * (times[-1] - times[0])
    return float(100 * growth / mean(sizes))


def offline(sizes: Sizes) -> Iterator[Figure]:
    """Full fights between autopilots, whose thinking is counted."""
    for name, mode in installed_modes().items():
        content, fights, began = load_content(mode), 0, process_time()
        while (spent := process_time() - began) < sizes.seconds / 10 or not fights:
            list(play_out(bot_fight(mode, content, str(fights))))
            fights += 1
        yield Figure(f"{name}: offline fights", fights / spent, "a CPU-second")
