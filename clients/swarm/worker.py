"""One process of the swarm.

It reports `ready`, and starts when told to `go`. It reports `settled` once its run is over and its
actions are answered, but forfeits only when told to `leave`: another process may still be playing
the same fights. Told to `leave` early, it ends its run there.
"""

import asyncio
import gc
import random
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Literal, TypeAlias

from fracas.clients.swarm.clients import Bot, SharedState, Spectator, SwarmClient
from fracas.clients.swarm.plan import Plan
from fracas.clients.swarm.tally import Tally

TICK_SECONDS = 0.02
TICKS_A_SECOND = round(1 / TICK_SECONDS)
REPORT_SECONDS = 0.25
SETTLE_SECONDS = 10
CLOSE_SECONDS = 0.3

Stage: TypeAlias = Literal["ready", "ramping", "measuring", "settled", "gone"]


@dataclass
class Progress:
    """`tally` holds what has happened since the last report."""

    stage: Stage
    online: int
    measured_seconds: float
    tally: Tally


def work(plan: Plan, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Full collections over thousands of connections would show up as the server's latency.
    gc.set_threshold(100_000, 50, 1000)
    new_loop: Callable[[], asyncio.AbstractEventLoop] = asyncio.new_event_loop
    with suppress(ImportError):
        from uvloop import new_event_loop as new_loop

    async def run() -> None:
        await _Worker(plan, pipe).run()

    with suppress(EOFError, BrokenPipeError), asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(run())


class _Worker:
    def __init__(self, plan: Plan, pipe: Connection) -> None:
        self._plan = plan
        self._pipe = pipe
        self._shared = shared = SharedState(plan)
        self._clients: list[SwarmClient] = []
        for kind, count in (Bot, plan.bots), (Spectator, plan.spectators):
            flaky = round(count * plan.drop_share)
            self._clients += [kind(shared, number < flaky) for number in range(count)]
        random.shuffle(self._clients)
        self._dialled = 0
        self._ticks = 0
        self._measured = 0.0
        self._cpu_reported = time.process_time()

    async def run(self) -> None:
        self._report("ready")
        if self._pipe.recv() == "go":
            await self._run_stage("ramping", self._plan.ramp_seconds)
            await self._run_stage("measuring", self._plan.seconds)
        self._shared.playing = False
        await self._wait_while(lambda client: client.unacknowledged > 0)
        self._report("settled")
        while not self._pipe.poll():
            await self._tick()
        for client in self._clients:
            client.forfeit()
        self._report("gone")
        # A server drops the requests of a connection that closes before they are served.
        await self._wait_while(lambda client: client.forfeiting)
        for client in self._clients:
            client.leave()
        await asyncio.sleep(CLOSE_SECONDS)

    async def _wait_while(self, busy: Callable[[SwarmClient], bool]) -> None:
        deadline = time.monotonic() + SETTLE_SECONDS
        while any(map(busy, self._clients)) and time.monotonic() < deadline:
            await self._tick()

    async def _run_stage(self, stage: Stage, seconds: float) -> None:
        start = reported = time.monotonic()
        elapsed = 0.0
        while elapsed < seconds and not self._pipe.poll():
            self._dial(elapsed / seconds if stage == "ramping" else 1)
            await self._tick()
            elapsed = time.monotonic() - start
            if stage == "measuring":
                self._measured = elapsed
            if start + elapsed - reported > REPORT_SECONDS:
                reported = start + elapsed
                self._report(stage)
        self._report(stage)

    def _dial(self, share: float) -> None:
        while self._dialled < share * len(self._clients):
            self._clients[self._dialled].dial()
            self._dialled += 1

    async def _tick(self) -> None:
        due = time.monotonic() + TICK_SECONDS
        await asyncio.sleep(TICK_SECONDS)
        self._shared.tally.loop_lag.record(time.monotonic() - due)
        self._ticks += 1
        for client in self._clients[self._ticks % TICKS_A_SECOND :: TICKS_A_SECOND]:
            client.tick()

    def _report(self, stage: Stage) -> None:
        counted, self._shared.tally = self._shared.tally, Tally()
        cpu, self._cpu_reported = self._cpu_reported, time.process_time()
        counted.cpu_seconds = self._cpu_reported - cpu
        tally = counted if stage == "measuring" else counted.faults_only()
        if stage in ("settled", "gone"):
            # Waits that outlast the run are the longest of all, so they must count.
            tally.latency = counted.latency
        online = sum(client.online for client in self._clients)
        self._pipe.send(Progress(stage, online, self._measured, tally))
