"""The Python SDK's player for test_every_sdk.py."""

import asyncio
import json
import sys

from fracas.clients import connect


async def show(fight):
    async for moment in fight.events():
        print(moment.scene.seq, json.dumps(moment.event))


async def play(url, token=None):
    async with connect(url, token=token) as client:
        own = client.welcome.fights
        fight = await (client.watch(own[0].fight) if own else client.play("arena", versus="bots"))
        showing = asyncio.create_task(show(fight))
        async for prompt in fight.prompts():
            assert await prompt.act(prompt.legal[0])
        await showing


asyncio.run(play(*sys.argv[1:]))
