"""With nothing failing, it makes no difference which node a client is on."""

import asyncio

import pytest
from msgspec.structs import replace
from nats import connect as connect_to_nats

from fracas.actors.messages import Batch, PromptOpened
from fracas.net.bus.envelopes import unpack_news
from fracas.net.bus.rpc import RESEND_SECONDS
from fracas.store.records import pack
from tests.net.cluster.lossy_bus import LossyBus
from tests.rig.backend import BACKEND_KEY, KEYS, all_rows, start
from tests.rig.cluster import Cluster
from tests.rig.services import Nats
from tests.rig.wire import eventually, first_prompted


@pytest.fixture(scope="module")
def nodes(tmp_path_factory, postgres):
    folder, db = tmp_path_factory.mktemp("cluster"), asyncio.run(postgres.new_database())
    with Nats() as nats, Cluster(folder, db, nats.url, lease_seconds=20, **KEYS) as cluster:
        yield asyncio.run(cluster.grow(3, lobby_seconds=600))
    assert cluster.tracebacks() == []


async def test_players_and_spectators_on_any_nodes_share_a_fight(nodes, dial):
    for turn in range(3):
        here, there, beyond = nodes[turn:] + nodes[:turn]
        players = [await dial(here), await dial(there)]
        for player in players:
            await player.ask("queue", mode="arena")
        [fight] = {(await player.take("matched"))["fight"] for player in players}
        spectator = await dial(beyond, spectate=True)
        await spectator.ask("watch", fight=fight, after=0)
        for _ in range(20):  # A node that is slow to answer is left out of the count.
            rows = await all_rows(players[0], "fights")
            if audience := {row["fight"]: row["audience"] for row in rows}[fight]:
                break
        assert audience == 1
        player, prompt, _ = await first_prompted(players)
        assert (await player.answer(prompt))["type"] == "ack"
        await asyncio.gather(*(one.play_out(fight) for one in players), spectator.ending(fight))
        assert players[0].events(fight) == players[1].events(fight) == spectator.events(fight)
        assert (await player.answer(prompt))["type"] == "ack"
        assert (await player.answer(prompt, choice=-1))["code"] == "stale"
        assert (await spectator.ask("fights", finished=True))["rows"][0]["fight"] == fight


async def test_a_lobby_spans_the_nodes_and_a_ticket_goes_with_its_connection(nodes, dial):
    players = [await dial(node) for node in nodes]

    def sizes(player):
        return [
            len(message["players"]) for message in player.received if message["type"] == "lobby"
        ]

    for player in players:
        await player.ask("queue", mode="royale")
    for player in players:
        await player.until(lambda player=player: 3 in sizes(player))
        assert len((await player.ask("lobbies"))["lobbies"][0]["players"]) == 3
    players[1].cut()
    players[2].cut()
    await players[0].until(lambda: sizes(players[0])[-1] == 1)
    await players[0].ask("leave")


async def test_of_many_on_all_nodes_one_gets_a_rooms_last_seat(nodes, dial):
    host = await dial(nodes[1])
    code = (await host.ask("create", mode="arena"))["code"]
    guests = [await dial(node) for node in nodes * 4]
    replies = await asyncio.gather(*(guest.ask("join", code=code) for guest in guests))
    assert sorted(reply.get("code") for reply in replies) == [code] + ["full"] * 11
    [seated] = [guest for guest, reply in zip(guests, replies, strict=True) if "players" in reply]
    assert (await host.take("matched"))["fight"] == (await seated.take("matched"))["fight"]


async def test_a_sign_in_elsewhere_replaces_the_connection_and_takes_its_place(nodes, dial):
    first = await dial(nodes[0])
    await first.ask("queue", mode="duel", key="ticket")
    second = await dial(nodes[1], token=first.token)
    assert await first.closed() == 4003
    assert second.welcome["ticket"]["key"] == "ticket"
    await (await dial(nodes[2])).ask("queue", mode="duel")
    prompt = await second.take("prompt")
    third = await dial(nodes[2], token=first.token)
    assert await second.closed() == 4003
    await third.ask("watch", fight=third.welcome["fights"][0]["fight"], after=0)
    assert (await third.take("prompt"))["prompt"] == prompt["prompt"]


async def test_an_erased_player_is_shut_out_on_any_node(nodes, dial):
    backend, erased, other = [
        await dial(node, token=token)
        for node, token in zip(nodes, (BACKEND_KEY, None, None), strict=True)
    ]
    fight = await start(backend, f"erase {erased.player}", erased, other)
    assert (await backend.ask("erase", player=erased.player))["type"] == "ok"
    assert await erased.closed() == 4004
    assert (await other.ending(fight))["reason"] == "forfeit"


async def test_new_fights_even_out_the_nodes(nodes, dial):
    backend, player = await dial(nodes[0], token=BACKEND_KEY), await dial(nodes[0])
    for number in range(30):
        await start(backend, f"spread {number}", player)
    counts = [node.metric("fracas_fights") for node in nodes]
    assert sum(counts) >= 30
    assert min(counts) >= 5  # Not 10, since nodes report their counts at different moments.


@pytest.mark.parametrize("fight", [">", "*", "a b", "a.b", "x\r\nPING", "🗡" * 128])
async def test_an_id_is_only_text_to_the_bus(nodes, dial, fight):
    player = await dial(nodes[0])
    assert await player.refusal("act", fight=fight, prompt=1, action={}) == "not_found"
    assert nodes[0].logged("bus lost") == []


async def test_events_cross_the_bus_once_for_each_node_that_watches(cluster, nats, dial):
    async with LossyBus(nats.port) as bus:
        await cluster.grow(3, bus=bus.url, lease_seconds=20)
        starter = await dial(cluster.nodes[0])
        await starter.ask("queue", mode="arena", versus="bots")
        fight = (await starter.take("matched"))["fight"]
        owner = await cluster.owner(fight)
        watching, _ = (node for node in cluster.nodes if node is not owner)
        player = await dial(owner, token=starter.token)
        await starter.closed()
        await player.ask("watch", fight=fight, after=0)
        prompt = await player.take("prompt")
        spectators = [await dial(watching, spectate=True) for _ in range(20)]
        for spectator in spectators:
            await spectator.ask("watch", fight=fight, after=0)
        bus.carried.clear()
        # The owner's reminders cross once NATS has taken the spectators' subscription.
        await eventually(lambda: any(to.endswith(f".news.{fight}") for to, _ in bus.carried))
        bus.carried.clear()
        await player.answer(prompt)
        await asyncio.gather(player.play_out(fight), *(one.ending(fight) for one in spectators))
        crossed = [
            number
            for subject, payload in bus.carried
            if subject.endswith(f".news.{fight}")
            for news in unpack_news(payload)
            if isinstance(news, Batch)
            for number in range(news.seq, news.head + 1)
        ]
        assert crossed == list(range(prompt["seq"] + 1, len(player.events(fight)) + 1))


async def test_a_prompt_that_comes_after_its_ack_is_not_shown(cluster, nats, dial):
    async with LossyBus(nats.port) as bus:
        nodes = await cluster.grow(2, bus=bus.url, lease_seconds=20, pace_ms=600_000, **KEYS)
        players = [await dial(node) for node in nodes]
        fight = await start(await dial(nodes[0], token=BACKEND_KEY), "key", *players)
        remote = players[1 - nodes.index(await cluster.owner(fight))]
        player, prompt, _ = await first_prompted(players)
        if player is not remote:
            await player.answer(prompt)
            prompt = await remote.take("prompt")
        with_prompt = [message for message in bus.carried if b"legal" in message[1]][-1]
        bus.loses = lambda subject: ".news." in subject
        assert (await remote.answer(prompt))["type"] == "ack"
        bus.loses = lambda subject: False
        async with await connect_to_nats(nats.url) as publisher:
            await publisher.publish(with_prompt[0], pack(as_new(with_prompt[1])))
        await remote.ask("forfeit", fight=fight)
        await remote.ending(fight)
        assert remote.poll("prompt") is None


def as_new(payload):
    prompts = (news for news in unpack_news(payload) if isinstance(news, PromptOpened))
    return [replace(prompt, reminder=False) for prompt in prompts]


async def test_what_must_not_be_lost_comes_by_the_database(cluster, nats, dial):
    async with LossyBus(nats.port) as bus:
        nodes = await cluster.grow(2, bus=bus.url, lease_seconds=20, **KEYS)
        players = [await dial(node) for node in nodes]
        bus.loses = lambda subject: ".player." in subject or ".news." in subject
        fight = await start(await dial(nodes[0], token=BACKEND_KEY), "key", *players)
        for player in players:
            assert (await player.take("matched"))["fight"] == fight
        await players[0].ask("forfeit", fight=fight)
        for player in players:
            assert (await player.ending(fight))["reason"] == "forfeit"
        bus.loses = lambda subject: True
        await dial(nodes[1], token=players[0].token)
        assert await players[0].closed() == 4003


async def test_a_lost_request_is_not_repeated_for_a_connection_that_has_gone(cluster, nats, dial):
    async with LossyBus(nats.port) as bus:
        nodes = await cluster.grow(2, bus=bus.url, lease_seconds=20)
        matchmaker = cluster.matchmaker()
        player = await dial(nodes[1 - nodes.index(matchmaker)])
        bus.loses = lambda subject: ".node." in subject and not bus.lost
        queueing = asyncio.create_task(player.ask("queue", mode="duel"))
        await eventually(lambda: bus.lost)
        queueing.cancel()
        player.cut()
        await asyncio.sleep(1.5 * RESEND_SECONDS)
        await eventually(lambda: matchmaker.metric("fracas_tickets") == 0)


async def test_emotes_and_a_rematch_cross_nodes(nodes, dial):
    ada, bo, backend = (
        await dial(nodes[1]),
        await dial(nodes[2]),
        await dial(nodes[0], token=BACKEND_KEY),
    )
    first = await start(backend, "before a rematch", ada, bo, rated=True)
    await bo.take("matched")
    await ada.ask("emote", fight=first, emote="hello")
    assert (await bo.take("emote"))["side"] == 0
    await ada.ask("forfeit", fight=first)
    await ada.ask("rematch", fight=first)
    assert (await bo.take("rematch_asked"))["sides"] == [0]
    await bo.ask("rematch", fight=first)
    second = (await bo.take("matched"))["fight"]
    assert (await ada.ask("rematch", fight=first))["fight"] == second != first
    await ada.ask("forfeit", fight=second)
