"""The audience, and its delay."""

import time

from tests.rig.wire import first_prompted, pair_up


async def take_turns(players, count):
    for _ in range(count):
        player, prompt, _ = await first_prompted(players)
        assert (await player.answer(prompt))["type"] == "ack"


async def test_fights_lists_players_and_audience(here, dial):
    fight, players = await pair_up(dial, here)
    viewers = [await dial(here, spectate=True), await dial(here)]
    for viewer in viewers:
        await viewer.ask("watch", fight=fight)
    (row,) = (await viewer.ask("fights"))["rows"]
    assert [side["player"] for side in row["sides"]] == [player.player for player in players]
    assert (row["audience"], row["ended_ms"], row["rated"]) == (2, None, True)
    viewers[0].cut()
    await viewer.ask("unwatch", fight=fight)
    await players[0].ask("forfeit", fight=fight)
    assert (await viewer.ask("fights"))["rows"] == []


async def test_nothing_gives_a_live_fights_present_to_a_delayed_spectator(serve, dial):
    server = serve(spectator_delay_seconds=3600)
    fight, players = await pair_up(dial, server)
    opening = len((await players[0].take("events"))["events"])
    await take_turns(players, 4)
    head = len(players[0].events(fight))
    assert head > opening + 2
    for restarted in (False, True):
        if restarted:
            server.kill()
            server.start()
        for hello in ({"spectate": True}, {}, {"spectate": True, "token": players[0].token}):
            viewer = await dial(server, **hello)
            assert (await viewer.ask("watch", fight=fight))["seq"] == opening
            for after in (head + 1, head, opening + 1, 0):
                assert (await viewer.ask("watch", fight=fight, after=after))["head"] == opening
            await viewer.take("events")
            assert await viewer.refusal("export", fight=fight) == "illegal"
            assert (await viewer.ask("history", player=players[0].player))["rows"] == []
            (row,) = (await viewer.ask("fights"))["rows"]
            assert row["places"] is row["report"] is None
            assert len(viewer.events(fight)) == opening
            assert not viewer.poll("prompt")
    back = await dial(server, token=players[0].token)
    assert (await back.ask("watch", fight=fight))["seq"] >= head


async def test_spectators_get_every_event_and_none_early(serve_here, dial):
    server = await serve_here(spectator_delay_seconds=1)
    fight, players = await pair_up(dial, server)
    live, resumed = await dial(server, spectate=True), await dial(server, spectate=True)
    await live.ask("watch", fight=fight, after=0)
    await take_turns(players, 4)
    await players[0].ask("forfeit", fight=fight)
    await players[0].ending(fight)
    await resumed.ask("watch", fight=fight, after=2)
    happened = {}
    while message := players[0].poll("events"):
        for number in range(message["seq"], message["seq"] + len(message["events"])):
            happened[number] = message["at_ms"]
    await live.take("events")  # The opening is shown at once.
    seen = 0
    while seen < max(happened):
        message = await live.take("events")
        seen = message["seq"] + len(message["events"]) - 1
        assert time.time() * 1000 >= happened[seen] + 1000 - 5
    await resumed.ending(fight)
    assert live.events(fight) == players[0].events(fight)
    assert resumed.events(fight) == players[0].events(fight)[2:]
