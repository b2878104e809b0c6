"""Who chooses a fighter's action, and when."""

import asyncio

import pytest

from fracas.actors.messages import PlaceOrder, PromptClosed, Remind, SwitchAutopilot
from fracas.engine.commands import Act, Order
from tests.actors.fight_rig import WAIT, settle
from tests.rig.faulty_mode import Faulty, FaultyGame

pytestmark = pytest.mark.looptime


async def test_the_autopilot_plays_at_the_deadline_and_not_before(opened):
    rig = await opened(turn_seconds=5)
    await asyncio.sleep(4.9)
    assert len(rig.commands) == 1
    await asyncio.sleep(0.2)
    assert rig.commands[1:] == [Act(1, "0", WAIT, "timeout")]
    assert rig.published(PromptClosed) == [PromptClosed("ann", 1, "timeout")]


async def test_a_game_may_give_a_tuple_for_a_list_and_a_number_for_a_truth(opened, monkeypatch):
    monkeypatch.setattr(FaultyGame, "legal", lambda game, fighter: (WAIT,))
    monkeypatch.setattr(FaultyGame, "mid_turn", lambda game, fighter: game.turns)
    rig = await opened()
    await rig.answer()
    assert (rig.prompt.prompt, rig.prompt.legal) == (2, [WAIT])


async def test_a_reminder_gives_the_time_that_is_left(opened):
    rig = await opened(turn_seconds=5)
    await asyncio.sleep(2)
    rig.arena.tell(Remind())
    await settle()
    assert (rig.prompt.reminder, rig.prompt.ms_left) == (True, 2990)


async def test_switching_the_autopilot_on_and_off_keeps_the_deadline(opened):
    rig = await opened(turn_seconds=5, pace_ms=3000)
    await rig.ask(SwitchAutopilot("ann", True))
    assert rig.published(PromptClosed) == [PromptClosed("ann", 1, "autopilot")]
    await asyncio.sleep(2)
    await rig.ask(SwitchAutopilot("ann", False))
    assert (rig.prompt.prompt, rig.prompt.ms_left) == (1, 2980)


async def test_an_order_is_played_once_with_no_prompt(opened):
    rig = await opened()
    await rig.ask(PlaceOrder("bob", "1", WAIT, 1))
    await rig.answer()
    assert (rig.commands[-1], rig.prompt.prompt) == (Act(2, "1", WAIT, "order"), 3)
    await rig.answer()
    assert rig.prompt.player == "bob"


async def test_an_order_that_the_rules_refuse_is_dropped_for_a_prompt(opened):
    rig = await opened()
    await rig.ask(PlaceOrder("bob", "1", {"do": "fly"}, 1))
    await rig.answer()
    assert (rig.commands[-1], rig.prompt.player) == (Order("1", None), "bob")


async def test_a_failing_autopilot_gives_way_to_the_first_legal_action(opened):
    rig = await opened(Faulty(), turn_seconds=5)
    await asyncio.sleep(11)
    assert rig.commands[1:] == [Act(1, "0", WAIT, "timeout"), Act(2, "1", WAIT, "timeout")]
