"""`fracas replay`: show, check or export a stored fight."""

import asyncio
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from fracas.cli import files
from fracas.cli.fight_log import FighterOption, show_fight
from fracas.cli.options import JsonOption
from fracas.clients import connect
from fracas.engine import FracasError
from fracas.engine.registry import installed_versions
from fracas.store import replay as replays
from fracas.store.databases import open_store
from fracas.store.replay import Header, Step

DEFAULT_DB = "fracas.db"


def replay(
    fight: Annotated[str, typer.Argument(metavar="FIGHT", help="A fight's id, or a replay file.")],
    db: Annotated[
        str, typer.Option(envvar="FRACAS_DB", help="The database that holds the fight.")
    ] = DEFAULT_DB,
    url: Annotated[str | None, typer.Option(help="Ask this server, and not a database.")] = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Run it again from its seed, and compare.")
    ] = False,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save it as a replay file.")
    ] = None,
    fighter: FighterOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a fight again, check it against the rules, or export it.

    Example: fracas replay k3xq7mzr2wbn5ydh4tve --db fracas.db --verify
    """
    is_file = not fight.isalnum() or (url is None and Path(fight).is_file())
    if not (is_file or url) and db == DEFAULT_DB and not Path(db).exists():
        raise FracasError(f"there is no database at {db}: give its --db, or a server's --url")
    data = _read(Path(fight)) if is_file else asyncio.run(_fetch(fight, db, url, export is None))
    try:
        header, steps = replays.from_file(data, must_be_whole=is_file)
        if export:
            files.write(export, data)
        if verify:
            _verify(header, steps, as_json)
        elif not export:
            _show(steps, as_json, fighter)
    except replays.AlteredReplay as error:
        if verify and as_json:
            print(json.dumps({"fight": None, "verdict": "altered", "detail": str(error)}))
        raise


def _read(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            data = stream.read(replays.MAX_UNPACKED_BYTES + 1)
    except OSError as error:
        raise FracasError(f"cannot read {file}: {error.strerror}") from None
    if len(data) > replays.MAX_UNPACKED_BYTES:
        raise FracasError(f"{file} is over {replays.MAX_UNPACKED_BYTES // 2**20} MiB")
    return data


async def _fetch(fight: str, db: str, url: str | None, may_be_live: bool) -> bytes:
    if url is not None:
        async with connect(url, spectate=True, connect_seconds=0) as client:
            return await client.export(fight)
    async with open_store(db, to_read=True) as store:
        gathered = await replays.gather(store, fight)
    if gathered is None:
        raise FracasError(f"the database has no fight {fight}")
    header, entries = gathered
    if not (entries[-1].final or may_be_live):
        raise FracasError("a fight can be exported once it has ended: the file holds its seed")
    return replays.to_file(header, entries)


def _verify(header: Header, steps: Iterator[Step], as_json: bool) -> None:
    verdict, detail = replays.verify(header, steps, installed_versions())
    if as_json:
        print(json.dumps({"fight": header.fight, "verdict": verdict, "detail": detail}))
    if verdict != "verified":
        raise FracasError(f"{verdict}: {detail}")
    if not as_json:
        print(f"{verdict}: {detail}")


def _show(steps: Iterator[Step], as_json: bool, fighter: str | None) -> None:
    try:
        show_fight((step.events for step in steps), as_json, fighter)
    except (LookupError, TypeError, ValueError) as error:
        raise FracasError(f"the events do not make a fight ({error!r}): try --json") from None
