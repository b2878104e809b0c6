"""The longest that heavy work keeps the server from answering anyone else."""

import asyncio
from collections.abc import Iterator
from time import monotonic

from bench.load import Client, Load, fracas_load
from bench.probe import probing
from bench.process import fracas, scratch
from bench.scenarios import write_long_fight
from bench.trials import Figure, Sizes, await_ends, start_autopilots, swarm
from fracas.clients.swarm.messages import Message, ends_fight
from fracas.clients.swarm.report import Report
from fracas.engine.registry import find_mode

BOUND_MS = 50
REPLAYS_AT_ONCE = 5


def stall_gc(sizes: Sizes) -> Iterator[Figure]:
    """A heap that grows to a full server's, and then churns, sets off the largest collections."""
    connections = sizes.of(10_000)

    def stop_before_they_leave(report: Report) -> None:
        if report.figures()["seconds"] > sizes.seconds - 1:
            probe.stop()

    with scratch() as folder, fracas(folder) as server, probing(server.url) as probe:
        swarm(server, connections, sizes.seconds, 2, stop_before_they_leave)
        yield _stall(f"garbage collection at {connections:,} connections", probe.stop())


def stall_sign_ins(sizes: Sizes) -> Iterator[Figure]:
    guests = sizes.of(2000)

    async def sign_in_all(load: Load) -> None:
        await asyncio.gather(*(Client(load).connect() for _ in range(guests)))
        probe.stop()

    with scratch() as folder, fracas(folder) as server, probing(server.url) as probe:
        fracas_load(server.port, sign_in_all)
        yield _stall(f"{guests:,} sign-ins at once", probe.stop())


class _ReplayReader(Client):
    answered = False

    def _on_message(self, message: Message) -> None:
        self.answered |= message.type in ("snapshot", "export") or ends_fight(message)
        super()._on_message(message)


def stall_replay(sizes: Sizes) -> Iterator[Figure]:
    """Several clients ask for the longest fight: from its start, as a snapshot, and as a file."""
    turns = sizes.of(10_000)

    async def play_and_replay(load: Load) -> float:
        players = await start_autopilots(load, "arena", 2)
        await await_ends(load, players)
        readers = [_ReplayReader(load) for _ in range(REPLAYS_AT_ONCE)]
        await load.connect_all(readers)
        requests: list[tuple[str, dict[str, int]]]
        requests = [("watch", {"after": 0}), ("watch", {}), ("export", {})]
        with probing(server.url) as probe:
            for kind, fields in requests:
                for reader in readers:
                    reader.answered = False
                    reader.send(kind, {"fight": players[0].fight, **fields})
                await load.until(lambda: all(each.answered for each in readers))
            return probe.stop()

    with scratch() as folder:
        write_long_fight(folder, turns)
        with fracas(folder, f"--content={folder}", "--pace-ms=0") as server:
            yield _stall(f"replays of {turns:,} turns", fracas_load(server.port, play_and_replay))


def stall_royales(sizes: Sizes) -> Iterator[Figure]:
    royales, seats = sizes.of(20), find_mode("royale").max_players

    async def fight(load: Load) -> None:
        players = await start_autopilots(load, "royale", royales * seats)
        end = monotonic() + sizes.seconds
        await load.until(
            lambda: monotonic() > end or all(each.fight_over for each in players), 2 * sizes.seconds
        )

    for pace, flags in ("at the usual pace", []), ("with no pause", ["--pace-ms=0"]):
        with scratch() as folder, fracas(folder, *flags) as server, probing(server.url) as probe:
            fracas_load(server.port, fight)
            yield _stall(f"{royales} royales of autopilots, {pace}", probe.stop())


def _stall(cause: str, milliseconds: float) -> Figure:
    return Figure(f"worst stall: {cause}", milliseconds, "ms", BOUND_MS)
