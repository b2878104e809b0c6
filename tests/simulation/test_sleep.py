"""Sleeping fights and recovery on demand, in the storms and in stories."""

import asyncio
import gc
from collections import Counter
from functools import partial
from random import Random

import pytest

from fracas.actors.fight.arena import Arena
from fracas.actors.fight.hero import Hero
from fracas.actors.fight.sleepers import Sleepers
from fracas.actors.messages import DONE, Answer, ClocksRead, PromptOpened, no_reply
from fracas.engine.arena.game import ArenaGame
from fracas.engine.clock import DAY, Clock
from fracas.engine.fight import Fight
from fracas.net.wire import requests
from fracas.store import fights
from fracas.store.records import NewFight
from fracas.store.sqlite import run
from tests.simulation.sleep import simulate_sleep
from tests.simulation.story import run_story, story

LONG = Clock(DAY)


def test_the_promises_hold_while_fights_sleep():
    wakings = sum(map(simulate_sleep, range(6)), Counter())
    assert min(wakings["request"], wakings["deadline"]) >= 2


@pytest.mark.slow
def test_and_on_a_cluster(postgres):
    wakings = simulate_sleep(0, postgres)
    assert min(wakings["request"], wakings["deadline"]) >= 1


def test_the_storm_catches_a_fight_that_sleeps_past_its_deadline(monkeypatch):
    take_next = Sleepers.take_next
    monkeypatch.setattr(Sleepers, "take_next", lambda self, now: take_next(self, 0))
    monkeypatch.setattr("tests.simulation.world.PATIENCE_SECONDS", 200)
    with pytest.raises(AssertionError, match="never ended"):
        list(map(simulate_sleep, range(100)))


def bus_of(world):
    return world.gateway.services.node.bus


def listen(world, fight):
    """The list in which the fight's news will collect, with its time."""
    news = []
    bus_of(world).subscribe(fight, lambda one: news.append((world.now(), one)))
    return news


async def correspond(seed, most_asleep, world, studio):
    """Players come, move and go at random. Returns what could be seen of that, and the sleeps."""
    random, seen, sleeps = Random(seed), [], 0
    timeout = "SELECT 1 FROM entries WHERE instr(command, CAST('timeout' AS BLOB))"
    async with world.server(max_sleeping_fights=most_asleep, webhook_url=None):
        fight = await world.start(Clock(400, bank_seconds=300, increment_seconds=30))
        news = listen(world, fight)
        for step in range(1, 6):
            await asyncio.sleep(step * 200 - random.uniform(0, 180) - world.now())
            sleeps += world.metric("fracas_sleeping")
            if random.random() < 0.7:
                world.attend(fight, "ann", "bob")
                bus_of(world).remind(fight)
                for _ in range(3):
                    await asyncio.sleep(random.uniform(1, 3))
                    last = [one for _, one in news if isinstance(one, PromptOpened)][-1]
                    answer = Answer(last.player, last.prompt, random.choice(last.legal))
                    bus_of(world).ask_fight(fight, answer, no_reply)
                await asyncio.sleep(1)
                world.attend(fight)
            (waiting,) = (await world.ask(requests.Inspect(fight))).waiting
            seen += waiting.side, waiting.held, waiting.ms_left / 1000
        while not world.database.execute(timeout).fetchall():
            assert world.now() < 2500, "no clock ran out"
            await asyncio.sleep(50)
    for command, at_ms in world.database.execute("SELECT command, at_ms FROM entries"):
        seen += command, at_ms / 1000
    return seen, sleeps


@pytest.mark.parametrize(("seed", "mid_turn"), [(0, False), (1, True)])
def test_sleep_changes_no_command_and_no_clock(monkeypatch, seed, mid_turn):
    # In mid-turn, a fighter keeps what was left of its turn while its rival reacts.
    monkeypatch.setattr(ArenaGame, "mid_turn", lambda self, fighter: mid_turn)
    (asleep, sleeps), (awake, none) = (run_story(partial(correspond, seed, n)) for n in (1, 0))
    assert asleep == pytest.approx(awake, abs=0.1)
    assert sleeps > none == 0


async def seconds_left(world, fight):
    return (await world.ask(requests.Inspect(fight))).waiting[0].ms_left / 1000


@story
async def test_time_asleep_stays_spent_through_crashes_and_downtime_does_not(world, studio):
    for life in range(3):
        async with world.server(webhook_url=None):
            if life == 0:
                fight = await world.start(LONG)
            await asyncio.sleep(150)
            assert world.metric("fracas_sleeping") == 1
        await asyncio.sleep(DAY)
    async with world.server():
        # In each life it was held for 120 seconds, and a crash forgets up to one.
        assert 90 - 3.1 < DAY - await seconds_left(world, fight) <= 90


@story
async def test_a_spectator_sees_the_right_deadline_while_it_sleeps(world, studio):
    async with world.server(webhook_url=None):
        fight = await world.start(Clock(400))
        news = listen(world, fight)
        await asyncio.sleep(4)
        assert world.metric("fracas_sleeping") == 1

        def deadline():
            at, last = [pair for pair in news if isinstance(pair[1], ClocksRead)][-1]
            (waiting,) = last.reading.waiting
            return None if waiting.held else pytest.approx(at + waiting.ms_left / 1000, abs=0.1)

        assert deadline() == 520
        bus_of(world).remind(fight)
        await asyncio.sleep(100)
        assert deadline() is None
        await asyncio.sleep(20)
        assert (deadline(), world.metric("fracas_sleeping")) == (520, 1)
        await asyncio.sleep(400)
        times = world.database.execute("SELECT at_ms / 1000.0 FROM entries").fetchall()
        assert times[1][0] == pytest.approx(520, abs=0.1)


@story
async def test_only_a_fight_that_waits_long_for_absent_players_sleeps(world, studio):
    async with world.server(pace_ms=DAY * 1000, turn_seconds=DAY):
        await world.start(Clock(299))
        attended = await world.start(LONG)
        world.attend(attended, "bob")
        sleeper = await world.start()
        await asyncio.sleep(4)
        assert list(bus_of(world).arenas.sleepers.asleep) == [sleeper]
        assert (world.metric("fracas_fights"), world.metric("fracas_sleeping")) == (3, 1)


@story
async def test_sleeping_fights_have_a_limit_of_their_own(world, studio):
    async with world.server(max_fights=1, max_sleeping_fights=2):
        started = []
        for _ in range(3):
            started.append(await world.start(LONG))
            await asyncio.sleep(4)
        with pytest.raises(AssertionError, match="was refused"):
            await world.start(LONG)
        await world.ask(requests.Abort(started[0]))
        await asyncio.sleep(130)
        await world.start(LONG)
        assert (world.metric("fracas_fights"), world.metric("fracas_sleeping")) == (3, 2)


@story
async def test_lists_bans_and_repeated_openings_reach_a_sleeping_fight(world, studio):
    async with world.server():
        fight = await world.start(LONG)
        await asyncio.sleep(4)
        record, verdicts = run(world.database, fights.record(fight)), []
        bus_of(world).open_fight(NewFight(fight, record.setup, record.content), verdicts.append)
        listed = await world.ask(requests.ListFights())
        assert (verdicts, [row.fight for row in listed.rows]) == ([DONE], [fight])
        assert world.metric("fracas_sleeping") == 1
        await world.ask(requests.Ban("ann"))
        assert run(world.database, fights.record(fight)).result["winner"] == 1
        assert world.metric("fracas_fights") == 0


@story
async def test_a_turn_is_told_from_sleep_unless_its_player_is_just_coming_back(world, studio):
    async with world.server():
        left, resumed = await world.start(LONG), await world.start(LONG)
        for fight in left, resumed:
            world.attend(fight, "ann", "bob")
    async with world.server():
        await asyncio.sleep(2.9)
        assert world.metric("fracas_sleeping") == 2
        world.attend(resumed, "ann", "bob")
        await asyncio.sleep(10)
    assert [data["fight"] for data in studio.told("turn.waiting")] == [left]


@story
async def test_a_sleeping_fight_whose_rules_are_gone_is_parked_at_the_next_start(world, studio):
    async with world.server():
        fight = await world.start(LONG)
        await asyncio.sleep(4)
    async with world.server("duel"):
        await asyncio.sleep(4)
        assert (world.metric("fracas_parked"), world.metric("fracas_sleeping")) == (1, 0)
    async with world.server():
        await asyncio.sleep(1)
        assert (world.metric("fracas_parked"), world.metric("fracas_sleeping")) == (0, 1)
        assert not run(world.database, fights.record(fight)).parked


@story
async def test_a_fight_that_is_asked_for_is_recovered_before_the_others(world, studio):
    async with world.server():
        started = [await world.start(players=(f"a{n}", f"b{n}")) for n in range(80)]
    async with world.server():
        assert world.metric("fracas_ready") == 1
        assert (await world.ask(requests.Inspect(min(started)))).state == "live"
        assert world.metric("fracas_unrecovered") > 40
        await asyncio.sleep(1)
        assert (world.metric("fracas_fights"), world.metric("fracas_unrecovered")) == (80, 0)


@story
async def test_sleeping_and_waking_leave_nothing_behind(world, studio):
    def objects():
        return sum(type(one) in (Arena, Hero, Fight) for one in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = objects()
        async with world.server():
            fight = await world.start(LONG)
            await asyncio.sleep(120)
            for _ in range(5):
                await seconds_left(world, fight)
                assert objects() > before
                await asyncio.sleep(11)
            assert objects() == before
            assert len(bus_of(world).arenas.sleepers._heap) <= 2
    finally:
        gc.enable()
