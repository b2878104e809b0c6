import pytest

from fracas.store.databases import open_store
from tests.store.fake_fight import take_lease


@pytest.fixture
async def db(postgres_if_wanted, tmp_path):
    """What `--db` would be, for each kind of database."""
    if postgres_if_wanted:
        return await postgres_if_wanted.new_database()
    return str(tmp_path / "fracas.db")


@pytest.fixture
async def store(db, postgres_if_wanted):
    async with open_store(db) as opened:
        if postgres_if_wanted:
            await take_lease(opened)
        yield opened
