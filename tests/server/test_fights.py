"""A fight from queue to replay, over real sockets."""

import asyncio
import json
from hashlib import sha256

import pytest

from fracas.engine.registry import find_mode
from tests.rig.server import fracas
from tests.rig.wire import JSON, MSGPACK, first_prompted, pair_up


@pytest.mark.parametrize("subprotocol", [MSGPACK, JSON, None])
async def test_everyone_gets_the_same_events(here, dial, subprotocol):
    fight, players = await pair_up(dial, here)
    spectator = await dial(here, subprotocol, spectate=True)
    assert (await spectator.ask("watch", fight=fight, after=0))["head"] >= 1
    result, _ = await asyncio.gather(*(player.play_out(fight) for player in players))
    await spectator.ending(fight)

    events = players[0].events(fight)
    assert events == players[1].events(fight) == spectator.events(fight)
    assert [side["player"] for side in events[0]["sides"]] == [p.player for p in players]
    assert events[0]["seed_hash"] == sha256(result["seed"].encode()).hexdigest()
    assert (result["reason"], result["rated"]) == ("won", True)
    assert result["places"][result["winner"]] == 1
    assert not any(message["type"] == "prompt" for message in spectator.received)


async def test_a_prompt_follows_its_event_and_shows_the_committed_sheet(here, dial):
    player = await dial(here)
    await player.ask("queue", mode="arena", versus="bots")
    fight = (await player.take("matched"))["fight"]
    assert (await player.play_out(fight))["rated"] is False

    rules, view, seq, prompts = find_mode("arena"), None, 0, []
    for message in player.received:
        for event in message.get("events", ()):
            view, seq = rules.apply(view, event) if view else event["state"], seq + 1
        if message["type"] == "prompt":
            assert message["seq"] == seq
            assert message["sheet"] in view["fighters"]
            prompts.append(message["prompt"])
    assert len(prompts) == len(set(prompts)) > 3


async def test_a_snapshot_is_the_fold_of_the_events_before_it(here, dial):
    fight, players = await pair_up(dial, here)
    for _ in range(5):
        player, prompt, _ = await first_prompted(players)
        await player.answer(prompt, -1)
    spectator = await dial(here, spectate=True)
    snapshot = await spectator.ask("watch", fight=fight)
    await asyncio.gather(*(player.play_out(fight) for player in players))
    await spectator.ending(fight)

    events = players[0].events(fight)
    view = events[0]["state"]
    for event in events[1 : snapshot["seq"]]:
        view = find_mode("arena").apply(view, event)
    assert snapshot["seq"] > 5
    assert snapshot["state"] == view
    assert spectator.events(fight) == events[snapshot["seq"] :]


async def test_resuming_from_any_event_gives_exactly_the_rest(serve_here, dial):
    server = await serve_here(max_requests_per_second=1000)
    fight, players = await pair_up(dial, server)
    await asyncio.gather(*(player.play_out(fight, -1) for player in players))
    events = players[0].events(fight)
    viewer = await dial(server, spectate=True)
    for after in range(len(events)):
        viewer.received.clear()
        assert (await viewer.ask("watch", fight=fight, after=after))["head"] == len(events)
        await viewer.ending(fight)
        assert viewer.events(fight) == events[after:]
    assert await viewer.refusal("watch", fight=fight, after=len(events) + 1) == "bad_message"


async def test_an_action_sent_again_is_acknowledged_and_applied_once(server, dial):
    fight, players = await pair_up(dial, server)
    player, prompt, other = await first_prompted(players)
    replies = await asyncio.gather(*(player.answer(prompt) for _ in range(3)))
    assert [reply["type"] for reply in replies] == ["ack"] * 3
    assert server.metric("fracas_entries_total") == 2
    assert (await player.answer(prompt, 1))["code"] == "stale"
    assert (await other.answer(prompt))["code"] == "not_yours"

    await other.ask("forfeit", fight=fight)
    assert (await player.answer(prompt))["type"] == "ack"
    assert (await player.answer(prompt, 1))["code"] == "stale"


async def test_the_autopilot_can_be_switched_without_moving_the_deadline(serve_here, dial):
    server = await serve_here(pace_ms=60_000)
    fight, players = await pair_up(dial, server)
    player, prompt, _ = await first_prompted(players)
    await asyncio.sleep(0.3)
    await player.ask("autopilot", fight=fight, on=True)
    assert (await player.take("prompt_closed"))["prompt"] == prompt["prompt"]
    assert (await player.answer(prompt))["code"] == "stale"

    await player.ask("autopilot", fight=fight, on=False)
    again = await player.take("prompt")
    assert again["prompt"] == prompt["prompt"]
    assert again["ms_left"] <= prompt["ms_left"] - 290


async def test_an_order_is_played_once_at_the_fighters_next_turn(here, dial):
    fight, players = await pair_up(dial, here)
    player, prompt, other = await first_prompted(players)
    theirs = [f["id"] for f in player.events(fight)[0]["state"]["fighters"]]
    fighter = theirs[players.index(other) * 3]
    order = {
        "fight": fight,
        "fighter": fighter,
        "action": {"type": "attack"},
        "after": prompt["seq"],
    }
    assert await player.refusal("order", **order) == "not_yours"
    assert await other.refusal("order", **order | {"fighter": "nobody"}) == "not_found"
    assert (await other.ask("order", **order))["type"] == "ok"

    await player.answer(prompt)
    await player.take("prompt")
    assert other.poll("prompt") is None
    assert await other.refusal("order", **order) == "stale"


@pytest.mark.parametrize("actions", [[{"type": "fly"}], [{"type": "attack"}, None]])
async def test_an_illegal_or_cancelled_order_leaves_the_turn_to_the_player(here, dial, actions):
    fight, players = await pair_up(dial, here)
    player, prompt, other = await first_prompted(players)
    fighter = player.events(fight)[0]["state"]["fighters"][players.index(other) * 3]["id"]
    for action in actions:
        await other.ask("order", fight=fight, fighter=fighter, action=action, after=prompt["seq"])
    await player.answer(prompt)
    assert (await other.take("prompt"))["fighter"] == fighter


@pytest.mark.parametrize("mode", ["arena", "duel", "army", "royale"])
async def test_an_illegal_order_for_an_open_prompt_does_not_stop_the_clock(serve_here, dial, mode):
    player = await dial(await serve_here(turn_seconds=1))
    await player.ask("queue", mode=mode, versus="bots")
    placed = {"type": "error"}
    while placed["type"] != "ok":  # On a busy machine the turn may be over first.
        prompt = await player.take("prompt")
        order = {"fighter": prompt["fighter"], "action": {"type": "dance"}, "after": prompt["seq"]}
        placed = await player.ask("order", fight=prompt["fight"], **order)
    assert (await player.take("prompt_closed", prompt=prompt["prompt"]))["reason"] == "timeout"


async def test_a_forfeit_ends_the_fight_and_closes_the_prompt(here, dial):
    fight, players = await pair_up(dial, here)
    player, prompt, other = await first_prompted(players)
    assert (await other.ask("forfeit", fight=fight))["type"] == "ok"
    result = await player.ending(fight)
    assert (result["reason"], result["winner"]) == ("forfeit", players.index(player))
    assert (await player.answer(prompt))["code"] == "stale"


async def test_unwatch_stops_the_events(here, dial):
    fight, players = await pair_up(dial, here)
    spectator = await dial(here, spectate=True)
    await spectator.ask("watch", fight=fight)
    assert (await spectator.ask("fights"))["rows"][0]["audience"] == 1
    await spectator.ask("unwatch", fight=fight)
    await asyncio.gather(*(player.play_out(fight) for player in players))
    assert (await spectator.ask("fights", finished=True))["rows"][0]["fight"] == fight
    assert spectator.events(fight) == []


async def test_watches_sent_together_each_get_their_own_reply_in_order(here, dial):
    fight, _ = await pair_up(dial, here)
    spectator = await dial(here, spectate=True)
    kinds = ["watch", "watch", "unwatch", "watch", "unwatch"]
    await asyncio.gather(*(spectator.ask(kind, fight=fight) for kind in kinds))
    replies = [message["type"] for message in spectator.received[1:] if "re" in message]
    assert replies == ["snapshot", "snapshot", "ok", "snapshot", "ok"]


async def test_a_killed_server_carries_its_fights_on(server, dial):
    fight, players = await pair_up(dial, server)
    player, acted, other = await first_prompted(players)
    await player.answer(acted)
    open_prompt = await other.take("prompt")
    shown = other.events(fight)
    server.kill()
    server.start()

    player, other = await dial(server, token=player.token), await dial(server, token=other.token)
    assert [(row["fight"], row["ended"]) for row in other.welcome["fights"]] == [(fight, False)]
    for resumed in (player, other):
        await resumed.ask("watch", fight=fight, after=0)
    assert (await player.answer(acted))["type"] == "ack"
    again = await other.take("prompt")
    assert again | {"ms_left": 0} == open_prompt | {"ms_left": 0}
    await other.answer(again)
    result, _ = await asyncio.gather(player.play_out(fight), other.play_out(fight))
    assert other.events(fight)[: len(shown)] == shown

    for source in (["--db", server.db], ["--url", server.url]):
        assert fracas("replay", fight, "--verify", *source).stdout.startswith("verified")
    printed = fracas("replay", fight, "--db", server.db, "--json").stdout.splitlines()
    assert [json.loads(line) for line in printed] == other.events(fight)
    log = server.log_file.read_text()
    assert fight in log
    assert not any(secret in log for secret in (player.token, other.token, result["seed"]))


async def test_requests_before_hello_and_unknown_ones_are_refused(server, dial):
    client = await dial(server, silent=True)
    assert await client.refusal("modes") == "unauthorized"
    assert await client.refusal("hello", token="made up") == "unauthorized"
    await client.hello(name="Ada", surplus="ignored")
    assert await client.refusal("hello") == "bad_message"
    assert await client.refusal("dance") == "bad_message"
    assert await client.refusal("queue", mode="chess") == "not_found"
    assert await client.refusal("queue", mode="arena", loadout=[{"pow": 9999}]) == "bad_loadout"
    assert "arena" in [row["mode"] for row in (await client.ask("modes"))["modes"]]
    assert len((await client.ask("catalog", mode="arena"))["catalog"]["heroes"]) >= 12
    assert server.get("/healthz") == (200, "ok\n")


async def test_each_fight_has_a_seed_of_its_own(serve, dial):
    seeds = set()
    for server in serve(seed=None), serve(seed=None):
        player = await dial(server)
        await player.ask("queue", mode="arena", versus="bots")
        seeds.add((await player.play_out((await player.take("matched"))["fight"]))["seed"])
    assert [len(bytes.fromhex(seed)) for seed in seeds] == [16, 16]
