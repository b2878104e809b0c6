"""The SDK against the real server, over good and bad networks."""

import asyncio

import pytest

from fracas.clients import LinkState, ServerError, connect
from tests.rig.proxy import Proxy


async def play_out(fight):
    async for prompt in fight.prompts():
        assert await prompt.act(prompt.legal[0])
    return await fight.finished()


async def events_of(fight):
    return [moment.event async for moment in fight.events()]


async def until_link(client, state):
    while client.link is not state:
        await client.changed()


async def assert_seen_whole(server, fight):
    """The client saw each of the fight's events once, as a fresh replay shows them."""
    async with connect(server.url, spectate=True) as viewer:
        replay = await viewer.watch(fight.id, from_start=True)
        assert await events_of(fight) == await events_of(replay)
        assert fight.scene == replay.scene


async def test_two_players_and_a_viewer_agree_and_can_look_the_fight_up(here):
    async with (
        connect(here.url, name="Ada") as ada,
        connect(here.url, name="Bo") as bo,
        connect(here.url, spectate=True) as viewer,
    ):
        hers, his = await asyncio.gather(ada.play("arena"), bo.play("arena"))
        assert [row.fight for row in (await viewer.fights("arena")).rows] == [hers.id]
        seen = await viewer.watch(hers.id)
        result, *_ = await asyncio.gather(play_out(hers), play_out(his), seen.finished())

        assert ({hers.side, his.side}, seen.side) == ({0, 1}, None)
        assert hers.scene.state == his.scene.state == seen.scene.state
        winner, loser = (hers, his) if result["winner"] == hers.side else (his, hers)
        assert (winner.out, loser.out) == (False, True)
        assert [row.fight for row in (await ada.history()).rows] == [hers.id]
        board = await viewer.leaderboard("arena")
        assert board.rows[0].name == winner.scene.sides[winner.side]["name"]
        assert await hers.catalog() == await viewer.catalog("arena")
        assert await viewer.export(hers.id)


async def test_refusals_carry_their_code(here):
    async with connect(here.url) as client:
        for call, code in [
            (client.queue("chess"), "not_found"),
            (client.queue("arena", ["Nobody"]), "bad_loadout"),
            (client.queue("arena", level=2**40), "bad_message"),
            (client.watch("nothing"), "not_found"),
            (client.watch(""), "bad_message"),
            (client.results(), "unauthorized"),
        ]:
            with pytest.raises(ServerError) as refusal:
                await call
            assert refusal.value.code == code
    with pytest.raises(ServerError, match="unauthorized"):
        async with connect(here.url, token="forged"):
            pass


async def test_a_cut_keeps_the_seat_and_the_prompt(here):
    async with Proxy(here.port) as proxy, connect(proxy.url) as client:
        fight = await client.play("arena", versus="bots")
        prompt = await anext(fight.prompts())
        proxy.cut()
        await until_link(client, LinkState.RECONNECTING)
        await asyncio.sleep(1)  # The outage itself.
        proxy.restore()
        assert await anext(fight.prompts()) is prompt
        assert 0 < prompt.ms_left <= 30_000
        await prompt.act(prompt.legal[0])
        await play_out(fight)
    await assert_seen_whole(here, fight)


async def test_a_ticket_outlives_the_server(server):
    async with connect(server.url) as waiter, connect(server.url) as other:
        await waiter.queue("arena")
        server.kill()
        await asyncio.to_thread(server.start)
        assert (await other.play("arena")).id == (await waiter.matched()).id


async def test_a_match_made_while_the_link_was_dead_is_found(here):
    async with Proxy(here.port) as proxy, connect(proxy.url) as ada, connect(here.url) as bo:
        await ada.queue("arena")
        proxy.freeze()
        his = await bo.play("arena")
        proxy.cut()
        proxy.restore()
        hers = await ada.matched()
        assert (hers.id, hers.side) == (his.id, 1 - his.side)
        await hers.forfeit()
        assert (await his.finished())["winner"] == his.side


@pytest.mark.slow
async def test_heartbeats_keep_a_link_through_a_proxy_that_closes_idle_ones(serve, monkeypatch):
    monkeypatch.setattr("fracas.clients.sdk.client.REQUEUE_SECONDS", 600)  # That is traffic too.
    server = serve(heartbeat_seconds=2)
    async with Proxy(server.port, idle_seconds=5) as proxy, connect(proxy.url) as client:
        await client.queue("arena")
        await asyncio.sleep(6)
        assert (client.link, len(proxy.dialled_at)) == (LinkState.ONLINE, 1)


async def test_rooms(here):
    async with connect(here.url, name="Ada") as ada, connect(here.url, name="Bo") as bo:
        await bo.queue("arena")
        assert await bo.leave() is None
        room = await ada.create_room("arena")
        assert ada.room == room
        await bo.join_room(room.code)
        hers, his = await asyncio.gather(ada.matched(), bo.matched())
        assert (hers.id, ada.room, bo.room) == (his.id, None, None)
        await hers.autopilot(True)
        assert (await play_out(his))["rated"] is False

        await ada.create_room("arena")
        await ada.start_room()
        assert [side["bot"] for side in (await ada.matched()).scene.sides] == [False, True]


async def test_a_room_lost_during_an_absence_is_reported(serve_here):
    server = await serve_here(room_grace_seconds=0)
    async with Proxy(server.port) as proxy, connect(proxy.url) as client:
        await client.create_room("arena")
        proxy.cut()
        await asyncio.sleep(0.2)
        proxy.restore()
        with pytest.raises(ServerError, match="is gone"):
            await client.matched()
