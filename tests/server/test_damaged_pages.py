"""One unreadable page of a SQLite file harms only the fights that are stored on it."""

import sqlite3
from contextlib import closing

from bench.recovery import journal_of, store
from fracas.actors import maintenance
from fracas.actors.fight import registry
from fracas.actors.rulebooks import Rulebooks
from fracas.store.sqlite import commit_all, prepare
from tests.rig.wire import eventually
from tests.simulation.world import rulebook

PAGE, TABLE_LEAF = 4096, 13


def forty_fights_with_a_bad_page(file, damaged, finished):
    book = rulebook("arena")
    appends = journal_of(book, "a")[: None if finished else -2]
    with closing(prepare(str(file))) as database:
        database.execute("PRAGMA synchronous = OFF")
        commit_all(database, [Rulebooks([book]).save()])
        store(database, ((f"f{number:03}", appends) for number in range(40)))
    data = file.read_bytes()
    pages = [data[start : start + PAGE] for start in range(0, len(data), PAGE)]
    worst = max(pages, key=lambda page: page[0] == TABLE_LEAF and page.count(damaged))
    file.write_bytes(data.replace(worst, bytes(PAGE)))
    return file


async def test_the_other_live_fights_are_recovered(serve_here, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "REBUILD_WAIT_SECONDS", 0.1)
    file = forty_fights_with_a_bad_page(tmp_path / "fracas.db", b"f020", finished=False)
    arenas = (await serve_here(db=file)).gateway.services.node.bus.arenas
    await eventually(lambda: sum(arenas.is_awake(f"f{number:03}") for number in range(40)) == 40)


async def test_packing_goes_past_it_and_the_server_stays_ready(serve_here, tmp_path, monkeypatch):
    monkeypatch.setattr(maintenance, "PACK_POLL_SECONDS", 0.05)
    file = forty_fights_with_a_bad_page(tmp_path / "fracas.db", b"f002", finished=True)
    arenas = (await serve_here(db=file)).gateway.services.node.bus.arenas
    with closing(sqlite3.connect(file)) as database:
        packed = "SELECT 1 FROM packs WHERE fight = 'f039'"
        await eventually(lambda: database.execute(packed).fetchall())
    assert arenas.ready
