"""An exception in a hero, an arena or a mode harms no other fight."""

import asyncio

import pytest
from structlog.testing import capture_logs

from fracas.actors.runtime import Runtime
from tests.rig.faulty_mode import ACTIONS
from tests.rig.server import fracas
from tests.rig.wire import eventually, pair_up

WAIT, SHOUT, WIN = (ACTIONS.index(action) for action in ("wait", "shout", "win"))


@pytest.fixture
async def server(serve_faulty, dial):
    """A bystanders' fight is live throughout each test, and must end well after it."""
    server = serve_faulty(tracebacks=True)
    fight, bystanders = await pair_up(dial, server)
    yield server
    results = await asyncio.gather(*(player.play_out(fight) for player in bystanders))
    assert results[0]["reason"] == "won"


async def test_a_failing_hero_plays_the_default_action(server, dial):
    player = await dial(server)
    await player.ask("queue", mode="faulty", versus="bots")
    fight = (await player.take("matched"))["fight"]
    for choice in (WAIT, WAIT, WIN):
        await player.answer(await player.take("prompt"), choice)
    assert (await player.ending(fight))["winner"] == 0
    assert [event["do"] for event in player.events(fight)[1:-1]] == ["wait"] * 4 + ["win"]
    assert [line["fight"] for line in server.logged("hero failed")] == [fight] * 2
    # Every other test relies on this word to notice an exception in its server.
    assert "Traceback" in server.log_file.read_text()


async def test_an_arena_that_raises_comes_back_from_its_entries(server, dial):
    fight, (first, second) = await pair_up(dial, server, "faulty")
    await first.answer(await first.take("prompt"))
    prompt = await second.take("prompt")
    assert (await second.answer(prompt, ACTIONS.index("raise_once")))["code"] == "unavailable"
    assert (await second.answer(prompt, ACTIONS.index("raise_once")))["type"] == "ack"
    await first.answer(await first.take("prompt"), WIN)
    assert (await second.ending(fight))["rated"] is True
    assert [event["turn"] for event in second.events(fight)[1:-1]] == [1, 2, 3]


@pytest.mark.parametrize("action", ["raise", "unpackable", "break_legal", "misplace"])
async def test_a_second_failure_aborts_that_fight_alone(server, dial, action):
    fight, (player, other) = await pair_up(dial, server, "faulty")
    prompt = await player.take("prompt")
    for _ in range(2):
        await player.answer(prompt, ACTIONS.index(action))
    result = await other.ending(fight)
    assert (result["reason"], result["rated"]) == ("aborted", False)
    assert (await other.ask("leaderboard", mode="faulty"))["rows"] == []
    failures = server.logged("arena failed")
    assert [line["fight"] for line in failures] == [fight] * 2
    assert server.metric("fracas_fights_lost_total") == 1
    assert result["seed"] not in server.log_file.read_text()


async def test_a_mode_that_fails_before_its_fight_is_an_error_for_its_player(server, dial):
    player = await dial(server)
    assert await player.refusal("queue", mode="faulty", loadout="raise") == "internal"
    await player.ask("queue", mode="faulty", loadout="cannot start", versus="bots")
    assert (await player.take("error"))["code"] == "internal"
    assert server.metric("fracas_fights") == 1


async def test_changed_rules_abort_a_live_fight_in_time_and_spare_a_finished_one(
    serve_faulty, dial
):
    server = serve_faulty()
    over, (winner, loser) = await pair_up(dial, server, "faulty")
    await winner.answer(await winner.take("prompt"), SHOUT)
    await loser.answer(await loser.take("prompt"), WIN)
    live, (player, _) = await pair_up(dial, server, "faulty")
    await player.answer(await player.take("prompt"), SHOUT)
    server.kill()
    server.env["FAULTY_SHOUT"] = "b"
    server.start(park_minutes=0.005)

    viewer = await dial(server, spectate=True)
    for fight in (over, live):
        await viewer.ask("watch", fight=fight, after=0)
    assert (await viewer.ending(live))["reason"] == "aborted"
    assert (await viewer.ending(over))["reason"] == "won"
    assert viewer.events(over)[1]["noise"][0] == viewer.events(live)[1]["noise"][0] == "a"
    checked = fracas("replay", over, "--db", server.db, "--verify", env=server.env)
    assert "mismatch: command 1" in checked.stderr
    assert "unsupported" in fracas("replay", over, "--db", server.db, "--verify").stderr


async def test_a_fight_waits_for_a_mode_that_is_not_installed(serve_faulty, dial):
    server = serve_faulty()
    fight, (player, _) = await pair_up(dial, server, "faulty")
    with_mode, server.env = server.env, {}
    server.kill()
    server.start()
    await eventually(lambda: server.metric("fracas_parked") == 1)
    server.kill()
    assert server.logged("fight parked")[0]["fight"] == fight
    server.env = with_mode
    player = await dial(server.start(), token=player.token)
    await player.ask("watch", fight=fight)
    assert (await player.answer(await player.take("prompt"), WIN))["type"] == "ack"


async def test_a_background_loop_that_raises_is_counted_and_starts_again():
    runtime, tries = Runtime(), []

    async def flaky(name):
        tries.append(name)
        if len(tries) < 3:
            raise RuntimeError("a library's surprise")
        await asyncio.Event().wait()

    with capture_logs() as lines:
        runtime.start(flaky("once"))
        runtime.supervise(flaky, "supervised")
        await eventually(lambda: tries == ["once", "supervised", "supervised"])
    runtime.stop()
    assert [line["event"] for line in lines] == ["task failed"] * 2
    failures = runtime.metrics.registry.get_sample_value("fracas_failures_total", {"actor": "task"})
    assert failures == 2
