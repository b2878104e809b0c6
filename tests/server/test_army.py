"""Army battles on a real server."""

import asyncio
import re

from tests.engine.army.army_rig import ARMY, army
from tests.rig.server import fracas
from tests.rig.wire import JSON, first_prompted, pair_up


async def test_a_battle_is_played_watched_resumed_after_a_crash_and_verified(serve, dial):
    server = serve(max_requests_per_second=1000)
    fight, players = await pair_up(dial, server, "army")
    for _ in range(7):
        player, prompt, _ = await first_prompted(players)
        assert prompt["sheet"]["kind"] == "platoon"
        assert (await player.answer(prompt, -1))["type"] == "ack"
    await first_prompted(players)
    shown = players[0].events(fight)

    server.kill()
    server.start()
    players = [await dial(server, token=player.token) for player in players]
    spectator = await dial(server, JSON, spectate=True)
    snapshot = await spectator.ask("watch", fight=fight)
    for player in players:
        await player.ask("watch", fight=fight, after=len(shown))
    result, _ = await asyncio.gather(*(player.play_out(fight) for player in players))
    await spectator.ending(fight)

    events = shown + players[0].events(fight)
    view = events[0]["state"]
    for event in events[1 : snapshot["seq"]]:
        view = ARMY.apply(view, event)
    assert snapshot["state"] == view
    assert spectator.events(fight) == events[snapshot["seq"] :]
    assert (result["reason"], result["rated"]) == ("won", True)
    lost = {s["name"]: s["max_count"] for s in view["fighters"] if s["side"] != result["winner"]}
    assert result["report"]["losses"][1 - result["winner"]] == lost
    verified = fracas("replay", fight, "--verify", "--url", server.url)
    assert verified.returncode == 0, verified.stderr
    assert "verified" in verified.stdout.casefold()


async def test_the_server_checks_the_budget_and_a_forfeit_has_its_report(here, dial):
    player = await dial(here)
    refused = await player.ask("queue", mode="army", loadout=army(("Titan", 6)))
    assert refused["code"] == "bad_loadout"
    assert "20000 over the budget" in refused["message"]

    await player.ask("queue", mode="army", loadout=army(("Titan", 5)), versus="bots")
    prompt = await player.take("prompt")
    fight = prompt["fight"]
    await player.ask("forfeit", fight=fight)
    result = await player.ending(fight)
    assert (result["reason"], result["winner"]) == ("forfeit", 1)
    assert result["report"]["losses"][0] == {"Titan": 5 - prompt["sheet"]["count"]}


def test_an_army_is_composed_and_played_in_the_terminal(server, tmp_path):
    options = "--versus", "bots", "--name", "Ada", "--config", tmp_path, "--url", server.url
    picks = "magic 2, 4 titans, max priest smite"
    done = fracas("play", "army", *options, "--loadout", picks, input="2\n1\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Army: Ada against" in done.stdout
    assert re.search(r"Priest +\d+ .* smite|✖ Priest", done.stdout)
    assert re.search(r"Your turn: .*Titan", done.stdout)
    assert re.search(r"Ada lost .*\n(.*\n)+You (win!|lose\.)", done.stdout)
