"""A store's connections to PostgreSQL: their time limits, their queue and their end."""

import asyncio

import asyncpg
import psutil
import pytest

from fracas.store.databases import open_store
from fracas.store.query import StoreUnavailable
from tests.store.fake_fight import sql


@pytest.fixture
def postgres_if_wanted(postgres):
    return postgres


def end_session(pid):
    """As an expulsion or an operator would. It blocks, so the event loop has yet to notice."""
    backend = psutil.Process(pid)
    backend.terminate()
    backend.wait(60)


@pytest.mark.parametrize("way", ["read", "write", "coordinate"])
@pytest.mark.parametrize("loop_passes", range(4))
async def test_a_session_that_ended_while_idle_fails_no_query(store, way, loop_passes):
    """In successive passes the driver has read nothing, the parting error, and then the close."""
    ask = getattr(store, way)
    [(ended,)] = await ask(sql("SELECT pg_backend_pid()"))
    end_session(ended)
    for _ in range(loop_passes):
        await asyncio.sleep(0)
    [(pid, jit)] = await ask(sql("SELECT pg_backend_pid(), current_setting('jit')"))
    assert pid != ended
    assert jit == "off"


async def test_a_transaction_whose_session_ends_is_not_carried_on_in_another(store):
    def interrupted():
        [(pid,)] = yield from sql("SELECT pg_backend_pid()")
        end_session(pid)
        yield from sql("UPDATE counters SET value = 99")

    before = await store.read(sql("SELECT value FROM counters"))
    with pytest.raises(StoreUnavailable):
        await store.write(interrupted())
    assert await store.read(sql("SELECT value FROM counters")) == before


@pytest.mark.slow
async def test_a_long_commit_is_not_given_up_while_it_makes_progress(store, monkeypatch):
    def slow():
        for _ in range(25):
            yield from sql("SELECT pg_sleep(0.1)")
        return "done"

    monkeypatch.setattr("fracas.store.postgres.ANSWER_SECONDS", 2)
    assert await store.write(slow()) == "done"
    with pytest.raises(StoreUnavailable, match="no answer in time"):
        await store.write(sql("SELECT pg_sleep(4)"))


async def test_the_time_limit_covers_what_the_driver_does_unasked(store, monkeypatch):
    async def overflow_the_statement_cache():
        for number in range(300):
            await store.read(sql(f"SELECT {number}"))

    monkeypatch.setattr("fracas.store.postgres.ANSWER_SECONDS", 1)
    monkeypatch.setattr(asyncpg.Connection, "_cleanup_stmts", lambda self: asyncio.Event().wait())
    with pytest.raises(StoreUnavailable, match="no answer in time"):
        await overflow_the_statement_cache()


async def test_uvloops_error_for_a_closed_socket_is_only_unavailability(store, monkeypatch):
    async def fetch(*_):
        raise RuntimeError("unable to perform operation on <TCPTransport>; the handler is closed")

    with monkeypatch.context() as patch:
        patch.setattr(asyncpg.Connection, "fetch", fetch)
        with pytest.raises(StoreUnavailable, match="the handler is closed"):
            await store.read(sql("SELECT 1"))
    assert await store.read(sql("SELECT 1")) == [(1,)]


async def test_under_load_no_query_is_overtaken_for_long(store):
    served = []

    async def keep_asking(reader):
        while len(served) < 1000:
            await store.read(sql("SELECT 1"))
            served.append(reader)

    await asyncio.gather(*map(keep_asking, range(100)))
    assert len(set(served[500:1000])) > 90


async def test_commits_are_durable_whatever_the_databases_default(db):
    async with open_store(f"{db}&synchronous_commit=off") as store:
        assert await store.write(sql("SHOW synchronous_commit")) == [("on",)]
