"""Handlers are called here as an HTTP route would call them, with no session."""

from typing import get_args

import pytest

from fracas.actors import messages
from fracas.actors.matchmaking.seating import NO_SUCH_ROOM
from fracas.net import handlers
from fracas.net.auth import Identity
from fracas.net.errors import RequestError
from fracas.net.limits import WRONG_CODES_PER_MINUTE
from fracas.net.services import Caller
from fracas.net.wire import requests
from fracas.store.players import Player
from tests.store.fake_fight import FakeFight

BACKEND, SPECTATOR = Caller(Identity(backend=True)), Caller(Identity())


def player(name, address=None):
    return Caller(Identity(Player(name, name), name), address, "node.1")


async def refusal(services, caller, request):
    with pytest.raises(RequestError) as raised:
        await handlers.serve(services, caller, request)
    return raised.value.error.code


def test_every_request_has_a_handler_or_is_the_sessions_own():
    own = {requests.Hello, requests.Ping, requests.Watch, requests.Unwatch, requests.Act}
    assert set(get_args(requests.AnyRequest)) - own == set(handlers.HANDLERS)


@pytest.mark.parametrize(
    ("table", "outsider"), [(handlers.FOR_PLAYERS, BACKEND), (handlers.FOR_BACKEND, player("ann"))]
)
async def test_a_request_is_refused_to_other_callers(services, bus, table, outsider):
    for kind in table:
        request = kind(
            **{name: "duel" if name == "mode" else None for name in kind.__struct_fields__}
        )
        assert await refusal(services, outsider, request) == "unauthorized"
        assert await refusal(services, SPECTATOR, request) == "unauthorized"
    assert bus.asked == bus.lobby_requests == []


async def test_the_backend_pages_through_results(services):
    for name in "abc":
        await FakeFight(name).whole(services.node.store)
    first = await handlers.serve(services, BACKEND, requests.GetResults(limit=2))
    rest = await handlers.serve(services, BACKEND, requests.GetResults(cursor=first.next))
    assert [[row.fight for row in page.rows] for page in (first, rest)] == [["a", "b"], ["c"]]
    assert await refusal(services, BACKEND, requests.GetResults(cursor="99")) == "stale"
    assert await refusal(services, BACKEND, requests.GetResults(cursor="x")) == "bad_message"


@pytest.mark.parametrize(
    ("caller", "seen"), [(player("ann"), 1), (BACKEND, 1), (player("bob"), 0), (SPECTATOR, 0)]
)
async def test_a_private_fight_is_in_a_history_for_its_owner_alone(services, caller, seen):
    await FakeFight("f", private=True).whole(services.node.store)
    history = await handlers.serve(services, caller, requests.GetHistory("ann"))
    assert len(history.rows) == seen


async def test_a_ticket_is_tied_to_the_callers_connection(services, bus):
    bus.verdict = messages.Queued("duel", "any", None)
    await handlers.serve(services, player("ann"), requests.Queue("duel"))
    assert bus.lobby_requests[-1].entrant.connection == "node.1"


async def test_wrong_room_codes_are_counted_by_address_too(services, bus):
    bus.verdict, join = NO_SUCH_ROOM, requests.Join("ABCD")
    for number in range(WRONG_CODES_PER_MINUTE):
        assert await refusal(services, player(f"guest {number}", "192.0.2.1"), join) == "not_found"
    assert await refusal(services, player("new", "192.0.2.1"), join) == "rate_limited"
    assert await refusal(services, player("new", "192.0.2.2"), join) == "not_found"


async def test_a_fight_that_never_answers_is_unavailable(services, monkeypatch):
    monkeypatch.setattr("fracas.net.services.ASK_SECONDS", 0)
    assert await refusal(services, player("ann"), requests.Forfeit("f")) == "unavailable"
