"""`fracas upgrade-check` comes before the migration, so it reads what 0.1.0 wrote."""

import json
from pathlib import Path

from tests.rig.server import fracas
from tests.rig.services import rows
from tests.rig.wire import pair_up


async def test_it_checks_a_released_database_and_leaves_it_as_it_was(sqlite_db, postgres_db):
    before = Path(sqlite_db).read_bytes()
    assert "can carry on every live fight" in fracas("upgrade-check", "--db", sqlite_db).stdout
    assert Path(sqlite_db).read_bytes() == before
    checked = fracas("upgrade-check", "--db", postgres_db, "--modes", "duel", "--json")
    assert checked.returncode == 1
    assert all("not installed" in json.loads(line)["cause"] for line in checked.stdout.splitlines())
    assert "'arena'" in checked.stdout
    assert await rows(postgres_db, "SELECT version FROM schema_version") == [(1,)]


async def test_it_does_not_touch_the_files_of_a_killed_server(server, dial):
    await pair_up(dial, server)
    server.kill()
    files = [server.db, Path(f"{server.db}-wal")]
    before = [file.read_bytes() for file in files]
    assert "(1 checked)" in fracas("upgrade-check", "--db", server.db).stdout
    assert [file.read_bytes() for file in files] == before
