"""How long a killed server takes to prompt every live fight again."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from hashlib import sha256
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from typing import Annotated

import typer
from msgspec.structs import replace
from websockets.sync.client import connect
from websockets.typing import Subprotocol

from bench import process
from bench.report import chosen, machine, print_table, run_command
from fracas.actors.rulebooks import Rulebook, Rulebooks, new_fight_id
from fracas.engine.commands import Act, Command, Setup, Start
from fracas.engine.content import load_content
from fracas.engine.dice import autopilot_dice
from fracas.engine.fight import Fight
from fracas.engine.offline import bot_fight
from fracas.engine.registry import find_mode, installed_modes
from fracas.net.wire.codes import JSON
from fracas.store import journal, players
from fracas.store.records import Append, Entry, NewFight
from fracas.store.sqlite import commit_all, prepare

SAMPLES_PER_MODE = 5
IN_FLIGHT = 100
TOKEN = PLAYER = "player"


def journal_of(book: Rulebook, seed: str) -> list[Append]:
    """A whole fight, played by the autopilot, in which every seat is `PLAYER`'s."""
    seats = bot_fight(book.mode, book.content, seed).setup.seats
    seats = tuple(replace(seat, player=PLAYER, bot=False) for seat in seats)
    setup = Setup.new(book.mode, seed, seats)
    fight, appends = Fight(book.mode, book.content, setup), list[Append]()
    command: Command = Start()
    while True:
        last = appends[-1].entry if appends else None
        entry = Entry.after(last, 0, command, fight.play(command))
        new_fight = None if last else NewFight("", setup, book.packed.digest)
        appends.append(Append("", entry, new_fight, result=fight.result))
        if fight.result:
            return appends
        fighter, prompt = next(iter(fight.prompts.items()))
        dice = autopilot_dice(seed, prompt)
        action = book.mode.autopilot(book.content, fight.turn(fighter), dice)
        command = Act(prompt, fighter, action, "player")


def store(database: sqlite3.Connection, fights: Iterator[tuple[str, list[Append]]]) -> None:
    for name, (first, *rest) in fights:
        assert first.new_fight
        opening = replace(first, new_fight=replace(first.new_fight, fight=name))
        appends = [replace(append, fight=name) for append in (opening, *rest)]
        assert commit_all(database, [journal.append(appends)]) == [set()]


def recover(folder: Path, live: list[str]) -> tuple[float, float]:
    """Wall and CPU seconds from starting the process until each fight has sent a prompt."""
    began, waiting = time.monotonic(), set(live)
    limits = f"--max-subscriptions={len(live)}", f"--max-requests-per-second={len(live)}"
    with (
        process.fracas(folder, *limits, f"--max-backlog-bytes={2**30}") as server,
        connect(server.url, subprotocols=[Subprotocol(JSON)], proxy=None, max_size=None) as socket,
    ):
        socket.send(json.dumps({"type": "hello", "token": TOKEN}))
        socket.recv()
        unwatched = list(live)
        for _ in range(min(IN_FLIGHT, len(live))):
            socket.send(json.dumps({"type": "watch", "fight": unwatched.pop()}))
        while waiting:
            message = json.loads(socket.recv(process.START_SECONDS))
            assert message["type"] != "error", message
            if message["type"] == "snapshot" and unwatched:
                socket.send(json.dumps({"type": "watch", "fight": unwatched.pop()}))
            elif message["type"] == "prompt":
                waiting.discard(message["fight"])
        spent = time.monotonic() - began, server.cpu_seconds()
        server.process.kill()
    return spent


def main(
    modes: Annotated[list[str] | None, typer.Argument(help="All, by default.")] = None,
    live: Annotated[int, typer.Option(help="Live fights, each halfway through.", min=1)] = 500,
    finished: Annotated[int, typer.Option(help="Finished fights, the second time.")] = 100_000,
    rounds: Annotated[int, typer.Option(help="Kills for each figure.", min=1)] = 5,
) -> None:
    """Time recovery after kill -9. The modes are mixed so that each has as many seats.

    Example: python -m bench.recovery arena duel --finished 10000
    """
    wanted = map(find_mode, chosen(modes, installed_modes(), "mode"))
    books = [Rulebook.of(mode, load_content(mode)) for mode in wanted]
    most_seats = max(book.mode.max_players for book in books)
    mix = [
        sample
        for book in books
        for sample in [journal_of(book, str(seed)) for seed in range(SAMPLES_PER_MODE)]
        * (most_seats // book.mode.max_players)
    ]
    Random(1).shuffle(mix)
    names = [new_fight_id() for _ in range(live)]
    halves = [whole[: len(whole) // 2] for whole in islice(cycle(mix), live)]
    rows: list[list[str]] = []
    process.pin_load_generator()
    with process.scratch() as folder:
        file = folder / "fracas.db"
        for count in (0, finished):
            with closing(prepare(str(file))) as database:
                database.execute("PRAGMA synchronous = OFF")
                if not rows:
                    guest, hashed = players.Player(PLAYER, "Player"), sha256(TOKEN.encode())
                    player = players.add_guest(guest, hashed.digest(), int(time.time() * 1000))
                    commit_all(database, [player, Rulebooks(books).save()])
                    store(database, zip(names, halves, strict=True))
                store(database, zip((new_fight_id() for _ in range(count)), cycle(mix)))
            wall, cpu = zip(*(recover(folder, names) for _ in range(rounds)), strict=True)
            size = f"{file.stat().st_size / 1e6:,.0f} MB"
            rows.append([f"{count:,}", size, f"{median(wall):.2f} s", f"{median(cpu):.2f} s"])
    print(f"{live} live fights of {sum(map(len, halves)):,} entries in all, on {machine()}")
    print_table(["finished fights", "database", "recovery", "of CPU"], rows, markdown=False)


if __name__ == "__main__":
    run_command(main)
