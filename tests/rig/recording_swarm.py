"""The swarm's own bots and spectators, made to dial any node and to remember all they are told."""

import asyncio
import random
import time
from collections import defaultdict

import msgpack
from websockets.uri import parse_uri

from fracas.clients.swarm.clients import Bot, SharedState, Spectator
from fracas.clients.swarm.plan import Plan
from fracas.net.wire.requests import Act
from fracas.store.records import unpack_command, unpack_events
from tests.rig.services import rows
from tests.rig.wire import eventually
from tests.store.fake_fight import journals


class Recording:
    def __init__(self, shared, swarm):
        super().__init__(shared, flaky=False)
        self.player = None
        self.batches = []
        self.sent = {}
        self.acknowledged = set()
        self._swarm = swarm

    async def _connect(self, socket):
        nodes = self._swarm.nodes
        healthy = [node for node in nodes if node.answers]
        self._shared.uri = parse_uri(random.choice(healthy or nodes).url)
        await super()._connect(socket)

    def _send(self, request):
        if isinstance(request, Act):
            self.sent[request.fight, request.prompt] = msgpack.unpackb(bytes(request.action))
        super()._send(request)

    def _on_data(self, data):
        match msgpack.unpackb(data):
            case {"type": "welcome"} as welcome:
                self.player = welcome.get("player")
            case {"type": "ack", "fight": fight, "prompt": prompt}:
                self.acknowledged.add((fight, prompt))
            case {"type": "events", "fight": fight, "seq": seq, "at_ms": at_ms, "events": events}:
                self.batches.append((fight, seq, events))
                self._swarm.arrivals[fight].append((at_ms / 1000, time.time()))
                if events[-1]["type"] == "fight_ended":
                    self._swarm.endings.add(fight)
        super()._on_data(data)


class RecordingBot(Recording, Bot):
    pass


class RecordingSpectator(Recording, Spectator):
    pass


class RecordingSwarm:
    """Use it in an `async with` statement. Like a balancer, it dials any node that answers."""

    def __init__(self, nodes, bots, spectators, think_seconds, mode="arena"):
        self.nodes = nodes
        self.arrivals = defaultdict(list)
        """For each fight: when each batch was made, and when a client had it."""
        self.endings = set()
        plan = Plan(
            url=nodes[0].url,
            mode=mode,
            loadout=None,
            level=None,
            versus="players",
            bots=bots,
            spectators=spectators,
            seconds=0,
            ramp_seconds=0,
            think_seconds=think_seconds,
            drop_share=0,
            expect_restarts=True,
        )
        self._shared = SharedState(plan)
        self.tally = self._shared.tally
        self.bots = [RecordingBot(self._shared, self) for _ in range(bots)]
        self.members = self.bots + [
            RecordingSpectator(self._shared, self) for _ in range(spectators)
        ]

    async def __aenter__(self):
        for member in self.members:
            member.dial()
            await asyncio.sleep(0.01)
        self._ticking = asyncio.create_task(self._tick())
        return self

    async def __aexit__(self, *_):
        self._shared.playing = False
        self._ticking.cancel()
        for member in self.members:
            if member._socket:
                member._socket.abort()

    async def all_play(self):
        """Wait until every bot has had one more action acknowledged."""
        before = [(bot, len(bot.acknowledged)) for bot in self.bots]
        await eventually(lambda: all(len(bot.acknowledged) > count for bot, count in before))

    def went_on_at(self, fight, since):
        """When a client first saw something that happened in a fight after a Unix time."""
        return next((seen for made, seen in self.arrivals[fight] if made > since), None)

    def ended(self, fight):
        return fight in self.endings

    async def check_against_journal(self, db):
        """Stop playing, and compare all that any client was told with what is stored."""
        self._shared.playing = False
        await eventually(lambda: not any(bot.unacknowledged for bot in self.bots))
        batches = [batch for member in self.members for batch in member.batches]
        events, answers = await _read_journal(db)
        assert batches
        assert self.tally.gaps == 0
        assert self.tally.spectator_events > 0
        for fight, seq, seen in batches:
            assert seen == events[fight][seq - 1 : seq - 1 + len(seen)]
        for bot in self.bots:
            assert bot.acknowledged == bot.sent.keys() != set()
            assert all(answers[key].action == action for key, action in bot.sent.items())
        assert {act.by for act in answers.values()} == {"player"}, "a turn was lost"
        await _check_results(db)

    async def _tick(self):
        while True:
            await asyncio.sleep(0.5)
            for member in self.members:
                member.tick()


async def _read_journal(db):
    events, answers = defaultdict(list), {}
    for fight, entries in (await journals(db)).items():
        for number, entry in enumerate(entries):
            events[fight] += unpack_events(entry.events)
            assert (entry.number, entry.head) == (number, len(events[fight]))
            if entry.prompt is not None:
                assert (fight, entry.prompt) not in answers
                answers[fight, entry.prompt] = unpack_command(entry.command)
    reasons = {told[-1].get("reason") for told in events.values() if "places" in told[-1]}
    assert reasons <= {"won", "draw"}
    return events, answers


async def _check_results(db):
    """Each fight is live and leased, or finished and rated once."""
    [(live, leased, finished, last_finish, seats, rated)] = await rows(
        db,
        "SELECT (SELECT count(*) FROM fights WHERE result IS NULL), (SELECT count(*) FROM leases),"
        " (SELECT count(*) FROM fights WHERE NOT EXISTS (SELECT FROM entries WHERE fight = id)"
        " OR EXISTS (SELECT FROM entries WHERE fight = id AND final)),"
        " (SELECT coalesce(max(finish_no), 0) FROM fights),"
        " (SELECT count(finish_no) FROM seats), (SELECT coalesce(sum(fights), 0) FROM ratings)",
    )
    assert (live, finished, seats) == (leased, last_finish, rated)
