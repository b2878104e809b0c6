"""`kill -9`, again and again, with a hundred fights in play."""

import asyncio
import itertools
import random
import sqlite3
import time
from collections import Counter, defaultdict
from contextlib import closing, suppress

import msgpack
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from fracas.engine.registry import installed_modes
from fracas.store.records import unpack_command, unpack_events
from tests.released.frozen import unzipped
from tests.rig.backend import stored
from tests.rig.wire import eventually
from tests.store.fake_fight import journals

LIVE_FIGHTS, KILLS, PLAYERS = 100, 20, 10
TURN_SECONDS = 3600
BACKEND_KEY = "k" * 32


class Player:
    """Plays all its fights at once, and remembers all that it was told."""

    def __init__(self, welcome, dice):
        self.id, self.token = welcome["player"], welcome["token"]
        self.events = defaultdict(list)
        self.sent = {}
        self.acknowledged = set()
        self.prompts = {}
        self._dice = dice

    def is_over(self, fight):
        return any(event["type"] == "fight_ended" for event in self.events[fight][-1:])

    async def return_to(self, server, fights):
        """Resume every fight, and send again whatever was not acknowledged."""
        self._socket = await connect(server.url, proxy=None, max_size=None, max_queue=None)
        self.prompts.clear()
        await self._send(type="hello", token=self.token)
        assert msgpack.unpackb(await self._socket.recv())["player"] == self.id
        self._listening = asyncio.create_task(self._listen())
        for fight in fights:
            if not self.is_over(fight):
                await self._send(type="watch", fight=fight, after=len(self.events[fight]))
        for key in self.sent.keys() - self.acknowledged:
            await self._act(*key)

    async def play(self):
        with suppress(ConnectionClosed):
            while True:
                for fight in self._dice.sample(sorted(self.prompts), min(len(self.prompts), 10)):
                    prompt = self.prompts.pop(fight)
                    self.sent.setdefault((fight, prompt["prompt"]), prompt["legal"][0])
                    await self._act(fight, prompt["prompt"])
                await asyncio.sleep(0.01)

    async def hang_up(self):
        await self._listening

    async def _act(self, fight, prompt):
        await self._send(type="act", fight=fight, prompt=prompt, action=self.sent[fight, prompt])

    async def _send(self, **message):
        await self._socket.send(msgpack.packb(message))

    async def _listen(self):
        with suppress(ConnectionClosed):
            async for data in self._socket:
                match message := msgpack.unpackb(data):
                    case {"type": "events", "fight": fight, "seq": seq, "events": events}:
                        assert seq == len(self.events[fight]) + 1
                        self.events[fight] += events
                    case {"type": "prompt", "fight": fight}:
                        self.prompts[fight] = message
                    case {"type": "ack", "fight": fight, "prompt": prompt}:
                        self.acknowledged.add((fight, prompt))
                    case _:
                        assert message["type"] != "error", message


@pytest.mark.timeout(300)
@pytest.mark.slow
async def test_twenty_kills_lose_and_repeat_nothing(serve, dial):
    dice, keys = random.Random(9), itertools.count()
    booted = time.monotonic()
    server = serve(
        backend_key=BACKEND_KEY,
        turn_seconds=TURN_SECONDS,
        max_subscriptions=LIVE_FIGHTS,
        max_requests_per_second=10_000,
    )
    players = [Player((await dial(server)).welcome, dice) for _ in range(PLAYERS)]
    duos = [mode.name for mode in installed_modes().values() if mode.max_players == 2]
    seated, acts_hit, earlier_uptime = {}, 0, 0

    for kill in range(KILLS):
        for player in players:
            await player.return_to(server, [f for f, who in seated.items() if player in who])
        backend = await dial(server, token=BACKEND_KEY)
        for _ in range(LIVE_FIGHTS - int(server.metric("fracas_fights"))):
            crowd = len(seated) % 100 == 0
            who = players if crowd else dice.sample(players, 2)
            started = await backend.ask(
                "start_fight",
                key=str(next(keys)),
                mode="royale" if crowd else dice.choice(duos),
                players=[{"player": player.id} for player in who],
                rated=True,
            )
            seated[started["fight"]] = who
        await eventually(lambda: sum(len(p.prompts) for p in players) >= LIVE_FIGHTS * 0.9)
        least_ms = min(prompt["ms_left"] for one in players for prompt in one.prompts.values())
        uptime = earlier_uptime + time.monotonic() - booted
        assert TURN_SECONDS - least_ms / 1000 < uptime, "downtime was charged"
        before = sum(len(player.acknowledged) for player in players)
        playing = [asyncio.create_task(player.play()) for player in players]
        goal = before + dice.randrange(1, 300)
        while sum(len(player.acknowledged) for player in players) < goal:
            await asyncio.sleep(0.002)
        server.kill()
        earlier_uptime += time.monotonic() - booted
        for player, task in zip(players, playing, strict=True):
            task.cancel()
            await player.hang_up()
            acts_hit += len(player.sent.keys() - player.acknowledged)
        if kill < KILLS - 1:
            booted = time.monotonic()
            server.start()

    with closing(sqlite3.connect(server.db)) as database:
        counted = dict(database.execute("SELECT player, SUM(fights) FROM ratings GROUP BY player"))
    events, answers = defaultdict(list), defaultdict(list)
    for fight, entries in (await journals(server.db)).items():
        for entry in entries:
            events[fight] += unpack_events(entry.events)
            if entry.prompt is not None:
                answers[fight, entry.prompt].append(unpack_command(entry.command))
    assert all(len(acts) == 1 and acts[0].by == "player" for acts in answers.values())
    for player in players:
        assert all(answers[key][0].action == player.sent[key] for key in player.acknowledged)
        assert all(seen == events[f][: len(seen)] for f, seen in player.events.items())
    finished = [fight for fight in seated if events[fight][-1]["type"] == "fight_ended"]
    assert {events[fight][-1]["reason"] for fight in finished} <= {"won", "draw"}
    assert counted == Counter(player.id for fight in finished for player in seated[fight]) != {}
    assert acts_hit, "no kill hit an act"


@pytest.mark.slow
async def test_a_released_database_is_packed_through_kills(serve, tmp_path):
    file = tmp_path / "released.db"
    file.write_bytes(unzipped("sqlite.db"))
    with closing(sqlite3.connect(file)) as database:
        database.executescript("""
            CREATE TEMP TABLE copies AS SELECT id AS original, id || n AS copy FROM fights,
                (SELECT rowid AS n FROM entries LIMIT 40) WHERE finish_no > 0;
            INSERT INTO fights SELECT copy, mode, setup, content, private, 0, 0,
                copies.rowid + 100, result FROM copies JOIN fights ON id = original;
            INSERT INTO entries SELECT copy, head, number, size, at_ms, prompt, side, final,
                command, events FROM copies JOIN entries ON fight = original;
        """)
    before = {fight: all_ for fight, all_ in (await journals(file)).items() if all_[-1].final}

    def unpacked():
        query = "SELECT count(*) FROM entries JOIN fights ON id = fight WHERE finish_no > 0"
        return stored(server, query)[0][0]

    server, left = serve(db=file), sum(map(len, before.values()))
    for _ in range(3):
        await eventually(lambda left=left: unpacked() < max(left, 1))
        server.kill()
        left = unpacked()
        server.start()
    await eventually(lambda: not unpacked())
    assert before.items() <= (await journals(file)).items()
