"""What an arena does in each of its phases."""

import asyncio

import pytest

from fracas.actors.fight.arena import MAX_DEFERRED_REQUESTS
from fracas.actors.fight.mail import Open
from fracas.actors.messages import DONE, UNAVAILABLE, Answer, Concede, Repeated
from fracas.actors.runtime import Actor
from fracas.engine import IllegalAction
from fracas.engine.commands import Act, Forfeit, Start
from tests.actors.fight_rig import WAIT, WIN, settle
from tests.rig.faulty_mode import FaultyGame

pytestmark = pytest.mark.looptime


async def test_nothing_is_shown_before_the_commit(opened):
    rig = await opened()
    rig.disk.answering.clear()
    shown = list(rig.bus.news)
    replies = await rig.answer()
    assert (replies, rig.bus.news) == ([], shown)
    rig.disk.answering.set()
    await settle()
    assert replies == [DONE]
    assert (rig.events[-1]["do"], rig.prompt.player) == ("wait", "bob")


@pytest.mark.patches
async def test_a_turn_takes_four_messages_between_the_arena_and_its_heroes(opened, monkeypatch):
    rig, told, tell = await opened(), [], Actor.tell
    monkeypatch.setattr(Actor, "tell", lambda *call: (told.append(call[1]), tell(*call)))
    await rig.answer()
    names = [type(message).__name__ for message in told]
    assert names == ["FromPlayer", "Committed", "TurnTaken", "YourTurn"]


async def test_requests_wait_for_a_commit_in_order_up_to_a_limit(opened):
    rig = await opened()
    rig.disk.answering.clear()
    await rig.answer()
    repeats = [await rig.answer() for _ in range(MAX_DEFERRED_REQUESTS - 1)]
    forfeit, one_too_many = await rig.ask(Concede("bob")), await rig.answer()
    assert one_too_many == [UNAVAILABLE]
    rig.disk.answering.set()
    await settle()
    assert (forfeit, repeats) == ([DONE], [[Repeated()]] * len(repeats))
    assert rig.commands == [Start(), Act(1, "0", WAIT, "player"), Forfeit(1)]


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (Answer("eve", 1, WAIT), "not_yours"),
        (Answer("bob", 1, WAIT), "not_yours"),
        (Answer("ann", 2, WAIT), "stale"),
        (Answer("ann", 1, {"do": "fly"}), "illegal"),
    ],
)
async def test_a_refused_answer_changes_nothing(opened, answer, code):
    rig = await opened()
    assert [reply.code for reply in await rig.ask(answer)] == [code]
    assert rig.commands == [Start()]
    assert await rig.answer() == [DONE]


async def test_a_refusal_from_the_middle_of_an_action_rebuilds_the_fight(opened, monkeypatch):
    def refuse(game, fighter, action):
        game.turns += 1
        raise IllegalAction("too late to say so")

    rig = await opened()
    with monkeypatch.context() as patch:
        patch.setattr(FaultyGame, "act", refuse)
        assert await rig.answer() == [UNAVAILABLE]
    assert await rig.answer() == [DONE]
    assert rig.events[-1]["turn"] == 1


async def test_a_stall_refuses_requests_and_costs_no_turn(opened):
    rig = await opened(turn_seconds=5)
    rig.disk.full = True
    assert await rig.answer() == [UNAVAILABLE]
    assert await rig.ask(Concede("bob")) == [UNAVAILABLE]
    await asyncio.sleep(60)
    rig.disk.full = False
    await asyncio.sleep(1)
    assert rig.commands == [Start(), Act(1, "0", WAIT, "player")]
    assert (rig.prompt.player, rig.prompt.ms_left) == ("bob", 5000)


async def test_no_clock_runs_out_while_the_node_cannot_serve(opened):
    rig = await opened(turn_seconds=5)
    rig.can_serve = False
    await asyncio.sleep(60)
    assert rig.commands == [Start()]
    rig.can_serve = True
    rig.arena.restart_clocks()
    await asyncio.sleep(6)
    assert rig.commands[1:] == [Act(1, "0", WAIT, "timeout")]


async def test_a_halted_arena_stops_only_after_its_pending_write(opened):
    rig = await opened()
    rig.disk.answering.clear()
    replies = await rig.answer()
    rig.arena.halt()
    assert (await rig.ask(Concede("bob")), rig.stopped) == ([UNAVAILABLE], [])
    rig.disk.answering.set()
    await settle()
    assert (replies, rig.stopped, rig.runtime.actors) == ([DONE], [rig.fight], {})


async def test_a_fenced_arena_shows_nothing_and_stops(opened):
    rig = await opened()
    rig.disk.fenced.add(rig.fight)
    assert await rig.answer() == [UNAVAILABLE]
    assert (len(rig.events), rig.stopped) == (1, [rig.fight])


async def test_a_repeated_open_starts_nothing(opened):
    rig, replies = await opened(), []
    rig.arena.tell(Open(rig.new_fight, replies.append))
    await settle()
    assert (replies, rig.commands, len(rig.bus.notices)) == ([DONE], [Start()], 2)


async def test_a_recovered_fight_carries_on_and_a_finished_one_stops(opened):
    rig = await opened()
    await rig.answer()
    rig.arena.stop()
    await rig.recover()
    assert (rig.prompt.player, rig.prompt.prompt) == ("bob", 2)
    await rig.answer(WIN)
    assert rig.events[-1]["winner"] == 1
    await rig.recover()
    assert (len(rig.stopped), rig.runtime.actors) == (3, {})


async def test_entries_that_arrive_during_a_commit_share_the_next(opened):
    rig = await opened()
    rig.disk.answering.clear()
    openings = [await rig.open() for _ in range(5)]
    rig.disk.answering.set()
    await settle()
    assert openings == [[DONE]] * 5
    assert [len(commit) for commit in rig.disk.commits] == [1, 1, 4]
