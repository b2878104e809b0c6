"""The real actors, sessions and queries on virtual time, with everything going wrong.

A storm of dropped links, retries, slow and failing commits, crashes and restarts is followed by
calm, in which every fight must end. One seed decides it all, so it reproduces any failure.
"""

import asyncio
import secrets
from contextlib import closing, suppress
from copy import copy
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from random import Random
from unittest.mock import patch

import looptime
from msgspec.structs import replace
from structlog.testing import capture_logs

from fracas.actors import jobs, maintenance, rulebooks
from fracas.actors.rulebooks import Rulebook
from fracas.actors.runtime import Runtime
from fracas.engine import Clock
from fracas.engine.content import load_content
from fracas.engine.registry import installed_modes
from fracas.server import wiring
from fracas.server.settings import Settings
from fracas.server.wiring import running
from fracas.store import packs
from fracas.store.query import StoreUnavailable
from fracas.store.sqlite import MEMORY, prepare
from tests.rig.tandem import Tandem
from tests.simulation.clock_promises import ClockPromises
from tests.simulation.disk import Disk
from tests.simulation.link import Link
from tests.simulation.phone import Phone
from tests.simulation.promises import Promises

STORM_SECONDS = 20
SETTLING_SECONDS = 20
PATIENCE_SECONDS = 3000
# A royale costs as much as dozens of the others, so it comes up less often, and is cut short.
WEIGHTS = {"arena": 12, "duel": 12, "army": 5, "tandem": 5, "royale": 1}
SHORTENED = {"royale": {"max_rounds": 2}, "tandem": {"block_seconds": 3}}
BANKED = Clock(5, bank_seconds=12, increment_seconds=1)
PAGE_READ_ONCE = cache(wiring.Page)


@dataclass
class Weather:
    """The chance of each mishap at each opportunity."""

    failed_reads: float
    failed_writes: float
    slow_disk: float
    dawdling: float


@cache
def rulebook(name, clock=None):
    mode = Tandem() if name == "tandem" else copy(installed_modes()[name])
    mode.clock = clock
    return Rulebook.of(mode, replace(load_content(mode), **SHORTENED.get(name, {})))


class World:
    def __init__(self, random, database):
        self.random = random
        self.database = database
        self.loop = asyncio.get_running_loop()
        self.now = self.loop.time
        (self.mode,) = random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        clock = random.choice([None, None, BANKED])
        self.book = rulebook(self.mode, clock)
        self.weather = Weather(*(random.choice([0, 0.02, 0.1]) for _ in range(4)))
        delay = random.choice([0, 0, 2])
        self.settings = Settings(
            turn_seconds=clock.turn_seconds if clock else 3,
            pace_ms=random.choice([0, 200]),
            bot_fill_seconds=4,
            spectator_delay_seconds=delay,
        )
        self.calm = self.disk_full = False
        self.settled_at = STORM_SECONDS + SETTLING_SECONDS
        self.gateway = None
        self.boots = []
        self.links = []
        self.actions_seen = []
        self.trace = sha256()
        self.promises = Promises(self)
        self.clock_promises = ClockPromises(self)
        wanted = [random.randint(1, 2) for _ in range(random.randint(2, 4))]
        self.phones = [Phone(self, fights) for fights in (*wanted, 0)]
        self._server = self._disk = self._terminated = None

    def mishap(self, chance):
        return not self.calm and self.random.random() < chance

    def soon(self, most_seconds, action):
        self.loop.call_later(self.random.uniform(0, most_seconds), action)

    def connect(self, phone):
        return self.gateway and Link(self, phone, self.gateway)

    async def run(self):
        self._boot()
        for phone in self.phones:
            self.soon(2, phone.dial)
        while self.now() < STORM_SECONDS:
            await asyncio.sleep(self.random.expovariate(1.5))
            await self._strike()
        self.calm, self.disk_full = True, False
        self.settled_at = self.now() + SETTLING_SECONDS
        await asyncio.sleep(SETTLING_SECONDS)
        while self.now() < PATIENCE_SECONDS and not self._all_over():
            await asyncio.sleep(5)
        await asyncio.sleep(3)
        assert not any(link.unanswered for link in self.links), "a request got no reply"
        await self.promises.check_packed()
        journals = self.promises.check_the_end()
        self.clock_promises.check_timeouts(journals)
        self._hang_up(for_good=True)
        await asyncio.sleep(1)
        self.promises.check_no_ghosts()
        await self._crash()
        return sum(map(len, journals.values()))

    def _all_over(self):
        live = self.database.execute("SELECT 1 FROM fights WHERE finish_no IS NULL").fetchall()
        return not live and all(phone.satisfied for phone in self.phones)

    async def _strike(self):
        phone, roll = self.random.choice(self.phones), self.random.random()
        if roll < 0.3:
            phone.meddle()
        elif roll < 0.55:
            phone.drop(server_notices_after=0.05, away_seconds=self.random.choice([0.1, 7]))
        elif roll < 0.7:
            phone.drop(server_notices_after=10, away_seconds=0.5)
        elif roll < 0.72:
            phone.gone = True
            phone.drop(server_notices_after=10, away_seconds=0)
        elif roll < 0.78:
            self.disk_full = True
            self.soon(6, lambda: setattr(self, "disk_full", False))
        elif roll < 0.9:
            if roll < 0.81:
                self._terminated.set()
                await asyncio.wait([self._server], timeout=10)
            await self._crash()
            down_seconds = self.random.choice([0.1, 0.1, 5])
            self.clock_promises.note_outage(down_seconds)
            await asyncio.sleep(down_seconds)
            self._boot()
        elif roll < 0.92:
            self._pause(4)

    def _pause(self, seconds):
        """Time passes while nothing runs, as in a stopped process."""
        self.clock_promises.note_outage(seconds)
        self.loop.setup_looptime(start=self.now() + seconds, noop_cycles=0, _enabled=True)
        self.promises.clocks_may_restart()

    def _boot(self):
        self._disk, self._terminated = Disk(self), asyncio.Event()
        self._server = self.loop.create_task(self._serve())

    async def _serve(self):
        """Like a process under a supervisor, it starts again if it cannot reach its disk."""
        while True:
            self.boots.append(self.now())
            self.promises.clocks_may_restart()
            with suppress(StoreUnavailable):
                async with running(
                    self.settings, [self.book], Runtime(self.now), self._disk
                ) as gateway:
                    self.gateway = gateway
                    await self._terminated.wait()
                return
            await asyncio.sleep(0.5)

    async def _crash(self):
        self._disk.powered = False
        self.clock_promises.note_crash()
        self._hang_up()
        self.gateway = None
        self._server.cancel()
        with suppress(asyncio.CancelledError):
            await self._server

    def _hang_up(self, for_good=False):
        for phone in self.phones:
            phone.gone |= for_good
        for link in list(self.links):
            link.sever()


def simulate(seed):
    """Raises `AssertionError` for a broken promise. Returns the entries written and a digest."""
    with closing(prepare(MEMORY)) as database:
        return run_seeded(seed, World, database)


def run_seeded(seed, new_world, database):
    random, entropy, broken = Random(seed), Random(f"entropy {seed}"), []

    def on_exception(loop, context):
        broken.append(context.get("exception") or AssertionError(context["message"]))
        main.cancel()

    async def run_world():
        nonlocal main
        main = asyncio.current_task()
        asyncio.get_running_loop().set_exception_handler(on_exception)
        world = new_world(random, database)
        return await world.run(), world.trace.hexdigest()

    def virtual_loop():
        return looptime.patch_event_loop(asyncio.SelectorEventLoop(), noop_cycles=0, _enabled=True)

    main = outcome = None
    with (
        patch.object(secrets, "token_bytes", entropy.randbytes),
        patch.object(rulebooks, "time", lambda: 0),
        patch("fracas.server.wiring.Page", PAGE_READ_ONCE),
        patch.object(maintenance, "LAG_PROBE_SECONDS", 60),
        # So that packing meets the storm, and clients that have yet to hear of the end.
        patch.object(maintenance, "PACK_AFTER_MS", 0),
        patch.object(packs, "BYTES_PER_STEP", 4000),
        patch.object(jobs, "POLL_SECONDS", 10),
        capture_logs() as logs,
        asyncio.Runner(loop_factory=virtual_loop) as runner,
    ):
        try:
            outcome = runner.run(run_world())
        except (AssertionError, asyncio.CancelledError) as error:
            broken.append(error)
    # Supervision catches what a check raises inside an actor, and logs it.
    broken[:0] = [line["exc_info"] for line in logs if "exc_info" in line]
    if broken:
        raise AssertionError(f"seed {seed}: {broken[0]}") from broken[0]
    return outcome
