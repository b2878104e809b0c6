"""An operator's requests, each sent to another node than the one that it concerns."""

from fracas.store.players import FOR_GOOD_MS
from tests.rig.admin import call
from tests.rig.backend import BACKEND_KEY, KEYS, signed, start, walkover
from tests.rig.cluster import name_of
from tests.rig.services import rows
from tests.rig.wire import eventually, first_prompted


async def test_any_node_serves_an_operator(cluster, dial):
    nodes = await cluster.grow(2, admin_port=0, modes="arena", **KEYS)
    backend = await dial(nodes[0], token=BACKEND_KEY)
    ada, bo = [await dial(node, token=signed(id_)) for node, id_ in zip(nodes, "ab", strict=True)]
    foul = await walkover(backend, "foul", ada, bo, rated=True)
    for node in nodes:
        await call(node, "void", fight=foul)
    assert (await call(nodes[1], "leaderboard", mode="arena"))["rows"] == []

    fight = await start(backend, "k", ada, bo)
    owner = await cluster.owner(fight)
    [other] = set(nodes) - {owner}
    found = await call(other, "inspect", fight=fight)
    assert (found["node"], len(found["waiting"])) == (name_of(owner), 1)

    await call(other, "drain", 404, node="nowhere")
    for node in (other, owner, other):
        await call(node, "drain", node=name_of(owner))
    assert await (ada, bo)[nodes.index(owner)].closed() == 1012
    late = await dial(owner, silent=True)
    await late.send({"type": "hello", "token": ada.token})
    assert (await late.closed(), owner.get("/readyz")[0], owner.stop()) == (1012, 503, 0)
    assert (await call(other, "inspect", fight=fight))["node"] == name_of(other)
    players = [await dial(other, token=each.token) for each in (ada, bo)]
    for each in players:
        await each.ask("watch", fight=fight)
    player, prompt, _ = await first_prompted(players)
    assert (await player.answer(prompt))["type"] == "ack"

    # The last node has nobody to hand over to, until one starts.
    await call(other, "drain")
    assert await cluster.owner(fight) is other
    owner.start()
    await eventually(lambda: other.logged("node drained"))
    await call(other, "abort", fight=fight)
    assert (await call(owner, "result", fight=fight))["row"]["reason"] == "aborted"

    # A ban whose notice the bus has lost.
    ada = await dial(owner, token=ada.token)
    await rows(cluster.db, f"UPDATE players SET banned_until_ms = {FOR_GOOD_MS} WHERE id = 'a'")
    assert (await ada.take("error"))["message"] == "you are banned for good"
    await call(owner, "unban", player="a")
    await call(owner, "rename", player="a", name="Player 17")
    assert (await dial(owner, token=signed("a", name="Ada"))).welcome["name"] == "Player 17"
