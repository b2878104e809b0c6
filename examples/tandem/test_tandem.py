import asyncio
from contextlib import AsyncExitStack

from fracas.clients import connect
from fracas.engine.conformance import check_mode
from fracas.server import serve


def test_tandem_conforms():
    check_mode("tandem")


async def play(client, party):
    fight = await client.play("tandem", party=party)
    async for prompt in fight.prompts():
        assert len(fight.private["hand"]) == 3
        await prompt.act(prompt.legal[-1])
    await fight.finished()
    return fight


async def two_parties():
    async with serve(port=0, db=":memory:", modes="tandem") as server, AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(connect(server.url)) for _ in range(4)]
        return await asyncio.gather(*map(play, clients, ["owls", "cats", "owls", "cats"]))


def test_friends_win_or_lose_together():
    owl, cat, other_owl, other_cat = asyncio.run(two_parties())
    assert owl.side // 2 == other_owl.side // 2
    assert (owl.won, cat.won) == (other_owl.won, other_cat.won)
    assert owl.won != cat.won or owl.result["reason"] == "draw"
