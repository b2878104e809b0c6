"""Duels over real sockets."""

import asyncio
import json
import re

from tests.rig.server import fracas
from tests.rig.wire import pair_up

# What differs between any two fights, whatever is chosen in them.
INCIDENTAL = {"fight", "player", "token", "seed", "seed_hash", "at_ms", "ms_left", "mark"}


async def meet(dial, server):
    """A private duel of a Monk, on side 0, and a Rogue; with each one's first prompt."""
    monk, rogue = await dial(server, name="Ada"), await dial(server, name="Bo")
    room = await monk.ask("create", mode="duel", loadout={"class": "Monk"}, level=20)
    await rogue.ask("join", code=room["code"], loadout={"class": "Rogue"}, level=21)
    prompts = [await player.take("prompt") for player in (monk, rogue)]
    return prompts[0]["fight"], (monk, rogue), prompts


def levels(player, fight):
    return [sheet["level"] for sheet in player.events(fight)[0]["state"]["fighters"]]


def comparable(data):
    if isinstance(data, dict):
        return {key: key in INCIDENTAL or comparable(value) for key, value in data.items()}
    return list(map(comparable, data)) if isinstance(data, list) else data


async def test_a_rated_duel_is_queued_for_played_watched_and_replayed(server, dial):
    players = [await dial(server), await dial(server)]
    for player, level in zip(players, (3, 90), strict=True):
        await player.ask("queue", mode="duel", level=level)
    fight, _ = [(await player.take("matched"))["fight"] for player in players]
    spectator = await dial(server, spectate=True)
    await spectator.ask("watch", fight=fight, after=0)
    result, _ = await asyncio.gather(*(player.play_out(fight) for player in players))
    await spectator.ending(fight)

    assert players[0].events(fight) == players[1].events(fight) == spectator.events(fight)
    assert (result["reason"], result["rated"]) == ("won", True)
    assert levels(spectator, fight) == [50, 50]
    replay = fracas("replay", fight, "--url", server.url, "--verify")
    assert (replay.returncode, "erified" in replay.stdout) == (0, True), replay.stderr


async def test_neither_answer_makes_the_other_stale(server, dial):
    fight, players = await pair_up(dial, server, "duel")
    for order in ((0, 1), (1, 0)):
        prompts = [await player.take("prompt") for player in players]
        assert prompts[0]["seq"] == prompts[1]["seq"]
        for side in order:
            assert (await players[side].answer(prompts[side]))["type"] == "ack"
    at_once = [player.answer(await player.take("prompt")) for player in players]
    assert [reply["type"] for reply in await asyncio.gather(*at_once)] == ["ack", "ack"]
    for player in players:
        await player.take("prompt")
        assert player.events(fight)[-1] == {"type": "round_ended", "round": 3}
        assert not player.poll("prompt_closed")


async def test_a_pending_choice_survives_a_crash_and_stays_secret(server, dial):
    fight, (monk, rogue), prompts = await meet(dial, server)
    assert levels(monk, fight) == [20, 21]
    await monk.answer(prompts[0], 2)
    server.kill()
    server.start()

    monk, rogue = [await dial(server, token=player.token) for player in (monk, rogue)]
    for player in (monk, rogue):
        assert (await player.ask("watch", fight=fight, after=1))["head"] == 1
    assert (await monk.answer(prompts[0], 2))["type"] == "ack"
    assert (await monk.answer(prompts[0], 1))["code"] == "stale"
    again = await rogue.take("prompt")
    assert comparable(again) == comparable(prompts[1])
    assert (await monk.take("private"))["view"] == {"chosen": "Nerve Pinch"}
    assert not monk.poll("prompt")
    assert (await rogue.take("private"))["view"] is None
    await rogue.answer(again)
    await monk.take("prompt")
    assert monk.events(fight)[0]["moves"] == {"a": "Nerve Pinch", "b": "Quick Cut"}


async def overheard(dial, server, secret):
    """All that the Rogue and spectators can get while the Monk's second choice is pending."""
    fight, (monk, rogue), prompts = await meet(dial, server)
    live = await dial(server, spectate=True)
    await live.ask("watch", fight=fight)
    for player, prompt in zip((monk, rogue), prompts, strict=True):
        await player.answer(prompt)
    pending, _ = await monk.take("prompt"), await rogue.take("prompt")
    await live.take("events")
    rogue.received.clear()
    live.received.clear()
    assert (await monk.answer(pending, secret))["type"] == "ack"

    for guess in (*pending["legal"], {"type": "junk"}):
        probe = {"fight": fight, "prompt": pending["prompt"], "action": guess}
        for prober in (rogue, live):
            assert await prober.refusal("act", **probe) in ("not_yours", "stale", "unauthorized")
        await rogue.refusal("order", fight=fight, fighter="a", action=guess, after=0)
    await rogue.refusal("export", fight=fight)
    late, resumed = await dial(server, spectate=True), await dial(server, spectate=True)
    await late.ask("watch", fight=fight)
    await resumed.ask("watch", fight=fight, after=0)
    await resumed.until(lambda: len(resumed.events(fight)) == pending["seq"])
    back = await dial(server, token=rogue.token)
    await rogue.closed()
    await back.ask("watch", fight=fight)
    await back.take("prompt")
    await back.ask("watch", fight=fight, after=0)
    prompt = await back.take("prompt")
    await back.until(lambda: back.events(fight))

    listeners = rogue, live, late, resumed, back
    for listener in listeners[1:]:
        await listener.ask("ping")
    before = comparable([listener.received for listener in listeners])
    # Had the choice leaked to a batch still on its way, it would come before this.
    await back.answer(prompt)
    revealed = await late.take("events")
    assert revealed["seq"] == pending["seq"] + 1
    return before, revealed["events"][0]["moves"]["a"]


async def test_fights_that_differ_only_in_a_pending_choice_send_the_same_messages(server, dial):
    attack, heal = await overheard(dial, server, 0), await overheard(dial, server, 3)
    assert (attack[1], heal[1]) == ("Iron Palm", "Meditate")
    assert attack[0] == heal[0]
    kinds = set(re.findall(r'"type": "(\w+)"', json.dumps(attack[0])))
    assert {"snapshot", "events", "prompt", "error"} <= kinds


def test_a_named_monster_is_fought_from_the_terminal(server, tmp_path):
    options = "--versus", "bots", "--loadout", "monk, 2", "--level", 7, "--config", tmp_path
    log = fracas("play", "duel", *options, "--url", server.url, input="4\n").stdout
    assert re.search(r"1 Iron Palm: \d+ by power", log)
    assert "Monk uses Meditate" in log
    assert "Dire Wolf uses" in log
    assert re.search(r"You (win!|lose\.)", log)
