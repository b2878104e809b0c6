"""The schema's versions, on both databases."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from fracas.engine import FracasError
from fracas.store import players, schema
from fracas.store.databases import is_postgres, open_store
from fracas.store.players import Player
from fracas.store.sqlite import prepare
from fracas.store.transfer import transfer
from tests.rig.services import rows
from tests.store.fake_fight import sql


@pytest.fixture
async def next_migration(db, tmp_path, monkeypatch):
    """Where to write one, for a database of today's version with one player in it."""
    async with open_store(db) as store:
        await store.write(players.save(Player("ann", "Ann")))
    folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(schema, "MIGRATIONS", folder)
    return folder / f"999-next.{'postgres' if is_postgres(db) else 'sqlite'}.sql"


async def refusal(db, to_read=False):
    with pytest.raises(FracasError) as raised:
        async with open_store(db, to_read):
            pass
    return str(raised.value)


async def test_a_server_migrates_once_and_an_older_one_then_refuses(db, next_migration):
    next_migration.write_text("ALTER TABLE players ADD COLUMN title TEXT DEFAULT 'Sir';")
    async with open_store(db, to_read=True) as store:
        (unmigrated,) = await store.read(sql("SELECT * FROM players"))
    assert "Sir" not in unmigrated
    for to_read in False, False, True:
        async with open_store(db, to_read) as store:
            assert await store.read(sql("SELECT name, title FROM players")) == [("Ann", "Sir")]
    next_migration.unlink()
    assert "is from a newer Fracas" in await refusal(db)


async def test_a_migration_that_fails_changes_nothing(db, next_migration):
    next_migration.write_text("DELETE FROM players; DROP TABLE missing;")
    assert "missing" in await refusal(db)
    next_migration.unlink()
    async with open_store(db) as store:
        assert (await store.read(players.account("ann"))).player == Player("ann", "Ann")


async def test_an_address_that_the_first_release_stored_as_a_name_is_dropped(
    db, tmp_path, monkeypatch
):
    (first := tmp_path / "first").mkdir()
    for file in schema.MIGRATIONS.glob("001-*"):
        shutil.copy(file, first)
    names = ["ann@example.com", "Bob <bob@example.org>", "Cy @ home. Really", "D@n"]
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", first)
        async with open_store(db) as store:
            await store.write(players.introduce([Player(name, name) for name in names]))
    async with open_store(db) as store:
        shown = [(await store.read(players.account(name))).player.name for name in names]
    assert shown == ["Player", "Player", *names[2:]]


def test_each_migration_has_its_own_number_and_a_file_for_each_database():
    files = sorted(file.name for file in schema.MIGRATIONS.iterdir())
    names = sorted({file.partition(".")[0] for file in files})
    assert files == [f"{name}.{kind}.sql" for name in names for kind in ("postgres", "sqlite")]
    assert [int(name[:3]) for name in names] == list(range(1, len(names) + 1))


async def test_postgres_has_the_columns_and_indexes_of_sqlite(postgres):
    """Queries are written once, and some insert by position, so the order counts too."""
    url = await postgres.new_database()
    async with open_store(url) as store:
        columns = await store.read(
            sql(
                "SELECT table_name, column_name, upper(data_type), is_nullable = 'NO',"
                " collation_name FROM information_schema.columns"
                " WHERE table_schema = current_schema ORDER BY table_name, ordinal_position"
            )
        )
        indexes = await store.read(sql("SELECT indexname FROM pg_indexes"))
    with closing(prepare(":memory:")) as sqlite:
        expected = sqlite.execute(
            'SELECT t.name, c.name, c.type, c."notnull" OR c.pk FROM sqlite_master t,'
            " pragma_table_info(t.name) c WHERE t.type = 'table' ORDER BY t.name, c.cid"
        ).fetchall()
        named = sqlite.execute("SELECT name FROM sqlite_master WHERE type = 'index' AND sql > ''")
        assert set(named) < set(indexes)
    shared = {table for table, *_ in expected}
    assert [column[:4] for column in columns if column[0] in shared] == expected
    assert {collation for _, _, kind, _, collation in columns if kind == "TEXT"} == {"C"}


async def test_a_later_migration_needs_no_change_to_transfer(postgres, tmp_path, monkeypatch):
    folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(schema, "MIGRATIONS", folder)
    script = """
        ALTER TABLE players ADD COLUMN muted BOOLEAN NOT NULL DEFAULT TRUE;
        CREATE TABLE badges (player TEXT REFERENCES players, shown BOOLEAN);
        INSERT INTO badges VALUES (NULL, NULL);
    """
    (folder / "999-next.sqlite.sql").write_text(script)
    (folder / "999-next.postgres.sql").write_text(f"{script} ALTER TABLE leases ADD note TEXT;")
    path, url = str(tmp_path / "fracas.db"), await postgres.new_database()
    async with open_store(path) as store:
        await store.write(players.save(Player("ann", "Ann")))
        await store.write(sql("INSERT INTO badges VALUES ('ann', FALSE)"))
    await transfer(path, url, lambda copied, total: None)
    assert await rows(url, "SELECT id, muted FROM players") == [("ann", True)]
    assert await rows(url, "TABLE badges ORDER BY player") == [("ann", False), (None, None)]


async def test_an_old_sqlite_is_refused_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    message = await refusal(str(tmp_path / "fracas.db"))
    assert "needs SQLite 3.35 or later, and this Python has 3.34.1" in message
    assert list(tmp_path.iterdir()) == []
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 35, 0))
    async with open_store(str(tmp_path / "fracas.db")) as store:
        assert await store.read(players.account("ann")) is None
