"""Links that drop, freeze and go quiet."""

import asyncio
from itertools import product

import pytest

from fracas.clients import LinkState, connect
from fracas.engine.registry import installed_modes
from tests.rig.proxy import Proxy
from tests.rig.wire import eventually

MODES = list(installed_modes())


@pytest.mark.slow
async def test_a_player_cut_off_for_7_or_45_seconds_carries_on(serve, dial):
    server = serve(turn_seconds=170)

    async def through_a_tunnel(mode, seconds, misses_events):
        async with Proxy(server.port) as proxy, connect(proxy.url) as client:
            fight = await client.play(mode, versus="bots")
            prompt = await anext(fight.prompts())
            ms_left = prompt.ms_left
            proxy.cut()
            acting = asyncio.create_task(prompt.act(prompt.legal[0]))
            await asyncio.sleep(seconds)
            assert client.link is not LinkState.ONLINE
            assert not acting.done()

            # The server's own word that the clock stood, before the phone is back to use it.
            peek = await dial(server, token=client.welcome.token)
            await peek.ask("watch", fight=fight.id)
            again = await peek.take("prompt")
            assert again["ms_left"] == pytest.approx(ms_left, abs=3000)
            if misses_events:  # As if the action had got through, and nothing that followed it.
                await peek.answer(again)
                await peek.take("events")

            proxy.restore()
            assert await acting
            await fight.forfeit()
            await asyncio.wait_for(_caught_up(fight, await dial(server, spectate=True)), 60)

    cases = product(MODES, (7, 45), (False, True))
    await asyncio.gather(*(through_a_tunnel(*case) for case in cases))


async def _caught_up(fight, viewer):
    """The client's events, up to its own forfeit, are the journal's."""
    await viewer.ask("watch", fight=fight.id, after=0)
    seen = []
    async for moment in fight.events():
        seen.append(moment.event)
        if moment.event["type"] == "forfeited":
            break
    await viewer.until(lambda: len(viewer.events(fight.id)) >= len(seen))
    assert seen == viewer.events(fight.id)[: len(seen)]


async def test_a_ticket_passes_to_the_connection_that_replaces_its_own(server, dial):
    old = await dial(server)
    await old.ask("queue", mode="arena")
    new = await dial(server, token=old.token)
    assert new.welcome["ticket"]["mode"] == "arena"
    assert await old.closed() == 4003
    await (await dial(server)).ask("queue", mode="arena")
    assert (await new.take("matched"))["mode"] == "arena"


async def test_the_server_gives_up_on_a_silent_link_and_keeps_a_quiet_one(serve, dial):
    server = serve(heartbeat_seconds=2)
    dead, quiet = await dial(server), await dial(server)
    await dead.ask("queue", mode="arena")
    dead.socket.transport.pause_reading()
    await eventually(lambda: 'fracas_drops_total{reason="silent"}' in server.metrics())
    assert server.metric("fracas_tickets") == 0
    dead.socket.transport.resume_reading()
    assert await dead.closed() == 4002
    # It has sent nothing but its library's answers to ping frames.
    assert (await quiet.ask("ping"))["type"] == "pong"


@pytest.mark.slow
async def test_after_three_missed_turns_the_autopilot_plays_until_the_player_acts(serve, dial):
    server = serve(turn_seconds=0.3, pace_ms=60)

    async def doze_and_wake(mode):
        """False if the player was beaten too soon to tell."""
        player = await dial(server)
        await player.ask("queue", mode=mode, versus="bots")
        fight = (await player.take("matched"))["fight"]

        async def in_time(news):
            await player.until(lambda: news() or player.result(fight))
            return news()

        def closures():
            return [m["reason"] for m in player.received if m["type"] == "prompt_closed"]

        def switches():
            return [e["on"] for e in player.events(fight) if e["type"] == "autopilot"]

        if not await in_time(lambda: "autopilot" in closures()):
            return False
        assert closures()[:4] == ["timeout"] * 3 + ["autopilot"]
        assert switches() == [True]
        missed = await player.take("prompt_closed", reason="autopilot")
        late = await player.take("prompt", prompt=missed["prompt"])
        assert (await player.answer(late))["code"] == "stale"
        return await in_time(lambda: switches()[:2] == [True, False])

    async def see_it_in(mode):
        while not await doze_and_wake(mode):
            pass

    await asyncio.gather(*map(see_it_in, MODES))


async def test_a_fight_that_everyone_has_left_still_ends(serve, dial):
    server = serve(turn_seconds=0.05)
    for mode in MODES:
        player = await dial(server)
        await player.ask("queue", mode=mode, versus="bots")
        await player.take("matched")
        player.cut()
    await eventually(lambda: len(server.logged("fight ended")) == len(MODES))
    assert {line["reason"] for line in server.logged("fight ended")} <= {"won", "draw"}
    await eventually(lambda: server.metric("fracas_actors") == 1)
