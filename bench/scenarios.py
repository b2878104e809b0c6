"""The four workloads of the comparison. Each takes one sample, from a fresh server."""

import asyncio
import csv
import signal
import subprocess
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter as now
from time import process_time
from typing import TypeAlias

from msgspec import structs

from bench import peer
from bench.adapters import Adapter, ColyseusAdapter, FracasAdapter
from bench.load import Client, Load, Player, WatchedFight
from bench.process import PYTHON, Server, fracas, scratch
from fracas.engine import FracasError
from fracas.engine.arena.catalog import ArenaContent
from fracas.engine.arena.mode import ArenaMode
from fracas.engine.content import load_content

CONTENDERS = ("fracas", "idiomatic", "batched")
PY_SPY = Path(sys.executable).with_name("py-spy")
BUSY_TURNS_A_SECOND = 200
# Players that have fallen further behind their pace than this do not make it up.
CATCH_UP_SECONDS = 0.1

Sample: TypeAlias = dict[str, float]
"""`value` is the figure that is compared. The rest shows how it came about."""


@dataclass(frozen=True)
class Settings:
    seconds: float = 3
    warm_up: float = 3
    batch_ms: int = 50
    fights: int = 200
    spectators: int = 1000
    connections: int = 5000
    profile: Path | None = None
    python: Path = PYTHON


@dataclass
class Run:
    settings: Settings
    contender: str
    server: Server
    load: Load
    heroes: list[str]

    async def measure(self, play: Callable[[float], Awaitable[None]], work: str) -> Sample:
        """Warm up, then divide the `work` that the clients counted by the server's CPU time."""
        load = self.load
        await play(self.settings.warm_up)
        load.turns = load.deliveries = load.spectator_messages = 0
        load.ack_waits.clear()
        with self._profiling():
            began, cpu, own_cpu = now(), self.server.cpu_seconds(), process_time()
            await play(self.settings.seconds)
            seconds, cpu = now() - began, self.server.cpu_seconds() - cpu
        if not load.turns or not cpu:
            raise FracasError("too little happened to measure: give more --seconds")
        return {
            "value": getattr(load, work) / cpu,
            "turns_per_second": load.turns / seconds,
            "ack_p99_ms": load.ack_waits.percentile_ms(99) or 0,
            "server_cpu_share": cpu / seconds,
            "load_cpu_share": (process_time() - own_cpu) / seconds,
        }

    @contextmanager
    def _profiling(self) -> Iterator[None]:
        if not self.settings.profile or self.contender != "fracas":
            yield
            return
        file, pid = self.settings.profile, self.server.process.pid
        style = "flamegraph" if file.suffix == ".svg" else "raw"
        command = [str(PY_SPY), "record", "--nonblocking", "--threads"]
        options = ["--rate=250", f"--format={style}", f"--output={file}", f"--pid={pid}"]
        with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL) as spy:
            try:
                yield
            finally:
                spy.send_signal(signal.SIGINT)


async def turns(run: Run) -> Sample:
    load, fights = run.load, run.settings.fights
    sides = [[Player(load, number, run.heroes) for number in range(fights)] for _ in range(2)]
    players = [*sides[0], *sides[1]]
    for side in sides:
        await load.connect_all(side)
    for player in players:
        player.queue()
    sample = await run.measure(asyncio.sleep, "turns")
    return sample | {"live_fights": sum(player.fight is not None for player in players) / 2}


async def fanout(run: Run) -> Sample:
    """Each turn waits until everyone has seen the last, so no server can merge two."""
    watched = WatchedFight(run.load)

    async def play(seconds: float) -> None:
        end = now() + seconds
        while now() < end:
            await watched.play_turn()
            await watched.let_audience_catch_up()

    return await _watch(run, watched, play)


async def fanout_busy(run: Run) -> Sample:
    watched = WatchedFight(run.load)

    async def play(seconds: float) -> None:
        watched.worst_delay = 0
        due, end = now(), now() + seconds
        while now() < end:
            await watched.play_turn()
            due = max(due + 1 / BUSY_TURNS_A_SECOND, now() - CATCH_UP_SECONDS)
            if due > now():
                await asyncio.sleep(due - now())
        await watched.let_audience_catch_up()

    return await _watch(run, watched, play) | {"worst_delay_ms": watched.worst_delay * 1000}


async def _watch(
    run: Run, watched: WatchedFight, play: Callable[[float], Awaitable[None]]
) -> Sample:
    await watched.open(run.heroes, run.settings.spectators)
    sample = await run.measure(play, "deliveries")
    messages_each = run.load.spectator_messages / len(watched.audience)
    return sample | {"writes_per_turn": messages_each / run.load.turns}


async def memory(run: Run) -> Sample:
    """Measured after a twentieth of the guests, to leave out what a server loads on first use."""
    load, everyone = run.load, run.settings.connections

    async def resident_with(guests: int) -> int:
        await load.connect_all(Client(load) for _ in range(guests - len(load.clients)))
        if run.contender != "fracas":
            run.server.process.send_signal(signal.SIGHUP)
        await asyncio.sleep(1)
        return run.server.resident_bytes()

    await Client(load).connect()
    few = everyone // 20
    before, after = await resident_with(few), await resident_with(everyone)
    return {"value": (after - before) / (everyone - few), "resident_mb": after / 1e6}


SCENARIOS = {each.__name__: each for each in (turns, fanout, fanout_busy, memory)}


def take_sample(scenario: str, contender: str, settings: Settings) -> Sample:
    with scratch() as folder:
        content, flags = load_content(ArenaMode()), []
        batch_ms = 0 if scenario == "fanout" else settings.batch_ms
        if scenario.startswith("fanout"):
            content = write_long_fight(folder)
            flags = [f"--content={folder}", f"--spectator-batch-ms={batch_ms}"]
        ours = contender == "fracas"
        with (
            fracas(folder, *flags, python=settings.python)
            if ours
            else peer.colyseus(folder, content, batch_ms)
        ) as server:
            adapter: Adapter
            adapter = (
                FracasAdapter(server.port) if ours else ColyseusAdapter(server.port, contender)
            )
            heroes = [hero.name for hero in content.heroes]
            return Load(adapter).run(
                lambda load: SCENARIOS[scenario](Run(settings, contender, server, load, heroes))
            )


def write_long_fight(folder: Path, max_turns: int = 10_000) -> ArenaContent:
    """The usual heroes, with life enough for the most turns that a fight may have."""
    rows = [
        structs.asdict(hero) | {"lp": hero.lp * 10_000, "buffs": " ".join(hero.buffs)}
        for hero in load_content(ArenaMode()).heroes
    ]
    with (folder / "heroes.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, rows[0])
        table.writeheader()
        table.writerows(rows)
    (folder / "arena.toml").write_text(f"max_turns = {max_turns}\n")
    return load_content(ArenaMode(), folder)
