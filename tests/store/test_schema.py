"""The schema's versions, on both databases."""

import shutil

import pytest

from fracas.engine import FracasError
from fracas.store import players, schema
from fracas.store.databases import open_store
from fracas.store.players import Player
from tests.store.fake_fight import sql


@pytest.fixture
async def next_migration(db, tmp_path, monkeypatch):
    """Where to write one, for a database of today's version with one player in it."""
    async with open_store(db) as store:
        await store.write(players.save(Player("ann", "Ann")))
    folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(schema, "MIGRATIONS", folder)
    return folder / "999-next.sql"


async def refusal(db, to_read=False):
    with pytest.raises(FracasError) as raised:
        async with open_store(db, to_read):
            pass
    return str(raised.value)


async def test_a_server_migrates_once_and_an_older_one_then_refuses(db, next_migration):
    next_migration.write_text("ALTER TABLE players ADD COLUMN title TEXT DEFAULT 'Sir';")
    assert "needs migrating" in await refusal(db, to_read=True)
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
        assert await store.read(players.by_id("ann")) == Player("ann", "Ann")
