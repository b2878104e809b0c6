"""What the parts of `make bench-scale` share: their sizes, their figures, and ways to play."""

from collections.abc import Callable
from dataclasses import dataclass

from bench.load import Client, Load
from bench.process import Server
from fracas.clients.swarm.messages import Message, ends_fight
from fracas.clients.swarm.plan import Plan
from fracas.clients.swarm.report import Report
from fracas.clients.swarm.run import run_swarm

ARRIVALS_A_SECOND = 500
PLAYER_SHARE = 0.4


@dataclass(frozen=True)
class Sizes:
    seconds: float = 30
    soak_minutes: float = 20
    think_seconds: float = 0.5
    """Sides alternate, so at 0.5 each player acts about once a second."""
    share: float = 1
    """Scales every count of clients, fights and turns. The bounds apply only at 1."""

    def of(self, count: int) -> int:
        return max(1, round(count * self.share))


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_most: float | None = None

    @property
    def verdict(self) -> str:
        if self.at_most is None:
            return ""
        return "pass" if self.value <= self.at_most else "FAIL"


def swarm(
    server: Server,
    connections: int,
    seconds: float,
    think_seconds: float,
    while_measuring: Callable[[Report], None] = lambda report: None,
    drop_share: float = 0,
) -> Report:
    """`fracas swarm` in the arena, with two players to every three spectators."""
    bots = 2 * max(1, round(connections * PLAYER_SHARE / 2))
    plan = Plan(
        url=server.url,
        mode="arena",
        loadout=None,
        level=None,
        versus="players",
        bots=bots,
        spectators=max(0, connections - bots),
        seconds=seconds,
        ramp_seconds=1 + connections / ARRIVALS_A_SECOND,
        think_seconds=think_seconds,
        drop_share=drop_share,
        expect_restarts=False,
    )
    measured = 0.0

    def show(report: Report) -> None:
        nonlocal measured
        before, measured = measured, report.figures()["seconds"]
        if measured > before:
            while_measuring(report)

    return run_swarm(plan, 1, show)


class AutopilotPlayer(Client):
    """Queues, and leaves its fight to the autopilot."""

    def __init__(self, load: Load) -> None:
        super().__init__(load)
        self.fight_over = False

    def _on_message(self, message: Message) -> None:
        if message.type == "matched":
            self.fight = message.fight
            self.send("autopilot", {"fight": message.fight, "on": True})
        elif message.type == "events":
            self._follow(message)
            if ends_fight(message):
                self.fight_over = True
        elif message.type != "prompt_closed":
            super()._on_message(message)


async def start_autopilots(load: Load, mode: str, players: int) -> list[AutopilotPlayer]:
    clients = [AutopilotPlayer(load) for _ in range(players)]
    await load.connect_all(clients)
    for player in clients:
        player.send("queue", {"mode": mode})
    await load.until(lambda: all(player.fight for player in clients))
    return clients


async def await_ends(load: Load, clients: list[AutopilotPlayer]) -> None:
    await load.until(lambda: all(each.fight_over for each in clients), seconds=600)
