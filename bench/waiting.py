"""What fights cost while nobody plays them: their memory, and a returning player's wait."""

import asyncio
import json
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from statistics import median
from typing import Annotated, Any
from urllib.request import ProxyHandler, build_opener

import typer
from prometheus_client.parser import text_string_to_metric_families
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from bench import process
from bench.report import machine, print_table, run_command
from fracas.engine import FracasError
from fracas.net.wire.codes import JSON

KEY = "the-benchmark's-own-backend-key-0123456789"
BACKENDS = 32
RETURNING_PLAYERS = 9
PATIENCE_SECONDS = 3600
THIS_FRACAS = Path(sys.executable).with_name("fracas")
# Too short for a fight to sleep, and too long for a turn to be missed during the benchmark.
QUICK_TURNS = "--turn-seconds=290"


@contextmanager
def until_killed(program: Path, folder: Path, *flags: str) -> Iterator[process.Server]:
    command = [str(program), "serve", "--port=0", f"--db={folder / 'fracas.db'}", *flags]
    settings = {"FRACAS_BACKEND_KEY": KEY, "FRACAS_MAX_REQUESTS_PER_SECOND": "10000"}
    with process.serving([*command, "--pace-ms=0"], folder, settings) as server:
        yield server
        server.process.kill()


@asynccontextmanager
async def connection(server: process.Server) -> AsyncIterator[ClientConnection]:
    protocols = [Subprotocol(JSON)]
    async with connect(
        server.url, subprotocols=protocols, proxy=None, open_timeout=None, ping_interval=None
    ) as socket:
        yield socket


async def ask(socket: ClientConnection, until: str, **request: object) -> dict[str, Any]:
    await socket.send(json.dumps(request))
    while True:
        message: dict[str, Any] = json.loads(await socket.recv())
        if message["type"] == "error":
            raise FracasError(f"{request['type']} was refused: {message['message']}")
        if message["type"] == until:
            return message


async def start_fights(server: process.Server, numbers: range, **terms: object) -> None:
    """Arena fights, each between two players of its own who never connect."""
    unstarted = iter(numbers)

    async def backend() -> None:
        async with connection(server) as socket:
            await ask(socket, "welcome", type="hello", token=KEY)
            for number in unstarted:
                players = [{"player": f"{name}{number}", "name": name} for name in ("Ann", "Bob")]
                request = {"key": str(number), "mode": "arena", "players": players, **terms}
                await ask(socket, "started", type="start_fight", **request)

    await asyncio.gather(*(backend() for _ in range(BACKENDS)))


async def until_asleep(server: process.Server, fights: int) -> None:
    def asleep() -> float:
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{server.port}/metrics") as page:
            families = text_string_to_metric_families(page.read().decode())
        return next(one.samples[0].value for one in families if one.name == "fracas_sleeping")

    async with asyncio.timeout(PATIENCE_SECONDS):
        while await asyncio.to_thread(asleep) < fights:  # noqa: ASYNC110
            await asyncio.sleep(1)


async def measure_memory(fights: int) -> None:
    def row(when: str) -> list[str]:
        return [when, f"{server.resident_bytes() / 1e6:.1f} MB", f"{server.cpu_seconds():.1f} s"]

    with process.scratch() as folder:
        with until_killed(THIS_FRACAS, folder) as server:
            rows = [row("with no fights")]
            await start_fights(server, range(fights), clock={"turn_seconds": 86_400})
            await until_asleep(server, fights)
            rows.append(row("once all are started and asleep"))
        with until_killed(THIS_FRACAS, folder) as server:
            await until_asleep(server, fights)
            rows.append(row("after kill -9, once all are recovered and asleep"))
    print(f"{fights:,} arena fights on a clock of a day, on {machine()}")
    print_table(["the server", "resident memory", "CPU so far"], rows, markdown=False)


async def fill(server: process.Server, fights: int) -> list[str]:
    """Returns the tokens of players whose fights are spread evenly among the others."""
    tokens, share = [], fights // RETURNING_PLAYERS
    for first in range(0, share * RETURNING_PLAYERS, share):
        await start_fights(server, range(first, first + share // 2))
        async with connection(server) as socket:
            tokens.append((await ask(socket, "welcome", type="hello"))["token"])
            await ask(socket, "prompt", type="queue", mode="arena", versus="bots")
        await start_fights(server, range(first + share // 2, first + share))
    return tokens


async def come_back(program: Path, folder: Path, tokens: list[str]) -> tuple[float, float]:
    """The median player's wait from the start of the process, and the server's CPU time by then."""

    async def player(token: str) -> tuple[float, float]:
        async with connection(server) as socket:
            (seat,) = (await ask(socket, "welcome", type="hello", token=token))["fights"]
            await ask(socket, "prompt", type="watch", fight=seat["fight"])
            return time.monotonic() - began, server.cpu_seconds()

    began = time.monotonic()
    with until_killed(program, folder, QUICK_TURNS) as server:
        return sorted(await asyncio.gather(*map(player, tokens)))[len(tokens) // 2]


async def measure_return(fights: int, rounds: int, programs: list[Path]) -> None:
    with ExitStack() as stack:
        crashed = []
        for program in programs:
            folder = stack.enter_context(process.scratch())
            with until_killed(program, folder, QUICK_TURNS) as server:
                crashed.append((program, folder, await fill(server, fights)))
        waits = [[await come_back(*one) for one in crashed] for _ in range(rounds)]
    rows = [
        [str(program)]
        + [f"{median(each[index][kind] for each in waits):.2f} s" for kind in (0, 1)]
        + [f"{median(each[index][kind] / each[0][kind] for each in waits):.1f}" for kind in (0, 1)]
        for index, program in enumerate(programs)
    ]
    print(f"From a start after kill -9 to a prompt, beside {fights:,} live fights, on {machine()}")
    print_table(["server", "wait", "of CPU", "ratio", "ratio of CPU"], rows, markdown=False)


def main(
    asleep: Annotated[int, typer.Option(help="Sleeping fights; 0 skips.", min=0)] = 100_000,
    live: Annotated[int, typer.Option(help="Live fights at the crash; 0 skips.", min=0)] = 15_000,
    rounds: Annotated[int, typer.Option(help="Kills for the wait.", min=1)] = 5,
    against: Annotated[
        Path | None, typer.Option(help="Another release's `fracas`, for the wait.", exists=True)
    ] = None,
) -> None:
    """Measure the memory of sleeping fights, and how soon a player is prompted after a crash.

    Example: python -m bench.waiting --asleep 0 --against ../old/.venv/bin/fracas
    """
    if 0 < live < RETURNING_PLAYERS:
        raise FracasError(f"--live is 0, or at least {RETURNING_PLAYERS}")
    process.pin_load_generator()
    if asleep:
        asyncio.run(measure_memory(asleep))
    if live:
        asyncio.run(measure_return(live, rounds, [THIS_FRACAS, *filter(None, [against])]))


if __name__ == "__main__":
    run_command(main)
