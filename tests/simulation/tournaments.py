"""A tournament that is created, entered and played in the storm, on one server or on a cluster."""

import asyncio
from contextlib import closing, suppress
from unittest.mock import patch

from msgspec.structs import replace

from fracas.actors import jobs
from fracas.actors.rulebooks import Rulebook
from fracas.engine.tournament.bracket import Bracket
from fracas.engine.tournament.progress import advance
from fracas.net.handlers.tournaments import create
from fracas.net.wire.requests import CreateTournament
from fracas.store import entrants, fights, tournaments
from fracas.store.query import StoreUnavailable
from fracas.store.sqlite import MEMORY, prepare, run
from tests.simulation import world
from tests.simulation.cluster.world import Cluster, simulate_cluster
from tests.simulation.phone import Phone
from tests.simulation.world import World, rulebook, run_seeded

POLL_SECONDS = jobs.POLL_SECONDS
STARTS_AT_MS = 4000


class Entrant(Phone):
    """It enters, and plays whatever it is given."""

    def __init__(self, world):
        super().__init__(world, fights_wanted=1)
        self._fights_wanted = 0
        self.entered = self._too_late = False

    def _queue(self, eager=False):
        if self._world.tournament is None:
            self._again_soon(self._queue)
        elif not (self.entered or self._too_late):
            self._ask(type="enter", tournament=self._world.tournament)

    def _on_ok(self, ok, request):
        self.entered |= request["type"] == "enter"
        super()._on_ok(ok, request)

    def _on_error(self, error, request):
        if (request["type"], error["code"]) == ("enter", "stale"):
            assert self._world.now() * 1000 >= STARTS_AT_MS - 1, "an entry was refused too soon"
            self._too_late = True
        else:
            super()._on_error(error, request)


class WithTournament:
    def __init__(self, random, database):
        super().__init__(random, database)
        # Short fights put many rounds in the storm, and the shortest are draws.
        book = rulebook("arena")
        content = replace(book.content, max_turns=random.choice([2, 6, 10]))
        self.mode, self.book = "arena", Rulebook.of(book.mode, content)
        self.phones = [Entrant(self) for _ in range(random.randint(3, 7))]
        self.tournament = None
        kind, pause = random.choice(["knockout", "swiss"]), random.choice([0, 1])
        self._request = CreateTournament("cup", "arena", kind, STARTS_AT_MS, break_seconds=pause)

    async def run(self):
        creating = asyncio.create_task(self._create())
        with patch.object(jobs, "POLL_SECONDS", POLL_SECONDS):
            await super().run()
        await creating
        return self._check_the_tournament()

    async def _create(self):
        while self.tournament is None:
            await asyncio.sleep(0.2)
            if gateway := self.any_gateway():
                # The request dies with its server.
                services = gateway.services
                asking = services.node.runtime.start(self._ask_to_create(services))
                await asyncio.wait([asking], timeout=5)

    async def _ask_to_create(self, services):
        with suppress(StoreUnavailable):
            self.tournament = (await create(services, None, self._request)).tournament

    def _all_over(self):
        states = self.database.execute("SELECT state FROM tournaments").fetchall()
        return [tuple(row) for row in states] == [("ended",)] and super()._all_over()

    def _check_the_tournament(self):
        """Returns the number of fights."""
        found = run(self.database, tournaments.by_id(self.tournament))
        assert found.state == "ended", "a tournament never ended"
        field = run(self.database, entrants.of(found.id, 0))
        entered = {phone.player for phone in self.phones if phone.entered}
        assert entered <= {each.player for each in field.values()}, "an entry was lost"
        records = {record.fight: record for record in run(self.database, fights.results(0, 1000))}
        matches = [match for each in found.bracket.rounds for match in each]
        listed = [fight for match in matches for fight in match.fights]
        assert sorted(listed) == sorted(records), "a fight was doubled or is missing"

        # The same results, taken in with no faults, must give the same pairings and verdicts.
        ids = map(str, range(1000)).__next__
        calm = advance(found.plan, Bracket(len(field)), {}, set(), ids)
        while calm.pending:
            results = {}
            for own, stored in zip(
                calm.rounds[-1], found.bracket.rounds[len(calm.rounds) - 1], strict=True
            ):
                if own.verdict is None:
                    record = records.pop(stored.fights[len(own.fights) - 1])
                    seated = [seat.player for seat in record.setup.seats]
                    assert seated == [field[seed].player for seed in own.seated], "wrong players"
                    results[own.fights[-1]] = record.result
            calm = advance(found.plan, calm, results, set(), ids)
        verdicts = [(match.verdict, match.winner) for each in calm.rounds for match in each]
        assert (verdicts, records) == ([(m.verdict, m.winner) for m in matches], {})
        return len(listed)


class OneServer(WithTournament, World):
    def any_gateway(self):
        return self.gateway


class ManyNodes(WithTournament, Cluster):
    def __init__(self, random, database):
        super().__init__(random, database)
        self.weather.dawdling = 0

    def any_gateway(self):
        return next((node.gateway for node in self.nodes if node.ready), None)


def simulate_tournament(seed, postgres=None):
    """Returns the fights played, and a digest. With `postgres` it runs on a cluster."""
    if postgres:
        return simulate_cluster(seed, postgres, ManyNodes)
    with closing(prepare(MEMORY)) as database, patch.object(world, "PATIENCE_SECONDS", 300):
        return run_seeded(seed, OneServer, database)
