import asyncio

import pytest

from tests.rig import tandem
from tests.rig.tandem import hands, seated
from tests.rig.wire import eventually


@pytest.mark.slow
async def test_parties_and_hands_span_nodes_and_outlive_the_owner(cluster, dial, tmp_path):
    nodes = await cluster.grow(2, env=tandem.installed_in(tmp_path), modes="tandem")
    four = [await dial(nodes[number % 2]) for number in range(4)]
    for wire, party in zip(four, ["owl", "cat", "cat", "owl"], strict=True):
        await wire.ask("queue", mode="tandem", party=party)
    fight, by_side = await seated(four)
    assert by_side.index(four[0]) // 2 == by_side.index(four[3]) // 2
    await eventually(lambda: all(map(hands, four)))

    (await cluster.owner(fight)).kill()
    (survivor,) = cluster.running()
    back = [await dial(survivor, token=wire.token) for wire in four]
    for wire in back:
        await wire.ask("watch", fight=fight, after=0)
    await eventually(lambda: all(map(hands, back)))
    assert list(map(hands, back)) == list(map(hands, four))
    result, *_ = await asyncio.gather(*(wire.play_out(fight) for wire in back))
    assert result["rated"]
    assert result["winners"] in ([0, 1], [2, 3])
