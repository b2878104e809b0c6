"""Lobbies and turns over real sockets."""

import asyncio

import pytest

from tests.engine.royale.royale_rig import truce, use
from tests.rig.server import fracas
from tests.rig.wire import PATIENCE, eventually

END = {"type": "end_turn"}
NIGHTSHADE = """
default_build = "fool"
bulbs = {}
builds.fool = { summary = "", shares = { life = 1 }, weapons = [], chips = ["nightshade"] }

[items.nightshade]
kind = "chip"
level = 1
cost = 1
range = [0, 0]
effects = [{ type = "life_damage", value = [100, 100] }]
"""
GARDENER = {"weapons": [], "chips": ["plant_sprout"], "stats": {"life": 1000}}


async def joined(dial, server, levels, **ticket):
    players = []
    for level in levels:
        players.append(await dial(server, name=f"Level {level}"))
        reply = await players[-1].ask("queue", mode="royale", level=level, **ticket)
        assert reply["type"] == "queued", reply
    return players


def latest_lobby(player):
    return next((each for each in reversed(player.received) if each["type"] == "lobby"), None)


async def lobby_of(player, size):
    """The lobby as last pushed to a player, once it is of this size."""
    await player.until(lambda: (lobby := latest_lobby(player)) and len(lobby["players"]) == size)
    return latest_lobby(player)


async def prompted(players):
    """The next player to be prompted, and its prompt."""
    async with asyncio.timeout(PATIENCE):
        while True:
            for player in players:
                if prompt := player.poll("prompt"):
                    return player, prompt
            await asyncio.sleep(0.01)


async def act(player, prompt, action):
    return await player.ask("act", fight=prompt["fight"], prompt=prompt["prompt"], action=action)


async def test_lobbies_are_by_tier_and_count_down_20_seconds_from_the_tenth(here, dial):
    novice = await dial(here)
    for ticket, why in [
        ({"level": 19}, "levels 20 to 301"),
        ({"level": 302}, "levels 20 to 301"),
        ({"level": 20, "loadout": {"stats": {"strength": 700}}}, "level 20 has 145"),
        ({"level": 20, "loadout": {"chips": ["punishment"]}}, "needs level 100"),
    ]:
        refusal = await novice.ask("queue", mode="royale", **ticket)
        assert (refusal["code"], why in refusal["message"]) == ("bad_loadout", True), refusal

    edges = [20, 99, 100, 199, 200, 299, 300, 301]
    players = await joined(dial, here, edges)
    for index, player in enumerate(players):
        low, high = edges[index // 2 * 2 :][:2]
        lobby = await lobby_of(player, 2)
        assert (lobby["tier"], lobby["starts_in_ms"]) == (f"{low}-{high}", None)
        assert [each["name"] for each in lobby["players"]] == [f"Level {low}", f"Level {high}"]

    await joined(dial, here, [50] * 7)
    assert (await lobby_of(players[0], 9))["starts_in_ms"] is None
    for _ in range(2):
        (tenth,) = await joined(dial, here, [50])
        assert 19_000 < (await lobby_of(players[0], 10))["starts_in_ms"] <= 20_000
        await tenth.ask("leave")
        assert (await lobby_of(players[0], 9))["starts_in_ms"] is None


async def test_a_fight_starts_when_the_countdown_ends_and_never_holds_over_20(serve_here, dial):
    server, clock = await serve_here(lobby_seconds=3), asyncio.get_running_loop().time
    players = [await dial(server) for _ in range(21)]
    began = clock()
    await asyncio.gather(*(player.ask("queue", mode="royale") for player in players))

    def matched():
        return [p for p in players if any(each["type"] == "matched" for each in p.received)]

    await eventually(lambda: len(matched()) >= 20)
    seated = matched()
    (left_out,) = set(players) - set(seated)
    matches = [await player.take("matched") for player in seated]
    assert clock() - began >= 3
    assert len({match["fight"] for match in matches}) == 1
    assert sorted(match["side"] for match in matches) == list(range(20))
    started = (await seated[0].take("events"))["events"][0]
    assert [side["bot"] for side in started["sides"]] == [False] * 20
    assert (await lobby_of(left_out, 1))["starts_in_ms"] is None


@pytest.mark.slow
async def test_a_turns_actions_share_one_deadline(serve, dial, tmp_path):
    server = serve(turn_seconds=4, content=truce(tmp_path))
    (player,) = await joined(dial, server, [301], versus="bots", loadout={"chips": ["compost"]})
    first = await player.take("prompt")
    started = player.events(first["fight"])[0]
    assert [side["bot"] for side in started["sides"]] == [False] + [True] * 9
    assert {sheet["level"] for sheet in started["state"]["fighters"][:10]} == {301}

    await asyncio.sleep(0.5)
    assert (await act(player, first, use("pistol", "l2")))["code"] == "illegal"
    assert (await act(player, first, use("compost", "l1")))["type"] == "ack"
    second = await player.take("prompt")
    assert second["prompt"] != first["prompt"]
    assert second["ms_left"] <= first["ms_left"] - 500
    assert (await player.take("prompt_closed"))["prompt"] == second["prompt"]

    next_turn = await player.take("prompt")
    assert next_turn["ms_left"] > second["ms_left"]
    assert (next_turn["sheet"]["tp_used"], next_turn["sheet"]["power"]) == (0, 2)


async def test_a_bulb_is_a_hero_actor_of_its_owners_player_and_ends_with_it(serve, dial):
    server = serve(lobby_seconds=0, turn_seconds=600)
    players = await joined(dial, server, [100] * 10, loadout=GARDENER)
    owner, prompt = await prompted(players)
    actors = server.metric("fracas_actors")
    await act(owner, prompt, next(each for each in prompt["legal"] if each["type"] == "use"))
    prompt = await owner.take("prompt")

    # The round's tick reaches each hero, which shows its sheet in its next prompt.
    turns, player = [], owner
    for _ in range(12):
        await act(player, prompt, END)
        player, prompt = await prompted(players)
        turns.append((player is owner, prompt["sheet"]["kind"], prompt["sheet"]["power"]))
    rivals = [(False, "leek", 0)] * 9
    assert turns == [(True, "bulb", 0), *rivals, (True, "leek", 2), (True, "bulb", 2)]
    # A hero starts with its first prompt.
    assert server.metric("fracas_actors") == actors + len(rivals) + 1

    server.kill()
    server.start()
    others = [await dial(server, token=each.token) for each in players if each is not owner]
    owner = await dial(server, token=owner.token)
    for player in owner, *others:
        await player.ask("watch", fight=prompt["fight"])
    assert (await owner.take("prompt"))["sheet"] == prompt["sheet"]
    actors = server.metric("fracas_actors")
    await owner.ask("forfeit", fight=prompt["fight"])
    await prompted(others)
    # The next player's hero has started, so the bulb's has stopped.
    assert server.metric("fracas_actors") == actors


async def test_a_defeated_player_queues_again_while_it_watches_the_end(serve, dial, tmp_path):
    (tmp_path / "royale.toml").write_text(NIGHTSHADE)
    options = {"lobby_seconds": 0, "turn_seconds": 600, "max_fights_per_player": 1}
    server = serve(content=tmp_path, **options)
    players = await joined(dial, server, [20] * 10)
    loser, prompt = await prompted(players)
    fight = prompt["fight"]
    assert await loser.refusal("queue", mode="royale") == "full"
    await act(loser, prompt, use("nightshade", prompt["fighter"]))
    assert (await loser.ask("queue", mode="royale"))["type"] == "queued"
    assert (await lobby_of(loser, 1))["tier"] == "20-99"

    for _ in range(8):
        player, prompt = await prompted(players)
        await act(player, prompt, use("nightshade", prompt["fighter"]))
    result = await loser.ending(fight)
    side = (await loser.take("matched"))["side"]
    assert (result["reason"], result["rated"], result["places"][side]) == ("won", True, 10)
    replay = fracas("replay", fight, "--url", server.url, "--verify")
    assert (replay.returncode, "erified" in replay.stdout) == (0, True), replay.stderr
