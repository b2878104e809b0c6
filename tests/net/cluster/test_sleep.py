"""Sleeping fights on real nodes, of which only the owner knows that they sleep."""

import pytest

from tests.rig.admin import call
from tests.rig.backend import KEYS, signed
from tests.rig.cluster import name_of
from tests.rig.wire import eventually, first_prompted

pytestmark = pytest.mark.slow


async def test_any_node_wakes_one_and_they_outlast_their_owner(cluster, dial):
    # With room for only two awake, the survivor has to take the others as those go to sleep.
    nodes = await cluster.grow(2, admin_port=0, modes="arena", max_fights=2, **KEYS)
    fights = []
    for number in range(8):
        players = [{"player": f"{name}{number}", "name": name} for name in "ab"]
        terms = {"key": str(number), "mode": "arena", "clock": {"turn_seconds": 3600}}
        fights.append((await call(nodes[0], "start_fight", players=players, **terms))["fight"])
        if number % 2:
            await eventually(
                lambda: sum(node.metric("fracas_sleeping") for node in nodes) == len(fights)
            )
    owner = await cluster.owner(fights[0])
    [other] = set(nodes) - {owner}

    players = [await dial(other, token=signed(name)) for name in ("a0", "b0")]
    for player in players:
        await player.ask("watch", fight=fights[0])
    player, prompt, _ = await first_prompted(players)
    assert (await player.answer(prompt))["type"] == "ack"

    owner.kill()
    await eventually(lambda: other.metric("fracas_fights") == len(fights))
    await eventually(lambda: other.metric("fracas_sleeping") == len(fights) - 1)
    found = await call(other, "inspect", fight=fights[0])
    assert (found["node"], [one["online"] for one in found["players"]]) == (
        name_of(other),
        [True, True],
    )
