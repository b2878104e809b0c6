"""Restarts, failing disks, and databases that must be refused."""

import asyncio
import json
import resource
import shutil
import sqlite3
import threading
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest

from fracas.actors import journal
from fracas.actors.messages import UNAVAILABLE, Matched
from fracas.actors.runtime import Runtime
from fracas.engine import FracasError
from fracas.engine.registry import installed_modes
from fracas.server.settings import Settings
from fracas.server.wiring import running
from fracas.store import databases, fights, schema
from fracas.store.databases import open_store
from fracas.store.sqlite import MEMORY, SqliteStore, prepare, run
from tests.rig.faulty_mode import ACTIONS
from tests.rig.needs import lacking
from tests.rig.server import fracas
from tests.rig.wire import eventually, first_prompted, pair_up
from tests.simulation.world import rulebook

LENGTHS = dict.fromkeys(installed_modes(), "max_rounds") | {"arena": "max_turns"}


async def test_sigterm_tells_clients_to_reconnect_though_one_is_not_reading(serve_faulty, dial):
    server = serve_faulty(max_backlog_bytes=2**30)
    fight, players = await pair_up(dial, server, "faulty")
    deaf = await dial(server, spectate=True)
    await deaf.ask("watch", fight=fight)
    deaf.socket.transport.pause_reading()
    for player in players * 200:
        await player.answer(await player.take("prompt"), ACTIONS.index("shout"))
    unfinished_handshake = await asyncio.open_connection("127.0.0.1", server.port)

    server.process.terminate()
    assert [await player.closed() for player in players] == [1012, 1012]
    assert await asyncio.to_thread(server.process.wait, 10) == 0
    assert await unfinished_handshake[0].read() == b""
    player = await dial(server.start(), token=players[0].token)
    assert (await player.ask("watch", fight=fight))["seq"] == 401


async def test_sigterm_finishes_a_slow_write_and_starts_no_fight(server, dial):
    fight, players = await pair_up(dial, server)
    player, prompt, _ = await first_prompted(players)
    latecomer = await dial(server)
    with closing(sqlite3.connect(server.db, isolation_level=None)) as database:
        database.execute("BEGIN IMMEDIATE")  # The journal must wait for this lock.
        answering = asyncio.create_task(player.answer(prompt))
        await eventually(lambda: server.metric("fracas_journal_backlog"))
        server.process.terminate()
        await eventually(lambda: server.logged("stopping"))
        assert await latecomer.refusal("queue", mode="arena", versus="bots") == "unavailable"
        database.execute("ROLLBACK")
        await answering
        assert await asyncio.to_thread(server.process.wait, 10) == 0
        written = database.execute("SELECT fight, prompt FROM entries ORDER BY number").fetchall()
    assert written == [(fight, None), (fight, prompt["prompt"])]


async def test_old_fights_finish_on_their_old_content(serve, dial, tmp_path):
    async def start(mode):
        player = await dial(server)
        await player.ask("queue", mode=mode, versus="bots")
        return player, (await player.take("matched"))["fight"]

    async def length_of(player, fight):
        """The limit in the fight's catalogue, and the rounds that it then lasts."""
        player = await dial(server, token=player.token)
        catalog = (await player.ask("catalog", fight=fight))["catalog"]
        await player.ask("watch", fight=fight, after=0)
        await player.ask("autopilot", fight=fight, on=True)
        assert (await player.ending(fight))["reason"] != "aborted"
        return catalog.get("max_turns") or catalog["max_rounds"], len(player.events(fight))

    def limit_fights_to(length):
        for mode, setting in LENGTHS.items():
            (tmp_path / f"{mode}.toml").write_text(f"{setting} = {length}\n")

    limit_fights_to(3)
    server = serve(content=tmp_path)
    old = [await start(mode) for mode in installed_modes()]
    assert server.stop() == 0
    limit_fights_to(1)
    server.start()
    new = [await start(mode) for mode in installed_modes()]
    for before, after in zip(old, new, strict=True):
        (old_limit, old_length), (new_limit, new_length) = (
            await length_of(*before),
            await length_of(*after),
        )
        assert (old_limit, new_limit) == (3, 1)
        assert old_length > new_length


def limit_file_size(server, size):
    if not hasattr(resource, "prlimit"):
        lacking("prlimit, to fill the disk")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.mark.parametrize("mode", list(installed_modes()))
async def test_a_full_disk_pauses_fights_and_acknowledges_nothing(server, dial, mode):
    player = await dial(server)
    await player.ask("queue", mode=mode, versus="bots")
    prompt = await player.take("prompt")
    fight = prompt["fight"]
    # In a duel the bot chooses meanwhile. Asking it anything waits for that to be on disk.
    await player.ask("autopilot", fight=fight, on=False)
    await asyncio.sleep(0.2)
    shown = len(player.events(fight))

    limit_file_size(server, 1)
    assert (await player.answer(prompt))["code"] == "unavailable"
    assert (await player.answer(prompt))["code"] == "unavailable"
    assert server.get("/readyz")[0] == 503
    assert server.get("/healthz")[0] == 200
    assert await (await dial(server, silent=True)).refusal("hello") == "unavailable"
    assert len(player.events(fight)) == shown

    limit_file_size(server, resource.RLIM_INFINITY)
    await eventually(lambda: server.get("/readyz")[0] == 200)
    assert (await player.answer(prompt))["type"] == "ack"
    await player.until(lambda: len(player.events(fight)) > shown)
    assert fracas("replay", fight, "--db", server.db, "--verify").returncode == 0


async def test_readiness_returns_by_itself_on_an_idle_server(server, dial):
    limit_file_size(server, 1)
    assert await (await dial(server, silent=True)).refusal("hello") == "unavailable"
    assert server.get("/readyz")[0] == 503
    limit_file_size(server, resource.RLIM_INFINITY)
    await eventually(lambda: server.get("/readyz")[0] == 200)


async def test_a_disk_that_never_answers_turns_readiness_red(dial, monkeypatch):
    monkeypatch.setattr(journal, "HUNG_SECONDS", 0.1)
    books, runtime, answers = [rulebook("arena")], Runtime(), threading.Event()

    def hang():
        answers.wait()
        yield "SELECT 1", ()

    def ready():
        return runtime.metrics.registry.get_sample_value("fracas_ready")

    async with (
        open_store(MEMORY) as store,
        running(Settings(), books, runtime, store) as gate,
    ):
        port = await gate.listen("127.0.0.1", 0)
        _, players = await pair_up(dial, SimpleNamespace(url=f"ws://127.0.0.1:{port}/ws"))
        player, prompt, _ = await first_prompted(players)
        assert ready()
        hanging = asyncio.create_task(store.write(hang()))
        answering = asyncio.create_task(player.answer(prompt))
        try:
            await eventually(lambda: not ready())
            assert not answering.done()
        finally:
            answers.set()
        await hanging
        assert (await answering)["type"] == "ack"
        await eventually(ready)


async def test_a_player_who_hears_of_its_match_after_the_end_still_gets_the_events(dial):
    books = [rulebook("arena")]
    async with (
        open_store(MEMORY) as store,
        running(Settings(), books, Runtime(), store) as gate,
    ):
        server = SimpleNamespace(url=f"ws://127.0.0.1:{await gate.listen('127.0.0.1', 0)}/ws")
        fight, (player, other) = await pair_up(dial, server)
        await other.ask("forfeit", fight=fight)
        late = await dial(server, token=player.token)
        # As when the notice has waited for a slow `hello`.
        gate.services.node.bus.notify(late.player, Matched(fight, "arena", 0))
        await late.ending(fight)
        assert late.events(fight) == other.events(fight)


async def test_a_fight_whose_opening_was_in_doubt_is_not_opened_again_once_over(dial):
    retries = []

    def hold_the_retry(new_fight, reply):
        retries.append(lambda: open_fight(new_fight, reply))

    def land_but_seem_to_fail(new_fight, reply):
        bus.open_fight = hold_the_retry
        open_fight(new_fight, lambda verdict: reply(UNAVAILABLE))

    books = [rulebook("arena")]
    async with (
        open_store(MEMORY) as store,
        running(Settings(), books, Runtime(), store) as gate,
    ):
        bus = gate.services.node.bus
        open_fight, bus.open_fight = bus.open_fight, land_but_seem_to_fail
        port = await gate.listen("127.0.0.1", 0)
        fight, (player, _) = await pair_up(dial, SimpleNamespace(url=f"ws://127.0.0.1:{port}/ws"))
        await player.ask("forfeit", fight=fight)
        await player.ending(fight)
        (retry,) = await eventually(lambda: retries)
        retry()
        await player.ask("leave")  # The matchmaker answers once that try is settled.
        assert (player.poll("matched"), player.poll("error")) == (None, None)


def refusal_of(*flags):
    refused = fracas("serve", "--port", 0, *flags)
    assert refused.returncode != 0
    (line,) = refused.stderr.splitlines()
    return line


def test_a_database_that_must_not_be_used_is_refused_by_name(server, tmp_path):
    (tmp_path / "link.db").symlink_to(server.db)
    for path in (server.db, tmp_path / "link.db"):
        assert f"{path} is in use by another Fracas server" in refusal_of("--db", path)
    assert "Address already in use" in refusal_of("--db", MEMORY, "--port", server.port)
    server.stop()

    with closing(sqlite3.connect(server.db)) as database:
        database.execute("PRAGMA user_version = 99")
    assert f"{server.db} is from a newer Fracas" in refusal_of("--db", server.db)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.execute("CREATE TABLE orders (id)")
    assert "shop.db is not a Fracas database" in refusal_of("--db", tmp_path / "shop.db")
    (tmp_path / "notes.txt").write_text("not a database at all, " * 20)
    assert "notes.txt: file is not a database" in refusal_of("--db", tmp_path / "notes.txt")
    assert "its folder does not exist" in refusal_of("--db", tmp_path / "nowhere" / "x.db")


async def test_a_path_is_only_ever_a_files_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path, cause in [("", "is empty"), (".", "is a folder"), ("x" * 5000, "cannot open")]:
        with pytest.raises(FracasError, match=cause):
            SqliteStore.open(path)
    async with open_store("file:x.db?mode=memory") as store:
        assert await store.read(fights.unfinished()) == []
    assert (tmp_path / "file:x.db?mode=memory").stat().st_size


def test_a_disk_that_never_answers_does_not_hold_up_the_exit(monkeypatch):
    monkeypatch.setattr(databases, "CLOSE_SECONDS", 0.01)
    answers, answered = threading.Event(), []

    def hang():
        answered.append(answers.wait(20))
        yield "SELECT 1", ()

    async def serve_briefly():
        async with open_store(MEMORY) as store:
            with suppress(TimeoutError):
                await asyncio.wait_for(store.write(hang()), 0.01)

    asyncio.run(serve_briefly())
    assert not answered
    answers.set()


def test_a_migration_keeps_the_data_and_a_failed_one_changes_nothing(tmp_path, monkeypatch):
    path, migrations = str(tmp_path / "old.db"), tmp_path / "migrations"
    with closing(prepare(path)) as database:
        database.execute("INSERT INTO players (id, name) VALUES ('p', 'Ada')")
        (version,) = database.execute("PRAGMA user_version").fetchone()
    shutil.copytree(schema.MIGRATIONS, migrations)
    monkeypatch.setattr(schema, "MIGRATIONS", migrations)

    add_column = "ALTER TABLE players ADD COLUMN motto TEXT DEFAULT 'onward';"
    (migrations / "999-motto.sqlite.sql").write_text(f"{add_column} SELECT nonsense;")
    with pytest.raises(sqlite3.OperationalError):
        prepare(path)
    (migrations / "999-motto.sqlite.sql").write_text(add_column)
    with closing(prepare(path)) as database:
        assert database.execute("SELECT name, motto FROM players").fetchall() == [("Ada", "onward")]
        assert database.execute("PRAGMA user_version").fetchone() == (version + 1,)
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert database.execute("PRAGMA synchronous").fetchone() == (2,)


def test_finding_the_live_fights_takes_no_longer_among_many_finished():
    def steps_among(finished):
        with closing(prepare(MEMORY)) as database:
            database.executemany(
                "INSERT INTO fights (id, mode, setup, content, private, started_ms, finish_no)"
                " VALUES (?1, 'arena', x'', '', FALSE, 0, ?1)",
                ((number,) for number in range(finished)),
            )
            steps = []
            database.set_progress_handler(lambda: steps.append(1), 1)
            run(database, fights.unfinished())
            return len(steps)

    assert 0 < steps_among(20_000) == steps_among(10)


async def test_retention_deletes_finished_fights_and_keeps_ratings_and_live_ones(server, dial):
    over, (quitter, _) = await pair_up(dial, server)
    await quitter.ask("forfeit", fight=over)
    live, _ = await pair_up(dial, server)
    server.stop()
    viewer = await dial(server.start(retention_days=0), spectate=True)
    while (await viewer.ask("fights", finished=True))["rows"]:
        await asyncio.sleep(0.1)
    assert await viewer.refusal("watch", fight=over) == "not_found"
    assert (await viewer.ask("watch", fight=live))["type"] == "snapshot"
    assert len((await viewer.ask("leaderboard", mode="arena"))["rows"]) == 2


def test_options_come_from_the_environment_and_mistakes_get_one_line(serve):
    server = serve(env={"FRACAS_DEMO": "1", "FRACAS_LOG_LEVEL": "INFO"}, pace_ms=60_000)
    asyncio.run(eventually(lambda: server.logged("fight started")))
    assert all(json.loads(line)["level"] for line in server.log_file.read_text().splitlines())
    assert "--turn-seconds" in refusal_of("--turn-seconds", "nan")
    assert "--turn-seconds" in refusal_of("--turn-seconds", "-1")
    assert "--trusted-proxies" in refusal_of("--trusted-proxies", "everyone")
    assert "a..b" in refusal_of("--db", MEMORY, "--host", "a..b")
    assert "--colour" in refusal_of("--colour")
