"""A fight's actors on their own: a virtual clock, a disk that a test can hold, and no sockets."""

import asyncio
from collections import defaultdict

from fracas.actors.fight.arena import Arena
from fracas.actors.fight.context import ArenaContext
from fracas.actors.fight.mail import Open
from fracas.actors.fight.offline_turns import OfflineTurns
from fracas.actors.journal import Journal
from fracas.actors.messages import Answer, Batch, PromptOpened
from fracas.actors.node import Node
from fracas.actors.rulebooks import Rulebook, Rulebooks
from fracas.actors.runtime import Runtime
from fracas.actors.settings import Timing
from fracas.actors.uptime import Uptime
from fracas.engine.commands import Seat
from fracas.store import journal, sqlite
from fracas.store.query import StoreUnavailable
from fracas.store.records import unpack_command, unpack_events
from tests.rig.faulty_mode import Content, Faulty

WAIT, WIN = {"do": "wait"}, {"do": "win"}


class Patient(Faulty):
    def autopilot(self, content, turn, dice):
        return WAIT


class Disk:
    def __init__(self):
        self.db = sqlite.prepare(":memory:")
        self.answering = asyncio.Event()
        self.answering.set()
        self.full = self.parallel = False
        self.fenced = set()
        self.commits = []

    async def read(self, query):
        return sqlite.run(self.db, query)

    async def write(self, query):
        return sqlite.run(self.db, query)

    async def append(self, appends):
        await self.answering.wait()
        if self.full:
            raise StoreUnavailable("the disk is full")
        self.commits.append(appends)
        accepted = [one for one in appends if one.fight not in self.fenced]
        return self.fenced | sqlite.run(self.db, journal.append(accepted))


class Bus:
    def __init__(self):
        self.news, self.notices, self.listeners = [], [], defaultdict(list)

    def after_probe(self, then):
        then()

    def publish(self, fight, news):
        self.news.append(news)
        for listener in self.listeners[fight]:
            listener(news)

    def notify(self, player, notice):
        self.notices.append((player, notice))

    def subscribe(self, fight, listener):
        self.listeners[fight].append(listener)

    def unsubscribe(self, fight, listener):
        self.listeners[fight].remove(listener)

    def remind(self, fight):
        pass

    def report_presence(self, fight):
        pass


class FightRig:
    """Ann plays fighter "0" and Bob fighter "1", in turn."""

    def __init__(self, mode=None, **timing):
        self.book = Rulebook.of(mode or Patient(), Content())
        self.disk, self.bus, self.runtime = Disk(), Bus(), Runtime()
        timing |= {"max_sleeping_fights": 0}  # There is no registry to wake one.
        self.node = Node(
            self.runtime, self.disk, self.bus, Rulebooks([self.book]), Timing(**timing)
        )
        sqlite.run(self.disk.db, self.node.rulebooks.save())
        self.journal = Journal(self.runtime, self.disk)
        self.can_serve, self.stopped, self.online = True, [], ["ann", "bob"]
        self.new_process()

    def new_process(self):
        self.uptime = Uptime(self.node, lambda: self.can_serve)
        self.context = ArenaContext(
            self.node,
            self.journal,
            self.uptime,
            OfflineTurns(self.node),
            asyncio.Semaphore(),
            self.stopped.append,
            lambda: self.can_serve,
        )

    async def open(self):
        seats = [Seat(name, name, {"wish": None}) for name in ("ann", "bob")]
        self.new_fight = self.book.new_fight(seats)
        self.fight = self.new_fight.fight
        self.arena, replies = Arena(self.context, self.fight), []
        self.arena.tell(Open(self.new_fight, replies.append))
        self.arena.report_presence("here", self.online)
        await settle()
        return replies

    async def recover(self):
        self.arena = Arena(self.context, self.fight)
        self.arena.wake(None, on_request=True)
        self.arena.report_presence("here", self.online)
        await settle()

    async def ask(self, request):
        """The list that will hold the reply."""
        replies = []
        self.arena.route(request, replies.append)
        await settle()
        return replies

    def answer(self, action=WAIT):
        return self.ask(Answer(self.prompt.player, self.prompt.prompt, action))

    def published(self, kind):
        return [news for news in self.bus.news if isinstance(news, kind)]

    @property
    def prompt(self):
        return self.published(PromptOpened)[-1]

    @property
    def events(self):
        return [event for one in self.published(Batch) for event in unpack_events(one.events)]

    @property
    def commands(self):
        rows = self.disk.db.execute("SELECT command FROM entries ORDER BY number")
        return [unpack_command(command) for (command,) in rows]


def settle():
    return asyncio.sleep(0.01)
