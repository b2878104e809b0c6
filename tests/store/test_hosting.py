"""Databases as hosts provide them: their URLs, poolers, permissions and errors."""

import asyncio
import os
import shutil
import socket
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest

from fracas.engine import FracasError
from fracas.server import serve
from fracas.store.databases import open_store
from fracas.store.sqlite import prepare
from tests.rig.services import PgBouncer, Postgres, find, free_port, rows
from tests.store.fake_fight import sql

CERTIFY = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=fracas"
    " -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt"
)


async def shown(url, setting):
    async with open_store(url) as store:
        [(value,)] = await store.write(sql(f"SHOW {setting}"))
    return value


@pytest.mark.parametrize(
    "parameters",
    [
        "channel_binding=prefer&connect_timeout=10&gssencmode=disable",
        "keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=5&",
        "tcp_user_timeout=1000&application_name=game&sslsni=1&load_balance_hosts=random",
    ],
)
async def test_libpqs_parameters_are_not_taken_for_settings(postgres, parameters):
    url = f"{await postgres.new_database()}&work_mem=5MB&{parameters}"
    assert await shown(url, "work_mem") == "5MB"


async def test_a_schema_can_still_be_named_as_a_plain_parameter(postgres):
    await rows(postgres.url, "CREATE SCHEMA plain")
    assert await shown(f"{postgres.url}?search_path=plain", "search_path") == "plain"


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ("sslmod=require", 'unrecognized configuration parameter "sslmod"'),
        ("sslmode=yes", "`sslmode` parameter must be one of"),
        ("connect_timeout=soon", "cannot read the parameters"),
        ("gssencmode=require", "use sslmode=verify-full"),
        ("sslrootcert=system", "rejected SSL"),
        ("channel_binding=require", "rejected SSL"),
        ("channel_binding=require&sslrootcert=missing.crt", "cannot read a certificate"),
    ],
)
async def test_a_parameter_that_cannot_work_is_named(postgres, parameters, cause):
    with pytest.raises(FracasError, match=cause):
        await shown(f"{postgres.url}?{parameters}", "jit")


async def test_the_first_host_that_answers_is_used(postgres):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        others = f"@127.0.0.1:{free_port()},127.0.0.1:{silent.getsockname()[1]},"
        url = (await postgres.new_database()).replace("@", others)
        assert await shown(f"{url}&connect_timeout=2", "port") == str(postgres.port)


@pytest.mark.slow
async def test_the_systems_certificates_are_trusted_and_a_standby_is_passed_over(
    postgres, monkeypatch
):
    with Postgres() as other:
        data = other.folder / "data"
        command = [find("openssl"), *CERTIFY.split()]
        subprocess.run(command, cwd=data, user=other.user, check=True, capture_output=True)
        await rows(other.url, "ALTER SYSTEM SET ssl = on")
        other.crash()
        other.start()
        url = f"{other.url}?sslmode=require&channel_binding=require"
        verified = url, f"{other.url}?sslrootcert=system"
        for each in verified:
            with pytest.raises(FracasError, match=r"not trusted.*sslrootcert"):
                await shown(each, "ssl")
        assert await shown(f"{url}&sslrootcert={data / 'server.crt'}", "ssl") == "on"
        monkeypatch.setenv("SSL_CERT_FILE", str(data / "server.crt"))
        for each in verified:
            assert await shown(each, "ssl") == "on"

        other.crash()
        (data / "standby.signal").touch()
        shutil.chown(data / "standby.signal", data.owner())
        other.ready_line = "ready to accept read-only connections"
        other.start()
        both = (await postgres.new_database()).replace("@", f"@127.0.0.1:{other.port},")
        assert await shown(both, "port") == str(postgres.port)


@pytest.mark.parametrize("round_robin", [0, 1])
async def test_a_transaction_pooler_is_refused_at_the_start(postgres, round_robin):
    settings = {"pool_mode": "transaction", "server_round_robin": round_robin}
    with PgBouncer(postgres, "postgres", **settings) as pooler:
        await asyncio.gather(*(rows(pooler.url, "SELECT pg_sleep(0.05)") for _ in range(3)))
        with pytest.raises(FracasError, match=r"transaction mode.*direct address"):
            await shown(pooler.url, "jit")


async def test_a_session_pooler_works(postgres):
    await rows(postgres.url, "CREATE DATABASE pooled")
    with PgBouncer(postgres, "pooled", pool_mode="session") as pooler:
        assert await shown(pooler.url, "jit") == "off"


async def test_an_errors_cause_is_logged_and_not_for_each_query(
    db, postgres_if_wanted, dial, caplog
):
    async with serve(port=0, db=db, modes="duel") as server:
        client = await dial(server)
        if postgres_if_wanted:
            await rows(db, "DROP TABLE ratings")
        else:
            with closing(sqlite3.connect(db)) as database:
                database.execute("DROP TABLE ratings")
        for _ in range(10):
            assert await client.refusal("leaderboard", mode="duel") == "unavailable"
    logged = [line for line in caplog.messages if line.startswith("database error")]
    assert len(logged) in (1, 2)  # A new minute may begin.
    assert "ratings" in logged[0]


async def test_a_new_sqlite_database_is_private_and_an_old_one_keeps_its_mode(tmp_path):
    def modes():
        return {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}

    umask = os.umask(0o022)
    try:
        async with open_store(str(tmp_path / "a")):
            assert modes() == dict.fromkeys(["a", "a-wal", "a-shm", "a-lock"], 0o600)
    finally:
        os.umask(umask)
    (tmp_path / "a").chmod(0o640)
    async with open_store(str(tmp_path / "a")):
        assert modes()["a"] == 0o640


def test_sqlite_syncs_through_the_drives_cache(tmp_path):
    with closing(prepare(str(tmp_path / "fracas.db"))) as database:
        assert database.execute("PRAGMA fullfsync").fetchone() == (1,)
