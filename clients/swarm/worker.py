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

from fracas.clients.swarm.clients import Bot, Crowd, Member, Spectator
from fracas.clients.swarm.plan import Plan
from fracas.clients.swarm.tally import Tally

TICK_SECONDS = 0.02
TICKS_A_SECOND = round(1 / TICK_SECONDS)
REPORT_SECONDS = 0.25
SETTLE_SECONDS = 10
GOODBYE_SECONDS = 0.3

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
        self._crowd = crowd = Crowd(plan)
        self._members: list[Member] = []
        for kind, count in (Bot, plan.bots), (Spectator, plan.spectators):
            flaky = round(count * plan.drop_share)
            self._members += [kind(crowd, number < flaky) for number in range(count)]
        random.shuffle(self._members)
        self._dialled = 0
        self._ticks = 0
        self._measured = 0.0
        self._cpu_reported = time.process_time()

    async def run(self) -> None:
        self._report("ready")
        if self._pipe.recv() == "go":
            await self._spend("ramping", self._plan.ramp_seconds)
            await self._spend("measuring", self._plan.seconds)
        self._crowd.playing = False
        await self._wait_while(lambda member: member.owed > 0)
        self._report("settled")
        while not self._pipe.poll():
            await self._tick()
        for member in self._members:
            member.give_up()
        self._report("gone")
        # A server drops the requests of a connection that closes before they are served.
        await self._wait_while(lambda member: member.forfeiting)
        for member in self._members:
            member.leave()
        await asyncio.sleep(GOODBYE_SECONDS)

    async def _wait_while(self, busy: Callable[[Member], bool]) -> None:
        give_up = time.monotonic() + SETTLE_SECONDS
        while any(map(busy, self._members)) and time.monotonic() < give_up:
            await self._tick()

    async def _spend(self, stage: Stage, seconds: float) -> None:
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
        while self._dialled < share * len(self._members):
            self._members[self._dialled].dial()
            self._dialled += 1

    async def _tick(self) -> None:
        due = time.monotonic() + TICK_SECONDS
        await asyncio.sleep(TICK_SECONDS)
        self._crowd.tally.own_lag.record(time.monotonic() - due)
        self._ticks += 1
        for member in self._members[self._ticks % TICKS_A_SECOND :: TICKS_A_SECOND]:
            member.tend()

    def _report(self, stage: Stage) -> None:
        counted, self._crowd.tally = self._crowd.tally, Tally()
        cpu, self._cpu_reported = self._cpu_reported, time.process_time()
        counted.cpu_seconds = self._cpu_reported - cpu
        tally = counted if stage == "measuring" else counted.faults_only()
        if stage in ("settled", "gone"):
            # Waits that outlast the run are the longest of all, so they must count.
            tally.latency = counted.latency
        online = sum(member.online for member in self._members)
        self._pipe.send(Progress(stage, online, self._measured, tally))
