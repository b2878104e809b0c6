"""What a ticket costs as the queue grows, and what a page costs as fights pile up.

    python bench/players_report.py [--fights 1000000] [--waiting 10000]

Times are the CPU's, and each figure stands beside a small case from the same run.
"""

import argparse
import asyncio
import random
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from types import SimpleNamespace
from typing import Any

from fracas.actors.matchmaking.matchmaker import Matchmaker
from fracas.actors.messages import Enqueue, Entrant, Leave, no_reply
from fracas.actors.node import Node
from fracas.actors.rulebooks import Rulebook, Rulebooks
from fracas.actors.runtime import Runtime
from fracas.actors.settings import Timing
from fracas.engine.content import load_content
from fracas.engine.fight import aborted
from fracas.engine.registry import installed_modes
from fracas.store import fights, ranks, sqlite
from fracas.store.players import Player
from fracas.store.query import Query
from fracas.store.records import pack

FEW_WAITING, FEW_FIGHTS = 100, 1000
ROUNDS, TICKETS_A_ROUND, PAGES_A_ROUND = 15, 200, 20
PAGE = 21
FIGHTS_PER_PLAYER = 10
LIVE_FIGHTS = 100
# Far enough apart that no window takes a neighbour in while this runs.
RATING_STEP = 100_000


def rulebook(mode: str) -> Rulebook:
    rules = installed_modes()[mode]
    return Rulebook.of(rules, load_content(rules, None))


class Crowd:
    """A real matchmaker in which `size` players wait, with a bus that leads nowhere."""

    def __init__(self, book: Rulebook, size: int) -> None:
        self._mode, self._size, self._dice = book.mode.name, size, random.Random(1)
        bus: Any = SimpleNamespace(notify=lambda player, notice: None)
        store: Any = None
        node = Node(Runtime(), store, bus, Rulebooks([book]), Timing(lobby_seconds=86_400))
        self._matchmaker = Matchmaker(node)
        for number in range(size):
            self._enqueue(number)

    async def microseconds_a_ticket(self) -> float:
        """A player, anywhere in the queue, leaves and queues again."""
        await asyncio.sleep(0)
        began = time.process_time()
        for _ in range(TICKETS_A_ROUND):
            number = self._dice.randrange(self._size)
            self._matchmaker.ask(Leave(str(number)), no_reply)
            self._enqueue(number)
        await asyncio.sleep(0)
        assert not self._matchmaker.mailbox
        spent = time.process_time() - began
        assert len(list(self._matchmaker.entrants())) == self._size
        return spent / TICKETS_A_ROUND * 1e6

    def _enqueue(self, number: int) -> None:
        player = Player(str(number), "Ada")
        entrant = Entrant(player, "line", self._mode, "open", {}, None, number * RATING_STEP)
        self._matchmaker.ask(Enqueue(entrant, False), no_reply)


async def report_tickets(many: int) -> None:
    print(f"| queue | µs at {FEW_WAITING} waiting | at {many:,} | ratio |\n|---|---|---|---|")
    for mode in ("arena", "royale"):
        crowds = [Crowd(rulebook(mode), size) for size in (FEW_WAITING, many)]
        rounds = [[await each.microseconds_a_ticket() for each in crowds] for _ in range(ROUNDS)]
        small, large = map(statistics.median, zip(*rounds, strict=True))
        print(f"| {mode} | {small:.0f} | {large:.0f} | {large / small:.2f} |")


def lists(stored: int, players: int) -> dict[str, Callable[[], Query[Any]]]:
    """Each list's query, for a page at a random depth."""
    dice = random.Random(2)

    def depth() -> int:
        return dice.randrange(stored // 2, stored - PAGE)

    return {
        "leaderboard": lambda: ranks.page("arena", (dice.randrange(900, 1500), ""), PAGE),
        "history": lambda: fights.history(
            f"p{dice.randrange(players)}", False, fights.LATEST, PAGE
        ),
        "fights, finished": lambda: fights.finished(["arena"], depth(), PAGE),
        "fights, live": lambda: fights.live(None, None, PAGE),
        "results": lambda: fights.results(depth(), PAGE),
    }


def plans(database: sqlite3.Connection, query: Query[Any]) -> list[str]:
    sql, parameters = next(query)
    explained = database.execute(f"EXPLAIN QUERY PLAN {sql.replace('$', '?')}", parameters)
    return [row[-1] for row in explained]


def filled(path: str, stored: int) -> sqlite3.Connection:
    """A database of finished arenas, a tenth of them private, without their journals."""
    database, dice = sqlite.prepare(path), random.Random(3)
    players, setup = stored // FIGHTS_PER_PLAYER, rulebook("arena").new_fight([]).setup
    packed, result = pack(setup), pack(aborted(setup))
    ids = [f"{dice.getrandbits(80):020x}" for _ in range(stored + LIVE_FIGHTS)]

    def seats() -> Iterator[tuple[str, int, str, int]]:
        for number, fight in enumerate(ids[:stored], 1):
            for side, player in enumerate(dice.sample(range(players), 2)):
                yield fight, side, f"p{player}", number

    database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -400000; BEGIN")
    database.executemany(
        "INSERT INTO fights (id, mode, setup, content, private, started_ms, finish_no, result)"
        " VALUES (?, 'arena', ?, '', ?, ?, ?, ?)",
        (
            (fight, packed, n % 10 == 0, n, *((n, result) if n <= stored else (None, None)))
            for n, fight in enumerate(ids, 1)
        ),
    )
    database.executemany(
        "INSERT INTO seats (fight, side, player, playing, finish_no) VALUES (?, ?, ?, FALSE, ?)",
        seats(),
    )
    names = [(f"p{number}", dice.randrange(500, 1500)) for number in range(players)]
    database.executemany("INSERT INTO players (id, name) VALUES (?, ?)", names)
    database.executemany("INSERT INTO ratings VALUES (?, 'arena', 25, 1, ?, 20, 0)", names)
    database.execute("COMMIT")
    database.close()
    return sqlite.prepare(path)


def microseconds_a_page(database: sqlite3.Connection, query: Callable[[], Query[Any]]) -> float:
    began = time.process_time()
    for _ in range(PAGES_A_ROUND):
        assert sqlite.run(database, query())
    return (time.process_time() - began) / PAGES_A_ROUND * 1e6


def report_pages(many: int) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(filled(f"{folder}/few.db", FEW_FIGHTS)) as few,
        closing(filled(f"{folder}/many.db", many)) as large,
    ):
        print(f"| list | µs at {FEW_FIGHTS:,} fights | at {many:,} | ratio | plan |")
        print("|---|---|---|---|---|")
        of_few, of_many = (lists(size, size // FIGHTS_PER_PLAYER) for size in (FEW_FIGHTS, many))
        for name in of_few:
            rounds = [
                (microseconds_a_page(few, of_few[name]), microseconds_a_page(large, of_many[name]))
                for _ in range(ROUNDS)
            ]
            small, big = map(statistics.median, zip(*rounds, strict=True))
            plan = ", then ".join(f"`{step}`" for step in plans(large, of_many[name]()))
            print(f"| {name} | {small:.0f} | {big:.0f} | {big / small:.2f} | {plan} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--fights", type=int, default=1_000_000)
    parser.add_argument("--waiting", type=int, default=10_000)
    options = parser.parse_args()
    asyncio.run(report_tickets(options.waiting))
    print()
    report_pages(options.fights)


if __name__ == "__main__":
    main()
