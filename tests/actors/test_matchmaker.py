"""The matchmaker on its own, on a virtual clock, with a bus that records what it is sent."""

import asyncio
from types import SimpleNamespace

import pytest

from fracas.actors.matchmaking import matches, matchmaker, seating
from fracas.actors.messages import (
    DONE,
    ID_TAKEN,
    UNAVAILABLE,
    Arrive,
    CreateRoom,
    Depart,
    Done,
    Enqueue,
    Entrant,
    FindRoom,
    JoinRoom,
    Leave,
    Refused,
    StartRoom,
)
from fracas.actors.node import Node
from fracas.actors.rulebooks import Rulebook, Rulebooks
from fracas.actors.runtime import Runtime
from fracas.actors.settings import Timing
from fracas.engine.content import load_content
from fracas.engine.duel.mode import DuelMode
from fracas.store import sqlite
from fracas.store.players import Player

pytestmark = pytest.mark.looptime

BOOK = Rulebook.of(DuelMode(), load_content(DuelMode()))
LOADOUT = BOOK.mode.loadout(BOOK.content, None, None)


def entrant(player, key=None, rating=None):
    return Entrant(Player(player, player), "first", "duel", "open", LOADOUT, key, rating)


class Rig:
    def __init__(self):
        self.notices, self.opens, self.db = [], [], sqlite.prepare(":memory:")
        bus = SimpleNamespace(
            notify=lambda *notice: self.notices.append(notice),
            leads=lambda: True,
            open_fight=lambda *opening: self.opens.append(opening),
        )
        node = Node(Runtime(), self, bus, Rulebooks([BOOK]), Timing(room_grace_seconds=60))
        self.matchmaker = matchmaker.Matchmaker(node)

    async def read(self, query):
        return sqlite.run(self.db, query)

    write = read

    async def send(self, request):
        """The list that will hold the reply."""
        replies = []
        self.matchmaker.ask(request, replies.append)
        await asyncio.sleep(0.01)
        return replies

    async def ask(self, request):
        [reply] = await self.send(request)
        return reply

    async def queue(self, *players, **fields):
        return [await self.ask(Enqueue(entrant(player, **fields), False)) for player in players]

    async def answer_open(self, verdict):
        new_fight, reply = self.opens.pop()
        reply(verdict)
        await asyncio.sleep(1)
        return new_fight

    def waiting(self):
        return [each.player.id for each in self.matchmaker.entrants()]


@pytest.fixture
async def rig():
    rig = Rig()
    yield rig
    rig.matchmaker.stop()
    rig.db.close()


async def test_distant_ratings_match_once_the_window_has_grown(rig):
    await rig.queue("ann", rating=1000)
    await rig.queue("bob", rating=1800)
    await asyncio.sleep(9.9)
    assert (rig.waiting(), rig.opens) == (["ann", "bob"], [])
    await asyncio.sleep(0.2)
    setup = (await rig.answer_open(DONE)).setup
    assert ([seat.player for seat in setup.seats], setup.rated) == (["ann", "bob"], True)
    assert rig.waiting() == []


@pytest.mark.parametrize(
    ("key", "away", "kept"), [("k", 5, True), ("j", 5, False), ("k", 31, False)]
)
async def test_a_ticket_sent_again_soon_after_a_drop_keeps_its_wait(rig, key, away, kept):
    await rig.queue("ann", rating=1000, key="k")
    await asyncio.sleep(6)
    await rig.ask(Depart("ann", "first"))
    await asyncio.sleep(away)
    await rig.queue("ann", rating=1000, key=key)
    await rig.queue("bob", rating=1800)
    assert bool(rig.opens) == kept


async def test_a_repeated_key_names_its_fight_and_does_not_queue_again(rig):
    await rig.queue("ann", "ann", "bob", key="k")
    new_fight = await rig.answer_open(DONE)
    [queued] = await rig.queue("ann", key="k")
    assert (queued.fight, rig.waiting()) == (new_fight.fight, [])


@pytest.mark.parametrize("last", [DONE, ID_TAKEN])
async def test_a_request_waits_through_retries_until_the_fight_is_on_disk(rig, last):
    await rig.queue("ann", "bob")
    replies = await rig.send(Leave("ann"))
    attempts = [await rig.answer_open(UNAVAILABLE) for _ in range(2)]
    assert replies == []
    new_fight = await rig.answer_open(last)
    assert attempts == [new_fight] * 2
    assert (replies, rig.opens) == ([Done(new_fight.fight)], [])


async def test_both_players_hear_that_their_fight_was_refused(rig):
    await rig.queue("ann", "bob")
    await rig.answer_open(full := Refused("full", "no room"))
    assert rig.notices == [("ann", full), ("bob", full)]
    assert await rig.ask(Leave("ann")) == DONE


async def test_a_player_whose_rival_had_a_used_key_queues_again(rig):
    rig.db.execute(
        "INSERT INTO seats (fight, side, player, queue_key, playing)"
        " VALUES ('older', 0, 'ann', 'k', TRUE)"
    )
    await rig.queue("ann", "bob", key="k")
    await rig.answer_open(ID_TAKEN)
    assert (rig.waiting(), rig.opens) == (["bob"], [])


async def test_waiting_requests_are_bounded_and_answered_at_a_stop(rig):
    await rig.queue("ann", "bob")
    held = [await rig.send(Leave("ann")) for _ in range(matches.MAX_WAITING_PER_PLAYER)]
    assert await rig.ask(Leave("ann")) == UNAVAILABLE
    assert not any(held)
    rig.matchmaker.stop()
    assert held == [[UNAVAILABLE]] * len(held)


async def test_a_ticket_goes_only_with_the_connection_that_holds_it(rig):
    await rig.queue("ann")
    await rig.ask(Arrive("ann", "second"))
    await rig.ask(Depart("ann", "first"))
    assert rig.waiting() == ["ann"]
    await rig.ask(Depart("ann", "second"))
    assert rig.waiting() == []


async def test_a_player_is_in_one_place(rig):
    await rig.queue("ann")
    room = await rig.ask(CreateRoom(entrant("ann")))
    assert rig.waiting() == ["ann"]
    await rig.queue("ann")
    assert await rig.ask(FindRoom(room.code)) == seating.NO_SUCH_ROOM
    assert (await rig.ask(StartRoom("ann"))).code == "not_found"


async def test_a_full_room_starts_a_private_fight_and_is_remembered_for_a_while(rig):
    code = (await rig.ask(CreateRoom(entrant("ann")))).code
    room = await rig.ask(JoinRoom(entrant("bob"), f" {code[:3]}-{code[3:]}".lower()))
    assert rig.notices == [("ann", room)]
    new_fight = await rig.answer_open(DONE)
    assert (new_fight.private, new_fight.setup.rated) == (True, False)
    assert await rig.ask(JoinRoom(entrant("bob"), code)) == room
    assert await rig.ask(JoinRoom(entrant("eve"), code)) == seating.ROOM_STARTED
    await asyncio.sleep(matches.MATCH_MEMORY_SECONDS)
    assert await rig.ask(FindRoom(code)) == seating.NO_SUCH_ROOM


async def test_a_seat_is_held_for_the_grace_period_after_each_disconnection(rig):
    room = await rig.ask(CreateRoom(entrant("ann")))
    await rig.ask(Depart("ann", "first"))
    await asyncio.sleep(59)
    assert await rig.ask(Arrive("ann", "second")) == room
    await asyncio.sleep(59)
    await rig.ask(Depart("ann", "second"))
    await asyncio.sleep(59)
    assert rig.waiting() == ["ann"]
    await asyncio.sleep(2)
    assert await rig.ask(FindRoom(room.code)) == seating.NO_SUCH_ROOM
