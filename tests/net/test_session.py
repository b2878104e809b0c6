import pytest
from structlog.testing import capture_logs
from websockets.frames import Opcode

from fracas.actors import messages
from fracas.net import handlers
from fracas.net.session import MAX_UNANSWERED
from fracas.net.wire import requests
from fracas.net.wire.codes import Close
from fracas.store.query import StoreUnavailable
from tests.net.net_rig import Client, until
from tests.store.fake_fight import FakeFight


@pytest.fixture
async def player(services):
    client = Client(services)
    welcome = await client.ask("hello", name="Ann")
    client.id, client.token = welcome["player"], welcome["token"]
    return client


@pytest.fixture
def stopped_clock(services):
    now = services.node.runtime.now() + 10
    services.node.runtime.now = lambda: now


@pytest.mark.parametrize("kind", ["ping", "modes", "leave", "results"])
async def test_hello_comes_first(services, kind):
    reply = await Client(services).ask(kind, id=1)
    assert (reply["re"], reply["code"], reply["message"]) == (1, "unauthorized", "say hello first")


async def test_requests_sent_behind_hello_are_served_in_order(services, bus):
    client = Client(services)
    for number, kind in enumerate(["hello", "modes", "ping", "hello"]):
        client.request(kind, id=number)
    client.request("act", fight="f", prompt=1, action="hit")
    await until(lambda: bus.asked)
    replies = [(reply["re"], reply["type"]) for reply in client.sent]
    assert replies == list(enumerate(["welcome", "modes", "pong", "error"]))


async def test_an_act_overtakes_a_slow_request_and_waits_only_for_its_verdict(player, bus):
    player.request("forfeit", fight="f", id="slow")
    await until(lambda: bus.asked)
    player.request("act", fight="f", prompt=3, action="hit", id=7)
    answer, reply = bus.asked[1]
    assert (answer, player.sent) == (messages.Answer(player.id, 3, "hit"), [])
    reply(messages.DONE)
    assert player.sent == [{"type": "ack", "fight": "f", "prompt": 3, "re": 7}]


@pytest.mark.parametrize(
    ("verdict", "then"),
    [(messages.DONE, "pong"), (messages.Repeated(), "error"), (messages.NO_SUCH_FIGHT, "error")],
)
async def test_only_an_accepted_act_is_free(player, bus, stopped_clock, verdict, then):
    for prompt in range(200):
        player.request("act", fight="f", prompt=prompt, action="hit")
        bus.asked.pop()[1](verdict)
    player.request("ping")
    assert player.sent[-1]["type"] == then


async def test_unanswered_acts_are_bounded(player, bus):
    for number in range(MAX_UNANSWERED + 1):
        player.request("act", fight="f", prompt=1, action="hit", id=number)
    assert len(bus.asked) == MAX_UNANSWERED
    assert [(r["re"], r["code"]) for r in player.sent] == [(MAX_UNANSWERED, "rate_limited")]


async def test_a_flood_of_unreadable_messages_closes_the_connection(player, stopped_clock):
    for _ in range(1200):
        player.session.receive(Opcode.BINARY, b"\xc1")
    assert player.sent[0]["code"] == "bad_message"
    assert player.closed is Close.ABUSE


@pytest.mark.parametrize(
    ("error", "code", "logged"),
    [(StoreUnavailable("secret"), "unavailable", []), (KeyError("secret"), "internal", ["modes"])],
)
async def test_a_failed_handler_gets_a_reply(player, monkeypatch, error, code, logged):
    async def fail(services, caller, request):
        raise error

    monkeypatch.setitem(handlers.HANDLERS, requests.ListModes, fail)
    with capture_logs() as logs:
        reply = await player.ask("modes")
    assert reply["code"] == code
    assert "secret" not in reply["message"]
    assert [line["request"] for line in logs] == logged
    assert await player.ask("leave") == {"type": "ok"}


async def test_a_notice_during_sign_in_follows_the_welcome(services, bus, monkeypatch):
    def connect(player, session):
        bus.players[player] = session
        bus.notify(player, messages.Matched("f", "duel", 0))

    monkeypatch.setattr(bus, "connect", connect)
    client = Client(services)
    assert (await client.ask("hello"))["type"] == "welcome"
    assert (await client.take())["type"] == "matched"


async def test_a_newer_connection_replaces_the_older(services, bus, player):
    newer = Client(services)
    await newer.ask("hello", token=player.token)
    player.session.end()
    assert (player.closed, newer.closed) == (Close.REPLACED, None)
    assert bus.players == {player.id: newer.session}


async def test_ending_releases_the_ticket_and_the_feeds(player, bus):
    bus.notify(player.id, messages.Matched("f", "duel", 0))
    assert list(bus.fights) == ["f"]
    player.session.end()
    assert bus.lobby_requests[-1] == messages.Depart(player.id, "node.1")
    assert not bus.players
    await until(lambda: not bus.fights)


async def test_watching_again_replaces_the_subscription(services, player, bus):
    fight = FakeFight("f")
    await services.node.store.append([fight.opening()])
    for _ in range(2):
        assert await player.ask("watch", fight="f", after=1) == {"type": "ok", "head": 1}
    assert services.feeds.audience("f") == 1
    assert await player.ask("unwatch", fight="f") == {"type": "ok"}
    await until(lambda: not bus.fights)
