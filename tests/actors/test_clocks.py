"""What a fight's clocks charge, and what they do not."""

import asyncio
import time

import pytest

from fracas.actors.fight.clocks import RECONNECT_SECONDS
from fracas.actors.messages import Batch, ClocksRead, PromptOpened, Remind
from fracas.actors.uptime import Uptime
from fracas.engine import Clock
from fracas.engine.commands import Act
from fracas.store import clocks
from tests.actors.fight_rig import Patient, settle
from tests.rig.faulty_mode import FaultyGame

pytestmark = pytest.mark.looptime


def timed(clock, show_clocks=True, **hooks):
    game = type("Timed", (FaultyGame,), hooks)
    members = {"clock": clock, "show_clocks": show_clocks, "start": lambda *_: game("a")}
    return type("Timed", (Patient,), members)()


async def left(rig):
    """The open prompt's seconds, as a player who asks now is told."""
    rig.arena.tell(Remind())
    await settle()
    return pytest.approx(rig.prompt.ms_left / 1000, abs=0.1)


async def think(rig, seconds):
    await asyncio.sleep(seconds)
    await rig.answer()


def timeouts(rig):
    return [one.prompt for one in rig.commands if isinstance(one, Act) and one.by == "timeout"]


async def crash(rig, down_seconds):
    """The last that a process stores is its uptime, as of a moment before its death."""
    await rig.uptime.save()
    rig.arena.stop()
    await asyncio.sleep(down_seconds)
    rig.new_process()
    await rig.recover()


async def test_a_turn_may_last_three_days(opened):
    rig = await opened(timed(Clock(3 * 86_400)))
    await asyncio.sleep(3 * 86_400 - 1)
    assert timeouts(rig) == []
    await asyncio.sleep(2)
    assert timeouts(rig) == [1]


async def test_time_beyond_the_turn_comes_out_of_the_bank_which_gains_the_increment(opened):
    rig = await opened(timed(Clock(5, bank_seconds=20, increment_seconds=2)))
    assert await left(rig) == 25
    await think(rig, 12)
    assert await left(rig) == 25
    await think(rig, 1)
    assert await left(rig) == 5 + 13 + 2
    await asyncio.sleep(20)
    assert (timeouts(rig), await left(rig)) == ([3], 5 + 20 + 2)
    await think(rig, 0)
    assert await left(rig) == 5 + 2
    assert rig.published(Batch)[-1].clocks.banks_ms == [2000, 22_000]


async def test_a_reaction_has_its_own_time_and_interrupts_a_turn_for_free(opened):
    mode = timed(
        Clock(30, bank_seconds=10),
        seconds=lambda game, fighter: 4 if fighter == "1" else None,
        mid_turn=lambda game, fighter: game.turns == 2,
    )
    rig = await opened(mode)
    await think(rig, 10)
    assert await left(rig) == 4
    await asyncio.sleep(4)
    assert (timeouts(rig), await left(rig)) == ([2], 30)
    assert rig.published(Batch)[-1].clocks.banks_ms == [10_000, 10_000]


@pytest.mark.parametrize("shown", [True, False])
async def test_everyone_sees_who_is_on_the_clock_unless_the_mode_hides_it(opened, shown):
    rig = await opened(timed(Clock(9), show_clocks=shown))
    await think(rig, 1)
    assert await left(rig) == 9
    readings = rig.published(Batch)[-1].clocks, rig.published(ClocksRead)[-1].reading
    waiting = [
        one and [(t.fighter, t.side, t.ms_left // 100) for t in one.waiting] for one in readings
    ]
    assert waiting == ([[("1", 1, 90)], [("1", 1, 89)]] if shown else [None, None])


async def test_restarts_charge_the_time_spent_and_never_the_downtime(opened):
    rig = await opened(timed(Clock(10, bank_seconds=60)))
    await think(rig, 40)
    await asyncio.sleep(15)
    await crash(rig, 500)
    assert await left(rig) == 55
    await asyncio.sleep(20)
    await crash(rig, 500)
    assert await left(rig) == 35
    await asyncio.sleep(34)
    await crash(rig, 500)
    assert await left(rig) == RECONNECT_SECONDS
    await rig.answer()
    assert (await left(rig), timeouts(rig)) == (40, [])


async def test_a_crash_charges_nothing_for_a_hold(opened):
    rig = await opened(turn_seconds=60)
    await asyncio.sleep(10)
    rig.arena.report_presence("here", [])
    await asyncio.sleep(100)
    await crash(rig, 5)
    assert await left(rig) == 50


async def test_a_process_is_forgotten_only_once_no_live_fight_can_need_it(opened):
    rig = await opened()
    started_ms = rig.runtime.unix_ms()
    for process, at_ms in ((1, started_ms - 60_000), (2, started_ms + 1)):
        await rig.disk.write(clocks.save(process, 0, at_ms, ()))
    await rig.disk.write(clocks.forget_old_uptimes(started_ms + 60_000))
    assert rig.disk.db.execute("SELECT process FROM uptimes").fetchall() == [(2,)]


@pytest.mark.parametrize(("turn", "hold"), [(5, 20), (600, 120)])
async def test_clocks_stop_for_a_while_when_nobody_is_connected(opened, turn, hold):
    rig = await opened(turn_seconds=turn)
    await asyncio.sleep(4)
    rig.arena.report_presence("here", [])
    await asyncio.sleep(hold - 1)
    assert rig.published(ClocksRead)[-1].reading.waiting[0].held
    rig.arena.report_presence("here", ["ann"])
    assert await left(rig) == turn - 4
    rig.arena.report_presence("here", [])
    await asyncio.sleep(hold + turn - 4.2)
    assert timeouts(rig) == []
    await asyncio.sleep(0.4)
    assert timeouts(rig) == [1]


async def test_the_clock_runs_while_a_rival_waits(opened):
    rig = await opened(turn_seconds=5)
    rig.arena.report_presence("here", ["bob"])
    await asyncio.sleep(5.1)
    assert timeouts(rig) == [1]


async def test_no_turn_times_out_until_a_probe_has_shown_its_node_to_be_there(opened):
    rig, probes = await opened(turn_seconds=30), []
    rig.bus.after_probe = probes.append
    await asyncio.sleep(31)
    rig.arena.hold_clocks({0})
    probes.pop()()
    await asyncio.sleep(100)
    rig.arena.hold_clocks(set())
    await asyncio.sleep(8)
    assert timeouts(rig) == []
    probes.pop()()
    await settle()
    assert timeouts(rig) == [1]


async def test_a_held_side_waits_and_is_prompted_again_with_time_to_act(opened):
    rig = await opened(turn_seconds=30)
    await asyncio.sleep(29)
    rig.arena.hold_clocks({0})
    await asyncio.sleep(1000)
    prompts = len(rig.published(PromptOpened))
    rig.arena.hold_clocks({1})
    await settle()
    assert [one.ms_left for one in rig.published(PromptOpened)[prompts:]] == [7000]
    await asyncio.sleep(1000)
    assert timeouts(rig) == [1]


@pytest.mark.looptime(False)
async def test_uptime_after_an_expulsion_is_not_charged_to_the_lost_fights(opened):
    def recorded(process):
        return (yield "SELECT uptime_ms FROM uptimes WHERE process = $1", (process,))[0][0]

    node = (await opened()).node
    uptime = Uptime(node, lambda: True)
    await uptime.save()
    old = uptime.process
    before = await node.store.read(recorded(old))
    uptime.start_over()
    await asyncio.sleep(0.02)
    await uptime.save()
    assert await node.store.read(recorded(old)) == before
    assert await node.store.read(recorded(uptime.process)) > before


async def test_uptime_stands_still_while_the_loop_does_not_run(opened):
    rig = await opened()
    uptime = Uptime(rig.node, lambda: True)
    rig.runtime.supervise(uptime.watch_for_pauses, lambda: None)
    await settle()
    before = uptime.now()
    time.sleep(0.6)
    assert uptime.now() == pytest.approx(before)
