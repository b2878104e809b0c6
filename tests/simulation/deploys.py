"""The world's storm, in which restarts also deploy or roll back, and content and rooms change."""

import asyncio
from contextlib import closing, suppress
from functools import partial
from unittest.mock import patch

from msgspec.structs import replace

from fracas.actors.messages import CreateRoom, Entrant, FindRoom, Leave, RoomState
from fracas.actors.rulebooks import Rulebook
from fracas.engine.arena.mode import ArenaMode
from fracas.net.errors import RequestError
from fracas.store.players import Player
from fracas.store.query import StoreUnavailable
from fracas.store.sqlite import MEMORY, prepare
from tests.simulation.promises import Promises
from tests.simulation.world import STORM_SECONDS, World, rulebook, run_seeded


class SecondRules(ArenaMode):
    """A release with these also has the installed first version. A rollback has only that."""

    rules_version = 2


class DeployPromises(Promises):
    def check_error(self, error, request):
        """New rules or content rule a rematch out."""
        if (request["type"], error["code"]) != ("rematch", "stale"):
            super().check_error(error, request)

    def _checked_journal(self, record):
        world = self._world
        world.book = world.books[record.setup.rules_version, record.content]
        steps = super()._checked_journal(record)
        for step in steps:
            running = [version for at, version in world.releases if at * 1000 < step.at_ms + 1][-1]
            assert running >= record.setup.rules_version, "a fight ran without its rules"
        return steps


class Deploys(World):
    def __init__(self, random, database):
        super().__init__(random, database)
        self.mode, self.promises = "arena", DeployPromises(self)
        self.books, self.releases, self._rooms = {}, [], {}

    def new_book(self, mode):
        content = replace(rulebook("arena").content, max_turns=self.random.randint(10, 40))
        book = Rulebook.of(mode, content)
        return self.books.setdefault((mode.rules_version, book.packed.digest), book)

    def _boot(self):
        is_last = self.now() >= STORM_SECONDS
        self.book = self.new_book(
            SecondRules() if is_last else self.random.choice([ArenaMode(), SecondRules()])
        )
        self.releases.append((self.now(), self.book.mode.rules_version))
        super()._boot()

    async def _strike(self):
        await super()._strike()
        if self.gateway:
            services = self.gateway.services
            services.node.runtime.start(self.random.choice([self._reload, self._host])(services))
        if self.now() >= STORM_SECONDS:
            self.calm, self.disk_full = True, False
            await self._crash()
            self._boot()
            await self._check_rooms()

    async def _reload(self, services):
        book = self.new_book(self.book.mode)
        services.reloader._load = lambda: [book]
        with suppress(StoreUnavailable):
            await services.reloader.reload()

    async def _host(self, services):
        host = Player(f"host {self.now()}", "Host")
        request = CreateRoom(Entrant(host, "", "arena", "open", {}, None, None))
        self._rooms[host.id] = None
        with suppress(RequestError):
            self._rooms[host.id] = (await services.ask_matchmaker(request, RoomState)).code

    async def _check_rooms(self):
        while not self.gateway:
            await asyncio.sleep(0.1)
        services = self.gateway.services
        ask = partial(services.ask_matchmaker, expected=object)
        for host, code in self._rooms.items():
            assert not code or isinstance(await ask(FindRoom(code)), RoomState), "a room was lost"
            await ask(Leave(host))


async def _at_once(work):
    return work()


def simulate_deploys(seed):
    with closing(prepare(MEMORY)) as database, patch.object(asyncio, "to_thread", _at_once):
        return run_seeded(seed, Deploys, database)
