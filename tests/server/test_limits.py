"""Each limit holds, says so, and spares everyone else."""

import asyncio
import re

import pytest
from websockets.exceptions import ConnectionClosed

from fracas.net.limits import Addresses
from fracas.net.settings import Limits
from tests.rig.faulty_mode import ACTIONS
from tests.rig.manual import ROOT
from tests.rig.wire import JSON, eventually, first_prompted, pair_up

SHOUT, WIN = ACTIONS.index("shout"), ACTIONS.index("win")


async def test_a_message_may_have_16_kib_whole_or_in_fragments(server, dial):
    def ping_of(size):
        return '{"type": "ping", "id": 7}'.ljust(size)

    for in_fragments in (False, True):
        client = await dial(server, JSON)
        for size in (16_384, 16_385):
            text = ping_of(size)
            await client.socket.send(
                [text[:10], text[10:9000], text[9000:]] if in_fragments else text
            )
        assert await client.closed() == 1009
        assert [message["type"] for message in client.received] == ["welcome", "pong"]


async def test_nesting_and_numbers_are_bounded(server, dial):
    def nested(levels):
        return [nested(levels - 1)] if levels else 1

    client = await dial(server)
    assert await client.refusal("queue", mode="arena", loadout=nested(15)) == "bad_loadout"
    for loadout in (nested(16), 2**31, b"bytes", float("nan"), {1: 2}):
        assert await client.refusal("queue", mode="arena", loadout=loadout) == "bad_message"
    assert await client.refusal("watch", fight="x", after=2**31) == "bad_message"


async def test_the_rate_limit_spares_accepted_answers_and_other_clients(serve, dial):
    server = serve(max_requests_per_second=2)
    fight, players = await pair_up(dial, server)
    player, prompt, other = await first_prompted(players)
    replies = await asyncio.gather(*(player.ask("ping") for _ in range(12)))
    limited = [reply for reply in replies if reply["type"] == "error"]
    assert limited
    assert all(r["code"] == "rate_limited" and 0 < r["retry_ms"] <= 500 for r in limited)
    assert (await other.ask("ping"))["type"] == "pong"

    assert (await player.answer(prompt))["type"] == "ack"
    await asyncio.gather(player.play_out(fight), other.play_out(fight))
    assert not any(message["type"] == "error" for message in other.received)


@pytest.mark.parametrize("flood", ["ping", "junk", "act", "ping frame"])
async def test_a_flood_ends_the_connection(serve, dial, flood):
    client = await dial(serve(max_requests_per_second=2))
    act = {"type": "act", "fight": "none", "prompt": 1, "action": {}}
    for _ in range(200):
        if client.socket.close_code is not None or client.socket.state.name != "OPEN":
            break
        if flood == "ping frame":
            await client.socket.ping()
        else:
            await client.send(act if flood == "act" else {"type": flood})
    assert await client.closed() == 1008


async def test_hello_must_come_in_time(serve, dial):
    server = serve(hello_seconds=1.5)
    mute, refused = await dial(server, silent=True), await dial(server, silent=True)
    await refused.refusal("hello", token="made up")
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(b"GET /ws HTTP/1.1\r\n")
    assert (await mute.closed(), await refused.closed()) == (4002, 4004)
    assert await asyncio.wait_for(reader.read(), 30) == b""


async def test_a_full_server_says_so_and_still_answers_probes(serve, dial):
    server = serve(max_connections=2)
    first, _ = await dial(server), await dial(server)
    assert await (await dial(server, silent=True)).closed() == 1013
    assert server.get("/healthz")[0] == 200
    await first.socket.close()
    await eventually(lambda: server.metric("fracas_connections") == 2)
    await dial(server)


async def test_addresses_are_counted_behind_a_trusted_proxy_alone(serve, dial):
    async def admitted(server, forwarded_for):
        options = {"additional_headers": {"X-Forwarded-For": forwarded_for}}
        client = await dial(server, silent=True, options=options)
        try:
            return bool(await client.hello())
        except (ConnectionError, ConnectionClosed):
            assert await client.closed() == 1013
            return False

    proxied = serve(max_connections_per_address=1, trusted_proxies="127.0.0.0/8")
    assert await admitted(proxied, "203.0.113.1")
    assert await admitted(proxied, "203.0.113.2")
    assert not await admitted(proxied, "198.51.100.9, 203.0.113.1")

    direct = serve(max_connections_per_address=1, exempt_loopback=False)
    assert await admitted(direct, "203.0.113.1")
    assert not await admitted(direct, "203.0.113.2")


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "counted"),
    [
        ("127.0.0.1", "", None),
        ("::1", "203.0.113.1", None),
        ("203.0.113.1", "127.0.0.1", "203.0.113.1"),
        ("::ffff:203.0.113.1", "", "203.0.113.1"),
        ("2001:db8::1:2", "", "2001:db8::/64"),
        ("192.0.2.1", "127.0.0.1, 203.0.113.1, 192.0.2.2", "203.0.113.1"),
        ("192.0.2.1", "203.0.113.7:50000, 192.0.2.2:443", "203.0.113.7"),
        ("192.0.2.1", "[2001:db8::1]:443", "2001:db8::/64"),
        ("192.0.2.1", "[2001:db8::1]", "2001:db8::/64"),
        ("192.0.2.1", "2001:db8::1:50000", "2001:db8::/64"),
        ("192.0.2.1", "[::ffff:203.0.113.7]:443", "203.0.113.7"),
        ("192.0.2.1", "nonsense", "unreadable"),
    ],
)
def test_whom_a_connection_counts_against(peer, forwarded_for, counted):
    addresses = Addresses(Limits(trusted_proxies="192.0.2.0/24"))
    assert addresses.of(peer, forwarded_for) == counted


async def test_fights_subscriptions_and_names_are_bounded(serve, dial):
    server = serve(max_fights_per_player=2, max_fights=3, max_subscriptions=1, max_name_length=3)
    player, other, fights = await dial(server, name="Ada"), await dial(server), []
    for key, client in zip("abc", (player, player, other), strict=True):
        await client.ask("queue", mode="arena", versus="bots", key=key)
        fights.append((await client.take("matched"))["fight"])
    assert await player.refusal("queue", mode="arena") == "full"
    await other.ask("queue", mode="arena", versus="bots", key="d")
    assert (await other.take("error"))["code"] == "full"

    viewer = await dial(server, spectate=True)
    for _ in range(2):
        assert (await viewer.ask("watch", fight=fights[0]))["type"] == "snapshot"
    assert await viewer.refusal("watch", fight=fights[1]) == "full"
    assert await (await dial(server, silent=True)).refusal("hello", name="Adam") == "bad_message"


@pytest.mark.slow
async def test_a_stalled_reader_is_dropped_and_resumes_a_long_replay(serve_faulty, dial):
    server = serve_faulty(max_backlog_bytes=100_000)
    fight, players = await pair_up(dial, server, "faulty")
    stalled = await dial(server, spectate=True)
    await stalled.ask("watch", fight=fight, after=0)
    stalled.socket.transport.pause_reading()
    dropped = 'fracas_drops_total{reason="too_slow"}'
    while dropped not in server.metrics():
        for player in players * 10:
            await player.answer(await player.take("prompt"), SHOUT)
    stalled.socket.transport.resume_reading()
    assert await stalled.closed() in (4001, 1006)

    memory = []
    for _ in range(2):
        for player in players * 300:
            await player.answer(await player.take("prompt"), SHOUT)
        memory.append(server.metric("process_resident_memory_bytes"))
    await players[0].answer(await players[0].take("prompt"), WIN)
    # The first twelve megabytes fill the caches, and the second leave nothing behind.
    assert memory[1] - memory[0] < 4_000_000

    back = await dial(server, spectate=True)
    await back.ask("watch", fight=fight, after=len(stalled.events(fight)))
    back.socket.transport.pause_reading()
    await asyncio.sleep(0.5)
    back.socket.transport.resume_reading()
    await back.ending(fight)
    await players[0].ending(fight)
    assert stalled.events(fight) + back.events(fight) == players[0].events(fight)
    assert server.metric(dropped) == 1


async def test_metrics_count_and_name_nobody(server, dial):
    fight, players = await pair_up(dial, server)
    player, prompt, _ = await first_prompted(players)
    await player.answer(prompt)
    await eventually(lambda: server.metric("fracas_loop_lag_seconds_count"))
    assert server.metric("fracas_connections") >= 3
    assert server.metric("fracas_fights") == 1
    assert server.metric("fracas_actors") == 5  # the matchmaker, an arena, its feed, two heroes
    assert server.metric("fracas_turn_latency_seconds_count") == 1
    assert server.metric("fracas_commit_latency_seconds_count") == 2
    text = server.get("/metrics")[1]
    assert fight not in text
    assert player.player not in text

    manual = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    reported = set(re.findall(r"^# TYPE (fracas_\w+)", text, re.MULTILINE))
    assert set() < reported <= set(re.findall(r"`(fracas_\w+)", manual))
