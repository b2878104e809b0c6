"""What one fight, and one player in it, may add to the journal."""

import asyncio

import pytest

from fracas.actors.fight import allowance
from fracas.actors.messages import DONE, Abandon, Answer, PlaceOrder, SwitchAutopilot
from fracas.engine.commands import Abort, SetAutopilot
from fracas.engine.fight import SPARE_REQUESTS
from tests.actors.fight_rig import WAIT, WIN

pytestmark = pytest.mark.looptime

SHOUT = {"do": "shout"}


@pytest.mark.parametrize("limit", [{"max_fight_entries": 3}, {"max_fight_bytes": 50_000}])
@pytest.mark.parametrize(("last", "reason"), [(SHOUT, "aborted"), (WIN, "won")])
async def test_a_full_fight_can_only_end_even_after_a_recovery(opened, limit, last, reason):
    rig = await opened(**limit)
    assert [await rig.answer(SHOUT), await rig.answer(SHOUT)] == [[DONE], [DONE]]
    rig.arena.stop()
    await rig.recover()
    await rig.answer(last)
    assert (len(rig.commands), rig.events[-1]["reason"]) == (4, reason)


async def test_an_entry_that_is_too_large_is_never_stored(opened, monkeypatch):
    monkeypatch.setattr(allowance, "MAX_ENTRY_BYTES", 10_000)
    rig = await opened()
    await rig.answer(SHOUT)
    assert rig.commands[1:] == [Abort()]


async def test_orders_and_switches_are_counted_and_can_always_be_undone(opened):
    rig = await opened(pace_ms=600_000)
    for number in range(SPARE_REQUESTS - 1):
        assert await rig.ask(PlaceOrder("bob", "1", {"do": number}, 1)) == [DONE]
    assert await rig.ask(SwitchAutopilot("bob", True)) == [DONE]
    rig.arena.stop()
    await rig.recover()
    assert await rig.ask(SwitchAutopilot("bob", False)) == [DONE]
    for request in PlaceOrder("bob", "1", WAIT, 1), SwitchAutopilot("bob", True):
        assert [reply.code for reply in await rig.ask(request)] == ["full"]
    assert await rig.ask(PlaceOrder("bob", "1", None, 1)) == [DONE]
    await rig.answer()
    await rig.answer()
    assert await rig.ask(PlaceOrder("bob", "1", WAIT, len(rig.events))) == [DONE]


async def test_only_an_answer_from_since_it_went_away_brings_a_player_back(opened):
    rig = await opened(turn_seconds=1, pace_ms=500)
    await asyncio.sleep(7)
    assert {"type": "autopilot", "side": 0, "on": True} in rig.events
    back = SetAutopilot(0, False)
    for prompt in (1, 3, 9999):
        assert [reply.code for reply in await rig.ask(Answer("ann", prompt, WAIT))] == ["stale"]
    assert back not in rig.commands
    for _ in range(2):
        await rig.ask(Answer("ann", 5, WAIT))
        await asyncio.sleep(10)
        assert rig.commands.count(back) == 1


async def test_a_fight_with_a_player_left_cannot_be_abandoned(opened):
    rig = await opened()
    await rig.ask(Abandon("ann"))
    assert len(rig.commands) == 1
