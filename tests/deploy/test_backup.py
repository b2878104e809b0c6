"""The manual's backup of a server under load, and its restore over a crashed one's files."""

import asyncio
import subprocess

from tests.rig.manual import examples
from tests.rig.needs import program
from tests.rig.wire import first_prompted, pair_up

BACK_UP, RESTORE, _ = examples("docs/operations.md", "sh")


async def test_a_restored_backup_carries_its_fights_on(serve, dial):
    program("sqlite3")
    server = serve(demo=True, pace_ms=20)
    fight, players = await pair_up(dial, server)
    player, prompt, other = await first_prompted(players)
    await player.answer(prompt)
    await other.take("prompt")
    backed_up = other.events(fight)
    subprocess.run(["sh", "-ec", BACK_UP], cwd=server.db.parent, check=True)
    await player.ask("forfeit", fight=fight)
    await other.ending(fight)
    server.kill()

    subprocess.run(["sh", "-ec", RESTORE], cwd=server.db.parent, check=True)
    server.start(demo=False)
    too_far = len(other.events(fight))
    players = [await dial(server, token=one.token) for one in players]
    assert await players[0].refusal("watch", fight=fight, after=too_far) == "bad_message"
    for one in players:
        assert (await one.ask("watch", fight=fight, after=0))["head"] == len(backed_up)
    result, _ = await asyncio.gather(*(one.play_out(fight) for one in players))
    assert result["reason"] == "won"
    assert players[0].events(fight)[: len(backed_up)] == backed_up
    assert not server.logged("fight parked")
