"""A real PostgreSQL on virtual time: it answers at once, and its `now()` is the simulation's."""

import asyncio
import itertools
import re
import secrets
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache

import asyncpg

from fracas.store import fence, postgres
from fracas.store.query import StoreUnavailable


class Rows(list):
    """As much of SQLite's cursor as the promises use."""

    def fetchall(self):
        return self

    def fetchone(self):
        return self[0] if self else None


class Database:
    """One connection, on a loop of its own. Virtual time stands still while it works."""

    def __init__(self, loop, connection):
        self._loop = loop
        self._connection = connection

    def execute(self, sql, parameters=()):
        return self._wait(self._fetch(sql, parameters, asyncio.get_running_loop().time()))

    def transact(self, query):
        return self._wait(self._transact(query, asyncio.get_running_loop().time()))

    def _wait(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _transact(self, query, now):
        async with self._connection.transaction():
            rows = None
            try:
                while True:
                    rows = await self._fetch(*query.send(rows), now)
            except StopIteration as finished:
                return finished.value

    async def _fetch(self, sql, parameters, now):
        if "now()" in sql:
            parameters = (*parameters, datetime.fromtimestamp(now, UTC))
        rows = await self._connection.fetch(_translated(sql, len(parameters)), *parameters)
        return Rows(map(tuple, rows))


@cache
def _translated(sql, count):
    """Take SQLite's placeholders too, and the time from the last parameter."""
    numbers = itertools.count(1)
    sql = re.sub(r"\?(\d*)", lambda found: f"${found[1] or next(numbers)}", sql)
    return sql.replace("now()", f"${count}::timestamptz")


@contextmanager
def new_database(server):
    async def connect():
        connection = await asyncpg.connect(await server.new_database())
        await postgres.migrate(connection, "the simulation")
        # Autovacuum runs by the real clock and changes plans, so a seed would not repeat.
        tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        for (table,) in await connection.fetch(tables):
            await connection.execute(f"ALTER TABLE {table} SET (autovacuum_enabled = false)")
        return connection

    loop = asyncio.new_event_loop()
    connection = loop.run_until_complete(connect())
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield Database(loop, connection)
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.run_until_complete(connection.close())
        loop.close()


class Store:
    """One node's `SharedStore`. Other nodes get their turn between statements that commit alone."""

    place = "the simulation"

    def __init__(self, world):
        self.node = secrets.token_hex(6)
        self.writable = self.connected = self.parallel = True
        self._world = world

    async def read(self, query):
        return await self.coordinate(query)

    async def write(self, query):
        return await self._write(query, atomic=True)

    async def append(self, appends):
        return await self._write(fence.append(self.node, appends), fence.needs_transaction(appends))

    async def coordinate(self, query, atomic=False):
        database, rows = self._world.database, None
        try:
            if atomic:
                return await self._ask(database.transact, query)
            while True:
                rows = await self._ask(database.execute, *query.send(rows))
        except StopIteration as finished:
            return finished.value

    async def close(self):
        self.connected = False

    async def _write(self, query, atomic):
        try:
            result = await self.coordinate(query, atomic)
        except StoreUnavailable:
            self.writable = False
            raise
        self.writable = True
        return result

    async def _ask(self, call, *arguments):
        await self._travel()
        try:
            answer = call(*arguments)
        except asyncpg.IntegrityConstraintViolationError as error:
            raise StoreUnavailable(str(error)) from None
        await self._travel()
        return answer

    async def _travel(self):
        await asyncio.sleep(self._world.random.uniform(0, 0.004))
        if not self.connected:
            raise StoreUnavailable("no answer in time")
